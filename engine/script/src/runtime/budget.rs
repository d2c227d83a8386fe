//! What each pack may cost over time, and what happens to one that costs more.
//!
//! Work is counted in steps, so that a match repeats. Each pack runs up a debt, of which every tick pays off a fixed
//! amount. The deeper it is in debt, the less often its trees think, and if that does not help, it is suspended.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::Function;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_pack::{Code, Diagnostic, Hash};

use super::Shared;
use super::watchdog::code_hash;
use crate::limits::{BURST, MAX_DEBT, OVERRUNS, SLOW_TICKS, TICK_BUDGET, TICK_STEPS};
use crate::sandbox::{Fault, place, split_file};

/// Each further debt of this many steps halves how often a pack's trees think.
const HALVING: u64 = 2_000_000;

/// Trees whose rate has been halved this often are too slow to be of use.
pub(super) const TOO_SLOW: u32 = 4;

/// A pack that has been well in debt for this many ticks is past any one-off spike, and gets a warning.
const WARNING_TICKS: u32 = 120;

/// What a pack is being billed for, which a report names.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    /// A function of this script.
    Call(Id, &'a Function),
    /// Its timers or events of this name.
    Events(&'a str),
    /// This script's searches, which met the entities that the pack has spawned.
    Crowd(Id),
    /// The triggers of this definition.
    Triggers(Id),
}

/// Why a pack no longer runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspension {
    /// Whether its entities were the cost, so that they must lie dormant too.
    pub hides_entities: bool,
    /// The hash of the code that was suspended.
    code: Hash,
}

impl Suspension {
    fn diagnostic(self, pack: Id) -> Diagnostic {
        let entities = if self.hides_entities { ", with its entities," } else { "" };
        Diagnostic::error(
            Code::PackSuspended,
            format!("{}, and is suspended{entities} until it changes", over_budget(pack)),
        )
    }
}

fn over_budget(pack: Id) -> String {
    format!("`{pack}` is over its budget of {TICK_BUDGET} steps a tick")
}

/// What is remembered of a pack's spending, besides its debt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct DebtHistory {
    /// The ticks for which it has been well in debt, and how many of those ended past [`MAX_DEBT`] or [`TOO_SLOW`].
    ticks_in_debt: u32,
    strikes: u32,
    slow_ticks: u32,
    is_warned: bool,
    suspension: Option<Suspension>,
}

pub(crate) struct Account {
    pub pack: Id,
    debt: Cell<u64>,
    /// The events that it has caused in this tick, and that something has heard.
    pub events: Cell<u32>,
    record: Cell<DebtHistory>,
}

/// An account as plain data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SavedAccount {
    debt: u64,
    events: u32,
    record: DebtHistory,
}

impl SavedAccount {
    pub fn suspension(&self) -> Option<Suspension> {
        self.record.suspension
    }

    /// What is left of it once a tick has paid off its share, if anything is.
    pub fn carried_over(&self) -> Option<Self> {
        let left = Self { debt: self.debt.saturating_sub(TICK_BUDGET), events: 0, ..*self };
        if left == Self::default() { None } else { Some(left) }
    }
}

impl Account {
    pub fn is_suspended(&self) -> bool {
        self.record.get().suspension.is_some()
    }

    /// How often its trees' rate of thinking is halved.
    pub fn slowdown(&self) -> u32 {
        self.debt.get().saturating_sub(BURST).div_ceil(HALVING) as u32
    }

    pub fn is_deep_in_debt(&self) -> bool {
        self.debt.get() > BURST / 2
    }

    fn end_tick(&self) {
        let (debt, mut record) = (self.debt.get(), self.record.get());
        if self.is_deep_in_debt() {
            record.ticks_in_debt = record.ticks_in_debt.saturating_add(1);
            record.strikes += u32::from(debt > MAX_DEBT);
            record.slow_ticks = if self.slowdown() >= TOO_SLOW { record.slow_ticks + 1 } else { 0 };
        } else {
            record = DebtHistory { suspension: record.suspension, ..DebtHistory::default() };
        }
        self.record.set(record);
        self.events.set(0);
        self.debt.set(debt.min(MAX_DEBT).saturating_sub(TICK_BUDGET));
    }
}

/// Whether an agent that thinks every `period` ticks takes its turn at `now`, under a slowdown. Agents take the turns
/// that are left in rotation, so none starves.
pub(super) fn takes_turn(entity: EntityId, now: u64, period: u64, slowdown: u32) -> bool {
    (now / period).wrapping_add(entity.0 / period).trailing_zeros() >= slowdown
}

#[derive(Default)]
pub(crate) struct Budgets {
    accounts: RefCell<BTreeMap<Id, Rc<Account>>>,
    /// Whether any pack is slowed or suspended. Usually none is, and nothing is looked up.
    pub is_alert: Cell<bool>,
    /// Whether a suspension has begun or ended since the host last asked.
    pub have_suspensions_changed: Cell<bool>,
}

impl Budgets {
    pub fn account(&self, pack: Id) -> Rc<Account> {
        let new = || Rc::new(Account { pack, debt: Cell::new(0), events: Cell::new(0), record: Cell::default() });
        self.accounts.borrow_mut().entry(pack).or_insert_with(new).clone()
    }

    pub fn is_suspended(&self, pack: &str) -> bool {
        let is_suspended = |pack| self.accounts.borrow().get(&pack).is_some_and(|account| account.is_suspended());
        self.is_alert.get() && Id::from_existing(pack).is_some_and(is_suspended)
    }

    pub fn suspensions(&self) -> BTreeMap<Id, Suspension> {
        let accounts = self.accounts.borrow();
        accounts.values().filter_map(|account| Some((account.pack, account.record.get().suspension?))).collect()
    }

    pub fn begin_tick(&self) {
        self.accounts.borrow().values().for_each(|account| account.end_tick());
        self.update_alert();
    }

    fn update_alert(&self) {
        self.is_alert.set(self.accounts.borrow().values().any(|it| it.is_suspended() || it.slowdown() > 0));
    }

    /// Lifts the suspension of each pack whose code has changed, or of all.
    pub fn pardon(&self, content: &dyn crate::Content, everyone: bool) {
        for account in self.accounts.borrow().values() {
            if account
                .record
                .get()
                .suspension
                .is_some_and(|it| everyone || it.code != code_hash(&account.pack, content))
            {
                account.record.take();
                self.have_suspensions_changed.set(true);
            }
        }
    }

    pub fn saved_accounts(&self) -> BTreeMap<Id, SavedAccount> {
        let save = |it: &Rc<Account>| {
            (it.pack, SavedAccount { debt: it.debt.get(), events: it.events.get(), record: it.record.get() })
        };
        self.accounts.borrow().values().map(save).filter(|(_, it)| *it != SavedAccount::default()).collect()
    }

    pub fn restore(&self, saved: &BTreeMap<Id, SavedAccount>) {
        for (&pack, &SavedAccount { debt, events, record }) in saved {
            let account = self.account(pack);
            account.debt.set(debt);
            account.events.set(events);
            account.record.set(record);
        }
        self.update_alert();
    }
}

impl Shared {
    pub fn report_suspended_packs(&self) {
        for (pack, suspension) in self.budgets.suspensions() {
            self.report(suspension.diagnostic(pack).in_pack(pack.as_str()));
        }
    }

    #[inline]
    pub fn bill(&self, account: &Account, steps: u64, work: Work) {
        let debt = account.debt.get().saturating_add(steps);
        account.debt.set(debt);
        if debt > BURST {
            self.enforce_budget(account, work);
        }
    }

    /// The work that takes a pack over a line is the one that is reported, since the costliest is the likeliest to.
    #[cold]
    fn enforce_budget(&self, account: &Account, work: Work) {
        let (debt, mut record, pack) = (account.debt.get(), account.record.get(), account.pack);
        self.budgets.is_alert.set(true);
        let is_hopeless =
            debt > TICK_STEPS || (debt > MAX_DEBT && record.strikes + 1 >= OVERRUNS) || record.slow_ticks >= SLOW_TICKS;

        if record.suspension.is_some() {
            account.debt.set(0);
        } else if is_hopeless {
            let hides_entities = matches!(work, Work::Crowd(_) | Work::Triggers(_)) && !self.is_game(pack);
            let suspension = Suspension { hides_entities, code: code_hash(&pack, &*self.content()) };
            account.debt.set(0);
            account.record.set(DebtHistory { suspension: Some(suspension), ..DebtHistory::default() });
            self.budgets.have_suspensions_changed.set(true);
            self.pause_timers();
            self.report(self.describe(suspension.diagnostic(pack), pack, work));
        } else if record.ticks_in_debt >= WARNING_TICKS && !record.is_warned {
            record.is_warned = true;
            account.record.set(record);
            let message = format!("{}, so its trees think less often", over_budget(pack));
            self.report(self.describe(Diagnostic::warning(Code::PackBudget, message), pack, work));
        }
    }

    fn describe(&self, diagnostic: Diagnostic, pack: Id, work: Work) -> Diagnostic {
        let help = match work {
            Work::Call(script, function) => {
                let mut fault = Fault::default();
                fault.or_in(function);
                fault.or_at(&script, None);
                let frame = &fault.frames[0];
                if split_file(&frame.file).0 == pack.as_str() {
                    let help = "this is called too often, or does too much; look for a handler that causes its own \
                                event, `every` where `after` is meant, or a long loop in a leaf";
                    return place(diagnostic.with_help(help), &frame.file, frame.line, &*self.content());
                }
                format!("it has {frame} run too often; spawn fewer agents, or cause fewer events")
            }
            Work::Events(name) => format!("it sends too many `{name}` events; is `every` used where `after` is meant?"),
            Work::Crowd(script) => {
                format!("it has spawned more entities than the searches of `{script}` can go through")
            }
            Work::Triggers(definition) => format!("too many entities are inside the triggers of `{definition}`"),
        };
        diagnostic.with_help(help).in_pack(pack.as_str())
    }

    /// Whether a pack is the mode's, or one that the mode's depends on. Other packs are guests in its match.
    pub fn is_game(&self, pack: Id) -> bool {
        let mode = self.mode.get();
        let own = split_file(mode.as_str()).0;
        pack == own || self.content().depends_on(own, &pack)
    }
}
