//! A label over every agent, or over those that are pinned, with its name and what it is doing.

use bevy::prelude::{NonSend, Res};
use bevy_egui::egui::{Rect, vec2};
use starloom_client::toolkit::{MatchView, theme};
use starloom_host::Host;

use super::Overlays;
use super::picking::{label_at, label_text, tag};
use crate::frame::{Inspector, Viewport};
use crate::past::Watches;

/// Roughly the room that a label takes. One that would cover a nearer one is left out.
const ROOM: [f32; 2] = [130.0, 20.0];

pub fn draw(
    host: NonSend<Host>,
    (match_view, viewport, inspector): (Res<MatchView>, Res<Viewport>, Res<Inspector>),
    (overlays, watches): (Res<Overlays>, Res<Watches>),
) {
    let (Some(sim), Some(painter)) = (&host.sim, viewport.painter()) else { return };
    let ids = if overlays.labels { sim.agents() } else { watches.pinned.clone() };
    let mut agents: Vec<_> = ids.into_iter().filter_map(|id| match_view.current.entity(id)).collect();
    // The selected one has its label already, and only keeps its room here.
    let distance = |position: bevy::math::Vec3| position.distance(viewport.eye()).to_bits();
    agents.sort_by_key(|it| (Some(it.id) != inspector.selected, distance(it.position)));
    let mut taken: Vec<Rect> = Vec::new();
    for agent in agents {
        let Some(at) = label_at(&match_view, &viewport, agent).filter(|&at| painter.clip_rect().contains(at)) else {
            continue;
        };
        let (room, sight) = (Rect::from_center_size(at, vec2(ROOM[0], ROOM[1])), agent.position - viewport.eye());
        let is_beyond_horizon = || sim.raycast_among(viewport.eye(), sight, sight.length() * 0.8, |_| false).is_some();
        if taken.iter().any(|other| other.intersects(room)) || is_beyond_horizon() {
            continue;
        }
        taken.push(room);
        if Some(agent.id) != inspector.selected {
            tag(
                &painter,
                at,
                &label_text(sim, &match_view, agent.id),
                theme::of_team(&match_view, agent.team).lerp_to_gamma(theme::TEXT, 0.5),
            );
        }
    }
}
