//! What can be read of an entity, and done to it.

use glam::Vec3;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Api, Call, Data};

use super::game::{self, PLANET_COST};
use super::{Arena, Reply, admit, body, gone, living, point, team, thing};
use crate::ThingKind;
use crate::space::Space;
use crate::world::{
    Body, Controls, Damage, Definition, Event, Events, Health, HeldMemory, Lookup, Mind, Roster, Seat, Thing,
    behavior_of, damage, life,
};

/// What it costs a pack's budget to teleport or remove an entity, or to give it another tree.
const MOVING: u64 = 150;

pub fn declare(api: &mut Api<Arena>) {
    api.section("Entities");
    declare_identity(api);
    declare_motion(api);
    declare_health(api);
}

fn declare_identity(api: &mut Api<Arena>) {
    api.entity_field("kind", "string", "`character`, `vehicle`, `prop` or `planet`.", |world: &Arena, id| {
        Ok(thing(world, id)?.kind.name())
    });
    api.entity_field("definition", "string", "The whole id of its definition.", |world: &Arena, id| {
        Ok(thing(world, id)?.definition)
    });
    api.entity_property(
        "team",
        "string?",
        "Its side. What has none is nobody's enemy.",
        |world: &Arena, id| Ok(thing(world, id)?.team),
        |world: &mut Arena, call: &Call, id, name: Option<String>| {
            world.part_mut::<Thing>(id).ok_or_else(|| gone(id))?.team = team(world, call.pack(), name)?;
            life::file_occupant(world, id);
            Ok(())
        },
    );
    api.entity_method(
        "has_tag",
        "(tag: string): boolean",
        "Whether its definition has this tag.",
        |world: &mut Arena, _: &Call, id, tag: String| {
            Ok(world.definition(id).is_some_and(|definition| definition.tags().contains(&tag)))
        },
    );
    api.entity_field("player", "number?", "The person who plays it.", |world: &Arena, id| {
        Ok(world
            .last_known(id, |parts| &parts.controls)
            .and_then(|controls: &Controls| controls.player)
            .map(|player| u32::from(player.0)))
    });
    api.entity_field("behavior", "string?", "The behaviour that is playing it.", |world: &Arena, id| {
        Ok(behavior_of(world, id))
    });
    api.entity_method(
        "set_behavior",
        "(id: string?, params: { [string]: any }?): ()",
        "Gives it another tree, once the running script has returned. With nil it goes back to its definition's.",
        |world: &mut Arena, call: &Call, id, (behavior, params): (Option<String>, Data)| {
            admit(world, call)?;
            call.bill(MOVING);
            let mind = game::mind(world, call, living::<Thing>(world, id)?.kind, behavior, params)?;
            let old = living::<Mind>(world, id)?.memory();
            world.resource_mut::<HeldMemory>().replace_on(id, call.payer(), old, mind.memory())?;
            *world.part_mut::<Mind>(id).ok_or_else(|| gone(id))? = mind;
            world.resource_mut::<Events>().push(Event::MindChanged(id));
            Ok(())
        },
    );
    api.entity_method(
        "remove",
        "(): ()",
        "Takes it out of the match, with no `died` event.",
        |world: &mut Arena, call: &Call, id, (): ()| {
            charge_for_stirring(world, call, id)?;
            life::despawn(world, id, None);
            Ok(())
        },
    );
}

fn declare_motion(api: &mut Api<Arena>) {
    api.entity_property(
        "position",
        "vector",
        "The foot of a character or prop; the centre of a vehicle or planet. Setting it teleports any but a planet.",
        |world: &Arena, id| Ok(body(world, id)?.position),
        |world: &mut Arena, call: &Call, id, position: Vec3| {
            call.bill(MOVING);
            if living::<Thing>(world, id)?.kind == ThingKind::Planet {
                return Err("a planet is moved with `planet:teleport(position)`".to_owned());
            }
            let carrier = world.carrier(id);
            point(position).map(|position| life::teleport(world, carrier, position, None))
        },
    );
    let mut read = |name, doc, pick: fn(&Body) -> Vec3| {
        api.entity_field(name, "vector", doc, move |world: &Arena, id| body(world, id).map(pick));
    };
    read("center", "The middle of its body.", Body::center);
    read("velocity", "Metres a second.", |body| body.velocity);
    read("forward", "The way that it faces.", Body::forward);
    read("up", "The way that its top points.", Body::up);
    api.entity_field("radius", "number", "Half its width, or a planet's radius.", |world: &Arena, id| {
        match world.definition(id) {
            Some(Definition::Planet(planet)) => Ok(planet.radius),
            _ => Ok(body(world, id)?.build.form.half_width()),
        }
    });
    api.entity_field("grounded", "boolean", "Whether it is on its feet, or has landed.", |world: &Arena, id| {
        Ok(body(world, world.carrier(id))?.is_grounded)
    });
    api.entity_field("planet", "Entity?", "The planet whose zone it is in.", |world: &Arena, id| {
        Ok(world.resource::<Space>().globe_at(body(world, id)?.position).map(|globe| globe.id))
    });
    api.entity_field("vehicle", "Entity?", "The vehicle that it is aboard.", |world: &Arena, id| {
        Ok(world.part::<Seat>(id).and_then(|seat| seat.aboard))
    });
    api.entity_field("pilot", "Entity?", "The character aboard it.", |world: &Arena, id| {
        Ok(world.part::<Seat>(id).and_then(|seat| seat.pilot))
    });
    api.entity_method(
        "teleport",
        "(position: vector, forward: vector?): ()",
        "Moves it at once, with the vehicle that it is aboard, and stops it.",
        |world: &mut Arena, call: &Call, id, (position, forward): (Vec3, Option<Vec3>)| {
            living::<Body>(world, id)?;
            charge_for_stirring(world, call, id)?;
            let carrier = world.carrier(id);
            life::teleport(world, carrier, point(position)?, forward);
            Ok(())
        },
    );
    api.entity_method(
        "push",
        "(impulse: vector): ()",
        "Shoves it, in newton seconds. A hard shove may knock a character over.",
        |world: &mut Arena, _: &Call, id, impulse: Vec3| {
            let id = world.carrier(id);
            let topple = world.definition(id).and_then(Definition::topple).cloned();
            world.part_mut::<Body>(id).ok_or_else(|| gone(id))?.strike(impulse, topple.as_ref());
            world.rouse(id);
            Ok(())
        },
    );
}

fn declare_health(api: &mut Api<Arena>) {
    api.entity_property(
        "health",
        "number",
        "What is left of its health. Setting it goes past shields and handlers, and cannot kill: `damage` does that.",
        |world: &Arena, id| Ok(health(world, id)?.health),
        |world: &mut Arena, _: &Call, id, value: f32| {
            let health = world.part_mut::<Health>(id).ok_or_else(|| gone(id))?;
            health.health = value.max(1e-3).min(health.max_health);
            Ok(())
        },
    );
    api.entity_field(
        "max_health",
        "number",
        "Its definition's `health`, as modified, or 0 if it cannot be hurt.",
        |world: &Arena, id| Ok(health(world, id)?.max_health),
    );
    api.entity_property(
        "shield",
        "number",
        "What is left of its shield.",
        |world: &Arena, id| Ok(health(world, id)?.shield),
        |world: &mut Arena, _: &Call, id, value: f32| {
            let health = world.part_mut::<Health>(id).ok_or_else(|| gone(id))?;
            health.shield = value.max(0.0).min(health.max_shield);
            world.rouse(id);
            Ok(())
        },
    );
    api.entity_field("max_shield", "number", "Its definition's `shield`, as modified.", |world: &Arena, id| {
        Ok(health(world, id)?.max_shield)
    });
    api.entity_method(
        "damage",
        "(amount: number, attacker: Entity?): ()",
        "Queues a `damage` event, which is dealt once the running script has returned. The dead take none.",
        |world: &mut Arena, call: &Call, entity, (amount, by): (f32, Option<EntityId>)| {
            if amount < 0.0 {
                return Err("damage cannot be negative; to heal, raise `health`".to_owned());
            }
            call.charge(20)?;
            admit(world, call)?;
            let team: Option<Id> = by.and_then(|by| thing(world, by).ok()?.team);
            damage::queue(world, Damage { entity, amount, by, team, weapon: None });
            Ok(())
        },
    );
}

fn health(world: &Arena, id: EntityId) -> Reply<&Health> {
    world.last_known(id, |parts| &parts.health).ok_or_else(|| gone(id))
}

/// Moving or removing a planet makes everything look at its footing again.
fn charge_for_stirring(world: &Arena, call: &Call, id: EntityId) -> Reply<()> {
    call.bill(MOVING);
    let is_planet = world.resource::<Space>().globe(id).is_some();
    call.charge(if is_planet { PLANET_COST + world.resource::<Roster>().living.len() as u64 } else { 50 })
}
