//! Shots in flight. Each is a ray swept a little further every tick, not a rigid body.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Id, Weapon};

use super::{Body, Busy, Content, Cues, DT, Damage, Event, Events, Roster};
use crate::space::{Hit, Occupant, Ray, Space};
use crate::{TICKS_PER_SECOND, ThingKind};

/// A shot too slow to reach its range ends after this many ticks.
const LONGEST_FLIGHT: u32 = 60 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub serial: u64,
    pub weapon: Id,
    /// The character or vehicle that it left, and which it passes through.
    pub shooter: EntityId,
    /// Who gets the credit: the shooter, or its pilot.
    pub by: EntityId,
    pub team: Option<Id>,
    /// What it homes on.
    pub quarry: Option<EntityId>,
    pub position: Vec3,
    pub velocity: Vec3,
    pub flown: f32,
    pub age: u32,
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
    mut bodies: Query<&mut Body>,
) {
    shots.flying.retain_mut(|shot| {
        let Some(weapon) = content.catalog.get::<Weapon>(shot.weapon) else { return false };
        let (shooter, team) = (shot.shooter, shot.team);
        let is_spared = |other: &Occupant| {
            let is_friend = team.is_some() && other.team == team && !content.mode.friendly_fire;
            other.id == shooter || is_friend
        };
        let hit = advance(shot, weapon, &space, |other| other.kind == ThingKind::Prop || !is_spared(other));
        if hit.is_none() && shot.flown < weapon.range && shot.age < LONGEST_FLIGHT {
            return true;
        }
        if hit.is_some() || weapon.blast > 0.0 {
            let direction = hit.map_or(-shot.velocity.normalize_or(Vec3::Y), |hit| hit.normal);
            cues.effect(&content.catalog, weapon.hit_effect.map(|effect| effect.id), shot.position, direction, team);
        }
        for Blow { victim, share, direction } in blows(shot, weapon, hit, &space) {
            let Some(&entity) = roster.living.get(&victim.id) else { continue };
            if let Ok(mut body) = bodies.get_mut(entity) {
                body.push(direction * weapon.knockback * share);
                busy.mark(victim.id, entity, &mut body);
            }
            if !is_spared(victim) {
                let (by, weapon, amount) = (Some(shot.by), Some(shot.weapon), weapon.damage * share);
                events.push(Event::Damage(Damage { entity: victim.id, amount, by, team, weapon }));
            }
        }
        false
    });
}

fn advance(shot: &mut Shot, weapon: &Weapon, space: &Space, blocks: impl Fn(&Occupant) -> bool) -> Option<Hit> {
    let projectile = &weapon.projectile;
    if projectile.gravity != 0.0 {
        shot.velocity += space.pull(shot.position) * projectile.gravity * DT;
    }
    if let Some(quarry) = shot.quarry.and_then(|quarry| space.grid.get(quarry)) {
        shot.velocity =
            shot.velocity.rotate_towards(quarry.solid.center - shot.position, projectile.homing.to_radians() * DT);
    }
    shot.age += 1;
    let Some(direction) = shot.velocity.try_normalize() else {
        shot.age = LONGEST_FLIGHT;
        return None;
    };
    let length = (shot.velocity.length() * DT).min(weapon.range - shot.flown).max(0.0);
    let hit = space.cast(Ray { origin: shot.position, direction, length, thickness: projectile.radius }, blocks);
    shot.position = hit.map_or(shot.position + direction * length, |hit| hit.position);
    shot.flown = if length == weapon.range - shot.flown { weapon.range } else { shot.flown + length };
    hit
}

/// What the end of a shot does to one thing.
struct Blow<'a> {
    victim: &'a Occupant,
    /// The fraction of the weapon's damage and knockback.
    share: f32,
    direction: Vec3,
}

fn blows<'a>(shot: &Shot, weapon: &Weapon, hit: Option<Hit>, space: &'a Space) -> SmallVec<[Blow<'a>; 8]> {
    let struck = hit.and_then(|hit| space.grid.get(hit.entity));
    let direction = shot.velocity.normalize_or_zero();
    let mut blows: SmallVec<[Blow; 8]> =
        struck.map(|victim| Blow { victim, share: 1.0, direction }).into_iter().collect();
    if weapon.blast > 0.0 {
        space.grid.near(shot.position, weapon.blast, |victim| {
            let nearest = victim.solid.nearest(shot.position);
            let share = nearest.map_or(0.0, |point| 1.0 - point.distance(shot.position) / weapon.blast);
            if share > 0.0 && struck.is_none_or(|struck| struck.id != victim.id) {
                blows.push(Blow {
                    victim,
                    share,
                    direction: (victim.solid.center - shot.position).normalize_or(direction),
                });
            }
        });
        blows.sort_unstable_by_key(|blow| blow.victim.id);
    }
    blows
}
