//! Gives stored ids the form that definitions and packs have now, so that an old id never comes back out of the state.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use starloom_kinds::Id;
use starloom_loader::Catalog;

pub fn rename(catalog: &Catalog, kind: &str, id: &mut Id) {
    *id = catalog.current_id(kind, *id).unwrap_or(*id);
}

pub fn pack_now(catalog: &Catalog, pack: Id) -> Id {
    catalog.pack(&pack).filter(|loaded| pack != loaded.pack.id()).map_or(pack, |loaded| loaded.pack.id().into())
}

pub fn rename_packs<T>(catalog: &Catalog, by_pack: &mut BTreeMap<Id, T>) {
    *by_pack = std::mem::take(by_pack).into_iter().map(|(pack, value)| (pack_now(catalog, pack), value)).collect();
}

/// A script's choice of a definition, in place of the one that a mode or an entity's definition names.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Override {
    /// No script has chosen.
    #[default]
    Unset,
    Nothing,
    Id(Id),
}

impl Override {
    pub fn or(self, defined: Option<Id>) -> Option<Id> {
        match self {
            Self::Unset => defined,
            Self::Nothing => None,
            Self::Id(id) => Some(id),
        }
    }

    pub fn rename(&mut self, catalog: &Catalog, kind: &str) {
        if let Self::Id(id) = self {
            rename(catalog, kind, id);
        }
    }
}

impl From<Option<Id>> for Override {
    fn from(chosen: Option<Id>) -> Self {
        chosen.map_or(Self::Nothing, Self::Id)
    }
}
