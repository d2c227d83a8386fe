//! Paths on foot over the open ground of a whole planet.
//!
//! The ground is searched as the lattice points on a cube's surface, blown up to a sphere. That has no poles and no
//! seams, and it is never stored: whether a point is blocked is asked of the world as it is now.

use std::cell::RefCell;
use std::f32::consts::FRAC_PI_4;

use glam::{IVec3, Quat, Vec3};
use pathfinding::prelude::{astar, bfs_reach};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use starloom_physics::{Collider, ColliderShape, Layer, PhysicsWorld, Terrain};

use crate::Path;

/// The gap between lattice points, in meters.
const SPACING: f32 = 1.0;
/// Obstacles are looked for at this height above the ground.
const KNEE_HEIGHT: f32 = 0.5;
/// Room left between a walker and what it passes.
const MARGIN: f32 = 0.25;
/// A search gives up after testing this many places.
const MAX_PROBES: usize = 40_000;
/// A start or goal inside an obstacle is moved to the nearest free point among this many.
const MAX_NUDGES: usize = 400;
/// Overrating the distance left makes the search head for the goal, for a slightly longer way.
const HEURISTIC_WEIGHT: f32 = 1.3;
/// Waypoints are no further apart than this, in radians, so that the way between two is never in doubt.
const MAX_LEG: f32 = 1.0;
/// The steps of a script that testing one place costs.
const PROBE_COST: u64 = 20;

/// A way over a planet for a walker of this size, round scenery, props and vehicles.
pub fn path_over_ground(
    world: &PhysicsWorld,
    terrain: &Terrain,
    from: Vec3,
    to: Vec3,
    radius: f32,
    height: f32,
) -> Path {
    let half = (terrain.planet.radius * FRAC_PI_4 / SPACING).clamp(4.0, 1e6) as i32;
    let (radius, head) = (radius + MARGIN, height - radius - MARGIN);
    let search = Search { world, terrain, radius, head, half, known: RefCell::default(), probes: 0.into() };
    let directions = search.run(terrain.up(from), terrain.up(to));
    let on_ground = |up: Vec3| terrain.center + up * terrain.surface.ground(up);
    let waypoints: Vec<Vec3> = directions.into_iter().flatten().map(on_ground).collect();
    Path { is_complete: !waypoints.is_empty(), waypoints, cost: search.probes.get() as u64 * PROBE_COST }
}

struct Search<'a> {
    world: &'a PhysicsWorld,
    terrain: &'a Terrain,
    radius: f32,
    /// The height of the middle of a ball of that radius whose top is the walker's.
    head: f32,
    /// Lattice coordinates run from minus this to plus this.
    half: i32,
    /// The direction of each point tested so far, where it is free.
    known: RefCell<FxHashMap<IVec3, Option<Vec3>>>,
    probes: std::cell::Cell<usize>,
}

impl Search<'_> {
    fn run(&self, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        if self.is_clear(from, to) {
            return Some(vec![to]);
        }
        let ((start, _), (goal, goal_direction)) = (self.free_point_near(from)?, self.free_point_near(to)?);
        let left =
            |point: &IVec3| (self.centimeters(self.direction(*point), goal_direction) as f32 * HEURISTIC_WEIGHT) as u64;
        let (points, _) = astar(&start, |&point| self.steps_from(point), left, |&point| point == goal)?;
        let mut directions: Vec<Vec3> = points.into_iter().map(|point| self.direction(point)).collect();
        directions.extend(self.is_free(to).then_some(to));
        Some(self.straightened(from, &directions))
    }

    /// Keeps only the corners. Doubling the stride keeps the cost near to linear in the path's length.
    fn straightened(&self, mut from: Vec3, mut rest: &[Vec3]) -> Vec<Vec3> {
        let mut corners = Vec::new();
        while !rest.is_empty() {
            let strides = std::iter::successors(Some(1), |stride| (stride + 1 < rest.len()).then_some(stride * 2));
            let reached =
                strides.map(|stride| stride.min(rest.len() - 1)).take_while(|&at| self.is_clear(from, rest[at]));
            let furthest = reached.last().unwrap_or(0);
            from = rest[furthest];
            corners.push(from);
            rest = &rest[furthest + 1..];
        }
        corners
    }

    fn steps_from(&self, point: IVec3) -> SmallVec<[(IVec3, u64); 8]> {
        let here = self.direction(point);
        self.neighbors(point).filter_map(|next| Some((next, self.centimeters(here, self.free(next)?)))).collect()
    }

    fn neighbors(&self, point: IVec3) -> impl Iterator<Item = IVec3> + use<> {
        let half = self.half;
        let around = (0..27).map(move |index| point + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        around.filter(move |&next| next != point && next.abs().max_element() == half)
    }

    fn free_point_near(&self, direction: Vec3) -> Option<(IVec3, Vec3)> {
        let on_cube = direction / direction.abs().max_element();
        let nearest = (on_cube.map(f32::atan) / FRAC_PI_4 * self.half as f32).round().as_ivec3();
        let around = bfs_reach(nearest, |&point| self.neighbors(point));
        around.take(MAX_NUDGES).find_map(|point| Some((point, self.free(point)?)))
    }

    /// The tangent evens out the spacing, which would otherwise crowd at the cube's corners.
    fn direction(&self, point: IVec3) -> Vec3 {
        (point.as_vec3() / self.half as f32 * FRAC_PI_4).map(f32::tan).normalize()
    }

    fn centimeters(&self, from: Vec3, to: Vec3) -> u64 {
        (2.0 * (from.distance(to) / 2.0).min(1.0).asin() * self.terrain.planet.radius * 100.0) as u64
    }

    fn free(&self, point: IVec3) -> Option<Vec3> {
        *self
            .known
            .borrow_mut()
            .entry(point)
            .or_insert_with(|| Some(self.direction(point)).filter(|&up| self.is_free(up)))
    }

    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let angle = from.angle_between(to);
        let steps = (angle * self.terrain.planet.radius / (SPACING / 2.0)).ceil().max(1.0);
        angle <= MAX_LEG && (1..=steps as u32).all(|step| self.is_free(from.lerp(to, step as f32 / steps).normalize()))
    }

    fn is_free(&self, up: Vec3) -> bool {
        if self.probes.get() >= MAX_PROBES {
            return false;
        }
        self.probes.set(self.probes.get() + 1);
        let knee = self.terrain.center + up * (self.terrain.surface.ground(up) + KNEE_HEIGHT);
        let mut is_free = true;
        self.world.obstacles_near(Some(self.terrain), knee, self.radius, |object, collider| {
            let stays_put = object.is_none_or(|object| object.layer != Layer::Character);
            is_free &= !(stays_put && collider.is_within(knee, self.radius));
        });
        let rise = self.head - KNEE_HEIGHT;
        if is_free && rise > 0.0 {
            let upper_body = Collider {
                shape: ColliderShape::Capsule { radius: self.radius, half_height: rise / 2.0 + self.radius },
                center: knee + up * rise / 2.0,
                rotation: Quat::from_rotation_arc(Vec3::Y, up),
            };
            self.world.objects.fixed_props_near(upper_body.center, upper_body.shape.bound(), |prop| {
                is_free = is_free && !(prop.is_solid() && upper_body.overlaps(&prop.collider));
            });
        }
        is_free
    }
}
