//! The time since the mark, played again under today's packs on another thread.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use starloom_kinds::EntityId;
use starloom_loader::Catalog;
use starloom_pack::{Diagnostic, Error};

use super::timeline::{Timeline, positions};
use super::{DecisionComparer, Difference, History, Track, spawn};
use crate::{MatchTotals, Outcome, Replay, Report, Sim};

/// The most lines that are kept of what a replay prints.
const MAX_PRINTED: usize = 1000;

/// How the replay of the time since the mark stands.
#[derive(Clone, Debug)]
pub enum Resimulation {
    /// None has been started since the mark was set.
    None,
    /// It is under way.
    Running {
        /// The ticks that it has run.
        done: u64,
        /// The ticks that it has to run in all.
        total: u64,
    },
    /// It could not be made, for this reason.
    Failed(String),
    /// It has ended.
    Done(Arc<Comparison>),
}

/// The time since the mark as it was, beside how it goes under today's packs.
#[derive(Debug)]
pub struct Comparison {
    /// The mark.
    pub from: u64,
    /// Where the replay ended: with the old run, unless the match is now over sooner.
    pub to: u64,
    /// The first decision that differs.
    pub difference: Option<Difference>,
    /// Where each agent and player went before.
    pub old: BTreeMap<EntityId, Track>,
    /// Where they go now.
    pub new: BTreeMap<EntityId, Track>,
    /// What went wrong in scripts in the new run.
    pub faults: Vec<Diagnostic>,
    /// How the old run came out.
    pub before: RunResult,
    /// How the new one does.
    pub after: RunResult,
    /// The first lines that scripts printed in the new run.
    pub printed: Vec<Report>,
}

/// How a run from the mark came out.
#[derive(Debug)]
pub struct RunResult {
    /// Its last tick.
    pub tick: u64,
    /// How the match ended, if it has.
    pub outcome: Option<Outcome>,
    /// What it has added to the totals since the mark.
    pub totals: MatchTotals,
}

impl RunResult {
    fn of(sim: &Sim, at_mark: &MatchTotals) -> Self {
        Self { tick: sim.tick(), outcome: sim.outcome(), totals: sim.totals.since(at_mark) }
    }
}

/// A copy of the match just after a tick of a timeline.
pub(super) fn copy_at(timeline: &Timeline, tick: u64, today: Arc<Catalog>) -> Result<Sim, Error> {
    let mut sim = timeline.snapshot_before(tick).restore()?;
    sim.adopt_history(Some(History::new(timeline.clone(), today)));
    sim.run_again_to(tick).map(|()| sim)
}

type Ending = Result<(Arc<Comparison>, Timeline), String>;

/// A replay that is running or has ended. Dropping it cancels it.
pub(super) struct Job {
    shared: Arc<Shared>,
    total: u64,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    done: AtomicU64,
    ending: OnceLock<Ending>,
}

impl Job {
    fn start(old: Timeline, mark: u64, today: Arc<Catalog>) -> Self {
        let (shared, total) = (Arc::new(Shared::default()), old.span().end() - mark);
        let job = Arc::downgrade(&shared);
        let work = move || {
            let goes_on = |done| job.upgrade().inspect(|job| job.done.store(done, Ordering::Relaxed)).is_some();
            let ending = play_again(&old, mark, today, goes_on).map_err(|error| error.message);
            job.upgrade().into_iter().zip([ending]).for_each(|(job, ending)| _ = job.ending.set(ending));
        };
        let thread = spawn("resimulation", work).map_err(|why| _ = shared.ending.set(Err(why))).ok();
        Self { shared, total, thread }
    }

    fn state(&self) -> Resimulation {
        let has_ended = self.thread.as_ref().is_none_or(JoinHandle::is_finished);
        match self.shared.ending.get() {
            Some(Ok((comparison, _))) => Resimulation::Done(comparison.clone()),
            Some(Err(why)) => Resimulation::Failed(why.clone()),
            None if has_ended => Resimulation::Failed("the replay crashed".into()),
            None => Resimulation::Running { done: self.shared.done.load(Ordering::Relaxed), total: self.total },
        }
    }
}

/// Rewinds a copy of the match to the mark, and plays on with the old commands for as long as `goes_on` says.
fn play_again(
    old: &Timeline,
    mark: u64,
    today: Arc<Catalog>,
    goes_on: impl Fn(u64) -> bool,
) -> Result<(Arc<Comparison>, Timeline), Error> {
    let mut sim = copy_at(old, mark, today.clone())?;
    let (at_mark, mut printed) = (sim.totals.clone(), Vec::new());
    sim.take_reports();
    let (first, reached_before) = (positions(&sim), sim.scripts.reached().collect());
    sim.play_on();
    old.stops.iter().for_each(|&stop| sim.scripts.expect_stop(stop));
    let (mut comparer, mut difference) = (DecisionComparer::midway(reached_before, sim.scripts.reached()), None);
    loop {
        old.inputs.commands_at(sim.tick()).for_each(|input| _ = sim.take_input(input.clone()));
        if sim.tick() >= *old.span().end() || sim.outcome().is_some() || sim.is_dormant() {
            break;
        } else if !goes_on(sim.tick() - mark) {
            return Err(Error::new("the replay was canceled"));
        }
        sim.step();
        sim.take_cues();
        let lines = sim.take_reports().into_iter().filter(|report| matches!(report, Report::Log { .. }));
        printed.extend(lines.take(MAX_PRINTED - printed.len()));
        let before = || old.decisions_at(sim.tick()).copied().collect::<Vec<_>>();
        difference = difference.or_else(|| comparer.follow(&before(), &sim.decided));
    }
    let mut new = sim.history.take().ok_or_else(|| Error::new("the replay kept no history"))?.timeline;
    new.close_tracks(positions(&sim));
    let faults = sim.faults().into_iter().map(|(fault, _)| fault).collect();
    let mut old_end = copy_at(old, *old.span().end(), today)?;
    old_end.repeat_inputs()?;
    let (before, after) = (RunResult::of(&old_end, &at_mark), RunResult::of(&sim, &at_mark));
    let (from, to) = (mark, sim.tick());
    let comparison = Comparison {
        from,
        to,
        difference,
        old: old.tracks(&first),
        new: new.tracks(&first),
        faults,
        before,
        after,
        printed,
    };
    Ok((comparison.into(), new))
}

impl Sim {
    /// Marks the tick that is shown. Each reload then plays the time since it again, under the new packs. The mark
    /// goes after [`MARK_SECONDS`](crate::MARK_SECONDS), or when play goes on from before it.
    pub fn set_mark(&mut self) {
        self.move_mark(Some(self.tick()));
    }

    /// Takes the mark away, with its replay.
    pub fn clear_mark(&mut self) {
        self.move_mark(None);
    }

    fn move_mark(&mut self, mark: Option<u64>) {
        if let Some(history) = &mut self.history {
            (history.timeline.mark, history.resimulation) = (mark, None);
        }
    }

    /// The tick that is marked.
    pub fn mark(&self) -> Option<u64> {
        self.history.as_ref()?.timeline.mark
    }

    /// The time from the mark to the moment shown, as a replay that holds no packs and goes alike on any machine.
    pub fn excerpt(&self) -> Result<Replay, Error> {
        let marked = self.history.as_ref().zip(self.mark()).filter(|&(_, mark)| mark <= self.tick());
        let (History { timeline, today, .. }, mark) = marked
            .map(|(history, mark)| (&**history, mark))
            .ok_or_else(|| Error::new("no earlier moment is marked"))?;
        let mut replay = Replay::without_packs(copy_at(timeline, mark, today.clone())?.save()?, self.tick());
        for tick in mark..self.tick() {
            timeline.inputs.commands_at(tick).for_each(|input| replay.add(tick, input.into()));
        }
        Ok(replay)
    }

    /// Starts to play the time since the mark again, as a reload does, in place of any replay so far.
    pub fn replay_again(&mut self) {
        let last = self.mark().map(|_| positions(self));
        let Some(history) = &mut self.history else { return };
        history.resimulation = history.timeline.mark.zip(last).map(|(mark, last)| {
            history.timeline.close_tracks(last);
            Job::start(history.timeline.clone(), mark, history.today.clone())
        });
    }

    /// How the latest replay stands.
    pub fn resimulation(&self) -> Resimulation {
        self.history.as_ref().and_then(|history| history.resimulation.as_ref()).map_or(Resimulation::None, Job::state)
    }

    /// Waits for the latest replay to end.
    pub fn wait_for_resimulation(&mut self) -> Resimulation {
        let thread = self.history.as_mut().and_then(|history| history.resimulation.as_mut()?.thread.take());
        _ = thread.map(JoinHandle::join);
        self.resimulation()
    }

    /// Makes the replay that has ended what happened, and puts the world at its mark. [`seek`](Self::seek) shows it,
    /// and [`step`](Self::step) plays on from wherever that is.
    pub fn watch_resimulation(&mut self) -> Result<(), Error> {
        let missing = || Error::new("there is no finished replay to watch");
        let history = self.history.as_mut().ok_or_else(missing)?;
        let ending = history.resimulation.as_ref().and_then(|job| job.shared.ending.get()?.as_ref().ok());
        let (comparison, timeline) = ending.ok_or_else(missing)?;
        let (mark, replaced) = (comparison.from, std::mem::replace(&mut history.timeline, timeline.clone()));
        history.plots.start_over(*history.timeline.span().end());
        self.travel(mark, true)
            .inspect_err(|_| self.history.iter_mut().for_each(|history| history.timeline = replaced.clone()))
    }
}
