//! Swings, spins, bobs and poses the parts that move.

use std::f64::consts::TAU;

use bevy::prelude::*;
use starloom_kinds::{Motion, Part};
use starloom_protocol::Playback;

use super::pose::{Bends, PoseBlend};
use crate::DrawStep;
use crate::view::MatchView;

/// Radians that a leg swings each way at a run.
const STRIDE: f32 = 0.75;
/// Radians a second.
const SPIN: f64 = 1.6;
/// Meters each way.
const BOB: f32 = 0.12;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, move_joints.in_set(DrawStep::Sprites));
}

/// What a body is doing, for its parts or its model to act out.
#[derive(Component, Clone, Copy, Default)]
pub struct AnimationState {
    /// How far through two steps it is, in radians.
    pub step: f32,
    /// From 0, standing, to 1, at a run.
    pub pace: f32,
    /// The direction in which it walks, in its own frame.
    pub heading: Vec3,
    /// From 0, on its feet, to 1, in the air.
    pub airborne: f32,
    /// The grip of the weapon that it holds, in its own frame.
    pub grip: Option<Vec3>,
    /// From 1 as it fires down to 0.
    pub recoil: f32,
    /// From 0, upright, to 1, knocked over.
    pub fallen: f32,
    pub pose_blend: PoseBlend,
    /// The clip that a script has it play.
    pub scripted: Option<Playback>,
    /// Seconds by which it waves out of step with others.
    pub lag: f64,
    /// Whether it is so far away that its LOD mesh will do.
    pub is_afar: bool,
    pub has_just_fired: bool,
    pub is_dead: bool,
}

/// How a submesh moves. Parts with equal joints are one submesh.
#[derive(Component, Clone, PartialEq)]
pub struct Joint {
    motion: Motion,
    pivot: Vec3,
    /// 1 or -1, so that twins move in opposition.
    side: f32,
    bends: Option<Bends>,
}

impl Joint {
    /// The joint of `part`, or of its twin if `scale` reflects x.
    pub fn of(part: &Part, scale: Vec3, bends: Option<Bends>) -> Self {
        let (motion, pivot) = (part.motion, Vec3::from(part.pivot) * scale);
        let (pivot, side) = match motion {
            Motion::None | Motion::Bob => (if bends.is_some() { pivot } else { Vec3::ZERO }, 1.0),
            Motion::Spin => (pivot, scale.x.signum()),
            Motion::Leg | Motion::Arm => (pivot, (part.position[0] * scale.x).signum()),
        };
        Self { motion, pivot, side, bends }
    }

    pub fn is_fixed(&self) -> bool {
        self.motion == Motion::None && self.bends.is_none()
    }

    fn pose(&self, state: &AnimationState, time: f64) -> Transform {
        let (mut rotation, mut offset) = self.own_motion(state, time);
        if let Some(bent) = self.bends.as_ref().map(|bends| bends.at(state.pose_blend, time + state.lag)) {
            rotation = bent.rotation * rotation.slerp(Quat::IDENTITY, bent.depth);
            offset = bent.offset + offset * (1.0 - bent.depth);
        }
        Transform::from_translation(self.pivot - rotation * self.pivot + offset).with_rotation(rotation)
    }

    /// How it is turned about its pivot, and shifted, when no pose names it.
    fn own_motion(&self, state: &AnimationState, time: f64) -> (Quat, Vec3) {
        let wave = |rate: f64| (time * rate % TAU) as f32;
        let swing = self.side * (state.step.sin() * state.pace * STRIDE).lerp(0.5, state.airborne);
        let rotation = match (self.motion, state.grip) {
            (Motion::None, _) => Quat::IDENTITY,
            (Motion::Bob, _) => return (Quat::IDENTITY, Vec3::Y * wave(2.0).sin() * BOB),
            (Motion::Spin, _) => Quat::from_rotation_y(wave(SPIN) * self.side),
            (Motion::Leg, _) => Quat::from_axis_angle(Vec3::Y.cross(state.heading).normalize_or(Vec3::X), swing),
            (Motion::Arm, Some(grip)) => {
                Quat::from_rotation_arc(Vec3::NEG_Y, (grip - self.pivot).normalize_or(Vec3::Z))
            }
            (Motion::Arm, None) => {
                let breath = 0.08 + 0.03 * wave(2.0).sin() + 0.6 * state.airborne;
                Quat::from_rotation_x(-swing) * Quat::from_rotation_z(self.side * breath)
            }
        };
        (rotation, Vec3::ZERO)
    }
}

fn move_joints(
    match_view: Res<MatchView>,
    mut joints: Query<(&Joint, &ChildOf, &InheritedVisibility, &mut Transform)>,
    states: Query<&AnimationState>,
) {
    for (joint, owner, visibility, mut transform) in &mut joints {
        if visibility.get() || transform.is_added() {
            transform.set_if_neq(joint.pose(&states.get(owner.parent()).copied().unwrap_or_default(), match_view.time));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where the end of a limb that hangs from (0.2, 1, 0), or of its twin, is.
    fn end(motion: Motion, side: f32, state: AnimationState) -> Vec3 {
        let part = Part { motion, position: [0.2, 0.5, 0.0], pivot: [0.2, 1.0, 0.0], ..default() };
        Joint::of(&part, vec3(side, 1.0, 1.0), None).pose(&state, 0.0) * vec3(0.2 * side, 0.0, 0.0)
    }

    #[test]
    fn twins_swing_in_opposition_and_arms_against_legs() {
        let running = AnimationState { step: 1.0, pace: 1.0, heading: Vec3::Z, ..default() };
        assert!(end(Motion::Leg, 1.0, running).z * end(Motion::Leg, -1.0, running).z < -0.1);
        assert!(end(Motion::Leg, 1.0, running).z * end(Motion::Arm, 1.0, running).z < -0.1);
    }

    #[test]
    fn an_arm_reaches_for_the_weapon() {
        let grip = vec3(0.2, 1.0, 1.0);
        assert!(end(Motion::Arm, 1.0, AnimationState { grip: Some(grip), ..default() }).abs_diff_eq(grip, 1e-5));
    }
}
