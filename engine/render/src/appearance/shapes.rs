//! The faces of a primitive part.
//!
//! Every shape is a stack of rings, from the bottom up, inside a cube of side 1.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Part, Parts, Shape};

use crate::color::linear;
use crate::flat_mesh::{FlatMesh, VertexData};

type Ring = Vec<Vec3>;

/// Every corner of every face of an appearance's parts, at rest and before its `look_scale`.
pub fn corners_of(parts: &Parts) -> Vec<Vec3> {
    let mut flat_mesh = FlatMesh::default();
    for part in parts.values() {
        sides(part).for_each(|side| add_part(&mut flat_mesh, part, Mat4::from_scale(side)));
    }
    flat_mesh.positions().to_vec()
}

/// The area of the largest side of the box that a part fills.
pub fn largest_side(part: &Part) -> f32 {
    let size = Vec3::from(part.size).abs();
    (size * size.yzx()).max_element()
}

/// The scale of a part, and of its twin if it has one.
pub fn sides(part: &Part) -> impl Iterator<Item = Vec3> {
    [Vec3::ONE, vec3(-1.0, 1.0, 1.0)].into_iter().take(if part.mirror { 2 } else { 1 })
}

/// Adds `part` to `flat_mesh`, and then moves it by `placement`, which may be a reflection.
pub fn add_part(flat_mesh: &mut FlatMesh, part: &Part, placement: Mat4) {
    add_fine_part(flat_mesh, part, placement, f32::INFINITY);
}

/// As [`add_part`], but large flat faces are divided into cells about `cell_size` wide.
pub fn add_fine_part(flat_mesh: &mut FlatMesh, part: &Part, placement: Mat4, cell_size: f32) {
    let is_flat = matches!(part.shape, Shape::Box | Shape::Wedge | Shape::Cylinder);
    let cell_size = if is_flat && part.glow < 1.0 { cell_size } else { f32::INFINITY };
    let [x, y, z] = part.rotation.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::XYZEx, x, y, z);
    let transform = placement * Mat4::from_scale_rotation_translation(part.size.into(), rotation, part.position.into());
    let mut rings = rings(part);
    for corner in rings.iter_mut().flatten() {
        let width = 1.0.lerp(part.taper, corner.y + 0.5);
        *corner = transform.transform_point3(*corner * vec3(width, 1.0, width));
    }
    if transform.determinant() < 0.0 {
        rings.iter_mut().for_each(|ring| ring.reverse());
    }
    let vertex_data =
        VertexData { color: linear(part.color).extend(part.opacity), extra: vec2(part.glow, f32::from(part.team)) };
    for [lower, upper] in rings.array_windows() {
        for here in 0..lower.len() {
            let next = (here + 1) % lower.len();
            let mut corners = vec![lower[here], lower[next], upper[next], upper[here]];
            corners.dedup();
            if part.shape == Shape::Rock && corners.len() == 4 {
                flat_mesh.face(&[corners[0], corners[2], corners[3]], vertex_data);
                corners.pop();
            }
            flat_mesh.fine_face(&corners, vertex_data, cell_size);
        }
    }
    if let ([bottom, .., top], false) = (&mut rings[..], part.shape == Shape::Torus) {
        bottom.reverse();
        flat_mesh.fine_face(bottom, vertex_data, cell_size);
        flat_mesh.fine_face(top, vertex_data, cell_size);
    }
}

fn rings(part: &Part) -> Vec<Ring> {
    let size = Vec3::from(part.size).abs().max(Vec3::splat(1e-6));
    let sides = part.sides;
    let ring = |radius: f32, y: f32| -> Ring {
        let angles = (0..sides).map(|side| (side as f32 + 0.5) * TAU / sides as f32);
        angles.map(|angle| vec3(radius * angle.sin(), y, radius * angle.cos())).collect()
    };
    // Rings on an arc that turns from the bottom pole, at 0, to the top one, at `PI`.
    let dome = |from: f32, to: f32, steps: u32, middle: f32, height: f32| {
        let angles = (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32));
        angles.map(move |angle| ring((0.5 * angle.sin()).max(0.0), middle - height * angle.cos()))
    };
    match part.shape {
        Shape::Box if part.bevel > 0.0 => beveled((part.bevel / size).min(Vec3::splat(0.45))),
        Shape::Box => vec![rectangle(-0.5, 0.5), rectangle(0.5, 0.5)],
        Shape::Wedge => vec![rectangle(-0.5, 0.5), rectangle(0.5, -0.5)],
        Shape::Cylinder => vec![ring(0.5, -0.5), ring(0.5, 0.5)],
        Shape::Cone => vec![ring(0.5, -0.5), ring(0.0, 0.5)],
        Shape::Sphere => dome(0.0, PI, sides / 2 + 1, 0.0, 0.5).collect(),
        Shape::Capsule => {
            let (cap, steps) = ((0.5 * size.x.min(size.z) / size.y).min(0.5), sides.div_ceil(4));
            dome(0.0, FRAC_PI_2, steps, cap - 0.5, cap).chain(dome(FRAC_PI_2, PI, steps, 0.5 - cap, cap)).collect()
        }
        Shape::Torus => {
            let tube = (0.5 * size.y / size.x.min(size.z)).min(0.25);
            let section = [(0.0, -0.5), (tube, 0.0), (0.0, 0.5), (-tube, 0.0), (0.0, -0.5)];
            section.map(|(outward, y)| ring(0.5 - tube + outward, y)).into()
        }
        Shape::Rock => roughen(dome(0.0, PI, sides / 2 + 1, 0.0, 0.5).collect(), part),
    }
}

/// A level ring at height `y`, from the back of the cube to `front`.
fn rectangle(y: f32, front: f32) -> Ring {
    vec![vec3(-0.5, y, front), vec3(0.5, y, front), vec3(0.5, y, -0.5), vec3(-0.5, y, -0.5)]
}

fn beveled(cut: Vec3) -> Vec<Ring> {
    let inner = 0.5 - cut;
    let ring = |y: f32, outer: Vec3| -> Ring {
        let half = [(-inner.x, outer.z), (inner.x, outer.z), (outer.x, inner.z), (outer.x, -inner.z)];
        [1.0, -1.0].into_iter().flat_map(|side| half.map(|(x, z)| vec3(x * side, y, z * side))).collect()
    };
    vec![ring(-0.5, inner), ring(-inner.y, Vec3::splat(0.5)), ring(inner.y, Vec3::splat(0.5)), ring(0.5, inner)]
}

/// Staggers a ball's rings and dents it, the same way each time for the same part.
fn roughen(mut rings: Vec<Ring>, part: &Part) -> Vec<Ring> {
    let seed =
        part.size.iter().chain(&part.position).fold(0, |seed: u64, n| seed.rotate_left(9) ^ u64::from(n.to_bits()));
    let mut random = Pcg32::seed_from_u64(seed);
    let last = rings.len() - 1;
    for (index, ring) in rings.iter_mut().enumerate() {
        let stagger = Quat::from_rotation_y(index as f32 * -PI / part.sides as f32);
        for corner in ring {
            let is_pole = index == 0 || index == last;
            *corner = if is_pole { *corner * 0.88 } else { stagger * *corner * random.random_range(0.84..1.06) };
        }
    }
    rings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flat_mesh(part: Part, placement: Mat4) -> FlatMesh {
        let mut flat_mesh = FlatMesh::default();
        add_part(&mut flat_mesh, &part, placement);
        flat_mesh
    }

    #[test]
    fn every_shape_is_closed_and_faces_outward_on_either_side() {
        let check = |shape, bevel, taper, volume: f32| {
            let part = Part { shape, bevel, taper, sides: 64, size: [2.0, 4.0, 2.0], position: [5.0; 3], ..default() };
            for side in [1.0, -1.0] {
                let found = flat_mesh(part.clone(), Mat4::from_scale(vec3(side, 1.0, 1.0))).volume();
                assert!((found / volume - 1.0).abs() < 0.02, "{shape:?} holds {found}");
            }
        };
        check(Shape::Box, 0.0, 1.0, 16.0);
        check(Shape::Box, 0.0, 0.0, 16.0 / 3.0);
        check(Shape::Box, 0.5, 1.0, 12.67);
        check(Shape::Wedge, 0.0, 1.0, 8.0);
        check(Shape::Cylinder, 0.0, 1.0, 4.0 * PI);
        check(Shape::Cone, 0.0, 1.0, 4.0 * PI / 3.0);
        check(Shape::Sphere, 0.0, 1.0, 8.0 * PI / 3.0);
        check(Shape::Capsule, 0.0, 1.0, 10.0 * PI / 3.0);
        check(Shape::Torus, 0.0, 1.0, 2.0 * PI);
        check(Shape::Rock, 0.0, 1.0, 7.2);
    }

    #[test]
    fn dividing_large_faces_changes_no_shape() {
        for (shape, bevel) in [(Shape::Box, 0.0), (Shape::Box, 0.3), (Shape::Wedge, 0.0), (Shape::Cylinder, 0.0)] {
            let (part, mut fine) = (Part { shape, bevel, size: [12.0, 1.0, 20.0], ..default() }, FlatMesh::default());
            add_fine_part(&mut fine, &part, Mat4::IDENTITY, 2.0);
            let plain = flat_mesh(part, Mat4::IDENTITY);
            assert!((fine.volume() / plain.volume() - 1.0).abs() < 1e-4, "{shape:?}");
            assert!(fine.positions().len() > 2 * plain.positions().len(), "{shape:?}");
        }
    }

    #[test]
    fn a_part_turns_about_x_before_y() {
        let cone = Part { shape: Shape::Cone, size: [0.1, 2.0, 0.1], rotation: [90.0, 90.0, 0.0], ..default() };
        assert!(flat_mesh(cone, Mat4::IDENTITY).positions().iter().any(|corner| corner.abs_diff_eq(Vec3::X, 1e-5)));
    }
}
