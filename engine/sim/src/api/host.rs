//! What the script runtime asks of the world.

use std::ops::{Deref, DerefMut};

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Data, Host};

use super::transaction;
use crate::Orders;
use crate::sense_log::SenseLog;
use crate::world::placed_overrides::PlacedBy;
use crate::world::{
    BehaviorOverride, Controls, EntityIndex, Event, Events, HeldMemory, Identity, Lookup, Match, Players, behavior_of,
    stats,
};

/// A match's world, as the host of its scripts.
pub struct ScriptHost(pub(crate) World);

impl Deref for ScriptHost {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for ScriptHost {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

impl Host for ScriptHost {
    fn tick(&self) -> u64 {
        self.resource::<Match>().tick
    }

    fn exists(&self, entity: EntityId) -> bool {
        self.last_known::<Identity>(entity).is_some()
    }

    fn is_valid(&self, entity: EntityId) -> bool {
        self.resource::<EntityIndex>().living.contains_key(&entity)
    }

    fn behavior(&self, entity: EntityId) -> Option<(Id, Data)> {
        let behavior = behavior_of(self, entity)?;
        let mut params = Data::from(self.definition(entity)?.behavior()?.1);
        if let Some(entry) = self.component::<PlacedBy>(entity).and_then(|placed| placed.entry(self)) {
            params.merge(&Data::from(&entry.params));
        }
        if let Some(BehaviorOverride { params: Some(chosen), .. }) = self.component(entity) {
            params.merge(chosen);
        }
        Some((behavior, params))
    }

    fn begin_think(&mut self, entity: EntityId) -> bool {
        let controls = self.component_mut::<Controls>(entity).filter(|controls| controls.player.is_none());
        controls.map(|controls| controls.orders = Orders::default()).is_some()
    }

    fn stat(&self, entity: EntityId, name: &str) -> Data {
        stats::get(self, entity, name)
    }

    fn stats(&self, entity: EntityId) -> Data {
        stats::all(self, entity)
    }

    fn set_stat(&mut self, pack: Id, entity: EntityId, name: &str, value: Data) -> Result<(), String> {
        stats::set(self, pack, entity, name, value)
    }

    fn emit(&mut self, pack: Id, name: String, data: Data) -> Result<(), String> {
        let bytes = size_of::<Event>() + name.len() + data.memory();
        self.resource_mut::<Events>().allow(pack)?;
        self.reserve(pack, bytes)?;
        self.resource_mut::<Events>().push(Event::Emitted { name, data, pack, bytes });
        Ok(())
    }

    fn definition_of(&self, entity: EntityId) -> Option<(&'static str, Id)> {
        self.last_known::<Identity>(entity).map(|identity| (identity.kind.name(), identity.definition))
    }

    fn spawner(&self, entity: EntityId) -> Option<Id> {
        self.last_known::<Identity>(entity)?.spawner
    }

    fn joined_players(&self) -> Vec<u32> {
        let Players { each, have_joined, .. } = self.resource();
        if *have_joined { each.keys().map(|player| player.0.into()).collect() } else { Vec::new() }
    }

    fn reserve(&mut self, pack: Id, bytes: usize) -> Result<(), String> {
        self.resource_mut::<HeldMemory>().reserve(pack, bytes)
    }

    fn release(&mut self, pack: Id, bytes: usize) {
        self.resource_mut::<HeldMemory>().release(pack, bytes);
    }

    fn set_observed(&mut self, is_observed: bool) {
        self.get_resource_mut::<SenseLog>().into_iter().for_each(|mut log| log.is_paused = is_observed);
    }

    fn begin_transaction(&mut self) {
        transaction::begin(self);
    }

    fn end_transaction(&mut self, is_kept: bool) {
        transaction::end(self, is_kept);
    }
}
