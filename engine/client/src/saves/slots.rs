//! The files in the saves folder, and what their names mean.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use starloom_kinds::Id;

const EXTENSION: &str = "save";
/// Each match has an autosave of its own, so that trying a new one does not cost the last. This many are kept.
const AUTOSAVES: usize = 5;

/// How a save came to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Quick,
    Auto,
    Kept,
}

impl Sort {
    /// What its files' names start with.
    pub fn word(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Auto => "auto",
            Self::Kept => "kept",
        }
    }
}

/// A file that may hold a save.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub path: PathBuf,
    pub sort: Sort,
    pub written: SystemTime,
}

/// Where a save goes. A mode has one quick save; `stamp` tells the other sorts apart.
pub fn path(folder: &Path, sort: Sort, mode: Id, stamp: u128) -> PathBuf {
    // The id may have come from a stranger's save.
    let mode = mode.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
    let stamp = if sort == Sort::Quick { String::new() } else { format!("-{stamp}") };
    folder.join(format!("{}-{}{stamp}.{EXTENSION}", sort.word(), &mode[..mode.floor_char_boundary(160)]))
}

/// Newest first.
pub fn list(folder: &Path) -> Vec<Slot> {
    let slot = |entry: std::fs::DirEntry| {
        let (path, name) = (entry.path(), entry.file_name());
        let first_word = name.to_str().and_then(|name| name.split('-').next());
        let sort = [Sort::Quick, Sort::Auto].into_iter().find(|sort| Some(sort.word()) == first_word);
        let written = path.metadata().ok().filter(|it| it.is_file())?.modified().ok()?;
        (path.extension()? == EXTENSION).then_some(Slot { sort: sort.unwrap_or(Sort::Kept), written, path })
    };
    let mut slots: Vec<_> = std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(slot).collect();
    slots.sort_by_key(|slot| (Reverse(slot.written), slot.path.clone()));
    slots
}

/// Deletes the oldest autosaves: only files that [`path`] could have named, and so none that a player has renamed.
pub fn prune(folder: &Path) {
    let is_stamped = |slot: &Slot| {
        let last_word = slot.path.file_stem().and_then(|stem| stem.to_str()?.rsplit('-').next());
        last_word.is_some_and(|word| word.len() >= 13 && word.parse::<u128>().is_ok())
    };
    for slot in list(folder).into_iter().filter(|slot| slot.sort == Sort::Auto && is_stamped(slot)).skip(AUTOSAVES) {
        // One that cannot be deleted only takes up room.
        _ = std::fs::remove_file(slot.path);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_mode_cannot_name_a_path() {
        let path = path(Path::new("saves"), Sort::Quick, "a:../../b".into(), 7);
        assert_eq!(path, Path::new("saves/quick-a-------b.save"));
    }

    #[test]
    fn only_old_autosaves_are_pruned() {
        let folder = tempfile::tempdir().unwrap();
        let ours = |sort, age: u128| path(folder.path(), sort, "t:m".into(), 1_700_000_000_000 - age);
        let mut files: Vec<_> = (0..7).map(|age| ours(Sort::Auto, age)).collect();
        files.extend([ours(Sort::Quick, 7), ours(Sort::Kept, 8), folder.path().join("auto-race-2.save")]);
        for (age, file) in files.iter().enumerate() {
            let written = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000 - 10 * age as u64);
            std::fs::File::create(file).unwrap().set_modified(written).unwrap();
        }
        prune(folder.path());
        files.drain(5..7);
        assert_eq!(list(folder.path()).into_iter().map(|slot| slot.path).collect::<Vec<_>>(), files);
    }
}
