//! Undoes what a failed `start` or `migrate` has done to the world, so that it can run again once it is fixed.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id};
use starloom_script::Data;

use crate::world::{EntityIndex, Event, Events, HeldMemory, lifecycle, stats};

/// The world as it was before the call. It is a resource only while one runs.
#[derive(Resource)]
pub struct Transaction {
    last_id: u64,
    events: usize,
    /// Each stat that has been written, with the pack that wrote it and what it was.
    pub stats: BTreeMap<(EntityId, String), (Id, Option<Data>)>,
}

pub fn begin(world: &mut World) {
    let (last_id, events) = (world.resource::<EntityIndex>().last_id, world.resource::<Events>().len());
    world.insert_resource(Transaction { last_id, events, stats: BTreeMap::new() });
}

pub fn end(world: &mut World, is_kept: bool) {
    let Some(Transaction { last_id, events, stats }) = world.remove_resource() else { return };
    if is_kept {
        return;
    }
    let is_undone = |event: &Event| {
        matches!(
            event,
            Event::Notice { name: "spawned", .. }
                | Event::Emitted { .. }
                | Event::Damage(_)
                | Event::Kill(_)
                | Event::Counted { .. }
        )
    };
    for event in world.resource_mut::<Events>().withdraw(events, is_undone) {
        if let Event::Emitted { pack, bytes, .. } = event {
            world.resource_mut::<HeldMemory>().release(pack, bytes);
        }
    }
    for ((entity, name), (pack, before)) in stats {
        _ = stats::store(world, pack, entity, &name, before);
    }
    (last_id + 1..=world.resource::<EntityIndex>().last_id)
        .for_each(|id| lifecycle::despawn(world, EntityId(id), None));
}
