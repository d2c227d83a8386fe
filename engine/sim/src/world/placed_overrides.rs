//! The `stats`, `behavior` and `params` that an entry of `placed` or `mounts` gives to its one entity.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id, Placement};

use super::placed::current_key;
use super::renames::rename;
use super::{Content, Definition, EntityIndex, Event, Events, each_mut};
use crate::EntityKind;
use crate::registry::SimBuilder;

/// Names an entity's entry, if that overrides anything. The values are read from the catalog, and so follow its edits.
#[derive(Component, Serialize, Deserialize)]
pub struct PlacedBy {
    /// The definition in whose `mounts` it is, or else it is in the mode's `placed`.
    holder: Option<(EntityKind, Id)>,
    key: String,
}

impl PlacedBy {
    pub fn entry<'a>(&self, world: &'a World) -> Option<&'a Placement> {
        let Content { catalog, mode, .. } = world.resource();
        let entries = match self.holder {
            Some((kind, id)) => Definition::find(catalog, kind, id)?.mounts()?,
            None => &mode.placed,
        };
        entries.get(current_key(entries, &self.key))
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<PlacedBy>("placed_by");
    sim.on_rename(|world, catalog| {
        each_mut(world, |placed: &mut PlacedBy| {
            placed.holder.iter_mut().for_each(|(kind, id)| rename(catalog, kind.name(), id));
        });
    });
}

/// Brings a living or dormant entity into line with its entry.
pub fn follow(world: &mut World, id: EntityId, holder: Option<(EntityKind, Id)>, key: &str, entry: &Placement) {
    let Some(entity) = world.resource::<EntityIndex>().existing(id) else { return };
    let mut entity = world.entity_mut(entity);
    if entry.behavior.is_some() || !entry.stats.0.is_empty() || !entry.params.0.is_empty() {
        entity.insert(PlacedBy { holder, key: key.to_owned() });
    } else if entity.take::<PlacedBy>().is_none() {
        return;
    }
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
}
