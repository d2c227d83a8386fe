//! The steps of a tick, and the systems in each.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleConfigs, SingleThreadedExecutor};
use bevy::ecs::system::ScheduleSystem;

use crate::world::ActiveSet;

/// The steps of a tick, in order, after scripts have run. Within one, systems run as they were registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The engine gives orders of its own.
    Orders,
    /// Whatever pulls on bodies changes their velocities.
    Forces,
    /// Conditions that last for a time count down.
    Timers,
    /// Orders and gravity become velocities.
    Drive,
    /// Vehicles and loose props move.
    Physics,
    /// Characters move.
    Walk,
    /// What characters have bumped into is known.
    Collisions,
    /// What is on a track or attached to something is carried along.
    Platforms,
    /// Triggers notice what is in them.
    Triggers,
    /// Weapons fire. Scripts hear of it, and of all before it, ahead of the next step.
    Fire,
    /// Shots fly and hit.
    Shots,
    /// What heals with time does so.
    Recover,
    /// The last chance to keep a body active.
    KeepActive,
    /// What has nothing to do leaves the active set.
    Deactivate,
}

impl Step {
    /// Whether it works only on the [`ActiveSet`], and so is skipped while that is empty.
    pub fn needs_active(self) -> bool {
        !matches!(self, Self::Orders | Self::Forces | Self::Timers | Self::Physics | Self::Shots)
    }
}

/// A Bevy schedule for each step that has systems.
pub struct TickSchedule(Vec<(Step, Schedule)>);

impl TickSchedule {
    pub fn new(systems: Vec<(Step, ScheduleConfigs<ScheduleSystem>)>) -> Self {
        let mut chains = BTreeMap::new();
        for (step, system) in systems {
            let chain = match chains.remove(&step) {
                Some(earlier) => (earlier, system).chain(),
                None => system,
            };
            chains.insert(step, chain);
        }
        Self(chains.into_iter().map(|(step, chain)| (step, schedule(chain))).collect())
    }

    pub fn run(&mut self, world: &mut World, steps: impl RangeBounds<Step>) {
        let mut is_idle = world.resource::<ActiveSet>().is_empty();
        for (step, schedule) in self.0.iter_mut().filter(|(step, _)| steps.contains(step)) {
            if !(is_idle && step.needs_active()) {
                let _span = tracing::debug_span!("step", ?step).entered();
                schedule.run(world);
                is_idle = is_idle && world.resource::<ActiveSet>().is_empty();
            }
        }
    }
}

/// Systems that touch the same data in no stated order are an error.
fn schedule(systems: ScheduleConfigs<ScheduleSystem>) -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    schedule.add_systems(systems);
    schedule
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn systems_in_an_ambiguous_order_are_an_error() {
        let build = |systems| schedule(systems).initialize(&mut World::new()).is_ok();
        let pair = || (|_: ResMut<ActiveSet>| {}, |_: Res<ActiveSet>| {});
        assert_eq!([pair().chain(), pair().into_configs()].map(build), [true, false]);
    }
}
