//! Proves that a save holds all of a match, by running a copy that is saved, restored and reloaded again and again.

use std::fmt;

use serde::Serialize;

use starloom_kinds::EntityId;
use starloom_pack::Error;

use crate::save::REPLAY_TIME_LIMIT;
use crate::{Report, Sim};

/// Ticks between two restorations. A prime, so that it keeps in step with no timer.
const INTERVAL: u64 = 23;

/// A second copy of a match, which is disturbed while the first is not.
pub struct SyncTest {
    sim: Sim,
}

/// The first place in which a match and its copy differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divergence {
    /// When.
    pub tick: u64,
    /// The pack whose state it is, if it is a script's.
    pub pack: Option<String>,
    /// The entity whose state it is, if it is one's.
    pub entity: Option<EntityId>,
    /// What differs.
    pub field: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "at tick {}, `{}`", self.tick, self.field)?;
        self.entity.map_or(Ok(()), |entity| write!(out, " of entity {entity}"))?;
        self.pack.as_ref().map_or(Ok(()), |pack| write!(out, " in pack {pack}"))
    }
}

impl SyncTest {
    /// A copy of `original` as it is now.
    pub fn of(original: &mut Sim) -> Result<Self, Error> {
        let mut sim = Sim::load(original.catalog(), &original.save()?.reencoded()?)?;
        sim.scripts.set_time_limit(REPLAY_TIME_LIMIT);
        sim.reload(original.catalog());
        Ok(Self { sim })
    }

    /// The copy's match, to be given every command and reload that the original gets.
    pub fn sim(&mut self) -> &mut Sim {
        &mut self.sim
    }

    /// Follows `original` through the tick that it has just run, in which it made `reports`, and compares the two.
    pub fn follow(&mut self, original: &mut Sim, reports: &[Report]) -> Result<Option<Divergence>, Error> {
        original.stops.iter().for_each(|&stop| self.sim.scripts.expect_stop(stop));
        self.sim.take_reports();
        self.sim.step();
        let divergence = self.compare(original, reports);
        if divergence.is_none() && self.sim.tick().is_multiple_of(INTERVAL) {
            *self = Self::of(&mut self.sim)?;
        }
        Ok(divergence)
    }

    fn compare(&mut self, original: &mut Sim, reports: &[Report]) -> Option<Divergence> {
        let tick = original.tick();
        let ((world, scripts), (copy_world, copy_scripts)) = (original.state(), self.sim.state());
        let copy_reports = self.sim.take_reports();
        if let Some(found) = scripts.difference(&copy_scripts) {
            return Some(Divergence { tick, pack: found.pack, entity: found.entity, field: found.field });
        }
        if let Some((entity, field)) = world.difference(&copy_world) {
            return Some(Divergence { tick, pack: None, entity, field });
        }
        let (said, copy_said) = (logs(reports), logs(&copy_reports));
        let line = (0..said.len().max(copy_said.len())).find(|&line| said.get(line) != copy_said.get(line))?;
        let pack = said.get(line).or(copy_said.get(line)).map(|(pack, _)| pack.to_string());
        Some(Divergence { tick, pack, entity: None, field: "log".to_owned() })
    }
}

fn logs(reports: &[Report]) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    for report in reports {
        if let Report::Log { pack, message, .. } = report {
            lines.push((pack.as_str(), message.as_str()));
        }
    }
    lines
}
