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
fn pack_and_install_leave_out_what_git_ignores_unless_the_game_reads_it() {
    let machine = Machine::new();
    let content = "[mode.m]\nscript = 'build/mode.lua'\n# not \"token.json\"";
    let files = [
        (".gitignore", "token.json\nbuild/\ncontent/local.toml\n*.psd\n!keep.psd"),
        ("token.json", "{}"),
        ("build/mode.lua", "return require('./helper')"),
        ("build/helper.lua", "return {}"),
        ("build/unused.lua", "return {}"),
        ("content/local.toml", ""),
        ("assets/rock.psd", ""),
        ("docs/.gitignore", "private*"),
        ("docs/private.md", ""),
        ("docs/keep.psd", ""),
        ("server.key", ""),
        ("README.md", ""),
        (".env", "SECRET=1"),
    ];
    machine.put("../repo/m", &files.iter().fold(pack("m", content), |pack, (path, text)| pack.with(path, text)));
    machine.write("../repo/.git/HEAD", "");
    machine.write("../repo/.gitignore", "*.key");
    machine.write("../.gitignore", "*.md");
    let mut ignored = vec!["assets/rock.psd", "build/unused.lua", "docs/private.md", "server.key", "token.json"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(".env", machine.path("repo/m/z.txt")).unwrap();
        ignored.push("z.txt");
    }
    let report = machine.json("pack repo/m -o m.zip", 0);
    assert_eq!((&report["ignored"], &report["other_files"]), (&json!(ignored), &json!(["README.md", "docs/keep.psd"])));
    assert_eq!(report["ignored_but_read"], json!(["build/helper.lua", "build/mode.lua", "content/local.toml"]));
    assert_eq!(read_packs(&machine.path("m.zip"))[0].files().len(), 7);
    machine.run("pack repo/m -o m.zip", 0).says("  README.md\n").says("`token.json`");
    machine.run("install repo/m", 0);
    assert!(fs::read(machine.path("home/mods/m.zip")).unwrap() == fs::read(machine.path("m.zip")).unwrap());
}

#[test]
fn editor_keeps_the_comments_of_a_luaurc() {
    let machine = Machine::new();
    let luaurc = "\u{feff}{\n  // Strict.\n  \"languageMode\": \"strict\",\n  \"aliases\": { \"mine\": \"./x\", /* kept */ },\n}\n";
    machine.put("m", &pack("m", "").needs("base").with(".luaurc", luaurc));
    let run = || machine.run("editor m", 0).stdout + &fs::read_to_string(machine.path("mods/m/.luaurc")).unwrap();
    let once = run();
    assert!(
        ["// Strict.", "/* kept */", "\"mine\"", ".starloom/lib/base"].iter().all(|it| once.contains(it)),
        "{once}"
    );
    assert_eq!(run(), once);
    machine.write("m/.luaurc", "{\n  \"aliases\": }");
    machine.run("editor m", 1).says(".luaurc:2");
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
