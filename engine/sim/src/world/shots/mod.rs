//! Shots in flight. Each is a ray swept a little further every tick, not a rigid body.

mod flight;
mod guidance;
mod hits;
mod launch;
mod limits;
mod melee;

use std::sync::Arc;

use bevy::ecs::prelude::*;
use flight::Flight;
use glam::Vec3;
use hits::Impact;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use starloom_kinds::{EntityId, Id, Weapon};
use starloom_loader::Catalog;

use super::attachments::AttachedTo;
use super::carrying::Carried;
use super::modifiers::PathFactors;
use super::renames::rename;
use super::weapons::{ModifiedWeapon, hurts};
use super::{
    ActiveSet, Body, Content, Cues, Damage, EntityIndex, Event, Events, Health, Identity, MAX_COUNTER, Trigger,
    Workload,
};
use crate::EntityKind;
use crate::registry::{SimBuilder, Step};
use crate::space::{CollisionObject, Hit, Layer, Space, kind_of};

pub use guidance::MissileNose;
pub use launch::{Round, shoot};
pub use limits::{MAX_HITS, MAX_SHOTS};

/// A swing is a shot too, which ends in the tick in which it first moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub serial: u64,
    pub weapon: Id,
    /// What its shooter's modifiers did to the weapon when it was fired.
    #[serde(default)]
    pub factors: Option<Arc<PathFactors>>,
    /// The weapon, as those modify it, unless it is absent.
    #[serde(skip)]
    pub definition: Option<Arc<Weapon>>,
    pub trigger: Trigger,
    /// The character or vehicle that it left, and which it passes through.
    pub shooter: Option<EntityId>,
    /// Who gets the credit: the shooter, or its pilot.
    pub by: Option<EntityId>,
    pub team: Option<Id>,
    /// The pack that pays for its events.
    #[serde(default)]
    pub cause: Option<Id>,
    /// Multiplies the weapon's damage.
    pub power: f32,
    #[serde(default)]
    pub charge: Option<f32>,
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
        let is_theirs =
            |shot: &&mut Shot| (shot.shooter, shot.trigger, shot.weapon) == (Some(shooter), trigger, weapon);
        self.flying.iter_mut().filter(is_theirs).map(|shot| shot.is_held = true).count() > 0
    }
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Shots>("shots");
    sim.on_reload(look_up_weapons);
    sim.on_load(|world| {
        let mut shots = world.resource_mut::<Shots>();
        shots.last_serial = shots.last_serial.min(MAX_COUNTER);
        shots
            .flying
            .retain(|shot| shot.position.is_finite() && shot.flown >= 0.0 && shot.nose.rotation.is_normalized());
        Ok(())
    });
    sim.system(Step::Shots, (limits::drop_excess, fly));
    sim.api.event(
        "hit",
        "weapon: string, attacker: Entity?, team: string?, entity: Entity?, position: vector, normal: vector, charge: number?",
        "A shot or a swing has ended on `entity`, hurt or not, before any `damage`. Ground and scenery count as their \
         planet. A shot with a `blast` that bursts by its fuse, its range or its release has no `entity`.",
    );
    launch::declare(sim);
}

fn look_up_weapons(world: &mut World, catalog: &Catalog) {
    let mut flying = std::mem::take(&mut world.resource_mut::<Shots>().flying);
    // Shots of one weapon tend to follow each other, and a modified copy is dear to make.
    let mut last: Option<ModifiedWeapon> = None;
    for shot in &mut flying {
        rename(catalog, "weapon", &mut shot.weapon);
        last = last.filter(|last| last.id == shot.weapon && last.factors == shot.factors);
        last = last.or_else(|| ModifiedWeapon::find(world, shot.weapon, shot.factors.clone()));
        shot.definition = last.as_ref().map(|last| last.definition.clone());
    }
    world.resource_mut::<Shots>().flying = flying;
}

/// Moves every shot on, and queues the events of those that end.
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
    parents: Query<&AttachedTo, With<Carried>>,
    mut commands: Commands,
) {
    let find = |id: EntityId| index.living.get(&id).and_then(|&entity| Some((entity, entities.get(entity).ok()?)));
    let mut hit_counts = FxHashMap::<Id, usize>::default();
    shots.flying.retain_mut(|shot| {
        let Some(weapon) = &shot.definition.clone() else { return false };
        let (shooter, team) = (shot.shooter, shot.team);
        let is_spared = |id: EntityId, kind: EntityKind, side: Option<Id>| {
            let is_friend = team.is_some() && side == team && !content.mode.friendly_fire;
            Some(id) == shooter || is_friend || !hurts(weapon, kind)
        };
        let parent = |&id: &EntityId| Some(parents.get(find(id)?.0).ok()?.0);
        let is_carried = |id| std::iter::successors(parent(&id), parent).any(|above| Some(above) == shooter);
        let blocks = |other: &CollisionObject| match other.layer {
            _ if other.is_ghost && is_carried(other.id) => false,
            // A ship's shots clear whatever is mounted on it.
            Layer::Prop => Some(other.id) != shooter && !(other.is_ghost && other.team == team),
            _ => !weapon.projectile.held && !is_spared(other.id, kind_of(other.layer), other.team),
        };
        let is_shielded = |planet: EntityId| {
            find(planet).is_some_and(|(_, (identity, health))| {
                health.is_some_and(|health| health.shield > 0.0) && identity.team.is_some() && identity.team != team
            })
        };
        let hit_count = hit_counts.get(&shot.weapon).copied().unwrap_or(0);
        let ends: SmallVec<[Option<Hit>; 4]> = if weapon.is_melee() {
            let can_be_hurt = |id| find(id).is_some_and(|(_, (_, health))| health.is_some());
            let is_victim = |other: &CollisionObject| blocks(other) && (!other.is_fixed() || can_be_hurt(other.id));
            let is_cover = |other: &CollisionObject| other.layer == Layer::Prop && blocks(other);
            let direction = shot.nose.rotation * Vec3::Z;
            let hidden = hit_counts.entry(shot.weapon).or_default();
            match hit_count {
                MAX_HITS.. => smallvec![None],
                _ => melee::sweep(shot.position, direction, &weapon.melee, &space, hidden, is_victim, is_cover)
                    .into_iter()
                    .map(Some)
                    .collect(),
            }
        } else {
            match flight::advance(shot, weapon, &space, blocks, is_shielded) {
                Flight::Continues => return true,
                Flight::Bounces => {
                    cues.sound(weapon.projectile.bounce_sound, shot.position);
                    return true;
                }
                Flight::Ends(None) if weapon.blast == 0.0 => return false,
                Flight::Ends(hit) => smallvec![hit],
            }
        };
        if hit_count >= MAX_HITS {
            workload.limited_weapons.insert(shot.weapon);
            return false;
        }
        for hit in ends {
            announce(shot, weapon, hit, &content.catalog, &mut events, &mut cues);
            for Impact { victim, share, impulse, pull } in hits::of(shot, weapon, hit, &space) {
                *hit_counts.entry(shot.weapon).or_default() += 1;
                let Some((entity, (identity, _))) = find(victim) else { continue };
                if let Some(mut body) = bodies.get_mut(entity).ok().filter(|body| !body.is_fixed()) {
                    let impulse = impulse + pull * body.properties.mass;
                    if impulse != Vec3::ZERO {
                        commands.queue(move |world: &mut World| crate::world::apply_impulse(world, victim, impulse));
                    }
                    active.mark(victim, entity, &mut body);
                }
                if !is_spared(victim, identity.kind, identity.team) {
                    let damage = Damage::new(victim, (weapon.damage * shot.power * share).min(f32::MAX));
                    events.push_for(
                        shot.cause,
                        Event::Damage(Damage { by: shot.by, team, weapon: Some(shot.weapon), ..damage }),
                    );
                }
            }
        }
        false
    });
}

/// Tells scripts and the window where a shot has ended.
fn announce(shot: &Shot, weapon: &Weapon, hit: Option<Hit>, catalog: &Catalog, events: &mut Events, cues: &mut Cues) {
    let position = hit.map_or(shot.position, |hit| hit.position);
    let normal = hit.map_or(-shot.velocity.normalize_or(Vec3::Y), |hit| hit.normal);
    cues.effect(catalog, weapon.hit_effect.map(|effect| effect.id), position, normal, shot.team);
    let &Shot { weapon, by, team, charge, .. } = shot;
    let event = Event::notice("hit", move |event| {
        let event = event.with("weapon", weapon).with("attacker", by).with("team", team).with("charge", charge);
        event.with("entity", hit.map(|hit| hit.entity)).with("position", position).with("normal", normal)
    });
    events.push_for(shot.cause, event);
}
