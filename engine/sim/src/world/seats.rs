//! Boarding and leaving vehicles.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_script::Call;

use super::platforms::Home;
use super::{Agent, Body, Components, Definition, Event, Events, Frame, Identity, Lookup, lifecycle};
use crate::api::{ScriptHost, allow_event};
use crate::registry::SimBuilder;
use crate::space::Space;

/// How far from a vehicle's hull a character can board it.
const REACH: f32 = 3.0;

/// Marks an entity that can be boarded.
#[derive(Component, Default)]
pub struct Seat;

/// The vehicle that a character is in.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct InVehicle(pub EntityId);

/// On a vehicle that has a character in it.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Piloted {
    pub pilot: EntityId,
    /// Whether the vehicle has a team only because its pilot does.
    is_borrowed: bool,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<InVehicle>("in_vehicle");
    sim.saved_component::<Piloted>("piloted");
    sim.derived::<Seat>();
    sim.on_definition(|entity, definition| entity.set_present::<Seat>(matches!(definition, Definition::Vehicle(_))));
    sim.entity_view(|_, entity, view| {
        view.aboard = entity.get().map(|&InVehicle(vehicle)| vehicle);
        view.pilot = entity.get::<Piloted>().map(|piloted| piloted.pilot);
    });
    sim.player_view(|world, view| {
        view.can_board = view.entity.and_then(|id| vehicle_in_reach(world, id));
        view.can_leave = view.entity.is_some_and(|id| can_leave(world, id));
    });
    sim.api.event("boarded", "entity: Entity, vehicle: Entity", "A character has boarded a vehicle.");
    sim.api.event("left", "entity: Entity, vehicle: Entity", "A character is out of its vehicle.");
    sim.api.section("Entities");
    sim.api.entity_field("vehicle", "Entity?", "The vehicle that it is aboard.", |world: &ScriptHost, id| {
        Ok(vehicle_of(world, id))
    });
    sim.api
        .entity_field("pilot", "Entity?", "The character aboard it.", |world: &ScriptHost, id| Ok(pilot_of(world, id)));
    sim.api.section("Orders");
    sim.api.entity_method(
        "board",
        "(vehicle: Entity): boolean",
        "Boards a free vehicle within 3 meters of its hull that is not an enemy's, and says whether it did. From then \
         on its orders fly the vehicle.",
        |world: &mut ScriptHost, call: &Call, id, vehicle: EntityId| {
            allow_event(world, call).map(|()| board(world, id, vehicle))
        },
    );
    sim.api.entity_method(
        "leave",
        "(): boolean",
        "Steps out of a turret, or of a vehicle that has landed, and says whether it did.",
        |world: &mut ScriptHost, call: &Call, id, (): ()| allow_event(world, call).map(|()| leave(world, id)),
    );
}

fn vehicle_of(world: &World, id: EntityId) -> Option<EntityId> {
    world.component(id).map(|&InVehicle(vehicle)| vehicle)
}

pub fn pilot_of(world: &World, id: EntityId) -> Option<EntityId> {
    world.component::<Piloted>(id).map(|piloted| piloted.pilot)
}

/// Whether `id` is a character on foot, within reach of a free vehicle that is not an enemy's.
pub fn can_board(world: &World, id: EntityId, vehicle: EntityId) -> bool {
    let objects = &world.resource::<Space>().objects;
    let Some((walker, ship)) = objects.get(id).zip(objects.get(vehicle)) else { return false };
    world.has::<Seat>(vehicle)
        && world.has::<Agent>(id)
        && !world.has::<Seat>(id)
        && world.component(id).is_some_and(|body: &Body| !body.is_carried)
        && ship.team.is_none_or(|team| walker.team == Some(team))
        && !world.has::<Piloted>(vehicle)
        && !super::attachments::is_borne_by(world, vehicle, id)
        && walker.collider.center.distance(ship.collider.center) <= ship.collider.shape.bound() + REACH
}

/// The nearest vehicle that `id` can board.
pub fn vehicle_in_reach(world: &World, id: EntityId) -> Option<EntityId> {
    let objects = &world.resource::<Space>().objects;
    let center = objects.get(id)?.collider.center;
    let mut nearest = None;
    objects.near(center, REACH, |other| {
        let found = (other.collider.center.distance(center), other.id);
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
    let team = world.component::<Identity>(id).and_then(|identity| identity.team);
    let is_borrowed =
        world.component_mut::<Identity>(vehicle).is_some_and(|ship| std::mem::replace(&mut ship.team, team).is_none());
    set_seat(world, vehicle, Some(Piloted { pilot: id, is_borrowed }));
    set_seat(world, id, Some(InVehicle(vehicle)));
    lifecycle::reshape(world, id, |body| body.velocity = Vec3::ZERO);
    sit(world, id, vehicle);
    world.resource_mut::<Events>().notify("boarded", move |event| event.with("entity", id).with("vehicle", vehicle));
    true
}

/// Where a vehicle's pilot is. A turret's seat does not turn with its gun.
pub fn seat_frame(body: &Body, home: Option<&Home>, definition: Definition) -> Frame {
    match definition {
        Definition::Vehicle(vehicle) if vehicle.seat.open => {
            let frame = home.map_or(body.frame(), |home| home.0);
            Frame { position: frame.point(vehicle.seat.position.into()), ..frame }
        }
        _ => body.frame(),
    }
}

/// Puts a pilot in its place.
pub fn sit(world: &mut World, pilot: EntityId, vehicle: EntityId) {
    let place = || Some(seat_frame(world.component(vehicle)?, world.component(vehicle), world.definition(vehicle)?));
    if let Some((place, body)) = place().zip(world.component_mut::<Body>(pilot)) {
        (body.position, body.rotation) = (place.position, place.rotation);
    }
}

/// Whether `id` is aboard a turret, or a vehicle that has landed.
pub fn can_leave(world: &World, id: EntityId) -> bool {
    let vehicle = vehicle_of(world, id);
    vehicle.and_then(|vehicle| world.component::<Body>(vehicle)).is_some_and(|ship| ship.is_grounded || ship.is_fixed())
}

/// Steps out if it can, and says whether it did.
pub fn leave(world: &mut World, id: EntityId) -> bool {
    let can_leave = can_leave(world, id);
    if can_leave {
        eject(world, id);
    }
    can_leave
}

/// Separates `id` from its vehicle or its pilot, wherever they are. The pilot is set down beside the hull, or where
/// an open seat is.
pub fn eject(world: &mut World, id: EntityId) {
    let vehicle = world.carrier(id);
    let Some(&Piloted { pilot, is_borrowed }) = world.component(vehicle) else { return };
    if is_borrowed && let Some(ship) = world.component_mut::<Identity>(vehicle) {
        ship.team = None;
    }
    set_seat(world, vehicle, None::<Piloted>);
    set_seat(world, pilot, None::<InVehicle>);
    let Some((ship, walker)) = world.component::<Body>(vehicle).zip(world.component::<Body>(pilot)) else { return };
    let beside = match world.definition(vehicle).is_some_and(Definition::has_open_seat) {
        true => walker.position,
        false => {
            ship.frame().point(Vec3::X * (ship.properties.shape.bound() + walker.properties.shape.half_width() + 0.5))
        }
    };
    let position = match world.resource::<Space>().planet_at(beside) {
        Some(terrain) if ship.is_grounded => terrain.ground_at(beside),
        _ => beside,
    };
    lifecycle::teleport(world, pilot, position, Some(ship.forward()));
    world.resource_mut::<Events>().notify("left", move |event| event.with("entity", pilot).with("vehicle", vehicle));
}

fn set_seat(world: &mut World, id: EntityId, seat: Option<impl Component>) {
    world.set_component(id, seat);
    lifecycle::update_collider(world, id);
    // A pilot's modifiers apply to the vehicle's weapons.
    lifecycle::apply_definition(world, id);
    world.wake(id);
    world.resource_mut::<Events>().push(Event::BehaviorChanged(id));
}
