//! Measures the frame rate, and lowers the resolution and the LOD distances while it is poor.

use bevy::prelude::*;

/// Frames that take longer than this many seconds are slow.
const SLOW: f32 = 1.0 / 27.0;
/// They must get as short as this to count as quick again, so that effects do not flicker on and off.
const QUICK: f32 = 1.0 / 40.0;
/// The fractions of the window's width that a software renderer may draw the scene at, each with the frames a second
/// under which it gives way to the next, and over which it gives way to the one before.
const RESOLUTIONS: [(f32, [f32; 2]); 5] = [
    (1.0, [27.0, f32::INFINITY]),
    (0.75, [27.0, 42.0]),
    (0.625, [27.0, 38.0]),
    (0.5, [24.0, 36.0]),
    (0.4, [0.0, 30.0]),
];
/// Frames between two such steps, in which the last one's effect shows.
const SETTLING: u32 = 10;

pub fn plugin(app: &mut App) {
    let record = |time: Res<Time<Real>>, mut frame_rate: ResMut<FrameRate>| frame_rate.record(time.delta_secs());
    app.add_systems(First, (record, log_rate));
}

/// What `tools/bench-frames` reads.
fn log_rate(time: Res<Time<Real>>, frame_rate: Res<FrameRate>, mut counted: Local<(u32, f32)>) {
    let (frames, seconds) = (counted.0 + 1, counted.1 + time.delta_secs());
    *counted = if seconds < 1.0 { (frames, seconds) } else { default() };
    if seconds >= 1.0 {
        debug!(target: "frames", "{:.1} a second at {} of the width", frames as f32 / seconds, frame_rate.resolution());
    }
}

/// What is simplified or left out beyond some distance.
#[derive(Clone, Copy)]
pub enum Detail {
    /// Whole entities, which matter to play.
    Entities,
    /// An entity's small parts.
    Parts,
    /// The fine meshes of planets and bubbles.
    Surfaces,
    Scenery,
    /// The lines on a bubble.
    Lattice,
}

/// How quickly frames are coming.
#[derive(Resource, Default)]
pub struct FrameRate {
    /// Whether optional effects should be thinned.
    pub is_slow: bool,
    /// Seconds a frame, smoothed.
    frame: f32,
    /// A place in [`RESOLUTIONS`], and for how many frames it has held.
    step: usize,
    held: u32,
}

impl FrameRate {
    /// The fraction of the window's width that the scene should be drawn at by a software renderer.
    pub fn resolution(&self) -> f32 {
        RESOLUTIONS[self.step].0
    }

    /// What multiplies the distance at which `detail` is lost. What would be missed most shrinks least.
    pub fn lod_scale(&self, detail: Detail) -> f32 {
        let lod_scale = if self.is_slow { 0.7 * self.resolution() } else { 1.0 };
        match detail {
            Detail::Entities => (2.0 * lod_scale).min(1.0),
            Detail::Parts => lod_scale,
            Detail::Surfaces => lod_scale.max(0.4),
            Detail::Scenery => lod_scale.max(0.45),
            Detail::Lattice => lod_scale.max(0.6),
        }
    }

    fn record(&mut self, seconds: f32) {
        // One long hitch, such as a shader being compiled, says little about the frames to come.
        self.frame += (seconds.min(0.15) - self.frame) * 0.12;
        self.is_slow = self.step > 0 || self.frame > if self.is_slow { QUICK } else { SLOW };
        self.held = self.held.saturating_add(1);
        let (rate, [slowest, quickest]) = (self.frame.recip(), RESOLUTIONS[self.step].1);
        // A step up is tried less eagerly, since it may have to be taken back.
        if rate < slowest && self.held > SETTLING {
            (self.step, self.held) = ((self.step + 1).min(RESOLUTIONS.len() - 1), 0);
        } else if rate > quickest && self.held > 9 * SETTLING {
            (self.step, self.held) = (self.step.saturating_sub(1), 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_of_slow_frames_thins_effects() {
        let mut frame_rate = FrameRate::default();
        let mut after = |frames: usize, seconds: f32| {
            (0..frames).for_each(|_| frame_rate.record(seconds));
            frame_rate.is_slow
        };
        assert!(!after(100, 1.0 / 60.0));
        assert!(!after(1, 3.0));
        assert!(after(100, 1.0 / 23.0));
        assert!(after(100, 1.0 / 30.0));
        assert!(!after(500, 1.0 / 60.0));
    }

    #[test]
    fn the_scene_shrinks_only_as_far_as_it_must_and_grows_back() {
        let mut frame_rate = FrameRate::default();
        let mut settled = |fixed: f32, pixels: f32| {
            (0..1000).for_each(|_| frame_rate.record(fixed + pixels * frame_rate.resolution().powi(2)));
            frame_rate.resolution()
        };
        assert_eq!(settled(0.01, 0.02), 1.0);
        assert_eq!(settled(0.01, 0.04), 0.75);
        assert_eq!(settled(0.1, 0.05), 0.4);
        assert_eq!(settled(0.01, 0.01), 1.0);
    }
}
