//! Follows a node's path from one version of a tree to another, as an edit follows the node.

use rustc_hash::FxHashMap;
use starloom_behavior::{Edit, Tree};
use starloom_kinds::Id;

/// The paths of each pair of outlines that it has been asked about.
#[derive(Default)]
pub struct PathMap(FxHashMap<(Id, Id), FxHashMap<Id, Id>>);

impl PathMap {
    /// Where the node at `path` in the tree with the outline `from` is in that with `to`, unless it has gone. An old
    /// replay has empty outlines, and then a path stays as it is.
    pub fn follow(&mut self, path: Id, from: Id, to: Id) -> Option<Id> {
        if from == to || from.is_empty() {
            return Some(path);
        }
        self.0.entry((from, to)).or_insert_with(|| paths(&from, &to).unwrap_or_default()).get(&path).copied()
    }
}

fn paths(from: &str, to: &str) -> Option<FxHashMap<Id, Id>> {
    let new = Tree::from_outline(to)?;
    let edit = Edit::between(Tree::from_outline(from)?, &new);
    let pair = |node| Some((Id::from(&edit.old().path(node)), Id::from(&new.path(edit.follow(node)?))));
    Some((0..edit.old().len()).filter_map(pair).collect())
}
