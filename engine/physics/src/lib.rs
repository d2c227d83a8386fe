//! Collision and motion, with no Lua, no ECS and no renderer.
//!
//! A [`PhysicsWorld`] holds each entity's [`CollisionObject`] in one spatial index, and each planet's [`Terrain`]. Its
//! owner says where entities are, and it answers raycasts and overlaps, moves one character at a time
//! ([`PhysicsWorld::move_character`]), and steps the rigid bodies of vehicles and loose props ([`PhysicsWorld::step`]).
//! [`BodyProperties`] is the one mapping from a definition to a shape.
//!
//! The index is never saved, so no answer may depend on the order in which it was filled. Rapier and parry are on another
//! version of glam, and no type of theirs leaves this crate.

mod changes;
mod character;
mod convert;
mod index;
mod object;
mod planet;
mod properties;
mod queries;
mod rigid;
mod shape;
mod state;
#[cfg(test)]
mod tests;
mod world;

pub use changes::FixedChanges;
pub use character::{CharacterInput, CharacterMove, Shove};
pub use index::SpatialIndex;
pub use object::{CollisionObject, Layer};
pub use planet::{Planets, Scenery, Surface, Terrain};
pub use properties::{BodyProperties, Definitions};
pub use queries::{Hit, Ray};
pub use rigid::{ActiveBody, RigidBodySnapshot, StepOutcome};
pub use shape::{Collider, ColliderShape, CollisionModel, ScaledMesh};
pub use state::{BodyState, MAX_SPEED, facing, limit_speed, turn_toward, upright};
pub use world::PhysicsWorld;
