//! Carrying an agent's progress to another version of its tree, directly or through a save.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::progress::{Counter, NodeState};
use crate::{Kind, NodeIndex, Progress, Status, Tree};

/// Where each node of an old tree is in a new one. It is worked out once for all the agents on a tree.
#[derive(Clone, Debug)]
pub struct Edit(Vec<NodeMapping>);

#[derive(Clone, Copy, Debug)]
struct NodeMapping {
    /// Its parent in the old tree.
    parent: Option<NodeIndex>,
    /// The place of its counter in the old progress.
    counter: Option<usize>,
    to: Option<NodeIndex>,
    /// Whether it is still the same kind of node. One that is not keeps its children and loses its own counts.
    same_kind: bool,
    is_action: bool,
}

/// What is known of a node of an old tree, or of a save.
struct OldNode<'a> {
    parent: Option<NodeIndex>,
    counter: Option<usize>,
    segment: &'a str,
    label: &'a str,
}

/// A node's state in a save, which outlasts changes to the tree. Nodes with nothing to remember are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedNode {
    /// Its parent's place among the saved nodes, which is before its own.
    pub parent: Option<u32>,
    /// The last part of its path.
    pub segment: Arc<str>,
    /// Its [`Kind::label`].
    pub kind: Cow<'static, str>,
    /// Whether it is running.
    pub running: bool,
    /// Whether it succeeded, if it has ended in this run of a parallel node or a random selector.
    pub mark: Option<bool>,
    /// Rounds, or a flag, by its kind.
    pub count: u32,
    /// The tick that its time counts from.
    pub since: u64,
}

impl Edit {
    /// Matches the nodes of two trees by path.
    pub fn between(old: &Tree, new: &Tree) -> Self {
        let old_node = |node| OldNode {
            parent: old.parent(node),
            counter: old.counter(node),
            segment: old.segment(node),
            label: old.kind(node).label(),
        };
        Self::matching((0..old.len()).map(old_node), new)
    }

    fn matching<'a>(old: impl Iterator<Item = OldNode<'a>>, new: &Tree) -> Self {
        let leaves = [Kind::Wait(0), Kind::WaitFor, Kind::Condition, Kind::Action].map(Kind::label);
        let mut mappings: Vec<NodeMapping> = Vec::new();
        for OldNode { parent, counter, segment, label } in old {
            let found = match parent {
                None => new.find(None, segment),
                Some(parent) => mappings.get(parent).and_then(|mapping| new.find(Some(mapping.to?), segment)),
            };
            let same_kind = found.is_some_and(|to| new.kind(to).label() == label);
            let to = found.filter(|&to| same_kind || !(new.kind(to).is_leaf() || leaves.contains(&label)));
            mappings.push(NodeMapping { parent, counter, to, same_kind, is_action: label == Kind::Action.label() });
        }
        Self(mappings)
    }

    /// Where a node of the old tree is in the new one, if it is still there.
    pub fn follow(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.0.get(node)?.to
    }

    /// The progress through `new` that goes on from `old`. Each running action that cannot go on is given to `halt`,
    /// by its place in the old tree.
    pub fn carry(&self, old: &Progress, new: &Tree, now: u64, mut halt: impl FnMut(NodeIndex)) -> Progress {
        let mut carried = Progress::new(new);
        let mut starting_over = Vec::new();
        for (node, (mapping, &state)) in self.0.iter().zip(&old.nodes).enumerate() {
            let parent = mapping.parent.and_then(|parent| self.0.get(parent));
            let new_parent = parent.and_then(|parent| parent.to);
            let goes_on = state.is_running() && mapping.to.is_some() && has_room(&carried, new, new_parent);
            if state.is_running() && !goes_on {
                starting_over.extend(new_parent);
                if mapping.is_action {
                    halt(node);
                }
                continue;
            }
            let Some(to) = mapping.to else { continue };
            let parent_goes_on = new_parent.is_some_and(|parent| carried.nodes[parent].is_running());
            let mark = if parent_goes_on && parent.is_some_and(|parent| parent.same_kind) { state.mark } else { None };
            carried.nodes[to] = NodeState { mark, ..state };
            let kept = if mapping.same_kind { mapping.counter.map(|place| old.counters[place]) } else { None };
            carried.set_counter(new, to, kept.unwrap_or_else(|| fresh(new.kind(to), goes_on, now)));
        }
        for node in starting_over {
            if carried.nodes[node].is_running() {
                carried.nodes[node].mark = None;
                carried.set_counter(new, node, fresh(new.kind(node), true, now));
                new.children(node).for_each(|child| carried.nodes[child].mark = None);
            }
        }
        carried
    }
}

/// Whether one more child can be running under `parent`. Only a parallel node has several, and it may have been
/// turned into something else.
fn has_room(progress: &Progress, tree: &Tree, parent: Option<NodeIndex>) -> bool {
    parent.is_none_or(|parent| {
        let is_parallel = matches!(tree.kind(parent), Kind::Parallel { .. });
        progress.nodes[parent].is_running() && (is_parallel || progress.running_child(tree, parent).is_none())
    })
}

fn fresh(kind: Kind, running: bool, now: u64) -> Counter {
    let since = if running && matches!(kind, Kind::Timeout(_)) { now } else { 0 };
    Counter { count: 0, since }
}

impl Progress {
    /// The nodes that have something to remember, and their ancestors, each with its place in `tree`.
    pub fn save(&self, tree: &Tree) -> Vec<(NodeIndex, SavedNode)> {
        let mut wanted = vec![false; tree.len()];
        for (node, state) in self.nodes.iter().enumerate().rev() {
            wanted[node] |= state.is_running() || state.mark.is_some() || self.counter(tree, node).count > 0;
            if let Some(parent) = tree.parent(node) {
                wanted[parent] |= wanted[node];
            }
        }
        let nodes: Vec<_> = (0..tree.len()).filter(|&node| wanted[node]).collect();
        let save = |node: NodeIndex| {
            let (state, Counter { count, since }) = (self.nodes[node], self.counter(tree, node));
            SavedNode {
                parent: tree.parent(node).map(|parent| nodes.partition_point(|&other| other < parent) as u32),
                segment: tree.segment(node).clone(),
                kind: tree.kind(node).label().into(),
                running: state.is_running(),
                mark: state.mark,
                count,
                since,
            }
        };
        nodes.iter().map(|&node| (node, save(node))).collect()
    }

    /// Progress from a save, by the rules of an edit, and where each saved node went. The code of an action that has
    /// gone has gone too, so nothing is halted.
    pub fn restore(saved: &[SavedNode], tree: &Tree, now: u64) -> (Self, Edit) {
        let old_nodes = saved.iter().enumerate().map(|(place, node)| OldNode {
            parent: node.parent.map(|parent| parent as usize),
            counter: Some(place),
            segment: &node.segment,
            label: &node.kind,
        });
        let edit = Edit::matching(old_nodes, tree);
        let state = |node: &SavedNode| NodeState {
            status: if node.running { Some(Status::Running) } else { None },
            mark: node.mark,
        };
        let counter = |node: &SavedNode| Counter { count: node.count, since: node.since };
        let old = Self { nodes: saved.iter().map(state).collect(), counters: saved.iter().map(counter).collect() };
        (edit.carry(&old, tree, now, |_| {}), edit)
    }
}
