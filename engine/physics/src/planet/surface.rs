//! The shape of a planet's ground. The simulation walks on it and the window draws it, from the same function.

use std::f32::consts::TAU;

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use glam::{Quat, Vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Id, Planet};

/// How deep the deepest sea is, so that anyone can wade through.
const WADING_DEPTH: f32 = 0.45;
/// The noise lies between plus and minus this, all but a few peaks.
const NOISE_REACH: f32 = 0.75;
/// Places tried for each piece of scenery before it is left out.
const SCATTER_TRIES: u32 = 24;

/// A planet's ground, as a function of the direction from its center.
pub struct Surface {
    noise: FastNoiseLite,
    radius: f32,
    height: f32,
    /// The value of the noise at the water's edge.
    shoreline: f32,
}

/// One piece of a planet's scenery.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenery {
    /// The `prop`.
    pub prop: Id,
    /// Its foot, from the planet's center.
    pub position: Vec3,
    /// Stands it upright.
    pub rotation: Quat,
    /// Its size, as a multiple of the prop's.
    pub scale: f32,
}

impl Surface {
    /// The ground that `planet` describes.
    pub fn new(planet: &Planet) -> Self {
        let mut noise = FastNoiseLite::with_seed(planet.terrain.seed.cast_signed());
        noise.set_noise_type(Some(NoiseType::OpenSimplex2));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(3));
        noise.set_fractal_gain(Some(0.4));
        noise.set_frequency(Some(planet.terrain.hills * 0.4));
        // The noise is bell-shaped, so the shoreline moves slowly through its middle and quickly through its tails.
        let flood = planet.terrain.sea * 2.0 - 1.0;
        let shoreline = 0.5 * (flood + flood.powi(5));
        Self { noise, radius: planet.radius, height: planet.terrain.height, shoreline }
    }

    /// From -1 in the deepest sea, through 0 at the shore, to 1 on the peaks. `direction` has length 1.
    pub fn elevation(&self, direction: Vec3) -> f32 {
        let above = self.noise.get_noise_3d(direction.x, direction.y, direction.z) - self.shoreline;
        let span = if above >= 0.0 { NOISE_REACH - self.shoreline } else { NOISE_REACH + self.shoreline };
        (above / span.max(0.1)).clamp(-1.0, 1.0)
    }

    /// The distance from the center to the ground, or to the sea bed.
    pub fn ground(&self, direction: Vec3) -> f32 {
        let elevation = self.elevation(direction);
        if elevation >= 0.0 {
            // Lowlands are wide and level, and the slopes gather round the peaks.
            self.radius + self.height * elevation * (0.4 + 0.6 * elevation)
        } else {
            self.radius + (self.radius - self.lowest()) * (elevation * 6.0).max(-1.0)
        }
    }

    /// No ground is nearer to the center than this.
    pub fn lowest(&self) -> f32 {
        self.radius - WADING_DEPTH.min(self.radius * 0.05)
    }

    /// No ground is further from the center than this.
    pub fn highest(&self) -> f32 {
        self.radius + self.height
    }

    /// The direction that the ground faces.
    pub fn normal(&self, direction: Vec3) -> Vec3 {
        let (east, north) = direction.any_orthonormal_pair();
        let point = |offset: Vec3| {
            let direction = (direction + offset * 0.01).normalize();
            direction * self.ground(direction)
        };
        let here = point(Vec3::ZERO);
        (point(east) - here).cross(point(north) - here).normalize_or(direction)
    }

    /// Where `planet`'s scenery stands. Each entry of `scatter` has a stream of its own, so adding one moves no other.
    pub fn scenery(&self, planet: &Planet) -> Vec<Scenery> {
        self.scenery_where(planet, |_| true)
    }

    pub(super) fn scenery_where(&self, planet: &Planet, is_wanted: impl Fn(Id) -> bool) -> Vec<Scenery> {
        let mut placed = Vec::new();
        for (name, scatter) in &planet.scatter {
            let Some(prop) = scatter.prop.filter(|prop| is_wanted(prop.id)) else { continue };
            let mut random = Pcg32::from_seed(stream(planet.terrain.seed, name));
            let [low, high] = scatter.elevation;
            let [small, large] = scatter.scale;
            for _ in 0..scatter.count {
                let mut places = std::iter::repeat_with(|| random_direction(&mut random)).take(SCATTER_TRIES as usize);
                let Some(up) = places.find(|&up| (low..=high).contains(&self.elevation(up))) else { continue };
                placed.push(Scenery {
                    prop: prop.id,
                    position: up * self.ground(up),
                    rotation: Quat::from_rotation_arc(Vec3::Y, up)
                        * Quat::from_rotation_y(random.random::<f32>() * TAU),
                    scale: small + (large - small) * random.random::<f32>(),
                });
            }
        }
        placed
    }
}

fn stream(seed: u32, name: &str) -> [u8; 16] {
    let mut bytes = [0; 16];
    blake3::Hasher::new().update(&seed.to_le_bytes()).update(name.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

fn random_direction(random: &mut Pcg32) -> Vec3 {
    let y = random.random::<f32>() * 2.0 - 1.0;
    let (sin, cos) = (random.random::<f32>() * TAU).sin_cos();
    let ring = (1.0 - y * y).sqrt();
    Vec3::new(ring * cos, y, ring * sin)
}
