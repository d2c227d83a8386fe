//! Loops and lengths depend on contents alone, and the library built on them behaves as Luau's does.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::world::{Match, fails, prints};

#[test]
fn every_kind_of_loop_has_the_one_order() {
    let table = "local a, b = game:spawn(), game:spawn()
        local t = { [b] = 1, pear = 1, [true] = 1, [20] = 1, [a] = 1, Zed = 1, [-0.5] = 1, [false] = 1, [1] = 1 }";
    for visit in [
        "for k in t do print(k) end",
        "for k in pairs(t) do print(k) end",
        "for k in next, t do print(k) end",
        "local k = next(t) while k ~= nil do print(k) k = next(t, k) end",
        "local k = next(t) while k ~= nil do print(k) t[k] = nil k = next(t, k) end",
        "while next(t) ~= nil do print((next(t))) t[next(t)] = nil end",
        "for k in setmetatable({}, { __iter = function() return next, t end }) do print(k) end",
    ] {
        prints(&format!("{table} {visit}"), "-0.5 1 20 Zed pear false true entity 1 entity 2");
    }
}

#[test]
fn a_loop_sees_changes_and_skips_what_has_been_removed() {
    prints("local t = { 1, 2, 3, 4 } for k, v in t do print(v) t[2] = nil t[3] = 30 end", "1 30 4");
    prints("local t = { a = 1, b = 2, c = 3 } for k, v in t do print(v) t.b, t.c, t.d = nil, 30, 4 end", "1 30");
    prints("local t = { 1 } for _, v in t do print(v) if v < 3 then table.insert(t, v + 1) end end", "1 2 3");
    prints("for k, v in { false, false } do print(k, v) end", "1 false 2 false");
}

#[test]
fn other_iterators_are_left_alone() {
    prints(
        "for i, v in ipairs({ 'a', 'b' }) do print(i, v) end for w in ('x y'):gmatch('%a') do print(w) end",
        "1 a 2 b x y",
    );
    prints(
        "for i in setmetatable({}, { __call = function(_, _, i) return if i then nil else 7 end }) do print(i) end",
        "7",
    );
}

#[test]
fn tables_as_keys_go_by_their_ids_and_then_by_what_they_hold() {
    for key in ["{ 1 }", "print", "vector.one"] {
        prints(&format!("for _, n in {{ [{key}] = 2, z = 1 }} do print(n) end"), "1 2");
        prints(&format!("print((select(2, next({{ [{key}] = 1 }}))))"), "1");
        prints(&format!("local n = 0 for _ in {{ [{key}] = 1, [{{}}] = 1 }} do n += 1 end print(n)"), "2");
    }
    prints("for key in { [{ id = 10 }] = 1, [{ id = 9 }] = 1, [{ id = 11 }] = 1 } do print(key.id) end", "9 10 11");
    let mode = "return { start = function(game)
            game.memory.set = {} for n = 1, 40 do game.memory.set[{ at = { n } }] = true end end,
        tick = function(game) game.memory.order = {} for key in game.memory.set do table.insert(game.memory.order, key.at[1]) end end }";
    assert!(super::saves::check_twins(&[("t/mode", mode)], 3).faults().is_empty());
    fails("for _ in { [{}] = 1, [{}] = 1 } do end", "give each an `id`");
    fails("next({ [{}] = 1, [{}] = 1 })", "give each an `id`");
    fails("for _ in nil do end", "attempt to iterate over a nil value");
    fails("for _ in game do end", "no fields to loop over");
}

#[test]
fn lengths_are_those_of_lists() {
    prints("local t = {} for n = 0, 70000 do if #t ~= n or rawlen(t) ~= n then print(n) end t[n + 1] = n end", "");
    prints("print(#'abc', -#{ 1 }, 2 ^ #{ 1, 2 }, #setmetatable({}, { __len = function() return 9 end }))", "3 -1 4 9");
    fails("print(#nil)", "attempt to get length of a nil value");
}

#[test]
fn the_library_works_as_in_luau() {
    let list = |change: &str| format!("local t = {{ 3, 1, 2 }} {change} print(table.concat(t, ','))");
    prints(&list("table.insert(t, 9) table.insert(t, 2, 8)"), "3,8,1,2,9");
    prints(&list("print(table.remove(t), table.remove(t, 1), table.remove(t, 7))"), "2 3 1");
    prints(&list("table.sort(t) print(unpack(t)) table.sort(t, function(a, b) return a > b end)"), "1 2 3 3,2,1");
    prints(&list("print(table.find(t, 2), table.find(t, 5)) table.move(t, 1, 2, 2)"), "3 nil 3,3,1");
    prints("print(('a,b'):split()[2], ('abc'):find('b'), ('%5.1f|%s'):format(2, 'x'):gsub('|', '/'))", "b 2   2.0/x 1");
    prints("print(string.rep('ab', 2):upper():sub(-3), utf8.len('é'), select('#', table.unpack({}, 1, 3)))", "BAB 1 3");
    prints("print(pcall(error, { 1 })) print(xpcall(error, string.upper, 'x', 0))", "false table false X");
    fails("table.insert(nil, 1)", "invalid argument #1 to 'insert'");
    fails("string.sub()", "'sub'");
}

#[test]
fn a_large_set_is_drained_in_few_steps() {
    for drain in [
        "while next(open) do open[next(open)] = nil count += 1 end",
        "repeat local key for k in pairs(open) do key = k break end open[key] = nil count += 1 until next(open) == nil",
        "for _ = 1, 2e4 do for key in open do open[key] = nil count += 1 break end end",
    ] {
        let fill = "local open, count = {}, 0 for n = 1, 2e4 do open['n' .. n] = true end";
        prints(&format!("{fill} {drain} print(count)"), "20000");
    }
    prints("local t = table.create(2e4, 1) while next(t) do table.remove(t) end print(#t)", "0");
}

#[test]
fn a_set_that_is_being_drained_is_still_a_plain_table() {
    let mode = "return { start = function(game)
        local t = game.memory for n = 1, 100 do t[n * 2] = true end
        for _ = 1, 20 do t[next(t)] = nil end
        local copy = table.clone(t) copy[0] = 1
        print(getmetatable(t), getmetatable(copy), (next(t)))
        game:emit('set', t) table.freeze(t)
    end, on = { ['t:set'] = function(_, t) print((next(t))) end } }";
    let mut game = Match::new(&[("t/mode", mode)]);
    game.expect("nil nil 42 42");
    assert_eq!(game.state().0.packs["t"].heap.tables[0].fields.len(), 80);
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// A copy is new to the engine, so it is the same table without a key heap.
    #[test]
    fn a_key_heap_follows_every_way_to_change_a_table(changes in prop::collection::vec((0..11_usize, -9..60), 0..150)) {
        let change = |&(way, n): &(usize, i32)| {
            let ways = [
                "t[N] = 1", "t['k' .. N] = 1", "t[N] = nil", "rawset(t, N, 1)", "table.insert(t, 1)", "table.remove(t, 1)",
                "table.insert(t, N, 1)", "table.move({ 1, 1 }, 1, 2, N, t)", "t[N > 9] = 1", "t[game:spawn()] = 1",
                "for _ = 0, N do t[next(t) or 0] = nil end",
            ];
            format!("{} check() ", ways[way].replace('N', &n.to_string()))
        };
        let changes: String = changes.iter().map(change).collect();
        let body = format!(
            "local t = {{}} for n = 1, 40 do t[n + 20], t['k' .. n] = 1, 1 end
            local function keys(of) local all = '' for key in of do all ..= tostring(key) of.added = 1 end of.added = nil return all end
            local function check() assert(next(t) == next(table.clone(t)) and keys(t) == keys(table.clone(t))) end
            {changes} print('done')"
        );
        prop_assert_eq!(super::world::starting(&body).run(0), "done");
    }

    /// A load builds each table anew, with none of its history.
    #[test]
    fn a_table_with_gaps_behaves_the_same_after_a_load(changes in prop::collection::vec((1..40, any::<bool>()), 0..120)) {
        let changes: String = changes.iter().map(|(key, is_set)| format!("t[{key}] = {is_set} or nil ")).collect();
        let mode = format!(
            "return {{ start = function(game) local t = table.create(20, true) game.memory.t = t {changes} end,
              tick = function(game)
                local t = game.memory.t
                print(#t, select('#', unpack(t)), table.remove(t), pcall(table.sort, t, function() return false end))
                table.insert(t, 1, true)
                for key in t do t[key + 50], t[key] = key % 3 == 0 or nil, key % 5 > 0 or nil print(key) end
              end }}"
        );
        let files = [("t/mode", mode.as_str())];
        let mut twin = Match::new(&files);
        let mut restored = twin.restored(&files);
        prop_assert_eq!(restored.run(3), twin.run(3));
        prop_assert_eq!(restored.state(), twin.state());
    }
}
