//! Trees as scripts declare them. What each node does is tested where it is defined, without Lua.

use starloom_kinds::EntityId;

use super::world::{Match, ONE_AGENT};
use crate::{Data, Status};

/// `say(word, result)` is an action that prints its word and `agent.params.p`; `-word` is its halt.
pub const SAY: &str = "local function say(word, result) return bt.action(word, {
    tick = function(agent) print(word .. (agent.params.p or '')) return result end,
    halt = function() print('-' .. word) end }) end return ";

pub fn tree(source: &str) -> String {
    format!("{SAY}{source}")
}

fn agent(source: &str) -> Match {
    Match::new(&[ONE_AGENT, ("t/tree", &tree(source))])
}

#[test]
fn a_leafs_result_is_a_status_a_boolean_or_nothing() {
    agent("bt.sequence { say('a'), say('b', true), bt.invert { say('c', false) }, say('d', bt.SUCCESS), say('e', bt.FAILURE), say('f') }")
        .expect("a b c d e |");
    let condition = |result| {
        agent(&format!("bt.sequence {{ bt.condition('c', function() return {result} end), say('yes') }}")).run(1)
    };
    assert_eq!(["0", "'text'", "nil", "bt.FAILURE"].map(condition), ["yes |", "yes |", "|", "|"]);
    assert!(condition("bt.RUNNING").starts_with("!a condition cannot return bt.RUNNING"));
    assert!(agent("say('a', 5)").run(1).contains("!an action must return bt.SUCCESS"));
}

#[test]
fn state_lasts_for_one_run() {
    agent(
        "bt.timeout { seconds = 2 / 60, bt.action('a', {
            start = function(_, state) print('+', state.n) state.n = 0 end,
            tick = function(_, state) state.n += 1 return bt.RUNNING end,
            halt = function(_, state) print('-', state.n) end }) }",
    )
    .expect("+ nil | | - 2 | + nil |");
}

#[test]
fn death_halts_the_running_action() {
    agent("bt.parallel { say('a', bt.RUNNING), bt.action('die', function(agent) agent:kill() end) }")
        .expect("a -a | |");
}

#[test]
fn a_leaf_can_call_the_methods_of_another_entity() {
    agent("bt.action('a', function(agent) local it = agent.game:spawn() it:kill() print(agent.valid, it.valid) end)")
        .expect("true false |");
}

#[test]
fn an_agent_that_only_waits_has_no_orders_and_does_not_think() {
    let mut game = agent(
        "bt.sequence { bt.action('go', function(agent) agent.busy = true end), bt.wait { seconds = 1 }, say('up') }",
    );
    let look = |game: &Match| game.world.borrow().entities.values().map(|it| (it.is_busy, it.thinks)).next().unwrap();
    game.run(1);
    assert_eq!(look(&game), (true, 1));
    game.run(59);
    assert_eq!(look(&game), (false, 2));
    assert!(game.scripts.inspect(EntityId(1)).unwrap().asleep);
    game.expect("up |");
}

#[test]
fn an_event_wakes_the_agent_that_it_is_about_or_else_all() {
    let mode = "return { start = function(game)
        game:spawn('tree') game:after(2 / 60, 'call', { entity = game:spawn('tree'), n = 1 }) game:spawn('nosy')
        game:after(4 / 60, 'call', { n = 2 })
    end }";
    let waiter = |anyone| {
        format!(
            "return bt.sequence {{ bt.wait_for {{ event = 't:call', into = 'heard', anyone = {anyone} }},
            bt.action('say', function(agent) print(agent.id .. ':' .. agent.memory.heard.n) end) }}"
        )
    };
    Match::new(&[("t/mode", mode), ("t/tree", &waiter(false)), ("t/nosy", &waiter(true))])
        .expect("| 2:1 3:1 | | 1:2 2:2 3:2 |");
}

#[test]
fn slow_thinkers_take_turns() {
    let mode = "return { start = function(game) for _ = 1, 4 do game:spawn('tree') end end }";
    let tree = "return bt.action('say', function(agent) print(agent.id) end)";
    Match::new(&[("t/mode", mode), ("t/tree", tree), ("t/tree.json", r#"{ "think_rate": 20 }"#)])
        .expect("1 4 | 2 | 3 | 1 4 |");
}

#[test]
fn a_utility_selector_skips_an_option_without_a_score() {
    agent(
        "bt.utility_selector { bt.option { score = function() return 1 end, say('low') },
        bt.option { score = function(agent) return agent.game.tick > 1 and 2 or nil end, say('high') } }",
    )
    .expect("low | high |");
}

#[test]
fn params_are_the_behaviors_then_the_calls_then_the_characters() {
    let show =
        "bt.action('show', function(agent) local p = agent.params print(p.a .. p.b .. p.c .. p.d.x .. p.d.y) end)";
    Match::new(&[
        ("base/part", &format!("return {show}")),
        ("base/part.json", r#"{ "params": { "a": "part", "b": "part", "c": "part" } }"#),
        (
            "t/mode",
            "return { start = function(game) print(game:spawn('tree', { c = 'C', d = { y = 'Y' } }).params.a) end }",
        ),
        ("t/tree", &format!("return bt.sequence {{ bt.subtree('base:part', {{ b = 'B', c = 'call' }}), {show} }}")),
        ("t/tree.json", r#"{ "params": { "a": "a", "b": "b", "c": "c", "d": { "x": "x", "y": "y" } } }"#),
    ])
    .expect("a partBCxY abCxY |");
}

#[test]
fn a_patch_wraps_a_branch_and_each_part_runs_as_its_own_pack() {
    let mut game = Match::new(&[
        ONE_AGENT,
        ("t/tree", &tree("bt.sequence { bt.succeed { say('look') }, say('fight', bt.RUNNING) }")),
        (
            "t/tree.json",
            r#"{ "nodes": { "fight": { "replace": "a:brave" }, "look": { "before": ["a:heal"], "after": ["a:heal"] } } }"#,
        ),
        ("a/brave", &tree("bt.sequence { say('roar'), bt.original() }")),
        ("a/brave.json", r#"{ "params": { "p": "!" } }"#),
        ("a/heal", &tree("say('heal')")),
    ]);
    game.expect("heal look heal roar! fight | fight |");
    let packs =
        game.output.iter().map(|output| if let crate::Output::Log { pack, .. } = output { pack.as_str() } else { "?" });
    assert_eq!(packs.collect::<String>(), "ataatt");
    let nodes = game.scripts.inspect(EntityId(1)).unwrap().nodes;
    let last = nodes.last().unwrap();
    assert_eq!(last.path, "<sequence 1>/a:brave/<sequence 1>/fight");
    assert_eq!((&*last.pack, last.file, last.line, last.status), ("t", "scripts/tree.lua", 1, Some(Status::Running)));
    assert_eq!(game.scripts.activity(EntityId(1)).as_deref(), Some("fight"));
}

#[test]
fn a_mind_that_is_set_aside_is_halted_and_keeps_its_cooldowns() {
    let mut game = agent("bt.sequence { bt.once { say('hello') }, say('work', bt.RUNNING) }");
    game.expect("hello work |");
    let behavior = game.world.borrow_mut().entities.get_mut(&EntityId(1)).unwrap().behavior.take();
    game.sync_all();
    game.expect("-work |").world.borrow_mut().entities.get_mut(&EntityId(1)).unwrap().behavior = behavior;
    game.sync_all();
    game.expect("work |");
}

/// `noisy(tick)` is an action, and `scope(word, child)` a scope, that print how they finish.
const FINISHING: &str = "local function finish(_, state, status) print(state.word .. ':' .. status) end
    local function noisy(tick) return bt.action('a', { start = function(_, state) state.word = 'a' end, tick = tick,
        halt = function() print('halt') end, finish = finish }) end
    local function scope(word, child) return bt.scope { start = function(_, state) state.word = word return word ~= 'no' end,
        finish = finish, child } end
    local function busy() return bt.RUNNING end return ";

fn finishing(source: &str) -> Match {
    Match::new(&[ONE_AGENT, ("t/tree", &format!("{FINISHING}{source}"))])
}

#[test]
fn finish_runs_once_however_a_run_ends() {
    finishing("scope('s', noisy(function() end))").expect("a:success s:success |");
    finishing("scope('s', noisy(function() return false end))").expect("a:failure s:failure |");
    finishing("scope('s', noisy(function() error('oops', 0) end))").expect("!oops a:error s:failure |");
    finishing("scope('no', noisy(busy))").expect("| |");
    finishing("bt.timeout { seconds = 0, scope('s', noisy(busy)) }").expect("| halt a:halted s:halted |");
    finishing("scope('s', noisy(function(agent) agent:kill() return bt.RUNNING end))")
        .expect("halt a:halted s:halted | |");
    agent("bt.scope { start = function() error('oops', 0) end, finish = function(_, _, status) print(status) end, say('a') }")
        .expect("!oops error |");
}

#[test]
fn finish_runs_when_an_edit_or_another_behavior_takes_the_node_away() {
    let source = format!("{FINISHING}scope('s', noisy(busy))");
    let mut game = finishing("scope('s', noisy(busy))");
    game.expect("|");
    let mut loaded = game.restored(&[ONE_AGENT, ("t/tree", &source), ("t/other", &tree("say('other')"))]);
    loaded.world.borrow_mut().entities.get_mut(&EntityId(1)).unwrap().behavior = Some(("t:other".into(), Data::Nil));
    loaded.sync_all();
    loaded.expect("halt a:halted s:halted other |");
    game.reload(&[ONE_AGENT, ("t/tree", &format!("{FINISHING}noisy(busy)"))]);
    game.expect("s:halted |").reload(&[ONE_AGENT, ("t/tree", &tree("say('b')"))]);
    game.expect("halt a:halted b |");
}

#[test]
fn a_listener_hears_every_event_while_its_child_sleeps_and_none_after() {
    let mode = "return { start = function(game) game:spawn('tree') end, tick = function(game)
        game:emit('noise', { n = game.tick }) game:emit('noise', { n = -game.tick })
        game:emit('noise', { n = 0, entity = game:spawn() }) end }";
    let listener = "return bt.sequence { bt.on { event = 't:noise', handler = function(_, event) print(event.n) end,
        bt.wait { seconds = 2 / 60 } }, bt.wait { seconds = 9 } }";
    let mut game = Match::new(&[("t/mode", mode), ("t/tree", listener)]);
    game.expect("| 2 -2 |");
    assert!(game.scripts.inspect(EntityId(1)).unwrap().asleep);
    game.expect("3 -3 | |");
}

#[test]
fn an_amount_is_computed_as_its_node_starts_and_is_saved() {
    let source = tree(
        "bt.sequence { bt.loop { times = function(agent) return agent.params.n end, say('a') },
        bt.wait { seconds = function(agent) print('?') return agent.params.n / 60 end }, say('b', bt.RUNNING) }",
    );
    let files = |fields| [ONE_AGENT, ("t/tree", &*source), ("t/tree.json", fields)];
    let mut game = Match::new(&files(r#"{ "params": { "n": 2 } }"#));
    game.expect("a | a ? |").restored(&files(r#"{ "params": { "n": 9 } }"#)).expect("| b |");
    agent("bt.selector { bt.wait { seconds = function() return -1 end }, say('b') }")
        .expect("!the function of `seconds` must return a number, 0 or more, not -1 b |");
    agent("bt.loop { times = function(agent) return agent.params.unset end, say('a') }")
        .expect("!the function of `times` must return a whole number, 1 or more, not nil |");
}

#[test]
fn a_new_name_or_wrapper_repeats_nothing_after_a_reload_a_load_or_a_pause() {
    let old = tree("bt.sequence { bt.once { say('summon') }, bt.wait { seconds = 3 / 60 }, say('up') }");
    let new = old.replace("{ bt.once { say('summon') }", "{ name = 'boss', bt.succeed { bt.once { say('summon') } }");
    let files = |source| [ONE_AGENT, ("t/tree", source)];
    let mut game = Match::new(&files(&old));
    game.expect("summon | |").restored(&files(&new)).expect("| up | |");
    game.reload(&files(&new));
    game.expect("| up | |").reload(&[ONE_AGENT]);
    game.restored(&[ONE_AGENT]).restored(&files(&old)).expect("| | | up |");
}

#[test]
fn a_librarys_leaf_knows_the_line_that_called_it() {
    let library = "local function inner() return bt.wait { seconds = 9 } end\nreturn function() return (inner()) end";
    let source = "return bt.sequence {\nrequire('@base/rest')(),\n}";
    let game = Match::new(&[("base/lib/rest", library), ONE_AGENT, ("t/tree", source)]);
    let nodes = game.scripts.inspect(EntityId(1)).unwrap().nodes;
    assert_eq!((nodes[0].caller, nodes[1].line), (None, 1));
    assert_eq!(nodes[1].caller, Some(("t".into(), "scripts/tree.lua", 2)));
}

#[test]
fn an_error_in_a_librarys_leaf_ends_its_stack_at_the_line_that_called_the_library() {
    let library = "return function() return (bt.action('a', function() error('oops') end)) end";
    let mut game = Match::new(&[("base/lib/bad", library), ONE_AGENT, ("t/tree", "\nreturn (require('@base/bad')())")]);
    game.expect("!oops |");
    assert_eq!(game.faults()[0].stack, ["base:scripts/lib/bad.lua:1", "t:scripts/tree.lua:2"]);
    assert!(game.faults()[0].to_string().starts_with("t: scripts/tree.lua:2: "));
}

#[test]
fn reading_a_misspelt_param_warns_once_and_params_stay_plain_data() {
    let source = "return bt.action('a', function(agent)
        local params = agent.params
        print(params.sigth, params.team, getmetatable(params), table.clone(params).sihgt)
        agent.memory.kept = params.ears.rnage or params
        agent.game:emit('told', params)
    end)";
    let files =
        [ONE_AGENT, ("t/tree", source), ("t/tree.json", r#"{ "params": { "sight": 1, "ears": { "range": 2 } } }"#)];
    let mut game = Match::new(&files);
    let warnings = "!the param `sigth` is not set for `t:tree`, but `sight` is nil nil nil nil !the param `rnage` is not set for `t:tree`, but `range` is";
    game.expect(&format!("{warnings} | nil nil nil nil |"));
    assert_eq!(
        game.faults().iter().map(|it| (it.is_error(), it.line)).collect::<Vec<_>>(),
        [(false, Some(3)), (false, Some(4))]
    );
    assert_eq!(game.restored(&files).state().difference(&game.state()), None);
}

#[test]
fn what_an_agent_is_doing_is_the_last_of_its_parallel_branches_that_has_a_name() {
    let mut game = agent(
        "bt.parallel { name = 'all', say('look', bt.RUNNING), say('walk', bt.RUNNING), bt.wait { seconds = 9 } }",
    );
    game.run(1);
    assert_eq!(game.scripts.activity(EntityId(1)).as_deref(), Some("walk"));
}

#[test]
fn a_listener_that_has_just_died_hears_nothing() {
    agent(
        "bt.on { event = 't:noise', handler = function() print('heard') end,
        bt.action('a', function(agent) agent.game:emit('noise') agent:kill() return bt.RUNNING end) }",
    )
    .expect("|");
}

#[test]
fn what_a_nodes_functions_have_captured_stays_with_it_when_the_tree_is_reshaped() {
    let source = |tree: &str| {
        format!(
            "local function count(step) local n = 0 return bt.action('count', function() n += step print(n) end) end
            local function tally(step, child, name)
                local n = 0 return bt.scope {{ name = name, start = function() n += step print(n) end, child }} end
            return {tree}"
        )
    };
    let old = source("tally(1, bt.sequence { count(10), tally(100, count(1000), 'inner') })");
    let edits = [
        "tally(1, bt.sequence { bt.succeed { count(10) }, tally(100, count(1000), 'inner') })",
        "bt.succeed { tally(1, bt.sequence { count(10), tally(100, count(1000), 'inner') }) }",
        "tally(1, bt.sequence { name = 'count', count(10), tally(100, count(1000)) }, 'outer')",
        "tally(1, bt.scope { finish = function() end, bt.sequence { count(10), tally(100, count(1000), 'other') } })",
    ];
    for new in edits.map(source) {
        let mut game = Match::new(&[ONE_AGENT, ("t/tree", &old)]);
        game.expect("1 10 100 1000 |").restored(&[ONE_AGENT, ("t/tree", &new)]).expect("2 20 200 2000 |");
        game.reload(&[ONE_AGENT, ("t/tree", &new)]);
        game.expect("2 20 200 2000 |");
    }
}

#[test]
fn an_edit_never_takes_one_scope_for_another() {
    let source = |tree: &str| {
        format!(
            "local work = bt.wait {{ name = 'work', seconds = 9 }}
            local function token(word, child) return bt.scope {{
                start = function() print('take', word) end, finish = function() print('free', word) end, child }} end
            local function lock(child) return bt.scope {{ start = function() print('lock') end, child }} end
            return {tree}"
        )
    };
    let edits = [
        ("token('A', work)", "token('A', token('B', work))", "take B |"),
        ("token('A', work)", "token('B', token('A', work))", "take B |"),
        ("token(1, work)", "token(1, token(2, work))", "take 2 |"),
        ("token('A', work)", "token('A', lock(work))", "lock |"),
        ("token('A', work)", "lock(token('A', work))", "lock |"),
        ("token('A', token('B', work))", "token('A', work)", "free B |"),
        ("token('A', work)", "token('B', work)", "free A take B |"),
    ];
    for (old, new, expected) in edits.map(|(old, new, expected)| (source(old), source(new), expected)) {
        let mut game = Match::new(&[ONE_AGENT, ("t/tree", &old)]);
        game.run(1);
        game.restored(&[ONE_AGENT, ("t/tree", &old)]).expect("|");
        if !expected.contains("free") {
            game.restored(&[ONE_AGENT, ("t/tree", &new)]).expect(expected);
        }
        game.reload(&[ONE_AGENT, ("t/tree", &new)]);
        game.expect(expected);
    }
}

#[test]
fn params_take_as_many_steps_as_their_copy_in_a_save() {
    let source = "return bt.action('a', function(agent)
        local memory = agent.memory
        memory.kept = memory.kept or agent.params
        if agent.game.tick == 1 then return end
        if memory.rounds then return print(memory.rounds) end
        for round = 1, math.huge do
            memory.rounds = round
            for _ in memory.kept do end
            for _ in pairs(memory.kept) do end
            local _ = #memory.kept, next(memory.kept), table.clone(memory.kept), getmetatable(memory.kept), memory.kept.other
        end
    end)";
    let files = [ONE_AGENT, ("t/tree", source), ("t/tree.json", r#"{ "params": { "sight": 1, "speed": 2 } }"#)];
    let mut game = Match::new(&files);
    game.run(1);
    let mut loaded = game.restored(&files);
    assert_eq!(game.run(2), loaded.run(2));
    assert_eq!(loaded.state().difference(&game.state()), None);
}
