//! 130 guards on base's `senses`, `query` and `claims`, against as many of its soldiers.

use starloom_sim::{Setup, Sim, TICKS_PER_SECOND};

use crate::Outcome;
use crate::history::{MODE, PLAYED, catalog_of, play};
use crate::report::{self, timed};

const SECOND: u64 = TICKS_PER_SECOND as u64;
const CONTENT: &str = "
    [mode.fighting]
    script = 'scripts/mode.lua'
    params.teams = 2";
/// They think as often as soldiers do, and see and shoot as well.
const GUARDS: &str = "
    [behavior.guard]
    extends = 'base:soldier'
    script = 'scripts/guard.luau'
    params.notice_seconds = 0.5
    [patch.character.'base:trooper']
    behavior = 'guard'
    [rule.noise]
    script = 'scripts/noise.lua'";
/// The tree that the libraries' own tests fight with.
const GUARD: &str = include_str!("../../../tests/agents/scripts/fighter.luau");
const NOISE: &str = "local senses = require('@base/senses')
    return { on = { fired = function(game, event) senses.noise(game, { source = event.entity, radius = 20 }) end } }";

pub fn run() -> Outcome {
    let (mut soldiers, mut guards) = (start(CONTENT)?, start(&format!("{CONTENT}{GUARDS}"))?);
    let (mut baseline, mut tick) = (0.0, 0.0);
    // In turns, so that a machine that is busy for a while slows both alike.
    for _ in 0..PLAYED / SECOND {
        baseline += timed(|| play(&mut soldiers, SECOND)).1 / PLAYED as f64;
        tick += timed(|| play(&mut guards, SECOND)).1 / PLAYED as f64;
    }
    // A pack that is over its budget thinks less often, which would flatter it.
    if let Some((fault, _)) = guards.faults().first() {
        return Err(fault.to_string().into());
    }
    report::ratio("mean tick, 130 guards against soldiers", tick * 1000.0, "µs", baseline * 1000.0, 2.0);
    for (name, sim) in [("guards", &guards), ("soldiers", &soldiers)] {
        let kills: f64 = sim.totals().kills.values().map(|&kills| kills as f64).sum();
        report::figure(&format!("kills among the {name}"), kills, "");
    }
    let drawings: Vec<_> = guards.agents().into_iter().map(|agent| timed(|| guards.agent_drawing(agent))).collect();
    if let Some((_, why)) = drawings.iter().find_map(|(drawing, _)| drawing.errors.first()) {
        return Err(why.clone().into());
    }
    let times: Vec<_> = drawings.iter().map(|(_, time)| *time).collect();
    report::figure("drawing one guard for the inspector", report::median(&times), "ms");
    Ok(())
}

fn start(content: &str) -> Outcome<Sim> {
    let scripts = [("scripts/mode.lua", MODE), ("scripts/guard.luau", GUARD), ("scripts/noise.lua", NOISE)];
    Ok(Sim::new(catalog_of(content, &scripts)?, Setup::new("crowd:fighting".into(), 1))?)
}
