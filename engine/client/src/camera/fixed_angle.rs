//! The `overhead` and `side` cameras. They follow what the player plays or is told to watch, and are otherwise panned.

use bevy::prelude::*;
use starloom_kinds::{Camera as Viewpoint, EntityId, Gravity, Mode, Planet, PlayerControls};
use starloom_protocol::EntityView;
use starloom_render::MatchView;

use super::spectator::focus;
use super::{Rig, ease, overview};
use crate::input::Controls;

/// Degrees below the horizon, from overhead and from the side, unless the mode says.
const PITCHES: [f32; 2] = [55.0, 8.0];
/// Straight down, no way would be forward.
const STEEPEST: f32 = 89.0;
/// How far the keys pan in a second, as a multiple of the camera's distance.
const PAN_SPEED: f32 = 0.9;
/// By how much a notch of the wheel changes that distance.
const ZOOM_STEP: f32 = 1.15;

#[derive(Default)]
pub struct FixedAngle {
    /// What it was set up from. An edit to those starts it anew.
    settings: Option<PlayerControls>,
    /// Along the ground, away from the camera.
    heading: Vec3,
    /// What the rig's distance eases toward.
    distance: f32,
    subject: Option<EntityId>,
    /// From the subject to the pivot. It shrinks as the camera glides over.
    gap: Vec3,
}

impl FixedAngle {
    /// With `cuts` it starts anew, as for another match.
    pub fn place(
        &mut self,
        mode: &Mode,
        subject: Option<&EntityView>,
        (controls, match_view, time): (&Controls, &MatchView, &Time<Real>),
        cuts: bool,
        rig: &mut Rig,
    ) {
        let (settings, is_side) = (&mode.controls, mode.controls.camera == Viewpoint::Side);
        let cuts = cuts || self.settings.as_ref() != Some(settings);
        if cuts {
            *self = Self { settings: Some(settings.clone()), distance: settings.distance, ..default() };
            (rig.pivot, rig.distance) = (settings.center.into(), settings.distance);
        }
        let is_other = std::mem::replace(&mut self.subject, subject.map(|entity| entity.id)) != self.subject;
        if let Some(entity) = subject {
            let focus = focus(match_view, entity);
            if is_other && !cuts && rig.pivot.distance(focus) < 3.0 * self.distance {
                self.gap = rig.pivot - focus;
            }
            self.gap *= 1.0 - ease(6.0, time);
            rig.pivot = focus + self.gap;
        } else {
            let step = if settings.look && !cuts { self.pan(controls, is_side, time, rig) } else { Vec3::ZERO };
            rig.pivot = on_ground(match_view, limited(settings, rig.pivot, step), is_side);
        }
        let up = up(mode, match_view, rig.pivot, subject);
        if cuts {
            let ahead = Vec3::NEG_Z.reject_from(up).try_normalize().unwrap_or(Vec3::Y);
            self.heading = Quat::from_axis_angle(up, -settings.yaw.to_radians()) * ahead;
        }
        if settings.look {
            let turn = if is_side { 0.0 } else { controls.mouse_look().x };
            self.heading = Quat::from_axis_angle(up, -turn) * self.heading;
            let near = settings.min_distance.unwrap_or(settings.distance / 2.0).min(settings.distance);
            let far = settings.max_distance.unwrap_or(settings.distance * 2.0).max(settings.distance);
            self.distance = (self.distance * ZOOM_STEP.powf(-controls.zoom())).clamp(near, far);
        }
        // It is carried along as the ground curves away.
        self.heading = self.heading.reject_from(up).try_normalize().unwrap_or(up.any_orthonormal_vector());
        let pitch = settings.pitch.unwrap_or(PITCHES[usize::from(is_side)]).clamp(-STEEPEST, STEEPEST).to_radians();
        rig.face(self.heading * pitch.cos() - up * pitch.sin(), up);
        rig.distance = rig.distance.lerp(self.distance, ease(12.0, time));
    }

    fn pan(&self, controls: &Controls, is_side: bool, time: &Time<Real>, rig: &Rig) -> Vec3 {
        let keys = controls.movement().xz() * vec2(1.0, -1.0) * PAN_SPEED * time.delta_secs().min(0.25);
        let step = (keys + controls.drag()) * rig.distance;
        self.heading.cross(rig.up) * step.x + if is_side { rig.up } else { self.heading } * step.y
    }
}

/// A step from `from` that leads no further than the mode allows, or than it is already.
fn limited(settings: &PlayerControls, from: Vec3, step: Vec3) -> Vec3 {
    let center = Vec3::from(settings.center);
    let reach = settings.max_pan.unwrap_or(f32::INFINITY).max(from.distance(center));
    center + (from + step - center).clamp_length_max(reach)
}

/// Over a planet, an overhead camera keeps to its sea level.
fn on_ground(match_view: &MatchView, point: Vec3, is_side: bool) -> Vec3 {
    let planet = overview::planet_at(match_view, point);
    match planet.and_then(|planet| Some((planet.position, match_view.definition::<Planet>(planet)?.radius))) {
        Some((center, radius)) if !is_side => center + (point - center).normalize_or(Vec3::Y) * radius,
        _ => point,
    }
}

fn up(mode: &Mode, match_view: &MatchView, pivot: Vec3, subject: Option<&EntityView>) -> Vec3 {
    match (mode.gravity, subject.filter(|entity| entity.planet.is_none())) {
        // The mode's own, since what is felt on a track leans with every turn.
        (Gravity::Uniform, _) => (-Vec3::from(mode.uniform_gravity)).normalize_or(Vec3::Y),
        (_, Some(_)) => Vec3::Y,
        _ => overview::up_at(match_view, pivot).unwrap_or(Vec3::Y),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn panning_stops_at_the_limit_and_never_jumps_back_to_it() {
        let settings = PlayerControls { center: [1.0, 0.0, 0.0], max_pan: Some(10.0), ..default() };
        let pan = |from: f32, step: f32| limited(&settings, Vec3::X * from, Vec3::X * step).x.round();
        assert_eq!([pan(1.0, 4.0), pan(9.0, 4.0), pan(30.0, 4.0), pan(30.0, -4.0)], [5.0, 11.0, 30.0, 26.0]);
    }
}
