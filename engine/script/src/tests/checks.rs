//! What a trial run refuses, and where it says that the fault is.

use starloom_kinds::ScriptFile;

use super::fixture::{Files, Fixture};
use crate::{Checked, check_behavior, check_handlers};

const LEAF: &str = "return bt.action('leaf', function() end)";

#[track_caller]
fn assert_says(checked: &Checked, expected: &[&str]) {
    let reports: Vec<_> =
        checked.problems.iter().map(|problem| format!("{}{}", problem.field.join("."), problem.diagnostic)).collect();
    let fits = |(report, expected): (&String, &&str)| expected.split('…').all(|part| report.contains(part));
    assert!(reports.len() == expected.len() && reports.iter().zip(expected).all(fits), "{reports:#?}");
}

#[track_caller]
fn check_tree(files: Files, expected: &[&str]) {
    assert_says(&check_behavior(&*Fixture::new(files), "t:tree".into(), &Default::default()), expected);
}

#[test]
fn a_badly_declared_node_is_refused_at_its_line() {
    for (node, words) in [
        ("bt.wait { second = 1 }", "did you mean `seconds`?"),
        ("bt.wait {}", "needs `seconds`"),
        ("bt.wait(2)", "takes a table in braces, not a number"),
        ("bt.wait { seconds = 0 / 0 }", "a number, 0 or more"),
        ("bt.wait { seconds = 1, leaf }", "takes no children"),
        ("bt.loop { times = 1.5, leaf }", "a whole number"),
        ("bt.invert { leaf, leaf }", "takes one child, not 2"),
        ("bt.sequence { leaf, nil, leaf }", "child 2 is nil"),
        ("bt.sequence { print }", "child 1 is a function"),
        ("bt.parallel { success = 2, leaf }", "can never have 2 successes"),
        ("bt.action(print)", "takes a name first"),
        ("bt.action('a', { hallt = print })", "did you mean `halt`?"),
        ("bt.wait_for { event = 'dide' }", "did you mean `died`?"),
        ("bt.utility_selector { bt.wait { seconds = 1 } }", "has no score"),
        ("bt.subtree('nowhere')", "there is no behavior `t:nowhere`"),
        ("bt.subtree('tree')", "contains itself: t:tree → t:tree"),
        ("bt.sequenze {}", "did you mean `sequence`?"),
        ("{}", "must return a tree, not a table"),
        ("(function() for _ = 1, 99 do leaf = bt.sequence { leaf, leaf } end end)()", "over 10000 nodes"),
        ("(function() while true do leaf = bt.invert { leaf } end end)()", "over 200 deep"),
    ] {
        let source = format!("local leaf = bt.action('leaf', function() end)\nreturn {node}");
        check_tree(&[("t/tree", &source)], &[&format!("t: scripts/tree.lua:2: …{words}")]);
    }
}

#[test]
fn a_top_level_cannot_reach_the_match_or_run_for_ever() {
    for reach in ["math.random()", "content.list('mode')", "print(settings.owner)", "print(packs.t)"] {
        check_tree(&[("t/tree", reach)], &["tree.lua:1: a file's top level cannot use"]);
    }
    check_tree(&[("t/tree", "while true do end")], &["tree.lua:1: …steps"]);
    let spin = ("t/lib/spin", "while true do end");
    check_tree(&[("t/tree", &format!("pcall(require, './lib/spin') {LEAF}")), spin], &["spin.lua:1: …steps"]);
}

#[test]
fn require_finds_only_own_scripts_and_dependencies_libraries() {
    let check = |name: &str, expected: &[&str]| {
        let tree = format!("\nreturn require('{name}')");
        let library = ("base/lib/ai", "return require('../private')");
        let broken =
            [("base/lib/bad", "\n\nerror('oops')"), ("base/lib/typo", "= 1"), ("t/loop", "return require('./tree')")];
        check_tree(
            &[&[library, ("base/private", LEAF)], &broken[..], &[("t/tree", &tree), ("later/lib/ai", LEAF)]].concat(),
            expected,
        );
    };
    check("@base/ai", &[]);
    check("@base/AI.lua", &[]);
    check("@base/../private", &["t: scripts/tree.lua:2: …outside `scripts/lib`"]);
    check("@later/ai", &["not a loaded dependency"]);
    check("@base/aj", &["did you mean `ai`?"]);
    check("@base/bad", &["t: scripts/tree.lua:2: oops"]);
    check("@base/typo", &[]);
    check("./loop", &["t:scripts/tree.lua → t:scripts/loop.lua → t:scripts/tree.lua"]);
}

#[test]
fn a_bad_patch_is_blamed_on_its_field() {
    let tree = "local function leaf(name) return bt.action(name, function() end) end
        return bt.sequence { leaf('fight'), leaf('walk'), leaf('walk') }";
    let check = |nodes: &str, expected| {
        let fields = format!(r#"{{ "nodes": {nodes} }}"#);
        check_tree(
            &[("t/tree", tree), ("t/tree.json", &fields), ("a/x", LEAF), ("a/back", "return bt.subtree('t:tree')")],
            expected,
        );
    };
    check(r#"{ "fight": { "replace": "a:x" } }"#, &[]);
    check(r#"{ "fihgt": { "replace": "a:x" } }"#, &["nodes.fihgt.replace…did you mean `fight`?"]);
    check(r#"{ "walk": { "after": ["a:x"] } }"#, &["nodes.walk.after…has 2 nodes named `walk`"]);
    check(r#"{ "fight": { "before": ["a:back"] } }"#, &["nodes.fight.before…t:tree → a:back → t:tree"]);
}

#[test]
fn every_misspelled_handler_is_reported_in_one_run() {
    let mode = "local function f() end\nreturn {\nstrat = function() end,\ndied = f, tick = 1,\non = { dide = function() end, ['a:b'] = f } }";
    assert_says(
        &check_handlers(
            &*Fixture::new(&[("t/mode", mode)]),
            ScriptFile("t:scripts/mode.lua".into()),
            crate::ScriptOwner::ModeOrRule,
            &Default::default(),
        ),
        &[
            "`on = { died = ... }`",
            ":5: …did you mean `died`?",
            ":3: …did you mean `start`?",
            ":2: `tick` must be a function",
        ],
    );
}

#[test]
fn a_result_names_what_it_depends_on() {
    let tree = "pcall(require, '@absent/x') return bt.subtree('base:part')";
    let checked = check_behavior(
        &*Fixture::new(&[("base/part", LEAF), ("other/x", LEAF), ("t/tree", tree)]),
        "t:tree".into(),
        &Default::default(),
    );
    assert_says(&checked, &[]);
    assert_eq!(checked.packs, ["absent", "base", "t"]);
    assert_eq!(checked.behaviors, ["base:part", "t:tree"]);
}

#[test]
fn a_vast_result_is_refused() {
    check_tree(&[("t/tree", "return bt.sequence(table.create(2e6, {}))")], &["over 10000 nodes"]);
    let calls = "local part = bt.subtree('part', { ('x'):rep(1e6) }) return bt.sequence(table.create(9000, part))";
    check_tree(&[("t/tree", calls), ("t/part", LEAF)], &["32 MiB of params"]);
    let mode = Fixture::new(&[("t/mode", "return table.create(2e6, print)")]);
    assert_says(
        &check_handlers(
            &*mode,
            ScriptFile("t:scripts/mode.lua".into()),
            crate::ScriptOwner::ModeOrRule,
            &Default::default(),
        ),
        &["more than 1000 entries"],
    );
}

#[test]
fn an_endless_script_is_run_once_and_blames_each_caller_alike() {
    let files = |library| [("t/tree", "\nreturn require('./library')"), ("t/library", library)];
    let (endless, known) = (Fixture::new(&files("while true do end")), Default::default());
    let first = check_behavior(&*endless, "t:tree".into(), &known);
    assert!(first.has_met_endless && first.problems[0].diagnostic.stack.len() == 2);
    // Were it run again, this one would end.
    let sound = Fixture::new(&files("return bt.wait { seconds = 1 }"));
    let again = check_behavior(&*sound, "t:tree".into(), &known);
    assert_eq!(again.problems[0].diagnostic.stack, first.problems[0].diagnostic.stack);
}
