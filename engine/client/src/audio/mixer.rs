//! Chooses which sounds kira plays, and how loudly each is heard from one place.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::math::{Isometry3d, Vec3};
use kira::backend::Backend;
use kira::effect::Effect;
use kira::info::Info;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Frame};
use starloom_kinds::Channel;

use super::clip::Clip;
use super::voice::{Levels, Voice};
use crate::settings::Volumes;

/// The most sounds at once. Past this, the faintest gives way.
pub const MAX_VOICES: usize = 48;
/// Within this many meters a sound moves to the middle, so that it does not leap from ear to ear as it passes.
const HEAD: f32 = 2.0;

/// How a clip is to be heard.
#[derive(Clone, Copy)]
pub struct PlaySettings {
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
    fn levels(&self, play: &PlaySettings) -> Levels {
        let Volumes { master, music, effects } = self.volumes;
        let volume = play.volume * master * if play.channel == Channel::Music { music } else { effects };
        let everywhere = Levels { volume, panning: 0.0, pitch: play.pitch };
        let (Some(position), Channel::Effects) = (play.position, play.channel) else { return everywhere };
        let offset = self.place.inverse_transform_point(position);
        let distance = offset.length();
        if !distance.is_finite() || distance >= play.reach {
            return Levels { volume: 0.0, ..everywhere };
        }
        // The far ear is never quite deaf.
        let panning = 0.9 * offset.x / distance.max(HEAD);
        Levels { volume: volume * (1.0 - distance / play.reach).powi(2), panning, ..everywhere }
    }
}

/// The pool of voices. What is asked of it takes effect at the next [`update`](Self::update).
pub struct Mixer<B: Backend> {
    pub listener: Listener,
    pub manager: AudioManager<B>,
    sounds: Vec<Sound>,
    has_rendered: Arc<AtomicBool>,
}

struct Sound {
    clip: Clip,
    play: PlaySettings,
    role: Role,
    /// Once it has started, with the levels that it was last given.
    voice: Option<(Voice, Levels)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Once,
    Loop { key: u64, is_held: bool },
    FadingOut,
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    /// Opens the backend's device.
    pub fn open() -> Result<Self, B::Error> {
        let has_rendered = Arc::new(AtomicBool::new(false));
        // A voice that has given way keeps its place in kira for a moment.
        let track = MainTrackBuilder::new().sound_capacity(8 * MAX_VOICES);
        let main_track_builder = track.with_built_effect(Box::new(Limiter { has_rendered: has_rendered.clone() }));
        let manager = AudioManager::new(AudioManagerSettings { main_track_builder, ..Default::default() })?;
        Ok(Self { listener: Listener::default(), manager, sounds: Vec::new(), has_rendered })
    }

    /// Whether the device has taken any samples since this was last asked.
    pub fn has_rendered(&self) -> bool {
        self.has_rendered.swap(false, Ordering::Relaxed)
    }

    /// Plays a clip once.
    pub fn play(&mut self, clip: &Clip, play: PlaySettings) {
        self.add(clip, play, Role::Once);
    }

    /// Keeps the loop with this key going, or starts it. One that is not held before each update fades out.
    pub fn hold(&mut self, key: u64, clip: &Clip, play: PlaySettings) {
        let role = Role::Loop { key, is_held: true };
        match self.sounds.iter_mut().find(|sound| matches!(sound.role, Role::Loop { key: its, .. } if its == key)) {
            Some(sound) => (sound.play, sound.role) = (play, role),
            None => self.add(clip, play, role),
        }
    }

    pub fn update(&mut self) {
        self.sounds.retain_mut(|Sound { clip, play, role, voice }| {
            let levels = self.listener.levels(play);
            if voice.is_none() {
                let started =
                    Voice::start(&mut self.manager, clip, levels, *role != Role::Once, play.position.is_some());
                *voice = started.map(|voice| (voice, levels));
            }
            let Some((voice, given)) = voice else { return false };
            if std::mem::replace(given, levels) != levels {
                voice.set(levels);
            }
            if let Role::Loop { is_held, .. } = role
                && !std::mem::take(is_held)
            {
                voice.fade_out();
                *role = Role::FadingOut;
            }
            !voice.has_ended()
        });
    }

    fn add(&mut self, clip: &Clip, play: PlaySettings, role: Role) {
        if self.listener.levels(&play).volume > 0.0 && (self.sounds.len() < MAX_VOICES || self.make_room(&play)) {
            self.sounds.push(Sound { clip: clip.clone(), play, role, voice: None });
        }
    }

    /// Stops the faintest effect, unless `play` would be fainter still. Music always gets, and keeps, its voice.
    fn make_room(&mut self, play: &PlaySettings) -> bool {
        let worth = |play: &PlaySettings| {
            if play.channel == Channel::Music { f32::MAX } else { self.listener.levels(play).volume }
        };
        let worths =
            self.sounds.iter().map(|sound| if sound.role == Role::FadingOut { 0.0 } else { worth(&sound.play) });
        let faintest = worths.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, least)| *least <= worth(play));
        faintest.map(|(index, _)| self.sounds.remove(index)).is_some()
    }
}

/// A crowd of explosions gets dense, and does not crackle.
struct Limiter {
    has_rendered: Arc<AtomicBool>,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], _: f64, _: &Info) {
        self.has_rendered.store(true, Ordering::Relaxed);
        frames.iter_mut().for_each(|frame| *frame = Frame::new(frame.left.tanh(), frame.right.tanh()));
    }
}
