//! `starloom enable` and `starloom disable`

use std::process::ExitCode;

use serde_json::json;
use starloom_pack::Error;

use crate::installed::{Installed, listed};
use crate::output::{self, GOOD};
use crate::{Context, Outcome, print};

#[derive(clap::Args)]
pub struct Args {
    /// The packs' ids
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
}

pub fn run(Args { ids }: Args, context: &Context, enable: bool) -> Outcome {
    let mut installed = Installed::read(context)?;
    let ids = ids.iter().map(|id| Ok(installed.get(id)?.id().to_owned())).collect::<Result<Vec<_>, Error>>()?;
    let followed = context.profiles().update(&context.profile_name, |profile| {
        let followed = profile.switch(&Vec::from_iter(ids.iter().map(String::as_str)), enable, &installed.chosen);
        installed.profile = profile.clone();
        followed
    })?;

    let (key, done, why) = if enable {
        ("enabled", "Enabled", "which it needs")
    } else {
        ("disabled", "Disabled", "which cannot load without it")
    };
    let mut problems = installed.order().diagnostics;
    problems.retain(|problem| problem.pack.as_ref().is_some_and(|id| ids.contains(id) || followed.contains(id)));
    if context.json {
        output::json(&json!({ key: ids, "followed": followed, "diagnostics": problems }));
        return Ok(ExitCode::SUCCESS);
    }
    say!("{GOOD}{done}{GOOD:#} {}", listed(&ids));
    if !followed.is_empty() {
        say!("{GOOD}{done}{GOOD:#} {} too, {why}", listed(&followed));
    }
    print::diagnostics(&problems);
    Ok(ExitCode::SUCCESS)
}
