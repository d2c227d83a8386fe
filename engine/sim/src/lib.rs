//! The deterministic simulation of a match.

mod command;
mod terrain;
mod view;
mod widget;

pub use command::{Answer, Command, Orders, PlayerId, Setup};
pub use terrain::{Scenery, Surface};
pub use view::{Cue, PlayerView, ShotView, ThingKind, ThingView, View};
pub use widget::{Anchor, Argument, Text, Widget, WidgetKind};
