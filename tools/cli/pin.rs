//! `starloom pin` and `starloom unpin`

use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Error, Manifest, Profile, Version, parse_version, printable};

use crate::installed::{Installed, listed};
use crate::output::{self, GOOD};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id
    id: String,
    /// The version to use where there are several copies [default: the one in use]
    #[arg(value_parser = version)]
    version: Option<Version>,
}

#[derive(clap::Args)]
pub struct UnpinArgs {
    /// The pack's id
    id: String,
}

fn version(text: &str) -> Result<Version, &'static str> {
    parse_version(text).ok_or("a version is up to three numbers, as in 1.2.0")
}

pub fn run(Args { id, version }: Args, context: &Context) -> Outcome {
    let installed = Installed::read(context)?;
    let version = version.unwrap_or(installed.get(&id)?.version().clone());
    let manifest = latest(&installed, &id)?;
    let copies = installed.all.iter().filter(|pack| manifest.is_called(pack.id()));
    let versions: Vec<_> = copies.map(|pack| pack.version().to_string()).collect();
    if !versions.contains(&version.to_string()) {
        return Err(Error::new(format!(
            "version {version} of `{id}` is not installed; you have {}",
            listed(&versions)
        ))
        .with_help("add it beside the others with `starloom install --keep PATH`"));
    }
    context.profiles().update(&context.profile_name, |profile| profile.set_pin(&manifest, Some(version.clone())))?;
    report(&manifest.id, Some(version), context)
}

pub fn unpin(UnpinArgs { id }: UnpinArgs, context: &Context) -> Outcome {
    let (installed, profiles) = (Installed::read(context)?, context.profiles());
    match latest(&installed, &id) {
        Ok(manifest) => profiles.update(&context.profile_name, |profile| profile.set_pin(&manifest, None))?,
        // A pin outlasts its pack.
        Err(error) => _ = profiles.update(&context.profile_name, |profile| profile.pinned.remove(&id))?.ok_or(error)?,
    }
    report(&id, None, context)
}

/// The manifest of the copy that would be used without a pin, which knows every id that the pack has had.
fn latest(installed: &Installed, id: &str) -> Result<Manifest, Error> {
    Ok(Installed::new(installed.all.clone(), Profile::default()).get(id)?.manifest().clone())
}

fn report(id: &str, version: Option<Version>, context: &Context) -> Outcome {
    match version {
        _ if context.json => output::json(&json!({ "id": id, "pinned": version })),
        Some(version) => say!("{GOOD}Pinned{GOOD:#} {} at {version}", printable(id)),
        None => say!("{GOOD}Unpinned{GOOD:#} {}: its highest version is used", printable(id)),
    }
    Ok(ExitCode::SUCCESS)
}
