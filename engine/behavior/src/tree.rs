//! The shape of a tree, and the paths to its nodes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Kind;

/// A node's place in its tree, in depth-first order. The root is 0.
pub type NodeIndex = usize;

#[derive(Clone, Debug)]
struct Node {
    kind: Kind,
    /// One past its last descendant, which is also its next sibling if it has one.
    end: NodeIndex,
    /// Its place among the nodes that have a counter.
    counter: Option<usize>,
    parent: Option<NodeIndex>,
    name: Option<String>,
    /// Whose code it runs. No edit takes a node for one of another owner.
    owner: Box<str>,
    /// The last part of its path, which none of its siblings shares.
    segment: Arc<str>,
}

/// A tree's nodes in depth-first order. Ticking recurses, so whoever builds one bounds its depth.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    /// How many of them have a counter.
    pub(crate) counters: usize,
    by_segment: HashMap<(Option<NodeIndex>, String), NodeIndex>,
    outline: Arc<str>,
}

impl Tree {
    /// How many nodes it has.
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it has no nodes. Such a tree does nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    /// What a node does.
    #[inline]
    pub fn kind(&self, node: NodeIndex) -> Kind {
        self.nodes[node].kind
    }

    /// A node's name, if it has one.
    pub fn name(&self, node: NodeIndex) -> Option<&str> {
        self.nodes[node].name.as_deref()
    }

    /// A node's children, in order.
    #[inline]
    pub fn children(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> + Clone {
        let end = self.nodes[node].end;
        let inside = move |child: NodeIndex| if child < end { Some(child) } else { None };
        std::iter::successors(inside(node + 1), move |&child| inside(self.nodes[child].end))
    }

    /// A node's parent, its parent's parent, and so on up to the root.
    pub fn ancestors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(self.parent(node), |&node| self.parent(node))
    }

    /// The names from the root down to it, such as `<selector 1>/fight/shoot`.
    pub fn path(&self, node: NodeIndex) -> String {
        let mut segments: Vec<_> =
            [node].into_iter().chain(self.ancestors(node)).map(|at| &**self.segment(at)).collect();
        segments.reverse();
        segments.join("/")
    }

    /// The option that scores a child of a utility selector: itself, or the first one under its decorators.
    pub fn option(&self, child: NodeIndex) -> Option<NodeIndex> {
        let is_decorator = |kind: Kind| !kind.is_leaf() && !kind.is_composite();
        (child..self.len()).take_while(|&at| is_decorator(self.kind(at))).find(|&at| self.kind(at) == Kind::Option)
    }

    /// Its shape as text, which is what a save or a replay keeps of it in order to be matched with a later version.
    pub fn outline(&self) -> &Arc<str> {
        &self.outline
    }

    pub(crate) fn owner(&self, node: NodeIndex) -> &str {
        &self.nodes[node].owner
    }

    pub(crate) fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.nodes[node].parent
    }

    #[inline]
    pub(crate) fn end(&self, node: NodeIndex) -> NodeIndex {
        self.nodes[node].end
    }

    #[inline]
    pub(crate) fn counter(&self, node: NodeIndex) -> Option<usize> {
        self.nodes[node].counter
    }

    pub(crate) fn segment(&self, node: NodeIndex) -> &Arc<str> {
        &self.nodes[node].segment
    }

    pub(crate) fn find(&self, parent: Option<NodeIndex>, segment: &str) -> Option<NodeIndex> {
        self.by_segment.get(&(parent, segment.to_owned())).copied()
    }
}

/// Builds a [`Tree`] from the top down: open a node, add its children, close it.
#[derive(Debug, Default)]
pub struct TreeBuilder {
    tree: Tree,
    open: Option<NodeIndex>,
    /// How many children of each node have each name, or have no name and each kind.
    counts: HashMap<(Option<NodeIndex>, String), u32>,
}

impl TreeBuilder {
    /// Adds a node under the one that is open, and opens it. `owner` is a word that says whose code it runs.
    pub fn open(&mut self, kind: Kind, name: Option<&str>, owner: &str) -> NodeIndex {
        let index = self.tree.len();
        let stem = name.map_or_else(|| format!("<{}", kind.label()), escape);
        let count = self.counts.entry((self.open, stem.clone())).or_default();
        *count += 1;
        let segment = match (name, *count) {
            (None, place) => format!("{stem} {place}>"),
            (Some(_), 1) => stem,
            (Some(_), place) => format!("{stem}<{place}>"),
        };
        self.tree.by_segment.insert((self.open, segment.clone()), index);
        self.tree.nodes.push(Node {
            kind,
            end: index + 1,
            counter: if kind.has_counter() { Some(self.tree.counters) } else { None },
            parent: self.open,
            name: name.map(str::to_owned),
            owner: owner.into(),
            segment: segment.into(),
        });
        self.tree.counters += usize::from(kind.has_counter());
        self.open = Some(index);
        index
    }

    /// Closes the node that is open. A decorator must have got exactly one child, and a leaf none.
    pub fn close(&mut self) {
        let index = self.open.expect("only an open node is closed");
        self.tree.nodes[index].end = self.tree.len();
        self.open = self.tree.parent(index);
    }

    /// The tree, once every node is closed.
    pub fn finish(self) -> Tree {
        assert_eq!(self.open, None, "every node is closed");
        Tree { outline: crate::outline::write(&self.tree).into(), ..self.tree }
    }
}

/// Keeps a name apart from the marks that paths use.
fn escape(name: &str) -> String {
    name.replace('\\', "\\\\").replace('/', "\\/").replace('<', "\\<")
}
