//! The Bevy world of a match, and the schedule that moves it on by one tick. Nothing here calls a script.

pub mod aiming;
pub mod arms;
mod body;
mod contacts;
mod conveying;
mod crashes;
pub mod damage;
mod definition;
mod events;
pub mod extras;
mod flying;
pub mod goals;
mod grapple;
pub mod life;
pub mod look;
pub mod memory;
mod motion;
mod mounts;
mod physics;
pub mod placed;
pub mod players;
pub mod refit;
mod renames;
pub mod ride;
pub mod seats;
mod shots;
pub mod spawn_points;
pub mod stars;
mod things;
pub mod triggers;
mod walking;
mod workload;

use std::sync::Arc;

pub use arms::{Arms, Trigger};
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};
pub use body::{Body, Build, facing};
pub use damage::Health;
pub use definition::Definition;
pub use events::{Cues, Damage, Event, Events};
pub use extras::{Extras, Factors, Frame};
pub use memory::HeldMemory;
pub use physics::Physics;
pub use players::{Player, Players};
use rand::SeedableRng;
use rand_pcg::Pcg32;
pub use shots::{MAX_HITS, MAX_SHOTS, Nose, Shot, Shots};
use starloom_kinds::{Id, Mode};
use starloom_loader::Catalog;
pub use things::{Busy, CROWD, Controls, Lookup, Mind, Parts, Roster, Seat, Stats, Thing, behavior_of};
pub use workload::Workload;

use crate::space::Space;
use crate::{Outcome, Setup, TICKS_PER_SECOND};

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// The definitions in force.
#[derive(Resource)]
pub struct Content {
    pub catalog: Arc<Catalog>,
    /// The match's mode, or a plain one while that is dormant.
    pub mode: Arc<Mode>,
    pub has_mode: bool,
}

/// The state that belongs to no one thing.
#[derive(Resource)]
pub struct Match {
    pub setup: Setup,
    pub tick: u64,
    pub outcome: Option<Outcome>,
    /// What a script has chosen in place of the mode's music; `Some(None)` is silence.
    pub music: Option<Option<Id>>,
    /// What a script has chosen in place of the mode's galaxy.
    pub galaxy: Option<Id>,
    pub ride: ride::Ride,
    /// For the spread of shots and for spawn points. Scripts have streams of their own.
    pub random: Pcg32,
}

/// A world with nothing in it.
pub fn empty(catalog: Arc<Catalog>, setup: Setup) -> World {
    let mut world = World::new();
    world.insert_resource(Content { catalog: catalog.clone(), mode: Arc::default(), has_mode: false });
    let random = Pcg32::seed_from_u64(setup.seed);
    let ride = ride::Ride::default();
    world.insert_resource(Match { setup, tick: 0, outcome: None, music: None, galaxy: None, ride, random });
    world.init_resource::<Roster>();
    world.init_resource::<Busy>();
    world.init_resource::<Space>();
    world.init_resource::<Physics>();
    world.init_resource::<Shots>();
    world.init_resource::<Players>();
    world.init_resource::<placed::Placed>();
    world.init_resource::<Events>();
    world.init_resource::<Cues>();
    world.init_resource::<HeldMemory>();
    world.init_resource::<Workload>();
    world.init_resource::<goals::Goals>();
    world.init_resource::<stars::Stars>();
    refit::adopt(&mut world, catalog);
    world
}

/// The stages of a tick, after the scripts have given their orders.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Stage {
    Move,
    Fight,
    Rest,
}

/// The systems of one tick. Any two whose order could matter and is not stated are an error.
pub fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.set_executor(SingleThreadedExecutor::default());
    schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    schedule.configure_sets((Stage::Move, Stage::Fight, Stage::Rest).chain()).add_systems((
        (
            ride::advance,
            grapple::reel,
            motion::drive,
            contacts::choose_rigid_bodies,
            motion::step_physics,
            motion::settle,
            conveying::convey,
            triggers::watch,
        )
            .chain()
            .in_set(Stage::Move),
        (arms::fire, shots::drop_excess, shots::fly, damage::recharge_shields).chain().in_set(Stage::Fight),
        motion::let_idle_things_rest.in_set(Stage::Rest),
    ));
    schedule
}

/// The nearest whole number of ticks.
pub fn ticks(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_systems_have_an_ambiguous_order() {
        let mut world = empty(Arc::default(), Setup::new("t:m".into(), 0));
        let mut schedule = schedule();
        schedule.initialize(&mut world).unwrap();
        assert!(schedule.graph().conflicting_systems().is_empty());
    }
}
