//! Reads the JSON Schema that a kind's Rust type yields.

use std::sync::Arc;

use serde_json::Value as Json;
use starloom_pack::AssetClass;
use ustr::Ustr;

use super::union::{Union, Variant};
use super::{Bounds, Field, KindSchema, Record, Type};
use crate::value::Value;

impl KindSchema {
    /// Reads a JSON Schema as `schemars` writes it, with nested tables in place. `x-reference` names the kind that a
    /// string refers to, and `x-asset` what a file must hold.
    pub fn from_json(name: &str, schema: &Json) -> Self {
        Self::new(Ustr::from(name), description(schema), record(schema, &Json::Null))
    }
}

fn description(schema: &Json) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

/// Where the field that holds the record has a default of its own, `defaults` overrides those of the record's fields.
fn record(schema: &Json, defaults: &Json) -> Record {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let field = |(name, schema): (&String, &Json)| {
        let default = defaults.get(name).unwrap_or(&schema["default"]);
        let holds = read_type(schema, default);
        let default = Value::from_json(default).map(|default| match holds {
            Type::Record(_) => Value::empty_table(),
            _ => tidy(&holds, default),
        });
        (Ustr::from(name), Field { description: description(schema), ..Field::new(holds, default) })
    };
    Record::new(properties.map(field))
}

/// Gives each `f32` its shortest decimal form: 0.1, not 0.10000000149.
fn tidy(holds: &Type, value: Value) -> Value {
    match (holds, &value) {
        (Type::Number(Bounds { is_whole: false, storage: Some(_), .. }), Value::Number(number)) => {
            Value::Number((*number as f32).to_string().parse().unwrap_or(*number))
        }
        (Type::List(item, _), Value::List(items)) => {
            Value::List(Arc::new(items.iter().map(|value| tidy(item, value.clone())).collect()))
        }
        (_, Value::Table(table)) => {
            let entry = |(key, value): (Ustr, &Value)| Some((key, tidy(holds.child(key)?.0, value.clone())));
            Value::Table(Arc::new(table.iter().filter_map(entry).collect()))
        }
        _ => value,
    }
}

fn read_type(schema: &Json, default: &Json) -> Type {
    let alternatives = ["anyOf", "allOf"].into_iter().find_map(|key| schema[key].as_array());
    if let Some(inner) = alternatives.and_then(|all| all.iter().find(|inner| inner["type"] != "null")) {
        return read_type(inner, default);
    }
    if let Some(union) = union(schema, default) {
        return Type::Record(Record::of_union(union));
    }
    if let Some(words) = words(schema) {
        return Type::Choice(words);
    }
    let names = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    match names.iter().filter_map(Json::as_str).find(|name| *name != "null") {
        Some("boolean") => Type::Boolean,
        Some(name @ ("number" | "integer")) => Type::Number(bounds(schema, name == "integer")),
        Some("string") => text_type(schema),
        Some("array") => {
            let length = if schema["minItems"] == schema["maxItems"] { schema["minItems"].as_u64() } else { None };
            Type::List(Box::new(read_type(&schema["items"], &Json::Null)), length.map(|length| length as usize))
        }
        Some("object") if schema["properties"].is_object() => Type::Record(record(schema, default)),
        Some("object") => Type::Map(Box::new(read_type(&schema["additionalProperties"], &Json::Null))),
        _ => Type::Free,
    }
}

/// An enum with `#[serde(tag = ...)]`, whose variants are tables or have no fields.
fn union(schema: &Json, default: &Json) -> Option<Union> {
    let alternatives = schema["oneOf"].as_array()?;
    let (tag, _) = alternatives.first()?["properties"].as_object()?.iter().find(|(_, it)| it["const"].is_string())?;
    let variant = |schema: &Json| {
        let word = schema["properties"][tag]["const"].as_str()?;
        let defaults = if default[tag] == word { default.clone() } else { serde_json::json!({ tag.as_str(): word }) };
        Some(Variant {
            word: word.into(),
            description: description(schema),
            holds: Type::Record(record(schema, &defaults)),
        })
    };
    let mut variants = alternatives.iter().map(variant).collect::<Option<Vec<_>>>()?;
    variants.sort_by_key(|variant| default[tag] != variant.word.as_str());
    Some(Union { tag: Ustr::from(tag), variants })
}

fn words(schema: &Json) -> Option<Vec<(String, String)>> {
    if let Some(alternatives) = schema["oneOf"].as_array() {
        return Some(alternatives.iter().filter_map(words).flatten().collect());
    }
    let plain = |word: &Json| Some((word.as_str()?.to_owned(), String::new()));
    match schema["const"].as_str() {
        Some(word) => Some(vec![(word.into(), description(schema))]),
        None => Some(schema["enum"].as_array()?.iter().filter_map(plain).collect()),
    }
}

fn text_type(schema: &Json) -> Type {
    match (schema["x-reference"].as_str(), schema["x-asset"].as_str()) {
        (Some(kind), _) => Type::Reference(Ustr::from(kind)),
        (_, Some("image")) => Type::Asset(AssetClass::Image),
        (_, Some("model")) => Type::Asset(AssetClass::Model),
        (_, Some("sound")) => Type::Asset(AssetClass::Sound),
        (_, Some("script")) => Type::Asset(AssetClass::Script),
        (_, Some(_)) => Type::Asset(AssetClass::Any),
        _ if schema["format"] == "color" => Type::Color,
        _ => Type::Text,
    }
}

fn bounds(schema: &Json, is_whole: bool) -> Bounds {
    let above = schema["exclusiveMinimum"].as_f64();
    // Narrower whole types come with a `minimum` and a `maximum`, and every unsigned one with a `minimum`.
    let storage = match schema["format"].as_str() {
        Some("float") => Some(Bounds::FLOAT),
        Some("int32") => Some((i32::MIN.into(), i32::MAX.into())),
        Some("uint32") => Some((0.0, u32::MAX.into())),
        Some("uint16") => Some((0.0, u16::MAX.into())),
        Some("uint8") => Some((0.0, u8::MAX.into())),
        _ => None,
    };
    let min = above.or(schema["minimum"].as_f64());
    Bounds { is_whole, min, is_above: above.is_some(), max: schema["maximum"].as_f64(), storage }
}
