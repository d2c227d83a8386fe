//! What is generated from the kinds: JSON Schemas for TOML editors, and the reference.

use std::fmt::Write;

use serde_json::{Value as Json, json};
use starloom_content::{Record, Type, editor_schema};

use crate::Catalog;
use crate::pass::ENGINE_KINDS;

/// The schema of a content file that uses only the engine's kinds.
pub fn engine_content() -> Json {
    editor_schema(ENGINE_KINDS.iter().map(|kind| (vec![kind.name.as_str()], &**kind)))
}

/// The schema of a content file in a pack that depends on `packs`, with the kinds that they and their own dependencies
/// declare. To include a pack's own kinds, name it too.
pub fn content(catalog: &Catalog, packs: &[&str]) -> Json {
    let build = &catalog.build;
    let is_seen =
        |owner: usize| packs.iter().filter_map(|pack| build.index_of(pack)).any(|pack| build.sees(pack, owner));
    let declared = build
        .kinds()
        .map(|kind| kind.schema())
        .filter(|kind| kind.name.split_once(':').and_then(|(owner, _)| build.index_of(owner)).is_some_and(is_seen));
    let engine = ENGINE_KINDS.iter().map(|kind| (vec![kind.name.as_str()], &**kind));
    editor_schema(engine.chain(declared.map(|kind| (vec![kind.short_name(), kind.name.as_str()], kind))))
}

/// The schema of `pack.toml`.
pub fn manifest() -> Json {
    let text = |description: &str| json!({ "type": "string", "description": description });
    let map = |description: &str, item: Json| json!({ "type": "object", "description": description, "additionalProperties": item });
    let closed = |required: &[&str], properties: Json| json!({ "type": "object", "required": required, "properties": properties, "additionalProperties": false });
    let range = text("A range of versions as in Cargo: \"1\", \">=1.1\" or \"*\".");
    let optional = json!({ "type": "boolean", "description": "Whether this pack loads without it." });
    let dependency = json!({ "anyOf": [range, closed(&[], json!({ "version": range, "optional": optional }))] });
    let words = json!({ "type": "array", "items": { "type": "string" } });
    let former =
        |description: &str| json!({ "type": "array", "items": { "type": "string" }, "description": description });
    let setting = json!({
        "type": { "enum": ["number", "boolean", "choice"] },
        "name": text("The label that players see."),
        "description": text("What it does."),
        "default": { "type": ["number", "boolean", "string"], "description": "Its value until the player chooses another." },
        "formerly": former("Its keys in earlier versions. The player's value follows it."),
        "min": { "type": "number" },
        "max": { "type": "number" },
        "choices": words,
    });
    let fields = json!({
        "format": { "const": starloom_pack::FORMAT, "description": "The version of the pack format." },
        "id": { "type": "string", "pattern": "^[a-z][a-z0-9_]*$", "description": "The pack's identity." },
        "formerly": former("Its ids in earlier versions. Profiles, saves and other packs that use one still find it."),
        "version": text("A semantic version. \"1.2\" means 1.2.0."),
        "name": text("The name that players see."),
        "description": text("A sentence or two for the Mods screen."),
        "authors": words,
        "license": text("The terms on which others may use it."),
        "homepage": text("Where to find out more."),
        "icon": text("The path of a PNG, JPEG or WebP file in the pack."),
        "engine": text("The versions of Starloom that it works with, such as \">=0.1\"."),
        "dependencies": map("The packs that load before it, by id.", dependency),
        "incompatible": map("The packs that it refuses to load beside, by id.", range),
        "replace": map("Dependencies' assets, each with the file of this pack that takes its place.", json!({ "type": "string" })),
        "settings": map("What players can tune. Scripts and definitions read these.", closed(&["type"], setting)),
    });
    let mut schema = closed(&["format", "id", "version"], fields);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Starloom pack manifest".into();
    schema
}

/// The manual's page on every field of the engine's kinds, in Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Kinds\n\n\
        <!-- Generated from engine/kinds. `STARLOOM_BLESS=1 tools/test` writes it again. -->\n\n\
        Every field has a default or is optional, so a heading alone, such as `[weapon.x]`, is a definition. Units are metres,\n\
        seconds, kilograms and degrees, and y is up. `KEY` stands for a name of your own.\n\
        [Definitions](../definitions.md) says how values are inherited and patched.\n\n",
    );
    let links: Vec<_> = ENGINE_KINDS.iter().map(|kind| format!("[{0}](#{0})", kind.name)).collect();
    page += &(links.join(" · ") + "\n");
    for kind in ENGINE_KINDS.iter() {
        page += &format!(
            "\n## {}\n\n{}\n\n| field | holds | default | meaning |\n|---|---|---|---|\n",
            kind.name, kind.description
        );
        if let Type::Record(record) = &kind.root {
            write_rows(&mut page, record, "");
        }
    }
    page
}

fn write_rows(page: &mut String, record: &Record, prefix: &str) {
    for (name, field) in record.fields() {
        let (inner, suffix) = match &field.holds {
            Type::Map(item) => (&**item, ".KEY"),
            holds => (holds, ""),
        };
        let default = match field.default() {
            Some(_) if matches!(field.holds, Type::Record(_)) => String::new(),
            Some(default) => format!("`{default}`"),
            None => "none".into(),
        };
        let mut meaning = field.description.clone();
        if let Type::Choice(words) = inner {
            meaning.extend(
                words.iter().filter(|word| !word.1.is_empty()).map(|(word, about)| format!("<br>`{word}`: {about}")),
            );
        }
        let _ = writeln!(
            page,
            "| `{prefix}{name}` | {} | {default} | {} |",
            field.holds.describe(),
            meaning.replace('|', "\\|")
        );
        if let Type::Record(inner) = inner {
            write_rows(page, inner, &format!("{prefix}{name}{suffix}."));
        }
    }
}
