//! The one list of what a match is made of.
//!
//! Each feature has a `register` function that tells a [`SimBuilder`] of its state, systems and Lua methods. Saves,
//! hashes, snapshots and the sync test all walk the resulting [`Registry`], so none of them can forget a component.

mod inspect;
mod schedule;
mod state;
mod table;

use std::any::{TypeId, type_name};
use std::collections::BTreeSet;
use std::sync::LazyLock;

use bevy::ecs::prelude::*;
use bevy::ecs::schedule::ScheduleConfigs;
use bevy::ecs::system::ScheduleSystem;
pub use schedule::{Step, TickSchedule};
use serde::Serialize;
use serde::de::DeserializeOwned;
use starloom_kinds::EntityId;
use starloom_loader::Catalog;
use starloom_script::Api;
pub use state::WorldState;
use table::Table;

use crate::world::{Body, Damage, Definition};
use crate::{EntityView, PlayerView, ScriptHost, View};

/// What the features have declared. The lists of functions are hooks, which run as they were registered.
#[derive(Default)]
pub struct Registry {
    /// The type names of all components and resources.
    pub declared: BTreeSet<&'static str>,
    tables: Vec<Table>,
    resources: Vec<fn(&mut World)>,
    /// The components whose entities never leave the active set.
    pub always_active: Vec<TypeId>,
    pub on_definition: Vec<fn(&mut EntityWorldMut, Definition)>,
    pub on_rename: Vec<fn(&mut World, &Catalog)>,
    pub on_reload: Vec<fn(&mut World, &Catalog)>,
    pub on_load: Vec<fn(&mut World) -> Result<(), String>>,
    pub on_push: Vec<fn(&mut World, EntityId, f32)>,
    pub on_damage: Vec<fn(&World, &mut Damage)>,
    pub entity_views: Vec<fn(&World, EntityRef, &mut EntityView)>,
    pub match_views: Vec<fn(&World, &mut View)>,
    pub player_views: Vec<fn(&World, &mut PlayerView)>,
}

/// It is the same for every match, on every thread.
pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| SimBuilder::with_all_features().registry);
    &REGISTRY
}

impl Registry {
    /// A world with no entities, and every resource at its default.
    pub fn empty_world(&self) -> World {
        let mut world = World::new();
        self.resources.iter().for_each(|insert| insert(&mut world));
        world
    }
}

/// What a feature's `register` is given.
#[derive(Default)]
pub struct SimBuilder {
    /// Each declaration on this yields a Lua binding or event, its Luau type and its entry in the reference.
    pub api: Api<ScriptHost>,
    registry: Registry,
    systems: Vec<(Step, ScheduleConfigs<ScheduleSystem>)>,
}

impl SimBuilder {
    pub fn with_all_features() -> Self {
        let mut sim = Self::default();
        crate::world::register(&mut sim);
        crate::mechanisms::register(&mut sim);
        sim
    }

    /// Declares a component that saves hold under `name`. That name and its fields' are then part of the file format,
    /// so a new field needs `#[serde(default)]`, and a renamed one `#[serde(alias)]`.
    pub fn saved_component<C: Component + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.derived::<C>();
        self.add_table(Table::of_component::<C>(name));
    }

    /// Likewise for a resource, which a new match has at its default.
    pub fn saved_resource<R: Resource + Default + Serialize + DeserializeOwned>(&mut self, name: &'static str) {
        self.derived_resource::<R>();
        self.add_table(Table::of_resource::<R>(name));
    }

    fn add_table(&mut self, table: Table) {
        assert!(self.registry.tables.iter().all(|other| other.name != table.name), "`{}` is taken", table.name);
        self.registry.tables.push(table);
    }

    /// Declares a component or resource that is not saved: it follows from what is, or has no effect on the match.
    pub fn derived<T: Component>(&mut self) {
        assert!(self.registry.declared.insert(type_name::<T>()), "{} is declared twice", type_name::<T>());
    }

    /// Likewise for a resource that every match has.
    pub fn derived_resource<R: Resource + Default>(&mut self) {
        self.derived::<R>();
        self.registry.resources.push(|world| world.insert_resource(R::default()));
    }

    /// Keeps each entity that has this component in the active set. A system can instead call [`Body::keep_active`].
    pub fn always_active<C: Component>(&mut self) {
        self.registry.always_active.push(TypeId::of::<C>());
        self.system(Step::KeepActive, |mut bodies: Query<&mut Body, With<C>>| {
            bodies.iter_mut().for_each(|mut body| body.keep_active());
        });
    }

    /// Runs a Bevy system in each tick, unless its step [needs active entities](Step::needs_active) and there are none.
    pub fn system<M>(&mut self, step: Step, system: impl IntoScheduleConfigs<ScheduleSystem, M>) {
        self.systems.push((step, system.into_configs().chain()));
    }

    /// Gives an entity the components that its definition calls for: when it spawns, and at each reload and load. Where
    /// the definition has not changed, it must change nothing.
    pub fn on_definition(&mut self, hook: fn(&mut EntityWorldMut, Definition)) {
        self.registry.on_definition.push(hook);
    }

    /// Brings stored ids up to date, whenever a catalog is taken up in which a pack or definition may have been renamed.
    pub fn on_rename(&mut self, hook: fn(&mut World, &Catalog)) {
        self.registry.on_rename.push(hook);
    }

    /// Runs whenever a catalog is taken up, after renames and before any entity follows it.
    pub fn on_reload(&mut self, hook: fn(&mut World, &Catalog)) {
        self.registry.on_reload.push(hook);
    }

    /// Works out derived state after a load, or says why the save makes no sense.
    pub fn on_load(&mut self, hook: fn(&mut World) -> Result<(), String>) {
        self.registry.on_load.push(hook);
    }

    /// Hears by how much a shot or a script has just changed an entity's speed.
    pub fn on_push(&mut self, hook: fn(&mut World, EntityId, f32)) {
        self.registry.on_push.push(hook);
    }

    /// May change damage before scripts hear of it.
    pub fn on_damage(&mut self, hook: fn(&World, &mut Damage)) {
        self.registry.on_damage.push(hook);
    }

    /// Fills in a feature's part of an entity's view.
    pub fn entity_view(&mut self, hook: fn(&World, EntityRef, &mut EntityView)) {
        self.registry.entity_views.push(hook);
    }

    /// Fills in its part of the match's view.
    pub fn match_view(&mut self, hook: fn(&World, &mut View)) {
        self.registry.match_views.push(hook);
    }

    /// Fills in its part of a player's view.
    pub fn player_view(&mut self, hook: fn(&World, &mut PlayerView)) {
        self.registry.player_views.push(hook);
    }

    /// The Lua API, and the systems of one tick.
    pub fn finish(self) -> (Api<ScriptHost>, TickSchedule) {
        (self.api, TickSchedule::new(self.systems))
    }
}
