//! Tells the files that this installation wrote from all others. Only theirs have physics that is safe to read.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use rand::TryRng;
use rand::rngs::SysRng;

type Key = [u8; 32];

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Where no key can be kept, a run knows only the files that it has written itself.
static KEY: LazyLock<Option<Key>> = LazyLock::new(|| {
    let mut fresh = Key::default();
    SysRng.try_fill_bytes(&mut fresh).ok()?;
    Some(FOLDER.get().and_then(|folder| read_or_store(folder, fresh).ok()).unwrap_or(fresh))
});

/// Names the folder that holds this installation's key, so that a save goes on exactly in a later run too. Call it
/// before any save or replay is read or written.
pub fn keep_save_key_in(folder: PathBuf) {
    _ = FOLDER.set(folder);
}

fn read_or_store(folder: &Path, fresh: Key) -> io::Result<Key> {
    let path = folder.join("saves.key");
    if !path.exists() {
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&fresh)?;
        draft.as_file().sync_all()?;
        // Of two runs that start together, the first to get here decides.
        _ = draft.persist_noclobber(&path);
    }
    Key::try_from(std::fs::read(path)?).map_err(|_| io::ErrorKind::InvalidData.into())
}

pub fn sign(bytes: &[u8]) -> [u8; 32] {
    KEY.map(|key| blake3::keyed_hash(&key, bytes).into()).unwrap_or_default()
}

pub fn is_ours(bytes: &[u8], signature: &[u8; 32]) -> bool {
    KEY.is_some_and(|key| blake3::keyed_hash(&key, bytes) == *signature)
}
