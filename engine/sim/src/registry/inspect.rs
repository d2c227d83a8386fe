//! An entity's saved components, for a designer to read.

use bevy::ecs::prelude::*;
use cbor4ii::core::Value;
use cbor4ii::core::dec::Decode;
use cbor4ii::core::utils::SliceReader;
use serde::Serialize;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Data, Expression, FieldView};

use super::registry;
use crate::Sim;
use crate::world::stats::Stats;
use crate::world::{EntityIndex, Lookup};

/// The rest of a longer list or map is left out.
const MAX_FIELDS: usize = 200;

impl Sim {
    /// Each saved component of a living entity, under the name that a save has for it, in order of name.
    pub fn components(&self, id: EntityId) -> Vec<FieldView> {
        let world = self.world();
        let Some(&entity) = world.resource::<EntityIndex>().living.get(&id) else { return Vec::new() };
        let tables = registry().tables.iter();
        let mut components: Vec<_> = tables
            .filter_map(|table| {
                Some(FieldView { key: table.name.to_owned(), ..(table.inspect)(world.entity(entity))? })
            })
            .collect();
        components.sort_by(|one, other| one.key.cmp(&other.key));
        components
    }

    /// What each mode or rule that exports `inspect` has to say of an entity, with its kind and id. It changes nothing.
    pub fn notes(&self, entity: EntityId) -> Vec<((&'static str, Id), Result<Vec<FieldView>, String>)> {
        let ask = |id: Id| {
            let expression = Expression::new(&format!("game:call(\"{id}\", \"inspect\", agent)"))?;
            let pack = id.split(':').next().unwrap_or_default().into();
            let reading = self.scripts.evaluate(pack, Some(entity), &expression).map_err(|error| error.message)?;
            Ok(stat(String::new(), &reading.value).children)
        };
        let all = self.scripts.exporters("inspect").into_iter().map(|owner| (owner, ask(owner.1)));
        all.filter(|(_, notes)| !notes.as_ref().is_ok_and(Vec::is_empty)).collect()
    }

    /// The `stats` that scripts have written on an entity, as they would write them.
    pub fn stats(&self, id: EntityId) -> Vec<FieldView> {
        let world = self.world();
        let stats = world.component::<Stats>(id).into_iter().flat_map(|stats| &stats.0);
        stats.take(MAX_FIELDS).map(|(name, value)| stat(name.clone(), value)).collect()
    }
}

fn stat(key: String, data: &Data) -> FieldView {
    let children = data.fields().take(MAX_FIELDS).map(|(key, value)| stat(key.to_string(), value)).collect();
    let value = if data.as_table().is_some() { "{}".to_owned() } else { data.to_string() };
    FieldView { key, value, entity: data.as_entity(), children, ..FieldView::default() }
}

/// By way of CBOR, as a file has it, since JSON has only strings for keys.
pub fn inspect<C: Component + Serialize>(entity: EntityRef) -> Option<FieldView> {
    let bytes = cbor4ii::serde::to_vec(Vec::new(), entity.get::<C>()?).ok()?;
    Value::decode(&mut SliceReader::new(&bytes)).ok().as_ref().map(field)
}

fn field(value: &Value) -> FieldView {
    let plain = |value: String| FieldView { value, ..FieldView::default() };
    let is_number = |item: &Value| matches!(item, Value::Float(_) | Value::Integer(_));
    let line = |items: &[Value]| items.iter().map(|item| field(item).to_string()).collect::<Vec<_>>().join(", ");
    let table = |fields: &mut dyn Iterator<Item = (String, &Value)>| {
        let children = fields.take(MAX_FIELDS).map(|(key, value)| FieldView { key, ..field(value) }).collect();
        FieldView { children, ..plain("{}".to_owned()) }
    };
    let key = |key: &Value| if let Value::Array(parts) = key { line(parts) } else { field(key).to_string() };
    match value {
        Value::Bool(value) => plain(value.to_string()),
        Value::Integer(number) => plain(number.to_string()),
        Value::Float(number) => plain(((number * 1000.0).round() / 1000.0 + 0.0).to_string()),
        Value::Text(text) => plain(text.clone()),
        Value::Bytes(bytes) => plain(format!("{} bytes", bytes.len())),
        Value::Array(items) if (2..=4).contains(&items.len()) && items.iter().all(is_number) => plain(line(items)),
        Value::Array(items) => table(&mut (1..).zip(items).map(|(place, item)| (format!("[{place}]"), item))),
        Value::Map(entries) => table(&mut entries.iter().map(|(name, value)| (key(name), value))),
        _ => plain("nil".to_owned()),
    }
}
