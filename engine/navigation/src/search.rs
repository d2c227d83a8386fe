//! A* over the polygons. Places here are in cells, and heights in meters.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use starloom_physics::PhysicsWorld;

use crate::floors::SIDES;
use crate::funnel::Funnel;
use crate::mesh::NavMesh;
use crate::tile::{Polygon, Portal, Tile, axis_of};
use crate::voxels::TILE;
use crate::{Path, Place};

/// A search gives up after reaching this many tiles or polygons.
const MAX_TILES: usize = 2048;
const DETOUR_TILES: usize = 32;
const MAX_POLYGONS: usize = 50_000;
/// One that has reached this many tiles looks through a few round the goal, in case that is walled in.
const DOUBTFUL_TILES: usize = 96;
const ENCLOSURE_TILES: usize = 24;
/// If it is, the search goes on for only this many more, to come as near as it can.
const APPROACH_TILES: usize = 320;
/// Overrating the distance left makes the search head for the goal, for a slightly longer way.
const HEURISTIC_WEIGHT: f32 = 1.12;
/// In a script's steps.
const TILE_COST: u64 = 100;
/// That of each tile past the first so many. Such a search is seldom made twice, so its tiles seldom are in the cache.
const FAR_TILE_COST: u64 = 1000;
const NEAR_TILES: usize = DOUBTFUL_TILES + ENCLOSURE_TILES + APPROACH_TILES;
const COLLIDER_COST: u64 = 5;
const POLYGON_COST: u64 = 10;

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    At(Place<'a>),
    /// Likewise, unless that takes more than [`DETOUR_TILES`].
    Nearby(Place<'a>),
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
    pub cost: u64,
}

impl<'a> Search<'a> {
    pub fn new(world: &'a PhysicsWorld, mesh: &'a mut NavMesh) -> Self {
        let by_place = FxHashMap::with_capacity_and_hasher(DOUBTFUL_TILES, Default::default());
        let (tiles, nodes) = (Vec::with_capacity(DOUBTFUL_TILES), Vec::with_capacity(DOUBTFUL_TILES * 16));
        Self { world, mesh, tiles, by_place, nodes, cost: 0 }
    }

    pub fn run(mut self, from: Place, destination: Destination) -> Path {
        let (Destination::At(Place { point: to, .. })
        | Destination::Nearby(Place { point: to, .. })
        | Destination::OpenCountry { toward: to, .. }) = destination;
        let (resolution, goal) = (self.mesh.resolution, self.mesh.projection.flatten(to));
        let (cell, starts) = (resolution.cell, self.locate(from, to));
        if starts.is_empty() {
            return Path { cost: self.cost, ..Path::default() };
        }
        let max_tiles = if matches!(destination, Destination::Nearby(_)) { DETOUR_TILES } else { MAX_TILES };
        let (end, is_complete) = match destination {
            Destination::At(place) | Destination::Nearby(place) => {
                let ends = self.locate(place, from.point);
                let (last, is_found) = self.explore(&starts, goal, &ends, max_tiles, |_, _| false);
                let nearest = Location { polygon: last, at: self.polygon(last).nearest(goal.xz() / cell, 0.5) };
                (ends.into_iter().find(|end| end.polygon == last).unwrap_or(nearest), is_found)
            }
            Destination::OpenCountry { beyond, .. } => {
                let is_open =
                    |polygon: &Polygon, at: Vec2| polygon.is_terrain && at.distance(starts[0].at) * cell > beyond;
                let (last, is_found) = self.explore(&starts, goal, &[], max_tiles, is_open);
                (Location { polygon: last, at: self.node(last).entry }, is_found)
            }
        };
        let (mut corridor, mut first) = (Vec::new(), end.polygon);
        while let Some((before, crossing)) = self.node(first).from {
            corridor.push(crossing);
            first = before;
        }
        corridor.reverse();
        let corners = self.smooth(Location { polygon: first, at: self.node(first).entry }, &corridor, end);
        let floor = |it: &Location| self.mesh.floor_at(self.tile_of(it.polygon), self.polygon(it.polygon), it.at);
        let mut waypoints: Vec<Vec3> = corners[1..].iter().map(floor).collect();
        let is_on_floor = (self.height(end) - goal.y).abs() <= f32::from(resolution.climb) * resolution.cell_height;
        if let Some(last) = waypoints.last_mut()
            && is_complete
            && is_on_floor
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
        self.cost += if self.tiles.len() < NEAR_TILES { TILE_COST } else { FAR_TILE_COST };
        self.cost += COLLIDER_COST * colliders as u64;
        let (index, first_node) = (self.tiles.len() as u32, self.nodes.len());
        self.nodes.resize(first_node + tile.polygons.len(), Node::UNSEEN);
        self.tiles.push(ReachedTile { tile, place, first_node, neighbors: [None; 4] });
        self.by_place.insert(place, index);
        index
    }

    /// The polygons of the tile at `place`.
    pub fn polygons_of(&mut self, place: IVec2) -> impl Iterator<Item = PolygonId> + use<> {
        let tile = self.reach_tile(place);
        (0..self.tiles[tile as usize].tile.polygons.len() as u32).map(move |index| PolygonId { tile, index })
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

    /// Searches until it is in the polygon of one of `ends` or in one that `is_end`, and says so; or else gives the nearest
    /// to `goal`.
    fn explore(
        &mut self,
        starts: &[Location],
        goal: Vec3,
        ends: &[Location],
        mut max_tiles: usize,
        is_end: impl Fn(&Polygon, Vec2) -> bool,
    ) -> (PolygonId, bool) {
        let nearest_end = ends.iter().min_by_key(|end| end.at.distance(starts[0].at).to_bits());
        let toward = nearest_end.map_or(goal.xz() / self.mesh.resolution.cell, |end| end.at);
        let (mut closed, mut has_doubted) = (Vec::new(), false);
        // The bits of a float that is not negative sort as it does.
        let mut open = BinaryHeap::with_capacity(DOUBTFUL_TILES);
        for &Location { polygon, at } in starts {
            let index = self.node_index(polygon);
            self.nodes[index] = Node { funnel: Funnel::at(at), entry: at, estimate: 0.0, ..Node::UNSEEN };
            open.push(Reverse(((at.distance(toward) * HEURISTIC_WEIGHT).to_bits(), polygon)));
        }
        while let Some(Reverse((_, id))) = open.pop() {
            let index = self.node_index(id);
            if std::mem::replace(&mut self.nodes[index].is_closed, true) {
                continue;
            }
            let Node { funnel, entry, .. } = self.nodes[index];
            if ends.binary_search_by_key(&id, |end| end.polygon).is_ok() || is_end(self.polygon(id), entry) {
                return (id, true);
            }
            closed.push(id);
            if self.tiles.len() > DOUBTFUL_TILES && !std::mem::replace(&mut has_doubted, true) {
                max_tiles = if self.is_walled_in(ends) { self.tiles.len() + APPROACH_TILES } else { max_tiles };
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
        let nearest = closed.into_iter().min_by_key(|&id| self.remoteness(id, goal).0.length().to_bits());
        (nearest.unwrap_or(starts[0].polygon), false)
    }

    /// Whether all that can be reached from `ends` is nearby, and none of it has been reached from the start.
    fn is_walled_in(&mut self, ends: &[Location]) -> bool {
        let mut open: Vec<_> = ends.iter().map(|end| end.polygon).collect();
        let mut seen = FxHashSet::from_iter(open.iter().copied());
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
