//! The controls, as a tree works them. They are the ones that a keyboard works.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call, Data};

use super::{Arena, Reply, admit, definition, gone, living, place, point};
use crate::ThingKind;
use crate::sensed::Sensed;
use crate::world::goals::{self, Goal, Goals};
use crate::world::{Body, Extras, Lookup, Match, Thing, Trigger, aiming, arms, players, seats};

/// How near counts as there, unless the script says.
const ARRIVAL: f32 = 1.0;

pub fn declare(api: &mut Api<Arena>) {
    api.section("Orders");
    declare_moving(api);
    declare_fighting(api);
    declare_second_hand(api);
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
        "Steps out of a turret, or of a vehicle that has landed, and says whether it did.",
        |world: &mut Arena, call: &Call, id, (): ()| admit(world, call).map(|()| seats::leave(world, id)),
    );
}

fn declare_moving(api: &mut Api<Arena>) {
    api.entity_method(
        "move",
        "(direction: vector): ()",
        "Goes this way until the next think, at a fraction of top speed given by the length. A vehicle with no such \
         order slows, and in a planet's zone sinks until it lands.",
        |world: &mut Arena, call: &Call, id, direction: Vec3| {
            let direction = point(direction)?;
            players::order(world, id, |orders| orders.movement = direction);
            set_goal(world, call, id, None)
        },
    );
    api.entity_method(
        "move_to",
        "(target: Entity | vector, within: number?): boolean",
        "Heads straight for a target, or on foot along the curve of the planet. Returns true, and stands still, \
         when it is `within` that many metres (default 1). An entity with no tree goes on until it is there.",
        |world: &mut Arena, call: &Call, id, (target, within): (Data, Option<f32>)| {
            let (direction, distance) = course(world, id, &target)?;
            let within = within.unwrap_or(ARRIVAL);
            let has_arrived = distance <= within;
            set_goal(world, call, id, if has_arrived { None } else { Some((&target, within)) })?;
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
        |world: &mut Arena, _: &Call, id, target: Data| aim(world, id, &target, None),
    );
    api.entity_method(
        "fire_at",
        "(target: (Entity | vector)?): ()",
        "Aims as `aim_at` does, and holds the trigger until the next think.",
        |world: &mut Arena, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Main)),
    );
    api.entity_field(
        "weapon",
        "string?",
        "The weapon in its hand, or on the vehicle that it is aboard.",
        |world: &Arena, id| Ok(arms::held(world, world.carrier(id), Trigger::Main).map(|(id, _)| id)),
    );
    api.entity_field(
        "target",
        "Entity?",
        "In a mode with `controls.targeting`, the enemy that is marked for a character on foot.",
        |world: &Arena, id| Ok(aiming::target(world, id)),
    );
    api.entity_method(
        "select_weapon",
        "(place: number): boolean",
        "Takes the weapon at this place in its definition's list, from 1, and says whether there is one.",
        |world: &mut Arena, _: &Call, id, place: u32| {
            Ok(players::select_weapon(world, id, Trigger::Main, |_, _| place.wrapping_sub(1)))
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

fn declare_second_hand(api: &mut Api<Arena>) {
    api.entity_method(
        "fire_secondary_at",
        "(target: (Entity | vector)?): ()",
        "Like `fire_at`, with the second trigger.",
        |world: &mut Arena, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Secondary)),
    );
    api.entity_field("secondary", "string?", "The weapon on its second trigger.", |world: &Arena, id| {
        Ok(arms::held(world, world.carrier(id), Trigger::Secondary).map(|(id, _)| id))
    });
    api.entity_method(
        "select_secondary",
        "(which: number | string): boolean",
        "Selects one of its `secondaries`, by id or by place from 1, and says whether it has that one.",
        |world: &mut Arena, call: &Call, id, which: Data| {
            let slot = match which.read::<String>().ok().filter(|_| which.as_number().is_none()) {
                Some(weapon) => {
                    let weapon = definition(world, call, "weapon", &weapon)?;
                    let listed = world.definition(id).map(|own| own.weapons(Trigger::Secondary)).unwrap_or_default();
                    listed.iter().position(|other| other.id == weapon).map_or(u32::MAX, |slot| slot as u32)
                }
                None => which.read::<u32>()?.wrapping_sub(1),
            };
            Ok(players::select_weapon(world, id, Trigger::Secondary, |_, _| slot))
        },
    );
    api.entity_method(
        "grapple_at",
        "(target: Entity | vector): ()",
        "Aims at a target, and keeps its grappling hook out until the next think.",
        |world: &mut Arena, _: &Call, id, target: Data| {
            let point = place(world, &target)?;
            players::order(world, id, |orders| (orders.aim, orders.grapple) = (Some(point), true));
            Ok(())
        },
    );
    api.entity_field("hook", "vector?", "Where its grappling hook has caught.", |world: &Arena, id| {
        Ok(world.part::<Extras>(id).and_then(|extras| extras.hook?.point(world.resource())))
    });
}

/// Which way `id` must set off for `target`, and how far that is.
fn course(world: &mut Arena, id: EntityId, target: &Data) -> Reply<(Vec3, f32)> {
    let target = place(world, target)?;
    Sensed::note(world, id, |notes| notes.headed(target));
    goals::course(world, id, target).ok_or_else(|| gone(world.carrier(id)))
}

/// Gives an entity that nothing else steers a place to stop at, or takes that away.
#[inline]
fn set_goal(world: &mut Arena, call: &Call, id: EntityId, goal: Option<(&Data, f32)>) -> Reply<()> {
    if goals::is_unattended(world, id) {
        if let kind @ (ThingKind::Prop | ThingKind::Planet) = living::<Thing>(world, id)?.kind {
            call.warn("no-effect", || format!("a {} takes no orders; `push` or `teleport` it", kind.name()));
            return Ok(());
        }
        let since = world.resource::<Match>().tick;
        let goal = goal.map(|(target, within)| place(world, target).map(|target| Goal { target, within, since }));
        let goals = &mut world.resource_mut::<Goals>().into_inner().0;
        goals.remove(&id);
        goals.extend(goal.transpose()?.map(|goal| (id, goal)));
    }
    Ok(())
}

/// Aims for the weapon on `trigger`, and holds that. With none, it only aims.
fn aim(world: &mut Arena, id: EntityId, target: &Data, trigger: Option<Trigger>) -> Reply<()> {
    let mark = match *target {
        Data::Nil => None,
        Data::Entity(other) => aiming::mark(world, other),
        _ => Some((place(world, target)?, Vec3::ZERO)),
    };
    let Some(mark @ (center, _)) = mark else { return Ok(()) };
    let shooter = world.carrier(id);
    living::<Body>(world, shooter)?;
    let point = aiming::lead(world, shooter, trigger.unwrap_or(Trigger::Main), mark);
    players::order(world, id, |orders| {
        orders.aim = Some(point);
        orders.fire |= trigger == Some(Trigger::Main);
        orders.fire_secondary |= trigger == Some(Trigger::Secondary);
    });
    Sensed::note(world, id, |notes| notes.aimed(target.as_entity(), center));
    Ok(())
}
