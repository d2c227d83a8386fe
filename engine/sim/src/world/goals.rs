//! Orders to move. An entity with no tree has no next think to end a `move_to`, so it is steered until it is there.

use std::ops::ControlFlow::{self, Break, Continue};

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_pack::Code;
use starloom_script::{Call, Data};

use super::crowding::{Advice, Leg, Progress};
use super::{
    Body, Content, Controls, DT, Definition, Events, Identity, Lookup, Match, Stunned, behavior_of, controls,
    modifiers, navigation,
};
use crate::api::{Reply, ScriptHost, gone, living, place, point};
use crate::registry::{SimBuilder, Step};
use crate::sense_log::SenseLog;
use crate::space::{Layer, Space};

#[derive(Component, Debug, Default, Serialize, Deserialize)]
struct Goal {
    target: Vec3,
    within: f32,
    /// The tick in which it was given, and for which the orders are already right.
    since: u64,
    /// The waypoints that come before `target`, with the next one last.
    #[serde(default)]
    waypoints: Vec<Vec3>,
    /// Only `move_along` gives one.
    #[serde(default)]
    progress: Option<Progress>,
}

/// How near counts as there, unless the script says.
const ARRIVAL: f32 = 1.0;
/// The same for a waypoint.
const PASSING: f32 = 0.3;
const MAX_WAYPOINTS: usize = 500;
/// No script pays for these searches, so they are few.
const DETOURS_IN_A_TICK: u32 = 4;

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Goal>("goal");
    sim.system(Step::Orders, follow);
    sim.api.event(
        "path_ended",
        "entity: Entity, arrived: boolean",
        "It has come to the end of a `move_along`, or as near as others leave room; or else it is on the wrong floor, or has \
         been stuck for about eight seconds.",
    );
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
         many meters of the last (default 0.3). A character steps round what is in its way, and stops behind a crowd that is \
         already there. Another order to move ends it.",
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
    let mut detours_left = DETOURS_IN_A_TICK;
    for id in due {
        if is_unattended(world, id) {
            head_for_goal(world, id, &mut detours_left);
        } else {
            world.set_component::<Goal>(id, None);
        }
    }
}

/// Gives an entity the orders that its goal calls for, and drops that once it is there.
fn head_for_goal(world: &mut World, id: EntityId, detours_left: &mut u32) {
    let Some(mut goal) = world.component_mut::<Goal>(id).map(std::mem::take) else { return };
    let (outcome, has_progress) = (advance(world, id, &mut goal, detours_left), goal.progress.is_some());
    controls::order(world, id, |orders| orders.movement = outcome.continue_value().unwrap_or_default());
    match outcome {
        Continue(_) => world.component_mut(id).into_iter().for_each(|stored| std::mem::swap(stored, &mut goal)),
        Break(has_arrived) => {
            world.set_component::<Goal>(id, None);
            if has_progress {
                let fill = move |event: Data| event.with("entity", id).with("arrived", has_arrived);
                world.resource_mut::<Events>().notify("path_ended", fill);
            }
        }
    }
}

/// The way to move in this tick, or else whether it has arrived.
fn advance(world: &mut World, id: EntityId, goal: &mut Goal, detours_left: &mut u32) -> ControlFlow<bool, Vec3> {
    let Goal { target, within, waypoints, progress, .. } = goal;
    loop {
        let (next, within) = waypoints.last().map_or((*target, *within), |&waypoint| (waypoint, PASSING));
        let advice = match (movement(world, id, next, within), progress.as_mut(), world.definition(id)) {
            (None, ..) => Advice::Skip,
            (Some((direction, distance)), Some(progress), Some(Definition::Character(character)))
                if world.carrier(id) == id && !world.has::<Stunned>(id) =>
            {
                let speed = character.speed * modifiers::factors(world.component(id)).speed;
                let leg = Leg { id, character, speed, direction, distance, left: waypoints.len() };
                progress.advise(world, &leg, |other| !world.has::<Goal>(other))
            }
            (Some((movement, _)), ..) => Advice::Go(movement),
        };
        match advice {
            Advice::Go(movement) => return Continue(movement),
            Advice::Stop { has_arrived } => return Break(has_arrived && is_on_floor_of(world, id, next)),
            Advice::Skip if waypoints.is_empty() => return Break(is_on_floor_of(world, id, next)),
            Advice::Skip => _ = waypoints.pop(),
            Advice::Detour if *detours_left > 0 && waypoints.len() < MAX_WAYPOINTS => {
                *detours_left -= 1;
                // Its last corner is the waypoint itself.
                waypoints.extend(navigation::detour(world, id, next).into_iter().rev().skip(1));
            }
            Advice::Detour => {}
        }
        progress.iter_mut().for_each(Progress::begin_leg);
    }
}

/// Distances on foot are level, so a walker that has fallen off a stair can end up under its target.
fn is_on_floor_of(world: &World, id: EntityId, target: Vec3) -> bool {
    let is_level =
        |body: &Body| (target - body.center()).dot(body.up()).abs() <= body.properties.shape.half_height() * 2.0;
    world
        .carrier_body(id)
        .is_some_and(|body| !body.is_grounded || body.properties.layer != Layer::Character || is_level(body))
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
        Some(goal) => (goal.waypoints, goal.progress) = (waypoints, Some(Progress::default())),
        None => controls::order(world, id, |orders| orders.movement = Vec3::ZERO),
    }
    head_for_goal(world, id, &mut 0);
    Ok(())
}

/// The order to give, and the distance left. It is `None` once it is there.
fn movement(world: &World, id: EntityId, target: Vec3, within: f32) -> Option<(Vec3, f32)> {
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
    Some((direction * throttle, distance))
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
            place(world, target).map(|target| Goal { target, within, since, waypoints: Vec::new(), progress: None })
        });
        let goal = goal.transpose()?;
        world.set_component(id, goal);
    }
    Ok(())
}
