//! Warns of an action that no key would work, or that one key would work along with another.

use std::collections::{BTreeMap, BTreeSet};

use starloom_kinds::{DEFAULT_BINDINGS, Id, Kind, MOUSE_CODES, Mode, Rule, key_codes};
use starloom_pack::{Code, Diagnostic};

use super::faults::{Faults, MAX_BLAMED};
use crate::{Catalog, DeclaredAction};

pub(super) fn check(catalog: &Catalog, faults: &mut Faults) {
    for (id, rule) in catalog.all::<Rule>() {
        if let Some(name) = rule.actions_from.as_ref().filter(|name| catalog.kind_named_by(id, name).is_none()) {
            let error = Diagnostic::error(Code::UnknownKind, format!("there is no kind `{name}`"));
            faults.blame(Rule::NAME, id, vec![(vec!["actions_from"], error.suggesting(name, catalog.kinds()))]);
        }
    }
    // A rule is met once for each mode that it runs in.
    let mut warned = BTreeSet::new();
    for (id, mode) in catalog.all::<Mode>() {
        let (mut taken, mut count) = (BTreeMap::new(), 0);
        for it in catalog.actions(id) {
            let button = it.action.gamepad.map(|button| format!("{button:?}"));
            for (field, input) in [("key", it.action.key_code().map(String::from)), ("gamepad", button)] {
                let first = input.map_or(it, |input| *taken.entry((field, input)).or_insert(it));
                let Some(warning) = fault(it, first, field, (id, mode)) else { continue };
                if count < MAX_BLAMED && warned.insert((it.kind, it.owner, it.name, field)) {
                    count += 1;
                    let other = if (first.kind, first.owner) == (it.kind, it.owner) { first.name } else { it.name };
                    let paths: [&[&str]; 2] = [&["actions", other, field], &["actions", it.name, field]];
                    match it.asker {
                        Some((kind, asker)) => faults.warn(kind, asker, &[&["key"]], &warning),
                        None => faults.warn(it.kind, it.owner, &paths, &warning),
                    }
                }
            }
        }
    }
}

/// What is wrong with the `key` or the `gamepad` of an action, where `first` is the first in the mode to have the same.
fn fault(it: DeclaredAction, first: DeclaredAction, field: &str, (id, mode): (Id, &Mode)) -> Option<Diagnostic> {
    let key = &it.action.key;
    let input = if field == "key" { format!("the key `{key}`") } else { "one gamepad button".to_owned() };
    if first.name != it.name {
        let whose = if first.owner == it.owner { String::new() } else { format!(" of `{}`", first.owner) };
        let message = format!("{}{whose} and {} are both on {input}", subject(first), subject(it));
        return Some(Diagnostic::warning(Code::SharedKey, message).with_help("give one another key"));
    }
    let job = match (field, it.action.key_code()) {
        ("key", None) => return if key.is_empty() { None } else { Some(unknown_key(&subject(it), key)) },
        ("key", Some("Escape")) => "the menu",
        ("key", Some("F1")) => "the inspector",
        ("key", code) => own_use(mode, DEFAULT_BINDINGS.iter().find(|own| own.1 == code)?.0)?,
        _ => {
            let button = it.action.gamepad?;
            own_use(mode, DEFAULT_BINDINGS.iter().find(|own| own.2 == Some(button))?.0)?
        }
    };
    let on = if field == "key" { format!("`{key}`") } else { "a gamepad button".to_owned() };
    let place = if it.kind == Mode::NAME { String::new() } else { format!(" in `{id}`") };
    let message = format!("{} is on {on}, which the game itself uses for {job}{place}", subject(it));
    let help = match it.asker {
        Some(_) => "a press does both, until the player rebinds one; give it another key, or list its `modes`",
        None => "a press does both, until the player rebinds one; give the action another key",
    };
    Some(Diagnostic::warning(Code::SharedKey, message).with_help(help))
}

/// What the pack has written to get the action.
fn subject(it: DeclaredAction) -> String {
    it.asker.map_or_else(|| format!("`actions.{}`", it.name), |(_, asker)| format!("`{asker}`"))
}

/// What the window does with one of its own controls in this mode. Digits, arrows and `reload` give way to an action.
fn own_use(mode: &Mode, control: &str) -> Option<&'static str> {
    let controls = &mode.controls;
    let moves_camera = controls.camera.has_fixed_angle() && controls.look;
    let in_world = match control {
        "forward" | "left" | "backward" | "right" | "faster" | "slower" if controls.r#move || moves_camera => {
            Some("moving")
        }
        "descend" if controls.r#move => Some("moving"),
        "jump" if controls.jump => Some("moving"),
        "grapple" if controls.grapple => Some("weapons and vehicles"),
        "interact" if controls.board || controls.switch_weapon => Some("weapons and vehicles"),
        "next-weapon" | "previous-weapon" if controls.switch_weapon => Some("weapons and vehicles"),
        "fire" if controls.fire => Some("firing"),
        "secondary" if controls.secondary => Some("firing"),
        _ => None,
    };
    Some(match control {
        _ if in_world.is_some() && !mode.on_maps => in_world?,
        "palette" if mode.palette => "the palette",
        "maps" if mode.galaxy.is_some() && !mode.on_maps && controls.maps => "the maps",
        "freeze" if !mode.speeds.is_empty() => "pausing",
        "hints" => "the hints",
        "pointer" => "freeing the pointer",
        "quick-save" | "quick-load" if controls.quick_save => "quick saves",
        _ => return None,
    })
}

fn unknown_key(subject: &str, key: &str) -> Diagnostic {
    let names = key_codes().iter().map(String::as_str).chain(MOUSE_CODES);
    // Every short name is near to every other.
    let names = names.take(if key.len() > 2 { usize::MAX } else { 0 });
    Diagnostic::warning(Code::UnknownKey, format!("{subject} is on `{key}`, which is no key"))
        .with_help("write a letter, a digit, or a name such as `F2`, `Space`, `ArrowUp` or `MouseRight`")
        .suggesting(key, names)
}
