//! Who pays for a call: the pack that asked for the work, which is not always the one whose code runs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::Function;
use starloom_kinds::Id;

use super::budget::{Account, Work};
use super::{Shared, Vm};
use crate::limits::MAX_DEBT;
use crate::sandbox::Fault;

/// What it costs to enter a VM, and to report a fault, in steps.
const CALL: u64 = 8;
const FAULT: u64 = 1_500;

/// A pack that causes more events than this in a tick pays for their handlers, up to what an ordinary one costs.
const USUAL_EVENTS: u32 = 100;
const USUAL_HANDLER: u64 = 10_000;

/// What a search takes to look at an entity, and what a script may well do with each that it is given.
const LOOK: u64 = 10;
const USE: u64 = 1_000;

/// What the large searches of one call have met.
#[derive(Clone, Copy)]
pub struct Crowd {
    /// The guest pack that has spawned the most.
    pub pack: Id,
    /// How many entities they have looked at.
    pub met: u64,
    /// How many of those were that pack's.
    pub met_of_pack: u64,
    /// How many of that pack's they have given to the script.
    pub found_of_pack: u64,
    /// How many more there may be. Beyond a few for each entity of the match, a script is in a loop.
    pub searches_left: u64,
}

/// What the running call has cost besides its steps, and who else may have to pay.
#[derive(Default)]
pub(crate) struct CallBill {
    pub payer: Cell<Id>,
    /// The engine's work that counts against a pack's budget, and not against the limit of one call.
    pub extra: Cell<u64>,
    pub crowd: Cell<Option<Crowd>>,
    /// The guest pack whose flood of events is being handled.
    flood: RefCell<Option<Rc<Account>>>,
    is_shared: Cell<bool>,
}

impl CallBill {
    #[inline]
    pub fn add(&self, steps: u64) {
        self.extra.set(self.extra.get().saturating_add(steps));
    }

    pub fn add_crowd(&self, crowd: Crowd) {
        let sum = |before: Crowd| Crowd {
            met: before.met + crowd.met,
            met_of_pack: before.met_of_pack + crowd.met_of_pack,
            found_of_pack: before.found_of_pack + crowd.found_of_pack,
            searches_left: before.searches_left.saturating_sub(1),
            ..crowd
        };
        self.crowd.set(Some(self.crowd.get().map_or(crowd, sum)));
        self.is_shared.set(true);
    }

    /// Opens a call's bill. Nobody pays for what a top level, a console line or a test has left on it.
    #[inline]
    pub fn open(&self, payer: Id) {
        self.payer.set(payer);
        self.extra.set(0);
        if self.is_shared.get() {
            self.crowd.take();
        }
    }
}

impl Shared {
    /// Runs the handlers of an event that `cause` has caused.
    pub fn handling<T>(&self, cause: Option<Id>, handle: impl FnOnce() -> T) -> T {
        let flood = cause.map(|pack| self.budgets.account(pack)).filter(|account| {
            account.events.update(|count| count.saturating_add(1));
            account.events.get() > USUAL_EVENTS && !self.is_game(account.pack)
        });
        self.call_bill.crowd.take();
        self.call_bill.is_shared.set(flood.is_some());
        self.call_bill.flood.replace(flood);
        let result = handle();
        self.call_bill.flood.take();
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
        self.call_bill.add(CALL);
        if self.call_depth.get() == 0 {
            let mut steps = steps.saturating_add(self.call_bill.extra.take());
            if self.call_bill.is_shared.get() {
                steps = self.share(steps, script, function);
            }
            // Trees that have been slowed settle at the budget. Counting them double leaves the game half of that.
            let is_slowed =
                self.budgets.is_alert.get() && self.running_agent.get().entity.0 > 0 && payer.is_deep_in_debt();
            self.bill(payer, steps << u32::from(is_slowed), Work::Call(script, function));
        }
    }

    /// Bills others for their part of a call, and returns the rest.
    #[cold]
    fn share(&self, mut steps: u64, script: Id, function: &Function) -> u64 {
        if let Some(crowd) = self.call_bill.crowd.take() {
            let part = crowd.part_of(steps);
            self.bill(&self.budgets.account(crowd.pack), part, Work::Crowd(script));
            steps -= part;
        }
        let flood = self.call_bill.flood.borrow().clone();
        self.call_bill.is_shared.set(flood.is_some());
        if let Some(flood) = flood {
            let part = steps.min(USUAL_HANDLER);
            self.bill(&flood, part, Work::Call(script, function));
            steps -= part;
        }
        steps
    }

    /// Adds a fault to the bill. If it is an overrun that a guest's crowd has caused, that pack answers for it, and
    /// this returns true.
    pub fn settle_fault(&self, fault: &mut Fault, steps: u64, script: Id) -> bool {
        self.call_bill.add(FAULT);
        let Some(crowd) =
            self.call_bill.crowd.get().filter(|crowd| fault.is_overrun() && crowd.part_of(steps) > steps / 2)
        else {
            return false;
        };
        fault.message += &format!(", mostly on the entities that `{}` has spawned", crowd.pack);
        self.bill(&self.budgets.account(crowd.pack), MAX_DEBT, Work::Crowd(script));
        true
    }
}

impl Crowd {
    /// The pack's share of a call's steps. It allows for comparing each entity that was found with each.
    fn part_of(self, steps: u64) -> u64 {
        let plausible = LOOK * self.met_of_pack + self.found_of_pack.saturating_mul(self.found_of_pack.max(USE));
        let share = steps.saturating_mul(self.met_of_pack) / self.met.max(1);
        if self.searches_left > 0 { share.min(plausible) } else { 0 }
    }
}
