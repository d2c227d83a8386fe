//! Memory over an hour of consecutive matches of each game.

use crate::games::{self, MINUTE};
use crate::{Outcome, probe, report};

pub fn run() -> Outcome {
    for mode in ["base:sandbox", "conquest:main", "fleet:main", "gladiators:main", "frontier:main"] {
        let figures = probe::run("hour", mode)?;
        report::ratio(&format!("{mode}: peak by 60 minutes, against by 20"), figures[1], "MiB", figures[0], 1.1);
    }
    Ok(())
}

/// Peak resident memory after 20 minutes of game time, and after 60.
pub fn probe(mode: &str) -> Outcome<Vec<f64>> {
    let mut early = 0.0;
    games::play_on_and_on(mode, 60 * MINUTE, 60, |_, played| {
        if played == 20 * MINUTE {
            early = probe::peak_memory();
        }
    })?;
    Ok(vec![early, probe::peak_memory()])
}
