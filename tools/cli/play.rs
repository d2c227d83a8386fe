//! `starloom play`: the window, with hot reload on.

use std::path::PathBuf;

use clap::ValueHint;
use starloom_pack::Error;

use crate::Outcome;
use crate::context::Context;

const HEADLESS: &str = "`starloom run MODE` plays a match with no window, and `starloom list mode` shows the modes";

#[derive(Default, clap::Args)]
pub struct Args {
    /// The mode to start at once, in place of the main menu
    mode: Option<String>,
    /// The seed of new matches [default: a new one each time; 0 for a screenshot]
    #[arg(long, value_name = "N", conflicts_with = "load")]
    seed: Option<u64>,
    /// Go on from a save
    #[arg(long, value_name = "FILE", conflicts_with = "mode", value_hint = ValueHint::FilePath)]
    load: Option<PathBuf>,
    /// Open a recording in the inspector, with the packs that it ran under
    #[arg(long, value_name = "FILE", conflicts_with_all = ["mode", "load", "seed", "screenshot"], value_hint = ValueHint::FilePath)]
    replay: Option<PathBuf>,
    /// Put the AI in every seat, as `run` and `balance` do, and open the inspector
    #[arg(long, requires = "mode", conflicts_with = "screenshot")]
    inspect: bool,
    /// Answer one of the mode's lobby choices
    #[arg(long, value_name = "KEY=VALUE", requires = "inspect", value_parser = crate::assignment::split)]
    choose: Vec<(String, String)>,
    /// Load no mods, only the built-in packs
    #[arg(long)]
    safe: bool,
    /// How finely to draw [default: your setting; at first, low on a software renderer and high elsewhere]
    #[arg(long)]
    quality: Option<Quality>,
    /// Save a picture, as PNG or JPEG, and exit
    #[arg(long, value_name = "FILE", value_parser = picture, value_hint = ValueHint::FilePath)]
    screenshot: Option<PathBuf>,
    /// Take the picture when the tick counter is N; there are 60 ticks a second [default: 1]
    #[arg(long, value_name = "N", requires = "screenshot")]
    ticks: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Quality {
    Low,
    Medium,
    High,
}

fn picture(path: &str) -> Result<PathBuf, &'static str> {
    let is_known = [".png", ".jpg", ".jpeg"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    is_known.then(|| path.into()).ok_or("a screenshot's name ends in .png or .jpg")
}

#[cfg(not(feature = "window"))]
pub fn run(_: Args, _: &Context) -> Outcome {
    Err(Error::new("this build of starloom has no window: it was made with --no-default-features").with_help(HEADLESS))
}

#[cfg(feature = "window")]
pub use window::run;

#[cfg(feature = "window")]
mod window {
    use std::path::Path;
    use std::process::ExitCode;

    use starloom_client::{Launch, Opening, Screenshot, Terminal};
    use starloom_host::Host;
    use starloom_loader::{Loaded, Reload};
    use starloom_pack::{Sources, printable};
    use starloom_sim::{Replay, ReplayPlayer, Report, Save, Sim};

    use super::*;
    use crate::output::BAD;
    use crate::outputs::Sort;
    use crate::run::account::Account;
    use crate::signals;

    pub fn run(args: Args, context: &Context) -> Outcome {
        args.screenshot.iter().try_for_each(|path| Sort::Picture.check(path))?;
        let mut host = Host::new(context.folders.saves());
        if args.inspect {
            host.inspect_unattended(args.choose);
        }
        let opening = match (args.load, args.mode) {
            _ if let Some(path) = args.replay => {
                let (sim, playback) = open_recording(&path, context)?;
                let spinner = crate::output::spinner("Playing the recording");
                let played = host.inspect_recording(sim, playback);
                spinner.finish_and_clear();
                played.map(|()| Opening::Saved(path))?
            }
            (Some(path), _) => {
                host.preload(path.clone(), Save::read(&path)?);
                Opening::Saved(path)
            }
            (_, Some(mode)) => {
                Opening::Mode(Box::new(move |loaded| Ok(crate::load::definition(loaded, "mode", &mode)?.1)))
            }
            (None, None) => Opening::Menu,
        };
        if !has_display() {
            return Err(
                Error::new("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set").with_help(HEADLESS)
            );
        }
        let sources = context.sources();
        let launch = Launch {
            sources: if args.safe { Sources { mods: None, local_mods: None, ..sources } } else { sources },
            folders: context.folders.clone(),
            library: context.library(),
            profile: context.profile_name.clone(),
            opening,
            seed: args.seed,
            quality: args.quality.map(|quality| match quality {
                Quality::Low => starloom_client::Quality::Low,
                Quality::Medium => starloom_client::Quality::Medium,
                Quality::High => starloom_client::Quality::High,
            }),
            screenshot: args.screenshot.map(|path| Screenshot { path, ticks: args.ticks.unwrap_or(1) }),
        };
        launch.screenshot.iter().for_each(|screenshot| host.stop_at(screenshot.ticks));
        let _deferred = signals::defer();
        starloom_client::run(launch, host, Account::new(context.json), starloom_inspector::plugin)
            .map(|()| ExitCode::SUCCESS)
    }

    fn open_recording(path: &Path, context: &Context) -> Result<(Sim, ReplayPlayer), Error> {
        let replay = Replay::read(path)?;
        if replay.holds_packs() {
            crate::run::play_as_recorded(replay, context)
        } else {
            replay.play(crate::load::load(context)?.catalog)
        }
    }

    fn has_display() -> bool {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        cfg!(any(windows, target_os = "macos"))
            || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    }

    /// The terminal hears the same of a match in the window as of one that `run` plays.
    impl Terminal for Account {
        fn loaded(&mut self, loaded: &Loaded) {
            self.problems_at_start(loaded);
        }

        fn reloaded(&mut self, reload: &Reload, tick: u64) {
            self.reload(reload, tick);
        }

        fn reported(&mut self, reports: &[Report]) {
            self.reports(reports);
        }

        fn should_stop(&self) -> bool {
            signals::should_stop()
        }

        fn failed(&mut self, message: &str) {
            note!("{BAD}error{BAD:#}: {}", message.lines().map(printable).collect::<Vec<_>>().join("\n       "));
        }
    }
}
