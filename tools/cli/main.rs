//! The `starloom` program. Each command is a file with its `Args` and a `run` function.
//!
//! The exit status is 0 when all is well, 1 when the content or the run has errors, and 2 for wrong usage.

#[macro_use]
mod output;

mod assignment;
mod balance;
mod bisect;
mod check;
mod completions;
mod conflicts;
mod context;
mod editor;
mod enable;
mod explain;
mod galaxy;
mod install;
mod installed;
mod list;
mod load;
mod new;
mod outputs;
mod pack;
mod pin;
mod play;
mod print;
mod priority;
mod profile;
mod remove;
mod restore;
mod run;
mod set;
mod show;
mod signals;
mod test;
mod test_input;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use context::{Context, Options};

// Loading is mostly small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command's exit status, or the error that stopped it, which `main` prints before it exits with 1.
type Outcome = Result<ExitCode, starloom_pack::Error>;

/// A modding platform that reloads packs while the game is being played. With no command, it opens the game.
#[derive(Parser)]
#[command(name = "starloom", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Open the game, with hot reload on
    Play(play::Args),
    /// Play a mode with no window and the AI in every seat
    Run(run::Args),
    /// Play many AI matches, and report win rates, lengths and damage
    Balance(balance::Args),
    /// Generate a galaxy, and write its stars or its picture
    Galaxy(galaxy::Args),
    /// Load every pack, and report every problem
    Check(check::Args),
    /// Run a pack's Lua tests
    Test(test::Args),
    /// List the packs in load order, or the ids of a kind
    List(list::Args),
    /// Print a finished definition
    Show(show::Args),
    /// Print every step that made a value, with its pack, file and line
    Explain(explain::Args),
    /// List the fields on which packs conflict
    Conflicts,
    /// Make a working pack in the mods folder, with a script, a test and editor completion
    New(new::Args),
    /// Set up or refresh editor completion in a pack's folder
    Editor(editor::Args),
    /// Check a pack, then zip it, the same byte for byte on every run
    Pack(pack::Args),
    /// Put packs in your mods folder, in place of other versions of them
    Install(install::Args),
    /// Take a pack out of the mods folders; `restore` undoes it
    Remove(remove::Args),
    /// Bring back a pack that was removed or replaced
    Restore(restore::Args),
    /// Switch packs on, with the packs that they need
    Enable(enable::Args),
    /// Switch packs off, with the packs that need them
    Disable(enable::Args),
    /// Show or change a pack's settings
    Set(set::Args),
    /// Show or change a pack's place in the load order
    Priority(priority::Args),
    /// Choose which version of a pack is used
    Pin(pin::Args),
    /// Go back to the highest version of a pack
    Unpin(pin::UnpinArgs),
    /// List, switch, export and import sets of choices
    Profile(profile::Args),
    /// Find the fewest mods under which something fails
    Bisect(bisect::Args),
    /// Print the completion script for a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    let json = options.json;
    starloom_sim::keep_save_key_in(starloom_pack::Folders::locate().config);
    let outcome = Context::new(options).and_then(|context| dispatch(command, &context));
    outcome.and_then(|status| output::check_written().map(|()| status)).unwrap_or_else(|error| {
        output::failure(&error, json);
        ExitCode::FAILURE
    })
}

fn dispatch(command: Option<Command>, context: &Context) -> Outcome {
    match command {
        None => play::run(play::Args::default(), context),
        Some(Command::Play(args)) => play::run(args, context),
        Some(Command::Run(args)) => run::run(args, context),
        Some(Command::Balance(args)) => balance::run(args, context),
        Some(Command::Galaxy(args)) => galaxy::run(args, context),
        Some(Command::Check(args)) => check::run(args, context),
        Some(Command::Test(args)) => test::run(args, context),
        Some(Command::List(args)) => list::run(args, context),
        Some(Command::Show(args)) => show::run(args, context),
        Some(Command::Explain(args)) => explain::run(args, context),
        Some(Command::Conflicts) => conflicts::run(context),
        Some(Command::New(args)) => new::run(args, context),
        Some(Command::Editor(args)) => editor::run(args, context),
        Some(Command::Pack(args)) => pack::run(args, context),
        Some(Command::Install(args)) => install::run(args, context),
        Some(Command::Remove(args)) => remove::run(args, context),
        Some(Command::Restore(args)) => restore::run(args, context),
        Some(Command::Enable(args)) => enable::run(args, context, true),
        Some(Command::Disable(args)) => enable::run(args, context, false),
        Some(Command::Set(args)) => set::run(args, context),
        Some(Command::Priority(args)) => priority::run(args, context),
        Some(Command::Pin(args)) => pin::run(args, context),
        Some(Command::Unpin(args)) => pin::unpin(args, context),
        Some(Command::Profile(args)) => profile::run(args, context),
        Some(Command::Bisect(args)) => bisect::run(args, context),
        Some(Command::Completions(args)) => completions::run(args),
    }
}
