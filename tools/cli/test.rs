//! `starloom test`: a pack's Lua tests, each in a match of its own with every loaded pack.

use std::process::ExitCode;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;
use starloom_kinds::Id;
use starloom_loader::{Catalog, Loaded, Status};
use starloom_pack::{Code, Diagnostic, Error, Pack, printable};
use starloom_script::{Output, Scripts, Sources, Test, TestStep};
use starloom_sim::{PlayerId, Replay, ReplayPlayer, Report, Save, Setup, Sim, TICKS_PER_SECOND};

use crate::context::Context;
use crate::output::{self, BAD, BOLD, DIM, GOOD};
use crate::test_input::{self, TestInput};
use crate::{Outcome, load, print};

/// The game time after which a test is taken never to end.
const MAX_HOURS: u64 = 24;

/// How many of its last log lines are kept for a test.
const LOG_LINES: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// A pack's id, or its folder [default: every pack]
    pack: Option<String>,
    /// Run only the tests whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

#[derive(Serialize)]
struct Case {
    pack: String,
    file: String,
    line: Option<u32>,
    name: String,
    passed: bool,
    diagnostics: Vec<Diagnostic>,
    log: Vec<String>,
    /// Its place among its file's tests, unless the file did not run.
    #[serde(skip)]
    index: Option<usize>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    let mut cases: Vec<_> =
        packs(&loaded, args.pack.as_deref())?.into_iter().flat_map(|pack| find(&loaded, pack)).collect();
    let found = cases.len();
    cases.retain(|case| case.index.is_none() || args.filter.as_ref().is_none_or(|text| case.name.contains(text)));
    let spinner = output::spinner("Testing");
    cases.par_iter_mut().for_each(|case| case.run(&loaded.catalog));
    spinner.finish_and_clear();
    let failed = cases.iter().filter(|case| !case.passed).count();
    if context.json {
        output::json(&serde_json::json!({ "tests": cases, "passed": cases.len() - failed, "failed": failed }));
    } else {
        cases.iter().for_each(Case::print);
        match (cases.len(), failed) {
            (0, _) => {}
            (all, 0) => say!("{GOOD}{} passed{GOOD:#}", print::count(all, "test")),
            (all, _) => say!("{BAD}{failed} of {} failed{BAD:#}", print::count(all, "test")),
        }
    }
    load::mention_failures(&loaded);
    if cases.is_empty() {
        // The report has been printed, so this is for people only.
        output::failure(&none_ran(&args, found), false);
    }
    Ok(if failed == 0 && !cases.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn none_ran(args: &Args, found: usize) -> Error {
    let message = match (&args.filter, &args.pack) {
        (Some(text), _) if found > 0 => return Error::new(format!("no tests ran: none has `{text}` in its name")),
        (_, Some(pack)) => format!("`{pack}` has no tests"),
        (_, None) => "the enabled packs have no tests".into(),
    };
    Error::new(message).with_help("they go in a pack's tests/ folder, as test(\"name\", function(t) ... end)")
}

/// The pack that was named, or else all that are enabled, whether or not they loaded.
fn packs<'a>(loaded: &'a Loaded, id: Option<&str>) -> Result<Vec<&'a Pack>, Error> {
    let Some(id) = id else {
        let enabled = loaded.packs.iter().filter(|report| matches!(report.status, Status::Loaded | Status::Failed));
        return Ok(enabled.map(|report| &*report.pack).collect());
    };
    let ids = loaded.packs.iter().map(|report| &report.id);
    let folder = std::fs::canonicalize(id).ok();
    let is_there = |path: std::path::PathBuf| folder.is_some() && path.canonicalize().ok() == folder;
    let by_folder = || loaded.packs.iter().find(|report| report.pack.origin().folder().is_some_and(is_there));
    let renamed = || loaded.packs.iter().find(|report| report.pack.manifest().is_called(id));
    let report = loaded.report(id).or_else(by_folder).or_else(renamed).ok_or_else(|| {
        if folder.as_ref().is_some_and(|folder| folder.join("pack.toml").exists()) {
            Error::new(format!("the pack in `{id}` is not among those in use"))
                .with_help("move it to the mods folder, or give the folder that holds it as --mods")
        } else {
            Error::new(format!("there is no pack `{id}`")).suggesting(id, ids)
        }
    })?;
    let id = &report.id;
    match report.status {
        Status::Loaded => Ok(vec![&report.pack]),
        Status::Failed => Err(Error::new(format!("`{id}` failed to load")).because(errors_of(loaded, id))),
        _ => Err(Error::new(format!("`{id}` is disabled")).with_help(format!("`starloom enable {id}` loads it"))),
    }
}

fn errors_of(loaded: &Loaded, pack: &str) -> Vec<Diagnostic> {
    loaded.errors().filter(|error| error.pack.as_deref() == Some(pack)).cloned().collect()
}

/// A pack's tests. A file that does not run, or a pack with tests that does not load, counts as one that has failed.
fn find(loaded: &Loaded, pack: &Pack) -> Vec<Case> {
    let case = |file: Id, name: &str, line, index, diagnostics| {
        let (pack, file) = (pack.id().to_owned(), file[pack.id().len() + 1..].to_owned());
        Case { pack, file, line, name: name.to_owned(), passed: false, diagnostics, log: Vec::new(), index }
    };
    let files = Test::files(pack).into_iter();
    if loaded.catalog.pack(pack.id()).is_none() {
        return files
            .take(1)
            .map(|file| case(file, "the pack loads", None, None, errors_of(loaded, pack.id())))
            .collect();
    }
    let in_file = |file| {
        let mut scripts = Scripts::without_match(loaded.catalog.clone());
        let declared = |(index, test): (usize, &Test)| case(file, &test.name, Some(test.line), Some(index), Vec::new());
        match scripts.tests(file) {
            Ok(tests) => tests.iter().enumerate().map(declared).collect(),
            Err(diagnostic) => vec![case(file, "the file runs", None, None, vec![diagnostic])],
        }
    };
    files.flat_map(in_file).collect()
}

#[allow(clippy::result_large_err, reason = "a diagnostic is returned once for a test, never in a hot path")]
impl Case {
    fn run(&mut self, catalog: &Arc<Catalog>) {
        if let Some(index) = self.index {
            let failure = self.attempt(catalog, index).err();
            self.diagnostics.extend(failure);
            self.passed = !self.diagnostics.iter().any(Diagnostic::is_error);
        }
    }

    fn attempt(&mut self, catalog: &Arc<Catalog>, index: usize) -> Result<(), Diagnostic> {
        let mut scripts = Scripts::without_match(catalog.clone());
        let step = self.declare(&mut scripts, index).and_then(|mut test| scripts.resume_test(&mut test));
        let mut playback = None;
        let started = match step {
            Ok(TestStep::Start { mode, seed, players, choices, storage }) => {
                let mut setup = Setup { players, ..Setup::new(mode, seed) };
                let chosen =
                    choices.iter().try_for_each(|(key, answer)| starloom_sim::choose(&mut setup, catalog, key, answer));
                chosen
                    .and_then(|()| Sim::with_storage(catalog.clone(), setup, [(Id::from(&self.pack), storage)].into()))
            }
            Ok(TestStep::Load(path)) => self.load(catalog, &path, &mut playback),
            step => {
                for output in scripts.take_output() {
                    if let Output::Log { tick, pack, message } = output {
                        self.note(catalog, Report::Log { tick, pack, message });
                    }
                }
                return step.map(drop);
            }
        };
        let mut sim = started.map_err(|error| self.failure(error.to_string()))?;
        for level in 0.. {
            let result = self.play(&mut sim, playback.take(), index, level);
            // Hashing finds whatever in memory could not be saved.
            sim.hash();
            let storage = sim.storage();
            sim.take_reports().into_iter().for_each(|report| self.note(catalog, report));
            if result? == level + 1 {
                break;
            }
            let no_next = "the test has a function for another match, but this one has not finished with a `next`";
            let setup = sim.next_setup().ok_or_else(|| self.failure(no_next.into()))?;
            sim =
                Sim::with_storage(catalog.clone(), setup, storage).map_err(|error| self.failure(error.to_string()))?;
        }
        Ok(())
    }

    fn load(&self, catalog: &Arc<Catalog>, path: &str, playback: &mut Option<ReplayPlayer>) -> Result<Sim, Error> {
        let found = catalog.pack(&self.pack).and_then(|loaded| loaded.pack.find(path).ok());
        let found = found.ok_or_else(|| Error::new(format!("`{}` has no file `{path}`", self.pack)))?;
        let bytes = found.file.bytes()?;
        let mut sim = if bytes.starts_with(&Replay::MAGIC) {
            let (sim, commands) = Replay::read_packed(&bytes, path)?.play(catalog.clone())?;
            *playback = Some(commands);
            sim
        } else {
            Sim::load(catalog.clone(), &Save::read_packed(&bytes, path)?)?
        };
        sim.with_scripts(Scripts::start_pending);
        Ok(sim)
    }

    fn declare(&self, scripts: &mut Scripts, index: usize) -> Result<Test, Diagnostic> {
        let tests = scripts.tests(Id::from(&format!("{}:{}", self.pack, self.file)))?;
        tests.into_iter().nth(index).ok_or_else(|| self.failure("the file declares different tests on each run".into()))
    }

    /// Runs the test's function for one of its matches, and says how many it has.
    fn play(
        &mut self,
        sim: &mut Sim,
        mut playback: Option<ReplayPlayer>,
        index: usize,
        level: usize,
    ) -> Result<usize, Diagnostic> {
        let (catalog, mut ticks_left) = (sim.catalog(), MAX_HOURS * 3600 * u64::from(TICKS_PER_SECOND));
        let mut test = sim.with_scripts(|scripts| self.declare(scripts, index))?;
        test.skip_to(level, sim.setup().players);
        let mut input = TestInput::default();
        sim.trace();
        loop {
            let ticks = match sim.with_scripts(|scripts| scripts.resume_test(&mut test))? {
                TestStep::Passed => return Ok(test.levels()),
                TestStep::Start { .. } | TestStep::Load(_) => 0,
                TestStep::Input { player, verb, arguments } => {
                    match input.command(sim, PlayerId(player), &verb, &arguments) {
                        Ok(command) => {
                            if let Err(Error { message, help, .. }) = test_input::submit(sim, PlayerId(player), command)
                            {
                                let warning = Diagnostic { help, ..Diagnostic::warning(Code::NoEffect, message) };
                                self.warn(warning, test.current_line());
                            }
                        }
                        Err(why) => test.refuse(why),
                    }
                    0
                }
                TestStep::Run(ticks) => ticks,
            };
            let too_long = || self.failure(format!("the test runs for more than {MAX_HOURS} hours of game time"));
            ticks_left = ticks_left.checked_sub(ticks.max(1)).ok_or_else(too_long)?;
            for _ in 0..ticks {
                let fed = playback.iter_mut().try_for_each(|playback| playback.feed(sim, None));
                fed.map_err(|error| self.failure(error.to_string()))?;
                sim.step();
                sim.take_cues();
                sim.take_reports().into_iter().for_each(|report| self.note(&catalog, report));
            }
        }
    }

    /// A line in a loop gets only its first warning.
    fn warn(&mut self, warning: Diagnostic, line: u32) {
        let warning = Diagnostic { line: Some(line), ..warning.in_pack(&self.pack).in_file(&self.file) };
        if !self.diagnostics.iter().any(|known| (&known.file, known.line) == (&warning.file, warning.line)) {
            self.diagnostics.push(warning);
        }
    }

    /// A fault fails the test if it is in the pack or one of its dependencies. Another mod's is only logged.
    fn note(&mut self, catalog: &Catalog, report: Report) {
        let is_ours = |pack: &String| *pack == self.pack || catalog.depends_on(&self.pack, pack);
        match report {
            Report::Log { tick, pack, message } => self.log.push(format!("tick {tick}, {pack}: {message}")),
            Report::Fault { count: 2.., .. } => {}
            Report::Fault { diagnostic, .. } if diagnostic.pack.as_ref().is_none_or(is_ours) => {
                self.diagnostics.push(diagnostic)
            }
            Report::Fault { tick, diagnostic, .. } => self.log.push(format!("tick {tick}, {diagnostic}")),
        }
        if self.log.len() > LOG_LINES {
            self.log.remove(0);
        }
    }

    fn failure(&self, message: String) -> Diagnostic {
        Diagnostic {
            line: self.line,
            ..Diagnostic::error(Code::TestFailed, message).in_pack(&self.pack).in_file(&self.file)
        }
    }

    fn print(&self) {
        let verdict = if self.passed { format!("{GOOD}    ok{GOOD:#}") } else { format!("{BAD}FAILED{BAD:#}") };
        say!(
            "{verdict} {BOLD}{}{BOLD:#} {} {DIM}{}{DIM:#}",
            printable(&self.pack),
            printable(&self.name),
            printable(&self.file)
        );
        if !self.passed {
            self.log.iter().for_each(|line| say!("       {DIM}{}{DIM:#}", printable(line)));
        }
        print::diagnostics(&self.diagnostics);
    }
}
