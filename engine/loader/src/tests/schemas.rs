//! The committed files that are generated from the kinds. `STARLOOM_BLESS=1` writes them again.

use std::path::PathBuf;

use crate::schemas;

#[track_caller]
fn check_fresh(path: &str, expected: &str) {
    let file = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../..").join(path);
    if std::env::var_os("STARLOOM_BLESS").is_some_and(|value| value == "1") {
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(&file, expected).unwrap();
    }
    let actual = std::fs::read_to_string(file).unwrap_or_default().replace("\r\n", "\n");
    assert!(actual == expected, "{path} is stale: run the tests with STARLOOM_BLESS=1");
}

#[test]
fn generated_files_are_fresh() {
    check_fresh("schemas/pack.json", &format!("{:#}\n", schemas::manifest()));
    check_fresh("schemas/content.json", &format!("{:#}\n", schemas::engine_content()));
    check_fresh("docs/reference/kinds.md", &schemas::reference());
}
