//! `starloom enable` and `starloom disable`

use std::process::ExitCode;

use serde_json::json;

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
    ids.iter().try_for_each(|id| installed.get(id).map(drop))?;
    let mut followed = context.profiles().update(&context.profile_name, |profile| {
        let mut followed = Vec::new();
        for id in &ids {
            followed.extend(if enable {
                profile.enable(id, &installed.chosen)
            } else {
                profile.disable(id, &installed.chosen)
            });
        }
        installed.profile = profile.clone();
        followed
    })?;
    followed.retain(|id| !ids.contains(id));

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
