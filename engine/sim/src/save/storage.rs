//! The file in which packs' `game.storage` is kept from match to match.
//!
//! A match writes only the keys that it has changed, over the file as it is by then. So two matches may run at once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_pack::{Code, Diagnostic, Error, FolderLock, Hash};
use starloom_script::{Data, Storage};

use super::Summary;
use super::container::Container;
use crate::Sim;

const STORAGE: Container = Container {
    noun: "storage file",
    magic: *b"STARLOOM STORAGE",
    from_format_1: |_| Err("format 1 had no storage".into()),
};

/// One key of one pack's storage.
#[derive(Serialize, Deserialize)]
struct Entry {
    value: Data,
    /// The match that wrote it, and at which tick. There is none once that match has finished.
    unfinished: Option<(Hash, u64)>,
}

type Contents = BTreeMap<Id, BTreeMap<Data, Entry>>;

/// A storage file, and what one match has seen of it.
pub struct StorageFile {
    path: PathBuf,
    /// The match's storage when it was last written or read.
    known: Storage,
    /// The keys that the file has otherwise than the match, which has come from a save or lacked their pack.
    newer: BTreeSet<(Id, Data)>,
}

impl StorageFile {
    /// How every such file starts.
    pub const MAGIC: [u8; 16] = STORAGE.magic;

    /// Reads it for a new match, which is to start with [`storage`](Self::storage). There need be no file yet.
    pub fn open(path: &Path, catalog: &Catalog) -> Result<Self, Error> {
        let contents = read(path, catalog)?;
        let loaded = contents.iter().filter(|(pack, _)| catalog.pack(pack).is_some());
        let values = |entries: &BTreeMap<Data, Entry>| {
            entries.iter().map(|(key, entry)| (key.clone(), entry.value.clone())).collect::<BTreeMap<_, _>>()
        };
        Ok(Self::new(path, &contents, loaded.map(|(&pack, entries)| (pack, values(entries))).collect()))
    }

    /// What it held for the loaded packs when it was opened.
    pub fn storage(&self) -> Storage {
        self.known.clone()
    }

    /// Takes up a match that has been loaded, which goes on with the storage that it was saved with.
    pub fn resume(path: &Path, sim: &Sim) -> Result<Self, Error> {
        Ok(Self::new(path, &read(path, &sim.catalog())?, sim.scripts.storage()))
    }

    fn new(path: &Path, contents: &Contents, known: Storage) -> Self {
        let mut newer = BTreeSet::new();
        for (pack, entries) in contents {
            let is_newer = |(key, entry): &(&Data, &Entry)| value_of(&known, pack, key) != Some(&entry.value);
            newer.extend(entries.iter().filter(is_newer).map(|(key, _)| (*pack, key.clone())));
        }
        Self { path: path.into(), known, newer }
    }

    /// Writes what the match has changed since the last time, but never over newer progress.
    pub fn write(&mut self, sim: &mut Sim) -> Result<(), Error> {
        let (now, origin, tick) = (sim.storage(), sim.scripts.origin(), sim.tick());
        let (has_finished, has_advanced) = (sim.outcome().is_some(), sim.outcome().is_some_and(|it| it.next.is_some()));
        let mut changed = BTreeSet::new();
        for (pack, fields) in &now {
            let keys = fields.keys().chain(self.known.get(pack).into_iter().flat_map(BTreeMap::keys));
            let keys = keys.filter(|key| fields.get(key) != value_of(&self.known, pack, key));
            changed.extend(keys.map(|key| (*pack, key.clone())));
        }
        if changed.is_empty() && !has_advanced && !(has_finished && self.path.exists()) {
            return Ok(());
        }
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let _lock = FolderLock::take(folder.unwrap_or(Path::new(".")));
        let mut contents = read(&self.path, &sim.catalog())?;
        // A match that has been loaded or rewound replaces what it wrote before, once it has got further than that.
        let written_at = |entry: &Entry| entry.unfinished.filter(|&(by, _)| by == origin).map(|(_, at)| at);
        let is_overtaken = |entry: &Entry| written_at(entry).is_some_and(|at| at <= tick || has_advanced);
        if has_advanced {
            // The next level starts from the file, and must find there what this one ended with.
            for (pack, fields) in &now {
                let entries = contents.get(pack);
                let missing = fields.keys().filter(|key| entries.is_none_or(|entries| !entries.contains_key(key)));
                let abandoned = entries.into_iter().flatten().filter(|(_, entry)| is_overtaken(entry));
                changed.extend(missing.chain(abandoned.map(|(key, _)| key)).map(|key| (*pack, key.clone())));
            }
        }
        let mut refused = BTreeSet::new();
        for place in changed {
            let (pack, key) = &place;
            let entries = contents.entry(*pack).or_default();
            let is_newer = |entry: &Entry| self.newer.contains(&place) || written_at(entry).is_some();
            if entries.get(key).is_some_and(|entry| is_newer(entry) && !is_overtaken(entry)) {
                refused.insert(place);
                continue;
            }
            match value_of(&now, pack, key).cloned() {
                Some(value) => entries.insert(key.clone(), Entry { value, unfinished: Some((origin, tick)) }),
                None => entries.remove(key),
            };
            self.newer.remove(&place);
        }
        for entry in contents.values_mut().flat_map(BTreeMap::values_mut) {
            entry.unfinished.take_if(|(by, _)| has_finished && *by == origin);
        }
        contents.retain(|_, entries| !entries.is_empty());
        if !contents.is_empty() || self.path.exists() {
            STORAGE.write(&Summary::default(), &contents, &self.path)?;
        }
        self.note_written(now, &refused);
        refused.into_iter().for_each(|(pack, key)| warn_of_newer(sim, pack, &key));
        Ok(())
    }

    /// What was refused still counts as changed, since the match may yet overtake it.
    fn note_written(&mut self, mut now: Storage, refused: &BTreeSet<(Id, Data)>) {
        for (pack, key) in refused {
            let fields = now.entry(*pack).or_default();
            match value_of(&self.known, pack, key) {
                Some(value) => fields.insert(key.clone(), value.clone()),
                None => fields.remove(key),
            };
        }
        self.known.extend(now);
    }
}

fn value_of<'a>(storage: &'a Storage, pack: &Id, key: &Data) -> Option<&'a Data> {
    storage.get(pack)?.get(key)
}

/// What the file holds, with a renamed pack's under the id that it has now.
fn read(path: &Path, catalog: &Catalog) -> Result<Contents, Error> {
    match std::fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Contents::new());
        }
        Ok(file) if file.len() == 0 => return Ok(Contents::new()),
        _ => {}
    }
    let (mut contents, _) = STORAGE.read::<Contents>(path)?;
    for former in contents.keys().copied().collect::<Vec<_>>() {
        let now = catalog.pack(&former).map_or(former, |loaded| loaded.pack.id().into());
        if !contents.contains_key(&now)
            && let Some(entries) = contents.remove(&former)
        {
            contents.insert(now, entries);
        }
    }
    Ok(contents)
}

fn warn_of_newer(sim: &mut Sim, pack: Id, key: &Data) {
    let message = format!("`{key}` in storage is newer than this match, and so stays as it is");
    sim.report_once(vec![Diagnostic::warning(Code::StorageNotKept, message).in_pack(pack.as_str())]);
}

impl Sim {
    /// Each pack's `game.storage` as it is now. One that cannot be kept is reported, and left out.
    pub fn storage(&mut self) -> Storage {
        self.with_scripts(|scripts| scripts.storage())
    }
}
