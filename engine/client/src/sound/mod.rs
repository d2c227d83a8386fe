//! Turns the stage into sound. Bevy plays one endless source, which is our [`Mixer`].

mod clip;
mod mixer;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::audio::{AddAudioSource, ChannelCount, Decodable, SampleRate, Source};
use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::{FxBuildHasher, FxHashMap};
use starloom_kinds::{Channel, Id, Kind, Sound, Vehicle};
use starloom_loader::Catalog;
use starloom_pack::Hash;
use starloom_sim::{Cue, ThingKind};

use crate::packs::CatalogChanged;
use crate::screen::Screen;
use crate::session::{ME, fresh_seed, last_for_menu};
use crate::settings::Settings;
use crate::stage::{Cued, Frame, MainCamera, Stage};
use clip::Clip;
use mixer::{Mixer, Play};

/// Frames mixed at a time: 6 ms.
const BLOCK: usize = 256;

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Speakers>()
        .init_resource::<Speakers>()
        .insert_resource(Jukebox { clips: default(), random: Pcg32::seed_from_u64(fresh_seed()), menu_music: None })
        .add_systems(
            Startup,
            |mut commands: Commands, speakers: Res<Speakers>, mut assets: ResMut<Assets<Speakers>>| {
                commands.spawn(AudioPlayer(assets.add(speakers.clone())));
            },
        )
        .add_systems(
            Update,
            (follow_catalog.run_if(on_message::<CatalogChanged>), listen, play_cues, hold_loops)
                .chain()
                .in_set(Frame::Draw),
        );
}

/// The mixer, shared with the sound device's thread. With no device nobody renders it, and its pool stays full.
#[derive(Resource, Asset, TypePath, Clone, Default)]
struct Speakers(Arc<Mutex<Mixer>>);

impl Speakers {
    fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Decodable for Speakers {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        Samples { speakers: self.clone(), block: [[0.0; 2]; BLOCK], next: 0 }
    }
}

struct Samples {
    speakers: Speakers,
    block: [clip::Frame; BLOCK],
    next: usize,
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 0 {
            self.speakers.mixer().render(&mut self.block);
        }
        let sample = self.block.as_flattened()[self.next];
        self.next = (self.next + 1) % (2 * BLOCK);
        Some(sample)
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(mixer::RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

/// Picks clips and pitches for `sound` definitions.
#[derive(Resource)]
struct Jukebox {
    /// By file reference.
    clips: FxHashMap<Id, Option<(Hash, Clip)>>,
    random: Pcg32,
    menu_music: Option<Id>,
}

impl Jukebox {
    /// Forgets the clips whose files have changed.
    fn follow(&mut self, catalog: &Catalog) {
        self.clips.retain(|file, kept| kept.as_ref().is_some_and(|(hash, _)| Some(*hash) == catalog.asset_hash(file)));
        self.menu_music = last_for_menu(catalog, Sound::NAME);
    }

    /// The hash of the file, its clip, and how to play it. `luck` makes both choices.
    fn pick(&mut self, catalog: &Catalog, sound: Id, luck: u64) -> Option<(Hash, Clip, Play)> {
        let sound = catalog.get::<Sound>(sound)?;
        let mut random = Pcg32::seed_from_u64(luck);
        let file = sound.clips.get(random.random_range(0..sound.clips.len().max(1)))?.0;
        let decode = || catalog.asset(&file).and_then(|asset| Some((asset.hash, Clip::decode(asset.bytes)?)));
        let (hash, clip) = self.clips.entry(file).or_insert_with(decode).clone()?;
        let pitch = match sound.channel {
            Channel::Effects => sound.pitch[0].lerp(sound.pitch[1], random.random()),
            Channel::Music => 1.0,
        };
        Some((
            hash,
            clip,
            Play { volume: sound.volume, pitch, channel: sound.channel, position: None, reach: sound.reach },
        ))
    }
}

fn follow_catalog(stage: Res<Stage>, mut jukebox: ResMut<Jukebox>) {
    jukebox.follow(&stage.catalog);
}

fn listen(speakers: Res<Speakers>, settings: Res<Settings>, camera: Single<&Transform, With<MainCamera>>) {
    speakers.mixer().listener = mixer::Listener { place: camera.to_isometry(), volumes: settings.volumes };
}

fn play_cues(mut cues: MessageReader<Cued>, stage: Res<Stage>, speakers: Res<Speakers>, mut jukebox: ResMut<Jukebox>) {
    for cue in cues.read() {
        let Cue::Sound { sound, position, only } = **cue else { continue };
        let luck = jukebox.random.random();
        if only.is_none_or(|player| player == ME)
            && let Some((_, clip, play)) = jukebox.pick(&stage.catalog, sound, luck)
        {
            speakers.mixer().play(&clip, Play { position, ..play });
        }
    }
}

/// Names every loop that should be heard now. Each key has its file's hash in it, so an edited file starts afresh.
fn hold_loops(
    stage: Res<Stage>,
    screen: Res<State<Screen>>,
    speakers: Res<Speakers>,
    mut jukebox: ResMut<Jukebox>,
    mut loops: Local<Vec<(u64, Clip, Play)>>,
    mut playing: Local<(Option<Id>, u64)>,
) {
    let music = if *screen == Screen::Match { stage.current.music } else { jukebox.menu_music };
    if playing.0 != music {
        *playing = (music, jukebox.random.random());
    }
    if let Some((hash, clip, play)) = music.and_then(|music| jukebox.pick(&stage.catalog, music, playing.1)) {
        loops.push((FxBuildHasher.hash_one(hash), clip, play));
    }
    let is_running = stage.delta > 0.0;
    let flying = stage.current.things.iter().filter(|thing| thing.kind == ThingKind::Vehicle && !thing.grounded);
    for ship in flying.filter(|_| is_running) {
        let Some(sound) = stage.catalog.get::<Vehicle>(ship.definition).and_then(|it| it.engine_sound) else {
            continue;
        };
        let Some((hash, clip, play)) = jukebox.pick(&stage.catalog, sound.id, ship.id.0) else { continue };
        let (volume, pitch) = (play.volume * 0.5.lerp(1.0, ship.effort), play.pitch * 0.8.lerp(1.3, ship.effort));
        let play = Play { volume, pitch, position: Some(stage.pose(ship).translation), ..play };
        loops.push((FxBuildHasher.hash_one((hash, ship.id)), clip, play));
    }
    let mut mixer = speakers.mixer();
    mixer.release_loops();
    loops.drain(..).for_each(|(key, clip, play)| mixer.hold(key, &clip, play));
}
