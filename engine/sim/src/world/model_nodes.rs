//! Where the named nodes of a prop's model are, so that spawn points can be placed in Blender.

use glam::{Affine3A, Vec3};
use starloom_kinds::EntityId;
use starloom_physics::Definitions;
use starloom_script::{Call, Data};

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
            Ok(nodes(world, call, id, &name, |found| found == name, position)?.first().copied())
        },
    );
    sim.api.entity_query(
        "nodes",
        "(prefix: string?): { vector }",
        "Likewise for each node whose name starts with `prefix`, in order of name.",
        |world: &mut ScriptHost, call: &Call, id, prefix: Option<String>| {
            let prefix = prefix.unwrap_or_default();
            nodes(world, call, id, &prefix, |found| found.starts_with(&prefix), position)
        },
    );
    sim.api.type_alias(
        "NodeTransform",
        "{ name: string, position: vector, forward: vector, up: vector }",
        "A node of a model, in the world. Its `forward` is its +z in glTF, which is -Y in Blender.",
    );
    sim.api.entity_query(
        "node_transforms",
        "(prefix: string?): { NodeTransform }",
        "The same nodes as `nodes`, each with its name and the way that it faces.",
        |world: &mut ScriptHost, call: &Call, id, prefix: Option<String>| {
            let prefix = prefix.unwrap_or_default();
            let all = nodes(world, call, id, &prefix, |found| found.starts_with(&prefix), transform)?;
            call.charge(all.len() as u64 * 20).map(|()| all)
        },
    );
}

fn position(_: &str, node: Affine3A) -> Vec3 {
    node.translation.into()
}

fn transform(name: &str, node: Affine3A) -> Data {
    let [forward, up] = [Vec3::Z, Vec3::Y].map(|axis| node.transform_vector3(axis).normalize_or(axis));
    Data::table().with("name", name).with("position", position(name, node)).with("forward", forward).with("up", up)
}

/// Describes the nodes from the name `first` on, for as long as their names fit.
fn nodes<T>(
    world: &ScriptHost,
    call: &Call,
    id: EntityId,
    first: &str,
    fits: impl Fn(&str) -> bool,
    describe: fn(&str, Affine3A) -> T,
) -> Reply<Vec<T>> {
    let body = living::<Body>(world, id)?;
    let Some(Definition::Prop(prop)) = world.definition(id) else { return Err("only a prop has nodes".to_owned()) };
    let file = prop.model.or(prop.collider.model).ok_or("its definition has no `model`, and so no nodes")?;
    let model = world.resource::<Content>().catalog.collision_model(file);
    let model = model.ok_or_else(|| format!("`{}` cannot be read", file.0))?;
    let named = model.nodes[model.nodes.partition_point(|(name, _)| name.as_str() < first)..].iter();
    let to_world =
        Affine3A::from_scale_rotation_translation(body.scale * prop.look_scale, body.rotation, body.position);
    let found: Vec<T> =
        named.take_while(|(name, _)| fits(name)).map(|(name, node)| describe(name, to_world * *node)).collect();
    call.charge(20 + found.len() as u64 * 4)?;
    Ok(found)
}
