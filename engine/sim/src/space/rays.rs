//! What a straight line meets first.

use glam::{Quat, Vec3};
use starloom_kinds::EntityId;

use super::{ColliderShape, Globe, Occupant, PosedShape, Space};

/// A line segment with a thickness.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    pub length: f32,
    /// Entities count as this much fatter. The ground does not.
    pub thickness: f32,
}

impl Ray {
    /// The thin ray from one point to another.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { origin: from, direction: (to - from).normalize_or(Vec3::Z), length: from.distance(to), thickness: 0.0 }
    }
}

/// Where a ray ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point that was hit.
    pub position: Vec3,
    /// The way that the surface faces there.
    pub normal: Vec3,
    /// How far the ray had come.
    pub distance: f32,
    /// What was hit. Scenery counts as its planet.
    pub entity: EntityId,
}

impl Space {
    /// The first ground, scenery or entity on `ray`. Entities pass unless `blocks` says so.
    pub fn cast(&self, ray: Ray, blocks: impl Fn(&Occupant) -> bool) -> Option<Hit> {
        self.cast_with_cost(ray, blocks).0
    }

    /// Also gives what it has cost, in a script's steps. A long ray over a planet costs a hundred times a short one.
    pub fn cast_with_cost(&self, ray: Ray, blocks: impl Fn(&Occupant) -> bool) -> (Option<Hit>, u64) {
        const COLLIDER: u64 = 3;
        const GROUND_SAMPLE: u64 = 15;
        let Ray { origin, direction, length, thickness } = ray;
        let (mut colliders, mut samples) = (0, 0);
        let mut first: Option<Hit> = None;
        let mut offer = |entity: EntityId, found: Option<(f32, Vec3)>| {
            colliders += 1;
            let Some((distance, normal)) = found else { return };
            if first.is_none_or(|first| (distance, entity) < (first.distance, first.entity)) {
                first = Some(Hit { position: origin + direction * distance, normal, distance, entity });
            }
        };
        let cast = |collider: &PosedShape| collider.cast(origin, direction, length, thickness);
        let (middle, reach) = (origin + direction * length / 2.0, length / 2.0 + thickness);
        self.grid.near(middle, reach, |occupant| {
            if blocks(occupant) {
                offer(occupant.id, cast(&occupant.collider));
            }
        });
        for globe in self.globes.near(middle, reach) {
            globe.scenery_near(middle, reach).for_each(|(_, collider)| offer(globe.id, cast(&collider)));
            offer(globe.id, globe.cast_at_ground(origin, direction, length, &mut samples));
        }
        (first, colliders * COLLIDER + samples * GROUND_SAMPLE)
    }

    /// The first planet's bubble that `ray` enters, of those for which `is_up` holds.
    pub fn cast_at_shields(&self, ray: Ray, is_up: impl Fn(EntityId) -> bool) -> Option<Hit> {
        let enter = |globe: &Globe| {
            let radius = globe.planet.radius * (1.0 + globe.planet.shield_height);
            let bubble =
                PosedShape { shape: ColliderShape::Ball { radius }, center: globe.center, rotation: Quat::IDENTITY };
            let outside = ray.origin.distance(globe.center) - radius;
            let is_due = outside > 0.0 && outside <= ray.length && is_up(globe.id);
            let (distance, normal) = is_due.then(|| bubble.cast(ray.origin, ray.direction, ray.length, 0.0))??;
            Some(Hit { position: ray.origin + ray.direction * distance, normal, distance, entity: globe.id })
        };
        let hits = self.globes.near(ray.origin, ray.length).filter(|globe| globe.planet.shield > 0.0).filter_map(enter);
        hits.min_by(|one, other| one.distance.total_cmp(&other.distance))
    }
}
