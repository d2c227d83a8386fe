//! Reads every pack once, and after that only what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::reason;
use crate::read::discover::children;
use crate::read::root::Root;
use crate::read::{self, Reading};
use crate::{Code, Diagnostic, FileStore, MANIFEST, Origin, Pack, Profile, Role, path};

/// A pack that is zipped into the program.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    /// The zip's file name.
    pub name: &'static str,
    /// The zip.
    pub zip: &'static [u8],
    /// The folder that it was made from. While that exists and differs from the zip, it is used instead.
    pub folder: Option<&'static str>,
}

impl std::fmt::Debug for BuiltIn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}

/// Where packs, and the player's choices about them, come from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The packs that ship with the program.
    pub built_in: Vec<BuiltIn>,
    /// The mods folder, which need not exist; none where mods are switched off.
    pub mods: Option<PathBuf>,
    /// A second mods folder, in the place where the program was started.
    pub local_mods: Option<PathBuf>,
    /// Further zips and folders; see [`Role::Named`].
    pub named: Vec<PathBuf>,
    /// The profile's file, which need not exist.
    pub profile: Option<PathBuf>,
    /// Where a load keeps what it has learned by decoding files, for the next start.
    pub store: Option<FileStore>,
}

impl Sources {
    /// Each folder whose items are mods.
    pub fn mods_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.mods.iter().chain(&self.local_mods)
    }
}

/// What may have changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Anything may have, as when the system lost events.
    pub everything: bool,
    /// Files and folders of packs, each spelt as a path in the [`Sources`] and then what is under it.
    pub paths: BTreeSet<PathBuf>,
}

/// Everything that was found.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    /// Broken packs and several copies of one id included. A pack that has not changed is the same `Arc` as before.
    pub packs: Vec<Arc<Pack>>,
    /// The problems that belong to no pack.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads [`Sources`], in parallel, and remembers what it read. It keeps no file open.
pub struct Scanner {
    sources: Sources,
    /// The packs in each of `sources.built_in`.
    built_in: Vec<Vec<Arc<Pack>>>,
    /// Each item of the mods folder, named path and built-in pack's folder.
    roots: BTreeMap<(Role, PathBuf), Root>,
    /// For each mods folder that cannot be listed, why.
    unlisted: BTreeMap<PathBuf, Diagnostic>,
    has_scanned: bool,
    /// The zip or folder in which a pack last changed.
    pub(crate) last_edited: Option<PathBuf>,
    last_good_profile: Profile,
    on_progress: Option<Box<dyn Fn(usize, usize) + Send + Sync>>,
}

impl Scanner {
    /// A scanner that has read nothing yet.
    pub fn new(mut sources: Sources) -> Self {
        for path in &mut sources.named {
            *path = pack_path(path);
        }
        Self {
            sources,
            built_in: Vec::new(),
            roots: BTreeMap::new(),
            unlisted: BTreeMap::new(),
            has_scanned: false,
            last_edited: None,
            last_good_profile: Profile::default(),
            on_progress: None,
        }
    }

    /// What it reads.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Has `report(done, total)` called, from any thread, as each zip or folder is read.
    pub fn on_progress(&mut self, report: impl Fn(usize, usize) + Send + Sync + 'static) {
        self.on_progress = Some(Box::new(report));
    }

    /// Reads the profile's file. Where that is damaged, gives the last profile that was not, and the errors.
    pub fn profile(&mut self) -> (Profile, Vec<Diagnostic>) {
        let mut problems = Vec::new();
        match self.sources.profile.as_deref().map(Profile::read) {
            Some(Ok(profile)) => self.last_good_profile = profile,
            Some(Err(error)) => {
                let problem = error.diagnostics.into_iter().next().unwrap_or_default();
                let message = [error.message, problem.message].join(": ").trim_end_matches(": ").into();
                problems.push(Diagnostic { code: Code::DamagedProfile, message, help: error.help, ..problem });
            }
            None => {}
        }
        (self.last_good_profile.clone(), problems)
    }

    /// Looks at everything. Files that are untouched since the last scan are not read again.
    pub fn scan(&mut self) -> Scan {
        self.rescan(&Changes { everything: true, ..Changes::default() })
    }

    /// Looks only at the zips and folders that `changes` name.
    pub fn rescan(&mut self, changes: &Changes) -> Scan {
        let stale = self.stale_roots(changes);
        self.read(stale, false);
        self.result()
    }

    /// Like [`rescan`](Self::rescan), but a zip or folder stays as it was last read while it `is_busy`, or turns out to
    /// be half written. For each of the latter, it also gives the time after which to try again.
    pub(crate) fn rescan_finished(
        &mut self,
        changes: &Changes,
        is_busy: impl Fn(&Path) -> bool,
    ) -> (Scan, Vec<(PathBuf, Duration)>) {
        let mut stale = self.stale_roots(changes);
        stale.retain(|(_, root)| !is_busy(root));
        let unfinished = self.read(stale, true);
        (self.result(), unfinished)
    }

    /// Every path through which a pack or the profile is reached.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        let Sources { built_in, named, profile, .. } = &self.sources;
        let links = self.roots.values().flat_map(|root| &root.links);
        let paths = self.sources.mods_folders().chain(named).chain(profile).chain(links).map(PathBuf::as_path);
        paths.chain(built_in.iter().filter_map(|pack| pack.folder.map(Path::new)))
    }

    /// Takes the profile from another file from now on.
    pub fn follow_profile(&mut self, path: PathBuf) {
        self.sources.profile = Some(path);
    }

    fn read(&mut self, stale: BTreeSet<(Role, PathBuf)>, waits: bool) -> Vec<(PathBuf, Duration)> {
        let _span = tracing::info_span!("read_packs", count = stale.len()).entered();
        let jobs: Vec<_> = stale.into_iter().map(|key| (self.roots.remove(&key).unwrap_or_default(), key)).collect();
        let (done, total) = (AtomicUsize::new(0), jobs.len());
        let read_one = |(before, key): (Root, (Role, PathBuf))| {
            let started = SystemTime::now();
            let root = Root::read(&key.1, key.0, &before);
            self.on_progress.iter().for_each(|report| report(done.fetch_add(1, Relaxed) + 1, total));
            let is_edited = !root.packs().map(Arc::as_ptr).eq(before.packs().map(Arc::as_ptr));
            match root.wait_for_writer(&before, started) {
                Some(wait) if waits => (key, before, is_edited, Some(wait)),
                _ => (key, root, is_edited, None),
            }
        };
        let unread = &self.sources.built_in[self.built_in.len()..];
        let (roots, built_in): (Vec<_>, Vec<_>) = rayon::join(
            || jobs.into_par_iter().map(read_one).collect(),
            || unread.par_iter().map(BuiltIn::read).collect(),
        );
        self.built_in.extend(built_in);
        self.has_scanned = true;
        let mut unfinished = Vec::new();
        for (key, root, is_edited, wait) in roots {
            if is_edited && waits {
                self.last_edited = Some(key.1.clone());
            }
            unfinished.extend(wait.map(|wait| (key.1.clone(), wait)));
            if !root.is_empty() {
                self.roots.insert(key, root);
            }
        }
        unfinished
    }

    fn stale_roots(&mut self, changes: &Changes) -> BTreeSet<(Role, PathBuf)> {
        let everything = changes.everything || !self.has_scanned;
        let folders =
            self.sources.built_in.iter().filter_map(|pack| Some((Role::BuiltIn, PathBuf::from(pack.folder?))));
        let mut stale: BTreeSet<_> =
            folders.chain(self.sources.named.iter().map(|path| (Role::Named, path.clone()))).collect();
        stale.retain(|(_, root)| everything || changes.paths.iter().any(|path| path.starts_with(root)));
        for mods in self.sources.mods_folders() {
            if everything || changes.paths.contains(mods) {
                let is_item = |(role, item): &&(Role, PathBuf)| *role == Role::Mod && item.parent() == Some(mods);
                stale.extend(self.roots.keys().filter(is_item).cloned());
                self.unlisted.remove(mods);
                match children(mods) {
                    Ok(items) => stale.extend(items.into_iter().map(|(item, _)| (Role::Mod, item))),
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    Err(error) => {
                        let message = format!("cannot read the mods folder {}: {}", mods.display(), reason(&error));
                        self.unlisted.insert(mods.clone(), Diagnostic::error(Code::Unreadable, message));
                    }
                }
            }
            stale.extend(changes.paths.iter().filter_map(|path| Some((Role::Mod, item_of(mods, path)?))));
        }
        stale
    }

    fn result<'a>(&'a self) -> Scan {
        let mut packs = Vec::new();
        for (source, zipped) in self.sources.built_in.iter().zip(&self.built_in) {
            let root = source.folder.and_then(|folder| self.roots.get(&(Role::BuiltIn, folder.into())));
            let edited = root
                .filter(|root| !root.packs().map(|pack| pack.revision()).eq(zipped.iter().map(|pack| pack.revision())));
            match edited {
                Some(root) => packs.extend(root.packs()),
                None => packs.extend(zipped),
            }
        }
        let with_role =
            |wanted| self.roots.iter().filter(move |((role, _), _)| *role == wanted).flat_map(|(_, root)| root.packs());
        // One zip or folder may be reached twice: by a link from the other mods folder, or by being named.
        let mut by_id: FxHashMap<&str, Vec<&Pack>> = FxHashMap::default();
        let mut is_new = |pack: &'a Pack| {
            let copies = by_id.entry(pack.id()).or_default();
            let is_new = !copies.iter().any(|other| is_same_copy(other, pack));
            copies.push(pack);
            is_new
        };
        let named: Vec<_> = with_role(Role::Named).filter(|pack| is_new(pack)).collect();
        packs.extend(with_role(Role::Mod));
        packs.retain(|pack| is_new(pack));
        packs.extend(named);
        let warnings = self.roots.values().flat_map(Root::warnings);
        Scan {
            packs: packs.into_iter().cloned().collect(),
            diagnostics: self.unlisted.values().chain(warnings).cloned().collect(),
        }
    }
}

/// The packs in one zip or folder. There is at least one: where none is found, a broken pack says so.
pub fn read_packs(path: &Path) -> Vec<Arc<Pack>> {
    Scanner::new(Sources { named: vec![path.into()], ..Sources::default() }).scan().packs
}

/// The item directly in the folder `mods` that `path` is or is inside, unless that is litter.
pub(crate) fn item_of(mods: &Path, path: &Path) -> Option<PathBuf> {
    let name = path.strip_prefix(mods).ok()?.iter().next()?;
    (!path::is_litter(&name.to_string_lossy())).then(|| mods.join(name))
}

/// Someone who names a manifest means its folder.
pub(crate) fn pack_path(path: &Path) -> PathBuf {
    match path.parent().filter(|_| path.ends_with(MANIFEST) && path.is_file()) {
        Some(folder) if folder.as_os_str().is_empty() => ".".into(),
        Some(folder) => folder.into(),
        None => path.into(),
    }
}

fn is_same_copy(a: &Pack, b: &Pack) -> bool {
    let place = |origin: &Origin| {
        let real = std::fs::canonicalize(origin.folder().as_ref().unwrap_or(&origin.path));
        real.ok().map(|real| (real, origin.zipped.then(|| origin.inner.clone())))
    };
    place(a.origin()).is_some_and(|here| Some(here) == place(b.origin()))
}

impl BuiltIn {
    fn read(&self) -> Vec<Arc<Pack>> {
        let path = Path::new("(built in)").join(self.name);
        let origin = Origin { path, inner: String::new(), zipped: true, role: Role::BuiltIn };
        read::zipped::read_from(Cursor::new(self.zip), origin, &Reading::default()).packs
    }
}
