//! Rays against upright cylinders and capsules. Parry finds these by iteration, which takes several times as long.

use glam::{Vec3, Vec3Swizzles};
use rapier3d::parry::shape::Ball;

use super::collider::cast_at;
use crate::Ray;

const ALWAYS: (f32, f32) = (f32::NEG_INFINITY, f32::INFINITY);

/// How far along `ray` a cylinder about the origin is entered, and its normal there. From inside, both are 0.
pub fn enter_cylinder(ray: &Ray, radius: f32, half_height: f32) -> Option<(f32, Vec3)> {
    let (across, heading) = (ray.origin.xz(), ray.direction.xz());
    let within_wall = if heading.length_squared() < 1e-12 {
        if across.length() > radius {
            return None;
        }
        ALWAYS
    } else {
        let closest = -across.dot(heading) / heading.length_squared();
        let room = radius * radius - (across + heading * closest).length_squared();
        if room < 0.0 {
            return None;
        }
        let half_chord = (room / heading.length_squared()).sqrt();
        (closest - half_chord, closest + half_chord)
    };
    let between_ends = if ray.direction.y.abs() < 1e-6 {
        if ray.origin.y.abs() > half_height {
            return None;
        }
        ALWAYS
    } else {
        let (middle, half) = (-ray.origin.y / ray.direction.y, half_height / ray.direction.y.abs());
        (middle - half, middle + half)
    };
    let (enter, leave) = (within_wall.0.max(between_ends.0), within_wall.1.min(between_ends.1));
    let normal = match enter {
        ..=0.0 => Vec3::ZERO,
        _ if within_wall.0 > between_ends.0 => ray.at(enter).with_y(0.0) / radius,
        _ => Vec3::NEG_Y * ray.direction.y.signum(),
    };
    if enter.max(0.0) <= leave { Some((enter.max(0.0), normal)) } else { None }
}

/// The same for a capsule whose ends are centered `half_length` above and below the origin.
pub fn enter_capsule(ray: &Ray, radius: f32, half_length: f32) -> Option<(f32, Vec3)> {
    let enter_end = |height: f32| {
        let (distance, normal) = cast_at(&Ball::new(radius), &Ray { origin: ray.origin - Vec3::Y * height, ..*ray })?;
        Some((distance, if distance > 0.0 { normal } else { Vec3::ZERO }))
    };
    let parts = [enter_cylinder(ray, radius, half_length), enter_end(half_length), enter_end(-half_length)];
    parts.into_iter().flatten().min_by(|one, other| one.0.total_cmp(&other.0))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;
    use rapier3d::parry::shape::{Capsule, Cylinder, Shape};

    use super::*;
    use crate::convert::Convert;

    /// What is found lies on the shape, with nothing of the shape before it and the shape just behind it.
    fn check(shape: &dyn Shape, enter: impl Fn(&Ray) -> Option<(f32, Vec3)>) {
        let mut random = Pcg32::seed_from_u64(1);
        let mut point = |reach: f32| Vec3::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
        let mut hits = 0;
        for round in 0..3000 {
            let origin = point(2.5);
            let direction = [Vec3::Y, Vec3::NEG_X, (point(1.5) - origin).normalize()][(round % 8).min(2)];
            let ray = Ray { origin, direction, length: 10.0, thickness: 0.0 };
            let found = enter(&ray);
            let clear = found.map_or(10.0, |(distance, _)| distance - 0.01);
            let mut before = (0..200).map(|step| step as f32 * 0.05).take_while(|&along| along < clear);
            assert!(!before.any(|along| shape.contains_local_point(ray.at(along).convert())), "{ray:?} {found:?}");
            let Some((distance, normal)) = found else { continue };
            let place = ray.at(distance);
            assert!(shape.distance_to_local_point(place.convert(), true) < 1e-3, "{ray:?} {found:?}");
            if distance > 0.0 {
                let height = shape.distance_to_local_point((place + normal * 0.1).convert(), true);
                assert!((height - 0.1).abs() < 1e-3, "{ray:?} {found:?}");
                hits += 1;
            }
        }
        assert!(hits > 300, "{hits}");
    }

    #[test]
    fn a_ray_enters_a_cylinder_where_it_begins() {
        check(&Cylinder::new(1.0, 0.7), |ray| enter_cylinder(ray, 0.7, 1.0));
    }

    #[test]
    fn a_ray_enters_a_capsule_where_it_begins() {
        check(&Capsule::new_y(0.6, 0.7), |ray| enter_capsule(ray, 0.7, 0.6));
    }
}
