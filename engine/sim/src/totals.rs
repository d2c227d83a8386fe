//! The totals that `starloom balance` reads.

use std::collections::BTreeMap;

use starloom_kinds::Id;

/// Totals since a match was started or loaded. They are no part of its state.
#[derive(Clone, Debug, Default)]
pub struct MatchTotals {
    /// Damage dealt by each weapon.
    pub damage: BTreeMap<Id, f64>,
    /// Characters and vehicles destroyed by each team.
    pub kills: BTreeMap<Id, u64>,
    /// What scripts have counted.
    pub counts: BTreeMap<String, f64>,
}

impl MatchTotals {
    const MAX_COUNTS: usize = 256;

    pub(crate) fn count(&mut self, name: String, amount: f64) {
        if self.counts.len() < Self::MAX_COUNTS || self.counts.contains_key(&name) {
            *self.counts.entry(name).or_default() += amount;
        }
    }
}
