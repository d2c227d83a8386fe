//! Spaces that notice what is in them.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, TriggerShape};
use starloom_physics::BodyProperties;
use starloom_script::{Call, Data};

use super::platforms::Home;
use super::{
    ActiveSet, Body, Components, CurrentDefinition, Definition, EntityIndex, Event, Events, Identity, Lookup, Workload,
};
use crate::api::crowds::Search;
use crate::api::filter::Filter;
use crate::api::{ScriptHost, living};
use crate::registry::{SimBuilder, Step};
use crate::space::{Collider, Space};

/// A trigger that has no more entities near it than this costs its pack nothing.
const USUAL: usize = 16;
/// The steps that it costs to test an entity against a crowded trigger, and to tell of one.
const TEST: usize = 5;
const EVENT: usize = 20;

#[derive(Component, Default, Serialize, Deserialize)]
#[serde(default)]
struct TriggerVolume {
    /// What was in it after the last tick, in order of id.
    inside: Vec<EntityId>,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<TriggerVolume>("trigger");
    sim.always_active::<TriggerVolume>();
    sim.on_definition(|entity, definition| {
        let has_shape = |trigger: &starloom_kinds::Trigger| trigger.shape != TriggerShape::None;
        entity.set_present::<TriggerVolume>(definition.trigger().is_some_and(has_shape));
    });
    sim.system(Step::Triggers, watch);
    sim.api.event(
        "entered",
        "entity: Entity, trigger: Entity",
        "A character, vehicle or loose prop has come into the `trigger` of a prop or vehicle.",
    );
    sim.api.event("exited", "entity: Entity, trigger: Entity", "It is out of that trigger again, and still alive.");
    sim.api.section("Mounts, triggers and spawn points");
    sim.api.entity_query(
        "inside",
        "(filter: Filter?): { Entity }",
        "The characters, vehicles and loose props that touch its `trigger`, in spawn order.",
        |world: &mut ScriptHost, call: &Call, id, filter: Data| {
            let (filter, mut found) = (Filter::read(world, call, &filter)?, Vec::new());
            let parts = (living(world, id)?, living(world, id)?, world.component(id));
            let definition = if world.has::<TriggerVolume>(id) { world.definition(id) } else { None };
            let tested =
                contents(parts, definition.ok_or("its definition has no `trigger`")?, world.resource(), &mut found);
            let search = Search::new(world, call, found.len(), |visit| found.iter().copied().for_each(visit));
            call.bill(tested as u64);
            call.charge(50 + found.len() as u64 * 4)?;
            found.retain(|&other| filter.keeps(world, other));
            search.bill(world, call, &found);
            Ok(found)
        },
    );
}

/// Fills `found` with the characters, vehicles and loose props that touch an entity's trigger, in order of id.
/// Returns how many entities it has had to test.
fn contents(
    (identity, body, home): (&Identity, &Body, Option<&Home>),
    definition: Definition,
    space: &Space,
    found: &mut Vec<EntityId>,
) -> usize {
    found.clear();
    let Some(trigger) = definition.trigger() else { return 0 };
    let frame = match home {
        Some(&Home(home)) if definition.is_turret() => home,
        _ => body.frame(),
    };
    let BodyProperties { shape, offset, .. } = BodyProperties::of_trigger(trigger, body.scale);
    let center = frame.point(offset);
    let collider = Collider { shape, center, rotation: frame.rotation };
    let mut tested = 0;
    space.objects.others_near(center, collider.shape.bound(), |other| {
        if other.id == identity.id {
            return;
        }
        tested += 1;
        let touches = || {
            let nearest = collider.nearest(other.collider.center);
            nearest.is_some_and(|point| other.collider.nearest(point).is_some_and(|own| own.distance(point) < 1e-3))
        };
        if touches() {
            found.push(other.id);
        }
    });
    found.sort_unstable();
    tested
}

/// Tells scripts what has entered or left each trigger.
fn watch(
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut active: ResMut<ActiveSet>,
    mut events: ResMut<Events>,
    mut workload: ResMut<Workload>,
    mut entities: Query<(&Identity, &CurrentDefinition, &Body, Option<&Home>, &mut TriggerVolume)>,
    mut now: Local<Vec<EntityId>>,
) {
    for entity in active.in_order() {
        let Ok((identity, current, body, home, mut volume)) = entities.get_mut(entity) else { continue };
        let (trigger, before) = (identity.id, &volume.inside);
        if !workload.runs_trigger_of(identity) {
            continue;
        }
        let Some(definition) = current.get() else { continue };
        let tested = contents((identity, body, home), definition, &space, &mut now);
        if tested > USUAL {
            workload.bill_trigger(identity, (tested * TEST + now.len().abs_diff(before.len()) * EVENT) as u64);
        }
        if *before == *now {
            continue;
        }
        let crossing = |entity: EntityId| move |event: Data| event.with("entity", entity).with("trigger", trigger);
        for &entity in before.iter().filter(|id| now.binary_search(id).is_err() && index.living.contains_key(id)) {
            events.push_for(identity.spawner, Event::notice("exited", crossing(entity)));
        }
        for &entity in now.iter().filter(|id| before.binary_search(id).is_err()) {
            events.push_for(identity.spawner, Event::notice("entered", crossing(entity)));
        }
        volume.inside.clone_from(&now);
    }
}
