//! Holds the client's modules to their order, so that no two of them depend on each other.

use std::path::Path;

/// From the top down. A module may import only from the floors below its own.
const FLOORS: [&[&str]; 12] = [
    &["app", "toolkit"],
    &["menus", "input_routing", "screenshot"],
    &["maps"],
    &["hud", "saves"],
    &["player"],
    &["camera"],
    &["session", "widgets"],
    &["packs", "settings_file"],
    &["audio", "localization"],
    &["input", "notices"],
    &["settings", "launch"],
    &["screen", "fatal"],
];

fn floor_of(module: &str) -> Option<usize> {
    FLOORS.iter().position(|floor| floor.contains(&module))
}

/// What `source` names at the crate's root, from `depth` modules below it. A group or a glob there is an empty name.
fn imports(source: &str, depth: usize) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), depth);
    for line in source.lines() {
        // A file's own tests come last in it.
        depth += usize::from(line == "mod tests {");
        let code = if line.trim_start().starts_with("//") { "" } else { line };
        for root in ["crate::".into(), "super::".repeat(depth)] {
            let paths = code.match_indices(&root).map(|(start, _)| &code[start + root.len()..]);
            names.extend(paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next()));
        }
    }
    names
}

#[test]
fn imports_are_found_however_they_are_written() {
    let source = "//! crate::app\nuse crate::hud::A;\nuse super::own;\nuse super::super::maps;\nuse crate::{a, b};";
    assert_eq!(imports(source, 2), ["hud", "maps", ""]);
    assert_eq!(imports("use super::menus;\nmod tests {\n    use super::*;\n}", 1), ["menus"]);
}

#[test]
fn a_module_imports_only_from_the_floors_below_it() {
    let root = Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("src");
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let file = entry.path().strip_prefix(&root).unwrap();
        let Some(path) = file.to_str().unwrap().strip_suffix(".rs") else { continue };
        let modules: Vec<_> = path.split(['/', '\\']).filter(|name| *name != "mod").collect();
        let module = modules[0];
        if ["lib", "floors"].contains(&module) {
            continue;
        }
        let floor = floor_of(module).unwrap_or_else(|| panic!("give `{module}` a place in FLOORS"));
        let source = std::fs::read_to_string(entry.path()).unwrap();
        for name in imports(&source, modules.len()) {
            // `app` adds every module's plugin, and nothing is above it.
            if name != module && module != "app" && floor_of(name).is_none_or(|other| other <= floor) {
                faults.push(format!("{} imports `crate::{name}`, which is not a module below it", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
