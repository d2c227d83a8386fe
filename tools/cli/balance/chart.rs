//! A sweep's or a search's values, as a table and a chart for people.

use std::collections::BTreeMap;

use starloom_pack::printable;

use super::change::{Range, Sweep, Target};
use super::solve::Search;
use super::statistics::Summary;
use super::table::percent;
use crate::output::{BOLD, DIM};
use crate::print;
use crate::run::account::clock;

/// Of a whole bar, in characters.
const WIDTH: f64 = 40.0;
/// One for each winner that is shown. They differ with no color.
const FILLS: [&str; 5] = ["█", "░", "▓", "▒", "#"];
const MAX_COUNTS: usize = 3;

pub fn show_sweep(sweep: &Sweep, summaries: &[Summary]) {
    let winners = largest(summaries.iter().flat_map(|it| &it.wins).map(|(name, wins)| (name, wins.rate)), FILLS.len());
    let counts = largest(summaries.iter().flat_map(|it| &it.counts).map(|(name, mean)| (name, mean.abs())), MAX_COUNTS);
    let damage = |it: &Summary| it.damage_by_weapon.values().fold(0.0, |sum, mean| sum + mean);
    let count = |it: &Summary, name: &str| it.counts.get(name).copied().unwrap_or(0.0);

    let mut rows = vec![vec![format!("  {DIM}value{DIM:#}")]];
    rows.extend(sweep.values.iter().map(|value| vec![format!("  {}", printable(value))]));
    let labels = Vec::from_iter(rows[1..].iter().map(|row| row[0].clone()));
    let mut column = |title: &str, is_shown: &dyn Fn(&Summary) -> bool, cell: &dyn Fn(&Summary) -> String| {
        if summaries.iter().any(is_shown) {
            let cells = std::iter::once(format!("{DIM}{}{DIM:#}", printable(title))).chain(summaries.iter().map(cell));
            rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
    };
    winners.iter().for_each(|winner| column(winner, &|_| true, &|it| percent(&it.wins_of(winner))));
    column("(drawn)", &|it| it.draws.count > 0, &|it| percent(&it.draws));
    column("(unfinished)", &|it| it.unfinished.count > 0, &|it| percent(&it.unfinished));
    column("errors", &|it| it.with_errors.count > 0, &|it| it.with_errors.count.to_string());
    column("median", &|_| true, &|it| clock(it.ticks.median as u64));
    column("damage", &|it| damage(it) > 0.0, &|it| format!("{:.0}", damage(it)));
    counts.iter().for_each(|name| column(name, &|_| true, &|it| format!("{:.2}", count(it, name))));
    say!("\n{BOLD}Sweep of {}{BOLD:#}", printable(&sweep.field.to_string()));
    print::table(&rows);

    // A mode that nobody wins is charted by what it counts, or else by its damage.
    let measure = |it: &Summary| counts.first().map_or_else(|| damage(it), |name| count(it, name));
    let most = summaries.iter().map(measure).fold(f64::MIN_POSITIVE, f64::max);
    let (names, shares): (_, &dyn Fn(&Summary) -> Vec<f64>) = match winners.is_empty() {
        true => (vec![counts.first().copied().unwrap_or("damage")], &|it| vec![measure(it) / most]),
        false => (winners.clone(), &|it| winners.iter().map(|winner| it.wins_of(winner).rate).collect()),
    };
    let legend = Vec::from_iter(FILLS.iter().zip(names).map(|(fill, name)| format!("{fill} {}", printable(name))));
    let bars = labels.into_iter().zip(summaries).map(|(label, summary)| vec![label, bar(&shares(summary))]);
    say!("");
    print::table(&Vec::from_iter(bars.chain([vec![String::new(), legend.join("   ")]])));
}

pub fn show_search(range: &Range, target: &Target, search: &Search) {
    let (field, winner) = (range.field.to_string(), printable(&target.winner));
    say!("\n{BOLD}Wins of {winner}, by {}{BOLD:#}", printable(&field));
    let mut tries = search.tries.clone();
    tries.sort_by(|one, other| one.value.total_cmp(&other.value));
    let rows = tries.iter().map(|it| vec![format!("  {}", it.value), percent(&it.wins), bar(&[it.wins.rate])]);
    print::table(&Vec::from_iter(rows));
    if let Ok(answer) = search.solution(target) {
        let change = range.field.set_to(answer.value).to_string();
        say!("\n{BOLD}{}{BOLD:#} has {winner} win {}.", printable(&change), percent(&answer.wins));
    }
}

/// The names whose amounts add up to the most, in order of name.
fn largest<'a>(amounts: impl Iterator<Item = (&'a String, f64)>, count: usize) -> Vec<&'a str> {
    let mut sums = BTreeMap::<&str, f64>::new();
    amounts.for_each(|(name, amount)| *sums.entry(name).or_default() += amount);
    let mut sums = Vec::from_iter(sums);
    sums.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut names = Vec::from_iter(sums.into_iter().take(count).map(|(name, _)| name));
    names.sort_unstable();
    names
}

/// Shares of 1, end to end.
fn bar(shares: &[f64]) -> String {
    let (mut bar, mut sum, mut drawn) = (String::new(), 0.0, 0);
    for (share, fill) in shares.iter().zip(FILLS) {
        sum += share.max(0.0);
        let end = (sum.min(1.0) * WIDTH).round() as usize;
        bar += &fill.repeat(end - std::mem::replace(&mut drawn, end));
    }
    format!("{bar}{DIM}{}{DIM:#}", "·".repeat(WIDTH as usize - drawn))
}
