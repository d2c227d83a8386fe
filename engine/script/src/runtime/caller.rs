//! Calls the functions of one agent's nodes as its tree is ticked or halted, or hears an event.

use std::rc::Rc;

use mlua::{FromLuaMulti, Function, Table, Value};
use starloom_behavior::{Leaves, NodeIndex, Status};

use super::agent::Run;
use super::budget::Account;
use super::compiled::{CompiledBehavior, Node, Params};
use super::programs::hand_over;
use super::vm::Vm;
use super::{Shared, leaf_results};
use crate::Data;
use crate::sandbox::Fault;
use crate::tree::AmountOption;

/// An agent's leaves, for the length of one think, halt or event.
pub(super) struct Caller<'a> {
    pub shared: &'a Shared,
    pub compiled: &'a Rc<CompiledBehavior>,
    pub params: &'a Params,
    pub handles: &'a [(Table, Rc<Account>)],
    pub runs: &'a mut Vec<Run>,
    pub has_called: bool,
    /// What a leaf has returned after its result. That is read only if a tracer has put something here.
    pub second_result: Option<Value>,
}

/// Calls a function with the agent's handle, and with its `state` if it has one.
#[inline]
fn with_state<R: FromLuaMulti>(function: &Function, handle: &Table, state: Option<&Table>) -> mlua::Result<R> {
    match state {
        None => function.call(handle),
        Some(state) => function.call((handle, state)),
    }
}

impl Caller<'_> {
    /// Has `invoke` call a node's function. Its result is read where it lies, because copying it up through each guard
    /// stalls the CPU.
    #[inline]
    fn call<R, T>(
        &mut self,
        node: &Node,
        function: &Function,
        invoke: impl FnOnce(&Table) -> mlua::Result<R>,
        read: impl FnOnce(&Vm, &R) -> Result<T, Box<Fault>>,
    ) -> Option<T> {
        self.has_called = true;
        self.shared.note_running_node(self.compiled, node);
        let (vm, (handle, payer)) = (&self.compiled.vms[node.vm], &self.handles[node.vm]);
        let (mut answer, mut refusal) = (None, None);
        let body = || {
            match invoke(handle) {
                Ok(ref returned) => match read(vm, returned) {
                    Ok(meaning) => answer = Some(meaning),
                    Err(fault) => refusal = Some(fault),
                },
                Err(error) => return Err(node.with_caller(error, function)),
            }
            Ok(())
        };
        self.params.lend(vm, node, handle, || vm.guard(self.shared, payer, node.flat.script, function, body))?;
        refusal.into_iter().for_each(|fault| node.fail(self.shared, *fault));
        answer
    }

    /// Calls a function whose result decides something, and which may give a reason after that.
    #[inline]
    fn ask<T>(
        &mut self,
        node: &Node,
        function: &Function,
        state: Option<&Table>,
        read: impl FnOnce(&Vm, &Value) -> Result<T, Box<Fault>>,
    ) -> Option<T> {
        match self.second_result {
            None => self.call(node, function, |handle| with_state(function, handle, state), read),
            Some(_) => self.ask_with_reason(node, function, state, read),
        }
    }

    #[inline(never)]
    fn ask_with_reason<T>(
        &mut self,
        node: &Node,
        function: &Function,
        state: Option<&Table>,
        read: impl FnOnce(&Vm, &Value) -> Result<T, Box<Fault>>,
    ) -> Option<T> {
        let read_both = |vm: &Vm, (first, second): &(Value, Value)| Ok((read(vm, first)?, second.clone()));
        let (answer, second) = self.call(node, function, |handle| with_state(function, handle, state), read_both)?;
        self.second_result = Some(second);
        Some(answer)
    }

    #[inline]
    fn tell(&mut self, node: &Node, function: &Function, state: Option<&Table>) -> Option<()> {
        self.call(node, function, |handle| with_state(function, handle, state), leaf_results::ignored)
    }

    /// Ends a run that has ended with `status`, or in an error if there is none.
    #[inline]
    fn finish(&mut self, node: &Node, run: Option<&Run>, status: Option<Status>) {
        if let Some(finish) = &node.flat.finish {
            self.call_finish(node, finish, run, status);
        }
    }

    #[inline(never)]
    fn call_finish(&mut self, node: &Node, finish: &Function, run: Option<&Run>, status: Option<Status>) {
        let ending = match status {
            Some(Status::Success) => "success",
            Some(Status::Failure) => "failure",
            Some(Status::Running) => "halted",
            None => "error",
        };
        let state = run.map(|run| &run.state);
        self.call(node, finish, |handle| finish.call((handle, state, ending)), leaf_results::ignored);
    }

    /// Gives an event to the handler of an `on` node.
    pub fn hear(&mut self, index: NodeIndex, event: &Data) {
        let (shared, node, vm) = (self.shared, &self.compiled.nodes[index], self.compiled.vm(index));
        if let Some(handler) = &node.flat.tick {
            let invoke = |handle: &Table| handler.call((handle, hand_over(shared, vm, event)?));
            self.call(node, handler, invoke, leaf_results::ignored);
        }
    }

    /// Takes a run's `state`, for as long as one of its functions runs.
    #[inline]
    fn take_state(&mut self, index: NodeIndex) -> Option<Run> {
        if let Some(place) = self.runs.iter().position(|run| run.node == index) {
            return Some(self.runs.swap_remove(place));
        } else if !self.compiled.nodes[index].takes_state {
            return None;
        }
        let vm = self.compiled.vm(index);
        Some(Run { node: index, pack: vm.pack, state: vm.engine(|| vm.sandbox.lua.create_table()) })
    }

    #[inline]
    fn run_condition(&mut self, node: &Node) -> Option<bool> {
        let Some(holds) = &node.flat.tick else {
            let why = "`bt.original()` stands for a replaced node, but this behavior replaces none here";
            node.fail(self.shared, Fault::new(why));
            return None;
        };
        self.ask(node, holds, None, leaf_results::condition)
    }

    #[inline]
    fn run_action(&mut self, node: &Node, starting: bool, state: Option<&Table>) -> Option<Status> {
        if starting && let Some(start) = &node.flat.start {
            self.tell(node, start, state)?;
        }
        let Some(tick) = &node.flat.tick else { return Some(Status::Success) };
        self.ask(node, tick, state, leaf_results::action)
    }
}

impl Leaves for Caller<'_> {
    fn condition(&mut self, index: NodeIndex) -> bool {
        self.run_condition(&self.compiled.nodes[index]).unwrap_or(false)
    }

    fn action(&mut self, index: NodeIndex, starting: bool) -> Status {
        let (node, run) = (&self.compiled.nodes[index], self.take_state(index));
        let status = self.run_action(node, starting, run.as_ref().map(|run| &run.state));
        if status != Some(Status::Running) {
            self.finish(node, run.as_ref(), status);
        } else if let Some(run) = run {
            self.runs.push(run);
        }
        status.unwrap_or(Status::Failure)
    }

    fn halt(&mut self, index: NodeIndex) {
        let (node, run) = (&self.compiled.nodes[index], self.take_state(index));
        if let Some(halt) = &node.flat.halt {
            self.tell(node, halt, run.as_ref().map(|run| &run.state));
        }
        self.finish(node, run.as_ref(), Some(Status::Running));
    }

    fn enter(&mut self, index: NodeIndex) -> bool {
        let (node, run) = (&self.compiled.nodes[index], self.take_state(index));
        let state = run.as_ref().map(|run| &run.state);
        let is_admitted = match &node.flat.start {
            Some(start) => self.ask(node, start, state, leaf_results::admission),
            None => Some(true),
        };
        match is_admitted {
            Some(true) => self.runs.extend(run),
            Some(false) => {}
            None => self.finish(node, run.as_ref(), None),
        }
        is_admitted == Some(true)
    }

    fn leave(&mut self, index: NodeIndex, status: Status) {
        let run = self.take_state(index);
        self.finish(&self.compiled.nodes[index], run.as_ref(), Some(status));
    }

    fn amount(&mut self, index: NodeIndex) -> Option<u32> {
        let (node, option) = (&self.compiled.nodes[index], AmountOption::of(self.compiled.tree.kind(index)));
        let function = node.flat.tick.as_ref()?;
        self.call(node, function, |handle| function.call(handle), |_, value| leaf_results::amount(option, value))
    }

    fn score(&mut self, index: NodeIndex) -> Option<f64> {
        let node = &self.compiled.nodes[index];
        self.ask(node, node.flat.tick.as_ref()?, None, leaf_results::score)?
    }

    fn pick(&mut self, index: NodeIndex, count: usize) -> usize {
        ((self.compiled.vm(index).random(self.shared) * count as f64) as usize).min(count - 1)
    }
}
