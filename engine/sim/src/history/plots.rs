//! What expressions gave, and what befell entities, all along the timeline.
//!
//! Nothing is noted until it is asked for. From then on each new tick adds to the answers, and a [`Backfill`] finds the
//! rest by running the past again.

use std::collections::VecDeque;

use starloom_kinds::{EntityId, Id};
use starloom_pack::Hash;
use starloom_script::{Data, Expression, ReadError, ReadErrorKind, Reading, WrittenBy};

use super::backfill::{Backfill, Errand, Stretch};
use super::timeline::Timeline;
use crate::{Occurrence, Sim};

/// A value that takes more bytes than this is kept only as the start of its text.
const LARGEST_VALUE: usize = 8 << 10;

/// An expression, and the scope that it is read in.
#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    /// The pack that it runs as.
    pub pack: Id,
    /// Its `agent`.
    pub agent: Option<EntityId>,
    /// What is asked.
    pub expression: Expression,
}

/// All that is being asked of a match's timeline.
#[derive(Clone, Debug, Default)]
pub struct Inquiry {
    /// What to plot.
    pub questions: Vec<Question>,
    /// Those of them at whose changes the match is to pause.
    pub pausing: Vec<Question>,
    /// Whether to find who made each change. That takes another run, so it suits a match that is paused.
    pub wants_writers: bool,
    /// Whether to find damage, deaths and packs' events.
    pub wants_occurrences: bool,
}

/// What a question gave from one tick until the next sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The tick at whose end it was read.
    pub tick: u64,
    /// The value, or the error.
    pub value: Result<Data, ReadError>,
    /// How many fields the value has, if it is a table.
    pub fields: Option<usize>,
    /// Who made this change.
    pub by: Option<WrittenBy>,
}

impl Sample {
    /// Adds what `question` gives now to the end of `samples` if that differs.
    pub(super) fn take(sim: &Sim, question: &Question, samples: &mut VecDeque<Self>) {
        if samples.back().and_then(Self::overrun).is_some() {
            return;
        }
        let reading = sim.evaluate(question);
        let by = reading.as_ref().ok().and_then(|reading| reading.by);
        let fields = reading.as_ref().ok().and_then(|reading| Some(reading.value.as_table()?.len()));
        let value = reading.map(|reading| abridged(reading.value));
        if samples.back().is_none_or(|last| last.value != value) {
            samples.push_back(Self { tick: sim.tick(), value, fields, by });
        }
    }

    /// What has overrun once is not asked again, since every tick would take as long.
    fn overrun(&self) -> Option<String> {
        let error = self.value.as_ref().err()?;
        (error.kind == ReadErrorKind::Overran).then(|| error.message.clone())
    }
}

fn abridged(value: Data) -> Data {
    if value.memory() <= LARGEST_VALUE {
        return value;
    }
    let text = value.to_lua();
    format!("{}… ({:.6})", &text[..text.floor_char_boundary(200)], Hash::of(value.to_string().as_bytes())).into()
}

/// A question's answers over time.
#[derive(Debug)]
pub struct Plot {
    /// What is asked.
    pub question: Question,
    /// The first value and each change, in order.
    pub samples: VecDeque<Sample>,
    /// The tick since which it is known.
    pub from: u64,
    /// The tick up to which its writers are known.
    pub attributed_to: u64,
    /// Why it has been given up.
    pub failure: Option<String>,
}

impl Plot {
    fn new(question: Question, end: u64) -> Self {
        Self { question, samples: VecDeque::new(), from: end + 1, attributed_to: 0, failure: None }
    }

    /// The place of the sample that holds at a tick.
    pub fn index_at(&self, tick: u64) -> Option<usize> {
        self.samples.partition_point(|sample| sample.tick <= tick).checked_sub(1)
    }

    /// Takes up the samples from `first` to `last`. The one at `first` is no change, but how the value stood then.
    fn merge(&mut self, first: u64, last: u64, mut samples: VecDeque<Sample>) {
        if first >= self.from {
            return;
        }
        let mut later = self.samples.split_off(self.index_at(last).map_or(0, |index| index + 1));
        later.pop_front_if(|next| samples.back().is_some_and(|last| last.value == next.value));
        samples.append(&mut later);
        (self.samples, self.from) = (samples, first);
    }

    /// Takes the writers from samples that a run with a write log has made.
    fn attribute(&mut self, logged: &VecDeque<Sample>) {
        for Sample { tick, value, by, .. } in logged.iter().skip(1) {
            let own = self.index_at(*tick).map(|at| &mut self.samples[at]);
            own.into_iter().filter(|own| (own.tick, &own.value) == (*tick, value)).for_each(|own| own.by = *by);
        }
    }
}

/// The occurrences of the ticks after `from`.
struct Occurrences {
    from: u64,
    list: VecDeque<Occurrence>,
}

#[derive(Default)]
pub(super) struct Plots {
    all: Vec<Plot>,
    pausing: Vec<Question>,
    occurrences: Option<Occurrences>,
    backfill: Option<Backfill>,
}

impl Plots {
    pub fn wants_occurrences(&self) -> bool {
        self.occurrences.is_some()
    }

    /// Adds the tick that `sim` has just run, and drops what is older than `start`.
    pub fn add_tick(&mut self, sim: &mut Sim, start: u64) {
        for plot in self.all.iter_mut().filter(|plot| plot.failure.is_none()) {
            Sample::take(sim, &plot.question, &mut plot.samples);
            plot.failure = plot.samples.back().and_then(Sample::overrun);
            plot.samples.drain(..plot.index_at(start).unwrap_or(0));
        }
        if let Some(Occurrences { list, .. }) = &mut self.occurrences {
            list.extend(sim.take_occurrences());
            list.drain(..list.partition_point(|it| it.tick <= start));
        }
    }

    /// Forgets what came after `tick`.
    pub fn cut(&mut self, tick: u64) {
        self.backfill = None;
        self.try_again(tick);
        for plot in &mut self.all {
            plot.samples.retain(|sample| sample.tick <= tick);
            (plot.from, plot.attributed_to) = (plot.from.min(tick + 1), plot.attributed_to.min(tick));
        }
        if let Some(Occurrences { from, list }) = &mut self.occurrences {
            list.retain(|it| it.tick <= tick);
            *from = tick.min(*from);
        }
    }

    /// Asks what has been given up again after `tick`, since the match has changed. Its past stays unknown.
    pub fn try_again(&mut self, tick: u64) {
        for plot in self.all.iter_mut().filter(|plot| plot.failure.is_some()) {
            *plot = Plot { from: 0, attributed_to: tick, ..Plot::new(plot.question.clone(), tick) };
        }
    }

    /// Forgets every answer, because another timeline, which ends at `end`, has taken this one's place.
    pub fn start_over(&mut self, end: u64) {
        self.backfill = None;
        self.all.iter_mut().for_each(|plot| *plot = Plot::new(plot.question.clone(), end));
        self.occurrences.iter_mut().for_each(|it| *it = Occurrences { from: end, list: VecDeque::new() });
    }

    fn follow(&mut self, inquiry: &Inquiry, timeline: &Timeline) {
        let end = *timeline.span().end();
        self.pausing.clone_from(&inquiry.pausing);
        self.all.retain(|plot| inquiry.questions.contains(&plot.question));
        for question in &inquiry.questions {
            if self.all.iter().all(|plot| plot.question != *question) {
                self.all.push(Plot::new(question.clone(), end));
                self.backfill = None;
            }
        }
        if inquiry.wants_occurrences != self.wants_occurrences() {
            self.occurrences = inquiry.wants_occurrences.then(|| Occurrences { from: end, list: VecDeque::new() });
            self.backfill = None;
        }
        self.take_stretches(false);
        if self.backfill.is_none() {
            self.backfill =
                self.errand(timeline, inquiry.wants_writers).map(|it| Backfill::start(timeline.clone(), it));
        }
    }

    /// What is most needed of the past: values come before their writers.
    fn errand(&self, timeline: &Timeline, wants_writers: bool) -> Option<Errand> {
        let (start, end) = timeline.span().into_inner();
        let sound = || self.all.iter().filter(|plot| plot.failure.is_none());
        let questions = |plots: &[&Plot]| plots.iter().map(|plot| plot.question.clone()).collect();
        let unplotted: Vec<_> = sound().filter(|plot| plot.from > start).collect();
        let occurrences = self.occurrences.as_ref().map(|it| it.from).filter(|&from| from > start);
        if let Some(last) = unplotted.iter().map(|plot| plot.from.min(end)).chain(occurrences).max() {
            let (questions, finds_occurrences) = (questions(&unplotted), occurrences.is_some());
            return Some(Errand { ticks: start..=last, questions, finds_occurrences, finds_writers: false });
        }
        let lacks_writers =
            |plot: &&Plot| wants_writers && plot.question.expression.is_path() && plot.attributed_to < end;
        let unattributed: Vec<_> = sound().filter(lacks_writers).collect();
        let first = unattributed.iter().map(|plot| plot.attributed_to).min()?.max(start);
        Some(Errand {
            ticks: first..=end,
            questions: questions(&unattributed),
            finds_occurrences: false,
            finds_writers: true,
        })
    }

    fn take_stretches(&mut self, waits: bool) {
        while let Some(backfill) = &self.backfill
            && let Some(stretch) = backfill.next(waits)
        {
            let errand = &backfill.errand;
            let plots = self.all.iter_mut().filter_map(|plot| {
                Some((errand.questions.iter().position(|question| *question == plot.question)?, plot))
            });
            let Stretch { first, last, mut samples, occurrences } = match stretch {
                Ok(stretch) => stretch,
                Err(why) => {
                    plots.for_each(|(_, plot)| plot.failure = Some(why.clone()));
                    self.occurrences.iter_mut().for_each(|it| it.from = 0);
                    self.backfill = None;
                    return;
                }
            };
            let is_last = first <= *errand.ticks.start();
            for (place, plot) in plots.filter(|(_, plot)| plot.failure.is_none()) {
                plot.failure = samples[place].back().and_then(Sample::overrun);
                if errand.finds_writers {
                    plot.attribute(&samples[place]);
                    plot.attributed_to = if is_last { *errand.ticks.end() } else { plot.attributed_to };
                } else {
                    plot.merge(first, last, std::mem::take(&mut samples[place]));
                }
            }
            if let Some(Occurrences { from, list }) = self.occurrences.as_mut().filter(|_| errand.finds_occurrences) {
                occurrences.into_iter().rev().filter(|it| it.tick <= *from).for_each(|it| list.push_front(it));
                *from = first.min(*from);
            }
            if is_last {
                self.backfill = None;
            }
        }
    }
}

impl Sim {
    /// What a question gives now. It changes nothing.
    pub fn evaluate(&self, question: &Question) -> Result<Reading, ReadError> {
        self.scripts.evaluate(question.pack, question.agent, &question.expression)
    }

    /// Says what is to be asked of the timeline from now on, and takes up the answers that have come. Call it often.
    pub fn inquire(&mut self, inquiry: &Inquiry) {
        let Some(history) = &mut self.history else { return };
        history.plots.follow(inquiry, &history.timeline);
        if !history.is_in_past {
            self.note_occurrences(inquiry.wants_occurrences);
        }
    }

    /// Inquires, and waits for every answer.
    pub fn inquire_and_wait(&mut self, inquiry: &Inquiry) {
        self.inquire(inquiry);
        while let Some(history) = self.history.as_mut().filter(|history| history.plots.backfill.is_some()) {
            history.plots.take_stretches(true);
            self.inquire(inquiry);
        }
    }

    /// What is known so far of a question that is being asked.
    pub fn plot(&self, question: &Question) -> Option<&Plot> {
        self.history.as_ref()?.plots.all.iter().find(|plot| plot.question == *question)
    }

    /// The occurrences that are known so far, in order.
    pub fn occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.history.iter().flat_map(|history| &history.plots.occurrences).flat_map(|it| &it.list)
    }

    /// A question that is to pause the match, if its value changed in the tick that is shown.
    pub fn pausing_change(&self) -> Option<&Question> {
        let (Plots { all, pausing, .. }, now) = (&self.history.as_ref()?.plots, self.tick());
        let has_changed =
            |plot: &&Plot| plot.from < now && plot.index_at(now).is_some_and(|at| plot.samples[at].tick == now);
        all.iter().filter(has_changed).map(|plot| &plot.question).find(|question| pausing.contains(question))
    }
}
