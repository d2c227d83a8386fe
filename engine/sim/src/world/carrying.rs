//! Entities that a script has attached to others: a flag that is carried, a hat that is worn.

use std::collections::BTreeSet;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::prelude::*;
use bevy::ecs::query::Allow;
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_script::{Call, Data, Options};

use super::attachments::{self, AttachedTo};
use super::placed::rotation_of;
use super::{Body, EntityIndex, Frame, GravitySource, Identity, InVehicle, Lookup, lifecycle, platforms};
use crate::api::entity::MOVE_COST;
use crate::api::{Reply, ScriptHost, living, point};
use crate::registry::{SimBuilder, Step};

/// How long a chain of entities a script may make.
const MAX_CHAIN: usize = 16;

/// On an entity that a script has attached. Its [`AttachedTo`] says to what.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Carried {
    /// Where it is, in its parent's frame.
    frame: Frame,
    dies_with_parent: bool,
}

/// What scripts have attached to an entity.
#[derive(Component, Default)]
struct Carrier(BTreeSet<EntityId>);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Carried>("carried");
    sim.derived::<Carrier>();
    sim.on_load(list_carried);
    sim.entity_view(|_, entity, view| {
        view.carrier = entity.get::<Carried>().and_then(|_| entity.get::<AttachedTo>()).map(|parent| parent.0);
    });
    sim.system(Step::Platforms, carry);
    sim.api.section("Mounts, triggers and spawn points");
    sim.api.entity_method(
        "attach",
        "(parent: Entity, options: { position: vector?, rotation: vector?, dies_with_parent: boolean? }?): ()",
        "Fixes it to another entity, at a `position` and a `rotation` in degrees in that one's frame. Nothing pushes it \
         or bumps into it meanwhile. When its parent dies it is dropped, unless it `dies_with_parent`.",
        attach,
    );
    sim.api.entity_method(
        "detach",
        "(): ()",
        "Frees it from its `parent`, where it is.",
        |world: &mut ScriptHost, call: &Call, id, (): ()| {
            living::<Body>(world, id)?;
            call.bill(MOVE_COST);
            detach(world, id);
            Ok(())
        },
    );
}

fn list_carried(world: &mut World) -> Result<(), String> {
    let mut carried = world.query_filtered::<(&Identity, &AttachedTo, &Carried), Allow<Disabled>>();
    let carried: Vec<_> = carried.iter(world).map(|(child, parent, it)| (child.id, parent.0, it.frame)).collect();
    for (child, parent, frame) in carried {
        if !frame.is_sound() {
            return Err(format!("entity {child} is attached nowhere"));
        }
        add_to(world, parent, child);
    }
    Ok(())
}

fn add_to(world: &mut World, parent: EntityId, child: EntityId) {
    if let Some(parent) = world.resource::<EntityIndex>().existing(parent) {
        world.entity_mut(parent).entry::<Carrier>().or_default().get_mut().0.insert(child);
    }
}

fn attach(world: &mut ScriptHost, call: &Call, id: EntityId, (parent, options): (EntityId, Data)) -> Reply<()> {
    let options = Options::new(&options, &["position", "rotation", "dies_with_parent"])?;
    let position = point(options.get::<Option<Vec3>>("position")?.unwrap_or_default())?;
    let rotation = options.get::<Option<Vec3>>("rotation")?.map_or(Quat::IDENTITY, |it| rotation_of(it.into()));
    let dies_with_parent = options.get::<Option<bool>>("dies_with_parent")?.unwrap_or(false);
    let carried = Carried { frame: Frame { position, rotation }, dies_with_parent };
    living::<Body>(world, id)?;
    let goal = living::<Body>(world, parent)?.frame().frame(position, rotation);
    let (height, size) = extent(world, id);
    call.charge(MOVE_COST * size)?;
    if world.has::<GravitySource>(id) {
        return Err("a planet cannot be attached; to move one, have it follow a track".to_owned());
    } else if world.has::<InVehicle>(id) {
        return Err("it is aboard a vehicle, and must leave that first".to_owned());
    } else if attachments::is_borne_by(world, parent, id) {
        return Err("nothing can be attached to itself, or to what is attached to it or aboard it".to_owned());
    } else if attachments::lineage(world, parent).count() + height > MAX_CHAIN {
        return Err(format!("a chain of attached entities may be {MAX_CHAIN} long"));
    }
    unlink(world, id);
    world.set_component(id, Some(AttachedTo(parent)));
    world.set_component(id, Some(carried));
    add_to(world, parent, id);
    lifecycle::reshape(world, id, |body| {
        (body.position, body.rotation, body.velocity, body.spin) =
            (goal.position, goal.rotation, Vec3::ZERO, Vec3::ZERO);
        (body.is_carried, body.is_ghost) = (true, true);
    });
    follow_change(world, id);
    Ok(())
}

/// How long the longest chain is that starts at an entity, and how many entities hang from it in all.
fn extent(world: &World, id: EntityId) -> (usize, u64) {
    let below = attachments::mounts_of(world, id).map(|mount| mount.entity).chain(carried_by(world, id));
    below.map(|child| extent(world, child)).fold((1, 1), |own, child| (own.0.max(child.0 + 1), own.1 + child.1))
}

fn carried_by(world: &World, id: EntityId) -> impl Iterator<Item = EntityId> {
    world.last_known(id).into_iter().flat_map(|Carrier(children)| children).copied()
}

/// The living entities that scripts have attached to `id`, and where each belongs in its frame.
pub fn frames(world: &World, id: EntityId) -> impl Iterator<Item = (EntityId, Frame)> {
    carried_by(world, id).filter_map(|child| Some((child, world.component::<Carried>(child)?.frame)))
}

/// Forgets what an entity, living or dormant, is attached to.
fn unlink(world: &mut World, id: EntityId) {
    let Some(entity) = world.resource::<EntityIndex>().existing(id) else { return };
    let Some(AttachedTo(parent)) = world.entity_mut(entity).take() else { return };
    world.entity_mut(entity).remove::<Carried>();
    let parent = world.resource::<EntityIndex>().existing(parent);
    if let Some(mut carrier) = parent.and_then(|parent| world.get_mut::<Carrier>(parent)) {
        carrier.0.remove(&id);
    }
}

fn detach(world: &mut World, id: EntityId) {
    let entity = world.resource::<EntityIndex>().existing(id);
    let Some(entity) = entity.filter(|&entity| world.entity(entity).contains::<AttachedTo>()) else { return };
    unlink(world, id);
    if let Some(mut body) = world.get_mut::<Body>(entity) {
        (body.is_carried, body.is_ghost, body.is_grounded) = (false, false, false);
    }
    lifecycle::reshape(world, id, |_| {});
    follow_change(world, id);
}

/// Tracks and mounts depend on whether a body is fixed, and on whether it is a ghost.
fn follow_change(world: &mut World, id: EntityId) {
    lifecycle::apply_definition(world, id);
    attachments::follow_definition(world, id);
}

/// Drops what is to outlive an entity that is about to go, and takes that from whatever carries it.
pub fn let_go(world: &mut World, id: EntityId) {
    let outlives =
        |child: &EntityId| world.component::<Carried>(*child).is_none_or(|carried| !carried.dies_with_parent);
    let dropped: Vec<_> = carried_by(world, id).filter(outlives).collect();
    dropped.into_iter().for_each(|child| detach(world, child));
    if world.last_known::<Carried>(id).is_some() {
        unlink(world, id);
    }
}

/// A pilot is moved without being active.
fn carry(world: &mut World, carriers: &mut QueryState<(&Identity, &Body, Has<InVehicle>), With<Carrier>>) {
    let due = carriers.iter(world).filter(|&(_, body, is_in_vehicle)| body.is_active || is_in_vehicle);
    let mut due: Vec<_> = due.map(|(identity, ..)| identity.id).collect();
    due.sort_unstable();
    due.into_iter().for_each(|id| platforms::carry_attachments(world, id, false));
}
