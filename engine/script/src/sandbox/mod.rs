//! A Luau VM that a stranger's code can run in.
//!
//! The three Lua files here run once in Luau's stock globals, and build the frozen globals that packs get instead.
//! A sandbox knows nothing of matches: `print`, `content` and the like lead to [`Sandbox::hooks`].

mod fault;
mod meter;
mod modules;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::chunk::ChunkMode;
use mlua::{Function, LightUserData, Lua, LuaOptions, StdLib, Table, Value, VmState};
use starloom_kinds::Id;
use starloom_pack::nearest;

pub(crate) use self::fault::{Cause, Fault, place, return_line};
pub(crate) use self::meter::{Meter, Terms};
pub(crate) use self::modules::is_lua;
use crate::compile::{LENGTH, LOOP, compiler};
use crate::limits;

/// The chunk name of the engine's own Lua. A pack's files have a colon in theirs.
const PRELUDE: &str = "starloom";

/// Keys that scripts can neither make nor find, which mark the engine's own tables.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// Holds an entity's id.
    Entity = 1,
    /// Holds a tree node's description.
    Node,
    /// Is on a table that gives a copy of its fields when called.
    Contents,
    /// Is on `game`.
    Game,
}

impl Mark {
    pub fn key(self) -> LightUserData {
        LightUserData(std::ptr::without_provenance_mut(self as usize))
    }
}

/// One of the engine's own Lua files, compiled once for all VMs.
pub(crate) struct Prelude(pub LazyLock<Vec<u8>>);

macro_rules! prelude {
    ($path:literal) => {
        $crate::sandbox::Prelude(std::sync::LazyLock::new(|| $crate::sandbox::compile_prelude(include_str!($path))))
    };
}
pub(crate) use prelude;

pub(crate) fn compile_prelude(source: &str) -> Vec<u8> {
    compiler().compile(source).expect("the engine's own Lua compiles")
}

static ORDER: Prelude = prelude!("order.luau");
static LIBRARY: Prelude = prelude!("library.luau");
static GLOBALS: Prelude = prelude!("globals.luau");

pub(crate) struct Sandbox {
    modules: RefCell<modules::Modules>,
    /// The functions behind `print`, `require`, `math.random`, `content`, `packs`, `settings` and unknown globals.
    /// Until replaced, they are those of a trial run.
    pub hooks: Table,
    /// What the engine's own Lua gets from Rust.
    pub natives: Table,
    stock: Table,
    pub meter: Rc<Meter>,
    pub lua: Lua,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::build().expect("a new VM has no limits to run into")
    }

    fn build() -> mlua::Result<Self> {
        let libraries = StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH | StdLib::VECTOR;
        let lua = Lua::new_with(libraries | StdLib::COROUTINE, LuaOptions::default())?;
        let (meter, stock) = (Rc::new(Meter::new()), lua.globals());
        stock.set_safeenv(true);
        let (hooks, natives) = (trial_hooks(&lua)?, natives(&lua, &meter)?);
        let sandbox = Self { modules: RefCell::default(), hooks, natives, stock, meter, lua };
        let Self { lua, natives, hooks, stock, meter, .. } = &sandbox;
        let order: Table = sandbox.prelude(&ORDER)?.call(natives)?;
        let library: Table = sandbox.prelude(&LIBRARY)?.call((natives, &order))?;
        let bt = crate::tree::builders(lua, meter)?;
        let globals: Table = sandbox.prelude(&GLOBALS)?.call((natives, order, library, hooks, bt, stock))?;
        globals.set_safeenv(true);
        lua.set_globals(globals)?;
        let meter = meter.clone();
        lua.set_interrupt(move |lua| meter.charge(lua, 1).map(|()| VmState::Continue));
        lua.set_memory_limit(limits::MEMORY)?;
        Ok(sandbox)
    }

    /// One of the engine's own files as a function, which sees Luau's stock globals.
    pub fn prelude(&self, prelude: &Prelude) -> mlua::Result<Function> {
        let chunk = self.lua.load(prelude.0.as_slice()).set_name(format!("={PRELUDE}")).set_mode(ChunkMode::Binary);
        chunk.set_environment(self.stock.clone()).into_function()
    }

    pub fn charge(&self, steps: u64) -> mlua::Result<()> {
        self.meter.charge(&self.lua, steps)
    }
}

/// Does the engine's own work in a VM, which must succeed even when the pack has used up its memory.
pub(crate) fn unlimited<T>(lua: &Lua, work: impl FnOnce() -> mlua::Result<T>) -> T {
    let attempt = || {
        let limit = lua.set_memory_limit(0)?;
        let result = work();
        lua.set_memory_limit(limit)?;
        result
    };
    attempt().expect("only the memory limit makes the engine's own work fail")
}

/// The pack and the path of `pack:path`.
pub(crate) fn split_file(file: &str) -> (&str, &str) {
    file.split_once(':').unwrap_or(("", file))
}

/// The pack's file, and the line in it, from which the running Rust function was reached.
pub(crate) fn caller(lua: &Lua) -> mlua::Result<(Id, u32)> {
    let place = |level| {
        lua.inspect_stack(level, |debug| {
            let source = debug.source().source?;
            let file = source.strip_prefix('=').filter(|name| name.contains(':'))?;
            Some((Id::from(file), debug.current_line().unwrap_or(1) as u32))
        })
    };
    (1..).map_while(place).flatten().next().ok_or_else(|| mlua::Error::runtime("this must be called from a script"))
}

/// A bare id or path as one of `pack`'s. A whole one stays as it is.
pub(crate) fn whole_id(id: &str, pack: impl FnOnce() -> &'static str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("{}:{id}", pack()) }
}

/// `; did you mean ...?`, if one of the candidates is near.
pub(crate) fn suggestion<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map(|meant| format!("; did you mean `{}`?", meant.as_ref())).unwrap_or_default()
}

/// A [`suggestion`], or where no candidate is near, `otherwise`.
pub(crate) fn advice<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>, otherwise: &str) -> String {
    Some(suggestion(name, candidates)).filter(|meant| !meant.is_empty()).unwrap_or_else(|| format!("; {otherwise}"))
}

/// A key as a message shows it.
pub(crate) fn key_name(key: &Value) -> String {
    match key {
        Value::String(text) => String::from_utf8_lossy(&text.as_bytes()).chars().take(100).collect(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Boolean(value) => value.to_string(),
        other => other.type_name().to_owned(),
    }
}

/// What a value is, for a message: "a number", "nil".
pub(crate) fn kind_of(value: &Value) -> &'static str {
    let is = |table: &Table, mark: Mark| table.raw_get::<bool>(mark.key()).unwrap_or(false);
    match value {
        Value::Nil => "nil",
        Value::Boolean(_) => "a boolean",
        Value::Integer(_) | Value::Number(_) => "a number",
        Value::Vector(_) => "a vector",
        Value::String(_) => "a string",
        Value::Function(_) => "a function",
        Value::Table(table) if !table.has_metatable() => "a table",
        Value::Table(table) if is(table, Mark::Entity) => "an entity",
        Value::Table(table) if is(table, Mark::Node) => "a tree node",
        Value::Table(table) if is(table, Mark::Game) => "the game",
        Value::Table(table) if is(table, Mark::Contents) => "a view of the engine's data",
        Value::Table(_) => "a table with a metatable",
        _ => "a value of the engine's",
    }
}

/// Freezes a table under a metatable that scripts can neither read nor replace.
pub(crate) fn seal(table: &Table, metatable: &Table) -> mlua::Result<()> {
    if !metatable.is_readonly() {
        metatable.raw_set("__metatable", "locked")?;
        metatable.set_readonly(true);
    }
    table.set_metatable(Some(metatable.clone()))?;
    table.set_readonly(true);
    Ok(())
}

/// The error for reaching the match from a file's top level.
pub(crate) fn top_level_error(what: &str) -> mlua::Error {
    mlua::Error::runtime(format!(
        "a file's top level cannot use `{what}`, because it runs anew on reload; use it in a function"
    ))
}

/// The hooks that reach the match, with the names that scripts know them by.
pub(crate) const MATCH_HOOKS: [(&str, &str); 5] =
    [("random", "math.random"), ("get", "content"), ("list", "content"), ("packs", "packs"), ("settings", "settings")];

fn trial_hooks(lua: &Lua) -> mlua::Result<Table> {
    let hooks = lua.create_table()?;
    for (hook, name) in MATCH_HOOKS {
        hooks.set(hook, lua.create_function(move |_, ()| Err::<(), _>(top_level_error(name)))?)?;
    }
    hooks.set("print", lua.create_function(|_, ()| Ok(()))?)?;
    hooks.set("global", lua.create_function(|_, (key, globals)| Err::<(), _>(unknown_global(&key, &globals)))?)?;
    Ok(hooks)
}

pub(crate) fn unknown_global(key: &Value, globals: &Table) -> mlua::Error {
    let name = key_name(key);
    let advice = match name.as_str() {
        "os" => "; scripts have no clock but `game.time`".to_owned(),
        "coroutine" => "; scripts have no coroutines, so keep your place in `memory` or in a tree".to_owned(),
        "game" | "agent" => "; it is the first argument of your function".to_owned(),
        "io" | "debug" | "package" | "load" | "loadstring" | "dofile" | "getfenv" | "setfenv" | "_G" | "buffer"
        | "collectgarbage" | "gcinfo" | "newproxy" => "; the sandbox leaves it out".to_owned(),
        _ => suggestion(&name, names_in(globals)),
    };
    mlua::Error::runtime(format!("there is no `{name}`{advice}"))
}

fn names_in(table: &Table) -> Vec<String> {
    let keys = table.pairs::<Value, Value>().flatten().map(|(key, _)| key);
    keys.filter(Value::is_string).map(|key| key_name(&key)).collect()
}

fn natives(lua: &Lua, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let natives = lua.create_table_from([("LOOP", LOOP), ("LENGTH", LENGTH)])?;
    natives.set("ENTITY", Mark::Entity.key())?;
    natives.set("CONTENTS", Mark::Contents.key())?;
    natives.set("LINE_BYTES", 4 * limits::LINE_LENGTH)?;
    let (charging, counting, catching) = (meter.clone(), meter.clone(), meter.clone());
    natives.set("charge", lua.create_function(move |lua, steps: f64| charging.charge(lua, steps as u64))?)?;
    natives.set("call_number", lua.create_function(move |_, ()| Ok(counting.call_number() as f64))?)?;
    natives.set("caught", lua.create_function(move |lua, problem| caught(lua, &catching, problem))?)?;
    let metafield = |lua: &Lua, (table, name): (Table, Value)| match unlimited(lua, || Ok(table.metatable())) {
        Some(metatable) => metatable.raw_get(name),
        None => Ok(Value::Nil),
    };
    natives.set("metafield", lua.create_function(metafield)?)?;
    natives.set("seal", lua.create_function(|_, (table, metatable)| seal(&table, &metatable).map(|()| table))?)?;
    let unknown = |_: &Lua, (owner, key, fields): (String, Value, Table)| {
        let name = key_name(&key);
        let advice = suggestion(&name, names_in(&fields));
        Err::<(), _>(mlua::Error::runtime(format!("{owner} has no `{name}`{advice}")))
    };
    natives.set("unknown", lua.create_function(unknown)?)?;
    let pack_id = |lua: &Lua, id: Value| {
        let id = id.as_string().ok_or_else(|| mlua::Error::runtime("`pack.id` takes a string"))?.to_string_lossy();
        let (file, _) = caller(lua)?;
        Ok(whole_id(&id, || split_file(file.as_str()).0))
    };
    natives.set("whole_id", lua.create_function(pack_id)?)?;
    Ok(natives)
}

/// What `pcall` gives a script for an error. Running out of memory is an overrun, and so is not caught.
fn caught(lua: &Lua, meter: &Meter, problem: Value) -> mlua::Result<Value> {
    // Unwinding is slow beside a step.
    meter.charge(lua, 100)?;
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
