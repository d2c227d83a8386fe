//! Five thousand good and broken edits to a tree, in one match.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::crowd::{self, Crowd, GUARD};
use crate::{Outcome, probe, report};

const AGENTS: usize = 1_000;
const EDITS: usize = 5_000;

pub fn run() -> Outcome {
    let figures = probe::run("edits", "")?;
    report::figure("edits that were refused, of 5,000", figures[2], "");
    report::ratio("memory after all, against after 100; no state lost", figures[1], "MiB", figures[0], 1.1);
    Ok(())
}

/// Resident memory after 100 edits and after all, and how many were refused.
pub fn probe(_: &str) -> Outcome<Vec<f64>> {
    let (mut crowd, mut random) = (Crowd::new(AGENTS, EDITS), Pcg32::seed_from_u64(1));
    let mut sim = crowd.start(GUARD)?;
    let (mut early, mut refused) = (0.0, 0);
    for number in 1..=EDITS {
        let reload = crowd.load(&edit(number, &mut random));
        refused += usize::from(!reload.rejected.is_empty());
        if reload.is_new {
            sim.reload(reload.loaded.catalog);
        }
        sim.step();
        sim.take_reports();
        if number == 100 {
            early = probe::status_in_mib("VmRSS:");
        }
    }
    let late = probe::status_in_mib("VmRSS:");
    // Every version of the tree starts by counting the think in the agent's memory.
    match crowd::totals(&mut sim)? {
        (_, thinks) if thinks == AGENTS * EDITS => Ok(vec![early, late, refused as f64]),
        (_, thinks) => Err(format!("the agents remember {thinks} of their {} thinks", AGENTS * EDITS).into()),
    }
}

/// The tree with a few random changes: to its shape, names or code, some of which fail to load or fail in play.
fn edit(number: usize, random: &mut Pcg32) -> String {
    let changes = [
        ("\"walk\", 20", format!("\"walk {number}\", {}", random.random_range(1..30))),
        ("busy(\"rest\", 10)", format!("bt.wait {{ seconds = {} }}, busy(\"rest\", 10)", random.random::<f32>())),
        ("busy(\"aim\", 3)", "bt.loop { times = 2, busy(\"aim\", 3) }".into()),
        ("bt.sequence { busy(\"walk", "bt.parallel { busy(\"walk".into()),
        ("busy(\"flee\", 5)", "bt.cooldown { seconds = 1, busy(\"flee\", 5) }".into()),
        ("agent.memory.shots += 1", "agent.memory.missing += 1".into()),
        ("bt.condition(\"enemy", "bt.conditoin(\"enemy".into()),
        ("local memory", "local = memory".into()),
    ];
    let chosen = changes.iter().filter(|_| random.random_bool(0.25));
    chosen.fold(format!("{GUARD} -- edit {number}"), |tree, (old, new)| tree.replace(old, new))
}
