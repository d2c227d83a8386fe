//! Short sounds. Each recipe takes the number of its take, so that no two clips of a sound are quite alike.

use std::f32::consts::TAU;

use super::synth::{LowPass, Noise, Oscillator, RATE, bell, decay, hertz, render};

/// Each sound's name, how many takes it has, and its recipe.
pub const RECIPES: [(&str, u64, fn(u64) -> Vec<f32>); 9] = [
    ("rifle_shot", 3, rifle_shot),
    ("scatter_shot", 2, scatter_shot),
    ("launcher_shot", 1, launcher_shot),
    ("cannon_shot", 2, cannon_shot),
    ("impact", 3, impact),
    ("explosion", 2, explosion),
    ("death", 2, death),
    ("jump", 1, jump),
    ("chime", 1, chime),
];

/// A tone that dives from `high` to `low` hertz over a crack of noise, which is most of any gun.
fn zap(take: u64, seconds: f32, [high, low]: [f32; 2], crack: f32) -> Vec<f32> {
    let (mut tone, mut edge, mut filter) = (Oscillator::default(), Oscillator::default(), LowPass::default());
    let mut noise = Noise::new(take);
    render(seconds, |time| {
        let frequency = low + high * (0.9 + 0.07 * take as f32) * decay(time, seconds / 7.0);
        let body = tone.sine(frequency) + 0.5 * filter.filter(edge.saw(frequency * 1.5), frequency * 4.0);
        let burst = noise.below(400.0 + 7000.0 * decay(time, seconds / 9.0));
        (1.4 * (body * decay(time, seconds / 4.5) + crack * burst * decay(time, seconds / 7.0))).tanh()
    })
}

/// A thump under noise that darkens as it dies.
fn boom(take: u64, seconds: f32, thump: f32, brightness: f32) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(100 + take));
    render(seconds, |time| {
        let body = tone.sine(thump * (1.0 + 2.0 * decay(time, 0.03))) * decay(time, seconds / 6.0);
        let roar = noise.below(brightness * (0.04 + decay(time, seconds / 8.0))) * decay(time, seconds / 5.0);
        (body + 2.2 * roar).tanh()
    })
}

fn rifle_shot(take: u64) -> Vec<f32> {
    zap(take, 0.22, [1900.0, 180.0], 0.9)
}

fn cannon_shot(take: u64) -> Vec<f32> {
    zap(take, 0.42, [1100.0, 70.0], 0.5)
}

fn scatter_shot(take: u64) -> Vec<f32> {
    boom(take, 0.45, 85.0, 7000.0)
}

fn impact(take: u64) -> Vec<f32> {
    boom(take, 0.13, 170.0 + 40.0 * take as f32, 5000.0)
}

fn explosion(take: u64) -> Vec<f32> {
    boom(take, 1.6, 42.0, 2600.0)
}

fn launcher_shot(take: u64) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(take));
    render(0.7, |time| {
        let pop = tone.sine(70.0 + 260.0 * decay(time, 0.025)) * decay(time, 0.08);
        let rush = noise.below(500.0 + 3500.0 * time) * (time / 0.05).min(1.0) * decay(time, 0.17);
        (1.5 * pop + rush).tanh()
    })
}

/// A machine running down.
fn death(take: u64) -> Vec<f32> {
    let (mut tone, mut filter, mut noise) = (Oscillator::default(), LowPass::default(), Noise::new(take));
    render(0.7, |time| {
        let frequency = (420.0 + 70.0 * take as f32) * decay(time, 0.28) * (1.0 + 0.12 * (TAU * 22.0 * time).sin());
        filter.filter(tone.saw(frequency), frequency * 5.0) * decay(time, 0.22)
            + noise.below(2500.0) * decay(time, 0.06)
    })
}

fn jump(take: u64) -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(take));
    render(0.22, |time| {
        let swell = (time / 0.02).min(1.0) * decay(time, 0.07);
        (tone.sine(170.0 + 1300.0 * time) + 0.6 * noise.below(1500.0)) * swell
    })
}

fn chime(_: u64) -> Vec<f32> {
    let strike = |note, since: f32| if since < 0.0 { 0.0 } else { bell(hertz(note), since, 0.25) };
    render(1.2, |time| strike(76, time) + strike(83, time - 0.09) + strike(88, time - 0.18))
}

/// One second that loops: its tones are whole numbers of hertz, and its noise fades into its own start.
pub fn engine() -> Vec<f32> {
    let (length, mut noise) = (RATE as usize, Noise::new(7));
    let wind: Vec<f32> = (0..2 * length).map(|_| noise.below(420.0)).collect();
    let sample = |index: usize| {
        let time = index as f32 / RATE;
        let tones = [(55.0, 0.5), (110.0, 0.3), (112.0, 0.2), (165.0, 0.15), (442.0, 0.04), (880.0, 0.02)];
        let hum: f32 = tones.iter().map(|(frequency, gain)| gain * (TAU * frequency * time).sin()).sum();
        hum + wind[index] * time.sqrt() + wind[index + length] * (1.0 - time).sqrt()
    };
    (0..length).map(sample).collect()
}
