//! A choice of one pack's that lapses while that pack is absent, as its HUD does.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_script::Call;

use super::Content;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SetBy<T> {
    pack: Id,
    value: T,
}

impl<T: Copy> SetBy<T> {
    pub fn new(call: &Call, value: T) -> Self {
        Self { pack: call.pack(), value }
    }

    /// The value, unless its pack is absent.
    pub fn get(self, world: &World) -> Option<T> {
        world.resource::<Content>().catalog.pack(&self.pack).map(|_| self.value)
    }
}
