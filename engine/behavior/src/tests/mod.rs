//! Trees are written as `sequence(a:RS b:F)`. A leaf gives its letters in turn, one each tick of the clock, and
//! `?c:SF` is a condition. In a trace, `+a` is a start, `a` a tick, `-a` a halt, and `|` ends a tick.
//! A scope is entered at `<` and left at `>`. An amount such as `wait:?21` is computed from its digits in turn.

mod properties;

use std::collections::BTreeMap;

use crate::{Amount, Edit, Kind, Leaves, NodeIndex, Progress, Status, Tree, TreeBuilder};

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
        let letters = self.nodes[&node].1.trim_start_matches('?').as_bytes();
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

    fn enter(&mut self, node: NodeIndex) -> bool {
        self.trace.push("<".into());
        self.letter(node) == b'S'
    }

    fn leave(&mut self, _: NodeIndex, _: Status) {
        self.trace.push(">".into());
    }

    fn amount(&mut self, node: NodeIndex) -> Option<u32> {
        char::from(self.letter(node)).to_digit(10)
    }

    fn score(&mut self, node: NodeIndex) -> Option<f64> {
        Some((self.letter(node) - b'0').into())
    }

    fn pick(&mut self, _: NodeIndex, count: usize) -> usize {
        count - 1
    }
}

fn kind(label: &str, value: &str) -> Option<Kind> {
    let number: Option<u32> = value.parse().ok();
    let amount =
        if value.starts_with('?') { Amount::Computed } else { Amount::Fixed(number.unwrap_or(Amount::ENDLESS)) };
    Some(match Kind::labeled(label, amount)? {
        Kind::Parallel { failure, .. } => Kind::Parallel { success: number, failure },
        Kind::UtilitySelector { .. } => Kind::UtilitySelector { hysteresis: number.unwrap_or(0).into() },
        kind => kind,
    })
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
        let node = match kind(label, value) {
            Some(kind) => builder.open(kind, name, ""),
            None => builder.open(if leaf == label { Kind::Action } else { Kind::Condition }, Some(leaf), ""),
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
        let (edit, now) = (Edit::between(self.tree.clone(), &tree), self.script.now);
        self.progress = edit.carry(&self.progress, &tree, now, |node| self.script.halt(node));
        (self.tree, self.script.nodes) = (tree, nodes);
    }

    /// Saves it, and loads that under another tree.
    fn load_under(&mut self, text: &str) {
        let ((tree, nodes), now) = (parse(text), self.script.now);
        let edit = Edit::between(Tree::from_outline(self.tree.outline()).unwrap(), &tree);
        self.progress = edit.carry(&Progress::restore(&self.saved(), edit.old(), now).0, &tree, now, |_| {});
        (self.tree, self.script.nodes) = (tree, nodes);
    }

    fn saved(&self) -> Vec<crate::SavedNode> {
        self.progress.save(&self.tree).into_iter().map(|(_, node)| node).collect()
    }

    /// How many actions and scopes are under way.
    fn open_runs(&self) -> usize {
        let runs = |&node: &NodeIndex| self.progress.status(node) == Some(Status::Running);
        (0..self.tree.len()).filter(runs).filter(|&node| self.progress.needs_halt(&self.tree, node)).count()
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
fn a_computed_amount_is_asked_for_as_the_node_starts() {
    check("sequence(wait:?2911 a:S)", "| | +a | | +a |");
    check("selector(timeout:?29(a:R) b:R)", "+a | a | -a +b |");
    check("selector(cooldown:?3999(a:RSS) b:S)", "+a | a | +b | +b | +a |");
    check("sequence(loop:?29(a:S) b:R)", "+a | +a +b |");
    check("selector(wait:?x loop:?x(a:S) cooldown:?x(a:S) timeout:?x(a:S) b:S)", "+b |");
    check_edit("sequence(wait:9 a:R)", "sequence(wait:?3 a:R)", "| +a |");
}

#[test]
fn a_scope_is_left_once_for_each_time_that_it_lets_its_child_run() {
    check("scope:SSF(a:RF)", "< +a | a > | < |");
    check("reactive_sequence(?c:SF scope:S(a:R))", "c < +a | c -a -scope |");
    check_edit("a:R", "scope:S(a:R)", "< a |");
    check_edit("a:R", "scope:F(a:R)", "< -a |");
    check_edit("scope:S(a:R)", "a:R", "-scope a |");
    check_edit("scope:S(a:R)", "scope:S(b:R)", "-a +b |");
    check_edit("scope:S=x(a:R)", "succeed=x(a:R)", "-scope a |");
    check_edit("on=x(scope:S=x(wait:9))", "scope:S=x(wait:9)", "|");
}

#[test]
fn a_listener_hears_while_it_runs_and_between_the_runs_of_a_whole_tree() {
    let hears = |tree| {
        let mut agent = Agent::new(tree);
        agent.run(1);
        agent.progress.is_listening(&agent.tree, 1)
    };
    let trees = ["sequence(on(wait:9) a:R)", "sequence(on(a:S) b:R)", "succeed(on(a:S))", "once(on(a:S))"];
    assert_eq!(trees.map(hears), [true, false, true, false]);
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

#[test]
fn nodes_are_followed_through_several_edits_at_once() {
    check_edit("sequence(once(a:S) b:R)", "sequence=x(once(new:S) once=y(a:S) succeed(b:RRF))", "b | +new +b |");
    check_edit("sequence(a:S wait:3 b:R)", "sequence(sequence(a:S wait:3) b:R)", "| +b |");
    check_edit("sequence(sequence(a:S wait:3) b:R)", "sequence(a:S wait:3 b:R)", "| +b |");
    check_edit("sequence(a:S b:R)", "selector(sequence(a:S b:R) c:S)", "b |");
    check_edit("sequence(once=x(a:S) b:S)", "sequence(once=y(a:S) b:S)", "+b |");
    check_edit("sequence(once=x(a:S) b:S)", "sequence(once=y(c:S) b:S)", "+c +b |");
}

#[test]
fn a_branch_that_has_moved_keeps_its_state() {
    let (first, second) = ("sequence(a:S wait:3 c:R)", "sequence(b:S wait:3 c:R)");
    check_edit(&format!("selector({first} {second})"), &format!("selector({second} {first})"), "| +c |");
    check_edit("selector(sequence(a:R b:S) sequence(a:R c:S))", "selector(sequence(b:S a:R) sequence(a:R c:S))", "a |");
}

#[test]
fn the_largest_tree_can_be_named_and_wrapped() {
    let tree = |middle: &str| format!("parallel({0} {middle} {0})", "once(a:S) ".repeat(2_400));
    check_edit(&tree("once(a:S)"), &tree("succeed(once=x(a:S))"), "|");
}

#[test]
fn an_outline_gives_its_tree_back_and_a_damaged_one_gives_none() {
    let mut builder = TreeBuilder::default();
    builder.open(Kind::Cooldown(Amount::Fixed(90)), None, "");
    builder.open(Kind::Action, Some("1:\n é"), "base");
    (0..2).for_each(|_| builder.close());
    let outline = builder.finish().outline().clone();
    assert_eq!(Tree::from_outline(&outline).unwrap().outline(), &outline);
    for damaged in ["1 once -  0:\n", "0 once -  0:\n0 once -  0:\n", "0 what -  0:\n", "0 once -  1:é\n", "0 once"] {
        assert!(Tree::from_outline(damaged).is_none(), "{damaged}");
    }
}

#[test]
fn a_save_with_no_outline_goes_by_paths() {
    let mut agent = Agent::new("sequence(once(a:S) parallel(b:S c:R d:R))");
    agent.run(1);
    let mut loaded = Agent::new("sequence(once(a:S) parallel(b:S c:R))");
    loaded.progress = Progress::restore(&agent.saved(), &loaded.tree, 1).0;
    assert_eq!(loaded.run(1), "+b c |");
}
