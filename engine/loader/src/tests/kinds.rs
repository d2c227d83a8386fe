//! The engine's kinds against their Rust types, and the kinds that packs declare.

use serde_json::{Value as Json, json};
use starloom_content::Type;
use starloom_kinds::*;

use super::{check, check_problems, check_values, load};
use crate::pass::ENGINE_KINDS;

/// `KEY = {}` for each map of tables, so that their defaults are decoded too.
fn entries_of_maps(holds: &Type, path: &str) -> String {
    match holds {
        Type::Record(record) => {
            record.fields().map(|(name, field)| entries_of_maps(&field.holds, &format!("{path}{name}."))).collect()
        }
        Type::Map(item) if matches!(**item, Type::Record(_)) => format!("{path}entry = {{}}\n"),
        _ => String::new(),
    }
}

#[track_caller]
fn check_decodes<K: Kind + PartialEq + std::fmt::Debug>() -> &'static str {
    let schema = ENGINE_KINDS.iter().find(|kind| kind.name == K::NAME).unwrap();
    // An empty entry of these is warned of.
    let maps = ["nodes", "placed", "mounts"]
        .into_iter()
        .fold(entries_of_maps(&schema.root, ""), |maps, name| maps.replace(&format!("{name}.entry = {{}}"), ""));
    let loaded = load(&format!("== a\n[{0}.plain]\nhidden = true\n[{0}.full]\n{maps}", K::NAME));
    check_problems(&loaded, &[]);
    assert_eq!(**loaded.catalog.get::<K>("a:plain".into()).unwrap(), K::default());
    assert_eq!(loaded.catalog.all::<K>().count(), 2);
    K::NAME
}

#[test]
fn a_heading_alone_decodes_to_the_kinds_default() {
    let checked = [
        check_decodes::<Character>(),
        check_decodes::<Weapon>(),
        check_decodes::<Vehicle>(),
        check_decodes::<Prop>(),
        check_decodes::<Planet>(),
        check_decodes::<starloom_kinds::Track>(),
        check_decodes::<Star>(),
        check_decodes::<Galaxy>(),
        check_decodes::<Behavior>(),
        check_decodes::<Mode>(),
        check_decodes::<Rule>(),
        check_decodes::<Sound>(),
        check_decodes::<Effect>(),
    ];
    assert_eq!(checked.len(), ENGINE_KINDS.len());
}

/// A form of JSON Schema that the reader does not know would accept anything, and then fail to decode.
#[test]
fn every_field_of_the_engine_has_a_known_type_and_a_tidy_default() {
    fn visit(holds: &Type, name: &str) {
        match holds {
            Type::Free => panic!("the type of `{name}` was not understood"),
            Type::List(item, _) => visit(item, name),
            Type::Map(item) if !matches!(**item, Type::Free) => visit(item, name),
            Type::Record(record) => record.fields().for_each(|(name, field)| {
                let default = field.default().unwrap_or_default().to_string();
                assert!(!default.contains("000000") || !default.contains('.'), "`{name}` defaults to {default}");
                visit(&field.holds, name);
            }),
            _ => {}
        }
    }
    ENGINE_KINDS.iter().for_each(|kind| visit(&kind.root, &kind.name));
}

const RECIPES: &str = r#"== a
        [kind.recipe.fields]
        seconds = { type = "number", default = 10, min = 0 }
        batch = { type = "integer", default = 1, max = 9 }
        unlocks = { type = "reference", kind = "weapon", optional = true }
        after = { type = "list", of = { type = "reference", kind = "recipe" }, default = ["ore"] }
        inputs = { type = "map", of = { type = "number", min = 0 }, default = { power = 1 } }
        [recipe.ore]
        unset = ["inputs.power"]
        after = []
"#;

#[test]
fn a_declared_kind_is_layered_like_any_other() {
    let more = r##"== b: a
        [weapon.gun]
        [recipe.steel]
        tags = ["metal"]
        unlocks = "gun"
        add.inputs.iron = 2
        [patch.recipe."#metal"]
        multiply.batch = 2.6"##;
    let steel = json!({
        "name": "", "description": "", "tags": ["metal"], "seconds": 10, "batch": 3, "unlocks": "b:gun", "after": ["a:ore"],
        "inputs": { "iron": 2, "power": 1 },
    });
    check(&format!("{RECIPES}{more}"), &[("recipe b:steel", &steel.to_string()), ("a:recipe a:ore inputs", "{}")]);
}

#[test]
fn a_declared_kind_is_checked_and_known_only_to_dependants() {
    let more = "== b: a\n[recipe.x]\nbatch = 10\ninputs.iron = -1\nsecond = 1\n== c\n[recipe.y]";
    let expected = [
        "bad-value b:2 at most 9",
        "bad-value b:3 at least 0",
        "unknown-field b:4 `seconds`",
        "unknown-kind c:1 `a:recipe`",
    ];
    check_problems(&load(&format!("{RECIPES}{more}")), &expected);
}

#[test]
fn a_vector_is_three_numbers() {
    let kind = "== a\n[kind.k.fields]\nat = { type = 'vector', min = -9 }\nway = { type = 'list', of.type = 'vector' }\n[k.x]\n";
    check(
        &format!("{kind}at = [1, -2.5, 3]\nappend.way = [[4, 5, 6]]"),
        &[("k a:x at", "[1, -2.5, 3]"), ("k a:x way", "[[4, 5, 6]]")],
    );
    for (lines, expected) in [
        ("", "invalid-result a:4 `at` has no default"),
        ("at = [0, 0, 0]\nway = [[1, 2]]", "bad-value a:6 a list of 3"),
        ("at = [0, 0, 0]\nway = [[1, 2, 1e39]]", "bad-value a:6 at most"),
        ("at = [0, 0, 0]\nappend.at = [1]", "wrong-operator a:6"),
        ("abstract = true\nat = [0, -10, 0]", "bad-value a:6 at least -9"),
    ] {
        check_problems(&load(&format!("{kind}{lines}")), &[expected]);
    }
}

#[test]
fn two_packs_can_share_a_kinds_name_and_hide_the_engines() {
    let declare =
        |id, n| format!("== {id}\n[kind.weapon.fields]\nn = {{ type = \"number\", default = {n} }}\n[weapon.own]\n");
    let both = declare("a", 1) + &declare("b", 2);
    let user = "== c: a b\n[\"b:weapon\".x]\n== d\n[weapon.y]\ndamage = 3";
    let (loaded, hides) = (load(&format!("{both}{user}")), ["hidden-kind a:1 `weapon`", "hidden-kind b:1"]);
    check_problems(&loaded, &hides);
    check_values(
        &loaded,
        &[("a:weapon a:own n", "1"), ("b:weapon c:x n", "2"), ("weapon d:y damage", "3"), ("weapon a:own", "null")],
    );
    check_problems(
        &load(&format!("{both}== c: a b\n[weapon.x]")),
        &[hides[0], hides[1], "ambiguous-kind c:1 `a:weapon` and `b:weapon`"],
    );
}

#[test]
fn a_field_with_no_default_must_be_set_in_each_definition_that_is_not_abstract() {
    let fixture =
        "== a\n[kind.k.fields]\nn = { type = \"number\" }\n[k.parent]\nabstract = true\n[k.set]\nn = 1\n[k.unset]";
    check_problems(&load(fixture), &["invalid-result a:7 `n` has no default"]);
}

#[test]
fn a_mistake_in_a_declaration_is_reported_once() {
    for (field, expected) in [
        ("x = { type = \"numbr\" }", "wrong-type a:2 did you mean `number`?"),
        ("x = { default = 1 }", "bad-kind a:2 needs a `type`"),
        ("x = \"number\"", "bad-kind a:2 to be a table"),
        ("x = { type = \"number\", default = -1, min = 0 }", "bad-value a:2 at least 0"),
        ("x = { type = \"number\", min = 2, max = 1 }", "bad-kind a:2 no number fits"),
        ("x = { type = \"number\", defualt = 1 }", "unknown-field a:2 did you mean `default`?"),
        ("x = { type = \"reference\", kind = \"wepon\" }", "unknown-kind a:2 did you mean `weapon`?"),
        ("add = { type = \"number\" }\nx = { type = \"number\" }", "bad-kind a:2 a word of the pack format"),
    ] {
        check_problems(&load(&format!("== a\n[kind.k.fields]\n{field}\n[k.one]\nx = 1")), &[expected]);
    }
}

#[test]
fn an_editors_schema_has_the_kinds_that_a_pack_can_see() {
    let catalog = load(&format!("{RECIPES}== b: a\n== c")).catalog;
    let schema = crate::schemas::content(&catalog, &["b"]);
    let field = |path: &str| schema.pointer(schema.pointer(path)?["$ref"].as_str()?.strip_prefix('#')?);
    assert_eq!(field("/properties/recipe/additionalProperties/properties/seconds").unwrap()["default"], 10);
    assert!(field("/properties/patch/properties/recipe/additionalProperties/properties/add").unwrap()["properties"]["batch"].is_object());
    assert_eq!(crate::schemas::content(&catalog, &["c"])["properties"]["recipe"], Json::Null);
}
