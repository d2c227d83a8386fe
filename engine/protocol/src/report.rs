//! What a match has to tell whoever runs it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

use crate::{Setup, Text, Widget};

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

/// What a player is shown when a match has ended. The window has its own for whatever is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Results {
    /// Whether they have won or lost. It is neither in a draw, or for someone who only watched.
    pub has_won: Option<bool>,
    /// The headline.
    pub title: Option<Text>,
    /// The line below it.
    pub text: Option<Text>,
    /// A grid of figures.
    pub table: Option<Arc<Widget>>,
    /// A column below that.
    pub widgets: Option<Arc<Widget>>,
    /// The mode and the lobby's answers with which to play again.
    pub again: Option<Setup>,
}

impl Results {
    /// These, with what they leave out taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            has_won: self.has_won.or(other.has_won),
            title: self.title.or(other.title),
            text: self.text.or(other.text),
            table: self.table.or(other.table),
            widgets: self.widgets.or(other.widgets),
            again: self.again.or(other.again),
        }
    }

    /// The trees of widgets, from the top down.
    pub fn body(&self) -> impl Iterator<Item = &Widget> {
        self.table.iter().chain(&self.widgets).map(|root| &**root)
    }
}
