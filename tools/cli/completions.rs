//! `starloom completions`

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{Cli, Outcome};

#[derive(clap::Args)]
#[command(after_help = "For bash, add this line to ~/.bashrc:\n  source <(starloom completions bash)")]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "starloom", &mut script);
    say!("{}", String::from_utf8_lossy(&script).trim_end());
    Ok(ExitCode::SUCCESS)
}
