//! A load from scratch, and what it reports.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use starloom_pack::{Diagnostic, Hash, MANIFEST, Pack, Profile, Scan, Scanner, Sources, Status, Version};

use crate::progress::Stage;
use crate::{Catalog, Progress, Session};

/// What a load gives.
#[derive(Clone, Default)]
pub struct Loaded {
    /// The content of every pack that loaded.
    pub catalog: Arc<Catalog>,
    /// Every pack that was found: the loaded ones first, in load order.
    pub packs: Vec<PackReport>,
    /// Every error and warning, by pack, file and line.
    pub diagnostics: Vec<Diagnostic>,
}

impl Loaded {
    /// The diagnostics that are errors.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    /// The report on the copy of a pack that was chosen.
    pub fn report(&self, id: &str) -> Option<&PackReport> {
        self.packs.iter().find(|report| report.id == id && report.status != Status::Shadowed)
    }
}

/// What became of one copy of one pack.
#[derive(Clone, Debug, Serialize)]
pub struct PackReport {
    /// Its id, or its file's name where it has none.
    pub id: String,
    /// Its version.
    pub version: Version,
    /// Its zip or folder.
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    /// The hash of the files that the game reads.
    pub hash: Hash,
    /// Whether it runs.
    pub status: Status,
    /// Its manifest and files.
    #[serde(skip)]
    pub pack: Arc<Pack>,
    /// Whether this is its last good version, kept running because the one on disk is held back.
    #[serde(skip)]
    pub is_held: bool,
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl PackReport {
    pub(crate) fn new(pack: &Arc<Pack>, status: Status) -> Self {
        let origin = pack.origin();
        let path = if origin.zipped || origin.inner.is_empty() {
            origin.path.clone()
        } else {
            origin.path.join(&origin.inner)
        };
        let (id, version) = (pack.id().into(), pack.version().clone());
        Self { id, version, path, hash: pack.hash(), status, pack: pack.clone(), is_held: false }
    }
}

/// Reads and loads every pack of `sources`.
pub fn load(sources: &Sources, profile: &Profile, progress: &Progress) -> Loaded {
    Session::new(progress.clone(), sources.store.clone())
        .update(&scanner(sources.clone(), progress).scan(), profile)
        .loaded
}

/// Loads packs that have been read. Their order makes no difference.
pub fn load_packs(packs: &[Arc<Pack>], profile: &Profile) -> Loaded {
    Session::default().update(&Scan { packs: packs.into(), diagnostics: Vec::new() }, profile).loaded
}

/// Loads `("id/path", text)` pairs, for tests. A pack with no `pack.toml` gets a plain one.
pub fn load_fixture<P: AsRef<str>, B: AsRef<[u8]>>(files: &[(P, B)]) -> Loaded {
    let mut packs = BTreeMap::<_, BTreeMap<_, &[u8]>>::new();
    for (path, bytes) in files {
        let (id, path) = path.as_ref().split_once('/').unwrap_or(("fixture", path.as_ref()));
        packs.entry(id).or_default().insert(path, bytes.as_ref());
    }
    let pack = |(id, files): (&str, BTreeMap<&str, &[u8]>)| {
        let plain = format!("format = 1\nid = \"{id}\"\nversion = \"1.0.0\"\n");
        let manifest = if !files.contains_key(MANIFEST) { Some((MANIFEST, plain.as_bytes())) } else { None };
        Pack::from_files(files.into_iter().chain(manifest))
    };
    load_packs(&packs.into_iter().map(pack).collect::<Vec<_>>(), &Profile::default())
}

pub(crate) fn scanner(sources: Sources, progress: &Progress) -> Scanner {
    let (mut scanner, progress) = (Scanner::new(sources), progress.clone());
    scanner.on_progress(move |done, total| progress.reach(Stage::Reading, done, total));
    scanner
}
