//! The list of saves.

use bevy::prelude::{App, Commands, DetectChanges, Local, Res, ResMut, State};
use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_kinds::{Kind, Mode};
use starloom_sim::Summary;

use super::add_menu;
use super::pause::clock;
use crate::localization::Words;
use crate::saves::{Leave, SaveRequest, Saves, Slot};
use crate::screen::{Menu, Screen};
use crate::view::Stage;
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
    fn read(slot: &Slot, stage: &Stage, words: &Words) -> Self {
        let details = Summary::read(&slot.path).map_err(|error| error.to_string()).map(|save| {
            let differences = words.differences(save.differences(&stage.catalog));
            let has_mode = stage.catalog.get::<Mode>(save.mode).is_some();
            Details { mode: words.name(Mode::NAME, save.mode), has_mode, ticks: save.tick, differences }
        });
        Self { slot: slot.clone(), details, is_doomed: false }
    }

    fn draw(&mut self, ui: &mut Ui, words: &Words, commands: &mut Commands) {
        egui::ScrollArea::vertical().max_height(ui.available_height() - 50.0).auto_shrink(false).show(ui, |ui| {
            match &self.details {
                Ok(details) => details.draw(ui, words),
                Err(cause) => {
                    parts::heading(ui, &words.get("save-damaged"), 18.0, BAD);
                    ui.label(parts::brief(cause));
                }
            }
        });
        ui.columns_const(|[left, right]| {
            if self.details.is_ok() && parts::action(left, &words.get("load"), GOLD, 40.0).clicked() {
                commands.write_message(Leave::Load(self.slot.path.clone()));
            }
            let label = if self.is_doomed { words.get("delete-really") } else { words.get("delete") };
            if parts::action(right, &label, BAD, 40.0).clicked() && std::mem::replace(&mut self.is_doomed, true) {
                commands.write_message(SaveRequest::Delete(self.slot.path.clone()));
            }
        });
    }
}

impl Details {
    fn draw(&self, ui: &mut Ui, words: &Words) {
        parts::heading(ui, &self.mode, 22.0, TEXT);
        ui.weak(words.with("time-played", &[("time", clock(self.ticks).into())]));
        parts::section(ui, &words.get("mods"));
        match (self.has_mode, self.differences.is_empty()) {
            (false, _) => ui.colored_label(BAD, words.get("save-lacks-mode")),
            (true, true) => ui.colored_label(GOOD, words.get("same-packs")),
            (true, false) => ui.weak(words.get("different-packs")),
        };
        ui.label(RichText::new(self.differences.join("\n")).color(GOLD));
    }
}

/// What sort of save it is, and how old.
pub fn caption(slot: &Slot, words: &Words) -> String {
    let minutes = slot.written.elapsed().unwrap_or_default().as_secs() as usize / 60;
    let (unit, count) = match minutes {
        0..120 => ("minutes-ago", minutes),
        120..2880 => ("hours-ago", minutes / 60),
        _ => ("days-ago", minutes / 1440),
    };
    format!("{}, {}", words.get(&format!("save-{}", slot.sort.word())), words.with(unit, &[("count", count.into())]))
}

fn draw(
    gui: Res<Gui>,
    (stage, words, screen): (Res<Stage>, Res<Words>, Res<State<Screen>>),
    (mut saves, mut menu): (ResMut<Saves>, ResMut<Menu>),
    mut commands: Commands,
    mut selected: Local<Option<Selected>>,
) {
    if menu.is_changed() {
        saves.refresh();
    }
    if menu.is_changed() || words.is_changed() || selected.as_ref().is_none_or(|it| !saves.slots.contains(&it.slot)) {
        *selected = saves.slots.first().map(|slot| Selected::read(slot, &stage, &words));
    }
    let goes_back = parts::sheet(&gui, &words, &words.get("load"), vec2(900.0, 560.0), |ui| {
        let Some(selected) = &mut *selected else {
            ui.weak(words.get("no-saves"));
            return;
        };
        let (left, right) = ui.max_rect().split_left_right_at_fraction(0.45);
        parts::list(&mut parts::within(ui, left), "saves", saves.slots.len(), ROW, |ui, index| {
            let slot = &saves.slots[index];
            let row = parts::row(ui, &slot.path, ROW, *slot == selected.slot, Sense::click());
            let file = slot.path.file_name().unwrap_or_default().to_string_lossy();
            parts::two_lines(ui, row.rect.shrink2(vec2(16.0, 0.0)), &caption(slot, &words), &file, TEXT);
            if row.double_clicked() {
                commands.write_message(Leave::Load(slot.path.clone()));
            } else if row.clicked() {
                *selected = Selected::read(slot, &stage, &words);
            }
        });
        selected.draw(&mut parts::within(ui, right.with_min_x(right.left() + 24.0)), &words, &mut commands);
    });
    if goes_back {
        *menu = menu.back(**screen);
    }
}
