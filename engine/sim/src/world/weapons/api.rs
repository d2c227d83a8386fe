//! Aiming and firing, as scripts do them.

use glam::Vec3;
use starloom_kinds::{EntityId, Weapon};
use starloom_script::{Call, Data};

use super::slot::WeaponSlot;
use super::{Weapons, aiming};
use crate::Orders;
use crate::api::{Reply, ScriptHost, allow_event, definition, gone, living, place};
use crate::registry::SimBuilder;
use crate::sense_log::SenseLog;
use crate::world::{Body, Controls, InVehicle, Lookup, Match, Trigger, controls, seats};

/// What it costs a pack's budget to change a weapon, which may have to be modified.
const CHANGE_COST: u64 = 100;

pub fn declare(sim: &mut SimBuilder) {
    sim.api.section("Orders");
    declare_events(sim);
    declare_aiming(sim);
    declare_selecting(sim);
    declare_magazines(sim);
}

fn declare_events(sim: &mut SimBuilder) {
    sim.api.event_with_before(
        "fired",
        "entity: Entity, weapon: string, position: vector, direction: vector, charge: number?",
        "A weapon fires a round or is swung. `before` may change `position` and `direction`. If it cancels, no \
         ammunition is spent, but the cooldown still starts.",
    );
    sim.api.event("reloaded", "entity: Entity, weapon: string", "A weapon's magazine is full again.");
    sim.api.event(
        "equipped",
        "entity: Entity, weapon: string, previous: string?, secondary: boolean",
        "It has selected or been given another weapon, on its first trigger or its second.",
    );
}

fn declare_aiming(sim: &mut SimBuilder) {
    sim.api.entity_field(
        "aim",
        "vector?",
        "The point that it is told to aim at, by a person or a script.",
        |world: &ScriptHost, id| Ok(orders(world, id).aim),
    );
    sim.api.entity_field("firing", "boolean", "Whether either of its triggers is held.", |world: &ScriptHost, id| {
        let orders = orders(world, id);
        Ok(orders.fire || orders.fire_secondary)
    });
    sim.api.entity_field(
        "jumping",
        "boolean",
        "Whether its jump key is held, in the air too.",
        |world: &ScriptHost, id| Ok(orders(world, id).jump),
    );
    sim.api.entity_method(
        "aim_at",
        "(target: (Entity | vector)?): ()",
        "Turns toward a target until the next think, leading one that moves. With nil or the dead it does nothing.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, None),
    );
    sim.api.entity_method(
        "fire_at",
        "(target: (Entity | vector)?): ()",
        "Aims as `aim_at` does, and holds the trigger until the next think. A weapon that charges fires at the first think without this.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Main)),
    );
    sim.api.entity_method(
        "fire_secondary_at",
        "(target: (Entity | vector)?): ()",
        "Like `fire_at`, with the second trigger.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Secondary)),
    );
}

fn declare_selecting(sim: &mut SimBuilder) {
    sim.api.entity_field(
        "weapon",
        "string?",
        "The weapon in its hand, or on the vehicle that it is aboard.",
        |world: &ScriptHost, id| Ok(super::held(world, world.carrier(id), Trigger::Main).map(|(id, _)| id)),
    );
    sim.api.entity_field(
        "weapon_range",
        "number",
        "That weapon's `range` or `melee.reach`, as modified, or 0 if it has none.",
        |world: &ScriptHost, id| {
            let reach = |(_, weapon): (_, &Weapon)| if weapon.is_melee() { weapon.melee.reach } else { weapon.range };
            Ok(super::held(world, world.carrier(id), Trigger::Main).map_or(0.0, reach))
        },
    );
    sim.api.entity_method(
        "select_weapon",
        "(place: number): boolean",
        "Takes the weapon at this place in its definition's list, from 1, and says whether there is one.",
        |world: &mut ScriptHost, call: &Call, id, place: u32| {
            allow_change(world, call)?;
            Ok(super::select_weapon(world, id, Trigger::Main, |_, _| place.wrapping_sub(1)))
        },
    );
    sim.api.entity_method(
        "equip",
        "(weapon: string): ()",
        "Puts any weapon in its hand, until it selects another.",
        |world: &mut ScriptHost, call: &Call, id, weapon: String| {
            let found = definition(world, call, "weapon", &weapon)?;
            allow_change(world, call)?;
            if super::equip(world, id, found) { Ok(()) } else { Err(format!("the weapon `{found}` is abstract")) }
        },
    );
    sim.api.entity_field("secondary", "string?", "The weapon on its second trigger.", |world: &ScriptHost, id| {
        Ok(super::held(world, world.carrier(id), Trigger::Secondary).map(|(id, _)| id))
    });
    sim.api.entity_method(
        "select_secondary",
        "(which: number | string): boolean",
        "Selects one of its `secondaries`, by id or by place from 1, and says whether it has that one.",
        |world: &mut ScriptHost, call: &Call, id, which: Data| {
            allow_change(world, call)?;
            let slot = match which.as_str() {
                Some(weapon) => {
                    let weapon = definition(world, call, "weapon", weapon)?;
                    let listed = world.definition(id).map(|own| own.weapons(true)).unwrap_or_default();
                    listed.iter().position(|other| other.id == weapon).map_or(u32::MAX, |slot| slot as u32)
                }
                None => which.read::<u32>()?.wrapping_sub(1),
            };
            Ok(super::select_weapon(world, id, Trigger::Secondary, |_, _| slot))
        },
    );
}

fn declare_magazines(sim: &mut SimBuilder) {
    sim.api.entity_property(
        "ammo",
        "number?",
        "The rounds in the magazine of its `weapon`, if that has one. It holds no more than `magazine.rounds`.",
        |world: &ScriptHost, id| Ok(main_slot(world, id).and_then(WeaponSlot::ammo).map(|[rounds, _]| rounds)),
        |world: &mut ScriptHost, _: &Call, id, rounds: u32| {
            let id = world.carrier(id);
            living::<Body>(world, id)?;
            let slot = world.component_mut::<Weapons>(id).and_then(|weapons| weapons.on_mut(Trigger::Main));
            slot.filter(|slot| slot.ammo().is_some()).ok_or("it holds no weapon with a `magazine`")?.set_ammo(rounds);
            world.wake(id);
            Ok(())
        },
    );
    sim.api.entity_field(
        "reloading",
        "boolean",
        "Whether its `weapon` is being reloaded.",
        |world: &ScriptHost, id| {
            Ok(main_slot(world, id).is_some_and(|slot| slot.reloading(world.resource::<Match>().tick).is_some()))
        },
    );
    sim.api.entity_method(
        "reload",
        "(): boolean",
        "Starts to reload each weapon that it holds and that is not full, and says whether there was one.",
        |world: &mut ScriptHost, _: &Call, id, (): ()| Ok(super::reload(world, id)),
    );
    sim.api.entity_field(
        "charge",
        "number?",
        "How far its most charged weapon is charged, from 0 to 1, if it holds one that charges.",
        |world: &ScriptHost, id| Ok(world.component(world.carrier(id)).and_then(Weapons::charge)),
    );
}

fn main_slot(world: &ScriptHost, id: EntityId) -> Option<&WeaponSlot> {
    world.component::<Weapons>(world.carrier(id))?.on(Trigger::Main)
}

/// The orders that work an entity, which are its pilot's if it has one.
fn orders(world: &ScriptHost, id: EntityId) -> Orders {
    world.component::<Controls>(seats::pilot_of(world, id).unwrap_or(id)).map(|it| it.orders).unwrap_or_default()
}

fn allow_change(world: &mut ScriptHost, call: &Call) -> Reply<()> {
    call.bill(CHANGE_COST);
    allow_event(world, call)
}

/// Aims for the weapon on `trigger`, and holds that. With none, it only aims.
fn aim(world: &mut ScriptHost, id: EntityId, target: &Data, trigger: Option<Trigger>) -> Reply<()> {
    let mark = match *target {
        Data::Nil => None,
        Data::Entity(other) => aiming::target_motion(world, other),
        _ => Some((place(world, target)?, Vec3::ZERO)),
    };
    let Some(mark @ (center, _)) = mark else { return Ok(()) };
    let shooter = world.living(id).ok_or_else(|| gone(id))?.get().map_or(id, |&InVehicle(vehicle)| vehicle);
    let point = aiming::lead(world, shooter, trigger.unwrap_or(Trigger::Main), mark);
    controls::order(world, id, |orders| {
        orders.aim = Some(point);
        orders.fire |= trigger == Some(Trigger::Main);
        orders.fire_secondary |= trigger == Some(Trigger::Secondary);
    });
    SenseLog::note(world, id, |notes| notes.aimed(target.as_entity(), center));
    Ok(())
}
