//! `starloom run`: a match with no window and the AI in every seat.

pub mod account;
mod runner;
mod tracks;

use std::path::PathBuf;
use std::process::ExitCode;

use account::Account;
use clap::{ArgGroup, ValueHint};
use runner::Runner;
use starloom_loader::{Loaded, PackReport, Reloader};
use starloom_pack::{Error, FileFinder, FileStore, Scanner, Status, real_path};
use starloom_script::{Expression, logging_writes};
use starloom_sim::{PackDifference, Replay, ReplayPlayer, Save, Setup, Sim, StorageFile};
use tracks::Tracks;

use crate::outputs::{self, Sort};
use crate::{Context, Outcome, signals};

/// The arguments of `run`.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("start").required(true).args(["mode", "load", "replay"])))]
pub struct Args {
    /// The mode's whole id, as `starloom list mode` shows it
    mode: Option<String>,
    /// Stop when the tick counter is N [default: when the mode ends]; a second is 60 ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Where the random numbers start
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with_all = ["load", "replay"])]
    seed: u64,
    /// Answer one of the mode's lobby choices
    #[arg(long, value_name = "KEY=VALUE", conflicts_with_all = ["load", "replay"], value_parser = crate::assignment::split)]
    choose: Vec<(String, String)>,
    /// Run in real time, and reload packs as they are edited
    #[arg(long)]
    watch: bool,
    /// Start the match again at each edit. Without --ticks, a match that ends waits for the next edit
    #[arg(long, requires = "watch", conflicts_with_all = ["replay", "record", "save", "verify"])]
    restart: bool,
    /// Save the match when the run ends, or at --save-at
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    save: Option<PathBuf>,
    /// Save at this tick, and go on
    #[arg(long, value_name = "TICK", requires = "save")]
    save_at: Option<u64>,
    /// Go on from a save
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    load: Option<PathBuf>,
    /// Keep packs' `game.storage` in this file, from run to run. A replay has its own, and leaves the file alone
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    storage: Option<PathBuf>,
    /// Write a replay when the run ends
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,
    /// Play a recorded match again, with the packs that it ran under
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    replay: Option<PathBuf>,
    /// Play the replay with today's packs, and name the first decision of any agent that is not the recorded one
    #[arg(long, requires = "replay", conflicts_with_all = ["mode", "load"])]
    diff: bool,
    /// Tell each change in a Luau expression, such as `game.memory.alarm`, and who wrote it; may be repeated
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    track: Vec<String>,
    /// The pack whose memory and scripts --track sees [default: the mode's]
    #[arg(long = "as", value_name = "PACK", requires = "track")]
    track_as: Option<String>,
    /// Check that saves hold everything, beside a copy that is saved, restored and reloaded again and again
    #[arg(long)]
    verify: bool,
}

/// A match at the point where the run begins.
struct Opening {
    sim: Sim,
    playback: Option<ReplayPlayer>,
    storage: Option<StorageFile>,
    /// The tick at which a replay ends, and the hash that it had then.
    recorded_end: Option<(u64, Option<starloom_pack::Hash>)>,
    /// For a save or a replay, how the packs in play differ from its own.
    differences: Option<Vec<PackDifference>>,
}

/// Plays the match.
pub fn run(args: Args, context: &Context) -> Outcome {
    let expressions = tracks::compile(&args.track)?;
    let logs_writes = expressions.iter().any(Expression::is_path);
    let play = || play(args, expressions, context);
    if logs_writes { logging_writes(play) } else { play() }
}

fn play(args: Args, expressions: Vec<Expression>, context: &Context) -> Outcome {
    for folder in [&args.save, &args.record, &args.storage].into_iter().flatten().filter_map(|file| file.parent()) {
        if !folder.as_os_str().is_empty() && !folder.is_dir() {
            return Err(Error::new(format!("cannot write into {}: there is no such folder", folder.display())));
        }
    }
    let [save, replay, storage] =
        [(Sort::Save, &args.save), (Sort::Replay, &args.record), (Sort::Storage, &args.storage)];
    [[save, replay], [save, storage], [replay, storage]].into_iter().try_for_each(outputs::check_both)?;
    if let Some((played, recorded)) = args.replay.as_ref().zip(args.record.as_ref())
        && real_path(played)? == real_path(recorded)?
    {
        return Err(Error::new(format!("--record would overwrite {}, which is being played", played.display()))
            .with_help("give the new replay its own name"));
    }
    let replay = args.replay.as_deref().map(Replay::read).transpose()?;
    let as_recorded = !args.diff && replay.as_ref().is_some_and(Replay::holds_packs);
    let (loaded, reloader) = if as_recorded && !args.watch { Default::default() } else { load(&args, context)? };
    let mut account = Account::new(context.json);
    let store = FileStore::new(&context.folders);
    let opening = match replay {
        Some(replay) if as_recorded => {
            let recorded_end = Some(replay.end());
            let (sim, playback) = play_as_recorded(replay, context)?;
            Opening { sim, playback: Some(playback), storage: None, recorded_end, differences: Some(Vec::new()) }
        }
        replay => open(&args, &loaded, replay)?,
    };
    account.problems_at_start(&loaded);
    drop(loaded);
    let tracks = Tracks::new(expressions, args.track_as.as_deref(), &opening.sim)?;
    let _deferred = signals::defer();
    let is_sound = Runner::new(&args, opening, tracks, reloader, store, &mut account)?.play()?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A replay's match at its start, under the packs that it holds.
pub fn play_as_recorded(replay: Replay, context: &Context) -> Result<(Sim, ReplayPlayer), Error> {
    let installed = Scanner::new(context.sources()).scan().packs;
    replay.play_as_recorded(FileFinder::new(&installed, FileStore::new(&context.folders)))
}

fn load(args: &Args, context: &Context) -> Result<(Loaded, Option<Reloader>), Error> {
    if !args.watch {
        return Ok((crate::load::load(context)?, None));
    }
    let reloader = Reloader::start(context.sources(), context.profile()?);
    let first = crate::load::with_progress(reloader.progress(), || reloader.wait())
        .ok_or_else(|| Error::new("the loader stopped before it had loaded anything"))?;
    Ok((first.loaded, Some(reloader)))
}

/// The match under today's packs.
fn open(args: &Args, loaded: &Loaded, replay: Option<Replay>) -> Result<Opening, Error> {
    let catalog = loaded.catalog.clone();
    let new = |sim, storage| Opening { sim, playback: None, storage, recorded_end: None, differences: None };
    if let Some(replay) = replay {
        let (recorded_end, differences) = (Some(replay.end()), Some(replay.differences(&catalog)));
        let (mut sim, mut playback) = replay.play(catalog)?;
        if args.diff {
            playback.start_comparing(&mut sim);
        }
        return Ok(Opening { sim, playback: Some(playback), storage: None, recorded_end, differences });
    }
    if let Some(path) = &args.load {
        let save = Save::read(path)?;
        let (differences, mode) = (Some(save.differences(&catalog)), save.summary().mode);
        let sim = Sim::load(catalog, &save).map_err(|error| with_cause(error, &mode, loaded))?;
        let storage = args.storage.as_deref().map(|path| StorageFile::resume(path, &sim)).transpose()?;
        return Ok(Opening { differences, ..new(sim, storage) });
    }
    let setup = setup(loaded, args.mode.as_deref().unwrap_or_default(), args.seed, &args.choose)?;
    match &args.storage {
        Some(path) => {
            let file = StorageFile::open(path, &catalog)?;
            Sim::with_storage(catalog, setup, file.storage()).map(|sim| new(sim, Some(file)))
        }
        None => Ok(new(Sim::new(catalog, setup)?, None)),
    }
}

/// Adds to a save's refusal why its mode's pack is not loaded, if it is not.
fn with_cause(refusal: Error, mode: &str, loaded: &Loaded) -> Error {
    let saved = mode.split(':').next().unwrap_or_default();
    match pack_called(saved, loaded).map(|report| (&report.id, report.status)) {
        Some((_, Status::Loaded)) => refusal,
        Some((id, Status::Disabled)) => refusal.with_help(format!("`{id}` is disabled; run `starloom enable {id}`")),
        Some((id, _)) => refusal
            .with_help(format!("`{id}` does not load; fix it, and the save will open"))
            .because(loaded.errors().filter(|error| error.pack.as_ref() == Some(id)).cloned()),
        None => refusal.with_help(format!("`{saved}` is not installed; install it, or try `starloom restore {saved}`")),
    }
}

/// The chosen copy of the pack that has this id, or once had.
fn pack_called<'a>(id: &str, loaded: &'a Loaded) -> Option<&'a PackReport> {
    let is_renamed = |report: &&PackReport| report.status != Status::Shadowed && report.pack.manifest().is_called(id);
    loaded.report(id).or_else(|| loaded.packs.iter().find(is_renamed))
}

/// The setup that a mode's name and lobby answers, as typed, come to.
pub fn setup(loaded: &Loaded, mode: &str, seed: u64, answers: &[(String, String)]) -> Result<Setup, Error> {
    let (_, mode) = crate::load::definition(loaded, "mode", mode)?;
    let mut setup = Setup::new(mode, seed);
    answers.iter().try_for_each(|(key, value)| starloom_sim::choose(&mut setup, &loaded.catalog, key, value))?;
    Ok(setup)
}
