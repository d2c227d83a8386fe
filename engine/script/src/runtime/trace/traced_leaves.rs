//! Stands between a tree and an agent's leaves for one think, and notes what passes.

use std::time::Instant;

use mlua::Value;
use starloom_behavior::{Leaves, NodeIndex, Progress, Status};
use starloom_kinds::EntityId;

use super::{AgentTrace, Change, CompiledBehavior, Decision, Shared, Tracer};
use crate::runtime::agent::Agent;
use crate::runtime::caller::Caller;

impl Tracer {
    /// Ticks an agent's tree, and says whether any Lua ran.
    #[inline(never)]
    pub fn think(&mut self, shared: &Shared, agent: &mut Agent, progress: &mut Progress, now: u64) -> bool {
        let (entity, decisions) = (agent.entity, &mut self.decisions);
        let trace = self.traces.get_mut(&entity).expect("each instance is followed as it is made");
        let previous = std::mem::replace(&mut trace.thought, now);
        shared.last_fault.take();
        let think = |compiled: &CompiledBehavior, leaves: &mut Caller| {
            leaves.second_result = Some(Value::Nil);
            progress.tick(
                &compiled.tree,
                now,
                &mut TracedLeaves { leaves, shared, compiled, entity, trace, previous, decisions },
            )
        };
        agent.with_leaves(shared, think).1
    }
}

struct TracedLeaves<'a, 'b> {
    leaves: &'a mut Caller<'b>,
    shared: &'a Shared,
    compiled: &'a CompiledBehavior,
    entity: EntityId,
    trace: &'a mut AgentTrace,
    /// The tick of the think before this one.
    previous: u64,
    decisions: &'a mut Vec<Decision>,
}

impl TracedLeaves<'_, '_> {
    #[inline]
    fn call<T>(&mut self, node: NodeIndex, call: impl FnOnce(&mut Caller) -> T) -> T {
        let (path, costs) = (self.trace.shape.paths[node], &self.shared.stopwatch);
        let started = costs.is_on().then(Instant::now);
        let result = call(self.leaves);
        if let Some(started) = started {
            costs.add_node(self.compiled.behavior, path, self.compiled.vm(node).pack, started.elapsed());
        }
        self.trace.errors.retain(|&(other, _)| other != node);
        self.trace.errors.extend(self.shared.last_fault.take().map(|message| (node, message)));
        result
    }

    /// Calls a function that may give a reason.
    #[inline]
    fn ask<T>(&mut self, node: NodeIndex, call: impl FnOnce(&mut Caller) -> T) -> T {
        let result = self.call(node, call);
        self.trace.note_reason(node, &self.leaves.second_result.replace(Value::Nil).unwrap_or_default());
        result
    }

    fn decide(&mut self, node: NodeIndex, change: Change, at_once: bool) {
        let seen = &mut self.trace.nodes[node];
        (seen.state, seen.at_once) = (Some(change), at_once);
        let decision = self.trace.shape.decision(self.trace.thought, self.entity, node, change);
        self.decisions.push(Decision { at_once, ..decision });
    }
}

impl Leaves for TracedLeaves<'_, '_> {
    fn condition(&mut self, node: NodeIndex) -> bool {
        self.ask(node, |leaves| leaves.condition(node))
    }

    fn action(&mut self, node: NodeIndex, starting: bool) -> Status {
        self.ask(node, |leaves| leaves.action(node, starting))
    }

    fn halt(&mut self, node: NodeIndex) {
        self.call(node, |leaves| leaves.halt(node));
    }

    fn enter(&mut self, node: NodeIndex) -> bool {
        self.ask(node, |leaves| leaves.enter(node))
    }

    fn leave(&mut self, node: NodeIndex, status: Status) {
        self.call(node, |leaves| leaves.leave(node, status));
    }

    fn amount(&mut self, node: NodeIndex) -> Option<u32> {
        self.call(node, |leaves| leaves.amount(node))
    }

    fn score(&mut self, node: NodeIndex) -> Option<f64> {
        let score = self.ask(node, |leaves| leaves.score(node));
        self.trace.nodes[node].score = score.map_or(f32::NAN, |score| score as f32);
        score
    }

    fn pick(&mut self, node: NodeIndex, count: usize) -> usize {
        self.leaves.pick(node, count)
    }

    #[inline]
    fn ticked(&mut self, node: NodeIndex, status: Status) {
        let before = self.trace.nodes[node];
        self.trace.nodes[node].ran = self.trace.thought;
        let change = match status {
            Status::Running => Change::Started,
            Status::Success => Change::Succeeded,
            Status::Failure => Change::Failed,
        };
        let is_as_before = before.is_running() || (before.at_once && before.ran >= self.previous);
        if before.state != Some(change) || !is_as_before {
            self.decide(node, change, status != Status::Running && !before.is_running());
        }
    }

    fn halting(&mut self, branch: NodeIndex) {
        self.decide(branch, Change::Halted, false);
        for child in self.compiled.tree.children(branch) {
            if self.trace.nodes[child].is_running() {
                self.halting(child);
            }
        }
    }
}
