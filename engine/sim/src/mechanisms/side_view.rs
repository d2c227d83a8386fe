//! Under a `side` camera, keeps whatever moves in its own plane, since no player could walk back to it.

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::{Camera, Gravity, Mode};

use crate::registry::{SimBuilder, Step};
use crate::space::{Layer, Space};
use crate::world::{ActiveSet, Body, Content, Controls, Identity, InVehicle, facing};

inventory::submit!(super::Mechanism("side_view", register));

/// How far toward the camera each active body was before it moved in this tick.
#[derive(Resource, Default)]
struct Depths(Vec<(Entity, f32)>);

fn register(sim: &mut SimBuilder) {
    sim.derived_resource::<Depths>();
    sim.system(Step::Drive, note_depths);
    sim.system(Step::Collisions, keep_depths);
}

/// The direction toward the camera, along the ground.
fn normal(mode: &Mode) -> Vec3 {
    let up = if mode.gravity == Gravity::Uniform {
        (-Vec3::from(mode.uniform_gravity)).normalize_or(Vec3::Y)
    } else {
        Vec3::Y
    };
    Quat::from_axis_angle(up, -mode.controls.yaw.to_radians()) * Vec3::Z.reject_from(up).normalize_or(Vec3::NEG_Y)
}

fn note_depths(
    content: Res<Content>,
    (mut active, mut depths): (ResMut<ActiveSet>, ResMut<Depths>),
    bodies: Query<&Body, Without<InVehicle>>,
) {
    let controls = &content.mode.controls;
    if controls.camera == Camera::Side && controls.keep_to_plane {
        let normal = normal(&content.mode);
        let loose =
            active.in_order().filter_map(|entity| Some((entity, bodies.get(entity).ok().filter(|it| !it.is_fixed())?)));
        depths.0.extend(loose.map(|(entity, body)| (entity, body.position.dot(normal))));
    }
}

fn keep_depths(
    content: Res<Content>,
    (mut space, mut depths): (ResMut<Space>, ResMut<Depths>),
    mut bodies: Query<(&Identity, &mut Body, Option<&Controls>)>,
) {
    if depths.0.is_empty() {
        return;
    }
    let normal = normal(&content.mode);
    for (entity, depth) in depths.0.drain(..) {
        let Ok((identity, mut body, controls)) = bodies.get_mut(entity) else { continue };
        body.position = body.position.reject_from_normalized(normal) + normal * depth;
        body.velocity = body.velocity.reject_from_normalized(normal);
        if body.properties.layer == Layer::Character {
            let (orders, right) = (controls.map(|it| it.orders).unwrap_or_default(), body.up().cross(normal));
            let ways = [orders.aim.map_or(orders.movement, |aim| aim - body.position), body.forward()];
            let side = ways.map(|way| way.dot(right)).into_iter().find(|side| side.abs() > 0.01).unwrap_or(1.0);
            body.rotation = facing(right * side.signum(), body.up()).unwrap_or(body.rotation);
        }
        space.set(body.collision_object(identity));
    }
}
