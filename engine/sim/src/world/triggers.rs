//! Spaces that notice what is in them.

use bevy::ecs::prelude::*;
use starloom_kinds::{Collider, EntityId};

use super::{Body, Busy, Content, Definition, Event, Events, Extras, Roster, Thing, Workload};
use crate::ThingKind;
use crate::space::{Form, Solid, Space};

/// A trigger that has no more entities near it than this costs its pack nothing.
const USUAL: usize = 16;
/// The steps that it costs to test an entity against a crowded trigger, and to tell of one.
const TEST: usize = 5;
const EVENT: usize = 20;

/// Fills `found` with the characters, vehicles and loose props that touch a thing's trigger, in order of id.
/// Returns how many entities it has had to test.
pub fn contents(
    (thing, body, extras): (&Thing, &Body, &Extras),
    definition: Definition,
    space: &Space,
    found: &mut Vec<EntityId>,
) -> usize {
    found.clear();
    let Some(trigger) = definition.trigger() else { return 0 };
    let frame = extras.home.filter(|_| definition.is_turret()).unwrap_or(body.frame());
    let (form, _) =
        Form::of_collider(&Collider { shape: trigger.shape, size: trigger.size, offset: [0.0; 3] }, body.scale);
    let center = frame.point(glam::Vec3::from(trigger.center) * body.scale);
    let solid = Solid { form, center, rotation: frame.rotation };
    let mut tested = 0;
    space.grid.near(center, form.bound(), |other| {
        if other.id == thing.id || (other.kind == ThingKind::Prop && other.is_fixed) {
            return;
        }
        tested += 1;
        let touches = || {
            let nearest = solid.nearest(other.solid.center);
            nearest.is_some_and(|point| other.solid.nearest(point).is_some_and(|own| own.distance(point) < 1e-3))
        };
        if touches() {
            found.push(other.id);
        }
    });
    found.sort_unstable();
    tested
}

/// Tells scripts what has entered or left each trigger.
pub fn watch(
    content: Res<Content>,
    space: Res<Space>,
    roster: Res<Roster>,
    mut busy: ResMut<Busy>,
    mut events: ResMut<Events>,
    mut workload: ResMut<Workload>,
    mut things: Query<(&Thing, &Body, &mut Extras)>,
    mut now: Local<Vec<EntityId>>,
) {
    for entity in busy.in_order() {
        let Ok((thing, body, mut extras)) = things.get_mut(entity) else { continue };
        let Some(before) = &extras.inside else { continue };
        if !workload.runs_trigger_of(thing) {
            continue;
        }
        let Some(definition) = Definition::of(&content.catalog, thing) else { continue };
        let tested = contents((thing, body, &extras), definition, &space, &mut now);
        if tested > USUAL {
            workload.bill_trigger(thing, (tested * TEST + now.len().abs_diff(before.len()) * EVENT) as u64);
        }
        if *before == *now {
            continue;
        }
        for &entity in before.iter().filter(|id| now.binary_search(id).is_err() && roster.living.contains_key(id)) {
            events.push_for(thing.spawner, Event::Exited { entity, trigger: thing.id });
        }
        for &entity in now.iter().filter(|id| before.binary_search(id).is_err()) {
            events.push_for(thing.spawner, Event::Entered { entity, trigger: thing.id });
        }
        extras.edit().inside.iter_mut().for_each(|inside| inside.clone_from(&now));
    }
}
