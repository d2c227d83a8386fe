//! `starloom check`: every problem in every pack.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::ValueHint;
use starloom_loader::{Loaded, Status};
use starloom_pack::{Error, Sources, printable};

use crate::context::Context;
use crate::output::{self, BAD, GOOD, WARN};
use crate::print::{self, count};
use crate::{Outcome, load};

#[derive(clap::Args)]
pub struct Args {
    /// More packs, as zips or folders, to load beside the mods folder
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    for path in &args.paths {
        path.metadata().map_err(Error::io("read", path))?;
    }
    let loaded = load::load_from(&Sources { named: args.paths, ..context.sources() }, &context.profile()?);
    if context.json {
        output::json(&serde_json::json!({ "packs": loaded.packs, "diagnostics": loaded.diagnostics }));
    } else {
        loaded.diagnostics.iter().for_each(|diagnostic| say!("{}\n", print::render(diagnostic)));
        summarise(&loaded);
    }
    Ok(if loaded.errors().next().is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn summarise(loaded: &Loaded) {
    let catalog = &loaded.catalog;
    let definitions = catalog.kinds().map(|kind| catalog.ids(kind).count()).sum();
    let errors = loaded.errors().count();
    let warnings = loaded.diagnostics.len() - errors;
    let with =
        |status| loaded.packs.iter().filter(move |report| report.status == status).map(|report| printable(&report.id));
    for (status, style) in [(Status::Disabled, WARN), (Status::Failed, BAD)] {
        let ids: Vec<_> = with(status).collect();
        if !ids.is_empty() {
            say!("{style}{status}{style:#}: {}", ids.join(", "));
        }
    }
    let (style, verdict) = match (errors, warnings) {
        (0, 0) => (GOOD, "no problems".into()),
        (0, _) => (WARN, count(warnings, "warning")),
        (_, 0) => (BAD, count(errors, "error")),
        _ => (BAD, format!("{} and {}", count(errors, "error"), count(warnings, "warning"))),
    };
    say!(
        "Loaded {} with {}: {style}{verdict}{style:#}.",
        count(catalog.packs().len(), "pack"),
        count(definitions, "definition")
    );
}
