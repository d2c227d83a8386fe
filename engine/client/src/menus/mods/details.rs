//! One pack: who made it, why it failed, what it needs, and its settings.

use std::sync::Arc;

use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_loader::{Loaded, PackReport};
use starloom_pack::{Diagnostic, Manifest, Pack, Setting, SettingKind, SettingValue, Status};

use super::jobs::Job;
use super::roster::{Roster, Row};
use super::{Desk, list};
use crate::localization::Words;
use crate::widgets::parts;
use crate::widgets::theme::{BAD, DIM, GOLD, GOOD, TEXT};

/// The most problems, dependencies or conflicts that are laid out in one list.
const MOST: usize = 40;

pub fn draw(ui: &mut Ui, roster: &Roster, desk: &mut Desk) {
    let Some(row) = roster.selection() else { return };
    let (manifest, words) = (row.pack.manifest(), desk.words);
    egui::ScrollArea::vertical().id_salt(("details", &manifest.id)).auto_shrink(false).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        header(ui, row, desk);
        let description = words.or_written(&format!("pack-{}.description", manifest.id), &manifest.description);
        if !description.is_empty() {
            ui.label(parts::brief(&description));
        }
        buttons(ui, row, roster, desk);
        let own = roster.problems.iter().filter(|problem| problem.pack.as_ref() == Some(&manifest.id));
        if let Some(advice) = advice(row, own.clone()) {
            parts::section(ui, &list::status(row, desk).0);
            ui.label(words.get(advice));
        }
        problems(ui, own, words);
        if !manifest.settings.is_empty() {
            parts::section(ui, &words.get("settings"));
            settings(ui, &row.pack, desk);
        }
        relations(ui, manifest, desk);
    });
}

fn header(ui: &mut Ui, row: &Row, desk: &mut Desk) {
    let (manifest, words) = (row.pack.manifest(), desk.words);
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(72.0, 72.0), Sense::hover());
        list::icon(ui, rect, row, desk);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(RichText::new(parts::brief(&row.name)).size(24.0).color(TEXT));
            let authors = words.with("by", &[("authors", manifest.authors.join(", ").into())]);
            let authors = (!manifest.authors.is_empty()).then_some(authors);
            let facts = [Some(format!("{} {}", manifest.id, manifest.version)), authors, manifest.license.clone()];
            ui.weak(parts::brief(&facts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")));
            let place = if row.pack.is_built_in() {
                words.get("built-in")
            } else {
                row.pack.origin().path.display().to_string()
            };
            for line in [Some(&place), manifest.homepage.as_ref()].into_iter().flatten() {
                ui.label(RichText::new(parts::brief(line)).small().weak());
            }
        });
    });
}

fn buttons(ui: &mut Ui, row: &Row, roster: &Roster, desk: &mut Desk) {
    let (id, words) = (row.pack.id(), desk.words);
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let mut offer = |label: String, job: &dyn Fn() -> Job| desk.jobs.extend(ui.button(label).clicked().then(job));
        if row.status == Status::Loaded {
            offer(words.get("load-first"), &|| Job::Order(roster.order_with(id, 0)));
            offer(words.get("load-last"), &|| Job::Order(roster.order_with(id, usize::MAX)));
        }
        let chosen =
            report_on(id, desk.loaded).or_else(|| row.pack.manifest().ids().find_map(|id| desk.loaded.report(id)));
        let differs = chosen.is_some_and(|chosen| chosen.version != *row.pack.version());
        if row.status == Status::Shadowed && differs {
            offer(words.get("pin"), &|| Job::Pin(row.pack.clone(), Some(row.pack.version().clone())));
        } else if desk.profile.pin_of(row.pack.manifest()).is_some() {
            offer(words.get("unpin"), &|| Job::Pin(row.pack.clone(), None));
        }
        if !row.pack.is_built_in() && row.pack.is_identified() && row.status != Status::Shadowed {
            offer(words.get("remove"), &|| Job::Remove(id.into()));
        }
    });
}

/// The message that says what has become of a pack, and what a player can do about it.
fn advice<'a>(row: &Row, problems: impl Iterator<Item = &'a Diagnostic>) -> Option<&'static str> {
    let mut errors = problems.filter(|problem| problem.is_error());
    let is_about_others =
        |error: &Diagnostic| ["dependency", "incompatible"].iter().any(|word| error.code.contains(word));
    Some(match row.status {
        Status::Loaded if row.is_held => "advice-held",
        Status::Failed if !row.pack.is_readable() => "advice-unreadable",
        Status::Failed if errors.all(is_about_others) => "advice-others",
        Status::Failed => "advice-broken",
        Status::Shadowed => "advice-shadowed",
        Status::Loaded | Status::Disabled => return None,
    })
}

pub fn problems<'a>(ui: &mut Ui, mut problems: impl Iterator<Item = &'a Diagnostic>, words: &Words) {
    for problem in problems.by_ref().take(MOST) {
        ui.separator();
        parts::problem(ui, problem);
    }
    if let more @ 1.. = problems.count() {
        ui.weak(words.with("more-problems", &[("count", more.into())]));
    }
}

fn settings(ui: &mut Ui, pack: &Arc<Pack>, desk: &mut Desk) {
    let manifest = pack.manifest();
    let (values, _) = desk.profile.settings_of(manifest);
    for ((key, setting), value) in manifest.settings.iter().zip(values.into_values()) {
        let message = format!("pack-{}-setting-{key}", manifest.id);
        let change = ui.horizontal(|ui| {
            let name = desk.words.or_written(&message, &setting.name);
            let (rect, _) = ui.allocate_exact_size(vec2(160.0, 28.0), Sense::hover());
            let name = parts::line(ui.painter(), &name, 16.0, rect.width());
            parts::put(ui.painter(), rect.left_center(), egui::Align2::LEFT_CENTER, name, TEXT);
            let chosen = ui.push_id(key, |ui| edit(ui, setting, &value, &message, desk.words)).inner;
            let resets = value != setting.default && ui.button(desk.words.get("reset")).clicked();
            chosen.map(Some).or(resets.then_some(None))
        });
        desk.jobs.extend(change.inner.map(|value| Job::Set { pack: pack.clone(), setting: key.clone(), value }));
        let description = desk.words.or_written(&format!("{message}.description"), &setting.description);
        if !description.is_empty() {
            ui.label(RichText::new(parts::brief(&description)).small().weak());
        }
    }
}

/// The value that the player has settled on. A slider is not a reload until it is let go.
fn edit(ui: &mut Ui, setting: &Setting, value: &SettingValue, message: &str, words: &Words) -> Option<SettingValue> {
    let id = ui.id();
    let mut draft = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.clone());
    let is_held = match (&setting.kind, &mut draft) {
        (SettingKind::Number { min, max }, SettingValue::Number(number)) => {
            let response = match (*min, *max) {
                (Some(min), Some(max)) => ui.add(egui::Slider::new(number, min..=max).update_while_editing(false)),
                (min, max) => {
                    let range = min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX);
                    ui.add(egui::DragValue::new(number).range(range).speed(0.05).update_while_editing(false))
                }
            };
            response.dragged() || response.is_pointer_button_down_on()
        }
        (SettingKind::Choice(choices), SettingValue::Choice(chosen)) => {
            let name = |choice: &str| words.or_written(&format!("{message}-{choice}"), choice);
            egui::ComboBox::from_id_salt(id).width(170.0).truncate().selected_text(name(chosen)).show_ui(ui, |ui| {
                choices.iter().for_each(|choice| _ = ui.selectable_value(chosen, choice.clone(), name(choice)));
            });
            false
        }
        (_, SettingValue::Boolean(is_on)) => ui.checkbox(is_on, "").dragged(),
        _ => false,
    };
    ui.data_mut(|data| if is_held { _ = data.insert_temp(id, draft.clone()) } else { data.remove::<SettingValue>(id) });
    Some(draft).filter(|draft| !is_held && draft != value && setting.kind.allows(draft))
}

/// The copy in use of the pack that has this id, or once had.
fn report_on<'a>(id: &str, loaded: &'a Loaded) -> Option<&'a PackReport> {
    let is_renamed = |it: &&PackReport| it.status != Status::Shadowed && it.pack.manifest().is_called(id);
    loaded.report(id).or_else(|| loaded.packs.iter().find(is_renamed))
}

fn relations(ui: &mut Ui, manifest: &Manifest, desk: &Desk) {
    let words = desk.words;
    if !manifest.dependencies.is_empty() {
        parts::section(ui, &words.get("needs"));
    }
    for dependency in manifest.dependencies.iter().take(MOST) {
        let report = report_on(&dependency.id, desk.loaded);
        let state = match report {
            None => words.get("status-missing"),
            Some(it) if dependency.accepts(&it.version) => super::roster::status_word(it.status, words),
            Some(it) => words.with("status-other-version", &[("version", it.version.to_string().into())]),
        };
        let is_met = report.is_some_and(|it| it.status == Status::Loaded && dependency.accepts(&it.version));
        let (note, unmet) =
            if dependency.optional { (format!(" ({})", words.get("optional")), DIM) } else { (String::new(), BAD) };
        ui.colored_label(
            if is_met { GOOD } else { unmet },
            format!("{} {}{note}: {state}", dependency.id, dependency.range),
        );
    }
    let mut conflicts = desk.loaded.catalog.conflicts().iter().filter(|it| it.packs.contains(&manifest.id)).peekable();
    if conflicts.peek().is_some() {
        parts::section(ui, &words.get("conflicts"));
    }
    for conflict in conflicts.take(MOST) {
        let winner = words.with("wins", &[("pack", conflict.winner.as_str().into())]);
        ui.colored_label(
            if conflict.winner == manifest.id { TEXT } else { GOLD },
            format!("{}: {winner}", super::conflicts::title(conflict)),
        );
    }
}
