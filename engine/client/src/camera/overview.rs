//! Views of a match as a whole, for the menu's backdrop and for a player with nobody to play.

use bevy::prelude::*;
use starloom_kinds::Planet;
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::MatchView;

use super::Rig;

/// Radians a second.
const CIRCLING: f64 = 0.012;

/// The center and radius of what is most worth seeing: the planet of the first who walks, else the first planet, else
/// everything.
fn subject(match_view: &MatchView) -> (Vec3, f32) {
    let entities = &match_view.current.entities;
    let peopled =
        entities.iter().filter(|entity| entity.kind == EntityKind::Character).find_map(|walker| walker.planet);
    let first = || entities.iter().find(|entity| entity.kind == EntityKind::Planet);
    if let Some(planet) = peopled.and_then(|id| match_view.current.entity(id)).or_else(first) {
        return (planet.position, radius(match_view, planet));
    }
    let center = entities.iter().map(|entity| entity.position).sum::<Vec3>() / entities.len().max(1) as f32;
    (center, entities.iter().map(|entity| entity.position.distance(center)).fold(4.0, f32::max))
}

fn radius(match_view: &MatchView, planet: &EntityView) -> f32 {
    match_view.definition::<Planet>(planet).map_or(1.0, |planet| planet.radius)
}

/// Looks at the subject from `distance` radii away, with the galaxy behind it when `angle` is 0.
fn frame(match_view: &MatchView, angle: f32, distance: f32, rig: &mut Rig) -> f32 {
    let (center, radius) = subject(match_view);
    let galaxy = match_view.mode().map_or(Vec3::Z, |mode| mode.sky.galaxy_direction.into());
    let direction = Quat::from_rotation_y(angle) * galaxy.with_y(0.0).normalize_or(Vec3::Z) - Vec3::Y * 0.2;
    rig.face(direction, Vec3::Y);
    (rig.pivot, rig.distance) = (center - rig.forward() * radius * distance, 0.0);
    radius
}

/// Where a spectator starts.
pub fn establishing_shot(match_view: &MatchView, rig: &mut Rig) {
    frame(match_view, 0.0, 2.6, rig);
    rig.up = rig.rotation * Vec3::Y;
}

/// Circles the subject, which is kept low and to the right of the menu.
pub fn circle(match_view: &MatchView, rig: &mut Rig) {
    let radius = frame(match_view, (match_view.time * CIRCLING) as f32, 1.9, rig);
    rig.pivot += rig.rotation * Vec3::new(-0.6, 0.75, 0.0) * radius;
}

/// The planet that `position` is close above, if there is one.
pub fn planet_at(match_view: &MatchView, position: Vec3) -> Option<&EntityView> {
    let mut planets = match_view.current.entities.iter().filter(|entity| entity.kind == EntityKind::Planet);
    planets.find(|planet| planet.position.distance(position) < 1.6 * radius(match_view, planet))
}

/// Away from that planet.
pub fn up_at(match_view: &MatchView, position: Vec3) -> Option<Vec3> {
    (position - planet_at(match_view, position)?.position).try_normalize()
}
