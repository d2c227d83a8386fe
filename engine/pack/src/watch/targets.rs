//! What the system is asked to watch, kept true as folders and links come and go.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use notify_debouncer_full::notify::event::ModifyKind;
use notify_debouncer_full::notify::{Event, EventKind, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Debouncer, NoCache};

use crate::path;
use crate::stamp::Stamp;

pub(super) struct Targets {
    system: Option<Debouncer<RecommendedWatcher, NoCache>>,
    /// Where each of the scanner's paths leads now, if anywhere.
    resolved: BTreeMap<PathBuf, Target>,
    watches: BTreeSet<Watch>,
}

#[derive(PartialEq)]
struct Target {
    real: PathBuf,
    watch: Watch,
}

/// A file is watched through its folder, because a save by rename makes it another file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Watch {
    folder: PathBuf,
    recursive: bool,
    inode: u64,
}

impl Targets {
    pub(super) fn new(system: Option<Debouncer<RecommendedWatcher, NoCache>>) -> Self {
        Self { system, resolved: BTreeMap::new(), watches: BTreeSet::new() }
    }

    /// What an event is about, in the scanner's paths and without litter.
    pub(super) fn paths_of(&mut self, event: &Event) -> Vec<PathBuf> {
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            // The watch went with its folder, and a new folder may get the same inode.
            self.unwatch(|watch| event.paths.contains(&watch.folder));
        }
        let mut paths = Vec::new();
        for (shown, target) in &self.resolved {
            for inner in event.paths.iter().filter_map(|path| path.strip_prefix(&target.real).ok()) {
                if !inner.iter().any(|name| path::is_litter(&name.to_string_lossy())) {
                    paths.push(shown.iter().chain(inner).collect());
                }
            }
        }
        paths
    }

    /// Moves the watches to wherever `paths` now lead, and returns those that were not watched there before.
    pub(super) fn follow<'a>(&mut self, paths: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
        let mut resolved: BTreeMap<_, _> = paths.filter_map(|path| Some((path.to_owned(), resolve(path)?))).collect();
        // The system keeps one watch a folder, so the wider serves both.
        let wide: BTreeSet<_> =
            resolved.values().filter(|target| target.watch.recursive).map(|target| target.real.clone()).collect();
        resolved.values_mut().for_each(|target| target.watch.recursive = wide.contains(&target.watch.folder));

        let is_new = |(path, target): &(&PathBuf, &Target)| {
            self.resolved.get(*path) != Some(target) || !self.watches.contains(&target.watch)
        };
        let new = resolved.iter().filter(is_new).map(|(path, _)| path.clone()).collect();
        let wanted: BTreeSet<_> = resolved.values().map(|target| &target.watch).collect();
        self.unwatch(|watch| !wanted.contains(watch));
        for watch in wanted {
            let mode = if watch.recursive { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            if self.watches.insert(watch.clone()) {
                // What the system refuses to watch is left to polling.
                self.system.iter_mut().for_each(|system| drop(system.watch(&watch.folder, mode)));
            }
        }
        self.resolved = resolved;
        new
    }

    fn unwatch(&mut self, is_unwanted: impl Fn(&Watch) -> bool) {
        for watch in self.watches.extract_if(.., is_unwanted) {
            self.system.iter_mut().for_each(|system| drop(system.unwatch(&watch.folder)));
        }
    }
}

/// Where `path` leads. A missing file in a folder that exists leads to where it will be.
fn resolve(path: &Path) -> Option<Target> {
    let real = fs::canonicalize(path).ok().or_else(|| {
        let path = std::path::absolute(path).ok().filter(|path| !path.is_symlink())?;
        Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
    })?;
    let recursive = real.is_dir();
    let folder = if recursive { real.clone() } else { real.parent()?.into() };
    let inode = Stamp::of(&fs::metadata(&folder).ok()?).inode;
    Some(Target { real, watch: Watch { folder, recursive, inode } })
}
