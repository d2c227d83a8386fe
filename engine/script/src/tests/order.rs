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
fn keys_without_an_order_are_an_error() {
    for key in ["{}", "print", "vector.one"] {
        fails(&format!("for _ in {{ [{key}] = 1 }} do end"), "cannot be looped over");
    }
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

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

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
