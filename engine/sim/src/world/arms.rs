//! Pulling the trigger.

use std::f32::consts::TAU;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use rand::RngExt;
use rand_pcg::Pcg32;
use starloom_kinds::{EntityId, Id, Weapon};
use starloom_loader::Catalog;

use super::motion::orders_for;
use super::{
    Body, Busy, Content, Controls, Cues, Definition, Event, Events, Match, Roster, Seat, Shot, Shots, Thing, ticks,
};
use crate::space::Space;
use crate::{Cue, Orders, ThingKind};

/// How far a vehicle's guns swivel from its nose, in radians.
const GIMBAL: f32 = 0.35;
/// A homing shot follows the enemy that is nearest to the aim, within this cosine of it.
const LOCK_ON: f32 = 0.9;

/// The weapon in hand and when it can fire.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Arms {
    /// A place in the definition's list, so that an edit to the list changes what is held.
    pub slot: u32,
    /// A weapon from outside that list, held instead.
    pub given: Option<Id>,
    /// The tick of the last round. Readiness is worked out from it, so that an edit to `cooldown` applies at once.
    pub last_round: Option<u64>,
    /// What is left of a burst.
    pub rounds_left: u32,
}

impl Arms {
    pub fn weapon<'a>(&self, definition: Definition, catalog: &'a Catalog) -> Option<(Id, &'a Weapon)> {
        let find = |id: Id| Some((id, &**catalog.get::<Weapon>(id)?));
        let listed = definition.weapons();
        self.given.and_then(find).or_else(|| find(listed.get(self.slot as usize).or(listed.first())?.id))
    }

    /// How far from ready `weapon` is, from 1 down to 0.
    pub fn cooling(&self, weapon: &Weapon, tick: u64) -> f32 {
        let wait = ticks(if self.rounds_left > 0 { weapon.burst.interval } else { weapon.cooldown }).max(1);
        self.last_round.map_or(0.0, |last| wait.saturating_sub(tick.saturating_sub(last)) as f32 / wait as f32)
    }

    pub fn select(&mut self, slot: u32) {
        (self.slot, self.given, self.rounds_left) = (slot, None, 0);
    }
}

/// Where a thing's shots start, and which way they go under `orders`.
pub fn line_of_fire(thing: &Thing, body: &Body, definition: Definition, orders: &Orders) -> (Vec3, Vec3) {
    let muzzle = body.position + body.rotation * definition.muzzle();
    let wanted = orders.aim.and_then(|point| (point - muzzle).try_normalize()).unwrap_or(body.forward());
    (muzzle, if thing.kind == ThingKind::Vehicle { body.forward().rotate_towards(wanted, GIMBAL) } else { wanted })
}

/// The point to aim at so that a shot from `muzzle` meets a moving target, allowing for its fall.
pub fn aim_to_hit(weapon: &Weapon, muzzle: Vec3, target: Vec3, velocity: Vec3, space: &Space) -> Vec3 {
    let fall = space.pull(muzzle.midpoint(target)) * weapon.projectile.gravity;
    let refine = |aim: Vec3, _| {
        let seconds = muzzle.distance(aim).min(weapon.range) / weapon.projectile.speed;
        target + velocity * seconds - fall * seconds * seconds / 2.0
    };
    Some((0..2).fold(target, refine)).filter(|aim| aim.is_finite()).unwrap_or(target)
}

/// Fires a round from each weapon whose trigger is held, or whose burst is not over.
pub fn fire(
    content: Res<Content>,
    space: Res<Space>,
    roster: Res<Roster>,
    mut state: ResMut<Match>,
    mut busy: ResMut<Busy>,
    mut shots: ResMut<Shots>,
    mut events: ResMut<Events>,
    mut cues: ResMut<Cues>,
    mut things: Query<(&Thing, &mut Body, &mut Arms, &Seat)>,
    controls: Query<&Controls>,
) {
    for entity in busy.in_order() {
        let Ok((thing, mut body, mut arms, seat)) = things.get_mut(entity) else { continue };
        let orders = orders_for(entity, seat, &roster, &controls);
        if !orders.fire && arms.rounds_left == 0 {
            continue;
        }
        let Some(definition) = Definition::of(&content.catalog, thing) else { continue };
        let Some((weapon_id, weapon)) = arms.weapon(definition, &content.catalog).filter(|_| seat.aboard.is_none())
        else {
            arms.rounds_left = 0;
            continue;
        };
        if arms.cooling(weapon, state.tick) > 0.0 {
            continue;
        }
        arms.rounds_left = if arms.rounds_left > 0 { arms.rounds_left } else { weapon.burst.count }.saturating_sub(1);
        arms.last_round = Some(state.tick);

        let (muzzle, direction) = line_of_fire(thing, &body, definition, &orders);
        let quarry =
            (weapon.projectile.homing > 0.0).then(|| lock_on(thing, muzzle, direction, weapon.range, &space)).flatten();
        for _ in 0..weapon.pellets {
            let velocity =
                scattered(direction, weapon.spread.to_radians(), &mut state.random) * weapon.projectile.speed;
            let (shooter, by) = (thing.id, seat.pilot.unwrap_or(thing.id));
            shots.launch(Shot {
                serial: 0,
                weapon: weapon_id,
                shooter,
                by,
                team: thing.team,
                quarry,
                position: muzzle,
                velocity,
                flown: 0.0,
                age: 0,
            });
        }
        body.push(-direction * weapon.recoil);
        events.push(Event::Fired { entity: thing.id, weapon: weapon_id });
        cues.push(Cue::Fired { by: thing.id, weapon: weapon_id, position: muzzle, direction });
        cues.sound(weapon.sound, muzzle);
    }
}

/// A direction drawn evenly from the disc within `spread` radians of `direction`.
fn scattered(direction: Vec3, spread: f32, random: &mut Pcg32) -> Vec3 {
    let axis = Quat::from_axis_angle(direction, random.random::<f32>() * TAU) * direction.any_orthonormal_vector();
    Quat::from_axis_angle(axis.normalize(), spread * random.random::<f32>().sqrt()) * direction
}

fn lock_on(shooter: &Thing, muzzle: Vec3, direction: Vec3, range: f32, space: &Space) -> Option<EntityId> {
    let mut best: Option<(f32, EntityId)> = None;
    space.grid.near(muzzle, range, |other| {
        let alignment = (other.solid.center - muzzle).normalize_or_zero().dot(direction);
        let is_quarry = other.kind != ThingKind::Prop && shooter.is_enemy_of(other.team) && alignment >= LOCK_ON;
        if is_quarry && best.is_none_or(|best| (alignment, other.id) > best) {
            best = Some((alignment, other.id));
        }
    });
    best.map(|(_, id)| id)
}
