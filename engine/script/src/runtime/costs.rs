//! What scripts cost, measured only while someone asks.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use starloom_kinds::Id;

use super::Scripts;

/// Totals since measuring began, the costliest first.
#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// The ticks that they cover.
    pub ticks: u64,
    /// Each pack that has a VM.
    pub packs: Vec<PackCost>,
    /// Each node whose Lua has run, summed over all agents.
    pub nodes: Vec<NodeCost>,
}

/// What one pack's scripts cost.
#[derive(Clone, Copy, Debug)]
pub struct PackCost {
    /// The pack.
    pub pack: Id,
    /// The time in its handlers and nodes, less that in the exports of others.
    pub time: Duration,
    /// How often the engine called it.
    pub calls: u64,
    /// The bytes that its VM holds now, garbage included.
    pub memory: usize,
}

/// What one node of a behavior costs.
#[derive(Clone, Copy, Debug)]
pub struct NodeCost {
    /// The behavior.
    pub behavior: Id,
    /// The node's path.
    pub node: Id,
    /// The pack that it runs as.
    pub pack: Id,
    /// The time in its functions.
    pub time: Duration,
    /// How often it was ticked, scored or halted.
    pub calls: u64,
}

#[derive(Clone, Default)]
struct Totals {
    ticks: u64,
    packs: FxHashMap<Id, (Duration, u64)>,
    nodes: FxHashMap<(Id, Id), NodeCost>,
}

#[derive(Default)]
pub(super) struct Stopwatch {
    is_on: Cell<bool>,
    /// All the time that has been put down to packs, so that a call can leave out that of the calls within it.
    booked: Cell<Duration>,
    totals: RefCell<Totals>,
}

impl Stopwatch {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Starts to time a call, if measuring is on.
    #[inline]
    pub fn start(&self) -> Option<(Instant, Duration)> {
        self.is_on().then(|| (Instant::now(), self.booked.get()))
    }

    #[cold]
    pub fn stop(&self, pack: Id, (started, booked): (Instant, Duration)) {
        let own = started.elapsed().saturating_sub(self.booked.get() - booked);
        self.booked.update(|booked| booked + own);
        let mut totals = self.totals.borrow_mut();
        let (time, calls) = totals.packs.entry(pack).or_default();
        (*time, *calls) = (*time + own, *calls + 1);
    }

    pub fn add_node(&self, behavior: Id, node: Id, pack: Id, time: Duration) {
        let (mut totals, free) =
            (self.totals.borrow_mut(), NodeCost { behavior, node, pack, time: Duration::ZERO, calls: 0 });
        let cost = totals.nodes.entry((behavior, node)).or_insert(free);
        (cost.pack, cost.time, cost.calls) = (pack, cost.time + time, cost.calls + 1);
    }

    pub fn count_tick(&self) {
        self.totals.borrow_mut().ticks += u64::from(self.is_on());
    }
}

impl Scripts {
    /// Starts to measure afresh, or stops. Nodes are measured only while agents are [traced](Self::trace).
    pub fn measure(&mut self, is_on: bool) {
        self.shared.stopwatch.is_on.set(is_on);
        if is_on {
            self.shared.stopwatch.totals.take();
        }
    }

    /// Goes on with the measuring of the scripts that these take the place of.
    pub fn measure_on_from(&mut self, earlier: &Self) {
        self.shared.stopwatch.is_on.set(earlier.shared.stopwatch.is_on());
        self.shared.stopwatch.totals.replace(earlier.shared.stopwatch.totals.borrow().clone());
    }

    /// What has been measured.
    pub fn costs(&self) -> Costs {
        let (totals, vms) = (self.shared.stopwatch.totals.borrow(), self.shared.vms.borrow());
        let packs = vms.values().map(|vm| {
            let (time, calls) = totals.packs.get(&vm.pack).copied().unwrap_or_default();
            PackCost { pack: vm.pack, time, calls, memory: vm.sandbox.lua.used_memory() }
        });
        let mut costs =
            Costs { ticks: totals.ticks, packs: packs.collect(), nodes: totals.nodes.values().copied().collect() };
        costs.packs.sort_by_key(|cost| Reverse(cost.time));
        costs.nodes.sort_by_key(|cost| (Reverse(cost.time), cost.behavior, cost.node));
        costs
    }
}
