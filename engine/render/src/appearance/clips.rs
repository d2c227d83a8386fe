//! Turns a model's clips into Bevy's, and plays the one that its owner's [`AnimationState`] calls for.

use std::sync::Arc;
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
use rustc_hash::FxHashMap;
use starloom_assets::model::{Channel, Clip, Interpolation, Property};
use starloom_protocol::ClipId;

use super::AnimationState;
use crate::DrawStep;
use crate::view::MatchView;

/// How long one clip takes to blend into the next.
const BLEND: Duration = Duration::from_millis(120);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, play_clips.in_set(DrawStep::Sprites));
}

/// A model's clips.
#[derive(Component, Clone)]
#[require(AnimationPlayer, AnimationTransitions)]
pub struct Clips {
    /// Those that it plays by itself.
    idle: Option<AnimationNodeIndex>,
    walk: Option<AnimationNodeIndex>,
    fire: Option<AnimationNodeIndex>,
    pub die: Option<AnimationNodeIndex>,
    /// Those that a script can play, each with its length in seconds.
    by_name: Arc<FxHashMap<ClipId, (AnimationNodeIndex, f32)>>,
    /// Bevy visits every clip of a graph for every node, so a model has this one only once a script has animated it.
    whole_graph: Handle<AnimationGraph>,
}

impl Clips {
    /// `None` for a model that has no clip.
    pub fn build(clips: &[Clip], server: &AssetServer) -> Option<(Self, AnimationGraphHandle)> {
        if clips.is_empty() {
            return None;
        }
        let converted: Vec<_> = clips.iter().map(convert).map(|clip| (clip.duration(), server.add(clip))).collect();
        let named = |word| clips.iter().position(|clip| clip.name.eq_ignore_ascii_case(word));
        let mut own = ["idle", "walk", "fire", "die"].map(named);
        if own.iter().all(Option::is_none) {
            own[0] = Some(0);
        }
        let mut graph = AnimationGraph::new();
        let [idle, walk, fire, die] = own.map(|at| Some(graph.add_clip(converted[at?].1.clone(), 1.0, graph.root)));
        let own_graph = AnimationGraphHandle(server.add(graph.clone()));
        let mut by_name = FxHashMap::default();
        for (clip, (length, handle)) in clips.iter().zip(converted) {
            by_name.entry(ClipId::of(&clip.name)).or_insert_with(|| (graph.add_clip(handle, 1.0, graph.root), length));
        }
        Some((Self { idle, walk, fire, die, by_name: by_name.into(), whole_graph: server.add(graph) }, own_graph))
    }

    /// The clip that a script has asked for, the second of it that shows, and its blend, unless it is over.
    fn scripted(&self, state: &AnimationState, time: f64) -> Option<(AnimationNodeIndex, f32, Duration)> {
        let playback = state.scripted?;
        let &(node, length) = self.by_name.get(&playback.clip)?;
        // At its very end, Bevy would wrap it round to its start.
        let position = playback.position(time, length)?.min(length.next_down()).max(0.0);
        Some((node, position, Duration::try_from_secs_f32(playback.blend).unwrap_or(BLEND)))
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
    mut players: Query<(&Clips, &ChildOf, &mut AnimationPlayer, &mut AnimationTransitions, &mut AnimationGraphHandle)>,
) {
    for (clips, owner, mut player, mut transitions, mut graph) in &mut players {
        let state = states.get(owner.parent()).copied().unwrap_or_default();
        let playing = transitions.get_main_animation();
        if let Some((clip, position, blend)) = clips.scripted(&state, match_view.time) {
            if graph.0 != clips.whole_graph {
                graph.0 = clips.whole_graph.clone();
            }
            if playing != Some(clip) {
                transitions.play(&mut player, clip, blend);
            }
            // It goes by the match's time, and so is right after a load or a rewind.
            player.play(clip).repeat().set_speed(0.0).set_seek_time(position);
            continue;
        }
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
