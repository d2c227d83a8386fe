//! Saves and replays.
//!
//! `records` are the types that a file is made of, `convert` fills them from a world and a world from them, and
//! `container` wraps them with a version and a checksum.

mod container;
mod convert;
mod decisions;
mod extras;
mod records;
mod replay;
mod stamps;

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use container::Container;
pub(crate) use records::{ThingRecord, WorldRecord};
pub(crate) use replay::{Entry, PATIENCE};
pub use replay::{Playback, Replay};
use serde::{Deserialize, Serialize};
pub use stamps::{PackDifference, PackStamp};
use starloom_kinds::{Id, Mode};
use starloom_loader::Catalog;
use starloom_pack::{Error, Hash};
use starloom_script::{ScriptState, Scripts};

use crate::world::goals::Goals;
use crate::world::memory::ByEntity;
use crate::world::{Event, Events, HeldMemory, Physics, Roster, Workload, life, refit};
use crate::{Arena, Sim, api};

const SAVE: Container = Container { noun: "save", magic: *b"STARLOOM SAVE\n\x1a\0", version: 1 };

/// The whole state of a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    packs: Vec<PackStamp>,
    /// The hash of the definitions that it was played under.
    catalog: Hash,
    world: WorldRecord,
    scripts: ScriptState,
    physics: PhysicsRecord,
    /// There is none in a save that has been read from a file.
    #[serde(skip)]
    unsaved: Option<Unsaved>,
}

/// What a rewind needs to be exact, and the file's format has no room for.
#[derive(Clone, Serialize, Deserialize)]
struct Unsaved {
    scripts: starloom_script::Unsaved,
    memory: ByEntity,
    goals: Goals,
}

/// Rapier's contacts and caches, with which a loaded match goes on exactly as the saved one did. Another build ignores
/// them, and makes the bodies again from their poses and velocities.
#[derive(Clone, Serialize, Deserialize)]
struct PhysicsRecord {
    build: String,
    bytes: Vec<u8>,
}

/// What a list of saves shows.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The `mode`.
    pub mode: Id,
    /// How many ticks had run.
    pub tick: u64,
    /// The packs that were loaded, in load order.
    pub packs: Vec<PackStamp>,
}

impl Save {
    /// How every save starts.
    pub const MAGIC: [u8; 16] = SAVE.magic;

    /// Reads a save, of this or any earlier version.
    pub fn read(path: &Path) -> Result<Self, Error> {
        SAVE.read(path)
    }

    /// Writes it so that a kill or a full disk leaves what was at `path` whole.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        SAVE.write(self, path)
    }

    /// It, after a round trip through bytes.
    pub(crate) fn reencoded(&self) -> Result<Self, Error> {
        Self::from_bytes(&self.to_bytes()?)
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        postcard::to_stdvec(&(self, &self.unsaved)).map_err(unsaveable)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        postcard::from_bytes(bytes).map(|(save, unsaved)| Self { unsaved, ..save }).map_err(unsaveable)
    }

    /// Its mode, tick and packs.
    pub fn summary(&self) -> Summary {
        Summary { mode: self.world.setup.mode, tick: self.world.tick, packs: self.packs.clone() }
    }

    /// How today's packs differ from those that it was saved with.
    pub fn differences(&self, catalog: &Catalog) -> Vec<PackDifference> {
        stamps::differences(&self.packs, catalog)
    }
}

fn physics_build() -> String {
    format!("{} rapier {}", env!("CARGO_PKG_VERSION"), bevy_rapier3d::rapier::VERSION)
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

fn unsaveable(error: postcard::Error) -> Error {
    Error::new(format!("the match cannot be saved: {error}"))
}

impl Sim {
    /// Captures the match, and changes nothing in it. Anything in `memory` that is not plain data is left out, and
    /// reported as its script's fault.
    pub fn save(&mut self) -> Result<Save, Error> {
        let ((world, scripts), catalog) = (self.state(), self.catalog());
        let bytes = postcard::to_stdvec(&self.world().resource::<Physics>().world).map_err(unsaveable)?;
        let physics = PhysicsRecord { build: physics_build(), bytes };
        let unsaved = Some(Unsaved {
            scripts: self.scripts.unsaved(),
            memory: self.world().resource::<HeldMemory>().by_entity.clone(),
            goals: self.world().resource::<Goals>().clone(),
        });
        Ok(Save { packs: stamps::of(&catalog), catalog: catalog.hash(), world, scripts, physics, unsaved })
    }

    /// Goes on from a save, under today's packs. What belongs to an absent pack lies dormant until it returns, but
    /// without its mode a match would go on wrongly, so it is refused.
    pub fn load(catalog: Arc<Catalog>, save: &Save) -> Result<Self, Error> {
        let mode = save.world.setup.mode;
        // A snapshot may be of a moment at which the match was waiting for its mode.
        let is_as_saved = save.catalog == catalog.hash();
        if catalog.get::<Mode>(mode).is_none() && !(is_as_saved && save.unsaved.is_some()) {
            return Err(missing_mode(&catalog, mode));
        }
        let same_build = Some(&save.physics).filter(|physics| physics.build == physics_build());
        let physics = same_build.and_then(|physics| postcard::from_bytes(&physics.bytes).ok());
        let is_exact = physics.is_some() && is_as_saved;
        let mut world = convert::restore(&save.world, catalog.clone(), physics.filter(|_| is_exact));
        if let Some(Unsaved { scripts, memory, goals }) = &save.unsaved {
            world.resource_mut::<Workload>().suspended = scripts.suspensions();
            world.resource_mut::<HeldMemory>().restore(memory.clone());
            world.insert_resource(goals.clone());
        }
        refit::fit_all(&mut world, &catalog);
        for id in world.resource::<Roster>().ids() {
            if !is_exact {
                life::reshape(&mut world, id, |_| {});
            }
            world.resource_mut::<Events>().push(Event::MindChanged(id));
        }
        let arena = Rc::new(RefCell::new(Arena(world)));
        let unsaved = save.unsaved.as_ref().map(|unsaved| &unsaved.scripts);
        let mut scripts = Scripts::restore(catalog, &api(), arena.clone(), &save.scripts, unsaved)
            .map_err(|why| Error::new(format!("the save's script state cannot be restored: {why}")))?;
        if !is_as_saved {
            scripts.pardon_all();
        }
        scripts.report_suspended();
        let mut sim = Self::of(arena, scripts);
        sim.settle();
        Ok(sim)
    }

    /// A hash of all the state. Two matches with equal hashes go on alike.
    pub fn hash(&mut self) -> Hash {
        let (world, scripts) = self.state();
        let world = postcard::to_stdvec(&world).unwrap_or_default();
        Hash::of_parts([world.as_slice(), scripts.fingerprint().as_ref()])
    }

    pub(crate) fn state(&mut self) -> (WorldRecord, ScriptState) {
        let (scripts, problems) = self.scripts.snapshot();
        self.report_unsaveable(problems);
        (convert::capture(&self.world()), scripts)
    }
}
