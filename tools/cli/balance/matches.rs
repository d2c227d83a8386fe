//! Plays the same seeds under any number of catalogs, on all cores.

use std::collections::BTreeSet;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use starloom_loader::Catalog;
use starloom_pack::{Diagnostic, Error};
use starloom_sim::{MatchTotals, Setup, Sim};

/// How one match went.
pub struct Played {
    pub seed: u64,
    pub ending: Ending,
    pub ticks: u64,
    pub totals: MatchTotals,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Won(String),
    Drawn,
    Unfinished,
}

impl Played {
    pub fn winner(&self) -> Option<&String> {
        if let Ending::Won(winner) = &self.ending { Some(winner) } else { None }
    }

    pub fn has_errors(&self) -> bool {
        self.faults.iter().any(Diagnostic::is_error)
    }
}

/// As far as a report can tell.
impl PartialEq for Played {
    fn eq(&self, other: &Self) -> bool {
        (&self.ending, self.ticks, &self.totals.damage, &self.totals.counts)
            == (&other.ending, other.ticks, &other.totals.damage, &other.totals.counts)
    }
}

pub struct Runner {
    /// With the first seed.
    setup: Setup,
    matches: u64,
    most_ticks: u64,
    progress: ProgressBar,
    /// The first report of each, since a fault's message may differ from match to match.
    faults: Vec<Diagnostic>,
    winners: BTreeSet<String>,
}

impl Runner {
    pub fn new(setup: Setup, matches: u64, most_ticks: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} matches, {eta} left");
        let progress = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let progress = progress.with_finish(ProgressFinish::AndClear);
        Self { setup, matches, most_ticks, progress, faults: Vec::new(), winners: BTreeSet::new() }
    }

    /// Each catalog's matches, in order of seed.
    pub fn play(&mut self, catalogs: &[Arc<Catalog>]) -> Result<Vec<Vec<Played>>, Error> {
        self.progress.inc_length(self.matches * catalogs.len() as u64);
        // Matches differ so much in length that each is a job of its own.
        let seeds = (0..self.matches as usize).into_par_iter().with_max_len(1);
        let play_all = |catalog| seeds.clone().map(|index| self.play_one(catalog, index as u64)).collect();
        let runs: Vec<Vec<Played>> = catalogs.par_iter().map(play_all).collect::<Result<_, Error>>()?;
        self.winners.extend(runs.iter().flatten().filter_map(Played::winner).cloned());
        self.faults.extend(runs.iter().flatten().flat_map(|played| &played.faults).cloned());
        let mut seen = BTreeSet::new();
        self.faults.retain(|it| seen.insert((it.pack.clone(), it.file.clone(), it.line, it.code)));
        Ok(runs)
    }

    /// Everyone who has won so far.
    pub fn winners(&self) -> &BTreeSet<String> {
        &self.winners
    }

    /// The faults of all that was played, and everyone who won.
    pub fn finish(self) -> (Vec<Diagnostic>, BTreeSet<String>) {
        (self.faults, self.winners)
    }

    fn play_one(&self, catalog: &Arc<Catalog>, index: u64) -> Result<Played, Error> {
        let seed = self.setup.seed.wrapping_add(index);
        let mut sim = Sim::new(catalog.clone(), Setup { seed, ..self.setup.clone() })?;
        while sim.outcome().is_none() && sim.tick() < self.most_ticks {
            sim.step();
            sim.take_reports();
        }
        self.progress.inc(1);
        let ending =
            sim.outcome().map_or(Ending::Unfinished, |outcome| outcome.winner.map_or(Ending::Drawn, Ending::Won));
        let faults = sim.faults().into_iter().map(|(fault, _)| fault).collect();
        Ok(Played { seed, ending, ticks: sim.tick(), totals: sim.totals().clone(), faults })
    }
}
