//! The examples in the manual and the README.

use std::fs;

use serde_json::{Value, json};
use starloom_pack::read_packs;

use crate::support::{Machine, blocks, finish, pack, pages, read, repository};

/// The first block on a page that has `words` in it.
#[track_caller]
fn block_with(page: &str, words: &str) -> String {
    blocks(&read(page))
        .into_iter()
        .map(|(_, body)| body)
        .find(|body| body.contains(words))
        .expect("the example has gone")
}

/// Writes each block that starts with a file's path, and runs each `console` block, whose output must appear in order.
#[test]
fn the_tutorial_works_as_typed() {
    let machine = Machine::with_the_example_mods();
    let mut commands = 0;
    for (language, body) in blocks(&read("docs/tutorial.md")) {
        if let Some(path) =
            body.lines().next().and_then(|line| line.strip_prefix("# mods/").or(line.strip_prefix("-- mods/")))
        {
            machine.write(path, &body);
        }
        for step in body.split("$ starloom ").skip(1).filter(|_| language == "console") {
            let (arguments, expected) = step.split_once('\n').unwrap();
            let printed = finish(&mut machine.command(arguments), expected.starts_with("error").into());
            let all = printed.stderr + &printed.stdout;
            let mut actual = all.lines().map(str::trim);
            for line in expected.lines().map(str::trim).filter(|line| *line != "...") {
                assert!(
                    actual.any(|actual| actual == line),
                    "`starloom {arguments}` did not print {line:?}, but:\n{all}"
                );
            }
            commands += 1;
        }
    }
    assert!(commands >= 6 && machine.path("frost-0.1.0.zip").is_file());
}

#[cfg(unix)]
#[test]
fn the_readmes_first_mod_works_as_pasted() {
    let machine = Machine::new();
    let rifle = || machine.json("show weapon base:rifle", 0);
    let before = rifle();
    finish(machine.program("sh").args(["-ec", &block_with("README.md", "pack.toml")]), 0);
    assert_eq!(machine.json("check", 0)["diagnostics"], json!([]));
    assert_ne!(rifle(), before);
}

#[test]
fn the_example_mode_tree_and_test_run() {
    let (modes, trees) = ("docs/modes.md", "docs/trees.md");
    let content = block_with(modes, "[mode.duel]") + &block_with(trees, "[behavior.sentry]");
    let walk = "test('a sentry thinks', function(t)
        t:start('base:empty'):spawn('character', 'sentry')
        t:run { seconds = 1 }
    end)";
    let files = (pack("m", &content).needs("base"))
        .with("scripts/duel.luau", block_with(modes, "return handlers"))
        .with("scripts/sentry.luau", block_with(trees, "enemy near"))
        .with("tests/guard.luau", block_with(modes, "t:start"))
        .with("tests/sentry.luau", walk);
    let machine = Machine::new();
    machine.put("m", &files);
    assert!(machine.play("m:duel --ticks 3600", 0).last().unwrap()["winner"].is_string());
    assert_eq!(machine.json("test m", 0)["passed"], 2);
}

/// Each block is a pack of its own. It may name files, definitions and settings of its own that it does not show.
#[test]
fn every_block_of_toml_loads() {
    let built_in = read_packs(&repository("packs"));
    let (mut count, mut problems) = (0, Vec::new());
    for page in pages().into_iter().filter(|page| !page.ends_with("tutorial.md") && !page.starts_with("docs/recipes")) {
        // The page of an example game builds on that game.
        let game = page.file_stem().unwrap().to_str().unwrap();
        let is_example = repository("mods").join(game).is_dir();
        let machine = if is_example { Machine::with_the_example_mods() } else { Machine::new() };
        for (_, body) in blocks(&read(&page)).into_iter().filter(|(language, _)| language == "toml") {
            let id = format!("example_{count}");
            let files = built_in.iter().fold(pack(&id, &body), |files, other| files.needs(other.id()));
            let files = if is_example { files.needs(game) } else { files };
            let is_manifest = body.starts_with("format");
            machine.put(&id, &if is_manifest { pack(&id, "").with("pack.toml", &body) } else { files });
            count += 1;
        }
        if fs::read_dir(machine.path("mods")).unwrap().next().is_none() {
            continue;
        }
        let report: Value = serde_json::from_slice(&machine.command("check --json").output().unwrap().stdout).unwrap();
        for problem in report["diagnostics"].as_array().unwrap() {
            let [code, message, pack] =
                ["code", "message", "pack"].map(|key| problem[key].as_str().unwrap_or_default());
            let is_absence = ["missing-file", "missing-reference", "unknown-setting"].contains(&code);
            if !(is_absence && message.contains(&format!("`{pack}"))) {
                problems.push(format!("{}: {message}", page.display()));
            }
        }
    }
    assert!(count >= 10 && problems.is_empty(), "{count} blocks:\n{}", problems.join("\n"));
}
