//! What a tool that is added to the window builds on.
//!
//! A tool reads the [`MatchView`] and the host, which is a resource of the main thread. It sets the [`Takeover`] to
//! borrow the devices and the screen, moves the [`MainCamera`] between [`Frame::PlaceCamera`] and [`Frame::Draw`], and draws in
//! [`Layer::Tools`].

pub use crate::camera::{Rig, up_at};
pub use crate::input::KeyLabels;
pub use crate::launch::Launch;
pub use crate::notices::{Notices, Tone};
pub use crate::packs::Packs;
pub use crate::screen::{Menu, Screen, Takeover};
pub use crate::session::{HostRequest, ScriptReport};
pub use crate::widgets::{Gui, Layer, parts, theme};
pub use starloom_render::{CatalogChanged, Frame, MainCamera, MatchView, SimulateSet, corners_of};
