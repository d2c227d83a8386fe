//! Where a thing is and how it is moving.

use bevy::ecs::prelude::*;
use bevy_rapier3d::rapier::prelude::{ColliderHandle, RigidBodyHandle};
use glam::{Mat3, Quat, Vec3};

use starloom_kinds::Topple;

use super::{Frame, Thing, ticks};
use crate::space::{Form, Occupant, Solid};

/// No push makes anything faster than this, in metres a second, so no number in a pack can overflow a position.
pub const TOP_SPEED: f32 = 2000.0;

/// The shape and mass that a definition gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    pub form: Form,
    /// The form's centre, in the thing's own frame.
    pub center: Vec3,
    /// 0 for what never moves.
    pub mass: f32,
}

impl Build {
    /// No shape and no mass.
    pub const NOTHING: Self = Self { form: Form::None, center: Vec3::ZERO, mass: 0.0 };
}

/// A thing's pose and motion. This is the truth; its rigid body is brought into line before each step.
#[derive(Component, Clone, Debug)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    /// Along its own axes. `build` already allows for it.
    pub scale: Vec3,
    pub velocity: Vec3,
    /// Radians a second about each axis. Only props tumble.
    pub spin: Vec3,
    pub is_grounded: bool,
    /// Whether it is on the [`Busy`](super::Busy) list.
    pub is_busy: bool,
    /// Whether it stands where it can stay with no more work: on a planet's ground, or with no gravity.
    pub is_still: bool,
    /// Whether it is fixed to something loose. Shots hit it, and nothing bumps into it.
    pub is_ghost: bool,
    /// The ticks until a character that has been knocked over is up again.
    pub down: u16,
    pub build: Build,
    /// Made when it is about to touch something, so that whatever stands or moves in the clear costs no physics.
    pub rigid: Option<RigidBodyHandle>,
    /// For a loose prop, the slab that stands in for the hillside under it.
    pub footing: Option<ColliderHandle>,
}

impl Body {
    pub fn new(position: Vec3, scale: Vec3, build: Build) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            is_grounded: false,
            is_busy: false,
            is_still: false,
            is_ghost: false,
            down: 0,
            build,
            rigid: None,
            footing: None,
        }
    }

    pub fn frame(&self) -> Frame {
        Frame { position: self.position, rotation: self.rotation }
    }

    /// Whether no force moves it.
    pub fn is_fixed(&self) -> bool {
        self.build.mass == 0.0
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    pub fn center(&self) -> Vec3 {
        self.position + self.rotation * self.build.center
    }

    pub fn occupant(&self, thing: &Thing) -> Occupant {
        let solid = Solid { form: self.build.form, center: self.center(), rotation: self.rotation };
        Occupant {
            id: thing.id,
            kind: thing.kind,
            team: thing.team,
            is_fixed: self.is_fixed(),
            is_ghost: self.is_ghost,
            solid,
        }
    }

    /// Applies an impulse, in newton seconds. The caller marks the thing as busy.
    pub fn push(&mut self, impulse: Vec3) {
        if self.build.mass > 0.0 && impulse != Vec3::ZERO {
            self.velocity = limit_speed(self.velocity + impulse / self.build.mass);
            self.is_still = false;
            // A shove that lifts it takes it off its feet; otherwise its footing would swallow the push.
            self.is_grounded &= self.velocity.dot(self.up()) < 2.0;
        }
    }

    /// A [`push`](Self::push) that may knock it over.
    pub fn strike(&mut self, impulse: Vec3, topple: Option<&Topple>) {
        self.push(impulse);
        if let Some(topple) = topple {
            self.jolt(impulse.length() / self.build.mass, topple);
        }
    }

    /// Knocks it over if this sudden change of speed is enough.
    pub fn jolt(&mut self, change: f32, topple: &Topple) {
        if topple.speed.is_some_and(|speed| change >= speed) {
            self.fall(topple);
        }
    }

    pub fn fall(&mut self, topple: &Topple) {
        self.down = self.down.max(ticks(topple.seconds) as u16);
    }

    /// Turns toward `goal` by at most `angle` radians, and says whether it has got there.
    pub fn turn_toward(&mut self, goal: Quat, angle: f32) -> bool {
        let left = self.rotation.angle_between(goal);
        // Rounding alone makes two equal rotations seem this far apart.
        if left < 2e-3 {
            return true;
        }
        self.rotation = if angle < left { self.rotation.slerp(goal, angle / left).normalize() } else { goal };
        false
    }
}

pub fn limit_speed(velocity: Vec3) -> Vec3 {
    let speed = velocity.length();
    if speed <= TOP_SPEED {
        velocity
    } else {
        velocity.clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).normalize_or_zero() * TOP_SPEED
    }
}

/// The rotation that stands along `up` and faces as near to `forward` as that allows.
pub fn facing(forward: Vec3, up: Vec3) -> Option<Quat> {
    let side = up.cross(forward.try_normalize()?);
    let side = (side.length_squared() > 1e-6).then(|| side.normalize())?;
    Some(Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up))).normalize())
}

/// `rotation`, tipped by the shortest way until its top is along `up`.
pub fn upright(rotation: Quat, up: Vec3) -> Quat {
    facing(rotation * Vec3::Z, up)
        .unwrap_or_else(|| (Quat::from_rotation_arc(rotation * Vec3::Y, up) * rotation).normalize())
}
