//! `starloom balance`: many AI matches on all cores, and what they add up to.

mod change;
mod params;
mod statistics;
mod table;

use std::collections::BTreeSet;
use std::process::ExitCode;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;
use starloom_loader::Catalog;
use starloom_pack::{Diagnostic, Error};
use starloom_sim::{MatchTotals, Setup, Sim, TICKS_PER_SECOND};
use statistics::{Comparison, Summary};

use crate::{Context, Outcome, assignment, load, output, print};

/// The arguments of `balance`.
#[derive(clap::Args)]
pub struct Args {
    /// The mode's whole id, as `starloom list mode` shows it
    mode: String,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    matches: u64,
    /// The first match's seed; each next match has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Stop a match that has not ended at this tick; the default is an hour of game time
    #[arg(long, value_name = "N", default_value_t = u64::from(TICKS_PER_SECOND) * 3600)]
    ticks: u64,
    /// Answer one of the mode's lobby choices
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment::split)]
    choose: Vec<(String, String)>,
    /// Play the same seeds again with this change, and compare; the value is TOML
    #[arg(long, value_name = "KIND.ID.FIELD=VALUE", value_parser = change::Change::parse)]
    set: Vec<change::Change>,
}

/// How one match went.
struct Played {
    ending: Ending,
    ticks: u64,
    totals: MatchTotals,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Won(String),
    Drawn,
    Unfinished,
}

/// Plays the matches and reports.
pub fn run(args: Args, context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    let setup = crate::run::setup(&loaded, &args.mode, args.seed, &args.choose)?;
    load::mention_failures(&loaded);
    let changed = (!args.set.is_empty()).then(|| change::apply(&args.set, &loaded.catalog, context)).transpose()?;

    let progress = ProgressBar::new(args.matches * (1 + u64::from(changed.is_some())));
    progress.set_style(
        ProgressStyle::with_template("{bar:30} {pos}/{len} matches, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let play_all = |catalog: &Arc<Catalog>| -> Result<Vec<Played>, Error> {
        let setups = (0..args.matches)
            .into_par_iter()
            .map(|index| Setup { seed: args.seed.wrapping_add(index), ..setup.clone() });
        setups.map(|setup| play(catalog.clone(), setup, args.ticks)).inspect(|_| progress.inc(1)).collect()
    };
    let baseline = play_all(&loaded.catalog)?;
    let changed = changed.as_ref().map(play_all).transpose()?;
    progress.finish_and_clear();

    let faults = distinct_faults(baseline.iter().chain(changed.iter().flatten()));
    let (summary, comparison) = (Summary::of(&baseline), changed.map(|changed| Comparison::of(&baseline, &changed)));
    if context.json {
        let mut report = json!({ "mode": setup.mode, "matches": args.matches, "seed": args.seed, "baseline": summary, "diagnostics": faults });
        if let Some(Comparison { changed, shifts }) = comparison {
            (report["changed"], report["shifts"]) = (json!(changed), json!(shifts));
        }
        output::json(&report);
    } else {
        print::diagnostics(&faults);
        table::show(&args, &setup.mode, &summary, comparison.as_ref());
    }
    Ok(if faults.iter().any(Diagnostic::is_error) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The first report of each. A fault's message may differ from match to match.
fn distinct_faults<'a>(matches: impl Iterator<Item = &'a Played>) -> Vec<Diagnostic> {
    let mut seen = BTreeSet::new();
    let faults = matches.flat_map(|played| &played.faults);
    faults.filter(|&fault| seen.insert((&fault.pack, &fault.file, fault.line, &fault.code))).cloned().collect()
}

fn play(catalog: Arc<Catalog>, setup: Setup, most_ticks: u64) -> Result<Played, Error> {
    let mut sim = Sim::new(catalog, setup)?;
    while sim.outcome().is_none() && sim.tick() < most_ticks {
        sim.step();
        sim.take_reports();
    }
    let ending = sim.outcome().map_or(Ending::Unfinished, |outcome| outcome.winner.map_or(Ending::Drawn, Ending::Won));
    let faults = sim.faults().into_iter().map(|(fault, _)| fault).collect();
    Ok(Played { ending, ticks: sim.tick(), totals: sim.totals().clone(), faults })
}
