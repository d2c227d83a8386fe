//! Loads the catalogs of a log, one after another. The log may be a stranger's.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_bytes::ByteBuf;
use starloom_pack::{Code, Diagnostic, Error, FileFinder, FileList, Hash, Pack, Profile, listed};

use super::{Change, PackChange, PackLog};
use crate::loader::Loader;
use crate::{Catalog, Progress};

/// The catalogs of a [`PackLog`] that are yet to come.
pub struct PackLogReader {
    changes: std::vec::IntoIter<Change>,
    sources: BTreeMap<Hash, ByteBuf>,
    finder: FileFinder,
    order: Vec<String>,
    packs: FxHashMap<String, (FileList, Arc<Pack>)>,
    profile: Profile,
    loader: Loader,
    reported_absent: FxHashSet<Hash>,
}

impl PackLogReader {
    /// Starts before the first catalog. `finder` is asked for the files that `log` only names.
    pub fn new(log: PackLog, finder: FileFinder) -> Self {
        Self {
            changes: log.changes.into_iter(),
            sources: log.sources,
            loader: Loader::new(Progress::default(), Some(finder.store().clone())),
            finder,
            order: Vec::new(),
            packs: FxHashMap::default(),
            profile: Profile::default(),
            reported_absent: FxHashSet::default(),
        }
    }

    /// The next catalog, with exactly the recorded packs, order and settings, or else an error. The warnings name the
    /// assets that it has to do without.
    pub fn load_next(&mut self) -> Result<(Arc<Catalog>, Vec<Diagnostic>), Error> {
        let change = self.changes.next().ok_or_else(|| damaged("it lacks the packs of a reload"))?;
        change.order.apply(&mut self.order).ok_or_else(|| damaged("its load order is broken"))?;
        let mut warnings = Vec::new();
        for (id, change) in change.packs {
            let pack = self.apply(id, change);
            warnings.extend(self.check_absent(&pack)?);
        }
        let mut seen = FxHashSet::default();
        let mut packs = Vec::new();
        for id in &self.order {
            let (Some((_, pack)), true) = (self.packs.get(id), seen.insert(id)) else {
                return Err(damaged("its load order is broken"));
            };
            if pack.id() != id {
                return Err(not_loaded(&[id]).because(pack.diagnostics().iter().cloned()));
            }
            packs.push(pack.clone());
        }
        self.profile.set_order(self.order.iter().map(String::as_str));
        let outcome = self.loader.load(&packs, &self.profile);
        self.loader.commit(&outcome.pass);
        if !outcome.failed.is_empty() {
            let failed: Vec<_> = outcome.failed.iter().map(|pack| pack.id()).collect();
            return Err(not_loaded(&failed).because(outcome.diagnostics.into_iter().filter(Diagnostic::is_error)));
        }
        let catalog = outcome.pass.catalog.clone();
        let recorded = self.order.iter().map(|id| (id.as_str(), self.profile.settings.get(id)));
        if !catalog.packs().iter().map(|loaded| (loaded.pack.id(), Some(&loaded.settings))).eq(recorded) {
            return Err(damaged("its packs do not allow its load order or its settings"));
        }
        Ok((catalog, warnings))
    }

    fn apply(&mut self, id: String, change: PackChange) -> Arc<Pack> {
        let mut files = self.packs.remove(&id).map(|(files, _)| files).unwrap_or_default();
        for (path, file) in change.files {
            match file {
                Some(file) => files.insert(path, file),
                None => files.remove(&path),
            };
        }
        let pack = self.finder.pack(&id, &files, &|hash| self.sources.get(&hash).map(|bytes| bytes.as_slice()));
        self.profile.settings.insert(id.clone(), change.settings);
        self.packs.insert(id, (files, pack.clone()));
        pack
    }

    /// A match is the same without the assets that the log only names, but not without a source.
    fn check_absent(&mut self, pack: &Pack) -> Result<Option<Diagnostic>, Error> {
        let absent = || pack.game_files().filter(|file| file.is_absent());
        let (id, version) = (pack.id(), pack.version());
        if let Some(source) = absent().find(|file| file.is_source()) {
            return Err(damaged(&format!("it lacks `{}` of `{id}` {version}", source.path())));
        }
        let new: Vec<_> = absent().filter(|file| !self.reported_absent.contains(&file.hash())).collect();
        if new.is_empty() {
            return Ok(None);
        }
        self.reported_absent.extend(new.iter().map(|file| file.hash()));
        let paths = listed(new.iter().map(|file| file.path()));
        let message =
            format!("the replay plays without {paths} of `{id}` {version}: not installed, and not in the cache");
        let help = "these do not decide the match; to have them, install that version of the pack";
        Ok(Some(Diagnostic::warning(Code::MissingAsset, message).with_help(help).in_pack(id)))
    }
}

fn damaged(why: &str) -> Error {
    Error::new(format!("the replay is damaged: {why}")).with_help("use another copy of it")
}

fn not_loaded(ids: &[impl AsRef<str>]) -> Error {
    Error::new(format!("this Starloom cannot load {} as recorded in the replay", listed(ids)))
        .with_help("use the Starloom that recorded it, or add --diff to play it with today's packs")
}
