//! One tick of one shot's flight.

use glam::Vec3;
use starloom_kinds::{EntityId, Weapon};

use super::Shot;
use crate::TICKS_PER_SECOND;
use crate::space::{CollisionObject, Hit, Ray, Space};
use crate::world::{DT, ticks};

/// A shot too slow to reach its range ends after this many ticks.
const MAX_FLIGHT: u64 = 60 * TICKS_PER_SECOND as u64;
/// A rebound at less than this speed makes no sound.
const QUIET: f32 = 2.0;
/// A shot that goes on after touching something is set this far clear of it.
const SKIN: f32 = 0.01;

pub enum Flight {
    Continues,
    Bounces,
    Ends(Option<Hit>),
}

pub fn advance(
    shot: &mut Shot,
    weapon: &Weapon,
    space: &Space,
    blocks: impl Fn(&CollisionObject) -> bool,
    is_shielded: impl Fn(EntityId) -> bool,
) -> Flight {
    let projectile = &weapon.projectile;
    let is_let_go = !std::mem::take(&mut shot.is_held) && projectile.held && shot.age > 0;
    if is_let_go || u64::from(shot.age) >= projectile.fuse.map_or(MAX_FLIGHT, ticks) {
        return Flight::Ends(None);
    }
    let is_waiting = projectile.held && shot.velocity == Vec3::ZERO;
    if !is_waiting {
        steer(shot, weapon, space);
    }
    shot.age += 1;
    let Some(direction) = shot.velocity.try_normalize() else { return Flight::Continues };
    let length = (shot.velocity.length() * DT).min(weapon.range - shot.flown).max(0.0);
    let ray = Ray { origin: shot.position, direction, length, thickness: projectile.radius };
    let hit = space.cast_at_shields(ray, is_shielded).into_iter().chain(space.cast(ray, blocks));
    let hit = hit.min_by(|one, other| one.distance.total_cmp(&other.distance));
    let is_spent = hit.is_none() && length >= weapon.range - shot.flown;
    shot.position = hit.map_or(shot.position + direction * length, |hit| hit.position);
    shot.flown += hit.map_or(length, |hit| hit.distance);
    match (hit, projectile.bounce) {
        (Some(hit), Some(bounce)) => {
            let impact = -shot.velocity.dot(hit.normal);
            shot.velocity = (shot.velocity + hit.normal * impact.max(0.0) * 2.0) * bounce;
            shot.position += hit.normal * SKIN;
            if impact > QUIET { Flight::Bounces } else { Flight::Continues }
        }
        (None, _) if !is_spent => Flight::Continues,
        _ if projectile.held => {
            shot.velocity = Vec3::ZERO;
            Flight::Continues
        }
        _ => Flight::Ends(hit),
    }
}

fn steer(shot: &mut Shot, weapon: &Weapon, space: &Space) {
    let projectile = &weapon.projectile;
    if projectile.gravity != 0.0 {
        shot.velocity += space.pull(shot.position) * projectile.gravity * DT;
    }
    let target = shot.target.and_then(|target| space.objects.get(target));
    let toward = target.and_then(|target| (target.collider.center - shot.position).try_normalize());
    if projectile.guidance.thrust > 0.0 {
        shot.nose.swing(toward, projectile, shot.age == 0);
        let wanted = shot.nose.rotation * Vec3::Z * projectile.speed;
        shot.velocity = shot.velocity.move_towards(wanted, projectile.guidance.thrust * DT);
    } else if let Some(toward) = toward {
        shot.velocity = shot.velocity.rotate_towards(toward, projectile.homing.to_radians() * DT);
    }
}
