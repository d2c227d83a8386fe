//! `starloom remove`

use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Error, dependants, printable};

use crate::installed::{Installed, listed};
use crate::output::{self, BOLD, GOOD, WARN, shown};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id
    id: String,
}

pub fn run(Args { id }: Args, context: &Context) -> Outcome {
    let installed = Installed::read(context)?;
    // A former id means the old copy while there is one.
    let id = if installed.copies(&id).next().is_some() { id } else { installed.get(&id)?.id().to_owned() };
    let copies = || installed.copies(&id);
    if copies().all(|pack| pack.is_built_in()) {
        return Err(Error::new(format!("`{id}` is built in, so it cannot be removed"))
            .with_help(format!("switch it off with `starloom disable {id}`")));
    }
    let removed = context.library().remove(&id)?;
    let has_stand_in =
        installed.all.iter().any(|pack| pack.manifest().is_called(&id) && (pack.is_built_in() || pack.id() != id));
    let stranded = if has_stand_in { Vec::new() } else { dependants(&[&id], &installed.enabled()) };
    if context.json {
        let kept: Vec<_> = removed.iter().map(|removed| removed.path.to_string_lossy()).collect();
        output::json(&json!({ "removed": id, "kept_at": kept, "needed_by": stranded }));
        return Ok(ExitCode::SUCCESS);
    }
    let id = printable(&id);
    removed.iter().for_each(|removed| say!("{GOOD}Removed{GOOD:#} {id}, and kept it at {}", shown(&removed.path)));
    say!("To undo this: {BOLD}starloom restore {id}{BOLD:#}");
    if !stranded.is_empty() {
        note!(
            "{WARN}warning{WARN:#}: these need it, and will fail until they are disabled or it is back: {}",
            listed(&stranded)
        );
    }
    Ok(ExitCode::SUCCESS)
}
