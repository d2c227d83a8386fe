//! `starloom bisect`

mod search;

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Parser;
use serde_json::json;
use starloom_pack::{Error, Pack, printable, requirements};

use crate::installed::{Installed, listed};
use crate::output::{self, BAD, BOLD, DIM, GOOD};
use crate::print::count;
use crate::{Cli, Context, Outcome, signals};

#[derive(clap::Args)]
#[command(after_help = "For example:\n  starloom bisect -- check\n  starloom bisect -- run MODE --ticks 600")]
pub struct Args {
    /// Count a try that takes longer than this as a failure, to find a mod that hangs
    #[arg(long, value_name = "SECONDS", requires = "command", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// The command that fails. Without one, each try opens the game, and you say whether the problem is there
    #[arg(last = true, value_name = "ARGS")]
    command: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let context = with_options_of(&args.command, context);
    let installed = Installed::read(&context)?;
    // Switching off a mod that stands in for a built-in pack would switch off that pack too, so it stays on.
    let built_in: Vec<_> = installed.all.iter().filter(|pack| pack.is_built_in()).map(|pack| pack.id()).collect();
    let mods: Vec<_> = installed.enabled().into_iter().filter(|pack| !built_in.contains(&pack.id())).collect();
    let mut trials = Trials { args, context: &context, installed: &installed, mods: &mods, known: HashMap::new() };

    if !trials.fails(&Vec::from_iter(0..mods.len()))? {
        return Err(Error::new("it does not fail with all of your mods on, so there is nothing to look for")
            .with_help("give a command that exits with an error every time"));
    }
    let culprits = search::smallest_failing(mods.len(), |on| trials.fails(on))?;
    let needed = trials.with_dependencies(&culprits);
    let culprits: Vec<_> = culprits.iter().map(|&index| mods[index].id()).collect();
    let packs: Vec<_> = mods.iter().map(|pack| pack.id()).filter(|id| needed.contains(*id)).collect();
    if context.json {
        output::json(&json!({ "packs": packs, "culprits": culprits, "tries": trials.known.len() }));
    } else if packs.is_empty() {
        say!("It fails with no mods on as well, so the cause is elsewhere.");
        let stand_ins = installed.chosen.iter().filter(|pack| !pack.is_built_in() && built_in.contains(&pack.id()));
        stand_ins.for_each(|pack| {
            say!("{} stayed on, as it replaces a built-in pack.", printable(&pack.origin().to_string()))
        });
    } else {
        say!("It fails with only {} on: {BOLD}{}{BOLD:#}", count(packs.len(), "mod"), listed(&packs));
        let one_of = if culprits.len() > 1 { "any one of " } else { "" };
        say!(
            "Among those, it works without {one_of}{BOLD}{}{BOLD:#}. Your profile has not been changed.",
            listed(&culprits)
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Checks the command's usage. Its own `--mods`, `--profile` and `--json` apply to the search too.
fn with_options_of(command: &[OsString], context: &Context) -> Context {
    let options = Cli::parse_from(std::iter::once(&"starloom".into()).chain(command)).options;
    Context {
        json: options.json || context.json,
        only_mods: options.mods.or_else(|| context.only_mods.clone()),
        profile_name: options.profile.unwrap_or_else(|| context.profile_name.clone()),
        ..context.clone()
    }
}

struct Trials<'a> {
    args: Args,
    context: &'a Context,
    installed: &'a Installed,
    /// In load order, so that the first so many of them need none of the rest.
    mods: &'a [Arc<Pack>],
    /// Whether each set that was tried failed.
    known: HashMap<BTreeSet<String>, bool>,
}

impl Trials<'_> {
    fn with_dependencies(&self, on: &[usize]) -> BTreeSet<String> {
        let ids: Vec<_> = on.iter().map(|&index| self.mods[index].id()).collect();
        requirements(&ids, self.mods).into_iter().chain(ids.iter().map(|&id| id.into())).collect()
    }

    fn fails(&mut self, on: &[usize]) -> Result<bool, Error> {
        let on = self.with_dependencies(on);
        if let Some(&fails) = self.known.get(&on) {
            return Ok(fails);
        }
        let mut profile = self.installed.profile.clone();
        profile.disabled.extend(self.mods.iter().map(|pack| pack.id().to_owned()).filter(|id| !on.contains(id)));
        // Each try has a profile of its own, and the player's is only read.
        let (deferred, scratch) = (signals::defer(), tempfile::tempdir()?);
        let profile_file = scratch.path().join("bisect.toml");
        profile.write(&profile_file)?;
        let mut program = self.program(&profile_file);

        let heading =
            format!("{DIM}Try {}:{DIM:#} {} of {}", self.known.len() + 1, on.len(), count(self.mods.len(), "mod"));
        let fails = if self.args.command.is_empty() {
            note!("{heading}. Look for the problem, then close the game.");
            program.arg("play").stdout(Stdio::null()).status()?;
            drop((scratch, deferred));
            signals::check()?;
            ask("Was the problem there?")?
        } else {
            let command = without_our_options(&self.args.command);
            let child = program.args(command).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            let fails = !succeeds(child, self.args.timeout)?;
            if fails {
                note!("{heading}: {BAD}fails{BAD:#}")
            } else {
                note!("{heading}: {GOOD}works{GOOD:#}")
            }
            fails
        };
        self.known.insert(on, fails);
        Ok(fails)
    }

    fn program(&self, profile: &Path) -> Command {
        let mut program = Command::new(std::env::current_exe().unwrap_or_else(|_| "starloom".into()));
        if let Some(mods) = &self.context.only_mods {
            program.arg("--mods").arg(mods);
        }
        program.arg("--profile").arg(profile).stdin(Stdio::null());
        program
    }
}

fn without_our_options(command: &[OsString]) -> Vec<&OsString> {
    let (mut kept, mut words) = (Vec::new(), command.iter());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        match text.split('=').next() {
            Some("--mods" | "--profile") if text.contains('=') => {}
            Some("--mods" | "--profile") => drop(words.next()),
            _ => kept.push(word),
        }
    }
    kept
}

fn succeeds(mut child: Child, timeout: Option<u32>) -> Result<bool, Error> {
    let deadline = timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
    while child.try_wait()?.is_none() && !signals::should_stop() && deadline.is_none_or(|end| Instant::now() < end) {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill()?;
    let status = child.wait()?;
    signals::check().map(|()| status.success())
}

fn ask(question: &str) -> Result<bool, Error> {
    loop {
        note!("{BOLD}{question}{BOLD:#} [y]es, [n]o or [q]uit");
        let answer = std::io::stdin().lines().next().transpose()?.map(|line| line.trim().to_lowercase());
        match answer.as_deref() {
            Some("y" | "yes") => return Ok(true),
            Some("n" | "no") => return Ok(false),
            Some("q" | "quit") | None => {
                return Err(Error::new("stopped before the end; nothing was changed")
                    .with_help("to search with no questions, give the command that fails: `starloom bisect -- ARGS`"));
            }
            Some(_) => {}
        }
    }
}
