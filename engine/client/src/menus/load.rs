//! The list of saves.

use bevy::prelude::{App, Commands, DetectChanges, Local, MessageReader, Res, ResMut, State};
use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};
use starloom_kinds::{Kind, Mode};
use starloom_protocol::{Destination, Reply, Request, SaveDetails, SaveSlot};
use starloom_render::MatchView;

use super::add_menu;
use super::pause::clock;
use crate::localization::Localization;
use crate::saves::{Saves, leave};
use crate::screen::{Menu, Screen};
use crate::session::{HostReply, HostRequest};
use crate::widgets::theme::{BAD, GOLD, GOOD, TEXT};
use crate::widgets::{Gui, parts};

const ROW: f32 = 48.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Load, draw);
}

/// The save that is selected. Only that one is read.
struct Selected {
    slot: SaveSlot,
    /// What it holds, or why it cannot be read, once the host has said.
    details: Option<Result<Details, String>>,
    /// Whether Delete has been clicked once.
    is_deleting: bool,
}

struct Details {
    mode: String,
    has_mode: bool,
    ticks: u64,
    differences: Vec<String>,
}

impl Selected {
    fn new(slot: &SaveSlot, commands: &mut Commands) -> Self {
        commands.write_message(HostRequest(Request::DescribeSave(slot.path.clone())));
        Self { slot: slot.clone(), details: None, is_deleting: false }
    }

    fn draw(&mut self, ui: &mut Ui, locale: &Localization, commands: &mut Commands) {
        egui::ScrollArea::vertical().max_height(ui.available_height() - 50.0).auto_shrink(false).show(ui, |ui| {
            match &self.details {
                None => {}
                Some(Ok(details)) => details.draw(ui, locale),
                Some(Err(cause)) => {
                    parts::heading(ui, &locale.get("save-damaged"), 18.0, BAD);
                    ui.label(parts::brief(cause));
                }
            }
        });
        ui.columns_const(|[left, right]| {
            if matches!(self.details, Some(Ok(_))) && parts::action(left, &locale.get("load"), GOLD, 40.0).clicked() {
                commands.write_message(leave(Destination::Load(self.slot.path.clone())));
            }
            let label = if self.is_deleting { locale.get("delete-really") } else { locale.get("delete") };
            if parts::action(right, &label, BAD, 40.0).clicked() && std::mem::replace(&mut self.is_deleting, true) {
                commands.write_message(HostRequest(Request::DeleteSave(self.slot.path.clone())));
            }
        });
    }
}

impl Details {
    fn new(save: &SaveDetails, match_view: &MatchView, locale: &Localization) -> Self {
        Self {
            mode: locale.name(Mode::NAME, save.mode),
            has_mode: match_view.catalog.get::<Mode>(save.mode).is_some(),
            ticks: save.tick,
            differences: locale.differences(save.differences.clone()),
        }
    }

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
pub fn caption(slot: &SaveSlot, locale: &Localization) -> String {
    let minutes = slot.written.elapsed().unwrap_or_default().as_secs() as usize / 60;
    let (unit, count) = match minutes {
        0..120 => ("minutes-ago", minutes),
        120..2880 => ("hours-ago", minutes / 60),
        _ => ("days-ago", minutes / 1440),
    };
    format!("{}, {}", locale.get(&format!("save-{}", slot.kind.word())), locale.with(unit, &[("count", count.into())]))
}

fn draw(
    gui: Res<Gui>,
    (match_view, locale, screen): (Res<MatchView>, Res<Localization>, Res<State<Screen>>),
    (saves, mut menu): (Res<Saves>, ResMut<Menu>),
    mut replies: MessageReader<HostReply>,
    mut commands: Commands,
    mut selected: Local<Option<Selected>>,
) {
    if menu.is_changed() {
        commands.write_message(HostRequest(Request::ListSaves));
    }
    if saves.is_changed() || locale.is_changed() {
        *selected = saves.slots.first().map(|slot| Selected::new(slot, &mut commands));
    }
    for reply in replies.read() {
        if let (Reply::SaveDetails(file, details), Some(selected)) = (&**reply, &mut *selected)
            && *file == selected.slot.path
        {
            let details = details.as_ref().map(|save| Details::new(save, &match_view, &locale));
            selected.details = Some(details.map_err(ToString::to_string));
        }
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
                commands.write_message(leave(Destination::Load(slot.path.clone())));
            } else if row.clicked() {
                *selected = Selected::new(slot, &mut commands);
            }
        });
        selected.draw(&mut parts::within(ui, right.with_min_x(right.left() + 24.0)), &locale, &mut commands);
    });
    if goes_back {
        *menu = menu.back(**screen);
    }
}
