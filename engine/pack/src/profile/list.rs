//! A mod list to send to a friend.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use semver::Version;
use serde::{Deserialize, Serialize};

use super::format;
use crate::{Error, Hash, Pack, Profile, SettingValue, choose, index_by_id};

/// The packs that someone plays with, in load order, with their versions, hashes and settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModList {
    format: i64,
    packs: Vec<Listed>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    id: String,
    version: Version,
    hash: Hash,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    settings: BTreeMap<String, SettingValue>,
}

/// A way in which the installed packs are not those of a [`ModList`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "difference", rename_all = "lowercase")]
pub enum Difference {
    /// A listed pack is not installed.
    Missing {
        /// The pack.
        id: String,
        /// The version in the list.
        wanted: Version,
    },
    /// Another version is installed.
    Version {
        /// The pack.
        id: String,
        /// The version in the list.
        wanted: Version,
        /// The version that will be used.
        installed: Version,
    },
    /// The version is the same, but the files are not.
    Contents {
        /// The pack.
        id: String,
    },
    /// An installed pack is not in the list, and so is disabled.
    Unlisted {
        /// The pack.
        id: String,
    },
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { id, wanted } => write!(out, "`{}` {wanted} is missing", crate::printable(id)),
            Self::Version { id, wanted, installed } => {
                write!(out, "`{id}` differs: the list has {wanted}, and you have {installed}")
            }
            Self::Contents { id } => {
                write!(out, "`{id}` differs: it has the listed version, but other contents (hash)")
            }
            Self::Unlisted { id } => write!(out, "`{}` is not in the list, so it is disabled", crate::printable(id)),
        }
    }
}

impl ModList {
    /// Lists `packs`, which are in load order, with the settings that `profile` chooses for them.
    pub fn of(packs: &[Arc<Pack>], profile: &Profile) -> Self {
        let listed = packs.iter().filter(|pack| pack.is_identified()).map(|pack| Listed {
            id: pack.id().into(),
            version: pack.version().clone(),
            hash: pack.hash(),
            settings: profile.choices_for(pack.manifest()),
        });
        Self { format: format::FORMAT, packs: listed.collect() }
    }

    /// The listed ids, in load order.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.packs.iter().map(|listed| listed.id.as_str())
    }

    /// Reads a list's file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        format::read(path, "mod list", "make one with `starloom profile export FILE`")
    }

    /// Writes the list as TOML, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        format::write(path, self)
    }

    /// The profile that comes nearest to this list with the `installed` packs (every copy), and what still differs.
    pub fn to_profile(&self, installed: &[Arc<Pack>]) -> (Profile, Vec<Difference>) {
        let mut profile = Profile::default();
        profile.set_order(self.ids());
        let pinned = self.packs.iter().map(|listed| (listed.id.clone(), listed.version.clone())).collect();
        let usual = choose(installed, &profile).chosen;
        let nearest = choose(installed, &Profile { pinned, ..Profile::default() }).chosen;
        let (usual_by_id, nearest_by_id) = (index_by_id(&usual), index_by_id(&nearest));
        let mut unlisted: BTreeSet<_> = nearest.iter().map(|pack| pack.id()).collect();
        let mut differences = Vec::new();
        for Listed { id, version, hash, settings } in self.packs.iter().cloned() {
            if !settings.is_empty() {
                profile.settings.insert(id.clone(), settings);
            }
            let Some(pack) = nearest_by_id.get(id.as_str()).map(|&index| &nearest[index]) else {
                differences.push(Difference::Missing { id, wanted: version });
                continue;
            };
            unlisted.remove(pack.id());
            // A pin is kept only where it changes something: otherwise it would hold back the next update.
            if usual_by_id.get(id.as_str()).is_some_and(|&index| usual[index].version() != pack.version()) {
                profile.pinned.insert(id.clone(), version.clone());
            }
            if *pack.version() != version {
                differences.push(Difference::Version { id, wanted: version, installed: pack.version().clone() });
            } else if !pack.has_hash(hash) {
                differences.push(Difference::Contents { id });
            }
        }
        profile.disabled = unlisted.into_iter().map(Into::into).collect();
        differences.extend(profile.disabled.iter().map(|id| Difference::Unlisted { id: id.clone() }));
        (profile, differences)
    }
}
