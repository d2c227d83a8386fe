//! What interrupts a match: the pause menu, a failed save, its end, and its mode going away.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, IntoScheduleConfigs, MessageWriter, Res, ResMut};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, FontId, Rect, Shape, Ui, vec2};
use starloom_kinds::{Id, Kind, Mode};
use starloom_protocol::{Destination, Request, SaveKind, Setup, TICKS_PER_SECOND};
use starloom_render::{MatchView, Quality};

use super::{add_menu, uncovered};
use crate::launch::Launch;
use crate::localization::Localization;
use crate::saves::Saves;
use crate::screen::{Menu, Screen};
use crate::session::{HostRequest, LocalPlayerView};
use crate::widgets::theme::{self, ACCENT, BAD, DIM, EDGE, GLASS, GOLD, TEXT};
use crate::widgets::{Gui, Layer, parts};

const BUTTON: f32 = 38.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Pause, paused);
    add_menu(app, Menu::NotSaved, not_saved);
    let is_over = |player_view: Res<LocalPlayerView>| player_view.is_over();
    app.add_systems(
        EguiPrimaryContextPass,
        ended.run_if(is_over).run_if(uncovered(Screen::Match)).in_set(Layer::Menus),
    );
}

/// The buttons that lead elsewhere.
#[derive(SystemParam)]
struct MenuButtons<'w> {
    locale: Res<'w, Localization>,
    menu: ResMut<'w, Menu>,
    requests: MessageWriter<'w, HostRequest>,
}

impl MenuButtons<'_> {
    fn button(&self, ui: &mut Ui, key: &str, color: Color32) -> bool {
        parts::action(ui, &self.locale.get(key), color, BUTTON).clicked()
    }

    fn open(&mut self, ui: &mut Ui, key: &str, color: Color32, menu: Menu) {
        if self.button(ui, key, color) {
            *self.menu = menu;
        }
    }

    /// Returns whether it was clicked.
    fn ask(&mut self, ui: &mut Ui, key: &str, color: Color32, request: impl FnOnce() -> Request) -> bool {
        let is_clicked = self.button(ui, key, color);
        if is_clicked {
            self.requests.write(HostRequest(request()));
        }
        is_clicked
    }

    fn main_menu(&mut self, ui: &mut Ui) {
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
            Quality::High => Shape::rect_filled(screen, 0.0, GLASS),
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

fn ended(
    banner: Banner,
    (match_view, player_view, launch): (Res<MatchView>, Res<LocalPlayerView>, Res<Launch>),
    mut buttons: MenuButtons,
) {
    let Some(status) = &player_view.status else { return };
    let (locale, setup) = (buttons.locale.clone(), &status.setup);
    if status.is_dormant {
        let detail = locale.with("dormant-help", &[("mode", setup.mode.as_str().into())]);
        return banner.show(&locale.get("dormant"), GOLD, &detail, 2.0, |ui| {
            buttons.open(ui, "mods", GOLD, Menu::Mods);
            buttons.main_menu(ui);
        });
    }
    let Some(outcome) = &status.outcome else { return };
    let winner = outcome.winner.as_deref().map(Id::from);
    let (title, color) = match (winner, player_view.team) {
        (Some(winner), Some(own)) if winner == own => (locale.get("victory"), GOLD),
        (Some(_), Some(_)) => (locale.get("defeat"), BAD),
        _ => (locale.get("match-over"), winner.map_or(TEXT, |winner| theme::of_team(&match_view, Some(winner)))),
    };
    let time = ("time", clock(match_view.current.tick).into());
    let detail = match winner {
        Some(winner) => locale.with("winner", &[("winner", locale.team(winner).into()), time]),
        None => locale.with("no-winner", &[time]),
    };
    banner.show(&title, color, &detail, 3.0, |ui| {
        let again = || Request::Start(Setup { choices: setup.choices.clone(), ..launch.setup(setup.mode) });
        buttons.ask(ui, "play-again", GOLD, again);
        buttons.open(ui, "load", ACCENT, Menu::Load);
        buttons.main_menu(ui);
    });
}
