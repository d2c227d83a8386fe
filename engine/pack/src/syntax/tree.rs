//! Parsed TOML, with the place of every key and value.

use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};

use toml::Spanned;

/// A key and its place.
pub type Key<'t> = Spanned<Cow<'t, str>>;
/// A value and its place.
pub type Item<'t> = Spanned<Value<'t>>;

/// A TOML value.
#[derive(Debug)]
pub enum Value<'t> {
    /// `true` or `false`.
    Boolean(bool),
    /// Whole or not. One that is too large to hold is infinite.
    Number(f64),
    /// A string.
    Text(Cow<'t, str>),
    /// A date or a time, which nothing in a pack takes.
    Date,
    /// An array.
    List(Vec<Item<'t>>),
    /// A table, however it is written.
    Table(Table<'t>),
}

impl<'t> Value<'t> {
    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(on) = self { Some(*on) } else { None }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Item<'t>]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The table, if it is one.
    pub fn as_table(&self) -> Option<&Table<'t>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

/// Values in the order of their keys.
#[derive(Debug, Default)]
pub struct Table<'t> {
    entries: Entries<'t>,
    pub(super) form: Form,
}

/// How a table was written, which decides what may still add to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Form {
    /// `[a]`, `[[a]]`, or the top of the file.
    #[default]
    Heading,
    /// The `a` of `[a.b]`.
    Implied,
    /// The `a` of `a.b = 1`.
    Dotted,
    /// `a = { b = 1 }`
    Inline,
}

#[derive(Debug)]
enum Entries<'t> {
    /// Nearly every table, with no room to spare.
    Few(Vec<(Key<'t>, Item<'t>)>),
    #[allow(clippy::box_collection, reason = "the map's size would be added to that of every value")]
    Many(Box<BTreeMap<Key<'t>, Item<'t>>>),
}

impl Default for Entries<'_> {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl<'t> Table<'t> {
    const MAX_FEW: usize = 16;

    pub(super) fn new(form: Form) -> Self {
        Self { entries: Entries::default(), form }
    }

    /// What is under `key`.
    pub fn get(&self, key: &str) -> Option<&Item<'t>> {
        match &self.entries {
            Entries::Few(entries) => search(entries, key).ok().map(|place| &entries[place].1),
            Entries::Many(entries) => entries.get(key),
        }
    }

    /// Its keys and values.
    pub fn iter(&self) -> impl Iterator<Item = (&Key<'t>, &Item<'t>)> {
        let (few, many) = match &self.entries {
            Entries::Few(entries) => (entries.as_slice(), btree_map::Iter::default()),
            Entries::Many(entries) => (&[][..], entries.iter()),
        };
        few.iter().map(|(key, item)| (key, item)).chain(many)
    }

    pub(super) fn get_or_insert(&mut self, key: &Key<'t>, new: impl FnOnce() -> Item<'t>) -> &mut Item<'t> {
        if let Entries::Few(entries) = &mut self.entries
            && entries.len() == Self::MAX_FEW
        {
            self.entries = Entries::Many(Box::new(entries.drain(..).collect()));
        }
        match &mut self.entries {
            Entries::Few(entries) => {
                let place = search(entries, key.get_ref()).unwrap_or_else(|place| {
                    entries.reserve_exact(1);
                    entries.insert(place, (key.clone(), new()));
                    place
                });
                &mut entries[place].1
            }
            Entries::Many(entries) => entries.entry(key.clone()).or_insert_with(new),
        }
    }

    pub(super) fn remove(&mut self, key: &str) -> Option<Item<'t>> {
        match &mut self.entries {
            Entries::Few(entries) => search(entries, key).ok().map(|place| entries.remove(place).1),
            Entries::Many(entries) => entries.remove(key),
        }
    }
}

fn search(entries: &[(Key, Item)], key: &str) -> Result<usize, usize> {
    entries.binary_search_by(|(other, _)| str::cmp(other.get_ref(), key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_takes_only_the_room_of_its_entries() {
        let (top, _) = crate::parse_toml("a.b = 1");
        let Entries::Few(entries) = &top.get("a").unwrap().get_ref().as_table().unwrap().entries else { panic!() };
        assert!(entries.capacity() * size_of::<(Key, Item)>() <= 96);
    }
}
