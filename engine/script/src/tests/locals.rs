//! What a top level's functions capture lasts as memory does.

use super::fixture::Files;
use super::saves::check_twins;
use super::world::{Match, ONE_AGENT};

/// Runs two ticks under `before`, and checks the next under `after`, across both a reload and a save.
#[track_caller]
fn check_edit(before: Files, after: Files, expected: &str) {
    let mut game = Match::new(before);
    game.run(2);
    game.restored(after).expect(expected);
    game.reload(after);
    game.expect(expected);
}

#[track_caller]
fn check_mode(before: &str, edit: (&str, &str), expected: &str) {
    assert!(before.contains(edit.0));
    check_edit(&[("t/mode", before)], &[("t/mode", &before.replace(edit.0, edit.1))], expected);
}

#[test]
fn a_local_keeps_its_value_unless_an_edit_changes_how_it_begins() {
    let mode = "local kills, STEP, stats, list, best = 0, 1, { hits = 0, limit = 9, gone = 1 }, { 'a' }, {}
        return { tick = function()
            kills += STEP stats.hits += 1 stats.gone = nil table.insert(list, 'x') best = { (best[1] or 0) + 1 }
            print(kills, stats.hits, stats.limit, stats.gone, table.concat(list), best[1])
        end }";
    check_mode(mode, ("local kills", "-- moved\nlocal kills"), "3 3 9 nil axxx 3 |");
    check_mode(mode, ("= 0, 1,", "= 0, 100,"), "102 3 9 nil axxx 3 |");
    check_mode(mode, ("= 0, 1,", "= 500, 1,"), "501 3 9 nil axxx 3 |");
    check_mode(mode, ("limit = 9", "limit = 5"), "3 3 5 nil axxx 3 |");
    check_mode(mode, ("hits = 0", "hits = 70"), "3 71 9 nil axxx 3 |");
    check_mode(mode, ("{ 'a' }, {}", "{ 'a', 'b' }, { 40 }"), "3 3 9 nil abx 41 |");
}

#[test]
fn a_top_levels_table_may_have_tables_and_functions_as_keys() {
    let mode = "local RED, BLUE, n = {}, {}, 0
        local function f() end
        local scores = { [RED] = 0, [BLUE] = 10, [f] = 20, [{ 'only a key' }] = 30 }
        return { tick = function() n += 1 scores[BLUE] += 1 scores[f] += 1 print(n, scores[RED], scores[BLUE], scores[f]) end }";
    check_mode(mode, ("[RED] = 0", "[RED] = 5"), "3 5 13 23 |");
    check_twins(&[("t/mode", mode)], 3);
}

#[test]
fn an_edit_to_one_record_leaves_a_list_in_the_order_that_play_gave_it() {
    let mode = "local waves = { { count = 1 }, { count = 2 }, { count = 3 } }
        return { tick = function(game)
            if game.tick == 1 then table.remove(waves, 1) end
            print(#waves, waves[1].count, waves[2].count)
        end }";
    check_mode(mode, ("count = 1", "count = 9"), "2 2 3 |");
    check_mode(mode, ("count = 2", "count = 9"), "2 9 3 |");
    check_mode(mode, ("count = 3", "count = 9"), "2 2 9 |");
}

#[test]
fn an_item_with_a_name_stays_itself_when_another_is_put_before_it() {
    let mode = "local function one() return 1 end local function two() return 2 end
        local waves, steps, step = { { name = 'rats' }, { name = 'wolves' } }, { one, two }, one
        return { tick = function(game)
            if game.tick == 1 then game.memory.wave, step = waves[2], steps[2] end
            print(game.memory.wave.name, step())
        end }";
    check_mode(mode, ("{ name = 'rats' }", "{ name = 'bats' }, { name = 'rats' }"), "wolves 2 |");
    check_mode(mode, ("{ one, two }", "{ print, one, two }"), "wolves 2 |");
    check_mode(mode, ("two }, one", "two }, function() return 7 end"), "wolves 7 |");
}

#[test]
fn a_table_that_play_has_made_again_takes_only_the_edited_fields() {
    let mode = "local function fresh() return { kills = 0, speed = 1 } end
        local state, outer = fresh(), { inner = fresh() }
        return { tick = function(game)
            if game.tick == 1 then state, outer.inner = fresh(), fresh() end
            state.kills += 1 outer.inner.kills += 1
            print(state.kills, state.speed, outer.inner.kills, outer.inner.speed)
        end }";
    check_mode(mode, ("speed = 1", "speed = 5"), "3 5 3 5 |");
    check_mode(mode, ("speed = 1", "lives = 1"), "3 nil 3 nil |");
    check_mode(mode, ("kills = 0", "kills = 50"), "51 1 51 1 |");
}

#[test]
fn a_failed_migration_copes_with_tables_as_keys() {
    let mode = "return { start = function(game) game.memory.set = { [{}] = 1, [{}] = 2 } game.memory.n = 1 end,
        migrate = function(game) game.memory.n = 2 error('oops') end, tick = function(game) print(game.memory.n) end }";
    check_edit(&[("t/mode", mode)], &[("t/mode", mode), ("t/version", "2.0.0")], "!oops 1 |");
}

#[test]
fn blocks_and_factories_each_keep_their_own() {
    let mode =
        "local function counter(step) local n = 0 return function() n += step return n end, function() return n end end
        local ones, peek = counter(1)
        local tens, hundreds = (counter(10)), nil
        do local n = 0 hundreds = function() n += 100 return n end end
        return { tick = function() print(ones(), peek(), tens(), hundreds()) end }";
    check_mode(mode, ("n += 100", "n += 1000"), "3 3 30 1200 |");
    check_twins(&[("t/mode", mode)], 3);
}

#[test]
fn a_local_may_hold_the_game_entities_functions_and_tables_of_memory() {
    let mode = "local G, bot, bag, round, state
        local function calm() return 'calm' end
        local function angry() return 'v1' end
        local moods, own = { calm = calm, angry = angry }, {}
        state = calm
        return { start = function(game)
            G, bot, bag, round, state = game, game:spawn(), {}, math.floor, moods.angry
            game.memory.bag, game.memory.own, bot.memory.mood = bag, own, angry
        end, tick = function(game)
            print(G == game, bot.id, bag == game.memory.bag, own == game.memory.own, round(1.5), state(), bot.memory.mood())
        end }";
    check_mode(mode, ("v1", "v2"), "true 1 true true 1 v2 v2 |");
    check_twins(&[("t/mode", mode)], 2);
}

const CLASS: &str = "return function(parent)
    local class = setmetatable({ heirs = {} }, { __index = parent })
    class.__index = class
    if parent then parent.heirs[class] = true end
    return class
end";

#[test]
fn an_object_keeps_its_class_and_takes_its_edited_methods() {
    let animal = |word| {
        format!(
            "local Animal = require('./class')() function Animal:say() return '{word}' .. self.age end return Animal"
        )
    };
    let mode = "local Dog = require('./lib/class')(require('./lib/animal'))
        function Dog:grow() self.age += 1 end
        local ages = {}
        return { start = function(game)
            game.memory.rex, game.memory.tom = setmetatable({ age = 0 }, Dog), setmetatable({ age = 7 }, Dog)
            ages[game.memory.rex], ages[game.memory.tom] = 'young', 'old'
        end, tick = function(game)
            local rex = game.memory.rex
            rex:grow() print(rex:say(), getmetatable(rex) == Dog, ages[rex], ages[game.memory.tom], next(Dog.heirs))
        end }";
    let [old, new] = ["woof", "bark"].map(animal);
    let files = |animal| [("t/mode", mode), ("t/lib/class", CLASS), ("t/lib/animal", animal)];
    check_edit(&files(&old), &files(&new), "bark3 true young old nil |");
    check_twins(&files(&old), 4);
}

#[test]
fn what_a_module_returns_lasts_and_is_shared() {
    let tree = |word| {
        format!(
            "local score = require('./lib/score') return bt.action('a', function() score.n += 1 print('{word}', score.n) end)"
        )
    };
    let [old, new] = ["a", "b"].map(tree);
    let files = |tree, score| [ONE_AGENT, ("t/tree", tree), ("t/lib/score", score)];
    check_edit(&files(&old, "return { n = 0 }"), &files(&new, "return { n = 0 }"), "b 3 |");
    check_edit(&files(&old, "return { n = 0 }"), &files(&old, "return { n = 0, more = 1 }"), "a 3 |");
}

const BUS: &str = "local listeners = {} return {
    on = function(listener) table.insert(listeners, listener) end,
    send = function() for _, listener in listeners do listener() end end }";

#[test]
fn a_top_level_that_registers_with_another_file_does_so_once() {
    let mode = "local bus, n = require('./lib/bus'), 0
        bus.on(function() n += 1 print('v1', n) end)
        return { tick = bus.send }";
    let edited = mode.replace("v1", "v2");
    check_edit(&[("t/mode", mode), ("t/lib/bus", BUS)], &[("t/mode", &edited), ("t/lib/bus", BUS)], "v2 3 |");
}

#[test]
fn a_file_that_is_first_needed_in_play_adds_to_what_play_has_made() {
    let mode = "local bus = require('./lib/bus')
        local function early() print('early') end
        return { tick = function(game)
            if game.tick == 1 then bus.on(early) elseif game.tick == 2 then require('./lib/late') end
            bus.send()
        end }";
    let late = "require('./bus').on(function() print('late') end)";
    let files = [("t/mode", mode), ("t/lib/bus", BUS), ("t/lib/late", late)];
    check_edit(&files, &files, "early late |");
    check_twins(&files, 4);
}

#[test]
fn what_old_code_changes_as_it_halts_is_kept() {
    let tree = |name| {
        format!(
            "local held = 0 return bt.action('{name}', {{ start = function() held += 1 end, halt = function() held -= 1 end,
                tick = function() print(held) return bt.RUNNING end }})"
        )
    };
    let mut game = Match::new(&[ONE_AGENT, ("t/tree", &tree("a"))]);
    game.expect("1 |").reload(&[ONE_AGENT, ("t/tree", &tree("b"))]);
    game.expect("1 |");
}

#[test]
fn an_absent_packs_locals_and_objects_wait_for_it() {
    let rule = "local Cat, lives = {}, 9 Cat.__index = Cat function Cat:die() lives -= 1 return lives end
        return { start = function(game) game.memory.tom = setmetatable({}, Cat) end, tick = function(game) print(game.memory.tom:die()) end }";
    let all = [("t/mode", "return {}"), ("pets/rule", rule)];
    let mut game = Match::new(&all);
    game.expect("8 |").restored(&all[..1]).expect("|").restored(&all[..1]).restored(&all).expect("7 |");
    game.reload(&all[..1]);
    game.expect("|").restored(&all).expect("7 |");
    game.reload(&all);
    game.expect("7 |");
}

#[test]
fn what_an_edit_removes_leaves_its_data_and_names_its_functions() {
    let before = "local items = { 'sword' } local function greet() end
        return { start = function(game) game.memory.items, game.memory.greet = items, greet table.insert(items, 'key') end }";
    let after = "return { tick = function(game) print(table.concat(game.memory.items, ',')) game.memory.greet() end }";
    let expected = "sword,key !`scripts/mode.lua: greet` was kept in play, and an edit has since removed it |";
    check_edit(&[("t/mode", before)], &[("t/mode", after)], expected);
}

#[test]
fn a_reload_names_a_function_that_was_made_in_play() {
    let mode = "local hooks = {} return { start = function(game) hooks.late = function() return game end end }";
    let mut game = Match::new(&[("t/mode", mode)]);
    game.reload(&[("t/mode", &format!("{mode} -- edited"))]);
    game.expect("!`scripts/mode.lua: hooks.late` is a function that was made in play, which cannot be saved");
}

#[test]
fn a_failed_migration_leaves_locals_as_they_were() {
    let mode = "local gold, bag = 0, {} return { start = function() gold, bag.coins = 1, { 1 } end,
        migrate = function() gold *= 100 bag.coins[1] *= 100 error('oops') end, tick = function() print(gold, bag.coins[1]) end }";
    check_edit(&[("t/mode", mode)], &[("t/mode", mode), ("t/version", "2.0.0")], "!oops 1 1 |");
}

#[test]
fn a_file_with_more_constants_than_luau_has_locals_still_keeps_its_count() {
    let constants: String = (0..250).map(|n| format!("local C{n} = {n} ")).collect();
    let mode = format!("{constants} local n = 0 return {{ tick = function() n += C2 print(n) end }}");
    check_edit(&[("t/mode", &mode)], &[("t/mode", &mode)], "6 |");
}

#[test]
fn an_iterator_that_a_top_level_made_keeps_its_place() {
    let mode = "local words, letters = string.gmatch('a=1 b=2 c=3', '(%a)=(%d)'), ('wxyz'):gmatch('.')
        return { tick = function() print(letters(), words()) end }";
    check_mode(mode, ("return", "-- edited\nreturn"), "y c 3 | z |");
    for (text, pattern) in [("ab c", "%a*"), ("^a^a", "^a"), ("ab", "()"), ("a.b", "%."), ("", "x*"), ("aXa", "a")] {
        let all = format!("local all = '' for word in ('{text}'):gmatch('{pattern}') do all ..= word .. ',' end");
        let mode = format!("{all} local early = all return {{ start = function() {all} print(all == early) end }}");
        Match::new(&[("t/mode", &mode)]).expect("true");
    }
}

#[test]
fn a_definition_stays_one_table_and_takes_its_edits() {
    let mode = "local seen, params = {}, nil
        return { tick = function()
            local mode = content.get('mode', 'mode')
            params, seen[mode] = params or mode.params, (seen[mode] or 0) + 1
            print(seen[mode], params == mode.params, params.n)
        end }";
    let files = |json| [("t/mode", mode), ("t/mode.json", json)];
    let [old, new] = [r#"{ "params": { "n": 1 } }"#, r#"{ "params": { "n": 2 } }"#].map(files);
    check_edit(&old, &old, "3 true 1 |");
    check_edit(&old, &new, "3 true 2 |");
    check_twins(&old, 3);
}

#[test]
fn an_item_without_a_name_is_known_by_what_it_holds() {
    let mode = "local waves = { { count = 1, beaten = 0 }, { count = 2, beaten = 0 }, { count = 3, beaten = 0 } }
        local steps = {
            function() return 'one' end,
            function() return 'two' end,
        }
        return { tick = function(game)
            if game.tick == 1 then game.memory.wave, game.memory.step = waves[2], steps[2] end
            game.memory.wave.beaten += 1
            print(game.memory.wave.count, game.memory.wave.beaten, table.find(waves, game.memory.wave), game.memory.step())
        end }";
    check_mode(mode, ("{ { count = 1", "{ { count = 7, beaten = 0 }, { count = 1"), "2 3 3 two |");
    check_mode(mode, ("{ count = 1, beaten = 0 }, ", ""), "2 3 1 two |");
    check_mode(mode, ("{ count = 2, beaten = 0 }, ", ""), "2 3 nil two |");
    check_mode(mode, ("count = 2", "count = 9"), "9 3 2 two |");
    check_mode(mode, ("steps = {", "steps = {\n            function() return 'zero' end,"), "2 3 2 two |");
    check_mode(mode, ("'two'", "'deux'"), "2 3 2 deux |");
}

#[test]
fn a_local_that_began_as_another_keeps_its_value_when_that_is_edited() {
    let mode = "local EASY, FAIR, HARD = { speed = 1 }, { speed = 2 }, { speed = 3 }
        local level, options = EASY, { level = FAIR }
        return { tick = function(game)
            if game.tick == 1 then level, options.level = HARD, HARD end
            print(level.speed, options.level.speed)
        end }";
    check_mode(mode, ("speed = 1 }, { speed = 2", "speed = 8 }, { speed = 9"), "3 3 |");
    check_mode(mode, ("options = EASY", "options = FAIR"), "2 3 |");
}

#[test]
fn an_edit_that_gives_a_table_or_a_local_another_path_loses_nothing() {
    let mode = "local function counter() local n = 0 return function() n += 1 return n end end
        local count, state = counter(), { inner = { n = 0 } }
        return { tick = function() state.inner.n += 1 print(count(), state.inner.n) end }";
    let second = "local other = counter() return { start = function() other() end, tick";
    check_mode(mode, ("return { tick", second), "3 3 |");
    check_edit(&[("t/mode", &mode.replace("return { tick", second))], &[("t/mode", mode)], "3 3 |");
    check_mode(
        mode,
        ("return { tick", "local a = state.inner return { start = function() return a end, tick"),
        "3 3 |",
    );
    check_mode(mode, ("return { tick", "local a = state return { start = function() return a end, tick"), "3 3 |");
    let mode = "local score = require('./lib/score') return { tick = function() score.n += 1 print(score.n) end }";
    let files = |score| [("t/mode", mode), ("t/lib/score", score)];
    let method = "local M = { n = 0 } function M.get() return M.n end return M";
    check_edit(&files("local M = { n = 0 } return M"), &files(method), "3 |");
    check_edit(&files(method), &files("local M = { n = 0 } return M"), "3 |");
}

#[test]
fn a_script_may_lock_its_own_metatables() {
    let mode = "local Class = { __metatable = 'locked' }
        local counter = setmetatable({ n = 0 }, Class)
        return { tick = function(game)
            game.memory.frozen = game.memory.frozen or table.freeze(setmetatable({ 7 }, { __index = Class }))
            counter.n += 1 print(counter.n, getmetatable(counter), game.memory.frozen[1])
        end }";
    check_mode(mode, ("return", "-- edited\nreturn"), "3 locked 7 |");
}

#[test]
fn a_library_that_fails_for_a_while_keeps_its_locals() {
    let mode =
        "return { tick = function() print(select(2, pcall(function() return require('./lib/late')() end))) end }";
    let (late, files) =
        ("local n = 0 return function() n += 1 return n end", |late| [("t/mode", mode), ("t/lib/late", late)]);
    let mut game = Match::new(&files(late));
    game.expect("1 |").reload(&files("error('oops')"));
    game.reload(&files(late));
    game.expect("2 |");
}

#[test]
fn a_function_made_in_play_may_stay_in_a_local_until_there_is_a_save() {
    let game = |place: &str| {
        let start = format!("start = function(game) {place} = function() return game end end");
        Match::new(&[("t/mode", &format!("local later return {{ {start}, tick = function() return later end }}"))])
    };
    let counts = |game: Match| (game.scripts.fingerprint().1.len(), game.scripts.snapshot().1.len());
    assert_eq!([game("later"), game("game.memory.later")].map(counts), [(0, 1), (1, 1)]);
}
