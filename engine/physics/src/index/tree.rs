//! Bounding balls in parry's bounding volume hierarchy (BVH).

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode};

use super::Bounds;
use crate::convert::{self, Convert};
use crate::{Collider, Ray};

/// A leaf is this much larger than it need be, so that a platform is seldom put into the tree again.
const SLACK: f32 = 0.5;

/// Balls by slot. How loose a leaf is depends on its past, so each answer is checked against the ball itself.
#[derive(Default)]
pub struct BoundsTree {
    bvh: Bvh,
    bounds: Vec<Bounds>,
}

fn cube(Bounds { center, radius }: Bounds) -> Aabb {
    convert::aabb(center, Vec3::splat(radius + center.abs().max_element() * 1e-6))
}

impl BoundsTree {
    /// Each collider's slot is its index.
    pub fn of(colliders: &[Collider]) -> Self {
        let bounds: Vec<Bounds> = colliders.iter().map(Bounds::of).collect();
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, bounds.iter().copied().map(cube).enumerate()), bounds }
    }

    pub fn set(&mut self, slot: u32, bounds: Bounds) {
        if self.bounds.len() <= slot as usize {
            self.bounds.resize(slot as usize + 1, bounds);
        }
        self.bounds[slot as usize] = bounds;
        _ = self.bvh.reinsert_or_update_with_change_detection(cube(bounds), slot, SLACK);
    }

    pub fn remove(&mut self, slot: u32) {
        self.bvh.remove(slot);
    }

    /// Offers each slot whose ball comes within `radius` of `point`, until one is wanted.
    pub fn any_near(&self, point: Vec3, radius: f32, is_wanted: &mut dyn FnMut(u32) -> bool) -> bool {
        let reach = cube(Bounds { center: point, radius });
        let mut slots = self.bvh.leaves(|node| node.aabb().intersects(&reach));
        slots.any(|slot| self.bounds[slot as usize].is_near(point, radius) && is_wanted(slot))
    }

    /// Visits each slot whose ball a ray passes.
    pub fn along(&self, ray: &Ray, visit: &mut dyn FnMut(u32)) {
        // A direction with a 0 in it would make an infinity, and then a NaN.
        let inverse = ray.direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let is_passed = |node: &BvhNode| {
            let low = (node.mins().convert() - ray.margin() - ray.origin) * inverse;
            let high = (node.maxs().convert() + ray.margin() - ray.origin) * inverse;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(ray.length)
        };
        self.bvh.leaves(is_passed).filter(|&slot| self.bounds[slot as usize].is_on(ray)).for_each(visit);
    }
}
