//! The shape of a tree, and the paths that identify its nodes.

use std::collections::HashMap;
use std::sync::Arc;

/// A node's place in its tree, in depth-first order. The root is 0.
pub type NodeIndex = usize;

/// What a node does. Times are in ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Runs its children in turn until one fails, resuming at the running one.
    Sequence,
    /// Runs its children in turn until one succeeds, resuming at the running one.
    Selector,
    /// A sequence that starts from its first child on every tick.
    ReactiveSequence,
    /// A selector that starts from its first child on every tick.
    ReactiveSelector,
    /// Ticks all its unfinished children.
    Parallel {
        /// It succeeds at this many successes; by default, all.
        success: Option<u32>,
        /// It fails at this many failures.
        failure: u32,
    },
    /// A selector that tries its children in a random order.
    RandomSelector,
    /// A reactive selector that tries its children in the order of their scores.
    UtilitySelector {
        /// What the running child's score gains.
        hysteresis: f64,
    },
    /// Swaps success and failure.
    Invert,
    /// Succeeds when its child ends.
    Succeed,
    /// Fails when its child ends.
    Fail,
    /// Repeats its child until it fails or has succeeded so many times.
    Loop(Option<u32>),
    /// Repeats its child until it succeeds or has failed so many times.
    Retry(Option<u32>),
    /// Halts its child and fails after this long.
    Timeout(u64),
    /// Fails for this long after its child has succeeded.
    Cooldown(u64),
    /// Runs its child to its end once, and gives that result ever after.
    Once,
    /// Gives a child of a utility selector its score.
    Option,
    /// Stands for another tree, whose root is its child.
    Subtree,
    /// Runs for this long.
    Wait(u64),
    /// Runs until [`Progress::hear`](crate::Progress::hear) is called for it.
    WaitFor,
    /// Succeeds or fails at once.
    Condition,
    /// Does something, over any number of ticks.
    Action,
}

impl Kind {
    /// The name that scripts, paths and saves know it by.
    pub fn label(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Selector => "selector",
            Self::ReactiveSequence => "reactive_sequence",
            Self::ReactiveSelector => "reactive_selector",
            Self::Parallel { .. } => "parallel",
            Self::RandomSelector => "random_selector",
            Self::UtilitySelector { .. } => "utility_selector",
            Self::Invert => "invert",
            Self::Succeed => "succeed",
            Self::Fail => "fail",
            Self::Loop(_) => "loop",
            Self::Retry(_) => "retry",
            Self::Timeout(_) => "timeout",
            Self::Cooldown(_) => "cooldown",
            Self::Once => "once",
            Self::Option => "option",
            Self::Subtree => "subtree",
            Self::Wait(_) => "wait",
            Self::WaitFor => "wait_for",
            Self::Condition => "condition",
            Self::Action => "action",
        }
    }

    /// Whether it has no children.
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Wait(_) | Self::WaitFor | Self::Condition | Self::Action)
    }

    /// Whether it has any number of children. A node that is neither this nor a leaf has exactly one.
    pub fn is_composite(self) -> bool {
        self.is_reactive()
            || matches!(self, Self::Sequence | Self::Selector | Self::Parallel { .. } | Self::RandomSelector)
    }

    /// Whether it counts anything, or keeps a time.
    fn has_counter(self) -> bool {
        use Kind::{Cooldown, Loop, Once, Retry, Timeout, Wait, WaitFor};
        matches!(self, Loop(_) | Retry(_) | Timeout(_) | Cooldown(_) | Once | Wait(_) | WaitFor)
    }

    /// Whether it looks at other children while one is running.
    pub(crate) fn is_reactive(self) -> bool {
        matches!(self, Self::ReactiveSequence | Self::ReactiveSelector | Self::UtilitySelector { .. })
    }
}

#[derive(Clone, Debug)]
struct Node {
    kind: Kind,
    /// One past its last descendant, which is also its next sibling if it has one.
    end: NodeIndex,
    /// Its place among the nodes that have a counter.
    counter: Option<usize>,
    parent: Option<NodeIndex>,
    name: Option<String>,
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

    /// A node's identity: the names from the root down to it, such as `<selector 1>/fight/shoot`.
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
    /// Adds a node under the one that is open, and opens it.
    pub fn open(&mut self, kind: Kind, name: Option<&str>) -> NodeIndex {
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
        self.tree
    }
}

/// Keeps a name apart from the marks that paths use.
fn escape(name: &str) -> String {
    name.replace('\\', "\\\\").replace('/', "\\/").replace('<', "\\<")
}
