//! `starloom test`, and the files that are generated from the script API. `STARLOOM_BLESS=1` writes those again.

use crate::support::{Machine, pack, read, repository, sources};

const CONTENT: &str = "[mode.m]\nscript = 'scripts/mode.lua'\n[character.bot]\n";
const MODE: &str = "return { tick = function(game) game.memory.roll = math.random(1e9) if game.tick == 99 then error('late') end end }";

/// Runs one file of tests, and gives `ok` or the first error's line and message for each.
#[track_caller]
fn check(tests: &str, expected: &[&str]) {
    let machine = Machine::new();
    machine.put("t", &pack("t", CONTENT).with("scripts/mode.lua", MODE).with("tests/a.lua", tests));
    let noisy = pack("noisy", "[rule.r]\nscript = 'scripts/r.lua'").with("scripts/r.lua", "return { tick = error }");
    machine.put("noisy", &noisy);
    let report = machine.json("test t", i32::from(expected.iter().any(|verdict| *verdict != "ok")));
    let verdict = |test: &serde_json::Value| match test["diagnostics"].get(0) {
        Some(error) => format!("{}: {}", error["line"], error["message"].as_str().unwrap()),
        None => "ok".to_owned(),
    };
    assert_eq!(report["tests"].as_array().unwrap().iter().map(verdict).collect::<Vec<_>>(), expected);
}

#[test]
fn a_test_plays_a_real_match_and_sees_its_packs_memory() {
    check(
        "test('plays', function(t)
            local game = t:start('m', { seed = 3 })
            local bot = game:spawn('character', 'bot')
            bot:damage(1e9)
            for _ in { 1, 2 } do t:run { seconds = 0.25 } end
            assert(game.tick == 30 and game.memory.roll and not bot.valid)
        end)
        test('needs no match', function() assert(content.get('character', 'bot')) end)",
        &["ok", "ok"],
    );
}

#[test]
fn a_test_follows_a_match_to_the_next() {
    check(
        "test('goes on', function(t)
            local game = t:start('m', { seed = 3, players = 1 })
            game.storage.gold = 5
            game:finish { next = 'm' }
        end, function(t, game)
            t:run { ticks = 1 }
            assert(game.tick == 1 and game.seed == 4 and #game:players() == 1)
            error(`it has {game.storage.gold} gold`)
        end)
        test('ends', function(t) t:start('m'):finish {} end, function() end)",
        &[
            "8: it has 5 gold",
            "10: the test has a function for another match, but this one has not finished with a `next`",
        ],
    );
}

#[test]
fn a_failure_has_its_line_and_the_other_tests_go_on() {
    check(
        "test('a', function(t) t:start('m') t:run { ticks = 1 } assert(false, 'never') end)
        test('b', function(t) t:start('m') t:run { seconds = 2 } end)
        test('c', function(t) t:start('nowhere:x') end)
        test('d', function(t) t:start('m') while true do end end)
        test('e', function(t) t:start('m') t:run { seconds = 1e9 } end)
        test('f', function(t) t:start('m') t:run { second = 1 } end)
        test('g', function(t) t:start('m') end)",
        &[
            "1: never",
            "1: late",
            "3: there is no mode `nowhere:x`",
            "4: the script took more than 5000000 steps in one call",
            "5: the test runs for more than 24 hours of game time",
            "6: t:run has no `second`",
            "ok",
        ],
    );
    check("\ntest('a')", &["2: `test` takes a name and a function"]);
}

#[test]
fn a_pack_that_is_missing_or_broken_fails() {
    let machine = Machine::new();
    machine.put("broken", &pack("broken", "[weapon").with("tests/a.lua", ""));
    machine.run("test brokn", 1).says("did you mean `broken`?");
    machine.run("test broken", 1).says("failed to load");
    assert_ne!(machine.json("test mods/broken", 1)["diagnostics"], serde_json::json!([]));
    machine.put("../elsewhere", &pack("elsewhere", ""));
    machine.run("test elsewhere", 1).says("move it to the mods folder");
    machine.run("test --filter nothing-is-called-this", 1).says("the pack loads");
}

#[test]
fn finding_no_test_is_no_success() {
    let machine = Machine::new();
    machine.put("t", &pack("t", "").with("tests/helper.lua", "return {}"));
    machine.run("test t", 1).says("`t` has no tests");
    assert_eq!(machine.json("test t", 1)["passed"], 0);
    machine.run("test base --filter nothing-is-called-this", 1).says("no tests ran");
}

#[test]
fn every_test_of_the_packs_in_the_repository_runs_and_passes() {
    let report = Machine::with_the_example_mods().json("test", 0);
    let ran = report["tests"].as_array().unwrap();
    let files = ["packs", "mods"].map(|folder| sources(folder, &["lua", "luau"])).concat();
    let mut declared = 0;
    for path in files.iter().filter(|path| path.iter().nth(2).is_some_and(|folder| folder == "tests")) {
        let names: Vec<_> = path.iter().map(|name| name.to_str().unwrap()).collect();
        let written = read(path).lines().filter(|line| line.trim_start().starts_with("test(")).count();
        let found = ran.iter().filter(|test| test["pack"] == names[1] && test["file"] == names[2..].join("/")).count();
        assert!(found >= written, "{} has {written} tests, and {found} ran", path.display());
        declared += written;
    }
    assert!(declared > 50 && report["passed"] == ran.len(), "{declared} tests were found");
}

#[test]
fn generated_files_are_fresh() {
    let api = starloom_sim::api();
    let files = [
        ("schemas/starloom.d.luau", api.definitions()),
        ("schemas/selene.yml", api.selene()),
        ("docs/reference/scripts.md", api.reference()),
    ];
    for (path, generated) in files {
        if std::env::var("STARLOOM_BLESS").as_deref() == Ok("1") {
            std::fs::write(repository(path), &generated).unwrap();
        }
        let committed = std::fs::read_to_string(repository(path)).unwrap_or_default();
        assert!(committed.lines().eq(generated.lines()), "{path} is stale: run the tests with STARLOOM_BLESS=1");
    }
}

#[test]
fn a_test_can_answer_the_lobby_and_work_a_players_hud() {
    let machine = Machine::new();
    let content = "[mode.main]\nscript = 'scripts/m.lua'\nchoices.laps = { number = 1, min = 1, max = 9 }";
    let mode = "return { on = { click = function(game, event) game.memory.clicked = event.button end } }";
    let test = "test('a', function(t)
        local game = t:start('main', { players = 2, choices = { laps = 3 } })
        t:click(2, 'go')
        assert(game.choices.laps == 3 and #game:players() == 2 and game.memory.clicked == 'go')
    end)";
    machine.put("t", &pack("t", content).with("scripts/m.lua", mode).with("tests/a.lua", test));
    assert_eq!(machine.json("test t", 0)["passed"], 1);
    machine.play("t --ticks 1", 0);
}

/// Named as folders, they get the trial decoding that the program's own copies are spared.
#[test]
fn the_sources_of_the_built_in_packs_have_no_problems() {
    for folder in std::fs::read_dir(repository("packs")).unwrap() {
        let command = format!("check {}", folder.unwrap().path().display());
        assert_eq!(Machine::new().json(&command, 0)["diagnostics"], serde_json::json!([]));
    }
}

#[test]
fn definitions_outside_content_get_a_warning() {
    let machine = Machine::new();
    let manifest = "format = 1\nid = 't'\nversion = '1.0.0'";
    machine.put("t", &crate::support::Files::default().with("pack.toml", manifest).with("contents/a.toml", "[prop.p]"));
    assert_eq!(machine.json("check", 0)["diagnostics"][0]["code"], "misplaced-file");
}

#[test]
fn a_test_is_warned_of_what_no_player_could_do() {
    let mode = "return { start = function(game)
            game:hud('shop', { row = { { button = 'buy' }, { button = 'sell', disabled = true } } }) end,
        on = { click = function(_, event) print(event.button) end } }";
    let test = "test('shop', function(t) t:start('m', { players = 1 }) t:click(1, 'buy') t:press(1, 'dash')
        t:click(1, 'sell')
        t:click(1, 'steal')
        t:press(1, 'dahs') end)";
    let content = "[mode.m]\nscript = 'scripts/m.lua'\nactions.dash.key = 'K'";
    let machine = Machine::new();
    machine.put("t", &pack("t", content).with("scripts/m.lua", mode).with("tests/a.lua", test));
    let case = &machine.json("test t", 0)["tests"][0];
    assert_eq!(case["log"], serde_json::json!(["tick 0, t: buy", "tick 0, t: steal"]));
    let lines: Vec<_> = case["diagnostics"].as_array().unwrap().iter().map(|warning| &warning["line"]).collect();
    assert_eq!(lines, [2, 3, 4]);
}

#[test]
fn a_wrong_argument_to_an_input_fails_its_test_at_its_line() {
    let test = "test('a', function(t) t:start('m', { players = 1 })
        t:world_click(1, 'here') end)";
    let machine = Machine::new();
    machine.put("t", &pack("t", "[mode.m]\ncontrols.pointer = true").with("tests/a.lua", test));
    let failure = &machine.json("test t", 1)["tests"][0]["diagnostics"][0];
    assert_eq!(failure["line"], 2);
    assert!(failure["message"].as_str().unwrap().contains("argument 2 must be an entity or a vector"), "{failure}");
}
