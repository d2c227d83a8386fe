//! The grappling hook.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Grapple};
use starloom_script::{Call, Data};

use crate::api::{ScriptHost, place};
use crate::is_in_reach;
use crate::registry::{SimBuilder, Step};
use crate::space::{CollisionObject, Layer, Ray, Space};
use crate::world::weapons::line_of_fire;
use crate::world::{
    ActiveSet, Body, Components, Controls, Cues, CurrentDefinition, DT, Definition, EntityIndex, InVehicle, Lookup,
    Stunned, controls,
};

/// A hook finds an anchor that is within this cosine of its aim.
const ASSIST: f32 = 0.96;
/// The line goes slack this near to its end, and slows over the last quarter of a second before that.
const SLACK: f32 = 1.2;
const BRAKING: f32 = 4.0;

/// On a character whose definition has a `grapple.range`.
#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
struct GrapplingHook {
    caught: Option<Hook>,
}

/// Where a grappling hook has caught, in the frame of the solid that it caught.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Hook {
    anchor: EntityId,
    offset: Vec3,
}

impl Hook {
    /// Where it is, unless what it caught has gone.
    fn point(self, space: &Space) -> Option<Vec3> {
        space
            .objects
            .get(self.anchor)
            .map(|anchor| anchor.collider.center + anchor.collider.rotation * self.offset)
            .filter(|&point| is_in_reach(point))
    }
}

inventory::submit!(super::Mechanism("grapple", register));

fn register(sim: &mut SimBuilder) {
    sim.saved_component::<GrapplingHook>("grapple");
    sim.on_definition(|entity, definition| {
        let has_one = matches!(definition, Definition::Character(character) if character.grapple.range > 0.0);
        entity.set_present::<GrapplingHook>(has_one);
    });
    sim.system(Step::Forces, reel);
    sim.entity_view(|world, entity, view| view.hook = caught_at(world, entity.get()));
    sim.api.section("Orders");
    sim.api.entity_method(
        "grapple_at",
        "(target: Entity | vector): ()",
        "Aims at a target, and keeps its grappling hook out until the next think.",
        |world: &mut ScriptHost, _: &Call, id, target: Data| {
            let point = place(world, &target)?;
            controls::order(world, id, |orders| (orders.aim, orders.grapple) = (Some(point), true));
            Ok(())
        },
    );
    sim.api.entity_field("hook", "vector?", "Where its grappling hook has caught.", |world: &ScriptHost, id| {
        Ok(caught_at(world, world.component(id)))
    });
}

fn caught_at(world: &World, grapple: Option<&GrapplingHook>) -> Option<Vec3> {
    grapple?.caught?.point(world.resource())
}

/// Throws, reels in and lets go each hook.
fn reel(
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut active: ResMut<ActiveSet>,
    mut cues: ResMut<Cues>,
    mut entities: Query<(&CurrentDefinition, &Controls, &mut Body, &mut GrapplingHook, Has<InVehicle>, Has<Stunned>)>,
    definitions: Query<&CurrentDefinition>,
) {
    for entity in active.in_order() {
        let Ok((current, Controls { orders, .. }, mut body, mut held, is_in_vehicle, is_stunned)) =
            entities.get_mut(entity)
        else {
            continue;
        };
        if !orders.grapple && held.caught.is_none() {
            continue;
        }
        let Some(definition @ Definition::Character(character)) = current.get() else {
            continue;
        };
        let grapple = &character.grapple;
        let is_out = orders.grapple && !is_in_vehicle && !is_stunned;
        let throw = || {
            let (origin, direction) = line_of_fire(&body, definition, orders);
            let has_tag = |id: EntityId, tag: &String| {
                let other = index.living.get(&id).and_then(|&other| definitions.get(other).ok());
                other.and_then(CurrentDefinition::get).is_some_and(|it| it.tags().contains(tag))
            };
            let hook =
                catch(grapple, Ray { origin, direction, length: grapple.range, thickness: 0.0 }, &space, has_tag)?;
            cues.sound(grapple.sound, origin);
            Some(hook)
        };
        let hook = if is_out { held.caught.filter(|hook| hook.point(&space).is_some()).or_else(throw) } else { None };
        held.caught = hook;
        if let Some(line) = hook.and_then(|hook| Some(hook.point(&space)? - body.center())) {
            let wanted = line.normalize_or_zero() * ((line.length() - SLACK) * BRAKING).clamp(0.0, grapple.speed);
            body.velocity = body.velocity.move_towards(wanted, grapple.pull * DT);
            (body.is_grounded, body.is_still) = (false, false);
            body.keep_active();
        }
    }
}

fn catch(grapple: &Grapple, ray: Ray, space: &Space, has_tag: impl Fn(EntityId, &String) -> bool) -> Option<Hook> {
    let is_prop = |other: &CollisionObject| other.layer == Layer::Prop;
    let struck = space.cast(ray, is_prop).and_then(|hit| {
        let collider = &space.objects.get(hit.entity)?.collider;
        Some(Hook { anchor: hit.entity, offset: collider.rotation.inverse() * (hit.position - collider.center) })
    });
    let Some(tag) = &grapple.anchor else { return struck };
    let mut best = None;
    space.objects.near(ray.origin, ray.length, |other| {
        let line = Ray::between(ray.origin, other.collider.center);
        let found = (line.direction.dot(ray.direction), other.id);
        // An anchor is often set into a wall, so whatever is met within its own size of it is not in the way.
        let is_clear = || {
            space.cast(line, is_prop).is_none_or(|hit| line.length - hit.distance <= other.collider.shape.bound() + 0.5)
        };
        let is_better = found.0 >= ASSIST && best.is_none_or(|best| found > best);
        if is_better && is_prop(other) && has_tag(other.id, tag) && is_clear() {
            best = Some(found);
        }
    });
    struck.filter(|hook| has_tag(hook.anchor, tag)).or(best.map(|(_, anchor)| Hook { anchor, offset: Vec3::ZERO }))
}

#[cfg(test)]
mod tests {
    use crate::tests::{PLAYER, assert_near, entity, room, run};
    use crate::{Command, Orders};

    #[test]
    fn a_grapple_finds_an_anchor_and_holds_until_it_is_let_go() {
        let content =
            "grapple = { range = 30, anchor = 'ring' }\n[prop.ring]\ntags = ['ring']\ncollider.shape = 'none'";
        let mut sim = room(content, "game:spawn('prop', 'ring', { position = v(0, 10, 10) })");
        let mut throw = |aim: [f32; 3], grapple| {
            sim.submit(PLAYER, Command::Orders(Orders { aim: Some(aim.into()), grapple, ..Orders::default() }));
            run(&mut sim, 3.0);
            entity(&sim, 2)
        };
        assert_eq!(throw([10.0, 0.0, 0.0], true).hook, None);
        assert_near(throw([2.0, 10.0, 10.0], true).position, [0.0, 8.0, 10.0], 1.5);
        assert!(throw([0.0; 3], false).grounded);
    }
}
