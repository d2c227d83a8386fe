//! Raycasts and overlaps.

use glam::{Quat, Vec3};
use starloom_kinds::EntityId;

use crate::{Collider, ColliderShape, CollisionObject, PhysicsWorld, Terrain};

/// What each of these costs, in a script's steps.
const COLLIDER_COST: u64 = 3;
const MESH_COST: u64 = 60;
const GROUND_SAMPLE_COST: u64 = 15;

/// A line segment. With a thickness it is a shape cast of a ball.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
    /// In meters.
    pub length: f32,
    /// Entities count as this much fatter. The ground does not.
    pub thickness: f32,
}

impl Ray {
    /// The thin ray from one point to another.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self { origin: from, direction: (to - from).normalize_or(Vec3::Z), length: from.distance(to), thickness: 0.0 }
    }

    /// The point so far along it.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// How much wider than a collider its bounds must be, since a box that has grown has grown most at its corners.
    #[inline]
    pub(crate) fn margin(&self) -> f32 {
        self.thickness * 2.0
    }

    /// Whether it may touch a collider within this ball.
    #[inline]
    pub fn passes(&self, center: Vec3, radius: f32) -> bool {
        let along = (center - self.origin).dot(self.direction).clamp(0.0, self.length);
        self.at(along).distance_squared(center) <= (radius + self.margin()).powi(2)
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

fn cost_of(collider: &Collider) -> u64 {
    if matches!(collider.shape, ColliderShape::Mesh(_)) { MESH_COST } else { COLLIDER_COST }
}

impl PhysicsWorld {
    /// The first ground, scenery or entity on `ray`. Entities pass unless `blocks` says so.
    pub fn cast(&self, ray: Ray, blocks: impl Fn(&CollisionObject) -> bool) -> Option<Hit> {
        self.cast_with_cost(ray, blocks, |_| true).0
    }

    /// Likewise along a thin line, whose `direction` may have any length but 0.
    pub fn raycast(
        &self,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        blocks: impl Fn(&CollisionObject) -> bool,
    ) -> Option<Hit> {
        self.cast(Ray { origin, direction: direction.try_normalize()?, length, thickness: 0.0 }, blocks)
    }

    /// Also chooses among planets, and gives what it has cost in a script's steps. A long ray over a planet costs a
    /// hundred times a short one.
    pub fn cast_with_cost(
        &self,
        ray: Ray,
        blocks: impl Fn(&CollisionObject) -> bool,
        planet_blocks: impl Fn(EntityId) -> bool,
    ) -> (Option<Hit>, u64) {
        let (mut first, mut cost, mut samples): (Option<Hit>, _, _) = (None, 0, 0);
        let mut offer = |entity: EntityId, found: Option<(f32, Vec3)>| {
            let Some((distance, normal)) = found else { return };
            let order = |hit: &Hit| (hit.distance, hit.entity, hit.normal.to_array());
            let hit = Hit { position: ray.at(distance), normal, distance, entity };
            if first.is_none_or(|first| order(&hit) < order(&first)) {
                first = Some(hit);
            }
        };
        self.objects.along(&ray, |object| {
            if blocks(object) {
                cost += cost_of(&object.collider);
                offer(object.id, object.collider.cast(&ray));
            }
        });
        let planets = self.planets.near(ray.at(ray.length / 2.0), ray.length / 2.0 + ray.thickness);
        for terrain in planets.filter(|terrain| planet_blocks(terrain.id)) {
            terrain.scenery_along(&ray, |collider| {
                cost += cost_of(&collider);
                offer(terrain.id, collider.cast(&ray));
            });
            offer(terrain.id, terrain.cast_at_ground(&ray, &mut samples));
        }
        (first, cost + samples * GROUND_SAMPLE_COST)
    }

    /// The first planet's shield that `ray` enters, of those for which `is_up` holds.
    pub fn cast_at_shields(&self, ray: Ray, is_up: impl Fn(EntityId) -> bool) -> Option<Hit> {
        let enter = |terrain: &Terrain| {
            let radius = terrain.planet.radius * (1.0 + terrain.planet.shield_height);
            let outside = ray.origin.distance(terrain.center) - radius;
            if outside <= 0.0 || outside > ray.length || !is_up(terrain.id) {
                return None;
            }
            let shape = ColliderShape::Ball { radius };
            let shield = Collider { shape, center: terrain.center, rotation: Quat::IDENTITY };
            let (distance, normal) = shield.cast(&Ray { thickness: 0.0, ..ray })?;
            Some(Hit { position: ray.at(distance), normal, distance, entity: terrain.id })
        };
        let shielded = self.planets.near(ray.origin, ray.length).filter(|terrain| terrain.planet.shield > 0.0);
        shielded.filter_map(enter).min_by(|one, other| one.distance.total_cmp(&other.distance))
    }

    /// The solid colliders that a ray may touch and that no force moves, in an order that only their ids decide.
    pub fn fixed_colliders_along(&self, ray: &Ray) -> Vec<Collider> {
        let mut objects = Vec::new();
        self.objects.along(ray, |object| objects.extend(object.fixed_collider().map(|collider| (object.id, collider))));
        objects.retain(|(_, collider)| ray.passes(collider.center, collider.shape.bound()));
        objects.sort_unstable_by_key(|&(id, _)| id);
        let mut all: Vec<Collider> = objects.into_iter().map(|(_, collider)| collider).collect();
        for terrain in self.planets.near(ray.at(ray.length / 2.0), ray.length / 2.0 + ray.margin()) {
            terrain.scenery_along(ray, |collider| all.push(collider));
        }
        all
    }

    /// The characters, vehicles and props that a shape touches, in order of id, and what that has cost in a script's
    /// steps. One with no shape counts as a point.
    pub fn overlap(&self, collider: &Collider) -> (Vec<EntityId>, u64) {
        let (mut found, mut cost) = (Vec::new(), 0);
        self.objects.near(collider.center, collider.shape.bound(), |other| {
            cost += cost_of(&other.collider) * 4;
            let is_touched = match other.collider.shape {
                ColliderShape::None => collider.contains(other.collider.center),
                _ => collider.overlaps(&other.collider),
            };
            if is_touched {
                found.push(other.id);
            }
        });
        found.sort_unstable();
        (found, cost)
    }

    /// Calls `visit` with each entity, and each piece of `planet`'s scenery, that may be within `radius` of `point`, in no
    /// fixed order.
    pub fn obstacles_near(
        &self,
        planet: Option<&Terrain>,
        point: Vec3,
        radius: f32,
        mut visit: impl FnMut(Option<&CollisionObject>, &Collider),
    ) {
        self.objects.near(point, radius, |object| visit(Some(object), &object.collider));
        if let Some(terrain) = planet {
            terrain.scenery_near(point, radius, |_, collider| visit(None, &collider));
        }
    }
}
