//! One pack's VM in a match: its `game`, its handles on entities, its random streams, and calling into it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use mlua::{Function, IntoLua, Table, Value};
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Id};
use starloom_pack::Hash;

use super::Shared;
use super::bindings::{self, Metatables};
use super::budget::Account;
use super::definitions::Definitions;
use super::link::Link;
use super::misspelt_params::MisspeltParams;
use super::{globals, write_hooks};
use crate::copy::Writer;
use crate::sandbox::{CallLimits, Fault, Locals, Mark, Sandbox, seal, try_unlimited, unlimited};
use crate::tree::{STATUSES, TICK_RATE};
use crate::{Data, limits};

pub(crate) struct Vm {
    pub pack: Id,
    pub account: Rc<Account>,
    pub game: Table,
    /// Empty until it is [first needed](Self::storage).
    pub(super) storage: RefCell<Table>,
    /// The handles on entities that exist, by id. They hold the entities' `memory`.
    pub handles: Table,
    /// The handles on entities that are gone, held weakly: they have no state, only an identity.
    gone: Table,
    /// Each `entity.stats` by its entity's id, held weakly for the same reason.
    pub stat_views: Table,
    pub(super) metatables: Metatables,
    /// `game.params` while a mode's or rule's handler runs.
    pub params: RefCell<Option<Table>>,
    /// What it is otherwise, once that has been read.
    pub mode_params: RefCell<Option<Table>>,
    pub(super) misspelt_params: MisspeltParams,
    pub(super) definitions: RefCell<Definitions>,
    /// How many numbers each entity's stream has given. The pack's own is that of entity 0.
    pub streams: RefCell<FxHashMap<EntityId, u64>>,
    stream_seed: u64,
    /// The strings of [`STATUSES`], which Luau interns, so that a result is recognized by its address.
    pub statuses: [(mlua::LuaString, *const std::ffi::c_void); 3],
    /// What `reads.luau` returns, once an expression has needed it.
    pub(super) reads: OnceCell<Function>,
    pub sandbox: Sandbox,
}

impl Vm {
    pub fn new(shared: &Shared, pack: Id) -> Rc<Self> {
        let vm = Rc::new_cyclic(|this| {
            let link = Link { shared: shared.this.clone(), vm: this.clone() };
            let sandbox = Sandbox::with_hooks(|lua, hooks| globals::install(lua, hooks, &link));
            sandbox.meter.time_limit.set(shared.time_limit());
            sandbox.meter.gate.replace(shared.gate.clone());
            unlimited(&sandbox.lua.clone(), || Self::build(shared, pack, sandbox, &link))
        });
        vm.set_tick(shared.tick());
        vm
    }

    fn build(shared: &Shared, pack: Id, mut sandbox: Sandbox, link: &Link) -> mlua::Result<Self> {
        if shared.write_log.is_some() {
            sandbox.logs_writes = true;
            write_hooks::install(&sandbox, link)?;
        }
        sandbox.locals = Some(Locals::new(&sandbox, pack)?);
        let lua = &sandbox.lua;
        let (game, gone, stat_views) = (lua.create_table()?, lua.create_table()?, lua.create_table()?);
        for weak in [&gone, &stat_views] {
            weak.set_metatable(Some(lua.create_table_from([("__mode", "v")])?))?;
        }
        game.raw_set(Mark::Game.key(), true)?;
        sandbox.call_locals::<()>("name_game", &game);
        game.raw_set("memory", lua.create_table()?)?;
        let status = |name| lua.create_string(name).map(|text| (text.clone(), text.to_pointer()));
        let seed = Hash::of_parts([&shared.seed.to_le_bytes(), pack.as_bytes()]).0;
        Ok(Self {
            pack,
            account: shared.budgets.account(pack),
            metatables: bindings::install(&sandbox, &game, &shared.members, link)?,
            game,
            storage: RefCell::new(lua.create_table()?),
            handles: lua.create_table()?,
            gone,
            stat_views,
            params: RefCell::default(),
            mode_params: RefCell::default(),
            misspelt_params: MisspeltParams::new(&sandbox, link)?,
            definitions: RefCell::default(),
            streams: RefCell::default(),
            stream_seed: u64::from_le_bytes(std::array::from_fn(|index| seed[index])),
            statuses: [status(STATUSES[0])?, status(STATUSES[1])?, status(STATUSES[2])?],
            reads: OnceCell::new(),
            sandbox,
        })
    }

    /// Does the engine's own work in the VM, outside the pack's memory limit.
    pub fn engine<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> T {
        unlimited(&self.sandbox.lua, work)
    }

    /// Sets a plain field of `game` or of a handle, which scripts cannot.
    pub fn set_field(&self, table: &Table, key: &str, value: impl IntoLua) {
        table.set_readonly(false);
        self.engine(|| table.raw_set(key, value));
        table.set_readonly(true);
    }

    pub fn set_tick(&self, tick: u64) {
        self.sandbox.meter.begin_tick();
        self.set_field(&self.game, "tick", tick as f64);
        self.set_field(&self.game, "time", tick as f64 / TICK_RATE);
    }

    /// The one table that stands for an entity in this VM.
    pub fn handle(&self, shared: &Shared, entity: EntityId) -> mlua::Result<Table> {
        let id = entity.0 as f64;
        if let Some(handle) = self.handles.raw_get(id)? {
            return Ok(handle);
        } else if let Some(handle) = self.gone.raw_get(id)? {
            return Ok(handle);
        }
        let lua = &self.sandbox.lua;
        // With `params`, four fields. A fifth would double its size, and a crowd's tick is bound by memory.
        let handle = lua.create_table_with_capacity(0, 4)?;
        let exists = shared.host.borrow().exists(entity);
        // The first key in is sure of its own slot, where Luau looks first.
        if exists {
            let memory = lua.create_table()?;
            shared.expose(self.pack, &memory);
            handle.raw_set("memory", memory)?;
        }
        handle.raw_set("id", id)?;
        handle.raw_set(Mark::Entity.key(), id)?;
        seal(&handle, &self.metatables.entity)?;
        if exists { &self.handles } else { &self.gone }.raw_set(id, &handle)?;
        Ok(handle)
    }

    /// Drops what the pack keeps on an entity that is gone for good.
    pub fn forget(&self, entity: EntityId) {
        self.streams.borrow_mut().remove(&entity);
        let id = entity.0 as f64;
        let Ok(Some(handle)) = self.handles.raw_get::<Option<Table>>(id) else { return };
        self.set_field(&handle, "memory", Value::Nil);
        self.engine(|| self.handles.raw_set(id, Value::Nil).and_then(|()| self.gone.raw_set(id, handle)));
    }

    #[inline]
    pub fn write(&self, shared: &Shared, data: &Data, frozen: bool) -> mlua::Result<Value> {
        let lua = &self.sandbox.lua;
        let write = || Writer { lua, entity: &|entity| self.handle(shared, entity), frozen }.write(data);
        // Under a limit, mlua makes a protected call for each string and field. Half of it is room for any copy.
        let allocates = matches!(data, Data::Text(_) | Data::Table(_));
        if allocates && lua.used_memory() < limits::MEMORY / 2 { try_unlimited(lua, write) } else { write() }
    }

    /// A read-only copy of params.
    pub fn params_table(&self, shared: &Shared, params: &Data) -> Table {
        let value = self.engine(|| self.write(shared, params, true));
        value.as_table().cloned().unwrap_or_else(|| self.params_table(shared, &Data::table()))
    }

    /// The next number from 0 up to 1 in the stream of this pack and the thinking entity. It is SplitMix64, which
    /// needs no state but a count.
    pub fn random(&self, shared: &Shared) -> f64 {
        const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
        fn mix(mut bits: u64) -> u64 {
            bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ (bits >> 31)
        }
        let (entity, mut streams) = (shared.running_agent.get().entity, self.streams.borrow_mut());
        let drawn = streams.entry(entity).or_default();
        *drawn = drawn.wrapping_add(1);
        let start = mix(self.stream_seed.wrapping_add(entity.0.wrapping_mul(GAMMA)));
        (mix(start.wrapping_add(drawn.wrapping_mul(GAMMA))) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Runs `body`, which calls `function`, at the cost of `payer`, unless that or `script` is suspended. A fault is
    /// reported, and gives nothing.
    #[inline]
    pub fn guard<T>(
        &self,
        shared: &Shared,
        payer: &Account,
        script: Id,
        function: &Function,
        body: impl FnOnce() -> mlua::Result<T>,
    ) -> Option<T> {
        let (call, stop_at) = shared.watchdog.admit(payer.pack, script)?;
        if shared.budgets.is_alert.get() && (payer.is_suspended() || self.account.is_suspended()) {
            return None;
        }
        if shared.call_depth.get() == 0 {
            shared.call_bill.open(payer.pack);
        }
        let lap = shared.stopwatch.start();
        let result = self.sandbox.meter.run(&self.sandbox.lua, CallLimits { stop_at, ..CallLimits::CALL }, body);
        lap.into_iter().for_each(|lap| shared.stopwatch.stop(self.pack, lap));
        let steps = self.sandbox.meter.spent().min(limits::STEPS);
        let result = result.map_err(|fault| self.fail(shared, payer.pack, script, function, *fault, call)).ok();
        shared.settle_call(payer, steps, script, function);
        result
    }

    #[cold]
    fn fail(&self, shared: &Shared, payer: Id, script: Id, function: &Function, mut fault: Fault, call: u64) {
        if shared.gate.is_shut.get() {
            shared.gate.note_error(&fault.message);
            return shared.fault(&mut fault, script, call);
        }
        let is_crowded = shared.settle_fault(&mut fault, self.sandbox.meter.spent().min(limits::STEPS), script);
        fault.or_in(function);
        shared.fault(&mut fault, script, call);
        if fault.is_overrun() && !is_crowded && shared.watchdog.count_overrun(payer, script, &*shared.content()) {
            let line = fault.frames.iter().find(|frame| script == frame.file.as_str()).and_then(|frame| frame.line);
            shared.report_suspended(payer, script, line);
        }
    }
}
