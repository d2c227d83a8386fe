//! Things that come with another, and the fixed ones among them, which go where it goes.

use bevy::ecs::prelude::*;
use glam::Quat;
use smallvec::SmallVec;
use starloom_kinds::EntityId;

use super::placed::{self, Placing};
use super::{Body, Content, Definition, Extras, Frame, Lookup, Thing, life};

/// Spawns, changes and removes whatever a thing's `mounts` say differently from the last time.
pub fn follow_definition(world: &mut World, id: EntityId) {
    let catalog = world.resource::<Content>().catalog.clone();
    let Some(thing) = world.part::<Thing>(id).copied() else { return };
    let Some(wanted) = Definition::of(&catalog, &thing).and_then(Definition::mounts) else { return };
    let Some(extras) = world.part_mut::<Extras>(id).filter(|extras| !(wanted.is_empty() && extras.mounts.is_empty()))
    else {
        return;
    };
    let mut mounts = std::mem::take(&mut extras.edit().mounts);
    let Some(body) = world.part::<Body>(id).cloned() else { return };
    let in_world = |placing: &Placing| {
        let Frame { position, rotation } = frame_on(&body, placing);
        Placing { position, rotation: Some(rotation), team: placing.team.or(thing.team), ..*placing }
    };
    placed::reconcile(world, &mut mounts, wanted, thing.spawner, in_world);
    for &(child, _) in mounts.values() {
        if let Some(extras) = world.part_mut::<Extras>(child) {
            extras.edit().parent = Some(id);
        }
        make_ghost(world, child, !body.is_fixed() || body.is_ghost);
    }
    if let Some(extras) = world.part_mut::<Extras>(id) {
        extras.edit().mounts = mounts;
    }
}

/// What is fixed to something that Rapier moves must have no rigid body, or the two would push each other for ever.
fn make_ghost(world: &mut World, id: EntityId, is_on_loose: bool) {
    let Some(body) = world.part::<Body>(id) else { return };
    let is_ghost = is_on_loose && body.is_fixed();
    if body.is_ghost != is_ghost {
        life::reshape(world, id, |body| body.is_ghost = is_ghost);
        follow_definition(world, id);
    }
}

fn frame_on(parent: &Body, placing: &Placing) -> Frame {
    parent.frame().frame(placing.position * parent.scale, placing.rotation.unwrap_or(Quat::IDENTITY))
}

/// The living things that are fixed to `id`, and where each belongs.
pub fn fixed_to(world: &World, id: EntityId) -> SmallVec<[(EntityId, Frame); 8]> {
    let Some((extras, body)) = world.part::<Extras>(id).zip(world.part::<Body>(id)) else { return SmallVec::new() };
    let fixed = extras.mounts.values().filter(|(child, _)| world.part(*child).is_some_and(Body::is_fixed));
    fixed.map(|(child, placing)| (*child, frame_on(body, placing))).collect()
}
