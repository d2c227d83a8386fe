//! Applies the host's messages to what is on show.

use std::sync::Arc;

use bevy::prelude::*;
use starloom_loader::Catalog;
use starloom_protocol::{HostMessage, Playhead, TICKS_PER_SECOND, View};
use starloom_render::{CueMessage, MatchView, PackAssets};

use super::{HostReply, LocalPlayerView, ScriptReport};
use crate::notices::Notices;
use crate::screen::{Menu, Screen};

/// What has been taken from the connection, and not yet read.
#[derive(Resource, Default)]
pub struct Inbox {
    pub messages: Vec<HostMessage>,
    pub playhead: Option<Playhead>,
    /// The past is drawn with the definitions that it had.
    pub catalog: Option<Arc<Catalog>>,
}

pub fn read(
    mut inbox: ResMut<Inbox>,
    (mut match_view, mut player_view, mut assets): (ResMut<MatchView>, ResMut<LocalPlayerView>, ResMut<PackAssets>),
    (mut notices, mut menu, mut screen): (ResMut<Notices>, ResMut<Menu>, ResMut<NextState<Screen>>),
    (mut cued, mut reported): (MessageWriter<CueMessage>, MessageWriter<ScriptReport>),
    mut replies: MessageWriter<HostReply>,
) {
    for message in inbox.messages.drain(..) {
        match message {
            HostMessage::Started { setup, player } => {
                let (mode, seed) = setup.map_or((None, 0), |setup| (Some(setup.mode), setup.seed));
                let (catalog, generation) = (match_view.catalog.clone(), match_view.generation + 1);
                *match_view = MatchView { catalog, generation, mode, seed, local_player: player, ..default() };
                (match_view.is_loading, *player_view) = (true, default());
                notices.faults.clear();
                if player.is_some() {
                    *menu = Menu::Closed;
                    screen.set(Screen::Match);
                }
            }
            HostMessage::Snapshot { view, is_cut } => show_snapshot(&mut match_view, view, is_cut),
            HostMessage::Player(mut player) => {
                match_view.drawings = std::mem::take(&mut player.drawings);
                match_view.player = player.entity;
                player_view.player = player;
            }
            HostMessage::Status(status) => {
                match_view.mode = Some(status.setup.mode);
                player_view.status = Some(status);
            }
            HostMessage::Hud(changes) => player_view.hud.apply(&changes),
            HostMessage::Cues(cues) => _ = cued.write_batch(cues.into_iter().map(CueMessage)),
            HostMessage::Reports(reports) => {
                notices.terminal.reported(&reports);
                reported.write_batch(reports.into_iter().map(ScriptReport));
            }
            HostMessage::Faults(faults) => notices.faults = faults,
            HostMessage::Activities(activities) => player_view.activities = activities,
            HostMessage::Reply(reply) => _ = replies.write(HostReply(reply)),
        }
    }
    if let Some(Playhead { blend, delta }) = inbox.playhead.take() {
        (match_view.blend, match_view.delta) = (blend, delta);
        match_view.time = (match_view.current.tick as f64 + f64::from(blend)) / f64::from(TICKS_PER_SECOND);
    }
    if let Some(catalog) = inbox.catalog.take().filter(|catalog| !Arc::ptr_eq(catalog, &match_view.catalog)) {
        match_view.catalog = catalog.clone();
        assets.follow(catalog);
    }
}

fn show_snapshot(match_view: &mut MatchView, view: View, is_cut: bool) {
    let replaced = std::mem::replace(&mut match_view.current, view);
    if is_cut {
        match_view.previous.clone_from(&match_view.current);
    } else if replaced.tick != match_view.current.tick {
        match_view.previous = replaced;
    }
}
