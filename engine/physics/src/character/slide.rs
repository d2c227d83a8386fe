//! Collide and slide: along walls, up steps and slopes, and down onto the floor.

use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{Character, EntityId};

use super::obstacles::{Obstacle, Obstacles, Touch};
use crate::{BodyState, Layer, PhysicsWorld, Ray};

/// A walker on its feet follows a hillside that falls away by up to this much in a tick.
const STEP_DOWN: f32 = 0.3;
/// One that is falling lands on what is this near.
const LANDING: f32 = 0.02;
/// An overlap of less than this is left alone.
const SLOP: f32 = 2e-3;
/// The speed at which it eases out of a character or a loose prop that it overlaps.
const EASING: f32 = 3.0;
const MAX_SLIDES: usize = 5;

/// How far down a walker looks for the floor.
pub fn snap_distance(character: &Character) -> f32 {
    character.step.max(STEP_DOWN) + 0.05
}

/// What a character stands on.
#[derive(Clone, Copy)]
pub struct Ground {
    pub entity: EntityId,
    pub is_terrain: bool,
    /// Where its feet then are, in the world.
    feet: Vec3,
    /// The height of the point that holds it up. On the edge of a step that is above its feet.
    height: f32,
}

/// Something too steep to walk on.
#[derive(Clone, Copy)]
pub struct Wall {
    normal: Vec3,
    /// For a steep slope met in the air, its level normal. No push along the ground may climb it.
    level: Option<Vec3>,
}

#[derive(Default)]
pub struct Moved<'a> {
    pub position: Vec3,
    pub ground: Option<Ground>,
    /// Whether it began inside something.
    pub was_pushed: bool,
    /// What is fixed and has stopped it.
    pub walls: SmallVec<[Wall; 4]>,
    /// What is loose and has been run into, each with its normal.
    pub bumps: SmallVec<[(&'a Obstacle, Vec3); 2]>,
}

struct Slide<'a> {
    at: Vec3,
    /// What was too steep.
    stops: SmallVec<[Touch<'a>; 2]>,
}

pub struct Mover<'a> {
    world: &'a PhysicsWorld,
    obstacles: Obstacles,
    character: &'a Character,
    /// Zero where nothing pulls, so that every surface is a wall.
    up: Vec3,
    /// The least upward part of a floor's normal.
    least_normal: f32,
}

impl<'a> Mover<'a> {
    pub fn new(world: &'a PhysicsWorld, obstacles: Obstacles, character: &'a Character, up: Option<Vec3>) -> Self {
        let least_normal = character.slope.to_radians().cos() - 1e-4;
        Self { world, obstacles, character, up: up.unwrap_or_default(), least_normal }
    }

    pub fn advance(&self, state: &BodyState, dt: f32) -> Moved<'_> {
        let (is_grounded, mut moved) = (state.is_grounded, Moved::default());
        let start = self.leave_fixed_obstacles(is_grounded);
        let mut motion = state.velocity * dt;
        // A push from something loose is swept like any other motion, so that nothing can squeeze it through a wall.
        let mut push = Vec3::ZERO;
        for (obstacle, overlap) in self.obstacles.overlapping(start, SLOP).filter(|(it, _)| !it.is_fixed()) {
            let normal = self.wall(overlap.normal, is_grounded && !self.is_gentle(overlap.normal)).normal;
            push += normal * (-overlap.gap).min(if obstacle.layer == Layer::Vehicle { STEP_DOWN } else { EASING * dt });
            moved.bumps.push((obstacle, normal));
        }
        motion += push.clamp_length_max(STEP_DOWN);

        let flat = self.slide(start, motion, is_grounded);
        let stepped = if is_grounded { self.step_up(start, motion, &flat) } else { None };
        let (slide, ground) = stepped.unwrap_or_else(|| {
            let ground = match is_grounded {
                true => self.ground(flat.at, snap_distance(self.character), STEP_DOWN),
                false if state.velocity.dot(self.up) <= 0.0 => self.ground(flat.at, LANDING, 0.0),
                false => self.terrain(flat.at, -LANDING),
            };
            (flat, ground)
        });
        // Landing on an edge turns no fall into a slide.
        for touch in slide.stops.iter().filter(|touch| is_grounded || !self.is_floor(touch)) {
            let wall = self.wall(touch.normal, is_grounded);
            if touch.obstacle.is_fixed() {
                moved.walls.push(wall)
            } else {
                moved.bumps.push((touch.obstacle, wall.normal))
            }
        }
        let position = self.obstacles.origin + slide.at;
        // Putting a standing walker on the ground again would only add rounding errors.
        let is_there = |feet: &Vec3| is_grounded && feet.distance_squared(position) < 1e-6;
        let position = ground.map(|ground| ground.feet).filter(|feet| !is_there(feet)).unwrap_or(position);
        Moved { position, ground, was_pushed: start != Vec3::ZERO || push != Vec3::ZERO, ..moved }
    }

    /// Where its feet go to be out of whatever is fixed: it may have been spawned there, or a door has closed on it.
    fn leave_fixed_obstacles(&self, is_grounded: bool) -> Vec3 {
        let mut at = Vec3::ZERO;
        for _ in 0..4 {
            let overlaps = self.obstacles.overlapping(at, SLOP).filter(|(obstacle, _)| obstacle.is_fixed());
            let Some((_, deepest)) = overlaps.min_by(|one, other| one.1.gap.total_cmp(&other.1.gap)) else { break };
            let way = self.wall(deepest.normal, is_grounded && !self.is_gentle(deepest.normal)).normal;
            at -= way * deepest.gap / way.dot(deepest.normal).max(0.5);
        }
        at
    }

    fn is_gentle(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.least_normal
    }

    /// Whether it can stand on what it touches: a gentle surface, or an edge with nothing steep just above it.
    fn is_floor(&self, touch: &Touch) -> bool {
        const ABOVE: f32 = 0.05;
        const BEFORE: f32 = 0.02;
        if touch.obstacle.layer == Layer::Character || touch.normal.dot(self.up) < 0.15 {
            return false;
        }
        self.is_gentle(touch.normal) || {
            let direction = -touch.normal.reject_from_normalized(self.up).normalize_or_zero();
            let length = BEFORE + (ABOVE / self.character.slope.to_radians().tan()).min(STEP_DOWN);
            let origin = touch.point + self.up * ABOVE - direction * BEFORE;
            !self.obstacles.block(&Ray { origin, direction, length, thickness: 0.0 })
        }
    }

    /// To a walker on its feet every wall is upright.
    fn wall(&self, normal: Vec3, is_grounded: bool) -> Wall {
        let level = normal - self.up * normal.dot(self.up);
        match (level.length_squared() > 1e-4).then(|| level.normalize()) {
            Some(level) if is_grounded => Wall { normal: level, level: None },
            level if normal.dot(self.up) > 0.01 => Wall { normal, level },
            _ => Wall { normal, level: None },
        }
    }

    /// The nearest motion to `wanted` that goes into none of `walls`.
    pub fn deflect(&self, wanted: Vec3, walls: &[Wall]) -> Vec3 {
        let along = |motion: Vec3, normal: Vec3| motion - normal * motion.dot(normal).min(0.0);
        let wanted = walls.iter().filter_map(|wall| wall.level).fold(wanted, along);
        let normals = || walls.iter().map(|wall| wall.normal);
        let tolerance = 1e-4 * wanted.length();
        let is_free = |motion: &Vec3| normals().all(|normal| motion.dot(normal) >= -tolerance);
        if is_free(&wanted) {
            return wanted;
        }
        let pairs = normals().enumerate().flat_map(|(count, one)| normals().take(count).map(move |other| (one, other)));
        let creases = pairs.filter_map(|(one, other)| one.cross(other).try_normalize());
        let mut ways =
            normals().map(|normal| along(wanted, normal)).chain(creases.map(|crease| crease * crease.dot(wanted)));
        ways.find(is_free).unwrap_or_default()
    }

    fn slide(&self, mut at: Vec3, mut wanted: Vec3, is_grounded: bool) -> Slide<'_> {
        let (mut stops, mut walls, mut motion) = (SmallVec::new(), SmallVec::<[Wall; 4]>::new(), wanted);
        for _ in 0..MAX_SLIDES {
            let Some(touch) = self.obstacles.first_touch(at, motion) else {
                at += motion;
                break;
            };
            at += motion * touch.time;
            wanted *= 1.0 - touch.time;
            let is_ramp = touch.obstacle.layer != Layer::Character && self.is_gentle(touch.normal);
            if !is_ramp {
                stops.push(touch);
                walls.push(self.wall(touch.normal, is_grounded));
            }
            motion = self.deflect(wanted, &walls);
            if motion == Vec3::ZERO {
                break;
            }
            if is_ramp {
                // It keeps its heading and its speed, as it does on a hill.
                motion -= self.up * (motion.dot(touch.normal) / self.up.dot(touch.normal)).min(0.0);
            }
        }
        Slide { at, stops }
    }

    /// Goes up, along and down again, if that gets further than `flat` did and ends no more than a step higher.
    fn step_up(&self, start: Vec3, motion: Vec3, flat: &Slide) -> Option<(Slide<'_>, Option<Ground>)> {
        let ledges = flat.stops.iter().filter(|touch| touch.obstacle.layer != Layer::Character);
        let lowest = ledges.map(|touch| touch.point.dot(self.up)).reduce(f32::min)?;
        let supports = self.floors(start, 0.1).chain(self.terrain(start, 0.1));
        let limit = supports.map(|ground| ground.height).reduce(f32::min)? + self.character.step + 5e-3;
        if lowest > limit {
            return None;
        }
        let lift = limit + 5e-3 - start.dot(self.up);
        let lift = lift * self.obstacles.first_touch(start, self.up * lift).map_or(1.0, |touch| touch.time);
        let raised = self.slide(start + self.up * lift, motion, true);
        if (raised.at - flat.at).reject_from_normalized(self.up).dot(motion.normalize_or_zero()) < 1e-4 {
            return None;
        }
        let ground = self.ground(raised.at, lift + STEP_DOWN, lift + STEP_DOWN)?;
        let is_clear = self.obstacles.overlapping(ground.feet - self.obstacles.origin, SLOP).next().is_none();
        if ground.height <= limit && is_clear { Some((raised, Some(ground))) } else { None }
    }

    /// The highest floor within `depth` below its feet, or else the terrain.
    fn ground(&self, at: Vec3, depth: f32, terrain_depth: f32) -> Option<Ground> {
        let height = |ground: &Ground| (ground.feet - self.obstacles.origin).dot(self.up);
        let all = self.floors(at, depth).chain(self.terrain(at, terrain_depth));
        all.max_by(|one, other| height(one).total_cmp(&height(other)))
    }

    fn floors(&self, at: Vec3, depth: f32) -> impl Iterator<Item = Ground> {
        let floors = self
            .obstacles
            .touches(at, -self.up * depth, |it| it.layer != Layer::Character)
            .filter(|touch| self.is_floor(touch));
        floors.map(move |touch| Ground {
            entity: touch.obstacle.entity,
            is_terrain: false,
            feet: self.obstacles.origin + (at - self.up * depth * touch.time),
            height: touch.point.dot(self.up),
        })
    }

    /// A planet's ground, if that is above its feet or within `depth` below them. No hill is too steep, and no speed can
    /// tunnel into one.
    fn terrain(&self, at: Vec3, depth: f32) -> Option<Ground> {
        let position = self.obstacles.origin + at;
        let terrain = self.world.planet_at(position)?;
        let (feet, altitude) = terrain.ground_and_altitude(position);
        let height = (feet - self.obstacles.origin).dot(self.up);
        let ground = Ground { entity: terrain.id, is_terrain: true, feet, height };
        if altitude <= depth && self.up != Vec3::ZERO { Some(ground) } else { None }
    }
}
