//! Entities that come with another, and the fixed ones among them, which go where it goes.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::ecs::query::Allow;
use glam::Quat;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Mounts};
use starloom_script::{Call, Data};

use super::carrying::{self, Carried};
use super::placed::{PlacedEntry, Placements, Placing};
use super::{Body, CurrentDefinition, EntityIndex, Frame, Identity, InVehicle, Lookup, lifecycle, placed};
use crate::api::{ScriptHost, living};
use crate::registry::SimBuilder;

/// Far deeper than definitions and scripts can attach one entity to another.
const MAX_DEPTH: usize = 64;

/// The entities of a definition's `mounts`, by key.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct Attachments(pub Placements);

/// The entity whose `mounts` this one came with, or to which a script has attached it.
#[derive(Component, Serialize, Deserialize)]
pub struct AttachedTo(pub EntityId);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Attachments>("attachments");
    sim.saved_component::<AttachedTo>("attached_to");
    sim.on_load(check_tree);
    sim.api.section("Mounts, triggers and spawn points");
    sim.api.entity_query(
        "mounted",
        "(): { [string]: Entity }",
        "The living entities of its `mounts`, by name.",
        |world: &mut ScriptHost, call: &Call, id, (): ()| {
            living::<Identity>(world, id)?;
            let mounts = world.component::<Attachments>(id).map(|Attachments(mounts)| mounts);
            call.charge(mounts.map_or(0, Placements::len) as u64 * 10)?;
            let all = mounts.into_iter().flatten().map(|(name, child)| (name.as_str(), child.entity));
            Ok(all.filter(|&(_, child)| world.component::<Identity>(child).is_some()).collect::<Data>())
        },
    );
    sim.api.entity_field(
        "parent",
        "Entity?",
        "The living entity that it is attached to, or whose `mounts` it came with.",
        |world: &ScriptHost, id| {
            let parent = world.last_known(id).map(|&AttachedTo(parent)| parent);
            Ok(parent.filter(|&parent| world.component::<Identity>(parent).is_some()))
        },
    );
}

/// Attachments are walked by recursion, so they must form trees of a depth that a definition could have given.
fn check_tree(world: &mut World) -> Result<(), String> {
    let mut parents = world.query_filtered::<(&Identity, &Attachments), Allow<Disabled>>();
    let mut parents: Vec<_> = parents.iter(world).collect();
    parents.sort_unstable_by_key(|(parent, _)| parent.id);
    let mut depths = FxHashMap::default();
    for (parent, Attachments(children)) in parents {
        placed::check_saved(children)?;
        let depth = depths.get(&parent.id).unwrap_or(&0) + 1;
        for child in children.values().map(|child| child.entity) {
            if child <= parent.id || depth > MAX_DEPTH || depths.insert(child, depth).is_some() {
                return Err(format!("entity {child} cannot be mounted on entity {}", parent.id));
            }
        }
    }
    let mut attached = world.query_filtered::<&Identity, (With<AttachedTo>, Allow<Disabled>)>();
    match attached.iter(world).map(|child| child.id).filter(|&id| lineage(world, id).nth(MAX_DEPTH).is_some()).min() {
        Some(id) => Err(format!("entity {id} hangs from a chain with no end")),
        None => Ok(()),
    }
}

/// An entity, what it is attached to, and so on up.
pub fn lineage(world: &World, id: EntityId) -> impl Iterator<Item = EntityId> {
    std::iter::successors(Some(id), |&id| world.last_known(id).map(|&AttachedTo(parent)| parent))
}

/// Whether `id` goes wherever `bearer` does, by any chain of attachments and seats.
pub fn is_borne_by(world: &World, id: EntityId, bearer: EntityId) -> bool {
    let above = |&id: &EntityId| {
        let parent = world.last_known(id).map(|&AttachedTo(parent)| parent);
        parent.or_else(|| world.last_known(id).map(|&InVehicle(vehicle)| vehicle))
    };
    std::iter::successors(Some(id), above).take(MAX_DEPTH * MAX_DEPTH).any(|above| above == bearer)
}

/// The entries of an entity's `mounts`, without those whose entities are gone or have been taken off by a script.
pub fn mounts_of(world: &World, id: EntityId) -> impl Iterator<Item = &PlacedEntry> {
    let mounts = world.last_known(id).into_iter().flat_map(|Attachments(mounts)| mounts.values());
    mounts.filter(move |mount| is_mounted_on(world, mount.entity, id))
}

fn is_mounted_on(world: &World, child: EntityId, parent: EntityId) -> bool {
    world.last_known(child).is_some_and(|&AttachedTo(it)| it == parent) && world.last_known::<Carried>(child).is_none()
}

/// Spawns, changes and removes whatever an entity's `mounts` say differently from the last time.
pub fn follow_definition(world: &mut World, id: EntityId) {
    let Some(entity) = world.living(id) else { return };
    let (Some(&identity), Some(current)) = (entity.get::<Identity>(), entity.get::<CurrentDefinition>().cloned())
    else {
        return;
    };
    let Some(definition) = current.get() else { return };
    let none = Mounts::new();
    let wanted = definition.mounts().unwrap_or(&none);
    if wanted.is_empty() && !world.has::<Attachments>(id) {
        return;
    }
    let mut mounts = world.component_mut(id).map(|Attachments(mounts)| std::mem::take(mounts)).unwrap_or_default();
    let Some(body) = world.component::<Body>(id).cloned() else { return };
    let in_world = |placing: &Placing| {
        let Frame { position, rotation } = frame_on(&body, placing);
        Placing { position, rotation: Some(rotation), team: placing.team.or(identity.team), ..*placing }
    };
    let last_id = world.resource::<EntityIndex>().last_id;
    placed::reconcile(world, &mut mounts, wanted, Some(identity), in_world);
    for child in mounts.values().map(|child| child.entity) {
        if child.0 > last_id {
            world.set_component(child, Some(AttachedTo(id)));
        }
        if is_mounted_on(world, child, id) {
            make_ghost(world, child, !body.is_fixed() || body.is_ghost);
        }
    }
    world.set_component(id, if mounts.is_empty() { None } else { Some(Attachments(mounts)) });
}

/// What is fixed to something that Rapier moves must have no rigid body, or the two would push each other for ever.
fn make_ghost(world: &mut World, id: EntityId, is_on_loose: bool) {
    let Some(body) = world.component::<Body>(id) else { return };
    let is_ghost = is_on_loose && body.is_fixed();
    if body.is_ghost != is_ghost {
        lifecycle::reshape(world, id, |body| body.is_ghost = is_ghost);
        follow_definition(world, id);
    }
}

fn frame_on(parent: &Body, placing: &Placing) -> Frame {
    parent.frame().frame(placing.position * parent.scale, placing.rotation.unwrap_or(Quat::IDENTITY))
}

/// The living entities that are fixed to `id`, and where each belongs.
pub fn fixed_to(world: &World, id: EntityId) -> SmallVec<[(EntityId, Frame); 8]> {
    let Some(body) = world.component::<Body>(id) else { return SmallVec::new() };
    let fixed = mounts_of(world, id).filter(|child| world.component(child.entity).is_some_and(Body::is_fixed));
    let carried = carrying::frames(world, id).map(|(child, it)| (child, body.frame().frame(it.position, it.rotation)));
    fixed.map(|child| (child.entity, frame_on(body, &child.placing))).chain(carried).collect()
}
