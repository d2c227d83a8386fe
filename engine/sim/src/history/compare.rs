//! Finds the first decision in which two runs of a match differ.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Change, Decision, PathMap};

/// The first decision that is not the recorded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// When.
    pub tick: u64,
    /// The agent.
    pub entity: EntityId,
    /// The node's path in the new run; in the old, only if the agent does nothing in its place.
    pub node: Id,
    /// What happened to the node in that tick of the old run, if anything did.
    pub before: Option<Change>,
    /// What happened to it in the new run.
    pub after: Option<Change>,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "at tick {}, `{}` of entity {} ", self.tick, self.node, self.entity)?;
        match (self.before, self.after) {
            (Some(before), Some(after)) if before != after => write!(out, "{after}, where before it {before}"),
            (Some(_), Some(after)) => write!(out, "{after} in another order than before"),
            (None, Some(after)) => write!(out, "{after}, which before it had not"),
            (Some(before), None) => write!(out, "has not {before}, as it had before"),
            (None, None) => write!(out, "is as before"),
        }
    }
}

/// Follows two runs tick by tick.
///
/// Actions and waits always count. Any other node counts only once the agent has reached it in both runs, so a new
/// branch makes no difference until it is taken. The old run's nodes are matched with the new one's as an edit matches
/// them, so a new name or wrapper makes none either.
#[derive(Default)]
pub struct DecisionComparer {
    reached_before: FxHashSet<(EntityId, Id)>,
    reached_now: FxHashSet<(EntityId, Id)>,
    /// The tree that each agent has in the new run.
    outlines: FxHashMap<EntityId, Id>,
    paths: PathMap,
}

impl DecisionComparer {
    /// For two runs that are under way, with each agent, outline and path that they have reached.
    pub fn midway(before: Vec<(EntityId, Id, Id)>, now: impl Iterator<Item = (EntityId, Id, Id)>) -> Self {
        let mut comparer = Self::default();
        for (entity, outline, path) in now {
            comparer.outlines.insert(entity, outline);
            comparer.reached_now.insert((entity, path));
        }
        for (entity, outline, path) in before {
            let path = comparer.path_now(entity, outline, path);
            comparer.reached_before.extend(path.map(|path| (entity, path)));
        }
        comparer
    }

    /// Where a node of the old run is in the agent's new tree, unless it has gone.
    fn path_now(&mut self, entity: EntityId, outline: Id, path: Id) -> Option<Id> {
        self.paths.follow(path, outline, self.outlines.get(&entity).copied().unwrap_or(outline))
    }

    /// Compares the decisions of the next tick.
    pub fn follow(&mut self, old: &[Decision], new: &[Decision]) -> Option<Difference> {
        self.outlines.extend(new.iter().filter(|it| !it.is_forced).map(|it| (it.entity, it.outline)));
        let in_new_terms = |decision: &Decision| {
            let node = self.path_now(decision.entity, decision.outline, decision.node);
            Some(Decision { node: node.or(decision.is_action.then_some(decision.node))?, ..*decision })
        };
        let old = &old.iter().filter_map(in_new_terms).collect::<Vec<_>>();
        self.reached_before.extend(old.iter().map(key));
        self.reached_now.extend(new.iter().filter(|it| !it.is_forced).map(key));
        let (old, new) = (counted(old, &self.reached_now), counted(new, &self.reached_before));
        let mut agents: Vec<_> = old.iter().chain(&new).map(|decision| decision.entity).collect();
        agents.sort_unstable();
        agents.dedup();
        agents.into_iter().find_map(|agent| self.first_difference(of_agent(&old, agent), of_agent(&new, agent)))
    }

    fn first_difference(&self, old: &[Decision], new: &[Decision]) -> Option<Difference> {
        let gist = |decision: &Decision| (decision.node, decision.change);
        if old.iter().map(gist).eq(new.iter().map(gist)) {
            return None;
        }
        let differing = |&Decision { tick, entity, node, .. }: &Decision| {
            let (mut before, mut after) = (changes(old, node), changes(new, node));
            let pairs = std::iter::from_fn(|| Some((before.next(), after.next())).filter(|pair| *pair != (None, None)));
            let (before, after) = { pairs }.find(|(before, after)| before != after)?;
            Some(Difference { tick, entity, node, before, after })
        };
        let reordered = || {
            let [old, new] = [old, new].map(|run| run.iter().filter(|decision| decision.is_action));
            let (_, &Decision { tick, entity, node, change, .. }) =
                old.zip(new).find(|(old, new)| old.node != new.node)?;
            Some(Difference { tick, entity, node, before: Some(change), after: Some(change) })
        };
        // A condition that went the other way says more than the actions that follow from it.
        let is_cause = |decision: &&Decision| !decision.is_action && decision.at_once;
        let surviving = old.iter().filter(|decision| self.reached_now.contains(&key(decision)));
        let causes = new.iter().take_while(is_cause).chain(surviving.clone().take_while(is_cause));
        causes.chain(new).chain(surviving).chain(old).find_map(differing).or_else(reordered)
    }
}

fn key(decision: &Decision) -> (EntityId, Id) {
    (decision.entity, decision.node)
}

/// The decisions that count. Agents think in order, so these are in order of agent.
fn counted(decisions: &[Decision], reached_in_other: &FxHashSet<(EntityId, Id)>) -> Vec<Decision> {
    let counts = |decision: &&Decision| decision.is_action || reached_in_other.contains(&key(decision));
    decisions.iter().filter(|decision| !decision.is_forced).filter(counts).copied().collect()
}

fn of_agent(decisions: &[Decision], agent: EntityId) -> &[Decision] {
    let rest = &decisions[decisions.partition_point(|decision| decision.entity < agent)..];
    &rest[..rest.partition_point(|decision| decision.entity == agent)]
}

fn changes(decisions: &[Decision], node: Id) -> impl Iterator<Item = Change> {
    decisions.iter().filter(move |decision| decision.node == node).map(|decision| decision.change)
}
