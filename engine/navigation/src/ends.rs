//! Finds the places on the mesh that a path's start or goal stands for.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;
use starloom_physics::Collider;

use crate::Place;
use crate::search::{Location, PolygonId, Search};
use crate::voxels::TILE;

/// A start or goal that is off the mesh is moved onto it by up to this many meters, beyond the agent's radius.
const MAX_NUDGE: f32 = 4.0;
/// Places that are within this many cells of being as near as the nearest will do as well.
const TOLERANCE: f32 = 1.5;
/// A collider that reaches further than this many meters from its middle is a level, and not a thing to walk up to.
const MAX_OBSTACLE: f32 = 64.0;
/// In a script's steps.
const TEST_COST: u64 = 10;

/// Any of them will do. They are in order of polygon.
pub type Ends = SmallVec<[Location; 4]>;

impl Search<'_> {
    /// Where `place` is on the mesh. Of an obstacle, the sides that face `other` are preferred.
    pub fn locate(&mut self, place: Place, other: Vec3) -> Ends {
        let obstacle = place.obstacle.filter(|collider| collider.shape.bound() <= MAX_OBSTACLE);
        let mut ends = obstacle.map(|collider| self.beside(collider, other)).unwrap_or_default();
        if ends.is_empty() {
            ends = self.nearest(self.mesh.projection.flatten(place.point));
        }
        ends.sort_unstable_by_key(|end| end.polygon);
        ends
    }

    /// How far a polygon is from a flat point, along the floor and in height, in meters. A floor below the point counts as
    /// nearer than one above it.
    pub fn remoteness(&self, polygon: PolygonId, point: Vec3) -> (Vec2, Location) {
        let cell = self.mesh.resolution.cell;
        let nearest = Location { polygon, at: self.polygon(polygon).nearest(point.xz() / cell, 0.0) };
        let rise = self.height(nearest) - point.y;
        let climb =
            if rise > 0.0 { (rise - 0.3).max(0.0) * 4.0 + rise * 0.1 } else { (-rise - 1.0).max(0.0) - rise * 0.1 };
        (Vec2::new((nearest.at * cell).distance(point.xz()), climb), nearest)
    }

    fn radius(&self) -> f32 {
        (f32::from(self.mesh.resolution.erosion) + 0.5) * self.mesh.resolution.cell
    }

    /// The polygons that come within `reach` meters of a place on the flat ground.
    fn polygons_near(&mut self, place: Vec2, reach: f32) -> SmallVec<[PolygonId; 32]> {
        let (place, reach) = (place / self.mesh.resolution.cell, reach / self.mesh.resolution.cell);
        let [low, high] = [place - reach, place + reach].map(|corner| (corner / TILE as f32).floor().as_ivec2());
        let mut found = SmallVec::new();
        for at in (low.y..=high.y).flat_map(|z| (low.x..=high.x).map(move |x| IVec2::new(x, z))) {
            let all = self.polygons_of(at);
            found.extend(all.filter(|&id| self.polygon(id).nearest(place, 0.0).distance(place) <= reach));
        }
        found
    }

    fn nearest(&mut self, point: Vec3) -> Ends {
        let near = self.polygons_near(point.xz(), MAX_NUDGE + self.radius());
        // A floor high above the point is a roof. Only a planet's ground can have nothing under it.
        let is_meant = |&(distance, found): &(Vec2, Location)| {
            distance.y <= MAX_NUDGE || self.height(found) < point.y || self.polygon(found.polygon).is_terrain
        };
        let all: SmallVec<[_; 32]> = near.iter().map(|&id| self.remoteness(id, point)).filter(is_meant).collect();
        let Some(&(least, best)) = all.iter().min_by_key(|(distance, _)| distance.length().to_bits()) else {
            return Ends::new();
        };
        let tolerance = TOLERANCE * self.mesh.resolution.cell;
        if least.x <= tolerance {
            return Ends::from_slice(&[best]);
        }
        all.iter().filter(|(distance, _)| (*distance - least).max_element() <= tolerance).map(|it| it.1).collect()
    }

    /// The places from which the agent could touch something that is too high to step onto.
    fn beside(&mut self, collider: &Collider, other: Vec3) -> Ends {
        let (resolution, projection) = (self.mesh.resolution, self.mesh.projection.clone());
        let [step, height] = [resolution.step, resolution.height].map(|it| f32::from(it) * resolution.cell_height);
        let (reach, center) = (self.radius() + 2.5 * resolution.cell, projection.flatten(collider.center).xz());
        let near = self.polygons_near(center, collider.shape.bound() + reach);
        self.cost += TEST_COST * near.len() as u64;
        let facing = projection.flatten(collider.nearest(other).unwrap_or(other)).xz();
        let touch = |polygon: PolygonId, toward: Vec2| {
            let at = self.polygon(polygon).nearest(toward / resolution.cell, 0.5);
            let (place, floor) = (at * resolution.cell, self.height(Location { polygon, at }));
            let shin = projection.to_world(Vec3::new(place.x, floor + step + 0.05, place.y));
            let touched = projection.flatten(collider.nearest(shin)?);
            let is_beside = touched.xz().distance(place) <= reach && (step..height).contains(&(touched.y - floor));
            is_beside.then_some(Location { polygon, at })
        };
        near.into_iter().filter_map(|polygon| touch(polygon, facing).or_else(|| touch(polygon, center))).collect()
    }
}
