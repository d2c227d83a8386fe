//! What interrupts a match: the pause menu, a failed save, and its mode going away.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, IntoScheduleConfigs, MessageWriter, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, FontId, Rect, Shape, Ui, vec2};
use starloom_kinds::{Kind, Mode};
use starloom_protocol::{Destination, Request, SaveKind, TICKS_PER_SECOND};
use starloom_render::{MatchView, Quality};

use super::{add_menu, uncovered};
use crate::localization::Localization;
use crate::saves::Saves;
use crate::screen::{Menu, Screen};
use crate::session::{HostRequest, LocalPlayerView};
use crate::widgets::theme::{ACCENT, BAD, DIM, EDGE, GLASS, GOLD, TEXT};
use crate::widgets::{Gui, Layer, parts};

pub const BUTTON: f32 = 38.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Pause, paused);
    add_menu(app, Menu::NotSaved, not_saved);
    app.add_systems(EguiPrimaryContextPass, dormant.run_if(uncovered(Screen::Match)).in_set(Layer::Menus));
}

/// The buttons that lead elsewhere.
#[derive(SystemParam)]
pub struct MenuButtons<'w> {
    pub locale: Res<'w, Localization>,
    menu: ResMut<'w, Menu>,
    requests: MessageWriter<'w, HostRequest>,
}

impl MenuButtons<'_> {
    fn button(&self, ui: &mut Ui, key: &str, color: Color32) -> bool {
        parts::action(ui, &self.locale.get(key), color, BUTTON).clicked()
    }

    pub fn open(&mut self, ui: &mut Ui, key: &str, color: Color32, menu: Menu) {
        if self.button(ui, key, color) {
            *self.menu = menu;
        }
    }

    /// Returns whether it was clicked.
    pub fn ask(&mut self, ui: &mut Ui, key: &str, color: Color32, request: impl FnOnce() -> Request) -> bool {
        let is_clicked = self.button(ui, key, color);
        if is_clicked {
            self.requests.write(HostRequest(request()));
        }
        is_clicked
    }

    pub fn main_menu(&mut self, ui: &mut Ui) {
        self.ask(ui, "main-menu", ACCENT, || Request::Leave(Destination::MainMenu));
    }
}

/// Large words over a column of buttons.
#[derive(SystemParam)]
struct Banner<'w> {
    gui: Res<'w, Gui>,
    quality: Res<'w, Quality>,
}

impl Banner<'_> {
    fn show(&self, title: &str, color: Color32, detail: &str, rows: f32, buttons: impl FnOnce(&mut Ui)) {
        let (painter, screen) = (parts::backdrop(&self.gui), self.gui.content_rect());
        let column = Rect::from_center_size(screen.center() + vec2(0.0, 50.0), vec2(300.0, rows * (BUTTON + 8.0)));
        let behind = painter.add(Shape::Noop);
        let detail =
            painter.layout(parts::brief(detail).into(), FontId::proportional(17.0), DIM, screen.width() - 120.0);
        let detail = parts::bold(&painter, column.center_top() - vec2(0.0, 24.0), Align2::CENTER_BOTTOM, detail, DIM);
        let title = parts::capitals(&painter, title, 48.0);
        let title = parts::bold(&painter, detail.center_top() - vec2(0.0, 8.0), Align2::CENTER_BOTTOM, title, color);
        // With no graphics card, dimming the whole window would make the buttons sluggish.
        let ground = match *self.quality {
            Quality::Medium | Quality::High => Shape::rect_filled(screen, 0.0, GLASS),
            Quality::Low => {
                parts::plate(column.union(title).union(detail).expand2(vec2(28.0, 16.0)), 22.0, GLASS, EDGE)
            }
        };
        painter.set(behind, ground);
        parts::region(&self.gui, "banner", column, buttons);
    }
}

/// Minutes and seconds.
pub fn clock(ticks: u64) -> String {
    let seconds = ticks / u64::from(TICKS_PER_SECOND);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn paused(banner: Banner, match_view: Res<MatchView>, mut buttons: MenuButtons) {
    let locale = buttons.locale.clone();
    let mode = match_view.mode.map(|mode| locale.name(Mode::NAME, mode)).unwrap_or_default();
    let values = [
        ("mode", mode.into()),
        ("time", clock(match_view.current.tick).into()),
        ("seed", match_view.seed.to_string().into()),
    ];
    banner.show(&locale.get("paused"), TEXT, &locale.with("match-summary", &values), 7.0, |ui| {
        buttons.open(ui, "resume", GOLD, Menu::Closed);
        buttons.ask(ui, "save", ACCENT, || Request::Save(SaveKind::Kept));
        buttons.open(ui, "load", ACCENT, Menu::Load);
        buttons.open(ui, "mods", ACCENT, Menu::Mods);
        buttons.open(ui, "settings", ACCENT, Menu::Settings);
        buttons.main_menu(ui);
        buttons.ask(ui, "quit", BAD, || Request::Leave(Destination::Quit));
    });
}

fn not_saved(banner: Banner, saves: Res<Saves>, mut buttons: MenuButtons) {
    let (destination, cause) = &saves.failed_leave;
    banner.show(&buttons.locale.get("not-saved-title"), BAD, cause, 3.0, |ui| {
        buttons.open(ui, "stay", GOLD, Menu::Pause);
        let tries_again = buttons.ask(ui, "try-again", ACCENT, || Request::Leave(destination.clone()));
        // If the save that they go to does not load, the match is still there.
        if buttons.ask(ui, "leave-unsaved", BAD, || Request::LeaveUnsaved(destination.clone())) || tries_again {
            *buttons.menu = Menu::Pause;
        }
    });
}

fn dormant(banner: Banner, player_view: Res<LocalPlayerView>, mut buttons: MenuButtons) {
    let Some(status) = player_view.status.as_ref().filter(|status| status.is_dormant) else { return };
    let detail = buttons.locale.with("dormant-help", &[("mode", status.setup.mode.as_str().into())]);
    banner.show(&buttons.locale.get("dormant"), GOLD, &detail, 2.0, |ui| {
        buttons.open(ui, "mods", GOLD, Menu::Mods);
        buttons.main_menu(ui);
    });
}
