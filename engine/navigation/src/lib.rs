//! Pathfinding on foot.
//!
//! The navigation mesh is a cache of what is fixed in a [`PhysicsWorld`]. A search builds the tiles that it reaches, and
//! builds again any whose colliders have changed. So a path and its cost follow from the world as it is at that moment,
//! and there is nothing to save.
//!
//! `projection` lays the ground flat, `voxels` puts a tile's colliders into a `heightfield`, `floors` finds where an agent
//! fits there, and `tile` makes polygons of that, which `tile_cache` shares among matches. `search` finds a corridor through
//! them between two `ends`, and `smoothing` pulls it taut. Open country on a planet needs no mesh: `lattice` searches that.

mod agent;
mod ends;
mod floors;
mod funnel;
mod heightfield;
mod lattice;
mod mesh;
mod projection;
mod search;
mod smoothing;
#[cfg(test)]
mod tests;
mod tile;
mod tile_cache;
mod voxels;

pub use agent::Agent;
use agent::Resolution;
use glam::Vec3;
pub use lattice::path_over_ground;
use mesh::NavMesh;
use projection::Projection;
use search::{Destination, Search};
use starloom_physics::{Collider, CollisionObject, PhysicsWorld, Ray, Terrain};

/// Past either of these, the meshes that were used longest ago are dropped.
const MAX_MESHES: usize = 32;
const MAX_TILES: usize = 8192;
/// One mesh serves a path of up to this many radians round a planet.
const MAX_ARC: f32 = 0.8;
/// On a longer one, the lattice takes over this far from a building.
const OPEN_COUNTRY: f32 = 48.0;

/// Where a path starts or ends.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// It may be above the floor, or inside something.
    pub point: Vec3,
    /// The fixed thing that is meant, if one is. Anywhere beside it then counts.
    pub obstacle: Option<&'a Collider>,
}

impl From<Vec3> for Place<'_> {
    fn from(point: Vec3) -> Self {
        Self { point, obstacle: None }
    }
}

/// The outcome of a search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// Without the start. With no way they lead as near as they can, and may be none.
    pub waypoints: Vec<Vec3>,
    /// Whether they reach the goal, or the free place nearest to it.
    pub is_complete: bool,
    /// In a script's steps. It does not depend on what was cached.
    pub cost: u64,
}

/// The navigation meshes of a match, one for each size of agent and way of being up.
#[derive(Default)]
pub struct Navigation {
    /// The one that was used last comes last.
    meshes: Vec<NavMesh>,
    tiles_built: usize,
}

impl Navigation {
    /// A way for `agent` from one place to another.
    pub fn find_path(&mut self, world: &PhysicsWorld, agent: &Agent, start: Place, goal: Place) -> Path {
        let (from, to) = (start.point, goal.point);
        match (world.planet_at(from), world.up(from)) {
            (Some(terrain), _) => self.find_path_on_planet(world, terrain, agent, start, goal),
            (None, Some(up)) => {
                self.search(world, Projection::flat(world, up, from), agent, start, Destination::At(goal))
            }
            // It swims.
            (None, None) => {
                let (hit, cost) =
                    world.cast_with_cost(Ray::between(from, to), CollisionObject::is_fixed_prop, |_| true);
                Path { waypoints: vec![to], is_complete: hit.is_none(), cost }
            }
        }
    }

    /// Likewise, by a search that is cheap whatever the world is like. With no way nearby there are no waypoints.
    pub fn find_detour(&mut self, world: &PhysicsWorld, agent: &Agent, from: Vec3, to: Vec3) -> Vec<Vec3> {
        let on_planet = world.planet_at(from).map(|terrain| Projection::on_planet(terrain, from));
        let Some(projection) = on_planet.or_else(|| Some(Projection::flat(world, world.up(from)?, from))) else {
            return Vec::new();
        };
        let path = self.search(world, projection, agent, from.into(), Destination::Nearby(to.into()));
        if path.is_complete { path.waypoints } else { Vec::new() }
    }

    /// How many tiles have been built or fetched from the cache so far, counting each time that one changed.
    pub fn tiles_built(&self) -> usize {
        self.tiles_built
    }

    /// The corners of each polygon within about `reach` of `point`, as far as searches have built them.
    pub fn polygons(&self, world: &PhysicsWorld, point: Vec3, reach: f32) -> Vec<[Vec3; 4]> {
        let mut found = self.meshes.iter().rev().map(|mesh| mesh.polygons(world, point, reach));
        found.find(|polygons| !polygons.is_empty()).unwrap_or_default()
    }

    fn find_path_on_planet(
        &mut self,
        world: &PhysicsWorld,
        terrain: &Terrain,
        agent: &Agent,
        start: Place,
        goal: Place,
    ) -> Path {
        let (from, to) = (start.point, goal.point);
        let [starts_on_prop, ends_on_prop] = [from, to].map(|point| is_over_prop(world, terrain, point));
        let is_short = terrain.up(from).angle_between(terrain.up(to)) <= MAX_ARC;
        let over_ground = |from, to| path_over_ground(world, terrain, from, to, agent.radius, agent.height);
        let mut on_mesh = |around: Vec3, from: Place, destination: Destination| {
            self.search(world, Projection::on_planet(terrain, around), agent, from, destination)
        };
        let middle = from.midpoint(terrain.ground_at(to));
        if !(starts_on_prop || ends_on_prop) {
            let open = over_ground(from, to);
            if open.is_complete || !is_short {
                return open;
            }
            // The way may be over a bridge, or through a door that is too narrow for the lattice.
            let found = on_mesh(middle, start, Destination::At(goal));
            let cost = open.cost + found.cost;
            return Path { cost, ..if found.is_complete { found } else { open } };
        }
        let found = if is_short {
            on_mesh(middle, start, Destination::At(goal))
        } else {
            let mut leave = |is_on_prop: bool, from: Place, toward: Vec3| {
                if !is_on_prop {
                    return Path { is_complete: true, ..Path::default() };
                }
                let beyond = OPEN_COUNTRY.min(terrain.planet.radius * MAX_ARC / 2.0);
                on_mesh(from.point, from, Destination::OpenCountry { toward, beyond })
            };
            let (first, last) = (leave(starts_on_prop, start, to), leave(ends_on_prop, goal, from));
            let end_of = |path: &Path, start| path.waypoints.last().copied().unwrap_or(start);
            let between = over_ground(end_of(&first, from), end_of(&last, to));
            let arrival = last.waypoints.iter().rev().skip(1).chain(last.waypoints.first().map(|_| &to));
            Path {
                waypoints: first.waypoints.iter().chain(&between.waypoints).chain(arrival).copied().collect(),
                is_complete: first.is_complete && between.is_complete && last.is_complete,
                cost: first.cost + between.cost + last.cost,
            }
        };
        if found.is_complete {
            return found;
        }
        // One can still jump down from a rock, or go to the foot of a tower.
        let open = over_ground(from, to);
        Path { is_complete: false, cost: found.cost + open.cost, ..open }
    }

    fn search(
        &mut self,
        world: &PhysicsWorld,
        projection: Projection,
        agent: &Agent,
        from: Place,
        to: Destination,
    ) -> Path {
        let resolution = Resolution::of(agent);
        let known = self.meshes.iter().position(|mesh| mesh.projection == projection && mesh.resolution == resolution);
        let mut mesh = known.map_or_else(|| NavMesh::new(projection, resolution), |index| self.meshes.remove(index));
        let built_before = mesh.tiles_built;
        let path = Search::new(world, &mut mesh).run(from, to);
        self.tiles_built += mesh.tiles_built - built_before;
        self.meshes.push(mesh);
        while self.meshes.len() > MAX_MESHES || self.meshes.iter().map(NavMesh::tile_count).sum::<usize>() > MAX_TILES {
            self.meshes.remove(0);
        }
        path
    }
}

/// Whether the floor at `point` is a fixed prop, and not the planet's ground.
fn is_over_prop(world: &PhysicsWorld, terrain: &Terrain, point: Vec3) -> bool {
    const KNEE: f32 = 0.5;
    let (up, ground) = (terrain.up(point), terrain.ground_at(point));
    let height = (point - ground).dot(up).max(0.0) + KNEE;
    let ray = Ray { origin: ground + up * height, direction: -up, length: height, thickness: 0.0 };
    let (hit, _) = world.cast_with_cost(ray, |other| other.is_fixed_prop() && other.is_solid(), |_| false);
    hit.is_some_and(|hit| hit.distance > 0.0)
}
