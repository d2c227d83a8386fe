//! Packs' timers, which emit their events on simulation time.

use std::collections::{BTreeMap, BTreeSet};

use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic};

use super::Shared;
use super::budget::Work;
use crate::Host;
use crate::copy::writing_steps;
use crate::state::Timer;

/// The steps that it costs a pack for a timer to fire, besides copying its event.
const FIRING: u64 = 100;

#[derive(Default)]
pub(crate) struct Timers {
    /// How many have been started, which is also the number of the last.
    pub started: u64,
    pub all: BTreeMap<u64, Timer>,
    /// The due tick and number of each that is not paused.
    queue: BTreeSet<(u64, u64)>,
    /// While a `start` or `migrate` runs: the number of the last timer before it, and those that it has canceled.
    transaction: Option<(u64, Vec<(u64, Timer)>)>,
}

fn payer(timer: &Timer) -> Id {
    timer.payer.unwrap_or_else(|| timer.pack.as_str().into())
}

/// Who pays for it, and the bytes that it counts as.
fn held(timer: &Timer) -> (Id, usize) {
    (payer(timer), 512 + timer.event.memory())
}

impl Timers {
    pub fn restore(started: u64, all: impl Iterator<Item = (u64, Timer)>, host: &mut dyn Host) -> Self {
        let mut timers = Self { started, ..Self::default() };
        all.for_each(|(number, timer)| timers.put_back(number, timer, host));
        timers
    }

    /// One that has been running is never refused.
    fn put_back(&mut self, number: u64, timer: Timer, host: &mut dyn Host) {
        let (pack, bytes) = held(&timer);
        _ = host.reserve(pack, bytes);
        self.insert(number, timer);
    }

    pub fn begin_transaction(&mut self) {
        self.transaction = Some((self.started, Vec::new()));
    }

    pub fn end_transaction(&mut self, is_kept: bool, host: &mut dyn Host) {
        if let Some((last, canceled)) = self.transaction.take()
            && !is_kept
        {
            canceled.into_iter().for_each(|(number, timer)| self.put_back(number, timer, host));
            self.cancel_after(last, host);
        }
    }

    pub fn start(&mut self, timer: Timer, host: &mut dyn Host) -> Result<u64, String> {
        let (pack, bytes) = held(&timer);
        host.reserve(pack, bytes)?;
        self.started += 1;
        self.insert(self.started, timer);
        Ok(self.started)
    }

    pub fn cancel(&mut self, number: u64, pack: &str, host: &mut dyn Host) -> bool {
        if self.all.get(&number).is_none_or(|timer| timer.pack != pack) {
            return false;
        }
        let canceled = self.end(number, host).map(|timer| (number, timer));
        if let Some((_, all)) = &mut self.transaction {
            all.extend(canceled);
        }
        true
    }

    /// Cancels all that have been started since the one with this number.
    pub fn cancel_after(&mut self, number: u64, host: &mut dyn Host) {
        let later: Vec<_> = self.all.range(number.saturating_add(1)..).map(|(&number, _)| number).collect();
        later.into_iter().for_each(|number| _ = self.end(number, host));
    }

    /// The next timer that is due. One that repeats also stays.
    fn pop_due(&mut self, now: u64, host: &mut dyn Host) -> Option<Timer> {
        let &(_, number) = self.queue.first().filter(|(due, _)| *due <= now)?;
        let Some(every) = self.all.get(&number)?.every else { return self.end(number, host) };
        let timer = self.remove(number)?;
        self.insert(number, Timer { due: now.saturating_add(every.max(1)), ..timer.clone() });
        Some(timer)
    }

    fn insert(&mut self, number: u64, timer: Timer) {
        if !timer.is_paused {
            self.queue.insert((timer.due, number));
        }
        self.all.insert(number, timer);
    }

    fn remove(&mut self, number: u64) -> Option<Timer> {
        self.all.remove(&number).inspect(|timer| _ = self.queue.remove(&(timer.due, number)))
    }

    fn end(&mut self, number: u64, host: &mut dyn Host) -> Option<Timer> {
        self.remove(number).inspect(|timer| {
            let (pack, bytes) = held(timer);
            host.release(pack, bytes);
        })
    }
}

impl Shared {
    /// Gives the host the events of the timers that are due.
    pub(super) fn fire_timers(&self) {
        let now = self.tick();
        let next = || self.timers.borrow_mut().pop_due(now, &mut *self.host.borrow_mut());
        while let Some(timer) = next() {
            let (account, Timer { name, event, .. }) = (self.budgets.account(payer(&timer)), timer);
            self.bill(&account, FIRING + writing_steps(&event), Work::Events(&name));
            let queued = self.host.borrow_mut().emit(account.pack, name, event);
            if let Err(why) = queued {
                let message = format!("a timer's event was dropped: {why}");
                self.report(Diagnostic::error(Code::ScriptTimer, message).in_pack(account.pack.as_str()));
            }
        }
    }

    /// Pauses the timers of packs that are absent or suspended, and resumes the rest.
    pub(super) fn pause_timers(&self) {
        let (now, content, mut timers) = (self.tick(), self.content(), self.timers.borrow_mut());
        let runs = |timer: &Timer| {
            let mut packs = [timer.pack.as_str()].into_iter().chain(timer.payer.map(|payer| payer.as_str()));
            content.pack(&timer.pack).is_some() && !packs.any(|pack| self.budgets.is_suspended(pack))
        };
        let changed = timers.all.iter().filter(|(_, timer)| timer.is_paused == runs(timer));
        for number in changed.map(|(&number, _)| number).collect::<Vec<_>>() {
            let Some(timer) = timers.remove(number) else { continue };
            let due = if timer.is_paused { timer.due.saturating_add(now) } else { timer.due.saturating_sub(now) };
            timers.insert(number, Timer { due, is_paused: !timer.is_paused, ..timer });
        }
    }
}
