//! Prints each figure beside its baseline and its target.

use std::time::Instant;

/// A figure with no target, such as a baseline.
pub fn figure(name: &str, value: f64, unit: &str) {
    line(name, value, unit, "");
}

/// A figure that should be at most `most`, in the same unit.
pub fn bounded(name: &str, value: f64, unit: &str, most: f64) {
    line(name, value, unit, &format!("target {most} {unit}: {}", verdict(value, most)));
}

/// A figure that should be at most `most` times `baseline`.
pub fn ratio(name: &str, value: f64, unit: &str, baseline: f64, most: f64) {
    let ratio = value / baseline;
    line(name, value, unit, &format!("{ratio:.2} x {baseline:.1} {unit}, target {most} x: {}", verdict(ratio, most)));
}

fn line(name: &str, value: f64, unit: &str, remark: &str) {
    println!("{}", format!("  {name:<52} {value:>9.2} {unit:<4} {remark}").trim_end());
}

fn verdict(value: f64, most: f64) -> &'static str {
    if value <= most { "met" } else { "MISSED" }
}

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = work();
    (result, start.elapsed().as_secs_f64() * 1000.0)
}

/// The least sample that `fraction` of them do not exceed.
pub fn percentile(samples: &[f64], fraction: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = (fraction * sorted.len() as f64).ceil() as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

/// The middle sample.
pub fn median(samples: &[f64]) -> f64 {
    percentile(samples, 0.5)
}
