//! Views of a match as a whole, for the menu's backdrop and for a player with nobody to play.

use bevy::prelude::*;
use starloom_kinds::Planet;
use starloom_sim::{ThingKind, ThingView};

use super::Rig;
use crate::view::Stage;

/// Radians a second.
const CIRCLING: f64 = 0.012;

/// The centre and radius of what is most worth seeing: the planet of the first who walks, else the first planet, else
/// everything.
fn subject(stage: &Stage) -> (Vec3, f32) {
    let things = &stage.current.things;
    let peopled = things.iter().filter(|thing| thing.kind == ThingKind::Character).find_map(|walker| walker.planet);
    let first = || things.iter().find(|thing| thing.kind == ThingKind::Planet);
    if let Some(planet) = peopled.and_then(|id| stage.current.thing(id)).or_else(first) {
        return (planet.position, radius(stage, planet));
    }
    let centre = things.iter().map(|thing| thing.position).sum::<Vec3>() / things.len().max(1) as f32;
    (centre, things.iter().map(|thing| thing.position.distance(centre)).fold(4.0, f32::max))
}

fn radius(stage: &Stage, planet: &ThingView) -> f32 {
    stage.definition::<Planet>(planet).map_or(1.0, |planet| planet.radius)
}

/// Looks at the subject from `distance` radii away, with the galaxy behind it when `angle` is 0.
fn frame(stage: &Stage, angle: f32, distance: f32, rig: &mut Rig) -> f32 {
    let (centre, radius) = subject(stage);
    let galaxy = stage.mode().map_or(Vec3::Z, |mode| mode.sky.galaxy_direction.into());
    let direction = Quat::from_rotation_y(angle) * galaxy.with_y(0.0).normalize_or(Vec3::Z) - Vec3::Y * 0.2;
    rig.face(direction, Vec3::Y);
    (rig.pivot, rig.distance) = (centre - rig.forward() * radius * distance, 0.0);
    radius
}

/// Where a spectator starts.
pub fn survey(stage: &Stage, rig: &mut Rig) {
    frame(stage, 0.0, 2.6, rig);
    rig.up = rig.rotation * Vec3::Y;
}

/// Circles the subject, which is kept low and to the right of the menu.
pub fn circle(stage: &Stage, rig: &mut Rig) {
    let radius = frame(stage, (stage.time * CIRCLING) as f32, 1.9, rig);
    rig.pivot += rig.rotation * Vec3::new(-0.6, 0.75, 0.0) * radius;
}

/// Away from the planet that `position` is close above, if there is one.
pub fn up_at(stage: &Stage, position: Vec3) -> Option<Vec3> {
    let mut planets = stage.current.things.iter().filter(|thing| thing.kind == ThingKind::Planet);
    let below = planets.find(|planet| planet.position.distance(position) < 1.6 * radius(stage, planet))?;
    (position - below.position).try_normalize()
}
