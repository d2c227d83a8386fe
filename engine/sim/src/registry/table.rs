//! How one saved component or resource is written and read, with its type erased.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::ecs::query::Allow;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use starloom_kinds::EntityId;
use starloom_script::FieldView;

use crate::world::Identity;

/// A component on every entity that has it, in order of id.
type Rows<C> = Vec<(EntityId, C)>;

/// A table is postcard in memory, which is small and quick, and CBOR in a file, which names its fields.
pub struct Table {
    pub name: &'static str,
    /// `None` where no entity has the component, or the resource is at its default.
    pub capture: fn(&World) -> Option<Vec<u8>>,
    pub restore: Restore,
    pub to_cbor: fn(&[u8]) -> Result<Vec<u8>, String>,
    pub from_cbor: fn(&[u8]) -> Result<Vec<u8>, String>,
    /// The first entity and field that differ between two captures, as far as they can be told.
    pub difference: fn([Option<&Vec<u8>>; 2]) -> (Option<EntityId>, Option<String>),
    /// The component, if an entity has it.
    pub inspect: fn(EntityRef) -> Option<FieldView>,
}

pub enum Restore {
    Resource(fn(&mut World, &[u8]) -> postcard::Result<()>),
    Component(fn(&[u8]) -> postcard::Result<Box<dyn RowReader>>),
}

/// The rows of a component that have yet to be restored.
pub trait RowReader {
    fn next_id(&self) -> Option<EntityId>;
    fn insert_next(&mut self, entity: &mut EntityWorldMut);
}

impl<C: Component> RowReader for std::vec::IntoIter<(EntityId, C)> {
    fn next_id(&self) -> Option<EntityId> {
        self.as_slice().first().map(|&(id, _)| id)
    }

    fn insert_next(&mut self, entity: &mut EntityWorldMut) {
        if let Some((_, component)) = self.next() {
            entity.insert(component);
        }
    }
}

impl Table {
    pub fn of_component<C: Component + Serialize + DeserializeOwned>(name: &'static str) -> Self {
        Self {
            name,
            capture: capture_rows::<C>,
            restore: Restore::Component(|bytes| Ok(Box::new(postcard::from_bytes::<Rows<C>>(bytes)?.into_iter()))),
            to_cbor: to_cbor::<Rows<C>>,
            from_cbor: from_cbor::<Rows<C>>,
            difference: |both| first_differing_row(both.map(decode_or_default::<Rows<C>>)),
            inspect: super::inspect::inspect::<C>,
        }
    }

    pub fn of_resource<R: Resource + Default + Serialize + DeserializeOwned>(name: &'static str) -> Self {
        Self {
            name,
            capture: |world| Some(encode(world.resource::<R>())).filter(|bytes| *bytes != encode(&R::default())),
            restore: Restore::Resource(|world, bytes| {
                postcard::from_bytes::<R>(bytes).map(|resource| world.insert_resource(resource))
            }),
            to_cbor: to_cbor::<R>,
            from_cbor: from_cbor::<R>,
            difference: |both| {
                let [one, other] = both.map(decode_or_default::<R>);
                (None, differing_field(&one, &other))
            },
            inspect: |_| None,
        }
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("saved state is plain data")
}

fn decode_or_default<T: Default + DeserializeOwned>(bytes: Option<&Vec<u8>>) -> T {
    bytes.and_then(|bytes| postcard::from_bytes(bytes).ok()).unwrap_or_default()
}

fn capture_rows<C: Component + Serialize>(world: &World) -> Option<Vec<u8>> {
    // Most components are on no entity, and making a query is dearer than finding that out.
    let id = world.component_id::<C>()?;
    world.archetypes().iter().find(|archetype| !archetype.is_empty() && archetype.contains(id))?;
    let mut query = world.try_query_filtered::<(&Identity, &C), Allow<Disabled>>()?;
    let mut rows: Rows<&C> = query.iter(world).map(|(identity, component)| (identity.id, component)).collect();
    rows.sort_unstable_by_key(|&(id, _)| id);
    if rows.is_empty() { None } else { Some(encode(&rows)) }
}

fn to_cbor<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let value: T = postcard::from_bytes(bytes).map_err(|error| error.to_string())?;
    cbor4ii::serde::to_vec(Vec::new(), &value).map_err(|error| error.to_string())
}

fn from_cbor<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<Vec<u8>, String> {
    cbor4ii::serde::from_slice::<T>(bytes).map(|value| encode(&value)).map_err(|error| error.to_string())
}

fn first_differing_row<C: Serialize>([one, other]: [Rows<C>; 2]) -> (Option<EntityId>, Option<String>) {
    let same = one.iter().zip(&other).take_while(|(one, other)| encode(one) == encode(other)).count();
    match (one.get(same), other.get(same)) {
        (Some(one), Some(other)) if one.0 == other.0 => (Some(one.0), differing_field(&one.1, &other.1)),
        (one, other) => (one.into_iter().chain(other).map(|&(id, _)| id).min(), None),
    }
}

fn differing_field<T: Serialize>(one: &T, other: &T) -> Option<String> {
    let (Value::Object(one), other) = (serde_json::to_value(one).ok()?, serde_json::to_value(other).ok()?) else {
        return None;
    };
    one.into_iter().find(|(field, value)| other.get(field) != Some(value)).map(|(field, _)| field)
}
