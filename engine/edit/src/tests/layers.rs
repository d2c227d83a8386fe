//! The finished value is the one that was asked for, whatever other layers do, or the designer hears why not.

use super::*;

const DAMAGE: &str = "weapon a:w damage";
const OWN: &str = "a/content/a.toml";
const EDITS: &str = "b/content/edits.toml";

/// Sets a value through `pack`, and expects it, and `file` to end with this text.
#[track_caller]
fn check(packs: &[(&str, &str)], pack: &str, address: &'static str, value: Json, (file, end): (&str, &str)) -> Bench {
    let mut bench = Bench::new(packs);
    bench.act(pack, address, Action::Set(value.clone())).unwrap();
    assert!(crate::syntax::is_within(&bench.value(address), &value, 1e-6), "{}", bench.value(address));
    assert!(bench.text(file).trim_end().ends_with(end), "{}", bench.text(file));
    bench
}

#[track_caller]
fn check_refused(packs: &[(&str, &str)], address: &'static str, action: Action, words: &str) {
    let mut bench = Bench::new(packs);
    let error = bench.act("a", address, action).unwrap_err();
    assert!(error.message.contains(words), "{error}");
    assert_eq!((bench.text(OWN).as_str(), bench.session.next_undo()), (packs[0].1, None));
}

#[test]
fn later_arithmetic_is_worked_back() {
    let packs = [
        ("a", "[weapon.w]\ndamage = 1"),
        ("c a", "[patch.weapon.'a:w']\nadd.damage = 4\n[patch.weapon.'*']\nmultiply.damage = 2"),
    ];
    check(&packs, "a", DAMAGE, json!(50), (OWN, "damage = 21"));
    let thirds = [("a", "[weapon.w]"), ("c", "[patch.weapon.'*']\nmultiply.damage = 3")];
    check(&thirds, "a", DAMAGE, json!(10), (OWN, "damage = 3.333333"));
    check_refused(&packs, DAMAGE, set(2), "c/content/a.toml:2 adds 4");
}

#[test]
fn a_relative_value_stays_relative() {
    let child = |line| format!("[weapon.p]\ndamage = 8\n[weapon.w]\nextends = 'p'\n{line}");
    check(&[("a", &child("multiply.damage = 3"))], "a", DAMAGE, json!(12), (OWN, "multiply.damage = 1.5"));
    check(&[("a", &child("add.damage = 3"))], "a", DAMAGE, json!(5), (OWN, "add.damage = -3"));
    check(&[("a", &child("multiply.damage = { setting = 's' }"))], "a", DAMAGE, json!(12), (OWN, "'s' }\ndamage = 6"));
}

#[test]
fn whole_numbers_are_rounded_as_the_loader_does() {
    let packs = |by| [("a", "[weapon.w]"), ("c", by)];
    check(
        &packs("[patch.weapon.'*']\nmultiply.pellets = 1.4"),
        "a",
        "weapon a:w pellets",
        json!(4),
        (OWN, "pellets = 3"),
    );
    check_refused(
        &packs("[patch.weapon.'*']\nmultiply.pellets = 2"),
        "weapon a:w pellets",
        set(5),
        "multiplies it by 2",
    );
}

#[test]
fn what_cannot_take_effect_is_not_written() {
    let later = |line| [("a", "[weapon.w]"), ("c a", line)];
    check_refused(&later("[patch.weapon.'a:w']\ndamage = 3"), DAMAGE, set(9), "c/content/a.toml:2 sets `damage` to 3");
    check_refused(&later("[patch.weapon.'*']\nmultiply.damage = 0"), DAMAGE, set(9), "multiplies it by 0");
    check_refused(&later("[patch.weapon.'*']\nunset = ['burst']"), "weapon a:w burst.count", set(9), "unsets");
    check_refused(&later("[patch.weapon.'*']\nappend.tags = ['x']"), "weapon a:w tags", set(json!([])), "appends");
    check_refused(&later("[sound.s]"), "weapon a:w sound", set("c:s"), "`c` depends on it");
    let size = [("a", "[prop.p]\ncollider.size = [1, { setting = 's' }, 1]")];
    check_refused(&size, "prop a:p collider.size", set(json!([3, 2, 1])), "follows the setting");
    check_refused(&later(""), DAMAGE, set(-1), "at least 0");
    check_refused(&[("a", "[weapon.w]\ndamage = { setting = 's' }")], DAMAGE, set(9), "follows the setting \"s\"");
}

#[test]
fn a_packs_patch_to_its_own_definition_is_where_the_value_is() {
    let own = "[weapon.w]\ndamage = 1\n[weapon.v]\n[patch.weapon.w]\ndamage = 2";
    check(&[("a", own)], "a", DAMAGE, json!(9), (OWN, "damage = 1\n[weapon.v]\n[patch.weapon.w]\ndamage = 9"));
}

#[test]
fn a_patch_brings_its_dependencies() {
    let packs = [("z", "[weapon.w]"), ("b", ""), ("c", "[sound.s]")];
    let bench =
        check(&packs, "b", "weapon z:w sound", json!("c:s"), (EDITS, "[patch.weapon.\"z:w\"]\nsound = \"c:s\""));
    assert!(bench.text("b/pack.toml").ends_with("max = 9\n\n[dependencies]\nc = \"1.0.0\"\nz = \"1.0.0\"\n"));
    assert_eq!(bench.text("z/content/a.toml"), "[weapon.w]");
}

#[test]
fn a_new_dependency_can_move_a_patch_behind_another() {
    let packs = |other| [("z", "[weapon.w]"), ("b", ""), (other, "[patch.weapon.'z:w']\nmultiply.damage = 2")];
    check(&packs("a z"), "b", "weapon z:w damage", json!(8), (EDITS, "damage = 8"));
    check(&packs("c z"), "b", "weapon z:w damage", json!(8), (EDITS, "damage = 4"));
}

#[test]
fn a_patch_joins_one_that_is_there_unless_that_has_a_condition() {
    let with = |patch| [("a", "[weapon.w]"), ("b a", patch)];
    check(
        &with("[patch.weapon.'a:w']\nrange = 1"),
        "b",
        DAMAGE,
        json!(9),
        ("b/content/a.toml", "range = 1\ndamage = 9"),
    );
    check(&with("[patch.weapon.'a:w']\nwhen = ['a']"), "b", DAMAGE, json!(9), (EDITS, "damage = 9"));
}

#[test]
fn a_patch_that_would_be_overridden_becomes_final() {
    let packs = [("a", "[weapon.w]"), ("b", ""), ("c a", "[patch.weapon.'a:w']\ndamage = 3")];
    let mut bench = check(&packs, "b", DAMAGE, json!(9), ("b/content/edits_final.toml", "final = true\ndamage = 9"));
    bench.act("b", DAMAGE, set(11)).unwrap();
    bench.act("b", DAMAGE, Action::Revert).unwrap();
    assert_eq!(
        (bench.value(DAMAGE), bench.text("b/content/edits_final.toml"), bench.path(EDITS).exists()),
        (json!(3), String::new(), false)
    );
}

#[test]
fn a_patch_appends_to_a_list_where_it_can() {
    let (packs, tags) = ([("a", "[weapon.w]\ntags = ['x']"), ("b a", "")], "weapon a:w tags");
    let mut bench = check(&packs, "b", tags, json!(["x", "y"]), (EDITS, "append.tags = [\"y\"]"));
    bench.act("b", tags, set(json!(["y"]))).unwrap();
    assert_eq!(bench.text(EDITS), "[patch.weapon.\"a:w\"]\ntags = [\"y\"]\n");
    let later = [("a", "[weapon.w]"), ("c", "[patch.weapon.'*']\nappend.tags = ['z']")];
    check(&later, "a", tags, json!(["x", "z"]), (OWN, "tags = [\"x\"]"));
}

#[test]
fn references_are_spelt_for_the_pack_that_writes_them() {
    let packs = [
        ("a", "[mode.m]\nparams.gun = { ref = 'v', kind = 'weapon' }\n[weapon.v]\n[sound.s]\n[weapon.w]"),
        ("b a", ""),
    ];
    check(&packs, "a", "weapon a:w sound", json!("a:s"), (OWN, "sound = \"s\""));
    check(
        &packs,
        "b",
        "mode a:m params.gun",
        json!("a:w"),
        (EDITS, "params.gun = { ref = \"a:w\", kind = \"weapon\" }"),
    );
}

#[test]
fn a_declared_kind_is_written_like_any_other() {
    let own = "[kind.recipe.fields]\nseconds = { type = 'number', default = 10 }\n['a:recipe'.steel]";
    check(&[("a", own)], "a", "recipe a:steel seconds", json!(4), (OWN, ".steel]\nseconds = 4"));
    check(
        &[("a", own), ("b", "")],
        "b",
        "recipe a:steel seconds",
        json!(4),
        (EDITS, "[patch.recipe.\"a:steel\"]\nseconds = 4"),
    );
}

#[test]
fn an_entry_of_another_pack_is_unset_and_one_of_its_own_is_deleted() {
    let mut bench = Bench::new(&[("a", "[prop.p]\n[mode.m]\nplaced.x.prop = 'p'"), ("b a", "")]);
    bench.act("b", "mode a:m placed.x.position", set(json!([1, 2, 3]))).unwrap();
    bench.act("b", "mode a:m placed.y", set(json!({ "prop": "a:p" }))).unwrap();
    for address in ["mode a:m placed.x", "mode a:m placed.y"] {
        bench.act("b", address, Action::Unset).unwrap();
    }
    assert_eq!(bench.value("mode a:m placed"), json!({}));
    assert_eq!(bench.text(EDITS), "[patch.mode.\"a:m\"]\nunset = [\"placed.x\"]\n");
}

#[test]
fn a_definition_can_be_made_and_used_in_one_step() {
    let mut bench = Bench::new(&[("b", "[mode.m]")]);
    let wall = Change::new("prop", "b:wall".into(), &[""; 0], Action::Define(json!({ "visible": false })));
    let changes = [wall, change("mode b:m placed.x", set(json!({ "prop": "b:wall" })))];
    bench.session.write(&bench.catalog(), "b", "wall", &changes).unwrap();
    bench.reload();
    assert_eq!(
        (bench.value("prop b:wall visible"), bench.value("mode b:m placed.x.prop")),
        (json!(false), json!("b:wall"))
    );
}

#[test]
fn a_value_that_another_edit_spoils_is_reported() {
    let mut bench = Bench::new(&[("a", "[weapon.w]"), ("c", "")]);
    bench.drag("a", DAMAGE, set(7)).unwrap();
    assert_eq!((bench.session.review(&bench.catalog()), bench.session.is_waiting()), (vec![], true));
    bench.put("c/content/a.toml", "[patch.weapon.'*']\nadd.damage = 1");
    bench.reload();
    assert_eq!(bench.session.review(&bench.catalog()), ["`damage` came out as 8, not 7: see its steps"]);
}
