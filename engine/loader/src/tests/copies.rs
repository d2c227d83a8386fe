//! Files that a file manager, a sync tool or a merge tool left beside their originals.

use super::{check_problems, check_values, load};

const DOUBLE: &str = "[patch.weapon.w]\nmultiply.damage = 2";
const TRIPLE: &str = "[patch.weapon.w]\nmultiply.damage = 3";

/// `content/mod/buff.toml` doubles a damage of 10, and `path` is another file with `text`.
#[track_caller]
fn check(path: &str, text: &str, damage: &str, warnings: &[&str]) {
    let fixture =
        format!("== a\n[weapon.w]\ndamage = 10\n-- content/mod/buff.toml\n{DOUBLE}\n-- content/{path}.toml\n{text}");
    let loaded = load(&fixture);
    check_problems(&loaded, warnings);
    check_values(&loaded, &[("weapon a:w damage", damage)]);
}

#[track_caller]
fn check_ignored(path: &str, text: &str) {
    check(path, text, "20", &[&format!("file-copy a:0 `content/{path}.toml` is a copy of `content/mod/buff.toml`")]);
}

#[test]
fn a_conflict_copy_is_ignored_whatever_it_says() {
    for suffix in [
        ".sync-conflict-20260301-101500-ABCDEFG",
        " (Ann's conflicted copy 2026-03-01)",
        " (conflicted copy 2026-03-01 101500)",
        " (In Konflikt stehende Kopie von Ann 2026-03-01)",
        "_conflict-20260301-101500",
        "_BACKUP_4711",
        ".REMOTE.4711",
    ] {
        check_ignored(&format!("mod/buff{suffix}"), "<<<<<<< HEAD\n[weapon.other]");
    }
}

#[test]
fn a_file_called_a_copy_is_ignored_though_its_original_has_changed() {
    let suffixes = [
        " copy",
        " copy 2",
        " - Copy (2)",
        " - Kopie",
        " — копия",
        " - コピー",
        "のコピー",
        " (3rd copy)",
        " (1)",
        "(1)",
    ];
    for suffix in suffixes.into_iter().chain(["_copy", " (Case Conflict)", ".conflict1", "-DESKTOP-4F2K9QX"]) {
        check_ignored(&format!("mod/buff{suffix}"), TRIPLE);
    }
    check_ignored("mod/Copy of buff", TRIPLE);
    check_ignored("mod/Copy (2) of buff", TRIPLE);
    check_ignored("mod - Copy/buff", TRIPLE);
}

#[test]
fn any_longer_name_is_a_copy_if_it_says_the_same() {
    for path in [
        "mod/buff 2",
        "mod/buff-Ann’s MacBook",
        "mod/buff - Afrit",
        "mod/buff.old",
        "mod/buff_1",
        "mod/buff2",
        "mod 2/buff",
    ] {
        check_ignored(path, "# Older.\n[patch.weapon.w.multiply]\ndamage = 2.0");
    }
    let loaded = load("== a\n[weapon.w]\ndamage = 1\n-- content/a 2.toml\n[weapon.w]\ndamage = 2\n[weapon.gone]");
    check_problems(&loaded, &["file-copy a:0"]);
}

#[test]
fn a_file_that_was_meant_still_applies() {
    check("mod/buff 2", "[patch.weapon.w]\nadd.damage = 1", "22", &[]);
    check("mod/buff 2", &format!("{DOUBLE}\n[weapon.second]"), "40", &[]);
    check("mod/buff 2", &format!("when = ['a']\n{DOUBLE}"), "40", &[]);
    for path in ["mod/other copy", "mod/buffer", "buff"] {
        check(path, DOUBLE, "40", &[]);
    }
    check("mod/buff (conflict zones)", "[weapon.z]", "20", &[]);
    check("mod/buff-Final", &format!("{DOUBLE}\nfinal = true"), "40", &[]);
    check("mod/buff_2", TRIPLE, "60", &[]);
    check("mod/buff.old", TRIPLE, "60", &["possible-copy a:0"]);
    check("w1", &format!("{DOUBLE}\n-- content/w10.toml\n{DOUBLE}"), "80", &[]);
    check("mod/buff-more", TRIPLE, "60", &[]);
    check("mod/buff 2", TRIPLE, "60", &["possible-copy a:0"]);
    check("mod/buff copy", "[patch.weapon.w]\nadd.damage = 1", "22", &["possible-copy a:0"]);
}

#[test]
fn copies_of_translations_tests_and_scripts_are_ignored_too() {
    let loaded = load(
        "== a\n[weapon.w]
        -- locale/zh.ftl\nweapon-a-w = New
        -- locale/zh-Hans.ftl\nweapon-a-w = New
        -- locale/zh.sync-conflict-20260301-101500-ABCDEFG.ftl\nweapon-a-w = Old
        -- scripts/x.lua\nreturn 1
        -- scripts/x 2.lua\nreturn 1
        -- scripts/x_LOCAL_4711.lua\n<<<<<<<
        -- tests/t.lua\ntest('one', function() end)
        -- tests/t 2.lua\ntest('one', function() error() end)
        -- tests/t 3.lua\ntest('three', function() end)",
    );
    check_problems(&loaded, &["file-copy a:0 zh.sync", "file-copy a:0 x_LOCAL", "file-copy a:0 t 2.lua"]);
    assert_eq!(loaded.catalog.name("weapon", "a:w".into(), "zh-Hant"), "New");
    assert_eq!(starloom_script::Test::files(&loaded.packs[0].pack), ["a:tests/t 3.lua", "a:tests/t.lua"]);
}
