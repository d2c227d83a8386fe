//! The tiles that have been built for one size of agent.

use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use starloom_physics::{Collider, PhysicsWorld, Ray};

use crate::agent::Resolution;
use crate::projection::Projection;
use crate::tile::{Polygon, Tile};
use crate::tile_cache;
use crate::voxels::{TileBounds, TileSource};

pub struct NavMesh {
    pub projection: Projection,
    pub resolution: Resolution,
    pub tiles_built: usize,
    tiles: FxHashMap<IVec2, CachedTile>,
}

struct CachedTile {
    tile: Arc<Tile>,
    column: Ray,
    /// What it was built from.
    colliders: Vec<Collider>,
    /// How many of the world's changes are known to have left those alone.
    changes_seen: u64,
}

impl CachedTile {
    fn is_current(&self, world: &PhysicsWorld) -> bool {
        !world.fixed_changes.may_touch(&self.column, self.changes_seen)
            || self.colliders == world.fixed_colliders_along(&self.column)
    }
}

impl NavMesh {
    pub fn new(projection: Projection, resolution: Resolution) -> Self {
        Self { projection, resolution, tiles_built: 0, tiles: FxHashMap::default() }
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    /// A tile as the world now has it, and how many colliders are in it.
    pub fn tile(&mut self, world: &PhysicsWorld, place: IVec2) -> (Arc<Tile>, usize) {
        let changes_seen = world.fixed_changes.count();
        if let Some(cached) = self.tiles.get_mut(&place).filter(|cached| cached.is_current(world)) {
            cached.changes_seen = changes_seen;
            return (cached.tile.clone(), cached.colliders.len());
        }
        let bounds = TileBounds { projection: &self.projection, resolution: &self.resolution, place };
        let source = TileSource::new(world, bounds);
        let tile = tile_cache::get_or_build(&source, || Tile::build(&source));
        let (count, TileSource { column, colliders, .. }) = (source.colliders.len(), source);
        self.tiles.insert(place, CachedTile { tile: tile.clone(), column, colliders, changes_seen });
        self.tiles_built += 1;
        (tile, count)
    }

    /// The point of a polygon's floor at `place`, which is in cells.
    pub fn floor_at(&self, tile: &Tile, polygon: &Polygon, place: Vec2) -> Vec3 {
        let flat = place * self.resolution.cell;
        self.projection.to_world(Vec3::new(flat.x, tile.height(polygon, place), flat.y))
    }

    /// The polygons near `point`, of the tiles that are up to date.
    pub fn polygons(&self, world: &PhysicsWorld, point: Vec3, reach: f32) -> Vec<[Vec3; 4]> {
        let tiles = self.tiles.values().filter(|cached| cached.column.passes(point, reach) && cached.is_current(world));
        let polygons = tiles.flat_map(|cached| cached.tile.polygons.iter().map(move |polygon| (&cached.tile, polygon)));
        let corners = polygons.map(|(tile, polygon @ &Polygon { min, max, .. })| {
            [min, min.with_y(max.y), max, max.with_y(min.y)].map(|at| self.floor_at(tile, polygon, at.as_vec2()))
        });
        corners.collect()
    }
}
