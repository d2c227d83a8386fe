//! The manifest's fields. Each is declared once, for the parser and for the schema that editors complete from.

use serde_json::{Map, Value as Json, json};

use super::reader::Reader;
use super::{Dependency, FORMAT, Manifest, parse, setting};
use crate::syntax::Item;

/// One key of a table that is read into a `T`.
pub(super) struct Field<T> {
    pub name: &'static str,
    pub holds: Holds,
    pub description: &'static str,
    /// Is given the field's name and value.
    pub read: fn(&mut Reader, &str, &Item, &mut T),
}

/// What editors are told that a field takes.
#[derive(Clone, Copy)]
pub(super) enum Holds {
    Text,
    Texts,
    Number,
    Boolean,
    /// A table with keys of the pack's choosing.
    Map(fn() -> Json),
    Schema(fn() -> Json),
    /// Another name for the field before it, which is accepted and never offered.
    Alias,
}

/// The fields without which there is no manifest, each with an example.
pub(super) const REQUIRED: [(&str, &str); 3] = [("format", "1"), ("id", "\"my_mod\""), ("version", "\"1.0.0\"")];

const RANGE: &str = "A range of versions as in Cargo: \"1\", \">=1.1\" or \"*\".";

pub(super) const MANIFEST: &[Field<Manifest>] = &[
    Field {
        name: "format",
        holds: Holds::Schema(|| json!({ "const": FORMAT })),
        description: "The version of the pack format.",
        read: |reader, _, value, _| parse::format(reader, value),
    },
    Field {
        name: "id",
        holds: Holds::Schema(|| json!({ "type": "string", "pattern": "^[a-z][a-z0-9_]*$" })),
        description: "The pack's identity.",
        read: |reader, name, value, manifest| {
            if let Some(id) = reader.string(name, value).filter(|id| parse::check_id(reader, id, value.span())) {
                (manifest.id, manifest.name) = (id.into(), id.into());
            }
        },
    },
    Field {
        name: "formerly",
        holds: Holds::Texts,
        description: "Its ids in earlier versions. Profiles, saves and other packs that use one still find it.",
        read: |reader, name, value, manifest| {
            manifest.formerly = reader.names(name, value);
            manifest.formerly.retain(|id| parse::check_id(reader, id, value.span()));
        },
    },
    Field {
        name: "version",
        holds: Holds::Text,
        description: "A semantic version. \"1.2\" means 1.2.0.",
        read: |reader, _, value, manifest| {
            parse::version(reader, value).into_iter().for_each(|it| manifest.version = it)
        },
    },
    Field {
        name: "name",
        holds: Holds::Text,
        description: "The name that players see.",
        read: |reader, name, value, manifest| reader.text_into(name, value, &mut manifest.name),
    },
    Field {
        name: "description",
        holds: Holds::Text,
        description: "A sentence or two for the Mods screen.",
        read: |reader, name, value, manifest| reader.text_into(name, value, &mut manifest.description),
    },
    Field {
        name: "authors",
        holds: Holds::Texts,
        description: "Who made it.",
        read: |reader, name, value, manifest| manifest.authors = reader.strings(name, value),
    },
    Field {
        name: "license",
        holds: Holds::Text,
        description: "The terms on which others may use it.",
        read: |reader, name, value, manifest| manifest.license = reader.string(name, value).map(Into::into),
    },
    Field {
        name: "homepage",
        holds: Holds::Text,
        description: "Where to find out more.",
        read: |reader, name, value, manifest| manifest.homepage = reader.string(name, value).map(Into::into),
    },
    Field {
        name: "icon",
        holds: Holds::Text,
        description: "The path of an image in the pack.",
        read: |reader, name, value, manifest| {
            (manifest.icon, manifest.icon_span) = (reader.string(name, value).map(Into::into), value.span());
        },
    },
    Field {
        name: "engine",
        holds: Holds::Text,
        description: "The versions of Starloom that it works with, such as \">=0.1\".",
        read: |reader, _, value, _| parse::engine(reader, value),
    },
    Field {
        name: "generators",
        holds: Holds::Texts,
        description: "The paths of scripts that write definitions and patches when packs are loaded.",
        read: |reader, name, value, manifest| {
            (manifest.generators, manifest.generators_span) = (reader.names(name, value), value.span());
        },
    },
    Field {
        name: "dependencies",
        holds: Holds::Map(|| json!({ "anyOf": [range(), table(DEPENDENCY, &[])] })),
        description: "The packs that load before it, by id.",
        read: |reader, name, value, manifest| manifest.dependencies = reader.map(name, value, parse::dependency),
    },
    Field {
        name: "incompatible",
        holds: Holds::Map(range),
        description: "The packs that it refuses to load beside, by id.",
        read: |reader, name, value, manifest| manifest.incompatible = reader.map(name, value, parse::named_pack),
    },
    Field {
        name: "replace",
        holds: Holds::Map(|| json!({ "type": "string" })),
        description: "Dependencies' assets, each with the file of this pack that takes its place.",
        read: |reader, name, value, manifest| manifest.replace = reader.map(name, value, parse::replacement),
    },
    Field {
        name: "settings",
        holds: Holds::Map(|| table(setting::FIELDS.into_iter().flatten(), &["type"])),
        description: "What players can tune. Scripts and definitions read these.",
        read: |reader, name, value, manifest| {
            manifest.settings = reader.map(name, value, setting::parse).into_iter().collect();
        },
    },
];

pub(super) const DEPENDENCY: &[Field<Dependency>] = &[
    Field {
        name: "version",
        holds: Holds::Text,
        description: RANGE,
        read: |reader, name, value, needed| {
            parse::range(reader, name, value).into_iter().for_each(|it| needed.range = it)
        },
    },
    Field {
        name: "optional",
        holds: Holds::Boolean,
        description: "Whether this pack loads without it.",
        read: |reader, name, value, needed| needed.optional = reader.boolean(name, value).unwrap_or(false),
    },
];

/// The JSON Schema of `pack.toml`.
pub fn manifest_schema() -> Json {
    let mut schema = table(MANIFEST, &REQUIRED.map(|(name, _)| name));
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Starloom pack manifest".into();
    schema
}

fn range() -> Json {
    json!({ "type": "string", "description": RANGE })
}

fn table<'a, T: 'a>(fields: impl IntoIterator<Item = &'a Field<T>>, required: &[&str]) -> Json {
    let property = |field: &Field<T>| {
        let mut schema = match field.holds {
            Holds::Text => json!({ "type": "string" }),
            Holds::Texts => json!({ "type": "array", "items": { "type": "string" } }),
            Holds::Number => json!({ "type": "number" }),
            Holds::Boolean => json!({ "type": "boolean" }),
            Holds::Map(item) => json!({ "type": "object", "additionalProperties": item() }),
            Holds::Schema(schema) => schema(),
            Holds::Alias => return None,
        };
        schema["description"] = field.description.into();
        Some((field.name.to_owned(), schema))
    };
    let properties: Map<_, _> = fields.into_iter().filter_map(property).collect();
    json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false })
}
