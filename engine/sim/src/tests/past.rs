//! Read-only expressions, who wrote what, and plots of the past.

use starloom_script::{Data, Expression, ReadErrorKind, logging_writes};

use super::saves::brawl;
use super::*;
use crate::{Inquiry, OccurrenceKind, Question};

const BOT: EntityId = EntityId(1);

const MODE: &str = "
local count, seen, Counter = 0, {}, {}
Counter.__index = function(self, key) self[key] = 0 return 0 end
local function bump() count += 1 return count end local function twice(_, n) return 2 * n + #seen end
return {
  start = function(game)
    game:spawn('vehicle', 'bot')
    game:spawn('vehicle', 'idle')
    game.memory.bump, game.memory.lazy, game.memory.list = bump, setmetatable({}, Counter), {}
    game.memory.clear, game.memory.pure = table.clear, { twice = twice }
  end,
  tick = function(game)
    local memory = game.memory
    memory.list = memory.list or {}
    if game.tick == 5 then memory.alarm = 1 else memory.other = game.tick end
    if game.tick == 7 then table.insert(memory.list, 'a') end
    if game.tick == 8 then memory.list[1] = { n = bump() } end
    if game.tick == 9 then memory.list[1].n += 1 end
    if game.tick == 70 then game:entities()[2]:damage(5, game:entities()[1]) game:emit('noise') end
    memory.list = memory.list
  end,
  exports = { bump = bump, count = function() return count end },
}";

const TREE: &str = "return bt.sequence { name = 'root', bt.action('watch', function(agent, state)
  state.ticks = (state.ticks or 0) + 1
  if agent.game.tick == 6 then agent.game.memory.alarm = 2 end
  return bt.RUNNING
end) }";

fn guarded() -> Sim {
    let content = "[mode.m]\nscript = 'scripts/mode.lua'\n[behavior.b]\nscript = 'scripts/tree.lua'
        [vehicle.bot]\nbehavior = 'b'\n[vehicle.idle]";
    let files = [("t/content/a.toml", content), ("t/scripts/mode.lua", MODE), ("t/scripts/tree.lua", TREE)];
    let loaded = load_fixture(&[&files[..], &[("t/scripts/lib/unused.lua", "return {}")]].concat());
    assert_eq!(loaded.diagnostics, []);
    start(loaded.catalog)
}

fn question(text: &str) -> Question {
    Question { pack: "t".into(), agent: Some(BOT), expression: Expression::new(text).unwrap() }
}

fn inquiry(texts: &[&str]) -> Inquiry {
    Inquiry { questions: texts.iter().map(|text| question(text)).collect(), wants_writers: true, ..Inquiry::default() }
}

/// Each sample's tick and value, and its writer's line.
fn changes(sim: &Sim, text: &str) -> Vec<(u64, String, Option<u32>)> {
    let samples = sim.plot(&question(text)).unwrap().samples.iter();
    samples
        .map(|it| (it.tick, it.value.as_ref().map_or("error".into(), Data::to_lua), it.by.map(|by| by.at.line)))
        .collect()
}

#[test]
fn an_expression_reads_memory_locals_state_and_the_world() {
    let mut sim = guarded();
    run(&mut sim, 0.2);
    for (text, expected) in [
        ("game.memory.list", "{ { n = 2 } }"),
        ("#game:entities({ kind = 'vehicle' }) + agent.id", "3"),
        ("state(agent, 'watch').ticks == state(1, 'root/watch').ticks", "true"),
        ("locals('scripts/mode.lua').count", "1"),
        ("game.memory.pure:twice(4)", "8"),
        ("game:call('m', 'count')", "1"),
        ("agent:can_see(entity(2))", "true"),
        ("(function() local t = {} table.insert(t, game.tick) t.x = 1 return t end)()", "{ [1] = 12, x = 1 }"),
        ("game.memory.bump", "\"(a function)\""),
    ] {
        assert_eq!(sim.evaluate(&question(text)).map(|it| it.value.to_lua()), Ok(expected.into()), "{text}");
    }
    let lenient = Question { expression: Expression::new("game.memory.no.such").unwrap().lenient(), ..question("1") };
    assert_eq!(sim.evaluate(&lenient).unwrap().value, Data::Nil);
    let shared = sim.shared_state("t".into());
    let names: Vec<_> = shared.locals.iter().flat_map(|(_, fields)| fields).map(|field| &*field.key).collect();
    assert_eq!(names, ["count", "seen"]);
}

#[test]
fn an_expression_that_writes_fails_or_never_ends_changes_nothing() {
    use ReadErrorKind::*;
    let (mut sim, mut undisturbed) = (guarded(), guarded());
    sim.keep_history();
    for (text, kind) in [
        ("(function() game.memory.alarm = 9 end)()", Writes),
        ("(function() entity(2).memory.new = 9 end)()", Writes),
        ("(function() state(agent, 'watch').ticks = 0 end)()", Writes),
        ("(function() agent.stats.x = 1 end)()", Writes),
        ("(function() agent.health = 1 end)()", Writes),
        ("(function() game.storage.x = 1 end)()", Writes),
        ("pcall(function() game.memory.list[3] = 1 end)", Writes),
        ("table.insert(locals('scripts/mode.lua').seen, 1)", Writes),
        ("table.freeze(game.memory)", Writes),
        ("setmetatable(game.memory, {})", Writes),
        ("game.memory.clear(game.memory)", Writes),
        ("game.memory.bump()", Writes),
        ("game.memory.lazy.anything", Writes),
        ("game:call('m', 'bump')", Writes),
        ("math.random()", Writes),
        ("pcall(math.random)", Writes),
        ("game:spawn('vehicle', 'bot')", Writes),
        ("game:emit('x')", Writes),
        ("game:after(1, 'x')", Writes),
        ("agent:move(vector.one)", Writes),
        ("require('@t/unused')", Loads),
        ("game.memory.no.such", Failed),
        ("entity(3)", Failed),
        ("(function() while true do end end)()", Overran),
    ] {
        sim.step();
        undisturbed.step();
        assert_eq!(sim.evaluate(&question(text)).map_err(|error| error.kind), Err(kind), "{text}");
        assert_eq!(sim.hash(), undisturbed.hash(), "{text}");
        assert_eq!(sim.scripts.calls(), undisturbed.scripts.calls(), "{text}");
    }
    sim.evaluate(&question("agent:can_see(entity(2)), print('unheard')")).unwrap();
    assert_eq!((sim.senses(BOT).sight_checks, sim.faults(), run(&mut sim, 0.0)), (vec![], vec![], vec![]));
    assert!(Expression::new("game.memory.x = 1").unwrap_err().contains("statement"));
}

#[test]
fn a_console_line_that_only_reads_keeps_the_future() {
    let mut sim = guarded();
    sim.keep_history();
    run(&mut sim, 0.5);
    sim.seek(5).unwrap();
    assert_eq!(sim.console("t".into(), None, "local n = game.memory.alarm print(n) return n").unwrap(), "1");
    sim.console("t".into(), None, "game.memory.no.such").unwrap_err();
    assert_eq!((sim.span(), run(&mut sim, 0.0)), (0..=30, vec!["1".to_owned()]));
    assert_eq!(sim.console("t".into(), None, "print('once') return game.memory.bump()").unwrap(), "1");
    assert_eq!((sim.span(), run(&mut sim, 0.0)), (0..=5, vec!["once".to_owned()]));
}

#[test]
fn a_plot_has_each_change_and_its_writer() {
    let mut sim = guarded();
    sim.keep_history();
    run(&mut sim, 6.0);
    let count = "locals('scripts/mode.lua').count";
    sim.inquire_and_wait(&inquiry(&["game.memory.alarm", "game.memory.list", "game.memory.list[1].n", count]));
    let check = |text, expected: &[(u64, &str, Option<u32>)]| {
        let expected: Vec<_> = expected.iter().map(|&(tick, value, line)| (tick, value.to_owned(), line)).collect();
        assert_eq!(changes(&sim, text), expected);
    };
    check("game.memory.alarm", &[(0, "nil", None), (5, "1", Some(15)), (6, "2", Some(3))]);
    check(
        "game.memory.list",
        &[(0, "{}", None), (7, "{ \"a\" }", Some(16)), (8, "{ { n = 1 } }", Some(17)), (9, "{ { n = 2 } }", Some(18))],
    );
    check("game.memory.list[1].n", &[(0, "error", None), (7, "nil", Some(16)), (8, "1", Some(17)), (9, "2", Some(18))]);
    check(count, &[(0, "0", None), (8, "1", Some(4))]);
    let writers: Vec<_> =
        sim.plot(&question("game.memory.alarm")).unwrap().samples.iter().flat_map(|it| it.by).collect();
    let writers: Vec<_> = writers.iter().map(|by| (by.at.file, by.entity, by.node)).collect();
    assert_eq!(writers, [("scripts/mode.lua", None, None), ("scripts/tree.lua", Some(BOT), Some("root/watch".into()))]);
}

#[test]
fn asking_afterwards_gives_what_asking_all_along_does() {
    let inquiry =
        Inquiry { wants_occurrences: true, ..inquiry(&["game.memory.other // 7", "state(agent, 'watch').ticks"]) };
    let (mut early, mut late) = (guarded(), guarded());
    for (sim, asks_at) in [(&mut early, 0), (&mut late, 200)] {
        sim.keep_history();
        for tick in 0..400 {
            if tick == asks_at {
                sim.inquire(&inquiry);
            } else if tick == 300 {
                sim.seek(250).unwrap();
            }
            sim.step();
        }
        sim.inquire_and_wait(&inquiry);
        let kinds: Vec<_> = sim.occurrences().map(|it| (it.tick, it.kind.clone())).collect();
        assert_eq!(kinds, [(70, OccurrenceKind::Damage(5.0)), (70, OccurrenceKind::Event("t:noise".into()))]);
    }
    for question in &inquiry.questions {
        assert_eq!(early.plot(question).unwrap().samples, late.plot(question).unwrap().samples);
    }
    assert_eq!(changes(&late, "game.memory.other // 7").len(), 2 + 350 / 7);
}

#[test]
fn a_change_pauses_and_an_endless_expression_is_given_up() {
    let (mut sim, endless) = (guarded(), "(function() while true do end end)()");
    sim.keep_history();
    sim.inquire_and_wait(&Inquiry {
        pausing: vec![question("game.memory.alarm")],
        ..inquiry(&["game.memory.alarm", endless])
    });
    let changed_in = |_: &u64| {
        sim.step();
        sim.pausing_change().is_some()
    };
    assert_eq!((1..=20).filter(changed_in).collect::<Vec<_>>(), [5, 6]);
    assert!(sim.plot(&question(endless)).unwrap().failure.as_ref().unwrap().contains("steps"));
}

#[test]
fn logging_writes_changes_nothing() {
    let (mut logged, mut plain) = (logging_writes(|| start(brawl())), start(brawl()));
    assert_eq!(run(&mut logged, 3.0), run(&mut plain, 3.0));
    assert_eq!(logged.hash(), plain.hash());
}

#[test]
fn a_replay_against_an_edit_gives_both_outcomes_and_what_it_printed() {
    let edition = |damage: u32| {
        let mode = format!(
            "start = function(game) game:spawn('vehicle', 'v', {{ team = 'red' }}) game:count('early') end,
            tick = function(game)
                if game.tick == 20 then print('hit') game:count('hits') game:entities()[1]:damage({damage}) end
            end,
            on = {{ died = function(game) game:finish {{ winner = 'blue' }} end }}"
        );
        catalog("[vehicle.v]\nhealth = 50", &mode, "")
    };
    let mut sim = start(edition(1));
    sim.keep_history();
    run(&mut sim, 0.1);
    sim.set_mark();
    run(&mut sim, 1.0);
    sim.reload(edition(1000));
    let crate::Resimulation::Done(comparison) = sim.wait_for_resimulation() else { panic!("it did not end") };
    let gist = |run: &crate::RunResult| {
        let winner = run.outcome.clone().and_then(|outcome| outcome.winner);
        (run.tick, winner, run.totals.deaths.values().sum::<u64>(), run.totals.counts.len())
    };
    assert_eq!([&comparison.before, &comparison.after].map(gist), [(66, None, 0, 1), (20, Some("blue".into()), 1, 1)]);
    assert!(matches!(&comparison.printed[..], [Report::Log { tick: 20, message, .. }] if message == "hit"));
}

#[test]
fn an_excerpt_plays_from_the_mark_to_the_moment_shown() {
    let mut sim = guarded();
    sim.keep_history();
    run(&mut sim, 0.2);
    sim.set_mark();
    run(&mut sim, 0.2);
    assert_eq!(sim.excerpt().unwrap().as_save().unwrap().summary().tick, 12);
    sim.console("t".into(), None, "game.memory.alarm = 7").unwrap();
    run(&mut sim, 0.2);
    sim.seek(30).unwrap();
    let excerpt = sim.excerpt().unwrap();
    assert!(excerpt.as_save().is_none());
    let mut played = excerpt.play_through(sim.catalog()).unwrap();
    assert_eq!((played.hash(), played.node_result(BOT, "watch")), (sim.hash(), Ok(Some("running"))));
}

#[test]
fn a_librarys_write_names_the_line_that_called_it() {
    let library = "local function set(game) game.memory.n = game.tick end
        return { set = function(game) set(game) end, leaf = function() return bt.action('leaf', function(agent) set(agent.game) end) end }";
    let mode = "local library = require('@t/library')
        return { tick = function(game) if game.tick == 1 then library.set(game) else game:spawn('vehicle', 'bot') end end }";
    let content = "[mode.m]\nscript = 'scripts/mode.lua'\n[behavior.b]\nscript = 'scripts/tree.lua'\n[vehicle.bot]\nbehavior = 'b'";
    let tree = "\n\nreturn bt.sequence { require('@t/library').leaf() }";
    let files = [("t/scripts/lib/library.lua", library), ("t/scripts/mode.lua", mode), ("t/scripts/tree.lua", tree)];
    let mut sim =
        logging_writes(|| start(load_fixture(&[&files[..], &[("t/content/a.toml", content)]].concat()).catalog));
    for (seconds, caller) in [(1.0 / 60.0, "t:scripts/mode.lua:2"), (0.5, "t:scripts/tree.lua:3")] {
        run(&mut sim, seconds);
        let by = sim.evaluate(&question("game.memory.n")).unwrap().by.unwrap();
        assert_eq!([by.at, by.called_from.unwrap()].map(|it| it.to_string()), ["t:scripts/lib/library.lua:1", caller]);
    }
}

/// A match that logs writes, after one tick of `body`, which has `m` for `game.memory`. It goes as one that does not.
#[track_caller]
fn logged(top_level: &str, body: &str) -> Sim {
    let mode = format!("{top_level}\nreturn {{ tick = function(game) local m = game.memory\n{body}\nend }}");
    let loaded =
        load_fixture(&[("t/content/a.toml", "[mode.m]\nscript = 'scripts/m.lua'"), ("t/scripts/m.lua", &mode)]);
    let (mut logged, mut plain) = (logging_writes(|| start(loaded.catalog.clone())), start(loaded.catalog.clone()));
    let memory = |sim: &mut Sim| {
        run(sim, 1.0 / 60.0);
        (sim.evaluate(&question("game.memory")).unwrap().value, sim.hash())
    };
    assert_eq!(memory(&mut logged), memory(&mut plain), "{body}");
    logged
}

#[test]
fn a_logged_write_fails_and_is_ordered_as_any_other() {
    for body in [
        "table.sort({ 2, 1 }, function() error({ 1 }) end)",
        "setmetatable({}, { __newindex = function() error({ 1 }) end }).x = 1",
        "setmetatable({}, { __newindex = function() error('no', 2) end }).x = 1",
        "setmetatable({}, { __index = function() error('no', 2) end }).x += 1",
        "m[nil] = 1",
        "m[0 / 0] = 1",
        "m.none.x = 1",
        "local none none = nil none.x = 1",
        "table.freeze({}).x = 1",
        "table.insert(nil, 1)",
        "rawset(nil, 1, 1)",
        "local node = {} m.first = node local function advance() node = {} return 1 end node.x = advance()",
    ] {
        logged("", &format!("m.fine, m.why = pcall(function() {body} end)"));
    }
}

#[test]
fn the_writer_is_the_last_line_that_changed_the_value() {
    let locals = "locals('scripts/m.lua')";
    for (body, text, line) in [
        ("m.list = {}\nm.list[1] = 1\ntable.insert(m.list, 9)", "game.memory.list[1]", 4),
        ("m.list = { 1, 2 }\nm.list[1] = 3\ntable.remove(m.list, 1)", "game.memory.list[1]", 5),
        ("m.list = { 1 }\ntable.clear(m.list)\ntable.remove(m.list)", "game.memory.list", 4),
        ("rawset(m, 'x', 1)\nrawset(m, 'x', 1)\nm.y = 1", "game.memory.x", 3),
        ("local t t = m\nt.x = 1\nt.x = t.x or 2\nt.y = 1", "game.memory.x", 4),
        ("a += 1\nlocal a = 0\na = 5", &format!("{locals}.a"), 3),
        ("a, b = a + 1, b + 1\nb = b or 7", &format!("{locals}.b"), 3),
    ] {
        let by = logged("local a, b = 0, 0", body).evaluate(&question(text)).unwrap().by;
        assert_eq!(by.map(|by| by.at.line), Some(line), "{body}");
    }
}

#[test]
fn a_new_test_leaves_the_last_replay_alone() {
    let mode = ("t/content/a.toml", "[mode.m]");
    let mut sim = start(load_fixture(&[mode]).catalog);
    sim.keep_history();
    sim.set_mark();
    sim.step();
    sim.replay_again();
    let crate::Resimulation::Done(comparison) = sim.wait_for_resimulation() else { panic!("it did not end") };
    sim.reload(load_fixture(&[mode, ("t/tests/a.lua", "test('a', function() end)")]).catalog);
    assert!(matches!(sim.resimulation(), crate::Resimulation::Done(kept) if Arc::ptr_eq(&kept, &comparison)));
}
