//! Puts each entity's weapon in its hand, and finds the muzzle.

use bevy::prelude::*;
use starloom_kinds::{Character, Vehicle, Weapon};
use starloom_protocol::{EntityKind, EntityView};

use super::{Corpse, EntityVisual};
use crate::appearance::{AnimationState, ModelRig};
use crate::view::MatchView;

/// A swing of a melee weapon that is under way.
pub struct Swing<'a> {
    pub weapon: &'a Weapon,
    /// From 0 to 1.
    pub done: f32,
    /// What it turns about, in its wielder's frame.
    pub center: Vec3,
    /// Whether it is of the weapon that is drawn in the hand.
    pub is_in_hand: bool,
}

impl<'a> Swing<'a> {
    pub fn of(match_view: &'a MatchView, sim_entity: &EntityView) -> Option<Self> {
        let done = sim_entity.swing?;
        let melee = |id| match_view.catalog.get::<Weapon>(id).filter(|weapon| weapon.is_melee());
        let in_hand = sim_entity.weapon.and_then(melee);
        let center = match sim_entity.kind {
            EntityKind::Character => Vec3::Y * match_view.definition::<Character>(sim_entity)?.height / 2.0,
            EntityKind::Vehicle => match_view.definition::<Vehicle>(sim_entity)?.muzzle.into(),
            EntityKind::Prop | EntityKind::Planet => Vec3::ZERO,
        };
        let weapon = in_hand.or(sim_entity.secondary.and_then(melee))?;
        Some(Self { weapon, done, center, is_in_hand: in_hand.is_some() })
    }

    /// How far to the left of the aim the blade is, in radians. It crosses the cone from the right, and slows.
    pub fn angle_at(&self, done: f32) -> f32 {
        (0.5 - (1.0 - done).powi(2)) * self.weapon.melee.angle.to_radians()
    }

    /// How it turns the weapon in the hand, about its wielder's up.
    pub fn turn_of_hand(match_view: &MatchView, sim_entity: &EntityView) -> Quat {
        let swing = Swing::of(match_view, sim_entity).filter(|swing| swing.is_in_hand);
        swing.map_or(Quat::IDENTITY, |swing| Quat::from_rotation_y(swing.angle_at(swing.done)))
    }
}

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
        let pose = Transform::from_rotation(Swing::turn_of_hand(&match_view, &sim_entity)) * pose;
        transform.set_if_neq(pose);
        (held.has_just_fired, held.is_afar) = (state.has_just_fired, state.is_afar);
        state.grip = Some(pose.translation);
        let front = visual.weapon.as_ref().map(|appearance| pose * appearance.front);
        visual.muzzle = held_rig.and_then(|rig| locate(rig.muzzle)).or(visual.muzzle).or(front);
    }
}
