//! Shots in flight. Each is a ray swept a little further every tick, not a rigid body.

mod flight;
mod guidance;
mod hits;
mod limits;

use bevy::ecs::prelude::*;
use flight::Flight;
use glam::Vec3;
use hits::Impact;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id, Weapon};

use super::renames::rename;
use super::weapons::hurts;
use super::{
    ActiveSet, Body, Content, Cues, Damage, EntityIndex, Event, Events, Health, Identity, MAX_COUNTER, Trigger,
    Workload,
};
use crate::EntityKind;
use crate::registry::{SimBuilder, Step};
use crate::space::{CollisionObject, Layer, Space, kind_of};

pub use guidance::MissileNose;
pub use limits::{MAX_HITS, MAX_SHOTS};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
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
    pub target: Option<EntityId>,
    pub position: Vec3,
    pub velocity: Vec3,
    pub nose: MissileNose,
    pub flown: f32,
    pub age: u32,
    /// Whether its trigger has been found held in this tick. It is false between ticks.
    #[serde(skip)]
    pub is_held: bool,
}

/// Every shot in flight, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
#[serde(default)]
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

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Shots>("shots");
    sim.on_reload(|world, catalog| {
        world.resource_mut::<Shots>().flying.iter_mut().for_each(|shot| rename(catalog, "weapon", &mut shot.weapon));
    });
    sim.on_load(|world| {
        let mut shots = world.resource_mut::<Shots>();
        shots.last_serial = shots.last_serial.min(MAX_COUNTER);
        shots
            .flying
            .retain(|shot| shot.position.is_finite() && shot.flown >= 0.0 && shot.nose.rotation.is_normalized());
        Ok(())
    });
    sim.system(Step::Shots, (limits::drop_excess, fly));
}

/// Moves every shot on, and queues the damage of those that end.
fn fly(
    content: Res<Content>,
    space: Res<Space>,
    index: Res<EntityIndex>,
    mut shots: ResMut<Shots>,
    mut active: ResMut<ActiveSet>,
    mut events: ResMut<Events>,
    mut cues: ResMut<Cues>,
    mut workload: ResMut<Workload>,
    mut bodies: Query<&mut Body>,
    entities: Query<(&Identity, Option<&Health>)>,
    mut commands: Commands,
) {
    let find = |id: EntityId| index.living.get(&id).and_then(|&entity| Some((entity, entities.get(entity).ok()?)));
    let mut hit_counts = FxHashMap::<Id, usize>::default();
    shots.flying.retain_mut(|shot| {
        let Some(weapon) = content.catalog.get::<Weapon>(shot.weapon) else { return false };
        let (shooter, team) = (shot.shooter, shot.team);
        let is_spared = |id: EntityId, kind: EntityKind, side: Option<Id>| {
            let is_friend = team.is_some() && side == team && !content.mode.friendly_fire;
            id == shooter || is_friend || !hurts(weapon, kind)
        };
        let blocks = |other: &CollisionObject| match other.layer {
            // A ship's shots clear whatever is mounted on it.
            Layer::Prop => !(other.is_ghost && other.team == team),
            _ => !weapon.projectile.held && !is_spared(other.id, kind_of(other.layer), other.team),
        };
        let is_shielded = |planet: EntityId| {
            find(planet).is_some_and(|(_, (identity, health))| {
                health.is_some_and(|health| health.shield > 0.0) && identity.team.is_some() && identity.team != team
            })
        };
        let hit = match flight::advance(shot, weapon, &space, blocks, is_shielded) {
            Flight::Continues => return true,
            Flight::Bounces => {
                cues.sound(weapon.projectile.bounce_sound, shot.position);
                return true;
            }
            Flight::Ends(hit) => hit,
        };
        if hit.is_some() || weapon.blast > 0.0 {
            let direction = hit.map_or(-shot.velocity.normalize_or(Vec3::Y), |hit| hit.normal);
            cues.effect(&content.catalog, weapon.hit_effect.map(|effect| effect.id), shot.position, direction, team);
        }
        let hit_count = hit_counts.entry(shot.weapon).or_default();
        if *hit_count >= MAX_HITS {
            workload.limited_weapons.insert(shot.weapon);
            return false;
        }
        let cause = find(shooter).and_then(|(_, (identity, _))| identity.spawner);
        for Impact { victim, share, impulse, pull } in hits::of(shot, weapon, hit, &space) {
            *hit_count += 1;
            let Some((entity, (identity, _))) = find(victim) else { continue };
            if let Some(mut body) = bodies.get_mut(entity).ok().filter(|body| !body.is_fixed()) {
                let impulse = impulse + pull * body.properties.mass;
                if impulse != Vec3::ZERO {
                    commands.queue(move |world: &mut World| crate::world::apply_impulse(world, victim, impulse));
                }
                active.mark(victim, entity, &mut body);
            }
            if !is_spared(victim, identity.kind, identity.team) {
                let amount = (weapon.damage * shot.power * share).min(f32::MAX);
                let (by, weapon) = (Some(shot.by), Some(shot.weapon));
                events.push_for(cause, Event::Damage(Damage { entity: victim, amount, by, team, weapon }));
            }
        }
        false
    });
}
