//! Carrying an agent's progress to another version of its tree.

use crate::matching::match_nodes;
use crate::progress::Counter;
use crate::{Kind, NodeIndex, Progress, Status, Tree};

/// Where each node of an old tree is in a new one. It is worked out once for all the agents on a tree.
#[derive(Clone, Debug)]
pub struct Edit {
    old: Tree,
    /// For each old node, its new place.
    to: Vec<Option<NodeIndex>>,
    /// For each new node, its old place.
    from: Vec<Option<NodeIndex>>,
    /// The old and the new child of one parent that stand for the same branch, with or without wrappers round it.
    branches: Vec<(NodeIndex, NodeIndex)>,
}

impl Edit {
    /// Matches the nodes of two trees: by unique name first, and then by structure.
    pub fn between(old: Tree, new: &Tree) -> Self {
        let [to, from] = match_nodes(&old, new);
        let branch = |node: NodeIndex| {
            let (was, is) = (outermost_wrapper(&old, &to, node), outermost_wrapper(new, &from, to[node]?));
            let (old_parent, new_parent) = (old.parent(was)?, new.parent(is)?);
            let is_alike = old.kind(old_parent).is_like(new.kind(new_parent));
            (is_alike && to[old_parent] == Some(new_parent)).then_some((was, is))
        };
        Self { branches: (0..old.len()).filter_map(branch).collect(), old, to, from }
    }

    /// The tree before the edit.
    pub fn old(&self) -> &Tree {
        &self.old
    }

    /// Where a node of the old tree is in the new one, if it is still there.
    pub fn follow(&self, node: NodeIndex) -> Option<NodeIndex> {
        *self.to.get(node)?
    }

    /// The progress through `new` that goes on from `old`. Each running action or scope that cannot go on is given to
    /// `halt`, by its place in the old tree.
    pub fn carry(&self, old: &Progress, new: &Tree, now: u64, mut halt: impl FnMut(NodeIndex)) -> Progress {
        let mut carried = Progress::new(new);
        // A new node runs if something under it does.
        for node in (0..new.len()).rev() {
            carried.nodes[node].status = match self.from[node] {
                Some(from) => old.nodes[from].status,
                None => carried.running_child(new, node).map(|_| Status::Running),
            };
        }
        (0..new.len()).for_each(|node| carried.stop_surplus_children(new, node));
        for node in (0..new.len()).filter(|&node| new.counter(node).is_some()) {
            let is_running = carried.nodes[node].is_running();
            let kept = self.same_kind(node, new).filter(|&from| old.nodes[from].is_running() == is_running);
            let counter =
                kept.map_or_else(|| Counter::fresh(new.kind(node), is_running, now), |at| old.counter(&self.old, at));
            carried.set_counter(new, node, counter);
        }
        for &(was, is) in self.branches.iter().filter(|&&(was, _)| old.nodes[was].mark.is_some()) {
            if new.parent(is).is_some_and(|at| carried.nodes[at].is_running()) && !carried.nodes[is].is_running() {
                carried.nodes[is].mark = old.nodes[was].mark;
            }
        }
        if old.nodes.first().is_some_and(|root| root.is_running()) {
            self.halt_lost(0, old, (&mut carried, new, now), &mut halt);
        }
        carried
    }

    /// The old place of a new node, unless it has changed kind. One that has keeps its children and loses its counts.
    fn same_kind(&self, node: NodeIndex, new: &Tree) -> Option<NodeIndex> {
        self.from[node].filter(|&from| self.old.kind(from).is_like(new.kind(node)))
    }

    /// Halts what cannot go on in a running branch of the old tree, and says whether any of it does go on.
    fn halt_lost(
        &self,
        node: NodeIndex,
        old: &Progress,
        (carried, new, now): (&mut Progress, &Tree, u64),
        halt: &mut impl FnMut(NodeIndex),
    ) -> bool {
        let (mut has_kept, mut has_lost) = (false, false);
        for child in self.old.children(node).filter(|&child| old.nodes[child].is_running()) {
            let goes_on = self.halt_lost(child, old, (carried, new, now), halt);
            (has_kept, has_lost) = (has_kept || goes_on, has_lost || !goes_on);
        }
        let to = self.to[node].filter(|&to| carried.nodes[to].is_running());
        if old.needs_halt(&self.old, node) && to.and_then(|to| self.same_kind(to, new)).is_none() {
            halt(node);
        }
        if let (Some(to), true) = (to, has_lost) {
            carried.start_over(new, to, now);
        }
        to.is_some() || has_kept
    }
}

/// The last of the nodes round `node` that only its own tree has, or else itself.
fn outermost_wrapper(tree: &Tree, partners: &[Option<NodeIndex>], node: NodeIndex) -> NodeIndex {
    tree.ancestors(node).take_while(|&outer| partners[outer].is_none()).last().unwrap_or(node)
}

impl Counter {
    pub(crate) fn fresh(kind: Kind, is_running: bool, now: u64) -> Self {
        Self { since: if is_running && matches!(kind, Kind::Timeout(_)) { now } else { 0 }, ..Self::default() }
    }
}

impl Progress {
    /// Only a running node has a running child, and only a parallel one has several.
    fn stop_surplus_children(&mut self, tree: &Tree, node: NodeIndex) {
        let mut has_room = self.nodes[node].is_running();
        for child in tree.children(node) {
            if self.nodes[child].is_running() {
                self.nodes[child].status = has_room.then_some(Status::Running);
                has_room &= matches!(tree.kind(node), Kind::Parallel { .. });
            }
        }
    }

    /// For a running node that has lost a running child. A scope is not entered twice.
    pub(crate) fn start_over(&mut self, tree: &Tree, node: NodeIndex, now: u64) {
        if !matches!(tree.kind(node), Kind::Scope(_) | Kind::On) {
            self.set_counter(tree, node, Counter::fresh(tree.kind(node), true, now));
        }
        tree.children(node).for_each(|child| self.nodes[child].mark = None);
    }
}
