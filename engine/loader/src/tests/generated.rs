//! The committed files that are generated from the kinds. `STARLOOM_BLESS=1` writes them again.

use starloom_pack::Code;
use std::path::PathBuf;

use serde_json::Value as Json;

use super::{check_problems, load};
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

#[test]
fn the_manifest_takes_every_key_that_its_schema_offers() {
    let schema = schemas::manifest();
    let keys = |schema: &Json| schema["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let own = keys(&schema).into_iter().filter(|key| key != "format").map(|key| format!("{key} = 1979-05-27"));
    let setting = keys(&schema["properties"]["settings"]["additionalProperties"])
        .into_iter()
        .filter(|key| key != "type")
        .map(|key| {
            let holds = if key == "choices" { "choice" } else { "number" };
            format!("settings.s = {{ type = \"{holds}\", {key} = 1979-05-27 }}")
        });
    for line in own.chain(setting) {
        let pack = starloom_pack::Pack::from_files([("pack.toml", format!("format = 1\n{line}"))]);
        assert!(
            pack.has_errors() && pack.diagnostics().iter().all(|it| it.code != Code::UnknownField),
            "{line}: {:#?}",
            pack.diagnostics()
        );
    }
    check_problems(&load("== a\n-- pack.toml\n[nonsense]"), &["unknown-field a:5"]);
}
