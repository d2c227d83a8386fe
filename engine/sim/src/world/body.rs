//! Where an entity is and how it is moving.

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_physics::{BodyProperties, BodyState, CollisionObject, limit_speed, turn_toward};

use super::{Identity, Lookup};
use crate::registry::registry;

/// An entity's pose and motion. This is the truth; its rigid body is brought into line before each step.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    /// Along its own axes. `properties` already allow for it.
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
    /// Whether a script has attached it to something, which fixes it whatever its mass.
    #[serde(default)]
    pub is_carried: bool,
    /// Whether a system has work for it in the next tick. It is false between ticks.
    #[serde(skip)]
    pub stays_active: bool,
    #[serde(skip)]
    pub properties: BodyProperties,
    /// What a character has been found to stand on in this tick.
    #[serde(skip)]
    pub ground: Option<EntityId>,
}

impl Body {
    pub fn new(position: Vec3, scale: Vec3, properties: BodyProperties) -> Self {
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
            is_carried: false,
            stays_active: false,
            properties,
            ground: None,
        }
    }

    pub fn frame(&self) -> Frame {
        Frame { position: self.position, rotation: self.rotation }
    }

    /// Whether no force moves it.
    pub fn is_fixed(&self) -> bool {
        self.properties.mass == 0.0 || self.is_carried
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    pub fn center(&self) -> Vec3 {
        self.position + self.rotation * self.properties.offset
    }

    pub fn collision_object(&self, identity: &Identity) -> CollisionObject {
        let object = CollisionObject::new(identity.id, &self.properties, self.position, self.rotation);
        let mass = if self.is_carried { 0.0 } else { object.mass };
        CollisionObject { mass, is_held: mass != object.mass, team: identity.team, is_ghost: self.is_ghost, ..object }
    }

    pub fn state(&self) -> BodyState {
        let &Self { position, rotation, velocity, spin, is_grounded, is_still, .. } = self;
        BodyState { position, rotation, velocity, spin, is_grounded, is_still }
    }

    pub fn set_state(&mut self, state: BodyState) {
        (self.position, self.rotation) = (state.position, state.rotation);
        (self.velocity, self.spin) = (state.velocity, state.spin);
        (self.is_grounded, self.is_still) = (state.is_grounded, state.is_still);
    }

    /// Applies an impulse, in newton seconds. The caller marks the entity as active.
    pub fn push(&mut self, impulse: Vec3) {
        if !self.is_fixed() && impulse != Vec3::ZERO {
            self.set_velocity(self.velocity + impulse / self.properties.mass);
        }
    }

    /// The caller marks the entity as active.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        (self.velocity, self.is_still) = (limit_speed(velocity), false);
        // What is lifted is taken off its feet; otherwise the ground would swallow the push.
        self.is_grounded &= self.velocity.dot(self.up()) < 2.0;
    }

    /// Keeps it in the active set at the end of this tick. It is for systems, which meet only active entities.
    pub fn keep_active(&mut self) {
        self.stays_active = self.is_active;
    }

    /// Turns toward `goal` by at most `angle` radians, and says whether it has got there.
    pub fn turn_toward(&mut self, goal: Quat, angle: f32) -> bool {
        turn_toward(&mut self.rotation, goal, angle)
    }
}

/// Applies an impulse to a living entity, and tells the features that react to one.
pub fn apply_impulse(world: &mut World, id: EntityId, impulse: Vec3) {
    let Some(body) = world.component_mut::<Body>(id) else { return };
    body.push(impulse);
    let mass = body.properties.mass;
    world.wake(id);
    if mass > 0.0 {
        registry().on_push.iter().for_each(|hook| hook(world, id, impulse.length() / mass));
    }
}

/// A place, and a way of facing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// Whether play could have given it. Something may fly on well past the edge of space.
    pub fn is_sound(self) -> bool {
        crate::is_in_reach(self.position / 1e3) && self.rotation.is_normalized()
    }

    /// Takes a point in this frame to the world.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Takes a frame in this frame to the world.
    pub fn frame(self, position: Vec3, rotation: Quat) -> Self {
        Self { position: self.point(position), rotation: (self.rotation * rotation).normalize() }
    }
}
