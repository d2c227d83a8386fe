//! The window: picture, sound, input and menus. [`run`] opens it.
//!
//! ```text
//! packs ─ catalog ─► session ─ views, cues ─► Stage ─► camera, scene, sound, ui
//!                       ▲                                                    │
//!                       └───────────── commands ── controls ◄────────────────┘
//! ```
//!
//! The client only looks. `session` owns the simulation and is alone in changing it, by commands and reloads. Each
//! frame it copies the last two ticks to the `Stage`, from which everything is drawn and heard. Each feature is a
//! module with one `plugin` function, and `app` lists them.

mod app;
mod assets;
mod camera;
mod clock;
mod controls;
mod launch;
mod maps;
mod notices;
mod packs;
mod quality;
mod saves;
mod scene;
mod screen;
mod screenshot;
mod session;
mod settings;
mod shutdown;
#[cfg(target_os = "linux")]
mod software;
mod sound;
mod stage;
pub mod toolkit;
mod ui;
mod words;

pub use app::run;
pub use launch::{Launch, Opening, Screenshot, Terminal};
pub use quality::Quality;
