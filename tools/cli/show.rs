//! `starloom show`: a finished definition.

use std::process::ExitCode;

use serde_json::Value;

use crate::context::Context;
use crate::output::{self, BOLD};
use crate::{Outcome, load, print};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A kind, such as weapon
    pub kind: String,
    /// An id, as in pack:name
    pub id: String,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    let (kind, id) = load::definition(&loaded, &args.kind, &args.id)?;
    let definition = loaded.catalog.show(kind, id).unwrap_or_default();
    if context.json {
        output::json(&definition);
    } else {
        say!("{BOLD}[{}.{}]{BOLD:#}", print::key(kind), print::key(&id));
        fields("", &definition);
    }
    load::mention_failures(&loaded);
    Ok(ExitCode::SUCCESS)
}

/// One line of TOML for each field, under the name that `explain` and patches know it by.
fn fields(prefix: &str, table: &Value) {
    for (name, value) in table.as_object().into_iter().flatten() {
        let name = format!("{prefix}{}", print::key(name));
        match value {
            Value::Object(inner) if !inner.is_empty() => fields(&format!("{name}."), value),
            _ => say!("{name} = {}", print::value(value)),
        }
    }
}
