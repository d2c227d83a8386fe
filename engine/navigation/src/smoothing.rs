//! Turns a corridor of polygons into a few corners. Places here are in cells.

use glam::Vec2;

use crate::floors::SIDES;
use crate::search::{Crossing, Location, Search};
use crate::tile::axis_of;

/// Where there is room, a corner is rounded this much wider, in meters, so that a walker may cut it.
const CORNER_ROOM: f32 = 0.3;
/// On a planet no leg is longer than this many radians, since a straight line on the map is not quite one on the ground.
const MAX_LEG: f32 = 0.2;
const BISECTIONS: usize = 5;
const MAX_CROSSINGS: usize = 4096;

/// The shortest line through a corridor, by the funnel algorithm.
fn pull_taut(start: Location, corridor: &[Crossing], end: Location) -> Vec<Location> {
    let gate = |crossing: &Crossing| crossing.gate().map(|at| Location { polygon: crossing.to, at });
    // The left of each, and then the right.
    let gates: Vec<[Location; 2]> = corridor.iter().map(gate).chain([[end; 2]]).collect();
    let (mut corners, mut apex, mut edges, mut next) = (vec![start], start, [(start, 0); 2], 0);
    while let Some(gate) = gates.get(next) {
        next += 1;
        for (own, sign) in [(0, 1.0), (1, -1.0)] {
            // How far the gate's end is to the outside of one of the funnel's edges.
            let outside = |edge: usize| (edges[edge].0.at - apex.at).perp_dot(gate[own].at - apex.at) * sign;
            if outside(own) > 0.0 {
                continue;
            }
            if outside(1 - own) >= 0.0 {
                edges[own] = (gate[own], next);
                continue;
            }
            (apex, next) = edges[1 - own];
            edges = [(apex, next); 2];
            corners.push(apex);
            break;
        }
    }
    corners.push(end);
    corners
}

/// The direction from the inside of a bend to its outside.
fn outward(before: Location, corner: Location, after: Location) -> Vec2 {
    ((corner.at - before.at).normalize_or_zero() + (corner.at - after.at).normalize_or_zero()).normalize_or_zero()
}

impl Search<'_> {
    /// The corners of the way, from `start` to `end`.
    pub fn smooth(&mut self, start: Location, corridor: &[Crossing], end: Location) -> Vec<Location> {
        // The corridor's own corners may be in the open, where two polygons meet.
        let mut corners = self.cut_corners(&pull_taut(start, corridor, end));
        for index in 1..corners.len() - 1 {
            let (before, after) = (corners[index - 1], corners[index + 1]);
            let corner = self.tighten(before, corners[index], after);
            let room = outward(before, corner, after) * CORNER_ROOM / self.mesh.resolution.cell;
            let mut widen = |room: Vec2| {
                self.walk(corner, corner.at + room * 2.0)?;
                let wider = self.walk(corner, corner.at + room)?;
                if self.is_clear(before, wider) && self.is_clear(wider, after) { Some(wider) } else { None }
            };
            corners[index] = widen(room).or_else(|| widen(room / 3.0)).unwrap_or(corner);
        }
        let corners = self.cut_corners(&corners);
        let Some(radius) = self.mesh.projection.planet_radius() else { return corners };
        let mut all = vec![start];
        for (&from, &to) in corners.iter().zip(&corners[1..]) {
            let legs = (from.at.distance(to.at) * self.mesh.resolution.cell / (radius * MAX_LEG)).ceil();
            all.extend((1..legs as u32).filter_map(|leg| self.walk(from, from.at.lerp(to.at, leg as f32 / legs))));
            all.push(to);
        }
        all
    }

    /// Slides a corner that is in the open along each of its legs, until the other leg grazes something.
    fn tighten(&mut self, before: Location, mut corner: Location, after: Location) -> Location {
        if self.walk(corner, corner.at - outward(before, corner, after) * 2.0).is_none() {
            return corner;
        }
        for (fixed, toward) in [(before, after), (after, before)] {
            let mut stride = toward.at - corner.at;
            for _ in 0..BISECTIONS {
                stride /= 2.0;
                let slid = self.walk(corner, corner.at + stride);
                corner = slid.filter(|&slid| self.is_clear(fixed, slid)).unwrap_or(corner);
            }
        }
        corner
    }

    /// Leaves out each corner that can be walked past.
    fn cut_corners(&mut self, corners: &[Location]) -> Vec<Location> {
        let mut kept = vec![corners[0]];
        for (&corner, &next) in corners[1..].iter().zip(&corners[2..]) {
            if !self.is_clear(kept[kept.len() - 1], next) {
                kept.push(corner);
            }
        }
        kept.extend(corners.last());
        kept
    }

    fn is_clear(&mut self, from: Location, to: Location) -> bool {
        self.walk(from, to.at).is_some_and(|reached| self.is_same_floor(reached, to))
    }

    /// Where a straight walk to `to` ends, unless it would leave the mesh.
    fn walk(&mut self, from: Location, to: Vec2) -> Option<Location> {
        let (mut polygon, way) = (from.polygon, to - from.at);
        for _ in 0..MAX_CROSSINGS {
            let bounds = self.polygon(polygon);
            if bounds.nearest(to, 0.0) == to {
                return Some(Location { polygon, at: to });
            }
            let ahead = (0..4).filter(|&side| SIDES[side].as_vec2().dot(way) > 0.0).map(|side| {
                let across = 1 - axis_of(side);
                ((bounds.on_side(side, 0.0)[across] - from.at[across]) / way[across], side)
            });
            let (time, exit) = ahead.min_by(|one, other| one.0.total_cmp(&other.0))?;
            let axis = axis_of(exit);
            let along = from.at[axis] + way[axis] * time;
            let is_crossed = |it: &Crossing| (it.ends[0][axis] - 1e-2..=it.ends[1][axis] + 1e-2).contains(&along);
            polygon = self.crossings(polygon, |side| side == exit).into_iter().find(is_crossed)?.to;
        }
        None
    }
}
