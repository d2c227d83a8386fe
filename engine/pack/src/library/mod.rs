//! Installing and removing packs.
//!
//! Nothing in a mods folder is ever written in place or deleted. A new pack is finished under a hidden name and then
//! renamed in; an old one is renamed out, to `.removed/ID/NUMBER/`. So a kill or a full disk leaves whole packs only.

mod folder;
mod moves;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::atomic::FolderLock;
use crate::{Changes, Error, Pack, listed, read_packs, write_zip};
use folder::ModsFolder;
use moves::{Moves, vacant};

/// The mods folders.
#[derive(Clone, Debug)]
pub struct Library {
    mods: ModsFolder,
    local: Option<ModsFolder>,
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
    /// Installs go to `mods`, which need not exist yet. New packs are made in `local`, where there is one.
    pub fn new(mods: PathBuf, local: Option<PathBuf>) -> Self {
        Self { mods: ModsFolder(mods), local: local.map(ModsFolder) }
    }

    /// The folder that takes installs.
    pub fn install_folder(&self) -> &Path {
        &self.mods.0
    }

    /// Its folders, for a sentence.
    pub fn describe(&self) -> String {
        self.folders().map(|folder| folder.0.display().to_string()).collect::<Vec<_>>().join(" or ")
    }

    /// Installs packs that [`read_packs`] gave, in place of other copies of them. With `keep_others`, other versions
    /// stay, to be chosen by a pin. The packs of one download go in together or not at all.
    pub fn install(&self, packs: &[Arc<Pack>], keep_others: bool) -> Result<Vec<Installed>, Error> {
        let downloads = || packs.chunk_by(|a, b| a.origin().path == b.origin().path);
        downloads().try_for_each(check_installable)?;
        let _lock = self.mods.lock();
        let (mut scanner, mut changes, mut done) = (self.mods.scanner(), Changes::default(), Vec::<Installed>::new());
        for packs in downloads() {
            let installed =
                self.install_together(packs, &scanner.rescan(&changes).packs, keep_others).map_err(|error| {
                    let before = listed(done.iter().map(|installed| installed.pack.id()));
                    let message = format!("{error}; installed before that: {before}");
                    if done.is_empty() { error } else { Error { message, ..error } }
                })?;
            let replaced = installed.iter().flat_map(|it| &it.replaced).map(|old| &old.origin().path);
            changes.paths = installed.iter().map(|it| &it.path).chain(replaced).cloned().collect();
            done.extend(installed);
        }
        Ok(done)
    }

    fn install_together(
        &self,
        packs: &[Arc<Pack>],
        present: &[Arc<Pack>],
        keep_others: bool,
    ) -> Result<Vec<Installed>, Error> {
        let replaces = |new: &Pack, old: &Pack| {
            let is_copy = new.manifest().is_called(old.id()) || old.manifest().is_called(new.id());
            is_copy && (!keep_others || new.version() == old.version())
        };
        let old = self.mods.places(present, |old| Some(packs.iter().find(|new| replaces(new, old))?.id()))?;

        let cannot_write = Error::io("write to", &self.mods.0);
        let staging = self.mods.staging().map_err(&cannot_write)?;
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
        let number = old.iter().map(|old| self.next_number(&old.id)).max().unwrap_or(0);
        let place = self.mods.exchange(&staged, &wanted, &old, number).map_err(&cannot_write)?;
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
        let mods = self.local.as_ref().unwrap_or(&self.mods);
        let (_lock, folder) = (mods.lock(), mods.0.join(name));
        if folder.symlink_metadata().is_ok() {
            return Err(Error::new(format!("{} already exists", folder.display()))
                .with_help("choose another id, or move it away"));
        }
        let cannot_write = Error::io("write to", &mods.0);
        let staging = mods.staging().map_err(&cannot_write)?;
        let draft = staging.path().join("pack");
        fill(&draft)?;
        fs::rename(draft, &folder).map_err(&cannot_write)?;
        Ok(folder)
    }

    /// Takes every copy of `id` out of the mods folders, those under its former ids too. [`restore`](Self::restore)
    /// undoes it.
    pub fn remove(&self, id: &str) -> Result<Vec<Removed>, Error> {
        let _locks = self.lock_all();
        let (number, mut moves, mut removed, mut ids) = (self.next_number(id), Moves::default(), vec![], vec![]);
        // Both are read before either changes, since one may have a link into the other.
        let folders: Vec<_> = self.folders().map(|mods| (mods, mods.scanner().scan().packs)).collect();
        let copies = folders.iter().flat_map(|(_, present)| present).filter(|pack| pack.id() == id);
        let leaving: BTreeSet<_> = copies.flat_map(|pack| pack.manifest().ids()).collect();
        for (mods, present) in &folders {
            let places = mods.places(present, |pack| leaving.contains(pack.id()).then_some(id))?;
            removed.extend(mods.retire(&places, number, &mut moves).map_err(Error::io("remove a pack from", &mods.0))?);
            ids.extend(present.iter().map(|pack| pack.id().to_owned()));
        }
        if removed.is_empty() {
            return Err(Error::new(format!("there is no pack `{id}` in {}", self.describe())).suggesting(id, ids));
        }
        moves.keep();
        Ok(removed)
    }

    /// Brings back the copies of `id` that were last removed or replaced, and returns their paths. A copy that has taken
    /// their place is removed in turn, so that restoring twice changes nothing.
    pub fn restore(&self, id: &str) -> Result<Vec<PathBuf>, Error> {
        let _locks = self.lock_all();
        let Some((last, id)) = self.last_removal_of(id) else {
            let error = Error::new(format!("no pack `{id}` has been removed from {}", self.describe()));
            return Err(error.suggesting(id, self.removed().into_iter().map(|removed| removed.id)));
        };
        let id = id.as_str();
        let (number, mut moves, mut restored, mut emptied) = (self.next_number(id), Moves::default(), vec![], vec![]);
        for mods in self.folders() {
            let Some(items) = mods.removals(id).remove(&last) else { continue };
            let returning: Vec<_> = items.iter().flat_map(|item| read_packs(item)).collect();
            let is_copy =
                |pack: &Pack| pack.id() == id || returning.iter().any(|it| it.manifest().is_called(pack.id()));
            let current = mods.places(&mods.scanner().scan().packs, |pack| is_copy(pack).then_some(id))?;
            let cannot_restore = Error::io("restore a pack to", &mods.0);
            mods.retire(&current, number, &mut moves).map_err(&cannot_restore)?;
            for item in &items {
                let place = vacant(&mods.0, &item.file_name().unwrap_or_default().to_string_lossy());
                moves.rename(item, &place).map_err(&cannot_restore)?;
                restored.push(place);
            }
            emptied.extend(items[0].ancestors().skip(1).take(3).map(Path::to_owned));
        }
        moves.keep();
        // This tidies away only the folders that are now empty.
        emptied.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        Ok(restored)
    }

    /// Everything that can be restored, by id and then oldest first.
    pub fn removed(&self) -> Vec<Removed> {
        self.all_removals().into_iter().map(|(id, _, path)| Removed { id, path }).collect()
    }

    /// The number of the pack's last removal, and the id that it is filed under, which a rename may have made another.
    fn last_removal_of(&self, id: &str) -> Option<(u64, String)> {
        let own = self.last_number(id);
        let mut later: Vec<_> = self.all_removals().into_iter().filter(|&(_, number, _)| Some(number) > own).collect();
        later.sort_by_key(|&(_, number, _)| number);
        let renamed =
            later.into_iter().rfind(|(.., path)| read_packs(path).iter().any(|it| it.manifest().is_called(id)));
        renamed.map(|(id, number, _)| (number, id)).or(own.map(|number| (number, id.into())))
    }

    /// The id, the number and the path of each.
    fn all_removals(&self) -> BTreeSet<(String, u64, PathBuf)> {
        let mut all = BTreeSet::new();
        for mods in self.folders() {
            for id in mods.removed_ids() {
                for (number, items) in mods.removals(&id) {
                    all.extend(items.into_iter().map(|path| (id.clone(), number, path)));
                }
            }
        }
        all
    }

    fn folders(&self) -> impl Iterator<Item = &ModsFolder> {
        std::iter::once(&self.mods).chain(&self.local)
    }

    fn lock_all(&self) -> Vec<FolderLock> {
        self.folders().filter(|mods| mods.0.exists()).map(ModsFolder::lock).collect()
    }

    fn last_number(&self, id: &str) -> Option<u64> {
        self.folders().flat_map(|mods| mods.removals(id).into_keys()).max()
    }

    /// Removals are numbered by the clock, so that those of two folders can be put in order.
    fn next_number(&self, id: &str) -> u64 {
        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(1, |time| time.as_secs());
        self.last_number(id).map_or(now, |last| now.max(last.saturating_add(1)))
    }
}

fn check_installable(packs: &[Arc<Pack>]) -> Result<(), Error> {
    let errors: Vec<_> =
        packs.iter().flat_map(|pack| pack.diagnostics()).filter(|problem| problem.is_error()).cloned().collect();
    if !errors.is_empty() {
        return Err(Error::new("nothing was installed, because the pack is broken").because(errors));
    }
    let mut ids = BTreeSet::new();
    match packs.iter().find(|pack| !ids.insert(pack.id())) {
        Some(twice) => Err(Error::new(format!(
            "nothing was installed, because there are two copies of `{}` to choose from",
            twice.id()
        ))
        .with_help("unzip them, and install the one that you want")),
        None => Ok(()),
    }
}
