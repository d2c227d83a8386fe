//! Copies the world into views.

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::EntityId;

use super::hud::results;
use super::hud::visible::visible;
use super::weapons::line_of_fire;
use super::{Body, Controls, EntityIndex, GravitySource, Identity, Lookup, Match, Piloted, Players, Shot, Shots};
use crate::registry::registry;
use crate::space::Space;
use crate::{EntityView, PlayerId, PlayerView, ShotView, View};

pub fn everything(world: &World, view: &mut View) {
    let state = world.resource::<Match>();
    view.tick = state.tick;
    registry().match_views.iter().for_each(|hook| hook(world, view));
    view.entities.clear();
    view.entities.extend(world.resource::<EntityIndex>().living.keys().filter_map(|&id| entity(world, id)));
    view.entities.sort_unstable_by_key(|entity| entity.id);
    view.shots.clear();
    let is_shown = |shot: &&Shot| shot.definition.as_ref().is_some_and(|weapon| !weapon.is_melee());
    view.shots.extend(world.resource::<Shots>().flying.iter().filter(is_shown).map(|shot| ShotView {
        serial: shot.serial,
        weapon: shot.weapon,
        team: shot.team,
        position: shot.position,
        velocity: shot.velocity,
        flown: shot.flown,
        rotation: attitude(shot),
    }));
}

/// Only a missile points anywhere but where it is going.
fn attitude(shot: &Shot) -> Quat {
    let is_missile = shot.definition.as_ref().is_some_and(|weapon| weapon.projectile.guidance.thrust > 0.0);
    let course = if is_missile { None } else { shot.velocity.try_normalize() };
    course.map_or(shot.nose.rotation, |course| Quat::from_rotation_arc(Vec3::Z, course))
}

pub fn entity(world: &World, id: EntityId) -> Option<EntityView> {
    let entity = world.entity(*world.resource::<EntityIndex>().living.get(&id)?);
    let (identity, body, piloted) = (entity.get::<Identity>()?, entity.get::<Body>()?, entity.get::<Piloted>());
    let definition = world.definition(id)?;
    let controls = world.component::<Controls>(piloted.map_or(id, |piloted| piloted.pilot));
    let orders = controls.map(|controls| controls.orders).unwrap_or_default();
    let space = if entity.contains::<GravitySource>() { None } else { Some(world.resource::<Space>()) };
    let mut view = EntityView {
        team: identity.team,
        position: body.position,
        rotation: body.rotation,
        scale: body.scale,
        velocity: body.velocity,
        gravity_up: space.and_then(|space| space.up(body.center())),
        planet: space.and_then(|space| space.planet_at(body.position)).map(|terrain| terrain.id),
        grounded: body.is_grounded,
        effort: orders.movement.length().min(1.0),
        aim: line_of_fire(body, definition, &orders).1,
        aim_point: orders.aim,
        // Each of the rest is a feature's to fill in.
        ..EntityView::new(id, identity.kind, identity.definition)
    };
    registry().entity_views.iter().for_each(|hook| hook(world, entity, &mut view));
    Some(view)
}

pub fn player(world: &World, player: PlayerId) -> PlayerView {
    let seat = world.resource::<Players>().each.get(&player);
    let is_living = |id: &EntityId| world.resource::<EntityIndex>().living.contains_key(id);
    let entity = seat.and_then(|seat| seat.entity).filter(is_living);
    let (drawings, tick) = (visible(world, player, |screen| &screen.drawings), world.resource::<Match>().tick);
    let mut view = PlayerView {
        entity,
        team: entity
            .and_then(|id| world.component::<Identity>(id))
            .map_or(seat.and_then(|seat| seat.team), |it| it.team),
        watching: seat.and_then(|seat| seat.watching).filter(is_living),
        drawings: drawings.into_values().filter(|drawing| !drawing.has_ended(tick)).cloned().collect(),
        map: seat.map(|seat| seat.map).unwrap_or_default(),
        camera: seat.and_then(|seat| seat.camera?.get(world)),
        held: seat.into_iter().flat_map(|seat| &seat.held).copied().collect(),
        ..PlayerView::default()
    };
    view.results = results::seen_by(world, player, view.team).map(Box::new);
    registry().player_views.iter().for_each(|hook| hook(world, &mut view));
    view
}
