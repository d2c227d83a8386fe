//! The running mode and rules: calling their handlers and exports.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Function, MultiValue, Table, Value};
use rustc_hash::FxHashMap;
use starloom_kinds::{FreeTable, Id, ScriptFile};

use super::budget::Account;
use super::link::refuse;
use super::renames::current_event;
use super::starting::Key;
use super::{Shared, Vm};
use crate::copy::{COPY_SURCHARGE, Reader, writing_steps};
use crate::handlers::Handlers;
use crate::sandbox::{split_file, suggestion};
use crate::{Call, Data, limits};

pub(super) struct Program {
    kind: &'static str,
    id: Id,
    pub script: Id,
    pub version: String,
    params: Table,
    pub handlers: Handlers,
    /// Whether its top level ran, and gave only sound handlers.
    pub has_loaded: bool,
    /// False while its `start` has failed.
    pub has_started: Cell<bool>,
    vm: Rc<Vm>,
}

type Listeners = FxHashMap<String, Vec<(Rc<Program>, Function)>>;

/// The mode, then its rules in load order. Those whose definitions are absent are dormant, and are not here.
#[derive(Default)]
pub(crate) struct Programs {
    pub(super) all: Vec<Rc<Program>>,
    before: Listeners,
    on: Listeners,
}

impl Program {
    fn load(
        shared: &Shared,
        kind: &'static str,
        id: Id,
        script: Option<ScriptFile>,
        params: &FreeTable,
    ) -> Option<Self> {
        let (content, script) = (shared.content(), script?.0);
        let pack = content.pack(split_file(&script).0)?;
        let vm = shared.vm(pack.id().into());
        let (handlers, problems) = Handlers::load(&vm.sandbox, &*content, script);
        let has_loaded = problems.is_empty();
        problems.into_iter().for_each(|problem| shared.report(problem));
        let params = vm.params_table(shared, &params.into());
        let version = pack.version().to_string();
        Some(Self { kind, id, script, version, params, handlers, has_loaded, has_started: Cell::new(true), vm })
    }

    pub fn key(&self) -> Key {
        (self.kind.to_owned(), self.id.as_str().to_owned())
    }

    /// Runs `body`, which calls `function`, with this program's `game.params`.
    fn run<T>(
        &self,
        shared: &Shared,
        payer: &Account,
        function: &Function,
        body: impl FnOnce(&Vm) -> mlua::Result<T>,
    ) -> Option<T> {
        shared.backups.include(&self.vm);
        let outer = self.vm.params.replace(Some(self.params.clone()));
        let result = self.vm.guard(shared, payer, self.script, function, || body(&self.vm));
        self.vm.params.replace(outer);
        result
    }

    /// Calls a handler with `game` and a copy of `argument`, and says whether it ran to its end.
    pub fn handle(&self, shared: &Shared, function: &Function, argument: &Data) -> bool {
        let call = |vm: &Vm| function.call::<()>((&vm.game, hand_over(shared, vm, argument)?));
        self.run(shared, &self.vm.account, function, call).is_some()
    }
}

/// A copy of an event or an argument, which the receiver's budget pays for.
fn hand_over(shared: &Shared, vm: &Vm, data: &Data) -> mlua::Result<Value> {
    shared.call_bill.add(COPY_SURCHARGE * writing_steps(data));
    vm.write(shared, data, false)
}

impl Programs {
    pub fn load(shared: &Shared) -> Self {
        let (content, mode) = (shared.content(), shared.mode.get());
        let order: FxHashMap<_, _> = content.pack_ids().into_iter().zip(0..).collect();
        let mut rules = content.ids("rule");
        rules.sort_by_key(|id| (order.get(split_file(id).0).copied(), *id));
        let rule = |id| {
            let rule =
                content.rule(id).filter(|rule| rule.modes.is_empty() || rule.modes.iter().any(|to| to.id == mode))?;
            Program::load(shared, "rule", id, rule.script, &rule.params)
        };
        let first =
            content.mode(mode).and_then(|found| Program::load(shared, "mode", mode, found.script, &found.params));
        let mut programs = Self::default();
        for program in first.into_iter().chain(rules.into_iter().filter_map(rule)).map(Rc::new) {
            let Handlers { before, on, .. } = &program.handlers;
            for (handlers, listeners) in [(before, &mut programs.before), (on, &mut programs.on)] {
                for (name, function) in handlers {
                    listeners
                        .entry(current_event(&*content, name))
                        .or_default()
                        .push((program.clone(), function.clone()));
                }
            }
            programs.all.push(program);
        }
        programs
    }

    pub fn tick(&self, shared: &Shared) {
        for program in &self.all {
            program.handlers.tick.iter().for_each(|tick| _ = program.handle(shared, tick, &Data::Nil));
        }
    }

    pub fn listens(&self, name: &str) -> bool {
        self.before.contains_key(name) || self.on.contains_key(name)
    }

    pub fn has_before(&self, name: &str) -> bool {
        self.before.contains_key(name)
    }

    /// A handler that fails leaves the event as it found it.
    pub fn before(&self, shared: &Shared, name: &str, mut event: Data) -> Option<Data> {
        for (program, function) in self.before.get(name).into_iter().flatten() {
            let changed = program.run(shared, &program.vm.account, function, |vm| {
                let copy = hand_over(shared, vm, &event)?;
                function.call::<()>((&vm.game, &copy))?;
                let mut reader = Reader::new();
                let changed = reader.read(&copy);
                shared.call_bill.add(COPY_SURCHARGE * reader.steps());
                changed.map_err(|why| refuse(format!("the event cannot be passed on: {why}")))
            });
            event = changed.unwrap_or(event);
            if event.get("cancel").is_truthy() {
                return None;
            }
        }
        Some(event)
    }

    pub fn on(&self, shared: &Shared, name: &str, event: &Data) {
        for (program, function) in self.on.get(name).into_iter().flatten() {
            // It hears of the players once it has started.
            if program.has_started.get() || name != "joined" {
                program.handle(shared, function, event);
            }
        }
    }

    fn export(&self, shared: &Shared, asked: &str, name: &str) -> Result<(&Program, &Function), String> {
        let content = shared.content();
        let ids = ["mode", "rule"].map(|kind| (kind, content.current_id(kind, asked)));
        let named = self.all.iter().filter(|program| ids.contains(&(program.kind, Some(program.id))));
        if let Some(found) = named.clone().find_map(|program| Some((&**program, program.handlers.exports.get(name)?))) {
            return Ok(found);
        }
        Err(match named.clone().next() {
            Some(_) => {
                let exports = named.flat_map(|program| program.handlers.exports.keys());
                format!("`{asked}` exports no `{name}`{}", suggestion(name, exports))
            }
            None => {
                let running = self.all.iter().map(|program| program.id.as_str());
                format!("no mode or rule `{asked}` is running{}", suggestion(asked, running))
            }
        })
    }
}

/// `game:call`. The export has a limit of its own, so that no pack can make another overrun; its caller pays after.
pub(super) fn call_export(call: &Call) -> mlua::Result<MultiValue> {
    let shared = call.shared;
    let (id, name): (String, String) = call.expect_game().and_then(|()| call.arguments()).map_err(refuse)?;
    let (id, content, programs) = (call.whole_id(&id), shared.content(), shared.programs());
    let target = content.pack(split_file(&id).0).map_or(split_file(&id).0, |pack| pack.id());
    let reaches = |pack: &str| pack == target || content.depends_on(pack, target);
    if !reaches(&call.pack()) && !reaches(call.file_pack()) {
        return Err(refuse(format!("`{target}` is not a loaded dependency of `{}`", call.pack())));
    } else if shared.call_depth.get() >= limits::NESTING {
        return Err(refuse(format!("exports call each other more than {} deep", limits::NESTING)));
    }
    let (program, function) = programs.export(shared, &id, &name).map_err(refuse)?;
    let arguments =
        call.values[3..].iter().map(|value| call.read(value)).collect::<Result<Vec<_>, _>>().map_err(refuse)?;
    let mut ran = false;
    shared.call_depth.update(|depth| depth + 1);
    let results = program.run(shared, &shared.budgets.account(call.payer()), function, |vm| {
        ran = true;
        let copies = arguments.iter().map(|argument| hand_over(shared, vm, argument));
        let copies =
            [Ok(Value::Table(vm.game.clone()))].into_iter().chain(copies).collect::<mlua::Result<MultiValue>>()?;
        let (results, mut reader) = (function.call::<MultiValue>(copies)?, Reader::new());
        let copied = results.iter().map(|value| reader.read(value)).collect::<Result<Vec<_>, _>>();
        copied.map_err(|why| refuse(format!("the result of `{name}` cannot be passed on: {why}")))
    });
    shared.call_depth.update(|depth| depth - 1);
    // An export that has overrun must leave its caller the steps to deal with that.
    let spent = if ran { program.vm.sandbox.meter.spent().min(limits::STEPS) } else { 0 };
    let charged = if results.is_some() { spent } else { spent.min(limits::STEPS / 8) };
    shared.call_bill.add(spent - charged);
    call.vm.sandbox.charge(20 + charged)?;
    let results =
        results.ok_or_else(|| refuse(format!("`{name}` of `{id}` {}", if ran { "failed" } else { "is suspended" })))?;
    results.iter().map(|result| call.write(result, false)).collect()
}
