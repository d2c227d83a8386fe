//! The n-body swarm in the sky: whether it holds together for an hour, and what a frame of it costs.

use std::hint::black_box;

use starloom_galaxy::Swarm;

use crate::Outcome;
use crate::report::{self, median, percentile, timed};

const STARS: u32 = 1000;
const FRAMES_A_SECOND: u32 = 60;
/// Seconds. The first is the default, and the second the least that a mode may ask for.
const PERIODS: [f32; 2] = [90.0, 10.0];
/// A star has escaped once it is this many of the cluster's first radii from the center.
const ESCAPED: f64 = 2.0;

pub fn run() -> Outcome {
    let mut swarm = Swarm::new(STARS, 1);
    let (first, mut frames) = (Shape::of(&swarm), Vec::new());
    let (mut furthest, mut swelling, mut flattening) = (0_f64, 0_f64, 0_f64);
    for _ in 0..3600 {
        frames.extend((0..FRAMES_A_SECOND).map(|_| frame(&mut swarm, PERIODS[0])));
        let shape = Shape::of(&swarm);
        furthest = furthest.max(shape.furthest);
        for (now, then) in shape.radii.iter().zip(first.radii) {
            swelling = swelling.max((now / then - 1.0).abs());
        }
        flattening = flattening.max((shape.roundness / first.roundness - 1.0).abs());
    }
    report::bounded("furthest of 1,000 stars in an hour, in first radii", furthest, "", ESCAPED);
    report::bounded("most that the radii of half and 90% of them change", 100.0 * swelling, "%", 15.0);
    report::bounded("most that its height changes against its width", 100.0 * flattening, "%", 15.0);
    report::bounded("a frame, median", median(&frames), "ms", 1.7);
    report::bounded("a frame, 99th percentile", percentile(&frames, 0.99), "ms", 1.7);
    let hurried: Vec<_> = (0..600).map(|_| frame(&mut swarm, PERIODS[1])).collect();
    report::bounded("a frame at the shortest period, median", median(&hurried), "ms", 1.7);
    let steps: Vec<_> = (0..50).map(|_| timed(|| swarm.advance(1.0)).1).collect();
    report::figure("a whole step, which frames share", median(&steps), "ms");
    Ok(())
}

/// The milliseconds that it takes to move on by one frame and read every star.
fn frame(swarm: &mut Swarm, period: f32) -> f64 {
    let work = || {
        swarm.advance(1.0 / FRAMES_A_SECOND as f32 / period);
        swarm.stars(black_box(1.0)).for_each(|star| _ = black_box(star));
    };
    timed(work).1
}

struct Shape {
    /// Those within which half and nine tenths of the stars lie.
    radii: [f64; 2],
    furthest: f64,
    /// Its spread along its axis, over that across it.
    roundness: f64,
}

impl Shape {
    fn of(swarm: &Swarm) -> Self {
        let radii: Vec<_> = swarm.stars(0.0).map(|star| f64::from(star.position.length())).collect();
        let spread = |axis: usize| swarm.stars(0.0).map(|star| f64::from(star.position[axis]).powi(2)).sum::<f64>();
        Self {
            radii: [0.5, 0.9].map(|share| percentile(&radii, share)),
            furthest: percentile(&radii, 1.0),
            roundness: (2.0 * spread(1) / (spread(0) + spread(2))).sqrt(),
        }
    }
}
