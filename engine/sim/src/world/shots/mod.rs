//! Shots in flight. Each is a ray swept a little further every tick, not a rigid body.

mod blows;
mod flight;
mod guidance;
mod limits;

use bevy::ecs::prelude::*;
use blows::Blow;
use flight::Fate;
use glam::Vec3;
pub use guidance::Nose;
pub use limits::{MAX_HITS, MAX_SHOTS, drop_excess};
use rustc_hash::FxHashMap;
use starloom_kinds::{EntityId, Id, Weapon};

use super::arms::hurts;
use super::{Body, Busy, Content, Cues, Damage, Definition, Event, Events, Health, Roster, Thing, Trigger, Workload};
use crate::ThingKind;
use crate::space::{Occupant, Space};

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub serial: u64,
    pub weapon: Id,
    pub trigger: Trigger,
    /// The character or vehicle that it left, and which it passes through.
    pub shooter: EntityId,
    /// Who gets the credit: the shooter, or its pilot.
    pub by: EntityId,
    pub team: Option<Id>,
    /// Multiplies the weapon's damage.
    pub power: f32,
    /// What it homes on.
    pub quarry: Option<EntityId>,
    pub position: Vec3,
    pub velocity: Vec3,
    pub nose: Nose,
    pub flown: f32,
    pub age: u32,
    /// Whether its trigger has been found held in this tick. It is false between ticks.
    pub is_held: bool,
}

/// Every shot in flight, oldest first.
#[derive(Resource, Default)]
pub struct Shots {
    pub flying: Vec<Shot>,
    pub last_serial: u64,
}

impl Shots {
    pub fn launch(&mut self, shot: Shot) {
        self.last_serial += 1;
        self.flying.push(Shot { serial: self.last_serial, ..shot });
    }

    /// Keeps a trigger's held shots from bursting for one more tick, and says whether it has any.
    pub fn hold(&mut self, shooter: EntityId, trigger: Trigger, weapon: Id) -> bool {
        let is_theirs = |shot: &&mut Shot| (shot.shooter, shot.trigger, shot.weapon) == (shooter, trigger, weapon);
        self.flying.iter_mut().filter(is_theirs).map(|shot| shot.is_held = true).count() > 0
    }
}

/// Moves every shot on, and queues the damage of those that end.
pub fn fly(
    content: Res<Content>,
    space: Res<Space>,
    roster: Res<Roster>,
    mut shots: ResMut<Shots>,
    mut busy: ResMut<Busy>,
    mut events: ResMut<Events>,
    mut cues: ResMut<Cues>,
    mut workload: ResMut<Workload>,
    mut bodies: Query<&mut Body>,
    things: Query<(&Thing, &Health)>,
) {
    let find = |id: EntityId| roster.living.get(&id).and_then(|&entity| Some((entity, things.get(entity).ok()?)));
    let mut hits = FxHashMap::<Id, usize>::default();
    shots.flying.retain_mut(|shot| {
        let Some(weapon) = content.catalog.get::<Weapon>(shot.weapon) else { return false };
        let (shooter, team) = (shot.shooter, shot.team);
        let is_spared = |id: EntityId, kind: ThingKind, side: Option<Id>| {
            let is_friend = team.is_some() && side == team && !content.mode.friendly_fire;
            id == shooter || is_friend || !hurts(weapon, kind)
        };
        let blocks = |other: &Occupant| match other.kind {
            // A ship's shots clear whatever is mounted on it.
            ThingKind::Prop => !(other.is_ghost && other.team == team),
            _ => !weapon.projectile.held && !is_spared(other.id, other.kind, other.team),
        };
        let is_shielded = |planet: EntityId| {
            find(planet)
                .is_some_and(|(_, (thing, health))| health.shield > 0.0 && thing.team.is_some() && thing.team != team)
        };
        let hit = match flight::advance(shot, weapon, &space, blocks, is_shielded) {
            Fate::FliesOn => return true,
            Fate::Rebounds => {
                cues.sound(weapon.projectile.bounce_sound, shot.position);
                return true;
            }
            Fate::Ends(hit) => hit,
        };
        if hit.is_some() || weapon.blast > 0.0 {
            let direction = hit.map_or(-shot.velocity.normalize_or(Vec3::Y), |hit| hit.normal);
            cues.effect(&content.catalog, weapon.hit_effect.map(|effect| effect.id), shot.position, direction, team);
        }
        let hits = hits.entry(shot.weapon).or_default();
        if *hits >= MAX_HITS {
            workload.limited_weapons.insert(shot.weapon);
            return false;
        }
        let cause = find(shooter).and_then(|(_, (thing, _))| thing.spawner);
        for Blow { victim, share, impulse, pull } in blows::of(shot, weapon, hit, &space) {
            *hits += 1;
            let Some((entity, (thing, _))) = find(victim) else { continue };
            if let Some(mut body) = bodies.get_mut(entity).ok().filter(|body| !body.is_fixed()) {
                let impulse = impulse + pull * body.build.mass;
                body.strike(impulse, Definition::of(&content.catalog, thing).and_then(Definition::topple));
                busy.mark(victim, entity, &mut body);
            }
            if !is_spared(victim, thing.kind, thing.team) {
                let amount = (weapon.damage * shot.power * share).min(f32::MAX);
                let (by, weapon) = (Some(shot.by), Some(shot.weapon));
                events.push_for(cause, Event::Damage(Damage { entity: victim, amount, by, team, weapon }));
            }
        }
        false
    });
}
