//! Multiplies the numbers of a definition that paths such as `recharge.rate` name.
//!
//! The result is an ordinary definition, so whatever reads one follows modifiers without knowing of them. It is made
//! from JSON and held to the kind's schema, so a new field can be modified as soon as it is declared.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy::ecs::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use starloom_kinds::modifiers::{LOOKS, has_type, is_used, schema_at};
use starloom_kinds::{Id, Kind, Weapon};

use crate::api::Reply;

/// Multipliers, by path.
pub type PathFactors = BTreeMap<String, f32>;

/// At 0 these would make a weapon of another sort.
const SWITCHES: [&str; 3] = ["melee.reach", "charge.seconds", "magazine.rounds"];

/// The definitions that have been modified under this catalog, as JSON, each with its length.
#[derive(Resource, Default)]
pub struct JsonCache(Mutex<FxHashMap<(&'static str, Id), Arc<(Json, usize)>>>);

fn json_of<K: Kind>(world: &World, id: Id, definition: &K) -> Arc<(Json, usize)> {
    let mut cache = world.resource::<JsonCache>().0.lock().expect("nothing panics while it is locked");
    let encode = || {
        let mut json = serde_json::to_value(definition).expect("a definition is plain data");
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|name, _| !LOOKS.contains(&name.as_str()));
        }
        let bytes = json.to_string().len();
        Arc::new((json, bytes))
    };
    cache.entry((K::NAME, id)).or_insert_with(encode).clone()
}

/// About how many bytes a modified copy takes, which is also how much work it is to make.
pub fn size_of_copy<K: Kind>(world: &World, id: Id, definition: &K) -> usize {
    json_of(world, id, definition).1
}

/// A copy in which each number is multiplied, and then kept within its field's bounds. A path that an edit has since
/// taken away does nothing.
pub fn multiplied<K: Kind>(world: &World, id: Id, definition: &K, factors: &PathFactors) -> Arc<K> {
    let mut json = json_of(world, id, definition).0.clone();
    for (path, &factor) in factors.iter().filter(|(path, _)| is_used(K::NAME, path)) {
        let Some(value) = path.split('.').try_fold(&mut json, |table, name| table.get_mut(name)) else { continue };
        let (schema, is_switch) = (schema_at(K::NAME, path), SWITCHES.contains(&path.as_str()));
        match value {
            Json::Array(items) => items.iter_mut().for_each(|item| multiply(item, factor, &schema["items"], false)),
            _ => multiply(value, factor, schema, is_switch),
        }
    }
    Arc::new(serde_json::from_value(json).expect("each number is still of its field's type"))
}

fn multiply(value: &mut Json, factor: f32, schema: &Json, stays_positive: bool) {
    let Some(before) = value.as_f64() else { return };
    let is_integer = has_type(schema, "integer");
    let step = if is_integer { 1.0 } else { 1e-6 };
    let least = match schema["exclusiveMinimum"].as_f64() {
        Some(bound) => bound + step,
        None if stays_positive && before > 0.0 => step,
        None => schema["minimum"].as_f64().unwrap_or(f32::MIN.into()),
    };
    let most = schema["maximum"].as_f64().unwrap_or(if is_integer { i32::MAX.into() } else { f32::MAX.into() });
    let after = (before * f64::from(factor)).max(least).min(most);
    *value = if is_integer { (after.round() as i64).into() } else { after.into() };
}

/// Refuses a path that is not of a number that this definition has, and that matters in play.
pub fn check<K: Kind>(world: &World, id: Id, definition: &K, path: &str) -> Reply<()> {
    let json = &json_of(world, id, definition).0;
    let value = path.split('.').try_fold(json, |table, name| table.get(name));
    match value {
        _ if !is_used(K::NAME, path) => Err(does_nothing(path)),
        Some(value) if is_numeric(value) => Ok(()),
        Some(Json::Null) => Err(format!("`{id}` has no `{path}` to multiply")),
        _ => Err(unknown::<K>(json, "", path)),
    }
}

/// Likewise for a path in whatever weapon an entity may come to hold.
pub fn check_of_weapon(path: &str) -> Reply<()> {
    let schema = schema_at(Weapon::NAME, path);
    if !is_used(Weapon::NAME, path) {
        Err(does_nothing(&format!("weapon.{path}")))
    } else if has_type(schema, "number") || has_type(schema, "integer") {
        Ok(())
    } else {
        Err(unknown::<Weapon>(&serde_json::to_value(Weapon::default()).unwrap_or_default(), "weapon.", path))
    }
}

fn does_nothing(path: &str) -> String {
    format!("modifying `{path}` would do nothing in play; patch the definition to change it")
}

fn unknown<K: Kind>(json: &Json, prefix: &str, path: &str) -> String {
    let mut known = Vec::new();
    list_numbers(json, "", &mut known);
    known.retain(|path| is_used(K::NAME, path));
    let hint = starloom_pack::nearest(path, &known).map(|near| format!("; did you mean `{prefix}{near}`?"));
    format!("a {} has no number `{path}`{}", K::NAME, hint.unwrap_or_default())
}

fn list_numbers(json: &Json, prefix: &str, found: &mut Vec<String>) {
    for (name, value) in json.as_object().into_iter().flatten() {
        if is_numeric(value) {
            found.push(format!("{prefix}{name}"));
        } else {
            list_numbers(value, &format!("{prefix}{name}."), found);
        }
    }
}

/// Whether it is a number, or a list of them such as a size.
fn is_numeric(value: &Json) -> bool {
    value.is_number() || value.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(Json::is_number))
}
