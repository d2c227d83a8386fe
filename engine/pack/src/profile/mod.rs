//! What a player has chosen.

mod format;
mod list;
mod store;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

pub use list::{Difference, ModList};
pub use store::Profiles;

use crate::{Code, Diagnostic, Manifest, SettingKind, SettingValue};

/// A player's choices. It names only departures from the defaults, so a pack newly dropped in is enabled, and the
/// choices for a pack that has gone apply again when it returns. What was chosen under a pack's former id, or a
/// setting's former key, holds until the player chooses again.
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
    pub fn is_enabled(&self, pack: &Manifest) -> bool {
        !pack.ids().any(|id| self.disabled.contains(id))
    }

    /// Switches one pack on or off, and says whether that changed anything.
    pub fn set_enabled(&mut self, pack: &Manifest, is_on: bool) -> bool {
        let was_on = self.is_enabled(pack);
        if is_on {
            pack.ids().for_each(|id| _ = self.disabled.remove(id));
        } else {
            self.disabled.insert(pack.id.clone());
        }
        was_on != is_on
    }

    /// The pack's priority.
    pub fn priority_of(&self, pack: &Manifest) -> i32 {
        pack.ids().find_map(|id| self.priority.get(id)).copied().unwrap_or(0)
    }

    /// Sets the pack's priority.
    pub fn set_priority(&mut self, pack: &Manifest, priority: i32) {
        self.priority.retain(|id, _| !pack.is_called(id));
        if priority != 0 {
            self.priority.insert(pack.id.clone(), priority);
        }
    }

    /// The version that the pack is pinned at.
    pub fn pin_of(&self, pack: &Manifest) -> Option<&Version> {
        pack.ids().find_map(|id| self.pinned.get(id))
    }

    /// Pins the pack, or without a version unpins it.
    pub fn set_pin(&mut self, pack: &Manifest, version: Option<Version>) {
        self.pinned.retain(|id, _| !pack.is_called(id));
        self.pinned.extend(version.map(|version| (pack.id.clone(), version)));
    }

    /// Sets priorities that put these packs in this order, as far as dependencies allow, and before any newcomer.
    pub fn set_order<'a>(&mut self, ids: impl DoubleEndedIterator<Item = &'a str>) {
        self.priority = ids.rev().zip(1..).map(|(id, from_end): (_, i32)| (id.to_owned(), -from_end)).collect();
    }

    /// Chooses a value for one of a pack's settings.
    pub fn set(&mut self, pack: &str, setting: &str, value: SettingValue) {
        self.settings.entry(pack.into()).or_default().insert(setting.into(), value);
    }

    /// Takes one of a pack's settings, or all of them, back to the default.
    pub fn reset(&mut self, pack: &Manifest, setting: Option<&str>) {
        let formerly = setting.and_then(|key| pack.settings.get(key)).map_or(&[][..], |setting| &setting.formerly);
        for (_, chosen) in self.settings.iter_mut().filter(|(id, _)| pack.is_called(id)) {
            chosen.retain(|key, _| setting.is_some_and(|setting| key != setting && !formerly.contains(key)));
        }
        self.settings.retain(|_, chosen| !chosen.is_empty());
    }

    /// What the player has chosen for a pack's settings, with what a former id or key holds carried over.
    fn choices_for(&self, pack: &Manifest) -> BTreeMap<String, SettingValue> {
        let mut choices = BTreeMap::new();
        for mut chosen in pack.ids().filter_map(|id| self.settings.get(id)).cloned() {
            for (key, setting) in &pack.settings {
                if let Some(value) = setting.formerly.iter().find_map(|old| chosen.get(old)).cloned() {
                    chosen.entry(key.clone()).or_insert(value);
                }
            }
            chosen.append(&mut choices);
            choices = chosen;
        }
        choices
    }

    /// The value in force for each of a pack's settings. A choice that an update has outlawed gives way to the nearest
    /// bound, or else to the default, with a warning.
    pub fn settings_of(&self, manifest: &Manifest) -> (BTreeMap<String, SettingValue>, Vec<Diagnostic>) {
        let (mut values, mut warnings) = (BTreeMap::new(), Vec::new());
        let choices = self.choices_for(manifest);
        for (name, setting) in &manifest.settings {
            let chosen = choices.get(name).unwrap_or(&setting.default);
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
                warnings.push(
                    manifest.blame(Diagnostic::warning(Code::StaleSetting, message).with_help(help), &setting.span),
                );
            }
            values.insert(name.clone(), value);
        }
        (values, warnings)
    }
}
