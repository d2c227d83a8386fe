//! Living entities take their new definitions and keep their state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use starloom_kinds::{Effect, EntityId, Id, Kind, Mode, Sound, Weapon};
use starloom_loader::Catalog;
use starloom_pack::{Code, Diagnostic};

use super::entities::entities_with;
use super::placed::AwaitsPack;
use super::{
    Body, Content, Controls, CurrentDefinition, Definition, Dormant, EntityIndex, Event, Events, Identity, Lookup,
    Match, Players, Workload, attachments, behavior_of, lifecycle, placed, seats, weapons,
};
use crate::registry::registry;
use crate::space::Space;

/// Swaps the catalog in, with its mode's gravity, and leaves the entities as they are but for their ids.
pub fn set_catalog(world: &mut World, catalog: Arc<Catalog>, packs_before: impl Iterator<Item = Id>) {
    let has_same_ids = catalog.has_same_ids(&world.resource::<Content>().catalog);
    let mode = catalog.get::<Mode>(world.resource::<Match>().setup.mode).cloned();
    let (has_mode, mode) = (mode.is_some(), mode.unwrap_or_default());
    let mut space = world.resource_mut::<Space>();
    (space.gravity, space.uniform_gravity) = (mode.gravity, mode.uniform_gravity.into());
    let removed_packs = packs_before.filter(|pack| catalog.pack(pack).is_none()).collect();
    world.insert_resource(Content { catalog: catalog.clone(), mode, has_mode, removed_packs });
    if !has_same_ids {
        registry().on_rename.iter().for_each(|hook| hook(world, &catalog));
    }
    registry().on_reload.iter().for_each(|hook| hook(world, &catalog));
    entities_with::<Identity>(world).into_iter().for_each(|entity| look_up_definition(world, entity));
}

fn look_up_definition(world: &mut World, entity: Entity) {
    let current = CurrentDefinition::of(world, world.entity(entity));
    if let Some(mut stored) = world.get_mut(entity) {
        *stored = current;
    }
}

/// Swaps the catalog in, and brings every entity into line with it. Where nothing has changed, this changes nothing.
/// Says whether it has had to look at every entity.
pub fn reload(world: &mut World, catalog: Arc<Catalog>) -> bool {
    let gravity = |world: &World| {
        let space = world.resource::<Space>();
        (space.gravity, space.uniform_gravity, space.lean)
    };
    let gravity_before = gravity(world);
    let before = world.resource::<Content>().catalog.clone();
    if let Some(edited) = catalog.kinds_edited_since(&before).filter(|kinds| !kinds.iter().any(shapes_entities)) {
        world.resource_mut::<Content>().catalog = catalog.clone();
        if !edited.is_empty() {
            registry().on_reload.iter().for_each(|hook| hook(world, &catalog));
            weapons::remount_all(world);
        }
        return false;
    }
    set_catalog(world, catalog.clone(), catalog.packs_maybe_removed_since(&before));
    if gravity(world) != gravity_before {
        lifecycle::wake_all(world);
    }
    update_all(world, &catalog);
    true
}

/// Whether an edit to a kind can change more of an entity than its weapons. A pack's own kinds are `pack:name`.
fn shapes_entities(kind: &&str) -> bool {
    !(kind.contains(':') || [Weapon::NAME, Effect::NAME, Sound::NAME].contains(kind))
}

/// Brings every entity into line with `catalog`, which is already in force.
pub fn update_all(world: &mut World, catalog: &Catalog) {
    let dormant: Vec<_> = world.resource::<EntityIndex>().dormant.keys().copied().collect();
    dormant.into_iter().for_each(|id| revive_if_due(world, id));
    let ids = world.resource::<EntityIndex>().ids();
    ids.iter().for_each(|&id| update_or_make_dormant(world, id, catalog));
    ids.iter().for_each(|&id| attachments::follow_definition(world, id));
    placed::follow_mode(world);
    warn_of_lost_definitions(world, &ids, catalog);
    world.resource_mut::<Content>().removed_packs.clear();
}

/// Likewise for one entity, after a change to what it is or to whether it should be dormant.
pub fn update_one(world: &mut World, id: EntityId) {
    let catalog = world.resource::<Content>().catalog.clone();
    let Some(entity) = world.resource::<EntityIndex>().existing(id) else { return };
    look_up_definition(world, entity);
    revive_if_due(world, id);
    update_or_make_dormant(world, id, &catalog);
    attachments::follow_definition(world, id);
}

/// An entity's definition, unless it should be dormant.
fn definition_in_force(world: &World, id: EntityId) -> CurrentDefinition {
    let entity = world.resource::<EntityIndex>().existing(id).map(|entity| world.entity(entity));
    let is_shown =
        |entity: &EntityRef| !entity.contains::<AwaitsPack>() && !world.resource::<Workload>().hides(*entity);
    entity.filter(is_shown).and_then(|entity| entity.get().cloned()).unwrap_or_default()
}

fn update_or_make_dormant(world: &mut World, id: EntityId, catalog: &Catalog) {
    match definition_in_force(world, id).get() {
        Some(definition) => update(world, id, definition, catalog),
        None => make_dormant(world, id),
    }
}

/// An absent pack is named when a save is opened, but nothing else would tell that an update has dropped a definition.
fn warn_of_lost_definitions(world: &mut World, were_living: &[EntityId], catalog: &Catalog) {
    let mut lost = BTreeMap::<_, usize>::new();
    let dormant = were_living.iter().filter_map(|id| world.resource::<EntityIndex>().dormant.get(id));
    for identity in dormant.filter_map(|&entity| world.get::<Identity>(entity)) {
        if world.definition(identity.id).is_none() {
            *lost.entry((identity.kind.name(), identity.definition)).or_default() += 1;
        }
    }
    for ((kind, id), count) in lost {
        let pack = id.split(':').next().unwrap_or_default();
        if catalog.pack(pack).is_some() {
            let entities = if count == 1 { "1 entity lies".to_owned() } else { format!("{count} entities lie") };
            let warning = Diagnostic::warning(
                Code::LostDefinition,
                format!("there is no {kind} `{id}` now, so {entities} dormant"),
            )
            .with_help("a renamed definition needs its old id under `formerly`")
            .in_pack(pack);
            world.resource_mut::<Events>().push(Event::Warning(warning.into()));
        }
    }
}

fn update(world: &mut World, id: EntityId, definition: Definition, catalog: &Catalog) {
    let properties = |body: &Body| definition.body_properties(body.scale, catalog);
    if world.component::<Body>(id).is_some_and(|body| body.properties != properties(body))
        || has_new_ground(world, id, definition, catalog)
    {
        lifecycle::reshape(world, id, |body| body.properties = properties(body));
    } else if matches!(definition, Definition::Vehicle(_)) && !definition.is_turret() {
        land_on_new_clearance(world, id, definition);
    }
    lifecycle::apply_definition(world, id);
    // The scripts' own reload sees to the trees that they already have.
    let had_behavior = world.component::<Controls>(id).is_some_and(|controls| controls.has_behavior);
    if definition.behavior().is_some() && had_behavior != behavior_of(world, id).is_some() {
        world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
    }
}

fn has_new_ground(world: &World, id: EntityId, definition: Definition, catalog: &Catalog) -> bool {
    let (Definition::Planet(planet), Some(terrain)) = (definition, world.resource::<Space>().planet(id)) else {
        return false;
    };
    !terrain.is_current(planet, catalog)
}

fn land_on_new_clearance(world: &mut World, id: EntityId, definition: Definition) {
    let Some(body) = world.component::<Body>(id).filter(|body| body.is_grounded && !body.is_active) else { return };
    let altitude = world.resource::<Space>().planet_at(body.position).map(|terrain| terrain.altitude(body.position));
    if altitude.is_some_and(|altitude| (altitude - definition.clearance()).abs() > 0.1) {
        lifecycle::reshape(world, id, |_| {});
    }
}

fn make_dormant(world: &mut World, id: EntityId) {
    // A pilot whose ship has gone must be able to play on. One who goes dormant leaves the ship free.
    seats::eject(world, id);
    if let Some(entity) = lifecycle::withdraw(world, id) {
        world.entity_mut(entity).insert(Dormant);
        world.resource_mut::<EntityIndex>().dormant.insert(id, entity);
    }
}

fn revive_if_due(world: &mut World, id: EntityId) {
    if definition_in_force(world, id).get().is_none() {
        return;
    }
    let Some(entity) = world.resource_mut::<EntityIndex>().dormant.remove(&id) else { return };
    world.entity_mut(entity).remove::<(Dormant, Disabled)>();
    // Its player may have been given something else meanwhile.
    if let Some(player) = world.get::<Controls>(entity).and_then(|controls| controls.player)
        && world.resource::<Players>().each.get(&player).is_none_or(|seat| seat.entity != Some(id))
    {
        world.entity_mut(entity).insert(Controls::default());
    }
    lifecycle::enter(world, id, entity);
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
    lifecycle::reshape(world, id, |_| {});
}
