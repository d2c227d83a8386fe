//! What can be read of an entity, and done to it.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call};

use super::game::PLANET_COST;
use super::{Reply, ScriptHost, body, gone, identity, living, point, team};
use crate::registry::SimBuilder;
use crate::space::Space;
use crate::world::{Body, Definition, EntityIndex, GravitySource, Identity, Lookup, lifecycle};

/// What it costs a pack's budget to teleport or remove an entity, or to give it another tree.
pub const MOVE_COST: u64 = 150;

pub fn register(sim: &mut SimBuilder) {
    let api = &mut sim.api;
    api.section("Entities");
    declare_identity(api);
    declare_motion(api);
}

fn declare_identity(api: &mut Api<ScriptHost>) {
    api.entity_field("kind", "string", "`character`, `vehicle`, `prop` or `planet`.", |world: &ScriptHost, id| {
        Ok(identity(world, id)?.kind.name())
    });
    api.entity_field("definition", "string", "The whole id of its definition.", |world: &ScriptHost, id| {
        Ok(identity(world, id)?.definition)
    });
    api.entity_property(
        "team",
        "string?",
        "Its side. What has none is nobody's enemy.",
        |world: &ScriptHost, id| Ok(identity(world, id)?.team),
        |world: &mut ScriptHost, call: &Call, id, name: Option<String>| {
            world.component_mut::<Identity>(id).ok_or_else(|| gone(id))?.team = team(world, call.pack(), name)?;
            lifecycle::update_collider(world, id);
            Ok(())
        },
    );
    api.entity_query(
        "has_tag",
        "(tag: string): boolean",
        "Whether its definition has this tag.",
        |world: &mut ScriptHost, _: &Call, id, tag: String| {
            Ok(world.definition(id).is_some_and(|definition| definition.tags().contains(&tag)))
        },
    );
    api.entity_method(
        "remove",
        "(): ()",
        "Takes it out of the match, with no `died` event.",
        |world: &mut ScriptHost, call: &Call, id, (): ()| {
            charge_for_move(world, call, id)?;
            lifecycle::despawn(world, id, None);
            Ok(())
        },
    );
}

fn declare_motion(api: &mut Api<ScriptHost>) {
    api.entity_property(
        "position",
        "vector",
        "The foot of a character or prop; the center of a vehicle or planet. Setting it teleports any but a planet.",
        |world: &ScriptHost, id| Ok(body(world, id)?.position),
        |world: &mut ScriptHost, call: &Call, id, position: Vec3| {
            call.bill(MOVE_COST);
            living::<Identity>(world, id)?;
            if world.has::<GravitySource>(id) {
                return Err("a planet is moved with `planet:teleport(position)`".to_owned());
            }
            let carrier = world.carrier(id);
            point(position).map(|position| lifecycle::teleport(world, carrier, position, None))
        },
    );
    let mut read = |name, doc, pick: fn(&Body) -> Vec3| {
        api.entity_field(name, "vector", doc, move |world: &ScriptHost, id| body(world, id).map(pick));
    };
    read("center", "The middle of its body.", Body::center);
    read("up", "The way that its top points.", Body::up);
    api.entity_property(
        "velocity",
        "vector",
        "Meters a second. Setting it knocks nobody over, and moves the vehicle that it is aboard.",
        |world: &ScriptHost, id| Ok(body(world, id)?.velocity),
        |world: &mut ScriptHost, _: &Call, id, velocity: Vec3| {
            let id = world.carrier(id);
            let body = world.component_mut::<Body>(id).ok_or_else(|| gone(id))?;
            if body.is_fixed() {
                return Err("it is fixed; `teleport` it, or have it `follow` a track".to_owned());
            }
            body.set_velocity(velocity);
            world.wake(id);
            Ok(())
        },
    );
    api.entity_property(
        "forward",
        "vector",
        "The way that it faces. Setting it turns it at once, though a character stays upright and its orders turn it on.",
        |world: &ScriptHost, id| Ok(body(world, id)?.forward()),
        |world: &mut ScriptHost, call: &Call, id, forward: Vec3| {
            call.bill(MOVE_COST);
            let id = world.carrier(id);
            living::<Body>(world, id)?;
            if world.has::<GravitySource>(id) {
                return Err("a planet is never turned".to_owned());
            }
            lifecycle::face(world, id, forward.try_normalize().ok_or("it cannot be zero")?);
            Ok(())
        },
    );
    api.entity_field("radius", "number", "Half its width, or a planet's radius.", |world: &ScriptHost, id| match world
        .definition(id)
    {
        Some(Definition::Planet(planet)) => Ok(planet.radius),
        _ => Ok(body(world, id)?.properties.shape.half_width()),
    });
    api.entity_field("grounded", "boolean", "Whether it is on its feet, or has landed.", |world: &ScriptHost, id| {
        Ok(body(world, world.carrier(id))?.is_grounded)
    });
    api.entity_field(
        "fixed",
        "boolean",
        "Whether no force moves it, as with a wall, a turret or what is attached. Its `velocity` then cannot be set.",
        |world: &ScriptHost, id| Ok(body(world, world.carrier(id))?.is_fixed()),
    );
    api.entity_field("planet", "Entity?", "The planet whose zone it is in.", |world: &ScriptHost, id| {
        Ok(world.resource::<Space>().planet_at(body(world, id)?.position).map(|terrain| terrain.id))
    });
    api.entity_method(
        "teleport",
        "(position: vector, forward: vector?): ()",
        "Moves it at once, with the vehicle that it is aboard, and stops it.",
        |world: &mut ScriptHost, call: &Call, id, (position, forward): (Vec3, Option<Vec3>)| {
            living::<Body>(world, id)?;
            charge_for_move(world, call, id)?;
            let carrier = world.carrier(id);
            lifecycle::teleport(world, carrier, point(position)?, forward);
            Ok(())
        },
    );
    api.entity_method(
        "push",
        "(impulse: vector): ()",
        "Shoves it, in newton seconds. A hard shove may knock a character over.",
        |world: &mut ScriptHost, _: &Call, id, impulse: Vec3| {
            let id = world.carrier(id);
            living::<Body>(world, id)?;
            crate::world::apply_impulse(world, id, impulse);
            Ok(())
        },
    );
}

/// Moving or removing a planet makes everything look at its footing again.
pub fn charge_for_move(world: &ScriptHost, call: &Call, id: EntityId) -> Reply<()> {
    call.bill(MOVE_COST);
    let is_planet = world.has::<GravitySource>(id);
    call.charge(if is_planet { PLANET_COST + world.resource::<EntityIndex>().living.len() as u64 } else { 50 })
}
