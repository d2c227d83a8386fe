//! What a script cannot reach, change or use up.

use std::time::Duration;

use super::world::{Match, ONE_AGENT, fails, prints, starting};
use crate::Output;

#[test]
fn nothing_reaches_the_machine() {
    let names = "io os debug coroutine package load loadstring dofile getfenv setfenv gcinfo collectgarbage newproxy";
    for name in names.split(' ') {
        fails(&format!("print({name})"), &format!("there is no `{name}`"));
    }
    fails("math.randomseed(1)", "math has no `randomseed`");
    fails("require('../../outside')", "names no script");
    fails("require('os')", "must start with `./`");
}

#[test]
fn globals_libraries_and_the_engines_tables_cannot_be_changed() {
    fails("oops = 1", "write `local oops`");
    for change in [
        "string.upper = nil",
        "math.extra = 1",
        "bt.RUNNING = 1",
        "rawset(_G, 'print', 1)",
        "rawset(table, 'insert', 1)",
        "getmetatable('').__index.upper = nil",
        "getmetatable('').__index = nil",
        "getmetatable(vector.one).__index = nil",
        "game.memory = {}",
        "game.params.x = 1",
        "game:spawn().id = 7",
        "content.get('mode', 'mode').script = 1",
        "settings.owner = 1",
        "table.clear(bt.wait { seconds = 1 })",
    ] {
        fails(change, "cannot be changed");
    }
    fails("setmetatable(game, nil)", "protected metatable");
    fails("game:spawn().team = 'blue'", "entity.team cannot be assigned");
    fails("game:spawn().ammunition = 3", "keep your own data in `entity.memory`");
}

#[test]
fn a_misspelled_name_gets_the_nearest() {
    fails("print(bt.RUNING)", "did you mean `RUNNING`?");
    fails("prnt(1)", "did you mean `print`?");
    fails("game:spwan()", "did you mean `spawn`?");
    fails("print(game:spawn().memroy)", "did you mean `memory`?");
    fails("print(settings.ownr)", "did you mean `owner`?");
    fails("game.spawn('tree')", "game:spawn: call it with a colon");
    fails("game:spawn().kill(1)", "entity:kill: call it with a colon");
    fails("game:spawn(5)", "game:spawn: argument 1 must be a string, not a number");
}

#[test]
fn nothing_shows_an_address_or_the_collector() {
    prints(
        "local t = {} print(t, print, tostring(t), `{t} {print}`, ('%*'):format(t), game)",
        "table function table table function table game",
    );
    prints(
        "print(select(2, pcall(function() game:spawn(5) end)))",
        "game:spawn: argument 1 must be a string, not a number",
    );
    prints("print(`{1} { {} }`, `{1} {2} {print}`)", "1 table 1 2 function");
    prints("error({})", "!a table was raised as an error");
}

#[test]
fn work_is_counted_in_steps_that_nothing_escapes() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() print('handled') end) print('escaped')",
        "table.sort({ 1, 2 }, function() while true do end end)",
        "string.find(string.rep('a', 5000), string.rep('.-', 30) .. 'b')",
        "string.find(string.rep('a', 1e7), string.rep('a', 1e6) .. 'b', 1, true)",
        "string.match(string.rep('a', 1e6), '[' .. string.rep('b', 1e6) .. 'a]*')",
        "table.move({}, 1, 2e9, 2)",
        "string.rep('', 1e12)",
        "local t = {} while true do table.insert(t, 1, 0) end",
        "local t = table.create(1e5, 0) while true do table.sort(t) end",
        "local s = string.rep('a', 1e6) while true do s:upper() end",
    ] {
        let game = starting(body);
        assert_eq!(game.output.len(), 1, "{body}: {:?}", game.output);
        assert_eq!((game.faults()[0].code.as_str(), game.faults()[0].line), ("script-steps", Some(2)), "{body}");
    }
    fails("local function f() return 1 + f() end f()", "stack overflow");
    fails("local t = setmetatable({}, { __index = function(t) return t.x end }) print(t.x)", "stack overflow");
}

#[test]
fn memory_is_limited_and_garbage_does_not_count() {
    let hog = "local t, s = {}, string.rep('x', 1e6) for i = 1, 1e3 do t[i] = s .. i end";
    fails(hog, "256 MiB");
    fails(&format!("pcall(function() {hog} end) print('escaped')"), "256 MiB");
    prints("local t, s = {}, string.rep('x', 1e6) for i = 1, 600 do t[i % 200] = s .. i end print('done')", "done");
}

#[test]
fn a_pack_that_is_full_can_still_be_saved_and_harms_no_other() {
    let hog = "return { tick = function(game) local s = string.rep('x', 1e6) while true do table.insert(game.memory, s .. #game.memory) end end }";
    let mut game =
        Match::new(&[("t/mode", "return { tick = function(game) print(game:spawn().id) end }"), ("hog/rule", hog)]);
    assert!(game.run(4).ends_with("| 4 |"));
    assert!(game.state().0.packs["hog"].heap.strings.len() > 200);
}

#[test]
fn a_fault_is_reported_once_with_its_stack_and_then_counted() {
    let tree = "local help = require('./lib/help')\nreturn bt.selector {\nbt.action('a', function() help.fail() end), bt.action('b', function() print('b') end) }";
    let help = "return { fail = function()\nlocal missing = nil; return missing.field end }";
    let mut game = Match::new(&[ONE_AGENT, ("t/tree", tree), ("t/lib/help", help)]);
    game.expect("!attempt to index nil with 'field' b | b |").run(10);
    let fault = game.faults()[0].clone();
    assert_eq!(fault.stack, ["t:scripts/lib/help.lua:2, in fail", "t:scripts/tree.lua:3"]);
    assert_eq!(fault.source.as_deref(), Some("local missing = nil; return missing.field end }"));
    assert!(game.output.contains(&Output::Repeated { tick: 10, diagnostic: fault.clone(), count: 10 }));
    assert_eq!(game.scripts.faults(), [(fault, 12)]);
}

#[test]
fn three_overruns_suspend_a_script_until_its_pack_changes() {
    let tree = |word| format!("return bt.action('a', function() print('{word}') table.move({{}}, 1, 2e9, 2) end)");
    let (first, second) = (tree("a"), tree("b"));
    let files = [ONE_AGENT, ("t/tree", first.as_str())];
    let mut game = Match::new(&files);
    game.run(2);
    let mut game = game.restored(&files);
    assert!(game.run(2).ends_with("is suspended until its pack changes | |"));
    game.reload(&[files[0], files[1], ("stranger/rule", "return {}")]);
    game.expect("|").reload(&[ONE_AGENT, ("t/tree", &second)]);
    assert!(game.run(1).starts_with("b !the script took more than"));
}

#[test]
fn a_call_that_the_clock_stops_is_stopped_at_the_same_step_in_a_replay() {
    let files = [("t/mode", "return { tick = function(game) for n = 1, 1e6 do game.memory.n = n end end }")];
    let mut recorded = Match::new(&files);
    recorded.scripts.set_time_limit(Duration::from_micros(200));
    recorded.run(1);
    let Output::Stopped(stop) = recorded.output[0] else { panic!("{:?}", recorded.output) };
    let mut replayed = Match::new(&files);
    replayed.scripts.expect_stop(stop);
    replayed.run(1);
    assert_eq!((replayed.state(), replayed.output), (recorded.state(), recorded.output));
}

#[test]
fn the_log_takes_a_thousand_lines_a_tick_of_a_thousand_characters() {
    let mut game =
        Match::new(&[("t/mode", "return { tick = function()\nfor _ = 1, 1500 do print(('é'):rep(3000)) end end }")]);
    game.run(2);
    let line = "é".repeat(1000);
    let lines = game.output.iter().filter(|output| matches!(output, Output::Log { message, .. } if *message == line));
    assert_eq!(lines.count(), 2000);
    assert_eq!(
        game.faults().iter().map(|fault| (fault.code.as_str(), fault.line)).collect::<Vec<_>>(),
        [("script-log", Some(2))]
    );
}

#[test]
fn only_plain_data_of_a_bounded_size_is_copied() {
    fails("game:emit('x', { a = { print } })", "`a[1]` is a function, which is not plain data");
    fails("local t = {} t.t = t game:emit('x', t)", "contains itself");
    fails("game:emit('x', { [{}] = 1 })", "a key that is no number");
    fails("local t = {} for _ = 1, 99 do t = { t } end game:emit('x', t)", "more than 64 deep");
    fails("local t = { ('x'):rep(1e5) } for _ = 1, 50 do t = { t, t } end game:emit('x', t)", "more than 32 MiB");
}
