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
const MAX_CROWD: f32 = 24.0;
/// A loose crowd reaches this many radii from its middle, times the root of its number.
const SPREAD: f32 = 1.8;
/// It gives up after running out of patience this many times on one leg.
const MAX_RETRIES: u8 = 12;

/// How a walker is getting on with its next waypoint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The nearest that it has been, and the ticks since.
    closest: Option<f32>,
    waited: u16,
    /// The fewest waypoints that it has had left, and how often it has been stuck since.
    fewest_left: Option<usize>,
    retries: u8,
}

pub enum Advice {
    Go(Vec3),
    Skip,
    /// It may have been pushed out of sight of the waypoint, or something has been put in its way.
    Detour,
    Stop {
        has_arrived: bool,
    },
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
    pub fn begin_leg(&mut self) {
        (self.closest, self.waited) = (None, 0);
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
        if leg.left == 0 && leg.distance < radius * MAX_CROWD {
            let (end, mut crowd) = (own.collider.center + leg.direction * leg.distance, 0_u16);
            space.objects.others_near(end, leg.distance, |other| {
                let is_nearer = other.collider.center.distance(end) < leg.distance;
                crowd =
                    crowd.saturating_add(u16::from(other.layer == Layer::Character && is_nearer && is_idle(other.id)));
            });
            if leg.distance < radius * (2.0 + SPREAD * f32::from(crowd).sqrt()) {
                return Advice::Stop { has_arrived: true };
            }
        }
        if self.waited < PATIENCE {
            let steering = &leg.character.steering;
            return Advice::Go(
                space::steer(space, own, steering, SteeringMethod::Field, leg.speed, leg.direction, true).0,
            );
        }
        self.retries = self.retries.saturating_add(1);
        match self.retries {
            MAX_RETRIES.. => Advice::Stop { has_arrived: false },
            _ if leg.left > 0 && leg.distance < radius * NEAR => Advice::Skip,
            _ => Advice::Detour,
        }
    }
}
