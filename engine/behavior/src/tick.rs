//! What each kind of node does when it is ticked or halted.

use smallvec::SmallVec;

use crate::Status::{Failure, Running, Success};
use crate::progress::Counter;
use crate::{Amount, Kind, NodeIndex, Progress, Status, Tree};

/// One agent's conditions, actions, scores and dice.
pub trait Leaves {
    /// Whether a condition holds.
    fn condition(&mut self, node: NodeIndex) -> bool;

    /// Ticks an action. `starting` is true on the first tick of each run.
    fn action(&mut self, node: NodeIndex, starting: bool) -> Status;

    /// Cuts off a running action, or a scope once all in it has been.
    fn halt(&mut self, node: NodeIndex);

    /// Starts a scope, and says whether its child may run.
    fn enter(&mut self, node: NodeIndex) -> bool;

    /// Ends a scope whose child has ended.
    fn leave(&mut self, node: NodeIndex, status: Status);

    /// The ticks or rounds of a node whose amount is computed. With none, the node fails.
    fn amount(&mut self, node: NodeIndex) -> Option<u32>;

    /// An option's score. One that has none is not tried.
    fn score(&mut self, node: NodeIndex) -> Option<f64>;

    /// A random number below `count`, for a random selector.
    fn pick(&mut self, node: NodeIndex, count: usize) -> usize;

    /// Hears what a tick of any node gave, after it has heard of the node's children.
    #[inline]
    fn ticked(&mut self, _node: NodeIndex, _status: Status) {}

    /// Hears that a running node is about to be halted, with all that runs under it.
    #[inline]
    fn halting(&mut self, _branch: NodeIndex) {}
}

impl Progress {
    /// Ticks the root at the time `now`. After it has ended, the next tick starts it afresh.
    pub fn tick(&mut self, tree: &Tree, now: u64, leaves: &mut impl Leaves) -> Status {
        if tree.is_empty() { Running } else { Ticker { tree, progress: self, now, leaves }.tick(0) }
    }

    /// Halts whatever is running. Cooldowns and `once` nodes keep what they know.
    pub fn halt(&mut self, tree: &Tree, mut halt: impl FnMut(NodeIndex)) {
        if self.nodes.first().is_some_and(|root| root.is_running()) {
            self.halt_branch(tree, 0, &mut halt);
        }
    }

    fn halt_branch(&mut self, tree: &Tree, node: NodeIndex, halt: &mut impl FnMut(NodeIndex)) {
        for child in tree.children(node) {
            self.nodes[child].mark = None;
            if self.nodes[child].is_running() {
                self.halt_branch(tree, child, halt);
            }
        }
        if self.needs_halt(tree, node) {
            halt(node);
        }
        self.nodes[node].status = None;
        self.end_run(tree, node);
    }

    /// Forgets what belongs to a single run of a node.
    #[inline]
    fn end_run(&mut self, tree: &Tree, node: NodeIndex) {
        if tree.counter(node).is_some() && !matches!(tree.kind(node), Kind::Cooldown(_) | Kind::Once | Kind::On) {
            self.set_counter(tree, node, Counter::default());
        }
    }
}

struct Ticker<'a, L> {
    tree: &'a Tree,
    progress: &'a mut Progress,
    now: u64,
    leaves: &'a mut L,
}

impl<L: Leaves> Ticker<'_, L> {
    fn tick(&mut self, node: NodeIndex) -> Status {
        let child = node + 1;
        let status = match self.tree.kind(node) {
            Kind::Condition => self.leaves.condition(node).into(),
            Kind::Action => self.leaves.action(node, !self.is_running(node)),
            Kind::Sequence => self.in_turn(node, Success),
            Kind::Selector => self.in_turn(node, Failure),
            Kind::ReactiveSequence => self.reactive(node, self.tree.children(node), Success),
            Kind::ReactiveSelector => self.reactive(node, self.tree.children(node), Failure),
            Kind::Parallel { success, failure } => self.parallel(node, success, failure),
            Kind::RandomSelector => self.at_random(node),
            Kind::UtilitySelector { hysteresis } => self.by_score(node, hysteresis),
            Kind::Invert => self.changing(child, Failure, Success),
            Kind::Succeed => self.changing(child, Success, Success),
            Kind::Fail => self.changing(child, Failure, Failure),
            Kind::Loop(rounds) => self.repeat(node, rounds, Success),
            Kind::Retry(rounds) => self.repeat(node, rounds, Failure),
            Kind::Timeout(ticks) => self.timeout(node, ticks),
            Kind::Cooldown(ticks) => self.cooldown(node, ticks),
            Kind::Once => self.once(node),
            Kind::Scope(_) => self.scope(node),
            Kind::On => {
                self.set_counter(node, 1, 0);
                self.tick(child)
            }
            Kind::Option | Kind::Subtree => self.tick(child),
            Kind::Wait(ticks) => self.wait(node, ticks),
            Kind::WaitFor if self.counter(node).count > 0 => Success,
            Kind::WaitFor => Running,
        };
        self.progress.nodes[node].status = Some(status);
        if status != Running {
            self.progress.end_run(self.tree, node);
        }
        self.leaves.ticked(node, status);
        status
    }

    fn is_running(&self, node: NodeIndex) -> bool {
        self.progress.nodes[node].is_running()
    }

    fn counter(&self, node: NodeIndex) -> Counter {
        self.progress.counter(self.tree, node)
    }

    fn set_counter(&mut self, node: NodeIndex, count: u32, since: u64) {
        self.progress.set_counter(self.tree, node, Counter { count, since, ..self.counter(node) });
    }

    /// A node's ticks or rounds in this run. If there are none, the node is to fail.
    #[inline]
    fn amount(&mut self, node: NodeIndex, amount: Amount) -> Option<u32> {
        self.counter(node).known(amount).or_else(|| self.compute(node))
    }

    #[inline(never)]
    fn compute(&mut self, node: NodeIndex) -> Option<u32> {
        let amount = self.leaves.amount(node);
        let computed = amount.map_or(0, |amount| amount.saturating_add(1));
        self.progress.set_counter(self.tree, node, Counter { computed, ..self.counter(node) });
        if amount.is_none() {
            self.reset_children(node);
        }
        amount
    }

    fn running_child(&self, node: NodeIndex) -> Option<NodeIndex> {
        if self.is_running(node) { self.progress.running_child(self.tree, node) } else { None }
    }

    fn halt(&mut self, node: NodeIndex) {
        if self.is_running(node) {
            self.leaves.halting(node);
            self.progress.halt_branch(self.tree, node, &mut |inner| self.leaves.halt(inner));
        }
    }

    /// Halts a node's children in order, and clears their marks.
    fn reset_children(&mut self, node: NodeIndex) {
        for child in self.tree.children(node) {
            self.halt(child);
            self.progress.nodes[child].mark = None;
        }
    }

    /// The ticks since this run of the node began.
    fn elapsed(&mut self, node: NodeIndex) -> u64 {
        if !self.is_running(node) {
            self.set_counter(node, 0, self.now);
        }
        self.now.saturating_sub(self.counter(node).since)
    }

    fn in_turn(&mut self, node: NodeIndex, going_on: Status) -> Status {
        let mut child = self.running_child(node).unwrap_or(node + 1);
        while child < self.tree.end(node) {
            let status = self.tick(child);
            if status != going_on {
                return status;
            }
            child = self.tree.end(child);
        }
        going_on
    }

    fn reactive(&mut self, node: NodeIndex, order: impl Iterator<Item = NodeIndex>, going_on: Status) -> Status {
        let earlier = self.running_child(node);
        let decided = order.map(|child| (child, self.tick(child))).find(|&(_, status)| status != going_on);
        if let Some(earlier) = earlier.filter(|&earlier| decided != Some((earlier, Running))) {
            self.halt(earlier);
        }
        decided.map_or(going_on, |(_, status)| status)
    }

    fn parallel(&mut self, node: NodeIndex, success: Option<u32>, failure: u32) -> Status {
        let mut child_results = self.progress.child_results(self.tree, node);
        for child in self.tree.children(node) {
            if self.progress.nodes[child].mark.is_none() {
                let status = self.tick(child);
                self.progress.nodes[child].mark = if status == Running { None } else { Some(status == Success) };
                child_results.add(self.progress.nodes[child].mark);
            }
            if child_results.outcome(success, failure).is_some() {
                break;
            }
        }
        let Some(outcome) = child_results.outcome(success, failure) else { return Running };
        self.reset_children(node);
        outcome
    }

    // This and the next stay out of `tick`, whose every call would pay for their buffers.
    #[inline(never)]
    fn at_random(&mut self, node: NodeIndex) -> Status {
        let mut untried: SmallVec<[NodeIndex; 16]> =
            self.tree.children(node).filter(|&child| self.progress.nodes[child].mark.is_none()).collect();
        let mut running = untried.iter().position(|&child| self.is_running(child));
        let mut status = Failure;
        while status == Failure && !untried.is_empty() {
            let child = untried.remove(running.take().unwrap_or_else(|| self.leaves.pick(node, untried.len())));
            status = self.tick(child);
            self.progress.nodes[child].mark = if status == Failure { Some(false) } else { None };
        }
        if status != Running {
            self.reset_children(node);
        }
        status
    }

    #[inline(never)]
    fn by_score(&mut self, node: NodeIndex, hysteresis: f64) -> Status {
        let mut scored = SmallVec::<[(NodeIndex, f64); 16]>::new();
        for child in self.tree.children(node) {
            let score = self.tree.option(child).and_then(|option| self.leaves.score(option));
            scored.extend(score.map(|score| (child, score + if self.is_running(child) { hysteresis } else { 0.0 })));
        }
        // The running child wins a tie, and otherwise the first.
        scored.sort_by(|a, b| b.1.total_cmp(&a.1).then(self.is_running(b.0).cmp(&self.is_running(a.0))));
        self.reactive(node, scored.iter().map(|&(child, _)| child), Failure)
    }

    fn changing(&mut self, child: NodeIndex, on_success: Status, on_failure: Status) -> Status {
        match self.tick(child) {
            Success => on_success,
            Failure => on_failure,
            Running => Running,
        }
    }

    // The nodes that keep a counter stay out of `tick` too, or its every call would save the registers that they use.
    #[inline(never)]
    fn wait(&mut self, node: NodeIndex, ticks: Amount) -> Status {
        match self.amount(node, ticks) {
            Some(ticks) if self.elapsed(node) < ticks.into() => Running,
            ticks => ticks.is_some().into(),
        }
    }

    #[inline(never)]
    fn repeat(&mut self, node: NodeIndex, rounds: Amount, going_on: Status) -> Status {
        let Some(rounds) = self.amount(node, rounds) else { return Failure };
        loop {
            let resumed = self.is_running(node + 1);
            let status = self.tick(node + 1);
            if status != going_on {
                return status;
            }
            let count = self.counter(node).count.saturating_add(1);
            self.set_counter(node, count, 0);
            if count >= rounds {
                return going_on;
            }
            if !resumed {
                return Running;
            }
        }
    }

    #[inline(never)]
    fn timeout(&mut self, node: NodeIndex, ticks: Amount) -> Status {
        let Some(ticks) = self.amount(node, ticks) else { return Failure };
        if self.elapsed(node) >= ticks.into() && self.is_running(node) {
            self.halt(node + 1);
            return Failure;
        }
        self.tick(node + 1)
    }

    #[inline(never)]
    fn cooldown(&mut self, node: NodeIndex, ticks: Amount) -> Status {
        if !self.is_running(node) {
            let Counter { count, since, .. } = self.counter(node);
            if count > 0 && self.amount(node, ticks).is_none_or(|ticks| self.now.saturating_sub(since) < ticks.into()) {
                return Failure;
            }
            self.progress.set_counter(self.tree, node, Counter::default());
        }
        let status = if self.amount(node, ticks).is_some() { self.tick(node + 1) } else { Failure };
        if status == Success {
            self.set_counter(node, 1, self.now);
        }
        status
    }

    #[inline(never)]
    fn scope(&mut self, node: NodeIndex) -> Status {
        if self.counter(node).count == 0 && !self.leaves.enter(node) {
            self.halt(node + 1);
            return Failure;
        }
        self.set_counter(node, 1, 0);
        let status = self.tick(node + 1);
        if status != Running {
            self.leaves.leave(node, status);
        }
        status
    }

    fn once(&mut self, node: NodeIndex) -> Status {
        let count = self.counter(node).count;
        if count > 0 && !self.is_running(node) {
            return (count == 1).into();
        }
        let status = self.tick(node + 1);
        let count = match status {
            Running => 0,
            Success => 1,
            Failure => 2,
        };
        self.set_counter(node, count, 0);
        status
    }
}
