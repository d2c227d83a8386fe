//! Shows what the selected agent's nodes `draw`, among the shapes that scripts have drawn.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_client::toolkit::MatchView;
use starloom_client::toolkit::theme::BAD;
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_pack::printable;

use super::{Overlays, tag};
use crate::frame::{Inspector, Tab, Viewport};

/// An edit or a console line changes a paused match too, so it is asked again after this many seconds.
const REFRESH: f32 = 0.25;

#[derive(Resource, Default)]
pub struct NodeDrawings {
    /// The agent and the tick that it was last asked for, and the seconds since.
    asked: Option<(EntityId, u64)>,
    age: f32,
    /// Each node whose `draw` has failed, and why.
    pub errors: Vec<(usize, String)>,
}

pub fn gather(
    host: NonSend<Host>,
    (inspector, overlays, time): (Res<Inspector>, Res<Overlays>, Res<Time<Real>>),
    (mut match_view, mut drawings): (ResMut<MatchView>, ResMut<NodeDrawings>),
) {
    let is_shown = inspector.is_open && inspector.tab != Tab::Placing && overlays.senses;
    let subject = host.sim.as_ref().zip(inspector.selected).filter(|_| is_shown);
    let asked = subject.map(|(sim, agent)| (agent, sim.tick()));
    drawings.age += time.delta_secs();
    if asked != drawings.asked || (asked.is_some() && drawings.age > REFRESH) {
        let drawing = subject.map(|(sim, agent)| sim.agent_drawing(agent)).unwrap_or_default();
        match_view.inspected = Arc::new(starloom_sim::Drawing { shapes: drawing.shapes });
        *drawings = NodeDrawings { asked, age: 0.0, errors: drawing.errors };
    }
}

/// Says why something is missing from the picture.
pub fn tell_error(drawings: Res<NodeDrawings>, viewport: Res<Viewport>) {
    if let Some((painter, (_, why))) = viewport.painter().zip(drawings.errors.first()) {
        let at = painter.clip_rect().center_bottom() - bevy_egui::egui::vec2(0.0, 8.0);
        tag(&painter, at, &format!("A `draw` failed: {}", printable(why)), BAD);
    }
}
