//! What a reload has changed, at a cost that does not grow with what it has not.

use std::sync::Arc;

use starloom_content::KindView;
use starloom_kinds::{Behavior, Character, Id, Kind, Mode, Planet, Rule, Vehicle, Weapon};
use starloom_pack::Pack;

use crate::{Catalog, LoadedPack};

impl Catalog {
    /// The ids of the packs of `before` that may be gone from this catalog.
    pub fn packs_maybe_removed_since<'a>(&self, before: &'a Self) -> impl Iterator<Item = Id> + use<'a> {
        let packs = if self.build.pack_list_key() == before.build.pack_list_key() { &[] } else { before.packs() };
        packs.iter().map(|loaded| loaded.pack.id().into())
    }

    /// Whether every id, of a pack or a definition, means what it did in `before`.
    pub fn has_same_ids(&self, before: &Self) -> bool {
        self.build.pack_list_key() == before.build.pack_list_key()
            && self.build.kinds().count() == before.build.kinds().count()
            && self.build.kinds().zip(before.build.kinds()).all(|(new, old)| new.has_same_ids(old))
    }

    /// Decodes each edited definition that a match was using, so that the match's thread need not.
    pub(crate) fn decode_edits(&self, before: &Self) {
        fn decode<K: Kind>(catalog: &Catalog, before: &Catalog) {
            let Some((new, old)) = catalog.kind(K::NAME).zip(before.kind(K::NAME)) else { return };
            for (_, now, _) in new.edited_since(old).into_iter().flatten().filter(|(_, _, was)| was.is_decoded()) {
                now.decoded::<K>(new.schema());
            }
        }
        let kinds = [
            decode::<Character>,
            decode::<Vehicle>,
            decode::<Weapon>,
            decode::<Planet>,
            decode::<Behavior>,
            decode::<Mode>,
            decode::<Rule>,
        ];
        kinds.into_iter().for_each(|decode| decode(self, before));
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
        let is_same_kind =
            |(new, old): (KindView, KindView)| new.edited_since(old).is_some_and(|mut all| all.next().is_none());
        !std::ptr::eq(self, before)
            && self.build.pack_list_key() == before.build.pack_list_key()
            && self.packs().iter().zip(before.packs()).all(is_same_pack)
            && self.build.kinds().zip(before.build.kinds()).all(is_same_kind)
    }
}
