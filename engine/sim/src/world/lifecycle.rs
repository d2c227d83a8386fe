//! Entities entering and leaving the world.

use std::ops::RangeInclusive;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Id};
use starloom_physics::upright;
use starloom_script::Data;

use super::platforms::Home;
use super::{
    ActiveSet, BehaviorOverride, Body, Components, Content, Controls, CurrentDefinition, Definition, Dormant,
    EntityIndex, Event, Events, Health, HeldMemory, Identity, InVehicle, Lookup, MAX_COUNTER, attachments, carrying,
    facing, platforms, players, seats,
};
use crate::registry::{SimBuilder, registry};
use crate::space::{Space, Terrain};
use crate::{EntityKind, PlayerId, is_in_reach};

/// How many entities one pack may have in a match.
pub const MAX_ENTITIES: usize = 100_000;

/// By how much a prop can be scaled, as in a mode's `placed`.
pub const SCALES: RangeInclusive<f32> = 0.01..=10_000.0;

/// Marks a planet. When one comes, goes or jumps, the ground and gravity change for everything else.
#[derive(Component, Default)]
pub struct GravitySource;

/// What to spawn, and where.
pub struct Spawn {
    pub kind: EntityKind,
    pub definition: Id,
    pub position: Vec3,
    pub forward: Option<Vec3>,
    /// Which way its top points, whatever gravity says.
    pub up: Option<Vec3>,
    pub scale: Vec3,
    pub velocity: Vec3,
    pub team: Option<Id>,
    pub behavior: BehaviorOverride,
    pub spawner: Option<Id>,
    /// The player who asked for it from the palette.
    pub player: Option<PlayerId>,
}

impl Spawn {
    /// Upright, at rest and on no side.
    pub fn at(position: Vec3, kind: EntityKind, definition: Id) -> Self {
        let (forward, up, velocity, team, behavior, spawner, player) = Default::default();
        Self { kind, definition, position, forward, up, scale: Vec3::ONE, velocity, team, behavior, spawner, player }
    }
}

/// Why nothing was spawned.
#[derive(Debug)]
pub enum SpawnError {
    NoDefinition,
    TooMany,
}

pub fn register(sim: &mut SimBuilder) {
    sim.derived::<GravitySource>();
    sim.on_definition(|entity, definition| {
        entity.set_present::<GravitySource>(matches!(definition, Definition::Planet(_)));
    });
    sim.on_load(index_loaded);
    sim.api.event(
        "spawned",
        "entity: Entity, player: number?",
        "Something has been spawned. `player` is who asked for it from the palette.",
    );
}

/// Sorts the entities of a save into living and dormant, and files the living in space and in the active set.
fn index_loaded(world: &mut World) -> Result<(), String> {
    let catalog = world.resource::<Content>().catalog.clone();
    if world.resource::<EntityIndex>().last_id > MAX_COUNTER {
        return Err("it has had more entities than any match can".to_owned());
    }
    for id in world.resource::<EntityIndex>().ids() {
        let index = world.resource::<EntityIndex>();
        let (entity, is_counted) = (index.living[&id], id.0 <= index.last_id);
        let mut parts = world.entity_mut(entity);
        let identity = parts.get::<Identity>().copied().filter(|identity| identity.id == id && is_counted);
        let current = parts.get::<CurrentDefinition>().cloned().unwrap_or_default();
        let (Some(_), Some(mut body)) = (identity, parts.get_mut::<Body>()) else {
            return Err(format!("entity {id} is not whole"));
        };
        repair(&mut body);
        body.properties = current.get().map(|it| it.body_properties(body.scale, &catalog)).unwrap_or_default();
        if parts.contains::<Dormant>() {
            let index = world.resource_mut::<EntityIndex>().into_inner();
            index.living.remove(&id);
            index.dormant.insert(id, entity);
        } else {
            enter(world, id, entity);
        }
    }
    Ok(())
}

/// Puts right whatever play could not have left in a saved body, and on which a search or a step might never end.
fn repair(body: &mut Body) {
    if !body.frame().is_sound() {
        let position = if is_in_reach(body.position) { body.position } else { Vec3::ZERO };
        (body.position, body.rotation) = (position, Quat::IDENTITY);
    }
    if !body.scale.to_array().iter().all(|factor| SCALES.contains(factor)) {
        body.scale = Vec3::ONE;
    }
    for motion in [&mut body.velocity, &mut body.spin] {
        if !motion.abs().cmple(Vec3::splat(1e5)).all() {
            *motion = Vec3::ZERO;
        }
    }
}

pub fn spawn(world: &mut World, spawn: Spawn) -> Result<EntityId, SpawnError> {
    spawn_bare(world, spawn).inspect(|&id| attachments::follow_definition(world, id))
}

/// Spawns an entity without its mounts.
pub fn spawn_bare(world: &mut World, spawn: Spawn) -> Result<EntityId, SpawnError> {
    let catalog = world.resource::<Content>().catalog.clone();
    let current = CurrentDefinition::find(&catalog, spawn.kind, spawn.definition);
    let definition = current.get().ok_or(SpawnError::NoDefinition)?;
    let mut index = world.resource_mut::<EntityIndex>();
    if let Some(pack) = spawn.spawner {
        let count = index.spawned_by.entry(pack).or_default();
        if *count >= MAX_ENTITIES {
            return Err(SpawnError::TooMany);
        }
        *count += 1;
    }
    index.last_id += 1;
    let id = EntityId(index.last_id);

    let current_id = catalog.current_id(spawn.kind.name(), spawn.definition).unwrap_or(spawn.definition);
    let identity = Identity { id, kind: spawn.kind, definition: current_id, team: spawn.team, spawner: spawn.spawner };
    let mut body = Body::new(spawn.position, spawn.scale, definition.body_properties(spawn.scale, &catalog));
    stand(&mut body, definition, spawn.forward, world.resource());
    if let Some(up) = spawn.up {
        let forward = spawn.forward.and_then(Vec3::try_normalize);
        body.rotation = forward.and_then(|forward| pointing(forward, up)).unwrap_or_else(|| upright(body.rotation, up));
    }
    body.push(spawn.velocity * body.properties.mass);
    let entity = world.spawn((identity, body, current)).id();
    enter(world, id, entity);
    if let Some(chosen) = spawn.behavior.unless_empty() {
        world.entity_mut(entity).insert(chosen);
    }
    apply_definition(world, id);
    world.wake(id);
    if world.has::<GravitySource>(id) {
        queue_wake_all(world);
    }
    let mut events = world.resource_mut::<Events>();
    events.push(Event::BehaviorChanged(id));
    let player = spawn.player.map(|player| u32::from(player.0));
    events.notify("spawned", move |event| event.with("entity", id).with("player", player));
    Ok(id)
}

/// Gives a living entity the components that its definition calls for, and brings them into line with it.
pub fn apply_definition(world: &mut World, id: EntityId) {
    let Some(mut entity) = world.living_mut(id) else { return };
    let current = entity.get::<CurrentDefinition>().cloned().unwrap_or_default();
    let Some(definition) = current.get() else { return };
    registry().on_definition.iter().for_each(|hook| hook(&mut entity, definition));
    if registry().always_active.iter().any(|&component| entity.contains_type_id(component)) {
        entity.wake(id);
    }
}

/// Stands a body upright, facing `forward`, and lifts it out of the ground.
fn stand(body: &mut Body, definition: Definition, forward: Option<Vec3>, space: &Space) {
    if let Definition::Planet(_) = definition {
        return;
    }
    body.rotation = heading(body, definition, forward, space);
    let touching = space
        .planet_at(body.position)
        .filter(|terrain| terrain.altitude(body.position) <= definition.clearance() + 0.05);
    body.is_grounded = touching.is_some();
    if let Some(terrain) = touching {
        body.position = terrain.ground_at(body.position) + terrain.up(body.position) * definition.clearance();
    }
}

/// The upright rotation that faces `forward`, or the way that the body does. A ship in space can point any way.
fn heading(body: &Body, definition: Definition, forward: Option<Vec3>, space: &Space) -> Quat {
    let gravity_up = space.up(body.position);
    let up = gravity_up.unwrap_or(body.up());
    match forward.and_then(Vec3::try_normalize) {
        Some(forward) if gravity_up.is_none() && matches!(definition, Definition::Vehicle(_)) => pointing(forward, up),
        forward => forward.and_then(|forward| facing(forward, up)),
    }
    .unwrap_or_else(|| upright(body.rotation, up))
}

/// Turns an entity at once, and leaves it moving. Only a character must stay upright.
pub fn face(world: &mut World, id: EntityId, forward: Vec3) {
    let Some((definition, body)) = world.definition(id).zip(world.component::<Body>(id)) else { return };
    let space = world.resource::<Space>();
    let rotation = match definition {
        Definition::Character(_) => heading(body, definition, Some(forward), space),
        _ => pointing(forward, space.up(body.position).unwrap_or(body.up())).unwrap_or(body.rotation),
    };
    reshape(world, id, |body| body.rotation = rotation);
}

/// The rotation that faces exactly `forward`, with its top as near to `up` as that allows.
fn pointing(forward: Vec3, up: Vec3) -> Option<Quat> {
    facing(forward, up.reject_from_normalized(forward).normalize_or(forward.any_orthonormal_vector()))
}

/// Moves an entity at once, and stops it.
pub fn teleport(world: &mut World, id: EntityId, position: Vec3, forward: Option<Vec3>) {
    let Some((definition, mut body)) = world.definition(id).zip(world.component::<Body>(id).cloned()) else { return };
    (body.position, body.velocity, body.spin, body.is_still) = (position, Vec3::ZERO, Vec3::ZERO, false);
    stand(&mut body, definition, forward, world.resource());
    reshape(world, id, |old| *old = Body { is_active: old.is_active, ..body });
    // A player's orders were given for the old view, and would turn them back to it before their window has followed.
    if let Some(controls) = world.component_mut::<Controls>(id).filter(|it| it.player.is_some() && forward.is_some()) {
        (controls.orders.aim, controls.orders.movement) = (None, Vec3::ZERO);
    }
}

/// Changes a body in a way that its rigid body cannot follow, and so makes that anew.
pub fn reshape(world: &mut World, id: EntityId, change: impl FnOnce(&mut Body)) {
    let Some(body) = world.component_mut::<Body>(id) else { return };
    let before = (body.frame(), body.scale);
    change(body);
    body.is_still = false;
    let (frame, has_moved) = (body.frame(), (body.frame(), body.scale) != before);
    world.resource_mut::<Space>().drop_rigid_body(id);
    if has_moved {
        if let Some(Home(home)) = world.component_mut(id) {
            *home = frame;
        }
        platforms::carry_attachments(world, id, true);
    }
    update_space(world, id);
    world.wake(id);
    if world.has::<GravitySource>(id) {
        queue_wake_all(world);
    }
}

/// Starts the physics afresh from poses and velocities, as a save with no snapshot of it does.
pub fn rebuild_physics(world: &mut World) {
    world.resource_mut::<Space>().clear_rigid_bodies();
    for id in world.resource::<EntityIndex>().ids() {
        reshape(world, id, |_| {});
    }
}

/// If Rapier has given up, makes its bodies again from their poses and velocities, and says why it did.
pub fn mend_physics(world: &mut World) -> Option<String> {
    let why = world.resource_mut::<Space>().take_failure()?;
    wake_all(world);
    Some(why)
}

/// Has [`wake_all`] run once, however many planets change meanwhile.
pub fn queue_wake_all(world: &mut World) {
    if !std::mem::replace(&mut world.resource_mut::<ActiveSet>().is_wake_all_queued, true) {
        world.resource_mut::<Events>().push(Event::Deferred(|world| {
            world.resource_mut::<ActiveSet>().is_wake_all_queued = false;
            wake_all(world);
        }));
    }
}

/// Counts an entity among the living, as it is.
pub fn enter(world: &mut World, id: EntityId, entity: Entity) {
    world.resource_mut::<EntityIndex>().living.insert(id, entity);
    update_space(world, id);
    if world.get_mut::<Body>(entity).is_some_and(|mut body| std::mem::take(&mut body.is_active)) {
        world.wake(id);
    }
}

/// Takes an entity from among the living, with its components as they are.
pub fn withdraw(world: &mut World, id: EntityId) -> Option<Entity> {
    let entity = world.resource_mut::<EntityIndex>().living.remove(&id)?;

    update_space(world, id);
    if world.entity(entity).contains::<GravitySource>() {
        queue_wake_all(world);
    }
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
    Some(entity)
}

/// Removes an entity for good, with whatever is fixed to it. Scripts hear `last_event` while its memory can still be
/// read.
pub fn despawn(world: &mut World, id: EntityId, last_event: Option<Event>) {
    carrying::let_go(world, id);
    attachments::fixed_to(world, id).into_iter().for_each(|(child, _)| despawn(world, child, None));
    seats::eject(world, id);
    players::release(world, id);
    let Some(entity) = withdraw(world, id).or_else(|| world.resource_mut::<EntityIndex>().dormant.remove(&id)) else {
        return;
    };
    let spawner = world.get::<Identity>(entity).and_then(|identity| identity.spawner);
    let mut index = world.resource_mut::<EntityIndex>();
    if let Some(count) = spawner.and_then(|pack| index.spawned_by.get_mut(&pack)) {
        *count -= 1;
    }
    index.departed.insert(id, entity);
    let mut events = world.resource_mut::<Events>();
    last_event.into_iter().chain([Event::Gone(id)]).for_each(|event| events.push(event));
}

/// Drops a departed entity, and gives the fields that scripts can still read of it.
pub fn drop_departed(world: &mut World, id: EntityId) -> Option<Data> {
    let entity = world.resource_mut::<EntityIndex>().departed.remove(&id)?;
    let identity = world.get::<Identity>(entity)?;
    let last = Data::table()
        .with("kind", identity.kind.name())
        .with("definition", identity.definition)
        .with("team", identity.team)
        .with("position", world.get::<Body>(entity)?.position)
        .with("health", 0)
        .with("max_health", world.get::<Health>(entity).map_or(0.0, |health| health.max_health));
    world.despawn(entity);
    world.resource_mut::<HeldMemory>().forget(id);
    Some(last)
}

/// Brings [`Space`] up to date with one entity.
fn update_space(world: &mut World, id: EntityId) {
    let Some((body, Definition::Planet(planet))) = world.component::<Body>(id).zip(world.definition(id)) else {
        world.resource_mut::<Space>().remove(id);
        return update_collider(world, id);
    };
    let terrain = Terrain::new(id, body.position, planet.clone(), &*world.resource::<Content>().catalog);
    world.resource_mut::<Space>().set_planet(terrain);
}

/// Brings an entity's collision object up to date. Planets and passengers have none.
pub fn update_collider(world: &mut World, id: EntityId) {
    let Some(entity) = world.living(id) else { return };
    let Some((identity, body)) = entity.get::<Identity>().zip(entity.get::<Body>()) else { return };
    if !matches!(entity.get(), Some(CurrentDefinition::Planet(_))) {
        let (object, is_in_vehicle) = (body.collision_object(identity), entity.contains::<InVehicle>());
        let mut space = world.resource_mut::<Space>();
        if is_in_vehicle { space.remove(id) } else { space.set(object) }
    }
}

/// Has everything look again at what it stands on, because the ground or gravity has changed.
pub fn wake_all(world: &mut World) {
    // A sleeping prop would otherwise stay on the slab of the hill that was.
    world.resource_mut::<Space>().reset_rigid_bodies();
    for id in world.resource::<EntityIndex>().ids() {
        if let Some(body) = world.component_mut::<Body>(id) {
            body.is_still = false;
        }
        world.wake(id);
    }
}
