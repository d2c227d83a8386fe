//! `starloom conflicts`: the fields on which the order of packs decides the result.

use std::process::ExitCode;

use starloom_loader::Conflict;
use starloom_pack::printable;

use crate::context::Context;
use crate::output::{self, BOLD};
use crate::{Outcome, load, print};

pub fn run(context: &Context) -> Outcome {
    let loaded = load::load(context)?;
    let conflicts = loaded.catalog.conflicts();
    if context.json {
        output::json(&conflicts);
    } else if conflicts.is_empty() {
        say!("No conflicts.");
    } else {
        let heading = ["kind", "id", "field", "packs", "winner"].map(|title| format!("{BOLD}{title}{BOLD:#}")).into();
        print::table(&std::iter::once(heading).chain(conflicts.iter().map(row)).collect::<Vec<_>>());
        say!("\nThe pack that loads later wins. Change their priority, or settle a field with a `final` patch.");
        say!("`starloom explain KIND ID FIELD` shows each write.");
    }
    load::mention_failures(&loaded);
    Ok(ExitCode::SUCCESS)
}

fn row(Conflict { kind, id, field, packs, winner }: &Conflict) -> Vec<String> {
    [kind, id, field, &packs.join(", "), winner].map(|cell| printable(cell).into()).into()
}
