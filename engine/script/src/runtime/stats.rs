//! `entity.stats`: a view of values that the host keeps.

use mlua::{Lua, Table, Value};

use super::link::{Link, refuse};
use crate::sandbox::{Mark, seal};
use crate::{Call, Data};

/// An entity's view. It costs the same steps whether it has been kept or is made.
pub(super) fn view(call: &Call) -> mlua::Result<Value> {
    let (vm, id) = (call.vm, call.entity().map_err(refuse)?.0 as f64);
    if let kept @ Value::Table(_) = vm.stat_views.raw_get(id)? {
        return Ok(kept);
    }
    let view = vm.sandbox.lua.create_table_from([(Mark::Contents.key(), id)])?;
    seal(&view, &vm.metatables.stats)?;
    vm.stat_views.raw_set(id, &view)?;
    Ok(Value::Table(view))
}

/// What the metatable of views calls.
pub(super) fn functions(lua: &Lua, link: &Link) -> mlua::Result<Table> {
    lua.create_table_from([
        ("get", link.indexer::<(Value,), 1>(lua, get)?),
        ("set", link.indexer::<(Value, Value), 2>(lua, set)?),
        ("all", link.getter(lua, all)?),
    ])
}

fn name(call: &Call) -> mlua::Result<String> {
    match call.read(&call.values[0]) {
        Ok(Data::Text(name)) => Ok(name),
        _ => Err(refuse("a stat's name must be a string")),
    }
}

fn get(call: &Call) -> mlua::Result<Value> {
    let (entity, name) = (call.entity().map_err(refuse)?, name(call)?);
    let value = call.shared.host.borrow().stat(entity, &name);
    call.write(&value, true)
}

fn set(call: &Call) -> mlua::Result<Value> {
    let (entity, name) = (call.entity().map_err(refuse)?, name(call)?);
    call.shared.gate.pass(|| format!("assign `stats.{name}`")).map_err(refuse)?;
    let set = call
        .read(&call.values[1])
        .and_then(|value| call.shared.host.borrow_mut().set_stat(call.payer(), entity, &name, value));
    set.map(|()| Value::Nil).map_err(|why| refuse(format!("stats.{name}: {why}")))
}

fn all(call: &Call) -> mlua::Result<Value> {
    let stats = call.shared.host.borrow().stats(call.entity().map_err(refuse)?);
    call.write(&if stats.is_nil() { Data::table() } else { stats }, true)
}
