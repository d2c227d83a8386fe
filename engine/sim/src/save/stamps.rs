//! Which packs a match was played with, and how today's differ.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use starloom_loader::Catalog;
use starloom_pack::Hash;
use starloom_protocol::PackDifference;

/// A pack as it was when a match was saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackStamp {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// The hash of its files.
    pub hash: Hash,
}

pub fn of(catalog: &Catalog) -> Vec<PackStamp> {
    let packs = catalog.packs().iter().map(|loaded| &loaded.pack);
    packs
        .map(|pack| PackStamp { id: pack.id().to_string(), version: pack.version().to_string(), hash: pack.hash() })
        .collect()
}

pub fn differences(saved: &[PackStamp], catalog: &Catalog) -> Vec<PackDifference> {
    let today = of(catalog);
    let mut both = BTreeMap::<&str, [Option<&PackStamp>; 2]>::new();
    for (side, stamps) in [saved, &today].into_iter().enumerate() {
        for stamp in stamps {
            let id = catalog.pack(&stamp.id).map_or(stamp.id.as_str(), |loaded| loaded.pack.id());
            both.entry(id).or_default()[side] = Some(stamp);
        }
    }
    let version = |stamp: Option<&PackStamp>| stamp.map(|stamp| stamp.version.clone());
    let is_same = |saved: &PackStamp| {
        catalog.pack(&saved.id).is_some_and(|now| now.pack.id() == saved.id && now.pack.has_hash(saved.hash))
    };
    let changed = both.into_iter().filter(|(_, [saved, _])| !saved.is_some_and(is_same));
    changed
        .map(|(id, [saved, now])| PackDifference { pack: id.to_owned(), saved: version(saved), now: version(now) })
        .collect()
}
