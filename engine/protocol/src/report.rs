//! What a match has to tell whoever runs it.

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

/// A line for the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The mode that follows it.
    #[serde(default)]
    pub next: Option<Id>,
}
