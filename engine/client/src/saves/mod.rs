//! Saving and loading in the window: quick save, quick load, autosave, and saves that are kept.

mod game;
mod leave;
pub mod shutdown;
mod slots;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use bevy::prelude::*;

pub use game::Game;
pub use leave::{FailedLeave, Leave};
pub use slots::{Slot, Sort};

use crate::input::{Control, Controls, Rebinding};
use crate::launch::Launch;
use crate::localization::Localization;
use crate::notices::{Notices, Tone};
use crate::screen::Screen;
use crate::session::{self, Begin, Session};
use crate::view::{MatchView, Step};

pub fn plugin(app: &mut App) {
    let launch = app.world().resource::<Launch>();
    // A screenshot is of a match that nobody plays.
    let (folder, is_played) = (launch.folders.saves(), launch.screenshot.is_none());
    app.insert_resource(Saves { slots: slots::list(&folder), folder, game: None })
        .init_resource::<FailedLeave>()
        .add_message::<SaveRequest>()
        .add_message::<Leave>()
        .add_systems(
            Update,
            (press_keys.run_if(in_state(Screen::Match)), serve, leave::leave).chain().in_set(Step::Reload),
        )
        .add_systems(Update, follow_match.run_if(move || is_played).in_set(Step::Begin).after(session::begin))
        .add_systems(Update, announce_load.in_set(Step::Prepare));
}

#[derive(Message)]
pub enum SaveRequest {
    Write(Sort),
    Delete(PathBuf),
}

#[derive(Resource)]
pub struct Saves {
    /// Newest first.
    pub slots: Vec<Slot>,
    /// The match on show, while it is the player's and they have not left it.
    pub game: Option<Game>,
    folder: PathBuf,
}

impl Saves {
    /// Looks at the folder again.
    pub fn refresh(&mut self) {
        self.slots = slots::list(&self.folder);
    }

    fn finish_writing(&mut self, locale: &Localization, notices: &mut Notices) {
        match self.game.as_mut().and_then(Game::finish_writing) {
            Some(Ok(sort)) => notices.post(Tone::Good, locale.get(&format!("saved-{}", sort.word()))),
            Some(Err(error)) => notices.fail(locale.with("not-saved", &[("cause", error.to_string().into())])),
            None => return,
        }
        self.refresh();
    }
}

fn press_keys(
    controls: Controls,
    session: NonSend<Session>,
    (rebinding, locale): (Res<Rebinding>, Res<Localization>),
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    (mut requests, mut leave): (MessageWriter<SaveRequest>, MessageWriter<Leave>),
) {
    let (Some(sim), false) = (&session.sim, rebinding.is_busy()) else { return };
    if controls.just_pressed(&Control::QuickSave) {
        requests.write(SaveRequest::Write(Sort::Quick));
    } else if controls.just_pressed(&Control::QuickLoad) {
        saves.finish_writing(&locale, &mut notices);
        match saves.game.as_ref().and_then(|game| game.quick_save(sim)) {
            Some(path) => _ = leave.write(Leave::Load(path)),
            None => notices.post(Tone::Warning, locale.get("no-quick-save")),
        }
    }
}

fn serve(
    mut requests: MessageReader<SaveRequest>,
    mut session: NonSendMut<Session>,
    locale: Res<Localization>,
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
) {
    if saves.game.as_ref().is_some_and(Game::has_written) {
        saves.finish_writing(&locale, &mut notices);
    }
    let is_due = saves.game.as_ref().zip(session.sim.as_ref()).is_some_and(|(game, sim)| game.is_autosave_due(sim));
    for request in requests.read().chain(is_due.then_some(&SaveRequest::Write(Sort::Auto))) {
        saves.finish_writing(&locale, &mut notices);
        match (request, &mut saves.game, &mut session.sim) {
            (SaveRequest::Write(sort), Some(game), Some(sim)) => game.start_writing(sim, *sort),
            (SaveRequest::Write(_), ..) => {}
            (SaveRequest::Delete(path), ..) => {
                std::fs::remove_file(path).unwrap_or_else(|error| notices.fail(format!("{}: {error}", path.display())));
                saves.refresh();
            }
        }
    }
}

fn follow_match(
    mut begins: MessageReader<Begin>,
    mut session: NonSendMut<Session>,
    (match_view, locale): (Res<MatchView>, Res<Localization>),
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    mut generation: Local<u64>,
) {
    let begun = begins.read().last();
    if std::mem::replace(&mut *generation, match_view.generation) == match_view.generation {
        return;
    }
    saves.finish_writing(&locale, &mut notices);
    saves.game = match (begun, &mut session.sim) {
        (Some(Begin::New(_)), _) => Some(Game::new(saves.folder.clone())),
        (Some(Begin::Saved(_, file)), Some(sim)) => Some(Game::loaded(saves.folder.clone(), sim, file)),
        _ => None,
    };
}

fn announce_load(
    mut begins: MessageReader<Begin>,
    match_view: Res<MatchView>,
    locale: Res<Localization>,
    mut notices: ResMut<Notices>,
    mut generation: Local<u64>,
) {
    let has_begun = std::mem::replace(&mut *generation, match_view.generation) != match_view.generation;
    let Some(Begin::Saved(save, _)) = begins.read().last().filter(|_| has_begun) else { return };
    let differences = locale.differences(save.differences(&match_view.catalog));
    if differences.is_empty() {
        notices.post(Tone::Good, locale.get("loaded"));
    } else {
        notices.post(
            Tone::Warning,
            locale.with("loaded-differently", &[("differences", locale.listed(&differences).into())]),
        );
    }
}
