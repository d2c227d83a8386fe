//! Saving and loading in the window: quick save, quick load, autosave, and saves that are kept.

mod slots;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use bevy::prelude::*;
use bevy::window::ExitSystems;
use starloom_sim::{Save, Sim};

pub use slots::{Slot, Sort};

use crate::controls::{Control, Controls, Rebinding};
use crate::launch::Launch;
use crate::notices::{Notices, Tone};
use crate::screen::Screen;
use crate::session::{self, Begin, Session, Step, TICKS_A_SECOND};
use crate::stage::Stage;
use crate::words::Words;

const AUTOSAVE_TICKS: u64 = 120 * TICKS_A_SECOND;
/// A match that is left sooner than this is not worth pushing out an older autosave for.
const WORTH_SAVING_TICKS: u64 = 5 * TICKS_A_SECOND;

pub fn plugin(app: &mut App) {
    let folder = app.world().resource::<Launch>().folders.saves();
    let saves = Saves { slots: slots::list(&folder), folder, writing: None, generation: 0, stamp: 0, autosaved: 0 };
    app.insert_resource(saves)
        .add_message::<SaveRequest>()
        .add_systems(Update, (press_keys.run_if(in_state(Screen::Match)), serve).chain().in_set(Step::Reload))
        .add_systems(Update, autosave.in_set(Step::Begin).before(session::begin))
        .add_systems(Update, announce_load.in_set(Step::Prepare))
        .add_systems(Last, autosave.after(ExitSystems).run_if(on_message::<AppExit>));
}

#[derive(Message)]
pub enum SaveRequest {
    Write(Sort),
    Load(PathBuf),
    Delete(PathBuf),
}

#[derive(Resource)]
pub struct Saves {
    /// Newest first.
    pub slots: Vec<Slot>,
    folder: PathBuf,
    /// A disk can be slow, so a save is written while the match goes on.
    writing: Option<(Sort, JoinHandle<Result<(), String>>)>,
    /// The match on the stage, what its autosave is called, and that save's tick.
    generation: u64,
    stamp: u128,
    autosaved: u64,
}

impl Saves {
    /// Looks at the folder again.
    pub fn refresh(&mut self) {
        self.slots = slots::list(&self.folder);
    }

    fn write(&mut self, sim: &mut Sim, sort: Sort, words: &Words, notices: &mut Notices) {
        self.finish_writing(words, notices);
        let path =
            slots::path(&self.folder, sort, sim.setup().mode, if sort == Sort::Auto { self.stamp } else { now() });
        let (save, folder) = (sim.save().map_err(|error| error.to_string()), self.folder.clone());
        let write = move || save?.write(&path).map(|()| slots::prune(&folder)).map_err(|error| error.to_string());
        self.writing = Some((sort, std::thread::spawn(write)));
    }

    fn finish_writing(&mut self, words: &Words, notices: &mut Notices) {
        let Some((sort, thread)) = self.writing.take() else { return };
        match thread.join().unwrap_or_else(|_| Err("its thread stopped".into())) {
            Ok(()) => notices.post(Tone::Good, words.get(&format!("saved-{}", sort.word()))),
            Err(cause) => notices.fail(words.with("not-saved", &[("cause", cause.into())])),
        }
        self.refresh();
    }
}

fn now() -> u128 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis()
}

fn press_keys(
    controls: Controls,
    (stage, rebinding, words): (Res<Stage>, Res<Rebinding>, Res<Words>),
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    mut requests: MessageWriter<SaveRequest>,
) {
    let Some(mode) = stage.mode.filter(|_| !rebinding.is_busy()) else { return };
    if controls.just_pressed(&Control::QuickSave) {
        requests.write(SaveRequest::Write(Sort::Quick));
    } else if controls.just_pressed(&Control::QuickLoad) {
        saves.finish_writing(&words, &mut notices);
        match slots::path(&saves.folder, Sort::Quick, mode, 0) {
            path if path.exists() => _ = requests.write(SaveRequest::Load(path)),
            _ => notices.post(Tone::Warning, words.get("no-quick-save")),
        }
    }
}

fn serve(
    mut requests: MessageReader<SaveRequest>,
    mut session: NonSendMut<Session>,
    words: Res<Words>,
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    mut begin: MessageWriter<Begin>,
) {
    if !requests.is_empty() || saves.writing.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
        saves.finish_writing(&words, &mut notices);
    }
    for request in requests.read() {
        match request {
            SaveRequest::Write(sort) => {
                session.sim.iter_mut().for_each(|sim| saves.write(sim, *sort, &words, &mut notices));
            }
            SaveRequest::Load(path) => match Save::read(path) {
                Ok(save) => _ = begin.write(Begin::Saved(Arc::new(save))),
                Err(error) => notices.fail(words.with("not-loaded", &[("cause", error.to_string().into())])),
            },
            SaveRequest::Delete(path) => {
                std::fs::remove_file(path).unwrap_or_else(|error| notices.fail(format!("{}: {error}", path.display())));
                saves.refresh();
            }
        }
    }
}

fn announce_load(
    mut begins: MessageReader<Begin>,
    stage: Res<Stage>,
    words: Res<Words>,
    mut notices: ResMut<Notices>,
    mut generation: Local<u64>,
) {
    let has_begun = std::mem::replace(&mut *generation, stage.generation) != stage.generation;
    let Some(Begin::Saved(save)) = begins.read().last().filter(|_| has_begun) else { return };
    let differences = words.differences(save.differences(&stage.catalog));
    if differences.is_empty() {
        notices.post(Tone::Good, words.get("loaded"));
    } else {
        notices.post(
            Tone::Warning,
            words.with("loaded-differently", &[("differences", words.listed(&differences).into())]),
        );
    }
}

/// Saves now and then, and whenever a match is about to be left for anything but a save.
fn autosave(
    mut session: NonSendMut<Session>,
    (stage, words, launch): (Res<Stage>, Res<Words>, Res<Launch>),
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    (mut begins, exits): (MessageReader<Begin>, MessageReader<AppExit>),
) {
    let is_leaving = begins.read().last().is_some_and(|next| !matches!(next, Begin::Saved(_))) || !exits.is_empty();
    if let Session { sim: Some(sim), is_backdrop: false, .. } = &mut *session
        && sim.outcome().is_none()
        && launch.screenshot.is_none()
    {
        if saves.generation != stage.generation {
            (saves.generation, saves.stamp, saves.autosaved) = (stage.generation, now(), sim.tick());
        }
        let has_moved_on = sim.tick() > saves.autosaved && sim.tick() >= WORTH_SAVING_TICKS;
        if sim.tick() >= saves.autosaved + AUTOSAVE_TICKS || (is_leaving && has_moved_on) {
            saves.autosaved = sim.tick();
            saves.write(sim, Sort::Auto, &words, &mut notices);
        }
    }
    if !exits.is_empty() {
        saves.finish_writing(&words, &mut notices);
    }
}
