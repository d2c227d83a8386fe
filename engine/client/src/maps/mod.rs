//! The galaxy map and the system map, painted through egui while the 3D scene rests.
//!
//! [`Maps`] says which map is open and where it looks, and tells the match. `frame` draws each frame: the open map
//! (`galaxy` from the `star_charts`, or `system` with its `globe`s), the scripts' `marks`, and the `controls`.

mod controls;
mod frame;
mod galaxy;
mod globe;
mod marks;
mod paint;
mod pan_zoom;
mod planet_textures;
mod star_charts;
mod system;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use starloom_galaxy::Generator;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_protocol::{Command, Map, MapLocation, MapRequest};
use starloom_render::{Frame, MatchView};

use self::pan_zoom::PanZoom;
use crate::hud::WorldHud;
use crate::input::{Control, Controls};
use crate::screen::{Menu, Screen, Takeover};
use crate::session::{LocalPlayerView, PlayerCommand};
use crate::widgets::{Gui, Layer};

pub fn plugin(app: &mut App) {
    let is_seen = |maps: Res<Maps>, menu: Res<Menu>| maps.is_open() && *menu != Menu::Mods;
    app.init_resource::<Maps>()
        .configure_sets(EguiPrimaryContextPass, WorldHud.run_if(are_shut))
        .add_systems(Update, follow.after(Frame::Simulate).before(Frame::PlaceCamera))
        .add_systems(EguiPrimaryContextPass, frame::draw.run_if(is_seen).before(Layer::Hud));
}

/// A condition: no map is open.
fn are_shut(maps: Res<Maps>) -> bool {
    !maps.is_open()
}

/// What the player is looking at.
#[derive(Resource, Default)]
pub struct Maps {
    shown: Option<Map>,
    /// What the match last heard was shown.
    told: Option<Map>,
    /// The last request that was acted on.
    serial: u32,
    /// The match's galaxy, and what it was made from.
    generator: Option<Arc<Generator>>,
    source: (Arc<Catalog>, Option<Id>),
    generation: u64,
    galaxy_pan_zoom: PanZoom,
    system_pan_zoom: PanZoom,
    picked: Option<MapLocation>,
    /// Clicks that the match has not yet heard of.
    clicks: Vec<Command>,
}

impl Maps {
    pub fn is_open(&self) -> bool {
        self.shown.is_some()
    }

    /// A reload makes a new generator, and leaves the view where it was.
    fn follow_galaxy(&mut self, match_view: &MatchView, galaxy: Option<Id>) {
        if !Arc::ptr_eq(&self.source.0, &match_view.catalog) || self.source.1 != galaxy {
            self.source = (match_view.catalog.clone(), galaxy);
            self.generator =
                galaxy.and_then(|id| match_view.catalog.galaxy_generator(id, match_view.seed)).map(Arc::new);
        }
    }

    fn apply_request(&mut self, request: MapRequest) {
        if std::mem::replace(&mut self.serial, request.serial) == request.serial || request.serial == 0 {
            return;
        }
        let was_in_view = self.shown == Some(Map::Galaxy);
        self.show(request.map);
        self.look_at(request.center, request.reach);
        if !was_in_view {
            self.galaxy_pan_zoom.arrive();
        }
    }

    /// Keeps open only what can be, and something if the game is played on the maps.
    fn settle(&mut self, is_on_maps: bool) {
        let Some(generator) = &self.generator else {
            return self.shown = None;
        };
        self.picked = self.picked.filter(|location| generator.has(location.star));
        match self.shown {
            Some(Map::System(star)) if !generator.has(star) => self.shown = Some(Map::Galaxy),
            None if is_on_maps => self.shown = Some(Map::Galaxy),
            _ => {}
        }
    }

    fn show(&mut self, map: Option<Map>) {
        if map == self.shown {
            return;
        }
        if let Some(Map::System(_)) = map {
            (self.system_pan_zoom, self.picked) = (PanZoom::default(), None);
        } else if let Some(Map::System(star)) = self.shown {
            self.picked = Some(whole(star));
            self.look_at(Some(star), None);
        }
        self.shown = map;
    }

    fn look_at(&mut self, star: Option<u32>, reach: Option<f32>) {
        let Some(generator) = &self.generator else { return };
        let center = star.map(|star| galaxy::flat(generator.place(star).position));
        self.galaxy_pan_zoom.fit(galaxy::limits(generator));
        self.galaxy_pan_zoom.glide_to(center, reach);
    }

    fn click(&mut self, location: Option<MapLocation>, secondary: bool) {
        if !secondary {
            self.picked = location;
        }
        self.clicks.push(Command::MapClick { location, secondary });
    }

    /// Clicks, and then the change of map that they may have led to.
    fn take_commands(&mut self) -> Vec<Command> {
        if std::mem::replace(&mut self.told, self.shown) != self.shown {
            self.clicks.push(Command::MapShown(self.shown));
        }
        std::mem::take(&mut self.clicks)
    }
}

/// A star, and none of its planets.
fn whole(star: u32) -> MapLocation {
    MapLocation { star, planet: None, moon: None }
}

fn follow(
    mut maps: ResMut<Maps>,
    (match_view, player_view, gui): (Res<MatchView>, Res<LocalPlayerView>, Res<Gui>),
    (screen, menu, takeover): (Res<State<Screen>>, Res<Menu>, Res<Takeover>),
    controls: Controls,
    mut commanded: MessageWriter<PlayerCommand>,
) {
    if maps.generation != match_view.generation {
        *maps = Maps { generation: match_view.generation, ..default() };
    }
    maps.follow_galaxy(&match_view, if *screen == Screen::Match { match_view.current.galaxy } else { None });
    if maps.generator.is_some() {
        maps.apply_request(player_view.player.map);
    }
    let is_on_maps = match_view.mode().is_some_and(|mode| mode.on_maps);
    let has_keys = *menu == Menu::Closed && takeover.view.is_none() && !gui.egui_wants_keyboard_input();
    if has_keys && match_view.mode().is_some_and(|mode| mode.controls.maps) && controls.just_pressed(&Control::Maps) {
        let next = if maps.is_open() { None } else { Some(Map::Galaxy) };
        maps.show(next);
    }
    maps.settle(is_on_maps);
    // A command would cut short a history that a tool is looking through.
    if takeover.view.is_none() {
        commanded.write_batch(maps.take_commands().into_iter().map(PlayerCommand));
    }
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Galaxy;

    use super::*;

    fn maps() -> Maps {
        Maps { generator: Some(Arc::new(Generator::new(&Galaxy::default(), [], 1))), ..default() }
    }

    #[test]
    fn a_request_is_obeyed_once_and_each_change_is_told_once() {
        let (mut maps, request) = (maps(), MapRequest { serial: 1, map: Some(Map::System(7)), ..default() });
        maps.apply_request(request);
        assert_eq!(maps.take_commands(), [Command::MapShown(Some(Map::System(7)))]);
        maps.show(Some(Map::Galaxy));
        maps.apply_request(request);
        assert_eq!((maps.take_commands(), maps.picked), (vec![Command::MapShown(Some(Map::Galaxy))], Some(whole(7))));
        assert_eq!(maps.take_commands(), []);
    }

    #[test]
    fn only_a_map_that_exists_is_open() {
        let check = |mut maps: Maps, shown, is_on_maps, expected| {
            maps.shown = shown;
            maps.settle(is_on_maps);
            assert_eq!(maps.shown, expected);
        };
        check(maps(), None, false, None);
        check(maps(), None, true, Some(Map::Galaxy));
        check(maps(), Some(Map::System(u32::MAX)), false, Some(Map::Galaxy));
        check(Maps::default(), Some(Map::Galaxy), true, None);
    }
}
