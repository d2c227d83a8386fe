//! `starloom pack`

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;
use starloom_loader::{own_problems, read_named};
use starloom_pack::{Diagnostic, Error, Export, limits, listed, printable, write_atomically_with, write_zip};

use crate::output::{self, DIM, GOOD, WARN, shown};
use crate::outputs::Sort;
use crate::print::count;
use crate::{Context, Outcome, print, signals};

#[derive(clap::Args)]
pub struct Args {
    /// The pack's folder, or its name in the mods folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// The zip to write, or the folder to write it in [default: ID-VERSION.zip]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (sources, spinner) = (context.sources(), output::spinner("Packing"));
    let among_mods = sources.local_mods.iter().chain(&sources.mods).map(|mods| mods.join(&args.folder));
    let folder = std::iter::once(args.folder.clone()).chain(among_mods).find(|folder| folder.exists());
    let (packs, all) = read_named(vec![folder.unwrap_or(args.folder.clone())], &sources);
    let [pack] = &packs[..] else {
        return Err(Error::new(format!("{} holds {} packs", args.folder.display(), packs.len()))
            .with_help("name the folder of one"));
    };
    let name = format!("{}-{}.zip", pack.id(), pack.version());
    let target = args.output.map_or(name.clone().into(), |path| if path.is_dir() { path.join(&name) } else { path });
    if pack.is_identified() {
        Sort::Zip(pack).check(&target)?;
    }
    let export = Export::of(pack, Some(&target));
    let diagnostics =
        own_problems(std::slice::from_ref(&export.pack), &all, &context.profile()?, sources.store.clone());
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Error::new("no zip was written, because the pack has errors").because(diagnostics));
    }
    let (_deferred, files) = (signals::defer(), export.pack.files());
    let write = |zip: &mut _| {
        write_zip(files.iter().take_while(|_| !signals::should_stop()), zip)?;
        signals::check().map_err(std::io::Error::other)
    };
    write_atomically_with(&target, write).map_err(Error::io("write", &target))?;
    drop(spinner);

    let size = target.metadata().map_or(0, |metadata| metadata.len());
    if context.json {
        output::json(&json!({
            "id": pack.id(), "version": pack.version(), "path": target.to_string_lossy(), "files": files.len(),
            "size": size, "other_files": export.other_files, "ignored": export.ignored,
            "ignored_but_read": export.ignored_but_read, "diagnostics": diagnostics,
        }));
    } else {
        print::diagnostics(&diagnostics);
        let (files, size) = (count(files.len(), "file"), limits::describe(size));
        say!("{GOOD}Packed{GOOD:#} {files} into {} ({size})", shown(&target));
        describe(&export);
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(Export { other_files, ignored, ignored_but_read, .. }: &Export) {
    if !other_files.is_empty() {
        say!("It includes these, which the game does not read. To leave one out, name it in .gitignore.");
        other_files.iter().for_each(|path| say!("  {}", printable(path)));
    }
    if !ignored_but_read.is_empty() {
        say!("{WARN}It includes these, which Git ignores{WARN:#}, because the game reads them.");
        ignored_but_read.iter().for_each(|path| say!("  {}", printable(path)));
    }
    if !ignored.is_empty() {
        say!("{DIM}Left out, because Git ignores them: {}{DIM:#}", printable(&listed(ignored)));
    }
}
