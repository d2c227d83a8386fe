//! Which node of an edited tree is which of the old one.
//!
//! Names and whole branches that each tree has exactly once are matched first, wherever they have moved to. They cut
//! the trees into parts, in which the same is done again, and what is left of each part is matched by its structure.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::alignment::align;
use crate::{Kind, NodeIndex, Signature, Tree};

/// For each old node its new place, and for each new node its old one.
pub(crate) fn match_nodes(old: &Tree, new: &Tree) -> [Vec<Option<NodeIndex>>; 2] {
    if old.outline() == new.outline() {
        return [old, new].map(|tree| (0..tree.len()).map(Some).collect());
    }
    let mut matcher = Matcher { old: Side::new(old), new: Side::new(new), parts: vec![(0..old.len(), 0..new.len())] };
    while let Some((ours, theirs)) = matcher.parts.pop() {
        matcher.match_unique(&matcher.old.part(&ours), &matcher.new.part(&theirs));
        let (ours, theirs) = (matcher.old.part(&ours), matcher.new.part(&theirs));
        matcher.match_structure(&ours, &theirs);
        // A name that is used twice may be the only one left, and have moved.
        matcher.match_unique(&ours, &theirs);
    }
    [matcher.old.partners, matcher.new.partners]
}

struct Side<'a> {
    tree: &'a Tree,
    partners: Vec<Option<NodeIndex>>,
    /// For each node, a hash of its branch apart from its own name, and whether anything under it has a name.
    branches: Vec<(u64, bool)>,
}

/// What a node can be recognized by: its owner, its name, and perhaps its whole branch.
type Key<'a> = (&'a str, Option<&'a str>, Option<(u64, Option<Signature>)>);

impl<'a> Side<'a> {
    fn new(tree: &'a Tree) -> Self {
        let mut branches = vec![(0, false); tree.len()];
        for node in (0..tree.len()).rev() {
            let (kind, mut hasher) = (tree.kind(node), DefaultHasher::new());
            (kind.label(), kind.amount()).hash(&mut hasher);
            tree.children(node).for_each(|child| (tree.name(child), branches[child].0).hash(&mut hasher));
            let has_names = tree.children(node).any(|child| tree.name(child).is_some() || branches[child].1);
            branches[node] = (hasher.finish(), has_names);
        }
        Self { tree, partners: vec![None; tree.len()], branches }
    }

    /// The nodes of a range, less what is under those that are matched.
    fn part(&self, range: &Range<NodeIndex>) -> Vec<NodeIndex> {
        let next = |&node: &NodeIndex| {
            let next = if self.partners[node].is_some() { self.tree.end(node) } else { node + 1 };
            range.contains(&next).then_some(next)
        };
        std::iter::successors(range.clone().next(), next).collect()
    }

    fn key(&self, node: NodeIndex, by_branch: bool) -> Option<Key<'a>> {
        let (name, (branch, has_names)) = (self.tree.name(node), self.branches[node]);
        let is_telling = if by_branch { has_names } else { name.is_some() };
        (is_telling && self.partners[node].is_none())
            .then(|| (self.tree.owner(node), name, by_branch.then_some((branch, self.tree.kind(node).signature()))))
    }

    /// The node that has each key, unless several do.
    fn by_key(&self, nodes: &[NodeIndex], by_branch: bool) -> HashMap<Key<'a>, Option<NodeIndex>> {
        let mut found = HashMap::new();
        for (node, key) in nodes.iter().filter_map(|&node| Some((node, self.key(node, by_branch)?))) {
            found.entry(key).and_modify(|only| *only = None).or_insert(Some(node));
        }
        found
    }

    /// A part as a forest of its own.
    fn forest(&self, nodes: &[NodeIndex]) -> Vec<usize> {
        nodes.iter().map(|&node| nodes.partition_point(|&other| other < self.tree.end(node))).collect()
    }
}

struct Matcher<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// The insides of matched nodes that have yet to be looked at.
    parts: Vec<(Range<NodeIndex>, Range<NodeIndex>)>,
}

impl Matcher<'_> {
    fn match_unique(&mut self, ours: &[NodeIndex], theirs: &[NodeIndex]) {
        for by_branch in [false, true] {
            let (in_old, in_new) = (self.old.by_key(ours, by_branch), self.new.by_key(theirs, by_branch));
            for &old in ours {
                let only = self.old.key(old, by_branch).and_then(|key| in_old[&key].and(*in_new.get(&key)?));
                if let Some(new) = only.filter(|&new| self.likeness(old, new) > 0) {
                    self.link(old, new);
                    self.parts.push((old + 1..self.old.tree.end(old), new + 1..self.new.tree.end(new)));
                }
            }
        }
    }

    fn match_structure(&mut self, ours: &[NodeIndex], theirs: &[NodeIndex]) {
        let likeness = |a: usize, b: usize| self.likeness(ours[a], theirs[b]);
        for (a, b) in align(&self.old.forest(ours), &self.new.forest(theirs), likeness) {
            self.link(ours[a], theirs[b]);
        }
    }

    fn link(&mut self, old: NodeIndex, new: NodeIndex) {
        (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
    }

    /// How much speaks for two nodes being one. It is 0 if they cannot be.
    fn likeness(&self, old: NodeIndex, new: NodeIndex) -> u32 {
        if self.old.partners[old].is_some() || self.new.partners[new].is_some() {
            return if self.old.partners[old] == Some(new) { 16 } else { 0 };
        }
        let (ours, theirs) = (self.old.tree, self.new.tree);
        let (was, is) = (ours.kind(old), theirs.kind(new));
        let (same_code, same_subject) = was
            .signature()
            .zip(is.signature())
            .map_or((true, true), |(a, b)| (a.code == b.code, a.subject == b.subject));
        let can_be = match (ours.name(old), theirs.name(new)) {
            (Some(a), Some(b)) if a == b => was.is_like(is) || !(was.is_leaf() || is.is_leaf()),
            _ if same_code && !same_subject => false,
            // A name is all that tells one action or condition from another.
            (Some(_), Some(_)) => {
                self.old.branches[old] == self.new.branches[new] && !matches!(was, Kind::Action | Kind::Condition)
            }
            _ => was.is_like(is),
        };
        if !can_be || ours.owner(old) != theirs.owner(new) {
            return 0;
        }
        let alike = [was.is_like(is), was.amount() == is.amount() && same_subject, ours.name(old) == theirs.name(new)];
        2 + 2 * alike.map(u32::from).iter().sum::<u32>() + u32::from(same_code)
    }
}
