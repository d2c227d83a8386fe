//! Fields that a pack adds to a kind, and the types that a declared field can have.

use starloom_kinds::Weapon;

use super::{check, check_problems, load};

const BAG: &str = "== bag\n[extend.weapon.fields]\nweight = { type = 'number', default = 1, min = 0 }\n";

#[test]
fn every_definition_gets_the_field_and_two_packs_cannot_clash() {
    let shop = "== shop: bag\n[extend.weapon.fields]\nweight = { type = 'string', default = 'light' }
        [weapon.axe]\next.bag.weight = 4\n[weapon.big]\nextends = 'axe'\nmultiply.ext.bag.weight = 2
        [weapon.plain]\nextends = 'axe'\nunset = ['ext.bag.weight']\n";
    let fixture = format!("{BAG}{shop}== z\n[weapon.gun]");
    check(
        &fixture,
        &[
            ("weapon z:gun ext", r#"{ "bag": { "weight": 1 }, "shop": { "weight": "light" } }"#),
            ("weapon shop:big ext.bag.weight", "8"),
            ("weapon shop:plain ext.bag.weight", "1"),
        ],
    );
    assert_eq!(load(&fixture).catalog.all::<Weapon>().count(), 4);
}

#[test]
fn a_field_of_an_absent_optional_dependency_is_left_out() {
    check("== a: bag?\n[weapon.w]\next.bag.weight = 4\nunset = ['ext.bag.weight']", &[("weapon a:w ext", "null")]);
}

#[test]
fn mistakes_are_named() {
    for (fixture, expected) in [
        ("== x: bag\n[weapon.w]\next.bag.weight = -1", "bad-value x:2 at least 0"),
        ("== x: bag\n[weapon.w]\next.bag.wieght = 1", "unknown-field x:2 `weight`"),
        ("== x: bag\n[weapon.w]\next.weight = 1", "unknown-field x:2 `ext.bag.weight`"),
        ("== x: bag\n[weapon.w]\nweight = 1", "unknown-field x:2 `ext.bag.weight`"),
        ("== x\n[weapon.w]\next.bag.weight = 1", "undeclared-dependency x:2 `bag`"),
        ("== x\n[extend.wepon.fields]", "unknown-kind x:1 `weapon`"),
        ("== x\n[extend.weapon.fields]\nn = { type = 'number' }", "bad-kind x:2 needs a `default`"),
        ("== x\n[kind.k.fields]\next = { type = 'map' }\n[extend.k.fields]", "bad-kind x:3 called `ext`"),
    ] {
        check_problems(&load(&format!("{BAG}{fixture}")), &[expected]);
    }
}

const SPELL: &str = "== a\n-- scripts/s.lua\nreturn 1\n-- content/kind.toml\n[kind.spell.fields]
    school = { type = 'choice', choices = ['fire', 'ice'], default = 'ice' }
    glow = { type = 'color', default = '#ffffff' }
    cast = { type = 'script', optional = true }
    cost = { type = 'table', fields = { mana = { type = 'integer', default = 5 }, hidden = { type = 'boolean', default = false } } }
    steps = { type = 'list', of = { type = 'table', fields = { at = { type = 'number' } } } }
    area = { type = 'table', optional = true, fields = { radius = { type = 'number' } } }
    -- content/a.toml";

fn spell(line: &str) -> String {
    format!("{}\n[spell.s]\n{line}", SPELL.replace("\n    ", "\n"))
}

#[test]
fn a_declared_field_can_be_a_choice_a_color_a_script_or_a_table() {
    check(
        &spell("cast = 'scripts/s.lua'\nadd.cost.mana = 2\nsteps = [{ at = 1 }]"),
        &[
            ("spell a:s school", "\"ice\""),
            ("spell a:s cast", "\"a:scripts/s.lua\""),
            ("spell a:s cost", r#"{ "mana": 7, "hidden": false }"#),
            ("spell a:s area", "null"),
        ],
    );
    for (line, expected) in [
        ("school = 'fyre'", "wrong-type a:2 `fire`"),
        ("glow = 'red'", "wrong-type a:2 #rrggbb"),
        ("cast = 'pack.toml'", "wrong-asset a:2 Lua"),
        ("cost.mna = 1", "unknown-field a:2 `mana`"),
        ("steps = [{}]", "bad-value a:2 `steps.at` must be set"),
        ("area = {}", "invalid-result a:1 `area.radius` has no default"),
    ] {
        check_problems(&load(&spell(line)), &[expected]);
    }
}

#[test]
fn a_fallback_kind_gives_way_to_another_of_its_name() {
    let loaded =
        load("== a\n[kind.status]\nfallback = true\n[status.own]\n== b: a\n[kind.status]\n== c: a b\n[status.x]");
    check_problems(&loaded, &[]);
    assert_eq!(Vec::from_iter(loaded.catalog.ids("status").chain(loaded.catalog.ids("a:status"))), ["c:x", "a:own"]);
}
