//! Where the named nodes of a prop's model are, so that spawn points can be placed in Blender.

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_physics::Definitions;
use starloom_script::Call;

use super::{Body, Content, Definition, Lookup};
use crate::api::{Reply, ScriptHost, living};
use crate::registry::SimBuilder;

pub fn register(sim: &mut SimBuilder) {
    sim.api.section("Mounts, triggers and spawn points");
    sim.api.entity_query(
        "node",
        "(name: string): vector?",
        "For a prop with a model: where in the world its node of this name is, such as an empty from Blender.",
        |world: &mut ScriptHost, call: &Call, id, name: String| {
            Ok(nodes(world, call, id, &name, |found| found == name)?.first().copied())
        },
    );
    sim.api.entity_query(
        "nodes",
        "(prefix: string?): { vector }",
        "Likewise for each node whose name starts with `prefix`, in order of name.",
        |world: &mut ScriptHost, call: &Call, id, prefix: Option<String>| {
            let prefix = prefix.unwrap_or_default();
            nodes(world, call, id, &prefix, |found| found.starts_with(&prefix))
        },
    );
}

/// The places of the nodes from the name `first` on, for as long as their names fit.
fn nodes(world: &ScriptHost, call: &Call, id: EntityId, first: &str, fits: impl Fn(&str) -> bool) -> Reply<Vec<Vec3>> {
    let body = living::<Body>(world, id)?;
    let Some(Definition::Prop(prop)) = world.definition(id) else { return Err("only a prop has nodes".to_owned()) };
    let file = prop.model.or(prop.collider.model).ok_or("its definition has no `model`, and so no nodes")?;
    let model = world.resource::<Content>().catalog.collision_model(file);
    let model = model.ok_or_else(|| format!("`{}` cannot be read", file.0))?;
    let named = model.nodes[model.nodes.partition_point(|(name, _)| name.as_str() < first)..].iter();
    let place = |(_, place): &(String, Vec3)| body.frame().point(*place * prop.look_scale * body.scale);
    let places: Vec<Vec3> = named.take_while(|(name, _)| fits(name)).map(place).collect();
    call.charge(20 + places.len() as u64 * 4)?;
    Ok(places)
}
