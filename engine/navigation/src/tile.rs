//! One tile of the mesh: rectangles of floor, and the portals between them.
//!
//! Rectangles come straight from the voxels. That is several times quicker than Recast's contours, cannot fail, and
//! leaves the portals of two tiles exactly in line.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3};
use rerecast::CompactHeightfield;
use starloom_physics::{Collider, PhysicsWorld};

use crate::voxels::{SIDES, TERRAIN, TILE, TileBounds, neighbor, spans_at};

/// A polygon's floor rises by no more than this, in meters.
const MAX_RISE: f32 = 0.6;
const EAST: usize = 2;
const SOUTH: usize = 1;

#[derive(Default)]
pub struct Tile {
    pub polygons: Vec<Polygon>,
    pub portals: Vec<Portal>,
    /// On each side, the portals that lead out of the tile, each after its polygon.
    pub exits: [Vec<(u32, Portal)>; 4],
    /// Of each polygon's cells, row by row.
    heights: Vec<u16>,
    /// In meters, at 0 and for each 1 more.
    height_scale: (f32, f32),
}

/// A rectangle of cells, from `min` up to but not including `max`.
pub struct Polygon {
    pub min: IVec2,
    pub max: IVec2,
    pub portals: Range<usize>,
    pub is_terrain: bool,
    first_height: usize,
}

/// A stretch of a polygon's side that can be crossed.
#[derive(Clone, Copy)]
pub struct Portal {
    pub side: usize,
    /// The cells along that side, from the first up to but not including the second.
    pub along: (i32, i32),
    /// `None` where it leads to another tile.
    pub to: Option<u32>,
}

/// The axis that a side runs along.
pub fn axis_of(side: usize) -> usize {
    1 - side % 2
}

impl Polygon {
    /// Its point nearest to `place` that is no nearer to its sides than `inset`.
    pub fn nearest(&self, place: Vec2, inset: f32) -> Vec2 {
        place.max(self.min.as_vec2() + inset).min(self.max.as_vec2() - inset)
    }

    /// The point on one side at `along`.
    pub fn on_side(&self, side: usize, along: f32) -> Vec2 {
        let mut point = if SIDES[side].element_sum() > 0 { self.max } else { self.min }.as_vec2();
        point[axis_of(side)] = along;
        point
    }
}

impl Tile {
    pub fn build(world: &PhysicsWorld, bounds: &TileBounds, colliders: &[Collider]) -> Self {
        if colliders.is_empty() && bounds.projection.terrain(world).is_none() {
            return Self::default();
        }
        let Some(floors) = bounds.voxelize(world, colliders) else { return Self::default() };
        let (resolution, first) = (bounds.resolution, IVec2::splat(bounds.border()));
        let tile = Self {
            height_scale: (bounds.base() - resolution.cell_height / 2.0, resolution.cell_height),
            ..Self::default()
        };
        let mut builder = Builder {
            owners: vec![None; floors.spans.len()],
            floors: &floors,
            end: first + TILE,
            shift: bounds.place * TILE - first,
            max_rise: (MAX_RISE / resolution.cell_height) as u16,
            spans: Vec::new(),
            tile,
        };
        // Only surfaces are in the voxels, so a floor seems to go on inside whatever stands on it.
        let is_buried = |tile: &Self, polygon: &Polygon| {
            let middle = polygon.min.as_vec2().midpoint(polygon.max.as_vec2());
            let height = tile.height(polygon, middle) + f32::from(resolution.height) * resolution.cell_height / 2.0;
            let point =
                bounds.projection.to_world(Vec3::new(middle.x * resolution.cell, height, middle.y * resolution.cell));
            colliders.iter().any(|collider| collider.contains(point))
        };
        for cell in (0..TILE * TILE).map(|index| first + IVec2::new(index % TILE, index / TILE)) {
            for span in spans_at(&floors, cell) {
                if builder.owners[span].is_none() && floors.areas[span].is_walkable() {
                    builder.add_polygon(cell, span, is_buried);
                }
            }
        }
        (0..builder.tile.polygons.len()).for_each(|index| builder.add_portals(index, first));
        builder.tile
    }

    /// The height of a polygon's floor at or nearest to `place`, in meters.
    pub fn height(&self, polygon: &Polygon, place: Vec2) -> f32 {
        let cell = (polygon.min + (place - polygon.min.as_vec2()).as_ivec2()).clamp(polygon.min, polygon.max - 1);
        self.height_scale.0 + self.height_scale.1 * f32::from(self.heights[index_of(polygon, cell)])
    }
}

fn index_of(polygon: &Polygon, cell: IVec2) -> usize {
    let (within, width) = (cell - polygon.min, polygon.max.x - polygon.min.x);
    polygon.first_height + (within.y * width + within.x) as usize
}

#[derive(Clone, Copy)]
enum Owner {
    Polygon(u32),
    Buried,
}

/// Cells here are counted from the corner of the voxels.
struct Builder<'a> {
    floors: &'a CompactHeightfield,
    /// Where the border begins again.
    end: IVec2,
    /// From these cells to the mesh's.
    shift: IVec2,
    max_rise: u16,
    /// Of each span.
    owners: Vec<Option<Owner>>,
    /// The span of each of the tile's `heights`.
    spans: Vec<usize>,
    tile: Tile,
}

impl Builder<'_> {
    /// Grows a rectangle from its corner: along the row as far as it can, and then by whole rows.
    fn add_polygon(&mut self, corner: IVec2, seed: usize, is_buried: impl Fn(&Tile, &Polygon) -> bool) {
        let (floors, first_height) = (self.floors, self.spans.len());
        let is_terrain = floors.areas[seed] == TERRAIN;
        let next = |cell: IVec2, span: usize, side: usize| {
            let fits = |&next: &usize| {
                self.owners[next].is_none()
                    && (floors.areas[next] == TERRAIN) == is_terrain
                    && floors.spans[next].y.abs_diff(floors.spans[seed].y) <= self.max_rise
            };
            neighbor(floors, cell, span, side).filter(fits)
        };
        let mut spans = vec![seed];
        while let cell = corner + IVec2::X * (spans.len() as i32 - 1)
            && cell.x + 1 < self.end.x
            && let Some(span) = next(cell, spans[spans.len() - 1], EAST)
        {
            spans.push(span);
        }
        let (width, mut rows) = (spans.len(), 1);
        'rows: while corner.y + rows < self.end.y {
            for x in 0..width {
                let cell = corner + IVec2::new(x as i32, rows);
                let follows_row =
                    |span: &usize| x == 0 || next(cell - IVec2::X, spans[spans.len() - 1], EAST) == Some(*span);
                let Some(span) = next(cell - IVec2::Y, spans[spans.len() - width], SOUTH).filter(follows_row) else {
                    break 'rows;
                };
                spans.push(span);
            }
            rows += 1;
        }
        spans.truncate(width * rows as usize);

        let (min, max) = (corner + self.shift, corner + self.shift + IVec2::new(width as i32, rows));
        let polygon = Polygon { min, max, portals: 0..0, is_terrain, first_height };
        self.tile.heights.extend(spans.iter().map(|&span| floors.spans[span].y));
        let owner = if is_buried(&self.tile, &polygon) {
            self.tile.heights.truncate(first_height);
            Owner::Buried
        } else {
            self.spans.extend(&spans);
            self.tile.polygons.push(polygon);
            Owner::Polygon(self.tile.polygons.len() as u32 - 1)
        };
        spans.into_iter().for_each(|span| self.owners[span] = Some(owner));
    }

    fn add_portals(&mut self, index: usize, first_cell: IVec2) {
        let Tile { polygons, portals, exits, .. } = &mut self.tile;
        let (polygon, first) = (&polygons[index], portals.len());
        for (side, step) in SIDES.into_iter().enumerate() {
            let axis = axis_of(side);
            for along in polygon.min[axis]..polygon.max[axis] {
                let mut cell = if step.element_sum() > 0 { polygon.max - 1 } else { polygon.min };
                cell[axis] = along;
                let (span, here) = (self.spans[index_of(polygon, cell)], cell - self.shift);
                let Some(next) = neighbor(self.floors, here, span, side) else { continue };
                let is_outside = (here + step).cmplt(first_cell).any() || (here + step).cmpge(self.end).any();
                let to = match self.owners[next] {
                    _ if is_outside => None,
                    Some(Owner::Polygon(other)) => Some(other),
                    _ => continue,
                };
                match portals[first..].last_mut() {
                    Some(last) if (last.side, last.along.1, last.to) == (side, along, to) => last.along.1 += 1,
                    _ => portals.push(Portal { side, along: (along, along + 1), to }),
                }
            }
        }
        for &portal in portals[first..].iter().filter(|portal| portal.to.is_none()) {
            exits[portal.side].push((index as u32, portal));
        }
        polygons[index].portals = first..portals.len();
    }
}
