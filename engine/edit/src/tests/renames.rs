//! Renaming a key of `placed`.

use super::*;

const OWN: &str = "a/content/a.toml";
const OLD: &str = "mode a:m placed.old";

fn rename(key: &str) -> Action {
    Action::Rename(key.into())
}

#[track_caller]
fn check(before: &str, after: &str) {
    let mut bench = Bench::new(&[("a", &format!("[prop.p]\n{before}\n"))]);
    bench.act("a", OLD, rename("new")).unwrap();
    assert_eq!(bench.text(OWN), format!("[prop.p]\n{after}\n"));
    bench.session.undo().unwrap();
    assert_eq!(bench.text(OWN), format!("[prop.p]\n{before}\n"));
}

#[test]
fn a_key_is_renamed_where_it_stands_however_it_is_written() {
    check(
        "[mode.m.placed]\nold = { prop = 'p' } # old\nolder.prop = 'p'",
        "[mode.m.placed]\nnew = { prop = 'p', formerly = [\"old\"] } # old\nolder.prop = 'p'",
    );
    check(
        "[mode.m]\nplaced . 'old'.prop = 'p'\nplaced.\"old\".team = 'old'",
        "[mode.m]\nplaced . new.prop = 'p'\nplaced.new.team = 'old'\nplaced.new.formerly = [\"old\"]",
    );
    check(
        "[ mode.m.placed.old ]\nprop = 'p'\nformerly = ['new']\n[mode.m.placed.old.stats]\nold = 1",
        "[ mode.m.placed.new ]\nprop = 'p'\nformerly = ['old']\n[mode.m.placed.new.stats]\nold = 1",
    );
}

#[test]
fn other_packs_follow_a_rename_and_cannot_make_one() {
    let own = "[prop.p]\n[mode.m.placed]\nold.prop = 'p'\nother = { prop = 'p', formerly = ['past'] }";
    let mut bench = Bench::new(&[("a", own), ("b a", "[patch.mode.'a:m']\nplaced.old.team = 'red'")]);
    let refusals =
        [("b", "new", "a/content/a.toml:3"), ("a", "other", "already"), ("a", "past", "old key"), ("a", "", "1 to")];
    for (pack, key, words) in refusals {
        let error = bench.act(pack, OLD, rename(key)).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
    bench.act("a", OLD, rename("new")).unwrap();
    assert_eq!(bench.value("mode a:m placed.new.team"), "red");
}
