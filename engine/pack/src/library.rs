//! Installing and removing packs.
//!
//! Nothing in the mods folder is ever written in place or deleted. A new pack is finished under a hidden name and then
//! renamed in; an old one is renamed out, to `.removed/ID/NUMBER/`. So a kill or a full disk leaves whole packs only.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::atomic::{FolderLock, sync_folder};
use crate::read::discover::children;
use crate::scan::item_of;
use crate::{Error, Pack, Scanner, Sources, is_valid_id, read_packs, write_zip};

const REMOVED: &str = ".removed";
const STAGING: &str = ".starloom-install-";

/// A mods folder.
#[derive(Clone, Debug)]
pub struct Library {
    mods: PathBuf,
}

/// A pack that was installed.
#[derive(Clone, Debug)]
pub struct Installed {
    /// The pack, as it was read from its source.
    pub pack: Arc<Pack>,
    /// Its zip in the mods folder.
    pub path: PathBuf,
    /// The copies of its id that made way for it. [`Library::restore`] brings them back.
    pub replaced: Vec<Arc<Pack>>,
}

/// A zip or folder that was taken out of the mods folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Removed {
    /// The pack's id.
    pub id: String,
    /// Where it is kept.
    pub path: PathBuf,
}

impl Library {
    /// The folder need not exist yet.
    pub fn new(mods: impl Into<PathBuf>) -> Self {
        Self { mods: mods.into() }
    }

    /// Installs the packs in a zip or folder, in place of other copies of their ids. If it fails, nothing has changed.
    pub fn install(&self, source: &Path) -> Result<Vec<Installed>, Error> {
        self.install_packs(&read_packs(source), false)
    }

    /// Installs packs that [`read_packs`] gave. With `keep_others`, other versions stay, to be chosen by a pin.
    pub fn install_packs(&self, packs: &[Arc<Pack>], keep_others: bool) -> Result<Vec<Installed>, Error> {
        check_installable(packs)?;
        let _lock = FolderLock::take(&self.mods, STAGING);
        let present = self.present();
        let replaces =
            |new: &Pack, old: &Pack| new.id() == old.id() && (!keep_others || new.version() == old.version());
        let old = self.places(&present, |old| packs.iter().any(|new| replaces(new, old)))?;

        let cannot_write = Error::io("write to", &self.mods);
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.mods).map_err(&cannot_write)?;
        let bundle = staging.path().join("packs");
        fs::create_dir(&bundle).map_err(&cannot_write)?;
        let name = |pack: &Pack| format!("{}.zip", pack.id());
        for pack in packs {
            let zip = fs::File::create(bundle.join(name(pack))).map_err(&cannot_write)?;
            write_zip(pack.files(), &zip).and_then(|()| zip.sync_all()).map_err(&cannot_write)?;
        }
        // Several packs go in as one folder of zips, so that one rename brings all of them or none.
        let (staged, wanted) = match packs {
            [pack] => (bundle.join(name(pack)), name(pack)),
            _ => (bundle, format!("{}_and_others", packs[0].id())),
        };
        let place = self.exchange(&staged, &wanted, &old).map_err(&cannot_write)?;
        let installed = packs.iter().map(|pack| Installed {
            pack: pack.clone(),
            path: if packs.len() == 1 { place.clone() } else { place.join(name(pack)) },
            replaced: present.iter().filter(|old| replaces(pack, old)).cloned().collect(),
        });
        Ok(installed.collect())
    }

    /// Makes the folder `name` with `fill`, which is given a hidden place to work in. A running game sees all of it at
    /// once, and a failure leaves nothing.
    pub fn create(&self, name: &str, fill: impl FnOnce(&Path) -> Result<(), Error>) -> Result<PathBuf, Error> {
        let (_lock, folder) = (FolderLock::take(&self.mods, STAGING), self.mods.join(name));
        if folder.symlink_metadata().is_ok() {
            return Err(Error::new(format!("{} already exists", folder.display()))
                .with_help("choose another id, or move it away"));
        }
        let cannot_write = Error::io("write to", &self.mods);
        let staging = tempfile::Builder::new().prefix(STAGING).tempdir_in(&self.mods).map_err(&cannot_write)?;
        let draft = staging.path().join("pack");
        fill(&draft)?;
        fs::rename(draft, &folder).map_err(&cannot_write)?;
        Ok(folder)
    }

    /// Takes every copy of `id` out of the mods folder. [`restore`](Self::restore) undoes it.
    pub fn remove(&self, id: &str) -> Result<Vec<Removed>, Error> {
        let _lock = self.mods.exists().then(|| FolderLock::take(&self.mods, STAGING));
        let present = self.present();
        let places = self.places(&present, |pack| pack.id() == id)?;
        if places.is_empty() {
            let error = Error::new(format!("there is no pack `{id}` in {}", self.mods.display()));
            return Err(error.suggesting(id, present.iter().map(|pack| pack.id())));
        }
        let mut moves = Moves::default();
        let removed = self.retire(&places, &mut moves).map_err(Error::io("remove a pack from", &self.mods))?;
        moves.keep(&self.mods);
        Ok(removed)
    }

    /// Brings back the copies of `id` that were last removed or replaced, and returns their paths. A copy that is
    /// installed now is removed in turn, so that restoring twice changes nothing.
    pub fn restore(&self, id: &str) -> Result<Vec<PathBuf>, Error> {
        let _lock = self.mods.exists().then(|| FolderLock::take(&self.mods, STAGING));
        let Some((_, items)) = self.shelves(id).into_iter().rfind(|(_, items)| !items.is_empty()) else {
            let error = Error::new(format!("no pack `{id}` has been removed from {}", self.mods.display()));
            return Err(error.suggesting(id, self.removed().into_iter().map(|removed| removed.id)));
        };
        let current = self.places(&self.present(), |pack| pack.id() == id)?;
        let cannot_restore = Error::io("restore a pack to", &self.mods);
        let (mut moves, mut restored) = (Moves::default(), Vec::new());
        self.retire(&current, &mut moves).map_err(&cannot_restore)?;
        for item in &items {
            let place = vacant(&self.mods, &item.file_name().unwrap_or_default().to_string_lossy());
            moves.rename(item, &place).map_err(&cannot_restore)?;
            restored.push(place);
        }
        moves.keep(&self.mods);
        // This tidies away only the folders that are now empty.
        items[0].ancestors().skip(1).take(3).for_each(|folder| drop(fs::remove_dir(folder)));
        Ok(restored)
    }

    /// Everything that can be restored, by id and then oldest first.
    pub fn removed(&self) -> Vec<Removed> {
        let folders = fs::read_dir(self.mods.join(REMOVED)).into_iter().flatten().flatten();
        let mut ids: Vec<_> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
        ids.sort();
        let of_one = |id: String| {
            self.shelves(&id).into_iter().flat_map(|(_, items)| items).map(move |path| Removed { id: id.clone(), path })
        };
        ids.into_iter().flat_map(of_one).collect()
    }

    fn present(&self) -> Vec<Arc<Pack>> {
        Scanner::new(Sources { mods: Some(self.mods.clone()), ..Sources::default() }).scan().packs
    }

    /// The zips and folders to move so that the `leaving` packs are gone, and no others.
    fn places(&self, present: &[Arc<Pack>], leaving: impl Fn(&Pack) -> bool) -> Result<Vec<Removed>, Error> {
        let own_place = |pack: &Pack| pack.origin().folder().unwrap_or_else(|| pack.origin().path.clone());
        let stayer_in = |place: &Path| present.iter().find(|pack| !leaving(pack) && own_place(pack).starts_with(place));
        let mut places: Vec<Removed> = Vec::new();
        for pack in present.iter().filter(|pack| leaving(pack)) {
            // Wrapper folders go along, unless they hold other packs too.
            let own = own_place(pack);
            let path = item_of(&self.mods, &own).filter(|item| stayer_in(item).is_none()).unwrap_or(own);
            if let Some(other) = stayer_in(&path) {
                let (id, other, path) = (pack.id(), other.id(), path.display());
                return Err(Error::new(format!("`{id}` is in one zip with `{other}`, {path}"))
                    .with_help(format!("disable it instead, or split that zip first with `starloom install {path}`")));
            }
            if places.iter().all(|earlier| earlier.path != path) {
                places.push(Removed { id: pack.id().into(), path });
            }
        }
        Ok(places)
    }

    /// Renames `staged` into the mods folder as `name` or the like, and retires `old`.
    fn exchange(&self, staged: &Path, name: &str, old: &[Removed]) -> io::Result<PathBuf> {
        let mut moves = Moves::default();
        let is_plain_file = |path: &Path| fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file());
        let place = match old {
            // The usual update is one rename over the old zip, so there is no moment with both versions or neither.
            [only] if is_plain_file(&only.path) && staged.is_file() => {
                let spare = staged.with_extension("old");
                fs::hard_link(&only.path, &spare)
                    .or_else(|_| fs::copy(&only.path, &spare).and_then(|_| fs::File::open(&spare)?.sync_all()))?;
                moves.rename(&spare, &self.new_shelf(&only.id)?.join(only.path.file_name().unwrap_or_default()))?;
                fs::rename(staged, &only.path)?;
                only.path.clone()
            }
            _ => {
                let place = vacant(&self.mods, name);
                moves.rename(staged, &place)?;
                self.retire(old, &mut moves)?;
                place
            }
        };
        moves.keep(&self.mods);
        Ok(place)
    }

    fn retire(&self, places: &[Removed], moves: &mut Moves) -> io::Result<Vec<Removed>> {
        let (mut shelves, mut removed) = (std::collections::BTreeMap::new(), Vec::new());
        for Removed { id, path } in places {
            if !shelves.contains_key(id) {
                shelves.insert(id, self.new_shelf(id)?);
            }
            let kept = vacant(&shelves[id], &path.file_name().unwrap_or_default().to_string_lossy());
            moves.rename(path, &kept)?;
            removed.push(Removed { id: id.clone(), path: kept });
        }
        Ok(removed)
    }

    /// The folder of everything removed under `id`, which for a broken pack is a label that could be anything.
    fn cupboard(&self, id: &str) -> PathBuf {
        let name = if is_valid_id(id) { id.into() } else { crate::suggest_id(id) };
        self.mods.join(REMOVED).join(name)
    }

    /// What each removal of `id` took, by rising number.
    fn shelves(&self, id: &str) -> Vec<(u64, Vec<PathBuf>)> {
        let paths = |folder: &Path| children(folder).into_iter().flatten().map(|(path, _)| path).collect::<Vec<_>>();
        let numbered = |shelf: PathBuf| Some((shelf.file_name()?.to_str()?.parse().ok()?, paths(&shelf)));
        let mut shelves: Vec<_> = paths(&self.cupboard(id)).into_iter().filter_map(numbered).collect();
        shelves.sort();
        shelves
    }

    fn new_shelf(&self, id: &str) -> io::Result<PathBuf> {
        let number = self.shelves(id).last().map_or(1, |(last, _)| last.saturating_add(1));
        let shelf = self.cupboard(id).join(number.to_string());
        fs::create_dir_all(&shelf).map(|()| shelf)
    }
}

fn check_installable(packs: &[Arc<Pack>]) -> Result<(), Error> {
    let errors: Vec<_> =
        packs.iter().flat_map(|pack| pack.diagnostics()).filter(|problem| problem.is_error()).cloned().collect();
    if packs.is_empty() || !errors.is_empty() {
        return Err(Error::new("nothing was installed, because the pack is broken").because(errors));
    }
    let mut ids = std::collections::BTreeSet::new();
    match packs.iter().find(|pack| !ids.insert(pack.id())) {
        Some(twice) => Err(Error::new(format!(
            "nothing was installed, because there are two copies of `{}` to choose from",
            twice.id()
        ))
        .with_help("unzip them, and install the one that you want")),
        None => Ok(()),
    }
}

/// `folder/name`, with a number added if that is taken.
fn vacant(folder: &Path, name: &str) -> PathBuf {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{stem}-{number}{extension}")));
    names.map(|name| folder.join(name)).find(|path| fs::symlink_metadata(path).is_err()).unwrap_or_default()
}

/// Renames that are undone, unless they are kept.
#[derive(Default)]
struct Moves(Vec<(PathBuf, PathBuf)>);

impl Moves {
    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to).map(|()| self.0.push((from.into(), to.into())))
    }

    fn keep(mut self, folder: &Path) {
        self.0.clear();
        sync_folder(folder);
    }
}

impl Drop for Moves {
    fn drop(&mut self) {
        for (from, to) in self.0.iter().rev() {
            let _ = fs::rename(to, from);
        }
    }
}
