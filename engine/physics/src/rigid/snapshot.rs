//! Rapier's contacts and caches, with which a loaded match goes on exactly as the saved one did.

use serde::{Deserialize, Serialize};

use crate::PhysicsWorld;

/// Rapier's state. Rapier trusts these bytes, and forged ones could hang it, so only restore what this installation wrote.
#[derive(Clone, Serialize, Deserialize)]
pub struct RigidBodySnapshot {
    build: String,
    /// In postcard.
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

fn this_build() -> String {
    format!("{} rapier {}", env!("CARGO_PKG_VERSION"), rapier3d::VERSION)
}

impl PhysicsWorld {
    /// Captures the rigid bodies, and changes nothing.
    pub fn snapshot(&self) -> Result<RigidBodySnapshot, String> {
        let bytes = postcard::to_stdvec(&self.rigid_bodies.world).map_err(|error| error.to_string())?;
        Ok(RigidBodySnapshot { build: this_build(), bytes })
    }

    /// Forgets every rigid body and contact. Each body is made again when it is next needed.
    pub fn clear_rigid_bodies(&mut self) {
        self.rigid_bodies = Default::default();
    }

    /// Takes up a snapshot of the same entities, and says whether it could: another build's is of no use.
    pub fn restore(&mut self, snapshot: &RigidBodySnapshot) -> bool {
        if snapshot.build != this_build() {
            return false;
        }
        let Ok(world) = postcard::from_bytes::<rapier3d::prelude::PhysicsWorld>(&snapshot.bytes) else { return false };
        self.rigid_bodies = world.into();
        true
    }
}
