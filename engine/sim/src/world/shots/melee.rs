//! What a swing reaches.

use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::Melee;

use crate::space::{CollisionObject, Hit, Ray, Space};

/// A line to a victim's surface may end this far short of it.
const TOLERANCE: f32 = 0.05;

/// Each victim in the cone that no cover hides, and whatever else is dead ahead, in order of id. Floors and walls are
/// in most cones, so only that for which `is_victim` holds counts from the side. Each victim that is hidden has cost
/// a raycast all the same, and adds to `hidden`.
pub fn sweep(
    origin: Vec3,
    direction: Vec3,
    melee: &Melee,
    space: &Space,
    hidden: &mut usize,
    is_victim: impl Fn(&CollisionObject) -> bool,
    is_cover: impl Fn(&CollisionObject) -> bool,
) -> SmallVec<[Hit; 4]> {
    let mut hits = SmallVec::<[Hit; 4]>::new();
    space.objects.near(origin, melee.reach, |other| {
        if !is_victim(other) {
            return;
        }
        let Some(position) = other.collider.nearest(origin).filter(|point| point.distance(origin) <= melee.reach)
        else {
            return;
        };
        // Of a wide or tall victim, the part that is nearest to the aim may be in the cone where its middle is not.
        let ahead = origin + direction * origin.distance(other.collider.center).min(melee.reach);
        let is_in_cone = |point: Vec3| {
            point == origin || (point - origin).angle_between(direction) <= (melee.angle / 2.0).to_radians() + 1e-3
        };
        let line = Ray::between(origin, position);
        let is_hidden = || {
            let cover = space.cast(line, |cover| cover.id != other.id && is_cover(cover));
            cover.is_some_and(|cover| cover.distance < line.length - TOLERANCE)
        };
        let mut points = [Some(other.collider.center), other.collider.nearest(ahead)].into_iter().flatten();
        if !points.any(is_in_cone) {
            return;
        }
        if is_hidden() {
            *hidden += 1;
        } else {
            hits.push(Hit { position, normal: -line.direction, distance: line.length, entity: other.id });
        }
    });
    let ahead = space.cast(Ray { origin, direction, length: melee.reach, thickness: 0.0 }, is_cover);
    let ahead = ahead.filter(|ahead| hits.iter().all(|hit| hit.entity != ahead.entity));
    hits.extend(ahead);
    hits.sort_unstable_by_key(|hit| hit.entity);
    hits
}
