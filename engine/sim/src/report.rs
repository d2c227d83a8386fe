//! What a match has to tell whoever runs it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

/// A line for the log.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    /// A script's `print`.
    Log {
        /// When.
        tick: u64,
        /// Whose script.
        pack: Id,
        /// Its arguments, joined by tabs.
        message: String,
    },
    /// A script failed or overran.
    Fault {
        /// When.
        tick: u64,
        /// Where and why.
        diagnostic: Diagnostic,
        /// How often it has happened. It is reported at 1, 10, 100 and so on.
        count: u64,
    },
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// A team, or whatever beat the player. There is none in a draw.
    pub winner: Option<String>,
}

/// Totals since a match was started or loaded. They are no part of its state.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Damage dealt by each weapon.
    pub damage: BTreeMap<Id, f64>,
    /// Characters and vehicles destroyed by each team.
    pub kills: BTreeMap<Id, u64>,
    /// What scripts have counted.
    pub counts: BTreeMap<String, f64>,
}

impl Tally {
    const MAX_COUNTS: usize = 256;

    pub(crate) fn count(&mut self, name: String, amount: f64) {
        if self.counts.len() < Self::MAX_COUNTS || self.counts.contains_key(&name) {
            *self.counts.entry(name).or_default() += amount;
        }
    }
}
