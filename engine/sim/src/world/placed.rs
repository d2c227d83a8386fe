//! Keeps a match in step with its mode's `placed`, and a thing with its `mounts`.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use glam::{EulerRot, Quat, Vec3};
use starloom_kinds::{EntityId, Id, Mode, Placement};
use starloom_loader::Catalog;

use super::life::{self, Spawn};
use super::{Body, Content, Definition, Lookup, Match, Roster, Thing, mounts};
use crate::ThingKind;

/// What one entry of a mode's `placed` asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placing {
    /// The kind of its definition.
    pub kind: ThingKind,
    /// The id of its definition.
    pub definition: Id,
    /// Where its origin is.
    pub position: Vec3,
    /// Without one it stands upright, on or above the ground.
    pub rotation: Option<Quat>,
    /// Along its own axes. It is 1 for all but props.
    pub scale: Vec3,
    /// Its side.
    pub team: Option<Id>,
}

impl Placing {
    /// `None` for an entry that names no definition.
    pub fn of(placement: &Placement) -> Option<Self> {
        let (kind, definition) = placement.definitions().next()?;
        let kind = ThingKind::named(kind)?;
        let rotation = placement.rotation.filter(|_| kind != ThingKind::Planet).map(|degrees| {
            let [x, y, z] = degrees.map(f32::to_radians);
            Quat::from_euler(EulerRot::XYZEx, x, y, z).normalize()
        });
        let scale = if kind == ThingKind::Prop { placement.scale.into() } else { Vec3::ONE };
        let team = placement.team.as_deref().map(Id::from);
        Some(Self { kind, definition, position: placement.position.into(), rotation, scale, team })
    }

    /// Whether both name one definition, by its present id or a former one.
    fn is_same_thing(&self, other: &Self, catalog: &Catalog) -> bool {
        self.kind == other.kind && catalog.current_id(self.kind.name(), self.definition) == Some(other.definition)
    }
}

/// Each key's thing, and what the key last asked for. An entry outlives its thing, so that no reload revives it.
#[derive(Resource, Clone, Debug, Default)]
pub struct Placed(pub BTreeMap<String, (EntityId, Placing)>);

/// The things that have been placed and are alive, by key.
pub fn living(world: &World) -> impl Iterator<Item = (&str, EntityId)> {
    let all = world.resource::<Placed>().0.iter().map(|(key, &(id, _))| (key.as_str(), id));
    all.filter(|(_, id)| world.resource::<Roster>().living.contains_key(id))
}

/// The key that an entry has now.
pub fn current_key<'a>(wanted: &'a BTreeMap<String, Placement>, key: &'a str) -> &'a str {
    if wanted.contains_key(key) {
        return key;
    }
    let renamed = wanted.iter().find(|(_, placement)| placement.formerly.iter().any(|old| old == key));
    renamed.map_or(key, |(now, _)| now)
}

/// Spawns, changes and removes whatever the mode's `placed` says differently from the last time.
pub fn follow_mode(world: &mut World) {
    let catalog = world.resource::<Content>().catalog.clone();
    let Some(mode) = catalog.get::<Mode>(world.resource::<Match>().setup.mode) else { return };
    let mut placed = std::mem::take(&mut world.resource_mut::<Placed>().0);
    reconcile(world, &mut placed, &mode.placed, None, |placing| *placing);
    world.resource_mut::<Placed>().0 = placed;
}

/// Makes the things of `placed` what is `wanted`. `in_world` takes an entry from its own frame to the world's.
pub fn reconcile(
    world: &mut World,
    placed: &mut BTreeMap<String, (EntityId, Placing)>,
    wanted: &BTreeMap<String, Placement>,
    spawner: Option<Id>,
    in_world: impl Fn(&Placing) -> Placing,
) {
    let catalog = world.resource::<Content>().catalog.clone();
    for (key, placement) in wanted {
        if !placement.formerly.is_empty()
            && !placed.contains_key(key)
            && let Some(entry) = placement.formerly.iter().find_map(|old| placed.remove(old))
        {
            placed.insert(key.clone(), entry);
        }
    }
    let mut wanted: BTreeMap<&str, Placing> =
        wanted.iter().filter_map(|(key, placement)| Some((key.as_str(), Placing::of(placement)?))).collect();
    let mut changes = Vec::new();
    placed.retain(|key, (id, before)| match wanted.get(key.as_str()).copied() {
        Some(now) if before.is_same_thing(&now, &catalog) => {
            wanted.remove(key.as_str());
            changes.push((*id, std::mem::replace(before, now), now));
            true
        }
        // Its pack has gone. It lies dormant like any other thing, and comes back as it was.
        None if Definition::find(&catalog, before.kind, before.definition).is_none() => true,
        _ => {
            life::despawn(world, *id, None);
            false
        }
    });
    // Planets come first, so that the rest can stand on them.
    for are_planets in [true, false] {
        let is_due = |placing: &Placing| (placing.kind == ThingKind::Planet) == are_planets;
        for (id, before, now) in changes.iter().filter(|(.., now)| is_due(now)) {
            change(world, *id, &in_world(before), &in_world(now));
        }
        for (&key, placing) in wanted.iter().filter(|(_, placing)| is_due(placing)) {
            placed.extend(spawn(world, &in_world(placing), spawner).map(|id| (key.to_owned(), (id, *placing))));
        }
    }
}

/// Stands what has no `rotation` on the planets that the mode's `start` has spawned since, unless that moved it.
pub fn stand_on_new_planets(world: &mut World) {
    let is_waiting = |(id, placing): &(EntityId, Placing)| {
        let is_as_placed = |body: &Body| (body.position, body.velocity) == (placing.position, Vec3::ZERO);
        world.part(*id).is_some_and(is_as_placed) && placing.rotation.is_none() && placing.kind != ThingKind::Planet
    };
    let waiting: Vec<_> = world.resource::<Placed>().0.values().copied().filter(is_waiting).collect();
    for (id, placing) in waiting {
        life::teleport(world, id, placing.position, None);
    }
}

fn spawn(world: &mut World, placing: &Placing, spawner: Option<Id>) -> Option<EntityId> {
    let &Placing { kind, definition, position, scale, team, .. } = placing;
    let id = life::spawn_bare(world, Spawn { scale, team, spawner, ..Spawn::at(position, kind, definition) }).ok()?;
    change(world, id, &Placing { rotation: None, ..*placing }, placing);
    mounts::follow_definition(world, id);
    Some(id)
}

/// Applies only what differs, so that an edit to a guard's team does not send it back to its post.
fn change(world: &mut World, id: EntityId, before: &Placing, now: &Placing) {
    if before.scale != now.scale
        && let Some(build) = world.definition(id).map(|definition| definition.build(now.scale))
    {
        life::reshape(world, id, |body| (body.scale, body.build) = (now.scale, build));
    }
    if (before.position, before.rotation) != (now.position, now.rotation) {
        match now.rotation {
            Some(rotation) => life::reshape(world, id, |body| {
                (body.position, body.rotation) = (now.position, rotation);
                (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
            }),
            None => life::teleport(world, id, now.position, None),
        }
    }
    if before.team != now.team
        && let Some(thing) = world.part_mut::<Thing>(id)
    {
        thing.team = now.team;
        life::file_occupant(world, id);
    }
}
