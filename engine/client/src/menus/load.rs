//! The list of saves.

use bevy::prelude::{App, Commands, DetectChanges, Local, Res, ResMut, State};
use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_kinds::{Kind, Mode};
use starloom_sim::Summary;

use super::add_menu;
use super::pause::clock;
use crate::localization::Localization;
use crate::saves::{Leave, SaveRequest, Saves, Slot};
use crate::screen::{Menu, Screen};
use crate::view::MatchView;
use crate::widgets::theme::{BAD, GOLD, GOOD, TEXT};
use crate::widgets::{Gui, parts};

const ROW: f32 = 48.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Load, draw);
}

/// The save that is selected. Only that one is read.
struct Selected {
    slot: Slot,
    /// What it holds, or why it cannot be read.
    details: Result<Details, String>,
    is_doomed: bool,
}

struct Details {
    mode: String,
    has_mode: bool,
    ticks: u64,
    differences: Vec<String>,
}

impl Selected {
    fn read(slot: &Slot, match_view: &MatchView, locale: &Localization) -> Self {
        let details = Summary::read(&slot.path).map_err(|error| error.to_string()).map(|save| {
            let differences = locale.differences(save.differences(&match_view.catalog));
            let has_mode = match_view.catalog.get::<Mode>(save.mode).is_some();
            Details { mode: locale.name(Mode::NAME, save.mode), has_mode, ticks: save.tick, differences }
        });
        Self { slot: slot.clone(), details, is_doomed: false }
    }

    fn draw(&mut self, ui: &mut Ui, locale: &Localization, commands: &mut Commands) {
        egui::ScrollArea::vertical().max_height(ui.available_height() - 50.0).auto_shrink(false).show(ui, |ui| {
            match &self.details {
                Ok(details) => details.draw(ui, locale),
                Err(cause) => {
                    parts::heading(ui, &locale.get("save-damaged"), 18.0, BAD);
                    ui.label(parts::brief(cause));
                }
            }
        });
        ui.columns_const(|[left, right]| {
            if self.details.is_ok() && parts::action(left, &locale.get("load"), GOLD, 40.0).clicked() {
                commands.write_message(Leave::Load(self.slot.path.clone()));
            }
            let label = if self.is_doomed { locale.get("delete-really") } else { locale.get("delete") };
            if parts::action(right, &label, BAD, 40.0).clicked() && std::mem::replace(&mut self.is_doomed, true) {
                commands.write_message(SaveRequest::Delete(self.slot.path.clone()));
            }
        });
    }
}

impl Details {
    fn draw(&self, ui: &mut Ui, locale: &Localization) {
        parts::heading(ui, &self.mode, 22.0, TEXT);
        ui.weak(locale.with("time-played", &[("time", clock(self.ticks).into())]));
        parts::section(ui, &locale.get("mods"));
        match (self.has_mode, self.differences.is_empty()) {
            (false, _) => ui.colored_label(BAD, locale.get("save-lacks-mode")),
            (true, true) => ui.colored_label(GOOD, locale.get("same-packs")),
            (true, false) => ui.weak(locale.get("different-packs")),
        };
        ui.label(RichText::new(self.differences.join("\n")).color(GOLD));
    }
}

/// What sort of save it is, and how old.
pub fn caption(slot: &Slot, locale: &Localization) -> String {
    let minutes = slot.written.elapsed().unwrap_or_default().as_secs() as usize / 60;
    let (unit, count) = match minutes {
        0..120 => ("minutes-ago", minutes),
        120..2880 => ("hours-ago", minutes / 60),
        _ => ("days-ago", minutes / 1440),
    };
    format!("{}, {}", locale.get(&format!("save-{}", slot.sort.word())), locale.with(unit, &[("count", count.into())]))
}

fn draw(
    gui: Res<Gui>,
    (match_view, locale, screen): (Res<MatchView>, Res<Localization>, Res<State<Screen>>),
    (mut saves, mut menu): (ResMut<Saves>, ResMut<Menu>),
    mut commands: Commands,
    mut selected: Local<Option<Selected>>,
) {
    if menu.is_changed() {
        saves.refresh();
    }
    if menu.is_changed() || locale.is_changed() || selected.as_ref().is_none_or(|it| !saves.slots.contains(&it.slot)) {
        *selected = saves.slots.first().map(|slot| Selected::read(slot, &match_view, &locale));
    }
    let goes_back = parts::dialog(&gui, &locale, &locale.get("load"), vec2(900.0, 560.0), |ui| {
        let Some(selected) = &mut *selected else {
            ui.weak(locale.get("no-saves"));
            return;
        };
        let (left, right) = ui.max_rect().split_left_right_at_fraction(0.45);
        parts::list(&mut parts::within(ui, left), "saves", saves.slots.len(), ROW, |ui, index| {
            let slot = &saves.slots[index];
            let row = parts::row(ui, &slot.path, ROW, *slot == selected.slot, Sense::click());
            let file = slot.path.file_name().unwrap_or_default().to_string_lossy();
            parts::two_lines(ui, row.rect.shrink2(vec2(16.0, 0.0)), &caption(slot, &locale), &file, TEXT);
            if row.double_clicked() {
                commands.write_message(Leave::Load(slot.path.clone()));
            } else if row.clicked() {
                *selected = Selected::read(slot, &match_view, &locale);
            }
        });
        selected.draw(&mut parts::within(ui, right.with_min_x(right.left() + 24.0)), &locale, &mut commands);
    });
    if goes_back {
        *menu = menu.back(**screen);
    }
}
