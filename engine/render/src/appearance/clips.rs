//! Turns a model's clips into Bevy's, and plays the one that its owner's [`AnimationState`] calls for.

use std::time::Duration;

use bevy::animation::gltf_curves::{
    CubicKeyframeCurve, CubicRotationCurve, SteppedKeyframeCurve, WideCubicKeyframeCurve, WideLinearKeyframeCurve,
    WideSteppedKeyframeCurve,
};
use bevy::animation::{AnimationTargetId, animated_field};
use bevy::math::StableInterpolate;
use bevy::math::curve::{ConstantCurve, Interval, UnevenSampleAutoCurve};
use bevy::prelude::*;
use bevy::reflect::{FromReflect, GetTypeRegistration, Typed};
use starloom_assets::model::{Channel, Clip, Interpolation, Property};

use super::AnimationState;
use crate::DrawStep;
use crate::view::MatchView;

/// How long one clip takes to blend into the next.
const BLEND: Duration = Duration::from_millis(120);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, play_clips.in_set(DrawStep::Sprites));
}

/// The clips that a model has a use for.
#[derive(Component, Clone, Copy)]
#[require(AnimationPlayer, AnimationTransitions)]
pub struct Clips {
    idle: Option<AnimationNodeIndex>,
    walk: Option<AnimationNodeIndex>,
    fire: Option<AnimationNodeIndex>,
    pub die: Option<AnimationNodeIndex>,
}

impl Clips {
    /// `None` for a model that has no clip.
    pub fn build(clips: &[Clip], server: &AssetServer) -> Option<(Self, AnimationGraphHandle)> {
        let named = |word| clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(word));
        let mut found = ["idle", "walk", "fire", "die"].map(named);
        if found.iter().all(Option::is_none) {
            found[0] = Some(clips.first()?);
        }
        let mut graph = AnimationGraph::new();
        let [idle, walk, fire, die] =
            found.map(|clip| Some(graph.add_clip(server.add(convert(clip?)), 1.0, graph.root)));
        Some((Self { idle, walk, fire, die }, AnimationGraphHandle(server.add(graph))))
    }
}

/// A node is known by its place, since names may be missing or alike.
pub fn target_id(node: usize) -> AnimationTargetId {
    AnimationTargetId::from_iter([node.to_string()])
}

fn convert(clip: &Clip) -> AnimationClip {
    let mut converted = AnimationClip::default();
    for (node, curve) in clip.channels.iter().filter_map(|channel| Some((channel.node, curve(channel)?))) {
        converted.add_variable_curve_to_target(target_id(node), curve);
    }
    converted
}

fn curve(channel: &Channel) -> Option<VariableCurve> {
    let (times, values) = (channel.times.clone(), &channel.values);
    let vectors = || values.chunks(3).map(Vec3::from_slice);
    let cubic = || CubicKeyframeCurve::new(channel.times.clone(), vectors()).ok();
    match channel.property {
        Property::Translation => transform_curve(animated_field!(Transform::translation), channel, vectors(), cubic),
        Property::Scale => transform_curve(animated_field!(Transform::scale), channel, vectors(), cubic),
        Property::Rotation => {
            let cubic = || CubicRotationCurve::new(times, values.chunks(4).map(Vec4::from_slice)).ok();
            transform_curve(
                animated_field!(Transform::rotation),
                channel,
                values.chunks(4).map(Quat::from_slice),
                cubic,
            )
        }
        Property::MorphWeights => {
            let values = values.clone();
            Some(match channel.interpolation {
                _ if times.len() == 1 => {
                    VariableCurve::new(WeightsCurve(ConstantCurve::new(Interval::EVERYWHERE, values)))
                }
                Interpolation::Step => {
                    VariableCurve::new(WeightsCurve(WideSteppedKeyframeCurve::new(times, values).ok()?))
                }
                Interpolation::Linear => {
                    VariableCurve::new(WeightsCurve(WideLinearKeyframeCurve::new(times, values).ok()?))
                }
                Interpolation::CubicSpline => {
                    VariableCurve::new(WeightsCurve(WideCubicKeyframeCurve::new(times, values).ok()?))
                }
            })
        }
    }
}

fn transform_curve<T, P, C>(
    field: P,
    channel: &Channel,
    values: impl Iterator<Item = T>,
    cubic: impl FnOnce() -> Option<C>,
) -> Option<VariableCurve>
where
    T: Animatable + StableInterpolate + FromReflect + Typed + GetTypeRegistration + std::fmt::Debug,
    P: AnimatableProperty<Property = T> + Clone,
    C: AnimationCompatibleCurve<T>,
{
    let mut keys = channel.times.iter().copied().zip(values);
    Some(match channel.interpolation {
        _ if channel.times.len() == 1 => {
            VariableCurve::new(AnimatableCurve::new(field, ConstantCurve::new(Interval::EVERYWHERE, keys.next()?.1)))
        }
        Interpolation::Step => VariableCurve::new(AnimatableCurve::new(field, SteppedKeyframeCurve::new(keys).ok()?)),
        Interpolation::Linear => {
            VariableCurve::new(AnimatableCurve::new(field, UnevenSampleAutoCurve::new(keys).ok()?))
        }
        Interpolation::CubicSpline => VariableCurve::new(AnimatableCurve::new(field, cubic()?)),
    })
}

fn play_clips(
    match_view: Res<MatchView>,
    time: Res<Time>,
    states: Query<&AnimationState>,
    mut players: Query<(&Clips, &ChildOf, &mut AnimationPlayer, &mut AnimationTransitions)>,
) {
    for (clips, owner, mut player, mut transitions) in &mut players {
        let state = states.get(owner.parent()).copied().unwrap_or_default();
        let playing = transitions.get_main_animation();
        let is_firing = playing == clips.fire
            && playing.and_then(|clip| player.animation(clip)).is_some_and(|clip| !clip.is_finished());
        let once = if state.is_dead {
            clips.die
        } else if state.has_just_fired || is_firing {
            clips.fire
        } else {
            None
        };
        let wanted = once.or(if state.pace > 0.15 { clips.walk } else { None }).or(clips.idle);
        match wanted {
            Some(clip) if playing != wanted || !player.is_playing_animation(clip) => {
                let active = transitions.play(&mut player, clip, BLEND);
                if once.is_none() {
                    active.repeat();
                }
            }
            Some(clip) if state.has_just_fired && wanted == clips.fire => player.play(clip).replay(),
            Some(_) => {}
            // With no clip to stand by, it stops as it would have started.
            None => _ = player.rewind_all(),
        }
        // Bevy plays clips by its own clock, which does not pause with the match.
        let speed = if wanted.is_some() { match_view.delta / time.delta_secs().max(1e-6) } else { 0.0 };
        player.playing_animations_mut().for_each(|(_, clip)| _ = clip.set_speed(speed));
    }
}
