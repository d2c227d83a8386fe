//! Makes a file's top-level locals last as `memory` does.
//!
//! Code is never saved. A top level is run again, and `naming.luau` gives what it makes the same names as before, or
//! `moves.luau` finds where an edit has moved them. Then `changes.luau` writes back only what play had changed.
//! `locals.luau` sees to when. None of it runs in a tick, unless a file or a definition is first needed there.

mod upvalues;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};
use rustc_hash::FxHashMap;
use starloom_behavior::Kind;
use starloom_kinds::Id;

use super::key_heap::set_metatable;
use super::{Mark, Prelude, Sandbox, prelude, split_file};
use crate::tree::Spec;

static CAPTURES: Prelude = prelude!("captures.luau");
static NAMING: Prelude = prelude!("naming.luau");
static MOVES: Prelude = prelude!("moves.luau");
static CHANGES: Prelude = prelude!("changes.luau");
static DEFINITIONS: Prelude = prelude!("definitions.luau");
static LOCALS: Prelude = prelude!("locals.luau");

/// The text of each file that has run.
type Texts = Rc<RefCell<FxHashMap<Id, Arc<str>>>>;

/// A VM's record of what its top levels have made. A trial run has none.
pub(crate) struct Locals {
    /// The functions of `locals.luau`.
    pub api: Table,
    /// The name of each table and function that a top level has made.
    pub names: Table,
    pub(super) texts: Texts,
    pack: Id,
}

impl Locals {
    pub fn new(sandbox: &Sandbox, pack: Id) -> mlua::Result<Self> {
        let (natives, texts) = (&sandbox.natives, Texts::default());
        add_natives(&sandbox.lua, natives, texts.clone())?;
        let captures: Table = sandbox.prelude(&CAPTURES)?.call(natives)?;
        let naming: Table = sandbox.prelude(&NAMING)?.call((natives, captures))?;
        let part = |prelude: &Prelude| sandbox.prelude(prelude)?.call::<Table>((natives, &naming));
        let (moves, changes, definitions) = (part(&MOVES)?, part(&CHANGES)?, part(&DEFINITIONS)?);
        let api: Table =
            sandbox.prelude(&LOCALS)?.call((natives, naming, moves, changes, definitions, sandbox.lua.globals()))?;
        sandbox.hooks.raw_set("declare", api.raw_get::<Function>("declare")?)?;
        Ok(Self { names: api.raw_get("name_of")?, api, texts, pack })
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
        self.call_free(&self.locals.as_ref()?.api.raw_get(name).ok()?, arguments)
    }
}

/// The pack's file that a function is in, unless it is one of the engine's.
fn file_of(function: &Function) -> Option<String> {
    Some(function.info().source?.strip_prefix('=').filter(|name| name.contains(':'))?.to_owned())
}

/// The line on which a function starts, and those after it that are indented further.
fn source_of(function: &Function, texts: &Texts) -> Option<String> {
    let text = texts.borrow().get(&Id::from(&file_of(function)?))?.clone();
    let mut lines = text.lines().skip(function.info().line_defined?.saturating_sub(1));
    let (first, indent) = (lines.next()?, |line: &str| line.len() - line.trim_start().len());
    let body = lines.take_while(|line| line.trim().is_empty() || indent(line) > indent(first));
    Some([first].into_iter().chain(body).map(|line| line.trim().trim_end_matches(',')).collect())
}

fn add_natives(lua: &Lua, natives: &Table, texts: Texts) -> mlua::Result<()> {
    natives.set("NODE", Mark::Node.key())?;
    upvalues::install(lua, natives)?;
    natives.set("file_of", lua.create_function(|_, function: Function| Ok(file_of(&function)))?)?;
    natives.set("source_of", lua.create_function(move |_, function: Function| Ok(source_of(&function, &texts)))?)?;
    natives.set("set_metatable", lua.create_function(|_, (table, metatable)| set_metatable(&table, metatable))?)?;
    let set_frozen = |_: &Lua, (table, is_frozen): (Table, bool)| {
        table.set_readonly(is_frozen);
        Ok(())
    };
    natives.set("set_frozen", lua.create_function(set_frozen)?)?;
    // Also whether the name is part of what the node is, and so cannot be given or taken away by an edit.
    let node_name = |_: &Lua, node: Value| {
        let is_essential = |spec: &Spec| matches!(spec.kind, Kind::Action | Kind::Condition);
        Ok(Spec::of(&node).map_or((None, false), |spec| (spec.name.clone(), is_essential(&spec))))
    };
    natives.set("node_name", lua.create_function(node_name)?)
}
