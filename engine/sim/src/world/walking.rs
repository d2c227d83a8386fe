//! How a character moves.

use glam::Vec3;
use starloom_kinds::{Character, EntityId};

use super::body::{TOP_SPEED, upright};
use super::{Body, DT, facing};
use crate::space::{Hit, Ray, Space};
use crate::{EntityKind, Orders};

/// Seconds from a standstill to top speed, on the ground and off it.
const GROUND_RESPONSE: f32 = 0.12;
const AIR_RESPONSE: f32 = 0.6;
/// Even the slowest walker brakes as hard as one of this speed, so that a shove does not slide it for ever.
const SLOWEST_GRIP: f32 = 4.0;
/// Radians a second.
const TURN_RATE: f32 = 16.0;
/// A walker on its feet follows ground that falls away by up to this much in a tick.
const STEP_DOWN: f32 = 0.3;

/// Obeys `orders` for one tick, and returns the acceleration that gravity adds. `pace` multiplies its speed.
pub fn walk(body: &mut Body, character: &Character, pace: f32, orders: &Orders, space: &Space) -> Vec3 {
    let (pull, gravity_up) = space.pull_and_up(body.center());
    let up = gravity_up.unwrap_or(body.up());
    let speed = (character.speed * pace).min(TOP_SPEED);
    // At the top of a loop, the floor has nothing to hold it with.
    body.is_grounded &= pull.dot(up) <= 0.0;

    // With nothing to stand on, a character swims: it can go any way, and stops when it stops trying.
    let (course, rise) = match gravity_up {
        Some(up) => (orders.movement.reject_from_normalized(up), up * body.velocity.dot(up)),
        None => (orders.movement, Vec3::ZERO),
    };
    let (across, wanted) =
        (body.velocity - rise, course.normalize_or_zero() * orders.movement.length().min(1.0) * speed);
    let has_grip = body.is_grounded || gravity_up.is_none();
    let across = match character.force.map(|force| force / character.mass * DT) {
        // Drag grows with speed until it equals the force, at top speed.
        Some(push) if has_grip => {
            let lean = if body.is_grounded { pull.reject_from_normalized(up) * DT } else { Vec3::ZERO };
            across.lerp(wanted, (push / speed.max(1.0)).min(1.0)) + lean
        }
        Some(push) => {
            let heading = wanted.normalize_or_zero();
            across + heading * (wanted.length() - across.dot(heading)).clamp(0.0, push * character.air_control)
        }
        None => {
            let response = if has_grip { GROUND_RESPONSE } else { AIR_RESPONSE };
            across.move_towards(wanted, speed.max(SLOWEST_GRIP) * DT / response)
        }
    };
    body.velocity = across + rise;
    if body.is_grounded {
        body.velocity = across;
        if orders.jump && character.jump > 0.0 {
            body.velocity += up * character.jump;
            body.is_grounded = false;
        }
    }

    let look = orders.aim.map_or(course, |point| point - body.center());
    let goal = facing(look, up).unwrap_or_else(|| upright(body.rotation, up));
    body.is_still = body.turn_toward(goal, TURN_RATE * DT);
    if body.is_grounded { Vec3::ZERO } else { pull }
}

/// Stands a character on the ground or on a prop, if its feet have reached one.
pub fn find_footing(body: &mut Body, id: EntityId, space: &Space) {
    let Some(up) = space.up(body.center()) else {
        body.is_grounded = false;
        body.is_still &= body.velocity == Vec3::ZERO;
        return;
    };
    let reach = match body.is_grounded {
        true => STEP_DOWN,
        false if body.velocity.dot(up) <= 0.0 => 0.0,
        false => -0.02,
    };
    // The ground's noise is the dearest part of a walker's tick, so it is sampled once.
    let footing = space.globe_at(body.position).map(|globe| globe.ground_and_altitude(body.position));
    let ground = footing.filter(|&(_, altitude)| altitude <= reach);
    if let Some((place, altitude)) = ground {
        // Putting a standing walker on the ground again would only add rounding errors.
        if !(body.is_grounded && altitude.abs() < 1e-3) {
            body.position = place;
        }
        body.velocity = body.velocity.reject_from_normalized(up);
    }
    let support = if ground.is_some() || reach < 0.0 { None } else { support_below(body, id, space, up) };
    if let Some(hit) = support {
        body.position -= up * (hit.distance - body.build.center.y).max(0.0);
    }
    body.is_grounded = ground.is_some() || support.is_some();
    // What stands on a prop stays awake, because the prop may break.
    body.is_still &= ground.is_some() && body.velocity.length_squared() < 1e-8;
    if body.is_still {
        body.velocity = Vec3::ZERO;
    }
}

/// Level footing just below a character's feet, as a ray from its center meets it.
pub fn support_below(body: &Body, id: EntityId, space: &Space, up: Vec3) -> Option<Hit> {
    let ray = Ray { origin: body.center(), direction: -up, length: body.build.center.y + 0.15, thickness: 0.0 };
    let hit = space.cast(ray, |other| other.id != id && other.kind != EntityKind::Character && !other.is_ghost);
    hit.filter(|hit| hit.normal.dot(up) > 0.6)
}
