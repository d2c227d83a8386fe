//! The state that few things have. It is boxed, so that a crowd does not pay for it.

use std::collections::BTreeMap;
use std::ops::Deref;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use starloom_kinds::{ColliderShape, EntityId, Id, Track};

use super::placed::Placing;
use super::{Arms, Body, Content, Definition, Health, Lookup};

/// However many modifiers a thing has, together they multiply by no more than this.
pub const GREATEST_FACTOR: f32 = 1e6;

#[derive(Component, Clone, Debug, Default)]
pub struct Extras(Option<Box<Rare>>);

#[derive(Clone, Debug)]
pub struct Rare {
    /// By the pack that set them, and its key.
    pub modifiers: BTreeMap<(Id, String), Factors>,
    /// The product of the modifiers of the packs that are present.
    pub factors: Factors,
    pub secondary: Arms,
    pub hook: Option<Hook>,
    /// The pose's name, and the tick at which it ends.
    pub pose: Option<(Id, u64)>,
    /// Where a turret rests, or the origin of the track that it follows.
    pub home: Option<Frame>,
    /// What a script has chosen in place of the definition's track; `Some(None)` is to stand still.
    pub chosen_track: Option<Option<Id>>,
    /// The track that it follows.
    pub track: Option<Id>,
    pub progress: f64,
    pub parent: Option<EntityId>,
    /// Each mount's thing, and what it last asked for.
    pub mounts: BTreeMap<String, (EntityId, Placing)>,
    /// What was in its trigger after the last tick, in order of id. It is `None` for what has no trigger.
    pub inside: Option<Vec<EntityId>>,
}

static PLAIN: Rare = Rare {
    modifiers: BTreeMap::new(),
    factors: Factors::ONE,
    secondary: Arms { slot: 0, given: None, last_round: None, rounds_left: 0 },
    hook: None,
    pose: None,
    home: None,
    chosen_track: None,
    track: None,
    progress: 0.0,
    parent: None,
    mounts: BTreeMap::new(),
    inside: None,
};

impl Deref for Extras {
    type Target = Rare;

    fn deref(&self) -> &Rare {
        self.0.as_deref().unwrap_or(&PLAIN)
    }
}

impl Extras {
    pub fn edit(&mut self) -> &mut Rare {
        self.0.get_or_insert_with(|| Box::new(PLAIN.clone()))
    }

    /// Whether there is work to do for it in every tick.
    pub fn is_restless(&self) -> bool {
        self.track.is_some() || self.inside.is_some() || self.hook.is_some() || self.secondary.rounds_left > 0
    }

    pub fn pose_at(&self, tick: u64) -> Option<Id> {
        self.pose.filter(|&(_, end)| tick < end).map(|(name, _)| name)
    }
}

/// Multipliers of what a definition says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    pub health: f32,
    pub shield: f32,
    pub speed: f32,
    pub damage: f32,
    pub fire_rate: f32,
}

impl Factors {
    pub const ONE: Self = Self { health: 1.0, shield: 1.0, speed: 1.0, damage: 1.0, fire_rate: 1.0 };

    pub fn times(self, other: &Self) -> Self {
        let product = |one: f32, other: f32| (one * other).min(GREATEST_FACTOR);
        Self {
            // With no health at all, a thing could not be hurt.
            health: product(self.health, other.health).max(GREATEST_FACTOR.recip()),
            shield: product(self.shield, other.shield),
            speed: product(self.speed, other.speed),
            damage: product(self.damage, other.damage),
            fire_rate: product(self.fire_rate, other.fire_rate),
        }
    }
}

/// Where a grappling hook has caught, in the frame of the solid that it caught.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub anchor: EntityId,
    pub offset: Vec3,
}

/// A place, and a way of facing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Frame {
    /// Takes a point in this frame to the world.
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Takes a frame in this frame to the world.
    pub fn frame(self, position: Vec3, rotation: Quat) -> Self {
        Self { position: self.point(position), rotation: (self.rotation * rotation).normalize() }
    }
}

/// Brings a thing's maxima, trigger and track into line with its definition and its modifiers.
pub fn fit(world: &mut World, id: EntityId) {
    let catalog = world.resource::<Content>().catalog.clone();
    let Some(definition) = world.part(id).and_then(|thing| Definition::of(&catalog, thing)) else { return };
    let Some((frame, is_fixed)) = world.part::<Body>(id).map(|body| (body.frame(), body.is_fixed())) else { return };
    let Some(extras) = world.part_mut::<Extras>(id) else { return };

    let has_trigger = definition.trigger().is_some_and(|trigger| trigger.shape != ColliderShape::None);
    let track = extras.chosen_track.unwrap_or(definition.track());
    let track = track.filter(|&track| is_fixed && catalog.get::<Track>(track).is_some());
    let has_home = track.is_some() || definition.is_turret();
    if extras.0.is_some() || has_trigger || has_home {
        let rare = extras.edit();
        let in_force = rare.modifiers.iter().filter(|((pack, _), _)| catalog.pack(pack).is_some());
        rare.factors = in_force.fold(Factors::ONE, |product, (_, factors)| product.times(factors));
        rare.inside = has_trigger.then(|| rare.inside.take().unwrap_or_default());
        // A track that has only gone with its pack keeps its origin, and is taken up again where it was left.
        let keeps_home = has_home || (rare.home.is_some() && rare.chosen_track.flatten().is_some());
        (rare.track, rare.home) = (track, keeps_home.then(|| rare.home.unwrap_or(frame)));
    }
    let (factors, is_restless) = (extras.factors, extras.is_restless());
    if let Some(health) = world.part_mut::<Health>(id) {
        health.fit(definition, factors);
    }
    if is_restless {
        world.rouse(id);
    }
}

/// Changes a living thing's extras, and whatever follows from them.
pub fn change(world: &mut World, id: EntityId, change: impl FnOnce(&mut Rare)) {
    if let Some(extras) = world.part_mut::<Extras>(id) {
        change(extras.edit());
        fit(world, id);
    }
}
