//! Warns when a tree reads a param that no layer sets, and one that is set is spelt nearly so.
//!
//! `agent.params` has a metatable that no script can see. It takes no steps, so a copy without it plays alike.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use mlua::{Table, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};
use starloom_pack::{Code, near_miss};

use super::link::Link;
use crate::sandbox::{Mark, Sandbox, is_plain, names_in, set_metatable};

/// Nobody pays for the comparing, so it is kept to this many keys in a table, bytes in a name, and misses in all.
const MAX_KEYS: usize = 200;
const LONGEST_NAME: usize = 64;
const MAX_MISSES: usize = 4096;

pub(super) struct MisspeltParams {
    metatable: Table,
    /// A hash of each table and name that has been looked into. A tree may read an optional param on every tick.
    checked: Rc<RefCell<FxHashSet<u64>>>,
}

impl MisspeltParams {
    pub fn new(sandbox: &Sandbox, link: &Link) -> mlua::Result<Self> {
        let checked: Rc<RefCell<FxHashSet<u64>>> = Rc::default();
        let (link, misses) = (link.clone(), checked.clone());
        let on_miss = sandbox.lua.create_function(move |_, (params, key): (Table, Value)| {
            let Some(name) = key.as_string() else { return Ok(()) };
            let miss = FxBuildHasher.hash_one((params.to_pointer(), name.to_pointer()));
            let is_new = misses.borrow().len() < MAX_MISSES && misses.borrow_mut().insert(miss);
            if is_new && name.as_bytes().len() <= LONGEST_NAME && !check(&link, &params, &name.to_string_lossy()) {
                misses.borrow_mut().remove(&miss);
            }
            Ok(())
        })?;
        let metatable: Table = sandbox.natives.raw_get("PARAMS")?;
        metatable.raw_set("__index", on_miss)?;
        metatable.raw_set(Mark::Hidden.key(), true)?;
        Ok(Self { metatable, checked })
    }

    /// Watches a new table of params, and the tables with names in it.
    pub fn watch(&self, params: &Table) -> mlua::Result<()> {
        // It may have the address of one that has gone.
        self.checked.borrow_mut().clear();
        let mut names = 0;
        params.for_each(|key: Value, value: Value| {
            names += usize::from(key.is_string());
            value.as_table().filter(|inner| key.is_string() && is_plain(inner)).map_or(Ok(()), |it| self.watch(it))
        })?;
        if (1..=MAX_KEYS).contains(&names) { set_metatable(params, Some(self.metatable.clone())) } else { Ok(()) }
    }
}

/// Warns if it should. Returns false in a read-only call, where a warning would be lost.
#[cold]
fn check(link: &Link, params: &Table, name: &str) -> bool {
    let (Some(shared), Some(vm)) = (link.shared.upgrade(), link.vm.upgrade()) else { return false };
    if let Some(set) = near_miss(name, vm.engine(|| Ok(names_in(params)))) {
        let agent = shared.running_agent.get().entity;
        let behavior =
            shared.host.try_borrow().ok().and_then(|host| host.behavior(agent)).map(|(behavior, _)| behavior);
        let whose = behavior.map(|behavior| format!(" for `{behavior}`")).unwrap_or_default();
        let help = match behavior {
            Some(behavior) => format!(
                "spell the two alike, or set both; `starloom explain behavior {behavior} params` shows the lines that set its params"
            ),
            None => "spell the two alike, or set both".to_owned(),
        };
        let message = format!("the param `{name}` is not set{whose}, but `{set}` is");
        shared.warn_about(&message, &vm, Code::UnknownParam, || format!("{message}; {help}"));
    }
    !shared.gate.is_shut.get()
}
