//! `base`'s senses, queries and claims, and the example that is made of them.

use serde_json::json;

use crate::support::{Files, Machine, messages, pack};

fn machine_with(name: &str, files: &Files) -> Machine {
    let machine = Machine::new();
    machine.put(name, files);
    assert_eq!(machine.json("check", 0)["diagnostics"], json!([]));
    machine
}

#[test]
fn the_libraries_pass_their_tests_and_are_saved() {
    let machine = machine_with("t", &Files::read("tests/agents"));
    machine.run("test t", 0);
    machine.play("t:brawl --ticks 300 --verify", 0);
}

#[test]
fn the_heist_is_won_and_lost_and_saved() {
    let machine = machine_with("heist", &Files::read("examples/heist"));
    machine.run("test heist", 0);
    machine.play("heist:main --ticks 300 --verify", 0);
}

#[test]
fn a_claim_lapses_when_a_save_is_loaded_under_a_tree_that_has_lost_its_node() {
    let content =
        "[mode.m]\nscript = 'scripts/m.lua'\n[behavior.b]\nscript = 'scripts/b.lua'\n[character.bot]\nbehavior = 'b'";
    let mode = "local claims = require('@base/claims')
        return { start = function(game) game:spawn('character', 'bot') end,
            tick = function(game) if game.tick == 400 then print(#claims.holders(game, 'post')) end end }";
    let tree = "return require('@base/claims').hold { key = 'post', bt.wait { seconds = 99 } }";
    let files = pack("t", content).needs("base").with("scripts/m.lua", mode).with("scripts/b.lua", tree);
    let machine = machine_with("t", &files);
    machine.play("t:m --ticks 10 --save held", 0);
    assert_eq!(messages(&machine.play("--load held --ticks 400", 0)), ["1"]);
    machine.write("t/scripts/b.lua", "return bt.wait { seconds = 99 }");
    assert_eq!(messages(&machine.play("--load held --ticks 400", 0)), ["0"]);
}

#[test]
fn a_misspelled_place_is_warned_of_once() {
    let tree = "local function aim(agent) agent.memory.target = agent.position end
        return bt.sequence { bt.action('aim', aim),
            require('@base/claims').hold { key = 'k', of = 'taget', bt.wait { seconds = 1 } } }";
    let content =
        "mode.m.placed.bot.character = 'bot'\nbehavior.b.script = 'scripts/b.lua'\ncharacter.bot.behavior = 'b'";
    let machine = machine_with("t", &pack("t", content).needs("base").with("scripts/b.lua", tree));
    let warning = "warning: the place \"taget\" has never been in memory; did you mean \"target\"?";
    assert_eq!(messages(&machine.play("t:m --ticks 200", 0)), [warning]);
}

#[test]
fn a_wrong_option_is_reported_at_the_line_that_gave_it() {
    let tree = "local query = require('@base/query')\nreturn query.find { name = 'a',\nquery.ring { raduis = 3 } }";
    let machine = Machine::new();
    machine.put("t", &pack("t", "[behavior.b]\nscript = 'scripts/b.lua'").needs("base").with("scripts/b.lua", tree));
    machine.run("check", 1).says("query.ring has no option `raduis`").says("--> t:scripts/b.lua:3");
}
