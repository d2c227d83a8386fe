//! Random numbers that are addressed by a key, where an ordinary generator's are drawn in turn.

use std::f32::consts::TAU;

/// The golden ratio's fraction: SplitMix64's step.
const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64, whose whole state is a key, so that a stream for one star or one class costs a few multiplications.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// A stream of its own for each `key`.
    pub(crate) fn branch(self, key: u64) -> Self {
        Self(mix(self.0 ^ mix(key.wrapping_add(STEP))))
    }

    /// The stream called `name`.
    pub(crate) fn named(self, name: &str) -> Self {
        self.branch(Self::key(name))
    }

    /// The one fraction that belongs to a key from [`Dice::key`].
    pub(crate) fn draw(self, key: u64) -> f32 {
        Self(self.0 ^ key).fraction()
    }

    /// A whole number from the first to the second, each as likely.
    pub(crate) fn between(mut self, [least, most]: [u32; 2]) -> u32 {
        least + (self.fraction() * (most.saturating_sub(least) + 1) as f32) as u32
    }

    /// A key for `text` that is the same in every run and build.
    pub(crate) fn key(text: &str) -> u64 {
        text.bytes().fold(Self(0), |dice, byte| dice.branch(byte.into())).0
    }

    /// Evenly between 0 and 1, and never either.
    pub(crate) fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(STEP);
        ((mix(self.0) >> 41) as f32 + 0.5) / (1 << 23) as f32
    }

    /// Exponentially distributed, with a mean of 1.
    pub(crate) fn exponential(&mut self) -> f32 {
        -self.fraction().ln()
    }

    /// Normally distributed, with a deviation of 1.
    pub(crate) fn normal(&mut self) -> f32 {
        (2.0 * self.exponential()).sqrt() * (TAU * self.fraction()).cos()
    }
}

fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
