//! What a character may touch in one tick.

use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{Character, EntityId};

use super::slide::snap_distance;
use crate::shape::{ConvexPart, Separation, SweptCapsule};
use crate::{BodyState, Collider, CollisionObject, Layer, PhysicsWorld};

/// Room for what overlaps add to a move.
const MARGIN: f32 = 0.1;

pub struct Obstacle {
    /// Scenery counts as its planet.
    pub entity: EntityId,
    pub layer: Layer,
    /// 0 for what is fixed.
    pub mass: f32,
    part: ConvexPart,
    /// How the capsule stood to it before moving.
    start: Separation,
}

impl Obstacle {
    pub fn is_fixed(&self) -> bool {
        self.mass == 0.0
    }
}

/// A sweep's end.
#[derive(Clone, Copy)]
pub struct Touch<'a> {
    pub obstacle: &'a Obstacle,
    /// The fraction of the motion that was free.
    pub time: f32,
    pub normal: Vec3,
    pub point: Vec3,
}

/// Every place here is relative to `origin`, so that it is as exact far out in space as anywhere.
pub struct Obstacles {
    /// Where the character's feet were.
    pub origin: Vec3,
    capsule: SweptCapsule,
    /// In order of entity.
    all: Vec<Obstacle>,
}

impl Obstacles {
    pub fn gather(world: &PhysicsWorld, id: EntityId, character: &Character, state: &BodyState, dt: f32) -> Self {
        let (origin, top, radius) = (state.position, state.rotation * Vec3::Y, character.radius);
        let half_height = (character.height / 2.0).max(radius);
        let capsule = SweptCapsule { bottom: top * radius, axis: top * (half_height - radius) * 2.0, radius };
        let (center, travel) = (origin + top * half_height, state.velocity.length() * dt + MARGIN);
        let reach = travel + snap_distance(character);

        let mut near = SmallVec::<[&CollisionObject; 16]>::new();
        // Characters that stand in each other are left so until one of them moves.
        let matters = |other: &CollisionObject| other.layer != Layer::Character || state.velocity != Vec3::ZERO;
        let is_piled = world.objects.others_near_unless_piled((center, radius), half_height + reach, |other| {
            if other.obstructs(id) && matters(other) {
                near.push(other);
            }
        });
        if is_piled {
            near.clear();
        }
        world.objects.fixed_props_near(center, half_height + reach, |other| {
            if other.is_solid() {
                near.push(other);
            }
        });
        near.sort_unstable_by_key(|other| other.id);

        let mut all = Vec::new();
        let mut add = |entity, layer, mass, collider: &Collider| {
            let reach = if layer == Layer::Character { travel } else { reach };
            collider.parts_near(center, half_height + reach, origin, |part| {
                let start = part.separation(&capsule);
                if start.gap <= reach {
                    all.push(Obstacle { entity, layer, mass, part, start });
                }
            });
        };
        near.iter().for_each(|other| add(other.id, other.layer, other.mass, &other.collider));
        for terrain in world.planets.near(center, half_height + reach) {
            terrain.scenery_near(center, half_height + reach, |_, piece| add(terrain.id, Layer::Prop, 0.0, &piece));
        }
        Self { origin, capsule, all }
    }

    /// Each obstacle that the capsule is more than `depth` into, when its feet are `at`.
    pub fn overlapping(&self, at: Vec3, depth: f32) -> impl Iterator<Item = (&Obstacle, Separation)> {
        let may_overlap = move |obstacle: &&Obstacle| obstacle.start.gap + obstacle.start.normal.dot(at) < -depth;
        let now = move |obstacle: &Obstacle| obstacle.part.separation(&self.capsule.moved(at));
        self.all.iter().filter(may_overlap).map(move |it| (it, now(it))).filter(move |(_, now)| now.gap < -depth)
    }

    /// Where a sweep from `at` would touch each obstacle, were the others not there.
    pub fn touches(&self, at: Vec3, motion: Vec3) -> impl Iterator<Item = Touch<'_>> {
        // Most obstacles are ruled out by the plane that was found at the start.
        let may_touch = move |obstacle: &&Obstacle| {
            let Separation { gap, normal, .. } = obstacle.start;
            gap + normal.dot(at) + normal.dot(motion).min(0.0) < 0.0
        };
        self.all.iter().filter(may_touch).filter_map(move |obstacle| {
            let (time, Separation { normal, point, .. }) = obstacle.part.sweep(&self.capsule.moved(at), motion)?;
            Some(Touch { obstacle, time, normal, point })
        })
    }

    pub fn first_touch(&self, at: Vec3, motion: Vec3) -> Option<Touch<'_>> {
        self.touches(at, motion).min_by(|one, other| one.time.total_cmp(&other.time))
    }

    /// Whether a ray hits anything that can be stood on.
    pub fn block(&self, ray: &crate::Ray) -> bool {
        self.all.iter().any(|obstacle| obstacle.layer != Layer::Character && obstacle.part.is_hit_by(ray))
    }
}
