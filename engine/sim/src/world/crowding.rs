//! Gets a character that follows waypoints past the others in its way, or has it give up.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Character, EntityId, SteeringMethod};

use crate::space::{self, Layer, Space};

/// Coming nearer to a waypoint by this many seconds' walk is headway.
const HEADWAY: f32 = 0.04;
/// With none for this many ticks it steps round what is loose; and after this many, tries something else.
const SIDESTEP_AFTER: u16 = 10;
const PATIENCE: u16 = 40;
/// A waypoint that is this near, in the walker's radii, may be left out when it is crowded.
const NEAR: f32 = 3.0;
/// Likewise, the furthest from the end that a crowd which has arrived there can be joined.
const CROWD: f32 = 16.0;
/// It gives up after running out of patience this many times on one leg.
const MAX_RETRIES: u8 = 12;

/// How a walker is getting on with its next waypoint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The nearest that it has been, and the ticks since.
    closest: Option<f32>,
    waited: u16,
    /// The waypoint before, to which it can return when it has been pushed out of sight of the next.
    passed: Option<Vec3>,
    /// The fewest waypoints that it has had left, and how often it has been stuck since.
    fewest_left: Option<usize>,
    retries: u8,
}

pub enum Advice {
    Go(Vec3),
    Skip,
    Return(Vec3),
    Stop { has_arrived: bool },
}

/// A character on its way to a waypoint.
pub struct Leg<'a> {
    pub id: EntityId,
    pub character: &'a Character,
    /// With its modifiers.
    pub speed: f32,
    pub direction: Vec3,
    pub distance: f32,
    /// How many waypoints come after this one.
    pub left: usize,
}

impl Progress {
    pub fn begin_leg(&mut self, passed: Option<Vec3>) {
        (self.closest, self.waited, self.passed) = (None, 0, passed);
    }

    /// What to do in this tick. `is_idle` says whether another character is going nowhere.
    pub fn advise(&mut self, world: &World, leg: &Leg, is_idle: impl Fn(EntityId) -> bool) -> Advice {
        if self.fewest_left.is_none_or(|fewest| leg.left < fewest) {
            (self.fewest_left, self.retries) = (Some(leg.left), 0);
        }
        if self.closest.is_none_or(|closest| leg.distance <= closest - leg.speed * HEADWAY) {
            (self.closest, self.waited) = (Some(leg.distance), 0);
        }
        self.waited = self.waited.saturating_add(1);
        if self.waited < SIDESTEP_AFTER {
            return Advice::Go(leg.direction);
        }
        let (space, radius) = (world.resource::<Space>(), leg.character.radius);
        let Some(own) = space.objects.get(leg.id) else { return Advice::Go(leg.direction) };
        if self.waited < PATIENCE {
            let steering = &leg.character.steering;
            return Advice::Go(
                space::steer(space, own, steering, SteeringMethod::Field, leg.speed, leg.direction, true).0,
            );
        }
        self.begin_leg(self.passed);
        self.retries = self.retries.saturating_add(1);
        let mut is_behind_crowd = false;
        space.objects.others_near(own.collider.center, radius * 2.0, |other| {
            let is_ahead = (other.collider.center - own.collider.center).dot(leg.direction) > 0.0;
            is_behind_crowd |= other.layer == Layer::Character && is_ahead && is_idle(other.id);
        });
        match leg.left {
            0 if leg.distance < radius * if is_behind_crowd { CROWD } else { NEAR } => {
                Advice::Stop { has_arrived: true }
            }
            _ if self.retries >= MAX_RETRIES => Advice::Stop { has_arrived: false },
            _ if leg.distance < radius * NEAR => Advice::Skip,
            _ => self.passed.map_or(Advice::Go(leg.direction), Advice::Return),
        }
    }
}
