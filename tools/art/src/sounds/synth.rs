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

/// Adds clips together. Each comes with the second at which it starts, and its gain.
pub fn mix(clips: impl IntoIterator<Item = (f32, f32, Vec<f32>)>) -> Vec<f32> {
    let mut sum = Vec::new();
    for (start, gain, clip) in clips {
        let start = (start * RATE) as usize;
        sum.resize(sum.len().max(start + clip.len()), 0.0);
        sum[start..].iter_mut().zip(clip).for_each(|(sum, sample)| *sum += sample * gain);
    }
    sum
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

/// Struck metal: its partials are no harmonics, so it has no clear note.
pub fn clang(frequency: f32, time: f32, ring: f32) -> f32 {
    let partial = |ratio: f32| (TAU * frequency * ratio * time).sin() * decay(time, ring / ratio.sqrt()) / ratio;
    [1.0, 1.59, 2.76, 4.07].into_iter().map(partial).sum()
}

/// A horn on a MIDI note, which is brightest just after it starts.
pub fn horn(note: i32, seconds: f32) -> Vec<f32> {
    let (mut one, mut other, mut filter) = (Oscillator::default(), Oscillator::default(), LowPass::default());
    let frequency = hertz(note);
    render(seconds, |time| {
        let breath = (time / 0.025).min((seconds - time) / (seconds * 0.4)).min(1.0);
        let reeds = one.saw(frequency * 0.998) + 0.6 * other.saw(frequency * 1.003);
        filter.filter(reeds, frequency * (1.0 + breath * (2.0 + 3.0 * decay(time, 0.2)))) * breath
    })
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

/// Passes only what lies near one frequency, and rings there.
#[derive(Default)]
pub struct Resonator {
    low: f32,
    band: f32,
}

impl Resonator {
    /// The band is `frequency / sharpness` wide. It is stable up to a sixth of [`RATE`].
    pub fn filter(&mut self, sample: f32, frequency: f32, sharpness: f32) -> f32 {
        let step = 2.0 * (TAU / 2.0 * frequency / RATE).sin();
        self.low += step * self.band;
        self.band += step * (sample - self.low - self.band / sharpness);
        self.band / sharpness
    }
}

/// Seeded noise.
pub struct Noise(Pcg32, LowPass);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed), LowPass::default())
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.random_range(low..high)
    }

    /// Noise up to `cutoff`, about equally loud whatever that is.
    pub fn below(&mut self, cutoff: f32) -> f32 {
        self.1.filter(self.0.random_range(-1.0..1.0), cutoff) * (RATE / 4.0 / cutoff).sqrt().max(1.0)
    }
}
