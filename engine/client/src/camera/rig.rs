//! Which way the camera faces. It is a rotation, carried along as "up" changes, so a planet has no special places:
//! angles against a fixed axis would spin at the poles.

use bevy::prelude::*;
use starloom_kinds::EntityId;

/// How far a walker can look up or down, in radians.
const STEEPEST: f32 = 1.45;

/// The share of top speed at which a flier climbs or descends, low enough to do so near the ground.
const CLIMB: f32 = 0.4;

/// The camera's bearing, and what its crosshair is on.
#[derive(Resource, Clone, Copy)]
pub struct Rig {
    /// Takes -z to the line of sight.
    pub rotation: Quat,
    /// Against gravity.
    pub up: Vec3,
    /// The point on the line of sight that the camera turns about.
    pub pivot: Vec3,
    /// How far behind the pivot the camera is.
    pub distance: f32,
    /// The point under the crosshair.
    pub aim: Vec3,
    /// What is there, if it can be hurt.
    pub target: Option<EntityId>,
}

impl Default for Rig {
    fn default() -> Self {
        Self { rotation: Quat::IDENTITY, up: Vec3::Y, pivot: Vec3::ZERO, distance: 0.0, aim: Vec3::NEG_Z, target: None }
    }
}

impl Rig {
    /// The line of sight.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// To the right of the picture.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Radians above the horizon.
    pub fn pitch(&self) -> f32 {
        self.forward().dot(self.up).clamp(-1.0, 1.0).asin()
    }

    /// Looks along `direction`, with the horizon level.
    pub fn face(&mut self, direction: Vec3, up: Vec3) {
        (self.rotation, self.up) = (Transform::IDENTITY.looking_to(direction, up).rotation, up);
    }

    /// Tips the view as the ground curves away, so that the horizon stays where it is on the screen.
    pub fn carry(&mut self, up: Vec3) {
        // Not `from_rotation_arc`, which rounds one frame's tiny turn to none.
        let arc =
            self.up.cross(up).extend(1.0 + self.up.dot(up)).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        (self.rotation, self.up) = ((arc * self.rotation).normalize(), up);
    }

    /// Turns as a head does: about `up`, and never over the top.
    pub fn turn_upright(&mut self, look: Vec2) {
        let pitch = self.pitch();
        let nod = (pitch + look.y).clamp(-STEEPEST, STEEPEST) - pitch;
        let across = self.forward().cross(self.up).try_normalize().unwrap_or(self.right());
        let turn = Quat::from_axis_angle(self.up, -look.x) * Quat::from_axis_angle(across, nod);
        self.rotation = (turn * self.rotation).normalize();
    }

    /// Turns about the camera's own axes, so that a pilot can loop.
    pub fn turn_freely(&mut self, look: Vec2) {
        self.rotation = (self.rotation * Quat::from_rotation_y(-look.x) * Quat::from_rotation_x(look.y)).normalize();
    }

    /// Turns no more than it takes to look within `angle` of `direction`.
    pub fn keep_near(&mut self, direction: Vec3, angle: f32) {
        let excess = self.forward().angle_between(direction) - angle;
        if excess > 0.0
            && let Some(axis) = self.forward().cross(direction).try_normalize()
        {
            self.rotation = (Quat::from_axis_angle(axis, excess) * self.rotation).normalize();
        }
    }

    /// Rolls part of the way to a level horizon, and less the steeper the view, where level means less.
    pub fn level(&mut self, fraction: f32) {
        let up = (self.rotation.inverse() * self.up).truncate();
        self.rotation *= Quat::from_rotation_z(-up.x.atan2(up.y) * fraction * up.length());
    }

    /// A movement input (right, up, backward) as a direction along the ground.
    pub fn stride(&self, movement: Vec3) -> Vec3 {
        let right = self.forward().cross(self.up).normalize_or(self.right());
        right * movement.x + right.cross(self.up) * movement.z
    }

    /// A movement input as a direction through the air: forward is where the crosshair points.
    pub fn flight(&self, movement: Vec3) -> Vec3 {
        (self.rotation * movement.with_y(0.0) + self.up * movement.y * CLIMB).clamp_length_max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walking_straight_on_goes_over_both_poles_and_home() {
        let (mut rig, mut position) = (Rig::default(), Vec3::X * 40.0);
        rig.face(Vec3::new(-0.3, 1.0, 0.0), Vec3::X);
        let (start, steps) = (rig.rotation, 20_000);
        let mut heights = (0_f32, 0_f32);
        for _ in 0..steps {
            let step = rig.stride(Vec3::NEG_Z) * std::f32::consts::TAU * 40.0 / steps as f32;
            position = (position + step).normalize() * 40.0;
            let before = rig.forward();
            rig.carry(position.normalize());
            rig.turn_upright(Vec2::ZERO);
            rig.level(0.2);
            assert!(before.distance(rig.forward()) < 0.001, "the view jumped at {position}");
            heights = (heights.0.min(position.y), heights.1.max(position.y));
        }
        assert!(heights.0 < -39.9 && heights.1 > 39.9);
        assert!(position.distance(Vec3::X * 40.0) < 0.5 && rig.rotation.angle_between(start) < 0.02);
    }

    #[test]
    fn a_walker_turns_right_and_cannot_look_over_the_top() {
        let mut rig = Rig::default();
        rig.turn_upright(Vec2::new(std::f32::consts::FRAC_PI_2, 9.0));
        assert!(rig.forward().abs_diff_eq(Vec3::new(STEEPEST.cos(), STEEPEST.sin(), 0.0), 1e-4));
        assert!(rig.stride(Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-4));
    }

    #[test]
    fn a_course_is_drawn_back_only_when_it_is_too_far_from_the_nose() {
        let mut rig = Rig::default();
        rig.keep_near(Vec3::X, 2.0);
        assert_eq!(rig.forward(), Vec3::NEG_Z);
        rig.keep_near(Vec3::X, 0.5);
        assert!((rig.forward().angle_between(Vec3::X) - 0.5).abs() < 1e-3);
    }

    #[test]
    fn leveling_rolls_without_moving_the_crosshair() {
        let mut rig = Rig { rotation: Quat::from_rotation_x(0.5) * Quat::from_rotation_z(2.5), ..default() };
        let forward = rig.forward();
        (0..100).for_each(|_| rig.level(0.2));
        assert!(rig.forward().abs_diff_eq(forward, 1e-4) && rig.right().abs_diff_eq(Vec3::X, 1e-3));
    }
}
