//! Sounds that tell the player something. They are tunes, so each has one take.

use super::Recipe;
use super::synth::{LowPass, Noise, Oscillator, Resonator, bell, clang, decay, hertz, horn, mix, render};

pub const RECIPES: &[Recipe] = &[
    ("chime", 1, chime),
    ("sign_chime", 1, sign_chime),
    ("warning", 1, warning),
    ("countdown", 1, countdown),
    ("start", 1, start),
    ("victory", 1, victory),
    ("defeat", 1, defeat),
    ("level_up", 1, level_up),
    ("boost", 1, boost),
    ("colonise", 1, colonise),
    ("purchase", 1, purchase),
];

/// Bells struck in turn, `gap` seconds apart.
fn peal(notes: &[i32], gap: f32, ring: f32) -> Vec<f32> {
    let strike = |note| render(ring * 4.5, |time| bell(hertz(note), time, ring));
    mix(notes.iter().enumerate().map(|(index, &note)| (index as f32 * gap, 1.0, strike(note))))
}

/// Chords on horns, one after another, each with its seconds.
fn fanfare(chords: &[(&[i32], f32)]) -> Vec<f32> {
    let (mut start, mut voices) = (0.0, Vec::new());
    for &(notes, seconds) in chords {
        voices.extend(notes.iter().map(|&note| (start, (notes.len() as f32).sqrt().recip(), horn(note, seconds))));
        start += seconds;
    }
    mix(voices)
}

/// A steady electronic tone, which dies away over its last half.
fn beep(note: i32, seconds: f32) -> Vec<f32> {
    let mut tone = Oscillator::default();
    render(seconds, |time| (2.0 * tone.sine(hertz(note))).tanh() * (2.0 - 2.0 * time / seconds).min(1.0).powi(2))
}

fn chime(_: u64) -> Vec<f32> {
    let strike = |note, since: f32| if since < 0.0 { 0.0 } else { bell(hertz(note), since, 0.25) };
    render(1.2, |time| strike(76, time) + strike(83, time - 0.09) + strike(88, time - 0.18))
}

/// The falling third of a station's announcements.
fn sign_chime(_: u64) -> Vec<f32> {
    peal(&[84, 80], 0.17, 0.17)
}

/// Two whoops of a klaxon.
fn warning(_: u64) -> Vec<f32> {
    let (mut tone, mut filter) = (Oscillator::default(), LowPass::default());
    let whoop = render(0.27, |time| (2.0 * filter.filter(tone.saw(760.0 - 330.0 * decay(time, 0.07)), 2200.0)).tanh());
    mix([(0.0, 1.0, whoop.clone()), (0.34, 1.0, whoop)])
}

fn countdown(_: u64) -> Vec<f32> {
    beep(69, 0.2)
}

/// The countdown's note an octave up, with a chord under it.
fn start(_: u64) -> Vec<f32> {
    mix([(0.0, 1.0, beep(81, 0.8)), (0.0, 0.7, fanfare(&[(&[45, 57, 64, 69], 0.8)]))])
}

fn victory(_: u64) -> Vec<f32> {
    let horns = fanfare(&[
        (&[55, 67], 0.14),
        (&[60, 72], 0.14),
        (&[64, 76], 0.14),
        (&[48, 64, 72, 79], 0.42),
        (&[44, 63, 72, 80], 0.32),
        (&[46, 65, 74, 82], 0.32),
        (&[36, 48, 67, 76, 84], 1.5),
    ]);
    mix([(0.0, 1.0, horns), (1.48, 0.25, peal(&[84, 88, 91, 96], 0.08, 0.35))])
}

fn defeat(_: u64) -> Vec<f32> {
    let horns = fanfare(&[(&[48, 63, 67], 0.5), (&[44, 60, 65], 0.5), (&[43, 59, 62], 0.6), (&[36, 51, 55, 60], 1.6)]);
    mix([(0.0, 1.0, horns), (1.6, 0.6, render(2.0, |time| clang(98.0, time, 0.5)))])
}

fn level_up(_: u64) -> Vec<f32> {
    let run = [72, 76, 79, 84, 88].into_iter().enumerate();
    let beeps = run.map(|(index, note)| (index as f32 * 0.065, 0.7, beep(note, 0.1)));
    mix(beeps.chain([(0.325, 0.6, peal(&[91, 96], 0.0, 0.2))]))
}

/// A turbine spinning up.
fn boost(_: u64) -> Vec<f32> {
    let (mut tone, mut noise, mut band) = (Oscillator::default(), Noise::new(300), Resonator::default());
    let mut dull = LowPass::default();
    render(0.9, |time| {
        let frequency = 520.0 - 430.0 * decay(time, 0.3);
        let blades = tone.saw(frequency);
        let whine = band.filter(blades + 2.0 * noise.below(8000.0), frequency * 6.0, 4.0);
        (dull.filter(blades, frequency * 2.0) + 2.0 * whine).tanh() * (time / 0.02).min(1.0 - time / 0.9).sqrt()
    })
}

/// An open fifth that resolves, with bells over it.
fn colonise(_: u64) -> Vec<f32> {
    let horns = fanfare(&[(&[50, 57], 0.25), (&[43, 55, 62, 71], 1.1)]);
    mix([(0.0, 1.0, horns), (0.25, 0.5, peal(&[79, 86, 91], 0.14, 0.3))])
}

/// A coin in a till.
fn purchase(_: u64) -> Vec<f32> {
    mix([(0.0, 0.6, render(0.06, |time| clang(1400.0, time, 0.012))), (0.03, 1.0, peal(&[95, 100], 0.07, 0.1))])
}
