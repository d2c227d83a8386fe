//! The main menu.

use std::collections::BTreeMap;

use bevy::prelude::{
    App, AppExit, DetectChanges, IntoScheduleConfigs, Local, MessageReader, MessageWriter, Res, ResMut,
};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, Rect, Sense, Ui, vec2};
use starloom_kinds::{Id, Kind, Mode};
use starloom_loader::Catalog;
use starloom_protocol::{Answer, Destination, Reply, Request, Setup};
use starloom_render::{MatchView, last_for_menu};

use super::lobby::{DefinitionLabels, Lobby};
use super::{load, logo, uncovered};
use crate::launch::Launch;
use crate::localization::Localization;
use crate::packs::Packs;
use crate::saves::{Saves, leave};
use crate::screen::{Menu, Screen};
use crate::session::{HostReply, HostRequest};
use crate::widgets::pictures::Pictures;
use crate::widgets::theme::{ACCENT, BAD, DIM, EDGE, GOLD, NIGHT, PANEL, TEXT};
use crate::widgets::{Gui, Layer, parts};

const WIDTH: f32 = 330.0;
const ROW: f32 = 48.0;
const BUTTON: f32 = 38.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.run_if(uncovered(Screen::Title)).in_set(Layer::Menus));
}

#[derive(Default)]
struct Games {
    /// Every visible mode, with its name and its pack's.
    listed: Vec<(Id, String, String)>,
    selected: Option<Id>,
    /// That of the last mode that the host has described.
    lobby: Option<Lobby>,
    /// Whether that is of the packs and the language in force.
    is_current: bool,
}

impl Games {
    fn refresh(&mut self, catalog: &Catalog, locale: &Localization) {
        let entry = |id: Id| {
            let pack = id.split(':').next().and_then(|pack| catalog.pack(pack));
            (id, locale.name(Mode::NAME, id), pack.map(|it| locale.pack_name(it.pack.manifest())).unwrap_or_default())
        };
        self.listed = catalog.shown(Mode::NAME).map(|(id, _)| entry(id)).collect();
        let featured = last_for_menu(catalog, Mode::NAME);
        self.listed.sort_by_cached_key(|(id, name, _)| (Some(*id) != featured, name.to_lowercase(), *id));
        let ids = || self.listed.iter().map(|(id, ..)| *id);
        (self.selected, self.is_current) = (ids().find(|id| Some(*id) == self.selected).or(ids().next()), false);
    }

    /// What the player has answered in the lobby of `mode`.
    fn answers(&self, mode: Id) -> BTreeMap<String, Answer> {
        self.lobby.as_ref().filter(|lobby| lobby.mode == mode).map(Lobby::answers).unwrap_or_default()
    }

    /// Returns whether one was double-clicked.
    fn choose(&mut self, ui: &mut Ui) -> bool {
        let mut starts = false;
        parts::list(ui, "games", self.listed.len(), ROW, |ui, index| {
            let (id, name, pack) = &self.listed[index];
            let is_selected = self.selected == Some(*id);
            let row = parts::row(ui, id, ROW, is_selected, Sense::click());
            parts::two_lines(ui, row.rect.shrink2(vec2(16.0, 0.0)), name, pack, TEXT);
            if row.clicked() {
                self.selected = Some(*id);
            }
            starts |= row.double_clicked();
        });
        starts
    }
}

fn draw(
    gui: Res<Gui>,
    (match_view, locale, launch, packs, saves): (
        Res<MatchView>,
        Res<Localization>,
        Res<Launch>,
        Res<Packs>,
        Res<Saves>,
    ),
    (mut requests, mut replies): (MessageWriter<HostRequest>, MessageReader<HostReply>),
    mut exit: MessageWriter<AppExit>,
    mut menu: ResMut<Menu>,
    pictures: Pictures,
    mut games: Local<Games>,
) {
    if locale.is_changed() {
        games.refresh(&match_view.catalog, &locale);
    }
    for reply in replies.read() {
        if let Reply::Lobby(mode, offers) = &**reply {
            games.lobby = Some(Lobby::new(*mode, offers, games.answers(*mode), &match_view.catalog, &locale));
            games.is_current = true;
        }
    }
    let screen = gui.content_rect();
    let painter = parts::backdrop(&gui);
    painter.add(parts::gradient(screen.with_max_x(620.0), NIGHT, Color32::TRANSPARENT));
    let version = parts::line(&painter, env!("CARGO_PKG_VERSION"), 13.0, WIDTH);
    parts::put(&painter, screen.left_bottom() + vec2(12.0, -8.0), Align2::LEFT_BOTTOM, version, DIM);

    let margin = vec2(56.0, ((screen.height() - 440.0) / 4.0).clamp(24.0, 120.0));
    let column = Rect::from_min_size(screen.min + margin, vec2(WIDTH, screen.height() - 2.0 * margin.y));
    let mut starts = parts::region(&gui, "title", column, |ui| {
        logo::paint(ui.painter(), column.min, WIDTH, 1.0);
        ui.allocate_space(logo::size(WIDTH));
        ui.weak(locale.get("tagline"));
        ui.add_space(margin.y / 4.0);
        if let Some(newest) = saves.slots.first()
            && parts::action(ui, &locale.get("continue"), GOLD, BUTTON)
                .on_hover_text(load::caption(newest, &locale))
                .clicked()
        {
            requests.write(leave(Destination::Load(newest.path.clone())));
        }
        parts::section(ui, &locale.get("games"));
        let height = (games.listed.len() as f32 * (ROW + 3.0)).min(ui.available_height() - 2.0 * BUTTON - 34.0);
        let starts = ui.allocate_ui(vec2(WIDTH, height), |ui| games.choose(ui)).inner;
        ui.add_space(12.0);
        if buttons(ui, &locale, packs.failures(), &mut menu) {
            exit.write(AppExit::Success);
        }
        starts
    });

    let Some(mode) = games.selected else { return };
    if !games.is_current || games.lobby.as_ref().is_none_or(|lobby| lobby.mode != mode) {
        requests.write(HostRequest(Request::DescribeLobby(mode)));
    }
    let Some(lobby) = &mut games.lobby else { return };
    let room = vec2(screen.right() - column.right() - 104.0, screen.height() - 230.0);
    let mut labels = DefinitionLabels { catalog: &match_view.catalog, locale: &locale, pictures };
    parts::floating("lobby", Align2::RIGHT_BOTTOM, vec2(32.0, 32.0)).show(&gui, |ui| {
        starts |= parts::panel(ui, PANEL, EDGE, 20, |ui| lobby.draw(ui, room, &mut labels));
    });
    if starts {
        requests.write(HostRequest(Request::Start(Setup { choices: games.answers(mode), ..launch.setup(mode) })));
    }
}

/// Returns whether Quit was clicked.
fn buttons(ui: &mut Ui, locale: &Localization, failures: usize, menu: &mut Menu) -> bool {
    ui.columns_const(|[left, right]| {
        let mods = parts::action(left, &locale.get("mods"), ACCENT, BUTTON);
        if failures > 0 {
            left.painter().circle_filled(mods.rect.right_center() - vec2(16.0, 0.0), 4.0, BAD);
        }
        let load = parts::action(right, &locale.get("load"), ACCENT, BUTTON);
        let settings = parts::action(left, &locale.get("settings"), ACCENT, BUTTON);
        for (button, opens) in [(mods, Menu::Mods), (load, Menu::Load), (settings, Menu::Settings)] {
            if button.clicked() {
                *menu = opens;
            }
        }
        parts::action(right, &locale.get("quit"), BAD, BUTTON).clicked()
    })
}
