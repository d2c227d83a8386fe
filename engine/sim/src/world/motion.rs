//! The systems that move things: orders and gravity in, Rapier's step, then the ground.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;

use super::body::limit_speed;
use super::{
    Arms, Body, Busy, Content, Controls, DT, Definition, Event, Events, Extras, Health, Physics, Roster, Seat, Thing,
    crashes, flying, seats, walking,
};
use crate::space::Space;
use crate::{Orders, ThingKind};

/// Turns each busy thing's orders into a velocity and a rotation.
pub fn drive(
    content: Res<Content>,
    space: Res<Space>,
    mut busy: ResMut<Busy>,
    mut physics: ResMut<Physics>,
    mut events: ResMut<Events>,
    mut things: Query<(&Thing, &mut Body, &Seat, &Extras)>,
    controls: Query<&Controls>,
    roster: Res<Roster>,
) {
    let planets = space.globes.iter().filter_map(|globe| things.get(*roster.living.get(&globe.id)?).ok());
    let drifts = planets.map(|(thing, body, ..)| (thing.id, body.velocity)).filter(|(_, drift)| *drift != Vec3::ZERO);
    let drifts: SmallVec<[_; 8]> = drifts.collect();
    for entity in busy.in_order() {
        let Ok((thing, mut body, seat, extras)) = things.get_mut(entity) else { continue };
        body.down = body.down.saturating_sub(1);
        if seat.aboard.is_some() || (body.is_fixed() && thing.kind != ThingKind::Vehicle) {
            body.is_still = true;
            continue;
        }
        let orders = if body.down > 0 { Orders::default() } else { orders_for(entity, seat, &roster, &controls) };
        let pace = extras.factors.speed;
        let acceleration = match Definition::of(&content.catalog, thing) {
            Some(Definition::Character(character)) => walking::walk(&mut body, character, pace, &orders, &space),
            Some(Definition::Vehicle(turret)) if body.is_fixed() => {
                let rest = extras.home.map_or(body.rotation, |home| home.rotation);
                flying::swivel(&mut body, turret, &orders, rest);
                continue;
            }
            Some(Definition::Vehicle(vehicle)) => {
                flying::fly(&mut body, vehicle, pace, &orders, &space);
                if let Some(damage) = crashes::crash(thing.id, &mut body, vehicle, &space, &drifts) {
                    events.push(Event::Damage(damage));
                }
                Vec3::ZERO
            }
            _ => {
                let globe = space.globe_at(body.center());
                physics.keep_footing(thing.id, &mut body, globe);
                space.pull(body.center())
            }
        };
        body.velocity = limit_speed(body.velocity);
        let gain = limit_speed(acceleration * DT);
        if body.rigid.is_none() {
            body.velocity = limit_speed(body.velocity + gain);
            continue;
        }
        physics.send(&body, gain / DT);
        if space.lean != Vec3::ZERO {
            physics.wake(&body);
        }
    }
}

/// The orders that move `entity`: its pilot's, if it has one.
pub fn orders_for(entity: Entity, seat: &Seat, roster: &Roster, controls: &Query<&Controls>) -> Orders {
    let giver = seat.pilot.and_then(|pilot| roster.living.get(&pilot).copied()).unwrap_or(entity);
    controls.get(giver).map(|controls| controls.orders).unwrap_or_default()
}

/// Steps Rapier, and rouses what it has shoved.
pub fn step_physics(
    mut physics: ResMut<Physics>,
    roster: Res<Roster>,
    mut busy: ResMut<Busy>,
    mut bodies: Query<&mut Body>,
) {
    physics.step();
    for id in physics.moving() {
        let Some(&entity) = roster.living.get(&id) else { continue };
        if let Some(mut body) =
            bodies.get_mut(entity).ok().filter(|body| !body.is_busy && !body.is_fixed() && physics.has_displaced(body))
        {
            busy.mark(id, entity, &mut body);
        }
    }
}

/// Takes Rapier's poses or moves things on without it, lifts them out of the ground, and files them in the grid.
pub fn settle(
    content: Res<Content>,
    physics: Res<Physics>,
    roster: Res<Roster>,
    mut space: ResMut<Space>,
    mut busy: ResMut<Busy>,
    mut things: Query<(&Thing, &mut Body, &Seat, &Extras)>,
) {
    for entity in busy.in_order() {
        let Ok((thing, mut body, seat, extras)) = things.get_mut(entity) else { continue };
        if seat.aboard.is_some() {
            continue;
        }
        if body.is_fixed() {
            // Whatever conveys it gives it a velocity afresh in each tick.
            body.velocity = Vec3::ZERO;
            if thing.kind != ThingKind::Vehicle {
                continue;
            }
        }
        let velocity_before = body.velocity;
        if body.rigid.is_none() {
            body.position += velocity_before * DT;
        }
        let is_asleep = !body.is_fixed() && physics.receive(&mut body);
        let definition = Definition::of(&content.catalog, thing);
        match definition {
            _ if body.is_fixed() => {}
            Some(Definition::Character(character)) => {
                walking::feel_bumps(&mut body, character, velocity_before);
                walking::find_footing(&mut body, thing.id, &space);
            }
            Some(Definition::Vehicle(vehicle)) => flying::touch_down(&mut body, vehicle, &space),
            _ => {
                body.is_still = is_asleep || (body.rigid.is_none() && body.velocity == Vec3::ZERO);
                unbury(&mut body, &space);
            }
        }
        space.grid.place(body.occupant(thing));
        let Some((&pilot, definition)) = seat.pilot.and_then(|pilot| roster.living.get(&pilot)).zip(definition) else {
            continue;
        };
        let (place, velocity) = (seats::pilots_place(&body, extras, definition), body.velocity);
        if let Ok((_, mut body, ..)) = things.get_mut(pilot) {
            (body.position, body.rotation, body.velocity) = (place.position, place.rotation, velocity);
        }
    }
}

/// Brings back a prop that has outrun its slab, or over which an edit has raised a hill.
fn unbury(body: &mut Body, space: &Space) {
    let center = body.center();
    let Some(globe) = space.globe_at(center) else { return };
    let altitude = globe.altitude(center);
    if altitude < 0.0 {
        body.position += globe.up(center) * (body.build.form.bound() - altitude);
        body.velocity = Vec3::ZERO;
        body.is_still = false;
    }
}

/// Takes off the busy list whatever has nothing left to do.
pub fn let_idle_things_rest(
    mut busy: ResMut<Busy>,
    mut physics: ResMut<Physics>,
    roster: Res<Roster>,
    mut things: Query<(&Thing, &mut Body, &Seat, &Arms, &Health, &Extras)>,
    controls: Query<&Controls>,
) {
    busy.retain(|entity| {
        let Ok((thing, mut body, seat, arms, health, extras)) = things.get_mut(entity) else { return false };
        let has_orders = orders_for(entity, seat, &roster, &controls) != Orders::default();
        let is_recovering = health.shield < health.max_shield || body.down > 0;
        body.is_busy = has_orders || !body.is_still || arms.rounds_left > 0 || is_recovering || extras.is_restless();
        if !body.is_busy && thing.kind != ThingKind::Prop && !body.is_fixed() {
            physics.send(&body, Vec3::ZERO);
        }
        body.is_busy
    });
}
