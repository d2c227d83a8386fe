//! Packs' timers, which emit their events on simulation time.

use std::collections::{BTreeMap, BTreeSet};

use crate::limits;
use crate::state::Timer;

#[derive(Default)]
pub(crate) struct Timers {
    /// How many have been started, which is also the number of the last.
    pub started: u64,
    pub all: BTreeMap<u64, Timer>,
    /// The due tick and number of each that is not paused.
    queue: BTreeSet<(u64, u64)>,
    /// The bytes that each pack's timers hold.
    weights: BTreeMap<String, usize>,
}

fn weight(timer: &Timer) -> usize {
    512 + timer.event.weight()
}

impl Timers {
    pub fn restore(started: u64, all: &BTreeMap<u64, Timer>) -> Self {
        let mut timers = Self { started, ..Self::default() };
        all.iter().for_each(|(&number, timer)| timers.insert(number, timer.clone()));
        timers
    }

    pub fn start(&mut self, timer: Timer) -> Result<u64, String> {
        if self.weights.get(&timer.pack).unwrap_or(&0) + weight(&timer) > limits::TIMERS {
            return Err(format!("the pack's timers already hold {} MiB", limits::TIMERS >> 20));
        }
        self.started += 1;
        self.insert(self.started, timer);
        Ok(self.started)
    }

    pub fn cancel(&mut self, number: u64, pack: &str) -> bool {
        self.all.get(&number).is_some_and(|timer| timer.pack == pack) && self.remove(number).is_some()
    }

    /// The next timer that is due. One that repeats also stays.
    pub fn pop_due(&mut self, now: u64) -> Option<Timer> {
        let &(_, number) = self.queue.first().filter(|(due, _)| *due <= now)?;
        let timer = self.remove(number)?;
        if let Some(every) = timer.every {
            self.insert(number, Timer { due: now.saturating_add(every.max(1)), ..timer.clone() });
        }
        Some(timer)
    }

    /// Pauses the timers of packs that have gone, and resumes those of packs that are back.
    pub fn follow_packs(&mut self, now: u64, is_present: impl Fn(&str) -> bool) {
        let changed = self.all.iter().filter(|(_, timer)| timer.is_paused == is_present(&timer.pack));
        for number in changed.map(|(&number, _)| number).collect::<Vec<_>>() {
            let Some(timer) = self.remove(number) else { continue };
            let due = if timer.is_paused { timer.due.saturating_add(now) } else { timer.due.saturating_sub(now) };
            self.insert(number, Timer { due, is_paused: !timer.is_paused, ..timer });
        }
    }

    fn insert(&mut self, number: u64, timer: Timer) {
        *self.weights.entry(timer.pack.clone()).or_default() += weight(&timer);
        if !timer.is_paused {
            self.queue.insert((timer.due, number));
        }
        self.all.insert(number, timer);
    }

    fn remove(&mut self, number: u64) -> Option<Timer> {
        let timer = self.all.remove(&number)?;
        self.queue.remove(&(timer.due, number));
        *self.weights.get_mut(&timer.pack)? -= weight(&timer);
        Some(timer)
    }
}
