//! The stats that scripts write on entities, and their limits.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, FreeTable, Id};
use starloom_script::Data;

use super::modifiers::Modifiers;
use super::placed_overrides::PlacedBy;
use super::{Definition, HeldMemory, Lookup};
use crate::api::transaction::Transaction;
use crate::api::{Reply, gone, living};
use crate::registry::SimBuilder;

/// The bytes of stats that one entity may have.
const MAX_STATS: usize = 64 << 10;

/// What a stat takes besides its name and value: its share of a node of the map.
const ENTRY: usize = 128;

/// The stats that scripts have written. The rest are read from the definition, and so follow its edits.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stats(pub BTreeMap<String, Data>);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Stats>("stats");
}

/// The tables in which a stat that no script has written is looked for: its placement's, and then its definition's.
fn defined(world: &World, entity: EntityId) -> impl Iterator<Item = &FreeTable> {
    let placed = world.last_known::<PlacedBy>(entity).and_then(|placed| placed.entry(world));
    placed.map(|entry| &entry.stats).into_iter().chain(world.definition(entity).and_then(Definition::stats))
}

fn factor(world: &World, entity: EntityId, name: &str) -> Option<f64> {
    world.last_known::<Modifiers>(entity)?.of_stat(name)
}

/// A stat, as modifiers have changed it.
pub fn get(world: &World, entity: EntityId, name: &str) -> Data {
    let written = world.last_known::<Stats>(entity).and_then(|stats| stats.0.get(name).cloned());
    let plain = written.unwrap_or_else(|| defined(world, entity).find_map(|stats| stats.0.get(name)).into());
    plain.as_number().and_then(|number| Some(number * factor(world, entity, name)?)).map_or(plain, Data::from)
}

/// Every stat that it has.
pub fn all(world: &World, entity: EntityId) -> Data {
    let written = world.last_known::<Stats>(entity).into_iter().flat_map(|stats| stats.0.keys());
    let mut all = Data::table();
    for name in defined(world, entity).flat_map(|stats| stats.0.keys()).chain(written) {
        all.set(name.as_str(), get(world, entity, name));
    }
    all
}

/// A number is stored without its modifiers, so that `-=` under one that ends does not make it last.
pub fn set(world: &mut World, pack: Id, entity: EntityId, name: &str, value: Data) -> Reply<()> {
    let value = match value.as_number().zip(factor(world, entity, name)) {
        Some((_, 0.0)) => return Ok(()),
        Some((number, factor)) => (number / factor).into(),
        None => value,
    };
    let Stats(stats) = world.ensure(entity).ok_or_else(|| gone(entity))?;
    let others = stats.iter().filter(|(other, _)| *other != name).map(|(name, value)| name.len() + value.weight());
    if others.sum::<usize>() + name.len() + value.weight() > MAX_STATS {
        return Err(format!("an entity's stats may take {} KiB; keep more than that in `memory`", MAX_STATS >> 10));
    }
    // Nil is kept only where it must hide the definition's value.
    let is_defined = || defined(world, entity).any(|stats| stats.0.contains_key(name));
    let stored = if value.is_nil() && !is_defined() { None } else { Some(value) };
    let before = store(world, pack, entity, name, stored)?;
    if let Some(mut transaction) = world.get_resource_mut::<Transaction>() {
        transaction.stats.entry((entity, name.to_owned())).or_insert((pack, before));
    }
    Ok(())
}

/// Puts a value in place or takes it away, and returns the one that was there.
pub fn store(world: &mut World, pack: Id, entity: EntityId, name: &str, value: Option<Data>) -> Reply<Option<Data>> {
    let bytes = |value: Option<&Data>| value.map_or(0, |value| ENTRY + name.len() + value.memory());
    let old = bytes(living::<Stats>(world, entity)?.0.get(name));
    world.resource_mut::<HeldMemory>().replace_on(entity, pack, old, bytes(value.as_ref()))?;
    let Stats(stats) = world.component_mut(entity).ok_or_else(|| gone(entity))?;
    Ok(match value {
        Some(value) => stats.insert(name.to_owned(), value),
        None => stats.remove(name),
    })
}
