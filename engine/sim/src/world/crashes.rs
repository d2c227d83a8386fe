//! Vehicles running into entities.

use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Handling, Vehicle};

use super::platforms::carried_under;
use super::{Body, DT, Damage};
use crate::space::{Layer, Space};

/// Resting against something is no crash, whatever the definition says.
const GENTLEST: f32 = 0.5;
/// The fraction of its speed with which a vehicle rebounds, so that one crash is counted once.
const REBOUND: f32 = 0.5;

/// If a vehicle is about to hit something hard enough, bounces it off and says what that does to it. `drifts` has the
/// velocity of each planet that moves.
pub fn crash(
    id: EntityId,
    body: &mut Body,
    vehicle: &Vehicle,
    space: &Space,
    drifts: &[(EntityId, Vec3)],
) -> Option<Damage> {
    if vehicle.crash.damage == 0.0 {
        return None;
    }
    let (center, velocity, terrain) = (body.position, body.velocity, space.planet_at(body.position));
    // What has landed, or is low, is carried along. So a moving planet hits a vehicle as it comes that near.
    let is_free =
        |planet| terrain.is_some_and(|terrain| terrain.id == planet && terrain.altitude(center) >= carried_under(body));
    let drift = drifts.iter().find(|(planet, _)| !body.is_grounded && is_free(*planet));
    let clearance = vehicle.clearance.max(drift.map_or(0.0, |_| carried_under(body)));
    let step = (velocity.length() + drift.map_or(0.0, |(_, drift)| drift.length())) * DT;
    if step == 0.0 {
        return None;
    }
    let mut first: Option<(f32, EntityId, Vec3, f32)> = None;
    let mut offer = |obstacle, gap: f32, normal: Vec3| {
        let own = drift.filter(|(planet, _)| *planet == obstacle).map_or(Vec3::ZERO, |&(_, drift)| drift);
        let closing = (own - velocity).dot(normal);
        let is_crash = closing >= vehicle.crash.speed.max(GENTLEST) && gap <= closing * DT + 0.05;
        if is_crash && first.is_none_or(|(least, id, ..)| (gap, obstacle) < (least, id)) {
            first = Some((gap, obstacle, normal, closing));
        }
    };
    space.obstacles_near(terrain, center, vehicle.radius + step + 0.05, |other, collider| {
        let obstacle = match other {
            Some(other) if other.layer == Layer::Prop && !other.is_ghost => Some(other.id),
            Some(_) => None,
            None => terrain.map(|terrain| terrain.id),
        };
        if let Some((obstacle, nearest)) = obstacle.and_then(|obstacle| Some((obstacle, collider.nearest(center)?))) {
            offer(obstacle, center.distance(nearest) - vehicle.radius, (center - nearest).normalize_or_zero());
        }
    });
    if let Some(terrain) = terrain {
        let gap = terrain.altitude(center) - clearance;
        if gap <= step + 0.05 {
            offer(terrain.id, gap, terrain.surface.normal(terrain.up(center)));
        }
    }
    let (_, obstacle, normal, closing) = first?;
    body.velocity += normal * closing * (1.0 + REBOUND);
    if vehicle.handling == Handling::Winged {
        let swerve = Quat::from_rotation_arc(body.forward(), body.velocity.normalize_or(normal));
        body.rotation = (swerve * body.rotation).normalize();
    }
    Some(Damage { by: Some(obstacle), ..Damage::new(id, vehicle.crash.damage) })
}
