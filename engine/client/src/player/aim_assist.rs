//! Aim assist. The enemy that is marked is the mode's choice on foot, and for a pilot the one nearest to the crosshair.

use bevy::prelude::*;
use starloom_kinds::{EntityId, Flight, Target, Weapon};
use starloom_protocol::{EntityKind, EntityView};
use starloom_render::MatchView;

use crate::camera::Rig;
use crate::input::ControlMode;
use crate::session::{Collision, LocalPlayerView};

/// Radians from the crosshair within which a pilot's enemy is marked.
const NOTICED: f32 = 0.35;
/// Radians within which the guns are laid on it. Keys steer less finely than a mouse.
const LOCKED_BY_MOUSE: f32 = 0.03;
const LOCKED_BY_KEYS: f32 = 0.09;

/// The marked enemy, if there is one.
#[derive(Resource, Default, Deref)]
pub struct AimAssist(Option<AimTarget>);

#[derive(Clone, Copy)]
pub struct AimTarget {
    pub id: EntityId,
    /// Where a shot must go to meet it.
    pub point: Vec3,
    /// Whether shots go there, and not to the crosshair.
    pub is_locked: bool,
}

pub fn mark(
    (match_view, player_view, rig): (Res<MatchView>, Res<LocalPlayerView>, Res<Rig>),
    collision: Res<Collision>,
    mut aim_assist: ResMut<AimAssist>,
) {
    aim_assist.0 = match ControlMode::of(&match_view) {
        ControlMode::Watching => None,
        ControlMode::Walking(_) => {
            player_view.player.target.map(|(id, point)| AimTarget { id, point, is_locked: true })
        }
        control_mode => {
            let lock =
                if control_mode == ControlMode::Cruising(Flight::Keys) { LOCKED_BY_KEYS } else { LOCKED_BY_MOUSE };
            ahead(&match_view, &collision, &rig, lock)
        }
    };
}

/// The enemy vehicle in range and in sight that takes the least turning to hit.
fn ahead(match_view: &MatchView, collision: &Collision, rig: &Rig, lock: f32) -> Option<AimTarget> {
    let body = match_view.steered()?;
    let weapon =
        match_view.catalog.get::<Weapon>(body.weapon?).filter(|weapon| weapon.hurts.contains(&Target::Vehicle))?;
    let is_candidate = |entity: &&EntityView| {
        entity.kind == EntityKind::Vehicle
            && entity.id != body.id
            && is_enemy(entity, body.team)
            && entity.position.distance(body.position) < weapon.range
    };
    let eye = rig.pivot - rig.forward() * rig.distance;
    let aside = |point: Vec3| (point - eye).angle_between(rig.forward());
    let led = |entity: &EntityView| lead(body.position, entity.position, entity.velocity, weapon.projectile.speed);
    let near = match_view.current.entities.iter().filter(is_candidate).map(|entity| (aside(led(entity)), entity));
    let (angle, enemy) = near.filter(|(angle, _)| *angle < NOTICED).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let line = enemy.position - body.position;
    let is_scenery = |id| match_view.current.entity(id).is_none_or(|entity| entity.kind == EntityKind::Prop);
    let is_hidden = collision.raycast_among(body.position, line, line.length() * 0.95, is_scenery).is_some();
    if is_hidden { None } else { Some(AimTarget { id: enemy.id, point: led(enemy), is_locked: angle < lock }) }
}

/// Whether `entity` is on a side, and not on this one.
pub fn is_enemy(entity: &EntityView, team: Option<starloom_kinds::Id>) -> bool {
    entity.team.is_some() && entity.team != team
}

/// Where a shot of this `speed` meets a target that holds its course.
fn lead(muzzle: Vec3, target: Vec3, velocity: Vec3, speed: f32) -> Vec3 {
    let refine = |aim: Vec3, _| target + velocity * muzzle.distance(aim) / speed;
    Some((0..4).fold(target, refine)).filter(|aim| aim.is_finite()).unwrap_or(target)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_led_shot_arrives_when_its_target_does() {
        let (target, velocity) = (Vec3::Z * 100.0, vec3(30.0, 0.0, 20.0));
        let point = lead(Vec3::ZERO, target, velocity, 150.0);
        assert!(point.distance(target + velocity * point.length() / 150.0) < 0.1);
        assert_eq!(lead(Vec3::ZERO, target, velocity, 0.0), target);
    }
}
