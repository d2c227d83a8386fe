//! Measures speed and memory against baselines taken in the same run.
//!
//! Each benchmark is one file with a `run` function, which prints its figures through [`report`]. A figure that needs a
//! fresh process, such as a cold start or peak memory, comes from a *probe*: this program, run again for that one job.

mod conquest;
mod crowd;
mod edit_history;
mod endurance;
mod fleet;
mod frontier;
mod galaxy;
mod games;
mod generators;
mod gladiators;
mod growth;
mod guards;
mod history;
mod hours;
mod load;
mod mod_list;
mod navigation;
mod plots;
mod probe;
mod reload;
mod report;
mod sandbox;
mod swarm;
mod trees;

use std::process::ExitCode;

// The allocator that the program uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A benchmark fails only where it cannot measure. A missed target is a figure like any other.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const BENCHMARKS: &[(&str, fn() -> Outcome)] = &[
    ("load", load::run),
    ("reload", reload::run),
    ("generators", generators::run),
    ("growth", growth::run),
    ("sandbox", sandbox::run),
    ("history", history::run),
    ("plots", plots::run),
    ("edit-history", edit_history::run),
    ("trees", trees::run),
    ("guards", guards::run),
    ("endurance", endurance::run),
    ("navigation", navigation::run),
    ("galaxy", galaxy::run),
    ("swarm", swarm::run),
    ("frontier", frontier::run),
    ("conquest", conquest::run),
    ("fleet", fleet::run),
    ("gladiators", gladiators::run),
    ("hours", hours::run),
];

/// The jobs that [`probe::run`] can start. Each takes one argument and returns its figures.
const PROBES: &[(&str, fn(&str) -> Outcome<Vec<f64>>)] = &[
    ("unzip-and-parse", load::baseline_probe),
    ("cold-load", load::probe),
    ("history-memory", history::memory_probe),
    ("edit-history", edit_history::probe),
    ("crowd-memory", trees::memory_probe),
    ("edits", endurance::probe),
    ("hour", hours::probe),
    ("chart", galaxy::probe),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [flag, name, argument] if flag == probe::FLAG => probe::serve(name, argument),
        names => run(names),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(names: &[String]) -> Outcome {
    let known: Vec<_> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no benchmark `{unknown}`; there are {}", known.join(", ")).into());
    }
    for (name, run) in
        BENCHMARKS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name))
    {
        println!("\n{name}");
        run()?;
    }
    Ok(())
}
