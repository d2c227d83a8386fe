//! Renames that can be taken back.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::atomic::sync_folder;

/// `folder/name`, with a number added if that is taken.
pub(super) fn vacant(folder: &Path, name: &str) -> PathBuf {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem}-{number}{extension}")));
    names.map(|name| folder.join(name)).find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default()
}

/// Renames that are undone, unless they are kept.
#[derive(Default)]
pub(super) struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    pub(super) fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).map(|()| self.0.push((from.into(), to.into())))
    }

    pub(super) fn keep(mut self) {
        for (from, to) in self.0.drain(..) {
            [from.parent(), to.parent()].into_iter().flatten().for_each(sync_folder);
        }
    }
}

impl Drop for Moves {
    fn drop(&mut self) {
        for (from, to) in self.0.iter().rev() {
            let _ = fs::rename(to, from);
        }
    }
}
