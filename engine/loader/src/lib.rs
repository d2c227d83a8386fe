//! Turns packs into a [`Catalog`], at start-up and on every edit.
//!
//! ```text
//! packs, profile ─► order ─► pass ──► errors? ─ no ─► Catalog
//!                     ▲                  │
//!                     └─ fail the packs at fault
//! ```
//!
//! A *pass* runs the generators of one list of packs, builds their definitions, validates their assets, translations
//! and scripts, and gives a catalog and its problems. [`load_packs`] repeats passes until one has no error, so a broken pack
//! fails alone. It is a pure function, for which earlier passes are only a cache.
//!
//! History lives outside it. A [`Session`] knows the version of each pack that is running, and keeps that one while a
//! newer one is broken or would break another pack. A [`Reloader`] drives a session from the file watcher, on a thread
//! of its own. A [`PackLog`] notes the catalogs of a match, so that its replay can load them again.

mod blame;
mod catalog;
mod generate;
mod install;
mod load;
mod loader;
mod locale;
mod log;
mod pass;
mod progress;
mod reload;
pub mod schemas;
mod validate;

pub use catalog::definition::Definition;
pub use catalog::{Asset, Catalog, DeclaredAction, LoadedPack};
pub use install::{check_install, load_alone, own_problems, read_named};
pub use load::{Loaded, PackReport, load, load_fixture, load_packs};
pub use locale::{Argument, FALLBACK_LANGUAGE, Messages, WINDOW_MESSAGES, negotiate};
pub use log::{PackLog, PackLogReader};
pub use progress::Progress;
pub use reload::{Reload, Reloader, Session};
pub use starloom_assets::AssetFormat;
pub use starloom_content::{Conflict, Explanation, KindView, Stage, Step};
pub use starloom_pack::Status;

#[cfg(test)]
mod tests;
