//! The grappling hook.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{EntityId, Grapple};

use super::arms::line_of_fire;
use super::extras::Hook;
use super::{Body, Busy, Content, Controls, Cues, DT, Definition, Extras, Roster, Seat, Thing};
use crate::ThingKind;
use crate::space::{Occupant, Ray, Space};

/// A hook finds an anchor that is within this cosine of its aim.
const ASSIST: f32 = 0.96;
/// The line goes slack this near to its end, and slows over the last quarter of a second before that.
const SLACK: f32 = 1.2;
const BRAKING: f32 = 4.0;

impl Hook {
    /// Where it is, unless what it caught has gone.
    pub fn point(self, space: &Space) -> Option<Vec3> {
        space.grid.get(self.anchor).map(|anchor| anchor.solid.center + anchor.solid.rotation * self.offset)
    }
}

/// Throws, reels in and lets go each hook.
pub fn reel(
    content: Res<Content>,
    space: Res<Space>,
    roster: Res<Roster>,
    mut busy: ResMut<Busy>,
    mut cues: ResMut<Cues>,
    mut things: Query<(&Thing, &Controls, &Seat, &mut Body, &mut Extras)>,
    identities: Query<&Thing>,
) {
    for entity in busy.in_order() {
        let Ok((thing, Controls { orders, .. }, seat, mut body, mut extras)) = things.get_mut(entity) else { continue };
        if !orders.grapple && extras.hook.is_none() {
            continue;
        }
        let Some(definition @ Definition::Character(character)) = Definition::of(&content.catalog, thing) else {
            continue;
        };
        let grapple = &character.grapple;
        let is_out = orders.grapple && grapple.range > 0.0 && seat.aboard.is_none() && body.down == 0;
        let throw = || {
            let (origin, direction) = line_of_fire(thing, &body, definition, orders);
            let has_tag = |id: EntityId, tag: &String| {
                let other = roster.living.get(&id).and_then(|&other| identities.get(other).ok());
                other
                    .and_then(|other| Definition::of(&content.catalog, other))
                    .is_some_and(|it| it.tags().contains(tag))
            };
            let hook =
                catch(grapple, Ray { origin, direction, length: grapple.range, thickness: 0.0 }, &space, has_tag)?;
            cues.sound(grapple.sound, origin);
            Some(hook)
        };
        let hook = is_out.then(|| extras.hook.filter(|hook| hook.point(&space).is_some()).or_else(throw)).flatten();
        extras.edit().hook = hook;
        if let Some(line) = hook.and_then(|hook| Some(hook.point(&space)? - body.center())) {
            let wanted = line.normalize_or_zero() * ((line.length() - SLACK) * BRAKING).clamp(0.0, grapple.speed);
            body.velocity = body.velocity.move_towards(wanted, grapple.pull * DT);
            (body.is_grounded, body.is_still) = (false, false);
        }
    }
}

fn catch(grapple: &Grapple, ray: Ray, space: &Space, has_tag: impl Fn(EntityId, &String) -> bool) -> Option<Hook> {
    let is_prop = |other: &Occupant| other.kind == ThingKind::Prop;
    let struck = space.cast(ray, is_prop).and_then(|hit| {
        let solid = space.grid.get(hit.entity)?.solid;
        Some(Hook { anchor: hit.entity, offset: solid.rotation.inverse() * (hit.position - solid.center) })
    });
    let Some(tag) = &grapple.anchor else { return struck };
    let mut best = None;
    space.grid.near(ray.origin, ray.length, |other| {
        let line = Ray::between(ray.origin, other.solid.center);
        let found = (line.direction.dot(ray.direction), other.id);
        // An anchor is often set into a wall, so whatever is met within its own size of it is not in the way.
        let is_clear =
            || space.cast(line, is_prop).is_none_or(|hit| line.length - hit.distance <= other.solid.form.bound() + 0.5);
        let is_better = found.0 >= ASSIST && best.is_none_or(|best| found > best);
        if is_better && is_prop(other) && has_tag(other.id, tag) && is_clear() {
            best = Some(found);
        }
    });
    struck.filter(|hook| has_tag(hook.anchor, tag)).or(best.map(|(_, anchor)| Hook { anchor, offset: Vec3::ZERO }))
}
