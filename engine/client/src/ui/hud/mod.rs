//! What is drawn over a match.

mod crosshair;
mod hints;
mod markers;
mod speeds;
mod status;
mod widgets;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

pub use self::widgets::Drawing;
use super::Layer;
use crate::maps::are_shut;
use crate::screen::{Menu, Screen};
use crate::session::Sight;

/// Points between the HUD and the edges of the screen.
const MARGIN: f32 = 24.0;

pub fn plugin(app: &mut App) {
    let is_shown = |menu: Res<Menu>, sight: Res<Sight>| !menu.pauses() && !sight.is_over();
    let is_whole = || resource_equals(Menu::Closed);
    let on_foot = (markers::draw, crosshair::draw, (status::draw, hints::draw).chain().run_if(is_whole()));
    let parts = (on_foot.chain().run_if(are_shut), (widgets::draw, speeds::draw).chain().run_if(is_whole()));
    app.add_systems(
        EguiPrimaryContextPass,
        parts.chain().run_if(in_state(Screen::Match)).run_if(is_shown).in_set(Layer::Hud),
    );
}

/// How full a pair of "now" and "at most" is.
fn fraction([now, most]: [f32; 2]) -> f32 {
    if most > 0.0 { now / most } else { 0.0 }
}
