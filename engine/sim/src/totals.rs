//! The totals that `starloom balance` reads.

use std::collections::BTreeMap;
use std::ops::Sub;

use starloom_kinds::Id;

/// Totals since a match was started or loaded. They are no part of its state.
#[derive(Clone, Debug, Default)]
pub struct MatchTotals {
    /// Damage dealt by each weapon, and under `PACK:(scripts)` by a pack's scripts with none.
    pub damage: BTreeMap<Id, f64>,
    /// Characters and vehicles destroyed by each team.
    pub kills: BTreeMap<Id, u64>,
    /// Characters and vehicles that each team has lost.
    pub deaths: BTreeMap<Id, u64>,
    /// What scripts have counted.
    pub counts: BTreeMap<String, f64>,
}

impl MatchTotals {
    const MAX_COUNTS: usize = 256;

    /// What has been added since they were `earlier`.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        fn added<K: Ord + Clone, N: Copy + Default + PartialEq + Sub<Output = N>>(
            now: &BTreeMap<K, N>,
            earlier: &BTreeMap<K, N>,
        ) -> BTreeMap<K, N> {
            let added =
                now.iter().map(|(key, &sum)| (key.clone(), sum - earlier.get(key).copied().unwrap_or_default()));
            added.filter(|(_, added)| *added != N::default()).collect()
        }
        Self {
            damage: added(&self.damage, &earlier.damage),
            kills: added(&self.kills, &earlier.kills),
            deaths: added(&self.deaths, &earlier.deaths),
            counts: added(&self.counts, &earlier.counts),
        }
    }

    pub(crate) fn count(&mut self, name: String, amount: f64) {
        if self.counts.len() < Self::MAX_COUNTS || self.counts.contains_key(&name) {
            *self.counts.entry(name).or_default() += amount;
        }
    }
}
