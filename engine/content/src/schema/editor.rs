//! The JSON Schema of a content file, from which a TOML editor completes and checks.

use serde_json::{Map, Value as Json, json};

use super::declared::TYPES;
use super::union::Variant;
use super::{Bounds, KindSchema, Record, Type};
use crate::layer::Verb;

/// The schema of a content file that may use `kinds`, each under the names given with it.
pub fn editor_schema<'a>(kinds: impl IntoIterator<Item = (Vec<&'a str>, &'a KindSchema)>) -> Json {
    let (mut files, mut patches, mut shared) = (Map::new(), Map::new(), shared_definitions());
    for (names, kind) in kinds {
        let key = kind.name.replace(':', ".");
        let fields = define_fields(kind, &key, &mut shared);
        for (is_patch, sections) in [(false, &mut files), (true, &mut patches)] {
            let block = json!({ "description": kind.description, "type": "object", "additionalProperties": block(fields.clone(), is_patch) });
            sections.extend(names.iter().map(|name| ((*name).to_owned(), block.clone())));
        }
    }
    files.insert("when".into(), link("when"));
    files.insert(
        "patch".into(),
        described(closed(patches), "Changes definitions: by id, by \"#tag\", or all of a kind with \"*\"."),
    );
    let declaration = closed(json!({
        "description": { "type": "string" },
        "formerly": words("Old names of the kind, which go on working in TOML and in scripts."),
        "fallback": flag("Whether its name gives way to another pack's kind of that name."),
        "fields": map_of(link("field")),
    }));
    files.insert("kind".into(), described(map_of(declaration), "Declares kinds of this pack's own."));
    let extension = closed(json!({ "fields": map_of(link("field")) }));
    files.insert("extend".into(), described(map_of(extension), "Adds fields to a kind, under `ext.PACK`."));
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Starloom content file",
        "type": "object",
        "properties": files,
        "additionalProperties": false,
        "definitions": shared,
    })
}

fn link(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn closed(properties: impl Into<Json>) -> Json {
    json!({ "type": "object", "properties": properties.into(), "additionalProperties": false })
}

fn map_of(item: Json) -> Json {
    json!({ "type": "object", "additionalProperties": item })
}

fn described(mut schema: Json, description: &str) -> Json {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

fn words(description: &str) -> Json {
    json!({ "type": "array", "items": { "type": "string" }, "description": description })
}

fn flag(description: &str) -> Json {
    json!({ "type": "boolean", "description": description })
}

fn shared_definitions() -> Map<String, Json> {
    let mut setting = closed(json!({ "setting": { "type": "string" } }));
    setting["required"] = json!(["setting"]);
    let field = closed(json!({
        "type": { "enum": TYPES },
        "description": { "type": "string" },
        "default": { "description": "Its value where a definition gives none." },
        "optional": flag("Whether it may be absent."),
        "min": { "type": "number" },
        "max": { "type": "number" },
        "kind": { "type": "string", "description": "For a reference, the kind that it refers to." },
        "choices": words("For a choice, the words that it may be."),
        "of": link("field"),
        "fields": described(map_of(link("field")), "For a table, its fields."),
    }));
    let definitions = [
        ("setting", described(setting, "The value of one of the pack's settings.")),
        ("field", field),
        ("when", words("Applies only where these optional dependencies are loaded.")),
        ("unset", words("Fields to take back to their defaults, and keys to take out of maps.")),
        ("hidden", flag("Keeps the definition out of menus and random choices.")),
        ("ext", json!({ "type": "object", "description": "The fields that packs add to the kind, by pack." })),
        ("extends", json!({ "type": "string", "description": "The definition that this one starts from." })),
        ("abstract", flag("Marks a definition that is only a parent.")),
        ("formerly", words("Old ids, which go on working in saves, references and patches.")),
        ("final", flag("Applies after every other patch, and is not inherited.")),
    ];
    definitions.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect()
}

/// Puts a kind's fields and operators among the `shared` definitions, and returns links to them.
fn define_fields(kind: &KindSchema, key: &str, shared: &mut Map<String, Json>) -> Map<String, Json> {
    let mut fields = match operand(&kind.root, Verb::Set).map(|mut root| root["properties"].take()) {
        Some(Json::Object(fields)) => fields,
        _ => Map::new(),
    };
    let operators = [
        (Verb::Add, "Adds to numbers."),
        (Verb::Multiply, "Multiplies numbers."),
        (Verb::Append, "Adds items to the end of lists."),
        (Verb::Remove, "Takes items out of lists."),
    ];
    for (verb, about) in operators {
        fields.extend(operand(&kind.root, verb).map(|schema| (verb.word().to_owned(), described(schema, about))));
    }
    let share = |(name, schema)| {
        let address = format!("{key}.{name}");
        shared.insert(address.clone(), schema);
        (name, link(&address))
    };
    fields.into_iter().map(share).collect()
}

fn block(mut fields: Map<String, Json>, is_patch: bool) -> Json {
    let own: &[&str] = if is_patch { &["final"] } else { &["extends", "abstract", "formerly"] };
    fields.extend(["when", "unset", "hidden"].iter().chain(own).map(|word| ((*word).to_owned(), link(word))));
    fields.entry("ext").or_insert_with(|| link("ext"));
    closed(fields)
}

/// What can be written for a field under `verb`, if anything can.
fn operand(holds: &Type, verb: Verb) -> Option<Json> {
    let or_setting = |schema: Json| json!({ "anyOf": [schema, link("setting")] });
    Some(match (holds, verb) {
        (Type::Record(record), _) => {
            let fields = record.fields().filter_map(|(name, field)| {
                let mut schema = described(operand(&field.holds, verb)?, &field.description);
                if let Some(default) = field.default().filter(|default| verb == Verb::Set && !default.is_object()) {
                    schema["default"] = default;
                }
                Some((name.to_owned(), schema))
            });
            let mut schema = closed(Some(fields.collect::<Map<_, _>>()).filter(|fields| !fields.is_empty())?);
            if let (Some(union), Verb::Set) = (holds.as_union(), verb) {
                schema["allOf"] = union.variants.iter().map(|variant| only_fields_of(&union.tag, variant)).collect();
            }
            schema
        }
        (Type::Map(item), _) => map_of(operand(item, verb)?),
        (Type::Free, _) => json!({}),
        (Type::Number(_), Verb::Add | Verb::Multiply) => or_setting(json!({ "type": "number" })),
        (Type::List(item, None), Verb::Set | Verb::Append | Verb::Remove) => {
            json!({ "type": "array", "items": operand(item, Verb::Set)? })
        }
        (Type::List(item, Some(length)), Verb::Set) => {
            json!({ "type": "array", "items": operand(item, verb)?, "minItems": length, "maxItems": length })
        }
        (Type::Number(bounds), Verb::Set) => or_setting(number(bounds)),
        (Type::Boolean, Verb::Set) => or_setting(json!({ "type": "boolean" })),
        (Type::Color, Verb::Set) => or_setting(json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" })),
        (Type::Choice(words), Verb::Set) => {
            or_setting(json!({ "enum": words.iter().map(|word| &word.0).collect::<Vec<_>>() }))
        }
        (Type::Text | Type::Reference(_) | Type::Asset(_), Verb::Set) => or_setting(json!({ "type": "string" })),
        _ => return None,
    })
}

fn only_fields_of(tag: &str, variant: &Variant) -> Json {
    let names: Vec<_> = variant.holds.as_record().into_iter().flat_map(Record::fields).map(|(name, _)| name).collect();
    json!({
        "if": { "properties": { tag: { "const": variant.word } }, "required": [tag] },
        "then": { "propertyNames": { "enum": names } },
    })
}

fn number(bounds: &Bounds) -> Json {
    let mut schema = json!({ "type": if bounds.is_whole { "integer" } else { "number" } });
    let least = if bounds.is_above { "exclusiveMinimum" } else { "minimum" };
    for (key, bound) in [(least, bounds.min), ("maximum", bounds.max)] {
        if let Some(bound) = bound {
            schema[key] = bound.into();
        }
    }
    schema
}
