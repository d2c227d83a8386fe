//! Renders sounds to samples, and listens.

use std::collections::BTreeSet;
use std::f32::consts::{PI, TAU};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bevy::math::{Isometry3d, Quat, Vec3};
use kira::backend::{Backend, Renderer};
use rand::SeedableRng;
use starloom_kinds::Channel;

use super::ClipPicker;
use super::clip::{Clip, Samples};
use super::mixer::{MAX_VOICES, PlaySettings};
use super::output::Output;

const RATE: u32 = 44_100;

type Mixer = super::mixer::Mixer<Recorder>;

/// A device from which a test takes the samples. With `CAN_BE_MISSING`, it opens only while [`IS_PLUGGED_IN`].
struct Recorder<const CAN_BE_MISSING: bool = false>(Option<Mutex<Renderer>>);

static IS_PLUGGED_IN: AtomicBool = AtomicBool::new(false);

impl<const CAN_BE_MISSING: bool> Backend for Recorder<CAN_BE_MISSING> {
    type Settings = ();
    type Error = ();

    fn setup((): (), _: usize) -> Result<(Self, u32), ()> {
        if CAN_BE_MISSING && !IS_PLUGGED_IN.load(Ordering::SeqCst) { Err(()) } else { Ok((Self(None), RATE)) }
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), ()> {
        self.0 = Some(renderer.into());
        Ok(())
    }
}

impl<const CAN_BE_MISSING: bool> Recorder<CAN_BE_MISSING> {
    fn record(&mut self, frames: &mut [[f32; 2]]) {
        let renderer = self.0.as_mut().unwrap().get_mut().unwrap();
        renderer.on_start_processing();
        renderer.process(frames.as_flattened_mut(), 2);
    }
}

const PLAIN: PlaySettings =
    PlaySettings { volume: 1.0, pitch: 1.0, channel: Channel::Effects, position: None, reach: 60.0 };

fn tone(seconds: f32) -> Clip {
    Clip::decode(wav(seconds).into()).unwrap()
}

/// A file of a quiet 441 Hz tone.
fn wav(seconds: f32) -> Vec<u8> {
    let sample = |index: usize| (((TAU * (index % 50) as f32 / 50.0).sin() * 3277.0) as i16).to_le_bytes();
    let header =
        b"RIFF\xff\xff\xff\xffWAVEfmt \x10\0\0\0\x01\0\x01\0\x22\x56\0\0\x44\xac\0\0\x02\0\x10\0data\xff\xff\xff\xff";
    header.iter().copied().chain((0..(seconds * 22_050.0) as usize).flat_map(sample)).collect()
}

/// The loudness in each ear over the next `seconds`, where the plain tone at full volume is 1.
fn listen(mixer: &mut Mixer, seconds: f32) -> [f32; 2] {
    let mut frames = vec![[0.0; 2]; (seconds * RATE as f32) as usize];
    mixer.update();
    frames.chunks_mut(256).for_each(|block| mixer.manager.backend_mut().record(block));
    [0, 1].map(|ear| (frames.iter().map(|frame| frame[ear].powi(2)).sum::<f32>() / frames.len() as f32).sqrt() / 0.0707)
}

fn full_volume() -> Mixer {
    let mut mixer = Mixer::open().unwrap();
    mixer.listener.volumes = crate::settings::Volumes { master: 1.0, music: 1.0, effects: 1.0 };
    mixer
}

#[track_caller]
fn assert_near(heard: [f32; 2], expected: [f32; 2]) {
    assert!((0..2).all(|ear| (heard[ear] - expected[ear]).abs() < 0.02), "heard {heard:?}, expected {expected:?}");
}

#[track_caller]
fn check(mut mixer: Mixer, play: PlaySettings, expected: [f32; 2]) {
    mixer.play(&tone(0.2), play);
    assert_near(listen(&mut mixer, 0.1), expected);
}

fn at(x: f32, z: f32) -> PlaySettings {
    PlaySettings { position: Some(Vec3::new(x, 0.0, z)), ..PLAIN }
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
        let mut mixer = Mixer::open().unwrap();
        mixer.listener.volumes = crate::settings::Volumes { master: 0.5, music: 0.4, effects: 0.8 };
        mixer
    };
    check(mixer(), PLAIN, [0.4; 2]);
    check(mixer(), PlaySettings { channel: Channel::Music, ..at(500.0, 0.0) }, [0.2; 2]);
}

#[test]
fn twice_the_pitch_takes_half_the_time() {
    let mut mixer = full_volume();
    mixer.play(&tone(0.4), PlaySettings { pitch: 2.0, ..PLAIN });
    assert_near(listen(&mut mixer, 0.2), [1.0; 2]);
    assert_near(listen(&mut mixer, 0.2), [0.0; 2]);
}

#[test]
fn a_loop_goes_round_until_it_is_released() {
    let (mut mixer, clip) = (full_volume(), tone(0.1));
    mixer.hold(1, &clip, PLAIN);
    listen(&mut mixer, 1.4);
    mixer.hold(1, &clip, PlaySettings { volume: 0.5, ..PLAIN });
    assert_near(listen(&mut mixer, 0.6), [0.5; 2]);
    assert!(listen(&mut mixer, 0.1)[0] > 0.4, "it fades, and is not cut");
    listen(&mut mixer, 0.5);
    assert_near(listen(&mut mixer, 0.1), [0.0; 2]);
}

/// For how many seconds, up to `most`, a sound is heard. It waits wherever the decoding thread falls behind.
fn seconds_heard(mixer: &mut Mixer, most: f32, hold: impl Fn(&mut Mixer)) -> f32 {
    let mut heard = 0;
    while (heard as f32) < most * RATE as f32 && mixer.manager.main_track().num_sounds() + usize::from(heard == 0) > 0 {
        let mut block = [[0.0; 2]; 512];
        hold(mixer);
        mixer.update();
        mixer.manager.backend_mut().record(&mut block);
        heard += block.iter().filter(|frame| frame[0] != 0.0).count();
        std::thread::sleep(Duration::from_millis(1));
    }
    heard as f32 / RATE as f32
}

#[test]
fn a_long_clip_is_streamed_to_its_end_or_round_and_round() {
    let (clip, play) = (tone(6.0), PlaySettings { pitch: 3.0, ..PLAIN });
    assert!(matches!(clip.samples, Samples::Streamed(_)));
    let mut mixer = full_volume();
    mixer.play(&clip, play);
    let once = seconds_heard(&mut mixer, 5.0, |_| {});
    assert!((1.9..2.1).contains(&once), "{once}");
    assert!(seconds_heard(&mut full_volume(), 5.0, |mixer| mixer.hold(1, &clip, play)) >= 5.0);
}

#[test]
fn sound_comes_back_with_its_device() {
    let mut output = Output::<Recorder<true>>::new();
    let frames_until = |output: &mut Output<_>, is_open: bool| {
        while output.mixer.is_some() != is_open {
            output.keep_open(0.1);
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    for _ in 0..2 {
        (0..100).for_each(|_| output.keep_open(0.1));
        assert!(output.mixer.is_none());
        IS_PLUGGED_IN.store(true, Ordering::SeqCst);
        frames_until(&mut output, true);
        for _ in 0..100 {
            output.mixer.as_mut().expect("a device that plays is kept").manager.backend_mut().record(&mut [[0.0; 2]]);
            output.keep_open(0.1);
        }
        IS_PLUGGED_IN.store(false, Ordering::SeqCst);
    }
}

#[test]
fn a_full_pool_drops_the_faintest() {
    let (mut mixer, clip) = (full_volume(), tone(0.2));
    (0..MAX_VOICES * 3).for_each(|_| mixer.play(&clip, PlaySettings { volume: 1e-4, ..PLAIN }));
    mixer.play(&clip, PLAIN);
    (0..MAX_VOICES * 3).for_each(|_| mixer.play(&clip, PlaySettings { volume: 1e-4, ..PLAIN }));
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
    let mut clip_picker =
        ClipPicker { clips: Default::default(), random: SeedableRng::seed_from_u64(0), menu_music: None };
    let mut check = |seconds, expected: [usize; 2]| {
        let catalog = catalog(seconds);
        clip_picker.follow(&catalog);
        let picks: Vec<_> = (0..200).map(|seed| clip_picker.pick(&catalog, "t:s".into(), seed).unwrap()).collect();
        let pitches = || picks.iter().map(|(.., play)| play.pitch);
        assert!(pitches().all(|pitch| (0.83..=1.2).contains(&pitch)));
        assert!(pitches().any(|pitch| pitch < 0.86) && pitches().any(|pitch| pitch > 1.17));
        let lengths = picks.into_iter().map(|(_, clip, _)| match clip.samples {
            Samples::Decoded { stereo, .. } => stereo.len(),
            Samples::Streamed(_) => panic!("a short clip is streamed"),
        });
        assert_eq!(lengths.collect::<BTreeSet<_>>(), expected.into());
    };
    check(0.125, [220, 2756]);
    check(0.25, [220, 5512]);
}
