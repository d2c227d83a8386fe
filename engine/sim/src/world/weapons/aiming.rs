//! Whom to shoot at, and where to point so as to hit them.

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{EntityId, Id, Weapon};

use super::Weapons;
use crate::space::{CollisionObject, Layer, Space, kind_of};
use crate::world::{Body, Lookup, Trigger};

/// A homing shot follows the enemy that is nearest to the aim, within this cosine of it.
const LOCK_ON: f32 = 0.9;

/// The center of a living entity, and the velocity by which to lead it.
pub fn target_motion(world: &World, id: EntityId) -> Option<(Vec3, Vec3)> {
    let body = world.carrier_body(id)?;
    // A jump is over before a shot arrives, so leading it only shoots at the sky.
    let is_walker = body.properties.offset.y > 0.0;
    Some((body.center(), if is_walker { body.velocity.reject_from_normalized(body.up()) } else { body.velocity }))
}

/// The point that `shooter` must aim at so that a shot meets a moving target, allowing for its fall.
pub fn lead(world: &World, shooter: EntityId, trigger: Trigger, (target, velocity): (Vec3, Vec3)) -> Vec3 {
    let armed = || {
        let entity = world.living(shooter)?;
        let mount = entity.get::<Weapons>()?.on(trigger)?.mount.as_ref()?;
        Some((entity.get::<Body>()?.frame().point(mount.muzzle), &*mount.weapon.definition))
    };
    let Some((muzzle, weapon)) = armed().filter(|(_, weapon)| !weapon.is_melee()) else { return target };
    let speed = weapon.projectile.speed * if weapon.charge.seconds > 0.0 { weapon.charge.speed } else { 1.0 };
    let fall = match weapon.projectile.gravity {
        0.0 => Vec3::ZERO,
        share => world.resource::<Space>().pull(muzzle.midpoint(target)) * share,
    };
    let refine = |aim: Vec3, _| {
        let seconds = muzzle.distance(aim).min(weapon.range) / speed;
        target + velocity * seconds - fall * seconds * seconds / 2.0
    };
    Some((0..2).fold(target, refine)).filter(|aim| aim.is_finite()).unwrap_or(target)
}

/// What a homing shot will follow.
pub fn lock_on(team: Option<Id>, weapon: &Weapon, muzzle: Vec3, direction: Vec3, space: &Space) -> Option<EntityId> {
    let mut best: Option<(f32, EntityId)> = None;
    space.objects.near(muzzle, weapon.range, |other| {
        let alignment = (other.collider.center - muzzle).normalize_or_zero().dot(direction);
        let is_better = alignment >= LOCK_ON && best.is_none_or(|best| (alignment, other.id) > best);
        if is_better && is_target(team, weapon, other) {
            best = Some((alignment, other.id));
        }
    });
    best.map(|(_, id)| id)
}

pub fn is_target(team: Option<Id>, weapon: &Weapon, other: &CollisionObject) -> bool {
    other.layer != Layer::Prop && other.is_enemy_of(team) && super::hurts(weapon, kind_of(other.layer))
}
