//! An agent's progress as a save holds it.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::progress::{Counter, NodeState};
use crate::{Amount, Kind, NodeIndex, Progress, Status, Tree};

/// A node's state in a save. Nodes with nothing to remember are left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedNode {
    /// Its parent's place among the saved nodes, which is before its own.
    pub parent: Option<u32>,
    /// The last part of its path.
    pub segment: Arc<str>,
    /// Its [`Kind::label`](crate::Kind::label).
    pub kind: Cow<'static, str>,
    /// Whether it is running.
    pub running: bool,
    /// Whether it succeeded, if it has ended in this run of a parallel node or a random selector.
    pub mark: Option<bool>,
    /// Rounds, or a flag, by its kind.
    pub count: u32,
    /// The tick that its time counts from.
    pub since: u64,
    /// What its computed amount came to.
    #[serde(default)]
    pub amount: Option<u32>,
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
            let (state, Counter { count, computed, since }) = (self.nodes[node], self.counter(tree, node));
            SavedNode {
                parent: tree.parent(node).map(|parent| nodes.partition_point(|&other| other < parent) as u32),
                segment: tree.segment(node).clone(),
                kind: tree.kind(node).label().into(),
                running: state.is_running(),
                mark: state.mark,
                count,
                since,
                // A cooldown whose child has failed still holds one, which it will never use.
                amount: computed.checked_sub(1).filter(|_| state.is_running() || count > 0),
            }
        };
        nodes.iter().map(|&node| (node, save(node))).collect()
    }

    /// Progress through the tree that was saved, and the place of each saved node in it. It is to be
    /// [carried](crate::Edit::carry) to the tree of today, which also mends whatever a damaged save gets wrong.
    ///
    /// An old save has no outline of its tree, so today's must stand in for that, and may lack some of the nodes.
    pub fn restore(saved: &[SavedNode], tree: &Tree, now: u64) -> (Self, Vec<Option<NodeIndex>>) {
        let (mut progress, mut starting_over) = (Self::new(tree), Vec::new());
        let mut places: Vec<Option<NodeIndex>> = Vec::with_capacity(saved.len());
        for &SavedNode { parent, ref segment, ref kind, running, mark, count, since, amount } in saved {
            let above = parent.and_then(|parent| *places.get(parent as usize)?);
            let is_alike = |node: NodeIndex| tree.kind(node).label() == kind;
            let found = tree.find(above, segment).filter(|_| above.is_some() == parent.is_some());
            let found = found.filter(|&node| is_alike(node) || !(tree.kind(node).is_leaf() || is_leaf(kind)));
            places.push(found);
            let Some(node) = found else {
                starting_over.extend(above.filter(|_| running));
                continue;
            };
            let mark = mark.filter(|_| {
                above.zip(parent).is_some_and(|(at, place)| tree.kind(at).label() == saved[place as usize].kind)
            });
            progress.nodes[node] = NodeState { status: running.then_some(Status::Running), mark };
            let counter = Counter { count, since, computed: amount.map_or(0, |amount| amount.saturating_add(1)) };
            let counter = if is_alike(node) { counter } else { Counter::fresh(tree.kind(node), running, now) };
            progress.set_counter(tree, node, counter);
        }
        starting_over.into_iter().for_each(|node| progress.start_over(tree, node, now));
        (progress, places)
    }
}

fn is_leaf(label: &str) -> bool {
    Kind::labeled(label, Amount::Computed).is_some_and(Kind::is_leaf)
}
