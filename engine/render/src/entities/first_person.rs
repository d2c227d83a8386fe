//! The gun in the hands of the character through whose eyes the match is seen.
//!
//! It is drawn small and close, which looks the same as large and further off, and never pokes through a wall.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{Character, EntityId, Id, Weapon};
use starloom_protocol::Cue;

use super::VisualIndex;
use crate::appearance::{AnimationState, Appearance, AppearanceKey, Appearances, ModelRig, TagColor, is_same};
use crate::color;
use crate::lighting::Lighting;
use crate::view::{CueMessage, MatchView};

/// How much smaller and nearer than life it is.
pub const SHRINK: f32 = 0.28;
/// Where its grip seems to be: right, up and back from the eye.
const GRIP: Vec3 = vec3(0.39, -0.42, -0.82);
/// It points at the line of sight this far ahead.
const CONVERGENCE: f32 = 9.0;

/// The gun in view, if there is one.
#[derive(Resource, Default)]
pub struct ViewModel(Option<HeldWeapon>);

struct HeldWeapon {
    entity: Entity,
    appearance: Option<Arc<Appearance>>,
    secondary: Option<Id>,
    muzzle: Vec3,
    /// The camera's rotation a moment ago, which the gun trails after.
    bearing: Quat,
    /// From about 1, after a heavy round, down to 0.
    kick: f32,
    /// From 1, as it is raised or changes its secondary, down to 0.
    dip: f32,
}

impl ViewModel {
    /// Where an entity's shots are seen to start, if this is its gun.
    pub fn muzzle(&self, match_view: &MatchView, holder: EntityId) -> Option<Vec3> {
        if match_view.eyes == Some(holder) { self.0.as_ref().map(|held| held.muzzle) } else { None }
    }
}

impl HeldWeapon {
    /// Where it is in the camera's frame, at life size.
    fn pose(&self, walk: &AnimationState, eye: Quat) -> Transform {
        let bob = vec3(walk.step.sin() * 0.012, walk.step.cos().abs() * 0.014, 0.0) * walk.pace * (1.0 - walk.airborne);
        let lowered = self.dip * self.dip + walk.fallen * 2.0;
        let shift = vec3(0.0, 0.02 * self.kick - 0.12 * lowered + 0.02 * walk.airborne, 0.16 * self.kick);
        let trailing = Quat::IDENTITY.slerp(eye.inverse() * self.bearing, 0.3);
        let tipped = Quat::from_rotation_x(0.16 * self.kick - 0.2 * lowered) * Quat::from_rotation_z(0.5 * self.dip);
        let aimed = Transform::default().looking_to(GRIP + Vec3::Z * CONVERGENCE, Vec3::Y).rotation;
        Transform::from_translation(trailing * (GRIP + bob + shift)).with_rotation(trailing * tipped * aimed)
    }
}

/// How hard a round throws the gun back: a slow weapon is a heavy one.
fn kick(weapon: &Weapon, holder: Option<&Arc<Character>>) -> f32 {
    let pause = if weapon.burst.count > 1 { weapon.burst.interval } else { weapon.cooldown };
    (0.25 + pause + weapon.recoil.abs() / holder.map_or(80.0, |holder| holder.mass) / 12.0).min(1.4)
}

pub fn hold(
    mut commands: Commands,
    (match_view, lighting, visuals): (Res<MatchView>, Res<Lighting>, Res<VisualIndex>),
    mut cues: MessageReader<CueMessage>,
    mut appearances: Appearances,
    mut model: ResMut<ViewModel>,
    bodies: Query<(&AnimationState, Option<&ModelRig>)>,
    nodes: Query<&GlobalTransform>,
) {
    let sim_entity =
        match_view.eyes.and_then(|id| match_view.current.entity(id)).filter(|sim_entity| sim_entity.aboard.is_none());
    let appearance = sim_entity
        .and_then(|sim_entity| appearances.get(AppearanceKey::Weapon(sim_entity.weapon.or(sim_entity.secondary)?)));
    if let Some(stale) = model.0.take_if(|held| !is_same(&held.appearance, &appearance)) {
        commands.entity(stale.entity).despawn();
    }
    let (Some(sim_entity), Some(appearance), eye) = (sim_entity, appearance, lighting.eye) else { return cues.clear() };
    let held = model.0.get_or_insert_with(|| {
        let entity = commands.spawn(Visibility::default()).id();
        appearance.spawn(&mut commands, entity);
        let (appearance, secondary) = (Some(appearance.clone()), sim_entity.secondary);
        HeldWeapon {
            entity,
            appearance,
            secondary,
            muzzle: eye.translation,
            bearing: eye.rotation,
            kick: 0.0,
            dip: 0.0,
        }
    });
    held.kick *= (-match_view.delta * 11.0).exp();
    held.dip = (held.dip - match_view.delta * 5.0).max(0.0);
    held.bearing =
        eye.rotation.rotate_towards(held.bearing.slerp(eye.rotation, 1.0 - (-match_view.delta * 14.0).exp()), 0.2);
    if std::mem::replace(&mut held.secondary, sim_entity.secondary) != sim_entity.secondary {
        held.dip = 1.0;
    }
    let mut state = AnimationState::default();
    for CueMessage(cue) in cues.read() {
        if let Cue::Fired { by, weapon, .. } = *cue
            && by == sim_entity.id
            && let Some(weapon) = match_view.catalog.get::<Weapon>(weapon)
        {
            held.kick = held.kick.max(kick(weapon, match_view.definition(sim_entity)));
            state.has_just_fired = true;
        }
    }
    let walk =
        visuals.get(&sim_entity.id).and_then(|&visual| bodies.get(visual).ok()).map_or_else(default, |(walk, _)| *walk);
    let swung = Transform::from_rotation(super::Swing::turn_of_hand(&match_view, sim_entity));
    let pose = eye.with_scale(Vec3::splat(SHRINK)) * swung * held.pose(&walk, eye.rotation);
    let node = bodies.get(held.entity).ok().and_then(|(_, rig)| nodes.get_many([rig?.muzzle?, held.entity]).ok());
    held.muzzle = pose * node.map_or(appearance.front, |[muzzle, gun]| muzzle.reparented_to(gun).translation);
    let own = sim_entity.secondary.and_then(|id| match_view.catalog.get::<Weapon>(id)?.projectile.color);
    let tag_color = TagColor::new(own.unwrap_or_else(|| color::of_team(&match_view, sim_entity.team)), 0.0, 0.0);
    commands.entity(held.entity).insert((pose, state, tag_color));
}
