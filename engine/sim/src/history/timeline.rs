//! What is kept of the past, and for how long.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_loader::Catalog;
use starloom_pack::Error;
use starloom_script::{Decision, Stop, Trails};

use super::Input;
use crate::sensed::Sensed;
use crate::world::{Body, Controls, EntityIndex};
use crate::{Save, Sim, TICKS_PER_SECOND, Tally};

/// How far back a match can always be rewound.
pub const HISTORY_SECONDS: u64 = 30;
/// How long a mark lasts. History reaches back to it meanwhile.
pub const MARK_SECONDS: u64 = 300;

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// Snapshots are a second apart, or more if it takes more to keep them to this many bytes a second. That bounds both
/// their memory and their share of the time.
const SNAPSHOT_BYTES_A_SECOND: u64 = 1 << 20;
/// The ticks between the snapshots that only a mark keeps.
const SPARSE: u64 = 10 * SECOND;
/// With more decisions than this in it, 40 bytes each, history is shortened.
const MOST_DECISIONS: usize = 1 << 20;
/// The ticks between two notes of where agents are, for each 500 agents.
const PACE: u64 = 6;

/// A match just after a tick.
pub struct Snapshot {
    pub tick: u64,
    catalog: Arc<Catalog>,
    /// A [`Save`], packed: that is several times smaller.
    save: Result<Vec<u8>, String>,
    trails: Trails,
    sensed: Sensed,
    tally: Tally,
    /// Roughly its bytes.
    weight: u64,
}

impl Snapshot {
    pub fn of(sim: &mut Sim) -> Self {
        let save = sim.save().and_then(|save| save.to_bytes()).map_err(|error| error.message);
        let sensed = Sensed::of_the_living(&mut sim.world_mut());
        let trails = sim.scripts.trails();
        let weight = (save.as_ref().map_or(0, Vec::len) + trails.weight() + sensed.weight()) as u64;
        Self { tick: sim.tick(), catalog: sim.catalog(), save, trails, sensed, tally: sim.tally.clone(), weight }
    }

    pub fn restore(&self) -> Result<Sim, Error> {
        let save = Save::from_bytes(self.save.as_ref().map_err(|why| Error::new(why.clone()))?)?;
        let mut sim = Sim::load(self.catalog.clone(), &save)?;
        sim.scripts.trace(self.trails.clone());
        sim.world_mut().insert_resource(self.sensed.clone());
        sim.tally = self.tally.clone();
        Ok(sim)
    }

    fn next_is_due(&self) -> u64 {
        self.tick + SECOND.max(SECOND * self.weight / SNAPSHOT_BYTES_A_SECOND).min(HISTORY_SECONDS * SECOND)
    }
}

/// Where one agent went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// Ticks and positions, about ten a second.
    pub points: Vec<(u64, Vec3)>,
}

impl Track {
    /// Where it was at a tick between its first point and its last.
    pub fn at(&self, tick: u64) -> Option<Vec3> {
        let next = self.points.partition_point(|&(at, _)| at < tick);
        let &(end, to) = self.points.get(next)?;
        if end == tick {
            return Some(to);
        }
        let (start, from) = self.points[next.checked_sub(1)?];
        Some(from.lerp(to, (tick - start) as f32 / (end - start) as f32))
    }
}

/// Where each agent and player was at one tick.
pub type Places = (u64, Arc<[(EntityId, Vec3)]>);

pub fn places(sim: &Sim) -> Places {
    let world = sim.world();
    let place = |(&id, &entity)| {
        let controls = world.get::<Controls>(entity)?;
        (controls.has_mind || controls.player.is_some()).then_some((id, world.get::<Body>(entity)?.position))
    };
    (sim.tick(), world.resource::<EntityIndex>().living.iter().filter_map(place).collect())
}

/// One course that a match has taken. Everything in it is in order of time.
#[derive(Clone)]
pub struct Timeline {
    /// The first is no later than `start`.
    snapshots: VecDeque<Arc<Snapshot>>,
    /// Each with the number of ticks that had run.
    pub inputs: VecDeque<(u64, Input)>,
    pub stops: VecDeque<Stop>,
    pub decisions: VecDeque<Decision>,
    places: VecDeque<Places>,
    start: u64,
    end: u64,
    pub mark: Option<u64>,
}

impl Timeline {
    pub fn new(first: Snapshot) -> Self {
        let (inputs, stops, decisions, places) = Default::default();
        let (start, end) = (first.tick, first.tick);
        Self { snapshots: [first.into()].into(), inputs, stops, decisions, places, start, end, mark: None }
    }

    pub fn span(&self) -> RangeInclusive<u64> {
        self.start..=self.end
    }

    /// The last snapshot that is no later than `tick`.
    pub fn snapshot_before(&self, tick: u64) -> Arc<Snapshot> {
        self.snapshots[self.snapshots.partition_point(|snapshot| snapshot.tick <= tick).saturating_sub(1)].clone()
    }

    pub fn inputs_at(&self, tick: u64) -> impl Iterator<Item = &Input> {
        let first = self.inputs.partition_point(|&(at, _)| at < tick);
        self.inputs.range(first..).take_while(move |(at, _)| *at == tick).map(|(_, input)| input)
    }

    pub fn decisions_at(&self, tick: u64) -> impl Iterator<Item = &Decision> {
        let first = self.decisions.partition_point(|decision| decision.tick < tick);
        self.decisions.range(first..).take_while(move |decision| decision.tick == tick)
    }

    /// Where everyone went after `first`.
    pub fn tracks(&self, first: &Places) -> BTreeMap<EntityId, Track> {
        let mut tracks = BTreeMap::<_, Track>::new();
        for (tick, places) in [first].into_iter().chain(self.places.iter().filter(|(tick, _)| *tick > first.0)) {
            places.iter().for_each(|&(entity, place)| tracks.entry(entity).or_default().points.push((*tick, place)));
        }
        tracks
    }

    /// Notes where everyone is at the end, so that tracks reach it.
    pub fn close_tracks(&mut self, last: Places) {
        if last.0 == self.end && self.places.back().is_none_or(|(tick, _)| *tick < last.0) {
            self.places.push_back(last);
        }
    }

    /// Adds the tick that `sim` has just run.
    pub fn add_tick(&mut self, sim: &mut Sim) {
        self.end = sim.tick();
        self.decisions.extend(&sim.decided);
        if self.places.back().is_none_or(|(tick, last)| self.end >= tick + PACE * (1 + last.len() as u64 / 500)) {
            self.places.push_back(places(sim));
        }
        if self.snapshots.back().is_none_or(|last| self.end >= last.next_is_due()) {
            self.snapshots.push_back(Snapshot::of(sim).into());
            self.thin_out();
        }
        self.forget_the_old();
    }

    fn forget_the_old(&mut self) {
        if let Some(excess) = self.decisions.len().checked_sub(MOST_DECISIONS + 1) {
            self.start = self.start.max(self.decisions[excess].tick);
        }
        self.mark = self.mark.filter(|&mark| mark >= self.start && mark + MARK_SECONDS * SECOND >= self.end);
        let wanted = self.end.saturating_sub(HISTORY_SECONDS * SECOND).min(self.mark.unwrap_or(u64::MAX));
        self.start = self.start.max(wanted);
        while self.snapshots.get(1).is_some_and(|second| second.tick <= self.start) {
            self.snapshots.pop_front();
        }
        let (start, first) = (self.start, self.snapshots[0].tick);
        drop_while(&mut self.inputs, |(tick, _)| *tick < first);
        drop_while(&mut self.stops, |stop| stop.tick < first);
        drop_while(&mut self.decisions, |decision| decision.tick <= start);
        drop_while(&mut self.places, |(tick, _)| *tick < start);
    }

    /// Drops most of the snapshots that only a mark keeps.
    fn thin_out(&mut self) {
        let (recent, mut place) = (self.end.saturating_sub(HISTORY_SECONDS * SECOND), 1);
        while let Some(next) = self.snapshots.get(place + 1).filter(|next| next.tick <= recent) {
            if next.tick - self.snapshots[place - 1].tick <= SPARSE {
                self.snapshots.remove(place);
            } else {
                place += 1;
            }
        }
    }

    /// Ends it just after `tick`, in which scripts were called `calls` times. A mark in what is dropped goes too.
    pub fn cut(&mut self, tick: u64, calls: u64) {
        self.end = tick;
        self.mark = self.mark.filter(|&mark| mark <= tick);
        self.snapshots.retain(|snapshot| snapshot.tick <= tick);
        self.inputs.retain(|(at, _)| *at < tick);
        self.stops.retain(|stop| (stop.tick, stop.call) <= (tick, calls));
        self.decisions.truncate(self.decisions.partition_point(|decision| decision.tick <= tick));
        self.places.retain(|(at, _)| *at <= tick);
    }
}

fn drop_while<T>(queue: &mut VecDeque<T>, is_old: impl Fn(&T) -> bool) {
    while queue.front().is_some_and(&is_old) {
        queue.pop_front();
    }
}
