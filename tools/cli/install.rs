//! `starloom install`

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::{Value, json};
use starloom_loader::check_install;
use starloom_pack::{Code, Diagnostic, Pack, choose, printable};

use crate::installed::Installed;
use crate::output::{self, BOLD, GOOD, shown};
use crate::{Context, Outcome, print, signals};

#[derive(clap::Args)]
pub struct Args {
    /// Zips or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep other versions of the pack beside it, for `starloom pin` to choose from
    #[arg(long)]
    keep: bool,
    /// Install even if its definitions, scripts or assets have errors
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let before = Installed::read(context)?;
    let problems_before: HashSet<_> = problems(&before).into_iter().collect();
    let spinner = output::spinner("Installing");
    let packs = check_install(args.paths, &context.sources(), &before.profile, args.force)?;
    let deferred = signals::defer();
    let done = context.library().install(&packs, args.keep)?;
    drop(spinner);
    done.iter().filter(|_| !context.json).for_each(announce);
    drop(deferred);

    // The install is done. What follows only tells the player what it has led to.
    let now = Installed::read(context)?;
    let is_news = |problem: &Diagnostic| {
        !problems_before.contains(problem) || packs.iter().any(|pack| problem.pack.as_deref() == Some(pack.id()))
    };
    let mut news: Vec<_> = problems(&now).into_iter().filter(is_news).collect();
    news.extend(packs.iter().filter(|pack| !now.profile.is_enabled(pack.manifest())).map(|pack| still_disabled(pack)));
    if context.json {
        output::json(&json!({ "installed": Value::from_iter(done.iter().map(to_json)), "diagnostics": news }));
    } else {
        print::diagnostics(&news);
    }
    Ok(ExitCode::SUCCESS)
}

/// The problems between packs, all as warnings.
fn problems(installed: &Installed) -> Vec<Diagnostic> {
    let all = choose(&installed.all, &installed.profile).diagnostics.into_iter().chain(installed.order().diagnostics);
    all.map(|problem| Diagnostic { severity: starloom_pack::Severity::Warning, ..problem }).collect()
}

fn still_disabled(pack: &Pack) -> Diagnostic {
    Diagnostic::warning(Code::Disabled, format!("`{}` is disabled in your profile", pack.id()))
        .with_help(format!("run `starloom enable {}`", pack.id()))
        .in_pack(pack.id())
}

fn announce(starloom_pack::Installed { pack, path, replaced }: &starloom_pack::Installed) {
    say!("{GOOD}Installed{GOOD:#} {} {} as {}", pack.id(), pack.version(), shown(path));
    replaced.iter().for_each(|old| say!("It replaces {} at {}.", old.version(), printable(&old.origin().to_string())));
    if !replaced.is_empty() {
        say!("To undo this: {BOLD}starloom restore {}{BOLD:#}", pack.id());
    }
}

fn to_json(starloom_pack::Installed { pack, path, replaced }: &starloom_pack::Installed) -> Value {
    let replaced: Vec<_> = replaced.iter().map(|old| old.version()).collect();
    json!({ "id": pack.id(), "version": pack.version(), "path": path.to_string_lossy(), "hash": pack.hash(), "replaced": replaced })
}
