//! Heading for a point. An entity with no tree has no next think to end a `move_to`, so it is steered until it is there.

use std::collections::BTreeMap;

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;

use super::{Body, Controls, DT, Definition, Lookup, Match, Thing, behavior_of, players};
use crate::ThingKind;
use crate::space::Space;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub target: Vec3,
    pub within: f32,
    /// The tick in which it was given, and for which the orders are already right.
    pub since: u64,
}

#[derive(Resource, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Goals(pub BTreeMap<EntityId, Goal>);

/// Whether neither a tree nor a person gives an entity its orders.
#[inline]
pub fn is_unattended(world: &World, id: EntityId) -> bool {
    world.part::<Controls>(id).is_some_and(|controls| !controls.has_mind && controls.player.is_none())
        && behavior_of(world, id).is_none()
}

/// Which way `id` must set off for `target`, and how far that is.
pub fn course(world: &World, id: EntityId, target: Vec3) -> Option<(Vec3, f32)> {
    let id = world.carrier(id);
    let (thing, body, space) = (world.part::<Thing>(id)?, world.part::<Body>(id)?, world.resource::<Space>());
    let offset = target - body.center();
    let Some(up) = space.up(body.center()).filter(|_| thing.kind == ThingKind::Character) else {
        return Some((offset.normalize_or_zero(), offset.length()));
    };
    let level = offset.reject_from_normalized(up);
    let distance = space.globe_at(body.center()).map_or(level.length(), |globe| {
        let toward = globe.up(target);
        up.cross(toward).length().atan2(up.dot(toward)) * globe.planet.radius
    });
    // From the very far side of a planet, every way is as good.
    Some((level.normalize_or(body.forward()), distance))
}

/// Renews the orders of each entity that has a goal, and drops the goals that are reached.
pub fn follow(world: &mut World) {
    let (now, mut goals) = (world.resource::<Match>().tick, std::mem::take(&mut world.resource_mut::<Goals>().0));
    goals.retain(|&id, goal| {
        if goal.since == now {
            return true;
        } else if !is_unattended(world, id) {
            return false;
        }
        let movement = movement(world, id, goal);
        players::order(world, id, |orders| orders.movement = movement.unwrap_or_default());
        movement.is_some()
    });
    world.resource_mut::<Goals>().0 = goals;
}

/// `None` once it is there.
fn movement(world: &World, id: EntityId, goal: &Goal) -> Option<Vec3> {
    let (direction, distance) = course(world, id, goal.target)?;
    let stride = world.part::<Body>(world.carrier(id))?.velocity.length() * DT;
    if distance <= goal.within.max(stride) {
        return None;
    }
    let throttle = match world.definition(world.carrier(id))? {
        // No faster than it can brake from in what is left.
        Definition::Vehicle(vehicle) => ((vehicle.acceleration * distance).sqrt() / vehicle.speed).min(1.0),
        _ => 1.0,
    };
    Some(direction * throttle)
}
