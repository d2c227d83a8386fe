//! The controls, as a tree works them. They are the ones that a keyboard works.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call, Data};

use super::{Arena, Reply, admit, definition, gone, living, place, point};
use crate::ThingKind;
use crate::sensed::Sensed;
use crate::space::Space;
use crate::world::{Arms, Body, Content, Lookup, Thing, aim_to_hit, players, seats};

/// How near counts as there, unless the script says.
const ARRIVAL: f32 = 1.0;

pub fn declare(api: &mut Api<Arena>) {
    api.section("Orders");
    declare_moving(api);
    declare_fighting(api);
    api.entity_method(
        "board",
        "(vehicle: Entity): boolean",
        "Boards a free vehicle within 3 metres of its hull that is not an enemy's, and says whether it did. From then \
         on its orders fly the vehicle.",
        |world: &mut Arena, call: &Call, id, vehicle: EntityId| {
            admit(world, call).map(|()| seats::board(world, id, vehicle))
        },
    );
    api.entity_method(
        "leave",
        "(): boolean",
        "Steps out of a vehicle that has landed, and says whether it did.",
        |world: &mut Arena, call: &Call, id, (): ()| admit(world, call).map(|()| seats::leave(world, id)),
    );
}

fn declare_moving(api: &mut Api<Arena>) {
    api.entity_method(
        "move",
        "(direction: vector): ()",
        "Goes this way until the next think, at a fraction of top speed given by the length. A vehicle with no such \
         order slows, and in a planet's zone sinks until it lands.",
        |world: &mut Arena, _: &Call, id, direction: Vec3| {
            let direction = point(direction)?;
            players::order(world, id, |orders| orders.movement = direction);
            Ok(())
        },
    );
    api.entity_method(
        "move_to",
        "(target: Entity | vector, within: number?): boolean",
        "Heads straight for a target, or on foot along the curve of the planet. Returns true, and stands still, \
         when it is `within` that many metres (default 1).",
        |world: &mut Arena, _: &Call, id, (target, within): (Data, Option<f32>)| {
            let (direction, distance) = course(world, id, &target)?;
            let has_arrived = distance <= within.unwrap_or(ARRIVAL);
            players::order(world, id, |orders| orders.movement = if has_arrived { Vec3::ZERO } else { direction });
            Ok(has_arrived)
        },
    );
    api.entity_method(
        "course_to",
        "(target: Entity | vector): vector",
        "The direction that `move_to` would take, with the distance that way as its length.",
        |world: &mut Arena, _: &Call, id, target: Data| {
            course(world, id, &target).map(|(direction, distance)| direction * distance)
        },
    );
    api.entity_method("jump", "(): ()", "Jumps, if it is on its feet.", |world: &mut Arena, _: &Call, id, (): ()| {
        players::order(world, id, |orders| orders.jump = true);
        Ok(())
    });
}

fn declare_fighting(api: &mut Api<Arena>) {
    api.entity_method(
        "aim_at",
        "(target: (Entity | vector)?): ()",
        "Turns toward a target until the next think, leading one that moves. With nil or the dead it does nothing.",
        |world: &mut Arena, _: &Call, id, target: Data| aim(world, id, &target, false),
    );
    api.entity_method(
        "fire_at",
        "(target: (Entity | vector)?): ()",
        "Aims as `aim_at` does, and holds the trigger until the next think.",
        |world: &mut Arena, _: &Call, id, target: Data| aim(world, id, &target, true),
    );
    api.entity_field(
        "weapon",
        "string?",
        "The weapon in its hand, or on the vehicle that it is aboard.",
        |world: &Arena, id| {
            let id = world.carrier(id);
            let held = world.part::<Arms>(id).zip(world.definition(id));
            Ok(held
                .and_then(|(arms, definition)| arms.weapon(definition, &world.resource::<Content>().catalog))
                .map(|(id, _)| id))
        },
    );
    api.entity_method(
        "select_weapon",
        "(place: number): boolean",
        "Takes the weapon at this place in its definition's list, from 1, and says whether there is one.",
        |world: &mut Arena, _: &Call, id, place: u32| {
            Ok(players::select_weapon(world, id, |_, _| place.wrapping_sub(1)))
        },
    );
    api.entity_method(
        "equip",
        "(weapon: string): ()",
        "Puts any weapon in its hand, until it selects another.",
        |world: &mut Arena, call: &Call, id, weapon: String| {
            let found = definition(world, call, "weapon", &weapon)?;
            players::equip(world, id, found).then_some(()).ok_or_else(|| format!("the weapon `{found}` is abstract"))
        },
    );
}

/// Which way `id` must set off for `target`, and how far that is.
fn course(world: &mut Arena, id: EntityId, target: &Data) -> Reply<(Vec3, f32)> {
    let target = place(world, target)?;
    Sensed::note(world, id, |notes| notes.headed(target));
    let id = world.carrier(id);
    let (thing, body, space) = (living::<Thing>(world, id)?, living::<Body>(world, id)?, world.resource::<Space>());
    let offset = target - body.center();
    let Some(up) = space.up(body.center()).filter(|_| thing.kind == ThingKind::Character) else {
        return Ok((offset.normalize_or_zero(), offset.length()));
    };
    let level = offset.reject_from_normalized(up);
    let distance = space.globe_at(body.center()).map_or(level.length(), |globe| {
        let toward = globe.up(target);
        up.cross(toward).length().atan2(up.dot(toward)) * globe.planet.radius
    });
    // From the very far side of a planet, every way is as good.
    Ok((level.normalize_or(body.forward()), distance))
}

fn aim(world: &mut Arena, id: EntityId, target: &Data, fire: bool) -> Reply<()> {
    let (center, velocity) = match *target {
        Data::Nil => return Ok(()),
        Data::Entity(other) => match world.part::<Body>(world.carrier(other)) {
            // A jump is over before a shot arrives, so leading it only shoots at the sky.
            Some(other) if other.build.center.y > 0.0 => {
                (other.center(), other.velocity.reject_from_normalized(other.up()))
            }
            Some(other) => (other.center(), other.velocity),
            None => return Ok(()),
        },
        _ => (place(world, target)?, Vec3::ZERO),
    };
    let shooter = world.carrier(id);
    let (body, arms) = (living::<Body>(world, shooter)?, living::<Arms>(world, shooter)?);
    let definition = world.definition(shooter).ok_or_else(|| gone(id))?;
    let muzzle = body.position + body.rotation * definition.muzzle();
    let weapon = arms.weapon(definition, &world.resource::<Content>().catalog);
    let point = weapon.map_or(center, |(_, weapon)| aim_to_hit(weapon, muzzle, center, velocity, world.resource()));
    players::order(world, id, |orders| (orders.aim, orders.fire) = (Some(point), orders.fire || fire));
    Sensed::note(world, id, |notes| notes.aimed(target.as_entity(), center));
    Ok(())
}
