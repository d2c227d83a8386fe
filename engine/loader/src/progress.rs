//! How far a load has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

/// How far a load has come. Clones share one value, so another thread can watch.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<AtomicU32>);

/// The parts of a load, in order.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Reading,
    Defining,
    Validating,
    Scripting,
}

impl Progress {
    /// Where each stage starts, in thousandths, and where the last ends.
    const STARTS: [u32; 5] = [0, 300, 550, 900, 1000];

    /// From 0 to 1. It never goes back.
    pub fn fraction(&self) -> f32 {
        self.0.load(Ordering::Relaxed) as f32 / 1000.0
    }

    /// What is being done, such as "reading packs".
    pub fn activity(&self) -> &'static str {
        let begun = Self::STARTS.partition_point(|&start| start <= self.0.load(Ordering::Relaxed));
        ["reading packs", "building definitions", "trying assets and scripts", "checking trees", "starting"][begun - 1]
    }

    pub(crate) fn reach(&self, stage: Stage, done: usize, total: usize) {
        let (start, end) = (Self::STARTS[stage as usize], Self::STARTS[stage as usize + 1]);
        let within = (end - start) as usize * done.min(total) / total.max(1);
        self.0.fetch_max(start + within as u32, Ordering::Relaxed);
    }
}
