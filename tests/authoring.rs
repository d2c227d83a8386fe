//! An author's commands, and the example mods.

use std::fs;

use serde_json::{Value, json};
use starloom_pack::read_packs;

use crate::support::{Machine, pack, repository};

fn read_json(machine: &Machine, path: &str) -> Value {
    serde_json::from_slice(&fs::read(machine.path(path)).unwrap()).unwrap()
}

#[test]
fn a_new_pack_works_and_its_editor_knows_its_dependencies() {
    let machine = Machine::new();
    let kind = "[kind.spell.fields]\nmana = { type = \"number\", default = 10 }\n";
    machine.put("magic.zip", &pack("magic", kind).with("scripts/lib/cast.lua", "return {}"));
    machine.run("new fresh --needs magic --needs base --name \"{id}\\", 0);
    machine.run("new second", 0);
    assert_eq!(machine.json("check", 0)["diagnostics"], json!([]));
    machine.run("test fresh", 0);

    let schema = read_json(&machine, "mods/fresh/.starloom/content.json");
    assert!(schema["properties"]["weapon"].is_object() && schema["properties"]["spell"].is_object());
    assert!(read_json(&machine, "mods/second/.starloom/content.json")["properties"]["spell"].is_null());
    let aliases = &read_json(&machine, "mods/fresh/.luaurc")["aliases"];
    assert!(machine.path("mods/fresh").join(aliases["magic"].as_str().unwrap()).join("cast.lua").is_file());
    let settings = read_json(&machine, "mods/fresh/.vscode/settings.json");
    let types = settings["luau-lsp.types.definitionFiles"]["@starloom"].as_str().unwrap();
    assert!(fs::read_to_string(machine.path("mods/fresh").join(types)).unwrap().contains("declare bt"));
}

#[test]
fn new_overwrites_nothing() {
    let machine = Machine::new();
    machine.put("x.zip", &pack("taken", ""));
    machine.write("notes/todo.txt", "mine");
    machine.run("new taken", 1).says("x.zip");
    machine.run("new notes", 1).says("already exists");
    machine.run("new ../My-Mod", 2).says("`my_mod`");
    assert_eq!(fs::read_dir(machine.path("mods")).unwrap().count(), 2);
}

#[test]
fn pack_writes_the_same_bytes_however_the_folder_was_saved() {
    let machine = Machine::new();
    machine.put("../a", &pack("m", "[weapon.w]\n"));
    machine
        .put("../b/wrapper", &pack("m", "\u{feff}[weapon.w]\r\n").with(".git/HEAD", "x").with("content/a.toml~", "["));
    machine.put("m", &pack("m", "[broken").version("9.0.0"));
    machine.run("pack a", 0);
    for _ in 0..2 {
        machine.run("pack b -o b/wrapper/out.zip", 0);
    }
    assert_eq!(fs::read(machine.path("m-1.0.0.zip")).unwrap(), fs::read(machine.path("b/wrapper/out.zip")).unwrap());
    machine.run("pack a -o a/pack.toml", 1).says("would overwrite");
    machine.run("pack mods/m -o broken.zip", 1).says("content/a.toml");
    assert!(!machine.path("broken.zip").exists());
}

#[test]
fn the_example_mods_load_together_without_a_warning() {
    let report = Machine::with_the_example_mods().json("check", 0);
    assert_eq!(report["diagnostics"], json!([]));
    assert!(
        report["packs"].as_array().unwrap().iter().any(|pack| pack["id"] == "penguin" && pack["status"] == "loaded")
    );
}

#[test]
fn the_zipped_example_equals_its_source() {
    let [source, zip] = ["examples/railgun", "mods/railgun.zip"].map(|path| read_packs(&repository(path))[0].hash());
    assert_eq!(source, zip, "run: starloom pack examples/railgun -o mods/railgun.zip");
}
