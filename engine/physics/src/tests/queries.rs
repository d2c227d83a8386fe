//! Searches, raycasts and overlaps.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

#[test]
fn the_index_finds_what_a_scan_of_everything_finds() {
    let mut random = Pcg32::seed_from_u64(1);
    let point = |random: &mut Pcg32| Vec3::from_array([(); 3].map(|()| random.random_range(-150.0..150.0)));
    let (mut world, mut all) = (PhysicsWorld::default(), BTreeMap::new());
    for round in 0..6000 {
        let id = EntityId(random.random_range(1..2000));
        if round % 4 == 0 {
            world.remove(id);
            all.remove(&id);
        } else {
            let shape = ColliderShape::Ball { radius: random.random_range(0.5_f32..3.5).powi(3) };
            let body = BodyProperties { shape, mass: f32::from(random.random_bool(0.5)), ..Default::default() };
            let object = CollisionObject::new(id, &body, point(&mut random), Quat::IDENTITY);
            all.insert(id, object.collider.clone());
            world.set(object);
        }
        if round % 20 == 0 {
            let (center, radius, mut found) = (point(&mut random), random.random_range(0.0..60.0), Vec::new());
            world.objects.near(center, radius, |object| found.push(object.id));
            found.sort();
            let near = all.iter().filter(|(_, it)| it.center.distance(center) <= radius + it.shape.bound());
            assert_eq!(found, near.map(|(&id, _)| id).collect::<Vec<_>>());

            let end = if round % 40 == 0 { center + Vec3::X * 200.0 } else { point(&mut random) };
            let ray = Ray { thickness: radius / 30.0, ..Ray::between(center, end) };
            let hits = all.iter().filter_map(|(&id, collider)| Some((collider.cast(&ray)?.0, id)));
            let first = hits.min_by(|one, other| one.0.total_cmp(&other.0));
            assert_eq!(world.cast(ray, |_| true).map(|hit| (hit.distance, hit.entity)), first);
        }
    }
}

#[test]
fn a_scaled_hull_answers_as_the_box_that_it_is() {
    let face = |y: f32| [[-1.0, y, -1.0], [1.0, y, -1.0], [1.0, y, 1.0], [-1.0, y, 1.0]];
    let place = |body| CollisionObject::new(EntityId(1), &body, Vec3::X, Quat::from_rotation_z(0.5)).collider;
    let [hull, cuboid] =
        [model(&[face(0.0), face(2.0)], true, vec3(1.0, 0.5, 2.0)), cuboid([2.0, 1.0, 4.0])].map(place);
    let mut random = Pcg32::seed_from_u64(1);
    let mut point = || Vec3::from_array([(); 3].map(|()| random.random_range(-2.5..2.5)));
    for _ in 0..500 {
        let ray = Ray::between(point(), point());
        assert_near(hull.nearest(ray.origin).unwrap(), cuboid.nearest(ray.origin).unwrap().into(), 1e-3);
        match (hull.cast(&ray), cuboid.cast(&ray)) {
            (Some(one), Some(other)) => assert_near(one.1 * one.0, (other.1 * other.0).into(), 1e-3),
            (one, other) => assert_eq!(one, other),
        }
        let ball =
            Collider { shape: ColliderShape::Ball { radius: 0.3 }, center: ray.origin, rotation: Quat::IDENTITY };
        assert_eq!([ball.overlaps(&hull), ball.overlaps(&cuboid)], [cuboid.is_within(ray.origin, 0.3); 2]);
    }
}

#[test]
fn a_mesh_blocks_thin_and_thick_rays_from_both_sides() {
    let wall = [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 2.0, 0.0], [-1.0, 2.0, 0.0]];
    for is_convex in [false, true] {
        let world = room(Quat::IDENTITY, &[(model(&[wall], is_convex, vec3(2.0, 1.0, 3.0)), [0.0; 3])]);
        let cast = |x: f32, z: f32, thickness| {
            world.cast(Ray { thickness, ..Ray::between(vec3(x, 1.0, z), vec3(x, 1.0, -z)) }, |_| true)
        };
        for z in [5.0_f32, -5.0] {
            assert_near(cast(1.9, z, 0.0).unwrap().normal, [0.0, 0.0, z.signum()], 1e-3);
            assert_near(cast(0.0, z, 0.5).unwrap().position, [0.0, 1.0, 0.5 * z.signum()], 0.01);
            assert!(cast(2.3, z, 0.0).is_none() && cast(2.3, z, 0.5).is_some());
        }
    }
}
