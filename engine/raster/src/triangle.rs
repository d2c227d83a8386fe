//! Which pixels a triangle covers, and how what its corners carry changes across it.

use std::ops::{Add, Mul, Range, Sub};

use glam::Vec2;

/// The columns and rows that may be painted.
pub struct Clip {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// Its corners are in pixels, from the top one down.
pub struct Triangle {
    corners: [Vec2; 3],
    twice_area: f32,
}

impl Triangle {
    /// `None` if it has no area, or a corner that is nowhere.
    pub fn new(corners @ [top, middle, bottom]: [Vec2; 3]) -> Option<Self> {
        let twice_area = (middle - top).perp_dot(bottom - top);
        if twice_area.is_normal() { Some(Self { corners, twice_area }) } else { None }
    }

    pub fn area(&self) -> f32 {
        self.twice_area.abs() / 2.0
    }

    /// Whether any of it is level with these rows.
    pub fn reaches(&self, rows: &Range<usize>) -> bool {
        first_pixel(self.corners[0].y, rows) < first_pixel(self.corners[2].y, rows)
    }

    /// Gives `paint` each row's run of the pixels whose middles are inside. One on a left or top edge counts as inside.
    #[inline]
    pub fn for_each_run(&self, clip: &Clip, mut paint: impl FnMut(usize, Range<usize>)) {
        let [top, middle, bottom] = self.corners;
        let long = edge(top, bottom);
        for (from, to) in [(top, middle), (middle, bottom)] {
            let short = edge(from, to);
            for row in first_pixel(from.y, &clip.rows)..first_pixel(to.y, &clip.rows) {
                let [one, other] = [long(row), short(row)].map(|x| first_pixel(x, &clip.columns));
                if one != other {
                    paint(row, one.min(other)..one.max(other));
                }
            }
        }
    }

    /// Spreads one value for each corner evenly between them.
    pub fn spread<T: Value>(&self, [at_top, at_middle, at_bottom]: [T; 3]) -> Gradient<T> {
        let [top, middle, bottom] = self.corners;
        let [to_middle, to_bottom] = [middle - top, bottom - top].map(|side| side / self.twice_area);
        let (by_middle, by_bottom) = (at_middle - at_top, at_bottom - at_top);
        Gradient {
            origin: top - 0.5,
            at_origin: at_top,
            rightward: by_middle * to_bottom.y - by_bottom * to_middle.y,
            downward: by_bottom * to_middle.x - by_middle * to_bottom.x,
        }
    }
}

/// Where an edge crosses the middle of a row. Both triangles that share the edge get exactly the same answer.
fn edge(from: Vec2, to: Vec2) -> impl Fn(usize) -> f32 + Copy {
    let slope = (to.x - from.x) / (to.y - from.y);
    move |row| from.x + (row as i32 as f32 + 0.5 - from.y) * slope
}

/// The first pixel whose middle is at or after `place`. `f32::ceil` would be a call into the C library.
#[inline]
fn first_pixel(place: f32, within: &Range<usize>) -> usize {
    let place = (place - 0.5).max(within.start as i32 as f32).min(within.end as i32 as f32);
    let floor = place as i32;
    floor as usize + usize::from((floor as f32) < place)
}

pub trait Value: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self> {}
impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Value for T {}

/// A value that changes evenly from pixel to pixel.
pub struct Gradient<T> {
    origin: Vec2,
    at_origin: T,
    pub rightward: T,
    downward: T,
}

impl<T: Value> Gradient<T> {
    #[inline]
    pub fn at(&self, [column, row]: [usize; 2]) -> T {
        let offset = Vec2::new(column as i32 as f32, row as i32 as f32) - self.origin;
        self.at_origin + self.rightward * offset.x + self.downward * offset.y
    }
}
