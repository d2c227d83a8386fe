//! Glides between the player's own view and the shots that scripts ask for.

use bevy::prelude::*;
use starloom_protocol::{CameraShot, WorldTarget};
use starloom_render::MatchView;

use super::spectator::focus;
use super::{Rig, overview};

/// Where the camera is, and its field of view in radians.
#[derive(Clone, Copy, Default)]
pub struct CameraPose {
    pub transform: Transform,
    pub fov: f32,
}

#[derive(Default)]
pub struct ScriptedCamera {
    /// The match and the shot of the last frame, and what was shown in it.
    generation: u64,
    shot: Option<CameraShot>,
    shown: CameraPose,
    /// Where the glide began, how many seconds it takes, and how many of them have passed.
    from: CameraPose,
    seconds: f32,
    passed: f32,
}

impl ScriptedCamera {
    /// What to show in this frame, where the player would see `own`.
    pub fn follow(
        &mut self,
        shot: Option<CameraShot>,
        own: CameraPose,
        rig: &Rig,
        match_view: &MatchView,
    ) -> CameraPose {
        if self.generation != match_view.generation {
            *self = Self { generation: match_view.generation, shot, ..default() };
        } else if self.shot != shot {
            let seconds = shot.or(self.shot).map_or(0.0, |shot| shot.seconds);
            *self = Self { shot, from: self.shown, seconds, passed: 0.0, ..*self };
        }
        self.passed += match_view.delta;
        self.shown = shot.map_or(own, |shot| framed(shot, own, rig, match_view));
        if self.passed < self.seconds {
            let (share, from, to) = (SmoothStepCurve.sample_clamped(self.passed / self.seconds), self.from, self.shown);
            self.shown.transform.translation = from.transform.translation.lerp(to.transform.translation, share);
            self.shown.transform.rotation = from.transform.rotation.slerp(to.transform.rotation, share);
            self.shown.fov = from.fov.lerp(to.fov, share);
        }
        self.shown
    }
}

fn framed(shot: CameraShot, own: CameraPose, rig: &Rig, match_view: &MatchView) -> CameraPose {
    let locate = |target: Option<WorldTarget>| match target? {
        WorldTarget::Entity(id) => match_view.outermost(id).map(|entity| focus(match_view, entity)),
        WorldTarget::Point(point) => Some(point),
    };
    let (position, mut transform) = (locate(shot.position), own.transform);
    transform.translation = position.unwrap_or(transform.translation);
    // A camera that is only moved still shows the player.
    let subject = locate(shot.look_at).or(position.map(|_| rig.pivot));
    if let Some(direction) = subject.and_then(|subject| (subject - transform.translation).try_normalize()) {
        transform.look_to(direction, overview::up_at(match_view, transform.translation).unwrap_or(rig.up));
    }
    CameraPose { transform, fov: shot.fov.map_or(own.fov, f32::to_radians) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_glides_to_a_shot_and_back_in_the_shots_seconds() {
        let position = Some(WorldTarget::Point(Vec3::X * 8.0));
        let shot = Some(CameraShot { position, seconds: 2.0, ..default() });
        let (mut camera, match_view) = (ScriptedCamera::default(), MatchView { delta: 1.0, ..default() });
        let places = [None, shot, shot, shot, None, None]
            .map(|shot| camera.follow(shot, default(), &default(), &match_view).transform.translation.x);
        assert_eq!(places, [0.0, 4.0, 8.0, 8.0, 4.0, 0.0]);
    }
}
