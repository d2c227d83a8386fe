//! Rasterizes triangles into columns of solid voxels, as Recast does. Here x and z are in cells, and y is in voxels.

use std::ops::Range;

use glam::Vec3;
use smallvec::SmallVec;

/// What a floor is like. Of two in one voxel, the later here wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    Terrain,
    Level,
    Sloped,
}

/// Voxels above one cell, from `bottom` up to but not including `top`.
#[derive(Clone, Copy)]
pub struct Span {
    pub bottom: u16,
    pub top: u16,
    /// The height of its highest surface that is not too steep, or 0.
    pub floor: u16,
    pub area: Area,
}

impl Span {
    const EMPTY: Self = Self { bottom: u16::MAX, top: 0, floor: 0, area: Area::Terrain };

    fn new(low: f32, high: f32, area: Option<Area>) -> Self {
        let top = (high as u16).saturating_add(1);
        let (floor, area) = area.filter(|_| high >= 0.0).map_or((0, Area::Terrain), |area| (top, area));
        Self { bottom: low as u16, top, floor, area }
    }

    fn is_empty(self) -> bool {
        self.top == 0
    }

    fn join(self, other: Self) -> Self {
        let Self { floor, area, .. } = if (self.floor, self.area) < (other.floor, other.area) { other } else { self };
        Self { bottom: self.bottom.min(other.bottom), top: self.top.max(other.top), floor, area }
    }

    /// Whether there is no room to stand between them.
    fn is_near(self, other: Self, headroom: u16) -> bool {
        self.bottom.max(other.bottom).saturating_sub(self.top.min(other.top)) < headroom
    }
}

/// A square of cells. Spans with no headroom between them are joined, so the order of the triangles makes no difference.
pub struct Heightfield {
    pub width: usize,
    headroom: u16,
    /// The first of each cell's, row by row, and then the rest. Each is followed by the index of its cell's next, or 0.
    spans: Vec<(Span, u32)>,
    /// Of each cell, the part of the solid that is being added; and of each row, the cells that have one.
    solid: Vec<Span>,
    solid_rows: Vec<Range<usize>>,
}

impl Heightfield {
    pub fn new(width: usize, headroom: u16) -> Self {
        let (spans, solid) = (vec![(Span::EMPTY, 0); width * width], vec![Span::EMPTY; width * width]);
        Self { width, headroom, spans, solid, solid_rows: vec![0..0; width] }
    }

    /// Adds a triangle with nothing behind it. It has no area if it is too steep.
    pub fn add_surface(&mut self, corners: [Vec3; 3], area: Option<Area>) {
        rasterize(self.width, corners, area, |cells, span| cells.for_each(|cell| self.insert(cell, span)));
    }

    /// Adds a triangle with all that is below it.
    pub fn add_ground(&mut self, corners: [Vec3; 3]) {
        rasterize(self.width, corners, Some(Area::Terrain), |cells, span| {
            cells.for_each(|cell| self.insert(cell, Span { bottom: 0, ..span }));
        });
    }

    /// Adds a face of a convex solid, which counts from [`Self::fill_solid`].
    pub fn add_face(&mut self, corners: [Vec3; 3], area: Option<Area>) {
        rasterize(self.width, corners, area, |cells, span| {
            self.solid[cells.clone()].iter_mut().for_each(|part| *part = part.join(span));
            let row = &mut self.solid_rows[cells.start / self.width];
            *row = if row.end == 0 { cells } else { row.start.min(cells.start)..row.end.max(cells.end) };
        });
    }

    /// Fills all that is between the faces given since the last call, so that no floor goes on inside a solid.
    pub fn fill_solid(&mut self) {
        for row in 0..self.width {
            for cell in std::mem::take(&mut self.solid_rows[row]) {
                let span = std::mem::replace(&mut self.solid[cell], Span::EMPTY);
                if !span.is_empty() {
                    self.insert(cell, span);
                }
            }
        }
    }

    fn insert(&mut self, cell: usize, span: Span) {
        let (mut index, end) = (cell, self.spans.len() as u32);
        loop {
            let (known, next) = &mut self.spans[index];
            if known.is_empty() || known.is_near(span, self.headroom) {
                return *known = known.join(span);
            }
            if *next == 0 {
                *next = end;
                return self.spans.push((span, 0));
            }
            index = *next as usize;
        }
    }

    /// Calls `visit` with each span of a cell, from the lowest, and the height of the ceiling above it.
    pub fn visit_spans(&self, cell: usize, mut visit: impl FnMut(Span, u16)) {
        let first = self.spans[cell];
        if first.1 == 0 {
            return visit(first.0, u16::MAX);
        }
        let linked = std::iter::successors(Some(first), |&(_, next)| (next != 0).then(|| self.spans[next as usize]));
        let mut spans: SmallVec<[Span; 8]> = linked.map(|(span, _)| span).collect();
        spans.sort_unstable_by_key(|span| span.bottom);
        let highest = spans.into_iter().reduce(|below, above| {
            if below.is_near(above, self.headroom) {
                return below.join(above);
            }
            visit(below, above.bottom);
            above
        });
        visit(highest.unwrap_or(first.0), u16::MAX);
    }
}

/// Calls `fill` with each run of cells in a row that a triangle touches, and the voxels that it touches there.
fn rasterize(width: usize, corners: [Vec3; 3], area: Option<Area>, mut fill: impl FnMut(Range<usize>, Span)) {
    let cells_between = |low: f32, high: f32| low as usize..((high + 1.0) as usize).min(width);
    let (low, high) = bounds(&corners);
    if cells_between(low.x, high.x).is_empty() {
        return;
    }
    for z in cells_between(low.z, high.z) {
        let mut row = SmallVec::<[Vec3; 6]>::new();
        clip(&corners, 2, z as f32, |corner| row.push(corner));
        let (low, high) = bounds(&row);
        let (cells, first) = (cells_between(low.x, high.x), z * width);
        if low.y as u16 == high.y as u16 && !cells.is_empty() {
            fill(first + cells.start..first + cells.end, Span::new(low.y, high.y, area));
            continue;
        }
        for x in cells {
            let (mut low, mut high) = (f32::MAX, f32::MIN);
            clip(&row, 0, x as f32, |corner| (low, high) = (low.min(corner.y), high.max(corner.y)));
            if low <= high {
                fill(first + x..first + x + 1, Span::new(low, high, area));
            }
        }
    }
}

fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)))
}

/// Calls `visit` with the corners, in order, of the part of a convex polygon that is from `from` to `from + 1` on an axis.
#[inline]
fn clip(polygon: &[Vec3], axis: usize, from: f32, mut visit: impl FnMut(Vec3)) {
    let Some(mut start) = polygon.last().copied() else { return };
    for &end in polygon {
        let (first, last) = (start[axis], end[axis]);
        if first.max(last) >= from && first.min(last) <= from + 1.0 {
            for corner in [start, end] {
                let at = corner[axis].max(from).min(from + 1.0);
                visit(if at == corner[axis] {
                    corner
                } else {
                    start + (end - start) * ((at - first) / (last - first))
                });
            }
        }
        start = end;
    }
}
