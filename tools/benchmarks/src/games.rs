//! Matches of the built-in games.

use std::path::Path;
use std::sync::Arc;

use starloom_loader::{Catalog, Progress};
use starloom_pack::Profile;
use starloom_sim::{Setup, Sim, TICKS_PER_SECOND};

use crate::Outcome;
use crate::mod_list::sources;
use crate::report::timed;

/// The milliseconds of one tick in real time.
pub const REAL_TIME: f64 = 1000.0 / TICKS_PER_SECOND as f64;
pub const MINUTE: u64 = 60 * TICKS_PER_SECOND as u64;

/// The built-in packs, and no mods.
pub fn catalog() -> Outcome<Arc<Catalog>> {
    let no_mods = tempfile::tempdir()?;
    let mut sources = sources(no_mods.path());
    for pack in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs"))? {
        sources.named.push(pack?.path());
    }
    Ok(starloom_loader::load(&sources, &Profile::default(), &Progress::default()).catalog)
}

/// A match with the AI in every seat.
pub fn start(catalog: &Arc<Catalog>, mode: &str, seed: u64, choices: &[(&str, &str)]) -> Outcome<Sim> {
    let mut setup = Setup::new(mode.into(), seed);
    choices.iter().try_for_each(|(key, answer)| starloom_sim::choose(&mut setup, catalog, key, answer))?;
    Ok(Sim::new(catalog.clone(), setup)?)
}

/// Plays this many ticks, or to the end, and gives the mean milliseconds of one.
pub fn play(sim: &mut Sim, ticks: u64) -> Outcome<f64> {
    let first = sim.tick();
    let ((), time) = timed(|| (0..ticks).for_each(|_| sim.step()));
    sim.take_cues();
    sim.take_reports();
    match sim.faults().first() {
        Some((fault, _)) => Err(format!("a script failed: {}", fault.message).into()),
        None => Ok(time / (sim.tick() - first).max(1) as f64),
    }
}

/// Plays one match after another for this many ticks in all, and calls `look` after every `step` of them.
pub fn play_on_and_on(mode: &str, ticks: u64, step: u64, mut look: impl FnMut(&Sim, u64)) -> Outcome<f64> {
    let (catalog, mut seed, mut time) = (catalog()?, 1, 0.0);
    let mut sim = start(&catalog, mode, seed, &[])?;
    for played in (step..=ticks).step_by(step as usize) {
        time += play(&mut sim, step)?;
        look(&sim, played);
        if sim.outcome().is_some() {
            seed += 1;
            sim = start(&catalog, mode, seed, &[])?;
        }
    }
    Ok(time / (ticks / step) as f64)
}
