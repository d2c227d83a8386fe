//! Lays the ground flat, with y up, so that one kind of mesh serves any gravity.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use starloom_kinds::{EntityId, Gravity, Planet};
use starloom_physics::{PhysicsWorld, Terrain};

/// A mesh covers this far above and below its origin.
pub const HALF_HEIGHT: f32 = 600.0;
/// And this far to the sides.
const HALF_WIDTH: f32 = 50_000.0;
/// On a planet it covers this many radians, beyond which lengths are too far from true.
const WIDEST_ANGLE: f32 = 1.2;

/// A map from the world to a flat space in meters. Its origin is rounded, so that searches nearby share it.
#[derive(Clone, PartialEq)]
pub struct Projection {
    pub origin: Vec3,
    rotation: Quat,
    /// On a planet, x and z are the distance along the ground from a pole, and y is the altitude.
    planet: Option<(EntityId, Arc<Planet>)>,
}

/// Of the map alone, and not of what the planet looks like.
impl Hash for Projection {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let (origin, rotation) = (self.origin.to_array().map(f32::to_bits), self.rotation.to_array().map(f32::to_bits));
        (origin, rotation, self.planet_radius().map(f32::to_bits)).hash(state);
    }
}

fn rounded(direction: Vec3, steps: f32) -> Vec3 {
    (direction / direction.abs().max_element() * steps).round().normalize()
}

impl Projection {
    pub fn flat(world: &PhysicsWorld, up: Vec3, around: Vec3) -> Self {
        let up = if world.gravity == Gravity::Uniform { up } else { rounded(up, 16.0) };
        let (rotation, grain) = (Quat::from_rotation_arc(Vec3::Y, up), Vec3::new(16_384.0, 512.0, 16_384.0));
        Self { origin: rotation * ((rotation.inverse() * around / grain).round() * grain), rotation, planet: None }
    }

    pub fn on_planet(terrain: &Terrain, around: Vec3) -> Self {
        let steps = (terrain.planet.radius / 1000.0).ceil().max(3.0);
        let rotation = Quat::from_rotation_arc(Vec3::Y, rounded(terrain.up(around), steps));
        Self { origin: terrain.center, rotation, planet: Some((terrain.id, terrain.planet.clone())) }
    }

    pub fn terrain<'a>(&self, world: &'a PhysicsWorld) -> Option<&'a Terrain> {
        world.planet(self.planet.as_ref()?.0)
    }

    pub fn planet_radius(&self) -> Option<f32> {
        self.planet.as_ref().map(|(_, planet)| planet.radius)
    }

    /// Whether a place on the flat ground is part of the mesh.
    pub fn covers(&self, place: Vec2) -> bool {
        place.length() <= self.planet_radius().map_or(HALF_WIDTH, |radius| (radius * WIDEST_ANGLE).min(HALF_WIDTH))
    }

    /// Flattens a point that is given relative to `origin`.
    pub fn flatten_offset(&self, offset: Vec3) -> Vec3 {
        let turned = self.rotation.inverse() * offset;
        let Some(radius) = self.planet_radius() else { return turned };
        let along = turned.xz().normalize_or_zero() * turned.xz().length().atan2(turned.y) * radius;
        Vec3::new(along.x, turned.length() - radius, along.y)
    }

    pub fn flatten(&self, point: Vec3) -> Vec3 {
        self.flatten_offset(point - self.origin).clamp_length_max(HALF_WIDTH * 2.0)
    }

    /// Which way is up at a place on the flat ground.
    pub fn up(&self, place: Vec2) -> Vec3 {
        let (sin, cos) = self.planet_radius().map_or((0.0, 1.0), |radius| (place.length() / radius).sin_cos());
        let outward = place.normalize_or_zero() * sin;
        self.rotation * Vec3::new(outward.x, cos, outward.y)
    }

    pub fn to_world(&self, flat: Vec3) -> Vec3 {
        self.origin + self.planet_radius().map_or(self.rotation * flat, |radius| self.up(flat.xz()) * (radius + flat.y))
    }
}
