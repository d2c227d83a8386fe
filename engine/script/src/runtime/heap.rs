//! Copies a pack's lasting tables out of its VM and back, with shared tables and cycles as they were.
//!
//! Neither way recurses, or holds a Rust reference to every table: there can be more of them than either allows.

use std::collections::BTreeMap;
use std::ffi::c_void;

use mlua::{Table, Value, Vector};
use rustc_hash::FxHashMap;

use super::{Shared, Vm};
use crate::copy::{entity_of, key_suffix};
use crate::sandbox::kind_of;
use crate::state::{Heap, Root, Saved, SavedTable};

/// The most values that cannot be saved that are named for one pack.
const MOST_REFUSALS: usize = 20;

/// What cannot be saved, by table: the key, if it has one that can be told, and what was there.
type Refused = BTreeMap<u32, Vec<(Option<Saved>, &'static str)>>;

/// A VM's tables, numbered in whatever order Luau gave them.
pub(super) struct Scan {
    heap: Heap,
    /// The tables found so far, in order.
    found: Table,
    numbers: FxHashMap<*const c_void, u32>,
    refused: Refused,
}

impl Scan {
    pub fn new(vm: &Vm) -> mlua::Result<Self> {
        let found = vm.sandbox.lua.create_table()?;
        Ok(Self { heap: Heap::default(), found, numbers: FxHashMap::default(), refused: Refused::new() })
    }

    pub fn add_root(&mut self, root: Root, table: &Table) -> mlua::Result<()> {
        let number = self.table(table)?;
        self.heap.roots.insert(root, number);
        if table.has_metatable() {
            self.refused.entry(number).or_default().push((None, "a metatable"));
        }
        Ok(())
    }

    /// The heap, and a message for each value that was left out of it, with its root.
    pub fn finish(mut self) -> mlua::Result<(Heap, Vec<(Root, String)>)> {
        let mut next = 0;
        while next < self.heap.tables.len() {
            let (table, mut fields, mut refused) = (self.found.raw_get::<Table>(next + 1)?, Vec::new(), Vec::new());
            table.for_each(|key: Value, value: Value| {
                let is_plain_table = key.as_table().is_some_and(|key| !key.has_metatable());
                match (if is_plain_table { None } else { self.value(&key)? }, self.value(&value)?) {
                    (Some(key), Some(value)) => fields.push((key, value)),
                    (Some(key), None) => refused.push((Some(key), kind_of(&value))),
                    (None, _) => refused.push((None, "a table or function as a key")),
                }
                Ok(())
            })?;
            if !refused.is_empty() {
                self.refused.entry(next as u32).or_default().extend(refused);
            }
            fields.sort_by(|a, b| self.heap.order(a.0, &self.heap, b.0));
            self.heap.tables[next] = SavedTable { frozen: table.is_readonly(), fields };
            next += 1;
        }
        Ok(renumbered(self.heap, &self.refused))
    }

    fn table(&mut self, table: &Table) -> mlua::Result<u32> {
        let next = self.heap.tables.len() as u32;
        let number = *self.numbers.entry(table.to_pointer()).or_insert(next);
        if number == next {
            self.heap.tables.push(SavedTable::default());
            self.found.raw_push(table)?;
        }
        Ok(number)
    }

    fn value(&mut self, value: &Value) -> mlua::Result<Option<Saved>> {
        Ok(Some(match value {
            Value::Boolean(value) => Saved::Bool(*value),
            Value::Integer(value) => Saved::Number((*value as f64).to_le_bytes()),
            Value::Number(value) => Saved::Number(value.to_le_bytes()),
            Value::Vector(value) => Saved::Vector([value.x(), value.y(), value.z()].map(f32::to_bits)),
            // Luau interns every string, so equal ones have one address.
            Value::String(text) => Saved::Text(*self.numbers.entry(text.to_pointer()).or_insert_with(|| {
                self.heap.strings.push(text.as_bytes().to_vec());
                self.heap.strings.len() as u32 - 1
            })),
            Value::Table(table) if !table.has_metatable() => Saved::Table(self.table(table)?),
            Value::Table(table) => return Ok(entity_of(table).map(Saved::Entity)),
            _ => return Ok(None),
        }))
    }
}

/// Numbers everything anew, breadth first from the roots in the order of keys.
fn renumbered(mut old: Heap, refused: &Refused) -> (Heap, Vec<(Root, String)>) {
    let mut numbering = Numbering::new(&old);
    let is_filled = |at: u32| old.tables[at as usize] != SavedTable::default() || refused.contains_key(&at);
    for (&root, &table) in old.roots.iter().filter(|&(_, &table)| is_filled(table)) {
        numbering.table(table, Way::Root(root));
    }
    let mut tables = Vec::new();
    while let Some(&(at, _)) = numbering.order.get(tables.len()) {
        let mut table = std::mem::take(&mut old.tables[at as usize]);
        for (key, value) in &mut table.fields {
            let way = Way::Field(tables.len(), *key);
            (*key, *value) = (numbering.value(*key, way), numbering.value(*value, way));
        }
        tables.push(table);
    }
    let refusals = numbering.refusals(&old, refused);
    let roots = old.roots.iter().filter_map(|(&root, &at)| Some((root, numbering.tables[at as usize]?))).collect();
    let strings = numbering.string_order.iter().map(|&at| std::mem::take(&mut old.strings[at as usize])).collect();
    (Heap { roots, tables, strings }, refusals)
}

/// How a table was first reached: as a root, or by a key of the table with this new number.
#[derive(Clone, Copy)]
enum Way {
    Root(Root),
    Field(usize, Saved),
}

/// The new numbers of a scan's tables and strings, and the old ones in the new order.
struct Numbering {
    tables: Vec<Option<u32>>,
    order: Vec<(u32, Way)>,
    strings: Vec<Option<u32>>,
    string_order: Vec<u32>,
}

impl Numbering {
    fn new(old: &Heap) -> Self {
        let (tables, strings) = (vec![None; old.tables.len()], vec![None; old.strings.len()]);
        Self { tables, order: Vec::new(), strings, string_order: Vec::new() }
    }

    fn table(&mut self, old: u32, way: Way) -> u32 {
        *self.tables[old as usize].get_or_insert_with(|| {
            self.order.push((old, way));
            self.order.len() as u32 - 1
        })
    }

    fn value(&mut self, value: Saved, way: Way) -> Saved {
        match value {
            Saved::Table(old) => Saved::Table(self.table(old, way)),
            Saved::Text(old) => Saved::Text(*self.strings[old as usize].get_or_insert_with(|| {
                self.string_order.push(old);
                self.string_order.len() as u32 - 1
            })),
            plain => plain,
        }
    }

    fn refusals(&self, old: &Heap, refused: &Refused) -> Vec<(Root, String)> {
        let mut messages = BTreeMap::new();
        for &(at, mut way) in self.order.iter().filter(|(at, _)| refused.contains_key(at)).take(1000) {
            let mut keys = Vec::new();
            let root = loop {
                match way {
                    Way::Root(root) => break root,
                    Way::Field(outer, key) => {
                        keys.push(key);
                        way = self.order[outer].1;
                    }
                }
            };
            let path: String = keys.iter().rev().take(40).map(|&key| key_suffix(&old.plain(key))).collect();
            for &(key, what) in &refused[&at] {
                let message = match key {
                    Some(key) => format!("`{}{path}{}` is {what}", root.name(), key_suffix(&old.plain(key))),
                    None => format!("`{}{path}` has {what}", root.name()),
                };
                // The same slip in a thousand agents is one message.
                messages.entry(message).or_insert(root);
            }
        }
        messages.into_iter().take(MOST_REFUSALS).map(|(message, root)| (root, message)).collect()
    }
}

/// Makes a sound heap's tables in a VM, and gives its roots to `place`.
pub(super) fn rebuild(shared: &Shared, vm: &Vm, heap: &Heap, mut place: impl FnMut(Root, Table)) -> mlua::Result<()> {
    let lua = &vm.sandbox.lua;
    let (tables, strings) = (lua.create_table()?, lua.create_table()?);
    heap.tables.iter().try_for_each(|_| tables.raw_push(lua.create_table()?))?;
    heap.strings.iter().try_for_each(|text| strings.raw_push(lua.create_string(text)?))?;
    let value = |value: Saved| match value {
        Saved::Bool(value) => Ok(Value::Boolean(value)),
        Saved::Number(bytes) => Ok(Value::Number(f64::from_le_bytes(bytes))),
        Saved::Text(index) => strings.raw_get(index + 1),
        Saved::Vector(bits) => {
            let [x, y, z] = bits.map(f32::from_bits);
            Ok(Value::Vector(Vector::new(x, y, z)))
        }
        Saved::Entity(entity) => vm.handle(shared, entity).map(Value::Table),
        Saved::Table(index) => tables.raw_get(index + 1),
    };
    for (saved, number) in heap.tables.iter().zip(1..) {
        let table: Table = tables.raw_get(number)?;
        saved.fields.iter().try_for_each(|&(key, field)| table.raw_set(value(key)?, value(field)?))?;
        table.set_readonly(saved.frozen);
    }
    heap.roots.iter().try_for_each(|(&root, &index)| tables.raw_get(index + 1).map(|table| place(root, table)))
}
