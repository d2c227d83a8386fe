//! Tests of whole loads, from inline packs.

mod assets;
mod blame;
mod choices;
mod conflicts;
mod copies;
mod errors;
mod extensions;
mod generators;
mod kinds;
mod layers;
mod lists;
mod log;
mod memory;
mod models;
mod placed;
mod properties;
mod reloads;
mod renames;
mod schemas;
mod scripts;
mod translations;
mod unused;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use starloom_pack::{Pack, Profile};

use crate::{Loaded, Status, load_packs};

/// Reads packs from text. `== b: a c?` starts the pack `b`, which needs `a` and optionally `c`. What follows is its
/// `content/a.toml` until a line `-- path` starts another file; text under `-- pack.toml` is added to the manifest.
/// A `scripts/make.lua` is a generator.
fn files(fixture: &str) -> Vec<BTreeMap<String, Vec<u8>>> {
    let (mut packs, mut path) = (Vec::<BTreeMap<_, Vec<u8>>>::new(), "");
    for line in fixture.trim_start().lines().map(|line| line.strip_prefix("        ").unwrap_or(line)) {
        if let Some(heading) = line.strip_prefix("== ") {
            let (id, needs) = heading.split_once(':').unwrap_or((heading, ""));
            let need = |id: &str| {
                format!("{} = {{ version = \"1\", optional = {} }}\n", id.trim_end_matches('?'), id.ends_with('?'))
            };
            let needs: String = needs.split_whitespace().map(need).collect();
            let manifest = format!("format = 1\nid = \"{id}\"\nversion = \"1.0.0\"\n[dependencies]\n{needs}");
            packs.push([("pack.toml".to_owned(), manifest.into())].into());
            path = "content/a.toml";
        } else if let Some(next) = line.strip_prefix("-- ") {
            path = next;
        } else {
            packs.last_mut().unwrap().entry(path.into()).or_default().extend(format!("{line}\n").bytes());
        }
    }
    for files in packs.iter_mut().filter(|files| files.contains_key("scripts/make.lua")) {
        files.get_mut("pack.toml").unwrap().splice(..0, *b"generators = ['scripts/make.lua']\n");
    }
    packs
}

fn packs(fixture: &str) -> Vec<Arc<Pack>> {
    files(fixture).into_iter().map(Pack::from_files).collect()
}

fn load(fixture: &str) -> Loaded {
    load_packs(&packs(fixture), &Profile::default())
}

/// Like [`load`], with binary files whose paths start with their pack's place in the fixture, as in `0/assets/x.png`.
fn load_with(fixture: &str, binary: &[(&str, &[u8])]) -> Loaded {
    let mut packs = files(fixture);
    for (path, bytes) in binary {
        let (pack, path) = path.split_once('/').unwrap();
        packs[pack.parse::<usize>().unwrap()].insert(path.into(), bytes.to_vec());
    }
    load_packs(&packs.into_iter().map(Pack::from_files).collect::<Vec<_>>(), &Profile::default())
}

/// What is at an address such as `weapon a:gun projectile.speed`; null where nothing is.
fn value(loaded: &Loaded, address: &str) -> Json {
    let mut words = address.split(' ');
    let shown = loaded.catalog.show(words.next().unwrap(), words.next().unwrap().into()).unwrap_or_default();
    words.flat_map(|path| path.split('.')).fold(shown, |value, key| value[key].clone())
}

/// The fixture loads with no diagnostic, and has these values, in JSON, at these addresses.
#[track_caller]
fn check(fixture: &str, expected: &[(&str, &str)]) {
    let loaded = load(fixture);
    check_problems(&loaded, &[]);
    check_values(&loaded, expected);
}

#[track_caller]
fn check_values(loaded: &Loaded, expected: &[(&str, &str)]) {
    for (address, expected) in expected {
        assert_eq!(value(loaded, address), serde_json::from_str::<Json>(expected).unwrap(), "{address}");
    }
}

/// Each diagnostic, in order, starts with `code pack:line` and has the words after that.
#[track_caller]
fn check_problems(loaded: &Loaded, expected: &[&str]) {
    let describe = |it: &starloom_pack::Diagnostic| {
        format!("{} {}:{} {it}", it.code, it.pack.as_deref().unwrap_or(""), it.line.unwrap_or(0))
    };
    let actual: Vec<_> = loaded.diagnostics.iter().map(describe).collect();
    let matches = |(actual, expected): (&String, &&str)| {
        let (actual, expected): (Vec<_>, Vec<_>) = (actual.splitn(3, ' ').collect(), expected.splitn(3, ' ').collect());
        actual[..2] == expected[..2] && expected.get(2).is_none_or(|words| actual[2].contains(words))
    };
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(matches),
        "got {actual:#?}\nexpected {expected:#?}"
    );
}

/// The ids of the packs that failed.
fn failed(loaded: &Loaded) -> Vec<&str> {
    loaded.packs.iter().filter(|report| report.status == Status::Failed).map(|report| report.id.as_str()).collect()
}
