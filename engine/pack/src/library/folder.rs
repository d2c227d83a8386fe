//! One mods folder, and what has been removed from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tempfile::TempDir;

use super::Removed;
use super::moves::{Moves, vacant};
use crate::atomic::{FolderLock, starting_with};
use crate::read::discover::children;
use crate::scan::item_of;
use crate::{Error, Pack, Scanner, Sources, is_valid_id, suggest_id};

const REMOVED: &str = ".removed";
const STAGING: &str = ".starloom-install-";

#[derive(Clone, Debug)]
pub(super) struct ModsFolder(pub(super) PathBuf);

impl ModsFolder {
    /// Makes the folder, waits for other programs to finish with it, and deletes what killed ones left.
    pub(super) fn lock(&self) -> FolderLock {
        let lock = FolderLock::take(&self.0);
        if lock.is_held() {
            starting_with(&self.0, STAGING).for_each(|abandoned| drop(fs::remove_dir_all(abandoned)));
        }
        lock
    }

    /// A hidden place to work in, for whoever holds the lock.
    pub(super) fn staging(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.0)
    }

    pub(super) fn scanner(&self) -> Scanner {
        Scanner::new(Sources { mods: Some(self.0.clone()), ..Sources::default() })
    }

    /// The zips and folders to move so that some packs are gone, and no others. `leaving` picks those, and gives the id
    /// by which each can be restored.
    pub(super) fn places<'a>(
        &self,
        present: &[Arc<Pack>],
        leaving: impl Fn(&Pack) -> Option<&'a str>,
    ) -> Result<Vec<Removed>, Error> {
        let own_place = |pack: &Pack| pack.origin().folder().unwrap_or_else(|| pack.origin().path.clone());
        let stayer_in =
            |place: &Path| present.iter().find(|pack| leaving(pack).is_none() && own_place(pack).starts_with(place));
        let mut places: Vec<Removed> = Vec::new();
        for (pack, id) in present.iter().filter_map(|pack| Some((pack, leaving(pack)?))) {
            // Wrapper folders go along, unless they hold other packs too.
            let own = own_place(pack);
            let path = item_of(&self.0, &own).filter(|item| stayer_in(item).is_none()).unwrap_or(own);
            if let Some(other) = stayer_in(&path) {
                let (id, other, path) = (pack.id(), other.id(), path.display());
                return Err(Error::new(format!("`{id}` is in one zip with `{other}`, {path}"))
                    .with_help(format!("disable it instead, or split that zip first with `starloom install {path}`")));
            }
            if places.iter().all(|earlier| earlier.path != path) {
                places.push(Removed { id: id.into(), path });
            }
        }
        Ok(places)
    }

    /// Renames `staged` into the mods folder as `name` or the like, and retires `old`.
    pub(super) fn exchange(&self, staged: &Path, name: &str, old: &[Removed], number: u64) -> io::Result<PathBuf> {
        let mut moves = Moves::default();
        let is_plain_file = |path: &Path| fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
        let place = match old {
            // The usual update is one rename over the old zip, so there is no moment with both versions or neither.
            [only] if is_plain_file(&only.path) && staged.is_file() => {
                let spare = staged.with_extension("old");
                fs::hard_link(&only.path, &spare)
                    .or_else(|_| fs::copy(&only.path, &spare).and_then(|_| fs::File::open(&spare)?.sync_all()))?;
                moves.rename(
                    &spare,
                    &self.new_removal(&only.id, number)?.join(only.path.file_name().unwrap_or_default()),
                )?;
                fs::rename(staged, &only.path)?;
                only.path.clone()
            }
            _ => {
                let place = vacant(&self.0, name);
                moves.rename(staged, &place)?;
                self.retire(old, number, &mut moves)?;
                place
            }
        };
        moves.keep();
        Ok(place)
    }

    /// Moves `places` out of the way, as the removal that has this `number`.
    pub(super) fn retire(&self, places: &[Removed], number: u64, moves: &mut Moves) -> io::Result<Vec<Removed>> {
        let mut removed = Vec::new();
        for Removed { id, path } in places {
            let kept = vacant(&self.new_removal(id, number)?, &path.file_name().unwrap_or_default().to_string_lossy());
            moves.rename(path, &kept)?;
            removed.push(Removed { id: id.clone(), path: kept });
        }
        Ok(removed)
    }

    /// The ids under which something has been removed.
    pub(super) fn removed_ids(&self) -> impl Iterator<Item = String> {
        let folders = fs::read_dir(self.0.join(REMOVED)).into_iter().flatten().flatten();
        folders.filter_map(|folder| folder.file_name().into_string().ok())
    }

    /// What each removal of `id` took, by its number.
    pub(super) fn removals(&self, id: &str) -> BTreeMap<u64, Vec<PathBuf>> {
        let paths = |folder: &Path| children(folder).into_iter().flatten().map(|(path, _)| path).collect::<Vec<_>>();
        let numbered = |folder: PathBuf| Some((folder.file_name()?.to_str()?.parse().ok()?, paths(&folder)));
        paths(&self.removed_under(id)).into_iter().filter_map(numbered).filter(|(_, items)| !items.is_empty()).collect()
    }

    /// The folder of everything removed under `id`, which for a broken pack is a label that could be anything.
    fn removed_under(&self, id: &str) -> PathBuf {
        self.0.join(REMOVED).join(if is_valid_id(id) { id.into() } else { suggest_id(id) })
    }

    fn new_removal(&self, id: &str, number: u64) -> io::Result<PathBuf> {
        let folder = self.removed_under(id).join(number.to_string());
        fs::create_dir_all(&folder).map(|()| folder)
    }
}
