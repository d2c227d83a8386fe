//! Loops. Whatever rings past the end is heard at the start, so they have no seam.

use super::synth::{LowPass, Noise, Oscillator, RATE, bell, decay, hertz, horn, render};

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

/// A tune: each MIDI note with its length in beats, where note 0 is a rest.
type Tune = [(i32, f32)];

/// A march in D minor: strings and drums, then the same under horns.
pub fn battle() -> [Vec<f32>; 2] {
    const CHORDS: [Chord; 4] = [[50, 57, 62, 65], [46, 58, 62, 65], [43, 58, 62, 67], [45, 57, 61, 64]];
    const TUNE: [&Tune; 4] = [
        &[(62, 1.5), (69, 1.5), (67, 0.5), (65, 0.5), (69, 3.0), (72, 1.0)],
        &[(74, 1.5), (70, 1.5), (69, 0.5), (67, 0.5), (65, 3.0), (0, 1.0)],
        &[(67, 1.5), (70, 1.5), (74, 1.0), (77, 1.5), (76, 1.5), (74, 1.0)],
        &[(76, 3.0), (73, 1.0), (69, 3.0), (0, 1.0)],
    ];
    let mut track = Track::new(64.0, 0.48);
    for bar in 0..8 {
        let (start, chord) = (bar as f32 * 8.0, CHORDS[bar % 4]);
        track.pads(start, chord, 4.8, 0.08);
        for step in 0..32 {
            let beat = start + step as f32 / 4.0;
            // Sixteenths in threes, threes and twos.
            let is_accent = matches!(step % 8, 0 | 3 | 6);
            let string = if is_accent { chord[1 + step / 8 % 3] } else { chord[0] };
            track.add(beat, &pluck(string, 0.16), if is_accent { 0.3 } else { 0.17 }, -0.35);
            if is_accent {
                track.add(beat, &pluck(chord[0] - 12, 0.36), 0.42, 0.0);
            }
            match step % 16 {
                0 | 6 | 8 => track.add(beat, &kick(), 0.5, 0.0),
                4 | 12 => track.add(beat, &snare(), 0.3, 0.15),
                13..16 if bar % 2 == 1 && step > 16 => track.add(beat, &snare(), 0.17, 0.3),
                _ => track.add(beat, &brush(0.012), 0.05, 0.4),
            }
        }
        if bar >= 4 {
            track.tune(start, TUNE[bar % 4], horn, 0.24);
        } else {
            track.add(start, &horn(chord[0], 1.4), 0.22, 0.2);
        }
    }
    track.channels
}

/// A breakneck ride in E minor: a run up and down each chord, and a tune in the second half.
pub fn coaster() -> [Vec<f32>; 2] {
    const CHORDS: [Chord; 4] = [[40, 59, 64, 67], [48, 60, 64, 67], [43, 59, 62, 67], [50, 57, 62, 66]];
    const TUNE: [&Tune; 4] = [
        &[(76, 0.75), (76, 0.75), (79, 0.5), (83, 1.5), (81, 0.5), (79, 1.0), (78, 1.0), (76, 2.0)],
        &[(76, 0.75), (76, 0.75), (79, 0.5), (84, 1.5), (83, 0.5), (79, 3.0), (0, 1.0)],
        &[(74, 0.75), (74, 0.75), (79, 0.5), (83, 1.5), (81, 0.5), (83, 1.0), (86, 1.0), (83, 2.0)],
        &[(81, 1.5), (78, 1.5), (74, 1.0), (78, 1.0), (81, 1.0), (78, 1.0), (74, 1.0)],
    ];
    let mut track = Track::new(64.0, 0.375);
    for bar in 0..8 {
        let (start, chord) = (bar as f32 * 8.0, CHORDS[bar % 4]);
        track.pads(start, chord, 3.7, 0.06);
        for step in 0..32_usize {
            let beat = start + step as f32 / 4.0;
            let rung = 8 - (step % 16).abs_diff(8);
            let note = chord[1 + rung % 3] + 12 * (rung / 3) as i32;
            track.add(beat, &pluck(note, 0.18), if bar < 4 { 0.2 } else { 0.12 }, rung as f32 / 7.0 - 0.55);
            if step % 4 != 0 {
                track.add(beat, &pluck(chord[0] - if step % 4 == 2 { 0 } else { 12 }, 0.15), 0.42, 0.0);
            }
            match step % 4 {
                0 => track.add(beat, &kick(), 0.55, 0.0),
                2 => track.add(beat, &brush(0.05), 0.12, 0.25),
                _ => track.add(beat, &brush(0.01), 0.05, -0.3),
            }
            if step % 8 == 4 || (bar % 4 == 3 && step > 24) {
                track.add(beat, &snare(), 0.26, 0.0);
            }
        }
        if bar >= 4 {
            track.tune(start, TUNE[bar % 4], |note, seconds| horn(note - 12, seconds), 0.22);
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

    /// Plays a tune on an instrument that is given each note and its seconds.
    fn tune(&mut self, mut beat: f32, tune: &Tune, instrument: fn(i32, f32) -> Vec<f32>, gain: f32) {
        for &(note, beats) in tune {
            if note != 0 {
                self.echo(beat, &instrument(note, beats * self.beat), gain, 0.2);
            }
            beat += beats;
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

fn snare() -> Vec<f32> {
    let (mut tone, mut noise) = (Oscillator::default(), Noise::new(5));
    render(0.22, |time| 0.7 * tone.sine(185.0) * decay(time, 0.03) + 1.4 * noise.below(6500.0) * decay(time, 0.05))
}

fn brush(ring: f32) -> Vec<f32> {
    let (mut noise, mut low) = (Noise::new(3), LowPass::default());
    render(0.3, |time| {
        let hiss = noise.below(9000.0);
        (hiss - low.filter(hiss, 3000.0)) * decay(time, ring)
    })
}
