//! The window's half of saving, loading and leaving: it asks the host, and tells the player how that went.

pub mod shutdown;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use starloom_pack::Error;
use starloom_protocol::{Destination, Reply, Request, SaveKind, SaveSlot};
use starloom_render::{MatchView, SimulateSet};

use crate::input::{Control, Controls, Rebinding};
use crate::localization::Localization;
use crate::notices::{Notices, Tone};
use crate::screen::{Menu, Screen};
use crate::session::{HostReply, HostRequest};

pub fn plugin(app: &mut App) {
    let list = |mut requests: MessageWriter<HostRequest>| _ = requests.write(HostRequest(Request::ListSaves));
    app.init_resource::<Saves>()
        .add_systems(OnEnter(Screen::Title), list)
        .add_systems(Update, (press_keys.run_if(in_state(Screen::Match)), close_window).in_set(SimulateSet::Reload))
        .add_systems(Update, read_replies.in_set(SimulateSet::Prepare));
}

/// What the host has said of its saves.
#[derive(Resource, Default)]
pub struct Saves {
    /// Newest first.
    pub slots: Vec<SaveSlot>,
    /// What [`Menu::NotSaved`] asks about: where the player wanted to go, and why the match was not saved.
    pub failed_leave: (Destination, String),
}

/// The request to save the match and leave it. If it cannot be saved, the player is asked.
pub fn leave(destination: Destination) -> HostRequest {
    HostRequest(Request::Leave(destination))
}

fn press_keys(
    controls: Controls,
    (rebinding, match_view): (Res<Rebinding>, Res<MatchView>),
    mut requests: MessageWriter<HostRequest>,
) {
    if rebinding.is_busy() || match_view.mode().is_some_and(|mode| !mode.controls.quick_save) {
        return;
    }
    if controls.just_pressed(&Control::QuickSave) {
        requests.write(HostRequest(Request::Save(SaveKind::Quick)));
    } else if controls.just_pressed(&Control::QuickLoad) {
        requests.write(leave(Destination::QuickLoad));
    }
}

fn close_window(mut closes: MessageReader<WindowCloseRequested>, mut requests: MessageWriter<HostRequest>) {
    requests.write_batch(closes.read().last().map(|_| leave(Destination::Quit)));
}

fn read_replies(
    mut replies: MessageReader<HostReply>,
    locale: Res<Localization>,
    (mut saves, mut notices): (ResMut<Saves>, ResMut<Notices>),
    (mut menu, mut screen, mut exit): (ResMut<Menu>, ResMut<NextState<Screen>>, MessageWriter<AppExit>),
) {
    let because = |key, error: &Error| locale.with(key, &[("cause", error.to_string().into())]);
    for reply in replies.read() {
        match &**reply {
            Reply::Saves(slots) => saves.slots.clone_from(slots),
            Reply::Saved(Ok(kind)) => notices.post(Tone::Good, locale.get(&format!("saved-{}", kind.word()))),
            Reply::Saved(Err(error)) => notices.fail(because("not-saved", error)),
            Reply::NotLeft(destination, error) => {
                notices.terminal.failed(&because("not-saved", error));
                (saves.failed_leave, *menu) = ((destination.clone(), error.message.clone()), Menu::NotSaved);
            }
            Reply::Left(Destination::Quit) => _ = exit.write(AppExit::Success),
            Reply::Left(_) => screen.set(Screen::Title),
            Reply::Loaded(differences) if differences.is_empty() => notices.post(Tone::Good, locale.get("loaded")),
            Reply::Loaded(differences) => {
                let listed = locale.listed(&locale.differences(differences.clone()));
                notices.post(Tone::Warning, locale.with("loaded-differently", &[("differences", listed.into())]));
            }
            Reply::NotLoaded(error) => notices.fail(because("not-loaded", error)),
            Reply::NoQuickSave => notices.post(Tone::Warning, locale.get("no-quick-save")),
            _ => {}
        }
    }
}
