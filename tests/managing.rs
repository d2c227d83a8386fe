//! A player's commands.

use std::fs;
use std::process::Stdio;

use serde_json::json;

use crate::support::{Files, Machine, finish, pack};

fn with(packs: &[(&str, Files)]) -> Machine {
    let machine = Machine::new();
    packs.iter().for_each(|(name, files)| machine.put(name, files));
    machine
}

fn gun(damage: u32) -> Files {
    pack("gun", &format!("[weapon.w]\ndamage = {damage}\n"))
}

fn damage(machine: &Machine, options: &str) -> f64 {
    machine.json(&format!("show weapon gun:w {options}"), 0)["damage"].as_f64().unwrap()
}

fn patch(id: &str, body: &str) -> Files {
    pack(id, &format!("[patch.weapon.\"gun:w\"]\n{body}\n")).needs("gun")
}

fn tunable() -> Files {
    let setting = "[settings.power]\ntype = \"number\"\ndefault = 2\nmin = 0\nmax = 5";
    patch("tuned", "multiply.damage = { setting = \"power\" }").manifest(setting)
}

#[test]
fn install_update_remove_and_restore() {
    let machine = with(&[("../one.zip", gun(1)), ("../two", gun(2).version("2.0.0")), ("user", patch("user", ""))]);
    machine.run("install one.zip", 0);
    machine.run("install two", 0).says("It replaces 1.0.0");
    assert_eq!((damage(&machine, ""), machine.statuses().as_str()), (2.0, "gun:loaded user:loaded"));
    machine.run("restore gun", 0);
    assert_eq!(damage(&machine, ""), 1.0);
    assert_eq!(machine.json("remove gun", 0)["needed_by"], json!(["user"]));
    assert_eq!(machine.statuses(), "user:failed");
    machine.run("restore gun", 0);
    assert_eq!(damage(&machine, ""), 1.0);
    machine.run("remove gnu", 1).says("did you mean `gun`");
    machine.run("remove base", 1).says("built in");
}

#[test]
fn a_broken_update_is_refused_but_a_missing_dependency_is_only_named() {
    let broken = pack("gun", "[weapon.w]\ndamge = 2").version("2.0.0");
    let machine = with(&[
        ("gun.zip", gun(1)),
        ("../broken.zip", broken),
        ("../needy.zip", pack("needy", "[weapon.w]\nextends = \"ghost:w\"").needs("ghost")),
    ]);
    machine.run("install broken.zip", 1).says("did you mean `damage`");
    machine.run("install nothing.zip", 1).says("nothing.zip");
    assert_eq!((damage(&machine, ""), machine.path("home/mods").exists()), (1.0, false));
    machine.run("install needy.zip", 0).says("`ghost` *, which is not installed");
}

/// A limit on file size stops the program in the middle of a write: with a signal that kills it, or, where that is
/// ignored, with an error as from a full disk.
#[cfg(unix)]
#[test]
fn a_kill_or_a_full_disk_leaves_everything_as_it_was() {
    let noise: Vec<u8> = (0..20_000u32).flat_map(|n| starloom_pack::Hash::of(&n.to_le_bytes()).0).collect();
    let update = gun(2).version("2.0.0").with("noise", noise);
    for (trap, status) in [("", None), ("trap '' XFSZ;", Some(1))] {
        let machine = with(&[
            ("../home/mods/gun.zip", gun(1)),
            ("a", pack("a", "")),
            ("b", pack("b", "")),
            ("../new.zip", update.clone()),
        ]);
        machine.run("disable a", 0);
        for (blocks, command) in [
            (0, "install new.zip"),
            (200, "install new.zip"),
            (0, "disable b"),
            (0, "profile use default"),
            (0, "new c"),
        ] {
            let script = format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {command}");
            let stopped = machine.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_starloom")]).output().unwrap();
            assert_eq!(stopped.status.code(), status, "{script}: {stopped:?}");
            assert_eq!(
                (machine.statuses().as_str(), damage(&machine, "")),
                ("b:loaded gun:loaded a:disabled", 1.0),
                "{script}"
            );
        }
        machine.run("install new.zip", 0);
        machine.run("disable b", 0);
        machine.run("new c", 0);
        let count = |folder| fs::read_dir(machine.path(folder)).unwrap().count();
        assert_eq!(
            (count("mods"), count("home/mods"), count("home/profiles")),
            (3, 2, 1),
            "unfinished files are cleared away"
        );
    }
}

#[test]
fn dependencies_follow_a_switch_in_one_profile_only() {
    let machine = with(&[("a", pack("a", "")), ("b", pack("b", "").needs("a")), ("c", pack("c", "").needs("b"))]);
    machine.run("disable a", 0).says("b, c too");
    machine.run("enable b", 0).says("a too");
    assert_eq!(machine.statuses(), "a:loaded b:loaded c:disabled");
    machine.run("profile new other", 0);
    machine.run("profile use other", 0);
    assert_eq!(machine.statuses(), "a:loaded b:loaded c:loaded");
    machine.run("profile delete other", 0);
    assert_eq!(machine.json("profile list", 0), json!({ "current": "default", "profiles": ["default"] }));
    machine.run("disable a --profile ../escape", 2);
}

#[test]
fn changes_made_at_the_same_moment_are_all_kept() {
    let ids = ["a", "b", "c", "d", "e", "f"];
    let machine = with(&ids.map(|id| (id, pack(id, ""))));
    let children = ids.map(|id| machine.command(&format!("disable {id}")).stdout(Stdio::null()).spawn().unwrap());
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert!(!machine.statuses().contains("loaded"));
}

#[test]
fn settings_pins_and_priorities_reach_the_game() {
    let machine = with(&[("gun.zip", gun(10)), ("tuned", tunable()), ("../old.zip", gun(1).version("0.5.0"))]);
    machine.run("set tuned power 3", 0);
    machine.run("set tuned power 9", 1).says("from 0 to 5");
    assert_eq!((damage(&machine, ""), machine.json("set tuned", 0)), (30.0, json!({ "power": 3.0 })));
    machine.run("set tuned --reset", 0);
    machine.run("install old.zip --keep", 0).says("two copies");
    machine.run("pin gun 0.5", 0);
    assert_eq!(damage(&machine, ""), 2.0);
    machine.run("unpin gun", 0);
    machine.put("flat", &patch("flat", "damage = 7"));
    assert_eq!(damage(&machine, ""), 14.0);
    machine.run("priority flat 1", 0);
    assert_eq!(damage(&machine, ""), 7.0);
    machine.run("priority flat --before tuned", 0);
    assert_eq!(damage(&machine, ""), 14.0);
    machine.run("priority flat --before gun", 1).says("after its dependencies");
}

#[test]
fn a_mod_list_carries_order_and_settings_to_a_friend() {
    let shared = [("gun.zip", gun(10)), ("tuned", tunable()), ("zero", patch("zero", "damage = 1"))];
    let (mine, theirs) = (with(&shared), with(&shared));
    mine.put("rare", &pack("rare", ""));
    theirs.put("extra", &patch("extra", "add.damage = 100"));
    for command in ["set tuned power 4", "priority tuned 5", "profile export list.toml"] {
        mine.run(command, 0);
    }
    theirs.run("disable zero", 0);
    fs::copy(mine.path("list.toml"), theirs.path("list.toml")).unwrap();
    theirs.run("profile import list.toml", 0).says("`rare` 1.0.0 is missing").says("`extra` is not in the list");
    assert_eq!((damage(&theirs, ""), damage(&theirs, "--profile before-import-1")), (4.0, 220.0));
    theirs.run("profile import mods/tuned/pack.toml", 1).says("not a valid mod list");
}

#[test]
fn bisect_finds_a_pair_and_what_it_needs() {
    let machine = with(&[("gun", gun(10)), ("x", patch("x", "add.damage = -6")), ("y", patch("y", "add.damage = -6"))]);
    ["a", "m", "z"].iter().for_each(|id| machine.put(id, &patch(id, "add.range = 1")));
    let found = machine.json("bisect -- check --mods mods", 0);
    assert_eq!((&found["packs"], &found["culprits"]), (&json!(["gun", "x", "y"]), &json!(["x", "y"])));
    assert!(!machine.path("home/profiles").exists());
    machine.run("bisect -- list", 1).says("nothing to look for");
    machine.run("bisect -- chekc", 2);
}

#[test]
fn bisect_asks_the_player_when_it_has_no_command() {
    let machine = with(&[("a", pack("a", "")), ("b", pack("b", ""))]);
    // Both, neither, `a` alone, `b` alone.
    fs::write(machine.path("answers"), "y\nn\nwhat?\nn\nyes\n").unwrap();
    let answers = fs::File::open(machine.path("answers")).unwrap();
    finish(machine.command("bisect").stdin(answers), 0).says("only 1 mod on: b");
    machine.run("bisect", 1).says("nothing was changed");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(finish(Machine::new().command("completions bash").stdout(writer), 0).stderr, "");
}

#[test]
fn escape_codes_in_a_pack_do_not_reach_the_terminal() {
    let hostile = tunable().manifest("description = \"\\u001b]0;owned\\u0007\"");
    let machine = with(&[("gun", gun(1)), ("\u{1b}]0;x\u{7}", hostile)]);
    for command in ["set tuned", "remove tuned", "restore", "restore tuned", "editor tuned"] {
        let printed = finish(machine.command(command).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR"), 0);
        assert!(!(printed.stdout + &printed.stderr).contains("\u{1b}]"), "{command}");
    }
}

#[test]
fn a_local_mods_folder_is_loaded_beside_the_players_own_which_takes_installs() {
    let machine = with(&[("user", patch("user", "add.damage = 1")), ("../gun.zip", gun(1))]);
    machine.run("install gun.zip", 0);
    assert!(machine.path("home/mods/gun.zip").is_file() && !machine.path("mods/gun.zip").exists());
    assert_eq!((damage(&machine, ""), machine.statuses().as_str()), (2.0, "gun:loaded user:loaded"));
    machine.run("check --mods mods", 1).says("`gun` *, which is not installed");
    machine.run("install gun.zip --mods other", 0).says("other");
    assert!(machine.path("other/gun.zip").is_file());

    machine.put("gun", &gun(5));
    machine.run("check", 0).says("two copies of `gun`");
    assert_eq!(machine.json("remove gun", 0)["kept_at"].as_array().unwrap().len(), 2);
    machine.run("restore gun", 0);
    assert_eq!((damage(&machine, ""), machine.path("home/mods/gun.zip").is_file()), (6.0, true));
    machine.put("../home/mods/bad", &pack("bad", "["));
    assert_eq!(machine.json("bisect -- check", 0)["culprits"], json!(["bad"]));
}

#[test]
fn a_renamed_pack_keeps_the_players_choices_and_its_dependants() {
    let manifest = |head: &str, setting: &str| format!("format = 1\n{head}\n[settings.{setting}\ntype = 'number'");
    let old = pack("", "").with("pack.toml", manifest("id = 'old'\nversion = '1'", "might]"));
    let head = "id = 'new'\nversion = '2'\nformerly = ['old']";
    let new = pack("", "").with("pack.toml", manifest(head, "power]\nformerly = ['might']"));
    let machine = with(&[("../old.zip", old), ("../new.zip", new), ("user", pack("user", "").needs("old"))]);
    for command in ["install old.zip", "set old might 3", "priority old 5", "disable old", "install new.zip"] {
        machine.run(command, 0);
    }
    assert_eq!(machine.statuses(), "new:disabled user:disabled");
    assert_eq!(machine.json("enable user", 0)["followed"], json!(["new"]));
    assert_eq!(machine.statuses(), "new:loaded user:loaded");
    assert_eq!(
        (machine.json("set old might", 0), &machine.json("priority new", 0)["priority"]),
        (json!({ "power": 3.0 }), &json!(5))
    );
    machine.run("install old.zip --keep", 0);
    machine.run("pin new 1", 0);
    assert_eq!(machine.statuses(), "old:loaded user:loaded new:shadowed");
    machine.run("unpin old", 0);
    assert_eq!(machine.statuses(), "new:loaded user:loaded old:shadowed");
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_not_said_to_lack_a_manifest() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    let machine = with(&[("a", pack("a", "")), ("wrapper/b", pack("b", "")), ("c", pack("c", ""))]);
    let permit = |path: &str, mode| fs::set_permissions(machine.path(path), fs::Permissions::from_mode(mode)).unwrap();
    let locked = [("mods/a", 0), ("mods/wrapper/b", 0), ("mods/c", 0o444)];
    locked.iter().for_each(|&(path, mode)| permit(path, mode));
    let mut check = machine.command("check");
    // Root reads everything, so it runs a copy of the program as nobody.
    if fs::read_dir(machine.path("mods/a")).is_ok() {
        finish(machine.program("cp").args([env!("CARGO_BIN_EXE_starloom"), "copy"]), 0);
        permit("", 0o777);
        check = machine.program("./copy");
        check.arg("check").uid(65534);
    }
    let said = finish(&mut check, 1).stdout;
    locked.iter().for_each(|&(path, _)| permit(path, 0o700));
    assert!(said.matches("check its permissions").count() >= 3 && !said.contains("no pack.toml"), "{said}");
}
