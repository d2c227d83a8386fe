//! Puts each entity's weapon in its hand, and finds the muzzle.

use bevy::prelude::*;

use super::{Corpse, EntityVisual};
use crate::appearance::{AnimationState, ModelRig};
use crate::view::MatchView;

pub fn hold(
    match_view: Res<MatchView>,
    mut visuals: Query<(&mut EntityVisual, &mut AnimationState, &GlobalTransform, Option<&ModelRig>), Without<Corpse>>,
    mut holders: Query<(&mut Transform, &mut AnimationState, Option<&ModelRig>), Without<EntityVisual>>,
    nodes: Query<&GlobalTransform>,
) {
    for (mut visual, mut state, frame, rig) in &mut visuals {
        // Both transforms are the last frame's, so the node's place in the visual is right however fast that moves.
        let locate = |node: Option<Entity>| Some(nodes.get(node?).ok()?.reparented_to(frame).translation);
        visual.muzzle = rig.and_then(|rig| locate(rig.muzzle));
        state.grip = None;
        let Some(Ok((mut transform, mut held, held_rig))) = visual.holder.map(|it| holders.get_mut(it)) else {
            continue;
        };
        let sim_entity = visual.sim_entity;
        let grip = rig.and_then(|rig| locate(rig.hand)).or(visual.key.grip(&match_view.catalog)).unwrap_or_default();
        let aim = (sim_entity.rotation.inverse() * sim_entity.aim).normalize_or(Vec3::Z);
        let pose = Transform::from_translation(grip - aim * 0.1 * state.recoil).looking_to(-aim, Vec3::Y);
        transform.set_if_neq(pose);
        (held.has_just_fired, held.is_afar) = (state.has_just_fired, state.is_afar);
        state.grip = Some(pose.translation);
        let front = visual.weapon.as_ref().map(|appearance| pose * appearance.front);
        visual.muzzle = held_rig.and_then(|rig| locate(rig.muzzle)).or(visual.muzzle).or(front);
    }
}
