//! Passes the cost of a large search on to the mod whose entities made it large.

use bevy::ecs::prelude::*;
use starloom_kinds::EntityId;
use starloom_script::Call;

use crate::world::{EntityIndex, Identity, Lookup};

/// A search that meets no more entities than this is an ordinary one.
const CROWD: usize = 256;

/// `met` is how many entities the search has looked at, and `each` visits them again.
#[inline]
pub fn bill(world: &World, call: &Call, met: usize, each: impl FnOnce(&mut dyn FnMut(EntityId))) {
    if met <= CROWD {
        return;
    }
    let spawners = world.resource::<EntityIndex>().spawned_by.iter().map(|(&pack, &count)| (count, pack));
    let Some((_, pack)) = spawners.filter(|&(count, pack)| count > CROWD && call.can_bill_crowd_of(pack)).max() else {
        return;
    };
    let mut its_own = 0;
    each(&mut |id| {
        its_own += u64::from(world.component::<Identity>(id).is_some_and(|identity| identity.spawner == Some(pack)))
    });
    call.bill_crowd(pack, its_own, met as u64);
}
