//! Worlds built by hand.

mod character;
mod queries;
mod rigid;

use glam::{Quat, Vec3, vec3};
use starloom_kinds::EntityId;

use crate::*;

const DT: f32 = 1.0 / 60.0;

fn cuboid(size: [f32; 3]) -> BodyProperties {
    let half = Vec3::from(size) / 2.0;
    BodyProperties { shape: ColliderShape::Box { half }, offset: Vec3::Y * half.y, ..Default::default() }
}

fn model(quads: &[[[f32; 3]; 4]], is_convex: bool, scale: Vec3) -> BodyProperties {
    let triangles = quads.iter().flat_map(|quad| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|at| Vec3::from(quad[at]))));
    let (shape, offset) = CollisionModel::new(triangles, Vec::new()).shape(is_convex, scale);
    BodyProperties { shape, offset, ..Default::default() }
}

fn mesh(quads: &[[[f32; 3]; 4]]) -> BodyProperties {
    model(quads, false, Vec3::ONE)
}

/// Rises from z = 2 to a height of 3.
fn ramp(degrees: f32) -> [[f32; 3]; 4] {
    let end = 2.0 + 3.0 / degrees.to_radians().tan();
    [[-9.0, 0.0, 2.0], [9.0, 0.0, 2.0], [9.0, 3.0, end], [-9.0, 3.0, end]]
}

/// A floor (1) with its top at y = 0, and these props from 2 on, all turned by `turn`, as gravity is.
fn room(turn: Quat, props: &[(BodyProperties, [f32; 3])]) -> PhysicsWorld {
    let (gravity, uniform_gravity) = (starloom_kinds::Gravity::Uniform, turn * vec3(0.0, -9.81, 0.0));
    let mut world = PhysicsWorld { gravity, uniform_gravity, ..Default::default() };
    let floor = (cuboid([400.0, 1.0, 400.0]), [0.0, -1.0, 0.0]);
    for (id, (body, at)) in (1..).zip([&floor].into_iter().chain(props)) {
        world.set(CollisionObject::new(EntityId(id), body, turn * Vec3::from(*at), turn));
    }
    world
}

#[track_caller]
fn assert_near(found: Vec3, expected: [f32; 3], within: f32) {
    assert!(found.distance(expected.into()) <= within, "{found} is not within {within} of {expected:?}");
}
