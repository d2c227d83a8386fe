//! Writing files so that a kill or a full disk loses nothing.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

/// Replaces `path` with `bytes`, making its folder if need be. Whatever happens, `path` holds either all of the old
/// contents or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |file| file.write_all(bytes))
}

/// Like [`write_atomically`], for contents too large to hold in memory.
pub fn write_atomically_with(path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device, such as /dev/stdout, is written to and not replaced.
        return write(&mut fs::File::options().write(true).open(path)?);
    }
    // Renaming over a link would replace the link, and not the file that it stands for.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| fs::File::create_new(path))?;
    write(draft.as_file_mut())?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    sync_folder(folder);
    Ok(())
}

/// How the name of an unfinished file starts. The dot hides it from scans.
pub(crate) const DRAFT: &str = ".starloom-draft-";

/// Makes a rename in `folder` outlast a power cut, on the systems that can.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Keeps other Starloom programs from changing a folder, on the systems that can lock one.
pub(crate) struct FolderLock {
    _held: Option<fs::File>,
}

impl FolderLock {
    /// Makes the folder and waits for it. Whatever in it then starts with `unfinished` was left by a killed program,
    /// and is deleted.
    pub(crate) fn take(folder: &Path, unfinished: &str) -> Self {
        let held =
            fs::create_dir_all(folder).and_then(|()| fs::File::open(folder)).ok().filter(|file| file.lock().is_ok());
        for entry in held.iter().flat_map(|_| fs::read_dir(folder)).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(unfinished) {
                let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
            }
        }
        Self { _held: held }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write_atomically(&path, b"old").unwrap();
        let failed =
            write_atomically_with(&path, |file| file.write_all(b"ne").and(Err(io::ErrorKind::StorageFull.into())));
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path().join("new")).unwrap().count(), 1);
    }
}
