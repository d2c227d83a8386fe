//! Rapier's contacts and caches, with which a loaded match goes on exactly as the saved one did.
//!
//! Rapier trusts these bytes, and forged ones could hang it. So they are dropped from a file that this installation did
//! not write, and the rigid bodies are then made again from their poses and velocities.

use bevy::ecs::world::World;
use bevy_rapier3d::rapier::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_pack::Error;

use crate::world::{Body, EntityIndex, Lookup, Physics};

#[derive(Clone, Serialize, Deserialize)]
pub struct PhysicsCache {
    build: String,
    /// Rapier's world and the [`Handles`], in postcard.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

type Handles = Vec<(EntityId, Option<RigidBodyHandle>, Option<ColliderHandle>)>;

fn this_build() -> String {
    format!("{} rapier {}", env!("CARGO_PKG_VERSION"), bevy_rapier3d::rapier::VERSION)
}

impl PhysicsCache {
    pub fn capture(world: &World) -> Result<Self, Error> {
        let living = world.resource::<EntityIndex>().living.iter();
        let bodies = living.filter_map(|(&id, &entity)| Some((id, world.get::<Body>(entity)?)));
        let in_rapier = bodies.filter(|(_, body)| body.rigid.is_some() || body.footing.is_some());
        let mut handles: Handles = in_rapier.map(|(id, body)| (id, body.rigid, body.footing)).collect();
        handles.sort_unstable_by_key(|&(id, ..)| id);
        let bytes = postcard::to_stdvec(&(&world.resource::<Physics>().world, handles)).map_err(super::unsaveable)?;
        Ok(Self { build: this_build(), bytes })
    }

    /// Says whether it could: another build's is of no use.
    pub fn restore(&self, world: &mut World) -> bool {
        if self.build != this_build() {
            return false;
        }
        let Ok((physics, handles)) = postcard::from_bytes::<(PhysicsWorld, Handles)>(&self.bytes) else { return false };
        world.insert_resource(Physics::from(physics));
        for (id, rigid, footing) in handles {
            if let Some(body) = world.component_mut::<Body>(id) {
                (body.rigid, body.footing) = (rigid, footing);
            }
        }
        true
    }
}
