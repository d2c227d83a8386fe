//! Where everything is: gravity, ground, neighbors and raycasts.

mod steering;

use bevy::ecs::resource::Resource;
use bevy::prelude::{Deref, DerefMut};
use starloom_physics::PhysicsWorld;
pub use starloom_physics::{Collider, ColliderShape, CollisionObject, Hit, Layer, Ray, Terrain};
pub use steering::steer;

use crate::EntityKind;

/// The physics of a match. It follows from the entities, but for Rapier's contacts, which a save holds apart as a cache
/// that a load can do without.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Space(PhysicsWorld);

/// The kind of entity that is on a collision layer.
pub fn kind_of(layer: Layer) -> EntityKind {
    match layer {
        Layer::Character => EntityKind::Character,
        Layer::Vehicle => EntityKind::Vehicle,
        Layer::Prop => EntityKind::Prop,
    }
}
