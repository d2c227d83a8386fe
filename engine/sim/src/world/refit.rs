//! Living things take their new definitions and keep their state.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_kinds::{EntityId, Mode};
use starloom_loader::Catalog;

use super::{
    Body, Content, Controls, Definition, Event, Events, Lookup, Match, Roster, Seat, Thing, Workload, behavior_of,
    extras, life, mounts, placed, renames, ride, seats,
};
use crate::space::Space;

/// Swaps the catalog in, with its mode's gravity, and leaves the things as they are.
pub fn adopt(world: &mut World, catalog: Arc<Catalog>) {
    let mode = catalog.get::<Mode>(world.resource::<Match>().setup.mode).cloned();
    let (has_mode, mode) = (mode.is_some(), mode.unwrap_or_default());
    let mut space = world.resource_mut::<Space>();
    (space.gravity, space.uniform_gravity) = (mode.gravity, mode.uniform_gravity.into());
    world.insert_resource(Content { catalog, mode, has_mode });
    super::stars::refresh(world);
    ride::feel(world);
}

/// Swaps the catalog in, and fits every thing to it. Where nothing has changed, this changes nothing.
pub fn refit(world: &mut World, catalog: Arc<Catalog>) {
    let gravity = |world: &World| {
        let space = world.resource::<Space>();
        (space.gravity, space.uniform_gravity, space.lean)
    };
    let gravity_before = gravity(world);
    adopt(world, catalog.clone());
    if gravity(world) != gravity_before {
        life::rouse_all(world);
    }
    fit_all(world, &catalog);
}

/// Fits every thing to `catalog`, which is already in force.
pub fn fit_all(world: &mut World, catalog: &Catalog) {
    renames::follow_in_match(world, catalog);
    let (dormant, workload) = (&world.resource::<Roster>().dormant, world.resource::<Workload>());
    let returning: Vec<EntityId> = dormant
        .values()
        .filter(|parts| Definition::of(catalog, &parts.thing).is_some())
        .filter(|parts| !workload.hides(&parts.thing, &parts.controls, &parts.seat))
        .map(|parts| parts.thing.id)
        .collect();
    returning.into_iter().for_each(|id| revive(world, id));
    let ids = world.resource::<Roster>().ids();
    for &id in &ids {
        match world.part::<Thing>(id).and_then(|thing| Definition::of(catalog, thing)) {
            Some(definition) if !is_hidden(world, id) => fit(world, id, definition, catalog),
            _ => make_dormant(world, id),
        }
    }
    ids.into_iter().for_each(|id| mounts::follow_definition(world, id));
    placed::follow_mode(world);
}

fn is_hidden(world: &World, id: EntityId) -> bool {
    let workload = world.resource::<Workload>();
    let hides = || Some(workload.hides(world.part(id)?, world.part(id)?, world.part(id)?));
    !workload.suspended.is_empty() && hides() == Some(true)
}

fn fit(world: &mut World, id: EntityId, definition: Definition, catalog: &Catalog) {
    renames::follow_in_entity(world, id, catalog);
    if world.part::<Body>(id).is_some_and(|body| body.build != definition.build(body.scale))
        || has_new_ground(world, id, definition, catalog)
    {
        life::reshape(world, id, |body| body.build = definition.build(body.scale));
    } else if matches!(definition, Definition::Vehicle(_)) && !definition.is_turret() {
        settle_on_new_clearance(world, id, definition);
    }
    extras::fit(world, id);
    // The scripts' own reload sees to the minds that they already have.
    let had_mind = world.part::<Controls>(id).is_some_and(|controls| controls.has_mind);
    if definition.mind().is_some() && had_mind != behavior_of(world, id).is_some() {
        world.resource_mut::<Events>().push(Event::MindChanged(id));
    }
}

fn has_new_ground(world: &World, id: EntityId, definition: Definition, catalog: &Catalog) -> bool {
    let (Definition::Planet(planet), Some(globe)) = (definition, world.resource::<Space>().globe(id)) else {
        return false;
    };
    !globe.is_current(planet, catalog)
}

fn settle_on_new_clearance(world: &mut World, id: EntityId, definition: Definition) {
    let Some(body) = world.part::<Body>(id).filter(|body| body.is_grounded && !body.is_busy) else { return };
    let altitude = world.resource::<Space>().globe_at(body.position).map(|globe| globe.altitude(body.position));
    if altitude.is_some_and(|altitude| (altitude - definition.clearance()).abs() > 0.1) {
        life::reshape(world, id, |_| {});
    }
}

fn make_dormant(world: &mut World, id: EntityId) {
    // A pilot whose ship has gone must be able to play on. One who goes dormant leaves the ship free.
    if world.part::<Seat>(id).is_some_and(|seat| seat.aboard.is_some() || seat.pilot.is_some()) {
        seats::part_company(world, id);
    }
    if let Some(parts) = life::withdraw(world, id) {
        world.resource_mut::<Roster>().dormant.insert(id, parts);
    }
}

fn revive(world: &mut World, id: EntityId) {
    let Some(mut parts) = world.resource_mut::<Roster>().dormant.remove(&id) else { return };
    // Its player may have been given something else meanwhile.
    let players = &world.resource::<super::Players>().each;
    let is_still_theirs =
        parts.controls.player.is_some_and(|player| players.get(&player).is_some_and(|seat| seat.entity == Some(id)));
    if !is_still_theirs && parts.controls.player.is_some() {
        parts.controls = Controls::default();
    }
    life::enter(world, parts);
    world.resource_mut::<Events>().push(Event::MindChanged(id));
    life::reshape(world, id, |_| {});
}
