//! Copies the world into views.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Id, Weapon};
use starloom_loader::Catalog;

use super::arms::{self, line_of_fire};
use super::players::Shown;
use super::{
    Body, Content, Controls, Extras, Health, Lookup, Match, Players, Roster, Seat, Shot, Shots, Thing, Trigger, aiming,
    ride, seats,
};
use crate::space::Space;
use crate::{PlayerId, PlayerView, ShotView, ThingKind, ThingView, View};

pub fn everything(world: &World, view: &mut View) {
    let state = world.resource::<Match>();
    view.tick = state.tick;
    view.music = state.music.unwrap_or(world.resource::<Content>().mode.music.map(|music| music.id));
    view.galaxy = super::stars::galaxy(world);
    view.ride = ride::view(world);
    view.things.clear();
    view.things.extend(world.resource::<Roster>().living.keys().filter_map(|&id| thing(world, id)));
    view.things.sort_unstable_by_key(|thing| thing.id);
    view.shots.clear();
    view.shots.extend(world.resource::<Shots>().flying.iter().map(|shot| ShotView {
        serial: shot.serial,
        weapon: shot.weapon,
        team: shot.team,
        position: shot.position,
        velocity: shot.velocity,
        flown: shot.flown,
        rotation: attitude(world, shot),
    }));
}

/// Only a missile points anywhere but where it is going.
fn attitude(world: &World, shot: &Shot) -> Quat {
    let weapon = world.resource::<Content>().catalog.get::<Weapon>(shot.weapon);
    let is_missile = weapon.is_some_and(|weapon| weapon.projectile.guidance.thrust > 0.0);
    let course = shot.velocity.try_normalize().filter(|_| !is_missile);
    course.map_or(shot.nose.rotation, |course| Quat::from_rotation_arc(Vec3::Z, course))
}

pub fn thing(world: &World, id: EntityId) -> Option<ThingView> {
    let entity = world.entity(*world.resource::<Roster>().living.get(&id)?);
    let (thing, body, health, extras, seat) =
        entity.get_components::<(&Thing, &Body, &Health, &Extras, &Seat)>().ok()?;
    let definition = world.definition(id)?;
    let orders = world.part::<Controls>(seat.pilot.unwrap_or(id))?.orders;
    let (weapon, cooling) = arms::readiness(world, id, Trigger::Main).unzip();
    let (secondary, secondary_cooling) = arms::readiness(world, id, Trigger::Secondary).unzip();
    let space = Some(world.resource::<Space>()).filter(|_| thing.kind != ThingKind::Planet);
    Some(ThingView {
        id,
        kind: thing.kind,
        definition: thing.definition,
        team: thing.team,
        position: body.position,
        rotation: body.rotation,
        scale: body.scale,
        velocity: body.velocity,
        gravity_up: space.and_then(|space| space.up(body.center())),
        planet: space.and_then(|space| space.globe_at(body.position)).map(|globe| globe.id),
        grounded: body.is_grounded,
        effort: orders.movement.length().min(1.0),
        aim: line_of_fire(thing, body, definition, &orders).1,
        health: [health.health, health.max_health],
        shield: [health.shield, health.max_shield],
        weapon,
        cooling: cooling.unwrap_or(0.0),
        secondary,
        secondary_cooling: secondary_cooling.unwrap_or(0.0),
        hook: extras.hook.and_then(|hook| hook.point(world.resource())),
        pose: extras.pose_at(world.resource::<Match>().tick),
        is_down: body.down > 0,
        aboard: seat.aboard,
        pilot: seat.pilot,
    })
}

pub fn player(world: &World, player: PlayerId) -> PlayerView {
    let (players, catalog) = (world.resource::<Players>(), &world.resource::<Content>().catalog);
    let seat = players.each.get(&player);
    let is_living = |id: &EntityId| world.resource::<Roster>().living.contains_key(id);
    let entity = seat.and_then(|seat| seat.entity).filter(is_living);
    let target = |id| {
        let enemy = aiming::target(world, id)?;
        Some((enemy, aiming::lead(world, id, Trigger::Main, aiming::mark(world, enemy)?)))
    };
    // A player's own widget or mark hides the shared one with the same key.
    let screens = || std::iter::once(&players.shared).chain(seat.map(|seat| &seat.screen));
    let hud = visible(catalog, screens().map(|screen| &screen.hud));
    let marks = visible(catalog, screens().map(|screen| &screen.marks));
    PlayerView {
        entity,
        can_board: entity.and_then(|id| seats::vehicle_in_reach(world, id)),
        can_leave: entity.is_some_and(|id| seats::can_leave(world, id)),
        watching: seat.and_then(|seat| seat.watching).filter(is_living),
        target: entity.and_then(target),
        hud: hud.into_iter().map(|((pack, key), widget)| (format!("{pack}:{key}"), widget.clone())).collect(),
        marks: marks.into_values().cloned().collect(),
        map: seat.map(|seat| seat.map).unwrap_or_default(),
    }
}

/// What the packs that are present show, by pack and key. A later screen hides an earlier one.
fn visible<'a, T>(
    catalog: &Catalog,
    screens: impl Iterator<Item = &'a Shown<T>>,
) -> BTreeMap<(Id, &'a str), &'a Arc<T>> {
    let packs = screens.flatten().filter(|(pack, _)| catalog.pack(pack).is_some());
    packs.flat_map(|(&pack, all)| all.iter().map(move |(key, one)| ((pack, key.as_str()), one))).collect()
}
