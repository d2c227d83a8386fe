//! What a player is told of saved matches.

use std::fmt;
use std::path::PathBuf;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;

/// How a save came to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaveKind {
    /// By the quick save key. It replaces the last of its game.
    Quick,
    /// By itself.
    Auto,
    /// From the menu. Only the player deletes it.
    Kept,
}

impl SaveKind {
    /// What its files' names start with.
    pub fn word(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Auto => "auto",
            Self::Kept => "kept",
        }
    }
}

/// A file that may hold a save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveSlot {
    /// Where it is.
    pub path: PathBuf,
    /// How it was made, going by its name.
    pub kind: SaveKind,
    /// When.
    pub written: SystemTime,
}

/// What a save holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveDetails {
    /// The `mode`.
    pub mode: Id,
    /// How many ticks had run.
    pub tick: u64,
    /// How today's packs differ from those that it was saved with.
    pub differences: Vec<PackDifference>,
}

/// A pack that has been added, removed, updated or edited since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackDifference {
    /// Its id.
    pub pack: String,
    /// Its version then, if it was there.
    pub saved: Option<String>,
    /// Its version now, if it is there.
    pub now: Option<String>,
}

impl fmt::Display for PackDifference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let pack = &self.pack;
        match (&self.saved, &self.now) {
            (Some(saved), Some(now)) if saved == now => write!(out, "{pack} {now} has been edited"),
            (Some(saved), Some(now)) => write!(out, "{pack} was {saved} and is now {now}"),
            (Some(saved), None) => write!(out, "{pack} {saved} is missing; its data is kept for its return"),
            (None, now) => write!(out, "{pack} {} is new", now.as_deref().unwrap_or_default()),
        }
    }
}
