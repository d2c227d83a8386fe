//! Loading again and again while a match runs.

mod hold;
mod reloader;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};
use starloom_pack::{Diagnostic, FileStore, Hash, Pack, Profile, Scan, Status, choose};

pub use reloader::Reloader;

use crate::loader::Loader;
use crate::pass::LoadPass;
use crate::{Catalog, Loaded, PackReport, Progress};

/// The outcome of one load among many.
#[derive(Clone)]
pub struct Reload {
    /// What runs now. Its catalog is the same `Arc` as before unless `is_new`.
    pub loaded: Loaded,
    /// Whether the catalog differs from the one before, and so must be swapped in.
    pub is_new: bool,
    /// The packs that were added, removed, edited or moved, or whose settings changed.
    pub changed: Vec<String>,
    /// How long the work took.
    pub elapsed: Duration,
    /// The errors that have come since the first load, and still hold a pack back. It is empty once they are fixed.
    pub rejected: Vec<Diagnostic>,
    /// Whether `rejected` has an error that it did not have before, or a broken pack was saved again.
    pub has_new_errors: bool,
}

/// An error, and the hash of its pack as it is on disk.
type Fault = (Diagnostic, Option<Hash>);

/// A series of loads. It keeps each pack's last good version, and makes each load cost only what has changed.
#[derive(Default)]
pub struct Session {
    loader: Loader,
    running: Option<Arc<Catalog>>,
    faults: FxHashSet<Fault>,
    /// Those of `faults` that were there from the first load.
    known_faults: FxHashSet<Fault>,
    spent: Vec<Arc<LoadPass>>,
}

impl Session {
    /// A session that reports to `progress`, and decodes no file whose result is in `store`.
    pub fn new(progress: Progress, store: Option<FileStore>) -> Self {
        Self { loader: Loader::new(progress, store), ..Self::default() }
    }

    /// Loads the packs as they are now. The first call is a load from scratch.
    pub fn update(&mut self, scan: &Scan, profile: &Profile) -> Reload {
        let (_span, start) = (tracing::info_span!("load_packs").entered(), Instant::now());
        self.tidy();
        let choice = choose(&scan.packs, profile);
        let before = self.running.clone().unwrap_or_default();
        let attempt = |packs: &[Arc<Pack>]| self.loader.load(packs, profile);
        let hold::Selection { outcome, held, reasons } = hold::select(&choice.chosen, &before, attempt);
        self.spent = self.loader.commit(&outcome.pass);

        let is_new = self.running.is_none() || !before.has_same_files(&outcome.pass.catalog);
        let catalog = if is_new { outcome.pass.catalog.clone() } else { before.clone() };
        let loaded = outcome.pass.catalog.packs().iter().map(|loaded| (&loaded.pack, Status::Loaded));
        let others = [
            (&outcome.failed, Status::Failed),
            (&outcome.disabled, Status::Disabled),
            (&choice.shadowed, Status::Shadowed),
        ];
        let others = others.into_iter().flat_map(|(packs, status)| packs.iter().map(move |pack| (pack, status)));
        let report = |(pack, status): (&Arc<Pack>, Status)| PackReport {
            is_held: status == Status::Loaded && held.iter().any(|id| id == pack.id()),
            ..PackReport::new(pack, status)
        };
        let packs = loaded.chain(others).map(report).collect();
        let diagnostics =
            in_order([scan.diagnostics.clone(), choice.diagnostics, outcome.diagnostics, reasons].concat());
        let (rejected, has_new_errors) = self.rejections(&diagnostics, &choice.chosen);
        let changed = changed_packs(&before, &catalog);
        self.running = Some(catalog.clone());
        Reload {
            loaded: Loaded { catalog, packs, diagnostics },
            is_new,
            changed,
            elapsed: start.elapsed(),
            rejected,
            has_new_errors,
        }
    }

    /// Frees what the last update made obsolete. The next update would, so this only chooses the moment.
    pub fn tidy(&mut self) {
        self.spent.clear();
    }

    fn rejections(&mut self, diagnostics: &[Diagnostic], chosen: &[Arc<Pack>]) -> (Vec<Diagnostic>, bool) {
        let hashes: FxHashMap<_, _> = chosen.iter().map(|pack| (pack.id(), pack.revision())).collect();
        let hash = |id: &String| hashes.get(id.as_str()).copied();
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let faults: Vec<Fault> = errors.map(|error| (error.clone(), error.pack.as_ref().and_then(hash))).collect();
        let before = std::mem::replace(&mut self.faults, faults.iter().cloned().collect());
        if self.running.is_none() {
            self.known_faults = self.faults.clone();
        }
        self.known_faults.retain(|fault| self.faults.contains(fault));
        let fresh: Vec<_> = faults.into_iter().filter(|fault| !self.known_faults.contains(fault)).collect();
        let has_new = fresh.iter().any(|fault| !before.contains(fault));
        (fresh.into_iter().map(|(error, _)| error).collect(), has_new)
    }
}

/// By pack, file and place, each once.
fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    fn key(problem: &Diagnostic) -> impl Ord {
        (&problem.pack, &problem.file, problem.line, problem.column, &problem.message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup();
    diagnostics
}

fn changed_packs(before: &Catalog, after: &Catalog) -> Vec<String> {
    fn ids(catalog: &Catalog) -> impl Iterator<Item = &str> {
        catalog.packs().iter().map(|loaded| loaded.pack.id())
    }
    let differs = |id: &&str| match (before.pack(id), after.pack(id)) {
        (Some(old), Some(new)) => old.pack.revision() != new.pack.revision() || old.settings != new.settings,
        _ => true,
    };
    let mut changed: BTreeSet<_> = ids(before).chain(ids(after)).filter(differs).collect();
    if changed.is_empty() {
        changed.extend(ids(before).zip(ids(after)).filter(|(old, new)| old != new).map(|(_, new)| new));
    }
    changed.into_iter().map(Into::into).collect()
}

#[cfg(test)]
impl Session {
    pub(crate) fn running_pass(&self) -> &Arc<LoadPass> {
        self.loader.running.as_ref().unwrap()
    }
}
