//! Turns zips and folders into packs.
//!
//! A zip and a folder differ only in how their files are listed and opened. Both give a [`Listing`] and a [`Container`]
//! to [`assemble`], which applies the format's rules.

mod assemble;
pub(crate) mod by_hash;
mod contents;
pub(crate) mod discover;
mod folder;
mod names;
pub(crate) mod root;
mod unused;
pub(crate) mod zipped;

use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;

use assemble::assemble;
use assemble::refused;
pub(crate) use assemble::retaining;
pub(crate) use names::CODE_PAGE_HELP;

use crate::stamp::Stamp;
use crate::{Code, Diagnostic, File, Origin, Pack, Role, path};

/// A file that has been listed, and not yet read.
#[derive(Clone)]
struct Entry {
    /// Normalized, from the pack's root.
    path: String,
    /// What its container claims.
    size: u64,
    /// What its container knows it by.
    key: usize,
    stamp: Option<Stamp>,
    /// Whether its name was not stored as UTF-8.
    is_in_code_page: bool,
}

impl Entry {
    fn new(path: String, size: u64, key: usize) -> Self {
        Self { path, size, key, stamp: None, is_in_code_page: false }
    }
}

/// The files of one pack, without litter, and the problems met in listing them.
#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    problems: Vec<Diagnostic>,
    /// A reason to read nothing but the manifest.
    refusal: Option<Diagnostic>,
    /// For [`Reading::changed`].
    changed: Option<SystemTime>,
}

impl Listing {
    /// Leaves a file out. That fails the pack if the engine would have used it.
    fn leave_out(&mut self, path: &str, code: Code, why: &str, help: &str) {
        let message = format!("`{path}` {why}");
        let problem =
            if path::is_in_use(path) { Diagnostic::error(code, message) } else { Diagnostic::warning(code, message) };
        self.problems.push(problem.with_help(help).in_file(path));
    }

    fn leave_out_link(&mut self, path: &str) {
        let why = "is a link to something that is not a file inside the pack";
        self.leave_out(path, Code::OutsidePack, why, "put a copy in its place: nothing outside a pack is read");
    }
}

/// Opens the files of a [`Listing`].
trait Container {
    fn open(&mut self, key: usize) -> io::Result<Box<dyn Read + '_>>;

    fn read(&mut self, entry: &Entry, keep_all: bool) -> io::Result<Arc<File>> {
        contents::read(entry, self.open(entry.key)?, keep_all).map(Arc::new)
    }

    /// Tests an entry's claim, where believing a false one would cost far more than the container's own size.
    fn verify(&mut self, _entry: &Entry) -> io::Result<()> {
        Ok(())
    }
}

/// What one zip or pack folder held when it was last read.
#[derive(Clone, Default)]
pub(crate) struct Reading {
    pub(crate) packs: Vec<Arc<Pack>>,
    /// About what was meant as a pack, and is none.
    pub(crate) warnings: Vec<Diagnostic>,
    /// A zip's stamp.
    stamp: Option<Stamp>,
    /// The stamps of a folder's files, by path.
    stamps: FxHashMap<String, Stamp>,
    /// When the zip, or the latest of the files that the engine reads, last changed.
    changed: Option<SystemTime>,
}

/// A pack with a file newer than this is taken to be in the middle of a save, or of being unpacked.
const MID_SAVE: Duration = Duration::from_millis(8);
/// The same, for a pack that looks cut off.
const MID_COPY: Duration = Duration::from_secs(2);

impl Reading {
    /// If this was read while it was being written, by a scan that `started` then, how long to wait for the rest.
    pub(crate) fn wait_for_writer(&self, before: &Self, started: SystemTime) -> Option<Duration> {
        if self.packs.iter().map(Arc::as_ptr).eq(before.packs.iter().map(Arc::as_ptr)) {
            return None;
        }
        let has_emptied_file = |(pack, old): (&Arc<Pack>, &Arc<Pack>)| {
            let mut empty = pack.files().iter().filter(|file| file.size() == 0 && path::is_in_use(file.path()));
            empty.any(|file| old.file(file.path()).is_some_and(|old| old.size() > 0))
        };
        let looks_cut_off = self.packs.iter().any(|pack| !pack.is_readable())
            || self.packs.iter().zip(&before.packs).any(has_emptied_file);
        // A time in the future is from another computer's clock, and says nothing.
        let changed = self.changed.filter(|changed| changed.elapsed().is_ok())?;
        (changed + if looks_cut_off { MID_COPY } else { MID_SAVE }).duration_since(started).ok()
    }

    fn of(packs: Vec<Arc<Pack>>) -> Self {
        Self { packs, ..Self::default() }
    }

    /// The reading of something that cannot be opened. Each pack that it held before keeps its id, so that the version
    /// that is running is not taken to have been removed.
    pub(crate) fn failed(origin: Origin, problem: Diagnostic, before: &Self) -> Self {
        let known = before.packs.iter().filter(|pack| pack.is_identified());
        let packs: Vec<_> = known.map(|pack| refused(pack.origin().clone(), problem.clone(), Some(pack))).collect();
        Self::of(if packs.is_empty() { vec![refused(origin, problem, before.packs.first())] } else { packs })
    }
}

struct InMemory(Vec<(String, Vec<u8>)>);

impl Container for InMemory {
    fn open(&mut self, key: usize) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(&self.0[key].1[..]))
    }
}

pub(crate) fn from_memory(files: Vec<(String, Vec<u8>)>) -> Arc<Pack> {
    let (origin, listing) = in_memory(files.iter().map(|(name, bytes)| (name.as_str(), bytes.len() as u64)));
    assemble(origin, listing, &mut InMemory(files), &Reading::default())
}

/// Lists a pack that has no zip or folder, from its files' names and sizes.
fn in_memory<'a>(files: impl Iterator<Item = (&'a str, u64)>) -> (Origin, Listing) {
    let mut listing = Listing::default();
    for (key, (name, size)) in files.enumerate() {
        match path::normalize(name) {
            Some(path) if path.split('/').any(path::is_litter) => {}
            Some(path) => listing.entries.push(Entry::new(path, size, key)),
            None => {
                listing.refusal = Some(Diagnostic::error(Code::OutsidePack, format!("`{name}` is outside the pack")))
            }
        }
    }
    let origin = Origin { path: PathBuf::from("(memory)"), inner: String::new(), zipped: true, role: Role::Mod };
    (origin, listing)
}
