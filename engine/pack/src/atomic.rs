//! Writing files so that a kill or a full disk loses nothing.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::Error;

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
    let path = real_path(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).map_err(|error| match folder.ancestors().find(|above| above.is_file()) {
        Some(file) => io::Error::new(error.kind(), format!("{} is a file, not a folder", file.display())),
        None => error,
    })?;
    delete_abandoned_drafts(folder);
    let mut draft = new_draft(folder)?;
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
const DRAFT: &str = ".starloom-draft-";

/// An unfinished file, which is deleted when dropped. It is locked for as long as its writer lives.
pub(crate) fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(DRAFT).make_in(folder, |path| {
        let file = fs::File::create_new(path)?;
        // Where files cannot be locked, no draft is ever taken for abandoned.
        let _ = file.lock();
        // Another program may have deleted it just before the lock. This error asks for another name.
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })
}

pub(crate) fn delete_abandoned_drafts(folder: &Path) {
    for draft in starting_with(folder, DRAFT).filter(|draft| draft.is_file()) {
        if let Ok(file) = fs::File::open(&draft)
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(draft);
        }
    }
}

/// What is in `folder` under a name that starts with `prefix`.
pub(crate) fn starting_with(folder: &Path, prefix: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix)).map(|entry| entry.path())
}

/// Checks, before any work is done for it, that [`write_atomically`] can write `path`, and would replace only a file
/// of the same sort. `sort` is such as "a save", and `is_same_sort` is given the start of the file that is there.
pub fn check_output(path: &Path, sort: &str, is_same_sort: impl FnOnce(&[u8]) -> bool) -> Result<(), Error> {
    let cannot_write = Error::io("write", path);
    let name = path.as_os_str().to_string_lossy();
    if path.is_dir() || path.file_name().is_none() || name.ends_with(std::path::is_separator) {
        return Err(Error::new(format!("cannot write {name}: that names a folder")).with_help("add a file's name"));
    }
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Ok(()),
        Ok(old) if old.permissions().readonly() => {
            return Err(Error::new(format!("cannot write {name}: it is read-only")));
        }
        Ok(_) => {
            let mut start = Vec::new();
            fs::File::open(path)
                .and_then(|file| file.take(64).read_to_end(&mut start))
                .map_err(Error::io("read", path))?;
            if !start.is_empty() && !is_same_sort(&start) {
                return Err(Error::new(format!("writing {name} would overwrite a file that is not {sort}"))
                    .with_help("choose another name, or delete that file first"));
            }
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(cannot_write(error)),
    }
    let real = real_path(path).map_err(&cannot_write)?;
    let folder = real.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&real);
    new_draft(folder).map(drop).map_err(cannot_write)
}

/// The file that writing to `path` replaces or makes. Renaming over a link would replace the link instead.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let in_real_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    Ok(fs::canonicalize(&path).ok().or_else(in_real_folder).unwrap_or(path))
}

/// Makes a rename in `folder` outlast a power cut, on the systems that can.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Keeps other Starloom programs from changing a folder, on the systems that can lock one.
pub struct FolderLock {
    held: Option<fs::File>,
}

impl FolderLock {
    /// Makes the folder and waits for it.
    pub fn take(folder: &Path) -> Self {
        let held =
            fs::create_dir_all(folder).and_then(|()| fs::File::open(folder)).ok().filter(|file| file.lock().is_ok());
        Self { held }
    }

    pub(crate) fn is_held(&self) -> bool {
        self.held.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_programs_draft_is_deleted_and_a_running_ones_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let (abandoned, in_use) = (folder.path().join(format!("{DRAFT}old")), new_draft(folder.path()).unwrap());
        fs::write(&abandoned, "half").unwrap();
        write_atomically(&folder.path().join("file"), b"new").unwrap();
        assert_eq!((abandoned.exists(), in_use.path().exists()), (false, true));
    }

    #[test]
    fn a_file_in_a_folders_place_is_named() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("saves"), "").unwrap();
        let error = write_atomically(&folder.path().join("saves/old/quick.save"), b"new").unwrap_err();
        assert!(error.to_string().ends_with("saves is a file, not a folder"), "{error}");
    }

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
