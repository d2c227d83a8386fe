//! Orders to move. An entity with no tree has no next think to end a `move_to`, so it is steered until it is there.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_pack::Code;
use starloom_script::{Call, Data};

use super::{Body, Content, Controls, DT, Definition, Identity, Lookup, Match, behavior_of, controls};
use crate::api::{Reply, ScriptHost, gone, living, place, point};
use crate::registry::{SimBuilder, Step};
use crate::sense_log::SenseLog;
use crate::space::{Layer, Space};

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
struct Goal {
    target: Vec3,
    within: f32,
    /// The tick in which it was given, and for which the orders are already right.
    since: u64,
}

/// How near counts as there, unless the script says.
const ARRIVAL: f32 = 1.0;

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Goal>("goal");
    sim.system(Step::Orders, follow);
    sim.api.section("Orders");
    sim.api.entity_method(
        "move",
        "(direction: vector): ()",
        "Goes this way until the next think, at a fraction of top speed given by the length. A vehicle with no such \
         order slows, and in a planet's zone sinks until it lands.",
        |world: &mut ScriptHost, call: &Call, id, direction: Vec3| {
            let direction = point(direction)?;
            controls::order(world, id, |orders| orders.movement = direction);
            set_goal(world, call, id, None)
        },
    );
    sim.api.entity_method(
        "move_to",
        "(target: Entity | vector, within: number?): boolean",
        "Heads straight for a target, or on foot along the curve of the planet. Returns true, and stands still, \
         when it is `within` that many meters (default 1). An entity with no tree goes on until it is there.",
        |world: &mut ScriptHost, call: &Call, id, (target, within): (Data, Option<f32>)| {
            let (direction, distance) = course_for_script(world, id, &target)?;
            let within = within.unwrap_or(ARRIVAL);
            let has_arrived = distance <= within;
            set_goal(world, call, id, if has_arrived { None } else { Some((&target, within)) })?;
            controls::order(world, id, |orders| orders.movement = if has_arrived { Vec3::ZERO } else { direction });
            Ok(has_arrived)
        },
    );
    sim.api.entity_method(
        "course_to",
        "(target: Entity | vector): vector",
        "The direction that `move_to` would take, with the distance that way as its length.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| {
            course_for_script(world, id, &target).map(|(direction, distance)| direction * distance)
        },
    );
    sim.api.entity_method(
        "jump",
        "(): ()",
        "Jumps, if it is on its feet.",
        |world: &mut ScriptHost, _: &Call, id, (): ()| {
            controls::order(world, id, |orders| orders.jump = true);
            Ok(())
        },
    );
}

/// Whether neither a tree nor a person moves an entity.
#[inline]
fn is_unattended(world: &World, id: EntityId) -> bool {
    let is_steered =
        |controls: &Controls| controls.player.is_some() && world.resource::<Content>().mode.controls.r#move;
    world.component::<Controls>(id).is_none_or(|controls| !controls.has_behavior && !is_steered(controls))
        && behavior_of(world, id).is_none()
}

/// Which way `id` must set off for `target`, and how far that is.
fn course(world: &World, id: EntityId, target: Vec3) -> Option<(Vec3, f32)> {
    let (body, space) = (world.carrier_body(id)?, world.resource::<Space>());
    let offset = target - body.center();
    let (Layer::Character, Some(up)) = (body.properties.layer, space.up(body.center())) else {
        return Some((offset.normalize_or_zero(), offset.length()));
    };
    let level = offset.reject_from_normalized(up);
    let distance = space.planet_at(body.center()).map_or(level.length(), |terrain| {
        let toward = terrain.up(target);
        up.cross(toward).length().atan2(up.dot(toward)) * terrain.planet.radius
    });
    // From the very far side of a planet, every way is as good.
    Some((level.normalize_or(body.forward()), distance))
}

/// Renews the orders of each entity that has a goal, and drops the goals that are reached.
fn follow(world: &mut World, goals: &mut QueryState<(&Identity, &Goal)>) {
    let now = world.resource::<Match>().tick;
    let due = goals.iter(world).filter(|(_, goal)| goal.since != now);
    let mut due: Vec<_> = due.map(|(identity, &goal)| (identity.id, goal)).collect();
    due.sort_unstable_by_key(|&(id, _)| id);
    for (id, goal) in due {
        if is_unattended(world, id) {
            let movement = movement(world, id, &goal);
            controls::order(world, id, |orders| orders.movement = movement.unwrap_or_default());
            if movement.is_some() {
                continue;
            }
        }
        world.set_component::<Goal>(id, None);
    }
}

/// `None` once it is there.
fn movement(world: &World, id: EntityId, goal: &Goal) -> Option<Vec3> {
    let (direction, distance) = course(world, id, goal.target)?;
    let stride = world.carrier_body(id)?.velocity.length() * DT;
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

/// The course to what a script has named, which is noted for the inspector.
fn course_for_script(world: &mut ScriptHost, id: EntityId, target: &Data) -> Reply<(Vec3, f32)> {
    let target = place(world, target)?;
    SenseLog::note(world, id, |notes| notes.headed(target));
    course(world, id, target).ok_or_else(|| gone(world.carrier(id)))
}

/// Gives an entity that nothing else steers a place to stop at, or takes that away.
#[inline]
fn set_goal(world: &mut ScriptHost, call: &Call, id: EntityId, goal: Option<(&Data, f32)>) -> Reply<()> {
    if is_unattended(world, id) {
        if living::<Body>(world, id)?.properties.layer == Layer::Prop {
            let kind = living::<Identity>(world, id)?.kind;
            call.warn(Code::NoEffect, || format!("a {} takes no orders; `push` or `teleport` it", kind.name()));
            return Ok(());
        }
        let since = world.resource::<Match>().tick;
        let goal = goal.map(|(target, within)| place(world, target).map(|target| Goal { target, within, since }));
        let goal = goal.transpose()?;
        world.set_component(id, goal);
    }
    Ok(())
}
