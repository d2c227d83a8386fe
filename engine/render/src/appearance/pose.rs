//! Named postures: which a body is in and how far, and what that does to a part or to a model's node.

use std::f64::consts::TAU;
use std::sync::Arc;

use bevy::app::AnimationSystems;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::transform::TransformSystems;
use starloom_kinds::{Bend, Id, Poses};

use super::AnimationState;
use crate::view::MatchView;
use crate::{DrawStep, smoothstep};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, straighten_nodes.in_set(DrawStep::Prepare))
        .add_systems(PostUpdate, bend_nodes.after(AnimationSystems).before(TransformSystems::Propagate));
}

/// The pose that a body is getting into and the one that it is leaving, each with how far in it is, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct PoseBlend([Option<(Id, f32)>; 2]);

impl PoseBlend {
    /// Goes `seconds` further toward the pose `wanted`, or toward none.
    pub fn ease(&mut self, wanted: Option<Id>, poses: &Poses, seconds: f32) {
        let name = |slot: Option<(Id, f32)>| slot.map(|(name, _)| name);
        let [held, left] = &mut self.0;
        if name(*held) != wanted {
            let resumed = left.take_if(|(name, _)| Some(*name) == wanted);
            *left = std::mem::replace(held, resumed.or(wanted.map(|name| (name, 0.0)))).or(*left);
        }
        for (slot, way) in [(&mut *held, 1.0), (&mut *left, -1.0)] {
            if let Some((name, depth)) = slot {
                let ease = poses.get(name.as_str()).map_or(0.0, |pose| pose.ease);
                *depth = (*depth + way * if ease > 0.0 { seconds / ease } else { 1.0 }).clamp(0.0, 1.0);
            }
        }
        left.take_if(|(_, depth)| *depth == 0.0);
    }
}

/// What each pose that names one part does to it.
#[derive(Clone, PartialEq)]
pub struct Bends(Arc<[(Id, Bend)]>);

/// What the poses do to a part at one moment.
pub struct PoseOffset {
    pub rotation: Quat,
    pub offset: Vec3,
    /// How far it has left its own motion, from 0 to 1.
    pub depth: f32,
}

impl Bends {
    /// `None` if no pose names the part. Offsets are multiplied by `scale`, which for a twin reflects x.
    pub fn of(poses: &Poses, is_named: impl Fn(&str) -> bool, scale: Vec3) -> Option<Self> {
        let reflect = |angles: [f32; 3]| (Vec3::from(angles) * vec3(1.0, scale.x.signum(), scale.x.signum())).into();
        let bends = poses.iter().filter_map(|(name, pose)| {
            let (_, bend) = pose.parts.iter().find(|(part, _)| is_named(part))?;
            let (rotation, wave) = (reflect(bend.rotation), reflect(bend.wave));
            Some((Id::from(name), Bend { rotation, wave, offset: (Vec3::from(bend.offset) * scale).into(), ..*bend }))
        });
        Some(Self(bends.collect())).filter(|bends| !bends.0.is_empty())
    }

    /// Angles are blended, not rotations, so that a limb goes the way round that its author wrote.
    pub fn at(&self, pose_blend: PoseBlend, time: f64) -> PoseOffset {
        let (mut degrees, mut offset, mut total) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (name, depth) in pose_blend.0.into_iter().flatten() {
            let Some((_, bend)) = self.0.iter().find(|(pose, _)| *pose == name) else { continue };
            let depth = smoothstep(0.0, 1.0, depth).min(1.0 - total);
            let wave = (time * f64::from(bend.rate) * TAU).sin() as f32;
            degrees += (Vec3::from(bend.rotation) + Vec3::from(bend.wave) * wave) * depth;
            offset += Vec3::from(bend.offset) * depth;
            total += depth;
        }
        let [x, y, z] = degrees.to_array().map(f32::to_radians);
        PoseOffset { rotation: Quat::from_euler(EulerRot::XYZEx, x, y, z), offset, depth: total }
    }
}

/// A model's node that a pose names. It turns about its own origin, and about the model's axes as they are at rest.
#[derive(Component)]
pub struct PosedNode {
    /// Whose [`AnimationState`] it follows.
    pub owner: Entity,
    pub bends: Bends,
    pub rest: Transform,
    /// Takes the model's axes to its parent's, at rest.
    pub from_model: Affine3A,
}

/// Undoes the last frame's pose, for the nodes that no clip moves.
fn straighten_nodes(mut nodes: Query<(&PosedNode, &mut Transform)>) {
    for (node, mut transform) in &mut nodes {
        transform.set_if_neq(node.rest);
    }
}

fn bend_nodes(
    match_view: Res<MatchView>,
    states: Query<&AnimationState>,
    mut nodes: Query<(&PosedNode, &mut Transform)>,
) {
    for (node, mut transform) in &mut nodes {
        let Ok(state) = states.get(node.owner) else { continue };
        let bent = node.bends.at(state.pose_blend, match_view.time + state.lag);
        if bent.depth > 0.0 {
            let (_, turn, _) = node.from_model.to_scale_rotation_translation();
            let own = transform.rotation.slerp(node.rest.rotation, bent.depth);
            transform.rotation = turn * bent.rotation * turn.inverse() * own;
            transform.translation = transform.translation.lerp(node.rest.translation, bent.depth)
                + node.from_model.transform_vector3(bent.offset);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poses() -> Poses {
        let text = "cheer = { ease = 1, parts.arm = { rotation = [0, 0, 160], offset = [1, 2, 0] } }
                    wave = { ease = 0, parts.arm = { wave = [30, 0, 0], rate = 1 } }";
        toml::from_str(text).unwrap()
    }

    fn arm(side: f32) -> Bends {
        Bends::of(&poses(), |part| part == "arm", vec3(side, 1.0, 1.0)).unwrap()
    }

    #[test]
    fn a_pose_eases_in_and_out_and_a_twin_mirrors_it() {
        let mut pose_blend = PoseBlend::default();
        let mut hand_after = |wanted: Option<&str>, seconds: f32| {
            pose_blend.ease(wanted.map(Id::from), &poses(), seconds);
            let [own, twin] = [1.0, -1.0].map(|side| arm(side).at(pose_blend, 0.0));
            let hand = own.rotation * Vec3::NEG_Y + own.offset;
            assert!((twin.rotation * Vec3::NEG_Y + twin.offset).abs_diff_eq(hand.with_x(-hand.x), 1e-5));
            (own.rotation.to_axis_angle().1.to_degrees().round(), own.offset.y)
        };
        assert_eq!(hand_after(Some("cheer"), 0.5), (80.0, 1.0));
        assert_eq!(hand_after(Some("cheer"), 9.0), (160.0, 2.0));
        assert_eq!(hand_after(None, 0.5), (80.0, 1.0));
        assert_eq!(hand_after(Some("cheer"), 0.0), (80.0, 1.0));
        assert_eq!(hand_after(Some("unknown"), 0.5), (0.0, 0.0));
    }

    #[test]
    fn a_part_waves_to_either_side_and_one_that_no_pose_names_has_no_bends() {
        let mut pose_blend = PoseBlend::default();
        pose_blend.ease(Some("wave".into()), &poses(), 0.0);
        for (time, degrees) in [(0.25, 30_f32), (0.75, -30.0)] {
            assert!(
                arm(1.0).at(pose_blend, time).rotation.abs_diff_eq(Quat::from_rotation_x(degrees.to_radians()), 1e-5)
            );
        }
        assert!(Bends::of(&poses(), |part| part == "leg", Vec3::ONE).is_none());
    }
}
