//! The window: picture, sound, input and menus. [`run`] opens it.
//!
//! ```text
//! packs ─ catalog ─► session ─ views, cues ─► MatchView ─► camera, render, audio, hud
//!                       ▲                                                          │
//!                       └───────────── commands ── player ◄── input ◄──────────────┘
//! ```
//!
//! The client only looks, and cannot import the simulation. `session` sends commands to the match's host, and keeps its
//! last two snapshots in the `MatchView`, from which everything is drawn and heard. Each feature is a
//! module with one `plugin` function, and `app` lists them. The modules stand on floors, and each imports only from
//! the floors below its own: `floors.rs` has the order, and a test that holds it.

mod app;
mod audio;
mod camera;
mod fatal;
#[cfg(test)]
mod floors;
mod hud;
mod input;
mod input_routing;
mod launch;
mod localization;
mod maps;
mod menus;
mod notices;
mod packs;
mod player;
mod saves;
mod screen;
mod screenshot;
mod session;
mod settings;
mod settings_file;
pub mod toolkit;
mod widgets;

pub use app::run;
pub use launch::{Launch, Opening, Screenshot, Terminal};
pub use session::HostConnection;
pub use starloom_render::Quality;
