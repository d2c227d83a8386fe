//! Pointing the way: scripts' arrows, and in free play one of the window's own to a ship or a planet.

use bevy::prelude::{Res, ResMut, Vec3};
use bevy_egui::egui::{Color32, Painter, Rect, Shape, Stroke, Vec2, vec2};
use starloom_kinds::Planet;
use starloom_protocol::{EntityKind, EntityView, Widget, WidgetKind, WorldTarget};
use starloom_render::MatchView;

use super::projector::{Projector, arrowhead, bounds, top};
use crate::camera::Rig;
use crate::localization::Localization;
use crate::session::LocalPlayerView;
use crate::widgets::theme::{self, GLASS, GOLD};
use crate::widgets::{Gui, parts};

const MAX_ARROWS: usize = 64;

/// Somewhere to go.
struct Waypoint {
    place: Vec3,
    /// Meters short of `place` at which one has arrived.
    radius: f32,
    caption: String,
    color: Color32,
}

impl Waypoint {
    fn at(match_view: &MatchView, entity: &EntityView, caption: String, color: Color32) -> Self {
        let (place, radius) =
            if entity.kind == EntityKind::Planet { bounds(match_view, entity) } else { (top(match_view, entity), 0.0) };
        Self { place, radius, caption, color }
    }
}

pub fn draw(
    (gui, locale): (Res<Gui>, Res<Localization>),
    (match_view, player_view, rig): (Res<MatchView>, Res<LocalPlayerView>, Res<Rig>),
    mut projector: ResMut<Projector>,
) {
    let mut waypoints = Vec::new();
    player_view.hud.widgets.values().for_each(|widget| gather(widget, &match_view, &locale, &mut waypoints));
    let body = match_view.steered();
    if waypoints.is_empty() && match_view.mode().is_some_and(|mode| mode.palette && mode.hud.markers) {
        let entity = body.and_then(|body| nearest_transport(&match_view, &player_view, body));
        waypoints
            .extend(entity.map(|it| Waypoint::at(&match_view, it, locale.name(it.kind.name(), it.definition), GOLD)));
    }
    let from = body.map_or(rig.pivot, |body| match_view.pose(body).translation);
    let painter = parts::backdrop(&gui);
    for waypoint in waypoints.iter().take(MAX_ARROWS) {
        let meters =
            locale.with("metres", &[("count", ((from.distance(waypoint.place) - waypoint.radius) as usize).into())]);
        let place = body.and_then(|body| way_round(&match_view, body, waypoint.place)).unwrap_or(waypoint.place);
        let caption = format!("{}  {meters}", waypoint.caption);
        beacon(&painter, &mut projector, place, caption.trim_start(), waypoint.color);
    }
}

fn gather(widget: &Widget, match_view: &MatchView, locale: &Localization, waypoints: &mut Vec<Waypoint>) {
    let WidgetKind::Arrow(arrow) = &widget.kind else {
        return widget.children().for_each(|child| gather(child, match_view, locale, waypoints));
    };
    let (caption, color) = (locale.text(&arrow.text), widget.color.map_or(GOLD, theme::of_pack));
    waypoints.extend(match arrow.at {
        WorldTarget::Point(place) => Some(Waypoint { place, radius: 0.0, caption, color }),
        WorldTarget::Entity(id) => {
            let is_other = |entity: &&EntityView| match_view.steered().is_none_or(|body| body.id != entity.id);
            match_view.outermost(id).filter(is_other).map(|entity| Waypoint::at(match_view, entity, caption, color))
        }
    });
}

/// For a walker the nearest parked ship, and for a pilot in open space the nearest planet.
fn nearest_transport<'a>(
    match_view: &'a MatchView,
    player_view: &LocalPlayerView,
    body: &EntityView,
) -> Option<&'a EntityView> {
    let is_wanted = |entity: &&EntityView| match (body.kind, entity.kind) {
        (EntityKind::Character, EntityKind::Vehicle) => {
            entity.grounded && entity.pilot.is_none() && player_view.player.can_board.is_none()
        }
        (EntityKind::Vehicle, EntityKind::Planet) => body.planet.is_none(),
        _ => false,
    };
    let gap = |entity: &EntityView| body.position.distance(entity.position) - bounds(match_view, entity).1;
    match_view.current.entities.iter().filter(is_wanted).min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// For a place on the ground of the planet that `body` is at: that place, or where it is below the horizon, ahead on
/// the shortest way round.
fn way_round(match_view: &MatchView, body: &EntityView, to: Vec3) -> Option<Vec3> {
    let (planet, up) = match_view.current.entity(body.planet?).zip(body.gravity_up)?;
    let height = to.distance(planet.position) / match_view.definition::<Planet>(planet)?.radius;
    let from = match_view.pose(body).translation;
    let along = (to - from).reject_from(up);
    let is_in_plain_view = body.kind == EntityKind::Vehicle && (from - to).dot(to - planet.position) > 0.0;
    ((0.5..1.5).contains(&height) && !is_in_plain_view)
        .then(|| from + along + up * (to - from).dot(up).max(-0.25 * along.length()))
}

/// A diamond at `position`, or an arrow toward it where it is off the screen or behind a panel.
fn beacon(painter: &Painter, projector: &mut Projector, position: Vec3, caption: &str, color: Color32) {
    let in_view = projector.project(position).map(|at| at - vec2(0.0, 10.0));
    let at = if let Some(at) =
        in_view.filter(|&at| !projector.is_covered(Rect::from_center_size(at, Vec2::splat(16.0))))
    {
        // It stands on a label that has its place.
        let at =
            if projector.is_claimed(Rect::from_center_size(at, Vec2::splat(16.0))) { at - vec2(0.0, 26.0) } else { at };
        let corners = [Vec2::UP * 10.0, Vec2::RIGHT * 7.0, Vec2::DOWN * 10.0, Vec2::LEFT * 7.0].map(|way| at + way);
        painter.add(Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, GLASS)));
        at
    } else {
        let (at, direction) = projector.rim(position);
        painter.add(arrowhead(at, direction, 14.0, color));
        at
    };
    // Above it, or failing that below.
    [-15.0, 31.0, -31.0].into_iter().find_map(|down| projector.caption(painter, at + vec2(0.0, down), caption, color));
    projector.claim(Rect::from_center_size(at, Vec2::splat(16.0)));
}
