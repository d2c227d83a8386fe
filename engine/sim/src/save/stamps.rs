//! Which packs a match was played with, and how today's differ.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use starloom_loader::Catalog;
use starloom_pack::Hash;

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

/// A pack that has been added, removed, updated or edited since.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PackDifference {
    /// Its id.
    pub pack: String,
    /// Its version then, if it was there.
    pub saved: Option<String>,
    /// Its version now, if it is there.
    pub now: Option<String>,
}

impl fmt::Display for PackDifference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let pack = &self.pack;
        match (&self.saved, &self.now) {
            (Some(saved), Some(now)) if saved == now => write!(out, "{pack} {now} has been edited"),
            (Some(saved), Some(now)) => write!(out, "{pack} was {saved} and is now {now}"),
            (Some(saved), None) => write!(out, "{pack} {saved} is missing; its data is kept for its return"),
            (None, now) => write!(out, "{pack} {} is new", now.as_deref().unwrap_or_default()),
        }
    }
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
