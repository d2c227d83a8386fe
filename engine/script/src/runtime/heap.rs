//! Copies a pack's lasting tables out of its VM and back, with shared tables and cycles as they were.
//!
//! Neither way recurses, or holds a Rust reference to every table: there can be more of them than either allows.

use std::collections::BTreeMap;
use std::ffi::c_void;

use mlua::{IntoLua, LuaString, Table, Value, Vector};
use rustc_hash::FxHashMap;

use super::{Shared, Vm};
use crate::copy::entity_of;
use crate::sandbox::{Sandbox, is_plain, is_sealed, kind_of};
use crate::state::{Heap, Root, Saved, SavedTable};

/// The most values that cannot be saved that are named for one pack.
const MAX_REFUSALS: usize = 20;

/// What cannot be saved, by table: the key, if it has one that can be told, and what was there.
type Refused = BTreeMap<u32, Vec<(Option<Saved>, &'static str)>>;

/// A VM's tables, numbered in whatever order Luau gave them.
pub(super) struct Scan<'a> {
    sandbox: &'a Sandbox,
    heap: Heap,
    /// The tables found so far, in order.
    found: Table,
    numbers: FxHashMap<*const c_void, u32>,
    refused: Refused,
}

impl<'a> Scan<'a> {
    pub fn new(vm: &'a Vm) -> mlua::Result<Self> {
        let (sandbox, found) = (&vm.sandbox, vm.sandbox.lua.create_table()?);
        Ok(Self { sandbox, heap: Heap::default(), found, numbers: FxHashMap::default(), refused: Refused::new() })
    }

    pub fn add_root(&mut self, root: Root, table: &Table) -> mlua::Result<()> {
        let number = self.table(table)?;
        self.heap.roots.insert(root, number);
        Ok(())
    }

    /// The heap, and a message for each value that was left out of it, with its root.
    pub fn finish(mut self) -> mlua::Result<(Heap, Vec<(Root, String)>)> {
        // A root is made by the engine, so a crowd's plain memories need no look at the names.
        let (roots, mut next) = (self.heap.tables.len(), 0);
        while next < self.heap.tables.len() {
            let (table, mut fields, mut refused) = (self.found.raw_get::<Table>(next + 1)?, Vec::new(), Vec::new());
            let mut add = |scan: &mut Self, key: Option<Saved>, value: Value| {
                match (key, scan.value(&value)?) {
                    (Some(key), Some(value)) => fields.push((key, value)),
                    (Some(key), None) => refused.push((Some(key), describe(&value))),
                    (None, _) => {
                        refused.push((None, "has a key that is a function made in play, or one of the engine's views"))
                    }
                }
                Ok(())
            };
            table.for_each(|key: Value, value: Value| self.value(&key).and_then(|key| add(&mut self, key, value)))?;
            if !is_plain(&table) {
                add(&mut self, Some(Saved::Metatable), table.metatable().map_or(Value::Nil, Value::Table))?;
            }
            if next >= roots
                && let name @ Value::String(_) = self.name(&table)?
            {
                add(&mut self, Some(Saved::Name), name)?;
            }
            if !refused.is_empty() {
                self.refused.insert(next as u32, refused);
            }
            fields.sort_by(|a, b| self.heap.order(a.0, &self.heap, b.0));
            self.heap.tables[next] = SavedTable { frozen: table.is_readonly(), fields };
            next += 1;
        }
        self.heap.sort_table_keys();
        Ok(renumbered(self.heap, &self.refused))
    }

    fn name(&self, object: impl IntoLua) -> mlua::Result<Value> {
        self.sandbox.locals.as_ref().map_or(Ok(Value::Nil), |locals| locals.names.raw_get(object))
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

    /// Luau interns every string, so equal ones have one address.
    fn text(&mut self, text: &LuaString) -> u32 {
        *self.numbers.entry(text.to_pointer()).or_insert_with(|| {
            self.heap.strings.push(text.as_bytes().to_vec());
            self.heap.strings.len() as u32 - 1
        })
    }

    fn value(&mut self, value: &Value) -> mlua::Result<Option<Saved>> {
        Ok(Some(match value {
            Value::Boolean(value) => Saved::Bool(*value),
            Value::Integer(value) => Saved::Number((*value as f64).to_le_bytes()),
            Value::Number(value) => Saved::Number(value.to_le_bytes()),
            Value::Vector(value) => Saved::Vector([value.x(), value.y(), value.z()].map(f32::to_bits)),
            Value::String(text) => Saved::Text(self.text(text)),
            Value::Table(table) if !table.has_metatable() => Saved::Table(self.table(table)?),
            Value::Table(table) if let Some(entity) = entity_of(table) => Saved::Entity(entity),
            Value::Table(table) if !is_sealed(table) => Saved::Table(self.table(table)?),
            other => return self.named(other),
        }))
    }

    fn named(&mut self, value: &Value) -> mlua::Result<Option<Saved>> {
        if self.name(value)?.is_nil() {
            self.sandbox.call_locals::<()>("name_globals", ());
        }
        Ok(self.name(value)?.as_string().map(|name| Saved::Named(self.text(name))))
    }
}

fn describe(value: &Value) -> &'static str {
    if value.is_function() { "a function that was made in play" } else { kind_of(value) }
}

/// Numbers everything anew, breadth first from the roots in the order of keys.
fn renumbered(mut old: Heap, refused: &Refused) -> (Heap, Vec<(Root, String)>) {
    let mut numbering = Numbering::new(&old);
    let is_filled = |at: u32| old.tables[at as usize] != SavedTable::default() || refused.contains_key(&at);
    for (&root, &table) in old.roots.iter().filter(|&(_, &table)| is_filled(table)) {
        numbering.table(table, ReachedBy::Root(root));
    }
    let mut tables = Vec::new();
    while let Some(&(at, _)) = numbering.order.get(tables.len()) {
        let mut table = std::mem::take(&mut old.tables[at as usize]);
        for (key, value) in &mut table.fields {
            let way = ReachedBy::Field(tables.len(), *key);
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
enum ReachedBy {
    Root(Root),
    Field(usize, Saved),
}

/// The new numbers of a scan's tables and strings, and the old ones in the new order.
struct Numbering {
    tables: Vec<Option<u32>>,
    order: Vec<(u32, ReachedBy)>,
    strings: Vec<Option<u32>>,
    string_order: Vec<u32>,
}

impl Numbering {
    fn new(old: &Heap) -> Self {
        let (tables, strings) = (vec![None; old.tables.len()], vec![None; old.strings.len()]);
        Self { tables, order: Vec::new(), strings, string_order: Vec::new() }
    }

    fn table(&mut self, old: u32, way: ReachedBy) -> u32 {
        *self.tables[old as usize].get_or_insert_with(|| {
            self.order.push((old, way));
            self.order.len() as u32 - 1
        })
    }

    fn value(&mut self, value: Saved, way: ReachedBy) -> Saved {
        match value {
            Saved::Table(old) => Saved::Table(self.table(old, way)),
            Saved::Text(old) => Saved::Text(self.string(old)),
            Saved::Named(old) => Saved::Named(self.string(old)),
            plain => plain,
        }
    }

    fn string(&mut self, old: u32) -> u32 {
        *self.strings[old as usize].get_or_insert_with(|| {
            self.string_order.push(old);
            self.string_order.len() as u32 - 1
        })
    }

    fn refusals(&self, old: &Heap, refused: &Refused) -> Vec<(Root, String)> {
        let mut messages = BTreeMap::new();
        for &(at, mut way) in self.order.iter().filter(|(at, _)| refused.contains_key(at)).take(1000) {
            let mut keys = Vec::new();
            let root = loop {
                match way {
                    ReachedBy::Root(root) => break root,
                    ReachedBy::Field(outer, key) => {
                        keys.push(key);
                        way = self.order[outer].1;
                    }
                }
            };
            keys.reverse();
            for &(key, what) in &refused[&at] {
                let path = root.path(old, &keys.iter().copied().chain(key).collect::<Vec<_>>());
                let message = if key.is_some() { format!("`{path}` is {what}") } else { format!("`{path}` {what}") };
                // The same slip in a thousand agents is one message.
                messages.entry(message).or_insert(root);
            }
        }
        messages.into_iter().take(MAX_REFUSALS).map(|(message, root)| (root, message)).collect()
    }
}

/// Makes a sound heap's tables in a VM, and gives its roots to `place`.
pub(super) fn rebuild(shared: &Shared, vm: &Vm, heap: &Heap, mut place: impl FnMut(Root, Table)) -> mlua::Result<()> {
    let lua = &vm.sandbox.lua;
    let tables = lua.create_table_with_capacity(heap.tables.len(), 0)?;
    let strings = lua.create_table_with_capacity(heap.strings.len(), 0)?;
    for SavedTable { fields, .. } in &heap.tables {
        // Numbers come first, in order.
        let is_item =
            |&((key, _), place): &(&(Saved, Saved), u32)| *key == Saved::Number(f64::from(place).to_le_bytes());
        let items = fields.iter().zip(1..).take_while(is_item).count();
        let others = fields[items..].iter().filter(|(key, _)| !matches!(key, Saved::Metatable | Saved::Name)).count();
        tables.raw_push(lua.create_table_with_capacity(items, others)?)?;
    }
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
        Saved::Named(index) => {
            let name: Value = strings.raw_get(index + 1)?;
            Ok(vm.sandbox.call_locals("placeholder", name).unwrap_or(Value::Boolean(false)))
        }
        Saved::Metatable | Saved::Name => Ok(Value::Nil),
    };
    for (saved, number) in heap.tables.iter().zip(1..) {
        let table: Table = tables.raw_get(number)?;
        for &(key, field) in &saved.fields {
            match key {
                Saved::Metatable => table.set_metatable(value(field)?.as_table().cloned())?,
                Saved::Name => _ = vm.sandbox.call_locals::<()>("rename", (&table, value(field)?)),
                key => table.raw_set(value(key)?, value(field)?)?,
            }
        }
        table.set_readonly(saved.frozen);
    }
    heap.roots.iter().try_for_each(|(&root, &index)| tables.raw_get(index + 1).map(|table| place(root, table)))
}
