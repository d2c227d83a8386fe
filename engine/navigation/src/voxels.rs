//! Gathers what is in a tile, and lays it flat in voxels.

use std::hash::{Hash, Hasher};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use starloom_physics::{Collider, PhysicsWorld, Ray, Terrain};

use crate::agent::Resolution;
use crate::floors::Floors;
use crate::heightfield::{Area, Heightfield};
use crate::projection::{HALF_HEIGHT, Projection};

/// The width of a tile, in cells.
pub const TILE: i32 = 64;
/// Everything is moved by this much of a cell, so that a wall at a round number is not on the line between two.
const NUDGE: f32 = 0.01;
/// A planet's ground is sampled this many times across a tile.
const GROUND_SAMPLES: usize = 12;

/// A tile with a border, in which obstacles just outside it are seen.
pub struct TileBounds<'a> {
    pub projection: &'a Projection,
    pub resolution: &'a Resolution,
    /// In tiles.
    pub place: IVec2,
}

impl TileBounds<'_> {
    /// In cells.
    pub fn border(&self) -> i32 {
        i32::from(self.resolution.erosion) + 1
    }

    fn corner(&self) -> Vec2 {
        (self.place * TILE - self.border()).as_vec2() * self.resolution.cell
    }

    fn width(&self) -> f32 {
        (TILE + 2 * self.border()) as f32 * self.resolution.cell
    }

    /// The height of the lowest voxels. Round numbers fall in the middle of one, where rounding cannot move them.
    pub fn base(&self) -> f32 {
        -HALF_HEIGHT - self.resolution.cell_height / 2.0
    }

    /// An upright ray that is thick enough to pass all that is in it.
    fn column(&self, world: &PhysicsWorld) -> Ray {
        let middle = self.corner() + self.width() / 2.0;
        let (low, high, spread) = self.projection.terrain(world).map_or((-HALF_HEIGHT, HALF_HEIGHT, 1.0), |terrain| {
            let radius = terrain.planet.radius;
            let high = (terrain.reach - radius).min(HALF_HEIGHT);
            (terrain.surface.lowest() - radius, high, 1.0 + high / radius)
        });
        let origin = self.projection.to_world(Vec3::new(middle.x, low, middle.y));
        Ray {
            origin,
            direction: self.projection.up(middle),
            length: high - low,
            thickness: self.width() * 0.36 * spread,
        }
    }

    /// The corners of a grid on a planet's ground, row by row and laid flat.
    fn sample_ground(&self, terrain: &Terrain) -> Vec<Vec3> {
        let sample = |x: usize, z: usize| {
            let place = self.corner() + Vec2::new(x as f32, z as f32) * self.width() / GROUND_SAMPLES as f32;
            Vec3::new(place.x, terrain.surface.ground(self.projection.up(place)) - terrain.planet.radius, place.y)
        };
        (0..=GROUND_SAMPLES).flat_map(|z| (0..=GROUND_SAMPLES).map(move |x| sample(x, z))).collect()
    }

    /// A flat point in the tile's cells and voxels. The corner is taken off last, so that two tiles round it alike.
    fn to_voxels(&self, flat: Vec3) -> Vec3 {
        let place = flat.xz() / self.resolution.cell + NUDGE - (self.place * TILE - self.border()).as_vec2();
        Vec3::new(place.x, (flat.y - self.base()) / self.resolution.cell_height, place.y)
    }

    /// On a planet what is flat comes out curved, so a long triangle is split first.
    fn add_triangle(&self, field: &mut Heightfield, column: &Ray, mut corners: [Vec3; 3], is_solid: bool) {
        if let Some(radius) = self.projection.planet_radius() {
            let edge = |at: &usize| corners[*at].distance(corners[(at + 1) % 3]);
            let longest = (0..3).max_by(|one, other| edge(one).total_cmp(&edge(other))).unwrap_or(0);
            let length = edge(&longest);
            corners.rotate_left(longest);
            let [a, b, c] = corners;
            if !column.passes(a.midpoint(b), length) {
                return;
            }
            if length * length > 8.0 * radius * self.resolution.cell_height {
                self.add_triangle(field, column, [a, a.midpoint(b), c], is_solid);
                return self.add_triangle(field, column, [a.midpoint(b), b, c], is_solid);
            }
        }
        let [a, b, c] = corners.map(|it| self.projection.flatten_offset(it));
        // The far side of a planet is spread round the rim of the map.
        if self.projection.planet_radius().is_some() && a.xz().distance(b.xz()) > corners[0].distance(corners[1]) * 4.0
        {
            return;
        }
        let upward = (b - a).cross(c - a).normalize_or_zero().y;
        let area = match if is_solid { upward } else { upward.abs() } {
            upward if upward < self.resolution.least_normal => None,
            0.99.. => Some(Area::Level),
            _ => Some(Area::Sloped),
        };
        let corners = [a, b, c].map(|corner| self.to_voxels(corner));
        if is_solid { field.add_face(corners, area) } else { field.add_surface(corners, area) }
    }
}

/// All that a tile is built from.
pub struct TileSource<'a> {
    pub bounds: TileBounds<'a>,
    pub column: Ray,
    pub colliders: Vec<Collider>,
    /// Off a planet there is none.
    ground: Vec<Vec3>,
}

impl<'a> TileSource<'a> {
    pub fn new(world: &PhysicsWorld, bounds: TileBounds<'a>) -> Self {
        let column = bounds.column(world);
        let ground = bounds.projection.terrain(world).map(|terrain| bounds.sample_ground(terrain)).unwrap_or_default();
        Self { bounds, column, colliders: world.fixed_colliders_along(&column), ground }
    }

    pub fn is_empty(&self) -> bool {
        self.colliders.is_empty() && self.ground.is_empty()
    }

    /// Where the agent can stand.
    pub fn floors(&self) -> Floors {
        let Self { bounds, column, .. } = self;
        let mut field = Heightfield::new((TILE + 2 * bounds.border()) as usize, bounds.resolution.height);
        let rows = || self.ground.chunks(GROUND_SAMPLES + 1);
        for (near, far) in rows().zip(rows().skip(1)) {
            for x in 0..GROUND_SAMPLES {
                for corners in [[near[x], near[x + 1], far[x]], [near[x + 1], far[x + 1], far[x]]] {
                    field.add_ground(corners.map(|corner| bounds.to_voxels(corner)));
                }
            }
        }
        let local_column = Ray { origin: column.origin - bounds.projection.origin, ..*column };
        for collider in &self.colliders {
            let is_solid = collider.shape.is_convex();
            collider.triangles_along(column, bounds.projection.origin, |corners| {
                bounds.add_triangle(&mut field, &local_column, corners, is_solid);
            });
            field.fill_solid();
        }
        Floors::new(&field, bounds.resolution)
    }
}

impl Hash for TileSource<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let TileBounds { projection, resolution, place } = self.bounds;
        let Resolution { cell, cell_height, erosion, height, step, climb, least_normal } = *resolution;
        let Ray { origin, length, thickness, .. } = self.column;
        (projection, place, erosion, height, step, climb, &self.colliders).hash(state);
        [cell, cell_height, least_normal, origin.x, origin.y, origin.z, length, thickness]
            .map(f32::to_bits)
            .hash(state);
        self.ground.iter().for_each(|corner| corner.y.to_bits().hash(state));
    }
}
