//! The voxels that an agent can stand on, and the steps between them.

use std::collections::VecDeque;
use std::ops::Range;

use glam::IVec2;

use crate::agent::Resolution;
use crate::heightfield::{Area, Heightfield};

/// The four directions from a cell.
pub const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::Y, IVec2::X, IVec2::NEG_Y];
pub const SOUTH: usize = 1;
pub const EAST: usize = 2;

const NO_LINK: u32 = u32::MAX;
const FAR: u8 = u8::MAX;

/// One place to stand in one cell. Heights are in voxels.
#[derive(Clone, Copy)]
pub struct Floor {
    pub y: u16,
    pub area: Area,
    ceiling: u16,
    /// To the nearest obstacle or edge, in halves of a cell, where that is too near.
    distance: u8,
    /// The floor that can be walked to on each side.
    links: [u32; 4],
}

impl Floor {
    /// Whether there is room all round.
    pub fn is_free(&self) -> bool {
        self.distance == FAR
    }
}

pub struct Floors {
    width: usize,
    /// Cell by cell, and in each from the lowest.
    pub all: Vec<Floor>,
    /// Where each cell's begin, and where the last one's end.
    starts: Vec<u32>,
}

impl Floors {
    pub fn new(field: &Heightfield, resolution: &Resolution) -> Self {
        let (width, cells) = (field.width, field.width * field.width);
        let (mut all, mut starts) = (Vec::with_capacity(cells), Vec::with_capacity(cells + 1));
        for cell in 0..cells {
            starts.push(all.len() as u32);
            field.visit_spans(cell, |span, ceiling| {
                // What is too steep to stand on can still be stepped over, if it is low.
                if span.floor > 0 && span.top - span.floor <= resolution.step {
                    all.push(Floor { y: span.top, area: span.area, ceiling, distance: FAR, links: [NO_LINK; 4] });
                }
            });
        }
        starts.push(all.len() as u32);
        let mut floors = Self { width, all, starts };
        for z in 0..width - 1 {
            for cell in z * width..(z + 1) * width - 1 {
                floors.link(cell, cell + 1, EAST, resolution);
                floors.link(cell, cell + width, SOUTH, resolution);
            }
        }
        floors.erode(resolution.erosion);
        floors
    }

    /// The floors of one cell.
    pub fn at(&self, cell: IVec2) -> Range<usize> {
        self.of(cell.y as usize * self.width + cell.x as usize)
    }

    /// The free floor that can be walked to from `floor`, on one side.
    #[inline]
    pub fn neighbor(&self, floor: usize, side: usize) -> Option<usize> {
        let next = self.all[floor].links[side] as usize;
        self.all.get(next)?.is_free().then_some(next)
    }

    #[inline]
    fn of(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }

    #[inline]
    fn link(&mut self, cell: usize, next: usize, side: usize, &Resolution { step, climb, height, .. }: &Resolution) {
        let (mut here, mut there) = (self.of(cell), self.of(next));
        while here.start < here.end && there.start < there.end {
            let (one, other) = (self.all[here.start], self.all[there.start]);
            // A slope may rise by more than a step in one cell, but a stair may not.
            let most = if one.area.max(other.area) == Area::Level { step } else { climb };
            let headroom = one.ceiling.min(other.ceiling).saturating_sub(one.y.max(other.y));
            if one.y.abs_diff(other.y) <= most && headroom >= height {
                self.all[here.start].links[side] = there.start as u32;
                self.all[there.start].links[(side + 2) % 4] = here.start as u32;
                (here.start, there.start) = (here.start + 1, there.start + 1);
            } else if one.ceiling < other.ceiling {
                here.start += 1;
            } else {
                there.start += 1;
            }
        }
    }

    /// Marks the floors that are within so many cells of an obstacle or an edge. The outermost cells are no edge.
    fn erode(&mut self, cells: u16) {
        let (width, mut open) = (self.width, VecDeque::new());
        for z in 1..width - 1 {
            for index in self.of(z * width + 1).start..self.of((z + 1) * width - 1).start {
                if self.all[index].links.contains(&NO_LINK) {
                    self.all[index].distance = 0;
                    open.push_back(index as u32);
                }
            }
        }
        while let Some(index) = open.pop_front() {
            let Floor { distance, links, .. } = self.all[index as usize];
            for (side, next) in links.into_iter().enumerate().filter(|&(_, next)| next != NO_LINK) {
                let diagonal = self.all[next as usize].links[(side + 1) % 4];
                for (reached, distance) in [(next, distance + 2), (diagonal, distance + 3)] {
                    if let Some(floor) = self.all.get_mut(reached as usize)
                        && distance < floor.distance.min(cells as u8 * 2)
                    {
                        floor.distance = distance;
                        open.push_back(reached);
                    }
                }
            }
        }
    }
}
