//! How a VM's writes reach the write log.
//!
//! Its scripts are [compiled otherwise](crate::compile::WRITE), and its library tells of what it changes. Every hook is a
//! metamethod in Rust, which takes no step, and none stands between a script and a pack's own code. So the match goes
//! exactly as it would have, errors included.

use mlua::{Function, Lua, Table, Value};

use super::link::{Link, refuse};
use super::write_log::{Key, Write, WriteLog, is_in_library};
use crate::compile::{NOTE, WRITE};
use crate::sandbox::{Mark, Sandbox, caller, callers, is_plain, seal, try_unlimited};

/// A library function that moves more items than this counts as writing all of its table.
const MAX_MOVED: f64 = 1000.0;

pub(super) fn install(sandbox: &Sandbox, link: &Link) -> mlua::Result<()> {
    let (lua, globals) = (&sandbox.lua, sandbox.lua.globals());
    globals.set_readonly(false);
    globals.raw_set(WRITE, write_global(lua, link)?)?;
    globals.raw_set(NOTE, note_global(lua, link)?)?;
    globals.set_readonly(true);
    sandbox.natives.raw_set("written", library_hook(lua, link)?)
}

/// Gives `add` the log, and a write by the running line.
fn log(link: &Link, lua: &Lua, add: impl FnOnce(&WriteLog, Write)) {
    let (shared, mut stack) = (link.shared.upgrade().filter(|shared| !shared.gate.is_shut.get()), callers(lua));
    let Some((shared, at)) = shared.as_ref().zip(stack.next()) else { return };
    let Some(log) = &shared.write_log else { return };
    let called_from = if is_in_library(&at) { stack.find(|line| !is_in_library(line)) } else { None };
    let entity = shared.running_agent.get().entity;
    let by = log.node.borrow().clone().filter(|_| entity.0 > 0).map(|(compiled, node)| (entity, compiled, node));
    add(log, Write { at, called_from, by });
}

/// Logs that `value` is being put in a table, if that is a change from `before`.
fn log_change(link: &Link, lua: &Lua, table: &Table, key: &Value, [before, value]: [&Value; 2]) {
    if Key::of(before) != Key::of(value) {
        log(link, lua, |log, write| log.add(table.to_pointer(), [Key::of(key)], write));
    }
}

fn hook<const N: usize>(lua: &Lua, metamethods: [(&str, Function); N]) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    seal(&table, &lua.create_table_from(metamethods)?).map(|()| table)
}

/// An empty table that reads as `target` does, and gives what is assigned to it to `assign`.
fn stand_in(lua: &Lua, target: Value, assign: &Function) -> mlua::Result<Value> {
    try_unlimited(lua, || {
        let table = lua.create_table_from([(Mark::Contents.key(), &target)])?;
        let metatable =
            lua.create_table_from([("__index", target), ("__newindex", Value::Function(assign.clone()))])?;
        table.set_metatable(Some(metatable)).map(|()| Value::Table(table))
    })
}

/// `WRITE[t]` is a stand-in for `t`, unless a write to that would fail or would run a pack's code.
fn write_global(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    let (writing, link) = (link.clone(), link.clone());
    let assign = lua.create_function(move |lua, (stand_in, key, value): (Table, Value, Value)| {
        let table: Table = stand_in.raw_get(Mark::Contents.key())?;
        let before = table.raw_get(&key)?;
        table.set(&key, &value).map_err(|error| as_luau_raises(lua, &table, error))?;
        log_change(&writing, lua, &table, &key, [&before, &value]);
        Ok(())
    })?;
    let index = lua.create_function(move |lua, (_, target): (Value, Value)| {
        let Some(table) = target.as_table().filter(|table| !table.is_readonly()) else { return Ok(target) };
        let intercepts = |metatable: Table| metatable.raw_get::<Value>("__newindex").is_ok_and(|it| !it.is_nil());
        if is_plain(table) || !table.metatable().is_some_and(intercepts) {
            return stand_in(lua, target, &assign);
        }
        log(&link, lua, |log, write| log.add_unsure(table.to_pointer(), write));
        Ok(target)
    })?;
    hook(lua, [("__index", index)])
}

/// The error for a key that no table can have, with the script's line before it, which `pcall` shows.
fn as_luau_raises(lua: &Lua, table: &Table, error: mlua::Error) -> mlua::Error {
    match (&error, caller(lua)) {
        // A key heap has raised its own.
        _ if table.has_metatable() && is_plain(table) => error,
        (mlua::Error::RuntimeError(report), Ok((file, line))) => {
            refuse(format!("{file}:{line}: {}", report.lines().next().unwrap_or_default()))
        }
        _ => error,
    }
}

/// `NOTE[t][key] = 0` announces a write to a table, and `NOTE.name = 0` one to a top-level local. Neither writes anything.
fn note_global(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    let (keying, link) = (link.clone(), link.clone());
    let note_key = lua.create_function(move |lua, (stand_in, key): (Table, Value)| {
        if let Value::Table(table) = stand_in.raw_get(Mark::Contents.key())? {
            let now = table.raw_get(&key)?;
            log(&keying, lua, |log, write| log.announce((table.to_pointer(), Key::of(&key)), &now, write));
        }
        Ok(())
    })?;
    // The name may be an inner local's. Then the top-level one does not change, and the write does not count.
    let note_local = lua.create_function(move |lua, (_, name): (Value, Value)| {
        let (file, _) = caller(lua)?;
        if let Some(locals) = link.vm.upgrade().and_then(|vm| vm.locals_of(file)) {
            let now = locals.raw_get(&name)?;
            log(&link, lua, |log, write| log.announce((file.as_ptr().cast(), Key::of(&name)), &now, write));
        }
        Ok(())
    })?;
    let index = lua.create_function(move |lua, (_, target): (Value, Value)| stand_in(lua, target, &note_key))?;
    hook(lua, [("__index", index), ("__newindex", note_local)])
}

/// `written[t] = what` tells of `{ key =, value = }`, of the items `{ first, last }`, or with `{}` of all keys.
fn library_hook(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    let link = link.clone();
    let note = lua.create_function(move |lua, (_, target, what): (Value, Value, Table)| {
        let (Some(table), key) = (target.as_table(), what.raw_get::<Value>("key")?) else { return Ok(()) };
        if !key.is_nil() {
            log_change(&link, lua, table, &key, [&table.raw_get(&key)?, &what.raw_get("value")?]);
            return Ok(());
        }
        let items = what.raw_get::<Option<f64>>(1)?.zip(what.raw_get::<Option<f64>>(2)?);
        let keys = match items.filter(|(first, last)| last - first < MAX_MOVED) {
            Some((first, last)) => {
                (first as i64..=last as i64).map(|item| Key::of(&Value::Number(item as f64))).collect()
            }
            None => vec![Key::All],
        };
        if !keys.is_empty() {
            log(&link, lua, |log, write| log.add(table.to_pointer(), keys, write));
        }
        Ok(())
    })?;
    hook(lua, [("__newindex", note)])
}
