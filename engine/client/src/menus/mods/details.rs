//! One pack: who made it, why it failed, what it needs, and its settings.

use std::sync::Arc;

use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_loader::{Loaded, PackReport};
use starloom_pack::{Code, Diagnostic, Manifest, Pack, Setting, SettingKind, SettingValue, Status};

use super::jobs::Job;
use super::pack_rows::{PackRows, Row};
use super::{ModsContext, list};
use crate::localization::Localization;
use crate::widgets::parts;
use crate::widgets::theme::{BAD, DIM, GOLD, GOOD, TEXT};

/// The most problems, dependencies or conflicts that are laid out in one list.
const MAX_COUNT: usize = 40;

pub fn draw(ui: &mut Ui, pack_rows: &PackRows, mods: &mut ModsContext) {
    let Some(row) = pack_rows.selection() else { return };
    let (manifest, locale) = (row.pack.manifest(), mods.locale);
    egui::ScrollArea::vertical().id_salt(("details", &manifest.id)).auto_shrink(false).show(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        header(ui, row, mods);
        let description = locale.or_written(&format!("pack-{}.description", manifest.id), &manifest.description);
        if !description.is_empty() {
            ui.label(parts::brief(&description));
        }
        buttons(ui, row, pack_rows, mods);
        let own = pack_rows.problems.iter().filter(|problem| problem.pack.as_ref() == Some(&manifest.id));
        if let Some(advice) = advice(row, own.clone()) {
            parts::section(ui, &list::status(row, mods).0);
            ui.label(locale.get(advice));
        }
        problems(ui, own, locale);
        if !manifest.settings.is_empty() {
            parts::section(ui, &locale.get("settings"));
            settings(ui, &row.pack, mods);
        }
        relations(ui, manifest, mods);
    });
}

fn header(ui: &mut Ui, row: &Row, mods: &mut ModsContext) {
    let (manifest, locale) = (row.pack.manifest(), mods.locale);
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(72.0, 72.0), Sense::hover());
        list::icon(ui, rect, row, mods);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.label(RichText::new(parts::brief(&row.name)).size(24.0).color(TEXT));
            let authors = locale.with("by", &[("authors", manifest.authors.join(", ").into())]);
            let authors = if manifest.authors.is_empty() { None } else { Some(authors) };
            let facts = [Some(format!("{} {}", manifest.id, manifest.version)), authors, manifest.license.clone()];
            ui.weak(parts::brief(&facts.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")));
            let place = if row.pack.is_built_in() {
                locale.get("built-in")
            } else {
                row.pack.origin().path.display().to_string()
            };
            for line in [Some(&place), manifest.homepage.as_ref()].into_iter().flatten() {
                ui.label(RichText::new(parts::brief(line)).small().weak());
            }
        });
    });
}

fn buttons(ui: &mut Ui, row: &Row, pack_rows: &PackRows, mods: &mut ModsContext) {
    let (id, locale) = (row.pack.id(), mods.locale);
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let mut offer = |label: String, job: &dyn Fn() -> Job| mods.jobs.extend(ui.button(label).clicked().then(job));
        if row.status == Status::Loaded {
            offer(locale.get("load-first"), &|| Job::Order(pack_rows.order_with(id, 0)));
            offer(locale.get("load-last"), &|| Job::Order(pack_rows.order_with(id, usize::MAX)));
        }
        let chosen =
            report_on(id, mods.loaded).or_else(|| row.pack.manifest().ids().find_map(|id| mods.loaded.report(id)));
        let differs = chosen.is_some_and(|chosen| chosen.version != *row.pack.version());
        if row.status == Status::Shadowed && differs {
            offer(locale.get("pin"), &|| Job::Pin(row.pack.clone(), Some(row.pack.version().clone())));
        } else if mods.profile.pin_of(row.pack.manifest()).is_some() {
            offer(locale.get("unpin"), &|| Job::Pin(row.pack.clone(), None));
        }
        if !row.pack.is_built_in() && row.pack.is_identified() && row.status != Status::Shadowed {
            offer(locale.get("remove"), &|| Job::Remove(id.into()));
        }
    });
}

/// The message that says what has become of a pack, and what a player can do about it.
fn advice<'a>(row: &Row, problems: impl Iterator<Item = &'a Diagnostic>) -> Option<&'static str> {
    let mut errors = problems.filter(|problem| problem.is_error());
    let is_about_others = |error: &Diagnostic| error.code.is_unmet_need() || error.code == Code::DependencyCycle;
    Some(match row.status {
        Status::Loaded if row.is_held => "advice-held",
        Status::Failed if !row.pack.is_readable() => "advice-unreadable",
        Status::Failed if errors.all(is_about_others) => "advice-others",
        Status::Failed => "advice-broken",
        Status::Shadowed => "advice-shadowed",
        Status::Loaded | Status::Disabled => return None,
    })
}

pub fn problems<'a>(ui: &mut Ui, mut problems: impl Iterator<Item = &'a Diagnostic>, locale: &Localization) {
    for problem in problems.by_ref().take(MAX_COUNT) {
        ui.separator();
        parts::problem(ui, problem);
    }
    if let more @ 1.. = problems.count() {
        ui.weak(locale.with("more-problems", &[("count", more.into())]));
    }
}

fn settings(ui: &mut Ui, pack: &Arc<Pack>, mods: &mut ModsContext) {
    let manifest = pack.manifest();
    let (values, _) = mods.profile.settings_of(manifest);
    for ((key, setting), value) in manifest.settings.iter().zip(values.into_values()) {
        let message = format!("pack-{}-setting-{key}", manifest.id);
        let change = ui.horizontal(|ui| {
            let name = mods.locale.or_written(&message, &setting.name);
            let (rect, _) = ui.allocate_exact_size(vec2(160.0, 28.0), Sense::hover());
            let name = parts::line(ui.painter(), &name, 16.0, rect.width());
            parts::put(ui.painter(), rect.left_center(), egui::Align2::LEFT_CENTER, name, TEXT);
            let chosen = ui.push_id(key, |ui| edit(ui, setting, &value, &message, mods.locale)).inner;
            let resets = value != setting.default && ui.button(mods.locale.get("reset")).clicked();
            if resets && chosen.is_none() { Some(None) } else { chosen.map(Some) }
        });
        mods.jobs.extend(change.inner.map(|value| Job::Set { pack: pack.clone(), setting: key.clone(), value }));
        let description = mods.locale.or_written(&format!("{message}.description"), &setting.description);
        if !description.is_empty() {
            ui.label(RichText::new(parts::brief(&description)).small().weak());
        }
    }
}

/// The value that the player has settled on. A slider is not a reload until it is let go.
fn edit(
    ui: &mut Ui,
    setting: &Setting,
    value: &SettingValue,
    message: &str,
    locale: &Localization,
) -> Option<SettingValue> {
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
            let name = |choice: &str| locale.or_written(&format!("{message}-{choice}"), choice);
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

fn relations(ui: &mut Ui, manifest: &Manifest, mods: &ModsContext) {
    let locale = mods.locale;
    if !manifest.dependencies.is_empty() {
        parts::section(ui, &locale.get("needs"));
    }
    for dependency in manifest.dependencies.iter().take(MAX_COUNT) {
        let report = report_on(&dependency.id, mods.loaded);
        let state = match report {
            None => locale.get("status-missing"),
            Some(it) if dependency.accepts(&it.version) => super::pack_rows::status_word(it.status, locale),
            Some(it) => locale.with("status-other-version", &[("version", it.version.to_string().into())]),
        };
        let is_met = report.is_some_and(|it| it.status == Status::Loaded && dependency.accepts(&it.version));
        let (note, unmet) =
            if dependency.optional { (format!(" ({})", locale.get("optional")), DIM) } else { (String::new(), BAD) };
        ui.colored_label(
            if is_met { GOOD } else { unmet },
            format!("{} {}{note}: {state}", dependency.id, dependency.range),
        );
    }
    let mut conflicts = mods.loaded.catalog.conflicts().iter().filter(|it| it.packs.contains(&manifest.id)).peekable();
    if conflicts.peek().is_some() {
        parts::section(ui, &locale.get("conflicts"));
    }
    for conflict in conflicts.take(MAX_COUNT) {
        let winner = locale.with("wins", &[("pack", conflict.winner.as_str().into())]);
        ui.colored_label(
            if conflict.winner == manifest.id { TEXT } else { GOLD },
            format!("{}: {winner}", super::conflicts::title(conflict)),
        );
    }
}
