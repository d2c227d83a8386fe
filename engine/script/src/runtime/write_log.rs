//! Who has written to which key of which table. Only a match that is being questioned keeps this log.
//!
//! Its scripts are [compiled otherwise](crate::compile::WRITE), so that each assignment goes to a stand-in for its table.
//! The stand-in's metamethods are Rust's, and so take no steps: the match goes exactly as it would have.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::rc::Rc;
use std::time::Duration;

use mlua::{Function, Lua, MultiValue, Table, Value};
use rustc_hash::FxHashMap;
use serde::Serialize;
use starloom_behavior::NodeIndex;
use starloom_kinds::{EntityId, Id};

use super::compiled::{CompiledBehavior, Node};
use super::link::Link;
use super::{Scripts, Shared};
use crate::compile::WRITE;
use crate::sandbox::{Mark, caller, seal, split_file, try_unlimited};

/// The functions of `table` that change their first argument.
const CHANGERS: [&str; 5] = ["clear", "insert", "move", "remove", "sort"];

/// How many times longer a call may take while its writes are logged, so that the clock stops none that it would not have.
const SLOWDOWN: u32 = 20;

thread_local! {
    static IS_LOGGING: Cell<bool> = const { Cell::new(false) };
}

/// Has every match that `work` starts, loads or restores on this thread log its scripts' writes, which makes them slower
/// and changes nothing else. That cannot be switched on later, because it needs other bytecode.
pub fn logging_writes<T>(work: impl FnOnce() -> T) -> T {
    let outer = IS_LOGGING.replace(true);
    let result = work();
    IS_LOGGING.set(outer);
    result
}

/// Where a write was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct WrittenBy {
    /// The pack that the file belongs to.
    pub pack: Id,
    /// The file's path.
    pub file: &'static str,
    /// The line in that file.
    pub line: u32,
    /// The agent whose tree was running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<EntityId>,
    /// The path of the node of that tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Boolean(bool),
    Number(u64),
    Vector([u32; 3]),
    /// A string, table or function.
    Object(*const c_void),
    /// The keys that a library function may have changed.
    Unknown,
    /// Whichever was written last.
    Any,
}

impl Key {
    fn of(key: &Value) -> Self {
        match *key {
            Value::Boolean(key) => Self::Boolean(key),
            Value::Integer(key) => Self::Number((key as f64).to_bits()),
            Value::Number(key) => Self::Number((key + 0.0).to_bits()),
            Value::Vector(key) => Self::Vector([key.x(), key.y(), key.z()].map(f32::to_bits)),
            _ => Self::Object(key.to_pointer()),
        }
    }
}

struct Write {
    /// Later writes have higher ones.
    number: u64,
    file: Id,
    line: u32,
    by: Option<(EntityId, Rc<CompiledBehavior>, NodeIndex)>,
}

/// The writes that have changed something, by the address of the table, or of the file's id for a local.
///
/// A new table may take the address of a dead one. No harm comes of that: the write that then puts it on a path is later.
#[derive(Default)]
pub(crate) struct WriteLog {
    writes: RefCell<FxHashMap<(*const c_void, Key), Rc<Write>>>,
    count: Cell<u64>,
    /// The node whose function was last called.
    node: RefCell<Option<(Rc<CompiledBehavior>, NodeIndex)>>,
}

impl WriteLog {
    /// A log, if this thread's new matches are to keep one.
    pub fn if_wanted() -> Option<Box<Self>> {
        IS_LOGGING.get().then(Box::default)
    }

    /// The latest write to one of these keys, or to any key of one of these tables.
    pub fn latest<'a>(
        &self,
        keys: impl Iterator<Item = (*const c_void, &'a Value)>,
        tables: &[*const c_void],
    ) -> Option<WrittenBy> {
        let keys = keys.flat_map(|(table, key)| [(table, Key::of(key)), (table, Key::Unknown)]);
        let (keys, writes) = (keys.chain(tables.iter().map(|&table| (table, Key::Any))), self.writes.borrow());
        let Write { file, line, by, .. } =
            &**keys.filter_map(|key| writes.get(&key)).max_by_key(|write| write.number)?;
        let (pack, file) = split_file(file.as_str());
        let node = by.as_ref().map(|(_, compiled, node)| compiled.tree.path(*node).as_str().into());
        Some(WrittenBy { pack: pack.into(), file, line: *line, entity: by.as_ref().map(|by| by.0), node })
    }
}

impl Shared {
    /// How long one call may run.
    pub(super) fn time_limit(&self) -> Duration {
        self.time_limit.get() * if self.write_log.is_some() { SLOWDOWN } else { 1 }
    }

    /// Call it before a node's function.
    #[inline]
    pub(super) fn note_running_node(&self, compiled: &Rc<CompiledBehavior>, node: &Node) {
        if let Some(log) = &self.write_log {
            log.node.replace(compiled.nodes.element_offset(node).map(|node| (compiled.clone(), node)));
        }
    }

    /// Logs what the engine has put in a table for a node of an agent's tree.
    pub(super) fn note_engine_write(
        &self,
        entity: EntityId,
        compiled: &Rc<CompiledBehavior>,
        node: NodeIndex,
        table: &Table,
        key: &Value,
    ) {
        let spec = &compiled.nodes[node].flat.spec;
        self.add_write(
            table.to_pointer(),
            Key::of(key),
            (spec.file, spec.line),
            Some((entity, compiled.clone(), node)),
        );
    }

    fn add_write(
        &self,
        owner: *const c_void,
        key: Key,
        (file, line): (Id, u32),
        by: Option<(EntityId, Rc<CompiledBehavior>, NodeIndex)>,
    ) {
        let Some(log) = self.write_log.as_ref().filter(|_| !self.gate.is_shut.get()) else { return };
        log.count.update(|count| count + 1);
        let write = Rc::new(Write { number: log.count.get(), file, line, by });
        log.writes.borrow_mut().extend([((owner, key), write.clone()), ((owner, Key::Any), write)]);
    }
}

impl Scripts {
    /// Empties the [log of writes](logging_writes), which holds all since the last call.
    pub fn forget_writes(&mut self) {
        self.shared.write_log.iter().for_each(|log| log.writes.borrow_mut().clear());
    }
}

/// Logs a write by the running line, to a table or else to a local of that line's file.
fn note(link: &Link, lua: &Lua, table: Option<&Table>, key: Key) {
    let (Some(shared), Ok(place)) = (link.shared.upgrade(), caller(lua)) else { return };
    let (entity, node) =
        (shared.running_agent.get().entity, shared.write_log.as_ref().and_then(|log| log.node.borrow().clone()));
    let by = node.filter(|_| entity.0 > 0).map(|(compiled, node)| (entity, compiled, node));
    shared.add_write(table.map_or(place.0.as_ptr().cast(), Table::to_pointer), key, place, by);
}

fn is_same(one: &Value, other: &Value) -> bool {
    one.type_name() == other.type_name() && Key::of(one) == Key::of(other)
}

/// Gives a new VM the global that its scripts write through, and has its library log what it changes.
pub(super) fn install(lua: &Lua, link: &Link) -> mlua::Result<()> {
    let globals = lua.globals();
    let library: Table = globals.raw_get("table")?;
    [&globals, &library].into_iter().for_each(|table| table.set_readonly(false));
    globals.raw_set(WRITE, write_global(lua, link)?)?;
    for (owner, name) in CHANGERS.map(|name| (&library, name)).into_iter().chain([(&globals, "rawset")]) {
        let (original, link): (Function, _) = (owner.raw_get(name)?, link.clone());
        let logged = move |lua: &Lua, arguments: MultiValue| {
            let destination = if name == "move" { arguments.get(4).filter(|it| it.is_table()) } else { None };
            let table = destination.or(arguments.front()).and_then(Value::as_table).cloned();
            let key = if name == "rawset" { arguments.get(1).map_or(Key::Unknown, Key::of) } else { Key::Unknown };
            let results = original.call::<MultiValue>(arguments)?;
            table.iter().for_each(|table| note(&link, lua, Some(table), key));
            Ok(results)
        };
        owner.raw_set(name, lua.create_function(logged)?)?;
    }
    [&globals, &library].into_iter().for_each(|table| table.set_readonly(true));
    Ok(())
}

fn write_global(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    let real = |stand_in: &Table| stand_in.raw_get::<Table>(Mark::Contents.key());
    let (writing, assigning) = (link.clone(), link.clone());
    let get = lua.create_function(move |_, (stand_in, key): (Table, Value)| real(&stand_in)?.get::<Value>(key))?;
    let set = lua.create_function(move |lua, (stand_in, key, value): (Table, Value, Value)| {
        let table = real(&stand_in)?;
        let before = table.raw_get(&key)?;
        table.set(&key, value)?;
        if !is_same(&before, &table.raw_get(&key)?) {
            note(&writing, lua, Some(&table), Key::of(&key));
        }
        Ok(())
    })?;
    let stand_ins = lua.create_table_from([("__index", get), ("__newindex", set)])?;
    let stand_in_for = lua.create_function(move |lua, (_, target): (Value, Value)| match target {
        // What is frozen fails, or goes to the engine, just as it would have.
        Value::Table(table) if !table.is_readonly() => try_unlimited(lua, || {
            let stand_in = lua.create_table_from([(Mark::Contents.key(), table)])?;
            stand_in.set_metatable(Some(stand_ins.clone())).map(|()| Value::Table(stand_in))
        }),
        other => Ok(other),
    })?;
    let assign_local = lua.create_function(move |lua, (_, name): (Value, Value)| {
        note(&assigning, lua, None, Key::of(&name));
        Ok(())
    })?;
    let global = lua.create_table()?;
    seal(&global, &lua.create_table_from([("__index", stand_in_for), ("__newindex", assign_local)])?)?;
    Ok(global)
}
