//! Finds the packs in something that a player put in the mods folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::path::{self, Marker};
use crate::{MANIFEST, Origin, Role};

/// How many wrapper folders may lie around a pack.
const DEEPEST: usize = 12;
/// A stray folder may be huge, or a link to a whole disk. The search gives up after this many folders.
const MOST_FOLDERS: usize = 20_000;

/// What is in one item of the mods folder.
#[derive(Default)]
pub(crate) struct Discovery {
    /// Each archive, and each folder that is or is meant to be a pack.
    pub(crate) origins: Vec<Origin>,
    /// The symbolic links that were followed, or that lead nowhere.
    pub(crate) links: Vec<PathBuf>,
}

/// Searches `root`, which may be a file. `was_pack` says which folders held a manifest a moment ago.
pub(crate) fn discover(root: &Path, role: Role, was_pack: &dyn Fn(&Origin) -> bool) -> Discovery {
    let mut search = Search { root, role, was_pack, found: Discovery::default(), folders: 0, linked: Vec::new() };
    if let Ok(metadata) = fs::symlink_metadata(root) {
        search.visit(root, metadata.file_type(), 0);
    }
    search.found
}

struct Search<'a> {
    root: &'a Path,
    role: Role,
    was_pack: &'a dyn Fn(&Origin) -> bool,
    found: Discovery,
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
            let Ok(target) = fs::metadata(path) else { return };
            kind = target.file_type();
        }
        let is_asked_for = depth == 0 && self.role == Role::Named;
        if kind.is_dir() && depth <= DEEPEST && self.folders < MOST_FOLDERS {
            self.folders += 1;
            self.visit_folder(path, depth);
        } else if kind.is_file()
            && (is_asked_for || path::has_extension(&path.to_string_lossy(), &["zip", "rar", "7z"]))
        {
            self.found.origins.push(Origin { path: path.into(), inner: String::new(), zipped: true, role: self.role });
        }
    }

    fn visit_folder(&mut self, folder: &Path, depth: usize) {
        let origin = match folder.strip_prefix(self.root).ok().and_then(Path::to_str) {
            Some(inner) => Origin { path: self.root.into(), inner: inner.into(), zipped: false, role: self.role },
            None => Origin { path: folder.into(), inner: String::new(), zipped: false, role: self.role },
        };
        let Ok(children) = children(folder) else {
            // Reading it will say why it cannot be read.
            self.found.origins.extend((depth == 0 && folder.exists()).then_some(origin));
            return;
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
pub(crate) fn children(folder: &Path) -> std::io::Result<Vec<(PathBuf, fs::FileType)>> {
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
