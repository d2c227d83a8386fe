//! What is generated from the kinds: the JSON Schema for TOML editors, and the reference.

use std::fmt::Write;

use serde_json::Value as Json;
use starloom_content::{KindSchema, Record, Type, editor_schema};

use crate::Catalog;
use crate::round::ENGINE_KINDS;

/// The schema of a content file that uses only the engine's kinds.
pub fn engine_content() -> Json {
    editor_schema(ENGINE_KINDS.iter().map(|kind| (vec![kind.name.as_str()], &**kind)))
}

impl Catalog {
    /// The schema of a content file in a loaded pack: the engine's kinds, and those that it and its dependencies declare.
    pub fn editor_schema(&self, pack: &str) -> Json {
        let names = |kind: &'_ KindSchema| {
            let means_it = |name: &&str| self.build.kind_in(pack, name).is_some_and(|meant| meant.schema().name == kind.name);
            [kind.short_name(), kind.name.as_str()].into_iter().filter(means_it).collect::<Vec<_>>()
        };
        let kinds = self.build.kinds().map(|kind| (names(kind.schema()), kind.schema())).filter(|(names, _)| !names.is_empty());
        if self.pack(pack).is_some() { editor_schema(kinds) } else { engine_content() }
    }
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
        page += &format!("\n## {}\n\n{}\n\n| field | holds | default | meaning |\n|---|---|---|---|\n", kind.name, kind.description);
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
            meaning.extend(words.iter().filter(|word| !word.1.is_empty()).map(|(word, about)| format!("<br>`{word}`: {about}")));
        }
        let _ = writeln!(page, "| `{prefix}{name}` | {} | {default} | {} |", field.holds.describe(), meaning.replace('|', "\\|"));
        if let Type::Record(inner) = inner {
            write_rows(page, inner, &format!("{prefix}{name}{suffix}."));
        }
    }
}
