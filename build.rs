//! Zips each folder of `packs/` into the program, the same byte for byte on every build.

use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=packs");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let packs = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("packs");
    // An installed program must not read, watch or edit the folders that it happened to be built from.
    let is_for_checkout = env::var("PROFILE")? != "release";
    let mut list = String::from("[\n");
    for entry in WalkDir::new(packs).min_depth(1).max_depth(1).sort_by_file_name().into_iter().flatten() {
        let folder = entry.path();
        if folder.join("pack.toml").is_file() {
            let name = format!("{}.zip", entry.file_name().display());
            let zip = out.join(&name);
            write_zip(folder, &zip)?;
            let folder = if is_for_checkout { Some(folder) } else { None };
            writeln!(list, "BuiltIn {{ name: {name:?}, zip: include_bytes!({zip:?}), folder: {folder:?} }},")?;
        }
    }
    Ok(fs::write(out.join("built_in.rs"), list + "]\n")?)
}

fn write_zip(folder: &Path, to: &Path) -> Result<(), Box<dyn Error>> {
    let mut zip = zip::ZipWriter::new(io::BufWriter::new(fs::File::create(to)?));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if entry.path().is_file() {
            zip.start_file_from_path(entry.path().strip_prefix(folder)?, options)?;
            io::copy(&mut fs::File::open(entry.path())?, &mut zip)?;
        }
    }
    zip.finish()?.into_inner()?;
    Ok(())
}
