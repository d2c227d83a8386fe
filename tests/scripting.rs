//! The scripts of entities and weapons, and what lasts from match to match.

use serde_json::json;

use crate::support::{Files, Machine, messages, pack, read};

fn mode(script: &str, content: &str) -> Files {
    pack("t", &format!("[mode.m]\nscript = 'scripts/m.lua'\n{content}")).with("scripts/m.lua", script)
}

fn machine_with(files: &Files) -> Machine {
    let machine = Machine::new();
    machine.put("t", files);
    machine
}

/// What scripts print in a run of `t:m`, or of a save or a replay.
#[track_caller]
fn printed(machine: &Machine, arguments: &str) -> String {
    messages(&machine.play(arguments, 0)).join(" ").replace('\t', ":")
}

#[test]
fn a_definitions_script_hears_only_its_own_events_and_before_the_mode() {
    let script = "return { start = function(game)
            local golem, imp = game:spawn('character', 'golem'), game:spawn('character', 'imp')
            golem:damage(10, imp) imp:damage(10, golem) game:after(0.5, 'poke', { entity = golem })
        end, on = { damage = function(_, event) print(event.amount) end } }";
    let golem = "local pokes = 0 return { before = { damage = function(_, event) event.amount /= 2 end },
        on = { spawned = function(_, event) print(event.entity.definition) end,
            ['t:poke'] = function() pokes += 1 print('poked', pokes) end } }";
    let content = "[character.imp]\n[character.golem]\nscript = 'scripts/golem.lua'";
    let machine = machine_with(&mode(script, content).with("scripts/golem.lua", golem));
    assert_eq!(printed(&machine, "t:m --ticks 60 --verify"), "t:golem 5 10 poked:1");

    machine.write("t/scripts/golem.lua", "\nreturn { tick = function() end }");
    let report = machine.json("check", 1);
    let problem = &report["diagnostics"][0];
    assert_eq!((&problem["file"], &problem["line"]), (&json!("scripts/golem.lua"), &json!(2)));
    assert!(problem["message"].as_str().unwrap().contains("only a mode or rule has `tick`"), "{problem}");
}

const PROGRESS: &str = "return {
    start = function(game) game.storage.runs = (game.storage.runs or 0) + 1 print(game.storage.runs, game.storage.best) end,
    tick = function(game)
        game.storage.best = math.max(game.storage.best or 0, game.tick)
        if game.tick == 7 then print('at 7', game.storage.runs) end
    end }";

#[test]
fn storage_is_kept_only_in_the_file_that_is_named() {
    let machine = machine_with(&mode(PROGRESS, ""));
    assert_eq!(printed(&machine, "t:m --ticks 5 --storage kept"), "1:nil");
    assert_eq!(printed(&machine, "t:m --ticks 3 --storage kept --verify"), "2:5");
    assert_eq!(printed(&machine, "t:m --ticks 3"), "1:nil");

    machine
        .put("u", &mode(PROGRESS, "").with("pack.toml", "format = 1\nid = 'u'\nversion = '1.0.0'\nformerly = ['t']"));
    std::fs::remove_dir_all(machine.path("mods/t")).unwrap();
    assert_eq!(printed(&machine, "u:m --ticks 1 --storage kept"), "3:5");
    assert_eq!(printed(&machine, "u:m --ticks 1 --storage kept"), "4:5");
}

#[test]
fn an_old_save_or_a_replay_sees_what_it_began_with_and_takes_no_progress_away() {
    let machine = machine_with(&mode(PROGRESS, ""));
    printed(&machine, "t:m --ticks 1 --storage kept");
    printed(&machine, "t:m --ticks 8 --storage kept --save old --save-at 2 --record replay");
    printed(&machine, "t:m --ticks 50 --storage kept");
    let loaded = machine.play("--load old --ticks 20 --storage kept", 0);
    assert_eq!(messages(&loaded), ["at 7\t2"]);
    assert!(json!(loaded).to_string().contains("`best` in storage is newer"), "{loaded:?}");
    assert_eq!(printed(&machine, "--replay replay --storage kept"), "2:1 at 7:2");
    assert_eq!(printed(&machine, "t:m --ticks 1 --storage kept"), "4:50");
}

#[test]
fn a_loaded_save_replaces_what_its_own_match_stored_once_it_has_gone_further() {
    let machine = machine_with(&mode(PROGRESS, ""));
    printed(&machine, "t:m --ticks 20 --storage kept --save old --save-at 2");
    printed(&machine, "--load old --ticks 10 --storage kept");
    std::fs::copy(machine.path("kept"), machine.path("copy")).unwrap();
    assert_eq!(printed(&machine, "t:m --ticks 1 --storage copy"), "2:20");
    printed(&machine, "--load old --ticks 30 --storage kept");
    assert_eq!(printed(&machine, "t:m --ticks 1 --storage kept"), "2:30");
}

#[test]
fn an_old_save_that_ends_early_replaces_its_matchs_storage_only_if_it_reaches_the_next_level() {
    let script = |ending: &str| {
        let script = format!(
            "return {{ start = function(game) print(game.storage.xp, game.storage.lives) game.storage.lives = 3 end,
                tick = function(game)
                    game.storage.xp = game.tick
                    if game.tick == 20 then game.storage.lives = 0 elseif game.tick == 5 then {ending} end
                end }}"
        );
        mode(&script, "")
    };
    for (ending, stored) in [("game:finish {}", "30:0"), ("game:finish { next = 'm' }", "5:3")] {
        let machine = machine_with(&script(""));
        printed(&machine, "t:m --ticks 30 --storage kept --save old --save-at 2");
        machine.put("t", &script(ending));
        printed(&machine, "--load old --storage kept");
        assert_eq!(printed(&machine, "t:m --ticks 0 --storage kept"), stored, "{ending}");
    }
}

#[test]
fn two_matches_at_once_keep_each_others_keys() {
    let script = "return { start = function(game)
        game.storage[game.seed] = true game:autosave()
        for seed in game.storage do print(seed) end
    end, tick = function(game) game.storage[game.seed] = game.tick game:autosave() print('tick', game.tick) end }";
    let machine = machine_with(&mode(script, ""));
    let mut live = machine.watch("t:m --seed 1 --storage kept");
    live.until("log", "tick\t2");
    assert_eq!(printed(&machine, "t:m --seed 2 --ticks 0 --storage kept"), "1 2");
    live.until("log", "tick\t125");
    assert_eq!(printed(&machine, "t:m --seed 3 --ticks 0 --storage kept"), "1 2 3");
}

#[test]
fn what_cannot_be_stored_is_named_and_the_file_stays_as_it_was() {
    let machine = machine_with(&mode(PROGRESS, ""));
    printed(&machine, "t:m --ticks 1 --storage kept");
    let kept = std::fs::read(machine.path("kept")).unwrap();
    let cases = [
        ("game.storage.hero = { pet = game:spawn('character', 'c') }", "`hero.pet` is an entity"),
        ("game.storage.hero = setmetatable({}, {})", "`hero` is a table with a metatable"),
        ("game.storage.log = string.rep('x', 5e6)", "more than 4 MiB"),
        ("game.storage.runs = nil error('a failed start')", "a failed start"),
    ];
    for (body, words) in cases {
        machine.put("t", &mode(&format!("return {{ start = function(game) {body} end }}"), "[character.c]"));
        machine.run("run t:m --ticks 1 --storage kept", 1).says(words);
        assert_eq!(std::fs::read(machine.path("kept")).unwrap(), kept, "{body}");
    }
    std::fs::write(machine.path("kept"), &kept[..kept.len() - 1]).unwrap();
    machine.run("run t:m --ticks 1 --storage kept", 1).says("is damaged");
    machine.run("run t:m --ticks 1 --storage mods/t/pack.toml", 1).says("not a storage file");
}

#[test]
fn a_match_names_the_mode_that_follows_it() {
    let finish = |next| {
        mode(&format!("return {{ tick = function(game) game:finish {{ next = '{next}' }} end }}"), "[mode.cave]")
    };
    assert_eq!(machine_with(&finish("cave")).play("t:m", 0).last().unwrap()["next"], "t:cave");
    machine_with(&finish("caev")).run("run t:m --ticks 1", 1).says("t:cave");
}

#[test]
fn a_test_opens_an_older_versions_save_and_can_start_with_storage() {
    let machine = machine_with(&mode("return { start = function(game) game.memory.gold = 5 end }", ""));
    machine.play("t:m --ticks 9 --save old", 0);
    let tests = "test('migrates', function(t)
            local game = t:load('tests/old.save')
            assert(game.tick == 9 and game.memory.purse.gold == 5)
            t:run { ticks = 1 }
        end)
        test('stored', function(t) assert(t:start('m', { storage = { level = 3 } }).storage.level == 3) end)
        test('absent', function(t) t:load('tests/older.save') end)";
    let newer = mode("return { migrate = function(game) game.memory.purse = { gold = game.memory.gold } end }", "");
    let save = std::fs::read(machine.path("old")).unwrap();
    machine.put("t", &newer.version("2.0.0").with("tests/old.save", save).with("tests/a.lua", tests));
    let report = machine.json("test t", 1);
    assert_eq!(report["passed"], 2, "{report}");
    assert!(report["tests"][2]["diagnostics"][0]["message"].as_str().unwrap().contains("tests/older.save"), "{report}");
}

#[test]
fn statuses_and_abilities_pass_their_tests() {
    let machine = machine_with(&Files::read("tests/statuses"));
    assert_eq!(machine.json("check", 0)["diagnostics"], json!([]));
    assert_eq!(machine.json("test t", 0)["passed"], 14);
}

#[test]
fn a_status_is_saved_and_follows_an_edit() {
    let machine = machine_with(&Files::read("tests/statuses"));
    assert_eq!(printed(&machine, "t:m --ticks 100 --save old --save-at 40 --verify"), "20:1");
    let edited = read("tests/statuses/content/a.toml")
        .replace("shield = 0.5", "shield = 2")
        .replace("duration = 2", "duration = 1");
    machine.write("t/content/a.toml", edited);
    assert_eq!(printed(&machine, "--load old --ticks 100"), "80:0");
}

#[test]
fn a_mods_own_kinds_of_those_names_still_work_beside_bases() {
    let machine = Machine::new();
    machine.put("rpg", &pack("rpg", "[kind.status.fields]\nrank = { type = 'number' }"));
    machine.put("addon", &pack("addon", "[status.noble]\nrank = 3").needs("base").needs("rpg"));
    assert_eq!(machine.json("show status addon:noble", 0)["rank"], 3);
}
