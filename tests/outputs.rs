//! The files that commands write, and how commands end when they are cut short.

use std::fs;

use crate::support::{Live, Machine, finish, pack};

/// A machine with the mode `t:m`, which prints on every tick and fails at tick 50.
fn with_a_late_error() -> Machine {
    let machine = Machine::new();
    let mode = "return { tick = function(game) print(game.tick) assert(game.tick ~= 50) end }";
    let content = "[mode.m]\nscript = 'scripts/m.lua'\n[galaxy.g]\nstars = 10";
    let test = "test('fails', function() error('no') end)";
    machine.put("t", &pack("t", content).with("scripts/m.lua", mode).with("tests/a.lua", test));
    machine
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_sort() {
    let machine = with_a_late_error();
    machine.put("../other.zip", &pack("other", ""));
    let outputs = [
        ("run t:m --ticks 2 --save", "a.save"),
        ("run t:m --ticks 2 --record", "a.replay"),
        ("profile export", "list.toml"),
        ("pack t -o", "t.zip"),
        ("galaxy t:g --csv", "stars.csv"),
        ("galaxy t:g --png", "stars.png"),
    ];
    for (command, file) in [outputs, outputs].concat() {
        machine.run(&format!("{command} {file}"), 0);
    }
    for (command, own) in outputs {
        let others = outputs.iter().map(|&(_, file)| file).filter(|&file| file != own);
        for file in others.chain(["other.zip", "mods/t/pack.toml"]) {
            let before = fs::read(machine.path(file)).unwrap();
            machine.run(&format!("{command} {file}"), 1).says("would overwrite");
            assert!(fs::read(machine.path(file)).unwrap() == before, "{command} {file}");
        }
    }
    machine.run("run --load a.save --ticks 3 --record a.save", 1).says("not a replay");
    machine.run("run --load a.save --ticks 3 --save a.save", 0);
    machine.run("run --replay a.replay --ticks 1 --record ./a.replay", 1).says("being played");
    image::open(machine.path("stars.png")).unwrap().save(machine.path("photo.png")).unwrap();
    machine.run("galaxy t:g --png photo.png", 1).says("would overwrite");
    #[cfg(feature = "window")]
    {
        fs::write(machine.path("notes.png"), "mine").unwrap();
        machine.run("play --screenshot notes.png", 1).says("not a PNG or JPEG");
    }
}

#[test]
fn opening_a_save_says_why_a_pack_is_not_loaded() {
    let (machine, load) = (with_a_late_error(), "run --load a.save --ticks 2");
    machine.put("extra", &pack("extra", ""));
    machine.run("run t:m --ticks 1 --save a.save", 0);
    machine.run("disable extra", 0);
    machine.run(&format!("{load} --save b.save"), 0).says("extra 1.0.0 is disabled");
    machine.run("enable extra", 0);
    machine.run("run --load b.save --ticks 2", 0).says("extra 1.0.0 was not loaded then");
    machine.write("extra/content/b.toml", "[");
    machine.run(load, 0).says("extra 1.0.0 does not load");
    machine.write("t/pack.toml", "format = 1\nid = 'u'\nversion = '2'\nformerly = ['t']");
    machine.run("disable u", 0);
    machine.run(load, 1).says("starloom enable u");
    machine.run("remove u", 0);
    machine.run(load, 1).says("`t` is not installed");
}

#[test]
fn a_watched_run_gives_each_new_warning_once() {
    let machine = Machine::new();
    machine.put("t", &pack("t", "[mode.m]"));
    let mut live = machine.watch("t:m");
    machine.write("t/content/b.toml.txt", "");
    assert_eq!(live.until("reloaded", "")["warnings"][0]["code"], "misnamed-file");
    machine.write("t/content/c.toml", "[weapon.w]");
    assert_eq!(live.until("reloaded", "")["warnings"], serde_json::json!([]));
}

#[test]
fn a_bad_path_fails_before_the_run_starts() {
    let machine = with_a_late_error();
    let too_long = format!("--save {}", "a".repeat(300));
    for options in ["--save mods", "--save new/", "--record mods/t/pack.toml/x", "--save x --record ./x", &too_long] {
        assert_eq!(machine.run(&format!("run t:m --ticks 2 {options}"), 1).stdout, "", "{options}");
    }
}

#[test]
fn with_its_reader_gone_a_command_does_its_job_and_keeps_its_status() {
    let machine = with_a_late_error();
    let check = |command: &str, status| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        finish(machine.command(command).stdout(writer), status)
    };
    check("test t", 1);
    check("run t:m --ticks 60 --json", 1);
    check("run t:m --ticks 40 --save a.save --record a.replay", 0);
    assert_eq!(machine.play("--load a.save --ticks 40", 0)[0]["tick"], 40);
    assert_eq!(machine.play("--replay a.replay", 0).last().unwrap()["tick"], 40);
    check("run t:m --verify --save endless.save", 1).says("its output was closed");
    assert!(machine.path("endless.save").is_file());
    machine.write("t/content/b.toml", "[");
    check("check", 1);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_told_to_stop_writes_its_files() {
    for signals in [&["INT"][..], &["TERM"], &["HUP", "HUP"]] {
        let machine = with_a_late_error();
        let mut live = machine.watch("t:m --save a.save --record a.replay");
        live.until("log", "2");
        live.signal(signals);
        let tick = &live.until("finished", "")["tick"];
        assert_eq!(&machine.play("--load a.save --ticks 1", 0)[0]["tick"], tick);
        assert!(machine.path("a.replay").is_file());
    }
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlasts_a_hang_up() {
    let machine = with_a_late_error();
    let mut command = machine.program("nohup");
    command.args([env!("CARGO_BIN_EXE_starloom"), "run", "t:m", "--watch", "--json", "--ticks", "45"]);
    let mut live = Live::start(command);
    live.until("started", "");
    live.signal(&["HUP"]);
    assert_eq!(live.until("finished", "")["tick"], 45);
}
