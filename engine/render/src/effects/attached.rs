//! The effects that entities give off. Each emitter makes its `count` of particles evenly over its `seconds`, again and
//! again.

use bevy::prelude::*;
use starloom_kinds::Effect;

use super::particles::{self, POOL, Particles};
use crate::color::own_or_team;
use crate::entities::{EntityVisual, VisualIndex};
use crate::frame_rate::FrameRate;
use crate::lighting::Lighting;
use crate::quality::Quality;
use crate::view::MatchView;

/// Meters from the camera, beyond an entity's own size, within which its effects show.
const DRAW_DISTANCE: f32 = 150.0;
const BRIGHTNESS: f32 = 1.8;

pub fn emit(
    (match_view, quality, frame_rate): (Res<MatchView>, Res<Quality>, Res<FrameRate>),
    (index, visuals): (Res<VisualIndex>, Query<&EntityVisual>),
    (mut particles, mut lighting): (ResMut<Particles>, ResMut<Lighting>),
    mut last_time: Local<f64>,
) {
    // After a jump forward in time, the particles that would still be alive are made at once.
    let (now, before) = (match_view.time, std::mem::replace(&mut *last_time, match_view.time));
    let (share, mut room) = (particles::share(*quality, &frame_rate), 0..POOL);
    for &(id, effect) in &match_view.current.effects {
        let (Some(entity), Some(effect)) = (match_view.current.entity(id), match_view.catalog.get::<Effect>(effect))
        else {
            continue;
        };
        let visual = index.get(&id).and_then(|&visual| visuals.get(visual).ok());
        let (center, reach) = visual.map_or_else(default, |visual| (visual.center(), visual.reach()));
        // Wide enough that most of them are not hidden inside it.
        let size = Vec3::splat(2.0 * reach.x.max(reach.z)).with_y(reach.y);
        let body = match_view.pose(entity) * Transform::from_translation(center).with_scale(size);
        if body.translation.distance(lighting.eye.translation) > DRAW_DISTANCE + body.scale.length() {
            continue;
        }
        let up = entity.gravity_up.unwrap_or(*body.up());
        // Entities are out of step with each other.
        let phase = id.0 as f64 * 0.618;
        for emitter in particles::emitters(effect) {
            let rate = f64::from((emitter.count as f32 * share).ceil() / emitter.seconds);
            let color = own_or_team(emitter.color, &match_view, entity.team);
            let made_by = |time: f64| (time * rate + phase).floor() as i64;
            let numbers = made_by(before.max(now - f64::from(emitter.seconds))).saturating_add(1)..=made_by(now);
            for (number, _) in numbers.zip(&mut room) {
                particles.add_one(emitter, body, up, color, (now - (number as f64 - phase) / rate).max(0.0));
            }
        }
        let color = own_or_team(effect.light_color, &match_view, entity.team);
        lighting.add_steady_lamp(body.translation, effect.light, color * BRIGHTNESS);
    }
}
