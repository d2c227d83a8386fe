//! Where what is fixed has lately changed, for whatever caches it.

use std::collections::VecDeque;

use glam::Vec3;

use crate::Ray;

const KEPT: usize = 256;

/// The last few changes to fixed, solid colliders.
#[derive(Default)]
pub struct FixedChanges {
    count: u64,
    /// The center and radius of each, with the newest first.
    recent: VecDeque<(Vec3, f32)>,
}

impl FixedChanges {
    pub(crate) fn note(&mut self, center: Vec3, radius: f32) {
        self.count += 1;
        self.recent.truncate(KEPT - 1);
        self.recent.push_front((center, radius));
    }

    /// How many there have been.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether one that a ray passes may have come after the first `count`.
    pub fn may_touch(&self, ray: &Ray, count: u64) -> bool {
        let since = (self.count - count) as usize;
        since > KEPT || self.recent.iter().take(since).any(|&(center, radius)| ray.passes(center, radius))
    }
}
