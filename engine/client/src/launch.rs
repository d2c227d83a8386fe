//! What the window is opened with.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use bevy::prelude::*;
use starloom_kinds::Id;
use starloom_loader::{Loaded, Reload};
use starloom_pack::{Error, Folders, Library, Sources};
use starloom_protocol::{Report, Setup};
use starloom_render::Quality;

/// What the window is opened with.
#[derive(Resource)]
pub struct Launch {
    /// Where packs are found.
    pub sources: Sources,
    /// Where settings, profiles and saves are kept.
    pub folders: Folders,
    /// The mods folders, even where `sources` leaves them out.
    pub library: Library,
    /// The profile to start with.
    pub profile: String,
    /// What to show once the packs have loaded.
    pub opening: Opening,
    /// The seed of new matches. Without one each gets its own.
    pub seed: Option<u64>,
    /// Overrides the player's setting.
    pub quality: Option<Quality>,
    /// A picture to take, after which the window closes.
    pub screenshot: Option<Screenshot>,
}

/// A seed that differs from run to run, and is short enough to tell to a friend.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(0) % 1_000_000
}

impl Launch {
    /// A match of `mode` for one player. A screenshot is the same on every run.
    pub fn setup(&self, mode: Id) -> Setup {
        let seed = self.seed.unwrap_or_else(|| if self.screenshot.is_some() { 0 } else { fresh_seed() });
        Setup { players: 1, ..Setup::new(mode, seed) }
    }
}

/// What to show once the packs have loaded.
#[derive(Default)]
pub enum Opening {
    /// The main menu.
    #[default]
    Menu,
    /// A new match of the mode that this finds. If its error has diagnostics, the window waits for them to be fixed.
    Mode(Box<dyn Fn(&Loaded) -> Result<Id, Error> + Send + Sync>),
    /// The saved match in this file.
    Saved(PathBuf),
}

/// A picture to take.
#[derive(Clone, Debug)]
pub struct Screenshot {
    /// The PNG or JPEG file to write.
    pub path: PathBuf,
    /// The tick to show.
    pub ticks: u64,
}

/// The terminal that the window was opened from.
pub trait Terminal: Send + Sync + 'static {
    /// The packs have been loaded for the first time.
    fn loaded(&mut self, loaded: &Loaded);
    /// They have been loaded again.
    fn reloaded(&mut self, reload: &Reload, tick: u64);
    /// Scripts have printed or failed.
    fn reported(&mut self, reports: &[Report]);
    /// Something could not be done.
    fn failed(&mut self, message: &str);
    /// Whether Ctrl-C or another signal has asked the game to end.
    fn should_stop(&self) -> bool;
}

#[cfg(test)]
pub struct NoTerminal;

#[cfg(test)]
impl Terminal for NoTerminal {
    fn loaded(&mut self, _: &Loaded) {}
    fn reloaded(&mut self, _: &Reload, _: u64) {}
    fn reported(&mut self, _: &[Report]) {}
    fn failed(&mut self, _: &str) {}
    fn should_stop(&self) -> bool {
        false
    }
}
