//! When each agent next thinks. An agent that is not due is never looked at.

use std::collections::BTreeSet;

use starloom_kinds::EntityId;

/// The due tick of an agent that only an event can wake.
pub(super) const NEVER: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct ThinkSchedule {
    /// The last tick whose agents have been taken.
    pub taken: u64,
    /// Those due on the tick after, which is most, with each one's slot. It may hold some that no longer are.
    next: Vec<(EntityId, usize)>,
    later: BTreeSet<(u64, EntityId, usize)>,
}

impl ThinkSchedule {
    /// Books an agent for its first turn that is not before `earliest`, and returns that tick. Agents that think every
    /// `period` ticks take turns by their ids.
    #[inline]
    pub fn book(&mut self, entity: EntityId, slot: usize, period: u64, earliest: u64) -> u64 {
        let earliest = earliest.max(self.taken + 1);
        let wait = if period == 1 { 0 } else { (entity.0 % period + period - earliest % period) % period };
        let due = earliest.saturating_add(wait);
        if due == self.taken + 1 {
            self.next.push((entity, slot));
        } else if due != NEVER {
            self.later.insert((due, entity, slot));
        }
        due
    }

    pub fn cancel(&mut self, entity: EntityId, slot: usize, due: u64) {
        self.later.remove(&(due, entity, slot));
    }

    /// Fills `due`, which is empty, with those who may be due at `now`, in the order of their ids.
    pub fn take(&mut self, now: u64, due: &mut Vec<(EntityId, usize)>) {
        self.taken = now;
        std::mem::swap(&mut self.next, due);
        while let Some(&(tick, entity, slot)) = self.later.first()
            && tick <= now
        {
            self.later.pop_first();
            due.push((entity, slot));
        }
        if !due.is_sorted() {
            due.sort_unstable();
        }
    }
}
