//! `starloom editor`
//!
//! Everything that it writes has a name that starts with a dot, and so is no part of the pack, its hash or its zip.

use std::fs;
use std::path::{Component, Path};
use std::process::ExitCode;
use std::sync::Arc;

use jsonc_parser::cst::CstRootNode;
use serde_json::json;
use starloom_loader::{load_alone, schemas};
use starloom_pack::{Code, Diagnostic, Error, Pack, decode_text, write_atomically};

use crate::installed::Installed;
use crate::output::{self, GOOD, shown};
use crate::{Context, Outcome};

/// The folder of generated files, which are replaced each time.
const GENERATED: &str = ".starloom";

/// Written only where there is none, because the author may have changed them.
const SETTINGS: [(&str, &str); 3] = [
    (".taplo.toml", include_str!("template/taplo.toml")),
    (".vscode/settings.json", include_str!("template/settings.json")),
    (".vscode/extensions.json", include_str!("template/extensions.json")),
];

#[derive(clap::Args)]
pub struct Args {
    /// The id of a pack that is a folder
    id: String,
}

pub fn run(Args { id }: Args, context: &Context) -> Outcome {
    let installed = Installed::read(context)?;
    let pack = installed.get(&id)?;
    let folder = pack.origin().folder().ok_or_else(|| {
        Error::new(format!("`{id}` is a zip, {}", pack.origin())).with_help("unzip it into the mods folder to edit it")
    })?;
    set_up(&folder, pack, &installed)?;
    if context.json {
        output::json(&json!({ "id": id, "path": folder.to_string_lossy() }));
    } else {
        say!("{GOOD}Set up{GOOD:#} completion in {}, for Taplo (Even Better TOML) and luau-lsp", shown(&folder));
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes what editors need to complete and check `pack`, which is in `folder`.
pub fn set_up(folder: &Path, pack: &Arc<Pack>, installed: &Installed) -> Result<(), Error> {
    // A downloaded pack could bring links here that lead to any file of the user's.
    let mut own = [GENERATED, ".vscode", ".taplo.toml", ".luaurc"].into_iter().map(|name| folder.join(name));
    if let Some(link) = own.find(|path| path.is_symlink()) {
        return Err(Error::new(format!("{} is a link, and nothing is written outside the pack", link.display())));
    }
    let catalog =
        load_alone(std::slice::from_ref(pack), &installed.all, &installed.profile, installed.store.clone()).catalog;
    // The dependencies are named too, so that their kinds are there even while this pack has errors.
    let seen: Vec<_> = catalog.packs().iter().map(|loaded| loaded.pack.id()).chain([pack.id()]).collect();

    let generated = folder.join(GENERATED);
    if generated.exists() {
        fs::remove_dir_all(&generated).map_err(Error::io("replace", &generated))?;
    }
    write(&generated.join(".gitignore"), "*\n")?;
    write(&generated.join("pack.json"), &format!("{:#}\n", schemas::manifest()))?;
    write(&generated.join("content.json"), &format!("{:#}\n", schemas::content(&catalog, &seen)))?;
    write(&generated.join("starloom.d.luau"), &starloom_sim::api().definitions())?;

    let mut aliases = vec![(pack.id(), "./scripts/lib".to_owned())];
    for other in catalog.packs().iter().map(|loaded| &loaded.pack).filter(|other| other.id() != pack.id()) {
        copy_libraries(other, &generated.join("lib").join(other.id()))?;
        let ids = other.manifest().ids().filter(|id| *id == other.id() || pack.manifest().dependency(id).is_some());
        aliases.extend(ids.map(|id| (id, format!("./{GENERATED}/lib/{}", other.id()))));
    }
    add_aliases(&folder.join(".luaurc"), aliases)?;
    let mut missing = SETTINGS
        .iter()
        .map(|(path, text)| (folder.join(path), text))
        .filter(|(path, _)| path.symlink_metadata().is_err());
    missing.try_for_each(|(path, text)| write(&path, text))
}

/// An editor cannot see into a zip, so `require("@pack/x")` is pointed at a copy.
fn copy_libraries(pack: &Pack, to: &Path) -> Result<(), Error> {
    for file in pack.files_in("scripts/lib").filter(|file| file.has_extension("lua") || file.has_extension("luau")) {
        let inner = Path::new(&file.path()["scripts/lib/".len()..]);
        if inner.components().all(|part| matches!(part, Component::Normal(_))) {
            write(&to.join(inner), &file.text()?)?;
        }
    }
    Ok(())
}

/// Sets the aliases in a `.luaurc`, and leaves the rest of it, comments included, as it is.
fn add_aliases(path: &Path, aliases: Vec<(&str, String)>) -> Result<(), Error> {
    let bytes = if path.exists() { fs::read(path).map_err(Error::io("read", path))? } else { b"{}\n".into() };
    let refusal = |why: &str| {
        Error::new(format!("the aliases in {} were not updated, because {why}", path.display()))
            .with_help("correct it, or delete it")
    };
    let text = decode_text(&bytes).ok_or_else(|| refusal("it is not UTF-8 text"))?;
    let text = text.trim_start_matches('\u{feff}');
    let root = CstRootNode::parse(text, &Default::default()).map_err(|error| {
        let problem = Diagnostic::error(Code::Syntax, error.kind().to_string()).in_file(path.to_string_lossy());
        refusal("it is not JSON").because([problem.at(text, error.range().start..error.range().end)])
    })?;
    let table = root.object_value_or_create().and_then(|config| config.object_value_or_create("aliases"));
    let table = table.ok_or_else(|| refusal("it, or its `aliases`, is not an object in braces"))?;
    for (id, folder) in aliases {
        match table.get(id) {
            Some(alias) => alias.set_value(folder.into()),
            None => drop(table.append(id, folder.into())),
        }
    }
    write(path, &root.to_string())
}

/// Writes a text file, and the folders above it.
pub fn write(path: &Path, text: &str) -> Result<(), Error> {
    write_atomically(path, text.as_bytes()).map_err(Error::io("write", path))
}
