//! What agents decide, noted as they think. None of it is state: no script can tell whether it is on.
//!
//! The [`Tracer`] keeps a [`Trail`] for each agent, which says how each node last ended and when. `witness` fills that
//! in during a think and notes each change as a [`Decision`], and `why_not` reads it.

mod why_not;
mod witness;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_behavior::{Kind, NodeIndex, Status};
use starloom_kinds::{EntityId, Id};

pub use self::why_not::{Reason, WhyNot};
use super::brain::Brain;
use super::minds::Mind;
use super::{Scripts, Shared};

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
    /// The behaviour that was playing it.
    pub behavior: Id,
    /// The node's path.
    pub node: Id,
    /// What happened to the node.
    pub change: Change,
    /// Whether the node is an action or a wait.
    pub is_deed: bool,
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
pub(super) struct Shape {
    behavior: Id,
    paths: Vec<Id>,
    deeds: Vec<bool>,
}

impl Shape {
    fn of(brain: &Brain) -> &Arc<Self> {
        brain.shape.get_or_init(|| {
            let (tree, is_deed) = (&brain.tree, |kind: Kind| kind.is_leaf() && kind != Kind::Condition);
            Arc::new(Self {
                behavior: brain.behavior,
                paths: (0..tree.len()).map(|node| tree.path(node).as_str().into()).collect(),
                deeds: (0..tree.len()).map(|node| is_deed(tree.kind(node))).collect(),
            })
        })
    }

    fn decision(&self, tick: u64, entity: EntityId, node: NodeIndex, change: Change) -> Decision {
        let (behavior, node, is_deed) = (self.behavior, self.paths[node], self.deeds[node]);
        Decision { tick, entity, behavior, node, change, is_deed, at_once: false, is_forced: false }
    }
}

/// The first think is in tick 1.
const NEVER: u64 = 0;

#[derive(Clone, Copy)]
struct Seen {
    state: Option<Change>,
    at_once: bool,
    ran: u64,
    /// NaN for none.
    score: f32,
}

impl Seen {
    const UNSEEN: Self = Self { state: None, at_once: false, ran: NEVER, score: f32::NAN };

    fn is_running(self) -> bool {
        self.state == Some(Change::Started)
    }

    fn last_ran(self) -> Option<u64> {
        (self.ran != NEVER).then_some(self.ran)
    }
}

#[derive(Clone)]
struct Trail {
    shape: Arc<Shape>,
    nodes: Vec<Seen>,
    thought: u64,
    /// The nodes whose last call was a fault, with its message.
    errors: Vec<(Id, String)>,
}

/// All that tracing knows between two ticks, to be kept beside a snapshot.
#[derive(Clone, Default)]
pub struct Trails {
    each: FxHashMap<EntityId, Trail>,
    /// The calls that the tick had made. A [`Stop`](super::Stop) after it counts on from there.
    calls: u64,
}

impl Trails {
    /// Nothing yet, in a tick that has made this many [`calls`](Scripts::calls).
    pub fn after(calls: u64) -> Self {
        Self { calls, ..Self::default() }
    }

    /// Roughly how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.each.values().map(|trail| size_of::<Trail>() + size_of_val(&trail.nodes[..])).sum()
    }
}

#[derive(Default)]
pub(super) struct Tracer {
    trails: FxHashMap<EntityId, Trail>,
    decisions: Vec<Decision>,
}

impl Tracer {
    /// Fits an agent's trail to the tree that it has just been given, node by node.
    pub fn follow(&mut self, shared: &Shared, mind: &Mind) {
        let (entity, shape) = (mind.agent.entity, Shape::of(&mind.agent.brain).clone());
        let mut trail = Trail { nodes: vec![Seen::UNSEEN; shape.paths.len()], shape, thought: NEVER, errors: vec![] };
        let is_running = |node| mind.progress.status(node) == Some(Status::Running);
        if let Some(old) = self.trails.remove(&entity) {
            let is_alike = old.shape.paths == trail.shape.paths;
            let places: FxHashMap<_, _> = trail.shape.paths.iter().zip(0..).take_while(|_| !is_alike).collect();
            for (from, mut seen) in old.nodes.into_iter().enumerate() {
                let to = if is_alike { Some(from) } else { places.get(&old.shape.paths[from]).copied() };
                if seen.is_running() && !to.is_some_and(is_running) {
                    seen.state = Some(Change::Halted);
                    self.force_halt(shared, entity, &old.shape, from);
                }
                to.into_iter().for_each(|to| trail.nodes[to] = seen);
            }
            (trail.thought, trail.errors) = (old.thought, old.errors);
        }
        for (_, seen) in trail.nodes.iter_mut().enumerate().filter(|&(node, _)| is_running(node)) {
            seen.state = Some(Change::Started);
        }
        self.trails.insert(entity, trail);
    }

    /// Ends the trail of an agent whose tree is being taken away.
    pub fn retire(&mut self, shared: &Shared, entity: EntityId) {
        let Some(trail) = self.trails.remove(&entity) else { return };
        let running = (0..trail.nodes.len()).filter(|&node| trail.nodes[node].is_running());
        running.for_each(|node| self.force_halt(shared, entity, &trail.shape, node));
    }

    fn force_halt(&mut self, shared: &Shared, entity: EntityId, shape: &Shape, node: NodeIndex) {
        let decision = shape.decision(shared.tick(), entity, node, Change::Halted);
        self.decisions.push(Decision { is_forced: true, ..decision });
    }
}

impl Scripts {
    /// Traces every agent from now on, going on from `trails`.
    pub fn trace(&mut self, trails: Trails) {
        let mut tracer = Tracer { trails: trails.each, decisions: Vec::new() };
        self.minds.iter().for_each(|mind| tracer.follow(&self.shared, mind));
        self.minds.tracer = Some(tracer);
        self.shared.watchdog.count_from(trails.calls);
    }

    /// A copy of what tracing knows.
    pub fn trails(&self) -> Trails {
        let each = self.minds.tracer.as_ref().map(|tracer| tracer.trails.clone());
        Trails { each: each.unwrap_or_default(), calls: self.shared.watchdog.calls() }
    }

    /// Moves the decisions since the last call to the end of `into`, in the order in which they were made.
    pub fn take_decisions(&mut self, into: &mut Vec<Decision>) {
        self.minds.tracer.iter_mut().for_each(|tracer| into.append(&mut tracer.decisions));
    }

    /// The entities that a tree plays, in order.
    pub fn agents(&self) -> Vec<EntityId> {
        self.minds.iter().map(|mind| mind.agent.entity).collect()
    }

    /// How each node of a traced agent stands, in the order of [`TreeView::nodes`](super::TreeView::nodes).
    pub fn node_states(&self, entity: EntityId) -> Vec<NodeState> {
        let Some(trail) = self.trail(entity) else { return Vec::new() };
        let state = |seen: &Seen| NodeState {
            state: seen.state,
            last_ran: seen.last_ran(),
            is_fresh: seen.last_ran() == Some(trail.thought),
            score: (!seen.score.is_nan()).then_some(seen.score.into()),
        };
        trail.nodes.iter().map(state).collect()
    }

    /// When a traced agent last thought.
    pub fn last_think(&self, entity: EntityId) -> Option<u64> {
        self.trail(entity).map(|trail| trail.thought).filter(|&tick| tick != NEVER)
    }

    /// Each traced agent with the path of each node that it has ever reached, in no order.
    pub fn reached(&self) -> impl Iterator<Item = (EntityId, Id)> {
        self.minds.tracer.iter().flat_map(|tracer| &tracer.trails).flat_map(|(&entity, trail)| {
            let nodes = trail.nodes.iter().zip(&trail.shape.paths);
            nodes.filter(|(seen, _)| seen.state.is_some()).map(move |(_, &path)| (entity, path))
        })
    }

    fn trail(&self, entity: EntityId) -> Option<&Trail> {
        self.minds.tracer.as_ref()?.trails.get(&entity)
    }
}
