//! Turns the match view into sound, which kira mixes and plays.

mod clip;
mod mixer;
mod output;
#[cfg(test)]
mod tests;
mod voice;

use std::hash::BuildHasher;

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::{FxBuildHasher, FxHashMap};
use starloom_kinds::{Channel, Id, Kind, Sound, Vehicle};
use starloom_loader::Catalog;
use starloom_pack::Hash;
use starloom_protocol::{Cue, EntityKind};

use crate::launch::fresh_seed;
use crate::screen::Screen;
use crate::settings::Settings;
use clip::Clip;
use mixer::PlaySettings;
use output::Output;
use starloom_render::{CatalogChanged, CueMessage, Frame, MainCamera, MatchView, last_for_menu};

pub fn plugin(app: &mut App) {
    app.insert_resource::<Output>(Output::new())
        .insert_resource(ClipPicker { clips: default(), random: Pcg32::seed_from_u64(fresh_seed()), menu_music: None })
        .add_systems(
            Update,
            (follow_catalog.run_if(on_message::<CatalogChanged>), listen, play_cues, hold_loops)
                .chain()
                .in_set(Frame::Draw),
        );
}

/// Picks clips and pitches for `sound` definitions.
#[derive(Resource)]
struct ClipPicker {
    /// By file reference.
    clips: FxHashMap<Id, Option<(Hash, Clip)>>,
    random: Pcg32,
    menu_music: Option<Id>,
}

impl ClipPicker {
    /// Forgets the clips whose files have changed.
    fn follow(&mut self, catalog: &Catalog) {
        self.clips.retain(|file, kept| kept.as_ref().is_some_and(|(hash, _)| Some(*hash) == catalog.asset_hash(file)));
        self.menu_music = last_for_menu(catalog, Sound::NAME);
    }

    /// The hash of the file, its clip, and how to play it. `seed` decides both choices.
    fn pick(&mut self, catalog: &Catalog, sound: Id, seed: u64) -> Option<(Hash, Clip, PlaySettings)> {
        let sound = catalog.get::<Sound>(sound)?;
        let mut random = Pcg32::seed_from_u64(seed);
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
            PlaySettings { volume: sound.volume, pitch, channel: sound.channel, position: None, reach: sound.reach },
        ))
    }
}

fn follow_catalog(match_view: Res<MatchView>, mut clip_picker: ResMut<ClipPicker>) {
    clip_picker.follow(&match_view.catalog);
}

fn listen(
    mut output: ResMut<Output>,
    (settings, time): (Res<Settings>, Res<Time<Real>>),
    camera: Single<&Transform, With<MainCamera>>,
) {
    output.keep_open(time.delta_secs());
    if let Some(mixer) = &mut output.mixer {
        mixer.listener = mixer::Listener { place: camera.to_isometry(), volumes: settings.volumes };
    }
}

fn play_cues(
    mut cues: MessageReader<CueMessage>,
    match_view: Res<MatchView>,
    mut output: ResMut<Output>,
    mut clip_picker: ResMut<ClipPicker>,
) {
    let Some(mixer) = &mut output.mixer else { return cues.clear() };
    for cue in cues.read() {
        let Cue::Sound { sound, position, .. } = **cue else { continue };
        let seed = clip_picker.random.random();
        if let Some((_, clip, play)) = clip_picker.pick(&match_view.catalog, sound, seed) {
            mixer.play(&clip, PlaySettings { position, ..play });
        }
    }
}

/// Names every loop that should be heard now. Each key has its file's hash in it, so an edited file starts afresh.
fn hold_loops(
    match_view: Res<MatchView>,
    screen: Res<State<Screen>>,
    mut output: ResMut<Output>,
    mut clip_picker: ResMut<ClipPicker>,
    mut playing: Local<(Option<Id>, u64)>,
) {
    let Some(mixer) = &mut output.mixer else { return };
    let music = if *screen == Screen::Match { match_view.current.music } else { clip_picker.menu_music };
    if playing.0 != music {
        *playing = (music, clip_picker.random.random());
    }
    if let Some((hash, clip, play)) = music.and_then(|music| clip_picker.pick(&match_view.catalog, music, playing.1)) {
        mixer.hold(FxBuildHasher.hash_one(hash), &clip, play);
    }
    let heard = if match_view.delta > 0.0 { match_view.current.entities.as_slice() } else { &[] };
    let flying = heard.iter().filter(|entity| entity.kind == EntityKind::Vehicle && !entity.grounded);
    for ship in flying {
        let Some(sound) = match_view.catalog.get::<Vehicle>(ship.definition).and_then(|it| it.engine_sound) else {
            continue;
        };
        let Some((hash, clip, play)) = clip_picker.pick(&match_view.catalog, sound.id, ship.id.0) else { continue };
        let (volume, pitch) = (play.volume * 0.5.lerp(1.0, ship.effort), play.pitch * 0.8.lerp(1.3, ship.effort));
        let play = PlaySettings { volume, pitch, position: Some(match_view.pose(ship).translation), ..play };
        mixer.hold(FxBuildHasher.hash_one((hash, ship.id)), &clip, play);
    }
    mixer.update();
}
