//! The running mode and rules, and the scripts of definitions: calling their handlers.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{Function, Table, Value};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use starloom_kinds::{FreeTable, Id, ScriptFile};
use starloom_pack::{Code, Diagnostic, Hash};

use super::budget::Account;
use super::definition_scripts::DefinitionScripts;
use super::link::refuse;
use super::renames::current_event;
use super::starting::Key;
use super::watchdog::code_hash;
use super::{Shared, Vm};
use crate::copy::{COPY_SURCHARGE, Reader, writing_steps};
use crate::handlers::{Handlers, ScriptOwner};
use crate::sandbox::split_file;
use crate::{Content, Data};

/// A script, as it runs for one definition.
#[derive(Clone)]
pub(super) struct BoundScript {
    pub file: Id,
    pub vm: Rc<Vm>,
    /// Its `game.params`, unless those are the mode's.
    params: Option<Table>,
}

/// A mode or rule.
pub(super) struct Program {
    pub kind: &'static str,
    pub id: Id,
    pub script: BoundScript,
    pub version: String,
    /// The kind that a rule runs `only_with`.
    only_with: Option<String>,
    pub handlers: Handlers,
    /// Whether its top level ran, and gave only sound handlers.
    pub has_loaded: bool,
    /// False while its `start` has failed.
    pub has_started: Cell<bool>,
}

type ByEvent = FxHashMap<String, Vec<(BoundScript, Function)>>;

/// The `before` and `on` handlers of some scripts.
#[derive(Default)]
pub(super) struct Listeners {
    pub before: ByEvent,
    pub on: ByEvent,
}

/// The mode, then its rules in load order. Those whose definitions are absent are dormant, and are not here.
#[derive(Default)]
pub(crate) struct Programs {
    pub(super) all: Vec<Rc<Program>>,
    listeners: Listeners,
    definitions: DefinitionScripts,
}

impl BoundScript {
    /// Binds it to its own pack's VM, unless that pack is absent.
    pub fn new(shared: &Shared, file: Id) -> Option<Self> {
        let pack = shared.content().pack(split_file(&file).0)?.id().into();
        Some(Self { file, vm: shared.vm(pack), params: None })
    }

    /// Its handlers, and whether all are sound. Any that is not is reported.
    pub fn handlers(&self, shared: &Shared, owner: ScriptOwner) -> (Handlers, bool) {
        let (handlers, problems) = Handlers::load(&self.vm.sandbox, &*shared.content(), self.file, owner);
        let is_sound = problems.is_empty();
        problems.into_iter().for_each(|problem| shared.report(problem));
        (handlers, is_sound)
    }

    /// Runs `body`, which calls `function`, with this script's `game.params`.
    pub fn run<T>(
        &self,
        shared: &Shared,
        payer: &Account,
        function: &Function,
        body: impl FnOnce(&Vm) -> mlua::Result<T>,
    ) -> Option<T> {
        shared.backups.include(shared, &self.vm);
        let outer = self.vm.params.replace(self.params.clone());
        let result = self.vm.guard(shared, payer, self.file, function, || body(&self.vm));
        self.vm.params.replace(outer);
        result
    }

    /// Calls a handler with `game` and a copy of `argument`, and says whether it ran to its end.
    pub fn handle(&self, shared: &Shared, function: &Function, argument: &Data) -> bool {
        let call = |vm: &Vm| function.call::<()>((&vm.game, hand_over(shared, vm, argument)?));
        self.run(shared, &self.vm.account, function, call).is_some()
    }
}

impl Program {
    fn load(shared: &Shared, kind: &'static str, id: Id, file: Option<ScriptFile>, params: &FreeTable) -> Option<Self> {
        let mut script = BoundScript::new(shared, file?.0)?;
        let (handlers, has_loaded) = script.handlers(shared, ScriptOwner::ModeOrRule);
        script.params = Some(script.vm.params_table(shared, &params.into()));
        let version = shared.content().pack(&script.vm.pack)?.version().to_string();
        Some(Self { kind, id, script, version, only_with: None, handlers, has_loaded, has_started: Cell::new(true) })
    }

    fn load_rule(shared: &Shared, id: Id) -> Option<Self> {
        let (content, mode, pack) = (shared.content(), shared.mode.get(), split_file(&id).0);
        let rule = content.rule(id).filter(|rule| rule.runs_in(mode))?;
        let Some(name) = &rule.only_with else { return Self::load(shared, "rule", id, rule.script, &rule.params) };
        let Some(kind) = content.kind(name, pack) else {
            let message = format!("the rule `{id}` runs `only_with` the kind `{name}`, and there is no such kind");
            shared.report(Diagnostic::error(Code::UnknownKind, message).in_pack(pack));
            return None;
        };
        if content.ids(&kind).is_empty() && !shared.started_rules.borrow().contains(&id) {
            return None;
        }
        Some(Self { only_with: Some(kind), ..Self::load(shared, "rule", id, rule.script, &rule.params)? })
    }

    pub fn key(&self) -> Key {
        (self.kind.to_owned(), self.id.as_str().to_owned())
    }

    pub fn tell_joined(&self, shared: &Shared, event: &Data) {
        self.handlers.on.get("joined").into_iter().for_each(|joined| _ = self.script.handle(shared, joined, event));
    }

    /// A hash of all whose edits its `reloaded` handler hears of.
    pub fn source_hash(&self, content: &dyn Content) -> Hash {
        let of_kind = self.only_with.iter().flat_map(|kind| content.ids(kind).into_iter().map(move |id| (&**kind, id)));
        let part = |(kind, id): (&str, Id)| format!("{id}{}", Json::from(content.json(kind, id)));
        let mut parts: Vec<_> = of_kind.chain([(self.kind, self.id)]).map(part).collect();
        parts.sort();
        Hash::of_parts([Hash::of_parts(parts), code_hash(&self.script.file, content)])
    }
}

/// A copy of an event or an argument, which the receiver's budget pays for.
pub(super) fn hand_over(shared: &Shared, vm: &Vm, data: &Data) -> mlua::Result<Value> {
    shared.call_bill.add(COPY_SURCHARGE * writing_steps(data));
    vm.write(shared, data, false)
}

impl Listeners {
    pub fn add(&mut self, content: &dyn Content, script: &BoundScript, handlers: &Handlers) {
        for (handlers, by_event) in [(&handlers.before, &mut self.before), (&handlers.on, &mut self.on)] {
            for (name, function) in handlers {
                by_event.entry(current_event(content, name)).or_default().push((script.clone(), function.clone()));
            }
        }
    }
}

impl Programs {
    pub fn load(shared: &Shared) -> Self {
        let (content, mode) = (shared.content(), shared.mode.get());
        let order: FxHashMap<_, _> = content.pack_ids().into_iter().zip(0..).collect();
        let mut rules = content.ids("rule");
        rules.sort_by_key(|id| (order.get(split_file(id).0).copied(), *id));
        let first = content.mode(mode).and_then(|it| Program::load(shared, "mode", mode, it.script, &it.params));
        let rules = rules.into_iter().filter_map(|id| Program::load_rule(shared, id));
        let all: Vec<_> = first.into_iter().chain(rules).map(Rc::new).collect();
        let mut listeners = Listeners::default();
        all.iter().for_each(|program| listeners.add(&*content, &program.script, &program.handlers));
        Self { all, listeners, definitions: DefinitionScripts::load(shared) }
    }

    pub fn tick(&self, shared: &Shared) {
        for program in &self.all {
            program.handlers.tick.iter().for_each(|tick| _ = program.script.handle(shared, tick, &Data::Nil));
        }
    }

    pub fn listens(&self, name: &str) -> bool {
        self.has_before(name) || self.listeners.on.contains_key(name) || self.definitions.has_on(name)
    }

    pub fn has_before(&self, name: &str) -> bool {
        self.listeners.before.contains_key(name) || self.definitions.has_before(name)
    }

    /// A handler that fails leaves the event as it found it.
    pub fn before(&self, shared: &Shared, name: &str, mut event: Data) -> Option<Data> {
        let listeners = self.definitions.hearing(shared, name, &event).into_iter().chain([&self.listeners]);
        for (script, function) in listeners.filter_map(|it| it.before.get(name)).flatten() {
            let changed = script.run(shared, &script.vm.account, function, |vm| {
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
        if name == "joined" {
            // The others hear of the players once they have started.
            let started = self.all.iter().filter(|program| program.has_started.get());
            return started.for_each(|program| program.tell_joined(shared, event));
        }
        let listeners = self.definitions.hearing(shared, name, event).into_iter().chain([&self.listeners]);
        for (script, function) in listeners.filter_map(|it| it.on.get(name)).flatten() {
            script.handle(shared, function, event);
        }
    }
}
