//! Adds up a fixed pool of voices, as heard from one place. It knows nothing of devices, so tests can listen to it.

use bevy::math::{Isometry3d, Vec3};
use starloom_kinds::Channel;

use super::clip::{Clip, Frame, Playhead};
use crate::settings::Volumes;

/// Frames a second.
pub const RATE: u32 = 44_100;
/// The most sounds at once. Past this, the faintest gives way.
pub const VOICES: usize = 48;
/// Seconds in which a loop fades in or out, so that one piece of music crosses into the next.
const FADE: f32 = 0.5;
/// Within this many metres a sound moves to the middle, so that it does not leap from ear to ear as it passes.
const HEAD: f32 = 2.0;

/// How a clip is to be heard.
#[derive(Clone, Copy)]
pub struct Play {
    pub volume: f32,
    pub pitch: f32,
    pub channel: Channel,
    /// Without a place it is heard alike in both ears.
    pub position: Option<Vec3>,
    pub reach: f32,
}

/// Where sounds are heard from, and how loudly.
#[derive(Default)]
pub struct Listener {
    /// Its +x is the right ear.
    pub place: Isometry3d,
    pub volumes: Volumes,
}

impl Listener {
    /// The factors for the left and the right ear.
    fn gains(&self, play: &Play) -> Frame {
        let Volumes { master, music, effects } = self.volumes;
        let volume = play.volume * master * if play.channel == Channel::Music { music } else { effects };
        let Some(position) = play.position.filter(|_| play.channel == Channel::Effects) else { return [volume; 2] };
        let offset = self.place.inverse_transform_point(position);
        let distance = offset.length();
        if !distance.is_finite() || distance >= play.reach {
            return [0.0; 2];
        }
        let volume = volume * (1.0 - distance / play.reach).powi(2);
        // Equal power at every angle, and the far ear is never quite deaf.
        let side = 0.9 * offset.x / distance.max(HEAD);
        [volume * (1.0 - side).sqrt(), volume * (1.0 + side).sqrt()]
    }

    fn loudness(&self, play: &Play) -> f32 {
        self.gains(play).iter().sum()
    }
}

/// The pool of voices.
pub struct Mixer {
    pub listener: Listener,
    voices: Vec<Voice>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self { listener: Listener::default(), voices: Vec::with_capacity(VOICES) }
    }
}

impl Mixer {
    /// Plays a clip once.
    pub fn play(&mut self, clip: &Clip, play: Play) {
        self.start(clip, play, None);
    }

    /// Lets every loop fade out, except those that [`hold`](Self::hold) then names.
    pub fn release_loops(&mut self) {
        self.voices.iter_mut().for_each(|voice| voice.is_held = voice.key.is_none());
    }

    /// Keeps the loop with this key going, or starts it.
    pub fn hold(&mut self, key: u64, clip: &Clip, play: Play) {
        match self.voices.iter_mut().find(|voice| voice.key == Some(key)) {
            Some(voice) => (voice.play, voice.is_held) = (play, true),
            None => self.start(clip, play, Some(key)),
        }
    }

    /// Fills `block` with what is heard next.
    pub fn render(&mut self, block: &mut [Frame]) {
        block.fill([0.0; 2]);
        self.voices.retain_mut(|voice| voice.add_to(block, &self.listener));
        // A gentle limiter: a crowd of explosions gets dense, and does not crackle.
        block.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.tanh());
    }

    fn start(&mut self, clip: &Clip, play: Play, key: Option<u64>) {
        let gains = self.listener.gains(&play);
        if gains == [0.0; 2] || (self.voices.len() == VOICES && !self.make_room(&play)) {
            return;
        }
        let fade = if key.is_some() { 0.0 } else { 1.0 };
        let (head, gains) = (Playhead::new(clip.clone()), gains.map(|gain| gain * fade));
        self.voices.push(Voice { head, play, key, is_held: true, fade, gains, span: [[0.0; 2]; 2], between: 1.0 });
    }

    /// Stops the faintest effect, unless `play` would be fainter still. Music always gets, and keeps, its voice.
    fn make_room(&mut self, play: &Play) -> bool {
        let worth = |play: &Play| if play.channel == Channel::Music { f32::MAX } else { self.listener.loudness(play) };
        let worths = self.voices.iter().map(|voice| if voice.is_held { worth(&voice.play) } else { 0.0 });
        let faintest = worths.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, least)| *least <= worth(play));
        faintest.map(|(index, _)| self.voices.remove(index)).is_some()
    }
}

struct Voice {
    head: Playhead,
    play: Play,
    /// Only loops have one.
    key: Option<u64>,
    is_held: bool,
    fade: f32,
    /// What the last block ended on. Gains glide, because a step would click.
    gains: Frame,
    /// The clip's two frames around this moment, and how far it is from one to the other.
    span: [Frame; 2],
    between: f32,
}

impl Voice {
    /// Returns whether it has more to play.
    fn add_to(&mut self, block: &mut [Frame], listener: &Listener) -> bool {
        let length = block.len() as f32;
        let fading = length / RATE as f32 / FADE;
        self.fade = (self.fade + if self.is_held { fading } else { -fading }).clamp(0.0, 1.0);
        let target = listener.gains(&self.play).map(|gain| gain * self.fade);
        let glide = [0, 1].map(|ear| (target[ear] - self.gains[ear]) / length);
        // The cap bounds the work for a file that claims an absurd rate.
        let step = (self.play.pitch * self.head.rate() / RATE as f32).min(64.0);
        for out in block {
            let Some(frame) = self.advance(step) else { return false };
            for ear in 0..2 {
                self.gains[ear] += glide[ear];
                out[ear] += frame[ear] * self.gains[ear];
            }
        }
        self.fade > 0.0
    }

    fn advance(&mut self, step: f32) -> Option<Frame> {
        while self.between >= 1.0 {
            let next = self.head.next().or_else(|| {
                self.key?;
                self.head.rewind();
                self.head.next()
            });
            self.span = [self.span[1], next?];
            self.between -= 1.0;
        }
        let [left, right] =
            [0, 1].map(|ear| self.span[0][ear] + (self.span[1][ear] - self.span[0][ear]) * self.between);
        self.between += step;
        Some(if self.play.position.is_some() { [(left + right) / 2.0; 2] } else { [left, right] })
    }
}
