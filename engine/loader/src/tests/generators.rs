//! Scripts that write definitions.

use std::sync::Arc;

use starloom_pack::{Profile, Scan};

use super::{check, check_problems, check_values, failed, load, packs};
use crate::Session;

const GUNS: &str = "== z\n[weapon.gun]\ndamage = 10\ntags = ['tiered']\n[weapon.club]\ndamage = 2\n";
const TIERS: &str = r#"for _, id in data:list("weapon", "tiered") do
    data:define("weapon", data:name(id) .. "-2", { extends = id, damage = data:get("weapon", id).damage * 2 }) end"#;

/// A pack whose generator has `body` from its second line on.
fn generator(heading: &str, body: &str) -> String {
    format!("== {heading}\n-- scripts/make.lua\nreturn function(data)\n{body}\nend\n")
}

#[test]
fn it_reads_every_packs_toml_and_what_its_dependencies_generated() {
    let count = r#"data:define("weapon", "count", { damage = #data:list("weapon", "tiered") })"#;
    let patch = "== zz: z\n[patch.weapon.'z:gun']\nadd.damage = 1\n";
    check(
        &[&generator("a", TIERS), &generator("b: a", count), &generator("c", count), GUNS, patch].concat(),
        &[("weapon a:z-gun-2 damage", "22"), ("weapon b:count damage", "2"), ("weapon c:count damage", "1")],
    );
}

#[test]
fn toml_can_name_extend_and_patch_what_is_generated() {
    let user = "== b: a\n[character.c]\nweapons = ['a:z-gun-2']\n[weapon.w]\nextends = 'a:z-gun-2'\n[patch.weapon.'a:z-gun-2']\nadd.damage = 1\n";
    let reader = r#"data:define("weapon", "w", { name = data:get("character", "b:c").weapons[1], hidden = not data:get("weapon", "b:w") })"#;
    check(
        &[&generator("a", TIERS), user, &generator("c", reader), GUNS].concat(),
        &[("weapon b:w damage", "21"), ("weapon c:w name", "\"a:z-gun-2\""), ("weapon c:w hidden", "true")],
    );
    let typo = load(&[&generator("a", TIERS), "== b: a\n[character.c]\nweapons = ['a:z-gun-3']\n", GUNS].concat());
    check_problems(&typo, &["missing-reference b:2 `a:z-gun-2`"]);
}

#[test]
fn lua_values_fit_the_fields_and_a_whole_definition_can_be_copied() {
    let body = r#"data:define("weapon", "copy", data:get("weapon", "z:gun"))
        data:define("weapon", "bare", { extends = "z:gun", tags = {}, unset = {}, formerly = { "old" } })
        data:define("mode", "m", { placed = { box = { prop = data:define("prop", "p"), position = vector.create(0.1, 2, 3) } } })"#;
    let expected =
        [("weapon a:copy damage", "10"), ("weapon a:old tags", "[]"), ("mode a:m placed.box.position", "[0.1, 2, 3]")];
    check(&[&generator("a", body), GUNS].concat(), &expected);
}

#[test]
fn it_has_settings_packs_libraries_and_its_packs_files() {
    let library =
        "== lib\n-- scripts/lib/add.lua\nreturn function(data, name, fields) data:define('weapon', name, fields) end\n";
    let body = r#"require("@lib/add")(data, data:text("name.txt"):sub(1, -2), { damage = data:json("data/a.json").hits[2] * settings.power, name = packs.lib })"#;
    let files = "-- name.txt\nsword\n-- data/a.json\n{ \"hits\": [1, 2] }\n-- pack.toml\n[settings.power]\ntype = 'number'\ndefault = 3\n";
    let loaded = load(&[library, &generator("a: lib", body), files].concat());
    check_problems(&loaded, &[]);
    check_values(&loaded, &[("weapon a:sword damage", "6"), ("weapon a:sword name", "\"1.0.0\"")]);
    assert_eq!(loaded.catalog.kind("weapon").unwrap().home("a:sword".into()), Some(("a", "scripts/make.lua", 2)));
}

#[test]
fn it_reads_a_spreadsheet_or_says_why_not() {
    let body = "for _, row in data:csv('data/a.csv') do data:define('weapon', row.id, { name = row.name, damage = row.damage }) end";
    let with = |rows: &str| load(&[&generator("a", body), "-- data/a.csv\n", rows].concat());
    let loaded = with("id, damage ,name\r\naxe,1.5E+01,\"Axe, big\"\r\n,,\r\nspy,2,007\r\n");
    check_problems(&loaded, &[]);
    check_values(
        &loaded,
        &[("weapon a:axe damage", "15"), ("weapon a:axe name", "\"Axe, big\""), ("weapon a:spy name", "\"007\"")],
    );
    check_problems(&with("id;damage\naxe;1\n"), &["script-error a:2 separated by \";\""]);
    check_problems(&with("id,damage\naxe,1,5\n"), &["script-error a:2 line 2 has 3 cells"]);
    check_problems(&with("id,id\naxe,saw\n"), &["script-error a:2 two columns are headed `id`"]);
}

#[test]
fn a_mistake_names_its_line_and_fails_only_its_pack() {
    for (line, expected) in [
        ("data:define('weapon', 'x', { damge = 1 })", "unknown-field a:2 `damage`"),
        ("data:patch('weapon', 'z:gun', { damge = 1 })", "unknown-field a:2 `damage`"),
        ("data:define('weapon', 'x', { damage = -1 })", "bad-value a:2 at least 0"),
        ("data:define('weapon', 'x', { damage = 0 / 0 })", "bad-value a:2 finite"),
        ("data:define('weapon', 'z:gun', {})", "bad-id a:2 `data:name(id)`"),
        ("for _ = 1, 2 do data:define('weapon', 'x') end", "duplicate-id a:2 twice"),
        ("data:patch('weapon', 'z:gum', {})", "missing-reference a:2 `z:gun`"),
        ("data:define('wepon', 'x')", "script-error a:2 did you mean `weapon`"),
        ("data:define('weapon', 'x', { tags = { 'a', b = 1 } })", "script-error a:2 `tags` must be a list"),
        ("data:define('weapon', 'x', { name = print })", "script-error a:2 not plain data"),
        ("data.list('weapon')", "script-error a:2 with a colon"),
        ("data:lst('weapon')", "script-error a:2 did you mean `list`"),
        ("data:get('weapon', 'z:gun').projectile.speed = 1", "script-error a:2 readonly"),
        ("data:json('pack.toml')", "script-error a:2 `pack.toml` is not valid JSON"),
        ("data:text('../secret.txt')", "script-error a:2 outside the pack"),
        ("math.random()", "script-error a:2 the same definitions"),
        ("content.list('weapon')", "script-error a:2 `data:list`"),
        ("while true do end", "script-steps a:2 endless loop"),
        ("local = 1", "script-syntax a:2"),
    ] {
        let loaded = load(&[&generator("a", line), GUNS].concat());
        check_problems(&loaded, &[expected]);
        assert_eq!(failed(&loaded), ["a"], "{line}");
    }
    check_problems(&load("== a\n-- scripts/make.lua\n\nreturn {}"), &["script-error a:2 `function(data)`"]);
    check_problems(&load(&generator("a", "print('hi', 1)")), &["script-log a:2 hi\t1"]);
}

#[test]
fn an_invalid_result_for_another_packs_definition_is_skipped_with_what_needs_it() {
    let body = r#"for _, id in data:list("weapon") do
        data:patch("weapon", id, { add = { damage = -5 } })
        local weak = data:define("weapon", data:name(id), { extends = id, damage = data:get("weapon", id).damage - 5 })
        data:define("character", data:name(id), { weapons = { weak } }) end"#;
    let loaded = load(&[&generator("a", body), GUNS].concat());
    check_problems(
        &loaded,
        &["patch-skipped a:3 `z:club`", "patch-skipped a:4 `a:z-club`", "patch-skipped a:5 needs `a:z-club`"],
    );
    let kept =
        [("weapon z:gun damage", "5"), ("weapon z:club damage", "2"), ("character a:z-gun weapons", "[\"a:z-gun\"]")];
    check_values(&loaded, &kept);
    check_values(&loaded, &[("weapon a:z-club", "null"), ("character a:z-club", "null")]);
}

#[test]
fn a_strangers_patch_is_never_blamed_for_what_a_generator_made_of_it() {
    let lower = |amount| format!("== zz: z\n[patch.weapon.'z:gun']\nadd.damage = -{amount}\n");
    for body in [
        "data:define('weapon', 'w', { extends = 'z:gun', add = { damage = -6 } })",
        "data:patch('weapon', 'z:gun', { add = { damage = -6 } })",
    ] {
        let loaded = load(&[&generator("a", body), GUNS, &lower(6)].concat());
        check_problems(&loaded, &["patch-skipped a:2"]);
        check_values(&loaded, &[("weapon z:gun damage", "4")]);
    }
}

#[test]
fn a_broken_pack_does_not_fail_the_generator_that_read_it() {
    let picky = generator("a", "assert(data:get('weapon', 'z:gun').damage == 10)");
    assert_eq!(
        failed(&load(&[&picky, GUNS, "== zz: z\n[patch.weapon.'z:gun']\ndamage = 1\noops = 1"].concat())),
        ["zz"]
    );
}

#[test]
fn its_patches_conflict_like_any_other() {
    let set = |damage| format!("data:patch('weapon', 'z:gun', {{ damage = {damage} }})");
    let loaded = load(&[&generator("a", &set(1)), &generator("b", &set(2)), GUNS].concat());
    check_problems(&loaded, &["conflict b:2 `a` and `b`"]);
    assert_eq!(loaded.catalog.conflicts()[0].winner, "b");
}

#[test]
fn it_runs_again_only_when_what_it_read_has_changed() {
    let mut session = Session::default();
    let mut update = |guns: &str, more: &str| {
        let scan = Scan { packs: packs(&[&generator("a", TIERS), more, guns].concat()), diagnostics: Vec::new() };
        check_problems(&session.update(&scan, &Profile::default()).loaded, &[]);
        Arc::clone(session.running_pass())
    };
    let other_script = |text| format!("-- scripts/other.lua\nreturn {text}\n");
    for (guns, more, is_spared) in [
        (GUNS.replace("damage = 2", "damage = 3"), other_script(1), true),
        (format!("\n\n{GUNS}[weapon.new]\n[prop.p]\n").trim_start().into(), other_script(1), true),
        (GUNS.into(), other_script(2), true),
        (GUNS.replace("damage = 10", "damage = 11"), other_script(1), false),
        (format!("{GUNS}tags = ['tiered']\n"), other_script(1), false),
        (format!("{GUNS}[weapon.new]\ntags = ['tiered']\n"), other_script(1), false),
    ] {
        let (before, after) = (update(GUNS, &other_script(1)), update(&guns, &more));
        assert_eq!(after.generation.shares_run_with(&before.generation, "a:scripts/make.lua"), is_spared, "{guns}");
    }
    let prop = |mass| format!("-- content/props.toml\n[prop.crate]\nmass = {mass}\n");
    let (before, after) = (update(GUNS, &prop(1)), update(GUNS, &prop(2)));
    assert!(after.generation.shares_views_with(&before.generation));
}

#[test]
fn it_can_follow_a_rename() {
    let make =
        generator("a", "for _, old in data:formerly('weapon', 'z:new') do data:define('prop', data:name(old)) end");
    let mut session = Session::default();
    for (formerly, made) in [("'old'", &["a:z-old"][..]), ("'old', 'older'", &["a:z-old", "a:z-older"]), ("", &[])] {
        let guns = format!("{GUNS}[weapon.new]\nformerly = [{formerly}]\n");
        let scan = Scan { packs: packs(&[make.as_str(), &guns].concat()), diagnostics: Vec::new() };
        let loaded = session.update(&scan, &Profile::default()).loaded;
        assert_eq!(Vec::from_iter(loaded.catalog.ids("prop").map(|id| id.as_str())), made);
    }
}
