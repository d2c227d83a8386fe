//! What a reload has changed, at a cost that does not grow with what it has not.

use std::sync::Arc;

use starloom_content::KindView;
use starloom_kinds::Id;
use starloom_pack::Pack;

use crate::{Catalog, LoadedPack};

impl Catalog {
    /// The ids of the packs of `before` that may be gone from this catalog.
    pub fn packs_maybe_removed_since<'a>(&self, before: &'a Self) -> impl Iterator<Item = Id> + use<'a> {
        let packs = if self.build.pack_list_key() == before.build.pack_list_key() { &[] } else { before.packs() };
        packs.iter().map(|loaded| loaded.pack.id().into())
    }

    /// Whether it is another catalog than `before`, with the same packs, settings, definitions and assets.
    pub fn differs_only_in_scripts(&self, before: &Self) -> bool {
        fn other_files(pack: &Pack) -> impl Iterator<Item = (&str, starloom_pack::Hash)> {
            pack.game_files().filter(|file| !file.is_lua()).map(|file| (file.path(), file.hash()))
        }
        let is_same_pack = |(new, old): (&LoadedPack, &LoadedPack)| {
            Arc::ptr_eq(new, old) || (new.settings == old.settings && other_files(&new.pack).eq(other_files(&old.pack)))
        };
        // An edited generator may have written something else.
        let is_same_kind = |(new, old): (KindView, KindView)| {
            let definition = |kind: KindView, id| kind.get(id).map(|(_, definition)| Arc::as_ptr(definition));
            new.maybe_changed_in(old).is_some_and(|mut ids| ids.all(|id| definition(new, id) == definition(old, id)))
        };
        !std::ptr::eq(self, before)
            && self.build.pack_list_key() == before.build.pack_list_key()
            && self.packs().iter().zip(before.packs()).all(is_same_pack)
            && self.build.kinds().zip(before.build.kinds()).all(is_same_kind)
    }
}
