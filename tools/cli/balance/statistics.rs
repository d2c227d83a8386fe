//! What many matches add up to. Every interval is at 95% confidence.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use starloom_sim::MatchTotals;

use super::{Ending, Played};

/// The normal quantile that leaves 2.5% in each tail.
const Z: f64 = 1.959_964;

#[derive(Serialize)]
pub struct Summary {
    pub wins: BTreeMap<String, Rate>,
    pub draws: Rate,
    pub unfinished: Rate,
    /// The matches that ended by themselves, won or drawn.
    pub finished: Rate,
    /// The matches in which a script failed.
    pub with_errors: Rate,
    /// Of all matches, the unfinished at their last tick.
    pub ticks: Lengths,
    /// The mean for each match. What scripts deal with no weapon is under `PACK:(scripts)`.
    pub damage_by_weapon: BTreeMap<String, f64>,
    /// The mean for each match, of what scripts count.
    pub counts: BTreeMap<String, f64>,
    /// In order of seed.
    pub results: Vec<MatchResult>,
}

#[derive(Serialize)]
pub struct MatchResult {
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<String>,
    ticks: u64,
}

#[derive(Clone, Copy, Serialize)]
pub struct Rate {
    pub count: usize,
    pub rate: f64,
    /// Wilson's score interval, which holds for small counts and for rates near 0 and 1.
    pub interval: [f64; 2],
}

#[derive(Serialize)]
pub struct Lengths {
    pub min: u64,
    pub median: f64,
    pub mean: f64,
    pub max: u64,
}

/// The same seeds, played again with a change.
pub struct Comparison {
    pub changed: Summary,
    pub shifts: BTreeMap<String, Shift>,
}

/// How a winner's rate has moved.
#[derive(Serialize)]
pub struct Shift {
    pub by: f64,
    /// Agresti and Min's interval for matched pairs, since both runs have the same seeds.
    pub interval: [f64; 2],
}

impl Rate {
    pub fn of(count: usize, total: usize) -> Self {
        let (rate, n) = (count as f64 / total as f64, total as f64);
        let shrink = 1.0 + Z * Z / n;
        let middle = (rate + Z * Z / (2.0 * n)) / shrink;
        let half = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt() / shrink;
        Self { count, rate, interval: [(middle - half).clamp(0.0, rate), (middle + half).clamp(rate, 1.0)] }
    }
}

impl Shift {
    fn of(gained: usize, lost: usize, total: usize) -> Self {
        let (up, down, n) = (gained as f64 + 0.5, lost as f64 + 0.5, total as f64 + 2.0);
        let (middle, half) = ((up - down) / n, Z * (up + down - (up - down).powi(2) / n).sqrt() / n);
        Self {
            by: (gained as f64 - lost as f64) / total as f64,
            interval: [(middle - half).max(-1.0), (middle + half).min(1.0)],
        }
    }
}

impl Summary {
    /// `matches` is not empty.
    pub(super) fn of(matches: &[Played]) -> Self {
        let total = matches.len();
        let rate = |ending: Ending| Rate::of(matches.iter().filter(|played| played.ending == ending).count(), total);
        let mut ticks: Vec<u64> = matches.iter().map(|played| played.ticks).collect();
        ticks.sort_unstable();
        let result = |it: &Played| MatchResult { seed: it.seed, winner: it.winner().cloned(), ticks: it.ticks };
        Self {
            wins: winners(matches).map(|winner| (winner.clone(), rate(Ending::Won(winner.clone())))).collect(),
            draws: rate(Ending::Drawn),
            unfinished: rate(Ending::Unfinished),
            finished: Rate::of(matches.iter().filter(|played| played.ending != Ending::Unfinished).count(), total),
            with_errors: Rate::of(matches.iter().filter(|played| played.has_errors()).count(), total),
            ticks: Lengths {
                min: ticks[0],
                median: (ticks[(total - 1) / 2] as f64).midpoint(ticks[total / 2] as f64),
                mean: ticks.iter().sum::<u64>() as f64 / total as f64,
                max: ticks[total - 1],
            },
            damage_by_weapon: means(matches, |totals| &totals.damage),
            counts: means(matches, |totals| &totals.counts),
            results: matches.iter().map(result).collect(),
        }
    }

    pub fn wins_of(&self, winner: &str) -> Rate {
        self.wins.get(winner).copied().unwrap_or_else(|| Rate::of(0, self.results.len()))
    }
}

impl Comparison {
    pub(super) fn of(baseline: &[Played], changed: &[Played]) -> Self {
        let shift = |winner: &String| {
            let won = Ending::Won(winner.clone());
            let count = |wanted| {
                baseline.iter().zip(changed).filter(|(a, b)| (a.ending == won, b.ending == won) == wanted).count()
            };
            (winner.clone(), Shift::of(count((false, true)), count((true, false)), baseline.len()))
        };
        Self { changed: Summary::of(changed), shifts: winners(baseline).chain(winners(changed)).map(shift).collect() }
    }
}

fn means<K: ToString>(matches: &[Played], pick: impl Fn(&MatchTotals) -> &BTreeMap<K, f64>) -> BTreeMap<String, f64> {
    let mut sums = BTreeMap::<_, f64>::new();
    for (name, amount) in matches.iter().flat_map(|played| pick(&played.totals)) {
        *sums.entry(name.to_string()).or_default() += amount;
    }
    sums.values_mut().for_each(|sum| *sum /= matches.len() as f64);
    sums
}

fn winners(matches: &[Played]) -> impl Iterator<Item = &String> {
    matches.iter().filter_map(Played::winner).collect::<BTreeSet<_>>().into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(found: [f64; 2], expected: [f64; 2]) {
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 5e-4), "{found:?}");
    }

    #[test]
    fn a_rate_has_wilsons_interval() {
        check(Rate::of(50, 100).interval, [0.4038, 0.5962]);
        check(Rate::of(0, 10).interval, [0.0, 0.2775]);
        check(Rate::of(10, 10).interval, [0.7225, 1.0]);
    }

    #[test]
    fn a_shift_counts_only_the_matches_that_changed_hands() {
        check(Shift::of(0, 0, 98).interval, [-0.0196, 0.0196]);
        let Shift { by, interval } = Shift::of(20, 2, 100);
        assert_eq!(by, 0.18);
        check(interval, [0.0908, 0.2621]);
    }
}
