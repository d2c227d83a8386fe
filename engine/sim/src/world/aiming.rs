//! Whom to shoot at, and where to point so as to hit them.

use bevy::ecs::prelude::*;
use glam::Vec3;
use smallvec::SmallVec;
use starloom_kinds::{EntityId, Id, Weapon};

use super::{Body, Content, Controls, Lookup, Seat, Thing, Trigger, arms, behavior_of};
use crate::ThingKind;
use crate::space::{Occupant, Ray, Space};

/// A homing shot follows the enemy that is nearest to the aim, within this cosine of it.
const LOCK_ON: f32 = 0.9;
/// Targeting looks for a clear line to this many of the nearest enemies.
const MOST_SIGHTED: usize = 8;

/// The centre of a living thing, and the velocity by which to lead it.
pub fn mark(world: &World, id: EntityId) -> Option<(Vec3, Vec3)> {
    let body = world.part::<Body>(world.carrier(id))?;
    // A jump is over before a shot arrives, so leading it only shoots at the sky.
    let is_walker = body.build.center.y > 0.0;
    Some((body.center(), if is_walker { body.velocity.reject_from_normalized(body.up()) } else { body.velocity }))
}

/// The point that `shooter` must aim at so that a shot meets a moving target, allowing for its fall.
pub fn lead(world: &World, shooter: EntityId, trigger: Trigger, (target, velocity): (Vec3, Vec3)) -> Vec3 {
    let Some((muzzle, (_, weapon))) = muzzle(world, shooter).zip(arms::held(world, shooter, trigger)) else {
        return target;
    };
    let fall = world.resource::<Space>().pull(muzzle.midpoint(target)) * weapon.projectile.gravity;
    let refine = |aim: Vec3, _| {
        let seconds = muzzle.distance(aim).min(weapon.range) / weapon.projectile.speed;
        target + velocity * seconds - fall * seconds * seconds / 2.0
    };
    Some((0..2).fold(target, refine)).filter(|aim| aim.is_finite()).unwrap_or(target)
}

fn muzzle(world: &World, id: EntityId) -> Option<Vec3> {
    Some(world.part::<Body>(id)?.frame().point(world.definition(id)?.muzzle()))
}

/// In a mode with `targeting`, the nearest enemy that a character on foot can see and hurt. An empty ship is none.
pub fn target(world: &World, id: EntityId) -> Option<EntityId> {
    let space = world.resource::<Space>();
    let own = space.grid.get(id).filter(|own| own.kind == ThingKind::Character)?;
    let (_, weapon) =
        arms::held(world, id, Trigger::Main).filter(|_| world.resource::<Content>().mode.controls.targeting)?;
    let (muzzle, mut enemies) = (muzzle(world, id)?, SmallVec::<[(f32, &Occupant); 32]>::new());
    space.grid.near(muzzle, weapon.range, |other| {
        let is_parked = || {
            other.kind == ThingKind::Vehicle
                && world.part::<Seat>(other.id).is_some_and(|seat| seat.pilot.is_none())
                && behavior_of(world, other.id).is_none()
                && world.part::<Controls>(other.id).is_some_and(|controls| controls.player.is_none())
        };
        enemies.extend(
            (is_quarry(own.team, weapon, other) && !is_parked()).then(|| (muzzle.distance(other.solid.center), other)),
        );
    });
    enemies.sort_unstable_by_key(|(distance, other)| (distance.to_bits(), other.id));
    let is_in_sight = |enemy: &&Occupant| {
        space.cast(Ray::between(muzzle, enemy.solid.center), |other| other.kind == ThingKind::Prop).is_none()
    };
    enemies.into_iter().take(MOST_SIGHTED).map(|(_, enemy)| enemy).find(is_in_sight).map(|enemy| enemy.id)
}

/// What a homing shot will follow.
pub fn lock_on(shooter: &Thing, weapon: &Weapon, muzzle: Vec3, direction: Vec3, space: &Space) -> Option<EntityId> {
    let mut best: Option<(f32, EntityId)> = None;
    space.grid.near(muzzle, weapon.range, |other| {
        let alignment = (other.solid.center - muzzle).normalize_or_zero().dot(direction);
        let is_better = alignment >= LOCK_ON && best.is_none_or(|best| (alignment, other.id) > best);
        if is_better && is_quarry(shooter.team, weapon, other) {
            best = Some((alignment, other.id));
        }
    });
    best.map(|(_, id)| id)
}

fn is_quarry(team: Option<Id>, weapon: &Weapon, other: &Occupant) -> bool {
    other.kind != ThingKind::Prop && other.is_enemy_of(team) && arms::hurts(weapon, other.kind)
}
