//! The systems that move vehicles and props: orders and gravity in, a step of the rigid bodies, then the ground.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;
use starloom_physics::{ActiveBody, limit_speed};

use super::controls::orders_for;
use super::modifiers::Modifiers;
use super::platforms::Home;
use super::walking::Walkers;
use super::{
    ActiveSet, Body, Bumps, Controls, CurrentDefinition, DT, Definition, EntityIndex, Event, Events, Identity,
    InVehicle, Piloted, Stunned, crashes, flying, modifiers, seats,
};
use crate::Orders;
use crate::registry::{SimBuilder, Step};
use crate::space::{Layer, Space};

/// What the next step of the rigid bodies is given, in order of id.
#[derive(Resource, Default)]
struct ActiveBodies(Vec<ActiveBody>);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Body>("body");
    sim.derived_resource::<Space>();
    sim.derived_resource::<ActiveBodies>();
    sim.system(Step::Drive, drive);
    sim.system(Step::Physics, step_bodies);
    sim.system(Step::Deactivate, deactivate_idle);
}

/// Turns each active vehicle's orders into a velocity and a rotation, and lists what is to be moved.
fn drive(
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut active: ResMut<ActiveSet>,
    mut bodies: ResMut<ActiveBodies>,
    mut walkers: ResMut<Walkers>,
    mut events: ResMut<Events>,
    mut entities: Query<(&Identity, &mut Body, Has<InVehicle>)>,
    definitions: Query<&CurrentDefinition>,
    vehicles: Query<(Option<&Piloted>, Option<&Modifiers>, Option<&Home>, Has<Stunned>)>,
    controls: Query<&Controls>,
) {
    let planets = space.planets.iter().filter_map(|terrain| entities.get(*index.living.get(&terrain.id)?).ok());
    let drifts =
        planets.map(|(identity, body, _)| (identity.id, body.velocity)).filter(|(_, drift)| *drift != Vec3::ZERO);
    let drifts: SmallVec<[_; 8]> = drifts.collect();
    for entity in active.in_order() {
        let Ok((identity, mut body, is_in_vehicle)) = entities.get_mut(entity) else { continue };
        let (id, mut acceleration) = (identity.id, Vec3::ZERO);
        match body.properties.layer {
            _ if is_in_vehicle => {
                body.is_still = true;
                continue;
            }
            Layer::Vehicle => {
                let (Some(Definition::Vehicle(vehicle)), Ok((piloted, modifiers, home, is_stunned))) =
                    (definitions.get(entity).ok().and_then(CurrentDefinition::get), vehicles.get(entity))
                else {
                    continue;
                };
                let orders =
                    if is_stunned { Orders::default() } else { orders_for(entity, piloted, &index, &controls) };
                if body.is_fixed() {
                    let rest = home.map_or(body.rotation, |home| home.0.rotation);
                    flying::swivel(&mut body, vehicle, &orders, rest);
                } else {
                    flying::fly(&mut body, vehicle, modifiers::factors(modifiers).speed, &orders, &space);
                    if let Some(damage) = crashes::crash(id, &mut body, vehicle, &space, &drifts) {
                        events.push(Event::Damage(damage));
                    }
                    body.velocity = limit_speed(body.velocity);
                }
            }
            _ if body.is_fixed() && body.is_still && body.velocity == Vec3::ZERO => continue,
            _ if body.is_fixed() => {}
            Layer::Prop => acceleration = space.pull(body.center()),
            Layer::Character => {
                walkers.0.push(entity);
                if !space.has_rigid_body(id) {
                    continue;
                }
            }
        }
        bodies.0.push(ActiveBody { id, state: body.state(), acceleration });
    }
}

/// Steps the rigid bodies, wakes what they shove, lifts them out of the ground, and files them in their new places.
fn step_bodies(
    index: Res<EntityIndex>,
    mut space: ResMut<Space>,
    mut active: ResMut<ActiveSet>,
    mut bodies: ResMut<ActiveBodies>,
    mut bumps: ResMut<Bumps>,
    mut entities: Query<(&Identity, &mut Body, Option<&Piloted>, Option<&Home>)>,
    definitions: Query<&CurrentDefinition>,
) {
    bumps.0.clear();
    let state_of = |id| Some(entities.get(*index.living.get(&id)?).ok()?.1.state());
    let outcome = space.step(DT, &mut bodies.0, state_of);
    for (id, state) in bodies.0.drain(..).map(|body| (body.id, body.state)).chain(outcome.shoved) {
        let Some(&entity) = index.living.get(&id) else { continue };
        let Ok((identity, mut body, piloted, home)) = entities.get_mut(entity) else { continue };
        let definition = definitions.get(entity).ok().and_then(CurrentDefinition::get);
        active.mark(id, entity, &mut body);
        match definition {
            _ if body.is_fixed() => {
                // Whatever carries it gives it a velocity afresh in each tick.
                body.velocity = Vec3::ZERO;
                if body.properties.layer != Layer::Vehicle {
                    body.is_still = true;
                    continue;
                }
            }
            Some(Definition::Character(_)) => {
                bumps.note(id, body.velocity, state.velocity);
                (body.velocity, body.is_still) = (state.velocity, false);
                continue;
            }
            Some(Definition::Vehicle(vehicle)) => {
                body.set_state(state);
                flying::touch_down(&mut body, vehicle, &space);
            }
            _ => {
                body.set_state(state);
                lift_out_of_ground(&mut body, &space);
            }
        }
        space.set(body.collision_object(identity));
        let Some((&pilot, definition)) = piloted.and_then(|piloted| index.living.get(&piloted.pilot)).zip(definition)
        else {
            continue;
        };
        let (place, velocity) = (seats::seat_frame(&body, home, definition), body.velocity);
        if let Ok((_, mut body, ..)) = entities.get_mut(pilot) {
            (body.position, body.rotation, body.velocity) = (place.position, place.rotation, velocity);
        }
    }
    for (id, &entity) in outcome.disturbed.into_iter().filter_map(|id| Some((id, index.living.get(&id)?))) {
        if let Ok((_, mut body, ..)) = entities.get_mut(entity) {
            body.is_still = false;
            active.mark(id, entity, &mut body);
        }
    }
}

/// Brings back a prop that has outrun its slab, or over which an edit has raised a hill.
fn lift_out_of_ground(body: &mut Body, space: &Space) {
    let center = body.center();
    let Some(terrain) = space.planet_at(center) else { return };
    let altitude = terrain.altitude(center);
    if altitude < 0.0 {
        body.position += terrain.up(center) * (body.properties.shape.bound() - altitude);
        body.velocity = Vec3::ZERO;
        body.is_still = false;
    }
}

/// Takes off the active list whatever has nothing left to do.
fn deactivate_idle(
    mut active: ResMut<ActiveSet>,
    mut space: ResMut<Space>,
    index: Res<EntityIndex>,
    mut entities: Query<(&Identity, &mut Body, Option<&Piloted>)>,
    controls: Query<&Controls>,
) {
    active.retain(|entity| {
        let Ok((identity, mut body, piloted)) = entities.get_mut(entity) else { return false };
        let has_orders = || orders_for(entity, piloted, &index, &controls) != Orders::default();
        body.is_active = std::mem::take(&mut body.stays_active) || !body.is_still || has_orders();
        if !body.is_active {
            space.rest(identity.id, &body.state());
        }
        body.is_active
    });
}
