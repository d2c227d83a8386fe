//! How a character speeds up, jumps and turns.

use glam::Vec3;
use starloom_kinds::Character;

use crate::{BodyState, CharacterInput, MAX_SPEED, facing, limit_speed, turn_toward, upright};

/// Seconds from a standstill to top speed, on the ground and off it.
const GROUND_RESPONSE: f32 = 0.12;
const AIR_RESPONSE: f32 = 0.6;
/// Even the slowest walker brakes as hard as one of this speed, so that a shove does not slide it for ever.
const SLOWEST_GRIP: f32 = 4.0;
/// Radians a second.
const TURN_RATE: f32 = 16.0;

/// Sets its velocity and rotation for one tick. It is left `is_still` unless it has yet to right itself.
pub fn accelerate(
    state: &mut BodyState,
    character: &Character,
    input: &CharacterInput,
    (pull, gravity_up): (Vec3, Option<Vec3>),
    dt: f32,
) {
    let up = gravity_up.unwrap_or(state.rotation * Vec3::Y);
    let speed = (character.speed * input.pace).min(MAX_SPEED);
    // At the top of a loop, the floor has nothing to hold it with.
    state.is_grounded &= gravity_up.is_some() && pull.dot(up) <= 0.0;

    // With nothing to stand on, a character swims: it can go any way, and stops when it stops trying.
    let (course, rise) = match gravity_up {
        Some(up) => (input.movement.reject_from_normalized(up), up * state.velocity.dot(up)),
        None => (input.movement, Vec3::ZERO),
    };
    let (across, wanted) =
        (state.velocity - rise, course.normalize_or_zero() * input.movement.length().min(1.0) * speed);
    let has_grip = state.is_grounded || gravity_up.is_none();
    let across = match character.force.map(|force| force / character.mass * dt) {
        // Drag grows with speed until it equals the force, at top speed.
        Some(push) if has_grip => {
            let lean = if state.is_grounded { pull.reject_from_normalized(up) * dt } else { Vec3::ZERO };
            across.lerp(wanted, (push / speed.max(1.0)).min(1.0)) + lean
        }
        Some(push) => {
            let heading = wanted.normalize_or_zero();
            across + heading * (wanted.length() - across.dot(heading)).clamp(0.0, push * character.air_control)
        }
        None => {
            let response = if has_grip { GROUND_RESPONSE } else { AIR_RESPONSE };
            across.move_towards(wanted, speed.max(SLOWEST_GRIP) * dt / response)
        }
    };
    state.velocity = if state.is_grounded { across } else { across + rise };
    if state.is_grounded && input.jump && character.jump > 0.0 {
        state.velocity += up * character.jump;
        state.is_grounded = false;
    }
    let fall = if state.is_grounded { Vec3::ZERO } else { limit_speed(pull * dt) };
    state.velocity = limit_speed(limit_speed(state.velocity) + fall);

    let center = state.position + state.rotation * Vec3::Y * (character.height / 2.0).max(character.radius);
    let look = input.aim.map_or(course, |point| point - center);
    let goal = facing(look, up).unwrap_or_else(|| upright(state.rotation, up));
    // Turning to an aim needs no look at its surroundings, and ends with the aim.
    state.is_still = turn_toward(&mut state.rotation, goal, TURN_RATE * dt) || input.aim.is_some();
}
