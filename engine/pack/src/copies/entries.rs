//! What two files have in common, apart from layout and comments.

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::{Item, Table, Value};
use crate::{File, parse_toml};

/// What a file says.
#[derive(Default, PartialEq)]
pub(super) struct Entries {
    /// Its definitions, kinds, messages or tests.
    names: BTreeSet<String>,
    /// The value of each field that it writes.
    fields: BTreeMap<String, String>,
}

pub(super) struct Overlap {
    pub is_identical: bool,
    pub shares_a_name: bool,
    pub has_own_name: bool,
    pub shares_a_field: bool,
    /// Whether over half of the shorter one's writes are in the other, with the same values.
    pub is_mostly_same: bool,
}

impl Entries {
    pub fn of(file: &File) -> Self {
        let (text, mut entries) = (file.text().unwrap_or_default(), Self::default());
        if file.has_extension("toml") {
            entries.add_document(&parse_toml(&text).0);
            return entries;
        }
        for line in text.lines().filter(|line| !line.trim().is_empty()) {
            let name = if file.has_extension("ftl") {
                line.split_once('=').filter(|_| line.starts_with(char::is_alphabetic))
            } else {
                line.split_once("function").filter(|_| line.starts_with("test("))
            };
            entries.names.extend(name.map(|(name, _)| name.trim().to_owned()));
            entries.fields.insert(line.into(), String::new());
        }
        entries
    }

    /// Blocks that apply at different times are different blocks, so each one's name has its `when` and `final`.
    fn add_document(&mut self, document: &Table) {
        let when = |table: &Table| table.get("when").map(spelled).unwrap_or_default();
        for (word, section) in tables(document) {
            let kinds = if word == "patch" { tables(section).collect() } else { vec![(word, section)] };
            for (kind, blocks) in kinds {
                for (id, block) in tables(blocks) {
                    let is_final = block.get("final").and_then(|it| it.get_ref().as_bool()) == Some(true);
                    let name = format!("{}{} {is_final} {word} {kind} {id}", when(document), when(block));
                    self.add_fields(&name, block);
                    if word != "patch" {
                        self.names.insert(name);
                    }
                }
            }
        }
    }

    fn add_fields(&mut self, path: &str, table: &Table) {
        for (key, item) in table.iter().filter(|(key, _)| !matches!(key.get_ref().as_ref(), "when" | "final")) {
            let path = format!("{path}.{key}");
            match item.get_ref().as_table() {
                Some(inner) => self.add_fields(&path, inner),
                None => _ = self.fields.insert(path, spelled(item)),
            }
        }
    }

    pub fn overlap(&self, original: &Self) -> Overlap {
        let shared = || self.fields.iter().filter_map(|(path, value)| Some((value, original.fields.get(path)?)));
        let same = shared().filter(|(own, other)| own == other).count();
        // Two files that add different items to one list complement each other.
        let is_rival = |(own, other): (&String, &String)| own == other || !own.starts_with('[');
        Overlap {
            is_identical: self == original && *self != Self::default(),
            shares_a_name: !self.names.is_disjoint(&original.names),
            has_own_name: !self.names.is_subset(&original.names),
            shares_a_field: shared().any(is_rival),
            is_mostly_same: 2 * same > self.fields.len().min(original.fields.len()),
        }
    }
}

fn tables<'a>(table: &'a Table<'a>) -> impl Iterator<Item = (&'a str, &'a Table<'a>)> {
    table.iter().filter_map(|(key, item)| Some((key.get_ref().as_ref(), item.get_ref().as_table()?)))
}

fn spelled(item: &Item) -> String {
    match item.get_ref() {
        Value::List(items) => format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(",")),
        Value::Table(table) => table.iter().map(|(key, item)| format!("{key}={};", spelled(item))).collect(),
        other => format!("{other:?}"),
    }
}
