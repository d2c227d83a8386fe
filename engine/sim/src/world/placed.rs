//! Keeps a match in step with its mode's `placed`, and an entity with its `mounts`.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id, Mode, Placement};
use starloom_loader::Catalog;
use starloom_script::{Call, Data};

use super::lifecycle::Spawn;
use super::{
    Body, Components, Content, EntityIndex, Event, Events, Identity, Lookup, Match, attachments, lifecycle,
    placed_overrides, players, reload, seats,
};
use crate::api::ScriptHost;
use crate::registry::SimBuilder;
use crate::{EntityKind, is_in_reach};

/// What one entry of a mode's `placed` asks for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placing {
    /// The kind of its definition.
    pub kind: EntityKind,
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
        let kind = EntityKind::named(kind)?;
        let degrees = if kind == EntityKind::Planet { None } else { placement.rotation };
        let rotation = degrees.map(rotation_of);
        let scale = if kind == EntityKind::Prop { placement.scale.into() } else { Vec3::ONE };
        let team = placement.team.as_deref().map(Id::from);
        Some(Self { kind, definition, position: placement.position.into(), rotation, scale, team })
    }

    /// Whether both name one definition, by its present id or a former one.
    fn has_same_definition(&self, other: &Self, catalog: &Catalog) -> bool {
        self.kind == other.kind && catalog.current_id(self.kind.name(), self.definition) == Some(other.definition)
    }
}

/// Degrees about x, then y, then z.
pub fn rotation_of(degrees: [f32; 3]) -> Quat {
    let [x, y, z] = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::XYZEx, x, y, z).normalize()
}

/// What a key last asked for. It outlives its entity, so that no reload revives that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlacedEntry {
    pub entity: EntityId,
    pub placing: Placing,
    /// If the key went when these packs did, it is kept until it returns or they all have.
    #[serde(default)]
    awaited_packs: Vec<Id>,
}

pub type Placements = BTreeMap<String, PlacedEntry>;

/// The entities of the mode's `placed`, by key.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Placed(Placements);

/// Marks an entity that lies dormant because the pack that placed it is absent.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct AwaitsPack;

/// The steps that one key of a table costs to make.
const LISTING_COST: u64 = 10;

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Placed>("placed");
    sim.saved_component::<AwaitsPack>("awaits_pack");
    sim.on_load(|world| check_saved(&world.resource::<Placed>().0));
    sim.api.section("The match");
    sim.api.game_query(
        "placed",
        "(key: string): Entity?",
        "The entity with this key in the mode's `placed`. It is nil once that has died, or where there is no such key.",
        |world: &mut ScriptHost, _: &Call, key: String| {
            let key = current_key(&world.resource::<Content>().mode.placed, &key);
            let id = world.resource::<Placed>().0.get(key).map(|entry| entry.entity);
            Ok(id.filter(|id| world.resource::<EntityIndex>().living.contains_key(id)))
        },
    );
    sim.api.game_query(
        "all_placed",
        "(): { [string]: Entity }",
        "The living entities of the mode's `placed`, by key.",
        |world: &mut ScriptHost, call: &Call, (): ()| {
            call.charge(world.resource::<Placed>().0.len() as u64 * LISTING_COST)?;
            Ok(living(world).collect::<Data>())
        },
    );
}

/// What is attached is moved to where its entry says, so a saved entry must be one that a pack could have written.
pub fn check_saved(placements: &Placements) -> Result<(), String> {
    let is_sound = |Placing { position, rotation, scale, .. }: Placing| {
        is_in_reach(position) && is_in_reach(scale) && rotation.is_none_or(Quat::is_normalized)
    };
    match placements.values().find(|entry| !is_sound(entry.placing)) {
        Some(entry) => Err(format!("entity {} is placed nowhere", entry.entity)),
        None => Ok(()),
    }
}

/// The entities that have been placed and are alive, by key.
pub fn living(world: &World) -> impl Iterator<Item = (&str, EntityId)> {
    let all = world.resource::<Placed>().0.iter().map(|(key, entry)| (key.as_str(), entry.entity));
    all.filter(|(_, id)| world.resource::<EntityIndex>().living.contains_key(id))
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

/// Makes the entities of `placed` what is `wanted`. They are the mounts of `holder`, if there is one.
/// `in_world` takes an entry from its own frame to the world's.
pub fn reconcile(
    world: &mut World,
    placed: &mut Placements,
    wanted: &BTreeMap<String, Placement>,
    holder: Option<Identity>,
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
    let (entries, spawner) = (wanted, holder.and_then(|holder| holder.spawner));
    let mut wanted: BTreeMap<&str, Placing> =
        wanted.iter().filter_map(|(key, placement)| Some((key.as_str(), Placing::of(placement)?))).collect();
    let mut changes = Vec::new();
    placed.retain(|key, entry| match wanted.get(key.as_str()).copied() {
        Some(now)
            if now.kind == entry.placing.kind || world.resource::<EntityIndex>().existing(entry.entity).is_some() =>
        {
            wanted.remove(key.as_str());
            if !entry.placing.has_same_definition(&now, &catalog) {
                redefine(world, entry.entity, &now);
            }
            if !std::mem::take(&mut entry.awaited_packs).is_empty() {
                set_awaiting(world, entry.entity, false);
            }
            changes.push((entry.entity, std::mem::replace(&mut entry.placing, now), now));
            true
        }
        Some(_) => false,
        None => keep_or_despawn(world, entry, &catalog),
    });
    // Planets come first, so that the rest can stand on them.
    for are_planets in [true, false] {
        let is_due = |placing: &Placing| (placing.kind == EntityKind::Planet) == are_planets;
        for (id, before, now) in changes.iter().filter(|(.., now)| is_due(now)) {
            change(world, *id, &in_world(before), &in_world(now));
        }
        for (&key, placing) in wanted.iter().filter(|(_, placing)| is_due(placing)) {
            if let Some(entity) = spawn(world, &in_world(placing), spawner) {
                placed.insert(key.to_owned(), PlacedEntry { entity, placing: *placing, awaited_packs: Vec::new() });
            }
        }
    }
    for (key, entry) in entries {
        if let Some(PlacedEntry { entity, .. }) = placed.get(key) {
            placed_overrides::follow(world, *entity, holder.map(|it| (it.kind, it.definition)), key, entry);
        }
    }
}

/// Says whether an entry whose key has gone is kept for a pack's return, and otherwise removes its entity.
fn keep_or_despawn(world: &mut World, entry: &mut PlacedEntry, catalog: &Catalog) -> bool {
    // It lies dormant like any other entity whose definition has gone.
    if catalog.current_id(entry.placing.kind.name(), entry.placing.definition).is_none() {
        return true;
    }
    if entry.awaited_packs.is_empty() {
        entry.awaited_packs.clone_from(&world.resource::<Content>().removed_packs);
    }
    let is_kept = entry.awaited_packs.iter().any(|pack| catalog.pack(pack).is_none());
    if is_kept {
        set_awaiting(world, entry.entity, true);
    } else {
        despawn_with_fixed(world, entry.entity);
    }
    is_kept
}

/// The mounts of an entity, living or dormant, that are not waiting for a pack on their own account.
fn children(world: &World, id: EntityId, only_fixed: bool) -> Vec<EntityId> {
    let children = attachments::mounts_of(world, id);
    let children = children.filter(|child| child.awaited_packs.is_empty()).map(|child| child.entity);
    children.filter(|&child| !only_fixed || world.last_known(child).is_some_and(Body::is_fixed)).collect()
}

fn despawn_with_fixed(world: &mut World, id: EntityId) {
    children(world, id, true).into_iter().for_each(|child| despawn_with_fixed(world, child));
    lifecycle::despawn(world, id, None);
}

/// Makes an entity dormant with what is fixed to it, or brings them back.
fn set_awaiting(world: &mut World, id: EntityId, is_awaiting: bool) {
    let Some(entity) = world.resource::<EntityIndex>().existing(id) else { return };
    // What was fixed when it went may be loose by now.
    children(world, id, is_awaiting).into_iter().for_each(|child| set_awaiting(world, child, is_awaiting));
    world.entity_mut(entity).set_present::<AwaitsPack>(is_awaiting);
    reload::update_one(world, id);
}

/// Gives an entity another definition. It keeps its id, and so its memory.
fn redefine(world: &mut World, id: EntityId, now: &Placing) {
    let Some(entity) = world.resource::<EntityIndex>().existing(id) else { return };
    let Some(&before) = world.get::<Identity>(entity) else { return };
    if before.kind != now.kind {
        seats::eject(world, id);
        players::release(world, id);
    }
    world.entity_mut(entity).insert(Identity { kind: now.kind, definition: now.definition, ..before });
    reload::update_one(world, id);
    lifecycle::reshape(world, id, |body| {
        if now.kind == EntityKind::Planet {
            body.rotation = Quat::IDENTITY;
        }
    });
    if before.kind == EntityKind::Planet {
        lifecycle::queue_wake_all(world);
    }
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
}

/// Stands what has no `rotation` on the planets that the mode's `start` has spawned since, unless that moved it.
pub fn stand_on_new_planets(world: &mut World) {
    let is_waiting = |(id, placing): &(EntityId, Placing)| {
        let is_as_placed = |body: &Body| (body.position, body.velocity) == (placing.position, Vec3::ZERO);
        world.component(*id).is_some_and(is_as_placed)
            && placing.rotation.is_none()
            && placing.kind != EntityKind::Planet
    };
    let waiting: Vec<_> =
        world.resource::<Placed>().0.values().map(|entry| (entry.entity, entry.placing)).filter(is_waiting).collect();
    for (id, placing) in waiting {
        lifecycle::teleport(world, id, placing.position, None);
    }
}

fn spawn(world: &mut World, placing: &Placing, spawner: Option<Id>) -> Option<EntityId> {
    let &Placing { kind, definition, position, scale, team, .. } = placing;
    let id =
        lifecycle::spawn_bare(world, Spawn { scale, team, spawner, ..Spawn::at(position, kind, definition) }).ok()?;
    change(world, id, &Placing { rotation: None, ..*placing }, placing);
    attachments::follow_definition(world, id);
    Some(id)
}

/// Applies only what differs, so that an edit to a guard's team does not send it back to its post.
fn change(world: &mut World, id: EntityId, before: &Placing, now: &Placing) {
    if before.scale != now.scale
        && let Some(properties) =
            world.definition(id).map(|it| it.body_properties(now.scale, &world.resource::<Content>().catalog))
    {
        lifecycle::reshape(world, id, |body| (body.scale, body.properties) = (now.scale, properties));
    }
    if (before.position, before.rotation) != (now.position, now.rotation) {
        match now.rotation {
            Some(rotation) => lifecycle::reshape(world, id, |body| {
                (body.position, body.rotation) = (now.position, rotation);
                (body.velocity, body.spin) = (Vec3::ZERO, Vec3::ZERO);
            }),
            None => {
                if before.rotation.is_some() {
                    lifecycle::reshape(world, id, |body| body.rotation = Quat::IDENTITY);
                }
                lifecycle::teleport(world, id, now.position, None);
            }
        }
    }
    if before.team != now.team
        && let Some(identity) = world.component_mut::<Identity>(id)
    {
        identity.team = now.team;
        lifecycle::update_collider(world, id);
    }
}
