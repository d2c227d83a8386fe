//! `starloom explain`: every step that made a value.

use std::process::ExitCode;

use starloom_loader::Step;
use starloom_pack::{Error, printable};

use crate::context::Context;
use crate::output::{self, BOLD, DIM, WARN};
use crate::{Outcome, load, print, show};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    definition: show::Args,
    /// A field, such as projectile.speed [default: every field that is written]
    field: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    let (kind, id) = load::definition(&loaded, &args.definition.kind, &args.definition.id)?;
    let field = args.field.as_deref();
    let explained =
        loaded.catalog.explain(kind, id, field).ok_or_else(|| Error::new(format!("there is no {kind} `{id}`")))?;
    let explanation = explained.map_err(|unknown| {
        let help = unknown.help.unwrap_or_else(|| format!("`starloom show {kind} {id}` lists its fields"));
        Error::new(format!("in {kind} `{id}`, {}", unknown.message)).with_help(help)
    })?;
    if context.json {
        output::json(&explanation);
        return Ok(ExitCode::SUCCESS);
    }
    match field {
        Some(field) => say!("{kind} {id}: {BOLD}{} = {}{BOLD:#}", printable(field), print::value(&explanation.value)),
        None => say!("{kind} {BOLD}{id}{BOLD:#}: what is not listed has its default"),
    }
    let mut steps: Vec<_> = explanation.steps.iter().filter(|step| !step.field.is_empty()).collect();
    steps.sort_by_key(|step| step.field.split('.').next());
    print::table(&steps.into_iter().map(row).collect::<Vec<_>>());
    let is_here = |on: &str| field.is_none_or(|field| format!("{on}.").starts_with(&format!("{field}.")));
    for conflict in loaded.catalog.conflicts().iter().filter(|it| it.kind == kind && id == it.id && is_here(&it.field))
    {
        say!(
            "{WARN}conflict{WARN:#}: {} on {}; {} wins",
            conflict.packs.join(" and "),
            printable(&conflict.field),
            conflict.winner
        );
    }
    load::mention_failures(&loaded);
    Ok(ExitCode::SUCCESS)
}

fn row(step: &Step) -> Vec<String> {
    let operand = step.operand.as_ref().filter(|_| step.op != "set").map(print::value).unwrap_or_default();
    let place = match (&step.pack, &step.file, step.line) {
        (Some(pack), Some(file), Some(line)) => format!("{pack}:{}:{line}", printable(file)),
        _ => String::new(),
    };
    vec![
        format!("  {}", printable(&step.field)),
        format!("{} {operand}", step.op).trim_end().into(),
        format!("{BOLD}= {}{BOLD:#}", print::value(&step.value)),
        place,
        step.layer.as_deref().map(|layer| format!("{DIM}{}{DIM:#}", printable(layer))).unwrap_or_default(),
    ]
}
