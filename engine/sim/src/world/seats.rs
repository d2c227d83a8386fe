//! Boarding and leaving vehicles.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::EntityId;

use super::{Body, Definition, Event, Events, Extras, Frame, Lookup, Seat, Thing, life};
use crate::ThingKind;
use crate::space::Space;

/// How far from a vehicle's hull a character can board it.
const REACH: f32 = 3.0;

/// Whether `id` is a character on foot, within reach of a free vehicle that is not an enemy's.
pub fn can_board(world: &World, id: EntityId, vehicle: EntityId) -> bool {
    let grid = &world.resource::<Space>().grid;
    let Some((walker, ship)) = grid.get(id).zip(grid.get(vehicle)) else { return false };
    (walker.kind, ship.kind) == (ThingKind::Character, ThingKind::Vehicle)
        && ship.team.is_none_or(|team| walker.team == Some(team))
        && world.part::<Seat>(vehicle).is_some_and(|seat| seat.pilot.is_none())
        && walker.solid.center.distance(ship.solid.center) <= ship.solid.form.bound() + REACH
}

/// The nearest vehicle that `id` can board.
pub fn vehicle_in_reach(world: &World, id: EntityId) -> Option<EntityId> {
    let grid = &world.resource::<Space>().grid;
    let center = grid.get(id)?.solid.center;
    let mut nearest = None;
    grid.near(center, REACH, |other| {
        let found = (other.solid.center.distance(center), other.id);
        if can_board(world, id, other.id) && nearest.is_none_or(|nearest| found < nearest) {
            nearest = Some(found);
        }
    });
    nearest.map(|(_, id)| id)
}

/// Boards if it can, and says whether it did. A vehicle of no side joins its pilot's while they are aboard.
pub fn board(world: &mut World, id: EntityId, vehicle: EntityId) -> bool {
    if !can_board(world, id, vehicle) {
        return false;
    }
    let team = world.part::<Thing>(id).and_then(|thing| thing.team);
    let is_borrowed =
        world.part_mut::<Thing>(vehicle).is_some_and(|ship| std::mem::replace(&mut ship.team, team).is_none());
    set_seat(world, vehicle, Seat { aboard: None, pilot: Some(id), is_borrowed });
    set_seat(world, id, Seat { aboard: Some(vehicle), ..Seat::default() });
    life::reshape(world, id, |body| body.velocity = Vec3::ZERO);
    sit(world, id, vehicle);
    world.resource_mut::<Events>().push(Event::Boarded { entity: id, vehicle });
    true
}

/// Where a vehicle's pilot is. A turret's seat does not turn with its gun.
pub fn pilots_place(body: &Body, extras: &Extras, definition: Definition) -> Frame {
    match definition {
        Definition::Vehicle(vehicle) if vehicle.seat.open => {
            let frame = extras.home.unwrap_or(body.frame());
            Frame { position: frame.point(vehicle.seat.position.into()), ..frame }
        }
        _ => body.frame(),
    }
}

/// Puts a pilot in its place.
pub fn sit(world: &mut World, pilot: EntityId, vehicle: EntityId) {
    let place = || Some(pilots_place(world.part(vehicle)?, world.part(vehicle)?, world.definition(vehicle)?));
    if let Some((place, body)) = place().zip(world.part_mut::<Body>(pilot)) {
        (body.position, body.rotation) = (place.position, place.rotation);
    }
}

/// Whether `id` is aboard a turret, or a vehicle that has landed.
pub fn can_leave(world: &World, id: EntityId) -> bool {
    let vehicle = world.part::<Seat>(id).and_then(|seat| seat.aboard);
    vehicle.and_then(|vehicle| world.part::<Body>(vehicle)).is_some_and(|ship| ship.is_grounded || ship.is_fixed())
}

/// Steps out if it can, and says whether it did.
pub fn leave(world: &mut World, id: EntityId) -> bool {
    let can_leave = can_leave(world, id);
    if can_leave {
        part_company(world, id);
    }
    can_leave
}

/// Separates `id` from its vehicle or its pilot, wherever they are. The pilot is set down beside the hull, or where
/// an open seat is.
pub fn part_company(world: &mut World, id: EntityId) {
    let (pilot, vehicle) = match world.part::<Seat>(id) {
        Some(&Seat { aboard: Some(vehicle), .. }) => (id, vehicle),
        Some(&Seat { pilot: Some(pilot), .. }) => (pilot, id),
        _ => return,
    };
    if world.part::<Seat>(vehicle).is_some_and(|seat| seat.is_borrowed)
        && let Some(ship) = world.part_mut::<Thing>(vehicle)
    {
        ship.team = None;
    }
    set_seat(world, vehicle, Seat::default());
    set_seat(world, pilot, Seat::default());
    let Some((ship, walker)) = world.part::<Body>(vehicle).zip(world.part::<Body>(pilot)) else { return };
    let beside = match world.definition(vehicle).is_some_and(Definition::has_open_seat) {
        true => walker.position,
        false => ship.frame().point(Vec3::X * (ship.build.form.bound() + walker.build.form.half_width() + 0.5)),
    };
    let ground =
        world.resource::<Space>().globe_at(beside).filter(|_| ship.is_grounded).map(|globe| globe.ground_at(beside));
    life::teleport(world, pilot, ground.unwrap_or(beside), Some(ship.forward()));
    world.resource_mut::<Events>().push(Event::Left { entity: pilot, vehicle });
}

fn set_seat(world: &mut World, id: EntityId, seat: Seat) {
    if let Some(stored) = world.part_mut::<Seat>(id) {
        *stored = seat;
    }
    life::file_occupant(world, id);
    world.rouse(id);
    world.resource_mut::<Events>().push(Event::MindChanged(id));
}
