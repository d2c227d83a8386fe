//! The core features of a match, each a file or folder with a `register`. Nothing here calls a script.

mod animation;
mod appearance;
mod attached_effects;
pub mod attachments;
mod autosave;
mod body;
mod camera;
mod carrying;
pub mod commands;
pub mod controls;
mod crashes;
mod crowding;
mod definition;
mod entities;
mod events;
mod flying;
mod galaxy;
mod goals;
pub mod health;
pub mod hud;
pub mod lifecycle;
mod memory;
mod model_nodes;
pub mod modifiers;
mod motion;
mod navigation;
pub mod placed;
pub mod placed_overrides;
mod platforms;
pub mod players;
mod poses;
pub mod reload;
pub mod renames;
pub mod seats;
mod set_by;
mod shots;
mod sounds;
mod spawn_points;
pub mod stats;
mod triggers;
pub mod views;
mod walking;
pub mod weapons;
mod workload;

use std::sync::Arc;

use bevy::ecs::prelude::*;
pub use body::{Body, Frame, apply_impulse};
pub use controls::{Agent, BehaviorOverride, Controls, Stunned, behavior_of};
pub use definition::CurrentDefinition;
pub use entities::{ActiveSet, CROWD, Components, Dormant, EntityIndex, Identity, Lookup, each_mut};
pub use events::{Cues, Damage, Event, EventFields, Events};
pub use health::Health;
pub use lifecycle::GravitySource;
pub use memory::HeldMemory;
pub use players::Players;
use rand::SeedableRng;
use rand_pcg::Pcg32;
pub use renames::Override;
pub use seats::{InVehicle, Piloted, Seat};
use serde::{Deserialize, Serialize};
pub use set_by::SetBy;
pub use shots::{MAX_HITS, MAX_SHOTS, Shot, Shots};
use starloom_kinds::{Id, Mode};
use starloom_loader::Catalog;
pub use starloom_loader::Definition;
pub use starloom_physics::facing;
pub use walking::{Bump, Bumps};
pub use weapons::Trigger;
pub use workload::Workload;

use crate::registry::{SimBuilder, registry};
use crate::{Outcome, Setup, TICKS_PER_SECOND, api};

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / TICKS_PER_SECOND as f32;

/// No match counts ticks, entities or shots up to this, past which Lua's numbers are not exact. A forged save might.
pub const MAX_COUNTER: u64 = 1 << 53;

/// The definitions in force.
#[derive(Resource, Default)]
pub struct Content {
    pub catalog: Arc<Catalog>,
    /// The match's mode, or a plain one while that is dormant.
    pub mode: Arc<Mode>,
    pub has_mode: bool,
    /// While a reload or a load is under way, the packs that it has taken away.
    pub removed_packs: Vec<Id>,
}

/// How the match began, and how far it has come.
#[derive(Resource, Serialize, Deserialize)]
#[serde(default)]
pub struct Match {
    pub setup: Setup,
    pub tick: u64,
    pub outcome: Option<Outcome>,
    /// For the spread of shots and for spawn points. Scripts have streams of their own.
    pub random: Pcg32,
}

impl Match {
    fn new(setup: Setup) -> Self {
        Self { random: Pcg32::seed_from_u64(setup.seed), setup, tick: 0, outcome: None }
    }
}

impl Default for Match {
    fn default() -> Self {
        Self::new(Setup::new(Id::default(), 0))
    }
}

/// Hooks run in this order, and the script reference has its sections in it.
pub fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<Content>();
    sim.derived_resource::<Workload>();
    sim.derived::<crate::sense_log::SenseLog>();
    sim.derived::<api::transaction::Transaction>();
    sim.saved_resource::<Match>("match");
    sim.on_reload(|world, catalog| crate::lobby::follow(&mut world.resource_mut::<Match>().setup, catalog));
    sim.on_load(|world| match world.resource::<Match>().tick {
        ..=MAX_COUNTER => Ok(()),
        _ => Err("it has run for longer than any match can".to_owned()),
    });
    entities::register(sim);
    lifecycle::register(sim);
    events::register(sim);
    memory::register(sim);
    motion::register(sim);
    walking::register(sim);
    api::game::register(sim);
    autosave::register(sim);
    placed::register(sim);
    placed_overrides::register(sim);
    players::register(sim);
    commands::register(sim);
    camera::register(sim);
    api::entity::register(sim);
    controls::register(sim);
    stats::register(sim);
    goals::register(sim);
    seats::register(sim);
    weapons::register(sim);
    api::senses::register(sim);
    api::raycasts::register(sim);
    navigation::register(sim);
    modifiers::register(sim);
    shots::register(sim);
    health::register(sim);
    poses::register(sim);
    attachments::register(sim);
    triggers::register(sim);
    spawn_points::register(sim);
    model_nodes::register(sim);
    platforms::register(sim);
    carrying::register(sim);
    hud::register(sim);
    hud::drawings::register(sim);
    sounds::register(sim);
    appearance::register(sim);
    animation::register(sim);
    attached_effects::register(sim);
    galaxy::register(sim);
    hud::maps::register(sim);
}

/// A world with nothing in it.
pub fn empty(catalog: Arc<Catalog>, setup: Setup) -> World {
    let mut world = registry().empty_world();
    world.insert_resource(Match::new(setup));
    reload::set_catalog(&mut world, catalog, std::iter::empty());
    world
}

/// The nearest whole number of ticks.
pub fn ticks(seconds: f32) -> u64 {
    (seconds * TICKS_PER_SECOND as f32).round() as u64
}
