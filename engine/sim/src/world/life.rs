//! Things entering and leaving the world.

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Id};

use super::body::upright;
use super::{
    Body, Content, Controls, Definition, Event, Events, Extras, Lookup, Mind, Parts, Physics, Roster, Seat, Thing,
    conveying, extras, facing, mounts, players, seats,
};
use crate::space::{Globe, Space};
use crate::{PlayerId, ThingKind};

/// How many things one pack may have in a match.
pub const MOST_THINGS: usize = 100_000;

/// What to spawn, and where.
pub struct Spawn {
    pub kind: ThingKind,
    pub definition: Id,
    pub position: Vec3,
    pub forward: Option<Vec3>,
    /// Which way its top points, whatever gravity says.
    pub up: Option<Vec3>,
    pub scale: Vec3,
    pub velocity: Vec3,
    pub team: Option<Id>,
    pub mind: Mind,
    pub spawner: Option<Id>,
    /// The player who asked for it from the palette.
    pub player: Option<PlayerId>,
}

impl Spawn {
    /// Upright, at rest and on no side.
    pub fn at(position: Vec3, kind: ThingKind, definition: Id) -> Self {
        let (forward, up, velocity, team, mind, spawner, player) = Default::default();
        Self { kind, definition, position, forward, up, scale: Vec3::ONE, velocity, team, mind, spawner, player }
    }
}

/// Why nothing was spawned.
#[derive(Debug)]
pub enum Refusal {
    NoDefinition,
    TooMany,
}

pub fn spawn(world: &mut World, spawn: Spawn) -> Result<EntityId, Refusal> {
    spawn_bare(world, spawn).inspect(|&id| mounts::follow_definition(world, id))
}

/// Spawns a thing without its mounts.
pub fn spawn_bare(world: &mut World, spawn: Spawn) -> Result<EntityId, Refusal> {
    let catalog = world.resource::<Content>().catalog.clone();
    let definition = Definition::find(&catalog, spawn.kind, spawn.definition).ok_or(Refusal::NoDefinition)?;
    let mut roster = world.resource_mut::<Roster>();
    if let Some(pack) = spawn.spawner {
        let count = roster.spawned_by.entry(pack).or_default();
        if *count >= MOST_THINGS {
            return Err(Refusal::TooMany);
        }
        *count += 1;
    }
    roster.last_id += 1;
    let id = EntityId(roster.last_id);

    let current_id = catalog.current_id(spawn.kind.name(), spawn.definition).unwrap_or(spawn.definition);
    let thing = Thing { id, kind: spawn.kind, definition: current_id, team: spawn.team, spawner: spawn.spawner };
    let mut body = Body::new(spawn.position, spawn.scale, definition.build(spawn.scale));
    stand(&mut body, definition, spawn.forward, world.resource());
    if let Some(up) = spawn.up {
        let forward = spawn.forward.and_then(Vec3::try_normalize);
        body.rotation = forward.and_then(|forward| pointing(forward, up)).unwrap_or_else(|| upright(body.rotation, up));
    }
    body.push(spawn.velocity * body.build.mass);
    let parts = Parts {
        thing,
        body,
        health: default(),
        mind: spawn.mind,
        arms: default(),
        controls: default(),
        seat: default(),
        stats: default(),
        extras: default(),
    };
    enter(world, parts);
    extras::fit(world, id);
    solidify_if_fixed(world, id);
    world.rouse(id);
    if spawn.kind == ThingKind::Planet {
        rouse_all(world);
    }
    let mut events = world.resource_mut::<Events>();
    events.push(Event::MindChanged(id));
    events.push(Event::Spawned { entity: id, player: spawn.player });
    Ok(id)
}

fn default<T: Default>() -> T {
    T::default()
}

/// Stands a body upright, facing `forward`, and lifts it out of the ground.
fn stand(body: &mut Body, definition: Definition, forward: Option<Vec3>, space: &Space) {
    if let Definition::Planet(_) = definition {
        return;
    }
    let gravity_up = space.up(body.position);
    let up = gravity_up.unwrap_or(body.up());
    body.rotation = match forward.and_then(Vec3::try_normalize) {
        Some(forward) if gravity_up.is_none() && matches!(definition, Definition::Vehicle(_)) => pointing(forward, up),
        forward => forward.and_then(|forward| facing(forward, up)),
    }
    .unwrap_or_else(|| upright(body.rotation, up));
    let touching =
        space.globe_at(body.position).filter(|globe| globe.altitude(body.position) <= definition.clearance() + 0.05);
    body.is_grounded = touching.is_some();
    if let Some(globe) = touching {
        body.position = globe.ground_at(body.position) + globe.up(body.position) * definition.clearance();
    }
}

/// The rotation that faces exactly `forward`, with its top as near to `up` as that allows.
fn pointing(forward: Vec3, up: Vec3) -> Option<Quat> {
    facing(forward, up.reject_from_normalized(forward).normalize_or(forward.any_orthonormal_vector()))
}

/// Moves a thing at once, and stops it.
pub fn teleport(world: &mut World, id: EntityId, position: Vec3, forward: Option<Vec3>) {
    let Some((definition, mut body)) = world.definition(id).zip(world.part::<Body>(id).cloned()) else { return };
    (body.position, body.velocity, body.spin, body.is_still) = (position, Vec3::ZERO, Vec3::ZERO, false);
    stand(&mut body, definition, forward, world.resource());
    reshape(world, id, |old| *old = Body { rigid: None, footing: None, is_busy: old.is_busy, ..body });
    // A player's orders were given for the old view, and would turn them back to it before their window has followed.
    if let Some(controls) = world.part_mut::<Controls>(id).filter(|it| it.player.is_some() && forward.is_some()) {
        (controls.orders.aim, controls.orders.movement) = (None, Vec3::ZERO);
    }
}

/// Changes a body in a way that its rigid body cannot follow, and so makes that anew.
pub fn reshape(world: &mut World, id: EntityId, change: impl FnOnce(&mut Body)) {
    let mut moved_to = None;
    with_physics(world, id, |physics, _, body| {
        physics.dissolve(body);
        let before = (body.frame(), body.scale);
        change(body);
        body.is_still = false;
        moved_to = ((body.frame(), body.scale) != before).then(|| body.frame());
    });
    if let Some(frame) = moved_to {
        if let Some(extras) = world.part_mut::<Extras>(id).filter(|extras| extras.home.is_some()) {
            extras.edit().home = Some(frame);
        }
        conveying::carry_mounts(world, id, true);
    }
    file(world, id);
    solidify_if_fixed(world, id);
    world.rouse(id);
    if world.part::<Thing>(id).is_some_and(|thing| thing.kind == ThingKind::Planet) {
        rouse_all(world);
    }
}

/// If Rapier has given up, makes its bodies again from their poses and velocities, and says why it did.
pub fn mend_physics(world: &mut World) -> Option<String> {
    let why = world.resource_mut::<Physics>().take_failure()?;
    let ids = world.resource::<Roster>().ids();
    // All first, because a new rigid body may be given the handle of an old one.
    ids.iter().for_each(|&id| with_physics(world, id, |_, _, body| (body.rigid, body.footing) = (None, None)));
    ids.iter().for_each(|&id| reshape(world, id, |_| {}));
    Some(why)
}

/// Puts a whole thing into the world, as it is.
pub fn enter(world: &mut World, mut parts: Parts) {
    let (id, was_busy) = (parts.thing.id, std::mem::take(&mut parts.body.is_busy));
    let entity = world.spawn(parts).id();
    world.resource_mut::<Roster>().living.insert(id, entity);
    file(world, id);
    if was_busy {
        world.rouse(id);
    }
}

/// Takes a whole thing out of the world.
pub fn withdraw(world: &mut World, id: EntityId) -> Option<Parts> {
    with_physics(world, id, |physics, _, body| physics.dissolve(body));
    let entity = world.resource_mut::<Roster>().living.remove(&id)?;
    let parts = world.entity_mut(entity).take::<Parts>()?;
    world.despawn(entity);
    file(world, id);
    if parts.thing.kind == ThingKind::Planet {
        rouse_all(world);
    }
    world.resource_mut::<Events>().push(Event::MindChanged(id));
    Some(parts)
}

/// Removes a thing for good, with whatever is fixed to it. Scripts hear `farewell` while its memory can still be read.
pub fn despawn(world: &mut World, id: EntityId, farewell: Option<Event>) {
    mounts::fixed_to(world, id).into_iter().for_each(|(child, _)| despawn(world, child, None));
    seats::part_company(world, id);
    players::release(world, id);
    let Some(parts) = withdraw(world, id).or_else(|| world.resource_mut::<Roster>().dormant.remove(&id)) else {
        return;
    };
    let mut roster = world.resource_mut::<Roster>();
    if let Some(count) = parts.thing.spawner.and_then(|pack| roster.spawned_by.get_mut(&pack)) {
        *count -= 1;
    }
    roster.departed.insert(id, parts);
    let mut events = world.resource_mut::<Events>();
    farewell.into_iter().chain([Event::Gone(id)]).for_each(|event| events.push(event));
}

/// Brings [`Space`] up to date with one thing.
fn file(world: &mut World, id: EntityId) {
    file_occupant(world, id);
    let globe = match world.part::<Body>(id).zip(world.definition(id)) {
        Some((body, Definition::Planet(planet))) => {
            Some(Globe::new(id, body.position, planet.clone(), &world.resource::<Content>().catalog))
        }
        _ => None,
    };
    world.resource_mut::<Space>().globes.replace(id, globe);
}

/// Brings the grid up to date with one thing. Planets and passengers are not in it.
pub fn file_occupant(world: &mut World, id: EntityId) {
    let is_outside = world.part::<Seat>(id).is_some_and(|seat| seat.aboard.is_none());
    let thing = world.part::<Thing>(id).filter(|thing| is_outside && thing.kind != ThingKind::Planet);
    let occupant = thing.zip(world.part::<Body>(id)).map(|(thing, body)| body.occupant(thing));
    let grid = &mut world.resource_mut::<Space>().into_inner().grid;
    match occupant {
        Some(occupant) => grid.place(occupant),
        None => grid.remove(id),
    }
}

/// What is fixed gets its rigid body at once, so that it can shove what sleeps when it is moved.
fn solidify_if_fixed(world: &mut World, id: EntityId) {
    if world.part(id).is_some_and(Body::is_fixed) {
        with_physics(world, id, Physics::solidify);
    }
}

/// Has everything look at its footing again, because the ground or gravity has changed.
pub fn rouse_all(world: &mut World) {
    for id in world.resource::<Roster>().ids() {
        with_physics(world, id, |physics, thing, body| {
            body.is_still = false;
            // A sleeping prop would otherwise stay on the slab of the hill that was.
            if thing.kind == ThingKind::Prop && !body.is_fixed() {
                physics.dissolve(body);
            }
        });
        world.rouse(id);
    }
}

pub fn with_physics(world: &mut World, id: EntityId, act: impl FnOnce(&mut Physics, &Thing, &mut Body)) {
    let Some((thing, mut body)) = world.part::<Thing>(id).copied().zip(world.part::<Body>(id).cloned()) else { return };
    act(&mut world.resource_mut::<Physics>(), &thing, &mut body);
    if let Some(stored) = world.part_mut::<Body>(id) {
        *stored = body;
    }
}
