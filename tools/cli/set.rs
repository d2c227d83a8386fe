//! `starloom set`

use std::process::ExitCode;

use serde_json::{Map, json};
use starloom_pack::{Error, Manifest, Profile, printable};

use crate::installed::Installed;
use crate::output::{self, BOLD, DIM};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's id
    id: String,
    /// The setting; without one, show them all
    setting: Option<String>,
    /// Its new value; without one, show it
    #[arg(allow_negative_numbers = true)]
    value: Option<String>,
    /// Take the setting, or all of the pack's, back to the default
    #[arg(long, conflicts_with = "value")]
    reset: bool,
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    let installed = Installed::read(context)?;
    let manifest = installed.get(&args.id)?.manifest();
    let id = &manifest.id;
    if let Some(typed) = &mut args.setting
        && let Some((key, _)) = manifest.settings.iter().find(|(_, setting)| setting.formerly.contains(typed))
    {
        typed.clone_from(key);
    }
    let mut change = None;
    if let Some(name) = &args.setting {
        let setting = manifest.settings.get(name).ok_or_else(|| {
            Error::new(format!("`{id}` has no setting `{name}`"))
                .with_help(format!("`starloom set {id}` shows its settings"))
                .suggesting(name, manifest.settings.keys())
        })?;
        if let Some(typed) = &args.value {
            let value = setting.kind.parse(typed).ok_or_else(|| {
                let error = Error::new(format!("`{name}` must be {}, and `{typed}` is not", setting.kind));
                if typed.contains(',') {
                    error.with_help("a number is written with a decimal point, not a comma")
                } else {
                    error
                }
            })?;
            change = Some((name, value));
        }
    }
    let profile = context.profiles().update(&context.profile_name, |profile| {
        match (change, &args.setting) {
            (Some((name, value)), _) => profile.set(id, name, value),
            (None, name) if args.reset => profile.reset(manifest, name.as_deref()),
            _ => {}
        }
        profile.clone()
    })?;
    show(manifest, &profile, args.setting.as_ref(), context);
    Ok(ExitCode::SUCCESS)
}

fn show(manifest: &Manifest, profile: &Profile, only: Option<&String>, context: &Context) {
    let (mut values, _) = profile.settings_of(manifest);
    values.retain(|name, _| only.is_none_or(|only| only == name));
    if context.json {
        return output::json(&Map::from_iter(values.into_iter().map(|(name, value)| (name, json!(value)))));
    }
    if values.is_empty() {
        say!("`{}` has no settings.", printable(&manifest.id));
    }
    for (name, value) in values {
        let setting = &manifest.settings[&name];
        let about = format!("{}; default {}. {}", setting.kind, setting.default, setting.description);
        say!(
            "{BOLD}{}{BOLD:#} = {}  {DIM}{}{DIM:#}",
            printable(&name),
            printable(&value.to_string()),
            printable(about.trim_end())
        );
    }
}
