//! What the script runtime asks of the world.

use std::ops::{Deref, DerefMut};

use bevy::ecs::world::World;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Data, Host};

use super::{stats, transaction};
use crate::Orders;
use crate::world::{
    Controls, Definition, Event, Events, HeldMemory, Lookup, Match, Mind, Players, Roster, behavior_of,
};

/// A match's world, as the host of its scripts.
pub struct Arena(pub(crate) World);

impl Deref for Arena {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Arena {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

impl Host for Arena {
    fn tick(&self) -> u64 {
        self.resource::<Match>().tick
    }

    fn exists(&self, entity: EntityId) -> bool {
        self.last_known(entity, |parts| &parts.thing).is_some()
    }

    fn is_valid(&self, entity: EntityId) -> bool {
        self.resource::<Roster>().living.contains_key(&entity)
    }

    fn mind(&self, entity: EntityId) -> Option<(Id, Data)> {
        let behavior = behavior_of(self, entity)?;
        let mut params = Data::from(self.definition(entity)?.mind()?.1);
        params.merge(self.part::<Mind>(entity)?.params.as_deref().unwrap_or(&Data::Nil));
        Some((behavior, params))
    }

    fn begin_think(&mut self, entity: EntityId) -> bool {
        let controls = self.part_mut::<Controls>(entity).filter(|controls| controls.player.is_none());
        controls.map(|controls| controls.orders = Orders::default()).is_some()
    }

    fn stat(&self, entity: EntityId, name: &str) -> Data {
        let written = self.last_known(entity, |parts| &parts.stats).and_then(|stats| stats.0.get(name).cloned());
        written.unwrap_or_else(|| {
            self.definition(entity).and_then(Definition::stats).and_then(|stats| stats.0.get(name)).into()
        })
    }

    fn stats(&self, entity: EntityId) -> Data {
        let mut all = self.definition(entity).and_then(Definition::stats).map_or_else(Data::table, Data::from);
        let written = self.last_known(entity, |parts| &parts.stats);
        written.into_iter().flat_map(|stats| &stats.0).for_each(|(name, value)| all.set(name.as_str(), value.clone()));
        all
    }

    fn set_stat(&mut self, pack: Id, entity: EntityId, name: &str, value: Data) -> Result<(), String> {
        stats::set(self, pack, entity, name, value)
    }

    fn emit(&mut self, pack: Id, name: String, data: Data) -> Result<(), String> {
        let bytes = size_of::<Event>() + name.len() + data.memory();
        self.resource_mut::<Events>().admit(pack)?;
        self.reserve(pack, bytes)?;
        self.resource_mut::<Events>().push(Event::Emitted { name, data, pack, bytes });
        Ok(())
    }

    fn spawner(&self, entity: EntityId) -> Option<Id> {
        self.last_known(entity, |parts| &parts.thing)?.spawner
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

    fn begin_transaction(&mut self) {
        transaction::begin(self);
    }

    fn end_transaction(&mut self, is_kept: bool) {
        transaction::end(self, is_kept);
    }
}
