//! What agents decide, noted as they think. None of it is state: no script can tell whether it is on.
//!
//! The [`Tracer`] keeps an [`AgentTrace`] for each agent, which says how each node last ended and when. `traced_leaves` fills that
//! in during a think and notes each change as a [`Decision`], and `why_not` reads it.

mod path_map;
mod reasons;
mod traced_leaves;
mod why_not;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_behavior::{Kind, NodeIndex, Status};
use starloom_kinds::{EntityId, Id};

pub use self::path_map::PathMap;
pub use self::why_not::{Reason, WhyNot};
use super::compiled::CompiledBehavior;
use super::instances::TreeInstance;
use super::{Scripts, Shared};
use crate::Data;

/// What can happen to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// It began to run.
    Started,
    /// It ended well.
    Succeeded,
    /// It ended badly.
    Failed,
    /// It was cut off.
    Halted,
}

impl fmt::Display for Change {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Started => "started",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Halted => "halted",
        })
    }
}

/// A change in one node of one agent. A node that ends at once, and alike, in think after think makes only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// When.
    pub tick: u64,
    /// The agent.
    pub entity: EntityId,
    /// The behavior that was playing it.
    pub behavior: Id,
    /// The version of that behavior's tree, for a [`PathMap`].
    pub outline: Id,
    /// The node's path in that.
    pub node: Id,
    /// What happened to the node.
    pub change: Change,
    /// Whether the node is an action or a wait.
    pub is_action: bool,
    /// Whether it began and ended in one tick.
    pub at_once: bool,
    /// Whether it came of a death or an edit, and not of a think.
    pub is_forced: bool,
}

/// How one node stands, for one agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NodeState {
    /// What last happened to it.
    pub state: Option<Change>,
    /// When it was last ticked.
    pub last_ran: Option<u64>,
    /// Whether the agent's last think reached it.
    pub is_fresh: bool,
    /// What an option last scored.
    pub score: Option<f64>,
}

/// What tracing needs of a tree, in a form that outlives its VMs.
pub(super) struct TreePaths {
    behavior: Id,
    outline: Id,
    paths: Vec<Id>,
    actions: Vec<bool>,
}

impl TreePaths {
    fn of(compiled: &CompiledBehavior) -> &Arc<Self> {
        compiled.shape.get_or_init(|| {
            let (tree, is_action) = (&compiled.tree, |kind: Kind| kind.is_leaf() && kind != Kind::Condition);
            Arc::new(Self {
                behavior: compiled.behavior,
                outline: Id::from(tree.outline()),
                paths: (0..tree.len()).map(|node| tree.path(node).as_str().into()).collect(),
                actions: (0..tree.len()).map(|node| is_action(tree.kind(node))).collect(),
            })
        })
    }

    fn decision(&self, tick: u64, entity: EntityId, node: NodeIndex, change: Change) -> Decision {
        let (behavior, node, is_action) = (self.behavior, self.paths[node], self.actions[node]);
        Decision {
            tick,
            entity,
            behavior,
            outline: self.outline,
            node,
            change,
            is_action,
            at_once: false,
            is_forced: false,
        }
    }
}

/// The first think is in tick 1.
const NEVER: u64 = 0;

#[derive(Clone, Copy)]
struct NodeTrace {
    state: Option<Change>,
    at_once: bool,
    ran: u64,
    /// NaN for none.
    score: f32,
}

impl NodeTrace {
    const UNSEEN: Self = Self { state: None, at_once: false, ran: NEVER, score: f32::NAN };

    fn is_running(self) -> bool {
        self.state == Some(Change::Started)
    }

    fn last_ran(self) -> Option<u64> {
        if self.ran == NEVER { None } else { Some(self.ran) }
    }
}

#[derive(Clone)]
pub(super) struct AgentTrace {
    shape: Arc<TreePaths>,
    nodes: Vec<NodeTrace>,
    thought: u64,
    /// The nodes whose last call was a fault, with its message.
    errors: Vec<(NodeIndex, String)>,
    /// The nodes whose last call gave a reason or a table of parts.
    reasons: Vec<(NodeIndex, Data)>,
}

/// All that tracing knows between two ticks, to be kept beside a snapshot.
#[derive(Clone, Default)]
pub struct Traces {
    each: FxHashMap<EntityId, AgentTrace>,
    /// The calls that the tick had made. A [`Stop`](super::Stop) after it counts on from there.
    calls: u64,
}

impl Traces {
    /// Nothing yet, in a tick that has made this many [`calls`](Scripts::calls).
    pub fn after(calls: u64) -> Self {
        Self { calls, ..Self::default() }
    }

    /// Roughly how many bytes it holds.
    pub fn weight(&self) -> usize {
        let reasons = |trace: &AgentTrace| trace.reasons.iter().map(|(_, reason)| reason.weight()).sum::<usize>();
        self.each.values().map(|trace| size_of::<AgentTrace>() + size_of_val(&trace.nodes[..]) + reasons(trace)).sum()
    }
}

#[derive(Default)]
pub(super) struct Tracer {
    traces: FxHashMap<EntityId, AgentTrace>,
    decisions: Vec<Decision>,
}

impl Tracer {
    /// Fits an agent's trace to the tree that it has just been given, node by node.
    pub fn follow(&mut self, shared: &Shared, instance: &TreeInstance) {
        let (entity, compiled) = (instance.agent.entity, &instance.agent.compiled);
        let (shape, (errors, reasons)) = (TreePaths::of(compiled).clone(), Default::default());
        let nodes = vec![NodeTrace::UNSEEN; shape.paths.len()];
        let mut trace = AgentTrace { shape, nodes, thought: NEVER, errors, reasons };
        let is_running = |node| instance.progress.status(node) == Some(Status::Running);
        if let Some(old) = self.traces.remove(&entity) {
            let edit = (old.shape.outline != trace.shape.outline).then(|| compiled.edit_from(&old.shape.outline));
            let follow = |node| edit.as_ref().map_or(Some(node), |edit| edit.follow(node));
            for (from, mut seen) in old.nodes.into_iter().enumerate() {
                if seen.is_running() && !follow(from).is_some_and(is_running) {
                    seen.state = Some(Change::Halted);
                    self.force_halt(shared, entity, &old.shape, from);
                }
                follow(from).into_iter().for_each(|to| trace.nodes[to] = seen);
            }
            trace.thought = old.thought;
            trace.errors = old.errors.into_iter().filter_map(|(node, it)| Some((follow(node)?, it))).collect();
            trace.reasons = old.reasons.into_iter().filter_map(|(node, it)| Some((follow(node)?, it))).collect();
        }
        for (_, seen) in trace.nodes.iter_mut().enumerate().filter(|&(node, _)| is_running(node)) {
            (seen.state, seen.ran) = (Some(Change::Started), trace.thought);
        }
        self.traces.insert(entity, trace);
    }

    /// Ends the trace of an agent whose tree is being taken away.
    pub fn retire(&mut self, shared: &Shared, entity: EntityId) {
        let Some(trace) = self.traces.remove(&entity) else { return };
        let running = (0..trace.nodes.len()).filter(|&node| trace.nodes[node].is_running());
        running.for_each(|node| self.force_halt(shared, entity, &trace.shape, node));
    }

    fn force_halt(&mut self, shared: &Shared, entity: EntityId, shape: &TreePaths, node: NodeIndex) {
        let decision = shape.decision(shared.tick(), entity, node, Change::Halted);
        self.decisions.push(Decision { is_forced: true, ..decision });
    }
}

impl Scripts {
    /// Traces every agent from now on, going on from `traces`.
    pub fn trace(&mut self, traces: Traces) {
        let mut tracer = Tracer { traces: traces.each, decisions: Vec::new() };
        self.instances.iter().for_each(|instance| tracer.follow(&self.shared, instance));
        self.instances.tracer = Some(tracer);
        self.shared.watchdog.count_from(traces.calls);
    }

    /// A copy of what tracing knows.
    pub fn traces(&self) -> Traces {
        let each = self.instances.tracer.as_ref().map(|tracer| tracer.traces.clone());
        Traces { each: each.unwrap_or_default(), calls: self.shared.watchdog.calls() }
    }

    /// Moves the decisions since the last call to the end of `into`, in the order in which they were made.
    pub fn take_decisions(&mut self, into: &mut Vec<Decision>) {
        self.instances.tracer.iter_mut().for_each(|tracer| into.append(&mut tracer.decisions));
    }

    /// The entities that a tree plays, in order.
    pub fn agents(&self) -> Vec<EntityId> {
        self.instances.iter().map(|instance| instance.agent.entity).collect()
    }

    /// How each node of a traced agent stands, in the order of [`TreeView::nodes`](super::TreeView::nodes).
    pub fn node_states(&self, entity: EntityId) -> Vec<NodeState> {
        let Some(trace) = self.trace_of(entity) else { return Vec::new() };
        let state = |seen: &NodeTrace| NodeState {
            state: seen.state,
            last_ran: seen.last_ran(),
            is_fresh: seen.last_ran() == Some(trace.thought),
            score: if seen.score.is_nan() { None } else { Some(seen.score.into()) },
        };
        trace.nodes.iter().map(state).collect()
    }

    /// When a traced agent last thought.
    pub fn last_think(&self, entity: EntityId) -> Option<u64> {
        self.trace_of(entity).map(|trace| trace.thought).filter(|&tick| tick != NEVER)
    }

    /// Each traced agent with its outline and the path of each node that it has ever reached, in no order.
    pub fn reached(&self) -> impl Iterator<Item = (EntityId, Id, Id)> {
        self.instances.tracer.iter().flat_map(|tracer| &tracer.traces).flat_map(|(&entity, trace)| {
            let nodes = trace.nodes.iter().zip(&trace.shape.paths);
            nodes.filter(|(seen, _)| seen.state.is_some()).map(move |(_, &path)| (entity, trace.shape.outline, path))
        })
    }

    pub(super) fn trace_of(&self, entity: EntityId) -> Option<&AgentTrace> {
        self.instances.tracer.as_ref()?.traces.get(&entity)
    }
}
