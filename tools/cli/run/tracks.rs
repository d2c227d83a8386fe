//! `--track`: reads expressions at the end of each tick, and tells of their changes.

use starloom_kinds::Id;
use starloom_pack::Error;
use starloom_script::{Data, Expression, ReadError, ReadErrorKind};
use starloom_sim::{Question, Sim};

use super::Account;

/// The expressions that a run follows.
pub struct Tracks(Vec<Track>);

struct Track {
    question: Question,
    last: Option<Result<Data, ReadError>>,
    has_given_value: bool,
}

/// Compiles what was typed after `--track`.
pub fn compile(texts: &[String]) -> Result<Vec<Expression>, Error> {
    let compile =
        |text: &String| Expression::new(text).map_err(|why| Error::new(format!("cannot track `{text}`: {why}")));
    texts.iter().map(compile).collect()
}

impl Tracks {
    /// They run as `pack`, or else as the mode's.
    pub fn new(expressions: Vec<Expression>, pack: Option<&str>, sim: &Sim) -> Result<Self, Error> {
        let (catalog, mode) = (sim.catalog(), sim.setup().mode);
        let pack: Id = match pack {
            None => mode.split(':').next().unwrap_or_default().into(),
            Some(asked) => catalog.pack(asked).map(|found| found.pack.id().into()).ok_or_else(|| {
                Error::new(format!("--as names the pack `{asked}`, which is not in this match"))
                    .suggesting(asked, catalog.packs().iter().map(|it| it.pack.id()))
            })?,
        };
        let question = |expression| Question { pack, agent: None, expression };
        let track = |expression| Track { question: question(expression), last: None, has_given_value: false };
        Ok(Self(expressions.into_iter().map(track).collect()))
    }

    /// Starts on a match. Each expression's first value will be told.
    pub fn begin(&mut self, sim: &mut Sim) {
        self.0.iter_mut().for_each(|track| track.last = None);
        if !self.0.is_empty() {
            sim.trace();
        }
    }

    /// Call it after each tick.
    pub fn follow(&mut self, sim: &mut Sim, account: &mut Account) {
        // What has overrun once would make every tick as long.
        let is_spent = |track: &Track| matches!(&track.last, Some(Err(error)) if error.kind == ReadErrorKind::Overran);
        for track in self.0.iter_mut().filter(|track| !is_spent(track)) {
            let reading = sim.evaluate(&track.question);
            if track.last.as_ref().is_some_and(|last| last.as_ref() == reading.as_ref().map(|it| &it.value)) {
                continue;
            }
            let text = track.question.expression.text();
            match &reading {
                Ok(reading) => account.value(sim.tick(), text, reading),
                Err(error) => account.no_value(sim.tick(), text, error),
            }
            track.has_given_value |= reading.is_ok();
            track.last = Some(reading.map(|reading| reading.value));
        }
        sim.forget_writes();
    }

    /// Whether one has failed in every tick. A path may well fail for a while, before its table is made.
    pub fn has_failed(&self) -> bool {
        self.0.iter().any(|track| track.last.is_some() && !track.has_given_value)
    }
}
