//! A guest's end of the channel to a host, and the messages that pass over it.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};
use starloom_pack::{Diagnostic, Error};

use crate::{
    Answer, Command, Cue, HudChanges, Outcome, PackDifference, PlayerId, PlayerView, Report, SaveDetails, SaveKind,
    SaveSlot, Setup, View,
};

/// All that a guest has of its host. The host of a local match is one itself, so its messages are moved and not copied.
pub trait Connection: Any {
    /// The loaded packs. They are not a message, because each end loads its own.
    type Catalog;

    /// Sends a request.
    fn send(&mut self, request: Request);
    /// The oldest message that has not been taken yet.
    fn receive(&mut self) -> Option<HostMessage>;
    /// Lets this many real seconds pass, and says which moment to draw once the messages have been taken.
    fn update(&mut self, seconds: f32) -> Playhead;
    /// Hands over the packs as they have just been loaded.
    fn set_catalog(&mut self, catalog: Self::Catalog);
    /// The packs under which the latest snapshot was played, if there is a match.
    fn catalog(&self) -> Option<Self::Catalog>;
}

/// Where the picture is in the match's time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playhead {
    /// How far it is from the last snapshot but one (0) to the last (1).
    pub blend: f32,
    /// Seconds of match time since the last update.
    pub delta: f32,
}

/// From a guest to the host. All but the first two are for the one who runs the host.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Something that the guest's player does.
    Command {
        /// The tick that they were looking at. A command from a future that has since been rewound is dropped.
        tick: u64,
        /// What they do.
        command: Command,
    },
    /// Asks for [`HostMessage::Activities`] of these agents, from now until the next such request.
    WatchAgents(Vec<EntityId>),
    /// Starts a match, in which the guest plays.
    Start(Setup),
    /// Starts a match that is only looked at, behind a menu. With `None` there is no match at all.
    StartBackdrop(Option<Setup>),
    /// Stops time while a menu is open or models are loading, or lets it go on.
    Suspend(bool),
    /// Sets the pace, in a mode with `speeds`.
    SetPace(Pace),
    /// Asks for a mode's [`Reply::Lobby`].
    DescribeLobby(Id),
    /// Writes a save, while the match goes on.
    Save(SaveKind),
    /// Asks for [`Reply::Saves`].
    ListSaves,
    /// Asks for [`Reply::SaveDetails`].
    DescribeSave(PathBuf),
    /// Deletes a save.
    DeleteSave(PathBuf),
    /// Autosaves the match, and then leaves it.
    Leave(Destination),
    /// Leaves it although it could not be saved.
    LeaveUnsaved(Destination),
    /// Says that the program has panicked. The match may be in a bad state, so saving it replaces no older autosave.
    Crashed,
}

/// Where a player goes from a match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    /// To the main menu.
    #[default]
    MainMenu,
    /// Into the save in this file.
    Load(PathBuf),
    /// Into the match's quick save.
    QuickLoad,
    /// Out of the program.
    Quit,
}

/// How fast a match's time goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    /// Whether it stands still.
    pub is_paused: bool,
    /// Seconds of the match to a real one.
    pub speed: f32,
}

impl Default for Pace {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0 }
    }
}

/// From the host to one guest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostMessage {
    /// Another match has begun, and all that was said of the last is void.
    Started {
        /// How it began, unless there is no match.
        setup: Option<Setup>,
        /// Who the guest is in it. In a backdrop they are nobody.
        player: Option<PlayerId>,
    },
    /// The world at one tick. A later one of the same tick replaces it.
    Snapshot {
        /// What is there.
        view: View,
        /// Whether it does not follow from the last, as after a rewind.
        is_cut: bool,
    },
    /// What only the guest's player sees.
    Player(PlayerView),
    /// The state of the match has changed.
    Status(MatchStatus),
    /// Scripts have changed the player's HUD or the marks on their maps.
    Hud(HudChanges),
    /// What there has been to see and hear.
    Cues(Vec<Cue>),
    /// Scripts have printed or failed.
    Reports(Vec<Report>),
    /// Every script fault that still stands, with how often it has happened.
    Faults(Vec<(Diagnostic, u64)>),
    /// The name of the leaf that each watched agent's tree is running.
    Activities(BTreeMap<EntityId, String>),
    /// The answer to a request.
    Reply(Reply),
}

/// What seldom changes in a match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchStatus {
    /// How it began, under today's ids.
    pub setup: Setup,
    /// How it ended, once it has.
    pub outcome: Option<Outcome>,
    /// Whether its mode has gone.
    pub is_dormant: bool,
    /// How fast it goes.
    pub pace: Pace,
}

/// How a [`Request`] went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// Something could not be done, and nothing has changed.
    Failed(Error),
    /// The match could not be made. The one before it goes on.
    NotStarted(Error),
    /// What this mode's lobby offers, by the key of each choice.
    Lobby(Id, BTreeMap<String, Offer>),
    /// The files in the saves folder, newest first. It follows every change to them, too.
    Saves(Vec<SaveSlot>),
    /// What the save in this file holds.
    SaveDetails(PathBuf, Result<SaveDetails, Error>),
    /// A save has been written, or could not be. Autosaves are told of too.
    Saved(Result<SaveKind, Error>),
    /// The match has been left, for the main menu or to quit.
    Left(Destination),
    /// The match has not been left, because it could not be saved.
    NotLeft(Destination, Error),
    /// A save has been loaded, and today's packs differ from its own in these ways.
    Loaded(Vec<PackDifference>),
    /// A save could not be read.
    NotLoaded(Error),
    /// There is no quick save to load.
    NoQuickSave,
}

/// What one choice of a lobby offers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The words or whole ids. There are none where the choice is a number.
    pub words: Vec<String>,
    /// What is chosen until the player chooses.
    pub default: Answer,
}
