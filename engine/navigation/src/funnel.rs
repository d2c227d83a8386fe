//! Measures a way through a corridor while it is being searched.

use glam::Vec2;

/// The last corner of a way, and what can be seen from it. A way is measured from corner to corner, since one that went
/// from portal to portal would seem longer the more polygons it crossed.
#[derive(Clone, Copy)]
pub struct Funnel {
    pub apex: Vec2,
    /// From the start to `apex`.
    length: f32,
    /// The points that bound its view on the left and on the right.
    edges: [Vec2; 2],
}

impl Funnel {
    pub const fn at(start: Vec2) -> Self {
        Self { apex: start, length: 0.0, edges: [start; 2] }
    }

    /// The edge that hides `point`, if one does.
    fn hiding(&self, point: Vec2) -> Option<usize> {
        let leftward = |edge: usize| (self.edges[edge] - self.apex).perp_dot(point - self.apex);
        [leftward(0) > 0.0, leftward(1) < 0.0].iter().position(|&is_hidden| is_hidden)
    }

    /// The edge by which the way to `point` is shorter, after the length of that way from the start. Just past a corner
    /// the view is all but a line, and which edge hides a point is then no guide.
    fn round_corner(&self, point: Vec2) -> (f32, Vec2) {
        let [left, right] =
            self.edges.map(|edge| (self.length + self.apex.distance(edge) + edge.distance(point), edge));
        if left.0 <= right.0 { left } else { right }
    }

    /// From the start to a point ahead.
    pub fn length_to(&self, point: Vec2) -> f32 {
        if self.hiding(point).is_some() { self.round_corner(point).0 } else { self.length + self.apex.distance(point) }
    }

    /// The funnel beyond the next gate, whose left end comes first.
    pub fn through(&self, gate: [Vec2; 2]) -> Self {
        match gate.map(|end| self.hiding(end)) {
            [Some(one), Some(other)] if one == other => {
                let (_, apex) = self.round_corner(gate[one]);
                Self { apex, length: self.length + self.apex.distance(apex), edges: gate }
            }
            hiding => {
                let edge = |own: usize| if hiding[own] == Some(own) { self.edges[own] } else { gate[own] };
                Self { edges: [edge(0), edge(1)], ..*self }
            }
        }
    }
}
