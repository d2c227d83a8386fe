//! The figures of `balance`, for people.

use std::collections::BTreeSet;

use starloom_pack::printable;

use super::Args;
use super::statistics::{Comparison, Rate, Summary};
use crate::output::{BOLD, DIM};
use crate::run::account::clock;

pub fn show(args: &Args, mode: &str, baseline: &Summary, comparison: Option<&Comparison>) {
    let runs: Vec<&Summary> =
        std::iter::once(baseline).chain(comparison.map(|comparison| &comparison.changed)).collect();
    let row = |title: &str, cell: &dyn Fn(&Summary) -> String, last: &str| {
        let cells: String = runs.iter().map(|run| format!("{:<24}", cell(run))).collect();
        say!("{}", format!("  {:<26}{cells}{last}", printable(title)).trim_end());
    };
    let heading = |title: &str| {
        say!(
            "\n{BOLD}{title:<28}{BOLD:#}{DIM}{}{DIM:#}",
            if runs.len() > 1 { "baseline                changed" } else { "" }
        )
    };

    say!("{} matches of {BOLD}{}{BOLD:#}, from seed {}.", args.matches, printable(mode), args.seed);
    args.set.iter().for_each(|change| say!("Changed: {}", printable(&change.to_string())));

    heading("Matches");
    let share = |rate: Rate| format!("{} of {}", rate.count, args.matches);
    row(&format!("ended by {}", clock(args.ticks)), &|run| share(run.finished), "");
    row("with script errors", &|run| share(run.with_errors), "");

    heading("Wins (95% interval)");
    for winner in runs.iter().flat_map(|run| run.wins.keys()).collect::<BTreeSet<_>>() {
        let shift = comparison.and_then(|comparison| comparison.shifts.get(winner)).map(|shift| {
            let [low, high] = shift.interval.map(|end| end * 100.0);
            let verdict = if low > 0.0 || high < 0.0 { "" } else { ", which may be chance" };
            format!("{:+.0} points ({low:+.0} to {high:+.0}){verdict}", shift.by * 100.0)
        });
        row(winner, &|run| percent(&run.wins_of(winner)), &shift.unwrap_or_default());
    }
    let others: [(&str, fn(&Summary) -> Rate); 2] =
        [("(drawn)", |run| run.draws), ("(unfinished)", |run| run.unfinished)];
    for (title, rate) in others.into_iter().filter(|(_, rate)| runs.iter().any(|run| rate(run).count > 0)) {
        row(title, &|run| percent(&rate(run)), "");
    }

    heading("Length");
    row("shortest", &|run| clock(run.ticks.min), "");
    row("median", &|run| clock(run.ticks.median as u64), "");
    row("longest", &|run| clock(run.ticks.max), "");

    let names: BTreeSet<_> = runs.iter().flat_map(|run| run.counts.keys()).collect();
    if !names.is_empty() {
        heading("Counted in a match");
    }
    for name in names {
        row(name, &|run| format!("{:.2}", run.counts.get(name).unwrap_or(&0.0)), "");
    }

    let damage = |run: &Summary, weapon: &str| run.damage_by_weapon.get(weapon).copied().unwrap_or(0.0);
    let mut weapons = Vec::from_iter(runs.iter().flat_map(|run| run.damage_by_weapon.keys()).collect::<BTreeSet<_>>());
    weapons.sort_by(|one, other| damage(baseline, other).total_cmp(&damage(baseline, one)));
    if !weapons.is_empty() {
        heading("Damage in a match");
    }
    weapons.into_iter().for_each(|weapon| row(weapon, &|run| format!("{:.0}", damage(run, weapon)), ""));
}

pub fn percent(rate: &Rate) -> String {
    let [low, high] = rate.interval.map(|end| end * 100.0);
    format!("{:.0}% ({low:.0} to {high:.0})", rate.rate * 100.0)
}
