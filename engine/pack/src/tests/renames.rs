//! Packs and settings that have `formerly`.

use super::order::described;
use super::*;
use crate::{Difference, ModList, Profile, SettingValue, Version, choose, dependants, order};

fn renamed_from(old: &str, id: &str, version: &str) -> Arc<Pack> {
    let setting = "[settings.power]\ntype = \"number\"\nformerly = [\"might\"]";
    Pack::from_files([("pack.toml", format!("{}formerly = [\"{old}\"]\n{setting}", manifest(id, version)))])
}

#[test]
fn other_packs_find_it_by_its_former_id() {
    let others = ["a old=2", "b ?old ?new", "c !old"].map(described);
    let packs = [&others[..], &[renamed_from("old", "new", "2")]].concat();
    let order = order(&packs, &Profile::default(), |_| false);
    let loaded: Vec<_> = order.loaded.iter().map(|placed| (placed.pack.id(), &placed.dependencies[..])).collect();
    assert_eq!(loaded, [("new", &[][..]), ("a", &[0]), ("b", &[0])]);
    assert_eq!((order.diagnostics[0].code.as_str(), dependants(&["new"], &packs)), ("incompatible", vec!["a".into()]));
}

#[test]
fn the_players_choices_hold_until_they_choose_again() {
    let (pack, mut profile) = (renamed_from("old", "new", "2"), Profile::default());
    let new = pack.manifest();
    profile.set("old", "might", SettingValue::Number(3.0));
    profile.disabled.insert("old".into());
    profile.priority.insert("old".into(), 7);
    profile.pinned.insert("old".into(), Version::new(1, 0, 0));
    assert_eq!((profile.is_enabled(new), profile.priority_of(new)), (false, 7));
    assert_eq!(profile.pin_of(new), Some(&Version::new(1, 0, 0)));
    assert_eq!(profile.settings_of(new).0["power"], SettingValue::Number(3.0));
    profile.set("new", "power", SettingValue::Number(4.0));
    assert_eq!(profile.settings_of(new).0["power"], SettingValue::Number(4.0));

    profile.switch(&["new"], true, std::slice::from_ref(&pack));
    profile.set_priority(new, 0);
    profile.set_pin(new, None);
    profile.reset(new, Some("power"));
    assert_eq!(profile, Profile::default());
}

#[test]
fn the_old_and_the_new_are_copies_of_one_pack() {
    let chosen = |packs: &[Arc<Pack>], profile: &Profile| summary(&choose(packs, profile).chosen);
    let mut packs = vec![Pack::from_files(files("a", "9")), renamed_from("a", "b", "2"), renamed_from("b", "c", "3")];
    assert_eq!(chosen(&packs, &Profile::default()), "c@3");
    assert!(choose(&packs, &Profile::default()).diagnostics[1].message.contains("`b` is its former id"));
    let pinned = Profile { pinned: [("b".into(), Version::new(2, 0, 0))].into(), ..Profile::default() };
    assert_eq!(chosen(&packs, &pinned), "b@2");
    packs.push(renamed_from("c", "a", "10"));
    assert_eq!(chosen(&packs, &Profile::default()), "a@10");
}

#[test]
fn a_pin_is_proposed_only_where_it_can_tell_the_copies_apart() {
    let proposes_pin = |version| {
        let packs = [Pack::from_files(files("a", "1")), renamed_from("a", "b", version)];
        choose(&packs, &Profile::default()).diagnostics[0].help.as_ref().unwrap().contains("starloom pin")
    };
    assert_eq!((proposes_pin("2"), proposes_pin("1")), (true, false));
}

#[test]
fn a_built_in_pack_is_not_taken_over() {
    let mut built_in = Arc::into_inner(Pack::from_files(files("core", "1"))).unwrap();
    built_in.origin.role = crate::Role::BuiltIn;
    let choice = choose(&[Arc::new(built_in), renamed_from("core", "m", "2")], &Profile::default());
    assert_eq!((summary(&choice.chosen).as_str(), choice.diagnostics[0].code.as_str()), ("core@1 m@2", "former-id"));
    let (core, fork, mut profile) = (choice.chosen[0].manifest(), choice.chosen[1].manifest(), Profile::default());
    profile.set_enabled(core, false);
    profile.set_priority(core, 5);
    assert_eq!((profile.is_enabled(fork), profile.priority_of(fork)), (true, 0));
    profile.set_enabled(fork, true);
    profile.set_priority(fork, 0);
    assert_eq!((profile.is_enabled(core), profile.priority_of(core)), (false, 5));
}

#[test]
fn a_mod_list_from_before_the_rename_finds_it() {
    let list = ModList::of(&[described("old")], &Profile::default());
    let (profile, differences) = list.to_profile(&[renamed_from("old", "new", "2")]);
    assert!(profile.disabled.is_empty() && matches!(differences[..], [Difference::Version { .. }]));
}
