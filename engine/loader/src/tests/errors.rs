//! What is said of mistakes, and who fails for them.

use super::{check_problems, check_values, failed, load};
use starloom_pack::Code;

#[track_caller]
fn check(content: &str, expected: &[&str]) {
    check_problems(&load(&format!("== a\n{content}")), expected);
}

#[test]
fn a_wrong_field_or_value_says_what_was_meant() {
    for (line, expected) in [
        ("damge = 3", "unknown-field a:2 did you mean `damage`?"),
        ("speed = 3", "unknown-field a:2 did you mean `charge.speed` or `projectile.speed`?"),
        ("extend = \"x\"", "unknown-field a:2 did you mean `extends`?"),
        ("projectile.add.speed = 3", "unknown-field a:2 `add.projectile.FIELD`"),
        ("unset = [\"projectile.sped\"]", "unknown-field a:2 did you mean `speed`?"),
        ("unset = \"damage\"", "wrong-type a:2 list of fields"),
        ("damage = \"3\"", "wrong-type a:2 take the quotes away"),
        ("tags = \"x\"", "wrong-type a:2 write [\"x\"]"),
        ("name = 1979-05-27", "wrong-type a:2 a date"),
        ("projectile = 3", "wrong-type a:2 must be a table"),
        ("damage = -1", "bad-value a:2 must be at least 0, but it is -1"),
        ("damage = 1e39", "bad-value a:2 at most"),
        ("projectile.speed = 1e-60", "bad-value a:2 above 0"),
        ("damage = inf", "bad-value a:2 finite"),
        ("multiply.damage = nan", "bad-value a:2 finite"),
        ("add.tags = [\"x\"]", "wrong-operator a:2 write `append.tags`"),
        ("add = 3", "wrong-type a:2 must name a field"),
        ("final = true", "misplaced a:2 only a patch"),
        ("damage = { setting = \"power\" }", "unknown-setting a:2 [settings.power]"),
        ("when = [\"other\"]", "undeclared-dependency a:2 optional = true"),
        ("multiply.damage = 1e300", "invalid-result a:2 at most"),
    ] {
        check(&format!("[weapon.w]\n{line}"), &[expected]);
    }
    check(
        "[galaxy.g]\narms = 2.5\nstars = 100_000_001",
        &["wrong-type a:2 a whole number", "bad-value a:3 at most 100000000"],
    );
    check("[star.s]\ncolor = \"red\"", &["wrong-type a:2 #rrggbb"]);
    check("[mode.m]\nparams.size = 1\nadd.params.sise = 1", &["invalid-result a:3 did you mean `size`?"]);
    check("[mode.m]\nparams.x = { ref = \"m\" }", &["bad-reference a:2 which kind"]);
}

#[test]
fn a_wrong_heading_says_what_was_meant() {
    check("[wepon.w]", &["unknown-kind a:1 did you mean `weapon`?"]);
    check("damage = 3", &["misplaced a:1 not inside a definition"]);
    check("[weapon]\ndamage = 3", &["misplaced a:2 [weapon.NAME]"]);
    check("[[weapon.w]]", &["misplaced a:1 single brackets"]);
    check("[weapon.\"b:w\"]", &["bad-id a:1 [patch.weapon.\"b:w\"]"]);
    check("[patch.weapon.\"*\"]\nfinal = true", &["misplaced a:1 cannot be `final`"]);
    check("[weapon.w]\n[patch.weapon.w]\nextends = \"w\"", &["misplaced a:3 only a definition"]);
    check("[weapon.w]\n-- content/b.toml\n\n[weapon.w]", &["duplicate-id a:2 at a:content/a.toml:1"]);
    check("[weapon.w]\n[weapon.x]\nformerly = [\"w\"]", &["duplicate-id a:3 already means"]);
}

#[test]
fn a_reference_must_be_to_something_in_a_dependency() {
    let refer = |needs: &str, id: &str, expected: &str| {
        let fixture = format!(
            "== a\n[weapon.rifle]\n[weapon.base]\nabstract = true\n[planet.rock]\n== b:{needs}\n[character.c]\nweapons = [\"{id}\"]"
        );
        check_problems(&load(&fixture), &[expected]);
    };
    refer("a", "a:rifel", "missing-reference b:2 did you mean `a:rifle`?");
    refer("a", "rifle", "missing-reference b:2 did you mean `a:rifle`?");
    refer("a", "a:rock", "missing-reference b:2 of the kind `planet`");
    refer("a", "a:base", "abstract-reference b:2");
    refer("", "a:rifle", "undeclared-dependency b:2 add `a = \"*\"`");
    refer("ghost?", "ghost:rifle", "absent-dependency b:2 when = [\"ghost\"]");
}

#[test]
fn extends_has_no_cycles_and_at_most_64_levels() {
    check(
        "[weapon.x]\nextends = \"y\"\n[weapon.y]\nextends = \"x\"\n[weapon.z]\nextends = \"y\"",
        &["extends-cycle a:4 a:y -> a:x -> a:y"],
    );
    check("[weapon.x]\nextends = \"x\"", &["extends-cycle a:2 a:x -> a:x"]);
    let chain = |levels| {
        (1..=levels)
            .fold("[weapon.w0]\n".to_owned(), |text, n| text + &format!("[weapon.w{n}]\nextends = \"w{}\"\n", n - 1))
    };
    check(&chain(64), &[]);
    check(&chain(65), &["extends-too-deep a:131 64 levels"]);
}

#[test]
fn every_error_of_a_pack_comes_in_one_run_and_none_is_made_up() {
    let loaded = load(
        r#"== a
        [weapon.x]
        damage = 1,5
        rnge = 3
        [weapon.cut
        -- content/b.toml
        [character.c]
        weapons = ["x", "cut", "nope"]
        add.health = -1e9
        -- pack.toml
        [mistake]
        == b: a ghost
        [weapon.y]
        extends = "ghost:gun"
        multiply.dmage = 2
        [spell.fire]"#,
    );
    let of_a = [
        "decimal-comma a:2",
        "unknown-field a:3",
        "syntax a:4",
        "missing-reference a:2 nope",
        "invalid-result a:3",
        "unknown-field a:5",
    ];
    check_problems(
        &loaded,
        &[&of_a[..], &["unknown-field b:3", "failed-dependency b:5", "missing-dependency b:6"]].concat(),
    );
}

#[test]
fn a_broken_pack_takes_only_those_that_require_it() {
    let loaded = load(
        r#"== a
        [weapon.w]
        [patch.weapon."*"]
        damage = 1
        oops = 1
        == b: a
        == c: a?
        [weapon.w]
        damage = 5
        [weapon.bridge]
        when = ["a"]
        extends = "a:gone""#,
    );
    assert_eq!(failed(&loaded), ["a", "b"]);
    check_values(&loaded, &[("weapon c:w damage", "5")]);
}

/// `core` has a weapon with 10 damage and a child with 5 less, and the packs `a`, `b`... each add to the parent.
#[track_caller]
fn check_blame(bodies: &[&str], expected: &[&str], damage: &str) {
    let core = "== core\n[weapon.gun]\ndamage = 10\n[weapon.weak]\nextends = \"gun\"\nadd.damage = -5\n";
    let patches = ('a'..).zip(bodies).map(|(id, body)| format!("== {id}: core\n[patch.weapon.\"core:gun\"]\n{body}\n"));
    let loaded = load(&(core.to_owned() + &patches.collect::<String>()));
    assert_eq!(failed(&loaded), expected, "{:#?}", loaded.diagnostics);
    check_values(&loaded, &[("weapon core:gun damage", damage)]);
}

#[test]
fn the_patch_that_makes_a_definition_invalid_fails_and_no_other() {
    check_blame(&["add.damage = -50"], &["a"], "10");
    check_blame(&["add.damage = -4", "add.damage = -40"], &["b"], "6");
    check_blame(&["add.damage = -3", "add.damage = -3"], &["b"], "7");
    check_blame(&["add.damage = -50", "add.damage = 1"], &["a"], "11");
    check_blame(&["add.damage = -50", "add.damage = -50", "add.damage = 1"], &["a", "b"], "11");
    check_blame(&["add.damage = -50", "add.damage = 60"], &[], "20");
    check_blame(&["final = true\nadd.damage = -11"], &["a"], "10");
}

#[test]
fn a_patch_that_breaks_only_a_child_is_at_fault_and_not_the_child() {
    check_blame(&["add.damage = -8"], &["a"], "10");
    check_blame(&["add.damage = -8", "add.damage = 1"], &["a"], "11");
}

#[test]
fn a_pack_that_fails_anyway_gets_no_other_blamed() {
    check_blame(&["add.damage = -4\noops = 1", "add.damage = -4"], &["a"], "6");
}

#[test]
fn a_file_of_nothing_but_mistakes_is_cut_short() {
    let fields: String = (0..5000).map(|n| format!("field{n} = 1\n")).collect();
    let loaded = load(&format!("== a\n[weapon.w]\n{fields}"));
    assert_eq!(loaded.diagnostics.len(), 1001);
    assert!(loaded.diagnostics.iter().any(|it| it.code == Code::TooManyProblems));
}

#[test]
fn nesting_by_dots_and_brackets_together_has_a_limit() {
    let nested = format!("{{{}a = ", "a.".repeat(70)).repeat(70) + "1" + &"}".repeat(70);
    check(&format!("[mode.m]\nparams = {nested}"), &["limit a:2 80 tables"]);
}

#[test]
fn a_copy_of_a_large_file_is_cut_short() {
    let weapons: String = (0..1500).map(|n| format!("[weapon.w{n}]\n")).collect();
    assert_eq!(load(&format!("== a\n{weapons}-- content/copy.toml\n{weapons}")).diagnostics.len(), 1000);
}

/// A pack keeps text in memory only up to a budget, which a second holder would defeat.
#[test]
fn a_load_holds_no_text_of_its_own() {
    let loaded = load("== a\n[weapon.w]\n[patch.weapon.\"*\"]\nadd.damage = -99");
    check_problems(&loaded, &["patch-skipped a:2"]);
    for file in loaded.packs[0].pack.files() {
        assert_eq!(std::sync::Arc::strong_count(&file.text().unwrap()), 2, "{}", file.path());
    }
}
