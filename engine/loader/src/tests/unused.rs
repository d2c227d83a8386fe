//! What passes the checks and does nothing.

use super::{check_problems, check_values, load};

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    check_problems(&load(&format!("== a\n{text}")), expected);
}

#[test]
fn an_action_needs_a_key_of_its_own() {
    let mode = "[mode.m]\nactions.x.key = 'g'\nactions.y.key = 'F2'\nactions.unbound = {}\nactions.too = {}\n";
    check(mode, &[]);
    check(&format!("{mode}actions.z.key = 'Banana'"), &["unknown-key a:6 no key"]);
    check(&format!("{mode}actions.z.key = 'space'"), &["unknown-key a:6 did you mean `Space`"]);
    check(&format!("{mode}actions.b.key = 'KeyG'"), &["shared-key a:6 `actions.b` and `actions.x`"]);
    check(&format!("{mode}actions.z.key = 'W'"), &["shared-key a:6 moving"]);
    check(&format!("{mode}on_maps = true\nactions.z.key = 'W'\nactions.p.key = 'P'"), &[]);
    check(&format!("{mode}controls.jump = false\nactions.z.key = 'Space'\nactions.b.key = 'MouseBack'"), &[]);
    check(&format!("{mode}actions.z.key = 'MouseLeft'"), &["shared-key a:6 firing"]);
    check(&format!("{mode}actions.z.gamepad = 'south'"), &["shared-key a:6 a gamepad button"]);
    check(&format!("{mode}[rule.r]\nactions.z.key = 'G'"), &["shared-key a:7 `actions.x` of `a:m` and `actions.z`"]);
    check(&format!("{mode}[rule.r]\nonly_with = 'star'\nactions.z.key = 'G'"), &[]);
    check(&format!("{mode}[mode.n]\n[rule.r]\nactions.z.key = 'Banana'"), &["unknown-key a:8 no key"]);
    let loaded = load(&format!("== a\n{mode}== b\n[patch.mode.'*']\nactions.b.key = 'G'"));
    check_problems(&loaded, &["shared-key b:2"]);
    check_values(&loaded, &[("mode a:m actions.b.key", "\"G\"")]);
}

#[test]
fn a_modifier_must_name_a_number_that_something_has() {
    let kind = "[kind.buff.fields]\nfactors.type = 'modifiers'\n[extend.weapon.fields]\nheld.type = 'modifiers'\n";
    let sound = "speed = 2, jump = 2, 'weapon.melee.reach' = 2, 'stats.armor' = 2, gravity = 2, 'collider.size' = 2";
    check(&format!("{kind}[buff.a]\nfactors = {{ {sound} }}"), &[]);
    check(&format!("{kind}[buff.a]\nfactors.sped = 2"), &["bad-value a:6 did you mean `speed`"]);
    check(&format!("{kind}[buff.a]\nfactors.look_scale = 2"), &["bad-value a:6 `look_scale`"]);
    check(&format!("{kind}[weapon.w]\next.a.held.'weapon.rang' = 2"), &["bad-value a:6 `weapon.range`"]);
}

#[test]
fn a_rule_has_an_action_for_each_key_that_a_kind_asks_for() {
    let content = "[kind.spell.fields]\nkey = { type = 'string', default = '' }
        modes = { type = 'list', of = { type = 'reference', kind = 'mode' } }
        [rule.r]\nactions_from = 'spell'\n[mode.m]\n[mode.n]\n[spell]\npassive = {}
        fire.key = 'G'\nice = { key = 'G', modes = ['m'] }\nwind = { key = 'V', modes = ['n'] }";
    let catalog = crate::load_fixture(&[("a/content/a.toml", content)]).catalog;
    let names = |mode: &str| catalog.actions(mode.into()).map(|it| it.name).collect::<Vec<_>>();
    assert_eq!([names("a:m"), names("a:n")], [vec!["spell-g"], vec!["spell-g", "spell-v"]]);
    check(&format!("{content}\nleap.key = 'W'"), &["shared-key a:13 moving"]);
    check("[rule.r]\nactions_from = 'spell'", &["unknown-kind a:2 no kind `spell`"]);
}

#[test]
fn a_file_of_the_wrong_type_is_named() {
    for path in
        ["content/data.json", "content/x.toml.mine", "content/x.tmol", "content/x", "content/x.lua", "locale/de.po"]
    {
        check(&format!("[weapon.w]\n-- {path}\nx"), &[&format!("unused-file a:0 `{path}`")]);
    }
    check("[weapon.w]\n-- content/x.toml.txt\nx", &["misnamed-file a:0"]);
    check("-- content/README.txt\nx\n-- content/plan.md\nx\n-- scripts/data.json\nx\n-- locale/OFL.txt\nx", &[]);
    check("[mode.m]\nscript = 'content/m.lua'\n-- content/m.lua\nreturn {}", &[]);
}

#[test]
fn a_folder_with_nearly_the_right_name_is_named() {
    let in_pack = |files: &str, expected| check(&format!("[weapon.w]\n{files}"), expected);
    in_pack("-- locales/de.ftl\nx\n-- locales/fr.ftl\nx", &["misplaced-file a:0 de.ftl", "misplaced-file a:0 fr.ftl"]);
    in_pack("-- de.ftl\nx", &["misplaced-file a:0 not in `locale/`"]);
    in_pack("-- test/t.lua\nx", &["misplaced-file a:0 not in `tests/`"]);
    in_pack("-- script/t.lua\nx", &["misplaced-file a:0 not in `scripts/`"]);
    for path in ["contents/b.toml", "content copy/a.toml", "guns.toml"] {
        in_pack(&format!("-- {path}\n[weapon.v]"), &["misplaced-file a:0 not in `content/`"]);
    }
    in_pack("-- guns.toml\nweapon.v.damage = 1", &["misplaced-file a:0"]);
    in_pack("-- wally.toml\n[package]\n-- docs/example.toml\n[weapon.v]\n-- tools/build.lua\nx", &[]);
}

#[test]
fn a_script_in_both_spellings_is_named() {
    let twins = "-- scripts/x.lua\nreturn {}\n-- scripts/x.luau\nreturn {}";
    check(twins, &["script-twins a:0 `scripts/x.lua` and `scripts/x.luau`"]);
    check(&format!("[mode.m]\nscript = 'scripts/x.lua'\n[mode.n]\nscript = 'scripts/x.luau'\n{twins}"), &[]);
}

#[test]
fn a_tag_that_selects_nothing_is_named() {
    let patch = |tag| format!("[weapon.w]\ntags = ['heavy']\n[patch.weapon.'#{tag}']\ndamage = 1");
    check(&patch("heavy"), &[]);
    check(&patch("haevy"), &["unmatched-tag a:3 did you mean `#heavy`"]);
    check(&patch("naval"), &["unmatched-tag a:3"]);
    check_problems(&load(&format!("== a: fleet?\n{}", patch("naval"))), &[]);
}

#[test]
fn a_selection_that_is_not_on_offer_is_named() {
    let choice = |fields| format!("[weapon.gun]\n[mode.m]\nchoices.c = {{ {fields} }}");
    check(&choice("options = ['easy'], selected = 'esay'"), &["choice-field a:3 did you mean `easy`"]);
    check(&choice("kind = 'weapon', selected = 'gun'"), &["choice-field a:3 `a:gun`"]);
    check(&choice("kind = 'weapon', selected = 'absent:gun'"), &[]);
}
