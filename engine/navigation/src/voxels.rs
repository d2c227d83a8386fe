//! Finds where in a tile an agent can stand, with Recast's voxels.

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};
use starloom_physics::{Collider, PhysicsWorld, Ray, Terrain};

use crate::agent::Resolution;
use crate::projection::{HALF_HEIGHT, Projection};

/// The width of a tile, in cells.
pub const TILE: i32 = 64;
/// Recast's four directions.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];

/// Where two floors are in one voxel, the later of these wins.
pub const TERRAIN: AreaType = AreaType(1);
const LEVEL: AreaType = AreaType(2);
const SLOPED: AreaType = AreaType(3);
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
        i32::from(self.resolution.erosion) + 2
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
    pub fn column(&self, world: &PhysicsWorld) -> Ray {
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

    /// The floors on which the agent has room. It is `None` where there are too many, one above another.
    pub fn voxelize(&self, world: &PhysicsWorld, colliders: &[Collider]) -> Option<CompactHeightfield> {
        let &Resolution { cell, cell_height, height, step, climb, erosion, .. } = self.resolution;
        let aabb = Aabb3d { min: Vec3::Y * self.base(), max: Vec3::new(self.width(), HALF_HEIGHT, self.width()) };
        let mut field = HeightfieldBuilder { aabb, cell_size: cell, cell_height }.build().ok()?;
        if let Some(terrain) = self.projection.terrain(world) {
            self.add_ground(&mut field, terrain);
        }
        let column = self.column(world);
        let local_column = Ray { origin: column.origin - self.projection.origin, ..column };
        for collider in colliders {
            let is_solid = collider.shape.is_convex();
            collider.triangles_along(&column, self.projection.origin, |corners| {
                self.add_triangle(&mut field, &local_column, corners, is_solid);
            });
        }
        field.filter_low_hanging_walkable_obstacles(step);
        field.filter_walkable_low_height_spans(height);
        let mut floors = field.into_compact(height, climb).ok()?;
        if step < climb {
            cut_high_steps(&mut floors, step);
        }
        floors.erode_walkable_area(erosion);
        Some(floors)
    }

    fn add_ground(&self, field: &mut Heightfield, terrain: &Terrain) {
        let sample = |x: usize, z: usize| {
            let place = Vec2::new(x as f32, z as f32) * self.width() / GROUND_SAMPLES as f32;
            let ground = terrain.surface.ground(self.projection.up(self.corner() + place));
            Vec3A::new(place.x, ground - terrain.planet.radius, place.y)
        };
        let rows: Vec<[Vec3A; GROUND_SAMPLES + 1]> =
            (0..=GROUND_SAMPLES).map(|z| std::array::from_fn(|x| sample(x, z))).collect();
        for (near, far) in rows.iter().zip(&rows[1..]) {
            for x in 0..GROUND_SAMPLES {
                for corners in [[near[x], near[x + 1], far[x]], [near[x + 1], far[x + 1], far[x]]] {
                    self.rasterize(field, corners, TERRAIN);
                }
            }
        }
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
        let corner = Vec3::new(self.corner().x, 0.0, self.corner().y);
        let [a, b, c] = corners.map(|it| self.projection.flatten_offset(it) - corner);
        // The far side of a planet is spread round the rim of the map.
        if self.projection.planet_radius().is_some() && a.xz().distance(b.xz()) > corners[0].distance(corners[1]) * 4.0
        {
            return;
        }
        let upward = (b - a).cross(c - a).normalize_or_zero().y;
        let area = match if is_solid { upward } else { upward.abs() } {
            upward if upward < self.resolution.least_normal => AreaType::NOT_WALKABLE,
            0.99.. => LEVEL,
            _ => SLOPED,
        };
        self.rasterize(field, [a, b, c].map(Vec3A::from), area);
    }

    fn rasterize(&self, field: &mut Heightfield, corners: [Vec3A; 3], area: AreaType) {
        // It fails only on a sliver that rounding has twisted, which blocks nothing.
        _ = field.rasterize_triangle(corners, area, self.resolution.step);
    }
}

/// The spans of one cell.
pub fn spans_at(floors: &CompactHeightfield, cell: IVec2) -> std::ops::Range<usize> {
    floors.cell_at(cell.x as u16, cell.y as u16).index_range()
}

/// The span that can be walked to from `span`, in the next cell on one side.
pub fn neighbor(floors: &CompactHeightfield, cell: IVec2, span: usize, side: usize) -> Option<usize> {
    let layer = floors.spans[span].con(side as u8)?;
    Some(spans_at(floors, cell + SIDES[side]).start + usize::from(layer)).filter(|&it| floors.areas[it].is_walkable())
}

/// A slope may rise by more than a step in one cell, but a stair may not.
fn cut_high_steps(floors: &mut CompactHeightfield, step: u16) {
    let width = i32::from(floors.width);
    for cell in (0..width * width).map(|index| IVec2::new(index % width, index / width)) {
        for (span, side) in spans_at(floors, cell).flat_map(|span| (0..4).map(move |side| (span, side))) {
            if let Some(next) = neighbor(floors, cell, span, side)
                && floors.areas[span].0.max(floors.areas[next].0) == LEVEL.0
                && floors.spans[span].y.abs_diff(floors.spans[next].y) > step
            {
                floors.spans[span].set_con(side as u8, None);
            }
        }
    }
}
