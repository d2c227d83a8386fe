//! Tests of the crate as a whole, on real files in temporary folders.

mod files;
mod library;
mod order;
mod profiles;
mod properties;
mod renames;
mod syntax;
mod watching;

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::Arc;

use zip::write::SimpleFileOptions;

use crate::{Pack, Scanner, Sources};

type Files = Vec<(String, Vec<u8>)>;

fn manifest(id: &str, version: &str) -> String {
    format!("format = 1\nid = \"{id}\"\nversion = \"{version}\"\n")
}

fn files(id: &str, version: &str) -> Files {
    vec![("pack.toml".into(), manifest(id, version).into()), ("content/a.toml".into(), "[weapon.w]\n".into())]
}

fn with(mut files: Files, path: &str, contents: impl AsRef<[u8]>) -> Files {
    files.retain(|(other, _)| other != path);
    files.push((path.into(), contents.as_ref().into()));
    files
}

fn renamed(files: Files, change: impl Fn(&str) -> String) -> Files {
    files.into_iter().map(|(path, contents)| (change(&path), contents)).collect()
}

fn zipped(files: &Files) -> Vec<u8> {
    zipped_with(files, SimpleFileOptions::default())
}

fn zipped_with(files: &Files, options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        zip.start_file(path, options).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A temporary folder with a mods folder in it.
struct Disk(tempfile::TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(disk.path("mods")).unwrap();
        disk
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    /// Writes a zip or a folder, going by `path`.
    fn put(&self, path: &str, files: &Files) {
        if path.to_lowercase().ends_with(".zip") {
            return self.write(path, zipped(files));
        }
        files.iter().for_each(|(inner, contents)| self.write(&format!("{path}/{inner}"), contents));
    }

    fn sources(&self) -> Sources {
        Sources {
            mods: Some(self.path("mods")),
            profile: Some(self.path("home/profiles/p.toml")),
            ..Sources::default()
        }
    }

    fn scan(&self) -> Vec<Arc<Pack>> {
        Scanner::new(self.sources()).scan().packs
    }
}

/// `id@version` of each pack, sorted, with `!` after those that have errors.
fn summary(packs: &[Arc<Pack>]) -> String {
    let one = |pack: &Arc<Pack>| {
        format!("{}@{}{}", pack.id(), pack.version().major, if pack.has_errors() { "!" } else { "" })
    };
    let mut packs: Vec<_> = packs.iter().map(one).collect();
    packs.sort();
    packs.join(" ")
}
