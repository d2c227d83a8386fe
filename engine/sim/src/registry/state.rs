//! A copy of every saved component and resource.

use std::collections::BTreeMap;

use bevy::ecs::world::World;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_bytes::ByteBuf;
use starloom_kinds::EntityId;

use super::registry;
use super::table::{Restore, Table};
use crate::world::EntityIndex;

/// Each table's postcard, by name. Serializing it gives the form that a file holds: each table's CBOR, by name.
#[derive(Clone, PartialEq)]
pub struct WorldState(pub BTreeMap<String, ByteBuf>);

impl WorldState {
    pub fn capture(world: &World) -> Self {
        let captured = |table: &Table| Some((table.name.to_owned(), (table.capture)(world)?.into()));
        Self(registry().tables.iter().filter_map(captured).collect())
    }

    /// A world with the saved state, and nothing yet of what is derived from it.
    pub fn restore(&self) -> Result<World, String> {
        let mut world = registry().empty_world();
        let mut readers = Vec::new();
        for (table, bytes) in registry().tables.iter().filter_map(|table| Some((table, self.get(table)?))) {
            let result = match table.restore {
                Restore::Resource(restore) => restore(&mut world, bytes),
                Restore::Component(read) => read(bytes).map(|reader| readers.push(reader)),
            };
            result.map_err(|error| format!("in `{}`, {error}", table.name))?;
        }
        // Entity by entity. Table by table, every archetype on the way would be left with room for them all.
        while let Some(id) = readers.iter().filter_map(|reader| reader.next_id()).min() {
            let entity = world.spawn_empty().id();
            if world.resource_mut::<EntityIndex>().living.insert(id, entity).is_some() {
                return Err(format!("entity {id} is there twice"));
            }
            let mut entity = world.entity_mut(entity);
            for reader in readers.iter_mut().filter(|reader| reader.next_id() == Some(id)) {
                reader.insert_next(&mut entity);
            }
        }
        Ok(world)
    }

    /// The first entity that differs, or else the first resource, with the name of the field or else of the table.
    pub fn difference(&self, other: &Self) -> Option<(Option<EntityId>, String)> {
        let differing = registry().tables.iter().filter(|table| self.get(table) != other.get(table));
        let located = differing.map(|table| {
            let (entity, field) = (table.difference)([self.get(table), other.get(table)]);
            (entity, field.unwrap_or_else(|| table.name.to_owned()))
        });
        located.min_by_key(|&(entity, _)| (entity.is_none(), entity))
    }

    fn get(&self, table: &Table) -> Option<&Vec<u8>> {
        self.0.get(table.name).map(|bytes| &**bytes)
    }
}

fn table(name: &str) -> Result<&'static Table, String> {
    // Passing over it would lose it at the next save.
    let unknown = || format!("it holds `{name}`, which this Starloom does not know; a later one may open it");
    registry().tables.iter().find(|table| table.name == name).ok_or_else(unknown)
}

impl Serialize for WorldState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tables = BTreeMap::new();
        for (name, bytes) in &self.0 {
            let cbor = table(name).and_then(|table| (table.to_cbor)(bytes)).map_err(ser::Error::custom)?;
            tables.insert(name, ByteBuf::from(cbor));
        }
        tables.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WorldState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tables = BTreeMap::<String, ByteBuf>::deserialize(deserializer)?;
        for (name, bytes) in &mut tables {
            let converted = (table(name).map_err(de::Error::custom)?.from_cbor)(bytes);
            *bytes = converted.map_err(|why| de::Error::custom(format!("in `{name}`, {why}")))?.into();
        }
        Ok(Self(tables))
    }
}
