//! The `starloom` program. Each command is a file with its `Args` and a `run` function.
//!
//! The exit status is 0 when all is well, 1 when the content or the run has errors, and 2 for wrong usage.

#[macro_use]
mod output;

mod check;
mod completions;
mod conflicts;
mod context;
mod explain;
mod list;
mod load;
mod print;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    /// Load every pack, and report every problem
    Check(check::Args),
    /// List the packs in load order, or the ids of a kind
    List(list::Args),
    /// Print a finished definition
    Show(show::Args),
    /// Print every step that made a value, with its pack, file and line
    Explain(explain::Args),
    /// List the fields on which packs conflict
    Conflicts,
    /// Print the completion script for a shell
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let Cli { command, options } = Cli::parse();
    let json = options.json;
    Context::new(options).and_then(|context| dispatch(command, &context)).unwrap_or_else(|error| {
        output::failure(&error, json);
        ExitCode::FAILURE
    })
}

fn dispatch(command: Option<Command>, context: &Context) -> Outcome {
    match command {
        None => Ok(Cli::command().print_help().map(|()| ExitCode::SUCCESS)?),
        Some(Command::Check(args)) => check::run(args, context),
        Some(Command::List(args)) => list::run(args, context),
        Some(Command::Show(args)) => show::run(args, context),
        Some(Command::Explain(args)) => explain::run(args, context),
        Some(Command::Conflicts) => conflicts::run(context),
        Some(Command::Completions(args)) => completions::run(args),
    }
}
