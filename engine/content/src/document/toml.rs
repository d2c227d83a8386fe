//! Reads a content file into an outline and the bodies of its blocks.

use std::io;

use rustc_hash::FxHashMap;
use starloom_pack::syntax::{Item, Key, Table, Value};
use starloom_pack::{Code, Diagnostic, File, parse_toml};
use ustr::Ustr;

use super::blocks::BlockReader;
use super::{Bodies, Entry, Node, Outline, Raw, Section};
use crate::source::Source;

#[derive(Default)]
pub struct Parsed {
    pub outline: Outline,
    pub bodies: Bodies,
    pub syntax_errors: Vec<Diagnostic>,
    pub problems: Vec<Diagnostic>,
}

pub fn parse(source: &Source, file: &File) -> io::Result<Parsed> {
    let text = file.text()?;
    let (table, syntax_errors) = parse_toml(&text);
    let mut reader = Reader { keys: FxHashMap::default(), blocks: BlockReader::new(source) };
    let outline = reader.outline(&table);
    Ok(Parsed { outline, bodies: reader.blocks.bodies, syntax_errors, problems: reader.blocks.report.diagnostics })
}

struct Reader<'a> {
    /// Spares the global interner's lock for the few keys that a file repeats.
    keys: FxHashMap<&'a str, Ustr>,
    blocks: BlockReader<'a>,
}

impl<'a> Reader<'a> {
    fn outline(&mut self, table: &'a Table<'a>) -> Outline {
        let mut outline = Outline::default();
        for (key, value) in table.iter() {
            match key.get_ref().as_ref() {
                "when" => {
                    let entry = self.entry(key, value);
                    outline.when = self.blocks.words(&entry);
                }
                "kind" => outline.declarations = self.entries_under(key, value, "[kind.NAME.fields]"),
                "extend" => outline.extensions = self.entries_under(key, value, "[extend.KIND.fields]"),
                "patch" => {
                    let kinds = self.table(key, value, "[patch.KIND.\"pack:name\"]").into_iter().flat_map(Table::iter);
                    outline.sections.extend(kinds.filter_map(|(kind, blocks)| self.section(kind, blocks, true)));
                }
                _ => outline.sections.extend(self.section(key, value, false)),
            }
        }
        outline
    }

    fn table(&mut self, key: &Key, value: &'a Item<'a>, heading: &str) -> Option<&'a Table<'a>> {
        let (message, advice) = match value.get_ref() {
            Value::Table(table) => return Some(table),
            Value::List(items) if items.first().is_some_and(|item| item.get_ref().as_table().is_some()) => {
                (format!("`{key}` is a list of tables, which packs do not use"), "use single brackets")
            }
            _ => (format!("`{key}` is not inside a definition"), "put it under a heading"),
        };
        let problem = || Diagnostic::error(Code::Misplaced, message).with_help(format!("{advice}: {heading}"));
        self.blocks.report.add(key.span().into(), problem)
    }

    fn entries_under(&mut self, key: &Key, value: &'a Item<'a>, heading: &str) -> Vec<Entry> {
        self.table(key, value, heading).map(|table| self.entries(table)).unwrap_or_default()
    }

    fn section(&mut self, kind: &'a Key<'a>, value: &'a Item<'a>, is_patch: bool) -> Option<Section> {
        let heading = if is_patch { "[patch.KIND.\"pack:name\"]" } else { "[KIND.NAME]" };
        let table = self.table(kind, value, heading)?;
        let (heading, word) = (heading.replace("KIND", kind.get_ref()), Ustr::from(kind.get_ref()));
        let mut blocks = Vec::with_capacity(table.iter().count());
        for (key, body) in table.iter() {
            let Some(body) = self.table(key, body, &heading) else { continue };
            let entries = self.entries(body);
            blocks.extend(self.blocks.block(word, key.get_ref(), key.span().into(), entries, is_patch));
        }
        if is_patch {
            blocks.sort_by_key(|block| block.span);
        }
        Some(Section::new(word, kind.span().into(), is_patch, blocks))
    }

    fn entries(&mut self, table: &'a Table<'a>) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(table.iter().count());
        entries.extend(table.iter().map(|(key, value)| self.entry(key, value)));
        entries
    }

    fn entry(&mut self, key: &'a Key<'a>, value: &'a Item<'a>) -> Entry {
        let text: &str = key.get_ref();
        let interned = *self.keys.entry(text).or_insert_with(|| Ustr::from(text));
        Entry { key: interned, span: key.span().into(), node: self.node(value) }
    }

    fn node(&mut self, value: &'a Item<'a>) -> Node {
        let raw = match value.get_ref() {
            Value::Boolean(on) => Raw::Boolean(*on),
            Value::Number(number) => Raw::Number(*number),
            Value::Text(text) => Raw::Text(text.as_ref().into()),
            Value::List(items) => Raw::List(items.iter().map(|item| self.node(item)).collect()),
            Value::Table(table) => Raw::Table(self.entries(table).into()),
            Value::Date => Raw::Date,
        };
        Node { raw, span: value.span().into() }
    }
}
