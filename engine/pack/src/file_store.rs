//! Files by their hash, in the user's cache folder.

use std::fs;
use std::io::{self, Seek};
use std::path::PathBuf;

use crate::atomic::{delete_abandoned_drafts, new_draft};
use crate::{Error, File, Folders, Hash};

/// Keeps files of packs that may no longer be installed. A file is named by its hash alone, arrives by a rename, and is
/// checked when it is opened. So any number of programs may share the store, and any of it may be deleted at any time.
#[derive(Clone, Debug)]
pub struct FileStore {
    folder: PathBuf,
}

impl FileStore {
    /// The user's store. Its folder is made when first written to.
    pub fn new(folders: &Folders) -> Self {
        Self { folder: folders.cache.join("files") }
    }

    /// Adds a file, unless the store has it.
    pub fn add(&self, file: &File) -> Result<(), Error> {
        let path = self.path(file.hash());
        if fs::metadata(&path).is_ok_and(|kept| kept.len() == file.size()) {
            return Ok(());
        }
        // Nothing is synced: what a power cut damages fails its check.
        let write = || {
            let folder = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder)?;
            delete_abandoned_drafts(folder);
            let mut draft = new_draft(folder)?;
            io::copy(&mut file.stored.reader()?, &mut draft)?;
            draft.persist(&path)?;
            Ok(())
        };
        write().map_err(Error::io("write into", &self.folder))
    }

    /// The file with this hash. One that is damaged is deleted, so that it can be added again.
    pub fn open(&self, hash: Hash) -> Option<fs::File> {
        let path = self.path(hash);
        let mut file = fs::File::open(&path).ok()?;
        if Hash::from(blake3::Hasher::new().update_reader(&file).ok()?.finalize()) != hash {
            let _ = fs::remove_file(path);
            return None;
        }
        file.rewind().ok()?;
        Some(file)
    }

    /// The files are spread over 256 folders, to keep each small.
    fn path(&self, hash: Hash) -> PathBuf {
        let name = hash.to_string();
        self.folder.join(&name[..2]).join(name)
    }
}
