//! What is drawn over a match.

mod arrows;
mod crosshair;
mod health_bars;
mod hints;
mod hits;
mod labels;
mod layout;
mod markers;
mod model_preview;
mod painters;
mod projector;
mod radar;
mod script_widgets;
mod speeds;
mod status;
mod table;
mod text_sizes;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use starloom_kinds::HudPieces;
use starloom_render::MatchView;

pub use self::script_widgets::WidgetPainter;
use crate::screen::{Menu, Screen};
use crate::session::LocalPlayerView;
use crate::widgets::Layer;

/// Points between the HUD and the edges of the screen.
const MARGIN: f32 = 24.0;

/// The parts of the HUD that belong to the 3D view. Whatever covers that view adds a condition to this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WorldHud;

pub fn plugin(app: &mut App) {
    let is_shown = |menu: Res<Menu>, player_view: Res<LocalPlayerView>| !menu.pauses() && !player_view.is_over();
    let is_whole = || resource_equals(Menu::Closed);
    let has_no_modal = |player_view: Res<LocalPlayerView>| !player_view.has_modal();
    // What comes first has the first claim to room for its captions.
    let arrows = arrows::draw.run_if(is_whole());
    let pinned = (
        markers::bracket.run_if(has(|hud| hud.target)),
        labels::draw,
        arrows,
        health_bars::draw.run_if(has(|hud| hud.health_bars)),
        markers::draw.run_if(has(|hud| hud.markers)),
        hits::draw.run_if(has(|hud| hud.damage)),
        script_widgets::draw_pinned.run_if(is_whole()),
    );
    let fixed =
        (status::draw, status::name_watched.run_if(has(|hud| hud.watching)), hints::draw).chain().run_if(is_whole());
    let in_world = (pinned.chain(), crosshair::draw.run_if(has(|hud| hud.crosshair)), crosshair::draw_selection, fixed)
        .chain()
        .in_set(WorldHud)
        .run_if(has_no_modal);
    let parts = (
        projector::focus,
        in_world,
        (script_widgets::draw, speeds::draw, crosshair::draw_pointer).chain().run_if(is_whole()),
    );
    app.init_resource::<text_sizes::TextSizes>().add_systems(Last, text_sizes::forget_unused);
    app.init_resource::<projector::Projector>().init_resource::<model_preview::PreviewCache>();
    app.add_systems(Last, model_preview::forget_unseen).add_systems(
        EguiPrimaryContextPass,
        parts.chain().run_if(in_state(Screen::Match)).run_if(is_shown).in_set(Layer::Hud),
    );
}

/// A condition: the mode has left this piece on.
fn has(piece: fn(&HudPieces) -> bool) -> impl Fn(Res<MatchView>) -> bool {
    move |match_view| match_view.mode().is_some_and(|mode| piece(&mode.hud))
}

/// How full a pair of "now" and "at most" is.
fn fraction([now, most]: [f32; 2]) -> f32 {
    if most > 0.0 { now / most } else { 0.0 }
}
