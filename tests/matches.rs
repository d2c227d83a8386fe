//! `run` and `balance`: whole matches, their saves and their replays.

use serde_json::{Value, json};

use crate::support::{Files, Machine, messages, pack, repository};

/// The mode `t:m`, in which one bot says `word` and its count on every tick.
fn counter(word: &str) -> Files {
    let content = "[mode.m]\nscript = 'scripts/mode.lua'\n[behavior.b]\nscript = 'scripts/tree.lua'\n[character.bot]\nbehavior = 'b'";
    let tree = format!(
        "return bt.action('count', function(a)\na.memory.n = (a.memory.n or 0) + 1\nprint('{word}', a.memory.n)\nend)"
    );
    let mode = "return { start = function(game) game:spawn('character', 'bot') end }";
    pack("t", content).with("scripts/mode.lua", mode).with("scripts/tree.lua", tree)
}

/// The mode `t:m`, in which two teams shoot it out with weapons of their own.
fn duel() -> Files {
    let content = "[mode.m]\nscript = 'scripts/mode.lua'\n[behavior.b]\nscript = 'scripts/tree.lua'
        [weapon.red]\nspread = 6\n[weapon.blue]\nspread = 6
        [character.red]\nbehavior = 'b'\nweapons = ['red']\n[character.blue]\nbehavior = 'b'\nweapons = ['blue']";
    let mode = "return {
        start = function(game)
            for z, team in { 'red', 'blue' } do game:spawn('character', team, { team = team, position = vector.create(0, 0, z * 10) }) end
        end,
        on = { died = function(game, event) game:finish { winner = event.team } end } }";
    let tree = "return bt.action('shoot', function(agent) agent:fire_at(agent:nearest_enemy()) end)";
    pack("t", content).with("scripts/mode.lua", mode).with("scripts/tree.lua", tree)
}

fn ending(machine: &Machine, arguments: &str) -> Value {
    machine.play(arguments, 0).pop().unwrap()
}

#[test]
fn the_sandbox_depends_on_its_seed_alone() {
    let machine = Machine::new();
    let [one, again, other] =
        [1, 1, 2].map(|seed| ending(&machine, &format!("base:sandbox --ticks 600 --seed {seed}"))["hash"].clone());
    assert!(one == again && one != other);
}

#[test]
fn the_sandbox_keeps_all_its_state_in_a_save() {
    Machine::new().run("run base:sandbox --ticks 1800 --verify", 0).says("Verified");
}

#[test]
fn a_loaded_match_and_a_replay_end_as_the_original_did() {
    let machine = Machine::new();
    let whole = ending(&machine, "base:sandbox --ticks 900 --save a.save --save-at 500 --record a.replay");
    assert_eq!(ending(&machine, "--load a.save --ticks 900")["hash"], whole["hash"]);
    let replayed = ending(&machine, "--replay a.replay");
    assert_eq!((&replayed["hash"], &replayed["as_recorded"]), (&whole["hash"], &json!(true)));
    machine.run("run --load a.replay", 1).says("not a Starloom save");
}

#[test]
fn a_replay_plays_its_own_packs_and_edits_on_a_machine_that_has_neither() {
    let (machine, friend) = (Machine::new(), Machine::new());
    // The extra byte makes it a file that no built-in pack has.
    let icon = [std::fs::read(repository("packs/base/assets/icons/chaingun.png")).unwrap(), vec![0]].concat();
    machine.put("t.zip", &counter("one").with("assets/icon.png", icon));
    let mut live = machine.watch("t:m --record a.replay");
    live.until("log", "one");
    // A match ends when its mode says so, which needs no guess at how long a reload takes.
    let last = "return { tick = function(game) print('last') game:finish {} end }";
    machine.put("t.zip", &counter("two"));
    live.until("log", "two");
    machine.put("t.zip", &counter("two").with("scripts/mode.lua", last));
    let recorded = live.until("finished", "");
    live.wait();

    machine.put("t.zip", &counter("three"));
    std::fs::copy(machine.path("a.replay"), friend.path("a.replay")).unwrap();
    for (machine, missing) in [(&machine, 0), (&friend, 1)] {
        let events = machine.play("--replay a.replay --verify", 0);
        assert_eq!((messages(&events), &events.last().unwrap()["hash"]), (messages(&live.seen), &recorded["hash"]));
        assert_eq!(events.iter().filter(|event| event["diagnostic"]["code"] == "missing-asset").count(), missing);
    }
    assert_eq!(messages(&machine.play("--replay a.replay --diff", 0))[0], "three\t1");
}

#[test]
fn a_replay_names_the_first_decision_that_an_edit_changes() {
    let late = |tick: u32| {
        let tree = format!(
            "return bt.sequence {{ name = 'flee',\nbt.condition('late', function(a) return a.game.tick >= {tick} end) }}"
        );
        counter("").with("scripts/tree.lua", tree)
    };
    let machine = Machine::new();
    machine.put("t", &late(50));
    machine.play("t:m --ticks 100 --record a.replay", 0);
    machine.run("run --replay a.replay --diff", 0).says("Every decision was the recorded one");
    machine.put("t", &late(30));
    let mut events = machine.play("--replay a.replay --diff", 0);
    events.retain(|event| event["event"] == "differs");
    let expected = json!({
        "event": "differs", "tick": 30, "entity": 1, "node": "flee/late", "before": null, "after": "succeeded",
        "pack": "t", "file": "scripts/tree.lua", "line": 2,
    });
    assert_eq!(events, [expected]);
    machine.run("run t:m --diff", 2);
}

#[test]
fn loading_lists_the_packs_that_differ() {
    let machine = Machine::new();
    machine.put("t", &counter("old"));
    machine.play("t:m --ticks 2 --save a.save", 0);
    machine.put("t", &counter("new").version("1.1.0"));
    machine.put("extra", &pack("extra", ""));
    let events = machine.play("--load a.save --ticks 3", 0);
    let expected =
        json!([{ "pack": "extra", "saved": null, "now": "1.0.0" }, { "pack": "t", "saved": "1.0.0", "now": "1.1.0" }]);
    assert_eq!((&events[0]["differences"], messages(&events)), (&expected, vec!["new\t3"]));
}

#[test]
fn a_write_that_fails_leaves_the_earlier_save_whole() {
    let machine = Machine::new();
    machine.play("base:sandbox --ticks 1 --save a.save", 0);
    let before = std::fs::read(machine.path("a.save")).unwrap();
    // A limit on file size fails the write part of the way through, as a full disk does, or else kills the program.
    for signal in ["trap '' XFSZ", "true"] {
        let script = format!("{signal}; ulimit -f 1; exec \"$0\" run base:sandbox --ticks 9 --save a.save --mods mods");
        let failed = machine.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_starloom")]).output().unwrap();
        assert!(!failed.status.success());
        assert!(std::fs::read(machine.path("a.save")).unwrap() == before);
    }
    machine.play("base:sandbox --ticks 1 --save b.save", 0);
    let mut names = std::fs::read_dir(machine.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.to_string_lossy().starts_with('.')), "the killed program's draft is cleared away");
}

#[test]
fn files_of_every_format_still_open() {
    let (machine, formats) = (Machine::new(), repository("tests/formats"));
    let read = |name: &str| std::fs::read(formats.join(name)).unwrap();
    for name in ["pack.toml", "content/keepsake.toml", "scripts/mode.luau", "scripts/tree.luau"] {
        machine.write(&format!("keepsake/{name}"), read(&format!("keepsake/{name}")));
    }
    for name in ["1.save", "1.replay", "2.save", "2.replay"] {
        std::fs::write(machine.path(name), read(name)).unwrap();
    }
    let expected = ["timer", "walker: red, 75 health, rank 2, 3 laps, its own friend", "gone: blue", "4 entities"];
    for format in [1, 2] {
        assert_eq!(messages(&machine.play(&format!("--load {format}.save --ticks 100"), 0)), expected);
        assert_eq!(messages(&machine.play(&format!("--replay {format}.replay"), 0)), expected);
    }
}

#[test]
fn an_edit_applies_and_a_broken_one_waits() {
    let machine = Machine::new();
    machine.put("t.zip", &counter("one"));
    let mut live = machine.watch("t:m");
    live.until("log", "one");
    machine.put("t.zip", &counter("two").with("scripts/mode.lua", "\nreturn {"));
    let rejected = live.until("reload_rejected", "");
    assert_eq!(
        (&rejected["diagnostics"][0]["file"], &rejected["diagnostics"][0]["line"]),
        (&json!("scripts/mode.lua"), &json!(2))
    );
    live.until("log", "one");
    machine.put("t.zip", &counter("three"));
    live.until("log", "three");
    let counts: Vec<usize> =
        messages(&live.seen).iter().map(|line| line.split_once('\t').unwrap().1.parse().unwrap()).collect();
    assert_eq!(counts, Vec::from_iter(1..=counts.len()));
}

#[test]
fn restart_plays_again_after_each_edit_even_once_the_match_is_over() {
    let machine = Machine::new();
    machine.put("t.zip", &counter("one"));
    let mut live = machine.watch("t:m --restart");
    live.until("log", "one\t2");
    machine.put("t.zip", &counter("two"));
    assert_eq!(live.until("started", "")["tick"], 0);
    assert_eq!(live.until("log", "two")["message"], "two\t1");

    let brief = "return { tick = function(game) game:finish {} end }";
    machine.put("t.zip", &counter("two").with("scripts/mode.lua", brief));
    live.until("finished", "");
    machine.put("t.zip", &pack("t", ""));
    live.until("restart_failed", "");
    machine.put("t.zip", &counter("three"));
    assert_eq!(live.until("log", "three")["message"], "three\t1");
}

#[test]
fn a_file_that_is_saved_in_pieces_flashes_no_error() {
    use std::io::Write;
    let machine = Machine::new();
    machine.put("t", &counter("one"));
    let mut live = machine.watch("t:m");
    for word in ["two", "three"] {
        let mut file = std::fs::File::create(machine.path("mods/t/scripts/tree.lua")).unwrap();
        for piece in counter(word).0["scripts/tree.lua"].chunks(40) {
            (0..3).for_each(|_| drop(live.until("log", "")));
            file.write_all(piece).unwrap();
        }
        drop(file);
        live.until("log", word);
    }
    let events = live.seen.iter().filter(|event| event["event"] != "log").map(|event| &event["event"]);
    assert_eq!(events.collect::<Vec<_>>(), ["started", "reloaded", "reloaded"]);
}

#[test]
fn a_local_and_an_objects_class_outlast_a_save_file() {
    let tree = "local Count = {} Count.__index = Count function Count:up() self.n += 1 return self.n end
        local ticks = 0
        return bt.action('a', function(a)
            ticks += 1 a.memory.count = a.memory.count or setmetatable({ n = 100 }, Count) print(ticks, a.memory.count:up())
        end)";
    let machine = Machine::new();
    machine.put("t", &counter("").with("scripts/tree.lua", tree));
    machine.play("t:m --ticks 50 --verify --save a.save", 0);
    assert_eq!(messages(&machine.play("--load a.save --ticks 51", 0)), ["51\t151"]);
}

#[test]
fn verify_names_what_a_function_made_in_play_changes() {
    let tree = "local count\nreturn bt.action('a', function(a)
        local n = 0 count = count or function() n += 1 return n end a.memory.n = count() end)";
    let machine = Machine::new();
    machine.put("t", &counter("").with("scripts/tree.lua", tree));
    let printed = machine.run("run t:m --ticks 100 --verify", 1);
    printed.says("scripts/tree.lua: count").says("tick 24").says("memory.n").says("entity 1");
}

#[test]
fn a_script_error_fails_the_run_at_its_end() {
    let machine = Machine::new();
    machine
        .put("t", &counter("").with("scripts/tree.lua", "return bt.action('a', function()\nerror('\\27[31mno')\nend)"));
    let events = machine.play("t:m --ticks 30", 1);
    let errors: Vec<_> = events.iter().filter(|event| event["event"] == "script_error").collect();
    assert_eq!(
        (errors.len(), &errors[0]["diagnostic"]["line"], &events.last().unwrap()["tick"]),
        (1, &json!(2), &json!(30))
    );
}

#[test]
fn wrong_arguments_are_named() {
    let machine = Machine::new();
    machine.run("run base:sandbx", 1).says("base:sandbox");
    machine.run("run base:sandbox --choose squad=99", 1).says("from 0 to 40");
    machine.run("run base:sandbox --ticks 5 --save a.save --save-at 9", 1).says("never be at tick 9");
    machine.run("run base:sandbox --save nowhere/a.save", 1).says("no such folder");
    machine.run("run", 2);
}

#[test]
fn balance_shows_what_a_change_does_on_the_same_seeds() {
    let machine = Machine::new();
    machine.put("t", &duel());
    let report = machine.json("balance t:m --matches 24 --set weapon.t:red.damage=100", 0);
    let wins = |run: &str, team: &str| report[run]["wins"][team]["count"].as_u64().unwrap_or(0);
    assert!(wins("baseline", "red") + wins("baseline", "blue") == 24 && wins("baseline", "blue") > 3, "{report}");
    assert!(wins("changed", "red") == 24 && report["shifts"]["red"]["interval"][0].as_f64() > Some(0.0), "{report}");
    assert_eq!(report["baseline"], machine.json("balance t:m --matches 24", 0)["baseline"]);
    machine.run("balance t:m --set weapon.t:red.damge=1", 1).says("damage");
    for field in ["behavior.base:soldier.params", "character.base:trooper.multiply.behavior_params"] {
        machine.run(&format!("balance t:m --set {field}.sigth=1"), 1).says("did you mean `sight`?");
    }
}

#[test]
fn balance_counts_the_matches_that_ended_and_those_with_errors() {
    let machine = Machine::new();
    machine.put("t", &duel().with("scripts/mode.lua", "return { tick = function() error('boom') end }"));
    let report = machine.json("balance m --matches 3 --ticks 5", 1);
    let counts = ["finished", "unfinished", "with_errors"].map(|key| &report["baseline"][key]["count"]);
    assert_eq!(json!([report["mode"], counts]), json!(["t:m", [0, 3, 3]]));
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1);
    machine.run("balance m --matches 3 --ticks 5", 1).says("0 of 3").says("3 of 3").says("boom");
}

#[test]
fn a_save_whose_mode_does_not_load_is_refused_with_the_cause_and_left_whole() {
    let machine = Machine::new();
    machine.put("t", &counter("a"));
    machine.play("t:m --ticks 10 --save a.save", 0);
    machine.put("t", &counter("a").with("scripts/mode.lua", "return { start = }"));
    machine.run("run --load a.save --ticks 20 --save a.save", 1).says("without its mode").says("scripts/mode.lua");
    machine.put("t", &counter("a"));
    assert_eq!(messages(&machine.play("--load a.save --ticks 11", 0)), ["a\t11"]);
}

#[test]
fn a_warning_in_play_fails_no_run() {
    let machine = Machine::new();
    let mode = "return { tick = function(game) game:entities { definition = 'bto' } end }";
    machine.put("t", &counter("a").with("scripts/mode.lua", mode));
    let events = machine.play("t:m --ticks 20", 0);
    assert_eq!(events.iter().filter(|event| event["event"] == "script_warning").count(), 1);
}

#[test]
fn a_tracked_value_is_told_with_its_writer_live_and_from_a_recording() {
    let machine = Machine::new();
    machine.put("t", &counter("a"));
    let plain = ending(&machine, "t:m --ticks 3 --record r.replay");
    for start in ["t:m --ticks 3 --verify", "--replay r.replay"] {
        let events = machine.play(&format!("{start} --track entity(1).memory.n --track game.mode --as t"), 0);
        let values: Vec<_> = events.iter().filter(|event| event["event"] == "value").cloned().collect();
        let by = json!({ "pack": "t", "file": "scripts/tree.lua", "line": 2, "entity": 1, "node": "count" });
        let count =
            |n| json!({ "event": "value", "tick": n, "expression": "entity(1).memory.n", "value": n, "by": by });
        let mode = json!({ "event": "value", "tick": 1, "expression": "game.mode", "value": "t:m" });
        assert_eq!(values, [count(1), mode, count(2), count(3)]);
        assert_eq!(events.last().unwrap()["hash"], plain["hash"]);
    }
    for (expression, words) in [("math.random()", "random number"), ("game.memory.a.b", "index nil")] {
        let events = machine.play(&format!("t:m --ticks 3 --track {expression}"), 1);
        let errors: Vec<_> = events.iter().filter(|event| event["event"] == "value_error").collect();
        assert!(errors.len() == 1 && errors[0]["message"].as_str().unwrap().contains(words), "{errors:?}");
        assert_eq!(events.last().unwrap()["hash"], plain["hash"]);
    }
    machine.run("run t:m --track game.memory.a=1", 1).says("statement");
    machine.run("run t:m --track game.tick --as nobody", 1).says("nobody");
}

#[test]
fn a_test_goes_on_from_a_recording_and_reads_a_nodes_result() {
    let machine = Machine::new();
    machine.put("t", &counter("a"));
    machine.play("t:m --ticks 3 --record r.replay", 0);
    let test = "test('counts', function(t)
        t:load('tests/r.replay')
        assert(t:result(1, 'count') == nil and not pcall(t.result, t, 1, 'cuont'))
        t:run { ticks = 2 }
        assert(t:result(1, 'count') == 'success')
    end)";
    let replay = std::fs::read(machine.path("r.replay")).unwrap();
    machine.put("t", &counter("a").with("tests/r.replay", replay).with("tests/a.lua", test));
    assert_eq!(machine.json("test t", 0)["passed"], 1);
}
