//! Trees are written as `sequence(a:RS b:F)`. A leaf gives its letters in turn, one each tick of the clock, and
//! `?c:SF` is a condition. In a trace, `+a` is a start, `a` a tick, `-a` a halt, and `|` ends a tick.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Edit, Kind, Leaves, NodeIndex, Progress, Status, Tree, TreeBuilder};

struct Agent {
    tree: Tree,
    progress: Progress,
    script: Script,
}

#[derive(Default)]
struct Script {
    now: u64,
    /// Each leaf's name and letters, and each option's scores as digits.
    nodes: BTreeMap<NodeIndex, (String, String)>,
    trace: Vec<String>,
}

impl Script {
    fn letter(&self, node: NodeIndex) -> u8 {
        let letters = self.nodes[&node].1.as_bytes();
        letters[(self.now as usize - 1) % letters.len()]
    }

    fn note(&mut self, sign: &str, node: NodeIndex) {
        self.trace.push(format!("{sign}{}", self.nodes[&node].0));
    }
}

impl Leaves for Script {
    fn condition(&mut self, node: NodeIndex) -> bool {
        self.action(node, false) == Status::Success
    }

    fn action(&mut self, node: NodeIndex, starting: bool) -> Status {
        self.note(if starting { "+" } else { "" }, node);
        if self.letter(node) == b'R' { Status::Running } else { (self.letter(node) == b'S').into() }
    }

    fn halt(&mut self, node: NodeIndex) {
        self.note("-", node);
    }

    fn score(&mut self, node: NodeIndex) -> Option<f64> {
        Some((self.letter(node) - b'0').into())
    }

    fn pick(&mut self, _: NodeIndex, count: usize) -> usize {
        count - 1
    }
}

fn kinds(number: Option<u32>) -> [Kind; 18] {
    let ticks = number.unwrap_or(0).into();
    [
        Kind::Sequence,
        Kind::Selector,
        Kind::ReactiveSequence,
        Kind::ReactiveSelector,
        Kind::Parallel { success: number, failure: 1 },
        Kind::RandomSelector,
        Kind::UtilitySelector { hysteresis: ticks as f64 },
        Kind::Invert,
        Kind::Succeed,
        Kind::Fail,
        Kind::Loop(number),
        Kind::Retry(number),
        Kind::Timeout(ticks),
        Kind::Cooldown(ticks),
        Kind::Once,
        Kind::Option,
        Kind::Wait(ticks),
        Kind::WaitFor,
    ]
}

/// An inner node is `kind[:number][=name](children)`.
fn parse(text: &str) -> (Tree, BTreeMap<NodeIndex, (String, String)>) {
    let (mut builder, mut nodes) = (TreeBuilder::default(), BTreeMap::new());
    for word in text.replace('(', "( ").replace(')', " ) ").split_whitespace() {
        if word == ")" {
            builder.close();
            continue;
        }
        let head = word.trim_end_matches('(');
        let (head, name) = head.split_once('=').map_or((head, None), |(head, name)| (head, Some(name)));
        let (label, value) = head.split_once(':').unwrap_or((head, ""));
        let leaf = label.trim_start_matches('?');
        let node = match kinds(value.parse().ok()).into_iter().find(|kind| kind.label() == label) {
            Some(kind) => builder.open(kind, name),
            None => builder.open(if leaf == label { Kind::Action } else { Kind::Condition }, Some(leaf)),
        };
        nodes.insert(node, (leaf.to_owned(), value.to_owned()));
        if !word.ends_with('(') {
            builder.close();
        }
    }
    (builder.finish(), nodes)
}

impl Agent {
    fn new(text: &str) -> Self {
        let (tree, nodes) = parse(text);
        Self { progress: Progress::new(&tree), tree, script: Script { nodes, ..Script::default() } }
    }

    fn run(&mut self, ticks: usize) -> String {
        for _ in 0..ticks {
            self.script.now += 1;
            self.progress.tick(&self.tree, self.script.now, &mut self.script);
            self.script.trace.push("|".into());
        }
        std::mem::take(&mut self.script.trace).join(" ")
    }

    fn edit(&mut self, text: &str) {
        let (tree, nodes) = parse(text);
        let (edit, now) = (Edit::between(&self.tree, &tree), self.script.now);
        self.progress = edit.carry(&self.progress, &tree, now, |node| self.script.halt(node));
        (self.tree, self.script.nodes) = (tree, nodes);
    }

    fn saved(&self) -> Vec<crate::SavedNode> {
        self.progress.save(&self.tree).into_iter().map(|(_, node)| node).collect()
    }

    fn running_actions(&self) -> usize {
        let runs = |&node: &NodeIndex| self.progress.status(node) == Some(Status::Running);
        (0..self.tree.len()).filter(runs).filter(|&node| self.tree.kind(node) == Kind::Action).count()
    }
}

#[track_caller]
fn check(tree: &str, expected: &str) {
    assert_eq!(Agent::new(tree).run(expected.matches('|').count()), expected, "{tree}");
}

/// Runs `old` for two ticks, then edits it.
#[track_caller]
fn check_edit(old: &str, new: &str, expected: &str) {
    let mut agent = Agent::new(old);
    agent.run(2);
    agent.edit(new);
    assert_eq!(agent.run(expected.matches('|').count()), expected, "{old} to {new}");
}

#[test]
fn sequences_and_selectors_resume_at_the_running_child() {
    check("sequence(a:S b:RS c:S)", "+a +b | b +c | +a +b |");
    check("sequence(a:F b:S)", "+a | +a |");
    check("selector(a:F b:RF c:S)", "+a +b | b +c | +a +b |");
}

#[test]
fn reactive_nodes_halt_the_other_child_once_one_has_decided() {
    check("reactive_sequence(?c:SSF a:R)", "c +a | c a | c -a |");
    check("reactive_selector(a:FRF b:R)", "+a +b | +a -b | a +b |");
}

#[test]
fn parallel_counts_results_and_halts_the_rest() {
    check("parallel(a:S b:RS)", "+a +b | b | +a +b |");
    check("parallel(a:R b:RF c:R)", "+a +b +c | a b -a -c |");
    check("parallel:1(a:R b:S c:R)", "+a +b -a |");
}

#[test]
fn decorators_change_results() {
    check("sequence(invert(a:F) succeed(b:F) fail(c:S) d:S)", "+a +b +c |");
}

#[test]
fn a_round_that_took_time_restarts_at_once_and_an_instant_one_waits() {
    check("sequence(loop:3(a:RSS) b:R)", "+a | a +a | +a +b |");
    check("selector(retry:2(a:F) b:R)", "+a | +a +b |");
    check("reactive_sequence(?c:SFSS loop:2(a:S) b:R)", "c +a | c | c +a | c +a +b |");
}

#[test]
fn timed_nodes_count_ticks() {
    check("sequence(wait:2 a:S)", "| | +a | | | +a |");
    check("selector(timeout:2(a:R) b:R)", "+a | a | -a +b |");
    check("selector(cooldown:2(a:FSSS) b:S)", "+a +b | +a | +b | +a |");
    check("sequence(once(a:RS) b:S)", "+a | a +b | +b |");
}

#[test]
fn a_random_selector_tries_each_child_once() {
    check("random_selector(a:F b:RF c:F)", "+c +b | b +a | +c +b |");
}

#[test]
fn a_utility_selector_switches_only_for_a_clearly_better_score() {
    check("utility_selector:2(option:5(a:R) option:178(b:R))", "+a | a | +b -a |");
    check("utility_selector(option:1(a:R) option:2(b:F))", "+b +a |");
}

#[test]
fn only_agents_that_wait_are_idle() {
    let idle = |tree| {
        let mut agent = Agent::new(tree);
        agent.run(1);
        agent.progress.idle_until(&agent.tree)
    };
    assert_eq!(idle("sequence(a:S wait:9)"), Some(10));
    assert_eq!(idle("parallel(a:S wait:9 timeout:4(wait_for))"), Some(5));
    assert_eq!(idle("wait_for"), Some(u64::MAX));
    assert_eq!(idle("parallel(wait:9 a:R)"), None);
    assert_eq!(idle("reactive_sequence(?c:S wait:9)"), None);
    assert_eq!(idle("loop(a:S)"), None);
}

#[test]
fn paths_tell_all_nodes_apart() {
    let (tree, _) = parse("sequence(a:S wait:1 a:S wait:1 invert=x/y(a<2>:S))");
    let paths: Vec<_> = (1..tree.len()).map(|node| tree.path(node).replace("<sequence 1>/", "")).collect();
    assert_eq!(paths, ["a", "<wait 1>", "a<2>", "<wait 2>", "x\\/y", "x\\/y/a\\<2>"]);
}

#[test]
fn an_edit_keeps_the_state_of_nodes_that_are_still_there() {
    check_edit("sequence(a:S b:R)", "sequence(new:S b:R a:S)", "b |");
    check_edit("sequence(wait:9 a:R)", "sequence(new:S wait:3 a:R)", "| +a |");
    check_edit("sequence(loop:9(a:S) b:R)", "sequence(loop:3(a:S) b:R)", "+a +b |");
    check_edit("parallel(a:S b:R)", "parallel(c:R a:S b:R)", "+c b |");
    check_edit("sequence=x(a:S b:R)", "reactive_sequence=x(a:S b:R)", "+a b |");
}

#[test]
fn a_running_node_that_has_gone_is_halted_and_only_its_parent_starts_over() {
    check_edit("sequence(z:S sequence(a:S b:R))", "sequence(z:S sequence(a:S c:R))", "-b +a +c |");
    check_edit("parallel(a:S b:R c:R)", "parallel(a:S c:R)", "-b +a c |");
    check_edit("parallel=x(a:R b:R)", "sequence=x(a:R b:R)", "-b a |");
    check_edit("sequence(a:R)", "sequence(?a:S)", "-a a |");
}

/// Few names, so that two random trees share many paths.
fn any_tree() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![6 => "[abc]:[SFRR]{1,5}", 2 => "\\?[abc]:[SF]{1,4}", 1 => "wait:[0-4]"];
    leaf.prop_recursive(4, 24, 4, |child| {
        let composite = "(sequence|selector|reactive_sequence|reactive_selector|parallel|parallel:1|random_selector)";
        let decorator = "(invert|succeed|fail|once|loop|loop:2|retry:2|timeout:3|cooldown:2)";
        let children = || prop::collection::vec(child.clone(), 1..4);
        let options = |children: Vec<String>| format!("option:192({})", children.join(") option:5("));
        prop_oneof![
            5 => (composite, children().prop_map(|children| children.join(" "))),
            3 => (decorator, child.clone()),
            1 => ("utility_selector:1", children().prop_map(options)),
        ]
        .prop_flat_map(|(kind, inside)| "(=x|=x|=y)?".prop_map(move |name| format!("{kind}{name}({inside})")))
    })
}

/// Counts the runs of actions that have started and neither ended nor been halted.
struct RunCounter<'a>(&'a mut Script, &'a mut usize);

impl Leaves for RunCounter<'_> {
    fn condition(&mut self, node: NodeIndex) -> bool {
        self.0.condition(node)
    }

    fn action(&mut self, node: NodeIndex, starting: bool) -> Status {
        let status = self.0.action(node, starting);
        *self.1 = *self.1 + usize::from(starting) - usize::from(status != Status::Running);
        status
    }

    fn halt(&mut self, _: NodeIndex) {
        *self.1 -= 1;
    }

    fn score(&mut self, node: NodeIndex) -> Option<f64> {
        self.0.score(node)
    }

    fn pick(&mut self, node: NodeIndex, count: usize) -> usize {
        self.0.pick(node, count)
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_started_action_ends_or_is_halted_exactly_once(trees in prop::collection::vec((any_tree(), 0..6), 1..6)) {
        let (mut agent, mut open) = (Agent::new("a:S"), 0);
        for (tree, ticks) in trees {
            agent.edit(&tree);
            open -= agent.run(0).matches('-').count();
            prop_assert_eq!(open, agent.running_actions());
            for _ in 0..ticks {
                agent.script.now += 1;
                agent.progress.tick(&agent.tree, agent.script.now, &mut RunCounter(&mut agent.script, &mut open));
                prop_assert_eq!(open, agent.running_actions());
            }
        }
        agent.progress.halt(&agent.tree, |_| open -= 1);
        prop_assert_eq!((open, agent.running_actions()), (0, 0));
    }

    #[test]
    fn an_unchanged_edit_or_a_save_changes_nothing(tree in any_tree()) {
        let (mut twin, mut edited, mut restored) = (Agent::new(&tree), Agent::new(&tree), Agent::new(&tree));
        for _ in 0..12 {
            edited.edit(&tree);
            restored.progress = Progress::restore(&restored.saved(), &restored.tree, restored.script.now).0;
            let expected = (twin.run(1), twin.saved());
            prop_assert_eq!(&(edited.run(1), edited.saved()), &expected);
            prop_assert_eq!(&(restored.run(1), restored.saved()), &expected);
        }
    }

    #[test]
    fn restoring_under_an_edited_tree_equals_the_edit(old in any_tree(), new in any_tree(), ticks in 0..6_usize) {
        let mut agent = Agent::new(&old);
        agent.run(ticks);
        let saved = agent.saved();
        agent.edit(&new);
        let edited = agent.saved();
        agent.progress = Progress::restore(&saved, &agent.tree, agent.script.now).0;
        prop_assert_eq!(agent.saved(), edited);
    }

    #[test]
    fn ticking_an_idle_agent_does_nothing(old in any_tree(), new in any_tree()) {
        let mut agent = Agent::new(&old);
        for tick in 0..12 {
            if tick == 6 {
                agent.edit(&new);
                agent.run(0);
            }
            let (idle, before) = (agent.progress.idle_until(&agent.tree), agent.saved());
            let trace = agent.run(1);
            if idle.is_some_and(|until| agent.script.now < until) {
                prop_assert_eq!((&*trace, agent.saved()), ("|", before));
            }
        }
    }
}
