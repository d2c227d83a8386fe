//! What the inspector does in the world: its camera, selecting by a click, an agent's senses, paths, and ghosts.

mod ghosts;
mod labels;
mod navigation;
mod node_drawings;
mod orbit_camera;
mod picking;
mod senses;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::Color32;
use starloom_client::toolkit::{Frame, MatchView, up_at};

pub use ghosts::{AFTER, BEFORE, Ghosts};
pub use node_drawings::NodeDrawings;
pub use orbit_camera::OrbitCamera;
pub use picking::tag;

use crate::frame::{self, Pass, Tab};

pub fn plugin(app: &mut App) {
    let gizmos = |width, style| {
        let line = GizmoLineConfig { width, style, ..default() };
        // In front of the grass and of the agent itself, but not of the planet when they are on its far side.
        GizmoConfig { line, depth_bias: -0.03, ..default() }
    };
    let drawing =
        (ghosts::gather, ghosts::draw, navigation::draw, senses::draw.run_if(not(frame::showing(Tab::Placing))));
    app.init_resource::<NodeDrawings>()
        .add_systems(Update, node_drawings::gather.after(Frame::PlaceCamera).before(Frame::Draw))
        .add_systems(EguiPrimaryContextPass, node_drawings::label.in_set(Pass::Tab));
    app.init_resource::<OrbitCamera>()
        .init_resource::<Ghosts>()
        .insert_resource(Overlays { senses: true, ghosts: true, navigation: false, labels: false })
        .insert_gizmo_config(SolidLines, gizmos(2.2, GizmoLineStyle::Solid))
        .insert_gizmo_config(DottedLines, gizmos(3.5, GizmoLineStyle::Dotted))
        .add_systems(
            Update,
            (picking::choose_first, orbit_camera::place).chain().after(Frame::PlaceCamera).before(Frame::Draw),
        )
        .add_systems(Update, drawing.chain().run_if(frame::is_open).in_set(Frame::Draw))
        .add_systems(
            EguiPrimaryContextPass,
            (orbit_camera::steer, ghosts::name, labels::draw, picking::pick).chain().in_set(Pass::Tab),
        );
}

/// What is drawn in the world.
#[derive(Resource)]
pub struct Overlays {
    pub senses: bool,
    pub ghosts: bool,
    pub navigation: bool,
    pub labels: bool,
}

#[derive(Default, Reflect, GizmoConfigGroup)]
struct SolidLines;

#[derive(Default, Reflect, GizmoConfigGroup)]
struct DottedLines;

/// A color of the theme, for gizmos.
fn gizmo_color(color: Color32) -> Color {
    Color::srgb_u8(color.r(), color.g(), color.b())
}

/// A point on the ground, raised so that a line through it clears the facets.
fn lifted(match_view: &MatchView, point: Vec3) -> Vec3 {
    point + up_at(match_view, point).unwrap_or_default() * 0.25
}
