//! Talks to the match's host: sends it requests and commands, and fills the match view from its messages.
//!
//! Requests go out in [`SimulateSet::Begin`] and commands in [`SimulateSet::Advance`], and what the host has to say is read straight
//! after each. So a local host has carried out a command, and the picture shows it, in the frame in which it was given.

mod collision;
mod inbox;

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use starloom_kinds::{EntityId, Kind, Mode};
use starloom_loader::Catalog;
use starloom_protocol::{
    Command, Connection, Destination, Hud, MatchStatus, PlayerView, Reply, Report, Request, Setup, TICKS_PER_SECOND,
};
use starloom_render::{CatalogChanged, Frame, MatchView, SimulateSet, last_for_menu};

pub use self::collision::Collision;
use self::inbox::Inbox;
use crate::fatal::give_up;
use crate::launch::{Launch, Opening};
use crate::notices::Notices;
use crate::packs::Packs;
use crate::screen::{Menu, Screen};

/// A backdrop that ended sooner than this would start over again and again.
const SHORTEST_BACKDROP: u64 = 10 * TICKS_PER_SECOND as u64;

/// A [`Connection`] that takes the loader's packs. A local host holds Lua, so it stays on the main thread.
pub trait HostConnection: Connection<Catalog = Arc<Catalog>> {}

impl<H: Connection<Catalog = Arc<Catalog>>> HostConnection for H {}

/// `H` is the type of the resource that is the connection. No other module but `saves` needs to know it.
pub fn plugin<H: HostConnection>(app: &mut App) {
    let steps = (
        SimulateSet::Reload,
        SimulateSet::Begin,
        SimulateSet::Prepare,
        SimulateSet::Turn,
        SimulateSet::Command,
        SimulateSet::Advance,
    );
    let begin = (restart_backdrop, send_requests::<H>, inbox::read, report_failures);
    app.init_resource::<LocalPlayerView>()
        .init_resource::<Inbox>()
        .init_resource::<Collision>()
        .add_message::<HostRequest>()
        .add_message::<HostReply>()
        .add_message::<PlayerCommand>()
        .add_message::<ScriptReport>()
        .configure_sets(Update, steps.chain().in_set(Frame::Simulate))
        .add_systems(OnEnter(Screen::Title), open)
        .add_systems(Update, begin.chain().in_set(SimulateSet::Begin))
        .add_systems(Update, (advance::<H>, inbox::read, collision::follow_view).chain().in_set(SimulateSet::Advance));
}

/// A request, for the host.
#[derive(Message)]
pub struct HostRequest(pub Request);

/// The host's answer to one.
#[derive(Message, Deref)]
pub struct HostReply(pub Reply);

/// A command of the player's, for the match.
#[derive(Message)]
pub struct PlayerCommand(pub Command);

/// A script of the match has printed or failed.
#[derive(Message)]
pub struct ScriptReport(pub Report);

/// What the host has said besides the match view.
#[derive(Resource, Default)]
pub struct LocalPlayerView {
    pub player: PlayerView,
    pub hud: Hud,
    pub status: Option<MatchStatus>,
    /// What the agents that the host was asked about are doing.
    pub activities: BTreeMap<EntityId, String>,
}

impl LocalPlayerView {
    /// Whether the match has ended or is on hold, so that a screen with buttons stands over it.
    pub fn is_over(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.outcome.is_some() || status.is_dormant)
    }

    /// Whether a script has put up a widget that takes the pointer.
    pub fn has_modal(&self) -> bool {
        self.hud.widgets.values().any(|widget| widget.is_modal)
    }
}

fn backdrop(catalog: &Catalog, launch: &Launch) -> HostRequest {
    let setup = last_for_menu(catalog, Mode::NAME).map(|mode| Setup { players: 0, ..launch.setup(mode) });
    HostRequest(Request::StartBackdrop(setup))
}

fn open(mut launch: ResMut<Launch>, packs: Res<Packs>, mut requests: MessageWriter<HostRequest>) {
    let Some(loaded) = &packs.loaded else { return };
    let request = match std::mem::take(&mut launch.opening) {
        Opening::Menu => None,
        Opening::Mode(find) => find(loaded).ok().map(|mode| Request::Start(launch.setup(mode))),
        Opening::Saved(file) => Some(Request::Leave(Destination::Load(file))),
    };
    requests.write(request.map_or_else(|| backdrop(&loaded.catalog, &launch), HostRequest));
}

/// When the backdrop has ended, or the packs now have another.
fn restart_backdrop(
    (match_view, player_view, launch): (Res<MatchView>, Res<LocalPlayerView>, Res<Launch>),
    mut changes: MessageReader<CatalogChanged>,
    mut requests: MessageWriter<HostRequest>,
) {
    let is_replaced = changes.read().count() > 0 && match_view.mode != last_for_menu(&match_view.catalog, Mode::NAME);
    let has_ended = player_view.is_over() && match_view.current.tick > SHORTEST_BACKDROP && launch.screenshot.is_none();
    if match_view.generation > 0 && match_view.local_player.is_none() && (is_replaced || has_ended) {
        requests.write(backdrop(&match_view.catalog, &launch));
    }
}

fn send_requests<H: HostConnection>(
    mut host: NonSendMut<H>,
    (mut changes, mut requests): (MessageReader<CatalogChanged>, MessageReader<HostRequest>),
    match_view: Res<MatchView>,
    mut inbox: ResMut<Inbox>,
) {
    if changes.read().count() > 0 {
        host.set_catalog(match_view.catalog.clone());
    }
    requests.read().for_each(|HostRequest(request)| host.send(request.clone()));
    inbox.messages.extend(std::iter::from_fn(|| host.receive()));
}

fn advance<H: HostConnection>(
    mut host: NonSendMut<H>,
    mut commanded: MessageReader<PlayerCommand>,
    (match_view, menu, time): (Res<MatchView>, Res<Menu>, Res<Time>),
    mut inbox: ResMut<Inbox>,
    mut is_suspended: Local<bool>,
) {
    if std::mem::replace(&mut *is_suspended, menu.pauses() || match_view.is_loading) != *is_suspended {
        host.send(Request::Suspend(*is_suspended));
    }
    for PlayerCommand(command) in commanded.read() {
        host.send(Request::Command { tick: match_view.current.tick, command: command.clone() });
    }
    inbox.playhead = Some(host.update(time.delta_secs()));
    inbox.messages.extend(std::iter::from_fn(|| host.receive()));
    inbox.catalog = host.catalog();
}

fn report_failures(
    mut replies: MessageReader<HostReply>,
    (match_view, launch): (Res<MatchView>, Res<Launch>),
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    for reply in replies.read() {
        match &**reply {
            Reply::Failed(error) => notices.fail(error.message.clone()),
            Reply::NotStarted(error) if launch.screenshot.is_some() => commands.queue(give_up(error.clone())),
            Reply::NotStarted(error) => {
                if match_view.mode.is_none() {
                    commands.write_message(backdrop(&match_view.catalog, &launch));
                }
                let cause = error.diagnostics.first().map(ToString::to_string);
                let lines: Vec<_> =
                    [Some(error.message.clone()), cause, error.help.clone()].into_iter().flatten().collect();
                notices.fail(lines.join("\n"));
            }
            _ => {}
        }
    }
}
