//! Traces, why a node is not running, breakpoints, and the first decision that differs.

use super::*;
use crate::{Breakpoint, Change, Reason, Resimulation, Shape, ShapeKind};

const BOT: EntityId = EntityId(1);

/// One bot on a tree, which may use a few ready-made leaves.
fn bot(tree: &str) -> Arc<Catalog> {
    let tree = format!(
        "(function()
            local function is(name, value) return bt.condition(name, function() return value end) end
            local function from(name, tick) return bt.condition(name, function(a) return a.game.tick >= tick end) end
            local function busy(name) return bt.action(name, function() return bt.RUNNING end) end
            local function quick(name, result) return bt.action(name, function() return result end) end
            local function worth(score, child) return bt.option {{ score = function() return score end, child }} end
            return {tree} end)()"
    );
    catalog("[character.bot]\nbehavior = 'b'", &at_start("game:spawn('character', 'bot')"), &tree)
}

fn traced(tree: &str, ticks: u64) -> Sim {
    let mut sim = start(bot(tree));
    sim.keep_history();
    (0..ticks).for_each(|_| sim.step());
    sim
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

fn deeds(sim: &Sim) -> Vec<String> {
    let decisions = sim.decisions(BOT).into_iter().filter(|decision| !last_name(&decision.node).starts_with('<'));
    decisions.map(|decision| format!("{} {} {}", decision.tick, last_name(&decision.node), decision.change)).collect()
}

#[test]
fn only_changes_are_decisions() {
    let sim =
        traced("bt.reactive_selector { bt.reactive_sequence { from('late', 5), busy('run') }, busy('stand') }", 9);
    assert_eq!(
        deeds(&sim),
        ["1 late failed", "1 stand started", "5 late succeeded", "5 run started", "5 stand halted"]
    );
    let states: Vec<_> = sim.node_states(BOT).iter().map(|node| (node.state, node.last_ran, node.is_fresh)).collect();
    assert_eq!(states[3..], [(Some(Change::Started), Some(9), true), (Some(Change::Halted), Some(4), false)]);
}

#[test]
fn a_quick_action_is_a_new_decision_after_a_pause() {
    let sim = traced("bt.cooldown { seconds = 0.05, quick('shout') }", 8);
    assert_eq!(deeds(&sim), ["1 shout succeeded", "4 shout succeeded", "7 shout succeeded"]);
}

#[test]
fn an_edit_keeps_the_trace_of_the_nodes_that_stay_and_a_death_halts() {
    let mut sim = traced("bt.selector { is('never', false), busy('old') }", 3);
    sim.reload(bot("bt.selector { is('added', false), is('never', false), busy('new') }"));
    let last_ran: Vec<_> = sim.node_states(BOT).iter().map(|node| node.last_ran).collect();
    assert_eq!((last_ran, sim.why_not(BOT, 3).unwrap().reason), (vec![Some(3), None, Some(1), None], Reason::NotYet));
    sim.step();
    sim.console("t".into(), Some(BOT), "agent:remove()").unwrap();
    sim.step();
    assert_eq!(deeds(&sim)[2..], ["4 old halted", "4 added failed", "4 never failed", "4 new started", "5 new halted"]);
}

/// Asks after 10 ticks why the node `x` is not running.
#[track_caller]
fn check_why(tree: &str, reason: Reason, culprit: &str, words: &str) {
    let sim = traced(tree, 10);
    let nodes = sim.tree(BOT).unwrap().nodes;
    let answer = sim.why_not(BOT, nodes.iter().position(|node| node.name.as_deref() == Some("x")).unwrap()).unwrap();
    let blamed = answer.culprit.map_or("", |node| nodes[node].name.as_deref().unwrap_or(nodes[node].kind));
    assert_eq!((answer.reason, blamed), (reason, culprit), "{tree}: {}", answer.sentence);
    assert!(answer.sentence.contains(words), "{tree}: {}", answer.sentence);
}

#[test]
fn why_not_names_the_node_to_blame() {
    use Reason::*;
    #[rustfmt::skip]
    let cases = [
        ("bt.sequence { is('a', true), is('b', false), busy('x') }", Condition, "b", "does not hold: `b`"),
        ("bt.sequence { name = 'x', bt.sequence { is('a', false) }, busy('b') }", Condition, "a", "`a`"),
        ("bt.reactive_sequence { bt.invert { from('a', 5) }, busy('x') }", Condition, "a", "must not hold"),
        ("bt.sequence { bt.selector { is('a', false), is('b', false) }, busy('x') }", Condition, "a", "Several"),
        ("bt.sequence { quick('a', false), busy('x') }", Failure, "a", "failed"),
        ("bt.sequence { bt.fail { quick('a') }, busy('x') }", Failure, "fail", "at line"),
        ("bt.sequence { bt.condition('a', function() error('oops') end), busy('x') }", ScriptError, "a", "oops"),
        ("bt.sequence { bt.condition('a', function() while true do end end), busy('x') }", ScriptError, "a", "suspended"),
        ("bt.reactive_selector { busy('a'), bt.sequence { busy('x') } }", HigherPriority, "a", "is running"),
        ("bt.reactive_selector { from('a', 5), busy('x') }", HigherPriority, "a", "succeeded"),
        ("bt.selector { bt.sequence { from('a', 5), busy('x') }, busy('b') }", Committed, "b", "tick 1. A condition"),
        ("bt.sequence { busy('a'), busy('x') }", EarlierStep, "a", "still running"),
        ("bt.sequence { quick('x'), busy('a') }", Finished, "a", "has passed"),
        ("bt.parallel { quick('x'), busy('a') }", Finished, "parallel", "had its turn"),
        ("bt.parallel { success = 1, busy('x'), quick('a') }", Finished, "a", "ended when `a` succeeded"),
        ("bt.parallel { bt.action('a', function() return false, 'taken' end), busy('x') }", Failure, "a", "failed: `a` (taken)"),
        ("quick('x')", Finished, "x", "tick 10"),
        ("bt.utility_selector { worth(1, busy('x')), worth(2, busy('a')) }", LowerScore, "option", "1, against 2"),
        ("bt.utility_selector { worth(nil, busy('x')), worth(2, busy('a')) }", NoScore, "option", "no score"),
        ("bt.cooldown { seconds = 2.15, quick('x') }", Cooldown, "cooldown", "2.0 s more"),
        ("bt.sequence { bt.cooldown { seconds = function() return 2.15 end, quick('a') }, quick('x') }", Cooldown, "cooldown", "`a` is cooling down, for 2.0 s"),
        ("bt.sequence { bt.succeed { bt.timeout { seconds = 0.05, busy('x') } }, busy('a') }", Finished, "a", "At tick 4, `x` was cut off"),
        ("bt.scope { start = function() return false, 'taken' end, busy('x') }", Refused, "scope", "said no (taken)"),
        ("bt.timeout { seconds = function() return 'soon' end, busy('x') }", ScriptError, "timeout", "not a string"),
        ("bt.sequence { bt.condition('a', function() return false, 'too far' end), busy('x') }", Condition, "a", "`a` (too far)."),
        ("bt.sequence { bt.condition('a', function(a) return false, a.game.tick < 5 and 'old' or print end), busy('x') }", Condition, "a", "`a`."),
        ("bt.utility_selector { bt.option { score = function() return 1, { near = 1 / 3, hurt = true } end, busy('x') }, worth(2, busy('a')) }",
            LowerScore, "option", "1 (hurt = true, near = 0.333), against 2"),
        ("bt.once { quick('x') }", Once, "once", "one run"),
        ("bt.timeout { seconds = 0.15, busy('x') }", TimedOut, "timeout", "cut off"),
        ("bt.sequence { bt.wait { name = 'a', seconds = 1 }, busy('x') }", Asleep, "a", "until tick 61"),
    ];
    cases.into_iter().for_each(|(tree, reason, culprit, words)| check_why(tree, reason, culprit, words));
    let sim = traced("bt.random_selector { busy('a'), busy('b') }", 2);
    let answers: Vec<_> = (0..4).filter_map(|node| Some(sim.why_not(BOT, node)?.reason)).collect();
    assert_eq!(answers, [NotPicked]);
}

#[test]
fn a_breakpoint_is_hit_by_its_node_its_change_and_its_agent() {
    let mut sim = traced("bt.reactive_sequence { name = 'r', from('late', 3), busy('run') }", 0);
    let outline = sim.outline("t:b".into()).unwrap();
    let at = |node: &str, on, entity| Breakpoint { behavior: "t:b".into(), outline, node: node.into(), on, entity };
    sim.set_breakpoints(vec![
        at("r/late", Change::Failed, None),
        at("r/run", Change::Started, Some(BOT)),
        at("r/late", Change::Succeeded, Some(EntityId(2))),
    ]);
    let mut hits = Vec::new();
    for _ in 0..5 {
        sim.step();
        hits.extend(sim.take_hits().into_iter().map(|hit| (hit.tick, hit.node.as_str())));
    }
    assert_eq!(hits, [(1, "r/late"), (3, "r/run")]);
}

/// Records 20 ticks of one tree, and replays them with another.
#[track_caller]
fn check_difference(old: &str, new: &str, expected: Option<(u64, &str)>) {
    let mut recorded = start(bot(old));
    recorded.start_recording().unwrap();
    (0..20).for_each(|_| recorded.step());
    let (mut sim, mut playback) = recorded.take_recording().unwrap().play(bot(new)).unwrap();
    playback.start_comparing(&mut sim);
    let mut found = Vec::new();
    for _ in 0..20 {
        sim.step();
        found.extend(playback.difference(&sim).map(|found| (found.tick, last_name(found.node.as_str()))));
    }
    assert_eq!(found, Vec::from_iter(expected));
}

#[test]
fn the_first_difference_is_in_what_agents_do_and_not_in_the_shape_of_the_tree() {
    let tree = |branch: &str, last: &str| format!("bt.reactive_selector {{ {branch} busy('{last}') }}");
    let flee = |tick| format!("bt.reactive_sequence {{ name = 'flee', from('late', {tick}), busy('run') }},");
    let old = tree(&flee(10), "stand");
    check_difference(&old, &old, None);
    check_difference(&old, &tree(&flee(5), "stand"), Some((5, "late")));
    check_difference(&old, &tree(&flee(15), "stand"), Some((10, "late")));
    check_difference(&old, &tree(&flee(10), "idle"), Some((1, "idle")));
    check_difference(&old, &tree("", "stand"), Some((10, "stand")));
    check_difference(&tree("", "stand"), &old, Some((10, "run")));
    check_difference(&tree("", "stand"), &tree(&flee(99), "stand"), None);
    check_difference(
        "bt.sequence { quick('a'), quick('b') }",
        "bt.sequence { quick('b'), quick('a') }",
        Some((1, "b")),
    );
}

#[test]
fn a_new_name_or_wrapper_is_no_difference_and_hides_none() {
    let old = "bt.sequence { bt.wait { seconds = 0.05 }, bt.sequence { quick('a'), bt.wait { seconds = 0.1 } } }";
    let edits = [
        old.replacen("{ ", "{ name = 'root', ", 1),
        old.replace("seconds = 0.05", "seconds = 0.05, name = 'first'"),
        old.replace("quick('a')", "bt.succeed { quick('a') }"),
        format!("bt.sequence {{ {old} }}"),
    ];
    for new in edits {
        check_difference(old, &new, None);
        check_difference(&new, old, None);
        check_difference(old, &new.replace("quick('a')", "busy('a')"), Some((4, "a")));
        let mut sim = traced(old, 5);
        sim.set_mark();
        (0..20).for_each(|_| sim.step());
        sim.reload(bot(&new));
        let Resimulation::Done(comparison) = sim.wait_for_resimulation() else { panic!("{new}") };
        assert_eq!(comparison.difference, None, "{new}");
    }
}

#[test]
fn an_agents_past_decisions_take_the_paths_that_their_nodes_have_now() {
    let mut sim = traced("bt.sequence { busy('a') }", 2);
    sim.reload(bot("bt.sequence { name = 'root', busy('a') }"));
    assert_eq!(sim.decisions(BOT).iter().map(|it| it.node.as_str()).collect::<Vec<_>>(), ["root/a", "root"]);
}

#[test]
fn nodes_draw_the_moment_that_is_shown_and_change_nothing() {
    let tree = "bt.sequence {
        draw = function(agent) return { ghost = { kind = 'character', id = 'bot', team = 'unheard of' }, position = agent } end,
        bt.action('count', {
            tick = function(_, state) state.n = (state.n or 0) + 1 return bt.RUNNING end,
            draw = function(agent, state) return { { ring = state.n, position = agent } } end,
        }),
        bt.scope { draw = function(_, state) assert(state == nil) end, busy('idle') },
        bt.action('writes', { draw = function(agent) agent.memory.drawn = true end }),
        bt.action('endless', { draw = function() while true do end end }),
        bt.action('shapeless', { draw = function() return { ring = 1 } end }),
    }";
    let (mut sim, mut twin) = (traced(tree, 9), traced(tree, 9));
    let radius = |sim: &Sim| match sim.agent_drawing(BOT).shapes[..] {
        [_, Shape { kind: ShapeKind::Ring { radius, .. }, .. }] => radius,
        ref other => panic!("{other:?}"),
    };
    let errors = sim.agent_drawing(BOT).errors;
    assert_eq!(errors.iter().map(|(node, _)| *node).collect::<Vec<_>>(), [4, 5, 6], "{errors:?}");
    assert!(errors[2].1.contains("needs a `position`"), "{errors:?}");
    assert_eq!(radius(&sim), 9.0);
    sim.step();
    twin.step();
    assert_eq!((sim.hash(), sim.faults()), (twin.hash(), Vec::new()));
    sim.seek(4).unwrap();
    assert_eq!(radius(&sim), 4.0);
}
