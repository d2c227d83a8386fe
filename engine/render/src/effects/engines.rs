//! Vehicles' flames, and the trails that stay where they were laid.

use std::collections::VecDeque;

use bevy::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::{Engine, EntityId, Vehicle};

use super::{Billboards, RibbonPoint, emissive};
use crate::color::own_or_team;
use crate::entities::{Corpse, EntityVisual};
use crate::lighting::Lighting;
use crate::view::MatchView;
use crate::{ViewChanges, smoothstep};

/// A trail has about this many points, however long it lasts.
const POINTS: f32 = 40.0;

/// What one engine has left behind.
#[derive(Default)]
pub struct Trail {
    /// From the newest to the oldest, each with the time when it was laid.
    points: VecDeque<(RibbonPoint, f64)>,
    seconds: f32,
    /// The engine's thrust, smoothed.
    thrust: f32,
}

impl Trail {
    /// The newest point follows the engine until it is time to leave it behind.
    fn extend(&mut self, point: RibbonPoint, time: f64, speed: f32) {
        // A ship that was put somewhere else did not fly there.
        let is_cut = |&(last, laid): &(RibbonPoint, f64)| {
            last.position.distance(point.position) > 10.0 + 3.0 * speed * (time - laid) as f32
        };
        if self.points.front().is_some_and(is_cut) {
            self.points.clear();
        }
        if self.points.get(1).is_some_and(|(_, laid)| time - laid < f64::from(self.seconds / POINTS)) {
            self.points.pop_front();
        }
        if self.points.front().is_none_or(|(_, laid)| *laid < time) {
            self.points.push_front((point, time));
        }
    }

    fn points(&self, time: f64, eye: Vec3) -> impl Iterator<Item = RibbonPoint> {
        self.points.iter().map(move |&(point, laid)| {
            let left = 1.0 - (time - laid) as f32 / self.seconds;
            // A chase camera flies right down the trail, and must not be blinded by it.
            let clear = smoothstep(4.0, 22.0, point.position.distance(eye) / point.width.max(0.3));
            RibbonPoint { width: point.width * (0.4 + 0.6 * left), color: point.color * left * left * clear, ..point }
        })
    }
}

pub fn draw(
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    visuals: Query<(&EntityVisual, &Transform), Without<Corpse>>,
    mut billboards: ResMut<Billboards>,
    mut lighting: ResMut<Lighting>,
    mut trails: Local<FxHashMap<(EntityId, usize), Trail>>,
    mut points: Local<Vec<RibbonPoint>>,
) {
    trails.retain(|_, trail| {
        trail.points.retain(|(_, laid)| (0.0..f64::from(trail.seconds)).contains(&(match_view.time - laid)));
        !changes.match_view && (!trail.points.is_empty() || trail.thrust > 0.0)
    });
    trails
        .iter_mut()
        .filter(|((id, _), _)| match_view.current.entity(*id).is_none())
        .for_each(|(_, trail)| trail.thrust = 0.0);
    for (visual, pose) in &visuals {
        let sim_entity = &visual.sim_entity;
        let Some(vehicle) = match_view.definition::<Vehicle>(sim_entity) else { continue };
        let needs_one =
            vehicle.engines.is_empty() && visual.appearance.as_ref().is_some_and(|appearance| appearance.is_default());
        let stand_in = needs_one.then(|| Engine {
            position: [0.0, 0.0, -vehicle.radius],
            radius: 0.15 * vehicle.radius,
            ..default()
        });
        for (index, engine) in vehicle.engines.values().chain(&stand_in).enumerate() {
            let trail = trails.entry((sim_entity.id, index)).or_default();
            let wanted = if sim_entity.grounded { sim_entity.effort } else { sim_entity.effort.max(0.2) };
            trail.thrust = trail.thrust.lerp(wanted, 1.0 - (-match_view.delta * 6.0).exp());
            trail.seconds = engine.trail;
            if trail.thrust > 0.02 {
                let (position, color) =
                    (*pose * Vec3::from(engine.position), own_or_team(engine.color, &match_view, sim_entity.team));
                let flicker = 1.0 + 0.12 * (match_view.time * 47.0 + index as f64 * 2.0).sin() as f32;
                flame(
                    &mut billboards,
                    position,
                    pose.rotation * Vec3::NEG_Z * flicker,
                    engine.radius,
                    color,
                    trail.thrust,
                );
                lighting.add_lamp(position, engine.radius * 18.0, color * trail.thrust);
                trail.extend(
                    RibbonPoint { position, width: engine.radius * 2.4, color: emissive(color, 1.4, trail.thrust) },
                    match_view.time,
                    sim_entity.velocity.length(),
                );
            }
        }
    }
    for trail in trails.values() {
        points.clear();
        points.extend(trail.points(match_view.time, lighting.eye.translation));
        billboards.ribbon(&points);
    }
}

fn flame(billboards: &mut Billboards, position: Vec3, back: Vec3, radius: f32, color: Vec3, thrust: f32) {
    for (scale, color) in [(1.0, emissive(color, 2.5, 1.0)), (0.5, emissive(color + 0.6, 2.5, 1.0))] {
        let (width, color) = (radius * scale * (2.6 + 1.6 * thrust), color * (thrust * 5.0).min(1.0));
        let tip = position + back * radius * scale * (2.0 + 11.0 * thrust);
        billboards.ribbon(&[
            RibbonPoint { position, width, color },
            RibbonPoint { position: tip, width: width * 0.2, color: Vec4::ZERO },
        ]);
        billboards.dot(position + back * radius * 0.5, width * 1.3, color);
    }
}
