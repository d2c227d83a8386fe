//! One tile of the mesh: rectangles of floor, and the portals between them.
//!
//! Rectangles come straight from the voxels. That is several times quicker than Recast's contours, cannot fail, and
//! leaves the portals of two tiles exactly in line.

use std::ops::Range;

use glam::{IVec2, Vec2};

use crate::floors::{EAST, Floors, SIDES, SOUTH};
use crate::heightfield::Area;
use crate::voxels::{TILE, TileSource};

/// A polygon's floor rises by no more than this, in meters.
const MAX_RISE: f32 = 0.6;

#[derive(Default)]
pub struct Tile {
    pub polygons: Vec<Polygon>,
    pub portals: Vec<Portal>,
    /// On each side, the portals that lead out of the tile, each after its polygon.
    pub exits: [Vec<(u32, Portal)>; 4],
    /// Of the cells of each polygon that is not level, row by row.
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
    height: Height,
}

#[derive(Clone, Copy)]
enum Height {
    Level(u16),
    /// Where its cells begin in the tile's `heights`.
    Uneven(u32),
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
    pub fn build(source: &TileSource) -> Self {
        if source.is_empty() {
            return Self::default();
        }
        let (floors, bounds) = (source.floors(), &source.bounds);
        let (resolution, first) = (bounds.resolution, IVec2::splat(bounds.border()));
        let tile = Self {
            height_scale: (bounds.base() - resolution.cell_height / 2.0, resolution.cell_height),
            ..Self::default()
        };
        let mut builder = Builder {
            owners: vec![None; floors.all.len()],
            floors: &floors,
            end: first + TILE,
            shift: bounds.place * TILE - first,
            max_rise: (MAX_RISE / resolution.cell_height) as u16,
            members: Vec::with_capacity(floors.all.len()),
            tile,
        };
        for cell in (0..TILE * TILE).map(|index| first + IVec2::new(index % TILE, index / TILE)) {
            for floor in floors.at(cell) {
                if builder.owners[floor].is_none() && floors.all[floor].is_free() {
                    builder.add_polygon(cell, floor);
                }
            }
        }
        (0..builder.tile.polygons.len()).fold(0, |first_member, index| builder.add_portals(index, first_member, first));
        builder.tile
    }

    /// The height of a polygon's floor at or nearest to `place`, in meters.
    #[inline]
    pub fn height(&self, polygon: &Polygon, place: Vec2) -> f32 {
        let voxels = match polygon.height {
            Height::Level(voxels) => voxels,
            Height::Uneven(first) => {
                let cell = polygon.min + (place - polygon.min.as_vec2()).as_ivec2();
                self.heights[first as usize + index_of(polygon, cell.clamp(polygon.min, polygon.max - 1))]
            }
        };
        self.height_scale.0 + self.height_scale.1 * f32::from(voxels)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&*self.polygons) + size_of_val(&*self.portals) + size_of_val(&*self.heights);
        size_of::<Self>() + 2 * lists
    }
}

/// The place of a cell among a polygon's, row by row.
fn index_of(polygon: &Polygon, cell: IVec2) -> usize {
    let (within, width) = (cell - polygon.min, polygon.max.x - polygon.min.x);
    (within.y * width + within.x) as usize
}

/// Cells here are counted from the corner of the voxels.
struct Builder<'a> {
    floors: &'a Floors,
    /// Where the border begins again.
    end: IVec2,
    /// From these cells to the mesh's.
    shift: IVec2,
    max_rise: u16,
    /// The polygon of each floor.
    owners: Vec<Option<u32>>,
    /// The floors of each polygon, row by row.
    members: Vec<usize>,
    tile: Tile,
}

impl Builder<'_> {
    /// Grows a rectangle from its corner: along the row as far as it can, and then by whole rows.
    fn add_polygon(&mut self, corner: IVec2, seed: usize) {
        let Self { floors, members, owners, tile, .. } = self;
        let (start, first, room) = (floors.all[seed], members.len(), self.end - corner);
        let is_terrain = start.area == Area::Terrain;
        let next = |floor: usize, side: usize| {
            floors.neighbor(floor, side).filter(|&next| {
                let floor = &floors.all[next];
                owners[next].is_none()
                    && (floor.area == Area::Terrain) == is_terrain
                    && floor.y.abs_diff(start.y) <= self.max_rise
            })
        };
        members.extend(std::iter::successors(Some(seed), |&floor| next(floor, EAST)).take(room.x as usize));
        let (width, mut rows) = (members.len() - first, 1);
        'rows: while rows < room.y {
            for x in 0..width {
                let (above, before) = (members[members.len() - width], members[members.len() - 1]);
                let follows_row = |floor: &usize| x == 0 || floors.neighbor(before, EAST) == Some(*floor);
                let Some(floor) = next(above, SOUTH).filter(follows_row) else { break 'rows };
                members.push(floor);
            }
            rows += 1;
        }
        members.truncate(first + width * rows as usize);

        let heights = members[first..].iter().map(|&floor| floors.all[floor].y);
        let mut height = Height::Level(start.y);
        if heights.clone().any(|y| y != start.y) {
            height = Height::Uneven(tile.heights.len() as u32);
            tile.heights.extend(heights);
        }
        members[first..].iter().for_each(|&floor| owners[floor] = Some(tile.polygons.len() as u32));
        let (min, max) = (corner + self.shift, corner + self.shift + IVec2::new(width as i32, rows));
        tile.polygons.push(Polygon { min, max, portals: 0..0, is_terrain, height });
    }

    /// Returns where the next polygon's `members` begin.
    fn add_portals(&mut self, index: usize, first_member: usize, first_cell: IVec2) -> usize {
        let Tile { polygons, portals, exits, .. } = &mut self.tile;
        let (polygon, first) = (&polygons[index], portals.len());
        for (side, step) in SIDES.into_iter().enumerate() {
            let axis = axis_of(side);
            for along in polygon.min[axis]..polygon.max[axis] {
                let mut cell = if step.element_sum() > 0 { polygon.max - 1 } else { polygon.min };
                cell[axis] = along;
                let (floor, here) = (self.members[first_member + index_of(polygon, cell)], cell - self.shift);
                let Some(next) = self.floors.neighbor(floor, side) else { continue };
                let is_outside = (here + step).cmplt(first_cell).any() || (here + step).cmpge(self.end).any();
                let to = if is_outside { None } else { self.owners[next] };
                match portals[first..].last_mut() {
                    Some(last) if (last.side, last.along.1, last.to) == (side, along, to) => last.along.1 += 1,
                    _ => portals.push(Portal { side, along: (along, along + 1), to }),
                }
            }
        }
        for &portal in portals[first..].iter().filter(|portal| portal.to.is_none()) {
            exits[portal.side].push((index as u32, portal));
        }
        let cells = (polygon.max - polygon.min).element_product() as usize;
        polygons[index].portals = first..portals.len();
        first_member + cells
    }
}
