//! The space battle with 40 ships and with 400, over its first minute, while most are still alive.

use crate::games::{self, MINUTE, REAL_TIME};
use crate::{Outcome, report};

pub fn run() -> Outcome {
    let catalog = games::catalog()?;
    let tick = |ships| games::play(&mut games::start(&catalog, "fleet:main", 1, &[("ships", ships)])?, MINUTE);
    let usual = tick("20")?;
    report::ratio("a tick with 40 ships, against real time", usual, "ms", REAL_TIME, 0.05);
    report::ratio("with 400 ships", tick("200")?, "ms", usual, 15.0);
    Ok(())
}
