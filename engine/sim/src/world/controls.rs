//! Who gives an entity its orders: a person, a behavior tree or nobody.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Behavior, EntityId, Id};
use starloom_script::{Call, Data};

use super::placed_overrides::PlacedBy;
use super::renames::rename;
use super::{
    Body, Components, Content, Cues, CurrentDefinition, Definition, EntityIndex, Event, Events, HeldMemory, Identity,
    InVehicle, Lookup, Piloted, each_mut,
};
use crate::api::entity::MOVE_COST;
use crate::api::{ScriptHost, allow_event, game, living};
use crate::registry::SimBuilder;
use crate::{Orders, PlayerId};

/// The orders in force, and the person who gives them, if one does.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Controls {
    pub orders: Orders,
    pub player: Option<PlayerId>,
    /// Whether a tree gives them.
    pub has_behavior: bool,
}

/// Marks an entity that a person or a behavior tree can play.
#[derive(Component, Default)]
pub struct Agent;

/// Marks an entity that heeds no orders and fires no weapon. Whatever stuns it keeps this in step with its own state.
#[derive(Component, Default)]
pub struct Stunned;

/// What a script has chosen in place of the definition's behavior and its parameters.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct BehaviorOverride {
    pub behavior: Option<Id>,
    pub params: Option<Box<Data>>,
}

impl BehaviorOverride {
    pub fn unless_empty(self) -> Option<Self> {
        if self.behavior.is_none() && self.params.is_none() { None } else { Some(self) }
    }

    /// The bytes of its params, which the scripts hold twice more.
    pub fn memory(&self) -> usize {
        self.params.as_ref().map_or(0, |params| 3 * params.memory())
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Controls>("controls");
    sim.saved_component::<BehaviorOverride>("behavior");
    sim.derived::<Agent>();
    sim.derived::<Stunned>();
    sim.on_definition(|entity, definition| {
        if definition.behavior().is_none() {
            entity.set_present::<Agent>(false);
        } else if !entity.contains::<Agent>() {
            entity.insert_if_new((Agent, Controls::default()));
        }
    });
    sim.on_rename(|world, catalog| {
        each_mut(world, |chosen: &mut BehaviorOverride| {
            chosen.behavior.iter_mut().for_each(|id| rename(catalog, "behavior", id));
        });
    });
    sim.on_load(|world| {
        each_mut(world, |Controls { orders, .. }: &mut Controls| {
            if !orders.movement.is_finite() || orders.aim.is_some_and(|aim| !aim.is_finite()) {
                *orders = Orders::default();
            }
        });
        Ok(())
    });
    sim.api.section("Entities");
    sim.api.entity_field("player", "number?", "The person who plays it.", |world: &ScriptHost, id| {
        Ok(world.last_known::<Controls>(id).and_then(|controls| controls.player).map(|player| u32::from(player.0)))
    });
    sim.api.entity_field("behavior", "string?", "The behavior that is playing it.", |world: &ScriptHost, id| {
        Ok(behavior_of(world, id))
    });
    sim.api.entity_method(
        "set_behavior",
        "(id: string?, params: { [string]: any }?): ()",
        "Gives it another tree, once the running script has returned. With nil it goes back to its definition's.",
        |world: &mut ScriptHost, call: &Call, id, (behavior, params): (Option<String>, Data)| {
            allow_event(world, call)?;
            call.bill(MOVE_COST);
            let chosen = game::behavior_override(world, call, living::<Identity>(world, id)?.kind, behavior, params)?;
            let old = world.component(id).map_or(0, BehaviorOverride::memory);
            world.resource_mut::<HeldMemory>().replace_on(id, call.payer(), old, chosen.memory())?;
            world.set_component(id, chosen.unless_empty());
            world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
            Ok(())
        },
    );
}

/// The behavior that should be playing `id`. There is none while a person plays it or a pilot flies it.
pub fn behavior_of(world: &World, id: EntityId) -> Option<Id> {
    let entity = world.living(id)?;
    if entity.get::<Controls>()?.player.is_some() || entity.contains::<Piloted>() {
        return None;
    }
    let exists = |&behavior: &Id| world.resource::<Content>().catalog.get::<Behavior>(behavior).is_some();
    let (defined, _) = entity.get::<CurrentDefinition>()?.get()?.behavior()?;
    let chosen = entity.get::<BehaviorOverride>().and_then(|chosen| chosen.behavior);
    let placed = || entity.get::<PlacedBy>()?.entry(world)?.behavior;
    chosen.filter(exists).or_else(|| placed().or(defined).map(|behavior| behavior.id))
}

/// The orders that move `entity`: its pilot's, if it has one.
pub fn orders_for(entity: Entity, piloted: Option<&Piloted>, index: &EntityIndex, all: &Query<&Controls>) -> Orders {
    let giver = piloted.and_then(|piloted| index.living.get(&piloted.pilot).copied()).unwrap_or(entity);
    all.get(giver).map(|controls| controls.orders).unwrap_or_default()
}

/// Changes an entity's orders. Keyboards and trees both come through here.
pub fn order(world: &mut World, id: EntityId, change: impl FnOnce(&mut Orders)) {
    let Some(mut entity) = world.living_mut(id) else { return };
    let Some(mut controls) = entity.get_mut::<Controls>() else {
        // A prop that has been given a weapon can be told to fire it.
        entity.insert(Controls::default());
        return order(world, id, change);
    };
    let was_jumping = controls.orders.jump;
    change(&mut controls.orders);
    let starts_jump = controls.orders.jump && !was_jumping;
    if let Some(&InVehicle(vehicle)) = entity.get() {
        return world.wake(vehicle);
    }
    entity.wake(id);
    if starts_jump {
        cue_jump(world, id);
    }
}

fn cue_jump(world: &mut World, id: EntityId) {
    let standing = world.component::<Body>(id).filter(|body| body.is_grounded);
    if let Some((body, Definition::Character(character))) = standing.zip(world.definition(id)) {
        let (sound, position) = (character.jump_sound, body.position);
        world.resource_mut::<Cues>().sound(sound, position);
    }
}

/// Stops an entity whose behavior has been taken from it, so that its last orders do not stand for ever.
pub fn stop_if_uncontrolled(world: &mut World, id: EntityId) {
    let has_behavior = behavior_of(world, id).is_some();
    if let Some(controls) = world.component_mut::<Controls>(id).filter(|controls| controls.has_behavior != has_behavior)
    {
        controls.has_behavior = has_behavior;
        if !has_behavior && controls.player.is_none() {
            controls.orders = Orders::default();
        }
    }
}
