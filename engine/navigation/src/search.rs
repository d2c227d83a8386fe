//! A* over the polygons. Places here are in cells, and heights in meters.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use starloom_physics::PhysicsWorld;

use crate::Path;
use crate::floors::SIDES;
use crate::funnel::Funnel;
use crate::mesh::NavMesh;
use crate::tile::{Polygon, Portal, Tile, axis_of};
use crate::voxels::TILE;

/// A search gives up after reaching this many tiles or polygons.
const MAX_TILES: usize = 2048;
const MAX_POLYGONS: usize = 50_000;
/// One that has reached this many tiles looks through a few round the goal, in case that is walled in.
const DOUBTFUL_TILES: usize = 96;
const ENCLOSURE_TILES: usize = 24;
/// If it is, the search goes on for only this many more, to come as near as it can.
const APPROACH_TILES: usize = 320;
/// A start or goal that is off the mesh is moved onto it by up to this many meters, beyond the agent's radius.
const MAX_NUDGE: f32 = 4.0;
/// Overrating the distance left makes the search head for the goal, for a slightly longer way.
const HEURISTIC_WEIGHT: f32 = 1.03;
/// In a script's steps.
const TILE_COST: u64 = 100;
const COLLIDER_COST: u64 = 5;
const POLYGON_COST: u64 = 10;

#[derive(Clone, Copy)]
pub enum Destination {
    At(Vec3),
    /// Any of a planet's own ground that is `beyond` so many meters, on the way `toward` somewhere.
    OpenCountry {
        toward: Vec3,
        beyond: f32,
    },
}

/// A polygon of a tile that the search has reached.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    tile: u32,
    index: u32,
}

/// A place on the mesh.
#[derive(Clone, Copy)]
pub struct Location {
    pub polygon: PolygonId,
    pub at: Vec2,
}

/// A portal, with the polygon beyond it.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub to: PolygonId,
    pub side: usize,
    /// The lower along its axis comes first.
    pub ends: [Vec2; 2],
}

impl Crossing {
    /// The middles of its leftmost and rightmost cells, as seen by someone who goes through it.
    pub fn gate(&self) -> [Vec2; 2] {
        let inward = Vec2::AXES[axis_of(self.side)] * 0.5;
        let [low, high] = [self.ends[0] + inward, self.ends[1] - inward];
        if SIDES[self.side].as_vec2().perp_dot(inward) > 0.0 { [high, low] } else { [low, high] }
    }
}

/// The best way into a polygon so far.
#[derive(Clone, Copy)]
struct Node {
    funnel: Funnel,
    entry: Vec2,
    /// The length of the whole way, if it goes on straight to the goal.
    estimate: f32,
    from: Option<(PolygonId, Crossing)>,
    is_closed: bool,
}

impl Node {
    const UNSEEN: Self =
        Self { funnel: Funnel::at(Vec2::ZERO), entry: Vec2::ZERO, estimate: f32::MAX, from: None, is_closed: false };
}

struct ReachedTile {
    tile: Arc<Tile>,
    place: IVec2,
    /// Where its polygons' nodes begin.
    first_node: usize,
    /// The tile on each side, once it has been looked for.
    neighbors: [Option<u32>; 4],
}

pub struct Search<'a> {
    world: &'a PhysicsWorld,
    pub mesh: &'a mut NavMesh,
    tiles: Vec<ReachedTile>,
    by_place: FxHashMap<IVec2, u32>,
    nodes: Vec<Node>,
    cost: u64,
}

impl<'a> Search<'a> {
    pub fn new(world: &'a PhysicsWorld, mesh: &'a mut NavMesh) -> Self {
        let by_place = FxHashMap::with_capacity_and_hasher(DOUBTFUL_TILES, Default::default());
        let (tiles, nodes) = (Vec::with_capacity(DOUBTFUL_TILES), Vec::with_capacity(DOUBTFUL_TILES * 16));
        Self { world, mesh, tiles, by_place, nodes, cost: 0 }
    }

    pub fn run(mut self, from: Vec3, destination: Destination) -> Path {
        let (Destination::At(to) | Destination::OpenCountry { toward: to, .. }) = destination;
        let (cell, goal) = (self.mesh.resolution.cell, self.mesh.projection.flatten(to));
        let Some(start) = self.locate(self.mesh.projection.flatten(from)) else {
            return Path { cost: self.cost, ..Path::default() };
        };
        let (end, is_complete) = match destination {
            Destination::At(_) => {
                let found = self.locate(goal);
                let (last, is_found) = self.explore(start, goal, found, |_, _| false);
                let nearest = Location { polygon: last, at: self.polygon(last).nearest(goal.xz() / cell, 0.5) };
                (if is_found { found.unwrap_or(nearest) } else { nearest }, is_found)
            }
            Destination::OpenCountry { beyond, .. } => {
                let is_open = |polygon: &Polygon, at: Vec2| polygon.is_terrain && at.distance(start.at) * cell > beyond;
                let (last, is_found) = self.explore(start, goal, None, is_open);
                (Location { polygon: last, at: self.node(last).entry }, is_found)
            }
        };
        let steps = std::iter::successors(self.node(end.polygon).from, |&(polygon, _)| self.node(polygon).from);
        let mut corridor: Vec<Crossing> = steps.map(|(_, crossing)| crossing).collect();
        corridor.reverse();
        let corners = self.smooth(start, &corridor, end);
        let floor = |it: &Location| self.mesh.floor_at(self.tile_of(it.polygon), self.polygon(it.polygon), it.at);
        let mut waypoints: Vec<Vec3> = corners[1..].iter().map(floor).collect();
        if let Some(last) = waypoints.last_mut()
            && is_complete
            && end.at.distance(goal.xz() / cell) < 1e-3
        {
            *last = to;
        }
        Path { waypoints, is_complete, cost: self.cost }
    }

    fn reach_tile(&mut self, place: IVec2) -> u32 {
        if let Some(&index) = self.by_place.get(&place) {
            return index;
        }
        let middle = (place * TILE + TILE / 2).as_vec2() * self.mesh.resolution.cell;
        let (tile, colliders) =
            if self.mesh.projection.covers(middle) { self.mesh.tile(self.world, place) } else { Default::default() };
        self.cost += TILE_COST + COLLIDER_COST * colliders as u64;
        let (index, first_node) = (self.tiles.len() as u32, self.nodes.len());
        self.nodes.resize(first_node + tile.polygons.len(), Node::UNSEEN);
        self.tiles.push(ReachedTile { tile, place, first_node, neighbors: [None; 4] });
        self.by_place.insert(place, index);
        index
    }

    fn reach_neighbor(&mut self, tile: u32, side: usize) -> u32 {
        let ReachedTile { place, neighbors, .. } = self.tiles[tile as usize];
        let neighbor = neighbors[side].unwrap_or_else(|| self.reach_tile(place + SIDES[side]));
        self.tiles[tile as usize].neighbors[side] = Some(neighbor);
        neighbor
    }

    fn tile_of(&self, id: PolygonId) -> &Tile {
        &self.tiles[id.tile as usize].tile
    }

    pub fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.tile_of(id).polygons[id.index as usize]
    }

    pub fn height(&self, Location { polygon, at }: Location) -> f32 {
        self.tile_of(polygon).height(self.polygon(polygon), at)
    }

    /// Whether two floors at one place are the same. Any others are far enough apart to walk between.
    pub fn is_same_floor(&self, one: Location, other: Location) -> bool {
        let headroom = f32::from(self.mesh.resolution.height) * self.mesh.resolution.cell_height;
        (self.height(one) - self.height(other)).abs() < headroom * 0.75
    }

    fn node_index(&self, id: PolygonId) -> usize {
        self.tiles[id.tile as usize].first_node + id.index as usize
    }

    fn node(&self, id: PolygonId) -> &Node {
        &self.nodes[self.node_index(id)]
    }

    /// How far a polygon is from a flat point, squared. A floor below the point counts as nearer than one above it.
    fn remoteness(&self, polygon: PolygonId, point: Vec3) -> (f32, Location) {
        let cell = self.mesh.resolution.cell;
        let nearest = Location { polygon, at: self.polygon(polygon).nearest(point.xz() / cell, 0.0) };
        let rise = self.height(nearest) - point.y;
        let climb =
            if rise > 0.0 { (rise - 0.3).max(0.0) * 4.0 + rise * 0.1 } else { (-rise - 1.0).max(0.0) - rise * 0.1 };
        ((nearest.at * cell).distance_squared(point.xz()) + climb * climb, nearest)
    }

    /// The place on the mesh that a flat point means.
    fn locate(&mut self, point: Vec3) -> Option<Location> {
        let resolution = self.mesh.resolution;
        let (place, reach) =
            (point.xz() / resolution.cell, MAX_NUDGE / resolution.cell + f32::from(resolution.erosion));
        let [low, high] = [place - reach, place + reach].map(|corner| (corner / TILE as f32).floor().as_ivec2());
        let mut best: Option<(f32, Location)> = None;
        for at in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))) {
            let tile = self.reach_tile(at);
            for index in 0..self.tiles[tile as usize].tile.polygons.len() as u32 {
                let found = self.remoteness(PolygonId { tile, index }, point);
                if found.1.at.distance(place) <= reach && best.is_none_or(|best| found.0 < best.0) {
                    best = Some(found);
                }
            }
        }
        best.map(|(_, location)| location)
    }

    /// The ways out of a polygon, on the sides that are wanted.
    pub fn crossings(&mut self, id: PolygonId, is_wanted: impl Fn(usize) -> bool) -> SmallVec<[Crossing; 8]> {
        self.cost += POLYGON_COST;
        let mut found = SmallVec::new();
        for index in self.polygon(id).portals.clone() {
            let Portal { side, along, to } = self.tile_of(id).portals[index];
            if !is_wanted(side) {
                continue;
            }
            let ends =
                |polygon: &Polygon, (from, to): (i32, i32)| [from, to].map(|it| polygon.on_side(side, it as f32));
            if let Some(index) = to {
                found.push(Crossing { to: PolygonId { index, ..id }, side, ends: ends(self.polygon(id), along) });
                continue;
            }
            let tile = self.reach_neighbor(id.tile, side);
            for &(index, other) in &self.tiles[tile as usize].tile.exits[(side + 2) % 4] {
                let (shared, to) =
                    ((along.0.max(other.along.0), along.1.min(other.along.1)), PolygonId { tile, index });
                if shared.0 >= shared.1 {
                    continue;
                }
                let ends = ends(self.polygon(id), shared);
                let [here, there] = [id, to].map(|polygon| Location { polygon, at: ends[0].midpoint(ends[1]) });
                if self.is_same_floor(here, there) {
                    found.push(Crossing { to, side, ends });
                }
            }
        }
        found
    }

    /// Searches until it is in `target`'s polygon or one that `is_end`, and says so; or else gives the nearest to `goal`.
    fn explore(
        &mut self,
        start: Location,
        goal: Vec3,
        target: Option<Location>,
        is_end: impl Fn(&Polygon, Vec2) -> bool,
    ) -> (PolygonId, bool) {
        let toward = target.map_or(goal.xz() / self.mesh.resolution.cell, |target| target.at);
        let (mut closed, mut max_tiles, mut has_doubted) = (Vec::new(), MAX_TILES, false);
        let first = self.node_index(start.polygon);
        self.nodes[first] = Node { funnel: Funnel::at(start.at), entry: start.at, estimate: 0.0, ..Node::UNSEEN };
        // The bits of a float that is not negative sort as it does.
        let mut open = BinaryHeap::from([Reverse((0, start.polygon))]);
        while let Some(Reverse((_, id))) = open.pop() {
            let index = self.node_index(id);
            if std::mem::replace(&mut self.nodes[index].is_closed, true) {
                continue;
            }
            let Node { funnel, entry, .. } = self.nodes[index];
            if target.is_some_and(|target| target.polygon == id) || is_end(self.polygon(id), entry) {
                return (id, true);
            }
            closed.push(id);
            if self.tiles.len() > DOUBTFUL_TILES && !std::mem::replace(&mut has_doubted, true) {
                let is_hopeless = target.is_none_or(|target| self.is_walled_in(target.polygon));
                max_tiles = if is_hopeless { self.tiles.len() + APPROACH_TILES } else { max_tiles };
            }
            if self.tiles.len() > max_tiles || self.nodes.len() > MAX_POLYGONS {
                break;
            }
            for crossing in self.crossings(id, |_| true) {
                let index = self.node_index(crossing.to);
                if self.nodes[index].is_closed {
                    continue;
                }
                let funnel = funnel.through(crossing.gate());
                let entry = best_point(&crossing, funnel.apex, toward);
                let (length, left) = (funnel.length_to(entry), entry.distance(toward));
                if length + left < self.nodes[index].estimate {
                    let from = Some((id, crossing));
                    self.nodes[index] = Node { funnel, entry, estimate: length + left, from, is_closed: false };
                    open.push(Reverse(((length + left * HEURISTIC_WEIGHT).to_bits(), crossing.to)));
                }
            }
        }
        (closed.into_iter().min_by_key(|&id| self.remoteness(id, goal).0.to_bits()).unwrap_or(start.polygon), false)
    }

    /// Whether all that can be reached from a polygon is nearby, and none of it has been reached from the start.
    fn is_walled_in(&mut self, goal: PolygonId) -> bool {
        let (mut seen, mut open) = (FxHashSet::from_iter([goal]), vec![goal]);
        let max_tiles = self.tiles.len() + ENCLOSURE_TILES;
        while let Some(id) = open.pop() {
            if self.node(id).estimate < f32::MAX || self.tiles.len() > max_tiles {
                return false;
            }
            open.extend(self.crossings(id, |_| true).iter().map(|crossing| crossing.to).filter(|&it| seen.insert(it)));
        }
        true
    }
}

/// The point of a portal through which the way from one place to another is shortest.
fn best_point(&Crossing { side, ends: [low, high], .. }: &Crossing, from: Vec2, to: Vec2) -> Vec2 {
    let across = 1 - axis_of(side);
    let (before, after) = ((from[across] - low[across]).abs(), (to[across] - low[across]).abs());
    from.lerp(to, before / (before + after).max(1e-6)).max(low).min(high)
}
