//! Searches a range for the value at which someone wins at a given rate.
//!
//! Every try plays the same seeds, so the rate is a function of the value, though a rough one. Bisection needs only that it
//! is above the target at one value and below it at another: it may rise, fall or waver between them.

use serde::Serialize;
use starloom_pack::Error;

use super::change::Target;
use super::statistics::Rate;
use super::variants::Numbers;

/// A rate this near to the target ends the search.
const NEAR_ENOUGH: f64 = 0.005;
/// Where the rate steps over the target, one further off than this is no answer, however few the matches.
const MOST_ERROR: f64 = 0.1;
/// Values that differ by less than this fraction are not told apart.
const PRECISION: f64 = 0.002;
const MAX_TRIES: usize = 24;

/// One value, and how often the target's winner won with it.
#[derive(Clone, Copy, Serialize)]
pub struct Try {
    #[serde(serialize_with = "plain_number")]
    pub value: f64,
    #[serde(flatten)]
    pub wins: Rate,
}

pub enum Verdict {
    Solved(Try),
    /// Every try was on one side of the target. This was the nearest.
    OutOfReach(Try),
    /// It passes from one side to the other between these.
    Jump([Try; 2]),
    /// Any answer is between these.
    OutOfTries([Try; 2]),
}

pub struct Search {
    /// In the order in which they were made.
    pub tries: Vec<Try>,
    pub verdict: Verdict,
}

/// `play` plays `matches` matches with a value.
pub fn search(
    [low, high]: [f64; 2],
    numbers: Numbers,
    (target, matches): (f64, u64),
    mut play: impl FnMut(f64) -> Result<Rate, Error>,
) -> Result<Search, Error> {
    let [low, high] = if numbers == Numbers::Whole { [low.ceil(), high.floor()] } else { [low, high] };
    if low > high {
        return Err(Error::new("the field takes only whole numbers, and the range has none"));
    }
    let error = |it: &Try| (it.wins.rate - target).abs();
    let is_exact = |it: &Try| error(it) <= NEAR_ENOUGH.max(0.5 / matches as f64).min(MOST_ERROR) + 1e-9;
    let is_fair = |it: &Try| error(it) <= MOST_ERROR && (it.wins.interval[0]..=it.wins.interval[1]).contains(&target);
    let (mut tries, mut sorted) = (Vec::<Try>::new(), Vec::<Try>::new());
    let verdict = loop {
        let best = tries.iter().copied().min_by(|one, other| error(one).total_cmp(&error(other)));
        let crosses = |pair: &&[Try]| (pair[0].wins.rate < target) != (pair[1].wins.rate < target);
        let next = match (best, sorted.windows(2).find(crosses)) {
            (None, _) => low,
            (Some(_), _) if tries.len() == 1 && low < high => high,
            (Some(best), _) if is_exact(&best) => break Verdict::Solved(best),
            (Some(best), Some(&[below, above])) => {
                let is_count = high - low > 1.0 && below.value.fract() == 0.0 && above.value.fract() == 0.0;
                let is_whole =
                    numbers == Numbers::Whole || (numbers == Numbers::Undeclared && is_count && is_fair(&best));
                let is_narrow = above.value - below.value <= PRECISION * below.value.abs().max(above.value.abs());
                let is_over = tries.len() >= MAX_TRIES || (is_narrow && numbers != Numbers::Whole);
                match split(below.value, above.value, is_whole).filter(|_| !is_over) {
                    Some(middle) => middle,
                    None if is_fair(&best) => break Verdict::Solved(best),
                    None if tries.len() >= MAX_TRIES => break Verdict::OutOfTries([below, above]),
                    None => break Verdict::Jump([below, above]),
                }
            }
            // The rate may peak in the middle, so the widest gaps are tried before giving up.
            (Some(best), _) => {
                let gaps = sorted.windows(2).map(|pair| (pair[0].value, pair[1].value));
                let widest = gaps.max_by(|one, other| (one.1 - one.0).total_cmp(&(other.1 - other.0)));
                let middle = widest.and_then(|(from, to)| round_number_between(from, to, numbers == Numbers::Whole));
                match middle.filter(|_| tries.len() < 5) {
                    Some(middle) => middle,
                    None => break Verdict::OutOfReach(best),
                }
            }
        };
        let made = Try { value: next, wins: play(next)? };
        tries.push(made);
        sorted.insert(sorted.partition_point(|other| other.value < next), made);
    };
    Ok(Search { tries, verdict })
}

/// The next value to try between two others. A range that spans orders of magnitude is split by those.
fn split(low: f64, high: f64, is_whole: bool) -> Option<f64> {
    let least = if low == 0.0 { 1.0 } else { low };
    let is_wide = least > 0.0 && high > least * 100.0;
    round_number_between(low, if is_wide { 2.0 * (least * high).sqrt() } else { high }, is_whole)
}

/// The number with the fewest digits that is near the middle of two others.
fn round_number_between(low: f64, high: f64, is_whole: bool) -> Option<f64> {
    let (middle, room) = (low.midpoint(high), (high - low) / 5.0);
    let is_between = |number: &f64| low < *number && *number < high;
    let whole = Some(middle.round() + 0.0).filter(is_between);
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse::<f64>().ok());
    let near = rounded.filter(is_between).find(|number| (number - middle).abs() <= room);
    let has_whole_ends = low.fract() == 0.0 && high.fract() == 0.0;
    match near {
        Some(near) if near.fract() == 0.0 => Some(near),
        _ if is_whole => whole,
        _ => whole.filter(|_| has_whole_ends).or(near),
    }
}

impl Search {
    /// Why there is no answer, if there is none.
    pub fn solution(&self, Target { winner, rate }: &Target) -> Result<Try, Error> {
        let at = |it: Try| format!("{:.0}% at {}", it.wins.rate * 100.0, it.value);
        let none = format!("the range holds no value at which `{winner}` wins {}%", (rate * 1e4).round() / 100.0);
        match self.verdict {
            Verdict::Solved(answer) => Ok(answer),
            Verdict::OutOfReach(nearest) => {
                Err(Error::new(format!("{none}: the nearest is {}", at(nearest))).with_help("try a wider range"))
            }
            Verdict::OutOfTries([below, above]) => Err(Error::new(format!(
                "{MAX_TRIES} tries found no answer: the rate is {} and {}",
                at(below),
                at(above)
            ))
            .with_help(format!("search again in {}..{}", below.value, above.value))),
            Verdict::Jump([below, above]) => {
                Err(Error::new(format!("{none}: the rate jumps from {} to {}", at(below), at(above)))
                    .with_help("try more --matches, or tune a number that has a more gradual effect"))
            }
        }
    }
}

/// A whole number has no decimal point.
fn plain_number<S: serde::Serializer>(number: &f64, out: S) -> Result<S::Ok, S::Error> {
    if number.fract() == 0.0 { out.serialize_i64(*number as i64) } else { out.serialize_f64(*number) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(ends: [f64; 2], numbers: Numbers, target: f64, rate: impl Fn(f64) -> f64) -> Search {
        let play = |value| Ok(Rate::of((rate(value).clamp(0.0, 1.0) * 200.0).round() as usize, 200));
        search(ends, numbers, (target, 200), play).unwrap()
    }

    #[test]
    fn it_finds_the_value_where_the_rate_rises_falls_peaks_or_wavers() {
        let cases: [([f64; 2], fn(f64) -> f64); 7] = [
            ([1.0, 99.0], |value| value / 100.0),
            ([0.0, 1.0], |value| 1.0 - value * value),
            ([1.0, 1e5], |value| value / 30.0),
            ([0.0, 1e9], |value| value),
            ([-5.0, 5.0], |value| 1.0 - value.abs() / 4.0),
            ([1e-4, 2e-3], |value| value * 600.0),
            ([0.0, 50.0], |value| value / 50.0 + (value * 977.0).sin() * 0.04),
        ];
        for (ends, rate) in cases {
            let Verdict::Solved(found) = solve(ends, Numbers::Any, 0.7, rate).verdict else { panic!("{ends:?}") };
            assert!((rate(found.value) - 0.7).abs() < 0.04, "{ends:?}: {}", found.value);
        }
    }

    #[test]
    fn a_count_is_tried_only_at_whole_numbers_unless_none_will_do() {
        for (numbers, ends) in [(Numbers::Whole, [0.5, 30.0]), (Numbers::Undeclared, [1.0, 30.0])] {
            let Search { tries, verdict } = solve(ends, numbers, 0.5, |value| value / 25.0);
            assert!(tries.iter().all(|it| it.value.fract() == 0.0) && matches!(verdict, Verdict::Solved(_)));
        }
        let Verdict::Solved(fraction) = solve([0.0, 1.0], Numbers::Undeclared, 0.34, |value| value).verdict else {
            panic!()
        };
        assert!((fraction.value - 0.34).abs() < 0.008, "{}", fraction.value);
    }

    #[test]
    fn there_is_no_answer_out_of_reach_or_across_a_jump() {
        let out = solve([1.0, 60.0], Numbers::Any, 0.7, |value| value / 100.0).verdict;
        assert!(matches!(out, Verdict::OutOfReach(Try { value: 60.0, .. })));
        let jump = solve([1.0, 99.0], Numbers::Whole, 0.5, |value| f64::from(u8::from(value >= 34.0))).verdict;
        assert!(matches!(jump, Verdict::Jump([Try { value: 33.0, .. }, Try { value: 34.0, .. }])));
    }
}
