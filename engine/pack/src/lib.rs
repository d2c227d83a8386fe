//! Finds, reads, orders and watches packs. It knows nothing of what is defined in them.
//!
//! ```text
//! Sources ─► Scanner ─► Scan ─► choose ─► order ─► the packs to load
//!               ▲       Packs      ▲        ▲
//!            Watcher               └ Profile┘
//! ```
//!
//! A [`Scanner`] turns zips and folders into immutable [`Pack`]s, and a [`Watcher`] has it read again only what
//! has changed. [`choose`] and [`order`] are pure functions of those packs and the player's [`Profile`]. Broken input is data,
//! a [`Diagnostic`], and never a panic. A [`Library`] does a player's jobs, such as installing, on disk.
//! A [`FileFinder`] makes a pack again from the hashes of its files, which a [`FileStore`] keeps.

mod archive;
mod atomic;
mod choose;
mod code;
mod contain;
mod copies;
mod diagnostic;
mod error;
mod export;
mod file;
mod file_store;
mod folders;
mod format;
mod game_files;
mod graph;
mod hash;
mod library;
pub mod limits;
mod lines;
mod manifest;
mod order;
mod pack;
mod path;
mod profile;
mod read;
mod scan;
mod stamp;
mod stored;
mod suggest;
mod switch;
pub mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod watch;

pub use archive::write_zip;
pub use atomic::{FolderLock, check_output, real_path, write_atomically, write_atomically_with};
pub use choose::{Choice, choose};
pub use code::Code;
pub use contain::contain;
pub use diagnostic::{Diagnostic, Severity, Span, nearest};
pub use error::Error;
pub use export::Export;
pub use file::File;
pub use file_store::FileStore;
pub use folders::Folders;
pub use format::{AssetClass, AssetFormat, without_byte_order_mark};
pub use hash::Hash;
pub use library::{Installed, Library, Removed};
pub use lines::Lines;
pub use manifest::{
    Dependency, FORMAT, MANIFEST, Manifest, Replacement, Setting, SettingKind, SettingValue, is_valid_id,
    manifest_schema, parse_version, suggest_id,
};
pub use order::{Order, Placed, Status, order};
pub use pack::{Found, NotFound, Origin, Pack, Role, index_by_id};
pub use profile::{Difference, ModList, Profile, Profiles};
pub use read::by_hash::{FileFinder, FileId, FileList};
pub use scan::{BuiltIn, Changes, Scan, Scanner, Sources, read_packs};
pub use semver::{Version, VersionReq};
pub use suggest::{NameIndex, near_miss};
pub use switch::{dependants, requirements};
pub use syntax::parse_toml;
pub use text::{decode_text, encode_like, listed, printable, with_plain_line_ends};
pub use watch::Watcher;
