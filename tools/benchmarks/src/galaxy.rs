//! Generating stars: on one thread and on two, a million and ten million.

use std::hint::black_box;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use starloom_galaxy::{Chart, Generator};
use starloom_kinds::{Galaxy, Id, Star};

use crate::report::{self, median, timed};
use crate::{Outcome, probe};

const MILLION: u32 = 1_000_000;
const CLASSES: usize = 6;
/// A star in an arm, as most are, takes eight random numbers for its place, and one for each class.
const DRAWS: usize = 8 + CLASSES;

pub fn run() -> Outcome {
    let best = |work: &dyn Fn()| median(&[(); 5].map(|()| timed(work).1));
    let threads = |count| rayon::ThreadPoolBuilder::new().num_threads(count).build();
    let (one, two, million) = (threads(1)?, threads(2)?, generator(MILLION));
    let generate = |pool: &rayon::ThreadPool, generator: &Generator| pool.install(|| checksum(generator));

    let baseline = best(&bare_loop);
    report::figure("baseline: the random numbers, a sine and a cosine", baseline, "ms");
    let alone = best(&|| _ = generate(&one, &million));
    report::ratio("a million stars on one thread", alone, "ms", baseline, 5.0);
    report::ratio("on two threads", best(&|| _ = generate(&two, &million)), "ms", alone, 0.588);
    if generate(&one, &million) != generate(&two, &million) {
        return Err("two threads made other stars than one".into());
    }
    report::ratio("ten million on one thread", timed(|| generate(&one, &generator(10 * MILLION))).1, "ms", alone, 12.0);
    report::bounded("memory a star, in a chart of ten million", probe::run("chart", "")?[0], "B", 32.0);
    Ok(())
}

/// The growth in peak memory for each star of a chart.
pub fn probe(_: &str) -> Outcome<Vec<f64>> {
    let before = probe::peak_memory();
    let chart = Chart::new(&generator(10 * MILLION));
    Ok(vec![(probe::peak_memory() - before) * f64::from(1 << 20) / f64::from(chart.count())])
}

fn generator(stars: u32) -> Generator {
    let class = |number: usize| {
        let distribution = (0..6).map(|band| ((number * 7 + band * 3) % 10 * 4) as f32).collect();
        (Id::from(&format!("bench:class{number}")), Star { distribution, ..Star::default() })
    };
    let classes: Vec<_> = (0..CLASSES).map(class).collect();
    Generator::new(&Galaxy { stars, ..Galaxy::default() }, classes.iter().map(|(id, star)| (*id, star)), 1)
}

/// Depends on every star's index, place and class.
fn checksum(generator: &Generator) -> u64 {
    use rayon::prelude::*;
    let of_star = |(index, star): (usize, starloom_galaxy::StarSummary)| {
        let place: u64 = star.place.position.to_array().map(|axis| u64::from(axis.to_bits())).iter().sum();
        (place ^ star.class.map_or(0, |class| class.precomputed_hash())).wrapping_mul(index as u64 | 1)
    };
    black_box(generator.stars().enumerate().map(of_star).reduce(|| 0, u64::wrapping_add))
}

fn bare_loop() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..MILLION {
        let sum: f32 = (0..DRAWS).map(|_| random.random::<f32>()).sum();
        black_box(sum.sin_cos());
    }
}
