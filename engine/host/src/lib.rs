//! Runs a match for its guest. It has no window, and its own code knows no Bevy.
//!
//! A [`Host`] owns the [`Sim`], and is alone in changing it. It is the guest's [`Connection`]: it serves each request
//! as it is sent, and queues its messages. `clock` decides how many ticks are due, `guest` remembers what the guest has
//! been told and tells it the rest, and `saves` writes and finds the match's files and packs' storage.

mod clock;
mod guest;
mod inspecting;
mod saves;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use starloom_kinds::{Choice, Id, Mode};
use starloom_loader::Catalog;
use starloom_protocol::{Command, Connection, Destination, HostMessage, Offer, PlayerId, Playhead, Reply, Request};
use starloom_sim::{ReplayPlayer, Save, Sim};

pub use self::clock::Clock;
use self::guest::Guest;
use self::saves::Game;

/// Whoever runs the host has the first seat.
const OWNER: PlayerId = PlayerId(1);

/// The owner of a match. A tool may reach its `sim` and its `clock`; a player has only messages.
pub struct Host {
    /// The match, unless there is nothing to play.
    pub sim: Option<Sim>,
    /// How its time goes.
    pub clock: Clock,
    /// Today's packs. A match that has been rewound has older ones.
    catalog: Arc<Catalog>,
    guest: Guest,
    /// Whether the guest has stopped time, for a menu or while it loads.
    is_suspended: bool,
    /// The tick to hurry to and stay at, for a screenshot.
    last_tick: Option<u64>,
    saves_folder: PathBuf,
    /// The files of the match, while it is played and has not been left.
    game: Option<Game>,
    /// A save that has been read already, and its file.
    preloaded: Option<(PathBuf, Save)>,
    inspection: Option<inspecting::Inspection>,
    has_begun_inspection: bool,
}

impl Host {
    /// A host with no match yet, which keeps its saves in this folder.
    pub fn new(saves_folder: PathBuf) -> Self {
        Self {
            sim: None,
            clock: Clock::default(),
            catalog: Arc::default(),
            guest: Guest::new(None, VecDeque::new()),
            is_suspended: false,
            last_tick: None,
            saves_folder,
            game: None,
            preloaded: None,
            inspection: None,
            has_begun_inspection: false,
        }
    }

    /// Has every match hurry to this tick and stay there. Nobody plays it, and it is not saved.
    pub fn stop_at(&mut self, tick: u64) {
        self.last_tick = Some(tick);
    }

    /// Spares the first request to load `file` from reading it again.
    pub fn preload(&mut self, file: PathBuf, save: Save) {
        self.preloaded = Some((file, save));
    }

    /// Whether the match is only looked at, behind a menu.
    pub fn is_backdrop(&self) -> bool {
        self.guest.player.is_none()
    }

    fn reply(&mut self, reply: Reply) {
        self.guest.outbox.push_back(HostMessage::Reply(reply));
    }

    fn play(&mut self, mut sim: Sim, game: Game) {
        sim.keep_history();
        self.replace_match(Some(sim), Some(OWNER));
        if self.last_tick.is_none() {
            self.game = Some(game);
        }
    }

    fn replace_match(&mut self, sim: Option<Sim>, player: Option<PlayerId>) {
        self.finish_writing();
        let mut outbox = std::mem::take(&mut self.guest.outbox);
        outbox.push_back(HostMessage::Started { setup: sim.as_ref().map(Sim::setup), player });
        (self.sim, self.guest, self.game) = (sim, Guest::new(player, outbox), None);
        self.clock.restart();
    }

    fn submit(&mut self, tick: u64, command: Command) {
        let (Some(sim), Some(player), None) = (&mut self.sim, self.guest.player, self.last_tick) else { return };
        if tick <= sim.tick() && !self.clock.is_playing_back(sim) && sim.check(player, &command).is_ok() {
            sim.submit(player, command);
        }
    }

    fn describe_lobby(&mut self, mode: Id) {
        let catalog = &*self.catalog;
        let offer = |(key, choice): (&String, &Choice)| {
            let (words, default) =
                (starloom_sim::offers(catalog, choice), starloom_sim::default_answer(catalog, choice));
            (key.clone(), Offer { words, default })
        };
        let offers = catalog.get::<Mode>(mode).iter().flat_map(|mode| &mode.choices).map(offer).collect();
        self.reply(Reply::Lobby(mode, offers));
    }
}

impl Connection for Host {
    type Catalog = Arc<Catalog>;

    fn send(&mut self, request: Request) {
        match request {
            Request::Command { tick, command } => self.submit(tick, command),
            Request::WatchAgents(agents) => self.guest.watch(agents),
            Request::Start(setup) if self.begin_inspection(Some(&setup)) => {}
            Request::Start(setup) => self.start(setup),
            Request::StartBackdrop(setup) => {
                self.replace_match(setup.and_then(|setup| Sim::new(self.catalog.clone(), setup).ok()), None);
            }
            Request::Suspend(is_suspended) => self.is_suspended = is_suspended,
            Request::SetPace(pace) => self.sim.iter().for_each(|sim| self.clock.choose_pace(sim, pace)),
            Request::DescribeLobby(mode) => self.describe_lobby(mode),
            Request::Save(kind) => self.start_writing(kind),
            Request::ListSaves => self.list_saves(),
            Request::DescribeSave(file) => self.describe_save(file),
            Request::DeleteSave(file) => self.delete_save(&file),
            Request::Leave(Destination::Load(_)) if self.begin_inspection(None) => {}
            Request::Leave(destination) => self.leave(destination, true),
            Request::LeaveUnsaved(destination) => self.leave(destination, false),
            Request::Crashed => self.game.iter_mut().for_each(|game| game.keeps_older_autosaves = true),
        }
    }

    fn receive(&mut self) -> Option<HostMessage> {
        self.guest.outbox.pop_front()
    }

    fn update(&mut self, seconds: f32) -> Playhead {
        self.autosave();
        let Some(sim) = &mut self.sim else { return Playhead::default() };
        self.clock.seek(sim, &mut self.guest);
        let playhead = match self.last_tick {
            _ if self.is_suspended => self.clock.hold(sim),
            Some(tick) => self.clock.hurry_to(tick, sim, &mut self.guest),
            None => self.clock.advance(seconds, sim, &mut self.guest),
        };
        self.guest.send_changes(sim, self.clock.pace);
        self.follow_outcome();
        playhead
    }

    fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        self.clock.playback.iter_mut().for_each(ReplayPlayer::drop_recorded_packs);
        self.sim.iter_mut().for_each(|sim| sim.reload(catalog.clone()));
        self.catalog = catalog;
    }

    fn catalog(&self) -> Option<Arc<Catalog>> {
        self.sim.as_ref().map(Sim::catalog)
    }
}
