//! A planet at its place in a match.

use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::{EntityId, Id, Planet};

use crate::index::BoundsTree;
use crate::{BodyProperties, Collider, ColliderShape, Definitions, Ray, Scenery, Surface};

/// Hills are sampled at least this often along a ray, in meters, on a planet of ordinary size.
const RAY_STEP: f32 = 0.75;
const MAX_RAY_STEPS: f32 = 512.0;

/// A planet's ground, zone and solid scenery.
pub struct Terrain {
    /// The planet's entity.
    pub id: EntityId,
    /// Where it is.
    pub center: Vec3,
    /// Its definition.
    pub planet: Arc<Planet>,
    /// The height of its ground.
    pub surface: Surface,
    /// The radius of its zone, which always covers its hills.
    pub reach: f32,
    /// The radius of a ball that holds its zone, its scenery and its shield.
    pub(super) extent: f32,
    /// About the planet's center, so that moving it costs nothing.
    scenery: Vec<Collider>,
    scenery_by_place: BoundsTree,
    /// The body of each prop that is scattered, to notice an edit to one.
    scattered: Vec<BodyProperties>,
}

impl Terrain {
    /// Lays out a planet's scenery, which takes a while.
    pub fn new(id: EntityId, center: Vec3, planet: Arc<Planet>, definitions: &impl Definitions) -> Self {
        let surface = Surface::new(&planet);
        let collider = |piece: Scenery| {
            let BodyProperties { shape, offset, .. } = body_of(piece.prop, piece.scale, definitions);
            Collider { shape, center: piece.position + piece.rotation * offset, rotation: piece.rotation }
        };
        let pieces =
            surface.scenery_where(&planet, |prop| body_of(prop, 1.0, definitions).shape != ColliderShape::None);
        let scenery: Vec<Collider> = pieces.into_iter().map(collider).collect();
        let scenery_by_place = BoundsTree::of(&scenery);
        let scattered = scattered_bodies(&planet, definitions);
        let reach = (planet.radius * (1.0 + planet.zone)).max(surface.highest() * 1.1);
        let tops = scenery.iter().map(|collider| collider.center.length() + collider.shape.bound());
        let extent = tops.fold(reach.max(planet.radius * (1.0 + planet.shield_height)), f32::max);
        Self { id, center, planet, surface, reach, extent, scenery, scenery_by_place, scattered }
    }

    /// Whether it is what `planet` and its props describe.
    pub fn is_current(&self, planet: &Arc<Planet>, definitions: &impl Definitions) -> bool {
        self.planet == *planet && self.scattered == scattered_bodies(planet, definitions)
    }

    /// Whether `point` is in its zone.
    pub fn holds(&self, point: Vec3) -> bool {
        self.center.distance_squared(point) <= self.reach * self.reach
    }

    /// Away from its center.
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

    pub(crate) fn inverse_square_pull(&self, point: Vec3) -> Vec3 {
        let radii = (self.center.distance(point) / self.planet.radius).max(1.0);
        -self.up(point) * self.planet.gravity / (radii * radii)
    }

    /// One piece of its solid scenery, about its center.
    pub(crate) fn piece(&self, index: u32) -> &Collider {
        &self.scenery[index as usize]
    }

    fn piece_in_world(&self, index: u32) -> Collider {
        let piece = self.piece(index);
        Collider { center: self.center + piece.center, ..piece.clone() }
    }

    /// Calls `visit` with each piece of solid scenery whose bounds come within `radius` of `point`, after its index.
    pub fn scenery_near(&self, point: Vec3, radius: f32, mut visit: impl FnMut(u32, Collider)) {
        self.scenery_by_place.any_near(point - self.center, radius, &mut |index| {
            visit(index, self.piece_in_world(index));
            false
        });
    }

    pub(crate) fn scenery_along(&self, ray: &Ray, mut visit: impl FnMut(Collider)) {
        let local = Ray { origin: ray.origin - self.center, ..*ray };
        self.scenery_by_place.along(&local, &mut |index| visit(self.piece_in_world(index)));
    }

    /// How far along a ray the ground is first met, and which way it faces there. Adds to `samples` for each
    /// time that it works out the ground's height.
    pub fn cast_at_ground(&self, ray: &Ray, samples: &mut u64) -> Option<(f32, Vec3)> {
        let &Ray { origin, direction, length, .. } = ray;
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

fn body_of(prop: Id, scale: f32, definitions: &impl Definitions) -> BodyProperties {
    definitions
        .prop(prop)
        .map(|prop| BodyProperties::of_prop(prop, Vec3::splat(scale), definitions))
        .unwrap_or_default()
}

fn scattered_bodies(planet: &Planet, definitions: &impl Definitions) -> Vec<BodyProperties> {
    planet.scatter.values().filter_map(|scatter| Some(body_of(scatter.prop?.id, 1.0, definitions))).collect()
}
