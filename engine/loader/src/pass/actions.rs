//! Warns of a mode's action that no key would work, or that one key would work along with another.

use std::collections::BTreeMap;

use starloom_kinds::{Action, Kind, Mode, key_codes};
use starloom_pack::{Code, Diagnostic};

use super::faults::{Faults, MAX_BLAMED};
use crate::Catalog;

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for (id, mode) in catalog.all::<Mode>() {
        let mut taken = BTreeMap::new();
        let fault = |(name, action): (_, &Action)| {
            let key = &action.key;
            match action.key_code().map(|code| *taken.entry(code).or_insert(name)) {
                None if key.is_empty() => None,
                None => Some((name, name, unknown_key(name, key))),
                Some(first) if first == name => {
                    let job = own_use(mode, action.key_code()?)?;
                    let message = format!("`actions.{name}` is on `{key}`, which the game itself uses for {job}");
                    let help = "a press does both, until the player rebinds one; give the action another key";
                    Some((name, name, Diagnostic::warning(Code::SharedKey, message).with_help(help)))
                }
                Some(first) => {
                    let message = format!("`actions.{first}` and `actions.{name}` are both on the key `{key}`");
                    Some((first, name, Diagnostic::warning(Code::SharedKey, message).with_help("give one another key")))
                }
            }
        };
        let actions = mode.actions.iter().map(|(name, action)| (name.as_str(), action));
        for (first, name, warning) in actions.filter_map(fault).take(MAX_BLAMED) {
            faults.warn(Mode::NAME, id, &[&["actions", first, "key"], &["actions", name, "key"]], &warning);
        }
    }
}

/// What the window does with a key in this mode, by default. Digits and arrows give way to an action.
fn own_use(mode: &Mode, code: &str) -> Option<&'static str> {
    Some(match code {
        "KeyW" | "KeyA" | "KeyS" | "KeyD" | "Space" | "ShiftLeft" | "KeyC" | "KeyZ" if !mode.on_maps => "moving",
        "KeyQ" | "KeyE" | "KeyX" if !mode.on_maps => "weapons and vehicles",
        "Tab" if mode.palette => "the palette",
        "KeyM" if mode.galaxy.is_some() && !mode.on_maps => "the maps",
        "KeyP" if !mode.speeds.is_empty() => "pausing",
        "KeyH" => "the hints",
        "ControlLeft" => "freeing the pointer",
        "Escape" => "the menu",
        "F1" => "the inspector",
        "F5" | "F9" => "quick saves",
        _ => return None,
    })
}

fn unknown_key(name: &str, key: &str) -> Diagnostic {
    Diagnostic::warning(Code::UnknownKey, format!("`actions.{name}` is on `{key}`, which is no key"))
        .with_help("write a letter, a digit, or a name such as `F2`, `Space`, `ShiftLeft` or `ArrowUp`")
        .suggesting(key, key_codes().iter().filter(|_| key.len() > 2))
}
