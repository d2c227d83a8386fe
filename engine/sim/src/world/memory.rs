//! The memory that the engine holds for each pack, outside the pack's VM.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_script::limits::HELD;

use crate::registry::SimBuilder;

/// What it costs to keep a name for the life of the program, besides its text.
const INTERNED: usize = 128;

#[derive(Resource, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HeldMemory {
    #[serde(skip)]
    totals: FxHashMap<Id, usize>,
    /// The bytes that each pack has added to each entity, as stats, params and modifiers.
    by_entity: BTreeMap<EntityId, Vec<(Id, usize)>>,
    /// The pack that first used each team's name.
    teams: BTreeMap<Id, Id>,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<HeldMemory>("held_memory");
    sim.on_load(|world| {
        let mut memory = world.resource_mut::<HeldMemory>();
        memory.by_entity.values_mut().flatten().for_each(|(_, bytes)| *bytes = HELD.min(*bytes));
        let teams = memory.teams.iter().map(|(name, &pack)| (pack, INTERNED + name.len()));
        let held: Vec<_> = memory.by_entity.values().flatten().copied().chain(teams).collect();
        held.into_iter().for_each(|(pack, bytes)| _ = memory.reserve(pack, bytes));
        Ok(())
    });
}

impl HeldMemory {
    pub fn reserve(&mut self, pack: Id, bytes: usize) -> Result<(), String> {
        let total = self.totals.entry(pack).or_default();
        if total.saturating_add(bytes) > HELD {
            return Err(format!(
                "the engine already holds {} MiB of this pack's events, timers, stats, params, HUD and marks",
                HELD >> 20
            ));
        }
        *total += bytes;
        Ok(())
    }

    pub fn release(&mut self, pack: Id, bytes: usize) {
        self.totals.entry(pack).and_modify(|total| *total = total.saturating_sub(bytes));
    }

    /// For something of a pack's that takes the place of something else of its.
    pub fn replace(&mut self, pack: Id, old: usize, new: usize) -> Result<(), String> {
        self.release(pack, old.saturating_sub(new));
        self.reserve(pack, new.saturating_sub(old))
    }

    /// For something on an entity that `pack` changes. What it frees may have been another pack's.
    pub fn replace_on(&mut self, entity: EntityId, pack: Id, old: usize, new: usize) -> Result<(), String> {
        if new > old {
            self.reserve(pack, new - old)?;
            let holders = self.by_entity.entry(entity).or_insert_with(|| Vec::with_capacity(1));
            match holders.iter_mut().find(|(holder, _)| *holder == pack) {
                Some((_, bytes)) => *bytes += new - old,
                None => holders.push((pack, new - old)),
            }
        } else if new < old
            && let Some(mut holders) = self.by_entity.remove(&entity)
        {
            holders.sort_by_key(|&(holder, _)| holder != pack);
            let mut freed = old - new;
            for (holder, bytes) in &mut holders {
                let part = freed.min(*bytes);
                (*bytes, freed) = (*bytes - part, freed - part);
                self.release(*holder, part);
            }
            self.by_entity.insert(entity, holders);
        }
        Ok(())
    }

    pub fn forget(&mut self, entity: EntityId) {
        self.by_entity.remove(&entity).into_iter().flatten().for_each(|(pack, bytes)| self.release(pack, bytes));
    }

    /// A team's name is interned, so the pack that first uses it pays for it for good.
    pub fn team(&mut self, pack: Id, name: &str) -> Result<Id, String> {
        if let Some(known) = Id::from_existing(name).filter(|id| self.teams.contains_key(id)) {
            return Ok(known);
        }
        self.reserve(pack, INTERNED + name.len())?;
        self.teams.insert(name.into(), pack);
        Ok(name.into())
    }
}
