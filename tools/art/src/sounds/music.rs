//! Loops. Whatever rings past the end is heard at the start, so they have no seam.

use super::synth::{LowPass, Noise, Oscillator, RATE, bell, decay, hertz, render};

/// Four MIDI notes, the root first.
type Chord = [i32; 4];

/// Slow chords under a few bells.
pub fn menu() -> [Vec<f32>; 2] {
    const CHORDS: [Chord; 4] = [[50, 57, 64, 65], [46, 57, 62, 65], [53, 57, 60, 67], [48, 55, 62, 64]];
    let mut track = Track::new(32.0, 1.0);
    for (bar, chord) in CHORDS.into_iter().enumerate() {
        let start = bar as f32 * 8.0;
        track.pads(start, chord, 10.5, 0.16);
        track.add(start, &pad(chord[0] - 12, 1.0, 10.0), 0.2, 0.0);
        for (step, (beat, voice)) in
            [(0.0, 3), (1.5, 2), (2.0, 1), (4.0, 2), (5.5, 3), (6.5, 1)].into_iter().enumerate()
        {
            let note = chord[(voice + bar - 1) % 3 + 1] + 12;
            let side = if step % 2 == 0 { -0.5 } else { 0.5 };
            track.echo(start + beat, &render(4.0, |time| bell(hertz(note), time, 0.8)), 0.11, side);
        }
    }
    track.channels
}

/// A pulse to run to, with an arpeggio that climbs an octave in the second half.
pub fn sandbox() -> [Vec<f32>; 2] {
    const CHORDS: [Chord; 4] = [[45, 57, 60, 64], [41, 57, 60, 65], [48, 55, 60, 64], [43, 55, 59, 62]];
    const ARPEGGIO: [usize; 8] = [1, 2, 3, 2, 1, 3, 2, 3];
    let mut track = Track::new(64.0, 0.56);
    for bar in 0..8 {
        let (start, chord) = (bar as f32 * 8.0, CHORDS[bar % 4]);
        track.pads(start, chord, 5.6, 0.09);
        for step in 0..16 {
            let beat = start + step as f32 / 2.0;
            if step % 8 != 3 {
                track.add(beat, &pluck(chord[0] - if step % 4 == 2 { 0 } else { 12 }, 0.3), 0.4, 0.0);
            }
            if step % 8 != 7 {
                let note = chord[ARPEGGIO[step % 8]] + if bar < 4 { 0 } else { 12 };
                track.echo(beat, &pluck(note, 0.4), 0.13, if step % 2 == 0 { -0.4 } else { 0.4 });
            }
            match step % 4 {
                0 => track.add(beat, &kick(), 0.42, 0.0),
                2 => track.add(beat, &brush(0.06), 0.09, -0.15),
                _ => track.add(beat, &brush(0.012), 0.06, 0.3),
            }
        }
    }
    track.channels
}

struct Track {
    channels: [Vec<f32>; 2],
    /// Seconds.
    beat: f32,
}

impl Track {
    fn new(beats: f32, beat: f32) -> Self {
        let silence = vec![0.0; (beats * beat * RATE) as usize];
        Self { channels: [silence.clone(), silence], beat }
    }

    /// `side` runs from -1, left, to 1.
    fn add(&mut self, beat: f32, sound: &[f32], gain: f32, side: f32) {
        let start = (beat * self.beat * RATE) as usize;
        for (channel, share) in self.channels.iter_mut().zip([1.0 - side, 1.0 + side]) {
            let (length, gain) = (channel.len(), gain * (share / 2.0).sqrt());
            sound.iter().enumerate().for_each(|(index, sample)| channel[(start + index) % length] += sample * gain);
        }
    }

    /// Adds a sound, with echoes from side to side.
    fn echo(&mut self, beat: f32, sound: &[f32], gain: f32, side: f32) {
        for repeat in 0..5 {
            self.add(beat + 0.75 * repeat as f32, sound, gain * 0.42_f32.powi(repeat), side * (-1_f32).powi(repeat));
        }
    }

    /// Holds a chord, tuned a little apart in each ear.
    fn pads(&mut self, beat: f32, chord: Chord, seconds: f32, gain: f32) {
        for note in chord {
            self.add(beat, &pad(note, 0.997, seconds), gain, -0.7);
            self.add(beat, &pad(note, 1.003, seconds), gain, 0.7);
        }
    }
}

fn pad(note: i32, detune: f32, seconds: f32) -> Vec<f32> {
    let (mut tone, mut filter) = (Oscillator::default(), LowPass::default());
    render(seconds, |time| {
        let swell = (time.min(seconds - time) / (seconds * 0.28)).min(1.0);
        filter.filter(tone.saw(hertz(note) * detune), 250.0 + 550.0 * swell) * swell
    })
}

fn pluck(note: i32, seconds: f32) -> Vec<f32> {
    let (mut tone, mut filter, frequency) = (Oscillator::default(), LowPass::default(), hertz(note));
    render(seconds, |time| {
        filter.filter(tone.saw(frequency), frequency * (1.5 + 5.0 * decay(time, 0.05))) * decay(time, seconds / 2.5)
    })
}

fn kick() -> Vec<f32> {
    let mut tone = Oscillator::default();
    render(0.3, |time| tone.sine(48.0 + 90.0 * decay(time, 0.025)) * decay(time, 0.08))
}

fn brush(ring: f32) -> Vec<f32> {
    let (mut noise, mut low) = (Noise::new(3), LowPass::default());
    render(0.3, |time| {
        let hiss = noise.below(9000.0);
        (hiss - low.filter(hiss, 3000.0)) * decay(time, ring)
    })
}
