//! The scripts of one match.
//!
//! [`Scripts`] is what the simulation drives. [`Shared`] is the part that scripts' calls reach back into, so all of it
//! sits in cells, and none of those is borrowed while Lua runs. No script can reach the agents' trees.

mod agent;
mod billing;
mod bindings;
mod blackboard;
mod budget;
mod builtins;
mod caller;
mod compiled;
mod completion;
mod console;
mod costs;
mod definition_scripts;
mod definitions;
mod drawing;
mod exports;
mod expression;
mod globals;
mod heap;
mod inspect;
mod instances;
mod leaf_results;
mod link;
mod log;
mod misspelt_params;
mod programs;
mod read_only;
mod renames;
mod schedule;
mod snapshot;
mod starting;
mod stats;
mod storage;
mod testing;
mod timers;
mod trace;
mod vm;
mod watchdog;
mod write_hooks;
mod write_log;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use starloom_kinds::{EntityId, Id};
use starloom_pack::{Diagnostic, Hash};

pub use self::billing::Crowd;
pub use self::blackboard::{Blackboard, FieldView, SharedState};
pub(crate) use self::budget::SavedAccount;
pub use self::budget::Suspension;
use self::budget::Work;
pub(crate) use self::builtins::BUILTINS;
pub use self::completion::Completion;
pub use self::costs::{Costs, NodeCost, PackCost};
pub use self::expression::{Expression, Reading};
pub use self::inspect::{NodeView, TreeView};
pub use self::log::Output;
pub use self::storage::Storage;
pub use self::testing::{Test, TestStep};
pub use self::trace::{Change, Decision, NodeState, PathMap, Reason, Traces, WhyNot};
pub(crate) use self::vm::Vm;
pub use self::watchdog::Stop;
pub use self::write_log::{ScriptLine, WrittenBy, logging_writes};
use crate::api::Bound;
use crate::sandbox::WriteGate;
use crate::{Api, Content, Data, Host, limits};

/// Every script of a match, and all their state.
///
/// In each tick, once [`Host::tick`] has gone up, call [`begin_tick`](Self::begin_tick),
/// [`tick_handlers`](Self::tick_handlers) and [`think`](Self::think). The host must not be borrowed during any call.
pub struct Scripts {
    instances: instances::TreeInstances,
    started: starting::Started,
    /// Whether the content has changed since `started` was brought up to date.
    is_pending: bool,
    /// How many dead entities may be remembered before the next look at which still matter.
    remains_limit: usize,
    origin: Hash,
    shared: Rc<Shared>,
}

pub(crate) struct Shared {
    this: Weak<Self>,
    content: RefCell<Arc<dyn Content>>,
    host: Rc<RefCell<dyn Host>>,
    members: Vec<Bound>,
    mode: Cell<Id>,
    seed: u64,
    pub running_agent: Cell<agent::RunningAgent>,
    /// How many `game:call`s are under way.
    call_depth: Cell<usize>,
    time_limit: Cell<Duration>,
    watchdog: watchdog::ScriptWatchdog,
    budgets: budget::Budgets,
    pub call_bill: billing::CallBill,
    backups: starting::Backups,
    pub gate: Rc<WriteGate>,
    fences: read_only::Fences,
    write_log: Option<Box<write_log::WriteLog>>,
    log: RefCell<log::ScriptLog>,
    /// The message of the latest fault, until a trace takes it.
    last_fault: Cell<Option<String>>,
    stopwatch: costs::Stopwatch,
    timers: RefCell<timers::Timers>,
    /// What stays readable of each entity that is gone.
    pub remains: RefCell<BTreeMap<EntityId, Data>>,
    /// What the packs that have not yet needed their `game.storage` have stored.
    unread_storage: RefCell<Storage>,
    /// The rules that had started by the last reload.
    started_rules: RefCell<BTreeSet<Id>>,
    /// The mode and rules, once they have been needed.
    programs: RefCell<Option<Rc<programs::Programs>>>,
    /// An absent pack keeps its VM, because its memory is there.
    vms: RefCell<BTreeMap<Id, Rc<Vm>>>,
}

impl Shared {
    fn tick(&self) -> u64 {
        self.host.borrow().tick()
    }

    fn content(&self) -> Arc<dyn Content> {
        self.content.borrow().clone()
    }

    fn vm(&self, pack: Id) -> Rc<Vm> {
        self.vms.borrow_mut().entry(pack).or_insert_with(|| Vm::new(self, pack)).clone()
    }

    fn pardon(&self, everyone: bool) {
        let content = self.content();
        self.watchdog.pardon(&*content, everyone);
        self.budgets.pardon(&*content, everyone);
        self.pause_timers();
    }

    fn programs(&self) -> Rc<programs::Programs> {
        let known = self.programs.borrow().clone();
        known.unwrap_or_else(|| {
            let programs = Rc::new(programs::Programs::load(self));
            // A read-only call may not have been able to load all of them.
            if self.gate.is_shut.get() { programs } else { self.programs.borrow_mut().insert(programs).clone() }
        })
    }
}

impl Scripts {
    /// The scripts of a new match. Nothing runs yet.
    pub fn new<H: Host>(content: Arc<dyn Content>, api: &Api<H>, host: Rc<RefCell<H>>, mode: Id, seed: u64) -> Self {
        let shared = Rc::new_cyclic(|this| Shared {
            this: this.clone(),
            mode: Cell::new(content.current_id("mode", &mode).unwrap_or(mode)),
            content: RefCell::new(content),
            members: api.bind(&host),
            host,
            seed,
            running_agent: Cell::new(agent::RunningAgent::NOBODY),
            call_depth: Cell::new(0),
            time_limit: Cell::new(limits::TIME),
            watchdog: watchdog::ScriptWatchdog::default(),
            budgets: budget::Budgets::default(),
            call_bill: billing::CallBill::default(),
            backups: starting::Backups::default(),
            gate: Rc::default(),
            fences: read_only::Fences::default(),
            write_log: write_log::WriteLog::if_wanted(),
            log: RefCell::default(),
            last_fault: Cell::default(),
            stopwatch: costs::Stopwatch::default(),
            timers: RefCell::default(),
            remains: RefCell::default(),
            unread_storage: RefCell::default(),
            started_rules: RefCell::default(),
            programs: RefCell::default(),
            vms: RefCell::default(),
        });
        let mut instances = instances::TreeInstances::default();
        instances.schedule.taken = shared.tick();
        shared.watchdog.begin_tick(shared.tick());
        Self {
            instances,
            started: starting::Started::default(),
            is_pending: true,
            remains_limit: limits::REMAINS,
            origin: Hash::default(),
            shared,
        }
    }

    /// The match's mode, by the id that it has now.
    pub fn mode(&self) -> Id {
        self.shared.mode.get()
    }

    /// Takes up new content between two ticks, once the host has.
    ///
    /// Changed files and those that require them run anew. Every tree follows [`Host::behavior`], keeping the state of
    /// the nodes that are still there. Whatever belongs to an absent pack waits for its return.
    pub fn reload(&mut self, content: Arc<dyn Content>) {
        self.take_up(content, false);
    }

    /// Like [`reload`](Self::reload), where no entity, behavior or mode has been edited.
    pub fn reload_with_same_agents(&mut self, content: Arc<dyn Content>) {
        self.take_up(content, true);
    }

    fn take_up(&mut self, content: Arc<dyn Content>, has_same_agents: bool) {
        let shared = &*self.shared;
        let before = shared.content.replace(content.clone());
        shared.programs.take();
        shared.mode.update(|mode| content.current_id("mode", &mode).unwrap_or(mode));
        self.follow_renamed_packs();
        self.started.follow(&*content);
        self.is_pending = true;
        let shared = &*self.shared;
        let rules = self.started.versions.keys().filter(|(kind, _)| kind == "rule");
        shared.started_rules.replace(rules.map(|(_, id)| id.as_str().into()).collect());
        // A pack that has gone may have been what made another overrun.
        let has_same_packs = content.pack_list_key().is_some_and(|key| before.pack_list_key() == Some(key));
        shared.pardon(!has_same_packs && before.pack_ids().into_iter().any(|id| content.pack(id).is_none()));
        shared.log.borrow_mut().forget_changed(|pack| content.pack(pack).map(|pack| pack.hash()));
        let vms: Vec<_> = shared.vms.borrow().values().cloned().collect();
        let has_same_scripts = content.scripts_key().is_some_and(|key| before.scripts_key() == Some(key));
        for vm in &vms {
            vm.mode_params.take();
            vm.definitions.borrow_mut().follow_edits(shared, vm);
            if !has_same_scripts {
                vm.sandbox.forget_changed(&*content);
            }
        }
        if has_same_scripts && has_same_agents {
            return;
        }
        self.instances.forget_changed(shared);
        vms.iter().for_each(|vm| vm.sandbox.run_entries(&*content));
        // Old code halts what cannot go on, and what that changes is carried over too.
        self.instances.reload(shared);
        vms.iter().for_each(|vm| self.carry_locals_over(vm));
    }

    /// Runs `migrate` for each mode or rule whose pack has a newer version, `reloaded` for each that has been edited,
    /// and `start` for each that is new.
    pub fn start_pending(&mut self) {
        if std::mem::take(&mut self.is_pending) {
            self.started.run_pending(&self.shared, &self.shared.programs().all);
        }
    }

    /// Moves `game.tick` on, runs what is pending, and gives the host the events of the timers that are due.
    pub fn begin_tick(&mut self) {
        let tick = self.shared.tick();
        self.shared.watchdog.begin_tick(tick);
        self.shared.budgets.begin_tick();
        self.shared.stopwatch.count_tick();
        self.shared.log.borrow_mut().printed.clear();
        self.shared.vms.borrow().values().for_each(|vm| vm.set_tick(tick));
        self.start_pending();
        self.shared.fire_timers();
    }

    /// Runs the `tick` handlers of the mode and rules.
    pub fn tick_handlers(&mut self) {
        self.shared.programs().tick(&self.shared);
    }

    /// Ticks the tree of every agent whose turn it is, in the order of their ids.
    pub fn think(&mut self) {
        self.instances.think(&self.shared);
    }

    /// Attaches, changes, or halts and detaches an entity's tree, as [`Host::behavior`] now says.
    pub fn sync_tree(&mut self, entity: EntityId) {
        self.instances.sync(&self.shared, entity);
    }

    /// Halts the tree of an entity that is gone for good, and drops every pack's memory of it. The fields of the table
    /// `last` stay readable.
    pub fn forget(&mut self, entity: EntityId, last: Data) {
        self.shared.remains.borrow_mut().insert(entity, last);
        self.instances.retire(&self.shared, entity);
        self.instances.dormant.remove(&entity);
        self.instances.absent.remove(&entity);
        self.shared.vms.borrow().values().for_each(|vm| vm.forget(entity));
        if self.shared.remains.borrow().len() > self.remains_limit {
            self.prune_remains();
        }
    }

    /// Whether anything could hear an event. If not, there is no need to make it.
    pub fn listens(&self, name: &str) -> bool {
        self.shared.programs().listens(name) || self.instances.listens(name)
    }

    /// Gives an event to the `before` handlers, and returns it as they left it, unless one canceled it.
    /// `cause` is the pack whose script or entity has caused it.
    pub fn before(&mut self, name: &str, event: Data, cause: Option<Id>) -> Option<Data> {
        let programs = self.shared.programs();
        if !programs.has_before(name) {
            return Some(event);
        }
        self.shared.handling(cause, || programs.before(&self.shared, name, event))
    }

    /// Gives an event to the `on` handlers, and then to the trees that wait or listen for it.
    pub fn on(&mut self, name: &str, event: &Data, cause: Option<Id>) {
        let shared = &*self.shared;
        let hearers = shared.handling(cause, || {
            shared.programs().on(shared, name, event);
            self.instances.hear(shared, name, event) as u64
        });
        if let Some(cause) = cause
            && hearers > 1
        {
            shared.bill(&shared.budgets.account(cause), 2 * hearers, Work::Events(name));
        }
    }

    /// Bills a pack for what the triggers of its entities have cost in this tick, the costliest being `definition`'s.
    pub fn bill_triggers(&mut self, pack: Id, steps: u64, definition: Id) {
        self.shared.bill(&self.shared.budgets.account(pack), steps, Work::Triggers(definition));
    }

    /// Whether a pack is the mode's, or one that the mode's depends on.
    pub fn is_game(&self, pack: Id) -> bool {
        self.shared.is_game(pack)
    }

    /// The packs that are suspended, if that has changed since the last call.
    pub fn take_suspensions(&mut self) -> Option<BTreeMap<Id, Suspension>> {
        self.shared.budgets.have_suspensions_changed.take().then(|| self.shared.budgets.suspensions())
    }

    /// Reports a problem that the host has found, once.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.shared.report(diagnostic);
    }

    /// What has been printed and what has gone wrong since the last call, in order.
    pub fn take_output(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.shared.log.borrow_mut().output)
    }

    /// Each fault of the running packs, and how often it has happened.
    pub fn faults(&self) -> Vec<(Diagnostic, u64)> {
        self.shared.log.borrow().faults()
    }

    /// Has a call stopped where the clock stopped it in a recording. Call it before that tick.
    pub fn expect_stop(&mut self, stop: Stop) {
        self.shared.watchdog.expect(stop);
    }

    /// Forgets the stops that are expected.
    pub fn expect_no_stops(&mut self) {
        self.shared.watchdog.expect_none();
    }

    /// How many calls have been made since the last tick began, which is how a [`Stop`] counts them.
    pub fn calls(&self) -> u64 {
        self.shared.watchdog.calls()
    }

    /// Changes how long one call may run. A replay needs more, lest a slower machine stop what the recording did not.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.shared.time_limit.set(limit);
        self.shared.vms.borrow().values().for_each(|vm| vm.sandbox.meter.time_limit.set(self.shared.time_limit()));
    }
}
