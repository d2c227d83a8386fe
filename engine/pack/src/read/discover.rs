//! Finds the packs in something that a player put in the mods folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::unused::{self, StrayFiles};
use crate::error::reason;
use crate::path::{self, Marker};
use crate::{Code, Diagnostic, MANIFEST, Origin, Role};

/// How many wrapper folders may lie around a pack.
const DEEPEST: usize = 12;
/// A stray folder may be huge, or a link to a whole disk. The search gives up after this many folders.
const MAX_FOLDERS: usize = 20_000;

/// What is in one item of the mods folder.
#[derive(Default)]
pub(crate) struct Discovery {
    /// Each archive, and each folder that is or is meant to be a pack.
    pub(crate) origins: Vec<Origin>,
    /// The symbolic links that were followed, or that lead nowhere.
    pub(crate) links: Vec<PathBuf>,
    /// About what was meant as a pack, and is none.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Searches `root`, which may be a file. `was_pack` says which folders held a manifest a moment ago.
pub(crate) fn discover(root: &Path, role: Role, was_pack: &dyn Fn(&Origin) -> bool) -> Discovery {
    let (found, stray_files, linked) = Default::default();
    let mut search = Search { root, role, was_pack, found, stray_files, folders: 0, linked };
    if let Ok(metadata) = fs::symlink_metadata(root) {
        search.visit(root, metadata.file_type(), 0);
    }
    let Search { mut found, stray_files, .. } = search;
    if found.origins.is_empty() && found.warnings.is_empty() && stray_files.has_pack_files {
        found.warnings.push(stray_files.no_manifest(root.display()));
    }
    found
}

struct Search<'a> {
    root: &'a Path,
    role: Role,
    was_pack: &'a dyn Fn(&Origin) -> bool,
    found: Discovery,
    stray_files: StrayFiles,
    folders: usize,
    /// Where the links so far lead.
    linked: Vec<PathBuf>,
}

impl Search<'_> {
    fn visit(&mut self, path: &Path, mut kind: fs::FileType, depth: usize) {
        if kind.is_symlink() {
            let real = fs::canonicalize(path).ok();
            let home = path.parent().and_then(|parent| fs::canonicalize(parent).ok());
            let leads_back =
                |real: &PathBuf| home.as_ref().is_some_and(|home| home.starts_with(real)) || self.linked.contains(real);
            // A search stops at a pack, so a link to one cannot make it go round.
            let is_pack = || path.join(MANIFEST).is_file();
            if self.role != Role::Named && real.as_ref().is_some_and(leads_back) && !is_pack() {
                return;
            }
            self.linked.extend(real);
            self.found.links.push(path.into());
            match fs::metadata(path) {
                Ok(target) => kind = target.file_type(),
                Err(error) if error.kind() != ErrorKind::NotFound => return self.cannot_read(path, &error),
                Err(_) if depth > 0 => return,
                Err(_) => {
                    let warning =
                        Diagnostic::warning(Code::BrokenLink, format!("{} is a link to nothing", path.display()));
                    return self
                        .found
                        .warnings
                        .push(warning.with_help("point it at the pack's new place, or delete it"));
                }
            }
        }
        let is_asked_for = depth == 0 && self.role == Role::Named;
        if kind.is_dir() && depth <= DEEPEST && self.folders < MAX_FOLDERS {
            self.folders += 1;
            self.visit_folder(path, depth);
        } else if kind.is_dir() {
            let message = format!(
                "the search for packs in {} ended after {DEEPEST} levels or {MAX_FOLDERS} folders",
                self.root.display()
            );
            if self.found.warnings.is_empty() {
                let help = "put each pack directly in the mods folder";
                self.found.warnings.push(Diagnostic::warning(Code::Limit, message).with_help(help));
            }
        } else if kind.is_file() && (is_asked_for || path::is_archive(&path.to_string_lossy())) {
            self.found.origins.push(Origin { path: path.into(), inner: String::new(), zipped: true, role: self.role });
        } else if depth == 0 {
            self.found.warnings.extend(unused::loose_file(path));
        } else {
            self.stray_files.note(&path.strip_prefix(self.root).ok().and_then(path::from_disk).unwrap_or_default());
        }
    }

    fn cannot_read(&mut self, path: &Path, error: &io::Error) {
        let message = format!("cannot read {}, so no pack in it is loaded: {}", path.display(), reason(error));
        self.found.warnings.push(Diagnostic::warning(Code::Unreadable, message).with_help("check its permissions"));
    }

    fn visit_folder(&mut self, folder: &Path, depth: usize) {
        let origin = match folder.strip_prefix(self.root).ok().and_then(Path::to_str) {
            Some(inner) => Origin { path: self.root.into(), inner: inner.into(), zipped: false, role: self.role },
            None => Origin { path: folder.into(), inner: String::new(), zipped: false, role: self.role },
        };
        let children = match children(folder) {
            Ok(children) => children,
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            // Reading it will say why it cannot be read.
            Err(_) if depth == 0 || (self.was_pack)(&origin) => return self.found.origins.push(origin),
            Err(error) => return self.cannot_read(folder, &error),
        };
        let marker = children.iter().filter_map(|(path, _)| path::marker(path.file_name()?.to_str()?)).min();
        let found_before = self.found.origins.len();
        if marker != Some(Marker::Manifest) {
            children.iter().for_each(|(path, kind)| self.visit(path, *kind, depth + 1));
        }
        let is_meant_as_pack = || has_definitions(folder) || ((self.was_pack)(&origin) && has_files(folder));
        if marker.is_some() || (self.found.origins.len() == found_before && is_meant_as_pack()) {
            self.found.origins.push(origin);
        }
    }
}

/// What is in `folder`, without litter, sorted by name.
pub(crate) fn children(folder: &Path) -> io::Result<Vec<(PathBuf, fs::FileType)>> {
    let entries =
        fs::read_dir(folder)?.flatten().filter(|entry| !path::is_litter(&entry.file_name().to_string_lossy()));
    let mut children: Vec<_> = entries.filter_map(|entry| Some((entry.path(), entry.file_type().ok()?))).collect();
    children.sort_by(|a, b| a.0.as_os_str().cmp(b.0.as_os_str()));
    Ok(children)
}

fn has_definitions(folder: &Path) -> bool {
    let is_toml = |(file, _): &(PathBuf, _)| path::has_extension(&file.to_string_lossy(), &["toml"]);
    children(&folder.join("content")).is_ok_and(|files| files.iter().any(is_toml))
}

fn has_files(folder: &Path) -> bool {
    children(folder).is_ok_and(|children| children.iter().any(|(path, kind)| !kind.is_dir() || has_files(path)))
}
