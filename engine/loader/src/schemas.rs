//! What is generated from the kinds: JSON Schemas for TOML editors, and the reference.

use std::fmt::Write;

use serde_json::Value as Json;
use starloom_content::{KindView, Record, Type, editor_schema};

pub use starloom_pack::manifest_schema as manifest;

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
    // The build's have the fields that packs add.
    let engine = ENGINE_KINDS
        .iter()
        .map(|kind| (vec![kind.name.as_str()], build.kind(&kind.name).map_or(&**kind, KindView::schema)));
    editor_schema(engine.chain(declared.map(|kind| (vec![kind.short_name(), kind.name.as_str()], kind))))
}

/// The manual's page on every field of the engine's kinds, in Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Kinds\n\n\
        <!-- Generated from engine/kinds. `STARLOOM_BLESS=1 tools/test` writes it again. -->\n\n\
        Every field has a default or is optional, so a heading alone, such as `[weapon.x]`, is a definition. Units are meters,\n\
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
