//! What a designer can ask about the moment that is shown. Most of it needs [`Sim::keep_history`].

use starloom_kinds::{EntityId, Id};
use starloom_script::{Blackboard, Change, Completion, Costs, Decision, NodeState, PathMap, SharedState, WhyNot};

use super::Input;
use crate::sense_log::SenseLog;
use crate::world::modifiers;
use crate::{ModifierView, Senses, Sim};

/// A decision to stop at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Breakpoint {
    /// The behavior whose tree the node is in.
    pub behavior: Id,
    /// The [outline](Sim::outline) of that tree.
    pub outline: Id,
    /// The node's path in that.
    pub node: Id,
    /// What must happen to it. A node that ends at once has started too.
    pub on: Change,
    /// The one agent that it is for, or else all.
    pub entity: Option<EntityId>,
}

impl Breakpoint {
    /// Whether this is a decision to stop at.
    pub fn is_hit_by(&self, decision: &Decision) -> bool {
        (self.behavior, self.node) == (decision.behavior, decision.node)
            && (self.on == decision.change || (self.on == Change::Started && decision.at_once))
            && self.entity.is_none_or(|entity| entity == decision.entity)
    }
}

impl Sim {
    /// The entities that a tree plays, in order.
    pub fn agents(&self) -> Vec<EntityId> {
        self.scripts.agents()
    }

    /// The behavior that plays an entity.
    pub fn behavior(&self, entity: EntityId) -> Option<Id> {
        self.scripts.behavior(entity)
    }

    /// How each node of an agent's [`tree`](Self::tree) stands.
    pub fn node_states(&self, entity: EntityId) -> Vec<NodeState> {
        self.scripts.node_states(entity)
    }

    /// Why the node at this place in an agent's [`tree`](Self::tree) is not running, unless it is.
    pub fn why_not(&self, entity: EntityId, node: usize) -> Option<WhyNot> {
        self.scripts.why_not(entity, node)
    }

    /// The [outline](starloom_script::TreeView::outline) of the tree that a behavior has now, if it plays anyone.
    pub fn outline(&self, behavior: Id) -> Option<Id> {
        self.scripts.outline(behavior)
    }

    /// An agent's decisions over the whole [`span`](Self::span), oldest first. A node that its tree still has is
    /// under the path that it has now.
    pub fn decisions(&self, entity: EntityId) -> Vec<Decision> {
        let (now, mut paths) = (self.scripts.outline_of(entity), PathMap::default());
        let follow = |&decision: &Decision| {
            let (_, outline) = now.filter(|&(behavior, _)| behavior == decision.behavior).unzip();
            let node = outline.and_then(|outline| paths.follow(decision.node, decision.outline, outline));
            node.zip(outline).map_or(decision, |(node, outline)| Decision { node, outline, ..decision })
        };
        let all = self.history.iter().flat_map(|history| history.timeline.decisions());
        all.filter(|decision| decision.entity == entity).map(follow).collect()
    }

    /// Replaces the breakpoints.
    pub fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) {
        if let Some(history) = &mut self.history {
            history.breakpoints = breakpoints;
        }
    }

    /// The decisions of the last [`step`](Self::step) that hit a breakpoint.
    pub fn take_hits(&mut self) -> Vec<Decision> {
        self.history.as_mut().map(|history| std::mem::take(&mut history.hits)).unwrap_or_default()
    }

    /// What an agent has lately looked for and seen, and where it is going.
    pub fn senses(&self, entity: EntityId) -> Senses {
        SenseLog::recall(&self.world(), entity, self.scripts.last_think(entity).unwrap_or(self.tick()))
    }

    /// An entity's `params`, and each pack's `memory` of it.
    pub fn blackboard(&self, entity: EntityId) -> Blackboard {
        self.scripts.blackboard(entity)
    }

    /// A pack's `game.memory` and top-level locals.
    pub fn shared_state(&self, pack: Id) -> SharedState {
        self.scripts.shared_state(pack)
    }

    /// How the node with this name or path last ended for a traced agent, in the words of a test's `t:result`.
    pub fn node_result(&self, entity: EntityId, node: &str) -> Result<Option<&'static str>, String> {
        self.scripts.node_result(entity, node)
    }

    /// Traces what agents decide from now on, as keeping history does.
    pub fn trace(&mut self) {
        self.scripts.trace(self.scripts.traces());
    }

    /// Empties the [log of writes](starloom_script::logging_writes), if there is one.
    pub fn forget_writes(&mut self) {
        self.scripts.forget_writes();
    }

    /// An entity's modifiers, by pack and key.
    pub fn modifiers(&self, entity: EntityId) -> Vec<ModifierView> {
        modifiers::views(&self.world(), entity)
    }

    /// Starts to measure what scripts cost, afresh, or stops.
    pub fn measure(&mut self, is_on: bool) {
        self.scripts.measure(is_on);
    }

    /// What scripts have cost while they were measured.
    pub fn costs(&self) -> Costs {
        self.scripts.costs()
    }

    /// What could follow `text`, the start of a line for the [`console`](Self::console).
    pub fn complete(&self, pack: Id, agent: Option<EntityId>, text: &str) -> Vec<Completion> {
        self.scripts.complete(pack, agent, text)
    }

    /// Runs a line of Lua as `pack`, with `game` and `agent` in scope, and gives its values or its error as text.
    /// History and recordings hold one that writes as a command. One that only reads leaves no trace.
    pub fn console(&mut self, pack: Id, agent: Option<EntityId>, line: &str) -> Result<String, String> {
        let answer = self.scripts.console_if_read_only(pack, agent, line);
        self.gather_output();
        answer.unwrap_or_else(|| self.take_input(Input::Console(pack, agent, line.to_owned())))
    }
}
