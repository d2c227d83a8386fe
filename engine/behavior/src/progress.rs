//! One agent's place in a tree.

use crate::{Amount, Kind, NodeIndex, Tree};

/// What a tick of a node gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has ended well.
    Success,
    /// It has ended badly.
    Failure,
    /// It needs another tick.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NodeState {
    /// What its last tick gave, unless it was halted since. Only `Running` affects what happens next.
    pub status: Option<Status>,
    /// Whether it succeeded, if it has ended in this run of a parent that does not tick a child twice.
    pub mark: Option<bool>,
}

/// What only a few kinds of node keep. It is apart from [`NodeState`], because a crowd's tick is bound by memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counter {
    /// A loop's rounds. For `once`, 1 after a success and 2 after a failure; else 1 once `cooldown` has fired,
    /// `wait_for` has heard, or `scope` or `on` has started.
    pub count: u32,
    /// One more than what its computed amount came to, or 0 until that is asked. An `Option` would make a counter larger.
    pub computed: u32,
    /// When a `wait` or `timeout` started, or a `cooldown` fired.
    pub since: u64,
}

impl Counter {
    /// What a node's amount is in this run, unless that has yet to be asked.
    #[inline]
    pub fn known(self, amount: Amount) -> Option<u32> {
        match amount {
            Amount::Fixed(amount) => Some(amount),
            Amount::Computed => self.computed.checked_sub(1),
        }
    }

    fn deadline(self, ticks: Amount) -> Option<u64> {
        Some(self.since.saturating_add(self.known(ticks)?.into()))
    }
}

impl NodeState {
    #[inline]
    pub fn is_running(self) -> bool {
        self.status == Some(Status::Running)
    }
}

/// The state of every node of one tree, for one agent.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub(crate) nodes: Box<[NodeState]>,
    pub(crate) counters: Box<[Counter]>,
}

impl Progress {
    /// The progress of an agent that has not yet thought.
    pub fn new(tree: &Tree) -> Self {
        Self {
            nodes: vec![NodeState::default(); tree.len()].into(),
            counters: vec![Counter::default(); tree.counters].into(),
        }
    }

    /// What a node's last tick gave. A node that was halted or never reached has no status.
    pub fn status(&self, node: NodeIndex) -> Option<Status> {
        self.nodes[node].status
    }

    /// Tells a `wait_for` node that its event has come. Returns whether it was waiting.
    pub fn hear(&mut self, tree: &Tree, node: NodeIndex) -> bool {
        let was_waiting = self.nodes[node].is_running() && self.counter(tree, node).count == 0;
        if was_waiting {
            self.set_counter(tree, node, Counter { count: 1, ..Counter::default() });
        }
        was_waiting
    }

    /// Whether an `on` node hears its event now. One that is round the whole tree also does between the end of one run
    /// and the start of the next, where events would otherwise be lost.
    pub fn is_listening(&self, tree: &Tree, node: NodeIndex) -> bool {
        let only_wraps = |outer: NodeIndex| {
            let may_refuse = matches!(tree.kind(outer), Kind::Cooldown(_) | Kind::Once | Kind::Scope(_) | Kind::Option);
            tree.end(outer + 1) == tree.end(outer) && !may_refuse
        };
        self.nodes[node].is_running() || (self.counter(tree, node).count > 0 && tree.ancestors(node).all(only_wraps))
    }

    /// The tick from which a cooldown that has fired lets its child run again.
    pub fn cooled_at(&self, tree: &Tree, node: NodeIndex) -> Option<u64> {
        let counter = self.counter(tree, node);
        counter.deadline(tree.kind(node).amount()?).filter(|_| counter.count > 0)
    }

    /// If ticking would do nothing before some tick or event, that tick; `u64::MAX` where only an event will do.
    pub fn idle_until(&self, tree: &Tree) -> Option<u64> {
        if tree.is_empty() { Some(u64::MAX) } else { self.deadline(tree, 0) }
    }

    fn deadline(&self, tree: &Tree, node: NodeIndex) -> Option<u64> {
        let counter = self.counter(tree, node);
        let own = match tree.kind(node) {
            _ if !self.nodes[node].is_running() => return None,
            Kind::Wait(ticks) => return counter.deadline(ticks),
            Kind::WaitFor => return if counter.count == 0 { Some(u64::MAX) } else { None },
            Kind::Timeout(ticks) => counter.deadline(ticks)?,
            // An edit can put these round a child that is already running, and then they have yet to start.
            Kind::Scope(_) | Kind::On if counter.count == 0 => return None,
            Kind::Loop(it) | Kind::Retry(it) | Kind::Cooldown(it) if counter.known(it).is_none() => return None,
            Kind::Parallel { success, failure } => {
                let unfinished = tree.children(node).filter(|&child| self.nodes[child].mark.is_none());
                let earliest = unfinished.map(|child| self.deadline(tree, child)).min().flatten();
                let has_ended = self.child_results(tree, node).outcome(success, failure).is_some();
                return if has_ended { None } else { earliest };
            }
            kind if kind.is_leaf() || kind.is_reactive() => return None,
            _ => u64::MAX,
        };
        Some(own.min(self.deadline(tree, self.running_child(tree, node)?)?))
    }

    /// A node's counter. That of a kind that has none is always zero.
    #[inline]
    pub(crate) fn counter(&self, tree: &Tree, node: NodeIndex) -> Counter {
        tree.counter(node).map_or_else(Counter::default, |place| self.counters[place])
    }

    #[inline]
    pub(crate) fn set_counter(&mut self, tree: &Tree, node: NodeIndex, counter: Counter) {
        if let Some(place) = tree.counter(node) {
            self.counters[place] = counter;
        }
    }

    /// Whether a running node has code to run if it is cut off.
    pub(crate) fn needs_halt(&self, tree: &Tree, node: NodeIndex) -> bool {
        match tree.kind(node) {
            Kind::Action => true,
            Kind::Scope(_) => self.counter(tree, node).count > 0,
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn running_child(&self, tree: &Tree, node: NodeIndex) -> Option<NodeIndex> {
        tree.children(node).find(|&child| self.nodes[child].is_running())
    }

    pub(crate) fn child_results(&self, tree: &Tree, node: NodeIndex) -> ChildResults {
        let mut child_results = ChildResults::default();
        for child in tree.children(node) {
            child_results.children += 1;
            child_results.add(self.nodes[child].mark);
        }
        child_results
    }
}

/// How the children of a parallel node have fared.
#[derive(Clone, Copy, Default)]
pub(crate) struct ChildResults {
    children: u32,
    successes: u32,
    failures: u32,
}

impl ChildResults {
    pub fn add(&mut self, mark: Option<bool>) {
        self.successes += u32::from(mark == Some(true));
        self.failures += u32::from(mark == Some(false));
    }

    /// How the node ends, if it does.
    pub fn outcome(self, success: Option<u32>, failure: u32) -> Option<Status> {
        let needed = success.unwrap_or(self.children);
        if self.successes >= needed {
            return Some(Status::Success);
        }
        if self.failures >= failure || self.children - self.failures < needed { Some(Status::Failure) } else { None }
    }
}
