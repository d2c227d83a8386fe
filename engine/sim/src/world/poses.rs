//! The poses that scripts put entities in.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_script::Call;

use super::{Definition, Identity, Lookup, Match, ticks};
use crate::api::{Reply, ScriptHost, living};
use crate::registry::SimBuilder;

#[derive(Component, Serialize, Deserialize)]
struct Pose {
    name: Id,
    /// The tick at which it ends.
    end: u64,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Pose>("pose");
    sim.entity_view(|world, entity, view| view.pose = held(world, entity.get()));
    sim.api.section("Modifiers and poses");
    sim.api.entity_method(
        "pose",
        "(name: string?, seconds: number?): ()",
        "Puts it in one of its definition's `poses`, for so long or else until it is given another. Nil ends it.",
        pose,
    );
    sim.api.entity_field("posed", "string?", "The pose that it holds.", |world: &ScriptHost, id| {
        Ok(held(world, world.component(id)))
    });
}

fn held(world: &World, pose: Option<&Pose>) -> Option<Id> {
    pose.filter(|pose| world.resource::<Match>().tick < pose.end).map(|pose| pose.name)
}

fn pose(world: &mut ScriptHost, _: &Call, id: EntityId, (name, seconds): (Option<String>, Option<f32>)) -> Reply<()> {
    let known = |name: String| {
        let poses = || world.definition(id).and_then(Definition::poses).into_iter().flat_map(|poses| poses.keys());
        if poses().any(|pose| *pose == name) {
            return Ok(Id::from(&name));
        }
        let hint = starloom_pack::nearest(&name, poses()).map(|near| format!("; did you mean `{near}`?"));
        Err(format!("there is no pose `{name}` in this entity's `poses`{}", hint.unwrap_or_default()))
    };
    let end = seconds.map_or(u64::MAX, |seconds| world.resource::<Match>().tick.saturating_add(ticks(seconds)));
    let pose = name.map(known).transpose()?.map(|name| Pose { name, end });
    living::<Identity>(world, id)?;
    world.set_component(id, pose);
    Ok(())
}
