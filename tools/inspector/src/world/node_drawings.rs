//! Shows what the selected agent's nodes `draw`, among the shapes that scripts have drawn.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2};
use starloom_client::toolkit::theme::{self, BAD, NIGHT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::{Drawing, ShapeKind, WorldTarget};

use super::picking::above;
use super::{Overlays, tag};
use crate::frame::{Inspector, Tab, Viewport};

/// An edit or a console line changes a paused match too, so it is asked again after this many seconds.
const REFRESH: f32 = 0.25;
/// In points, before a label's `scale`.
const LABEL_SIZE: f32 = 13.0;
const WIDEST_LABEL: f32 = 320.0;
/// The meters above an agent at which its own tag stands, and the room that is kept for that.
const TAG_HEIGHT: f32 = 2.6;
const TAG_SIZE: egui::Vec2 = egui::vec2(160.0, 22.0);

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
        match_view.inspected = Arc::new(Drawing { shapes: drawing.shapes });
        *drawings = NodeDrawings { asked, age: 0.0, errors: drawing.errors };
    }
}

/// The HUD, which has the fonts for labels, is away while the inspector is open.
pub fn label(drawings: Res<NodeDrawings>, match_view: Res<MatchView>, viewport: Res<Viewport>) {
    let Some((painter, (agent, _))) = viewport.painter().zip(drawings.asked) else { return };
    let over = |id| viewport.project(above(&match_view, match_view.current.entity(id)?, TAG_HEIGHT));
    let mut taken = Vec::from_iter(over(agent).map(|at| Align2::CENTER_BOTTOM.anchor_size(at, TAG_SIZE)));
    for shape in &match_view.inspected.shapes {
        let ShapeKind::Label { text, scale } = &shape.kind else { continue };
        let at = match shape.at {
            WorldTarget::Point(point) => viewport.project(point + shape.offset),
            WorldTarget::Entity(id) => over(id),
        };
        let Some(at) = at.filter(|&at| painter.clip_rect().contains(at)) else { continue };
        let words = parts::line(&painter, &printable(&text.fallback), (LABEL_SIZE * scale).round(), WIDEST_LABEL);
        // One that would cover another moves up. If there is no room there either, it waits for a closer look.
        let wanted = Align2::CENTER_BOTTOM.anchor_size(at, words.size());
        let mut places = (0..4u8).map(|step| wanted.translate(egui::Vec2::UP * f32::from(step) * wanted.height()));
        let Some(place) = places.find(|place| taken.iter().all(|other| !other.shrink(1.0).intersects(*place))) else {
            continue;
        };
        taken.push(place);
        painter.rect_filled(place.expand2(egui::vec2(3.0, 0.0)), 3.0, NIGHT.gamma_multiply(0.85 * shape.opacity));
        let color = theme::of_pack(shape.color).gamma_multiply(shape.opacity);
        parts::put(&painter, place.center(), Align2::CENTER_CENTER, words, color);
    }
    if let Some((_, why)) = drawings.errors.first() {
        let at = painter.clip_rect().center_bottom() - egui::vec2(0.0, 8.0);
        tag(&painter, at, &format!("A `draw` failed: {}", printable(why)), BAD);
    }
}
