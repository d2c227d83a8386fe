//! Who pays for a call: the pack that asked for the work, which is not always the one whose code runs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Function;
use starloom_kinds::Id;

use super::budget::{Account, Work};
use super::{Shared, Vm};
use crate::limits::{MAX_DEBT, TICK_BUDGET};
use crate::sandbox::Fault;

/// What it costs to enter a VM, and to report a fault, in steps.
const CALL: u64 = 12;
const FAULT: u64 = 1_500;

/// A pack that causes more events than this in a tick pays for their handlers, up to what an ordinary one costs.
const USUAL_EVENTS: u32 = 100;
const USUAL_HANDLER: u64 = TICK_BUDGET / USUAL_EVENTS as u64;

/// The entities that the large searches of one call have met.
#[derive(Clone, Copy)]
pub(crate) struct Crowd {
    /// The guest pack that has spawned the most.
    pub pack: Id,
    pub its_own: u64,
    pub all: u64,
}

/// What the running call has cost besides its steps, and who else may have to pay.
#[derive(Default)]
pub(crate) struct Tab {
    pub payer: Cell<Id>,
    /// The engine's work that counts against a pack's budget, and not against the limit of one call.
    pub extra: Cell<u64>,
    pub crowd: Cell<Option<Crowd>>,
    /// The guest pack whose flood of events is being handled.
    flood: RefCell<Option<Rc<Account>>>,
    is_shared: Cell<bool>,
}

impl Tab {
    #[inline]
    pub fn add(&self, steps: u64) {
        self.extra.set(self.extra.get().saturating_add(steps));
    }

    pub fn add_crowd(&self, crowd: Crowd) {
        let (its_own, all) = self.crowd.get().map_or((0, 0), |before| (before.its_own, before.all));
        self.crowd.set(Some(Crowd { its_own: its_own + crowd.its_own, all: all + crowd.all, ..crowd }));
        self.is_shared.set(true);
    }

    /// Drops what a console line or a test has run up, which nobody pays for.
    pub fn waive(&self) {
        self.extra.take();
        self.crowd.take();
    }
}

impl Shared {
    /// Runs the handlers of an event that `cause` has caused.
    pub fn handling<T>(&self, cause: Option<Id>, handle: impl FnOnce() -> T) -> T {
        let flood = cause.map(|pack| self.budgets.account(pack)).filter(|account| {
            account.events.update(|count| count.saturating_add(1));
            account.events.get() > USUAL_EVENTS && !self.is_game(account.pack)
        });
        self.tab.is_shared.set(flood.is_some());
        self.tab.flood.replace(flood);
        let result = handle();
        self.tab.flood.take();
        result
    }

    /// Who pays for a tree's leaves that run as `owner`, on an agent that `spawner` has spawned. A pack that puts the
    /// game's or a library's tree to work pays for that, and one that adds leaves to another's agents pays itself.
    pub fn payer_of_leaves(&self, owner: &Vm, spawner: Option<Id>) -> Rc<Account> {
        let has_asked = |spawner: &Id| {
            *spawner != owner.pack && (self.is_game(owner.pack) || self.content().depends_on(spawner, &owner.pack))
        };
        spawner.filter(has_asked).map_or_else(|| owner.account.clone(), |spawner| self.budgets.account(spawner))
    }

    /// Bills a call that has just taken `steps`. That of an export is added to its caller's steps instead.
    #[inline]
    pub fn settle_call(&self, payer: &Account, steps: u64, script: Id, function: &Function) {
        self.tab.add(CALL);
        if self.call_depth.get() == 0 {
            let mut steps = steps.saturating_add(self.tab.extra.take());
            if self.tab.is_shared.get() {
                steps = self.share(steps, script, function);
            }
            self.bill(payer, steps, Work::Call(script, function));
        }
    }

    /// Bills others for their part of a call, and returns the rest.
    #[cold]
    fn share(&self, mut steps: u64, script: Id, function: &Function) -> u64 {
        if let Some(crowd) = self.tab.crowd.take() {
            let part = crowd.part_of(steps);
            self.bill(&self.budgets.account(crowd.pack), part, Work::Crowd(script));
            steps -= part;
        }
        let flood = self.tab.flood.borrow().clone();
        self.tab.is_shared.set(flood.is_some());
        if let Some(flood) = flood {
            let part = steps.min(USUAL_HANDLER);
            self.bill(&flood, part, Work::Call(script, function));
            steps -= part;
        }
        steps
    }

    /// Adds a fault to the tab. If it is an overrun that a guest's crowd has caused, that pack answers for it, and
    /// this returns true.
    pub fn settle_fault(&self, fault: &mut Fault, steps: u64, script: Id) -> bool {
        self.tab.add(FAULT);
        let Some(crowd) = self.tab.crowd.get().filter(|crowd| fault.is_overrun() && crowd.part_of(steps) > steps / 2)
        else {
            return false;
        };
        fault.message += &format!(", mostly on the entities that `{}` has spawned", crowd.pack);
        self.bill(&self.budgets.account(crowd.pack), MAX_DEBT, Work::Crowd(script));
        true
    }
}

impl Crowd {
    /// Its share of a call's steps. More than comparing each of its entities with each is not down to their number.
    fn part_of(self, steps: u64) -> u64 {
        (steps.saturating_mul(self.its_own) / self.all.max(1)).min(self.its_own.saturating_pow(2))
    }
}
