//! What runs after each of a series of edits.

use std::sync::Arc;
use std::time::Duration;

use starloom_kinds::Weapon;
use starloom_pack::{Code, Profile, Scan, Sources};

use super::{check_values, failed, packs};
use crate::{Reload, Reloader, Session};

fn update(session: &mut Session, fixture: &[&str]) -> Reload {
    session.update(&Scan { packs: packs(&fixture.join("\n")), diagnostics: Vec::new() }, &Profile::default())
}

/// The packs that changed, and `code pack` for each error that holds one back.
#[track_caller]
fn check(session: &mut Session, fixture: &[&str], changed: &[&str], rejected: &[&str]) -> Reload {
    let reload = update(session, fixture);
    let errors: Vec<_> =
        reload.rejected.iter().map(|it| format!("{} {}", it.code, it.pack.as_deref().unwrap())).collect();
    assert_eq!(errors, rejected, "{:#?}", reload.rejected);
    assert_eq!(reload.changed, changed);
    assert_eq!(reload.is_new, !changed.is_empty());
    reload
}

fn started(fixture: &[&str]) -> Session {
    let mut session = Session::default();
    assert_eq!(update(&mut session, fixture).rejected, []);
    session
}

const GUN: &str = "== a\n[weapon.gun]\ndamage = 1";
const STRONG_GUN: &str = "== a\n[weapon.gun]\ndamage = 2";
const RENAMED_GUN: &str = "== a\n[weapon.rifle]";
const USER: &str = "== b: a\n[character.c]\nweapons = [\"a:gun\"]";

#[test]
fn a_broken_edit_waits_while_others_apply_and_the_next_good_save_ends_it() {
    let broken = "== a\n[weapon.gun]\ndamage = 2\noops = 1";
    let mut session = started(&[GUN, USER, "== c"]);
    let reload = check(&mut session, &[broken, USER, "== c"], &[], &["unknown-field a"]);
    assert!(reload.has_new_errors && reload.loaded.report("a").unwrap().is_held && failed(&reload.loaded).is_empty());
    let reload = check(&mut session, &[broken, USER, "== c\n[weapon.w]"], &["c"], &["unknown-field a"]);
    assert!(!reload.has_new_errors);
    check_values(&reload.loaded, &[("weapon a:gun damage", "1")]);
    check(&mut session, &[GUN, USER, "== c\n[weapon.w]"], &[], &[]);
    check(&mut session, &[STRONG_GUN, USER, "== c\n[weapon.w]"], &["a"], &[]);
}

#[test]
fn an_edit_that_would_fail_a_running_pack_waits_until_that_pack_is_fixed() {
    let mut session = started(&[GUN, USER, "== c"]);
    let reload =
        check(&mut session, &[RENAMED_GUN, USER, "== c\n[weapon.w]"], &["c"], &["held-back a", "missing-reference b"]);
    assert!(reload.rejected[0].message.contains("would fail `b`"));
    check(&mut session, &[RENAMED_GUN, &USER.replace("gun", "rifle"), "== c\n[weapon.w]"], &["a", "b"], &[]);
}

#[test]
fn an_edit_is_not_held_for_one_that_came_with_it() {
    let mut session = started(&[GUN, USER]);
    check(
        &mut session,
        &[RENAMED_GUN, &format!("{USER}\nhealth = 5")],
        &["b"],
        &["held-back a", "missing-reference b"],
    );
}

#[test]
fn an_edit_that_would_fail_a_stranger_is_held_too() {
    let patch = |id: &str, add: i32| format!("== {id}: a\n[patch.weapon.\"a:gun\"]\nadd.damage = {add}");
    let mut session = started(&[GUN, &patch("b", 0), &patch("c", -1)]);
    check(&mut session, &[GUN, &patch("b", -1), &patch("c", -1)], &[], &["held-back b", "invalid-result c"]);
}

#[test]
fn a_removal_goes_through_and_its_dependants_come_back_with_it() {
    let mut session = started(&[GUN, USER, "== c"]);
    check(&mut session, &[USER, "== c\n[weapon.w]"], &["a", "b", "c"], &["missing-dependency b"]);
    check(&mut session, &[GUN, USER, "== c\n[weapon.w]"], &["a", "b"], &[]);
}

#[test]
fn a_pack_that_was_broken_from_the_start_is_no_rejection_until_it_is_saved_again() {
    let mut session = started(&[GUN, "== b\n[oops.x]"]);
    check(&mut session, &[STRONG_GUN, "== b\n[oops.x]"], &["a"], &[]);
    check(&mut session, &[STRONG_GUN, "== b\n[oops.x]\n"], &[], &[]);
    check(&mut session, &[STRONG_GUN, "== b\n[oops.x]\n# still"], &[], &["unknown-kind b"]);
}

#[test]
fn only_a_definition_whose_value_changed_has_a_new_arc() {
    let mut session = Session::default();
    let before = update(
        &mut session,
        &["== a\n[weapon.parent]\n[weapon.heir]\nextends = \"parent\"\n[weapon.own]\nextends = \"parent\"\ndamage = 4"],
    );
    let after = update(
        &mut session,
        &[
            "== a\n[weapon.a]\n[weapon.own]\nextends = \"parent\"\ndamage = 4\n[weapon.heir]\nextends = \"parent\"\n[weapon.parent]\ndamage = 3",
        ],
    );
    let is_shared = |id: &str| {
        let [before, after] = [&before, &after].map(|reload| reload.loaded.catalog.get::<Weapon>(id.into()).unwrap());
        Arc::ptr_eq(before, after)
    };
    assert_eq!(["a:parent", "a:heir", "a:own"].map(is_shared), [false, false, true]);
}

#[test]
fn a_tree_is_tried_again_when_a_module_that_it_requires_changes() {
    let library = |body: &str| format!("== a\n-- scripts/lib/ai.lua\nreturn {{ {body} }}");
    let user = "== b: a\n[behavior.b]\nscript = \"scripts/b.lua\"\n-- scripts/b.lua\nreturn require(\"@a/ai\").idle()";
    let mut session = started(&[&library("idle = function() return bt.wait { seconds = 1 } end"), user]);
    let reload = update(&mut session, &[&library(""), user]);
    assert!(!reload.is_new && reload.rejected[0].code == Code::HeldBack, "{:#?}", reload.rejected);
}

#[test]
fn the_reloader_follows_files_and_profiles_and_frees_old_catalogs() {
    let folder = tempfile::tempdir().unwrap();
    let save = |fixture| {
        for (path, bytes) in &super::files(fixture)[0] {
            let path = folder.path().join("mods/a").join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            starloom_pack::write_atomically(&path, bytes).unwrap();
        }
    };
    save(GUN);
    let reloader =
        Reloader::start(Sources { mods: Some(folder.path().join("mods")), ..Sources::default() }, Profile::default());
    let next = || reloader.wait_for(Duration::from_secs(30)).unwrap().loaded;
    let first = Arc::downgrade(&next().catalog);
    assert_eq!(reloader.progress().fraction(), 1.0);
    save(STRONG_GUN);
    check_values(&next(), &[("weapon a:gun damage", "2")]);
    reloader.switch_profile(
        folder.path().join("other.toml"),
        Profile { disabled: ["a".into()].into(), ..Profile::default() },
    );
    assert!(next().catalog.packs().is_empty());
    reloader.rescan();
    assert!(next().catalog.packs().is_empty());
    assert!(first.upgrade().is_none());
}
