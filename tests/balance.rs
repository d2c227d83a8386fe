//! `balance`: each seed's result, sweeps and searches.

use serde_json::{Value, json};

use crate::support::{Machine, pack};

/// Red wins with a chance in percent of the weapon's damage, plus ten for each round of a burst past the first.
fn duel() -> Machine {
    let content = "[mode.m]\nscript = 'scripts/m.lua'\n[weapon.w]\ndamage = 10\n[weapon.spare]\n[character.c]
        [behavior.b]\nscript = 'scripts/b.lua'\nparams.caution = 0";
    let mode = "return {
        start = function(game) game:spawn('character', 'c'):damage(7) end,
        tick = function(game)
            local weapon, caution = content.get('weapon', 'w'), content.get('behavior', 'b').params.caution
            local chance = weapon.damage + (weapon.pellets - 1) * 10 - caution
            game:finish { winner = if math.random() * 100 < chance then 'red' else 'blue' }
        end,
    }";
    let machine = Machine::new();
    machine.put(
        "t",
        &pack("t", content).with("scripts/m.lua", mode).with("scripts/b.lua", "return bt.wait { seconds = 1 }"),
    );
    machine
}

#[test]
fn each_seed_is_named_and_damage_by_scripts_is_counted() {
    let machine = duel();
    let summary = &machine.json("balance t:m --matches 40 --seed 100", 0)["baseline"];
    assert_eq!(summary["damage_by_weapon"], json!({ "t:(scripts)": 7.0 }));
    let seed = &summary["results"].as_array().unwrap().iter().find(|it| it["winner"] == "red").unwrap()["seed"];
    assert_eq!(machine.play(&format!("t:m --seed {seed}"), 0).last().unwrap()["winner"], "red");
    let command = format!("starloom play t:m --seed {seed} --inspect");
    machine.run("balance t:m --matches 40 --seed 100", 0).says("won by red").says(&command);
}

#[test]
fn a_sweep_gives_for_each_value_what_set_gives() {
    let machine = duel();
    let sweep = &machine.json("balance t:m --matches 10 --sweep weapon.w.damage=0,50.5,100", 0)["sweep"];
    assert_eq!(Vec::from_iter((0..3).map(|at| sweep[at]["value"].clone())), [json!(0), json!(50.5), json!(100)]);
    assert_eq!(
        sweep[1]["summary"],
        machine.json("balance t:m --matches 10 --set weapon.t:w.damage=50.5", 0)["changed"]
    );
    machine.run("balance t:m --matches 4 --sweep weapon.w.damage=0,100", 0).says(&"░".repeat(40)).says("█ blue");
    machine.run("balance t:m --matches 2 --sweep weapon.spare.damage=1,2", 0).says("gave the same matches");
    machine.run("balance t:m --set weapon.t:w.damage=1 --sweep weapon.w.damage=1,2", 1).says("changed twice");
    machine.run("balance t:m --sweep weapon.w.pellets=1,1.5", 1).says("whole number");
    machine.run("balance t:m --sweep behavior.b.params.cautoin=1,2", 1).says("did you mean `caution`?");
}

#[test]
fn a_search_finds_a_rate_or_says_why_there_is_none() {
    let machine = duel();
    let solve = |range: &str, status| {
        machine.json(&format!("balance t:m --matches 20 --target red=50% --solve {range}"), status)
    };
    let is_near = |found: &Value, expected: f64, within: f64| (found.as_f64().unwrap() - expected).abs() <= within;
    let falling = &solve("behavior.b.params.caution=-90..10", 0)["solved"];
    assert!(is_near(&falling["rate"], 0.5, 0.01) && is_near(&falling["value"], -40.0, 25.0), "{falling}");
    assert!(solve("weapon.w.pellets=1..10", 0)["solved"]["value"].is_u64());
    assert!(solve("weapon.w.damage=1..15", 1)["message"].as_str().unwrap().contains("holds no value"));
    machine.run("balance t:m --matches 2 --solve weapon.w.damage=1..99 --target rde=0.5", 1).says("won by");
    machine.run("balance t:m --solve weapon.w.damage=1..99 --target red=70", 2).says("from 0 to 1");
}
