//! What is seen of an entity for a moment after it dies.

use bevy::prelude::*;
use starloom_protocol::{EntityView, TICKS_PER_SECOND};

use super::{EntityVisual, gait};
use crate::appearance::{AnimationState, ModelRig, TagColor};
use crate::smoothstep;
use crate::view::MatchView;

/// Seconds for which a dead character lies on the ground.
const LYING: f32 = 2.2;
/// Seconds in which what is dead shrinks away.
const VANISHING: f32 = 0.25;

/// A visual whose entity has died.
#[derive(Component)]
pub struct Corpse {
    seconds: f32,
    /// When it died. A match may be rewound to before that, or wound far on.
    tick: u64,
}

impl Corpse {
    pub fn new(tick: u64) -> Self {
        Self { seconds: 0.0, tick }
    }
}

/// A character topples, unless its model can die by itself, and lies a while. Then it, like anything else, shrinks away.
pub fn animate(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut corpses: Query<(
        Entity,
        &mut EntityVisual,
        &mut Corpse,
        &AnimationState,
        &mut Transform,
        &mut TagColor,
        Option<&ModelRig>,
    )>,
) {
    for (entity, mut visual, mut corpse, state, mut transform, mut tag_color, rig) in &mut corpses {
        if let Some(holder) = visual.holder.take() {
            commands.entity(holder).despawn();
        }
        let since =
            |tick: u64| match_view.current.tick.checked_sub(tick).map(|ticks| ticks as f32 / TICKS_PER_SECOND as f32);
        corpse.seconds = (corpse.seconds + match_view.delta).max(since(corpse.tick).unwrap_or(f32::MAX));
        tag_color.set_if_neq(visual.fade_flashes(match_view.delta));
        let has_clip = rig.is_some_and(|rig| rig.can_die);
        let topples = visual.is_character() && !has_clip;
        let lying = if has_clip || (topples && visual.sim_entity.grounded) { LYING } else { 0.0 };
        let fallen = (state.fallen + if topples { corpse.seconds / gait::FALLING } else { 0.0 }).min(1.0);
        let EntityView { position, rotation, scale, .. } = visual.sim_entity;
        let scale = scale * smoothstep(lying + VANISHING, lying, corpse.seconds).max(0.01);
        *transform = Transform { translation: position, rotation, scale } * visual.toppled(&match_view, fallen);
        if corpse.seconds > lying + VANISHING {
            commands.entity(entity).despawn();
        }
    }
}
