//! The packs that a match ran under, for a replay: a [`PackLog`] notes each catalog, and a [`PackLogReader`] loads
//! them again.

mod reader;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use starloom_pack::{Error, File, FileId, FileStore, Hash, Pack, SettingValue};

pub use reader::PackLogReader;

use crate::{Catalog, LoadedPack};

/// A series of catalogs, each as its change from the one before. It holds once each file that decides a match, and only
/// names the others.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PackLog {
    changes: Vec<Change>,
    sources: BTreeMap<Hash, ByteBuf>,
    #[serde(skip)]
    order: Vec<String>,
    /// The last version of every pack so far, even of one that has since gone.
    #[serde(skip)]
    latest: FxHashMap<String, LoadedPack>,
    /// The other files that the game reads.
    #[serde(skip)]
    assets: FxHashMap<Hash, Arc<File>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Change {
    order: Splice,
    /// By id.
    packs: BTreeMap<String, PackChange>,
}

/// In the load order, `removed` packs from `start` on give way to `inserted`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Splice {
    start: usize,
    removed: usize,
    inserted: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct PackChange {
    /// By path, the files that were added or edited, and `None` for those that were deleted.
    files: BTreeMap<String, Option<FileId>>,
    /// The value in force for each setting.
    settings: BTreeMap<String, SettingValue>,
}

impl PackLog {
    /// Notes the next catalog.
    pub fn add(&mut self, catalog: &Catalog) {
        let order: Vec<String> = catalog.packs().iter().map(|loaded| loaded.pack.id().into()).collect();
        let mut change = Change { order: Splice::between(&self.order, &order), packs: BTreeMap::new() };
        for (id, now) in order.iter().zip(catalog.packs()) {
            let before = self.latest.insert(id.clone(), now.clone());
            if before
                .as_ref()
                .is_none_or(|old| old.pack.revision() != now.pack.revision() || old.settings != now.settings)
            {
                let files = self.add_files(before.as_ref().map(|old| &*old.pack), &now.pack);
                change.packs.insert(id.clone(), PackChange { files, settings: now.settings.clone() });
            }
        }
        catalog.files_that_decide_a_match().into_iter().for_each(|file| self.hold(file));
        self.order = order;
        self.changes.push(change);
    }

    fn add_files(&mut self, before: Option<&Pack>, now: &Pack) -> BTreeMap<String, Option<FileId>> {
        let deleted = before.into_iter().flat_map(Pack::files).filter(|file| now.file(file.path()).is_none());
        let mut changed: BTreeMap<_, _> = deleted.map(|file| (file.path().to_owned(), None)).collect();
        for file in now.files() {
            if before.and_then(|pack| pack.file(file.path())).is_some_and(|old| old.id() == file.id()) {
                continue;
            }
            changed.insert(file.path().into(), Some(file.id()));
        }
        for file in now.game_files().filter(|file| !file.is_absent()) {
            if file.is_source() {
                self.hold(file);
            } else {
                self.assets.insert(file.hash(), file.clone());
            }
        }
        changed
    }

    fn hold(&mut self, file: &File) {
        if let Entry::Vacant(room) = self.sources.entry(file.hash())
            && let Ok(bytes) = file.bytes()
        {
            room.insert(bytes.to_vec().into());
        }
    }

    /// Puts into `store` the files that the log only names, for as long as there is a file at `replay`.
    pub fn store_assets(&self, store: &FileStore, replay: &Path) -> Result<(), Error> {
        let named = || self.assets.values().filter(|file| !self.sources.contains_key(&file.hash()));
        store.pin(replay, named().map(|file| file.hash()))?;
        named().try_for_each(|file| store.add(file))?;
        store.trim();
        Ok(())
    }
}

impl Splice {
    fn between(old: &[String], new: &[String]) -> Self {
        let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[start..], &new[start..]);
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        Self { start, removed: old.len() - same_end, inserted: new[..new.len() - same_end].into() }
    }

    /// `None` where it does not fit `order`.
    fn apply(self, order: &mut Vec<String>) -> Option<()> {
        let range = self.start..self.start.checked_add(self.removed)?;
        order.get(range.clone())?;
        order.splice(range, self.inserted);
        Some(())
    }
}
