//! The systems that move things: orders and gravity in, Rapier's step, then the ground.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;

use super::body::limit_speed;
use super::{
    Arms, Body, Busy, Content, Controls, DT, Definition, Health, Physics, Roster, Seat, Thing, flying, walking,
};
use crate::space::Space;
use crate::{Orders, ThingKind};

/// Turns each busy thing's orders into a velocity and a rotation.
pub fn drive(
    content: Res<Content>,
    space: Res<Space>,
    mut busy: ResMut<Busy>,
    mut physics: ResMut<Physics>,
    mut things: Query<(&Thing, &mut Body, &Seat)>,
    controls: Query<&Controls>,
    roster: Res<Roster>,
) {
    for entity in busy.in_order() {
        let Ok((thing, mut body, seat)) = things.get_mut(entity) else { continue };
        if seat.aboard.is_some() || body.build.mass == 0.0 {
            continue;
        }
        let orders = orders_for(entity, seat, &roster, &controls);
        let pull = space.pull(body.center());
        let acceleration = match Definition::of(&content.catalog, thing) {
            Some(Definition::Character(character)) => walking::walk(&mut body, character, &orders, &space, pull),
            Some(Definition::Vehicle(vehicle)) => flying::fly(&mut body, vehicle, &orders, &space),
            _ => {
                let globe = space.globe_at(body.center());
                physics.keep_footing(thing.id, &mut body, globe);
                pull
            }
        };
        body.velocity = limit_speed(body.velocity);
        let gain = limit_speed(acceleration * DT);
        if body.rigid.is_none() && (body.velocity != Vec3::ZERO || gain != Vec3::ZERO) {
            if space.grid.has_pile_at(body.center()) {
                // Things spawned in a pile pass through each other until they are out of it.
                let velocity = limit_speed(body.velocity + gain);
                (body.position, body.velocity) = (body.position + velocity * DT, velocity);
            } else {
                physics.solidify(thing, &mut body);
            }
        }
        physics.send(&body, gain / DT);
    }
}

/// The orders that move `entity`: its pilot's, if it has one.
pub fn orders_for(entity: Entity, seat: &Seat, roster: &Roster, controls: &Query<&Controls>) -> Orders {
    let giver = seat.pilot.and_then(|pilot| roster.living.get(&pilot).copied()).unwrap_or(entity);
    controls.get(giver).map(|controls| controls.orders).unwrap_or_default()
}

/// Gives a rigid body to whatever something that moves is about to touch.
pub fn solidify_neighbours(
    space: Res<Space>,
    roster: Res<Roster>,
    mut busy: ResMut<Busy>,
    mut physics: ResMut<Physics>,
    mut things: Query<(&Thing, &mut Body)>,
) {
    let mut neighbours = SmallVec::<[_; 16]>::new();
    for entity in busy.in_order() {
        let Some((_, body)) =
            things.get(entity).ok().filter(|(_, body)| body.rigid.is_some() && body.velocity != Vec3::ZERO)
        else {
            continue;
        };
        let reach = body.build.form.bound() + body.velocity.length() * DT * 2.0;
        space.grid.near(body.center(), reach, |other| neighbours.push(other.id));
        neighbours.sort_unstable();
        for other in neighbours.drain(..).filter_map(|id| roster.living.get(&id)) {
            if let Ok((thing, mut body)) = things.get_mut(*other)
                && body.rigid.is_none()
                && !space.grid.has_pile_at(body.center())
            {
                physics.solidify(thing, &mut body);
            }
        }
    }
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
        if let Some(mut body) = bodies.get_mut(entity).ok().filter(|body| !body.is_busy && physics.has_displaced(body))
        {
            busy.mark(id, entity, &mut body);
        }
    }
}

/// Takes Rapier's poses, lifts them out of the ground, and files them in the grid.
pub fn settle(
    content: Res<Content>,
    physics: Res<Physics>,
    roster: Res<Roster>,
    mut space: ResMut<Space>,
    mut busy: ResMut<Busy>,
    mut things: Query<(&Thing, &mut Body, &Seat)>,
) {
    for entity in busy.in_order() {
        let Ok((thing, mut body, seat)) = things.get_mut(entity) else { continue };
        if seat.aboard.is_some() || body.build.mass == 0.0 {
            body.is_still = true;
            continue;
        }
        let is_asleep = physics.receive(&mut body);
        match Definition::of(&content.catalog, thing) {
            Some(Definition::Character(_)) => walking::find_footing(&mut body, thing, &space),
            Some(Definition::Vehicle(vehicle)) => flying::touch_down(&mut body, vehicle, &space),
            _ => {
                body.is_still = is_asleep || (body.rigid.is_none() && body.velocity == Vec3::ZERO);
                unbury(&mut body, &space);
            }
        }
        space.grid.place(body.occupant(thing));
        let carried = (body.position, body.rotation, body.velocity);
        let pilot = seat.pilot.and_then(|pilot| roster.living.get(&pilot));
        if let Some((_, mut body, _)) = pilot.and_then(|&pilot| things.get_mut(pilot).ok()) {
            (body.position, body.rotation, body.velocity) = carried;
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
    mut things: Query<(&Thing, &mut Body, &Seat, &Arms, &Health)>,
    controls: Query<&Controls>,
) {
    busy.retain(|entity| {
        let Ok((thing, mut body, seat, arms, health)) = things.get_mut(entity) else { return false };
        let has_orders = orders_for(entity, seat, &roster, &controls) != Orders::default();
        body.is_busy = has_orders || !body.is_still || arms.rounds_left > 0 || health.shield < health.max_shield;
        if !body.is_busy && thing.kind != ThingKind::Prop {
            physics.send(&body, Vec3::ZERO);
        }
        body.is_busy
    });
}
