//! Makes a file's top-level locals last as `memory` does.
//!
//! Code is never saved. A top level is run again, and `naming.luau` gives what it makes the same names as before. Then
//! `changes.luau` writes back only what play had changed. `locals.luau` sees to when. None of it runs in a tick, unless
//! a file is first needed there.

mod upvalues;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};
use starloom_kinds::Id;
use starloom_pack::Hash;

use super::key_heap::set_metatable;
use super::{CallLimits, Mark, Prelude, Sandbox, is_plain, prelude, split_file, try_unlimited};
use crate::tree::Spec;

static NAMING: Prelude = prelude!("naming.luau");
static CHANGES: Prelude = prelude!("changes.luau");
static LOCALS: Prelude = prelude!("locals.luau");

/// A VM's record of what its top levels have made. A trial run has none.
pub(crate) struct Locals {
    /// The functions of `locals.luau`.
    pub api: Table,
    /// The name of each table and function that a top level has made.
    pub names: Table,
    pack: Id,
}

impl Locals {
    pub fn new(sandbox: &Sandbox, pack: Id) -> mlua::Result<Self> {
        let natives = natives(&sandbox.lua)?;
        let naming: Table = sandbox.prelude(&NAMING)?.call(&natives)?;
        let changes: Table = sandbox.prelude(&CHANGES)?.call((&natives, &naming))?;
        let api: Table = sandbox.prelude(&LOCALS)?.call((natives, naming, changes, sandbox.lua.globals()))?;
        Ok(Self { names: api.raw_get("name_of")?, api, pack })
    }

    /// A file as a save names it: without its pack if that is the VM's own, which may be renamed.
    pub fn short_name<'a>(&self, file: &'a str) -> &'a str {
        let (pack, path) = split_file(file);
        if self.pack == pack { path } else { file }
    }
}

impl Sandbox {
    /// Calls a function of `locals.luau`, at no cost to the pack. It fails only on changes from a forged save.
    pub fn call_locals<R: FromLuaMulti>(&self, name: &str, arguments: impl IntoLuaMulti) -> Option<R> {
        let function: Function = self.locals.as_ref()?.api.raw_get(name).ok()?;
        self.meter.run(&self.lua, CallLimits::FREE, || try_unlimited(&self.lua, || function.call(arguments))).ok()
    }
}

fn natives(lua: &Lua) -> mlua::Result<Table> {
    let natives = lua.create_table_from([("NODE", Mark::Node.key())])?;
    upvalues::install(lua, &natives)?;
    let file_of = |_: &Lua, function: Function| {
        let source = function.info().source;
        Ok(source.and_then(|name| Some(name.strip_prefix('=').filter(|name| name.contains(':'))?.to_owned())))
    };
    natives.set("file_of", lua.create_function(file_of)?)?;
    natives.set("function_name", lua.create_function(|_, function: Function| Ok(function.info().name))?)?;
    let metatable_of = |_: &Lua, table: Table| Ok(if is_plain(&table) { None } else { table.metatable() });
    natives.set("metatable_of", lua.create_function(metatable_of)?)?;
    natives.set("set_metatable", lua.create_function(|_, (table, metatable)| set_metatable(&table, metatable))?)?;
    let set_frozen = |_: &Lua, (table, is_frozen): (Table, bool)| {
        table.set_readonly(is_frozen);
        Ok(())
    };
    natives.set("set_frozen", lua.create_function(set_frozen)?)?;
    let digest = |_: &Lua, text: mlua::LuaString| Ok(format!("{:.16}", Hash::of(&text.as_bytes())));
    natives.set("digest", lua.create_function(digest)?)?;
    let node_name = |_: &Lua, node: Value| Ok(Spec::of(&node).and_then(|spec| spec.name.clone()));
    natives.set("node_name", lua.create_function(node_name)?)?;
    Ok(natives)
}
