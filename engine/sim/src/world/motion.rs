//! The systems that move entities: orders and gravity in, Rapier's step, then the ground.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;

use super::body::limit_speed;
use super::controls::orders_for;
use super::modifiers::Modifiers;
use super::platforms::Home;
use super::{
    Aboard, ActiveSet, Body, Content, Controls, DT, Definition, EntityIndex, Event, Events, Identity, Physics, Piloted,
    Stunned, contacts, crashes, flying, modifiers, seats, walking,
};
use crate::registry::{SimBuilder, Step};
use crate::space::Space;
use crate::{EntityKind, Orders};

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Body>("body");
    sim.derived_resource::<Space>();
    // A save holds Rapier's world apart, as a cache that a load can do without.
    sim.derived_resource::<Physics>();
    sim.system(Step::Drive, drive);
    sim.system(Step::Physics, (contacts::choose_rigid_bodies, step_physics));
    sim.system(Step::Settle, settle);
    sim.system(Step::Deactivate, deactivate_idle);
}

/// Turns each active entity's orders into a velocity and a rotation.
fn drive(
    content: Res<Content>,
    space: Res<Space>,
    mut active: ResMut<ActiveSet>,
    mut physics: ResMut<Physics>,
    mut events: ResMut<Events>,
    mut entities: Query<(&Identity, &mut Body, Option<&Piloted>, Option<&Modifiers>, Has<Stunned>), Without<Aboard>>,
    homes: Query<&Home>,
    controls: Query<&Controls>,
    index: Res<EntityIndex>,
) {
    let planets = space.globes.iter().filter_map(|globe| entities.get(*index.living.get(&globe.id)?).ok());
    let drifts =
        planets.map(|(identity, body, ..)| (identity.id, body.velocity)).filter(|(_, drift)| *drift != Vec3::ZERO);
    let drifts: SmallVec<[_; 8]> = drifts.collect();
    for entity in active.in_order() {
        let Ok((identity, mut body, piloted, modifiers, is_stunned)) = entities.get_mut(entity) else { continue };
        if body.is_fixed() && identity.kind != EntityKind::Vehicle {
            body.is_still = true;
            continue;
        }
        let orders = if is_stunned { Orders::default() } else { orders_for(entity, piloted, &index, &controls) };
        let pace = modifiers::factors(modifiers).speed;
        let acceleration = match Definition::of(&content.catalog, identity) {
            Some(Definition::Character(character)) => walking::walk(&mut body, character, pace, &orders, &space),
            Some(Definition::Vehicle(turret)) if body.is_fixed() => {
                let rest = homes.get(entity).map_or(body.rotation, |home| home.0.rotation);
                flying::swivel(&mut body, turret, &orders, rest);
                continue;
            }
            Some(Definition::Vehicle(vehicle)) => {
                flying::fly(&mut body, vehicle, pace, &orders, &space);
                if let Some(damage) = crashes::crash(identity.id, &mut body, vehicle, &space, &drifts) {
                    events.push(Event::Damage(damage));
                }
                Vec3::ZERO
            }
            _ => {
                let globe = space.globe_at(body.center());
                physics.keep_footing(identity.id, &mut body, globe);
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

/// Steps Rapier, and wakes what it has shoved.
fn step_physics(
    mut physics: ResMut<Physics>,
    index: Res<EntityIndex>,
    mut active: ResMut<ActiveSet>,
    mut bodies: Query<&mut Body>,
) {
    physics.step();
    for id in physics.moving() {
        let Some(&entity) = index.living.get(&id) else { continue };
        if let Some(mut body) = bodies
            .get_mut(entity)
            .ok()
            .filter(|body| !body.is_active && !body.is_fixed() && physics.has_displaced(body))
        {
            active.mark(id, entity, &mut body);
        }
    }
}

/// Takes Rapier's poses or moves entities on without it, lifts them out of the ground, and files them in the grid.
fn settle(
    content: Res<Content>,
    physics: Res<Physics>,
    index: Res<EntityIndex>,
    mut space: ResMut<Space>,
    mut active: ResMut<ActiveSet>,
    mut entities: Query<(&Identity, &mut Body, Option<&Piloted>, Has<Aboard>)>,
    homes: Query<&Home>,
) {
    for entity in active.in_order() {
        let Ok((identity, mut body, piloted, is_aboard)) = entities.get_mut(entity) else { continue };
        if is_aboard {
            body.is_still = true;
            continue;
        }
        if body.is_fixed() {
            // Whatever conveys it gives it a velocity afresh in each tick.
            body.velocity = Vec3::ZERO;
            if identity.kind != EntityKind::Vehicle {
                continue;
            }
        }

        if body.rigid.is_none() {
            let step = body.velocity * DT;
            body.position += step;
        }
        let is_asleep = !body.is_fixed() && physics.receive(&mut body);
        let definition = Definition::of(&content.catalog, identity);
        match definition {
            _ if body.is_fixed() => {}
            Some(Definition::Character(_)) => walking::find_footing(&mut body, identity.id, &space),
            Some(Definition::Vehicle(vehicle)) => flying::touch_down(&mut body, vehicle, &space),
            _ => {
                body.is_still = is_asleep || (body.rigid.is_none() && body.velocity == Vec3::ZERO);
                unbury(&mut body, &space);
            }
        }
        space.grid.place(body.occupant(identity));
        let Some((&pilot, definition)) = piloted.and_then(|piloted| index.living.get(&piloted.pilot)).zip(definition)
        else {
            continue;
        };
        let (place, velocity) = (seats::pilots_place(&body, homes.get(entity).ok(), definition), body.velocity);
        if let Ok((_, mut body, ..)) = entities.get_mut(pilot) {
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
        body.position += globe.up(center) * (body.build.shape.bound() - altitude);
        body.velocity = Vec3::ZERO;
        body.is_still = false;
    }
}

/// Takes off the active list whatever has nothing left to do.
fn deactivate_idle(
    mut active: ResMut<ActiveSet>,
    mut physics: ResMut<Physics>,
    index: Res<EntityIndex>,
    mut entities: Query<(&Identity, &mut Body, Option<&Piloted>)>,
    controls: Query<&Controls>,
) {
    active.retain(|entity| {
        let Ok((identity, mut body, piloted)) = entities.get_mut(entity) else { return false };
        let has_orders = orders_for(entity, piloted, &index, &controls) != Orders::default();
        body.is_active = std::mem::take(&mut body.stays_active) || has_orders || !body.is_still;
        if !body.is_active && identity.kind != EntityKind::Prop && !body.is_fixed() {
            physics.send(&body, Vec3::ZERO);
        }
        body.is_active
    });
}
