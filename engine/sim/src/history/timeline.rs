//! What is kept of the past, and for how long.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_loader::Catalog;
use starloom_pack::Error;
use starloom_script::{Decision, Stop, Traces};

use super::Input;
use super::inputs::Inputs;
use crate::sense_log::SenseLog;
use crate::world::{Body, Controls, EntityIndex};
use crate::{MatchTotals, Save, Sim, TICKS_PER_SECOND};

/// How far back a match can always be rewound.
pub const HISTORY_SECONDS: u64 = 30;
/// How long a mark lasts. History reaches back to it meanwhile.
pub const MARK_SECONDS: u64 = 300;
/// The memory that history may hold besides its oldest snapshot. Past this it is shortened, even under a mark.
pub const HISTORY_BYTES: usize = 96 << 20;

const SECOND: u64 = TICKS_PER_SECOND as u64;
/// Snapshots are a second apart, or more if it takes more to keep them to this many bytes a second. That bounds both
/// their memory and their share of the time.
const SNAPSHOT_BYTES_A_SECOND: u64 = 1 << 20;
/// The ticks between the snapshots that only a mark keeps.
const SPARSE_INTERVAL: u64 = 10 * SECOND;
/// The ticks between two notes of where agents are, for each 500 agents.
const POSITION_INTERVAL: u64 = 6;

/// A match between two ticks.
pub struct Snapshot {
    pub tick: u64,
    pub catalog: Arc<Catalog>,
    /// A [`Save`], packed: that is several times smaller.
    save: Result<Box<[u8]>, String>,
    traces: Traces,
    sense_log: SenseLog,
    totals: MatchTotals,
    /// Roughly its bytes.
    pub weight: usize,
}

impl Snapshot {
    pub fn of(sim: &mut Sim) -> Self {
        let save = sim.save().and_then(|save| save.to_bytes()).map_err(|error| error.message);
        let save = save.map(Vec::into_boxed_slice);
        let sense_log = SenseLog::pruned_copy(&mut sim.world_mut());
        let traces = sim.scripts.traces();
        let weight = save.as_ref().map_or(0, |bytes| bytes.len()) + traces.weight() + sense_log.weight();
        Self { tick: sim.tick(), catalog: sim.catalog(), save, traces, sense_log, totals: sim.totals.clone(), weight }
    }

    pub fn restore(&self) -> Result<Sim, Error> {
        let save = Save::from_bytes(self.save.as_ref().map_err(|why| Error::new(why.clone()))?)?;
        let mut sim = Sim::load(self.catalog.clone(), &save)?;
        sim.scripts.trace(self.traces.clone());
        sim.world_mut().insert_resource(self.sense_log.clone());
        sim.totals = self.totals.clone();
        Ok(sim)
    }

    pub fn can_restore(&self) -> bool {
        self.save.is_ok()
    }

    fn next_is_due(&self) -> u64 {
        self.tick + SECOND.max(SECOND * self.weight as u64 / SNAPSHOT_BYTES_A_SECOND).min(HISTORY_SECONDS * SECOND)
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
pub type Positions = (u64, Arc<[(EntityId, Vec3)]>);

pub fn positions(sim: &Sim) -> Positions {
    let world = sim.world();
    let place = |(&id, &entity)| {
        let controls = world.get::<Controls>(entity)?;
        let is_played = controls.has_behavior || controls.player.is_some();
        if is_played { Some((id, world.get::<Body>(entity)?.position)) } else { None }
    };
    (sim.tick(), world.resource::<EntityIndex>().living.iter().filter_map(place).collect())
}

/// One course that a match has taken. Everything in it is in order of time.
#[derive(Clone)]
pub struct Timeline {
    /// The first is no later than `start`.
    snapshots: VecDeque<Arc<Snapshot>>,
    pub inputs: Inputs,
    pub stops: VecDeque<Stop>,
    /// Those of each tick that has any. They are shared, since each edit under a mark copies the timeline.
    decisions: VecDeque<(u64, Arc<[Decision]>)>,
    decisions_bytes: usize,
    positions: VecDeque<Positions>,
    positions_bytes: usize,
    start: u64,
    end: u64,
    pub mark: Option<u64>,
    pub max_bytes: usize,
}

impl Timeline {
    pub fn new(first: Snapshot) -> Self {
        let (inputs, stops, decisions, decisions_bytes, positions, positions_bytes, mark) = Default::default();
        let (start, end) = (first.tick, first.tick);
        Self {
            snapshots: [first.into()].into(),
            inputs,
            stops,
            decisions,
            decisions_bytes,
            positions,
            positions_bytes,
            start,
            end,
            mark,
            max_bytes: HISTORY_BYTES,
        }
    }

    pub fn span(&self) -> RangeInclusive<u64> {
        self.start..=self.end
    }

    /// The last snapshot that is no later than `tick`.
    pub fn snapshot_before(&self, tick: u64) -> Arc<Snapshot> {
        self.snapshots[self.snapshots.partition_point(|snapshot| snapshot.tick <= tick).saturating_sub(1)].clone()
    }

    pub fn decisions_at(&self, tick: u64) -> impl Iterator<Item = &Decision> {
        let place = self.decisions.binary_search_by_key(&tick, |(at, _)| *at);
        place.into_iter().flat_map(|place| &*self.decisions[place].1)
    }

    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().flat_map(|(_, decisions)| &**decisions)
    }

    /// Where everyone went after `first`.
    pub fn tracks(&self, first: &Positions) -> BTreeMap<EntityId, Track> {
        let mut tracks = BTreeMap::<_, Track>::new();
        for (tick, positions) in [first].into_iter().chain(self.positions.iter().filter(|(tick, _)| *tick > first.0)) {
            positions.iter().for_each(|&(entity, place)| tracks.entry(entity).or_default().points.push((*tick, place)));
        }
        tracks
    }

    /// Notes where everyone is at the end, so that tracks reach it.
    pub fn close_tracks(&mut self, last: Positions) {
        if last.0 == self.end && self.positions.back().is_none_or(|(tick, _)| *tick < last.0) {
            self.add_positions(last);
        }
    }

    /// Adds the tick that `sim` has just run.
    pub fn add_tick(&mut self, sim: &mut Sim) {
        self.end = sim.tick();
        if !sim.decided.is_empty() {
            self.decisions_bytes += size_of_val(&*sim.decided);
            self.decisions.push_back((self.end, sim.decided.as_slice().into()));
        }
        if self
            .positions
            .back()
            .is_none_or(|(tick, last)| self.end >= tick + POSITION_INTERVAL * (1 + last.len() as u64 / 500))
        {
            self.add_positions(positions(sim));
        }
        if self.snapshots.back().is_none_or(|last| self.end >= last.next_is_due()) {
            self.snapshots.push_back(Snapshot::of(sim).into());
            self.thin_out();
        }
        self.drop_expired();
        self.keep_within_bound(sim);
    }

    /// Notes what `sim` has just taken in, in the place of the catalog `before`.
    pub fn add_input(&mut self, sim: &mut Sim, input: Input, before: Arc<Catalog>) {
        self.inputs.push(sim.tick(), input, before);
        // A slider that is dragged while the match is paused makes a dozen reloads a second.
        if self.inputs.has_reloads_over(sim.tick(), self.snapshot_before(sim.tick()).weight) {
            self.inputs.collapse_reloads(Snapshot::of(sim), &sim.catalog());
        }
        self.keep_within_bound(sim);
    }

    /// Roughly its memory, without the oldest snapshot.
    pub fn bytes(&self) -> usize {
        let snapshots: usize = self.snapshots.iter().skip(1).map(|snapshot| snapshot.weight).sum();
        snapshots + self.inputs.bytes() + self.decisions_bytes + self.positions_bytes
    }

    fn keep_within_bound(&mut self, sim: &mut Sim) {
        while self.bytes() > self.max_bytes {
            let Some(second) = self.snapshots.get(1) else {
                *self = Self { max_bytes: self.max_bytes, ..Self::new(Snapshot::of(sim)) };
                return;
            };
            self.start = self.start.max(second.tick);
            self.drop_expired();
        }
    }

    fn drop_expired(&mut self) {
        self.mark = self.mark.filter(|&mark| mark >= self.start && mark + MARK_SECONDS * SECOND >= self.end);
        let wanted = self.end.saturating_sub(HISTORY_SECONDS * SECOND).min(self.mark.unwrap_or(u64::MAX));
        self.start = self.start.max(wanted);
        while self.snapshots.get(1).is_some_and(|second| second.tick <= self.start) {
            self.snapshots.pop_front();
        }
        let (start, first) = (self.start, self.snapshots[0].tick);
        self.inputs.drop_before(first);
        drop_while(&mut self.stops, |stop| stop.tick < first);
        while let Some((_, decisions)) = self.decisions.pop_front_if(|(tick, _)| *tick <= start) {
            self.decisions_bytes -= size_of_val(&*decisions);
        }
        while let Some((_, positions)) = self.positions.pop_front_if(|(tick, _)| *tick < start) {
            self.positions_bytes -= size_of_val(&*positions);
        }
    }

    fn add_positions(&mut self, positions: Positions) {
        self.positions_bytes += size_of_val(&*positions.1);
        self.positions.push_back(positions);
    }

    /// Drops most of the snapshots that only a mark keeps.
    fn thin_out(&mut self) {
        let (recent, mut place) = (self.end.saturating_sub(HISTORY_SECONDS * SECOND), 1);
        while let Some(next) = self.snapshots.get(place + 1).filter(|next| next.tick <= recent) {
            if next.tick - self.snapshots[place - 1].tick <= SPARSE_INTERVAL {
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
        self.inputs.drop_from(tick);
        self.stops.retain(|stop| (stop.tick, stop.call) <= (tick, calls));
        while let Some((_, decisions)) = self.decisions.pop_back_if(|(at, _)| *at > tick) {
            self.decisions_bytes -= size_of_val(&*decisions);
        }
        while let Some((_, positions)) = self.positions.pop_back_if(|(at, _)| *at > tick) {
            self.positions_bytes -= size_of_val(&*positions);
        }
    }
}

fn drop_while<T>(queue: &mut VecDeque<T>, is_old: impl Fn(&T) -> bool) {
    while queue.front().is_some_and(&is_old) {
        queue.pop_front();
    }
}
