//! Runs Lua in a match so that the match cannot tell.
//!
//! While the [`WriteGate`](crate::sandbox::WriteGate) is shut, the engine's functions refuse to change anything. A pack's
//! own tables and locals are kept by a fence, which takes a walk over all of them, and so goes up only once code is
//! about to run that could write.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Function, Table};
use starloom_kinds::Id;

use super::{Output, Scripts, Shared, Vm};
use crate::sandbox::{CallLimits, Fault, Prelude, ReadError, ReadErrorKind, prelude};

static FENCE: Prelude = prelude!("fence.luau");

/// What the read-only call that is under way has frozen, and may yet have to.
#[derive(Default)]
pub(super) struct Fences {
    /// Each VM's `fence.luau`.
    raised: RefCell<Vec<(Rc<Vm>, Table)>>,
    /// Tables that have been handed out, and that a fence would not find by itself.
    exposed: RefCell<Vec<(Id, Table)>>,
}

impl Fences {
    fn of(&self, pack: Id) -> Option<Table> {
        self.raised.borrow().iter().find(|(vm, _)| vm.pack == pack).map(|(_, fence)| fence.clone())
    }
}

impl Shared {
    /// Call it before any code of `pack` runs. In a read-only call it freezes all that the pack keeps.
    pub fn raise_fence(&self, pack: Id) {
        if !self.gate.is_shut.get() || self.fences.of(pack).is_some() {
            return;
        }
        let vm = self.vm(pack);
        let (sandbox, storage) = (&vm.sandbox, vm.storage.borrow().clone());
        let raise = vm.engine(|| sandbox.prelude(&FENCE));
        let fence = sandbox.call_free(&raise, (&sandbox.natives, &vm.game, storage, &vm.handles));
        self.fences.raised.borrow_mut().push((vm.clone(), fence.expect("the engine's own Lua has no limits")));
        self.fences.exposed.take().into_iter().for_each(|(pack, table)| self.expose(pack, &table));
        sandbox.meter.restart_clock();
    }

    /// Has a table that outlasts the read-only call, if one is under way, kept as memory is.
    pub fn expose(&self, pack: Id, table: &Table) {
        match self.fences.of(pack) {
            Some(fence) => _ = call::<()>(&self.vm(pack), &fence, "add", Some(table)),
            None if self.gate.is_shut.get() => self.fences.exposed.borrow_mut().push((pack, table.clone())),
            None => {}
        }
    }

    /// Runs `body` on the budget of any other call, at nobody's cost. Also gives what it has printed. No fence is up yet.
    pub fn observe<T>(&self, vm: &Vm, body: impl FnOnce() -> mlua::Result<T>) -> (Result<T, ReadError>, Vec<Output>) {
        let (log, calls, last_fault) = (self.log.take(), self.watchdog.calls(), self.last_fault.take());
        self.gate.is_shut.set(true);
        self.host.borrow_mut().set_observed(true);
        self.call_bill.open(vm.pack);
        let result = vm.sandbox.meter.run(&vm.sandbox.lua, CallLimits::CALL, body);
        result.as_ref().err().into_iter().for_each(|fault| self.gate.note_error(&fault.message));
        self.fences.exposed.take();
        for (vm, fence) in self.fences.raised.take() {
            if let Some(Some(name)) = call::<Option<String>>(&vm, &fence, "lift", None) {
                self.gate.refuse_write(&format!("assign the local `{name}`"));
            }
        }
        self.call_bill.open(vm.pack);
        self.host.borrow_mut().set_observed(false);
        self.gate.is_shut.set(false);
        self.watchdog.count_from(calls);
        self.last_fault.set(last_fault);
        let mut printed = self.log.replace(log).output;
        printed.retain(|output| !matches!(output, Output::Stopped(_)));
        let result = match (self.gate.refusal.take(), result) {
            (Some(refusal), Err(fault)) => Err(ReadError { message: placed(&refusal.message, &fault), ..refusal }),
            (Some(refusal), Ok(_)) => Err(refusal),
            (None, result) => result.map_err(|fault| ReadError {
                kind: if fault.is_overrun() { ReadErrorKind::Overran } else { ReadErrorKind::Failed },
                message: placed(&fault.message, &fault),
            }),
        };
        (result, printed)
    }
}

fn call<R: mlua::FromLuaMulti>(vm: &Vm, fence: &Table, name: &str, table: Option<&Table>) -> Option<R> {
    vm.sandbox.call_free(&vm.engine(|| fence.raw_get::<Function>(name)), table)
}

/// A message, with the place in a pack's file where the fault was, if it was in one.
fn placed(message: &str, fault: &Fault) -> String {
    match fault.frames.iter().find(|frame| !frame.file.ends_with(super::expression::FILE)) {
        Some(frame) => format!("{message} ({frame})"),
        None => message.to_owned(),
    }
}

impl Scripts {
    /// Runs `body`, which calls into `vm`, and changes nothing: whatever would is an error.
    pub(super) fn read_only<T>(&self, vm: &Vm, body: impl FnOnce() -> mlua::Result<T>) -> Result<T, ReadError> {
        self.read_only_printing(vm, body).0
    }

    /// The same, and what it has printed.
    pub(super) fn read_only_printing<T>(
        &self,
        vm: &Vm,
        body: impl FnOnce() -> mlua::Result<T>,
    ) -> (Result<T, ReadError>, Vec<Output>) {
        self.shared.observe(vm, || {
            self.instances.runs().for_each(|run| self.shared.expose(run.pack, &run.state));
            self.shared.raise_fence(vm.pack);
            body()
        })
    }
}
