//! Selecting entities by a click, and the tags that name them.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Response, StrokeKind, vec2};
use starloom_client::toolkit::theme::{DIM, GLASS, TEXT};
use starloom_client::toolkit::{MatchView, Rig, parts};
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::{EntityKind, EntityView, Sim};

use super::OrbitCamera;
use crate::frame::{Inspector, Tab, Viewport};
use crate::selection;

/// A far or quick agent is hard to hit, so a click this many points from it will do.
const FORGIVENESS: f32 = 22.0;

/// On opening with nothing selected, selects the agent nearest to the crosshair.
pub fn choose_first(
    host: NonSend<Host>,
    (match_view, rig): (Res<MatchView>, Res<Rig>),
    (mut inspector, mut orbit_camera): (ResMut<Inspector>, ResMut<OrbitCamera>),
    mut was_open: Local<bool>,
) {
    let is_opening = !std::mem::replace(&mut *was_open, inspector.is_open) && inspector.is_open;
    let (true, Some(sim)) = (is_opening, &host.sim) else { return };
    if inspector.selected.and_then(|id| match_view.current.entity(id)).is_none() {
        let aside = |entity: &&EntityView| (entity.position - rig.pivot).angle_between(rig.forward());
        let agents = sim.agents().into_iter().filter(|&id| Some(id) != match_view.player);
        let agents = agents.filter_map(|id| match_view.current.entity(id));
        inspector.selected = agents.min_by(|one, other| aside(one).total_cmp(&aside(other))).map(|entity| entity.id);
    }
    // A player keeps their view. A spectator's is of the whole planet, where no agent can be made out.
    if match_view.player.is_none() {
        orbit_camera.follow();
    }
}

pub fn pick(
    host: NonSend<Host>,
    (match_view, viewport): (Res<MatchView>, Res<Viewport>),
    (mut inspector, mut orbit_camera): (ResMut<Inspector>, ResMut<OrbitCamera>),
) {
    let (Some(sim), Some(painter)) = (&host.sim, viewport.painter()) else { return };
    if inspector.tab == Tab::Placing {
        return;
    }
    let hovered = hovered(&match_view, &viewport);
    if viewport.clicked() && hovered.is_some() {
        inspector.selected = hovered;
        if viewport.response.as_ref().is_some_and(Response::double_clicked) {
            orbit_camera.follow();
        }
    }
    let others = hovered.filter(|&id| Some(id) != inspector.selected).map(|id| (id, DIM));
    for (id, color) in inspector.selected.map(|id| (id, TEXT)).into_iter().chain(others) {
        if let Some(at) = match_view.current.entity(id).and_then(|entity| label_at(&match_view, &viewport, entity)) {
            tag(&painter, at, &label_text(sim, &match_view, id), color);
        }
    }
}

pub fn label_at(match_view: &MatchView, viewport: &Viewport, entity: &EntityView) -> Option<Pos2> {
    viewport.project(above(match_view, entity, 2.6))
}

pub fn label_text(sim: &Sim, match_view: &MatchView, id: EntityId) -> String {
    let doing = sim.doing(id).map(|doing| format!(" · {}", printable(&doing))).unwrap_or_default();
    selection::name(match_view, id) + &doing
}

pub fn above(match_view: &MatchView, entity: &EntityView, meters: f32) -> Vec3 {
    let pose = match_view.pose(entity);
    pose.translation + pose.up() * meters
}

fn hovered(match_view: &MatchView, viewport: &Viewport) -> Option<EntityId> {
    let pointer = viewport.response.as_ref()?.hover_pos()?;
    let hit = viewport.hit.as_ref().and_then(|hit| match_view.current.entity(hit.entity));
    let is_mover = |entity: &&EntityView| matches!(entity.kind, EntityKind::Character | EntityKind::Vehicle);
    // What lies well behind the ground under the pointer is out of sight.
    let reach = viewport.hit.as_ref().map_or(f32::MAX, |hit| hit.distance + 8.0);
    let movers = match_view.current.entities.iter().filter(is_mover).filter(|entity| entity.aboard.is_none());
    let near = movers
        .filter(|entity| entity.position.distance(viewport.eye()) < reach)
        .filter_map(|entity| Some((entity, viewport.project(above(match_view, entity, 0.9))?.distance(pointer))))
        .filter(|(_, gap)| *gap < FORGIVENESS)
        .min_by(|one, other| one.1.total_cmp(&other.1));
    let found = hit.filter(is_mover).or(near.map(|it| it.0)).or(hit.filter(|entity| entity.kind == EntityKind::Prop));
    found.map(|entity| entity.id)
}

/// A few words that stand on a point of the picture.
pub fn tag(painter: &Painter, at: Pos2, text: &str, color: Color32) {
    let text = parts::line(painter, text, 12.5, 260.0);
    let rect: Rect = Align2::CENTER_BOTTOM.anchor_size(at, text.size() + vec2(14.0, 6.0));
    painter.rect(rect, 3.0, GLASS, (1.0, color.gamma_multiply(0.6)), StrokeKind::Inside);
    parts::put(painter, rect.center(), Align2::CENTER_CENTER, text, color);
}
