//! The recent past of a match: going back to it, and playing it again under other packs.
//!
//! A `timeline` is a few snapshots and everything that came from outside between them, so any tick in it can be made
//! again. `resimulation` plays the end of one under new packs on another thread, and `compare` finds where that first
//! decides otherwise. `inspect` is what can be asked about the moment that is shown, and `plots` about all of them,
//! for which `backfill` runs the past again.

mod backfill;
mod compare;
mod drawing;
mod inputs;
mod inspect;
mod plots;
mod resimulation;
mod timeline;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::thread::JoinHandle;

pub(crate) use compare::DecisionComparer;
pub use compare::Difference;
pub use drawing::AgentDrawing;
use inputs::Action;
pub use inspect::Breakpoint;
pub use plots::{Inquiry, Plot, Question, Sample};
pub use resimulation::{Comparison, Resimulation, RunResult};
use starloom_kinds::{EntityId, Id};
use starloom_loader::Catalog;
use starloom_pack::Error;
use starloom_script::{Decision, Stop, Traces, limits};
pub use timeline::{HISTORY_BYTES, HISTORY_SECONDS, MARK_SECONDS, Track};
use timeline::{Snapshot, Timeline};

use crate::save::REPLAY_TIME_LIMIT;
use crate::sense_log::SenseLog;
use crate::{Command, Orders, PlayerId, Sim};

/// Going forward by no more than this many ticks is watching, and keeps their cues.
const WATCHED_TICKS: u64 = 10;

/// Trees and Lua recurse, so a thread that runs a match has as much stack as a main thread.
fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>, String> {
    let builder = std::thread::Builder::new().name(name.into()).stack_size(8 << 20);
    builder.spawn(work).map_err(|error| format!("cannot start a thread: {error}"))
}

/// Something that reaches a match between two ticks.
#[derive(Clone)]
pub(crate) enum Input {
    Command(PlayerId, Command),
    Console(Id, Option<EntityId>, String),
    Reload(Arc<Catalog>),
}

pub(crate) struct History {
    timeline: Timeline,
    /// The newest packs, which play goes on under.
    pub today: Arc<Catalog>,
    /// Whether the world is at an earlier point of the timeline than its end: after a tick, and before its inputs.
    is_in_past: bool,
    /// Orders that were given in the past. Holding a key while looking back must not drop the future.
    waiting: BTreeMap<PlayerId, Orders>,
    breakpoints: Vec<Breakpoint>,
    hits: Vec<Decision>,
    resimulation: Option<resimulation::Job>,
    plots: plots::Plots,
}

impl History {
    fn new(timeline: Timeline, today: Arc<Catalog>) -> Box<Self> {
        let (waiting, breakpoints, hits, plots) = Default::default();
        Box::new(Self { timeline, today, is_in_past: false, waiting, breakpoints, hits, resimulation: None, plots })
    }

    pub fn note_stop(&mut self, stop: Stop) {
        if !self.is_in_past {
            self.timeline.stops.push_back(stop);
        }
    }
}

impl Sim {
    /// From now on, keeps the last [`HISTORY_SECONDS`], with what every agent decides and senses. The match goes on
    /// exactly as it would have.
    pub fn keep_history(&mut self) {
        if self.history.is_some() {
            return;
        }
        self.trace_afresh();
        self.world_mut().init_resource::<SenseLog>();
        let snapshot = Snapshot::of(self);
        self.history = Some(History::new(Timeline::new(snapshot), self.catalog()));
    }

    pub(crate) fn trace_afresh(&mut self) {
        self.scripts.trace(Traces::after(self.scripts.calls()));
    }

    /// The ticks that [`seek`](Self::seek) can reach.
    pub fn span(&self) -> RangeInclusive<u64> {
        self.history.as_ref().map_or(self.tick()..=self.tick(), |history| history.timeline.span())
    }

    /// Roughly the memory that history holds besides its oldest snapshot, which is at most [`HISTORY_BYTES`].
    pub fn history_bytes(&self) -> usize {
        self.history.as_ref().map_or(0, |history| history.timeline.bytes())
    }

    #[cfg(test)]
    pub(crate) fn limit_history(&mut self, bytes: usize) {
        self.history.iter_mut().for_each(|history| history.timeline.max_bytes = bytes);
    }

    /// Whether the world has been rewound, and there is a future that playing on would drop.
    pub fn is_in_past(&self) -> bool {
        self.history.as_ref().is_some_and(|history| history.is_in_past)
    }

    /// Puts the whole world as it was at a tick, or the nearest in the [`span`](Self::span), under the packs of that
    /// time. The future is kept until a step, or a command other than orders, plays on. A recording ends, unfinished.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        let tick = tick.clamp(*self.span().start(), *self.span().end());
        if tick == self.tick() { Ok(()) } else { self.travel(tick, false) }
    }

    fn travel(&mut self, tick: u64, must_restore: bool) -> Result<(), Error> {
        let (from, reports) = (self.tick(), self.take_reports());
        let result = self.go_back(tick, must_restore);
        // What was said then has been reported already.
        self.reports = reports;
        if !(from..=from + WATCHED_TICKS).contains(&tick) {
            self.take_cues();
        }
        result?;
        if tick == *self.span().end() {
            let reports = self.take_reports();
            let result = self.repeat_inputs();
            self.reports = reports;
            result?;
            self.reach_present();
        }
        Ok(())
    }

    /// Makes the world as it was just after `tick`.
    fn go_back(&mut self, tick: u64, must_restore: bool) -> Result<(), Error> {
        let Some(history) = &self.history else { return Ok(()) };
        let (snapshot, now) = (history.timeline.snapshot_before(tick), self.tick());
        let is_on_the_way = now < tick && (now >= snapshot.tick || tick - now <= WATCHED_TICKS);
        if must_restore || !is_on_the_way {
            self.restore(&snapshot)?;
        }
        self.run_again_to(tick)
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let mut past = snapshot.restore()?;
        past.scripts.measure_on_from(&self.scripts);
        past.adopt_history(self.history.take());
        *self = past;
        Ok(())
    }

    /// Makes this match, which has just been restored from a snapshot in `history`, a point in its past.
    fn adopt_history(&mut self, history: Option<Box<History>>) {
        let Some(mut history) = history else { return };
        history.is_in_past = true;
        self.scripts.set_time_limit(REPLAY_TIME_LIMIT);
        history.timeline.stops.iter().for_each(|&stop| self.scripts.expect_stop(stop));
        self.history = Some(history);
    }

    fn run_again_to(&mut self, tick: u64) -> Result<(), Error> {
        for _ in self.tick()..tick {
            self.repeat_inputs()?;
            self.run_tick();
        }
        Ok(())
    }

    fn repeat_inputs(&mut self) -> Result<(), Error> {
        let steps = self.history.as_ref().map(|history| history.timeline.inputs.actions_at(self.tick()));
        for step in steps.unwrap_or_default() {
            match step {
                Action::Take(input) => _ = self.apply_input(&input),
                Action::Restore(snapshot) => self.restore(&snapshot)?,
            }
        }
        Ok(())
    }

    /// Makes the moment that is shown the present, and drops what came after it.
    pub(crate) fn play_on(&mut self) {
        let (tick, calls) = (self.tick(), self.scripts.calls());
        if let Some(history) = self.history.as_mut().filter(|history| history.is_in_past) {
            history.timeline.cut(tick, calls);
            history.plots.cut(tick);
            self.reach_present();
        }
    }

    fn reach_present(&mut self) {
        let catalog = self.catalog();
        let Some(history) = &mut self.history else { return };
        history.is_in_past = false;
        self.occurred = history.plots.wants_occurrences().then(Vec::new);
        let reload =
            if Arc::ptr_eq(&catalog, &history.today) { None } else { Some(Input::Reload(history.today.clone())) };
        let orders = std::mem::take(&mut history.waiting).into_iter();
        let orders = orders.map(|(player, orders)| Input::Command(player, Command::Orders(orders)));
        self.scripts.set_time_limit(limits::TIME);
        self.scripts.expect_no_stops();
        reload.into_iter().chain(orders).for_each(|input| _ = self.apply_and_log(input));
    }

    /// Takes something from outside, and gives what it has to say. In the past, orders and new packs wait.
    pub(crate) fn take_input(&mut self, input: Input) -> Result<String, String> {
        match (&mut self.history, &input) {
            (Some(history), Input::Command(player, Command::Orders(orders))) if history.is_in_past => {
                history.waiting.insert(*player, *orders);
                return Ok(String::new());
            }
            (Some(history), Input::Reload(catalog)) => {
                // A new test or note is no edit, and must not cost the designer the replay of the last one.
                let before = std::mem::replace(&mut history.today, catalog.clone());
                if before.hash() != catalog.hash() || before.has_same_files(catalog) {
                    history.plots.try_again(*history.timeline.span().end());
                    self.replay_again();
                }
                if self.is_in_past() {
                    return Ok(String::new());
                }
            }
            _ => self.play_on(),
        }
        self.apply_and_log(input)
    }

    fn apply_and_log(&mut self, input: Input) -> Result<String, String> {
        let (before, answer) = (self.catalog(), self.apply_input(&input));
        if let Some(mut history) = self.history.take() {
            history.timeline.add_input(self, input, before);
            self.history = Some(history);
        }
        answer
    }

    /// Adds the tick that has just run to the history.
    pub(crate) fn remember_tick(&mut self) {
        let Some(mut history) = self.history.take() else { return };
        history.timeline.add_tick(self);
        history.plots.add_tick(self, *history.timeline.span().start());
        let is_hit = |decision: &&Decision| history.breakpoints.iter().any(|breakpoint| breakpoint.is_hit_by(decision));
        history.hits = self.decided.iter().filter(is_hit).copied().collect();
        self.history = Some(history);
    }
}
