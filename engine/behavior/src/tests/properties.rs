//! What holds of any tree, and of any edit.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Few names, so that two random trees share many paths.
fn any_tree() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![6 => "[abc]:[SFRR]{1,5}", 2 => "\\?[abc]:[SF]{1,4}", 2 => "wait:([0-4]|\\?[0-4x]{3})"];
    leaf.prop_recursive(4, 24, 4, |child| {
        let composite = "(sequence|selector|reactive_sequence|reactive_selector|parallel|parallel:1|random_selector)";
        let decorator = "(invert|succeed|fail|once|loop|loop:2|retry:2|timeout:3|cooldown:2|scope:SSF|on|(loop|timeout|cooldown):\\?3x1)";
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

/// Counts the runs of actions and scopes that have started and neither ended nor been halted.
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

    fn enter(&mut self, node: NodeIndex) -> bool {
        let is_admitted = self.0.enter(node);
        *self.1 += usize::from(is_admitted);
        is_admitted
    }

    fn leave(&mut self, _: NodeIndex, _: Status) {
        *self.1 -= 1;
    }

    fn amount(&mut self, node: NodeIndex) -> Option<u32> {
        self.0.amount(node)
    }

    fn score(&mut self, node: NodeIndex) -> Option<f64> {
        self.0.score(node)
    }

    fn pick(&mut self, node: NodeIndex, count: usize) -> usize {
        self.0.pick(node, count)
    }
}

/// Puts `wrapper` round one node. With no wrapper, it gives `name` to one that is not an action or a condition.
fn reshape(tree: &str, place: Index, wrapper: Option<&str>, name: &str) -> String {
    let spaced = tree.replace('(', "( ").replace(')', " ) ");
    let mut words: Vec<_> = spaced.split_whitespace().map(str::to_owned).collect();
    let can_change = |word: &str| match wrapper {
        // A composite would hide an option from its selector.
        Some(_) => word != ")" && !word.starts_with("option"),
        None => (word.ends_with('(') || word.starts_with("wait")) && !word.contains('='),
    };
    let places: Vec<_> = (0..words.len()).filter(|&at| can_change(&words[at])).collect();
    let Some(&at) = places.get(place.index(places.len().max(1))) else { return tree.to_owned() };
    if let Some(wrapper) = wrapper {
        let mut depth = 0;
        let last = (at..words.len()).find(|&at| {
            depth += i32::from(words[at].ends_with('(')) - i32::from(words[at] == ")");
            depth == 0
        });
        words.insert(last.unwrap() + 1, ")".into());
        words.insert(at, format!("{wrapper}("));
    } else {
        let end = words[at].trim_end_matches('(').len();
        words[at].insert_str(end, &format!("={name}"));
    }
    words.join(" ")
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn each_started_action_or_scope_ends_or_is_halted_exactly_once(trees in prop::collection::vec((any_tree(), 0..6), 1..6)) {
        let (mut agent, mut open) = (Agent::new("a:S"), 0);
        for (tree, ticks) in trees {
            agent.edit(&tree);
            open -= agent.run(0).matches('-').count();
            prop_assert_eq!(open, agent.open_runs());
            for _ in 0..ticks {
                agent.script.now += 1;
                agent.progress.tick(&agent.tree, agent.script.now, &mut RunCounter(&mut agent.script, &mut open));
                prop_assert_eq!(open, agent.open_runs());
            }
        }
        agent.progress.halt(&agent.tree, |_| open -= 1);
        prop_assert_eq!((open, agent.open_runs()), (0, 0));
    }

    #[test]
    fn an_unchanged_edit_or_a_save_changes_nothing(tree in any_tree()) {
        let (mut twin, mut edited, mut restored) = (Agent::new(&tree), Agent::new(&tree), Agent::new(&tree));
        for _ in 0..12 {
            edited.edit(&tree);
            restored.load_under(&tree);
            let expected = (twin.run(1), twin.saved());
            prop_assert_eq!(&(edited.run(1), edited.saved()), &expected);
            prop_assert_eq!(&(restored.run(1), restored.saved()), &expected);
        }
    }

    #[test]
    fn restoring_under_an_edited_tree_equals_the_edit(old in any_tree(), new in any_tree(), ticks in 0..6_usize) {
        let (mut edited, mut loaded) = (Agent::new(&old), Agent::new(&old));
        _ = (edited.run(ticks), loaded.run(ticks));
        edited.edit(&new);
        loaded.load_under(&new);
        prop_assert_eq!(loaded.saved(), edited.saved());
    }

    #[test]
    fn naming_wrapping_or_unwrapping_any_node_changes_nothing_else(
        tree in any_tree(),
        place: Index,
        wrapper in prop::option::of("(sequence|selector|parallel|subtree|on|loop:1|timeout:999|cooldown:0)(=x|=a|=new)?"),
        name in "x|a|new",
        (is_undone, is_loaded, ticks) in (any::<bool>(), any::<bool>(), 0..9_usize),
    ) {
        let reshaped = reshape(&tree, place, wrapper.as_deref(), &name);
        let (old, new) = if is_undone { (&reshaped, &tree) } else { (&tree, &reshaped) };
        let (mut twin, mut agent) = (Agent::new(old), Agent::new(old));
        _ = (twin.run(ticks), agent.run(ticks));
        if is_loaded { agent.load_under(new) } else { agent.edit(new) }
        prop_assert_eq!(agent.run(12), twin.run(12), "{} to {}", old, new);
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
