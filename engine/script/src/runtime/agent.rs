//! An entity that a tree plays: its handles, its params, and the `state` of what it is running.

use std::ffi::c_void;
use std::rc::Rc;

use mlua::{Table, Value};
use smallvec::SmallVec;
use starloom_behavior::{Kind, NodeIndex, Progress, Status};
use starloom_kinds::{EntityId, Id};

use super::Shared;
use super::budget::{Account, TOO_SLOW};
use super::caller::Caller;
use super::compiled::{CompiledBehavior, Node, Params};
use crate::Data;
use crate::sandbox::Fault;
use crate::tree::Detail;

/// The `state` table of a running action or scope.
pub(super) struct Run {
    pub node: NodeIndex,
    /// Whose VM the table is in.
    pub pack: Id,
    pub state: Table,
}

/// The entity whose tree is running.
#[derive(Clone, Copy)]
pub(crate) struct RunningAgent {
    pub entity: EntityId,
    /// The address of its handle in its root's VM. Most methods are called on that, and so need not look in it.
    pub handle: *const c_void,
}

impl RunningAgent {
    pub const NOBODY: Self = Self { entity: EntityId(0), handle: std::ptr::null() };
}

/// An entity, as its tree's VMs see it.
pub(super) struct Agent {
    pub entity: EntityId,
    pub compiled: Rc<CompiledBehavior>,
    pub params: Rc<Params>,
    /// Its handle in each of its behavior's VMs, and who pays for the leaves that run there.
    handles: SmallVec<[(Table, Rc<Account>); 1]>,
    pub runs: Vec<Run>,
}

impl Agent {
    /// Puts the params on the entity's handles.
    pub fn attach(shared: &Shared, entity: EntityId, compiled: Rc<CompiledBehavior>, params: Rc<Params>) -> Self {
        let agent = Self { entity, handles: handles(shared, entity, &compiled), compiled, params, runs: Vec::new() };
        agent.put_params();
        agent
    }

    /// Takes the params off the entity's handles.
    pub fn detach(&self) {
        for (vm, (handle, _)) in self.compiled.vms.iter().zip(&self.handles) {
            vm.set_field(handle, "params", Value::Nil);
        }
    }

    /// Takes another behavior, or other params. Its runs are yet to be [moved](Self::move_runs).
    pub fn change_behavior(&mut self, shared: &Shared, compiled: Rc<CompiledBehavior>, params: Rc<Params>) {
        if !compiled.vms.iter().map(Rc::as_ptr).eq(self.compiled.vms.iter().map(Rc::as_ptr)) {
            self.detach();
            self.handles = handles(shared, self.entity, &compiled);
        }
        (self.compiled, self.params) = (compiled, params);
        self.put_params();
    }

    fn put_params(&self) {
        for ((vm, (handle, _)), params) in self.compiled.vms.iter().zip(&self.handles).zip(&self.params.tables) {
            vm.set_field(handle, "params", params);
        }
    }

    /// Runs `body` with its handle, as the functions of `node` see that.
    pub fn as_seen_by<T>(&self, node: &Node, body: impl FnOnce(&Table) -> T) -> T {
        let (vm, (handle, _)) = (&self.compiled.vms[node.vm], &self.handles[node.vm]);
        self.params.lend(vm, node, handle, || body(handle))
    }

    /// Who pays for the leaves that run in one of its behavior's VMs.
    pub fn payer(&self, vm: usize) -> &Account {
        &self.handles[vm].1
    }

    /// How often its rate of thinking is halved. A suspended pack's agents only think enough to drop their orders.
    pub fn slowdown(&self) -> u32 {
        if self.handles.first().is_some_and(|(_, payer)| payer.is_suspended()) {
            return TOO_SLOW;
        }
        self.handles.iter().map(|(_, payer)| payer.slowdown()).max().unwrap_or(0)
    }

    /// Moves its runs to where an edit has put their nodes, and drops those that do not go on.
    pub fn move_runs(&mut self, follow: impl Fn(NodeIndex) -> Option<NodeIndex>, progress: &Progress) {
        self.runs.retain_mut(|run| {
            let Some(node) = follow(run.node) else { return false };
            run.node = node;
            let has_state = matches!(self.compiled.tree.kind(node), Kind::Action | Kind::Scope(_));
            has_state && progress.status(node) == Some(Status::Running) && self.compiled.vm(node).pack == run.pack
        });
    }

    /// Runs `body` with this agent's leaves and random streams. Also returns whether any Lua ran.
    #[inline]
    pub fn with_leaves<T>(
        &mut self,
        shared: &Shared,
        body: impl FnOnce(&CompiledBehavior, &mut Caller) -> T,
    ) -> (T, bool) {
        let Self { entity, compiled, params, handles, runs } = self;
        let handle = handles.first().map_or(std::ptr::null(), |(handle, _)| handle.to_pointer());
        let outer = shared.running_agent.replace(RunningAgent { entity: *entity, handle });
        let mut caller = Caller { shared, compiled, params, handles, runs, has_called: false, second_result: None };
        let result = body(compiled, &mut caller);
        shared.running_agent.set(outer);
        (result, caller.has_called)
    }

    /// Puts an event in the agent's memory, if the `wait_for` that heard it asks for that.
    pub fn keep_event(&self, shared: &Shared, index: NodeIndex, event: &Data) {
        let (node, vm) = (&self.compiled.nodes[index], self.compiled.vm(index));
        let Detail::Event { into: Some(key), .. } = &node.flat.spec.detail else { return };
        let memory = self.handles[node.vm].0.raw_get::<Table>("memory");
        let keep = |memory: Table| {
            let key = Value::String(vm.sandbox.lua.create_string(key.as_str())?);
            shared.note_engine_write(self.entity, &self.compiled, index, &memory, &key);
            memory.raw_set(key, vm.write(shared, event, false)?)
        };
        if let Err(error) = memory.and_then(keep) {
            node.fail(shared, Fault::from_error(&error));
        }
    }
}

fn handles(shared: &Shared, entity: EntityId, compiled: &CompiledBehavior) -> SmallVec<[(Table, Rc<Account>); 1]> {
    let spawner = shared.host.borrow().spawner(entity);
    compiled
        .vms
        .iter()
        .map(|vm| (vm.engine(|| vm.handle(shared, entity)), shared.payer_of_leaves(vm, spawner)))
        .collect()
}
