//! What a reload has changed, at a cost that does not grow with what it has not.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;
use starloom_content::{Build, KindView};
use starloom_kinds::{Behavior, Character, Id, Kind, Mode, Planet, Rule, Vehicle, Weapon};
use starloom_pack::File;

use crate::Catalog;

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

    /// Where it is another catalog than `before` with the same ids and assets, the kinds that have been edited.
    pub fn kinds_edited_since(&self, before: &Self) -> Option<Vec<&'static str>> {
        if std::ptr::eq(self, before) || self.assets_key != before.assets_key || !self.has_same_ids(before) {
            return None;
        }
        let is_edited =
            |&(new, old): &(KindView, KindView)| new.edited_since(old).into_iter().flatten().next().is_some();
        let edited = self.build.kinds().zip(before.build.kinds()).filter(is_edited);
        Some(edited.map(|(kind, _)| kind.schema().name.as_str()).collect())
    }
}

/// A number that changes with the list of packs, and with each of their files that `counts`.
pub(super) fn files_key(build: &Build, counts: impl Fn(&File) -> bool) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    build.pack_list_key().hash(&mut hasher);
    for (place, input) in build.inputs().iter().enumerate() {
        let files = input.pack.files().iter().filter(|file| counts(file));
        files.for_each(|file| (place, file.path(), file.hash()).hash(&mut hasher));
    }
    hasher.finish()
}
