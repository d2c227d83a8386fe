//! The registry knows all the state.

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::registry::registry;
use crate::world::{Controls, Health, Lookup};

/// The text of every source file under a folder of this crate's `src`.
fn sources(folder: &Path) -> Vec<String> {
    let paths = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder)).unwrap();
    let paths = paths.map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![std::fs::read_to_string(path).unwrap()] })
        .collect()
}

#[test]
fn every_component_and_resource_is_saved_or_declared_derived() {
    let mut defined = BTreeSet::new();
    for source in sources(Path::new("")) {
        for item in source.split("\n#[derive(").skip(1) {
            let mut derives = item.split(')').next().unwrap().split(", ");
            if derives.any(|name| name == "Component" || name == "Resource") {
                let words = item.split(|letter: char| !letter.is_alphanumeric());
                defined.extend(words.skip_while(|word| !["struct", "enum"].contains(word)).nth(1).map(String::from));
            }
        }
    }
    let declared = registry().declared.iter().map(|path| path.rsplit("::").next().unwrap().to_owned());
    assert_eq!(defined, declared.collect(), "declare each in its feature's `register`");
}

#[test]
fn no_two_events_share_a_name() {
    let names: BTreeSet<_> = starloom_script::events().iter().map(|event| event.name).collect();
    assert!(names.contains("died"));
    assert_eq!(names.len(), starloom_script::events().len());
}

#[test]
fn an_entity_has_the_components_that_its_definition_gives_it() {
    let with = |fields| catalog(&format!("[prop.p]\n{fields}"), &at_start("game:spawn('prop', 'p')"), "");
    let has = |sim: &Sim| (sim.world().has::<Health>(EntityId(1)), sim.world().has::<Controls>(EntityId(1)));
    let mut sim = start(with(""));
    assert_eq!(has(&sim), (false, false));
    sim.reload(with("health = 5"));
    assert_eq!(has(&sim), (true, false));
    sim.reload(with(""));
    assert_eq!(has(&sim), (false, false));
}
