//! Bends a course round whatever is in its way.

use std::cell::RefCell;

use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{Feeler, Steering, SteeringMethod};

use super::{Collider, CollisionObject, Layer, Ray, Space};
use crate::FeelerRay;

/// How hard an obstacle that is touched pushes, beside a wish of length 1.
const STRENGTH: f32 = 2.5;
/// The feelers of an agent whose definition lists none: direction and length.
const FAN: [([f32; 3], f32); 5] = [
    ([0.0, 0.0, 1.0], 1.0),
    ([0.5, 0.0, 1.0], 0.7),
    ([-0.5, 0.0, 1.0], 0.7),
    ([0.0, 0.5, 1.0], 0.7),
    ([0.0, -0.5, 1.0], 0.7),
];

/// `wish`, turned away from obstacles and with its length kept, and what was felt.
pub fn steer(
    space: &Space,
    agent: &CollisionObject,
    steering: &Steering,
    method: SteeringMethod,
    speed: f32,
    wish: Vec3,
    ignores_fixed: bool,
) -> (Vec3, Felt) {
    let Some(course) = wish.try_normalize() else { return Default::default() };
    let reach = agent.collider.shape.half_width() + speed * steering.foresight;
    let avoidance = Avoidance { space, agent, course, reach, ignores_fixed, felt: RefCell::default() };
    let push = match method {
        SteeringMethod::Feelers => avoidance.by_feelers(steering),
        SteeringMethod::Field => avoidance.by_field(),
    };
    ((course + push * STRENGTH).normalize_or(course) * wish.length(), avoidance.felt.into_inner())
}

type Felt = SmallVec<[FeelerRay; 8]>;

struct Avoidance<'a> {
    space: &'a Space,
    agent: &'a CollisionObject,
    course: Vec3,
    reach: f32,
    /// Whether a path already leads round what is fixed.
    ignores_fixed: bool,
    felt: RefCell<Felt>,
}

impl Avoidance<'_> {
    fn is_walker(&self) -> bool {
        self.agent.layer == Layer::Character
    }

    fn up(&self) -> Vec3 {
        self.agent.collider.rotation * Vec3::Y
    }

    fn by_feelers(&self, steering: &Steering) -> Vec3 {
        // A walker can step in any direction whichever way it faces, so its feelers point where it is going.
        let rotation = match self.is_walker() {
            true => crate::world::facing(self.course, self.up()).unwrap_or(self.agent.collider.rotation),
            false => self.agent.collider.rotation,
        };
        let (center, thickness) = (self.agent.collider.center, self.agent.collider.shape.half_width() / 2.0);
        let ray = |feeler: &Feeler, flip: Vec3| Ray {
            origin: center + rotation * (Vec3::from(feeler.position) * flip),
            direction: rotation * (Vec3::from(feeler.direction) * flip).normalize_or(Vec3::Z),
            length: feeler.length * self.reach,
            thickness,
        };
        let mut rays = SmallVec::<[Ray; 16]>::new();
        for feeler in steering.feelers.values() {
            rays.push(ray(feeler, Vec3::ONE));
            rays.extend(feeler.mirror.then(|| ray(feeler, Vec3::new(-1.0, 1.0, 1.0))));
        }
        if rays.is_empty() {
            rays.extend(
                FAN.map(|(direction, length)| ray(&Feeler { direction, length, ..Feeler::default() }, Vec3::ONE)),
            );
        }
        // One search serves all the feelers.
        let furthest = rays.iter().map(|ray| ray.origin.distance(center) + ray.length).fold(0.0, f32::max);
        let obstacles = self.obstacles(furthest + thickness);
        rays.iter().map(|ray| self.feel(ray, &obstacles)).sum()
    }

    /// The entities and scenery within `reach`, in no fixed order.
    fn obstacles(&self, reach: f32) -> SmallVec<[Collider; 16]> {
        let (center, mut found) = (self.agent.collider.center, SmallVec::new());
        self.space.objects.near(center, reach, |other| {
            let is_ignored = other.passes_through(self.agent) || (self.ignores_fixed && other.is_fixed());
            if other.obstructs(self.agent.id) && !is_ignored {
                found.push(other.collider.clone());
            }
        });
        if self.ignores_fixed {
            return found;
        }
        for terrain in self.space.planets.near(center, reach) {
            terrain.scenery_near(center, reach, |_, collider| found.push(collider));
        }
        found
    }

    fn feel(&self, ray: &Ray, obstacles: &[Collider]) -> Vec3 {
        let &Ray { origin, direction, length, .. } = ray;
        // No hill is too steep to walk up.
        let planets = if self.is_walker() { None } else { Some(self.space.planets.near(origin, length)) };
        let ground = planets.into_iter().flatten().filter_map(|terrain| terrain.cast_at_ground(ray, &mut 0));
        let hits = obstacles.iter().filter_map(|collider| collider.cast(ray)).chain(ground);
        let hit = hits.min_by_key(|(distance, normal)| (distance.to_bits(), normal.to_array().map(f32::to_bits)));
        let obstacle = hit.filter(|(_, normal)| !(self.is_walker() && normal.dot(self.up()) > 0.5));
        let to = origin + direction * hit.map_or(length, |(distance, _)| distance);
        self.felt.borrow_mut().push(FeelerRay { from: origin, to, hit: obstacle.is_some() });
        obstacle
            .map_or(Vec3::ZERO, |(distance, normal)| self.deflect(normal, 1.0 - distance / length.max(f32::EPSILON)))
    }

    fn by_field(&self) -> Vec3 {
        let center = self.agent.collider.center;
        let repel = |nearest: Vec3| {
            let away = (center - nearest).normalize_or(-self.course);
            let nearness = (1.0 - center.distance(nearest) / self.reach).max(0.0);
            if nearness > 0.0 {
                self.felt.borrow_mut().push(FeelerRay { from: center, to: nearest, hit: true });
            }
            self.deflect(away, nearness * nearness * (0.5 - away.dot(self.course)).clamp(0.0, 1.0) * 2.0)
        };
        let obstacles = self.obstacles(self.reach);
        let mut pushes: SmallVec<[Vec3; 16]> =
            obstacles.iter().filter_map(|collider| collider.nearest(center)).map(repel).collect();
        if !self.is_walker() {
            pushes.extend(self.space.planets.near(center, self.reach).map(|terrain| repel(terrain.ground_at(center))));
        }
        // Obstacles come in no fixed order, and a sum of floats depends on its order.
        pushes.sort_unstable_by_key(|push| push.to_array().map(f32::to_bits));
        pushes.into_iter().sum()
    }

    /// Pushes mostly across the course, so that an obstacle dead ahead is passed and not merely braked for.
    fn deflect(&self, away: Vec3, urgency: f32) -> Vec3 {
        let away = if self.is_walker() { away.reject_from_normalized(self.up()) } else { away };
        let across = away.reject_from_normalized(self.course).try_normalize();
        let across =
            across.unwrap_or_else(|| self.course.cross(self.up()).normalize_or(self.up().any_orthonormal_vector()));
        (across + away * 0.3) * urgency
    }
}
