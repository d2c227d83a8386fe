//! Carries packs' `game.storage` from match to match, and goes on to the mode that a finished match names.

use std::path::PathBuf;

use starloom_pack::Error;
use starloom_protocol::{Reply, SaveKind, Setup};
use starloom_sim::{Sim, StorageFile};

use super::Game;
use crate::Host;

impl Host {
    fn storage_path(&self) -> PathBuf {
        self.saves_folder.join("storage")
    }

    pub(crate) fn start(&mut self, setup: Setup) {
        self.start_level(setup, Game::new(self.saves_folder.clone()));
    }

    /// A file that cannot be read stops nobody from playing, and is left as it is.
    fn start_level(&mut self, setup: Setup, game: Game) {
        self.write_storage();
        let (sim, storage) = match StorageFile::start(&self.storage_path(), self.catalog.clone(), setup.clone()) {
            Ok((sim, storage)) => (Ok(sim), Ok(storage)),
            Err(error) => (Sim::new(self.catalog.clone(), setup), Err(error)),
        };
        match sim {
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

    pub(super) fn write_storage(&mut self) {
        let storage = self.game.as_mut().and_then(|game| game.storage.as_mut());
        if let Some((storage, sim)) = storage.zip(self.sim.as_mut())
            && let Err(error) = storage.write(sim)
        {
            self.reply(Reply::Failed(error));
        }
    }

    /// Once the match has finished, writes its storage and starts the next, if there is one.
    pub(crate) fn follow_outcome(&mut self) {
        let Some((game, sim)) = self.game.as_mut().zip(self.sim.as_ref()) else { return };
        let outcome = sim.outcome();
        let had_finished = std::mem::replace(&mut game.has_finished, outcome.is_some());
        let (Some(outcome), false) = (outcome, had_finished) else { return };
        match outcome.next {
            Some(mode) => {
                self.finish_writing();
                let Some((game, sim)) = self.game.as_ref().zip(self.sim.as_ref()) else { return };
                let (setup, game) = (sim.setup(), game.next_level(sim));
                self.start_level(Setup { mode, seed: setup.seed.wrapping_add(1), ..setup }, game);
                // Whoever quits now must go on from here, and not from the level before.
                self.start_writing(SaveKind::Auto);
            }
            None => self.write_storage(),
        }
    }
}
