//! `check`, `list`, `show`, `explain` and `conflicts`.

use serde_json::json;

use crate::support::{Machine, pack};

/// `core` has a gun, on whose damage `a` and `b` conflict, and `broken` fails.
fn modded() -> Machine {
    let machine = Machine::new();
    machine.put(
        "core.zip",
        &pack("core", "[weapon.pop_gun]\nname = \"Pop\\u001b[2J\"\ndamage = 10\nformerly = [\"old\"]"),
    );
    machine.put("a", &pack("a", "[patch.weapon.\"core:pop_gun\"]\nadd.damage = 2").needs("core"));
    machine.put("b", &pack("b", "[patch.weapon.\"core:pop_gun\"]\nmultiply.damage = 3").needs("core"));
    machine.put("broken", &pack("broken", "[weapon.w]\n\"dämge\" = 1"));
    machine
}

#[test]
fn check_quotes_the_line_and_marks_the_place() {
    let machine = modded();
    machine
        .run("check", 1)
        .says("--> broken:content/a.toml:2:1")
        .says("2 | \"dämge\" = 1\n  | ^^^^^^^\n")
        .says("1 error and 1 warning");
    let report = machine.json("check", 1);
    let error = &report["diagnostics"][1];
    let keys = ["severity", "code", "pack", "file", "line", "column", "help"].map(|key| &error[key]);
    assert_eq!(
        json!(keys),
        json!(["error", "unknown-field", "broken", "content/a.toml", 2, 1, "did you mean `damage`?"])
    );
    let last = report["packs"].as_array().unwrap().last().unwrap();
    assert_eq!(json!([last["id"], last["version"], last["status"]]), json!(["broken", "1.0.0", "failed"]));
}

#[test]
fn check_takes_packs_from_outside_the_mods_folder() {
    let machine = Machine::new();
    machine.put("../draft", &pack("draft", "[weapon.w]\ndamage = -1"));
    machine.run("check", 0).says("no problems");
    machine.run("check draft", 1).says("must be at least 0");
    machine.run("check nowhere", 1).says("nowhere");
}

#[test]
fn reports_work_while_an_unrelated_pack_is_broken() {
    let machine = modded();
    assert_eq!(machine.json("show weapon core:old", 0)["damage"], 36);
    assert!(machine.json("list weapon", 0).as_array().unwrap().contains(&json!("core:pop_gun")));
    let conflict =
        json!({ "kind": "weapon", "id": "core:pop_gun", "field": "damage", "packs": ["a", "b"], "winner": "b" });
    assert_eq!(machine.json("conflicts", 0), json!([conflict]));
    let story = machine.json("explain weapon core:pop_gun damage", 0);
    let steps: Vec<_> = story["steps"].as_array().unwrap()[1..]
        .iter()
        .map(|step| json!([step["op"], step["pack"], step["line"], step["value"]]))
        .collect();
    assert_eq!(json!(steps), json!([["set", "core", 3, 10], ["add", "a", 2, 12], ["multiply", "b", 2, 36]]));
    machine.run("explain weapon pop_gun damage", 0).says("multiply 3  = 36  b:content/a.toml:2").says("b wins");
    machine.run("list", 0).says("1 pack failed to load");
}

#[test]
fn an_unknown_name_exits_with_1_and_says_what_was_meant() {
    let machine = modded();
    machine.run("show wepon core:pop_gun", 1).says("did you mean `weapon`?");
    machine.run("show weapon core:pop_gnu", 1).says("did you mean `core:pop_gun`?");
    machine.run("explain weapon core:pop_gun damge", 1).says("did you mean `damage`?");
    machine.run("show weapon broken:w", 1).says("`broken` failed to load");
}

#[test]
fn a_packs_text_cannot_act_on_the_terminal() {
    let machine = modded();
    machine.put("evil", &pack("evil", "[weapon.w]\n\"\\u001b[2J\" = 1\n# \u{1b}[2J"));
    for command in ["check", "list weapon", "show weapon core:pop_gun", "explain weapon core:pop_gun"] {
        let output = machine.command(command).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(
            text.contains("\u{1b}[0m") && text.contains("[2J") && !text.contains("\u{1b}[2J"),
            "{command}: {text:?}"
        );
    }
}

#[test]
fn a_galaxy_is_written_a_star_to_a_row_in_plain_numbers() {
    let machine = Machine::new();
    machine.put("t", &pack("t", "[galaxy.g]\nstars = 300\nradius = 1"));
    machine.run("galaxy t:g --csv g.csv", 0);
    let mut table = csv::Reader::from_path(machine.path("g.csv")).unwrap();
    assert_eq!(table.headers().unwrap(), vec!["index", "x", "y", "z", "w", "star"]);
    let rows: Vec<_> = table.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 300);
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(row[0], index.to_string());
        assert!((1..5).all(|column| row[column].parse::<f32>().unwrap().to_string() == row[column]), "{row:?}");
    }
}
