//! Conquest with 130 and 1,300 guards, and whether anyone gets stuck.

use std::collections::BTreeMap;
use std::time::Duration;

use starloom_sim::{Costs, EntityKind, NodeCost, Sim, TICKS_PER_SECOND, View};

use crate::games::{self, MINUTE};
use crate::{Outcome, report};

/// An agent that tries to move and stays within this many meters of one place is stuck.
const STUCK_WITHIN: f32 = 1.0;

pub fn run() -> Outcome {
    let catalog = games::catalog()?;
    for activity in ["fighting", "walking"] {
        let drill = |guards| -> Outcome<_> {
            let mut sim = games::start(&catalog, "conquest:drill", 1, &[("guards", guards), ("activity", activity)])?;
            games::play(&mut sim, MINUTE / 12)?;
            Ok((games::play(&mut sim, MINUTE / 3)?, sim))
        };
        let (tick, mut sim) = drill("130")?;
        let all = script_time(&mut sim, |costs| costs.packs.iter().map(|pack| pack.time).sum())?;
        // Nodes are timed only while history is kept.
        sim.keep_history();
        let is_guards = |node: &&NodeCost| node.behavior == "conquest:guard";
        let guards = script_time(&mut sim, |costs| costs.nodes.iter().filter(is_guards).map(|node| node.time).sum())?;
        report::bounded(&format!("130 guards {activity}: their thinking, a tick"), guards, "ms", 0.25);
        report::figure(&format!("130 guards {activity}: all scripts, a tick"), all, "ms");
        report::bounded(&format!("130 guards {activity}: the whole tick"), tick, "ms", 1.0);
        report::ratio(&format!("1,300 guards {activity}"), drill("1300")?.0, "ms", tick, 15.0);
    }
    report::bounded("longest that an agent is stuck, in an hour's play", longest_stuck()?, "s", 10.0);
    Ok(())
}

/// The milliseconds a tick of the scripts that `pick` sums.
fn script_time(sim: &mut Sim, pick: impl Fn(&Costs) -> Duration) -> Outcome<f64> {
    sim.measure(true);
    games::play(sim, MINUTE / 3)?;
    let costs = sim.costs();
    match pick(&costs) {
        Duration::ZERO => Err("no script was timed".into()),
        time => Ok(time.as_secs_f64() * 1000.0 / costs.ticks as f64),
    }
}

fn longest_stuck() -> Outcome<f64> {
    let (mut view, mut trying, mut longest) = (View::default(), BTreeMap::new(), 0);
    games::play_on_and_on("conquest:main", 60 * MINUTE, 30, |sim, _| {
        sim.view(&mut view);
        let movers = view.entities.iter().filter(|entity| entity.effort > 0.1 && entity.aboard.is_none());
        let since = movers.filter(|entity| entity.kind != EntityKind::Prop).map(|entity| {
            let earlier = trying.get(&entity.id).copied();
            let is_held =
                |&(place, tick): &(_, u64)| entity.position.distance(place) < STUCK_WITHIN && tick < view.tick;
            (entity.id, earlier.filter(is_held).unwrap_or((entity.position, view.tick)))
        });
        trying = since.collect();
        longest = trying.values().fold(longest, |longest, (_, tick)| longest.max(view.tick - tick));
    })?;
    Ok(longest as f64 / f64::from(TICKS_PER_SECOND))
}
