//! One sound that kira is playing. Kira has one type for a decoded sound and another for a streamed one.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use kira::backend::Backend;
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::{AudioManager, Decibels, Easing, Panning, PlaybackRate, Tween};

use super::clip::{Clip, Samples, Stream};

/// In this time a loop fades in or out, so that one piece of music crosses into the next.
const FADE: Duration = Duration::from_millis(500);

/// How a sound reaches the ears.
#[derive(Clone, Copy, PartialEq)]
pub struct Levels {
    /// A factor.
    pub volume: f32,
    /// From -1 at the left to 1 at the right.
    pub panning: f32,
    pub pitch: f32,
}

impl Levels {
    fn for_kira(self) -> (Decibels, Panning, PlaybackRate) {
        let volume = Decibels((20.0 * self.volume.log10()).max(Decibels::SILENCE.0));
        (volume, Panning(self.panning), PlaybackRate(self.pitch.into()))
    }
}

pub enum Voice {
    Decoded(StaticSoundHandle),
    /// With [`Stream::end`].
    Streamed(StreamingSoundHandle<Infallible>, Arc<OnceLock<f64>>),
}

/// Calls a method that both of kira's handles have.
macro_rules! on_handle {
    ($voice:expr, $($call:tt)*) => {
        match $voice {
            Voice::Decoded(handle) => handle.$($call)*,
            Voice::Streamed(handle, _) => handle.$($call)*,
        }
    };
}

impl Voice {
    /// Gives none if kira has no room.
    pub fn start<B: Backend>(
        manager: &mut AudioManager<B>,
        clip: &Clip,
        levels: Levels,
        is_looped: bool,
        is_mono: bool,
    ) -> Option<Self> {
        let ((volume, panning, pitch), sample_rate) = (levels.for_kira(), clip.sample_rate);
        // Kira fades in decibels, so without easing two loops that cross would both be faint in the middle.
        let fade = if is_looped {
            Some(Tween { duration: FADE, easing: Easing::OutPowi(3), ..Tween::default() })
        } else {
            None
        };
        match &clip.samples {
            Samples::Decoded { stereo, mono } => {
                let frames = if is_mono { mono } else { stereo }.clone();
                let sound = StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None };
                let sound = if is_looped { sound.loop_region(..) } else { sound };
                let sound = sound.volume(volume).panning(panning).playback_rate(pitch).fade_in_tween(fade);
                manager.play(sound).ok().map(Self::Decoded)
            }
            Samples::Streamed(bytes) => {
                let (bytes, end) = (bytes.clone(), Arc::new(OnceLock::new()));
                let stream =
                    Stream { bytes, sample_rate, is_looped, is_mono, end: end.clone(), reader: None, decoded: 0 };
                let sound = StreamingSoundData::from_decoder(stream);
                let sound = sound.volume(volume).panning(panning).playback_rate(pitch).fade_in_tween(fade);
                Some(Self::Streamed(manager.play(sound).ok()?, end))
            }
        }
    }

    /// Glides, because a step would click.
    pub fn set(&mut self, levels: Levels) {
        let (volume, panning, pitch) = levels.for_kira();
        on_handle!(self, set_volume(volume, Tween::default()));
        on_handle!(self, set_panning(panning, Tween::default()));
        on_handle!(self, set_playback_rate(pitch, Tween::default()));
    }

    pub fn fade_out(&mut self) {
        on_handle!(self, stop(Tween { duration: FADE, easing: Easing::InPowi(3), ..Tween::default() }));
    }

    pub fn has_ended(&self) -> bool {
        let is_past_end =
            matches!(self, Self::Streamed(handle, end) if end.get().is_some_and(|end| handle.position() >= *end));
        is_past_end || on_handle!(self, state()) == PlaybackState::Stopped
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        on_handle!(self, stop(Tween::default()));
    }
}
