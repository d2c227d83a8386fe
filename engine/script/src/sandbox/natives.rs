//! What the engine's own Lua gets from Rust. Packs cannot reach it.

use std::rc::Rc;

use mlua::{Function, Lua, Table, Value};
use starloom_pack::Hash;

use super::fault::{self, Cause, Fault};
use super::libraries::Libraries;
use super::messages::{key_name, names_in, suggestion};
use super::{Mark, Meter, PRELUDE, caller, is_plain, is_sealed, seal, split_file, unlimited, whole_id};
use crate::compile::{DECLARE, LENGTH, LOOP};
use crate::limits;

pub(super) fn natives(lua: &Lua, meter: &Rc<Meter>, libraries: &Rc<Libraries>) -> mlua::Result<Table> {
    let natives = lua.create_table_from([("LOOP", LOOP), ("LENGTH", LENGTH), ("DECLARE", DECLARE)])?;
    natives.set("ENTITY", Mark::Entity.key())?;
    natives.set("CONTENTS", Mark::Contents.key())?;
    natives.set("HIDDEN", Mark::Hidden.key())?;
    // The hidden metatable of `agent.params`, which a match fills in.
    natives.set("PARAMS", lua.create_table()?)?;
    natives.set("KEY_HEAP", Mark::KeyHeap.key())?;
    natives.set("LINE_BYTES", 4 * limits::LINE_LENGTH)?;
    let (charging, counting, catching) = (meter.clone(), meter.clone(), meter.clone());
    natives.set("charge", lua.create_function(move |lua, steps: f64| charging.charge(lua, steps as u64))?)?;
    natives.set("call_number", lua.create_function(move |_, ()| Ok(counting.call_number() as f64))?)?;
    natives.set("caught", lua.create_function(move |lua, problem| caught(lua, &catching, problem))?)?;
    let (asking, lending) = (meter.clone(), meter.clone());
    natives.set("is_top_level", lua.create_function(move |_, ()| Ok(asking.is_top_level()))?)?;
    let lend = move |_: &Lua, (table, metatable)| lending.key_heaps.lend(table, metatable);
    natives.set("lend_metatable", lua.create_function(lend)?)?;
    let place_of = |_: &Lua, function: Function| {
        let info = function.info();
        Ok(format!("{:?}:{:?}:{:?}", info.source, info.line_defined, info.name))
    };
    natives.set("place_of", lua.create_function(place_of)?)?;
    natives.set("function_name", lua.create_function(|_, function: Function| Ok(function.info().name))?)?;
    let metatable_of = |_: &Lua, table: Table| Ok(if is_plain(&table) { None } else { table.metatable() });
    natives.set("metatable_of", lua.create_function(metatable_of)?)?;
    natives.set("is_sealed", lua.create_function(|_, table: Table| Ok(is_sealed(&table)))?)?;
    let digest = |_: &Lua, text: mlua::LuaString| Ok(format!("{:.16}", Hash::of(&text.as_bytes())));
    natives.set("digest", lua.create_function(digest)?)?;
    // The engine's closures whose state is a top level's.
    let iterators = lua.create_table()?;
    iterators.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
    natives.set("iterators", iterators)?;
    let metafield = |lua: &Lua, (table, name): (Table, Value)| match unlimited(lua, || Ok(table.metatable())) {
        Some(metatable) => metatable.raw_get(name),
        None => Ok(Value::Nil),
    };
    natives.set("metafield", lua.create_function(metafield)?)?;
    natives.set("seal", lua.create_function(|_, (table, metatable)| seal(&table, &metatable).map(|()| table))?)?;
    natives.set("unknown", lua.create_function(|_, member| Err::<(), _>(unknown_member(member)))?)?;
    let (probing, assigning) = (libraries.clone(), libraries.clone());
    natives.set(
        "probe",
        lua.create_function(move |lua, member: (_, Value, _)| {
            probing.probe(lua, &member.1.clone(), unknown_member(member))
        })?,
    )?;
    natives.set("assign_global", lua.create_function(move |lua, (key, value)| assigning.assign(lua, key, value))?)?;
    let pack_id = |lua: &Lua, id: Value| {
        let id = id.as_string().ok_or_else(|| mlua::Error::runtime("`pack.id` takes a string"))?.to_string_lossy();
        let (file, _) = caller(lua)?;
        Ok(whole_id(&id, || split_file(file.as_str()).0))
    };
    natives.set("whole_id", lua.create_function(pack_id)?)?;
    Ok(natives)
}

fn unknown_member((owner, key, fields): (String, Value, Table)) -> mlua::Error {
    let name = key_name(&key);
    mlua::Error::runtime(format!("{owner} has no `{name}`{}", suggestion(&name, names_in(&fields))))
}

/// What `pcall` gives a script for an error. Running out of memory is an overrun, and so is not caught.
fn caught(lua: &Lua, meter: &Meter, problem: Value) -> mlua::Result<Value> {
    // Unwinding is slow beside a step.
    meter.charge(lua, 100)?;
    let gate = meter.gate.borrow().clone();
    if gate.is_shut.get() && (problem.is_string() || problem.is_error()) {
        gate.note_error(&problem.to_string().unwrap_or_default());
    }
    let message = match &problem {
        Value::Error(error) => Fault::from_error(error),
        Value::String(text) => match text.to_str().as_deref() {
            Ok("not enough memory") => Fault::overrun(Cause::Memory, ""),
            Ok(text) if text.starts_with(PRELUDE) => Fault::new(fault::without_prelude(text)),
            _ => return Ok(problem),
        },
        _ => return Ok(problem),
    };
    match message.cause {
        Cause::Memory => Err(meter.stop(lua, Cause::Memory)),
        _ => lua.create_string(message.message).map(Value::String),
    }
}
