//! How a whole body moves beyond where the match has it: its stride, its sway, a flinch, a fall.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use starloom_kinds::Character;

use super::EntityVisual;
use crate::appearance::AnimationState;
use crate::smoothstep;

/// Seconds that a character takes to fall over, and to get up.
pub const FALLING: f32 = 0.35;
const RISING: f32 = 0.45;

/// Advances a walk by the ground that has been covered, so that feet do not slide.
pub fn stride(state: &mut AnimationState, visual: &EntityVisual, seconds: f32) {
    let (sim_entity, size) = (&visual.sim_entity, visual.size());
    let ease = 1.0 - (-seconds * 12.0).exp();
    let travel = match sim_entity.aboard {
        // One who has been knocked over kicks.
        None if sim_entity.is_down => Vec3::Z * 2.5,
        None => (sim_entity.rotation.inverse() * sim_entity.velocity).with_y(0.0),
        Some(_) => Vec3::ZERO,
    };
    let is_airborne = visual.is_character() && !sim_entity.grounded && sim_entity.aboard.is_none();
    state.step = (state.step + travel.length() * seconds * 3.8 / size.max(0.1)) % TAU;
    state.pace = state.pace.lerp((travel.length() / 3.5).min(1.0), ease);
    state.airborne = state.airborne.lerp(is_airborne.into(), ease);
    state.heading = state.heading.lerp(travel.normalize_or(Vec3::Z), ease);
    state.fallen = (state.fallen + seconds / if sim_entity.is_down { FALLING } else { -RISING }).clamp(0.0, 1.0);
}

/// A body bounces and leans as it runs, and breathes as it stands.
pub fn sway(state: &AnimationState, time: f64) -> Transform {
    let running = state.pace * (1.0 - state.airborne) * (1.0 - state.fallen);
    let lean = Vec3::Y.cross(state.heading) * 0.1 * running - Vec3::X * 0.03 * state.recoil;
    Transform::from_translation(Vec3::Y * 0.07 * running * state.step.cos().abs())
        .with_rotation(Quat::from_scaled_axis(lean))
        .with_scale(vec3(1.0, 1.0 + 0.008 * (time * 2.4).sin() as f32, 1.0))
}

/// A body that was hit tips away from the hit, which went along `away` in its own frame, and gives a little.
pub fn flinch(away: Vec3, strength: f32) -> Transform {
    let give = 0.06 * strength;
    Transform::from_rotation(Quat::from_scaled_axis(Vec3::Y.cross(away) * 0.22 * strength)).with_scale(vec3(
        1.0 + give,
        1.0 - give,
        1.0 + give,
    ))
}

/// A character that is `fallen`, from 0 to 1, onto its back. One that is wider than it is tall turns right over.
pub fn toppled(character: &Character, reach: Vec3, fallen: f32) -> Transform {
    let fallen = smoothstep(0.0, 1.0, fallen);
    let middle = Vec3::Y * character.height / 2.0;
    let (rotation, height) = if 2.0 * reach.x.max(character.radius) > 1.2 * character.height {
        (Quat::from_rotation_z(PI * fallen), middle.y * (1.0 + (PI * fallen).sin()))
    } else {
        (Quat::from_rotation_x(-FRAC_PI_2 * fallen), middle.y.lerp(character.radius / 2.0, fallen * fallen))
    };
    Transform::from_translation(Vec3::Y * height - rotation * middle).with_rotation(rotation)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tall_lie_flat_and_the_squat_turn_over_where_they_stood() {
        let head = |radius: f32, height: f32, fallen: f32| {
            toppled(&Character { radius, height, ..default() }, Vec3::ZERO, fallen) * (Vec3::Y * height)
        };
        assert!(head(0.4, 2.0, 0.0).abs_diff_eq(Vec3::Y * 2.0, 1e-5));
        assert!(head(0.4, 2.0, 1.0).abs_diff_eq(vec3(0.0, 0.2, -1.0), 1e-5));
        assert!(head(0.8, 1.0, 1.0).abs_diff_eq(Vec3::ZERO, 1e-5));
    }
}
