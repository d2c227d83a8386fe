//! How much the picture may cost.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use serde::{Deserialize, Serialize};
use wgpu_types::DeviceType;

use crate::launch::Launch;
use crate::settings::Settings;

/// Frames that take longer than this many seconds are slow.
const SLOW: f32 = 1.0 / 24.0;
/// They must get as short as this to count as quick again, so that effects do not flicker on and off.
const QUICK: f32 = 1.0 / 36.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pace>().add_systems(First, |time: Res<Time<Real>>, mut pace: ResMut<Pace>| {
        pace.record(time.delta_secs());
    });
}

/// Starts at the quality that was asked for, else the one last chosen, else the one that suits the graphics card.
pub fn choose(world: &mut World) {
    let is_software =
        world.get_resource::<RenderAdapterInfo>().is_none_or(|adapter| adapter.device_type == DeviceType::Cpu);
    let suited = if is_software { Quality::Low } else { Quality::High };
    let quality = world.resource::<Launch>().quality.or(world.resource::<Settings>().quality).unwrap_or(suited);
    world.insert_resource(quality);
}

/// How finely the scene is drawn. It is there from `PreStartup` on, and can change at any time.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Playable with no graphics card.
    Low,
    /// With shadows, bloom and smooth edges.
    High,
}

/// How quickly frames are coming.
#[derive(Resource, Default)]
pub struct Pace {
    /// Whether optional effects should be thinned.
    pub is_slow: bool,
    /// Seconds a frame, smoothed.
    pub frame: f32,
}

impl Pace {
    fn record(&mut self, seconds: f32) {
        // One long hitch, such as a shader being compiled, says little about the frames to come.
        self.frame += (seconds.min(0.25) - self.frame) * 0.05;
        self.is_slow = self.frame > if self.is_slow { QUICK } else { SLOW };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_of_slow_frames_thins_effects() {
        let mut pace = Pace::default();
        let mut after = |frames: usize, seconds: f32| {
            (0..frames).for_each(|_| pace.record(seconds));
            pace.is_slow
        };
        assert!(!after(100, 1.0 / 60.0));
        assert!(!after(1, 3.0));
        assert!(after(100, 1.0 / 15.0));
        assert!(after(100, 1.0 / 30.0));
        assert!(!after(100, 1.0 / 60.0));
    }
}
