//! Oscillators, filters and envelopes.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Samples a second.
pub const RATE: f32 = 32_000.0;

/// Samples `wave`, a function of seconds, and softens both ends so that they do not click.
pub fn render(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Vec<f32> {
    let edges = |time: f32| (time / 0.001).min((seconds - time) / 0.03).min(1.0);
    (0..(seconds * RATE) as usize).map(|index| index as f32 / RATE).map(|time| wave(time) * edges(time)).collect()
}

/// Falls from 1 to about a third in `seconds`.
pub fn decay(time: f32, seconds: f32) -> f32 {
    (-time / seconds).exp()
}

/// The frequency of a MIDI note.
pub fn hertz(note: i32) -> f32 {
    440.0 * 2_f32.powf((note - 69) as f32 / 12.0)
}

/// A struck bell: a sine with two brighter partials that die sooner.
pub fn bell(frequency: f32, time: f32, ring: f32) -> f32 {
    let partial = |ratio: f32, gain: f32| gain * (TAU * frequency * ratio * time).sin() * decay(time, ring / ratio);
    partial(1.0, 1.0) + partial(2.0, 0.35) + partial(4.01, 0.12)
}

/// A wave whose frequency can glide.
#[derive(Default)]
pub struct Oscillator {
    phase: f32,
}

impl Oscillator {
    pub fn saw(&mut self, frequency: f32) -> f32 {
        self.phase = (self.phase + frequency / RATE).fract();
        2.0 * self.phase - 1.0
    }

    pub fn sine(&mut self, frequency: f32) -> f32 {
        (self.saw(frequency) * TAU / 2.0).sin()
    }
}

/// Takes 12 decibels an octave off what lies above a cutoff.
#[derive(Default)]
pub struct LowPass([f32; 2]);

impl LowPass {
    pub fn filter(&mut self, sample: f32, cutoff: f32) -> f32 {
        let step = 1.0 - (-TAU * cutoff / RATE).exp();
        self.0[0] += (sample - self.0[0]) * step;
        self.0[1] += (self.0[0] - self.0[1]) * step;
        self.0[1]
    }
}

/// Seeded noise.
pub struct Noise(Pcg32, LowPass);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed), LowPass::default())
    }

    /// Noise up to `cutoff`, about equally loud whatever that is.
    pub fn below(&mut self, cutoff: f32) -> f32 {
        self.1.filter(self.0.random_range(-1.0..1.0), cutoff) * (RATE / 4.0 / cutoff).sqrt().max(1.0)
    }
}
