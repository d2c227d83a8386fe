//! Writes the saves of the game that is being played.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use starloom_pack::Error;
use starloom_protocol::{SaveKind, TICKS_PER_SECOND};
use starloom_sim::{Sim, StorageFile};

use super::slots::{self, GameId};

const AUTOSAVE_TICKS: u64 = 120 * TICKS_PER_SECOND as u64;
/// A match that is left sooner than this has nothing to continue.
const WORTH_SAVING_TICKS: u64 = 5 * TICKS_PER_SECOND as u64;

pub struct Game {
    /// Set where the match may be in a bad state.
    pub keeps_older_autosaves: bool,
    /// There is none while its file cannot be read.
    pub storage: Option<StorageFile>,
    /// Whether the match had an outcome at the last update.
    pub has_finished: bool,
    id: GameId,
    folder: PathBuf,
    /// The file that the match was loaded from or last autosaved to, and the tick of that.
    previous: Option<PathBuf>,
    previous_tick: u64,
    /// How long its earlier levels lasted. An autosave is named for all the time played.
    earlier_ticks: u64,
    /// A disk can be slow, so a save is written while the match goes on.
    writing: Option<(SaveKind, JoinHandle<Result<PathBuf, Error>>)>,
}

impl Game {
    pub fn new(folder: PathBuf) -> Self {
        let id = RandomState::new().hash_one(0);
        Self {
            keeps_older_autosaves: false,
            storage: None,
            has_finished: false,
            id,
            folder,
            previous: None,
            previous_tick: 0,
            earlier_ticks: 0,
            writing: None,
        }
    }

    /// The game that `sim` has just been loaded as.
    pub fn loaded(folder: PathBuf, sim: &mut Sim, file: &Path) -> Self {
        // Only a file's name tells its game, but one with no such name that is loaded again and again is still one.
        let id = slots::game_of(file).unwrap_or_else(|| {
            let hash = sim.hash();
            GameId::from_le_bytes(std::array::from_fn(|index| hash.0[index]))
        });
        let previous = file.file_name().map(|name| folder.join(name));
        let earlier_ticks = slots::autosave_of(file).map_or(0, |(_, ticks)| ticks.saturating_sub(sim.tick()));
        Self { id, previous, previous_tick: sim.tick(), earlier_ticks, ..Self::new(folder) }
    }

    /// The same game, in the level that follows the one that `sim` has finished.
    pub fn next_level(&self, sim: &Sim) -> Self {
        let earlier_ticks = self.earlier_ticks.saturating_add(sim.tick());
        Self { id: self.id, previous: self.previous.clone(), earlier_ticks, ..Self::new(self.folder.clone()) }
    }

    pub fn quick_save(&self, sim: &Sim) -> Option<PathBuf> {
        slots::quick_save(&self.folder, sim.setup().mode, self.id)
    }

    pub fn is_autosave_due(&self, sim: &mut Sim) -> bool {
        // Looking at the past must not put it in place of the present.
        let can_save = sim.outcome().is_none() && !sim.is_in_past() && self.writing.is_none();
        can_save && (sim.take_autosave_request() || sim.tick() >= self.previous_tick + AUTOSAVE_TICKS)
    }

    /// Call [`finish_writing`](Self::finish_writing) first.
    pub fn start_writing(&mut self, sim: &mut Sim, kind: SaveKind) {
        self.writing = Some((kind, std::thread::spawn(self.capture(sim, kind, None))));
    }

    pub fn has_written(&self) -> bool {
        self.writing.as_ref().is_some_and(|(_, thread)| thread.is_finished())
    }

    /// Waits for the save that is being written, if there is one, and says how it went.
    pub fn finish_writing(&mut self) -> Option<Result<SaveKind, Error>> {
        let (kind, thread) = self.writing.take()?;
        let written = thread.join().unwrap_or_else(|_| Err(Error::new("its thread stopped")));
        Some(written.map(|path| self.note(kind, path)))
    }

    /// Autosaves now, unless there is nothing to continue. The file that is about to be loaded is left alone.
    pub fn save_to_leave(&mut self, sim: &mut Sim, loading: Option<&Path>) -> Result<(), Error> {
        self.finish_writing();
        // Even with no tick since the last save, the player may have given orders while time stood still.
        if sim.outcome().is_none() && sim.tick() >= WORTH_SAVING_TICKS {
            let path = self.capture(sim, SaveKind::Auto, loading.map(Into::into))()?;
            self.note(SaveKind::Auto, path);
        }
        Ok(())
    }

    fn note(&mut self, kind: SaveKind, path: PathBuf) -> SaveKind {
        if kind == SaveKind::Auto {
            self.previous = Some(path);
        }
        kind
    }

    /// Takes the match as it is now, and returns the job that writes it.
    fn capture(
        &mut self,
        sim: &mut Sim,
        kind: SaveKind,
        loading: Option<PathBuf>,
    ) -> impl FnOnce() -> Result<PathBuf, Error> + use<> {
        if kind == SaveKind::Auto {
            self.previous_tick = sim.tick();
        }
        let path =
            slots::path(&self.folder, kind, sim.setup().mode, self.id, self.earlier_ticks.saturating_add(sim.tick()));
        let (save, folder, previous) = (sim.save(), self.folder.clone(), self.previous.clone());
        let keeps_older = self.keeps_older_autosaves;
        move || {
            // At the same tick it would have the same name as the file that must be left alone.
            if loading.as_ref() == Some(&path) || (keeps_older && path.exists()) {
                return Ok(path);
            }
            save?.write(&path)?;
            if !keeps_older {
                slots::prune(&folder, &path, previous.as_deref(), loading.as_deref());
            }
            Ok(path)
        }
    }
}
