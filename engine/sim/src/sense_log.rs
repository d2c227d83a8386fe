//! What agents sense, noted from the calls that their scripts make, for drawing. It is no part of the state.

use bevy::ecs::prelude::*;
use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use starloom_kinds::EntityId;

use crate::Orders;
use crate::world::{Body, Controls, EntityIndex, Lookup, Match};

/// A look is shown for this many ticks, because many trees do not look in every think.
const LINGER: u64 = 30;
/// The most looks of one tick that are kept.
const MAX_SIGHT_CHECKS: usize = 16;

/// What one agent has lately looked for and seen, and where it is going.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Senses {
    /// What it aims at, or else the enemy that it last found, and where that is.
    pub target: Option<(Option<EntityId>, Vec3)>,
    /// How far round it `nearest_enemy` or `nearby` searched.
    pub search: Option<f32>,
    /// Its calls of `can_see`.
    pub sight_checks: Vec<SightCheck>,
    /// The waypoints from `path_to` that are still ahead.
    pub path: Vec<Vec3>,
    /// What it last gave to `move_to` or `course_to`.
    pub destination: Option<Vec3>,
    /// The rays of `steer`; with a field, the lines to what pushes it.
    pub feelers: Vec<FeelerRay>,
    /// The orders in force.
    pub orders: Orders,
}

/// One look at something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SightCheck {
    /// Where from.
    pub eye: Vec3,
    /// The middle of the field of view.
    pub forward: Vec3,
    /// The way that the agent stands.
    pub up: Vec3,
    /// What it looked at.
    pub target: Vec3,
    /// How far it sees.
    pub range: Option<f32>,
    /// The whole width of the field of view, in degrees.
    pub angle: Option<f32>,
    /// Whether it saw it.
    pub seen: bool,
}

/// One feeler ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeelerRay {
    /// Where it starts.
    pub from: Vec3,
    /// Where it ends, or met something.
    pub to: Vec3,
    /// Whether it met something that bent the course.
    pub hit: bool,
}

/// A value, and the tick in which it was last written.
#[derive(Clone, Default)]
struct Timestamped<T>(u64, T);

impl<T: Clone + Default> Timestamped<T> {
    /// The value of this tick, which starts empty.
    fn at(&mut self, tick: u64) -> &mut T {
        if self.0 != tick {
            *self = Self(tick, T::default());
        }
        &mut self.1
    }

    fn since(&self, tick: u64) -> T {
        if self.0 >= tick { self.1.clone() } else { T::default() }
    }
}

/// One agent's latest calls.
#[derive(Clone, Default)]
pub struct AgentLog {
    now: u64,
    aimed: Timestamped<Option<(Option<EntityId>, Vec3)>>,
    found: Timestamped<Option<EntityId>>,
    search: Timestamped<Option<f32>>,
    sight_checks: Timestamped<SmallVec<[SightCheck; 1]>>,
    /// It is dated by when it was found, or one of its points was last headed for.
    path: Timestamped<Vec<Vec3>>,
    destination: Timestamped<Option<Vec3>>,
    feelers: Timestamped<SmallVec<[FeelerRay; 5]>>,
}

impl AgentLog {
    pub fn aimed(&mut self, entity: Option<EntityId>, point: Vec3) {
        self.aimed = Timestamped(self.now, Some((entity, point)));
    }

    pub fn searched(&mut self, range: Option<f32>, enemy: Option<EntityId>) {
        let widest = self.search.at(self.now);
        *widest = widest.iter().copied().chain(range).reduce(f32::max);
        let found = self.found.at(self.now);
        *found = enemy.or(*found);
    }

    pub fn looked(&mut self, sight: SightCheck) {
        let sight_checks = self.sight_checks.at(self.now);
        if sight_checks.len() < MAX_SIGHT_CHECKS {
            sight_checks.push(sight);
        }
    }

    pub fn planned(&mut self, waypoints: &[Vec3]) {
        self.path = Timestamped(self.now, waypoints.to_vec());
    }

    pub fn headed(&mut self, destination: Vec3) {
        self.destination = Timestamped(self.now, Some(destination));
        let Timestamped(followed, path) = &mut self.path;
        if let Some(place) = path.iter().position(|&waypoint| waypoint == destination) {
            *followed = self.now;
            // Asking the way to the goal is not having passed all the rest.
            if place + 1 < path.len() {
                path.drain(..place);
            }
        }
    }

    pub fn felt(&mut self, feelers: &[FeelerRay]) {
        self.feelers = Timestamped(self.now, feelers.into());
    }
}

/// The notes on every agent. The world has this only while history is kept.
#[derive(Resource, Clone, Default)]
pub struct SenseLog {
    each: FxHashMap<EntityId, AgentLog>,
    /// Whether the calls are those of someone who only looks on.
    pub is_paused: bool,
}

impl SenseLog {
    /// Has `write` add to an agent's notes, if any are kept.
    pub fn note(world: &mut World, id: EntityId, write: impl FnOnce(&mut AgentLog)) {
        if world.get_resource::<Self>().is_some_and(|log| !log.is_paused) {
            let now = world.resource::<Match>().tick;
            let notes = world.resource_mut::<Self>().into_inner().each.entry(id).or_default();
            notes.now = now;
            write(notes);
        }
    }

    /// Forgets the dead, and gives a copy of the rest.
    pub fn pruned_copy(world: &mut World) -> Self {
        let mut kept = std::mem::take(&mut *world.get_resource_or_init::<Self>());
        kept.each.retain(|id, _| world.resource::<EntityIndex>().living.contains_key(id));
        *world.resource_mut::<Self>() = kept.clone();
        kept
    }

    /// Roughly how many bytes it holds.
    pub fn weight(&self) -> usize {
        self.each.values().map(|notes| size_of::<AgentLog>() + size_of_val(&notes.path.1[..])).sum()
    }

    /// What still holds of an agent that last thought at the tick `thought`.
    pub fn recall(world: &World, id: EntityId, thought: u64) -> Senses {
        let orders = world.component::<Controls>(id).map(|controls| controls.orders);
        let Some((notes, orders)) = world.get_resource::<Self>().and_then(|all| all.each.get(&id)).zip(orders) else {
            return Senses { orders: orders.unwrap_or_default(), ..Senses::default() };
        };
        let lately = thought.min(world.resource::<Match>().tick.saturating_sub(LINGER));
        let whereabouts = |other| Some((Some(other), world.component::<Body>(world.carrier(other))?.center()));
        let aimed =
            notes.aimed.since(thought).map(|(other, point)| other.and_then(whereabouts).unwrap_or((None, point)));
        let destination = notes.destination.since(thought);
        // A script may follow its path with sums of its own.
        let is_on_its_way = destination.is_none() && orders.movement != Vec3::ZERO;
        let mut feelers = notes.feelers.since(thought).into_vec();
        // A field meets obstacles in no fixed order.
        feelers.sort_by_key(|ray| ray.to.to_array().map(f32::to_bits));
        Senses {
            target: aimed.or_else(|| whereabouts(notes.found.since(lately)?)),
            search: notes.search.since(lately),
            sight_checks: notes.sight_checks.since(lately).into_vec(),
            path: notes.path.since(if is_on_its_way { 0 } else { thought }),
            destination,
            feelers,
            orders,
        }
    }
}
