//! Warnings for what was plainly meant as a pack, and is not loaded.

use std::fmt::Display;
use std::path::Path;

use crate::path::{self, Class, Marker};
use crate::{Code, Diagnostic, MANIFEST, Pack, manifest, parse_version};

/// What the files of a download that has no manifest say about it.
#[derive(Default)]
pub(crate) struct StrayFiles {
    /// Whether it has TOML, Lua, translations, models, images or sounds where a pack would.
    pub(crate) has_pack_files: bool,
    /// A file that may have been meant as the manifest.
    other_manifest: Option<String>,
}

impl StrayFiles {
    /// Takes in one file, by its path inside the download.
    pub(crate) fn note(&mut self, path: &str) {
        let name = path::file_name(path);
        let stem = name.split(['.', ' ']).next().unwrap_or(name).to_lowercase();
        let is_manifest = ["pack", "manifest", "mod"].contains(&stem.as_str())
            && (!name.contains('.') || path::has_extension(name, &["toml", "tml", "json", "txt", "yaml", "yml"]));
        if is_manifest {
            self.other_manifest.get_or_insert_with(|| path.into());
        }
        self.has_pack_files |= is_manifest
            || Class::of(path) == Class::Source
            || (Class::of(path) != Class::Other && path.split('/').any(path::is_in_use));
    }

    /// The warning for the download at `place`.
    pub(crate) fn no_manifest(&self, place: impl Display) -> Diagnostic {
        let help = match &self.other_manifest {
            Some(other) => format!("if `{other}` is its manifest, write that as TOML and call it {MANIFEST}"),
            None => "a pack needs one, with `format`, `id` and `version`; this may be a mod for another game".into(),
        };
        Diagnostic::warning(Code::NoManifest, format!("{place} is not loaded, because it has no {MANIFEST}"))
            .with_help(help)
    }
}

/// The warning for an archive that lies too deep inside others.
pub(super) fn nested_archive(place: impl Display, path: &str) -> Diagnostic {
    let message = format!("`{path}` in {place} is not opened, because it is an archive in a zip in a zip");
    Diagnostic::warning(Code::NestedZip, message).with_help("unzip the outer one")
}

/// The warning, if one is due, for a file that lies directly in the mods folder and is no zip.
pub(crate) fn loose_file(file: &Path) -> Option<Diagnostic> {
    let (name, place) = (file.file_name()?.to_string_lossy().to_lowercase(), file.display());
    let is_downloading = path::has_extension(&name, &["crdownload", "part", "partial", "download", "opdownload"]);
    let (code, why, help) = if path::marker(&name).is_some() || Class::of(&name) == Class::Source {
        let help = "move it and the rest of its pack into a folder of their own there";
        (Code::LoosePack, "it lies loose in the mods folder", help)
    } else if path::has_extension(&name, &["tar", "gz", "tgz", "xz", "bz2", "zst"]) {
        (Code::NotAZip, "only zips and folders can be packs", "unpack it, and put the folder in its place")
    } else if name.contains(".zip") && !is_downloading && !name.contains("disabled") {
        (Code::MisnamedZip, "its name does not end in .zip", "rename it")
    } else {
        return None;
    };
    Some(Diagnostic::warning(code, format!("{place} is not loaded, as {why}")).with_help(help))
}

/// Warnings for the packs that were unpacked or dropped into `pack`, where they are only its files.
pub(super) fn nested_packs(pack: &Pack) -> Vec<Diagnostic> {
    let warnings = pack.files().iter().filter(|file| file.path() != MANIFEST).filter_map(|file| {
        let (place, id, version) = if path::marker(path::file_name(file.path())) == Some(Marker::Manifest) {
            let inner = manifest::parse(&file.text().ok()?, "").manifest;
            let folder = path::folder(file.path());
            let is_sample = ["example", "sample", "template", "test", "demo", "doc"]
                .iter()
                .any(|word| folder.to_lowercase().contains(word));
            if !inner.is_called(pack.id()) && (is_sample || inner.id.is_empty()) {
                return None;
            }
            (folder, inner.id, inner.version)
        } else {
            // `starloom pack` leaves this version and earlier ones here.
            let version = file.path().strip_suffix(".zip")?.strip_prefix(pack.id())?.strip_prefix('-')?;
            (file.path(), pack.id().into(), parse_version(version).filter(|version| version > pack.version())?)
        };
        let message = format!(
            "`{id}` {version} in `{place}` is not loaded, because it is inside `{}` {}",
            pack.id(),
            pack.version()
        );
        let help = "move it out into the mods folder, or give its path to `starloom install`";
        Some(Diagnostic::warning(Code::NestedPack, message).with_help(help).in_file(file.path()))
    });
    warnings.collect()
}
