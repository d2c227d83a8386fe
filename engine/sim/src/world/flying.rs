//! How a vehicle moves. Its engines hold it up, so gravity only tells it which way is down.

use glam::{Quat, Vec3};
use starloom_kinds::{Handling, Vehicle};
use starloom_physics::{MAX_SPEED, upright};

use super::{Body, DT, facing};
use crate::Orders;
use crate::space::Space;

/// The speed at which an idle ship sinks near the ground. Higher up it sinks faster.
const SINK_SPEED: f32 = 3.0;
/// Touching the ground faster than this is a skim, not a landing.
const LANDING_SPEED: f32 = 6.0;
/// Below this height an idle ship levels out, wherever its pilot looks.
const FLARE_HEIGHT: f32 = 6.0;
/// The least upward speed with which a landed ship that is told to move leaves the ground.
const TAKE_OFF_SPEED: f32 = 5.0;

/// Obeys `orders` for one tick. `pace` multiplies its speeds.
pub fn fly(body: &mut Body, vehicle: &Vehicle, pace: f32, orders: &Orders, space: &Space) {
    match vehicle.handling {
        Handling::Winged => glide(body, vehicle, pace, orders, space.up(body.position)),
        _ => hover(body, vehicle, pace, orders, space),
    }
}

/// Turns a turret toward its aim, or else back to `rest`.
pub fn swivel(body: &mut Body, vehicle: &Vehicle, orders: &Orders, rest: Quat) {
    let look = orders.aim.and_then(|point| (point - body.position).try_normalize());
    let goal = look.map_or(rest, |look| pointing(body.rotation, look, Some((rest * Vec3::Y).normalize())));
    body.is_still = body.turn_toward(goal, vehicle.turn.to_radians() * DT);
}

fn glide(body: &mut Body, vehicle: &Vehicle, pace: f32, orders: &Orders, up: Option<Vec3>) {
    let (nose, effort) = (body.forward().normalize(), vehicle.acceleration * DT);
    let (along, slip) = (body.velocity.dot(nose), body.velocity.reject_from_normalized(nose));
    let course = orders.movement.try_normalize().or_else(|| (orders.aim? - body.position).try_normalize());
    let turn = vehicle.turn.to_radians() * DT;
    let has_turned = body.turn_toward(pointing(body.rotation, course.unwrap_or(nose), None), turn);
    // It rolls apart from turning, so that righting itself after a loop does not slow the turn.
    let is_level = body.turn_toward(pointing(body.rotation, body.forward().normalize(), up), turn / 2.0);
    let least = (vehicle.least_speed.min(vehicle.speed) * pace).min(MAX_SPEED);
    let wanted = (orders.movement.length().min(1.0) * vehicle.speed * pace).clamp(least, MAX_SPEED);
    let speed = (along + (wanted - along).clamp(-effort, effort)).max(least);
    body.velocity = body.forward() * speed + slip.move_towards(Vec3::ZERO, effort);
    body.is_grounded &= wanted == 0.0;
    body.is_still = has_turned && is_level && body.velocity == Vec3::ZERO;
}

fn hover(body: &mut Body, vehicle: &Vehicle, pace: f32, orders: &Orders, space: &Space) {
    let terrain = space.planet_at(body.position);
    let ground =
        terrain.map(|terrain| (terrain.up(body.position), terrain.altitude(body.position) - vehicle.clearance));
    let movement = orders.movement.clamp_length_max(1.0);
    let is_idle = movement == Vec3::ZERO;
    let turn = vehicle.turn.to_radians() * DT;

    if body.is_grounded
        && let Some((up, _)) = ground
    {
        if is_idle || movement.normalize().dot(up) < -0.8 {
            body.velocity = Vec3::ZERO;
            body.is_still = body.turn_toward(upright(body.rotation, up), turn);
            return;
        }
        body.velocity += up * TAKE_OFF_SPEED.min(vehicle.speed);
    }
    body.is_grounded = false;

    let wanted = match ground {
        Some((up, height)) if is_idle => -up * (SINK_SPEED + height * 0.5).min(vehicle.speed),
        _ => movement * (vehicle.speed * pace).min(MAX_SPEED),
    };
    body.velocity = body.velocity.move_towards(wanted, vehicle.acceleration * DT);

    let look = orders.aim.map_or(movement, |point| point - body.position).normalize_or(body.forward());
    let goal = match ground {
        Some((up, height)) if is_idle && (height < FLARE_HEIGHT || orders.aim.is_none()) => {
            facing(look, up).unwrap_or_else(|| upright(body.rotation, up))
        }
        _ => pointing(body.rotation, look, ground.map(|(up, _)| up)),
    };
    body.is_still = body.turn_toward(goal, turn) && wanted == Vec3::ZERO && body.velocity == Vec3::ZERO;
}

/// The rotation with its nose along `look`, and its wings level where there is an `up` and it is not climbing steeply.
fn pointing(rotation: Quat, look: Vec3, up: Option<Vec3>) -> Quat {
    let level = up
        .filter(|up| up.dot(look).abs() < 0.95)
        .and_then(|up| facing(look, up.reject_from_normalized(look).normalize()));
    level.unwrap_or_else(|| (Quat::from_rotation_arc((rotation * Vec3::Z).normalize(), look) * rotation).normalize())
}

/// Keeps a vehicle above the ground, and lands it if it has come down slowly.
pub fn touch_down(body: &mut Body, vehicle: &Vehicle, space: &Space) {
    let Some(terrain) = space.planet_at(body.position) else { return body.is_grounded = false };
    let (up, height) = (terrain.up(body.position), terrain.altitude(body.position) - vehicle.clearance);
    if height > 0.05 {
        body.is_still &= !std::mem::take(&mut body.is_grounded);
        return;
    }
    if height < -1e-3 {
        body.position -= up * height;
    }
    let climb = body.velocity.dot(up);
    if climb <= 0.0 {
        body.velocity -= up * climb;
        body.is_grounded |= body.velocity.length() < LANDING_SPEED;
    }
}
