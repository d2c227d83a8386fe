//! A restored match goes on exactly as its twin.

use starloom_kinds::EntityId;

use super::fixture::{Files, Fixture};
use super::world::{Match, api, starting};
use crate::state::Saved;
use crate::{Scripts, limits};

/// Plays twins, of which one is saved, restored and reloaded before every tick.
#[track_caller]
pub fn check_twins(files: Files, ticks: usize) -> Match {
    let (mut twin, mut disturbed) = (Match::new(files), Match::new(files));
    for _ in 0..ticks {
        disturbed = disturbed.restored(files);
        disturbed.reload(files);
        disturbed.run(1);
        twin.run(1);
        assert_eq!(disturbed.state().difference(&twin.state()), None);
        assert_eq!(disturbed.state().fingerprint(), twin.state().fingerprint());
    }
    twin
}

#[test]
fn a_busy_match_is_the_same_however_often_it_is_restored() {
    let mode = "return {
        start = function(game) game:every(0.1, 'wave') game.memory.met = {} end,
        on = { ['t:wave'] = function(game) game.memory.met[game:spawn('tree', { size = math.random(3) })] = game.time end,
            died = function(game) game:emit('mourn') for bot in game.memory.met do game.memory.last = bot.team .. bot.id end end } }";
    let tree = "local ROUTE = { 1, 2 }
        local function work(name) return bt.action(name, function(agent, state)
            state.left = (state.left or math.random(4)) - 1
            agent.memory.log, agent.memory.route, agent.memory.params = (agent.memory.log or '') .. name, ROUTE, agent.params
            return if state.left > 0 then bt.RUNNING else math.random() < 0.7
        end) end
        return bt.sequence {
            bt.once { work('a') },
            bt.succeed { bt.random_selector { work('b'), bt.cooldown { seconds = 0.2, work('c') }, bt.wait { seconds = 0.05 } } },
            bt.succeed { bt.parallel { bt.retry { attempts = 2, work('d') }, bt.timeout { seconds = 0.1, bt.wait_for { event = 't:mourn', into = 'grief' } } } },
            bt.action('age', function(agent) if math.random() < 0.5 then agent:kill() end end),
        }";
    let twin = check_twins(&[("t/mode", mode), ("t/tree", tree), ("t/tree.json", r#"{ "think_rate": 30 }"#)], 90);
    assert_eq!(twin.faults(), [] as [&starloom_pack::Diagnostic; 0]);
    assert!(!twin.state().0.remains.is_empty());
}

/// The count that an endless loop reaches shows every step that each round takes.
#[test]
fn steps_do_not_depend_on_history_caches_or_the_collector() {
    let mode = "return {
        start = function(game)
            local t = table.create(64, 1)
            for n = 1, 64 do t['k' .. n], t[n] = n, if n % 7 > 0 then nil else n end
            for n = 4, 64 do t['k' .. n] = nil end
            local list = {}
            for n = 20, 1, -1 do list[n] = n end
            game.memory.t, game.memory.list, game.memory.bot = t, list, game:spawn('tree')
            next(t, next(t)) require('./lib/late') print(game.params, game.memory.bot.params)
            print(game.memory.bot.stats.level, content.get('mode', 'mode'))
        end,
        tick = function(game)
            local memory = game.memory
            memory.rounds = 0
            string.find(string.rep('a', 2 ^ 20), string.rep('b', 1150), 1, true) -- spends most of the budget at once
            while true do
                for _ in memory.t do memory.rounds += 1 end
                for _ in memory.list do memory.rounds += 1 end
                local _ = next(memory.t, 7), #memory.t, unpack(memory.list), require('./lib/late'), game.params, memory.bot.params
                local _ = memory.bot.stats.level, content.get('mode', 'mode'), content.get('mode', 't:mode')
                local _ = string.char(65) .. tostring(memory.rounds):sub(2) .. `{memory.bot}`, table.create(99), table.concat(memory.list)
            end
        end }";
    let late = ("t/lib/late", "for _ = 1, 999 do end");
    let twin = check_twins(&[("t/mode", mode), ("t/tree", "return bt.wait { seconds = 9 }"), late], 4);
    assert_eq!(
        twin.faults().iter().map(|fault| fault.code.as_str()).collect::<Vec<_>>(),
        ["script-steps", "script-suspended"]
    );
}

#[test]
fn shared_tables_cycles_and_every_plain_value_survive() {
    let mode = "return {
        start = function(game)
            local m, bot, deep = game.memory, game:spawn(), {}
            for _ = 1, 1e5 do deep = { deep } end
            m.me, m.bots, m.a, m.deep, m.frozen = m, bot.memory, {}, deep, table.freeze({})
            m.b, m[vector.one], m[bot], m['\\255'] = m.a, -0.0, 0 / 0, bot
        end,
        tick = function(game)
            local m = game.memory
            local bot = m['\\255']
            print(m.me == m, m.a == m.b, m.bots == bot.memory, table.isfrozen(m.frozen), 1 / m[vector.one], m[bot] ~= m[bot])
        end }";
    let game = Match::new(&[("t/mode", mode)]);
    let mut restored = game.restored(&[("t/mode", mode)]);
    assert!(restored.state() == game.state() && restored.state().fingerprint() == game.state().fingerprint());
    restored.expect("true true true true -inf true |");
}

#[test]
fn what_cannot_last_is_left_out_and_named() {
    let mode = "local pending, later = {}, nil return { start = function(game)
        local function made() return game end
        game.memory.hooks, game.memory.set, pending.one, later = { { on = made } }, { [made] = 1 }, made, made
        for _ = 1, 9 do local bot = game:spawn() bot.memory.stats = bot.stats end end }";
    let problems = Match::new(&[("t/mode", mode)]).scripts.snapshot().1;
    assert_eq!(
        problems.into_iter().map(|problem| problem.message).collect::<Vec<_>>(),
        [
            "`game.memory.hooks[1].on` is a function that was made in play, which cannot be saved",
            "`game.memory.set` has a key that is a function made in play, or one of the engine's views, which cannot be saved",
            "`memory.stats` is a view of the engine's data, which cannot be saved (entity 1)",
            "`scripts/mode.lua: later` is a function that was made in play, which cannot be saved",
            "`scripts/mode.lua: pending.one` is a function that was made in play, which cannot be saved",
        ]
    );
}

#[test]
fn two_states_are_told_apart_by_the_first_value_that_differs() {
    let state = |n| starting(&format!("game:spawn().memory.seen = {{ 0, {{ n = {n} }} }}")).state();
    assert_eq!(state(1).difference(&state(2)).unwrap().to_string(), "memory.seen[2].n of entity 1 in pack t");
    assert_ne!(state(1).fingerprint(), state(2).fingerprint());
}

#[test]
fn a_damaged_state_is_refused() {
    let game = starting("game.memory.list = {}");
    let mut state = game.state();
    state.0.packs.get_mut("t").unwrap().heap.tables[0].fields[0].1 = Saved::Table(99);
    assert!(Scripts::restore(Fixture::new(&[]), &api(), game.world.clone(), &state).is_err());
}

#[test]
fn the_long_dead_are_forgotten_unless_something_refers_to_them() {
    let game = starting(&format!(
        "game.memory.first = game:spawn() game.memory.first:kill() for _ = 1, {} do game:spawn():kill() end",
        limits::REMAINS
    ));
    let state = game.state();
    let remains = &state.0.remains;
    assert_eq!((remains.len(), remains.contains_key(&EntityId(1))), (limits::REMAINS / 2 + 1, true));
}

#[test]
fn a_debt_and_a_failed_start_are_part_of_the_hash() {
    let states = ["", "for _ = 1, 10 do end", "for _ = 1, 2e6 do end"].map(|body| starting(body).state());
    assert_eq!(states[0].fingerprint(), states[1].fingerprint());
    assert_ne!(states[0].fingerprint(), states[2].fingerprint());
    assert_eq!(states[0].difference(&states[2]).unwrap().field, "packs' budgets");
    assert_ne!(starting("error('one')").state().fingerprint(), starting("error('two')").state().fingerprint());
}
