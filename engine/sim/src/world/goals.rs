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

#[derive(Component, Debug, Serialize, Deserialize)]
struct Goal {
    target: Vec3,
    within: f32,
    /// The tick in which it was given, and for which the orders are already right.
    since: u64,
    /// The waypoints that come before `target`, with the next one last.
    #[serde(default)]
    waypoints: Vec<Vec3>,
}

/// How near counts as there, unless the script says.
const ARRIVAL: f32 = 1.0;
/// The same for a waypoint.
const PASSING: f32 = 0.3;
const MAX_WAYPOINTS: usize = 500;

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
        "move_along",
        "(waypoints: { vector }, within: number?): ()",
        "For an entity with no tree: goes by each waypoint in turn, such as those from `path_to`, until it is `within` so \
         many meters of the last (default 0.3). Another order to move ends it.",
        move_along,
    );
    sim.api.entity_query(
        "course_to",
        "(target: Entity | vector): vector",
        "The direction that `move_to` would take, with the distance that way as its length.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| {
            course_for_script(world, id, &target).map(|(direction, distance)| direction * distance)
        },
    );
    sim.api.entity_method(
        "stop",
        "(): ()",
        "Takes back all its orders: where it was going, its aim, both triggers, its jump and its grapple. Letting go fires a charge.",
        |world: &mut ScriptHost, _: &Call, id, (): ()| {
            controls::order(world, id, |orders| *orders = Default::default());
            world.set_component::<Goal>(id, None);
            Ok(())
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
    let mut due: Vec<EntityId> = due.map(|(identity, _)| identity.id).collect();
    due.sort_unstable();
    for id in due {
        if !(is_unattended(world, id) && head_for_goal(world, id)) {
            world.set_component::<Goal>(id, None);
        }
    }
}

/// Gives an entity the orders that its goal calls for, and says whether it is still on its way.
fn head_for_goal(world: &mut World, id: EntityId) -> bool {
    let Some(goal) = world.component::<Goal>(id) else { return false };
    let ahead =
        goal.waypoints.iter().enumerate().rev().find_map(|(at, &it)| Some((at + 1, movement(world, id, it, PASSING)?)));
    let next = ahead.or_else(|| Some((0, movement(world, id, goal.target, goal.within)?)));
    let (left, movement) = next.unwrap_or_default();
    world.component_mut::<Goal>(id).into_iter().for_each(|goal| goal.waypoints.truncate(left));
    controls::order(world, id, |orders| orders.movement = movement);
    next.is_some()
}

fn move_along(
    world: &mut ScriptHost,
    call: &Call,
    id: EntityId,
    (points, within): (Vec<Vec3>, Option<f32>),
) -> Reply<()> {
    if points.len() > MAX_WAYPOINTS {
        return Err(format!("a way has at most {MAX_WAYPOINTS} waypoints"));
    }
    if !is_unattended(world, id) {
        return Err(
            "a tree or a player gives this entity its orders; in a tree, follow a path with `move_to`".to_owned()
        );
    }
    call.charge(points.len() as u64 * 20)?;
    let mut waypoints = points.into_iter().map(point).collect::<Reply<Vec<Vec3>>>()?;
    let target = waypoints.pop().map(Data::from);
    waypoints.reverse();
    set_goal(world, call, id, target.as_ref().map(|target| (target, within.unwrap_or(PASSING))))?;
    match world.component_mut::<Goal>(id) {
        Some(goal) => goal.waypoints = waypoints,
        None => controls::order(world, id, |orders| orders.movement = Vec3::ZERO),
    }
    head_for_goal(world, id);
    Ok(())
}

/// `None` once it is there.
fn movement(world: &World, id: EntityId, target: Vec3, within: f32) -> Option<Vec3> {
    let (direction, distance) = course(world, id, target)?;
    let stride = world.carrier_body(id)?.velocity.length() * DT;
    if distance <= within.max(stride) {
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
        let goal = goal.map(|(target, within)| {
            place(world, target).map(|target| Goal { target, within, since, waypoints: Vec::new() })
        });
        let goal = goal.transpose()?;
        world.set_component(id, goal);
    }
    Ok(())
}
