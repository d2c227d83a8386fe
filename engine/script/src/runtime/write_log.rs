//! Who has written to which key of which table. Only a match that is being questioned keeps this log.
//!
//! `write_hooks` fills it.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use mlua::{Table, Value};
use rustc_hash::FxHashMap;
use serde::Serialize;
use starloom_behavior::NodeIndex;
use starloom_kinds::{EntityId, Id};

use super::compiled::{CompiledBehavior, Node};
use super::{Scripts, Shared};
use crate::sandbox::split_file;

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

/// A line of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct ScriptLine {
    /// The pack that the file belongs to.
    pub pack: Id,
    /// The file's path.
    pub file: &'static str,
    /// The line in that file.
    pub line: u32,
}

impl From<(Id, u32)> for ScriptLine {
    fn from((file, line): (Id, u32)) -> Self {
        let (pack, file) = split_file(file.as_str());
        Self { pack: pack.into(), file, line }
    }
}

impl fmt::Display for ScriptLine {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}", self.pack, self.file, self.line)
    }
}

/// Who has made a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct WrittenBy {
    /// The line that made it.
    #[serde(flatten)]
    pub at: ScriptLine,
    /// If that is a library's, the line outside it that called it, or that declares the node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_from: Option<ScriptLine>,
    /// The agent whose tree was running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<EntityId>,
    /// The path of the node of that tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<Id>,
}

/// A key or a value, by its identity; or what stands for several keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Boolean(bool),
    Number(u64),
    Vector([u32; 3]),
    /// A string, table or function, or with no address, nil.
    Object(*const c_void),
    /// Every key, as `table.clear` writes them.
    All,
    /// A key that may have been written. It counts only where no other write is known.
    Unsure,
    /// Whichever was written last.
    Any,
}

impl Key {
    pub fn of(key: &Value) -> Self {
        match *key {
            Value::Boolean(key) => Self::Boolean(key),
            Value::Integer(key) => Self::Number((key as f64).to_bits()),
            Value::Number(key) => Self::Number((key + 0.0).to_bits()),
            Value::Vector(key) => Self::Vector([key.x(), key.y(), key.z()].map(f32::to_bits)),
            _ => Self::Object(key.to_pointer()),
        }
    }
}

pub(super) struct Write {
    /// The file and line.
    pub at: (Id, u32),
    pub called_from: Option<(Id, u32)>,
    pub by: Option<(EntityId, Rc<CompiledBehavior>, NodeIndex)>,
}

impl Write {
    fn describe(&self) -> WrittenBy {
        let of_node = || {
            let (_, compiled, node) = self.by.as_ref().filter(|_| is_in_library(&self.at))?;
            let spec = &compiled.nodes[*node].flat.spec;
            [(spec.file, spec.line)].into_iter().chain(spec.callers.iter().copied()).find(|it| !is_in_library(it))
        };
        WrittenBy {
            at: self.at.into(),
            called_from: self.called_from.or_else(of_node).map(Into::into),
            entity: self.by.as_ref().map(|by| by.0),
            node: self.by.as_ref().map(|(_, compiled, node)| compiled.tree.path(*node).as_str().into()),
        }
    }
}

pub(super) fn is_in_library((file, _): &(Id, u32)) -> bool {
    file.contains(":scripts/lib/")
}

/// A table's address, or for a local that of its file's id; and a key.
pub(super) type Slot = (*const c_void, Key);

/// The writes that have changed something, each with a number that is higher for a later one.
///
/// A new table may take the address of a dead one. No harm comes of that: the write that then puts it on a path is later.
#[derive(Default)]
pub(crate) struct WriteLog {
    writes: RefCell<FxHashMap<Slot, Rc<(u64, Write)>>>,
    /// Writes that were noted before they were made, with what was there. Each counts once that is seen to have changed.
    announced: RefCell<FxHashMap<Slot, (Rc<(u64, Write)>, Key)>>,
    count: Cell<u64>,
    /// The node whose function was last called.
    pub(super) node: RefCell<Option<(Rc<CompiledBehavior>, NodeIndex)>>,
}

impl WriteLog {
    /// A log, if this thread's new matches are to keep one.
    pub fn if_wanted() -> Option<Box<Self>> {
        IS_LOGGING.get().then(Box::default)
    }

    /// Logs a write that has changed these keys of one table.
    pub(super) fn add(&self, owner: *const c_void, keys: impl IntoIterator<Item = Key>, write: Write) {
        let write = self.numbered(write);
        self.writes.borrow_mut().extend(keys.into_iter().chain([Key::Any]).map(|key| ((owner, key), write.clone())));
    }

    /// Logs a write that is about to be made to a slot that holds `now`.
    pub(super) fn announce(&self, slot: Slot, now: &Value, write: Write) {
        self.settle(slot, now);
        let write = self.numbered(write);
        self.writes.borrow_mut().insert((slot.0, Key::Unsure), write.clone());
        self.announced.borrow_mut().insert(slot, (write, Key::of(now)));
    }

    /// Says what a slot holds now.
    pub(super) fn settle(&self, slot: Slot, now: &Value) {
        let Some((write, before)) = self.announced.borrow_mut().remove(&slot) else { return };
        let mut writes = self.writes.borrow_mut();
        if before != Key::of(now) && writes.get(&slot).is_none_or(|other| other.0 < write.0) {
            writes.insert(slot, write);
        }
    }

    /// Logs a write to a table, of which neither the key nor the effect can be seen.
    pub(super) fn add_unsure(&self, table: *const c_void, write: Write) {
        self.writes.borrow_mut().insert((table, Key::Unsure), self.numbered(write));
    }

    fn numbered(&self, write: Write) -> Rc<(u64, Write)> {
        self.count.update(|count| count + 1);
        Rc::new((self.count.get(), write))
    }

    /// The latest write to one of these slots, which have been settled, or to any key of one of these tables.
    pub(super) fn latest(&self, slots: &[Slot], tables: &[*const c_void]) -> Option<WrittenBy> {
        let writes = self.writes.borrow();
        let latest = |slots: Vec<Slot>| slots.iter().filter_map(|slot| writes.get(slot)).max_by_key(|write| write.0);
        let sure =
            slots.iter().flat_map(|&slot| [slot, (slot.0, Key::All)]).chain(tables.iter().map(|&it| (it, Key::Any)));
        let unsure = || slots.last().map(|slot| slot.0).iter().chain(tables).map(|&it| (it, Key::Unsure)).collect();
        latest(sure.collect()).or_else(|| latest(unsure())).map(|write| write.1.describe())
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
        let (Some(log), spec) = (&self.write_log, &compiled.nodes[node].flat.spec) else { return };
        let write = Write { at: (spec.file, spec.line), called_from: None, by: Some((entity, compiled.clone(), node)) };
        log.add(table.to_pointer(), [Key::of(key)], write);
    }
}

impl Scripts {
    /// Empties the [log of writes](logging_writes), which holds all since the last call.
    pub fn forget_writes(&mut self) {
        if let Some(log) = &self.shared.write_log {
            log.writes.borrow_mut().clear();
            log.announced.borrow_mut().clear();
        }
    }
}
