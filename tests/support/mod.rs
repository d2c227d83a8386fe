//! Throwaway mods folders, and the program run against them.

#![allow(dead_code, reason = "the tests that need a window use parts that the others do not")]

mod checkout;
mod live;

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub use checkout::{blocks, pages, read, repository, sources};
pub use live::Live;

/// A pack's files, by path.
#[derive(Clone, Default)]
pub struct Files(pub std::collections::BTreeMap<String, Vec<u8>>);

/// Version 1.0.0 of the pack `id`, with `content` as its `content/a.toml`.
pub fn pack(id: &str, content: &str) -> Files {
    let manifest = format!("format = 1\nid = \"{id}\"\nversion = \"1.0.0\"\n[dependencies]\n");
    Files::default().with("pack.toml", manifest).with("content/a.toml", content)
}

impl Files {
    /// The definitions, scripts and translations of a pack that is a folder of the repository.
    pub fn read(folder: &str) -> Self {
        sources(folder, &["ftl", "luau", "toml"]).into_iter().fold(Self::default(), |files, path| {
            files.with(&path.strip_prefix(folder).unwrap().to_string_lossy(), read(&path))
        })
    }

    /// Adds or replaces a file.
    pub fn with(mut self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.0.insert(path.into(), contents.as_ref().into());
        self
    }

    /// Adds lines to the end of the manifest, which is its `[dependencies]`.
    pub fn manifest(mut self, lines: &str) -> Self {
        self.0.entry("pack.toml".into()).or_default().extend(format!("{lines}\n").bytes());
        self
    }

    /// Requires any version of another pack.
    pub fn needs(self, id: &str) -> Self {
        self.manifest(&format!("{id} = \"*\""))
    }

    /// Replaces the version, 1.0.0.
    pub fn version(self, version: &str) -> Self {
        let manifest = String::from_utf8_lossy(&self.0["pack.toml"]).replacen("1.0.0", version, 1);
        self.with("pack.toml", manifest)
    }

    /// The bytes of a zip of the files.
    pub fn zipped(&self) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, contents) in &self.0 {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(contents).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

/// One user's computer: a temporary folder that holds `mods/` and `home/`, and in which the program runs.
pub struct Machine {
    root: tempfile::TempDir,
}

/// What a finished command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Asserts that one of the two streams has `words`.
    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

impl Machine {
    pub fn new() -> Self {
        let machine = Self { root: tempfile::tempdir().unwrap() };
        fs::create_dir(machine.path("mods")).unwrap();
        machine
    }

    /// A machine whose mods folder is like a fresh clone's.
    pub fn with_the_example_mods() -> Self {
        let machine = Self::new();
        for pack in starloom_pack::read_packs(&repository("mods")) {
            for file in pack.files() {
                machine.write(&format!("{}/{}", pack.id(), file.path()), file.bytes().unwrap());
            }
        }
        machine
    }

    /// A path from the folder in which the program runs.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    /// Puts a pack in the mods folder, as a zip or a folder going by `name`.
    pub fn put(&self, name: &str, files: &Files) {
        if name.to_lowercase().ends_with(".zip") {
            return self.write(name, files.zipped());
        }
        files.0.iter().for_each(|(path, contents)| self.write(&format!("{name}/{path}"), contents));
    }

    /// Writes a file at a path from the mods folder.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path("mods").join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn is_installed(&self, path: &str) -> bool {
        std::path::Path::new(path).starts_with(self.path("home/mods"))
    }

    /// Any program, set to run in this machine's folder with its home, no display and no input.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root.path()).env("STARLOOM_HOME", self.path("home")).stdin(Stdio::null());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `starloom` with `arguments`, which are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_starloom"));
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs `starloom`, and asserts its exit status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        finish(&mut self.command(arguments), status)
    }

    /// Runs a command with `--json`, asserts its exit status, and parses what it printed.
    #[track_caller]
    pub fn json(&self, arguments: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"), status).stdout).unwrap()
    }

    /// The events of `starloom run`.
    #[track_caller]
    pub fn play(&self, arguments: &str, status: i32) -> Vec<Value> {
        let printed = self.run(&format!("run {arguments} --json"), status);
        printed.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Starts `starloom run --watch`, and waits until it is watching.
    pub fn watch(&self, arguments: &str) -> Live {
        let mut live = Live::start(self.command(&format!("run {arguments} --watch --json")));
        live.until("started", "");
        live
    }

    /// `id:status` of each pack in the mods folders, loaded ones first and in load order, joined by spaces.
    #[track_caller]
    pub fn statuses(&self) -> String {
        let output = self.command("check --json").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let mods = report["packs"].as_array().unwrap().iter().filter(|pack| {
            pack["path"].as_str().is_some_and(|path| path.starts_with("mods") || self.is_installed(path))
        });
        let mut mods: Vec<_> =
            mods.map(|pack| (pack["id"].as_str().unwrap(), pack["status"].as_str().unwrap())).collect();
        mods.sort_by_key(|&(id, status)| (status != "loaded").then_some(id));
        mods.iter().map(|(id, status)| format!("{id}:{status}")).collect::<Vec<_>>().join(" ")
    }
}

/// Runs `command` to its end, and asserts its exit status.
#[track_caller]
pub fn finish(command: &mut Command, status: i32) -> Printed {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(output.status.code(), Some(status), "{command:?} printed:\n{stdout}{stderr}");
    Printed { stdout, stderr }
}

/// What scripts printed in the course of `events`.
pub fn messages(events: &[Value]) -> Vec<&str> {
    events.iter().filter(|event| event["event"] == "log").filter_map(|event| event["message"].as_str()).collect()
}
