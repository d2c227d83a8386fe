//! What a reload runs anew, and what it keeps.

use super::trees::tree;
use super::world::{Match, ONE_AGENT};

#[test]
fn a_running_action_keeps_its_state_and_runs_the_new_code() {
    let counter = |word: &str, before: &str| {
        let tick =
            format!("function(_, state) state.n = (state.n or 0) + 1 print('{word}' .. state.n) return bt.RUNNING end");
        tree(&format!("bt.sequence {{ {before} bt.action('count', {tick}) }}"))
    };
    let mut game = Match::new(&[ONE_AGENT, ("t/tree", &counter("a", ""))]);
    game.expect("a1 | a2 |");
    let edited = counter("b", "say('new'),");
    game.restored(&[ONE_AGENT, ("t/tree", &edited)]).expect("b3 |");
    game.reload(&[ONE_AGENT, ("t/tree", &edited)]);
    game.expect("b3 |");
}

#[test]
fn a_running_action_that_has_gone_is_halted_by_its_old_code() {
    let mut game = Match::new(&[ONE_AGENT, ("t/tree", &tree("bt.sequence { say('a'), say('b', bt.RUNNING) }"))]);
    game.expect("a b |").reload(&[ONE_AGENT, ("t/tree", &tree("bt.sequence { say('a'), say('c') }"))]);
    game.expect("-b a c |");
}

#[test]
fn an_edit_can_bring_in_another_packs_leaves_and_take_them_out() {
    let (part, alone) = (tree("say('part')"), tree("bt.parallel { say('own', bt.RUNNING) }"));
    let joined = tree("bt.parallel { say('own', bt.RUNNING), bt.subtree('base:part') }");
    let files = |tree| [("base/part", &*part), ONE_AGENT, ("t/tree", tree), ("t/tree.json", r#"{"params":{"p":"!"}}"#)];
    let mut game = Match::new(&files(&alone));
    game.expect("own! |").reload(&files(&joined));
    game.expect("own! part! |").reload(&files(&alone));
    game.expect("own! |");
}

#[test]
fn only_changed_files_and_those_that_require_them_run_anew() {
    let files = |deep| {
        [
            ("base/lib/deep", deep),
            ("base/lib/still", "print('still')"),
            ("t/mode", "print('mode') require('@base/still') return { start = function(game) game:spawn('tree') end }"),
            ("t/lib/between", "print('between') return require('@base/deep')"),
            ("t/tree", "print('tree', require('./lib/between')) return bt.wait { seconds = 9 }"),
        ]
    };
    let mut game = Match::new(&files("return 1"));
    game.expect("mode still between tree 1 |").reload(&files("return 1"));
    game.expect("|").reload(&files("return 2"));
    game.expect("between tree 2 |");
}

#[test]
fn an_edit_reaches_a_sleeper_and_new_params_reach_everyone() {
    let files =
        |seconds, fields| (tree(&format!("bt.sequence {{ bt.wait {{ seconds = {seconds} }}, say('up') }}")), fields);
    let [old, new] = [files("9", "{}"), files("4 / 60", r#"{ "params": { "p": "!" } }"#)];
    let mut game = Match::new(&[ONE_AGENT, ("t/tree", &old.0), ("t/tree.json", old.1)]);
    game.expect("| | |").reload(&[ONE_AGENT, ("t/tree", &new.0), ("t/tree.json", new.1)]);
    game.expect("| up! |");
}

#[test]
fn a_new_version_migrates_and_a_new_or_renamed_rule_starts_only_once() {
    let rule = "return { start = function() print('start') end, migrate = function(_, from) print(from) end }";
    let mode = ("t/mode", "return {}");
    let mut game = Match::new(&[mode, ("a/rule", rule)]);
    game.expect("start |").reload(&[mode, ("b/rule", rule), ("a/rule", rule), ("a/version", "2.0.0")]);
    game.expect("1.0.0 start | |").reload(&[mode, ("b/rule2", rule), ("b/rule2.json", r#"{ "formerly": "b:rule" }"#)]);
    game.expect("|");
}

#[test]
fn what_belongs_to_an_absent_pack_comes_back_as_it_was() {
    let rule = "return { start = function(game) game:spawn('cat').memory.name = 'Tom' game.memory.lives = 9 game:after(3 / 60, 'ring') end,
        on = { ['pets:ring'] = function(game) print(game.memory.lives) end } }";
    let cat = "return bt.action('purr', { tick = function(agent) print(agent.memory.name) return bt.RUNNING end, halt = function() print('halt') end })";
    let all = [("t/mode", "return {}"), ("pets/rule", rule), ("pets/cat", cat)];
    let mut game = Match::new(&all);
    game.expect("Tom |");
    game.restored(&all[..1]).expect("| | | |").restored(&all).expect("Tom | 9 Tom |");
    game.reload(&all[..1]);
    game.expect("halt | | | |").reload(&all);
    game.expect("Tom | 9 Tom |");
}

#[test]
fn a_module_can_hold_more_tables_than_rust_can_refer_to() {
    let vast = "local t = table.create(1.1e6) for n = 1, 1.1e6 do t[n] = {} end return t";
    let mode = "return { start = function() print(require('./lib/vast')[1.1e6] ~= nil) end }";
    Match::new(&[("t/mode", mode), ("t/lib/vast", vast)]).expect("true");
}
