//! The packs that are there, for commands that need their manifests and not their definitions.

use std::sync::Arc;

use starloom_pack::{Error, FileStore, Order, Pack, Profile, Scanner, choose, order, printable};

use crate::Context;

/// Every pack, as one profile sees them.
pub struct Installed {
    /// Every copy of every id.
    pub all: Vec<Arc<Pack>>,
    /// The copy in use of each id.
    pub chosen: Vec<Arc<Pack>>,
    /// The profile in use.
    pub profile: Profile,
    /// For loading them.
    pub store: Option<FileStore>,
}

impl Installed {
    /// Reads the packs and the profile.
    pub fn read(context: &Context) -> Result<Self, Error> {
        let profile = context.profile()?;
        let sources = context.sources();
        Ok(Self { store: sources.store.clone(), ..Self::new(Scanner::new(sources).scan().packs, profile) })
    }

    /// `all`, as `profile` sees them.
    pub fn new(all: Vec<Arc<Pack>>, profile: Profile) -> Self {
        Self { chosen: choose(&all, &profile).chosen, all, profile, store: None }
    }

    /// The pack in use that has this id, or once had.
    pub fn get(&self, id: &str) -> Result<&Arc<Pack>, Error> {
        let renamed = || self.chosen.iter().find(|pack| pack.manifest().is_called(id));
        // A pin may keep a copy from before the pack had this id.
        let pinned =
            || self.copies(id).find_map(|new| self.chosen.iter().find(|old| new.manifest().is_called(old.id())));
        self.chosen.iter().find(|pack| pack.id() == id).or_else(renamed).or_else(pinned).ok_or_else(|| {
            let error = Error::new(format!("there is no pack `{id}`")).with_help("`starloom list` shows the ids");
            // People know a pack by its name or its file, which need not be like its id.
            let is_meant =
                |pack: &&Arc<Pack>| pack.manifest().name.eq_ignore_ascii_case(id) || pack.origin().path.ends_with(id);
            match self.chosen.iter().find(is_meant) {
                Some(pack) => error.with_help(format!("did you mean `{}`?", pack.id())),
                None => error.suggesting(id, self.chosen.iter().map(|pack| pack.id())),
            }
        })
    }

    /// Every copy that has exactly this id.
    pub fn copies<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Arc<Pack>> {
        self.all.iter().filter(move |pack| pack.id() == id)
    }

    /// The load order, as far as manifests and files decide it.
    pub fn order(&self) -> Order {
        order(&self.chosen, &self.profile, Pack::has_errors)
    }

    /// The packs that are switched on: those that load in their order, then those that fail.
    pub fn enabled(&self) -> Vec<Arc<Pack>> {
        let Order { loaded, failed, .. } = self.order();
        loaded.into_iter().map(|placed| placed.pack).chain(failed).collect()
    }
}

/// Ids for a sentence: `a, b, c`.
pub fn listed(ids: &[impl AsRef<str>]) -> String {
    ids.iter().map(|id| printable(id.as_ref())).collect::<Vec<_>>().join(", ")
}
