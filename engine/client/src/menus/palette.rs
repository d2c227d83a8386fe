//! The palette: spawns any definition of any pack, or puts any weapon in the player's hand.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::{App, DetectChanges, Local, MessageWriter, Res, Vec3};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{IoTaskPool, Task};
use bevy_egui::egui::{Align2, Button, Color32, Rect, RichText, Sense, Stroke, Ui, vec2};
use starloom_kinds::{Character, Id, Kind, Planet, Prop, Vehicle, Weapon};
use starloom_loader::Catalog;
use starloom_protocol::{Command, EntityKind};
use starloom_render::MatchView;

use super::add_menu;
use crate::camera::Rig;
use crate::localization::Localization;
use crate::screen::Menu;
use crate::session::PlayerCommand;
use crate::widgets::pictures::{Pictures, pixels};
use crate::widgets::theme::{self, DIM, EDGE, PANEL, TEXT};
use crate::widgets::{Gui, parts};

const KINDS: [&str; 5] = [Character::NAME, Vehicle::NAME, Weapon::NAME, Prop::NAME, Planet::NAME];
const ROW: f32 = 46.0;
/// An entity is put under the crosshair if that is within this many meters, and otherwise a little way ahead.
const REACH: f32 = 60.0;
const AHEAD: f32 = 10.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Palette, draw);
}

struct Entry {
    kind: &'static str,
    id: Id,
    name: String,
    /// What a search looks through.
    haystack: String,
}

#[derive(Default)]
struct Palette {
    entries: Vec<Entry>,
    /// With tens of thousands of definitions, naming them all would drop frames.
    indexing: Option<Task<Vec<Entry>>>,
    /// The entries that pass `search` and `kind`.
    shown: Vec<usize>,
    search: String,
    kind: Option<&'static str>,
    team: Option<Id>,
}

fn index(catalog: &Catalog, locale: &Localization) -> Vec<Entry> {
    let entry = |kind, id| {
        let name = locale.name(kind, id);
        let tags = catalog.tags(kind, id).collect::<Vec<_>>().join(" ");
        Entry { kind, id, haystack: format!("{name} {id} {tags}").to_lowercase(), name }
    };
    let of_kind = |kind| {
        let mut entries: Vec<_> = catalog.shown(kind).map(|(id, _)| entry(kind, id)).collect();
        entries.sort_unstable_by(|a, b| a.haystack.cmp(&b.haystack));
        entries
    };
    KINDS.into_iter().flat_map(of_kind).collect()
}

impl Palette {
    fn filter(&mut self) {
        let search = self.search.to_lowercase();
        let passes =
            |entry: &Entry| self.kind.is_none_or(|kind| kind == entry.kind) && parts::matches(&entry.haystack, &search);
        self.shown = (0..self.entries.len()).filter(|&index| passes(&self.entries[index])).collect();
    }

    fn draw_filters(&mut self, ui: &mut Ui, is_fresh: bool, match_view: &MatchView, locale: &Localization) {
        let search = parts::search(ui, &mut self.search, locale);
        if is_fresh {
            search.request_focus();
        }
        let before = self.kind;
        option_buttons(ui, &mut self.kind, [None].into_iter().chain(KINDS.map(Some)), |kind| {
            RichText::new(locale.get(&format!("kind-{}", kind.unwrap_or("any"))))
        });
        if search.changed() || self.kind != before {
            self.filter();
        }
        let declared = match_view.mode().into_iter().flat_map(|mode| mode.teams.keys()).map(|team| Id::from(team));
        let teams: BTreeSet<_> =
            declared.chain(match_view.current.entities.iter().filter_map(|entity| entity.team)).collect();
        self.team = self.team.filter(|team| teams.contains(team));
        parts::section(ui, &locale.get("team"));
        option_buttons(ui, &mut self.team, [None].into_iter().chain(teams.into_iter().take(12).map(Some)), |team| {
            match team {
                Some(team) => RichText::new(locale.team(team))
                    .color(theme::of_team(match_view, Some(team)).lerp_to_gamma(TEXT, 0.3)),
                None => RichText::new(locale.get("no-team")),
            }
        });
    }

    /// Returns the entry that was clicked.
    fn draw_entries(
        &self,
        ui: &mut Ui,
        catalog: &Catalog,
        locale: &Localization,
        pictures: &mut Pictures,
    ) -> Option<&Entry> {
        let mut clicked = None;
        parts::list(ui, (&self.search, self.kind), self.shown.len(), ROW, |ui, index| {
            let entry = &self.entries[self.shown[index]];
            let row = parts::row(ui, (entry.kind, entry.id), ROW, false, Sense::click());
            let (picture, text) = row.rect.shrink(4.0).split_left_right_at_x(row.rect.left() + ROW + 4.0);
            match pictures.icon(catalog, entry.kind, entry.id, pixels(ui.painter(), picture)) {
                Some(icon) => icon.paint(ui.painter(), picture, Color32::WHITE),
                None => parts::initial(ui.painter(), picture, &entry.name),
            }
            parts::two_lines(ui, text.shrink2(vec2(8.0, 0.0)), &entry.name, &entry.id, TEXT);
            let row = row.on_hover_ui(|ui| {
                ui.label(RichText::new(locale.get(&format!("kind-{}", entry.kind))).small().weak());
                ui.label(parts::brief(&locale.description(entry.kind, entry.id)));
            });
            if row.clicked() {
                clicked = Some(entry);
            }
        });
        clicked
    }
}

fn option_buttons<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut T,
    all: impl Iterator<Item = T>,
    label: impl Fn(T) -> RichText,
) {
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(4.0, 4.0), 9.0);
        for option in all {
            if ui.add(Button::new(label(option).size(14.0)).selected(option == *chosen)).clicked() {
                *chosen = option;
            }
        }
    });
}

fn command(entry: &Entry, team: Option<Id>, match_view: &MatchView, rig: &Rig) -> Command {
    let Some(kind) = EntityKind::named(entry.kind) else { return Command::Equip(entry.id) };
    let position = match match_view.catalog.get::<Planet>(entry.id) {
        // Up in the sky, and not on top of the player.
        Some(planet) if kind == EntityKind::Planet => {
            rig.pivot + (rig.stride(Vec3::NEG_Z) * 4.0 + rig.up * 2.0) * (planet.radius + AHEAD)
        }
        _ if rig.aim.distance(rig.pivot) < REACH => rig.aim - rig.forward() * 0.5,
        _ => {
            let body = match_view.steered().filter(|body| body.grounded);
            // What is put below a planet's ground is set on it.
            let drop = if body.is_some_and(|body| body.planet.is_some()) { AHEAD / 2.0 } else { 0.0 };
            body.map_or(rig.pivot, |body| body.position) + rig.stride(Vec3::NEG_Z) * AHEAD - rig.up * drop
        }
    };
    Command::Spawn { kind, definition: entry.id, position, team: if kind == EntityKind::Planet { None } else { team } }
}

fn draw(
    gui: Res<Gui>,
    (match_view, locale, rig, menu): (Res<MatchView>, Res<Localization>, Res<Rig>, Res<Menu>),
    mut pictures: Pictures,
    mut commanded: MessageWriter<PlayerCommand>,
    mut palette: Local<Palette>,
    mut frames_open: Local<u32>,
) {
    if locale.is_changed() {
        let (catalog, locale) = (Arc::clone(&match_view.catalog), locale.clone());
        palette.indexing = Some(IoTaskPool::get().spawn(async move { index(&catalog, &locale) }));
    }
    if let Some(entries) = palette.indexing.as_mut().and_then(check_ready) {
        (palette.entries, palette.indexing) = (entries, None);
        palette.filter();
    }
    *frames_open = if menu.is_changed() { 0 } else { frames_open.saturating_add(1) };
    let screen = gui.content_rect();
    parts::backdrop(&gui).circle_stroke(
        screen.center(),
        14.0,
        Stroke::new(2.0, theme::of_team(&match_view, palette.team)),
    );
    let rect = Rect::from_min_size(screen.min + vec2(16.0, 16.0), vec2(350.0, screen.height() - 32.0));
    parts::region(&gui, "palette", rect, |ui| {
        ui.painter().add(parts::plate(rect, 16.0, PANEL, EDGE));
        let (body, foot) = rect.shrink(16.0).split_top_bottom_at_y(rect.bottom() - 40.0);
        let help = locale.with("palette-help", &[("count", palette.shown.len().into())]);
        parts::put(
            ui.painter(),
            foot.left_bottom(),
            Align2::LEFT_BOTTOM,
            parts::line(ui.painter(), &help, 13.0, foot.width()),
            DIM,
        );
        let ui = &mut parts::within(ui, body);
        parts::heading(ui, &locale.get("palette"), 22.0, TEXT);
        // In the frame in which it opens, the key that opened it would be typed.
        palette.draw_filters(ui, *frames_open == 1, &match_view, &locale);
        if let Some(entry) = palette.draw_entries(ui, &match_view.catalog, &locale, &mut pictures) {
            commanded.write(PlayerCommand(command(entry, palette.team, &match_view, &rig)));
        }
    });
}
