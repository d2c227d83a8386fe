//! Carries packs' `game.storage` from match to match, and goes on to the mode that a finished match names.

use std::path::PathBuf;

use starloom_pack::Error;
use starloom_protocol::{Reply, SaveKind, Setup};
use starloom_sim::{Sim, Storage, StorageFile};

use super::Game;
use crate::Host;

impl Host {
    fn storage_path(&self) -> PathBuf {
        self.saves_folder.join("storage")
    }

    pub(crate) fn start(&mut self, setup: Setup) {
        self.write_storage();
        self.start_level(setup, Game::new(self.saves_folder.clone()), None);
    }

    /// A file that cannot be read stops nobody from playing, and is left as it is. `unwritten` is what the level before
    /// ended with, if the file lacks that.
    fn start_level(&mut self, setup: Setup, game: Game, unwritten: Option<Storage>) {
        let storage = StorageFile::open(&self.storage_path(), &self.catalog);
        let stored = unwritten.or_else(|| storage.as_ref().ok().map(StorageFile::storage));
        match Sim::with_storage(self.catalog.clone(), setup, stored.unwrap_or_default()) {
            Ok(sim) => {
                self.play(sim, game);
                self.use_storage(storage);
            }
            Err(error) => self.reply(Reply::NotStarted(error)),
        }
    }

    /// For a match that has just been loaded.
    pub(super) fn resume_storage(&mut self) {
        if let Some(sim) = &self.sim {
            self.use_storage(StorageFile::resume(&self.storage_path(), sim));
        }
    }

    fn use_storage(&mut self, storage: Result<StorageFile, Error>) {
        match (storage, &mut self.game) {
            (Ok(storage), Some(game)) => game.storage = Some(storage),
            (Ok(_), None) => {}
            (Err(error), _) => {
                self.reply(Reply::Failed(error.with_help(
                    "until it is restored or deleted, games start afresh and keep nothing for later matches",
                )))
            }
        }
    }

    /// Says whether the file now has the match's storage.
    pub(super) fn write_storage(&mut self) -> bool {
        let storage = self.game.as_mut().and_then(|game| game.storage.as_mut());
        let Some((storage, sim)) = storage.zip(self.sim.as_mut()) else { return false };
        storage.write(sim).map_err(|error| self.reply(Reply::Failed(error))).is_ok()
    }

    /// Once the match has finished, writes its storage and starts the next, if there is one.
    pub(crate) fn follow_outcome(&mut self) {
        let outcome = self.sim.as_ref().and_then(Sim::outcome);
        let had_finished = self.game.as_mut().map(|game| std::mem::replace(&mut game.has_finished, outcome.is_some()));
        let (Some(_), Some(false)) = (outcome, had_finished) else { return };
        self.finish_writing();
        let is_written = self.write_storage();
        let next = self.sim.as_ref().and_then(Sim::next_setup);
        let (Some(setup), Some(game), Some(sim)) = (next, &self.game, &mut self.sim) else { return };
        let (game, unwritten) = (game.next_level(sim), (!is_written).then(|| sim.storage()));
        self.start_level(setup, game, unwritten);
        // Whoever quits now must go on from here, and not from the level before. One that is over at once has no here.
        if self.sim.as_ref().is_some_and(|sim| sim.outcome().is_none()) {
            self.start_writing(SaveKind::Auto);
        }
    }
}
