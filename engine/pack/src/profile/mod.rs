//! What a player has chosen.

mod format;
mod list;
mod store;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

pub use list::{Difference, ModList};
pub use store::Profiles;

use crate::{Diagnostic, Manifest, SettingKind, SettingValue};

/// A player's choices. It names only departures from the defaults, so a pack newly dropped in is enabled, and the
/// choices for a pack that has gone apply again when it returns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    /// The ids of the packs that are switched off.
    pub disabled: BTreeSet<String>,
    /// By pack id; 0 where absent. A higher priority loads later, and so has the last word in a conflict.
    pub priority: BTreeMap<String, i32>,
    /// By pack id, the version to use where there are several copies.
    pub pinned: BTreeMap<String, Version>,
    /// By pack id and then by setting.
    pub settings: BTreeMap<String, BTreeMap<String, SettingValue>>,
}

impl Profile {
    /// The name of the profile that a new player has.
    pub const DEFAULT: &str = "default";

    /// Whether the pack is switched on.
    pub fn is_enabled(&self, id: &str) -> bool {
        !self.disabled.contains(id)
    }

    /// The pack's priority.
    pub fn priority_of(&self, id: &str) -> i32 {
        self.priority.get(id).copied().unwrap_or(0)
    }

    /// Sets priorities that put these packs in this order, as far as dependencies allow, and before any newcomer.
    pub fn set_order<'a>(&mut self, ids: impl DoubleEndedIterator<Item = &'a str>) {
        self.priority = ids.rev().zip(1..).map(|(id, from_end): (_, i32)| (id.to_owned(), -from_end)).collect();
    }

    /// Chooses a value for one of a pack's settings.
    pub fn set(&mut self, pack: &str, setting: &str, value: SettingValue) {
        self.settings.entry(pack.into()).or_default().insert(setting.into(), value);
    }

    /// Takes one of a pack's settings back to its default.
    pub fn reset(&mut self, pack: &str, setting: &str) {
        self.settings.get_mut(pack).map(|chosen| chosen.remove(setting));
        self.settings.retain(|_, chosen| !chosen.is_empty());
    }

    /// The value in force for each of a pack's settings. A choice that an update has outlawed gives way to the nearest
    /// bound, or else to the default, with a warning.
    pub fn settings_of(&self, manifest: &Manifest) -> (BTreeMap<String, SettingValue>, Vec<Diagnostic>) {
        let (mut values, mut warnings) = (BTreeMap::new(), Vec::new());
        for (name, setting) in &manifest.settings {
            let chosen =
                self.settings.get(&manifest.id).and_then(|chosen| chosen.get(name)).unwrap_or(&setting.default);
            let value = match (&setting.kind, chosen) {
                (kind, chosen) if kind.allows(chosen) => chosen.clone(),
                (SettingKind::Number { min, max }, SettingValue::Number(number)) if number.is_finite() => {
                    SettingValue::Number(number.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX)))
                }
                _ => setting.default.clone(),
            };
            if value != *chosen {
                let message =
                    format!("your profile sets `{name}` to {chosen}, but it must be {}; using {value}", setting.kind);
                let help = format!("choose again with `starloom set {} {name} VALUE`", manifest.id);
                warnings
                    .push(manifest.blame(Diagnostic::warning("stale-setting", message).with_help(help), &setting.span));
            }
            values.insert(name.clone(), value);
        }
        (values, warnings)
    }
}
