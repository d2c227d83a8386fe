//! A match as its start and everything that then came from outside.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_loader::{Catalog, PackLog, PackLogReader};
use starloom_pack::{Diagnostic, Error, FileFinder, FileStore, Hash};
use starloom_script::{Stop, Storage};

use super::container::Container;
use super::decisions::DecisionLog;
use super::{PackDifference, Save, Summary, format1};
use crate::history::{DecisionComparer, Input};
use crate::world::lifecycle;
use crate::{Command, Difference, PlayerId, Report, Setup, Sim};

const REPLAY: Container = Container { noun: "replay", magic: *b"STARLOOM REPLAY\n", from_format_1: format1::replay };

/// In a replay, calls are stopped where the recording says. This only ends one that an edit has since made slow.
pub(crate) const REPLAY_TIME_LIMIT: Duration = Duration::from_secs(10);

/// A recorded match.
#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    /// Its mode and packs at the start, and the tick at which it ended.
    summary: Summary,
    start: Start,
    /// What a new match began with. A save holds its own.
    #[serde(default)]
    storage: Storage,
    /// The catalog at the start, and then one for each reload. Format 1 and an excerpt have none.
    packs: Option<PackLog>,
    /// Each with the number of ticks that had run, in the order in which they came. An entry is kept as JSON, which
    /// names its fields, so that commands can gain new ones without a new format.
    entries: Vec<(u64, String)>,
    /// The calls that ran out of time.
    stops: Vec<Stop>,
    pub(crate) decisions: DecisionLog,
    /// Format 1 hashed the state in another way, so its replays have none.
    end_hash: Option<Hash>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Start {
    New(Setup),
    Loaded(Box<Save>),
}

/// Something that reached the match between two ticks.
#[derive(Serialize, Deserialize)]
pub(crate) enum Entry {
    Command(PlayerId, Command),
    /// The packs changed, to the next catalog of the replay's log.
    Reload,
    /// A line of Lua, with its pack and its agent.
    Console(Id, Option<EntityId>, String),
}

impl From<&Input> for Entry {
    fn from(input: &Input) -> Self {
        match input {
            Input::Command(player, command) => Self::Command(*player, command.clone()),
            Input::Console(pack, agent, line) => Self::Console(*pack, *agent, line.clone()),
            Input::Reload(_) => Self::Reload,
        }
    }
}

impl Replay {
    /// How every replay starts.
    pub const MAGIC: [u8; 16] = REPLAY.magic;

    /// Reads a replay, of this or any earlier version.
    pub fn read(path: &Path) -> Result<Self, Error> {
        REPLAY.read::<Self>(path).map(|(replay, _)| replay.made_portable())
    }

    /// Reads a replay that is inside a pack, at `path`.
    pub fn read_packed(bytes: &[u8], path: &str) -> Result<Self, Error> {
        REPLAY.read_from::<Self>(bytes, Path::new(path)).map(|(replay, _)| replay.made_portable())
    }

    fn made_portable(mut self) -> Self {
        if let Start::Loaded(save) = &mut self.start {
            save.note_origin(false);
        }
        self
    }

    /// One that goes on from a save until `end`, under whatever packs it is played with.
    pub(crate) fn without_packs(save: Save, end: u64) -> Self {
        let (summary, start) = (Summary { tick: end, ..save.summary() }, Start::Loaded(save.into()));
        let (storage, packs, entries, stops, decisions, end_hash) = Default::default();
        Self { summary, start, storage, packs, entries, stops, decisions, end_hash }.made_portable()
    }

    /// The save that it starts from, if no command follows that.
    pub fn as_save(&self) -> Option<&Save> {
        match &self.start {
            Start::Loaded(save) if self.entries.is_empty() => Some(save),
            _ => None,
        }
    }

    /// The match at its end, under today's packs, with its agents traced.
    pub fn play_through(self, catalog: Arc<Catalog>) -> Result<Sim, Error> {
        let (mut sim, mut playback) = self.play(catalog)?;
        sim.trace();
        playback.play_until(&mut sim, u64::MAX).map(|()| sim)
    }

    /// Writes it so that a kill or a full disk leaves what was at `path` whole.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        REPLAY.write(&self.summary, self, path)
    }

    /// Puts into `store` the images, sounds and models that it only names, for as long as it lies at `path`.
    pub fn store_assets(&self, store: &FileStore, path: &Path) -> Result<(), Error> {
        self.packs.iter().try_for_each(|log| log.store_assets(store, path))
    }

    /// Whether it can be [played as recorded](Self::play_as_recorded).
    pub fn holds_packs(&self) -> bool {
        self.packs.is_some()
    }

    /// How today's packs differ from those that it started with.
    pub fn differences(&self, catalog: &Catalog) -> Vec<PackDifference> {
        self.summary.differences(catalog)
    }

    /// The tick at which the recording ended, and the hash of the state then, if that can be compared with today's.
    pub fn end(&self) -> (u64, Option<Hash>) {
        (self.summary.tick, self.end_hash)
    }

    /// The match at its start, under the packs that it ran under, and the commands and reloads to feed it.
    pub fn play_as_recorded(mut self, finder: FileFinder) -> Result<(Sim, ReplayPlayer), Error> {
        let log = self.packs.take().ok_or_else(|| Error::new("the replay does not hold its packs"))?;
        let mut packs = PackLogReader::new(log, finder);
        let (catalog, warnings) = packs.load_next()?;
        let (mut sim, playback) = self.play(catalog)?;
        warn(&mut sim, warnings);
        Ok((sim, ReplayPlayer { packs: Some(packs), ..playback }))
    }

    /// The match at its start, under today's packs, and the commands to feed it.
    pub fn play(self, catalog: Arc<Catalog>) -> Result<(Sim, ReplayPlayer), Error> {
        let entry = |(tick, json): &(u64, String)| serde_json::from_str(json).map(|entry| (*tick, entry));
        let entries = self.entries.iter().rev().map(entry).collect::<Result<_, _>>().map_err(|error| {
            Error::new(format!("the replay holds a command that this Starloom does not know: {error}"))
                .with_help("update Starloom")
        })?;
        let mut sim = match &self.start {
            Start::New(setup) => Sim::unstarted(catalog, setup.clone(), self.storage.clone())?,
            Start::Loaded(save) => Sim::load(catalog, save)?,
        };
        sim.scripts.set_time_limit(REPLAY_TIME_LIMIT);
        self.stops.iter().for_each(|&stop| sim.scripts.expect_stop(stop));
        if let Start::New(_) = self.start {
            sim.start();
        }
        Ok((
            sim,
            ReplayPlayer {
                entries,
                end: self.summary.tick,
                packs: None,
                decisions: self.decisions,
                read: 0,
                comparer: None,
            },
        ))
    }

    /// JSON has no NaN or infinity. A match ignores a command that holds one, which would make the replay unreadable.
    pub(crate) fn add(&mut self, tick: u64, entry: Entry) {
        let json = serde_json::to_string(&entry).ok().filter(|json| serde_json::from_str::<Entry>(json).is_ok());
        self.entries.extend(json.map(|json| (tick, json)));
    }

    pub(crate) fn add_packs(&mut self, catalog: &Catalog) {
        self.packs.iter_mut().for_each(|log| log.add(catalog));
    }

    pub(crate) fn add_stop(&mut self, stop: Stop) {
        self.stops.push(stop);
    }
}

fn warn(sim: &mut Sim, warnings: Vec<Diagnostic>) {
    let tick = sim.tick();
    sim.reports.extend(warnings.into_iter().map(|diagnostic| Report::Fault { tick, diagnostic, count: 1 }));
}

/// The commands of a replay that are yet to come.
pub struct ReplayPlayer {
    /// The next is last.
    entries: Vec<(u64, Entry)>,
    /// The tick at which the recording ended.
    end: u64,
    /// Without these, a recorded reload keeps the packs that the match has.
    packs: Option<PackLogReader>,
    decisions: DecisionLog,
    /// How far into `decisions` the comparison has come.
    read: usize,
    comparer: Option<DecisionComparer>,
}

impl ReplayPlayer {
    /// Gives `sim`, and the sync test's copy if it has one, what came before its next tick.
    pub fn feed(&mut self, sim: &mut Sim, mut copy: Option<&mut Sim>) -> Result<(), Error> {
        while let Some((_, entry)) = self.entries.pop_if(|(tick, _)| *tick <= sim.tick()) {
            let mut catalog = sim.catalog();
            if let (Entry::Reload, Some(packs)) = (&entry, &mut self.packs) {
                let (recorded, warnings) = packs.load_next()?;
                catalog = recorded;
                warn(sim, warnings);
            }
            for sim in std::iter::once(&mut *sim).chain(copy.as_deref_mut()) {
                match &entry {
                    Entry::Command(player, command) => sim.submit(*player, command.clone()),
                    Entry::Reload => sim.reload(catalog.clone()),
                    Entry::Console(pack, agent, line) => {
                        _ = sim.take_input(Input::Console(*pack, *agent, line.clone()))
                    }
                }
            }
        }
        // No tick runs without the mode, so nothing that is yet to come could bring it back.
        if self.packs.is_some() && sim.is_dormant() && sim.tick() < self.end {
            return Err(Error::new(format!(
                "the replay is damaged: it goes on past tick {} without its mode",
                sim.tick()
            ))
            .with_help("use a copy of it"));
        }
        Ok(())
    }

    /// Runs `sim` to a tick, or to the end of the recording or the match if that comes first.
    pub fn play_until(&mut self, sim: &mut Sim, tick: u64) -> Result<(), Error> {
        for _ in sim.tick()..tick.min(self.end) {
            self.feed(sim, None)?;
            sim.step();
            sim.take_cues();
            if sim.outcome().is_some() || sim.is_dormant() {
                break;
            }
        }
        Ok(())
    }

    /// The tick at which the recording ended.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// From now on no recorded reload swaps in other packs, so that an edit made during the replay stays.
    pub fn drop_recorded_packs(&mut self) {
        self.packs = None;
    }

    /// Starts to compare the decisions of `sim`, which has yet to run, with the recorded ones.
    pub fn start_comparing(&mut self, sim: &mut Sim) {
        sim.trace_afresh();
        self.comparer = Some(DecisionComparer::default());
    }

    /// After each tick: the first decision that differs, if it was in that tick.
    pub fn difference(&mut self, sim: &Sim) -> Option<Difference> {
        let found = self.comparer.as_mut()?.follow(&self.decisions.read(&mut self.read, sim.tick()), &sim.decided)?;
        self.comparer = None;
        Some(found)
    }
}

impl Sim {
    /// Starts to record. A match in which nothing has happened yet is recorded by its setup, so that a replay runs
    /// the `start` handlers; any other is recorded from a save.
    pub fn start_recording(&mut self) -> Result<(), Error> {
        let start =
            if self.is_untouched { Start::New(self.setup()) } else { Start::Loaded(self.portable_save()?.into()) };
        let storage = if self.is_untouched { self.storage_at_start.clone() } else { Storage::new() };
        let (summary, stops) = (Summary::of(self), self.stops.clone());
        let (entries, decisions, end_hash) = Default::default();
        let mut log = PackLog::default();
        log.add(&self.catalog());
        self.recording =
            Some(Replay { summary, start, storage, packs: Some(log), entries, stops, decisions, end_hash });
        self.trace_afresh();
        Ok(())
    }

    /// No other installation would read Rapier's state, so the save has none, and the match goes on without it too.
    fn portable_save(&mut self) -> Result<Save, Error> {
        let save = Save { physics: None, ..self.save()? };
        lifecycle::rebuild_physics(&mut self.world_mut());
        self.handle_events();
        Ok(save)
    }

    /// Ends the recording, if there is one.
    pub fn take_recording(&mut self) -> Option<Replay> {
        let replay = self.recording.take()?;
        let summary = Summary { tick: self.tick(), ..replay.summary };
        Some(Replay { summary, end_hash: Some(self.hash()), ..replay })
    }
}
