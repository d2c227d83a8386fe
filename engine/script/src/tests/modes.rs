//! Modes and rules: their order, events, exports, timers, and what they read.

use super::world::{Match, fails, prints};

#[test]
fn the_mode_runs_first_then_its_rules_in_load_order() {
    let handlers = |name: &str| {
        format!(
            "return {{ start = function(g) print('+{name}', g.tick) end, tick = function(g) print(g.params.n, g.tick) end }}"
        )
    };
    Match::new(&[
        ("z/rule", &handlers("z")),
        ("t/mode", &handlers("t")),
        ("t/mode.json", r#"{ "params": { "n": "mode" } }"#),
        ("t/rule", &handlers("own")),
        ("t/rule.json", r#"{ "params": { "n": "own" }, "modes": ["t:mode"] }"#),
        ("b/rule", &handlers("b")),
        ("b/rule.json", r#"{ "modes": ["t:other"] }"#),
    ])
    .expect("+t 0 +z 0 +own 0 mode 1 nil 1 own 1 |");
}

#[test]
fn before_handlers_change_or_cancel_an_event_and_each_gets_a_copy() {
    let mode =
        "return { start = function(game) game:emit('hit', { n = 8 }) game:emit('hit', { n = 2 }) print('queued') end,
        on = { ['t:hit'] = function(_, event) print(event.n) event.n = 0 end } }";
    let broken = "return { before = { ['t:hit'] = function(_, event) event.n = 100 error('oops') end } }";
    let halving = "return { before = { ['t:hit'] = function(_, event) event.n /= 2 event.cancel = event.n < 2 end },
        on = { ['t:hit'] = function(_, event) print(event.n) end } }";
    Match::new(&[("t/mode", mode), ("a/rule", broken), ("b/rule", halving)]).expect("queued !oops 4 4");
    fails("game:emit('other:hit')", "another pack's event");
}

#[test]
fn an_export_runs_as_its_own_pack_on_copies() {
    let bank = "return { exports = {
        add = function(game, list, who) game.memory.sum = (game.memory.sum or 0) + table.remove(list) return game.memory.sum, nil, who end,
        spin = function() while true do end end } }";
    let mode = "return { start = function(game)
        local list, me = { 5 }, game:spawn()
        game:call('bank:rule', 'add', list)
        local sum, _, who = game:call('bank:rule', 'add', list, me)
        print(sum, #list, who == me, game.memory.sum)
        print(pcall(game.call, game, 'bank:rule', 'ad'))
        print((pcall(game.call, game, 'bank:rule', 'spin')))
    end }";
    let stranger = "return { start = function(game) game:call('bank:rule', 'add', { 1 }) end }";
    Match::new(&[("bank/rule", bank), ("t/mode", mode), ("stranger/rule", stranger)]).expect(
        "10 1 true nil false game:call: `bank:rule` exports no `ad`; did you mean `add`? \
         !the script took more than 5000000 steps in one call false \
         !game:call: `bank` is not a loaded dependency of `stranger`",
    );
}

#[test]
fn exports_cannot_call_each_other_for_ever() {
    let mode = "local function again(game) game:call('mode', 'again') end return { start = again, exports = { again = again } }";
    Match::new(&[("t/mode", mode)]).expect("!game:call: exports call each other more than 24 deep");
}

#[test]
fn timers_fire_in_order_until_canceled() {
    let mode = "return {
        start = function(game)
            game.memory.beat = game:every(2 / 60, 'ring', { word = 'beat' })
            game:after(4 / 60, 'ring', { word = 'stop' })
        end,
        on = { ['t:ring'] = function(game, event) print(event.word, event.word == 'stop' and game:cancel(game.memory.beat)) end } }";
    let thief = "return { tick = function(game) assert(not game:cancel(1)) end }";
    Match::new(&[("t/mode", mode), ("a/rule", thief)]).expect("| beat false | | beat false stop true | | |");
}

#[test]
fn memory_is_private_and_stats_are_shared() {
    let mode = "return { start = function(game)
        local bot = game:spawn()
        bot.memory.secret, bot.stats.level, bot.stats.bag = 1, 2, { 'key' }
        game:emit('made', { entity = bot })
    end }";
    let rule = "return { on = { ['t:made'] = function(_, event)
        event.entity.stats.level += 1
        print(event.entity.memory.secret, event.entity.stats.bag[1])
        for name in pairs(event.entity.stats) do print(name) end
        print(event.entity.stats.level, (next(event.entity.stats)))
    end } }";
    Match::new(&[("t/mode", mode), ("a/rule", rule)]).expect("nil key bag level 3 bag");
    prints("local a, b = game:spawn(), game:spawn() a.stats.n, b.stats.n = 1, 2 print(a.stats.n, b.stats.n)", "1 2");
    fails("local stats = game:spawn().stats stats.bag = {} stats.bag.key = 1", "cannot be changed");
}

#[test]
fn the_dead_keep_their_identity_and_last_fields() {
    let mode = "return {
        start = function(game) game.memory.bot = game:spawn() game.memory.bot.memory.name = 'Tom' game.memory.bot:kill() end,
        on = { died = function(game, event) print(event.entity.memory.name) game:after(0, 'later', event) end,
            ['t:later'] = function(game, event)
                local bot = event.entity
                print(bot == game.memory.bot, bot.valid, bot.id, bot.team, (pcall(function() return bot.busy end)))
                print(bot.memory)
            end } }";
    let mut game = Match::new(&[("t/mode", mode)]);
    game.expect("Tom");
    let expected =
        "true false 1 red false !entity.memory: entity 1 is dead, and its memory has gone; check `valid` first |";
    game.restored(&[("t/mode", mode)]).expect(expected);
    game.expect(expected);
}

#[test]
fn a_bare_id_means_the_pack_of_the_calling_file() {
    let library =
        "return { id = function() return pack.id('x'), settings.owner, content.get('behavior', 'mine').tags[1] end }";
    let mode = "return { start = function()
        print(pack.id('x'), pack.id('a:y'), settings.owner, require('@base/ids').id())
        print(packs.base, packs.absent, content.get('behavior', 'mine'))
        print(table.concat(content.list('behavior'), ','), #content.list('behavior', 'shy'))
    end }";
    Match::new(&[
        ("base/lib/ids", library),
        ("base/mine.json", r#"{ "tags": ["shy"] }"#),
        ("base/hidden.json", r#"{ "tags": ["shy"] }"#),
        ("base/another.json", "{}"),
        ("t/mode", mode),
    ])
    .expect("t:x a:y t base:x base shy 1.0.0 nil nil base:another,base:mine 1");
    prints("print(content.get('mode', 'mode') == content.get('mode', 't:mode'))", "true");
    fails("content.list('wepon')", "there is no kind `wepon`");
}

#[test]
fn each_pack_and_entity_has_its_own_random_stream() {
    let rolls = |seed, extra: &str| {
        let mode = format!("return {{ start = function(game) game:spawn('tree') game:spawn('tree') {extra} end }}");
        let tree = "return bt.action('roll', function(agent) if agent.id < 3 then print(math.random(1e9)) else math.random() end end)";
        Match::seeded(&[("t/mode", &mode), ("t/tree", tree)], seed).run(2)
    };
    assert_eq!(rolls(1, ""), rolls(1, "math.random() game:spawn('tree')"));
    assert_ne!(rolls(1, ""), rolls(2, ""));
    assert_eq!(rolls(1, "").split(' ').collect::<std::collections::BTreeSet<_>>().len(), 5);
    prints(
        "local seen = {} for _ = 1, 200 do seen[math.random(-1, 2)] = true end for n in seen do print(n) end",
        "-1 0 1 2",
    );
    fails("math.random(0)", "no whole number from 1 to 0");
}

#[test]
fn reloaded_runs_once_after_each_edit_to_its_own_pack() {
    let mode = "return { start = function() print('start') end, reloaded = function(game) print(game.params.n) end }";
    let files = |json, other| [("t/mode", mode), ("t/mode.json", json), ("later/lib/x", other)];
    let [one, two] = [r#"{ "params": { "n": 1 } }"#, r#"{ "params": { "n": 2 } }"#];
    let mut game = Match::new(&files(one, ""));
    game.expect("start | |").restored(&files(one, "")).expect("|");
    game.reload(&files(one, "-- edited"));
    game.expect("|").restored(&files(two, "")).expect("2 | |");
    game.reload(&files(two, ""));
    game.expect("2 | |").reload(&[("t/mode", &mode.replace("game.params.n", "game.mode, game.seed"))]);
    game.expect("t:mode 1 | |");
}

#[test]
fn a_rule_with_a_kind_starts_only_once_there_is_one_and_hears_of_its_edits() {
    let rule = "return { start = function() print('start') end, reloaded = function() print('edited') end }";
    let files = [("t/mode", "return {}"), ("t/rule", rule), ("t/rule.json", r#"{ "only_with": "behavior" }"#)];
    let with = |json| [&files[..], &[("later/tree.json", json)]].concat();
    let mut game = Match::new(&files);
    game.expect("|").reload(&with("{}"));
    game.expect("start |").reload(&with(r#"{ "think_rate": 5 }"#));
    game.expect("edited |").reload(&files);
    game.expect("edited |");
    Match::new(&[files[0], files[1], ("t/rule.json", r#"{ "only_with": "spell" }"#)])
        .expect("!the rule `t:rule` runs `only_with` the kind `spell`, and there is no such kind");
}

#[test]
fn a_pack_calls_a_dependents_script_as_that_pack() {
    let mode = "return { start = function(game)
        for _, script in { 'mod:scripts/lib/count.lua', 'mod:scripts/lib/count.lua', 'mod:scripts/lib/table.lua',
            'mod:scripts/lib/none.lua', 'stranger:scripts/lib/count.lua' } do
            print((select(2, pcall(game.call_script, game, script, 5))))
        end
        print(game.memory.n) end }";
    let count = "return function(game, step) game.memory.n = (game.memory.n or 0) + step return game.memory.n end";
    let files =
        [("t/mode", mode), ("mod/lib/count", count), ("mod/lib/table", "return {}"), ("stranger/lib/count", count)];
    let printed = Match::new(&files).run(0);
    assert!(printed.starts_with("5 10 ") && printed.ends_with(" nil"), "{printed}");
    for words in ["must return a function, not a table", "there is no script", "`stranger` neither depends on `t`"] {
        assert!(printed.contains(words), "{printed}");
    }
}
