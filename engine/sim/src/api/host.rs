//! What the script runtime asks of the world.

use std::ops::{Deref, DerefMut};

use bevy::ecs::world::World;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Data, Host};

use super::gone;
use crate::Orders;
use crate::world::{Controls, Definition, Event, Events, Lookup, Match, Mind, Roster, Stats, behavior_of};

/// Stats live outside every pack's memory limit, so they have one of their own: bytes for each entity.
const HEAVIEST_STATS: usize = 64 << 10;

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

    fn set_stat(&mut self, entity: EntityId, name: &str, value: Data) -> Result<(), String> {
        let is_defined =
            self.definition(entity).and_then(Definition::stats).is_some_and(|stats| stats.0.contains_key(name));
        let Stats(stats) = self.part_mut::<Stats>(entity).ok_or_else(|| gone(entity))?;
        let others: usize =
            stats.iter().filter(|(other, _)| *other != name).map(|(name, value)| name.len() + value.weight()).sum();
        if others + name.len() + value.weight() > HEAVIEST_STATS {
            return Err(format!(
                "an entity's stats may take {} KiB; keep more than that in `memory`",
                HEAVIEST_STATS >> 10
            ));
        }
        // Nil is kept only where it must hide the definition's value.
        if value.is_nil() && !is_defined {
            stats.remove(name);
        } else {
            stats.insert(name.to_owned(), value);
        }
        Ok(())
    }

    fn emit(&mut self, pack: Id, name: String, data: Data) -> Result<(), String> {
        let mut events = self.resource_mut::<Events>();
        events.admit(pack)?;
        events.push(Event::Emitted { name, data });
        Ok(())
    }
}
