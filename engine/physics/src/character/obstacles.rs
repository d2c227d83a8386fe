//! What a character may touch in one tick.

use glam::Vec3;
use starloom_kinds::{Character, EntityId};

use super::slide::snap_distance;
use crate::shape::{ConvexPart, Separation, SweptCapsule};
use crate::{BodyState, Collider, CollisionObject, Layer, PhysicsWorld, Ray};

/// Room for what overlaps add to a move.
const MARGIN: f32 = 0.1;
/// In a crowd. In the open there are none, and nothing is allocated.
const USUAL_COUNT: usize = 8;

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

        let add = |all: &mut Vec<Obstacle>, (entity, layer, mass), collider: &Collider| {
            let reach = if layer == Layer::Character { travel } else { reach };
            collider.parts_near(center, half_height + reach, origin, |part| {
                let start = part.separation(&capsule);
                if start.gap <= reach {
                    all.reserve(if all.is_empty() { USUAL_COUNT } else { 0 });
                    all.push(Obstacle { entity, layer, mass, part, start });
                }
            });
        };
        let mut all = Vec::new();
        // Characters that stand in each other are left so until one of them moves.
        let meets_characters = character.collides_with_characters && state.velocity != Vec3::ZERO;
        let matters =
            |other: &CollisionObject| other.layer != Layer::Character || (meets_characters && !other.is_passable);
        let is_piled = world.objects.others_near_unless_piled((center, radius), half_height + reach, |other| {
            if other.obstructs(id) && matters(other) {
                add(&mut all, (other.id, other.layer, other.mass), &other.collider);
            }
        });
        if is_piled {
            all.clear();
        }
        world.objects.fixed_props_near(center, half_height + reach, |other| {
            if other.is_solid() {
                add(&mut all, (other.id, other.layer, other.mass), &other.collider);
            }
        });
        for terrain in world.planets.near(center, half_height + reach) {
            let scenery = (terrain.id, Layer::Prop, 0.0);
            terrain.scenery_near(center, half_height + reach, |_, piece| add(&mut all, scenery, &piece));
        }
        all.sort_by_key(|obstacle| obstacle.entity);
        Self { origin, capsule, all }
    }

    #[inline]
    fn separation(&self, obstacle: &Obstacle, at: Vec3) -> Separation {
        if at == Vec3::ZERO { obstacle.start } else { obstacle.part.separation(&self.capsule.moved(at)) }
    }

    /// Each obstacle that the capsule is more than `depth` into, when its feet are `at`.
    pub fn overlapping(&self, at: Vec3, depth: f32) -> impl Iterator<Item = (&Obstacle, Separation)> {
        let may_overlap = move |obstacle: &&Obstacle| obstacle.start.gap + obstacle.start.normal.dot(at) < -depth;
        let now = move |obstacle: &Obstacle| self.separation(obstacle, at);
        self.all.iter().filter(may_overlap).map(move |it| (it, now(it))).filter(move |(_, now)| now.gap < -depth)
    }

    /// Where a sweep from `at` would touch each obstacle that `counts`, were the others not there.
    pub fn touches(
        &self,
        at: Vec3,
        motion: Vec3,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> impl Iterator<Item = Touch<'_>> {
        // Most obstacles are ruled out by the plane that was found at the start.
        let may_touch = move |obstacle: &&Obstacle| {
            let Separation { gap, normal, .. } = obstacle.start;
            gap + normal.dot(at) + normal.dot(motion).min(0.0) < 0.0 && counts(obstacle)
        };
        self.all.iter().filter(may_touch).filter_map(move |obstacle| {
            let (time, Separation { normal, point, .. }) =
                obstacle.part.sweep(&self.capsule.moved(at), self.separation(obstacle, at), motion)?;
            Some(Touch { obstacle, time, normal, point })
        })
    }

    pub fn first_touch(&self, at: Vec3, motion: Vec3) -> Option<Touch<'_>> {
        self.touches(at, motion, |_| true).min_by(|one, other| one.time.total_cmp(&other.time))
    }

    /// Whether a ray hits anything that can be stood on.
    pub fn block(&self, ray: &Ray) -> bool {
        self.all.iter().any(|obstacle| obstacle.layer != Layer::Character && obstacle.part.is_hit_by(ray))
    }
}
