//! What a tool that is added to the window builds on.
//!
//! A tool reads the [`Stage`] and the [`Session`], sets the [`Takeover`] to borrow the devices and the screen, sets
//! the [`Clock`], moves
//! the [`MainCamera`] between [`Frame::PlaceCamera`] and [`Frame::Draw`], and draws in [`Layer::Tools`].

pub use crate::camera::{Rig, up_at};
pub use crate::clock::Clock;
pub use crate::controls::KeyLabels;
pub use crate::launch::Launch;
pub use crate::notices::{Notices, Tone};
pub use crate::packs::{CatalogChanged, Packs};
pub use crate::scene::corners_of;
pub use crate::screen::{Menu, Screen, Takeover};
pub use crate::session::{Begin, Commanded, ME, Reported, Session, Step};
pub use crate::stage::{Frame, MainCamera, Stage};
pub use crate::ui::{Gui, Layer, parts, theme};
