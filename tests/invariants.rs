//! What `docs/architecture.md` says of the repository itself. Each generator's own test keeps its files fresh.

use std::fs;
use std::path::PathBuf;

use crate::support::{read, repository, sources};

/// Whether `code` spells out the pack's id, an id in it, or one of its libraries.
fn names(code: &str, pack: &str) -> bool {
    code.match_indices(pack).any(|(at, _)| {
        let (before, after) = (&code[..at], &code[at + pack.len()..]);
        let is_whole = !before.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        let is_prefix = after.strip_prefix(':').is_some_and(|name| name.starts_with(|first| !" :\n".contains(first)));
        (is_whole && is_prefix) || (before.ends_with(['"', '@']) && after.starts_with(['"', '/']))
    })
}

#[test]
fn a_name_is_told_from_a_word() {
    for code in [r#"get("base:rifle")"#, r#"id == "base""#, r#"require("@base/ai")"#, r#"format!("base:{name}")"#] {
        assert!(names(code, "base"), "{code}");
    }
    for code in ["Cone { base: 1 }", "base::f(base)", r#""database:x""#, r#""the base of it""#] {
        assert!(!names(code, "base"), "{code}");
    }
}

#[test]
fn the_engine_names_no_built_in_pack() {
    let packs = fs::read_dir(repository("packs")).unwrap().map(|entry| entry.unwrap().file_name());
    let packs: Vec<_> = packs.map(|name| name.into_string().unwrap()).collect();
    let is_test = |path: &PathBuf| path.iter().any(|part| part == "tests" || part == "tests.rs");
    let files = ["engine", "tools/cli", "tools/inspector"].map(|folder| sources(folder, &["rs", "luau"])).concat();
    assert!(packs.len() > 1 && files.len() > 100);
    let mut found = Vec::new();
    for path in files.iter().filter(|path| !is_test(path)) {
        for (line, number) in read(path).lines().take_while(|&line| line != "mod tests {").zip(1..) {
            let is_comment = ["//", "--"].iter().any(|start| line.trim_start().starts_with(start));
            if !is_comment && packs.iter().any(|pack| names(line, pack)) {
                found.push(format!("{}:{number}: {}", path.display(), line.trim()));
            }
        }
    }
    assert!(found.is_empty(), "a mod could not take these places:\n{}", found.join("\n"));
}

/// Each package in the lock file, with the names of those that it needs, in tests too.
fn packages(lock: &str) -> Vec<(&str, Vec<&str>)> {
    (lock.split("[[package]]").skip(1))
        .map(|package| {
            let needs = package.lines().filter_map(|line| line.strip_prefix(" \"")?.split([' ', '"']).next());
            (package.split('"').nth(1).unwrap(), needs.collect())
        })
        .collect()
}

/// Whether `package` needs `other`, directly or not.
fn needs(package: &str, other: &str) -> bool {
    let lock = read("Cargo.lock");
    let packages = packages(&lock);
    assert!([package, other].iter().all(|wanted| packages.iter().any(|(name, _)| name == wanted)));
    let mut needing = vec![other];
    while let Some((name, _)) =
        packages.iter().find(|(name, needs)| !needing.contains(name) && needs.iter().any(|need| needing.contains(need)))
    {
        needing.push(name);
    }
    needing.contains(&package)
}

#[test]
fn the_client_reaches_a_match_only_through_the_protocol() {
    assert!(needs("starloom-client", "starloom-protocol") && needs("starloom-inspector", "starloom-sim"));
    assert!(!needs("starloom-client", "starloom-sim"));
    assert!(!needs("starloom-protocol", "mlua") && !needs("starloom-protocol", "bevy_ecs"));
}

#[test]
fn only_the_simulation_and_the_window_use_bevys_ecs() {
    let lock = read("Cargo.lock");
    let packages = packages(&lock);
    // Those that need Bevy by way of other people's crates count too.
    let mut knowing = vec!["bevy_ecs"];
    while let Some((name, _)) = packages.iter().find(|(name, needs)| {
        !knowing.contains(name) && needs.iter().any(|need| !need.starts_with("starloom") && knowing.contains(need))
    }) {
        knowing.push(name);
    }
    knowing.retain(|name| name.starts_with("starloom"));
    knowing.sort_unstable();
    assert_eq!(knowing, ["starloom-client", "starloom-inspector", "starloom-render", "starloom-sim"]);
}

#[test]
fn the_map_has_every_crate_and_no_path_that_is_gone() {
    let map = read("docs/architecture.md");
    let quoted: Vec<_> = map.split('`').skip(1).step_by(2).collect();
    let paths = quoted.iter().filter(|text| ["engine/", "tools/", "docs/"].iter().any(|root| text.starts_with(root)));
    assert_eq!(paths.filter(|path| !repository(path).exists()).collect::<Vec<_>>(), [] as [&&str; 0]);
    for root in ["engine", "tools"] {
        for entry in fs::read_dir(repository(root)).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
            let folder = format!("{root}/{}", entry.file_name().display());
            assert!(quoted.contains(&folder.as_str()), "the map lacks {folder}");
        }
    }
}

/// A software renderer forgives what a graphics card does not, so no picture would show these.
#[test]
fn shaders_use_nothing_that_differs_between_graphics_cards() {
    let folder = repository("engine/render/src/shaders");
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let source = fs::read_to_string(&file).unwrap();
        for line in source.lines().filter(|line| !line.starts_with("fn safe_")) {
            let code = line.split("//").next().unwrap();
            for word in code.split(|c: char| !c.is_alphanumeric() && c != '_') {
                let can_give_nan = ["sqrt", "inverseSqrt", "pow", "log", "log2", "asin", "acos", "atan2", "normalize"];
                assert!(!can_give_nan.contains(&word), "{} needs safe_{word}: {line}", file.display());
            }
            assert!(!code.contains("position.w") && !code.contains("pixel.w"), "{}: {line}", file.display());
        }
    }
}
