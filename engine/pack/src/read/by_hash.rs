//! Makes packs again from lists of their files' hashes.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Container, Entry, Reading, assemble, contents, in_memory};
use crate::stored::Stored;
use crate::{File, FileStore, Hash, Pack};

/// Names the contents of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileId {
    /// Its [`File::hash`].
    pub hash: Hash,
    /// Its [`File::size`].
    pub size: u64,
}

/// Every file of a pack, by path.
pub type FileList = BTreeMap<String, FileId>;

/// Finds files by hash: in the installed packs, in what the caller holds, or else in the store.
pub struct FileFinder {
    installed: FxHashMap<String, Vec<Arc<Pack>>>,
    /// The installed files and those read since, so that none is read or held twice.
    known: FxHashMap<Hash, Arc<File>>,
    store: FileStore,
}

impl FileFinder {
    /// A finder that looks in the `installed` packs, whether or not they load, and in `store`.
    pub fn new(installed: &[Arc<Pack>], store: FileStore) -> Self {
        let mut finder = Self { installed: FxHashMap::default(), known: FxHashMap::default(), store };
        for pack in installed {
            finder.installed.entry(pack.id().into()).or_default().push(pack.clone());
            let whole = pack.files().iter().filter(|file| file.stored.is_kept() && file.problem.is_none());
            finder.known.extend(whole.map(|file| (file.hash(), file.clone())));
        }
        finder
    }

    /// The store that it looks in.
    pub fn store(&self) -> &FileStore {
        &self.store
    }

    /// The pack `id` with these `files`, under the rules and limits of any other. A file that is nowhere to be found
    /// is [absent](File::is_absent) in it.
    pub fn pack<'a>(&mut self, id: &str, files: &FileList, held: &dyn Fn(Hash) -> Option<&'a [u8]>) -> Arc<Pack> {
        let is_same = |pack: &&Arc<Pack>| {
            let listed = files.iter().map(|(path, id)| (path.as_str(), *id));
            !pack.has_errors() && pack.files().iter().map(|file| (file.path(), file.id())).eq(listed)
        };
        if let Some(pack) = self.installed.get(id).into_iter().flatten().find(is_same) {
            return pack.clone();
        }
        let (origin, listing) = in_memory(files.iter().map(|(path, id)| (path.as_str(), id.size)));
        let mut container = ByHash { finder: self, ids: files.values().copied().collect(), held };
        assemble(origin, listing, &mut container, &Reading::default())
    }
}

struct ByHash<'a, 'b> {
    finder: &'a mut FileFinder,
    ids: Vec<FileId>,
    held: &'a dyn Fn(Hash) -> Option<&'b [u8]>,
}

impl Container for ByHash<'_, '_> {
    fn open(&mut self, key: usize) -> io::Result<Box<dyn Read + '_>> {
        let hash = self.ids[key].hash;
        match (self.held)(hash) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => Ok(Box::new(self.finder.store.open(hash).ok_or(io::ErrorKind::NotFound)?)),
        }
    }

    fn read(&mut self, entry: &Entry, keep_all: bool) -> io::Result<Arc<File>> {
        let id = self.ids[entry.key];
        let with = |stored| Arc::new(File::new(entry.path.clone(), id.hash, id.size, stored, None));
        if let Some(known) = self.finder.known.get(&id.hash).filter(|known| known.id() == id) {
            return Ok(if known.path() == entry.path { known.clone() } else { with(known.stored.share()) });
        }
        let Ok(from) = self.open(entry.key) else { return Ok(with(Stored::Absent)) };
        let file = Arc::new(contents::read(entry, from, keep_all)?);
        if file.id() != id {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "it does not match its hash"));
        }
        self.finder.known.insert(id.hash, file.clone());
        Ok(file)
    }
}
