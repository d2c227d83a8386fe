//! What Lua libraries are used to doing.

use super::world::{Match, fails, prints};

/// What a mode prints of the library whose text is given, as `lib`.
fn using(library: &str, body: &str) -> String {
    let mode = format!("local lib = require('./lib/x') return {{ start = function() {body} end }}");
    Match::new(&[("t/mode", &mode), ("t/lib/x", library)]).run(0)
}

#[test]
fn a_weak_table_keeps_all_that_it_is_given() {
    for weak in [
        "setmetatable({}, { __mode = 'v' })",
        "setmetatable({}, { ['__mo' .. 'de'] = 'v' })",
        "(function(t) setmetatable(t, t).__mode = 'v' return t end)({})",
    ] {
        let garbage = "for n = 1, 400 do local _ = string.rep('x', 1e5) .. n end";
        prints(&format!("local t = {weak} t[1] = {{}} {garbage} print(t[1])"), "table");
    }
}

#[test]
fn a_library_may_probe_at_its_top_level_and_nowhere_else() {
    let library = "local found = jit or rawget(_G, 'love') or _G.ngx or math.type or loadstring or load
        return { found = found, later = function() return jit end }";
    assert_eq!(using(library, "print(lib.found) lib.later()"), "nil !there is no `jit`");
    assert_eq!(using("return bt.RUNING", ""), "!bt has no `RUNING`");
    assert_eq!(Match::new(&[("t/mode", "local _ = jit return {}")]).run(0), "!there is no `jit`");
    prints("print(rawget(_G, 'jit'), _G.math == math)", "nil true");
    fails("print(_G.jit)", "there is no `jit`");
}

#[test]
fn a_misspelled_name_in_a_library_is_still_named() {
    assert_eq!(using("local floor = mth.floor", ""), "!there is no `mth`");
    assert_eq!(using("local SPEED = 5 return { speed = SPEDE }", ""), "!there is no `SPEDE`");
    assert_eq!(using("local floor = if true then mth.floor else nil", ""), "!there is no `mth`");
    assert_eq!(using("local love = love\nlocal kind = math.type\nreturn { kind, love }", "print(#lib)"), "0");
    assert_eq!(using("return math.flor(1.5)", ""), "!math has no `flor`");
}

#[test]
fn a_global_that_a_library_assigns_is_its_own() {
    let library = "if not common then common = { n = 1 } end
        return { get = function() return common.n, require('./y') end, set = function() common = nil end }";
    let mode = "local lib = require('./lib/x')
        return { start = function() print(lib.get()) print((pcall(lib.set))) print(common) end }";
    Match::new(&[("t/mode", mode), ("t/lib/x", library), ("t/lib/y", "return common == nil")])
        .expect("1 true false !there is no `common`");
}

#[test]
fn a_top_level_may_loop_over_tables_as_keys() {
    let library = "local sum = 0 for _, n in { [{}] = 1, [{}] = 2, [print] = 4 } do sum += n end return sum";
    assert_eq!(using(library, "print(lib)"), "7");
    let library = "local set, names = {}, '' for n = 9, 1, -1 do set[{ name = n }] = true end
        for key in set do names ..= key.name end return names";
    assert_eq!(using(library, "print(lib)"), "123456789");
}

#[test]
fn a_package_finds_its_own_files() {
    Match::new(&[
        ("t/mode", "return { start = function() print(require('./lib/geo'), require('./lib/x')) end }"),
        ("t/lib/geo/init", "return require('@self/square') + require((...) .. '/square')"),
        ("t/lib/geo/square", "return 4"),
        (
            "t/lib/x",
            "return require('x.part'):sub(3) .. require('@self/part') .. require((...):match('^(.*/)') .. 'geo')",
        ),
        ("t/lib/x/part", "return 'part'"),
    ])
    .expect("8 rtpart8");
}
