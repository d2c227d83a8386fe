//! Saves and replays.
//!
//! A save is what the [registry](crate::registry) lists, the scripts' state, and Rapier's `physics`. `container` frames
//! it as a file, with a `signature`. `format1` turns a file of the first format into one of today's.

mod container;
mod decisions;
mod format1;
mod replay;
mod signature;
mod stamps;
mod storage;

use std::cell::RefCell;
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use container::Container;
pub(crate) use replay::REPLAY_TIME_LIMIT;
pub use replay::{Replay, ReplayPlayer};
use serde::{Deserialize, Serialize};
pub use signature::keep_save_key_in;
pub use stamps::PackStamp;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_pack::{Error, Hash};
use starloom_physics::RigidBodySnapshot;
use starloom_protocol::PackDifference;
use starloom_script::{ScriptState, Scripts};
pub use storage::StorageFile;

use crate::registry::{SimBuilder, WorldState, registry};
use crate::space::Space;
use crate::world::{Content, EntityIndex, Event, Events, Match, Workload, lifecycle, reload};
use crate::{ScriptHost, Sim};

const SAVE: Container = Container { noun: "save", magic: *b"STARLOOM SAVE\n\x1a\0", from_format_1: format1::save };

/// The whole state of a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    summary: Summary,
    /// The hash of the definitions that it was played under.
    catalog: Hash,
    world: WorldState,
    scripts: ScriptState,
    physics: Option<RigidBodySnapshot>,
    #[serde(skip)]
    is_from_file: bool,
}

/// What a list of saves shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// The `mode`.
    pub mode: Id,
    /// How many ticks had run.
    pub tick: u64,
    /// The packs that were loaded, in load order.
    pub packs: Vec<PackStamp>,
}

impl Summary {
    /// Reads the summary of a save, and not its world.
    pub fn read(path: &Path) -> Result<Self, Error> {
        SAVE.read_summary(path)?.map_or_else(|| Ok(Save::read(path)?.summary), Ok)
    }

    /// How today's packs differ from those that it was saved with.
    pub fn differences(&self, catalog: &Catalog) -> Vec<PackDifference> {
        stamps::differences(&self.packs, catalog)
    }

    fn of(sim: &Sim) -> Self {
        Self { mode: sim.setup().mode, tick: sim.tick(), packs: stamps::of(&sim.catalog()) }
    }
}

impl Save {
    /// How every save starts.
    pub const MAGIC: [u8; 16] = SAVE.magic;

    /// Reads a save, of this or any earlier version.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (mut save, is_ours) = SAVE.read::<Self>(path)?;
        save.note_origin(is_ours);
        Ok(save)
    }

    /// Reads a save that is inside a pack, at `path`. It goes on alike on every machine, whichever wrote it.
    pub fn read_packed(bytes: &[u8], path: &str) -> Result<Self, Error> {
        let (mut save, _) = SAVE.read_from::<Self>(bytes, Path::new(path))?;
        save.note_origin(false);
        Ok(save)
    }

    /// Notes that it came from a file, and whether this installation wrote that.
    pub(crate) fn note_origin(&mut self, is_ours: bool) {
        self.is_from_file = true;
        if !is_ours {
            self.physics = None;
        }
    }

    /// Writes it so that a kill or a full disk leaves what was at `path` whole.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        SAVE.write(&self.summary, self, path)
    }

    /// It, after a round trip through the encoding that files use.
    pub(crate) fn reencoded(&self) -> Result<Self, Error> {
        cbor4ii::serde::from_slice(&cbor4ii::serde::to_vec(Vec::new(), self).map_err(unsaveable)?).map_err(unsaveable)
    }

    /// A small and quick form that only this run can read.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let Self { summary, catalog, world, scripts, physics, is_from_file } = self;
        postcard::to_stdvec(&(summary, catalog, &world.0, scripts, physics, is_from_file)).map_err(unsaveable)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (summary, catalog, world, scripts, physics, is_from_file) =
            postcard::from_bytes(bytes).map_err(unsaveable)?;
        Ok(Self { summary, catalog, world: WorldState(world), scripts, physics, is_from_file })
    }

    /// Its mode, tick and packs.
    pub fn summary(&self) -> Summary {
        self.summary.clone()
    }

    /// How today's packs differ from those that it was saved with.
    pub fn differences(&self, catalog: &Catalog) -> Vec<PackDifference> {
        self.summary.differences(catalog)
    }
}

fn missing_mode(catalog: &Catalog, mode: Id) -> Error {
    let pack = mode.split(':').next().unwrap_or_default();
    let error = Error::new(format!("the save cannot be opened without its mode, `{mode}`"));
    match catalog.pack(pack) {
        Some(_) => {
            error.with_help(format!("`{pack}` no longer has it; a renamed mode needs its old id under `formerly`"))
        }
        None => error.with_help(format!("install, enable or fix `{pack}`; the save has not been changed")),
    }
}

fn unsaveable(error: impl Display) -> Error {
    Error::new(format!("the match cannot be saved: {error}"))
}

fn damaged(why: String) -> Error {
    Error::new(format!("the save is damaged: {why}")).with_help("use an earlier save, or a copy of this one")
}

impl Sim {
    /// Captures the match, and changes nothing in it. Anything in `memory` that is not plain data is left out, and
    /// reported as its script's fault.
    pub fn save(&mut self) -> Result<Save, Error> {
        let (world, scripts) = self.state();
        let physics = Some(self.world().resource::<Space>().snapshot().map_err(unsaveable)?);
        Ok(Save {
            summary: Summary::of(self),
            catalog: self.catalog().hash(),
            world,
            scripts,
            physics,
            is_from_file: false,
        })
    }

    /// Goes on from a save, under today's packs. What belongs to an absent pack lies dormant until it returns, but
    /// without its mode a match would go on wrongly, so it is refused.
    pub fn load(catalog: Arc<Catalog>, save: &Save) -> Result<Self, Error> {
        let mut world = save.world.restore().map_err(damaged)?;
        reload::set_catalog(&mut world, catalog.clone(), save.summary.packs.iter().map(|pack| Id::from(&pack.id)));
        // A snapshot may be of a moment at which the match was waiting for its mode.
        let is_as_saved = save.catalog == catalog.hash();
        if !world.resource::<Content>().has_mode && (save.is_from_file || !is_as_saved) {
            return Err(missing_mode(&catalog, world.resource::<Match>().setup.mode));
        }
        registry().on_load.iter().try_for_each(|hook| hook(&mut world)).map_err(damaged)?;
        let is_exact =
            is_as_saved && save.physics.as_ref().is_some_and(|physics| world.resource_mut::<Space>().restore(physics));
        world.resource_mut::<Workload>().suspended = save.scripts.suspensions();
        reload::update_all(&mut world, &catalog);
        if !is_exact {
            lifecycle::rebuild_physics(&mut world);
        }
        for id in world.resource::<EntityIndex>().ids() {
            world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
        }
        let host = Rc::new(RefCell::new(ScriptHost(world)));
        let (api, schedule) = SimBuilder::with_all_features().finish();
        let mut scripts = Scripts::restore(catalog, &api, host.clone(), &save.scripts).map_err(damaged)?;
        if !is_as_saved {
            scripts.pardon_all();
        }
        scripts.report_suspended();
        let mut sim = Self::of(host, scripts, schedule);
        sim.handle_events();
        Ok(sim)
    }

    /// A hash of all the state. Two matches with equal hashes go on alike.
    pub fn hash(&mut self) -> Hash {
        let (WorldState(tables), (scripts, problems)) =
            (WorldState::capture(&self.world()), self.scripts.fingerprint());
        self.report_once(problems);
        let world = Hash::of_parts(tables.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
        Hash::of_parts([world, scripts])
    }

    pub(crate) fn state(&mut self) -> (WorldState, ScriptState) {
        let (scripts, problems) = self.scripts.snapshot();
        self.report_once(problems);
        (WorldState::capture(&self.world()), scripts)
    }
}
