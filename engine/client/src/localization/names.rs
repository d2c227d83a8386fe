//! The names of definitions, packs, teams, controls and keys.

use bevy::prelude::GamepadButton;
use starloom_kinds::{Id, Kind, Mode};
use starloom_pack::Manifest;
use starloom_protocol::PackDifference;

use super::{KEY_PREFIX, Localization};
use crate::input::{Binding, Bindings, Control};
use crate::settings::Key;

impl Localization {
    /// A definition's name.
    pub fn name(&self, kind: &str, id: Id) -> String {
        self.catalog.name(kind, id, &self.language)
    }

    /// A definition's description.
    pub fn description(&self, kind: &str, id: Id) -> String {
        self.catalog.description(kind, id, &self.language)
    }

    /// The packs' message `key`, or else what is `written` in TOML.
    pub fn or_written(&self, key: &str, written: &str) -> String {
        self.of_packs(key, &[]).unwrap_or_else(|| written.into())
    }

    pub fn pack_name(&self, manifest: &Manifest) -> String {
        self.or_written(&format!("pack-{}", manifest.id), &manifest.name)
    }

    /// The name of a mode's team, choice or action, as in `mode-PACK-NAME-team-red`.
    pub fn of_mode(&self, mode: Id, part: &str, word: &str, written: &str) -> String {
        self.of_part((Mode::NAME, mode), part, word, written)
    }

    fn of_part(&self, (kind, id): (&str, Id), part: &str, word: &str, written: &str) -> String {
        let key = format!("{kind}-{}-{part}-{word}", id.replace(':', "-"));
        self.or_written(&key, if written.is_empty() { word } else { written })
    }

    /// A team of the mode in play.
    pub fn team(&self, team: Id) -> String {
        self.listed_team(&team).unwrap_or_else(|| self.of_mode(self.mode.unwrap_or_default(), "team", &team, ""))
    }

    /// Like [`team`](Self::team), if the mode's `teams` has `word`.
    pub(super) fn listed_team(&self, word: &str) -> Option<String> {
        let mode = self.mode?;
        Some(self.of_mode(mode, "team", word, &self.catalog.get::<Mode>(mode)?.teams.get(word)?.name))
    }

    pub fn control(&self, binding: &Binding) -> String {
        let Control::Action(word) = &binding.control else { return self.get(&format!("control-{}", binding.name)) };
        let Some(declared) = self.catalog.actions(self.mode.unwrap_or_default()).find(|it| it.name == word) else {
            return word.clone();
        };
        self.of_part((declared.kind, declared.owner), "action", word, &declared.action.name)
    }

    /// What works a control, on the gamepad if that is in use and has it.
    fn input(&self, binding: &Binding, uses_gamepad: bool) -> Option<String> {
        match binding.button {
            Some(button) if uses_gamepad => Some(self.button(button)),
            None if uses_gamepad && Control::MOVES.contains(&binding.control) => {
                Some(self.get(&format!("stick-{}", binding.name)))
            }
            _ => binding.key.map(|key| self.key(key)),
        }
    }

    /// What works several controls that belong together, such as `W A S D`.
    pub fn inputs(&self, controls: &[Control], bindings: &Bindings, uses_gamepad: bool) -> Option<String> {
        let bound = || controls.iter().filter_map(|control| bindings.of(control));
        if uses_gamepad && bound().all(|binding| binding.button.is_none() && Control::MOVES.contains(&binding.control))
        {
            return Some(self.get("left-stick"));
        }
        let inputs: Vec<_> = bound().filter_map(|binding| self.input(binding, uses_gamepad)).collect();
        (!inputs.is_empty()).then(|| inputs.join(" "))
    }

    /// The variables that name every control's input, such as `key-jump` and `key-action-wave`.
    pub(super) fn key_variables(&self, bindings: &Bindings, uses_gamepad: bool) -> Vec<(String, String)> {
        let variable = |binding: &Binding| {
            let name = match &binding.control {
                Control::Action(word) => format!("action-{word}"),
                _ => binding.name.clone(),
            };
            (name, self.input(binding, uses_gamepad))
        };
        let moves = ("move".into(), self.inputs(&Control::MOVES, bindings, uses_gamepad));
        let all = bindings.iter().map(variable).chain([moves]);
        all.map(|(name, input)| (format!("{KEY_PREFIX}{name}"), input.unwrap_or_else(|| self.unbound()))).collect()
    }

    fn unbound(&self) -> String {
        format!("({})", self.get("unbound"))
    }

    /// What works an action.
    pub(super) fn action_key(&self, action: &str) -> String {
        let variable = format!("{KEY_PREFIX}action-{action}");
        self.keys.iter().find(|(name, _)| *name == variable).map_or_else(|| self.unbound(), |(_, key)| key.clone())
    }

    pub fn key(&self, key: Key) -> String {
        match key {
            Key::Board(key) => {
                self.key_labels.get(key).map_or_else(|| self.code("key", &format!("{key:?}")), String::from)
            }
            Key::Mouse(button) => self.code("mouse", &format!("{button:?}")),
        }
    }

    pub fn button(&self, button: GamepadButton) -> String {
        self.code("gamepad", &format!("{button:?}"))
    }

    /// Most keys need no message: `KeyW` is W, and `F5` is F5.
    fn code(&self, device: &str, code: &str) -> String {
        let plain = || code.trim_start_matches("Key").trim_start_matches("Digit").into();
        self.find(&format!("{device}-{code}"), &[]).unwrap_or_else(plain)
    }

    /// How the packs differ from those that a save was made with. Missing ones matter most, and new ones least.
    pub fn differences(&self, mut differences: Vec<PackDifference>) -> Vec<String> {
        differences.sort_by_key(|difference| (difference.now.is_some(), difference.saved.is_none()));
        differences.iter().map(|difference| self.difference(difference)).collect()
    }

    fn difference(&self, PackDifference { pack, saved, now }: &PackDifference) -> String {
        let key = match (saved, now) {
            (None, _) => "pack-added",
            (_, None) => "pack-missing",
            _ if saved == now => "pack-edited",
            _ => "pack-updated",
        };
        let version = |version: &Option<String>| version.clone().unwrap_or_default().into();
        self.with(key, &[("pack", pack.as_str().into()), ("saved", version(saved)), ("now", version(now))])
    }
}
