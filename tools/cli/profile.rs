//! `starloom profile`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Difference, Error, ModList, Profile, Scanner, printable};

use crate::context::profile_name;
use crate::installed::Installed;
use crate::output::{self, BOLD, DIM, GOOD, WARN, shown};
use crate::outputs::Sort;
use crate::print::count;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the profiles (the default)
    List,
    /// Make a profile the current one
    Use {
        #[arg(value_parser = profile_name)]
        name: String,
    },
    /// Make a profile with every pack enabled
    New {
        #[arg(value_parser = profile_name)]
        name: String,
        /// Start with the choices of the profile in use
        #[arg(long)]
        copy: bool,
    },
    /// Delete a profile; no pack is touched
    Delete {
        #[arg(value_parser = profile_name)]
        name: String,
    },
    /// Write a mod list to send to a friend: ids, versions, hashes, order and settings
    Export { file: PathBuf },
    /// Make the profile match a mod list, and name what is missing or differs
    Import { file: PathBuf },
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let profiles = context.profiles();
    let (done, name) = match args.action.unwrap_or(Action::List) {
        Action::List => return list(context),
        Action::Export { file } => return export(&file, context),
        Action::Import { file } => return import(&file, context),
        Action::Use { name } | Action::Delete { name } if !profiles.exists(&name) => {
            let error =
                Error::new(format!("there is no profile `{name}`")).with_help("`starloom profile list` shows them");
            return Err(error.suggesting(&name, profiles.names()));
        }
        Action::New { name, .. } if profiles.exists(&name) => {
            return Err(Error::new(format!("there is already a profile `{name}`")));
        }
        Action::Use { name } | Action::Delete { name } if name.ends_with(".toml") => {
            return Err(Error::new("this takes the name of one of your profiles, and not a file"));
        }
        Action::Use { name } => profiles.set_current(&name).map(|()| ("Using", name))?,
        Action::Delete { name } => profiles.delete(&name).map(|()| ("Deleted", name))?,
        Action::New { name, copy } => profiles
            .save(&name, &if copy { context.profile()? } else { Profile::default() })
            .map(|()| ("Made", name))?,
    };
    if context.json {
        return list(context);
    }
    say!("{GOOD}{done}{GOOD:#} the profile {}", printable(&name));
    Ok(ExitCode::SUCCESS)
}

fn list(context: &Context) -> Outcome {
    let profiles = context.profiles();
    let (names, current) = (profiles.names(), profiles.current());
    if context.json {
        output::json(&json!({ "current": current, "profiles": names }));
        return Ok(ExitCode::SUCCESS);
    }
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for name in names {
        let mark = if name == current { '*' } else { ' ' };
        say!("{mark} {BOLD}{:width$}{BOLD:#}  {DIM}{}{DIM:#}", printable(&name), shown(&profiles.path(&name)));
    }
    Ok(ExitCode::SUCCESS)
}

fn export(file: &Path, context: &Context) -> Outcome {
    Sort::ModList.check(file)?;
    let installed = Installed::read(context)?;
    let list = ModList::of(&installed.enabled(), &installed.profile);
    list.write(file)?;
    if context.json {
        output::json(&list);
    } else {
        say!("{GOOD}Wrote{GOOD:#} {}, a list of {}", shown(file), count(list.ids().count(), "pack"));
    }
    Ok(ExitCode::SUCCESS)
}

fn import(file: &Path, context: &Context) -> Outcome {
    let (profiles, name) = (context.profiles(), &context.profile_name);
    let (profile, differences) = ModList::read(file)?.to_profile(&Scanner::new(context.sources()).scan().packs);
    let before = context.profile()?;
    let mut backup = None;
    if before != profile && before != Profile::default() {
        let mut names = (1..).map(|number| format!("before-import-{number}"));
        backup =
            names.find(|name| profiles.load(name).is_ok_and(|kept| kept == before || !profiles.path(name).exists()));
        backup.iter().try_for_each(|backup| profiles.save(backup, &before))?;
    }
    profiles.save(name, &profile)?;
    if context.json {
        output::json(&json!({ "profile": name, "differences": differences, "backup": backup }));
        return Ok(ExitCode::SUCCESS);
    }
    say!("{GOOD}Imported{GOOD:#} {} into the profile {}", shown(file), printable(name));
    backup.iter().for_each(|backup| say!("Your earlier choices are kept as the profile {backup}."));
    let (unlisted, mismatches): (Vec<_>, Vec<_>) =
        differences.iter().partition(|found| matches!(found, Difference::Unlisted { .. }));
    unlisted.iter().for_each(|difference| say!("{difference}"));
    mismatches.iter().for_each(|difference| say!("{WARN}warning{WARN:#}: {difference}"));
    if mismatches.is_empty() {
        say!("You have every pack in the list, exactly as listed.");
    } else {
        say!("The list's order and settings apply to those packs once you install them.");
    }
    Ok(ExitCode::SUCCESS)
}
