//! How far away detail is lost.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::frame_rate::{Detail, FrameRate};
use crate::lighting::Lighting;
use crate::quality::Quality;
use crate::view::MatchView;

#[derive(SystemParam)]
pub struct LodDistances<'w> {
    quality: Res<'w, Quality>,
    frame_rate: Res<'w, FrameRate>,
    lighting: Res<'w, Lighting>,
    match_view: Res<'w, MatchView>,
}

impl LodDistances<'_> {
    /// The distance in force, of the `usual` one and the one for `low` quality.
    pub fn of(&self, detail: Detail, [usual, low]: [f32; 2]) -> f32 {
        // From overhead or the side there is no background to thin: all that is in view is in play, and equally far.
        let has_fixed_angle = self.match_view.mode().is_some_and(|mode| mode.controls.camera.has_fixed_angle());
        let chosen = if *self.quality == Quality::Low { low } else { usual };
        self.lighting.zoom() * if has_fixed_angle { usual } else { chosen * self.frame_rate.lod_scale(detail) }
    }
}
