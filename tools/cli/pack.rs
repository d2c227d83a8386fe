//! `starloom pack`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;
use starloom_pack::{Diagnostic, Error, Pack, limits, write_atomically_with, write_zip};

use crate::examine::{Examined, examine};
use crate::output::{self, GOOD, shown};
use crate::print::count;
use crate::{Context, Outcome, print};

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
    let among_mods = Some(context.mods.join(&args.folder)).filter(|folder| !args.folder.exists() && folder.is_dir());
    let Examined { packs, diagnostics } = examine(vec![among_mods.unwrap_or(args.folder.clone())], context)?;
    let [pack] = &packs[..] else {
        return Err(Error::new(format!("{} holds {} packs", args.folder.display(), packs.len()))
            .with_help("name the folder of one"));
    };
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Error::new("no zip was written, because the pack has errors").because(diagnostics));
    }
    let name = format!("{}-{}.zip", pack.id(), pack.version());
    let target = args.output.map_or(name.clone().into(), |path| if path.is_dir() { path.join(&name) } else { path });
    let files: Vec<_> = pack.files().iter().filter(|file| !is_an_earlier_zip(pack, file.path(), &target)).collect();
    if target.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("zip")) && is_in(pack, &target) {
        return Err(Error::new(format!("{} would overwrite a file of the pack", target.display()))
            .with_help("give it a name that ends in .zip"));
    }
    let spinner = output::spinner("Packing");
    write_atomically_with(&target, |zip| write_zip(files.iter().copied(), zip)).map_err(Error::io("write", &target))?;
    drop(spinner);

    let size = target.metadata().map_or(0, |metadata| metadata.len());
    if context.json {
        let (id, version, path) = (pack.id(), pack.version(), target.to_string_lossy());
        output::json(
            &json!({ "id": id, "version": version, "path": path, "files": files.len(), "size": size, "diagnostics": diagnostics }),
        );
    } else {
        print::diagnostics(&diagnostics);
        say!(
            "{GOOD}Packed{GOOD:#} {} into {} ({})",
            count(files.len(), "file"),
            shown(&target),
            limits::describe(size)
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether a file of the pack is what this command wrote there before, which must not end up inside the next zip.
fn is_an_earlier_zip(pack: &Pack, path: &str, target: &Path) -> bool {
    let Some(stem) = path.strip_suffix(".zip") else { return false };
    let version = stem.strip_prefix(pack.id()).and_then(|rest| rest.strip_prefix('-'));
    version.is_some_and(|version| starloom_pack::parse_version(version).is_some()) || is_same(pack, path, target)
}

fn is_in(pack: &Pack, target: &Path) -> bool {
    target.exists() && pack.files().iter().any(|file| is_same(pack, file.path(), target))
}

fn is_same(pack: &Pack, path: &str, target: &Path) -> bool {
    let real = pack.origin().folder().and_then(|folder| folder.join(path).canonicalize().ok());
    real.is_some() && real == target.canonicalize().ok()
}
