//! When the order of two packs matters.

use starloom_pack::Profile;

use super::{check_problems, check_values, load, packs};

const CORE: &str = "== core\n[weapon.gun]\ndamage = 10\ntags = [\"old\"]\n[weapon.child]\nextends = \"gun\"\n";

/// The packs `a`, `b`... each patch the gun. A body may start with more dependencies, or another target, and a `|`.
fn fixture(bodies: &[&str]) -> String {
    let patch = |(id, body): (char, &&str)| {
        let (extra, body) = body.split_once('|').unwrap_or(("", body));
        let (needs, target) = if extra.starts_with(['*', '#']) { ("", extra) } else { (extra, "core:gun") };
        format!("== {id}: core {needs}\n[patch.weapon.\"{target}\"]\n{body}\n")
    };
    CORE.to_owned() + &('a'..).zip(bodies).map(patch).collect::<String>()
}

#[track_caller]
fn check(bodies: &[&str], expected: &[&str]) {
    let loaded = load(&fixture(bodies));
    assert_eq!(loaded.errors().next(), None);
    let describe = |it: &crate::Conflict| format!("{} {} {} {}", it.id, it.field, it.packs.concat(), it.winner);
    assert_eq!(loaded.catalog.conflicts().iter().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn writes_that_commute_are_no_conflict() {
    check(&["add.damage = 0.1", "add.damage = 0.2", "add.damage = 0.7"], &[]);
    check(&["multiply.damage = 2", "multiply.damage = 3"], &[]);
    check(&["damage = 5", "damage = 5.0"], &[]);
    check(&["damage = 5", "range = 5"], &[]);
    check(&["append.tags = [\"x\"]", "append.tags = [\"y\"]"], &[]);
    check(&["append.tags = [\"x\"]", "append.tags = [\"y\"]\nremove.tags = [\"old\"]"], &[]);
    check(&["add.damage = 2", "multiply.damage = 1"], &[]);
    check(&["damage = 4", "damage = 2\nmultiply.damage = 2"], &[]);
}

#[test]
fn writes_that_do_not_commute_are() {
    check(&["damage = 1", "damage = 2"], &["core:gun damage ab b"]);
    check(&["add.damage = 1", "multiply.damage = 2"], &["core:gun damage ab b"]);
    check(&["damage = 1", "add.damage = 2"], &["core:gun damage ab b"]);
    check(&["append.tags = [\"x\"]", "remove.tags = [\"x\"]"], &["core:gun tags ab b"]);
    check(&["tags = [\"x\", \"y\"]", "tags = [\"y\", \"x\"]"], &["core:gun tags ab b"]);
    check(&["projectile.speed = 1", "unset = [\"projectile\"]"], &["core:gun projectile.speed ab b"]);
    check(&["hidden = true", "hidden = false"], &["core:gun hidden ab b"]);
    check(&["damage = 1", "damage = 2", "damage = 3"], &["core:gun damage abc c"]);
    check(&["final = true\ndamage = 1", "final = true\ndamage = 2"], &["core:gun damage ab b"]);
    check(&["*|damage = 1", "#old|damage = 2"], &["core:child damage ab b", "core:gun damage ab b"]);
}

#[test]
fn a_dependency_a_different_step_or_a_later_word_ends_it() {
    check(&["b|damage = 1", "damage = 2"], &[]);
    check(&["c|damage = 1", "damage = 2", "b|range = 1"], &[]);
    check(&["*|damage = 1", "damage = 2"], &[]);
    check(&["damage = 1", "damage = 2", "a b|damage = 3"], &[]);
    check(&["damage = 1", "damage = 2", "final = true\ndamage = 3"], &[]);
    check(&["damage = 1", "damage = 2", "final = true\nadd.damage = 3"], &["core:gun damage ab b"]);
}

#[test]
fn priority_picks_the_winner_and_one_warning_covers_a_selector() {
    let mut profile = Profile::default();
    profile.priority.insert("a".into(), 1);
    let loaded = crate::load_packs(&packs(&fixture(&["*|damage = 1", "*|damage = 2"])), &profile);
    check_values(&loaded, &[("weapon core:gun damage", "1")]);
    check_problems(&loaded, &["conflict a:2 `b` and `a` conflict on `damage` of weapon `core:child` and `core:gun`"]);
}

#[test]
fn only_the_packs_that_contest_an_item_conflict_on_a_list() {
    let (append, remove) = ("append.tags = [\"x\"]", "remove.tags = [\"x\"]");
    check(&[append, "append.tags = [\"y\"]", remove], &["core:gun tags ac c"]);
    check(&[remove, remove, append], &["core:gun tags abc c"]);
    check(&[append, remove, &format!("a b|{remove}")], &[]);
    check(&["tags = [\"y\"]", remove], &[]);
    check(&["tags = [\"y\"]", append], &["core:gun tags ab b"]);
}

#[test]
fn sums_and_products_conflict_unless_they_commute() {
    check(&["add.damage = 1\nmultiply.damage = 2", "add.damage = 0", "multiply.damage = 1"], &[]);
    check(&["add.damage = 1\nmultiply.damage = 2", "add.damage = 1.5\nmultiply.damage = 4"], &[]);
    check(&["add.damage = 1", "multiply.damage = 1", "multiply.damage = 2"], &["core:gun damage ac c"]);
}
