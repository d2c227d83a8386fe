//! Draws the navigation mesh near the camera, and the paths of the agents there.

use bevy::prelude::*;
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::{ACCENT, GOOD};
use starloom_host::Host;

use super::{Overlays, SolidLines, gizmo_color, lifted};
use crate::frame::Viewport;

/// Meters from the camera.
const REACH: f32 = 120.0;
const MAX_POLYGONS: usize = 10_000;
const MAX_PATHS: usize = 200;

pub fn draw(
    host: NonSend<Host>,
    (match_view, viewport, overlays): (Res<MatchView>, Res<Viewport>, Res<Overlays>),
    mut gizmos: Gizmos<SolidLines>,
) {
    let (true, Some(sim)) = (overlays.navigation, &host.sim) else { return };
    let eye = viewport.eye();
    for polygon in sim.navigation_polygons(eye, REACH).iter().take(MAX_POLYGONS) {
        gizmos.linestrip(polygon.iter().chain(polygon.first()).copied(), gizmo_color(GOOD).with_alpha(0.5));
    }
    let agents = sim.agents().into_iter().filter_map(|id| match_view.current.entity(id));
    for agent in agents.filter(|agent| agent.position.distance(eye) < REACH).take(MAX_PATHS) {
        gizmos
            .linestrip(sim.senses(agent.id).path.iter().map(|&point| lifted(&match_view, point)), gizmo_color(ACCENT));
    }
}
