//! A planet at its place in a match.

use std::sync::Arc;

use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use glam::Vec3;
use starloom_kinds::{EntityId, Id, Planet, Prop};
use starloom_loader::Catalog;

use super::{ColliderShape, PosedShape};
use crate::{Scenery, Surface};

/// Hills are sampled at least this often along a ray, in meters, on a planet of ordinary size.
const RAY_STEP: f32 = 0.75;
const MAX_RAY_STEPS: f32 = 512.0;

/// A planet's ground, zone and solid scenery.
pub struct Globe {
    pub id: EntityId,
    pub center: Vec3,
    pub planet: Arc<Planet>,
    pub surface: Surface,
    /// The radius of its zone, which always covers its hills.
    pub reach: f32,
    /// The radius of a ball that holds its zone, its scenery and its shield.
    pub extent: f32,
    /// About the planet's center, so that moving it costs nothing.
    scenery: Vec<PosedShape>,
    scenery_by_place: Bvh,
    /// The form of each prop that is scattered, to notice an edit to one.
    scattered: Vec<(ColliderShape, Vec3)>,
}

impl Globe {
    pub fn new(id: EntityId, center: Vec3, planet: Arc<Planet>, catalog: &Catalog) -> Self {
        let surface = Surface::new(&planet);
        let collider = |piece: Scenery| {
            let (shape, middle) = shape_of(piece.prop, piece.scale, catalog);
            PosedShape { shape, center: piece.position + piece.rotation * middle, rotation: piece.rotation }
        };
        let pieces = surface.scenery_where(&planet, |prop| shape_of(prop, 1.0, catalog).0 != ColliderShape::None);
        let scenery: Vec<PosedShape> = pieces.into_iter().map(collider).collect();
        let bounds: Vec<Aabb> = scenery.iter().map(|collider| cube(collider.center, collider.shape.bound())).collect();
        let scenery_by_place = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
        let scattered = scattered_shapes(&planet, catalog).collect();
        let reach = (planet.radius * (1.0 + planet.zone)).max(surface.highest() * 1.1);
        let tops = scenery.iter().map(|collider| collider.center.length() + collider.shape.bound());
        let extent = tops.fold(reach.max(planet.radius * (1.0 + planet.shield_height)), f32::max);
        Self { id, center, planet, surface, reach, extent, scenery, scenery_by_place, scattered }
    }

    /// Whether it is what `planet` and its props describe.
    pub fn is_current(&self, planet: &Arc<Planet>, catalog: &Catalog) -> bool {
        self.planet == *planet && scattered_shapes(planet, catalog).eq(self.scattered.iter().copied())
    }

    /// Whether `point` is in its zone.
    pub fn holds(&self, point: Vec3) -> bool {
        self.center.distance_squared(point) <= self.reach * self.reach
    }

    pub fn up(&self, point: Vec3) -> Vec3 {
        (point - self.center).normalize_or(Vec3::Y)
    }

    /// The ground straight below or above `point`.
    pub fn ground_at(&self, point: Vec3) -> Vec3 {
        self.ground_and_altitude(point).0
    }

    /// [`ground_at`](Self::ground_at) and [`altitude`](Self::altitude), for the price of one.
    pub fn ground_and_altitude(&self, point: Vec3) -> (Vec3, f32) {
        let up = self.up(point);
        let ground = self.surface.ground(up);
        (self.center + up * ground, self.center.distance(point) - ground)
    }

    /// The height of `point` above the ground; negative below it.
    pub fn altitude(&self, point: Vec3) -> f32 {
        self.center.distance(point) - self.surface.ground(self.up(point))
    }

    pub fn inverse_square_pull(&self, point: Vec3) -> Vec3 {
        let radii = (self.center.distance(point) / self.planet.radius).max(1.0);
        -self.up(point) * self.planet.gravity / (radii * radii)
    }

    /// One piece of its solid scenery, about its center.
    pub fn piece(&self, index: u32) -> PosedShape {
        self.scenery[index as usize]
    }

    /// The pieces that may come within `radius` of `point`, each with its index.
    pub fn scenery_near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = (u32, PosedShape)> {
        let bounds = cube(point - self.center, radius);
        let in_place = |collider: PosedShape| PosedShape { center: self.center + collider.center, ..collider };
        let indices = self.scenery_by_place.leaves(move |node| node.aabb().intersects(&bounds));
        indices.map(move |index| (index, in_place(self.piece(index))))
    }

    /// How far along a ray the ground is first met, and which way it faces there. Adds to `samples` for each
    /// time that it works out the ground's height.
    pub fn cast_at_ground(&self, origin: Vec3, direction: Vec3, length: f32, samples: &mut u64) -> Option<(f32, Vec3)> {
        let closest = (self.center - origin).dot(direction);
        let miss_squared = (origin + direction * closest).distance_squared(self.center);
        let half_chord = (self.surface.highest().powi(2) - miss_squared).sqrt();
        // A ray that passes wide has no chord, and NaN fails every comparison.
        if !(closest + half_chord >= 0.0 && closest - half_chord <= length) {
            return None;
        }
        let (enter, leave) = ((closest - half_chord).max(0.0), (closest + half_chord).min(length));
        let mut is_below = |distance: f32| {
            *samples += 1;
            self.altitude(origin + direction * distance) <= 0.0
        };
        let steps = ((leave - enter) / RAY_STEP).ceil().clamp(1.0, MAX_RAY_STEPS);
        let at = |step: u32| enter + (leave - enter) * step as f32 / steps;
        let first_below = (0..=steps as u32).find(|&step| is_below(at(step)))?;
        let (mut above, mut below) = (at(first_below.saturating_sub(1)), at(first_below));
        for _ in 0..8 {
            let middle = above.midpoint(below);
            *(if is_below(middle) { &mut below } else { &mut above }) = middle;
        }
        Some((above, self.surface.normal(self.up(origin + direction * above))))
    }
}

fn shape_of(prop: Id, scale: f32, catalog: &Catalog) -> (ColliderShape, Vec3) {
    catalog.get::<Prop>(prop).map_or((ColliderShape::None, Vec3::ZERO), |prop| {
        ColliderShape::of_collider(&prop.collider, Vec3::splat(scale))
    })
}

fn scattered_shapes(planet: &Planet, catalog: &Catalog) -> impl Iterator<Item = (ColliderShape, Vec3)> {
    planet.scatter.values().filter_map(|scatter| Some(shape_of(scatter.prop?.id, 1.0, catalog)))
}

fn cube(center: Vec3, half: f32) -> Aabb {
    Aabb::from_half_extents(center, Vec3::splat(half))
}
