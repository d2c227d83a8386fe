//! Serves the requests to save, to list saves, and to leave a match. It is saved first, and stays if that fails.

mod game;
mod slots;
mod storage;

use std::path::{Path, PathBuf};

use starloom_pack::Error;
use starloom_protocol::{Destination, Reply, SaveDetails, SaveKind};
use starloom_sim::{Save, Sim, Summary};

pub use self::game::Game;
#[cfg(test)]
pub use self::slots::list;
use crate::Host;

impl Host {
    pub(crate) fn list_saves(&mut self) {
        self.reply(Reply::Saves(slots::list(&self.saves_folder)));
    }

    pub(crate) fn describe_save(&mut self, file: PathBuf) {
        let details = Summary::read(&file).map(|summary| SaveDetails {
            mode: summary.mode,
            tick: summary.tick,
            differences: summary.differences(&self.catalog),
        });
        self.reply(Reply::SaveDetails(file, details));
    }

    /// Only a file that is listed can be deleted.
    pub(crate) fn delete_save(&mut self, file: &Path) {
        self.finish_writing();
        let is_listed = slots::list(&self.saves_folder).iter().any(|slot| slot.path == file);
        if is_listed && let Err(error) = std::fs::remove_file(file) {
            self.reply(Reply::Failed(Error::io("delete", file)(error)));
        }
        self.list_saves();
    }

    pub(crate) fn start_writing(&mut self, kind: SaveKind) {
        self.finish_writing();
        self.write_storage();
        if let (Some(game), Some(sim)) = (&mut self.game, &mut self.sim) {
            game.start_writing(sim, kind);
        }
    }

    /// Waits for the save that is being written, if there is one, and says how it went.
    pub(crate) fn finish_writing(&mut self) {
        let Some(result) = self.game.as_mut().and_then(Game::finish_writing) else { return };
        self.reply(Reply::Saved(result));
        self.list_saves();
    }

    pub(crate) fn autosave(&mut self) {
        if self.game.as_ref().is_some_and(Game::has_written) {
            self.finish_writing();
        }
        if self.game.as_ref().zip(self.sim.as_mut()).is_some_and(|(game, sim)| game.is_autosave_due(sim)) {
            self.start_writing(SaveKind::Auto);
        }
    }

    pub(crate) fn leave(&mut self, destination: Destination, saves_first: bool) {
        self.finish_writing();
        let loading = match &destination {
            Destination::MainMenu | Destination::Quit => None,
            Destination::Load(file) => Some(file.clone()),
            Destination::QuickLoad => {
                let file = self.game.as_ref().zip(self.sim.as_ref()).and_then(|(game, sim)| game.quick_save(sim));
                if file.is_none() {
                    return self.reply(Reply::NoQuickSave);
                }
                file
            }
        };
        if saves_first {
            self.write_storage();
        }
        if saves_first && let (Some(game), Some(sim)) = (&mut self.game, &mut self.sim) {
            if let Err(error) = game.save_to_leave(sim, loading.as_deref()) {
                return self.reply(Reply::NotLeft(destination, error));
            }
            self.list_saves();
        }
        match loading {
            Some(file) => self.load(&file),
            None => {
                self.game = None;
                self.reply(Reply::Left(destination));
            }
        }
    }

    /// If it does not load, the match goes on.
    fn load(&mut self, file: &Path) {
        let preloaded = self.preloaded.take().filter(|(known, _)| known == file);
        let save = match preloaded.map_or_else(|| Save::read(file), |(_, save)| Ok(save)) {
            Ok(save) => save,
            Err(error) => return self.reply(Reply::NotLoaded(error)),
        };
        match Sim::load(self.catalog.clone(), &save) {
            Ok(mut sim) => {
                let game = Game::loaded(self.saves_folder.clone(), &mut sim, file);
                self.play(sim, game);
                self.resume_storage();
                self.reply(Reply::Loaded(save.differences(&self.catalog)));
            }
            Err(error) => self.reply(Reply::NotStarted(error)),
        }
    }
}
