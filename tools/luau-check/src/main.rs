//! Type-checks every script under the given folders, strictly, against `schemas/starloom.d.luau`.
//!
//! Luau's checker is given one file at a time and cannot follow `require`, so each file is checked with the modules
//! that it requires pasted above it.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use luau_analyze::Checker;
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run() {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(count) => eprintln!("luau-check: {count} problems"),
        Err(error) => eprintln!("luau-check: {error}"),
    }
    ExitCode::FAILURE
}

/// Prints each problem, and returns how many there are.
fn run() -> Result<usize> {
    let walks = std::env::args().skip(1).flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let files = walks.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    // `starloom editor` keeps copies of other packs' libraries in hidden folders, and tests need no types.
    let is_script = |file: &&PathBuf| {
        file.extension().is_some_and(|extension| extension == "lua" || extension == "luau")
            && !file.iter().any(|part| part == ".starloom" || part == "tests")
    };
    let scripts: Vec<_> = files.iter().filter(is_script).collect();
    if scripts.is_empty() {
        return Err("no Lua files; usage, from the repository's root: luau-check FOLDER...".into());
    }
    let packs = files.iter().filter(|file| file.ends_with("pack.toml")).filter_map(|file| pack(file)).collect();
    let mut checker = Checker::new()?;
    checker.add_definitions(&read(Path::new("schemas/starloom.d.luau"))?)?;
    let mut count = 0;
    for script in scripts {
        let mut bundle = Bundle { packs: &packs, modules: Vec::new(), text: String::new() };
        let source = bundle.link(script)?;
        let first_line = bundle.text.lines().count() as u32;
        let result = checker.check(&(bundle.text + &source))?;
        // A module's own problems are told when it has its turn.
        let own = result.diagnostics.iter().filter(|problem| problem.line >= first_line || result.timed_out);
        // Pasting hides a module's use for its types alone, so unused names are left to selene.
        for problem in own.filter(|problem| !problem.message.contains("is never used")) {
            println!("{}:{}: {}", script.display(), problem.line.saturating_sub(first_line) + 1, problem.message);
            count += 1;
        }
    }
    Ok(count)
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()).into())
}

/// Replaces `name` wherever it stands whole, and not as a field or as part of a longer name.
fn rename(text: &str, name: &str, new: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut renamed = text.to_owned();
    for (at, _) in text.rmatch_indices(name) {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_field = before.ends_with('.') && !before.ends_with("..");
        if !is_field && !before.ends_with(is_word) && !after.starts_with(is_word) {
            renamed.replace_range(at..at + name.len(), new);
        }
    }
    renamed
}

/// The id and the folder of the pack that a manifest describes.
fn pack(manifest: &Path) -> Option<(String, PathBuf)> {
    let text = read(manifest).ok()?;
    let id = text.lines().find_map(|line| line.split_once('=').filter(|(key, _)| key.trim() == "id"))?.1;
    Some((id.split(['"', '\'']).nth(1)?.to_owned(), manifest.parent()?.to_owned()))
}

/// The modules that one file needs, each as the local `module_N`.
struct Bundle<'a> {
    packs: &'a BTreeMap<String, PathBuf>,
    /// Each with the types that it exports.
    modules: Vec<(PathBuf, Vec<String>)>,
    text: String,
}

impl Bundle<'_> {
    /// A file's text with the same lines, in which each `require("name")` has become its module's local.
    fn link(&mut self, file: &Path) -> Result<String> {
        let (mut linked, mut holders) = (String::new(), Vec::new());
        for line in read(file)?.lines().map(|line| if line.starts_with("--!") { "" } else { line }) {
            let required = line.split_once("require(\"").filter(|(before, _)| !before.contains("--"));
            match required.and_then(|(before, rest)| Some((before, rest.split_once("\")")?))) {
                Some((before, (name, after))) => {
                    let number = self.add(&self.resolve(file, name)?)?;
                    linked += &format!("{before}module_{number}{after}\n");
                    let holder = before.strip_prefix("local ").and_then(|rest| rest.split([' ', ':']).next());
                    holders.extend(holder.map(|holder| (holder.to_owned(), number)));
                }
                None => linked += &format!("{line}\n"),
            }
        }
        for (holder, number) in holders {
            for name in &self.modules[number].1 {
                linked = rename(&linked, &format!("{holder}.{name}"), &format!("{name}_{number}"));
            }
        }
        Ok(linked)
    }

    /// Exported types must all stand at the top, so each takes its module's number.
    fn add(&mut self, module: &Path) -> Result<usize> {
        if let Some(number) = self.modules.iter().position(|(known, _)| known == module) {
            return Ok(number);
        }
        let number = self.modules.len();
        self.modules.push((module.to_owned(), Vec::new()));
        let (mut source, mut body, mut open_braces) = (self.link(module)?, String::new(), 0);
        let exported = source.lines().filter_map(|line| line.strip_prefix("export type ")?.split([' ', '<']).next());
        self.modules[number].1 = exported.map(str::to_owned).collect();
        for name in &self.modules[number].1 {
            source = rename(&source, name, &format!("{name}_{number}"));
        }
        for line in source.split_inclusive('\n') {
            if open_braces > 0 || line.starts_with("export type ") {
                open_braces += line.matches('{').count() as isize - line.matches('}').count() as isize;
                self.text += line;
            } else {
                body += line;
            }
        }
        self.text += &format!("local module_{number} = (function()\n{body}end)()\n");
        Ok(number)
    }

    fn resolve(&self, from: &Path, name: &str) -> Result<PathBuf> {
        let stem = match name.strip_prefix('@').and_then(|name| name.split_once('/')) {
            Some((pack, path)) => self.packs.get(pack).map(|folder| folder.join("scripts/lib").join(path)),
            None => Some(from.with_file_name(name)),
        };
        let found = |ending| fs::canonicalize(format!("{}{ending}", stem.as_ref()?.display())).ok();
        let endings = [".lua", ".luau", "/init.lua", "/init.luau"];
        endings.into_iter().find_map(found).ok_or_else(|| format!("{}: cannot find `{name}`", from.display()).into())
    }
}
