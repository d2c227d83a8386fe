//! `starloom balance`: many AI matches on all cores, and what they add up to.

mod change;
mod chart;
mod matches;
mod odd_seeds;
mod params;
mod solve;
mod statistics;
mod table;
mod variants;

use std::collections::BTreeSet;
use std::process::ExitCode;

use change::{Change, Range, Sweep, Target};
use matches::{Ending, Played, Runner};
use serde_json::json;
use starloom_pack::{Diagnostic, Error, listed, near_miss, printable};
use starloom_sim::TICKS_PER_SECOND;
use statistics::{Comparison, Summary};
use variants::Variants;

use crate::output::WARN;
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
    #[arg(long, value_name = "KIND.ID.FIELD=VALUE", value_parser = Change::parse)]
    set: Vec<Change>,
    /// Play the same seeds with each of these values, and chart the wins
    #[arg(long, value_name = "KIND.ID.FIELD=A,B,C", value_parser = Sweep::parse, conflicts_with = "solve")]
    sweep: Option<Sweep>,
    /// Search this range for the value that gives the --target
    #[arg(long, value_name = "KIND.ID.FIELD=LOW..HIGH", value_parser = Range::parse, requires = "target")]
    solve: Option<Range>,
    /// Who is to win how often, as in red=0.7 or red=70%
    #[arg(long, value_name = "WINNER=RATE", value_parser = Target::parse, requires = "solve")]
    target: Option<Target>,
}

/// Plays the matches and reports.
pub fn run(args: Args, context: &Context) -> Outcome {
    let mut variants = Variants::load(context)?;
    let setup = crate::run::setup(&variants.baseline, &args.mode, args.seed, &args.choose)?;
    load::mention_failures(&variants.baseline);

    // Every value is loaded before any is played, so that a mistake shows at once.
    let (mode, has_changes) = (setup.mode, !args.set.is_empty());
    let mut catalogs = vec![variants.baseline.catalog.clone()];
    catalogs.extend(has_changes.then(|| variants.with(&args.set)).transpose()?);
    for change in args.sweep.iter().flat_map(|it| it.values.iter().map(|value| it.field.set_to(value))) {
        catalogs.push(variants.with(args.set.iter().chain([&change]))?);
    }
    let mut runner = Runner::new(setup, args.matches, args.ticks);
    let mut tried = Vec::new();
    let goal = args.solve.as_ref().zip(args.target.as_ref());
    let search =
        goal.map(|(range, target)| search(range, target, &args, &mut variants, &mut runner, &mut tried)).transpose()?;
    let runs = runner.play(&catalogs)?;
    let (faults, winners) = runner.finish();

    let (baseline, changed) = (&runs[0], has_changes.then(|| &runs[1][..]));
    let (summary, comparison) = (Summary::of(baseline), changed.map(|changed| Comparison::of(baseline, changed)));
    let swept = &runs[1 + usize::from(has_changes)..];
    let summaries = Vec::from_iter(swept.iter().map(|matches| Summary::of(matches)));
    let search = goal.zip(search.as_ref());
    if !context.json {
        print::diagnostics(&faults);
        table::show(&args, &mode, &summary, comparison.as_ref());
        args.sweep.iter().for_each(|sweep| chart::show_sweep(sweep, &summaries));
        search.iter().for_each(|((range, target), search)| chart::show_search(range, target, search));
        let values = args.sweep.iter().flat_map(|sweep| &sweep.values).cloned().zip(swept.iter().map(Vec::as_slice));
        let answer = search.and_then(|((_, target), search)| search.solution(target).ok());
        let at_answer = tried.iter().filter(|(value, _)| answer.is_some_and(|answer| answer.value == *value));
        let others = Vec::from_iter(values.chain(at_answer.map(|(value, matches)| (value.to_string(), &matches[..]))));
        odd_seeds::show(baseline, changed, &others, &mode, &args, context);
    }
    if let Some(sweep) = args.sweep.as_ref().filter(|_| swept.len() > 1 && swept.iter().all(|it| *it == swept[0])) {
        note!("{WARN}note{WARN:#}: {}", printable(&has_no_effect(&sweep.field)));
    }
    let solved =
        search.map(|((_, target), search)| check_winner(target, &winners).and_then(|()| search.solution(target)));
    let solved =
        solved.transpose().map_err(|error| if context.json { error.because(faults.clone()) } else { error })?;
    if context.json {
        let mut report = json!({ "mode": mode, "matches": args.matches, "seed": args.seed, "baseline": summary, "diagnostics": faults });
        if let Some(Comparison { changed, shifts }) = comparison {
            (report["changed"], report["shifts"]) = (json!(changed), json!(shifts));
        }
        if let Some(Sweep { values, .. }) = &args.sweep {
            let entry = |(value, summary): (&String, _)| json!({ "value": change::as_json(value), "summary": summary });
            report["sweep"] = values.iter().zip(&summaries).map(entry).collect();
        }
        if let Some((answer, (_, search))) = solved.zip(search) {
            (report["solved"], report["tries"]) = (json!(answer), json!(search.tries));
        }
        output::json(&report);
    }
    Ok(if faults.iter().any(Diagnostic::is_error) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Fills `tried` with each value and its matches.
fn search(
    Range { field, ends }: &Range,
    target: &Target,
    args: &Args,
    variants: &mut Variants,
    runner: &mut Runner,
    tried: &mut Vec<(f64, Vec<Played>)>,
) -> Result<solve::Search, Error> {
    let numbers = variants.numbers(field)?;
    let mut load = |value: f64| variants.with(args.set.iter().chain([&field.set_to(value)]));
    // The lower end is tried first, and a mistake in the upper should not wait for that.
    load(if numbers == variants::Numbers::Whole { ends[1].floor() } else { ends[1] })?;
    let search = solve::search(*ends, numbers, (target.rate, args.matches), |value| {
        let matches = runner.play(&[load(value)?])?.remove(0);
        let wins = Summary::of(&matches).wins_of(&target.winner);
        tried.push((value, matches));
        // Once both ends have been played, a misspelled winner need not wait for the rest.
        if tried.len() == 2 && near_miss(&target.winner, runner.winners()).is_some() {
            check_winner(target, runner.winners())?;
        }
        Ok(wins)
    })?;
    if tried.len() > 1 && tried.iter().all(|(_, matches)| *matches == tried[0].1) {
        note!("{WARN}note{WARN:#}: {}", printable(&has_no_effect(field)));
    }
    Ok(search)
}

fn has_no_effect(change::Field { kind, id, path }: &change::Field) -> String {
    format!(
        "every value of `{path}` gave the same matches: the values may be too near each other, {kind} `{id}` may be unused, \
 or another layer may override it"
    )
}

fn check_winner(Target { winner, .. }: &Target, winners: &BTreeSet<String>) -> Result<(), Error> {
    if winners.contains(winner) {
        return Ok(());
    }
    let error = Error::new(format!("`{winner}` won no match, so the range holds no value for it"));
    Err(match winners.is_empty() {
        true => error
            .with_help("no match had a winner; a mode names one with `game:finish { winner = ... }`, before --ticks"),
        false => error.with_help(format!("the matches were won by {}", listed(winners))),
    })
}
