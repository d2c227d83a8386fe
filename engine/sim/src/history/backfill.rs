//! Runs the past again on another thread to answer questions about it, from the present backward.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};

use starloom_pack::Error;
use starloom_script::logging_writes;

use super::plots::{Question, Sample};
use super::timeline::Timeline;
use super::{History, spawn};
use crate::{Occurrence, Sim, TICKS_PER_SECOND};

/// Each stretch is so many times as long as the one after it. The present shows soon, and few snapshots are restored.
const GROWTH: u64 = 3;

/// What to find out.
#[derive(Clone)]
pub(super) struct Errand {
    pub ticks: RangeInclusive<u64>,
    pub questions: Vec<Question>,
    pub finds_writers: bool,
    pub finds_occurrences: bool,
}

/// The answers from a snapshot to the start of the stretch that came before.
pub(super) struct Stretch {
    pub first: u64,
    pub last: u64,
    /// For each question of the errand.
    pub samples: Vec<VecDeque<Sample>>,
    pub occurrences: Vec<Occurrence>,
}

/// An errand that is under way. Dropping it cancels it.
pub(super) struct Backfill {
    pub errand: Arc<Errand>,
    stretches: Receiver<Result<Stretch, String>>,
}

impl Backfill {
    pub fn start(timeline: Timeline, errand: Errand) -> Self {
        let ((sender, stretches), shared) = (channel(), Arc::new(errand.clone()));
        let (wanted, failures) = (Arc::downgrade(&shared), sender.clone());
        let work = move || {
            let run = || run(timeline, &errand, &wanted, |stretch| _ = sender.send(Ok(stretch)));
            let result = if errand.finds_writers { logging_writes(run) } else { run() };
            _ = result.map_err(|error| sender.send(Err(error.message)));
        };
        _ = spawn("backfill", work).map_err(|why| failures.send(Err(why)));
        Self { errand: shared, stretches }
    }

    /// The next stretch, if it is ready or is waited for.
    pub fn next(&self, waits: bool) -> Option<Result<Stretch, String>> {
        match if waits { self.stretches.recv().map_err(Into::into) } else { self.stretches.try_recv() } {
            Ok(stretch) => Some(stretch),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("running the past again has crashed".into())),
        }
    }
}

fn run(timeline: Timeline, errand: &Errand, wanted: &Weak<Errand>, send: impl Fn(Stretch)) -> Result<(), Error> {
    let ((start, mut last), mut length) = (errand.ticks.clone().into_inner(), u64::from(TICKS_PER_SECOND));
    let catalog = timeline.snapshot_before(last).catalog.clone();
    let mut history = History::new(timeline, catalog);
    loop {
        let mut sim = history.timeline.snapshot_before(last.saturating_sub(length).max(start)).restore()?;
        sim.adopt_history(Some(history));
        let samples = vec![VecDeque::new(); errand.questions.len()];
        let mut stretch = Stretch { first: sim.tick(), last, samples, occurrences: Vec::new() };
        stretch.add_tick(&mut sim, errand);
        while sim.tick() < last {
            if wanted.strong_count() == 0 {
                return Ok(());
            }
            sim.repeat_inputs()?;
            sim.note_occurrences(errand.finds_occurrences);
            sim.run_tick();
            stretch.add_tick(&mut sim, errand);
        }
        (last, length) = (stretch.first, length * GROWTH);
        send(stretch);
        match sim.history.take() {
            Some(kept) if last > start => history = kept,
            _ => return Ok(()),
        }
    }
}

impl Stretch {
    fn add_tick(&mut self, sim: &mut Sim, errand: &Errand) {
        errand.questions.iter().zip(&mut self.samples).for_each(|(it, samples)| Sample::take(sim, it, samples));
        self.occurrences.extend(sim.take_occurrences());
        sim.forget_writes();
        _ = (sim.take_cues(), sim.take_reports());
    }
}
