//! Files by their hash, in the user's cache folder.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashSet;

use crate::atomic::{delete_abandoned_drafts, new_draft};
use crate::{Error, File, Folders, Hash, real_path, write_atomically};

/// The most bytes that the store keeps, apart from the files that are pinned.
const MAX_BYTES: u64 = 2 << 30;
/// What the smallest file takes on disk.
const BLOCK: u64 = 4096;
/// The last use of a file is known to within this long, so that most reads write nothing.
const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Keeps files of packs that may no longer be installed, and results that were slow to work out from them. Each is named
/// by a hash, arrives by a rename, and is checked when it is opened. So any number of programs may share the store, and
/// any of it may be deleted at any time.
#[derive(Clone, Debug)]
pub struct FileStore {
    folder: PathBuf,
    max_bytes: u64,
}

impl FileStore {
    /// The user's store. Its folder is made when first written to.
    pub fn new(folders: &Folders) -> Self {
        Self { folder: folders.cache.join("files"), max_bytes: MAX_BYTES }
    }

    /// Adds a file, unless the store has it.
    pub fn add(&self, file: &File) -> Result<(), Error> {
        let path = self.path(file.hash());
        if open_noting_use(&path).and_then(|it| it.metadata()).is_ok_and(|it| it.len() == file.size()) {
            return Ok(());
        }
        file.stored.reader().and_then(|from| write(&path, from)).map_err(Error::io("write into", &self.folder))
    }

    /// The file with this hash. One that is damaged is deleted, so that it can be added again.
    pub fn open(&self, hash: Hash) -> Option<fs::File> {
        let path = self.path(hash);
        let mut file = open_noting_use(&path).ok()?;
        if Hash::from(blake3::Hasher::new().update_reader(&file).ok()?.finalize()) != hash {
            let _ = fs::remove_file(path);
            return None;
        }
        file.rewind().ok()?;
        Some(file)
    }

    /// What [`add_result`](Self::add_result) was given for `key`, unless that has been damaged or deleted.
    pub fn result(&self, key: Hash) -> Option<Vec<u8>> {
        let mut kept = Vec::new();
        open_noting_use(&self.path(key)).ok()?.read_to_end(&mut kept).ok()?;
        let (checksum, result) = kept.split_at_checked(size_of::<Hash>())?;
        if Hash::of_parts([key.as_ref(), result]).0 == checksum { Some(result.into()) } else { None }
    }

    /// Keeps a result under a `key` that covers all that it was worked out from. A failure only costs that work again.
    pub fn add_result(&self, key: Hash, result: &[u8]) {
        let checksum = Hash::of_parts([key.as_ref(), result]);
        let _ = write(&self.path(key), checksum.0.as_slice().chain(result));
    }

    /// Exempts these files from the size limit for as long as there is a file at `owner`, such as a replay.
    pub fn pin(&self, owner: &Path, files: impl Iterator<Item = Hash>) -> Result<(), Error> {
        let owner = real_path(owner).map_err(Error::io("find", owner))?.to_string_lossy().into_owned();
        let hashes: Vec<_> = files.map(|hash| hash.to_string()).collect();
        let path = self.folder.join("pins").join(Hash::of(owner.as_bytes()).to_string());
        write_atomically(&path, format!("{}\n{owner}", hashes.join(" ")).as_bytes())
            .map_err(Error::io("write into", &self.folder))
    }

    /// Deletes the files that have gone longest without use, until those that are not pinned are within the limit.
    pub fn trim(&self) {
        // Without knowing what is pinned, nothing is safe to delete.
        let Ok(pinned) = self.pinned() else { return };
        let entries = walkdir::WalkDir::new(&self.folder).min_depth(2).max_depth(2).into_iter();
        let entries = entries.flatten().filter(|entry| !entry.path().parent().is_some_and(|it| it.ends_with("pins")));
        let unpinned = |entry: walkdir::DirEntry| {
            Hash::from_hex(entry.file_name().to_str()?).filter(|hash| !pinned.contains(hash))?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len().max(BLOCK), entry.into_path()))
        };
        let mut files: Vec<_> = entries.filter_map(unpinned).collect();
        files.sort();
        let mut total = 0;
        for (_, size, path) in files.into_iter().rev() {
            total += size;
            if total > self.max_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Like [`trim`](Self::trim), but at most once a day, for callers that add little and often.
    pub fn trim_if_due(&self) {
        let marker = self.folder.join("trimmed");
        if !fs::metadata(&marker).is_ok_and(|metadata| is_recent(&metadata)) && fs::write(marker, "\n").is_ok() {
            self.trim();
        }
    }

    fn pinned(&self) -> io::Result<FxHashSet<Hash>> {
        let (mut pinned, folder) = (FxHashSet::default(), self.folder.join("pins"));
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(folder)? {
            let pin = fs::read_to_string(entry?.path())?;
            let (hashes, owner) = pin.split_once('\n').unwrap_or_default();
            // The pin itself stays, since its owner may be on a drive that comes back.
            if Path::new(owner).try_exists().unwrap_or(true) {
                pinned.extend(hashes.split(' ').filter_map(Hash::from_hex));
            }
        }
        Ok(pinned)
    }

    /// The files are spread over 256 folders, to keep each small.
    fn path(&self, hash: Hash) -> PathBuf {
        let name = hash.to_string();
        self.folder.join(&name[..2]).join(name)
    }
}

/// Nothing is synced: what a power cut damages fails its check.
fn write(path: &Path, mut from: impl Read) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    delete_abandoned_drafts(folder);
    let mut draft = new_draft(folder)?;
    io::copy(&mut from, &mut draft)?;
    draft.persist(path)?;
    Ok(())
}

fn is_recent(metadata: &fs::Metadata) -> bool {
    metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age < DAY))
}

/// Windows sets a time only through a file that is open for writing.
fn open_noting_use(path: &Path) -> io::Result<fs::File> {
    let file = fs::File::open(path)?;
    if !is_recent(&file.metadata()?) {
        let _ = fs::File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pack;

    #[test]
    fn past_the_limit_the_least_used_go_but_never_what_a_replay_needs() {
        let home = tempfile::tempdir().unwrap();
        let store = FileStore { max_bytes: 2 * BLOCK, ..FileStore::new(&Folders::under(home.path())) };
        let manifest = ("pack.toml", "format = 1\nid = 'm'\nversion = '1'");
        let pack = Pack::from_files(["a", "b", "c", "d"].map(|name| (name, name)).into_iter().chain([manifest]));
        let (files, replay) = (&pack.files()[..4], home.path().join("match.replay"));
        for (file, age) in files.iter().zip([9, 8, 7, 6]) {
            store.add(file).unwrap();
            let kept = fs::File::options().write(true).open(store.path(file.hash())).unwrap();
            kept.set_modified(SystemTime::now() - DAY * age).unwrap();
        }
        fs::write(&replay, "").unwrap();
        store.pin(&replay, [files[0].hash()].into_iter()).unwrap();
        store.open(files[1].hash()).unwrap();
        let left = || {
            store.trim();
            String::from_iter(files.iter().filter(|file| store.path(file.hash()).exists()).map(|file| file.path()))
        };
        assert_eq!(left(), "abd");
        fs::remove_file(replay).unwrap();
        assert_eq!(left(), "bd");
    }

    #[test]
    fn a_damaged_result_is_not_believed() {
        let home = tempfile::tempdir().unwrap();
        let (store, key) = (FileStore::new(&Folders::under(home.path())), Hash::of(b"key"));
        store.add_result(key, b"sound");
        assert_eq!(store.result(key).unwrap(), b"sound");
        let kept = fs::read(store.path(key)).unwrap();
        fs::write(store.path(key), &kept[..kept.len() - 1]).unwrap();
        assert_eq!(store.result(key), None);
    }
}
