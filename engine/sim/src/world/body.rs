//! Where an entity is and how it is moving.

use bevy::ecs::prelude::*;
use bevy_rapier3d::rapier::prelude::{ColliderHandle, RigidBodyHandle};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;

use super::{Identity, Lookup};
use crate::registry::registry;
use crate::space::{ColliderShape, Occupant, PosedShape};

/// No push makes anything faster than this, in meters a second, so no number in a pack can overflow a position.
pub const TOP_SPEED: f32 = 2000.0;

/// The shape and mass that a definition gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    pub shape: ColliderShape,
    /// The form's center, in the entity's own frame.
    pub center: Vec3,
    /// 0 for what never moves.
    pub mass: f32,
}

impl Default for Build {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Build {
    /// No shape and no mass.
    pub const NOTHING: Self = Self { shape: ColliderShape::None, center: Vec3::ZERO, mass: 0.0 };
}

/// An entity's pose and motion. This is the truth; its rigid body is brought into line before each step.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    /// Along its own axes. `build` already allows for it.
    pub scale: Vec3,
    pub velocity: Vec3,
    /// Radians a second about each axis. Only props tumble.
    pub spin: Vec3,
    pub is_grounded: bool,
    /// Whether it is on the [`ActiveSet`](super::ActiveSet) list.
    pub is_active: bool,
    /// Whether it stands where it can stay with no more work: on a planet's ground, or with no gravity.
    pub is_still: bool,
    /// Whether it is fixed to something loose. Shots hit it, and nothing bumps into it.
    pub is_ghost: bool,
    /// Whether a system has work for it in the next tick. It is false between ticks.
    #[serde(skip)]
    pub stays_active: bool,
    #[serde(skip)]
    pub build: Build,
    /// Made when it is about to touch something, so that whatever stands or moves in the clear costs no physics.
    #[serde(skip)]
    pub rigid: Option<RigidBodyHandle>,
    /// For a loose prop, the slab that stands in for the hillside under it.
    #[serde(skip)]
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
            is_active: false,
            is_still: false,
            is_ghost: false,
            stays_active: false,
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

    pub fn occupant(&self, identity: &Identity) -> Occupant {
        let collider = PosedShape { shape: self.build.shape, center: self.center(), rotation: self.rotation };
        Occupant {
            id: identity.id,
            kind: identity.kind,
            team: identity.team,
            is_fixed: self.is_fixed(),
            is_ghost: self.is_ghost,
            collider,
        }
    }

    /// Applies an impulse, in newton seconds. The caller marks the entity as active.
    pub fn push(&mut self, impulse: Vec3) {
        if self.build.mass > 0.0 && impulse != Vec3::ZERO {
            self.velocity = limit_speed(self.velocity + impulse / self.build.mass);
            self.is_still = false;
            // A shove that lifts it takes it off its feet; otherwise its footing would swallow the push.
            self.is_grounded &= self.velocity.dot(self.up()) < 2.0;
        }
    }

    /// Keeps it in the active set at the end of this tick. It is for systems, which meet only active entities.
    pub fn keep_active(&mut self) {
        self.stays_active = self.is_active;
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

/// Applies an impulse to a living entity, and tells the features that react to one.
pub fn strike(world: &mut World, id: EntityId, impulse: Vec3) {
    let Some(body) = world.component_mut::<Body>(id) else { return };
    body.push(impulse);
    let mass = body.build.mass;
    world.wake(id);
    if mass > 0.0 {
        registry().on_push.iter().for_each(|hook| hook(world, id, impulse.length() / mass));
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

/// A place, and a way of facing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// Takes a point in this frame to the world.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Takes a frame in this frame to the world.
    pub fn frame(self, position: Vec3, rotation: Quat) -> Self {
        Self { position: self.point(position), rotation: (self.rotation * rotation).normalize() }
    }
}
