//! What passes between a match and the people who play it, as plain data. It knows neither Bevy nor Lua.
//!
//! [`Command`]s go in. [`View`]s, [`Widget`]s, [`Cue`]s and [`Report`]s come out.

mod animation;
mod command;
mod drawing;
mod maps;
mod report;
mod spline;
mod view;
mod widget;

pub use animation::{ClipEnd, ClipId, Playback};
pub use command::{Answer, Command, Orders, PlayerId, Setup};
pub use drawing::{Drawing, Shape, ShapeKind};
pub use maps::{Map, MapLocation, MapRequest, Mark, MarkShape};
pub use report::{Outcome, Report};
pub use spline::{Spline, SplineSample};
pub use view::{Cue, EntityKind, EntityView, PlayerView, RideView, ShotView, View};
pub use widget::{Alignment, Anchor, Argument, ArrowTarget, Text, Widget, WidgetKind, WidgetSize};

/// How often the simulation ticks.
pub const TICKS_PER_SECOND: u32 = 60;
