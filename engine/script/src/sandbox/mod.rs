//! A Luau VM that a stranger's code can run in.
//!
//! The Lua files here run once in Luau's stock globals, and build the frozen globals that packs get instead.
//! A sandbox knows nothing of matches: `print`, `content` and the like lead to [`Sandbox::hooks`].

mod endless;
mod fault;
mod key_heap;
mod libraries;
mod locals;
mod messages;
mod meter;
mod modules;
mod natives;
mod stopwatch;
mod write_gate;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Lua, LuaOptions, StdLib, Table, VmState};
use starloom_kinds::Id;

pub use self::endless::EndlessScripts;
pub(crate) use self::fault::{Cause, Fault, Frame, place, return_line};
pub(crate) use self::key_heap::{is_plain, set_metatable};
use self::libraries::Libraries;
pub(crate) use self::locals::Locals;
pub(crate) use self::messages::{advice, key_name, kind_of, names_in, suggestion, top_level_error};
pub(crate) use self::meter::{CallLimits, Meter};
pub(crate) use self::modules::{Entry, is_lua};
pub(crate) use self::write_gate::WriteGate;
pub use self::write_gate::{ReadError, ReadErrorKind};
use crate::compile::prelude_compiler;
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
    /// Is on the metatable that holds a table's keys in order.
    KeyHeap,
    /// Is on a metatable that scripts cannot see, such as that one.
    Hidden,
    /// Is on the metatable of each of the engine's own tables.
    Sealed,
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
    // Inlining would leave calls out of a pack's stack traces, but these files are in none.
    prelude_compiler().set_optimization_level(2).compile(source).expect("the engine's own Lua compiles")
}

static VALUES: Prelude = prelude!("values.luau");
static KEY_HEAP: Prelude = prelude!("key_heap.luau");
static ORDER: Prelude = prelude!("order.luau");
static LIBRARY: Prelude = prelude!("library.luau");
static GLOBALS: Prelude = prelude!("globals.luau");

pub(crate) struct Sandbox {
    modules: RefCell<modules::Modules>,
    libraries: Rc<Libraries>,
    pub locals: Option<Locals>,
    /// Whether its scripts are to make their writes through the write log.
    pub logs_writes: bool,
    /// The functions behind `print`, `require`, `math.random`, `content`, `packs`, `settings` and unknown globals.
    /// Only `require`, `declare` and `global` can be replaced once the sandbox is built.
    pub hooks: Table,
    /// What the engine's own Lua gets from Rust.
    pub natives: Table,
    stock: Table,
    pub meter: Rc<Meter>,
    pub lua: Lua,
}

impl Sandbox {
    /// A sandbox for trial runs.
    pub fn new() -> Self {
        Self::with_hooks(|_, _| Ok(()))
    }

    /// A sandbox in which `install` has put its own hooks over those of a trial run.
    pub fn with_hooks(install: impl FnOnce(&Lua, &Table) -> mlua::Result<()>) -> Self {
        Self::build(install).expect("a new VM has no limits to run into")
    }

    fn build(install: impl FnOnce(&Lua, &Table) -> mlua::Result<()>) -> mlua::Result<Self> {
        let standard = StdLib::TABLE | StdLib::STRING | StdLib::UTF8 | StdLib::BIT | StdLib::MATH | StdLib::VECTOR;
        let lua = Lua::new_with(standard | StdLib::COROUTINE, LuaOptions::default())?;
        let (meter, libraries, stock) = (Rc::new(Meter::new()), Rc::default(), lua.globals());
        stock.set_safeenv(true);
        let (hooks, natives) = (trial_hooks(&lua, &libraries)?, natives::natives(&lua, &meter, &libraries)?);
        install(&lua, &hooks)?;
        let sandbox = Self {
            modules: RefCell::default(),
            libraries,
            locals: None,
            logs_writes: false,
            hooks,
            natives,
            stock,
            meter,
            lua,
        };
        let Self { lua, natives, hooks, stock, meter, .. } = &sandbox;
        let key_heap: Table = sandbox.prelude(&KEY_HEAP)?.call(natives)?;
        let values: Table = sandbox.prelude(&VALUES)?.call(natives)?;
        natives.set("values", &values)?;
        let order: Table = sandbox.prelude(&ORDER)?.call((natives, &key_heap, values))?;
        let library: Table = sandbox.prelude(&LIBRARY)?.call((natives, &order, key_heap))?;
        let bt = crate::tree::builders(lua, meter, natives)?;
        let globals: Table = sandbox.prelude(&GLOBALS)?.call((natives, order, library, hooks, bt, stock))?;
        globals.set_safeenv(true);
        lua.set_globals(globals)?;
        sandbox.count_steps();
        lua.set_memory_limit(limits::MEMORY)?;
        Ok(sandbox)
    }

    fn count_steps(&self) {
        let meter = self.meter.clone();
        self.lua.set_interrupt(move |lua| meter.charge(lua, 1).map(|()| VmState::Continue));
    }

    /// One of the engine's own files as a function, which sees Luau's stock globals.
    pub fn prelude(&self, prelude: &Prelude) -> mlua::Result<Function> {
        let chunk = self.lua.load(prelude.0.as_slice()).set_name(format!("={PRELUDE}")).set_mode(ChunkMode::Binary);
        // Luau binds a chunk's globals as it loads, to the VM's and not to those of the chunk's environment.
        let globals = self.lua.globals();
        self.lua.set_globals(self.stock.clone())?;
        let function = chunk.into_function();
        self.lua.set_globals(globals)?;
        function
    }

    /// A function of one of Luau's own libraries, which counts no steps.
    pub fn stock_function(&self, library: &str, name: &str) -> Function {
        unlimited(&self.lua, || self.stock.get::<Table>(library)?.get(name))
    }

    /// Calls a function of the engine's own Lua, at no cost to the pack.
    pub fn call_free<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Option<R> {
        // Counting its steps would take longer than the steps do.
        self.lua.remove_interrupt();
        let result =
            self.meter.run(&self.lua, CallLimits::FREE, || try_unlimited(&self.lua, || function.call(arguments)));
        self.count_steps();
        result.ok()
    }

    #[inline]
    pub fn charge(&self, steps: u64) -> mlua::Result<()> {
        self.meter.charge(&self.lua, steps)
    }
}

/// Does the engine's own work in a VM, which must succeed even when the pack has used up its memory.
pub(crate) fn unlimited<T>(lua: &Lua, work: impl FnOnce() -> mlua::Result<T>) -> T {
    try_unlimited(lua, work).expect("only the memory limit makes the engine's own work fail")
}

/// Lifts the memory limit for work that runs no script, and may fail for other reasons.
pub(crate) fn try_unlimited<T>(lua: &Lua, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
    let limit = lua.set_memory_limit(0)?;
    let result = work();
    lua.set_memory_limit(limit)?;
    result
}

/// The pack and the path of `pack:path`.
pub(crate) fn split_file(file: &str) -> (&str, &str) {
    file.split_once(':').unwrap_or(("", file))
}

/// The pack's file, and the line in it, from which the running Rust function was reached.
pub(crate) fn caller(lua: &Lua) -> mlua::Result<(Id, u32)> {
    callers(lua).next().ok_or_else(|| mlua::Error::runtime("this must be called from a script"))
}

/// The [`caller`], then the line that called that, and so on.
pub(crate) fn callers(lua: &Lua) -> impl Iterator<Item = (Id, u32)> {
    let place = |level| {
        lua.inspect_stack(level, |debug| {
            let source = debug.source().source?;
            let file = source.strip_prefix('=').filter(|name| name.contains(':'))?;
            Some((Id::from(file), debug.current_line().unwrap_or(1) as u32))
        })
    };
    (1..).map_while(place).flatten()
}

/// A bare id or path as one of `pack`'s. A whole one stays as it is.
pub(crate) fn whole_id(id: &str, pack: impl FnOnce() -> &'static str) -> String {
    if id.contains(':') { id.to_owned() } else { format!("{}:{id}", pack()) }
}

/// Freezes a table under a metatable that scripts can neither read nor replace.
pub(crate) fn seal(table: &Table, metatable: &Table) -> mlua::Result<()> {
    if !metatable.is_readonly() {
        metatable.raw_set("__metatable", "locked")?;
        metatable.raw_set(Mark::Sealed.key(), true)?;
        metatable.set_readonly(true);
    }
    table.set_metatable(Some(metatable.clone()))?;
    table.set_readonly(true);
    Ok(())
}

/// Whether a table is one of the engine's own, which [`seal`] has frozen.
pub(crate) fn is_sealed(table: &Table) -> bool {
    table.metatable().is_some_and(|metatable| metatable.raw_get(Mark::Sealed.key()).unwrap_or(false))
}

/// The hooks that reach the match, with the names that scripts know them by.
pub(crate) const MATCH_HOOKS: [(&str, &str); 6] = [
    ("random", "math.random"),
    ("get", "content"),
    ("list", "content"),
    ("resolve", "content"),
    ("packs", "packs"),
    ("settings", "settings"),
];

fn trial_hooks(lua: &Lua, libraries: &Rc<Libraries>) -> mlua::Result<Table> {
    let hooks = lua.create_table()?;
    for (hook, name) in MATCH_HOOKS {
        hooks.set(hook, lua.create_function(move |_, ()| Err::<(), _>(top_level_error(name)))?)?;
    }
    for hook in ["print", "declare"] {
        hooks.set(hook, lua.create_function(|_, ()| Ok(()))?)?;
    }
    let libraries = libraries.clone();
    hooks.set("global", lua.create_function(move |lua, (key, globals)| libraries.read(lua, &key, &globals))?)?;
    Ok(hooks)
}
