//! Pulling the triggers.

use std::f32::consts::TAU;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use rand::RngExt;
use rand_pcg::Pcg32;
use starloom_kinds::{EntityId, Id, Target, Weapon};
use starloom_loader::Catalog;

use super::motion::orders_for;
use super::shots::Nose;
use super::{
    Body, Busy, Content, Controls, Cues, Definition, Event, Events, Extras, Factors, Lookup, Match, Roster, Seat, Shot,
    Shots, Thing, aiming, ticks,
};
use crate::space::Space;
use crate::{Cue, Orders, ThingKind};

/// How far a vehicle's guns swivel from its nose, in radians.
const GIMBAL: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    Main,
    Secondary,
}

impl Trigger {
    pub fn is_held(self, orders: &Orders) -> bool {
        if self == Self::Main { orders.fire } else { orders.fire_secondary }
    }
}

/// The weapon on one trigger, and when it can fire. The second trigger's is among a thing's [`Extras`].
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
    fn weapon<'a>(&self, definition: Definition, trigger: Trigger, catalog: &'a Catalog) -> Option<(Id, &'a Weapon)> {
        let find = |id: Id| Some((id, &**catalog.get::<Weapon>(id)?));
        let listed = definition.weapons(trigger);
        self.given.and_then(find).or_else(|| find(listed.get(self.slot as usize).or(listed.first())?.id))
    }

    /// How far from ready `weapon` is, from 1 down to 0.
    fn cooling(&self, weapon: &Weapon, fire_rate: f32, tick: u64) -> f32 {
        let wait = ticks(if self.rounds_left > 0 { weapon.burst.interval } else { weapon.cooldown } / fire_rate).max(1);
        self.last_round.map_or(0.0, |last| wait.saturating_sub(tick.saturating_sub(last)) as f32 / wait as f32)
    }

    pub fn select(&mut self, slot: u32) {
        (self.slot, self.given, self.rounds_left) = (slot, None, 0);
    }
}

fn arms_of(world: &World, id: EntityId, trigger: Trigger) -> Option<&Arms> {
    if trigger == Trigger::Main { world.part(id) } else { world.part::<Extras>(id).map(|extras| &extras.secondary) }
}

/// The weapon on one of a living thing's triggers.
pub fn held(world: &World, id: EntityId, trigger: Trigger) -> Option<(Id, &Weapon)> {
    arms_of(world, id, trigger)?.weapon(world.definition(id)?, trigger, &world.resource::<Content>().catalog)
}

/// That weapon's id, and how far from ready it is.
pub fn readiness(world: &World, id: EntityId, trigger: Trigger) -> Option<(Id, f32)> {
    let (weapon_id, weapon) = held(world, id, trigger)?;
    let crew = [Some(id), world.part::<Seat>(id)?.pilot].into_iter().flatten();
    let fire_rate = crew.filter_map(|id| world.part::<Extras>(id)).map(|extras| extras.factors.fire_rate).product();
    Some((weapon_id, arms_of(world, id, trigger)?.cooling(weapon, fire_rate, world.resource::<Match>().tick)))
}

pub fn hurts(weapon: &Weapon, kind: ThingKind) -> bool {
    weapon.hurts.contains(&match kind {
        ThingKind::Character => Target::Character,
        ThingKind::Vehicle => Target::Vehicle,
        ThingKind::Prop => Target::Prop,
        ThingKind::Planet => Target::Planet,
    })
}

/// Where a thing's shots start, and which way they go under `orders`.
pub fn line_of_fire(thing: &Thing, body: &Body, definition: Definition, orders: &Orders) -> (Vec3, Vec3) {
    let muzzle = body.frame().point(definition.muzzle());
    let wanted = orders.aim.and_then(|point| (point - muzzle).try_normalize()).unwrap_or(body.forward());
    (muzzle, if thing.kind == ThingKind::Vehicle { body.forward().rotate_towards(wanted, GIMBAL) } else { wanted })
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
    mut extras: Query<&mut Extras>,
    controls: Query<&Controls>,
) {
    for entity in busy.in_order() {
        let Ok((thing, mut body, mut main, seat)) = things.get_mut(entity) else { continue };
        let orders = orders_for(entity, seat, &roster, &controls);
        let pilot = seat.pilot.and_then(|pilot| extras.get(*roster.living.get(&pilot)?).ok());
        let skill = pilot.map_or(Factors::ONE, |pilot| pilot.factors);
        let Ok(mut extras) = extras.get_mut(entity) else { continue };
        for trigger in [Trigger::Main, Trigger::Secondary] {
            let rounds_left = if trigger == Trigger::Main { main.rounds_left } else { extras.secondary.rounds_left };
            if !trigger.is_held(&orders) && rounds_left == 0 {
                continue;
            }
            let Some(definition) = Definition::of(&content.catalog, thing) else { continue };
            let factors = extras.factors.times(&skill);
            let arms = if trigger == Trigger::Main { &mut *main } else { &mut extras.edit().secondary };
            let is_able = seat.aboard.is_none() && body.down == 0 && factors.fire_rate > 0.0;
            let Some((weapon_id, weapon)) = arms.weapon(definition, trigger, &content.catalog).filter(|_| is_able)
            else {
                arms.rounds_left = 0;
                continue;
            };
            // The wait after a held shot starts when it is let go.
            let is_holding =
                weapon.projectile.held && trigger.is_held(&orders) && shots.hold(thing.id, trigger, weapon_id);
            if is_holding && arms.rounds_left == 0 {
                arms.last_round = Some(state.tick);
            }
            if arms.cooling(weapon, factors.fire_rate, state.tick) > 0.0 {
                continue;
            }
            let rounds = if arms.rounds_left > 0 { arms.rounds_left } else { weapon.burst.count };
            (arms.rounds_left, arms.last_round) = (rounds.saturating_sub(1), Some(state.tick));

            let (muzzle, direction) = line_of_fire(thing, &body, definition, &orders);
            let is_homing = weapon.projectile.homing > 0.0;
            let quarry = is_homing.then(|| aiming::lock_on(thing, weapon, muzzle, direction, &space)).flatten();
            for _ in 0..weapon.pellets {
                let direction = scattered(direction, weapon.spread.to_radians(), &mut state.random);
                shots.launch(Shot {
                    serial: 0,
                    weapon: weapon_id,
                    trigger,
                    shooter: thing.id,
                    by: seat.pilot.unwrap_or(thing.id),
                    team: thing.team,
                    power: factors.damage,
                    quarry,
                    position: muzzle,
                    velocity: direction * weapon.projectile.speed,
                    nose: Nose::along(direction),
                    flown: 0.0,
                    age: 0,
                    is_held: true,
                });
            }
            body.push(-direction * weapon.recoil);
            events.push_for(thing.spawner, Event::Fired { entity: thing.id, weapon: weapon_id });
            cues.push(Cue::Fired { by: thing.id, weapon: weapon_id, position: muzzle, direction });
            cues.sound(weapon.sound, muzzle);
        }
    }
}

/// A direction drawn evenly from the disc within `spread` radians of `direction`.
fn scattered(direction: Vec3, spread: f32, random: &mut Pcg32) -> Vec3 {
    let axis = Quat::from_axis_angle(direction, random.random::<f32>() * TAU) * direction.any_orthonormal_vector();
    Quat::from_axis_angle(axis.normalize(), spread * random.random::<f32>().sqrt()) * direction
}
