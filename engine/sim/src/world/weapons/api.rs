//! Aiming and firing, as scripts do them.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Call, Data};

use super::aiming;
use crate::api::{Reply, ScriptHost, definition, living, place};
use crate::registry::SimBuilder;
use crate::sense_log::SenseLog;
use crate::world::{Body, Lookup, Trigger, controls};

pub fn declare(sim: &mut SimBuilder) {
    sim.api.section("Orders");
    sim.api.entity_method(
        "aim_at",
        "(target: (Entity | vector)?): ()",
        "Turns toward a target until the next think, leading one that moves. With nil or the dead it does nothing.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, None),
    );
    sim.api.entity_method(
        "fire_at",
        "(target: (Entity | vector)?): ()",
        "Aims as `aim_at` does, and holds the trigger until the next think.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Main)),
    );
    sim.api.entity_field(
        "weapon",
        "string?",
        "The weapon in its hand, or on the vehicle that it is aboard.",
        |world: &ScriptHost, id| Ok(super::held(world, world.carrier(id), Trigger::Main).map(|(id, _)| id)),
    );
    sim.api.entity_method(
        "select_weapon",
        "(place: number): boolean",
        "Takes the weapon at this place in its definition's list, from 1, and says whether there is one.",
        |world: &mut ScriptHost, _: &Call, id, place: u32| {
            Ok(super::select_weapon(world, id, Trigger::Main, |_, _| place.wrapping_sub(1)))
        },
    );
    sim.api.entity_method(
        "equip",
        "(weapon: string): ()",
        "Puts any weapon in its hand, until it selects another.",
        |world: &mut ScriptHost, call: &Call, id, weapon: String| {
            let found = definition(world, call, "weapon", &weapon)?;
            super::equip(world, id, found).then_some(()).ok_or_else(|| format!("the weapon `{found}` is abstract"))
        },
    );
    sim.api.entity_method(
        "fire_secondary_at",
        "(target: (Entity | vector)?): ()",
        "Like `fire_at`, with the second trigger.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| aim(world, id, &target, Some(Trigger::Secondary)),
    );
    sim.api.entity_field("secondary", "string?", "The weapon on its second trigger.", |world: &ScriptHost, id| {
        Ok(super::held(world, world.carrier(id), Trigger::Secondary).map(|(id, _)| id))
    });
    sim.api.entity_method(
        "select_secondary",
        "(which: number | string): boolean",
        "Selects one of its `secondaries`, by id or by place from 1, and says whether it has that one.",
        |world: &mut ScriptHost, call: &Call, id, which: Data| {
            let slot = match which.read::<String>().ok().filter(|_| which.as_number().is_none()) {
                Some(weapon) => {
                    let weapon = definition(world, call, "weapon", &weapon)?;
                    let listed = world.definition(id).map(|own| own.weapons(Trigger::Secondary)).unwrap_or_default();
                    listed.iter().position(|other| other.id == weapon).map_or(u32::MAX, |slot| slot as u32)
                }
                None => which.read::<u32>()?.wrapping_sub(1),
            };
            Ok(super::select_weapon(world, id, Trigger::Secondary, |_, _| slot))
        },
    );
}

/// Aims for the weapon on `trigger`, and holds that. With none, it only aims.
fn aim(world: &mut ScriptHost, id: EntityId, target: &Data, trigger: Option<Trigger>) -> Reply<()> {
    let mark = match *target {
        Data::Nil => None,
        Data::Entity(other) => aiming::target_motion(world, other),
        _ => Some((place(world, target)?, Vec3::ZERO)),
    };
    let Some(mark @ (center, _)) = mark else { return Ok(()) };
    let shooter = world.carrier(id);
    living::<Body>(world, shooter)?;
    let point = aiming::lead(world, shooter, trigger.unwrap_or(Trigger::Main), mark);
    controls::order(world, id, |orders| {
        orders.aim = Some(point);
        orders.fire |= trigger == Some(Trigger::Main);
        orders.fire_secondary |= trigger == Some(Trigger::Secondary);
    });
    SenseLog::note(world, id, |notes| notes.aimed(target.as_entity(), center));
    Ok(())
}
