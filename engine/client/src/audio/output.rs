//! Keeps a sound device open for as long as there is one.
//!
//! Kira moves from one default device to the next by itself. It gives up for good if there is none at the start, if
//! there is none for a moment, or if the next one refuses it, so a mixer that has gone quiet is made anew.

use std::thread::JoinHandle;

use bevy::prelude::*;
use kira::backend::{Backend, DefaultBackend};

use super::mixer::Mixer;

/// Seconds without a working device after which another is tried.
const PATIENCE: f32 = 2.0;

#[derive(Resource)]
pub struct Output<B: Backend + Send + Sync + 'static = DefaultBackend> {
    pub mixer: Option<Mixer<B>>,
    /// Opening a device can take long.
    opening: Option<JoinHandle<Option<Mixer<B>>>>,
    seconds_left: f32,
}

impl<B: Backend<Settings: Default> + Send + Sync + 'static> Output<B> {
    pub fn new() -> Self {
        Self { mixer: None, opening: None, seconds_left: 0.0 }
    }

    /// Called for each frame, which took `seconds`.
    pub fn keep_open(&mut self, seconds: f32) {
        if let Some(thread) = self.opening.take_if(|thread| thread.is_finished()) {
            self.mixer = thread.join().ok().flatten();
        }
        let is_well = self.opening.is_some() || self.mixer.as_ref().is_some_and(Mixer::has_rendered);
        // A frame that spans a computer's sleep says nothing of the device.
        self.seconds_left = if is_well { PATIENCE } else { self.seconds_left - seconds.min(PATIENCE / 4.0) };
        if self.seconds_left <= 0.0 {
            (self.mixer, self.seconds_left) = (None, PATIENCE);
            self.opening = Some(std::thread::spawn(|| {
                // Otherwise ALSA prints a dozen lines at each try.
                #[cfg(target_os = "linux")]
                let _messages = alsa::Output::local_error_handler();
                Mixer::open().ok()
            }));
        }
    }
}
