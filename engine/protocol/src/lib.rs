//! What passes between a match's host and the people who play it, as plain data. It knows neither Bevy nor Lua.
//!
//! A guest holds a [`Connection`]. It sends [`Request`]s, most of them [`Command`]s stamped with a tick, and receives
//! [`HostMessage`]s: snapshots of the world as [`View`]s, changes to its [`Hud`], [`Cue`]s, [`Report`]s and
//! [`Reply`]s. Every message can be serialized, so a network can stand between the two.

mod animation;
mod command;
mod connection;
mod drawing;
mod hud;
mod maps;
mod report;
mod saves;
mod spline;
mod target;
mod view;
pub mod widget;

pub use animation::{ClipEnd, ClipId, Playback};
pub use command::{Answer, Command, MAX_SELECTED, Orders, PlayerId, Pointer, Setup};
pub use connection::{Connection, Destination, HostMessage, MatchStatus, Offer, Pace, Playhead, Reply, Request};
pub use drawing::{Drawing, Shape, ShapeKind};
pub use hud::{Hud, HudChanges, HudKey};
pub use maps::{Map, MapLocation, MapRequest, Mark, MarkShape};
pub use report::{Outcome, Report, Results};
pub use saves::{PackDifference, SaveDetails, SaveKind, SaveSlot};
pub use spline::{Spline, SplineSample};
pub use starloom_kinds::EntityKind;
pub use target::WorldTarget;
pub use view::{BodySize, CameraShot, Cue, EntityView, ModelKind, PlayerView, RideView, ShotView, View};
pub use widget::{Anchor, Argument, Text, Widget, WidgetKind, WidgetSize, WidgetValue};

/// How often the simulation ticks.
pub const TICKS_PER_SECOND: u32 = 60;
