//! `starloom list`: the packs in load order, or the ids of a kind.

use std::process::ExitCode;

use starloom_loader::{Loaded, PackReport, Status};
use starloom_pack::{Error, printable};

use crate::context::Context;
use crate::output::{self, BAD, BOLD, DIM, GOOD, WARN};
use crate::{Outcome, load, print};

#[derive(clap::Args)]
pub struct Args {
    /// A kind, such as weapon [default: list the packs]
    kind: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    match &args.kind {
        Some(kind) => definitions(&loaded, kind, context.json)?,
        None if context.json => output::json(&loaded.packs),
        None => print::table(&loaded.packs.iter().map(pack_row).collect::<Vec<_>>()),
    }
    load::mention_failures(&loaded);
    Ok(ExitCode::SUCCESS)
}

fn pack_row(report: &PackReport) -> Vec<String> {
    let style = match report.status {
        Status::Loaded => GOOD,
        Status::Failed => BAD,
        Status::Disabled | Status::Shadowed => WARN,
    };
    let place = if report.pack.is_built_in() { "built in".into() } else { report.path.to_string_lossy() };
    vec![
        format!("{BOLD}{}{BOLD:#}", printable(&report.id)),
        report.version.to_string(),
        format!("{style}{}{style:#}", report.status),
        printable(&report.pack.manifest().name).into(),
        format!("{DIM}{}{DIM:#}", printable(&place)),
    ]
}

fn definitions(loaded: &Loaded, kind: &str, as_json: bool) -> Result<(), Error> {
    let all = load::kinds(loaded, kind)?.into_iter().flat_map(|kind| kind.definitions());
    if as_json {
        output::json(&all.map(|(id, _)| id).collect::<Vec<_>>());
        return Ok(());
    }
    let rows = all.map(|(id, definition)| {
        let tags: Vec<_> = definition.tags().map(|tag| format!("#{}", printable(tag))).collect();
        let hidden = if definition.is_hidden() { format!("{WARN}hidden{WARN:#} ") } else { String::new() };
        let tags = if tags.is_empty() { String::new() } else { format!("{DIM}{}{DIM:#}", tags.join(" ")) };
        vec![
            format!("{BOLD}{id}{BOLD:#}"),
            printable(definition.text("name").unwrap_or_default()).into(),
            hidden + &tags,
        ]
    });
    print::table(&rows.collect::<Vec<_>>());
    Ok(())
}
