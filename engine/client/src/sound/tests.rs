//! Renders sounds to samples, and listens.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use bevy::math::{Isometry3d, Quat, Vec3};
use rand::SeedableRng;
use starloom_kinds::Channel;

use super::Jukebox;
use super::clip::{Clip, Playhead};
use super::mixer::{Mixer, Play, RATE, VOICES};

const PLAIN: Play = Play { volume: 1.0, pitch: 1.0, channel: Channel::Effects, position: None, reach: 60.0 };

fn tone(seconds: f32) -> Clip {
    Clip::decode(wav(seconds).into()).unwrap()
}

/// A file of a quiet 441 Hz tone.
fn wav(seconds: f32) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 22_050,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for index in 0..(seconds * 22_050.0) as usize {
        writer.write_sample(((TAU * (index % 50) as f32 / 50.0).sin() * 3277.0) as i16).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

/// The loudness in each ear over the next `seconds`, where the plain tone at full volume is 1.
fn listen(mixer: &mut Mixer, seconds: f32) -> [f32; 2] {
    let mut frames = vec![[0.0; 2]; (seconds * RATE as f32) as usize];
    frames.chunks_mut(256).for_each(|block| mixer.render(block));
    [0, 1].map(|ear| (frames.iter().map(|frame| frame[ear].powi(2)).sum::<f32>() / frames.len() as f32).sqrt() / 0.0707)
}

fn full_volume() -> Mixer {
    let mut mixer = Mixer::default();
    mixer.listener.volumes = crate::settings::Volumes { master: 1.0, music: 1.0, effects: 1.0 };
    mixer
}

#[track_caller]
fn assert_near(heard: [f32; 2], expected: [f32; 2]) {
    assert!((0..2).all(|ear| (heard[ear] - expected[ear]).abs() < 0.02), "heard {heard:?}, expected {expected:?}");
}

#[track_caller]
fn check(mut mixer: Mixer, play: Play, expected: [f32; 2]) {
    mixer.play(&tone(0.2), play);
    assert_near(listen(&mut mixer, 0.1), expected);
}

fn at(x: f32, z: f32) -> Play {
    Play { position: Some(Vec3::new(x, 0.0, z)), ..PLAIN }
}

#[test]
fn a_sound_is_louder_in_the_nearer_ear() {
    check(full_volume(), at(-6.0, 0.0), [1.12, 0.26]);
    check(full_volume(), at(6.0, 0.0), [0.26, 1.12]);
    check(full_volume(), at(0.0, -6.0), [0.81, 0.81]);
    let mut turned = full_volume();
    turned.listener.place = Isometry3d::new(Vec3::X * 100.0, Quat::from_rotation_y(PI));
    check(turned, at(106.0, 0.0), [1.12, 0.26]);
}

#[test]
fn a_sound_fades_to_nothing_at_its_reach() {
    for (distance, loudness) in [(0.0, 1.0), (15.0, 0.56), (30.0, 0.25), (45.0, 0.06), (60.0, 0.0), (f32::NAN, 0.0)] {
        check(full_volume(), at(0.0, distance), [loudness; 2]);
    }
}

#[test]
fn each_channel_has_its_volume_and_music_has_no_place() {
    let mixer = || {
        let mut mixer = Mixer::default();
        mixer.listener.volumes = crate::settings::Volumes { master: 0.5, music: 0.4, effects: 0.8 };
        mixer
    };
    check(mixer(), PLAIN, [0.4; 2]);
    check(mixer(), Play { channel: Channel::Music, ..at(500.0, 0.0) }, [0.2; 2]);
}

#[test]
fn twice_the_pitch_takes_half_the_time() {
    let mut mixer = full_volume();
    mixer.play(&tone(0.4), Play { pitch: 2.0, ..PLAIN });
    assert_near(listen(&mut mixer, 0.2), [1.0; 2]);
    assert_near(listen(&mut mixer, 0.2), [0.0; 2]);
}

#[test]
fn a_loop_goes_round_until_it_is_released() {
    // The longer clip is decoded as it plays.
    for seconds in [0.1, 6.0] {
        let mut mixer = full_volume();
        mixer.hold(1, &tone(seconds), Play { pitch: 4.0, ..PLAIN });
        listen(&mut mixer, 1.4);
        assert_near(listen(&mut mixer, 0.3), [1.0; 2]);
        mixer.release_loops();
        listen(&mut mixer, 0.6);
        assert_near(listen(&mut mixer, 0.1), [0.0; 2]);
    }
}

#[test]
fn a_full_pool_drops_the_faintest() {
    let (mut mixer, clip) = (full_volume(), tone(0.2));
    (0..VOICES * 3).for_each(|_| mixer.play(&clip, Play { volume: 1e-5, ..PLAIN }));
    mixer.play(&clip, PLAIN);
    (0..VOICES * 3).for_each(|_| mixer.play(&clip, Play { volume: 1e-5, ..PLAIN }));
    assert_near(listen(&mut mixer, 0.1), [1.0; 2]);
}

#[test]
fn what_is_no_sound_is_refused() {
    for bytes in [&b""[..], b"OggS and then nothing", b"RIFF\0\0\0\0WAVE"] {
        assert!(Clip::decode(bytes.into()).is_none());
    }
}

#[test]
fn clips_and_pitches_are_picked_at_random_and_an_edit_is_heard() {
    let catalog = |seconds| {
        let content = b"[sound.s]\nclips = ['assets/a.wav', 'assets/b.wav']".to_vec();
        let files = [("t/content/a.toml", content), ("t/assets/a.wav", wav(0.01)), ("t/assets/b.wav", wav(seconds))];
        starloom_loader::load_fixture(&files).catalog
    };
    let mut jukebox = Jukebox { clips: Default::default(), random: SeedableRng::seed_from_u64(0), menu_music: None };
    let mut check = |seconds, expected: [usize; 2]| {
        let catalog = catalog(seconds);
        jukebox.follow(&catalog);
        let picks: Vec<_> = (0..200).map(|luck| jukebox.pick(&catalog, "t:s".into(), luck).unwrap()).collect();
        let pitches = || picks.iter().map(|(.., play)| play.pitch);
        assert!(pitches().all(|pitch| (0.83..=1.2).contains(&pitch)));
        assert!(pitches().any(|pitch| pitch < 0.86) && pitches().any(|pitch| pitch > 1.17));
        let lengths = picks.into_iter().map(|(_, clip, _)| Playhead::new(clip).count());
        assert_eq!(lengths.collect::<BTreeSet<_>>(), expected.into());
    };
    check(0.125, [220, 2756]);
    check(0.25, [220, 5512]);
}
