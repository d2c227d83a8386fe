//! How values are built.

use starloom_kinds::{Id, Weapon};
use starloom_pack::{Profile, SettingValue};

use super::{check, check_problems, check_values, load, packs};

const CORE: &str = r#"== core
        [weapon.gun]
        abstract = true
        damage = 10
        tags = ["light"]
        projectile.speed = 100
        [weapon.cannon]
        extends = "gun"
        multiply.damage = 3
        append.tags = ["heavy"]
        [weapon.pistol]
        extends = "gun"
"#;

#[track_caller]
fn check_over_core(more: &str, expected: &[(&str, &str)]) {
    check(&format!("{CORE}{more}"), expected);
}

#[test]
fn a_patch_to_a_parent_reaches_its_children() {
    check_over_core(
        "== a: core\n[patch.weapon.\"core:gun\"]\nadd.damage = 2",
        &[
            ("weapon core:pistol damage", "12"),
            ("weapon core:cannon damage", "36"),
            ("weapon core:cannon tags", r#"["light", "heavy"]"#),
        ],
    );
}

#[test]
fn a_layer_applies_in_a_fixed_order_however_it_is_written() {
    check_over_core(
        r#"== a: core
        [patch.weapon."core:cannon"]
        remove.tags = ["light", "new", "never there"]
        append.tags = ["new", "newer"]
        multiply.damage = 2
        add.damage = 1
        damage = 4
        unset = ["damage", "projectile"]
        projectile.radius = 3"#,
        &[
            ("weapon core:cannon damage", "10"),
            ("weapon core:cannon tags", r#"["heavy", "newer"]"#),
            ("weapon core:cannon projectile.radius", "3"),
            ("weapon core:cannon projectile.speed", &Weapon::default().projectile.speed.to_string()),
        ],
    );
}

#[test]
fn patches_in_one_pack_go_by_path() {
    let files = "== a: core\n-- content/z.toml\n[patch.weapon.\"core:pistol\"]\nadd.damage = 1\n\
                 -- content/b/c.toml\n[patch.weapon.\"core:pistol\"]\ndamage = 5";
    check_over_core(files, &[("weapon core:pistol damage", "6")]);
}

#[test]
fn selectors_apply_once_after_named_patches_and_see_the_tags_that_those_left() {
    check_over_core(
        r##"== a
        [patch.weapon."*"]
        multiply.damage = 2
        append.tags = ["heavy"]
        == b: a
        [patch.weapon."#heavy"]
        multiply.damage = 10
        == c: core
        [patch.weapon."core:pistol"]
        damage = 1
        [weapon.child]
        extends = "core:cannon""##,
        &[("weapon core:pistol damage", "2"), ("weapon core:cannon damage", "600"), ("weapon c:child damage", "600")],
    );
}

#[test]
fn a_final_patch_comes_last_and_is_not_inherited() {
    check_over_core(
        r#"== a: core
        [patch.weapon."core:pistol"]
        final = true
        damage = 80
        [weapon.child]
        extends = "core:pistol"
        == z
        [patch.weapon."*"]
        multiply.damage = 0.5"#,
        &[("weapon core:pistol damage", "80"), ("weapon a:child damage", "5")],
    );
}

#[test]
fn abstract_and_hidden_are_not_inherited() {
    let loaded = load(&format!(
        "{CORE}== a: core\n[patch.weapon.\"core:pistol\"]\nhidden = true\n[weapon.child]\nextends = \"core:pistol\""
    ));
    let catalog = &loaded.catalog;
    assert_eq!(catalog.ids("weapon").collect::<Vec<_>>(), ["core:cannon", "core:pistol", "a:child"]);
    assert_eq!(["core:pistol", "a:child"].map(|id| catalog.is_hidden("weapon", id.into())), [true, false]);
    assert_eq!(
        ["core:gun", "core:pistol"].map(|id| catalog.get::<Weapon>(id.into()).map(|it| it.damage)),
        [None, Some(10.0)]
    );
    check_values(&loaded, &[("weapon core:gun abstract", "true")]);
}

#[test]
fn whole_numbers_are_rounded_only_at_the_end() {
    check(
        r#"== a
        [galaxy.parent]
        arms = 3.0
        multiply.arms = 0.5
        [galaxy.child]
        extends = "parent"
        multiply.arms = 4"#,
        &[("galaxy a:parent arms", "2"), ("galaxy a:child arms", "6")],
    );
}

#[test]
fn a_reference_means_the_pack_that_wrote_it() {
    check(
        r#"== a
        [weapon.w]
        [character.c]
        weapons = ["w"]
        == b: a
        [weapon.w]
        == c: b
        [weapon.w]
        [character.c]
        extends = "a:c"
        append.weapons = ["w", "b:w"]
        remove.weapons = ["w"]"#,
        &[("character c:c weapons", r#"["a:w", "b:w"]"#)],
    );
}

#[test]
fn former_ids_work_everywhere() {
    let loaded = load(
        r#"== a
        [weapon.rifle]
        formerly = ["gun"]
        damage = 10
        == b: a
        [patch.weapon."a:gun"]
        add.damage = 1
        [weapon.child]
        extends = "a:gun"
        [character.c]
        weapons = ["a:gun"]"#,
    );
    check_values(
        &loaded,
        &[("weapon b:child damage", "11"), ("weapon a:gun damage", "11"), ("character b:c weapons", r#"["a:rifle"]"#)],
    );
    assert_eq!(loaded.catalog.current_id("weapon", "a:gun".into()), Some(Id::from("a:rifle")));
}

#[test]
fn content_for_an_optional_pack_comes_and_goes_with_it() {
    let bridge = r#"== z: other?
        [weapon.always]
        [weapon.sometimes]
        when = ["other"]
        extends = "other:gun"
        [patch.weapon."other:gun"]
        damage = 7
        [patch.spell."other:fire"]
        mana = 2
        [patch."other:spell"."*"]
        add.mana = 1
        -- content/more.toml
        when = ["other"]
        [spell.ice]
"#;
    check(bridge, &[("weapon z:sometimes", "null"), ("spell z:ice", "null")]);
    let other = "== other\n[weapon.gun]\n[kind.spell.fields]\nmana = { type = \"number\", default = 0 }\n[spell.fire]";
    check(
        &format!("{bridge}{other}"),
        &[("weapon z:sometimes damage", "7"), ("spell other:fire mana", "3"), ("spell z:ice mana", "1")],
    );
}

#[test]
fn free_tables_merge_and_hold_references() {
    check(
        r#"== a
        [mode.m]
        params = { old = 1, size = 2, deep = { kept = true, list = [1] }, shape = { sides = 3 }, "a.b" = 1 }
        == b: a
        [character.boss]
        [patch.mode."a:m"]
        unset = ["params.old", "params.never.there", 'params."a.b"']
        params.word = "boss"
        params.shape = "round"
        params.waves = [{ of = { ref = "boss", kind = "character" } }]
        multiply.params.size = 3
        append.params.deep.list = [2]"#,
        &[(
            "mode a:m params",
            r#"{ "size": 6, "deep": { "kept": true, "list": [1, 2] }, "shape": "round", "word": "boss", "waves": [{ "of": "b:boss" }] }"#,
        )],
    );
}

#[test]
fn an_entry_of_a_map_starts_from_its_defaults() {
    check(
        r#"== a
        [behavior.heal]
        [behavior.tree]
        abstract = true
        nodes.gone = {}
        append.nodes.fight.before = ["heal"]
        [patch.behavior.tree]
        unset = ["nodes.gone"]"#,
        &[("behavior a:tree nodes", r#"{ "fight": { "before": ["a:heal"], "after": [] } }"#)],
    );
}

#[test]
fn a_setting_is_the_players_choice_or_its_default() {
    let packs = packs(
        r#"== a
        [weapon.w]
        range = { setting = "power" }
        damage = 2
        multiply.damage = { setting = "power" }
        -- pack.toml
        [settings.power]
        type = "number"
        default = 3"#,
    );
    let mut profile = Profile::default();
    check_values(&crate::load_packs(&packs, &profile), &[("weapon a:w damage", "6"), ("weapon a:w range", "3")]);
    profile.set("a", "power", SettingValue::Number(0.5));
    check_values(&crate::load_packs(&packs, &profile), &[("weapon a:w damage", "1")]);
}

#[test]
fn a_selector_skips_the_whole_of_what_it_would_break() {
    let loaded = load(&format!("{CORE}== a\n[patch.weapon.\"*\"]\nrange = 1\nadd.damage = -20"));
    check_problems(&loaded, &["patch-skipped a:1 skips weapon `core:pistol`, because `damage` must be at least 0"]);
    let range = Weapon::default().range.to_string();
    check_values(
        &loaded,
        &[("weapon core:pistol range", &range), ("weapon core:cannon range", "1"), ("weapon core:cannon damage", "10")],
    );
}

#[test]
fn explain_lists_each_step_with_its_place_and_result() {
    let loaded = load(&format!(
        "{CORE}== a: core\n[patch.weapon.\"core:gun\"]\nadd.damage = 2\n[patch.weapon.\"*\"]\nadd.damage = 1\nunset = [\"projectile\"]"
    ));
    let story = |field| {
        let steps = loaded.catalog.explain("weapon", "core:cannon".into(), Some(field)).unwrap().map(|it| it.steps)?;
        let line = |step: &crate::Step| {
            format!("{} {}:{} {}", step.op, step.pack.as_deref().unwrap(), step.line.unwrap(), step.value)
        };
        Ok::<Vec<_>, Box<starloom_pack::Diagnostic>>(steps[1..].iter().map(line).collect())
    };
    assert_eq!(story("damage").unwrap(), ["set core:3 10", "add a:2 12", "multiply core:8 36", "add a:4 37"]);
    let speed = Weapon::default().projectile.speed;
    assert_eq!(story("projectile.speed").unwrap(), ["set core:5 100", &format!("unset a:5 {speed}")]);
    assert_eq!(story("damge").unwrap_err().help.unwrap(), "did you mean `damage`?");
}

#[test]
fn a_table_of_many_keys_behaves_as_a_small_one() {
    let keys = |step| (0..100).step_by(step).map(|n| format!("params.k{n} = {step}\n")).collect::<String>();
    let patch = "[patch.mode.m]\nunset = [\"params.k2\"]\nadd.params.k3 = 1";
    let fixture = format!("== a\n[mode.m]\n{}{patch}\n{}", keys(2), keys(3));
    check(
        &fixture,
        &[
            ("mode a:m params.k2", "null"),
            ("mode a:m params.k3", "4"),
            ("mode a:m params.k4", "2"),
            ("mode a:m params.k6", "3"),
        ],
    );
}

#[test]
fn a_tag_that_is_listed_twice_selects_once() {
    check(
        "== a\n[weapon.w]\ndamage = 1\ntags = [\"t\", \"t\"]\n[patch.weapon.\"#t\"]\nadd.damage = 1",
        &[("weapon a:w damage", "2")],
    );
}
