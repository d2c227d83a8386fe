//! The lines of grappling hooks.

use std::f32::consts::PI;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Character, EntityId};

use super::{Billboards, RibbonPoint, emissive};
use crate::color::linear;
use crate::entities::{EntityVisual, ViewModel, VisualIndex};
use crate::view::MatchView;

const WIDTH: f32 = 0.09;
const POINTS: usize = 24;
/// Seconds in which a line is seen to fly out, and in which it stops quivering.
const FLIGHT: f32 = 0.08;
const QUIVER: f32 = 0.4;

pub fn draw(
    (match_view, ids, view_model): (Res<MatchView>, Res<VisualIndex>, Res<ViewModel>),
    visuals: Query<(&EntityVisual, &Transform)>,
    mut billboards: ResMut<Billboards>,
    mut ages: Local<FxHashMap<EntityId, f32>>,
) {
    ages.retain(|id, _| match_view.current.entity(*id).is_some_and(|sim_entity| sim_entity.hook.is_some()));
    for (sim_entity, hook) in
        match_view.current.entities.iter().filter_map(|sim_entity| Some((sim_entity, sim_entity.hook?)))
    {
        let Some(Ok((visual, pose))) = ids.get(&sim_entity.id).map(|&entity| visuals.get(entity)) else { continue };
        let Some(character) = match_view.definition::<Character>(sim_entity) else { continue };
        let in_view = view_model.muzzle(&match_view, sim_entity.id);
        let start = in_view.unwrap_or(*pose * visual.muzzle.unwrap_or(character.hand.into()));
        let age = ages.entry(sim_entity.id).or_default();
        *age += match_view.delta;
        let (end, slack) = (start.lerp(hook, (*age / FLIGHT).min(1.0)), (1.0 - *age / QUIVER).max(0.0));
        let (color, eye) = (linear(character.grapple.color), billboards.eye);
        let points: [_; POINTS] = std::array::from_fn(|index| {
            let along = index as f32 / (POINTS - 1) as f32;
            let quiver = (along * PI).sin() * (along * 16.0 - *age * 50.0).sin() * slack * 0.25;
            let position = start.lerp(end, along) + eye.up() * quiver;
            // It stays a line, however near the eye it passes.
            let width = WIDTH.min(position.distance(eye.translation) * 0.025);
            RibbonPoint { position, width, color: emissive(color, 2.0, 1.0) }
        });
        billboards.ribbon(&points);
        billboards.dot(end, 0.6, emissive(color + 0.3, 2.5, 1.0));
    }
}
