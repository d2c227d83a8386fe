//! Every way in which a player leaves a match. It is saved first, and if that fails they are asked.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use starloom_sim::Save;

use super::Saves;
use crate::localization::Localization;
use crate::notices::Notices;
use crate::screen::{Menu, Screen};
use crate::session::{Begin, Session};

/// Where the player wants to go.
#[derive(Message, Clone, Default)]
pub enum Leave {
    #[default]
    MainMenu,
    Load(PathBuf),
    Quit,
}

/// What [`Menu::NotSaved`] asks about.
#[derive(Resource, Default)]
pub struct FailedLeave {
    pub leave: Leave,
    pub cause: String,
    /// Set when the player chooses to go all the same.
    pub is_confirmed: bool,
}

pub fn leave(
    (mut requests, mut closes): (MessageReader<Leave>, MessageReader<WindowCloseRequested>),
    mut session: NonSendMut<Session>,
    (mut saves, mut failed, mut notices): (ResMut<Saves>, ResMut<FailedLeave>, ResMut<Notices>),
    (mut menu, mut screen, locale): (ResMut<Menu>, ResMut<NextState<Screen>>, Res<Localization>),
    (mut begin, mut exit): (MessageWriter<Begin>, MessageWriter<AppExit>),
) {
    let is_confirmed = std::mem::take(&mut failed.is_confirmed);
    let asked = closes.read().last().map(|_| Leave::Quit).or(requests.read().last().cloned());
    let Some(leave) = (if is_confirmed { Some(failed.leave.clone()) } else { asked }) else { return };
    saves.finish_writing(&locale, &mut notices);
    if !is_confirmed && let (Some(game), Some(sim)) = (&mut saves.game, &mut session.sim) {
        let loading = if let Leave::Load(path) = &leave { Some(path.as_path()) } else { None };
        if let Err(error) = game.save_to_leave(sim, loading) {
            notices.terminal.failed(&locale.with("not-saved", &[("cause", error.to_string().into())]));
            (*failed, *menu) = (FailedLeave { leave, cause: error.message, is_confirmed: false }, Menu::NotSaved);
            return;
        }
        saves.refresh();
    }
    if *menu == Menu::NotSaved {
        *menu = Menu::Pause;
    }
    match leave {
        // If it does not load, the match goes on.
        Leave::Load(path) => match Save::read(&path) {
            Ok(save) => _ = begin.write(Begin::Saved(Arc::new(save), path)),
            Err(error) => notices.fail(locale.with("not-loaded", &[("cause", error.to_string().into())])),
        },
        Leave::MainMenu => {
            saves.game = None;
            screen.set(Screen::Title);
        }
        Leave::Quit => {
            saves.game = None;
            exit.write(AppExit::Success);
        }
    }
}
