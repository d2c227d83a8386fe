//! The screens and menus, and the notices over them.

mod load;
mod loading;
mod lobby;
mod logo;
mod mods;
mod notices;
mod palette;
mod pause;
mod results;
mod settings;
mod title;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use starloom_render::{Frame, MainCamera};

use crate::maps::Maps;
use crate::screen::{Menu, Screen};
use crate::widgets::Layer;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, hide_scene.in_set(Frame::PlaceCamera))
        .add_plugins((loading::plugin, title::plugin, pause::plugin, results::plugin, palette::plugin))
        .add_plugins((mods::plugin, settings::plugin, load::plugin, notices::plugin));
}

/// Adds a system that draws `menu` while it is open.
fn add_menu<M>(app: &mut App, menu: Menu, draw: impl IntoScheduleConfigs<bevy::ecs::system::ScheduleSystem, M>) {
    app.add_systems(EguiPrimaryContextPass, draw.run_if(resource_equals(menu)).in_set(Layer::Menus));
}

/// A condition: the screen is `screen`, with no menu over it.
fn uncovered(screen: Screen) -> impl Fn(Res<State<Screen>>, Res<Menu>) -> bool {
    move |now, menu| *now == screen && *menu == Menu::Closed
}

/// The screens that fill the window have only the camera's clear color behind them, which costs nothing to draw.
fn hide_scene(
    (screen, menu, maps): (Res<State<Screen>>, Res<Menu>, Res<Maps>),
    camera: Single<(Entity, Has<RenderLayers>), With<MainCamera>>,
    mut commands: Commands,
) {
    match (*screen == Screen::Loading || *menu == Menu::Mods || maps.is_open(), *camera) {
        (true, (camera, false)) => _ = commands.entity(camera).insert(RenderLayers::none()),
        (false, (camera, true)) => _ = commands.entity(camera).remove::<RenderLayers>(),
        _ => {}
    }
}
