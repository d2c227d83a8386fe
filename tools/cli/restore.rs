//! `starloom restore`

use std::process::ExitCode;

use serde_json::{Value, json};
use starloom_pack::{Library, printable};

use crate::output::{self, BOLD, GOOD, shown};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id; without one, list what can be restored
    id: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let library = context.library();
    let Some(id) = args.id else { return list(&library, context) };
    let paths = library.restore(&id)?;
    if context.json {
        output::json(
            &json!({ "restored": id, "paths": Value::from_iter(paths.iter().map(|path| path.to_string_lossy())) }),
        );
    } else {
        paths.iter().for_each(|path| say!("{GOOD}Restored{GOOD:#} {} to {}", printable(&id), shown(path)));
    }
    Ok(ExitCode::SUCCESS)
}

fn list(library: &Library, context: &Context) -> Outcome {
    let removed = library.removed();
    if context.json {
        output::json(&Value::from_iter(
            removed.iter().map(|item| json!({ "id": item.id, "path": item.path.to_string_lossy() })),
        ));
    } else if removed.is_empty() {
        say!("Nothing has been removed from {}.", printable(&library.describe()));
    } else {
        removed.iter().for_each(|item| say!("{BOLD}{}{BOLD:#}  {}", printable(&item.id), shown(&item.path)));
    }
    Ok(ExitCode::SUCCESS)
}
