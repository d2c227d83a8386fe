//! A round map of what is near the camera, with its heading at the top.

use bevy::prelude::Vec3;
use bevy_egui::egui::{Color32, Painter, Rect, Shape, Stroke, Vec2, vec2};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::MatchView;

use super::projector::{arrowhead, bounds};
use crate::camera::Rig;
use crate::input::ControlMode;
use crate::widgets::theme::{self, DIM, EDGE, GLASS, TEXT};

/// Of each kind, only the nearest are shown.
const MAX_BLIPS: usize = 200;

pub fn paint(
    painter: &Painter,
    rect: Rect,
    range: f32,
    kinds: &[EntityKind],
    match_view: &MatchView,
    rig: &Rig,
    edge: Color32,
) {
    let (center, rim) = (rect.center(), rect.size().min_elem() / 2.0 - 1.0);
    let faint = Stroke::new(1.0, EDGE.gamma_multiply(0.7));
    painter.circle(center, rim, GLASS, Stroke::new(1.5, edge));
    painter.circle_stroke(center, rim / 2.0, faint);
    for side in [-0.75, 0.75] {
        painter.add(Shape::line_segment([center, center + vec2(f32::sin(side), -f32::cos(side)) * rim], faint));
    }

    let body = match_view.steered();
    let origin = body.map_or(rig.pivot, |body| match_view.pose(body).translation);
    let is_flying = ControlMode::of(match_view).is_in_ship() && body.is_some_and(|body| !body.grounded);
    let axes = [Vec3::X, Vec3::Z].map(|axis| if is_flying { rig.rotation * axis } else { rig.stride(axis) });
    let flat = |offset: Vec3| vec2(offset.dot(axes[0]), offset.dot(axes[1]));
    let (room, distance) = ((rim - 4.0).max(0.0), |entity: &EntityView| entity.position.distance(origin));

    let layers = [EntityKind::Planet, EntityKind::Prop, EntityKind::Character, EntityKind::Vehicle];
    for kind in layers.into_iter().filter(|kind| kinds.contains(kind)) {
        let is_shown =
            |it: &&EntityView| it.kind == kind && it.aboard.is_none() && body.is_none_or(|me| me.id != it.id);
        let mut entities: Vec<_> = match_view.current.entities.iter().filter(is_shown).collect();
        entities.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for entity in entities.into_iter().take(MAX_BLIPS).rev() {
            let (middle, radius) = bounds(match_view, entity);
            let offset = middle - origin;
            let is_underfoot = body.is_some_and(|body| body.planet == Some(entity.id));
            let place = if is_underfoot { flat(offset) } else { by_distance(flat(offset), offset.length()) } / range;
            let is_beyond = place.length() > 1.0;
            let at = center + place / place.length().max(1.0) * room;
            let color = entity.team.map_or(DIM, |team| theme::of_team(match_view, Some(team)));
            let to_scale = (radius / range * room).min(rim - at.distance(center));
            match kind {
                EntityKind::Planet => painter.circle(at, to_scale.max(3.5), color.gamma_multiply(0.4), (1.0, color)),
                _ if is_beyond => painter.circle_filled(at, 1.3, color.gamma_multiply(0.6)),
                EntityKind::Prop => painter.circle_filled(at, to_scale.max(1.0), color.gamma_multiply(0.35)),
                EntityKind::Character => painter.circle_filled(at, 2.2, color),
                EntityKind::Vehicle => {
                    painter.add(arrowhead(at, by_distance(flat(entity.rotation * Vec3::Z), 1.0), 5.5, color))
                }
            };
        }
    }
    painter.add(arrowhead(center, Vec2::UP, 7.0, TEXT));
}

/// Along `bearing` at the true `distance`, so that what is overhead, or round the back of a planet, does not look near.
fn by_distance(bearing: Vec2, distance: f32) -> Vec2 {
    Some(bearing).filter(|bearing| bearing.length() > 1e-4).map_or(Vec2::UP, Vec2::normalized) * distance
}
