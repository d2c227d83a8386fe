//! What is being watched, kept true as folders and links come and go.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use notify_debouncer_full::notify::event::ModifyKind;
use notify_debouncer_full::notify::{self, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use rustc_hash::FxBuildHasher;
use walkdir::WalkDir;

use super::Changes;
use crate::read::discover::{children, discover};
use crate::scan::{item_of, pack_path};
use crate::stamp::Stamp;
use crate::{Role, Sources, path};

pub(super) struct Targets {
    system: Option<RecommendedWatcher>,
    mods: Option<PathBuf>,
    profile: Option<PathBuf>,
    /// The paths in the sources.
    fixed: Vec<PathBuf>,
    /// The symbolic links that lead to packs, by the item of the mods folder that they are in.
    links: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Where each of the above leads now, if anywhere.
    resolved: BTreeMap<PathBuf, Target>,
    /// The watches that have been asked for, and whether the system granted each.
    watches: BTreeMap<Watch, bool>,
    /// For what is polled, a digest of its files' stamps.
    digests: BTreeMap<PathBuf, u64>,
}

#[derive(Clone, PartialEq)]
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
    pub(super) fn new(sources: &Sources, system: Option<RecommendedWatcher>) -> Self {
        let Sources { built_in, mods, named, profile } = sources.clone();
        let folders = built_in.into_iter().filter_map(|pack| pack.folder.map(PathBuf::from));
        let fixed = folders
            .chain(named.iter().map(|path| pack_path(path)))
            .chain(mods.clone())
            .chain(profile.clone())
            .collect();
        let (links, resolved, watches, digests) = Default::default();
        let mut targets = Self { system, mods, profile, fixed, links, resolved, watches, digests };
        targets.refresh(&Changes::default());
        targets.poll();
        targets
    }

    /// What an event from the system means, in the scanner's paths.
    pub(super) fn interpret(&mut self, event: notify::Result<Event>) -> Changes {
        let Ok(event) = event else {
            // Most likely the system has run out of watches for a new folder.
            self.watches.values_mut().for_each(|granted| *granted = false);
            return Changes::everything();
        };
        if event.need_rescan() {
            return Changes::everything();
        }
        if matches!(event.kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            // The watch went with its folder, and a new folder may get the same inode.
            self.watches.retain(|watch, _| !event.paths.contains(&watch.folder));
        }
        let mut changes = Changes::default();
        for (shown, target) in &self.resolved {
            for inner in event.paths.iter().filter_map(|path| path.strip_prefix(&target.real).ok()) {
                if !inner.iter().any(|name| path::is_litter(&name.to_string_lossy())) {
                    self.note(shown.join(inner), &mut changes);
                }
            }
        }
        changes
    }

    fn note(&self, path: PathBuf, changes: &mut Changes) {
        if self.profile.as_ref() == Some(&path) {
            changes.profile = true;
        } else {
            changes.paths.insert(path);
        }
    }

    /// Follows the links that `changes` may have made, and moves the watches to wherever each path now leads.
    /// Returns the paths that were not watched until now, or lead somewhere else.
    pub(super) fn refresh(&mut self, changes: &Changes) -> Changes {
        let mut moved = self.rewatch();
        let links_before = self.links.clone();
        self.find_links(changes);
        self.find_links(&moved);
        if self.links != links_before {
            moved.merge(self.rewatch());
        }
        moved
    }

    fn find_links(&mut self, changes: &Changes) {
        let Some(mods) = &self.mods else { return };
        let mut items: BTreeSet<_> = changes.paths.iter().filter_map(|path| item_of(mods, path)).collect();
        if changes.everything || changes.paths.contains(mods) {
            self.links.clear();
            items
                .extend(children(mods).into_iter().flatten().filter(|(_, kind)| !kind.is_file()).map(|(item, _)| item));
        }
        for item in items {
            let links = discover(&item, Role::Mod, &|_| false).links;
            if links.is_empty() {
                self.links.remove(&item)
            } else {
                self.links.insert(item, links)
            };
        }
    }

    fn rewatch(&mut self) -> Changes {
        let paths = self.fixed.iter().chain(self.links.values().flatten());
        let mut resolved: BTreeMap<_, _> = paths.filter_map(|path| Some((path.clone(), resolve(path)?))).collect();
        // The system keeps one watch a folder, so the wider serves both.
        let wide: BTreeSet<_> =
            resolved.values().filter(|target| target.watch.recursive).map(|target| target.real.clone()).collect();
        resolved.values_mut().for_each(|target| target.watch.recursive = wide.contains(&target.watch.folder));

        let mut moved = Changes::default();
        for path in resolved.keys().chain(self.resolved.keys()) {
            let target = resolved.get(path);
            if target != self.resolved.get(path)
                || target.is_some_and(|target| !self.watches.contains_key(&target.watch))
            {
                self.note(path.clone(), &mut moved);
            }
        }
        let wanted: BTreeSet<_> = resolved.values().map(|target| &target.watch).collect();
        for (unwanted, _) in self.watches.extract_if(.., |watch, _| !wanted.contains(watch)) {
            self.system.iter_mut().for_each(|system| drop(system.unwatch(&unwanted.folder)));
        }
        for watch in wanted {
            let mode = if watch.recursive { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            let ask = || self.system.as_mut().is_some_and(|system| system.watch(&watch.folder, mode).is_ok());
            self.watches.entry(watch.clone()).or_insert_with(ask);
        }
        self.resolved = resolved;
        moved
    }

    /// Looks at whatever the system does not watch.
    pub(super) fn poll(&mut self) -> Changes {
        let mut digests = BTreeMap::new();
        for (shown, _) in self.resolved.iter().filter(|(_, target)| self.watches.get(&target.watch) != Some(&true)) {
            if self.mods.as_ref() == Some(shown) {
                digests.extend(children(shown).into_iter().flatten().map(|(item, _)| (item.clone(), digest(&item))));
            } else {
                digests.insert(shown.clone(), digest(shown));
            }
        }
        let mut changes = Changes::default();
        for path in
            digests.keys().chain(self.digests.keys()).filter(|path| digests.get(*path) != self.digests.get(*path))
        {
            self.note(path.clone(), &mut changes);
        }
        self.digests = digests;
        changes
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

/// Changes whenever a file under `root` does, and once more when that file's stamp has settled.
fn digest(root: &Path) -> u64 {
    let is_wanted =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !path::is_litter(&entry.file_name().to_string_lossy());
    let files = WalkDir::new(root).into_iter().filter_entry(is_wanted).flatten();
    let of_one = |entry: walkdir::DirEntry| {
        let metadata = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
        Some(FxBuildHasher.hash_one((entry.path(), Stamp::of(&metadata), Stamp::settled(&metadata).is_some())))
    };
    files.filter_map(of_one).fold(0, u64::wrapping_add)
}
