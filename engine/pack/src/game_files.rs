//! Which of a pack's files the game reads. Only those are in its hash and its replays.

use std::sync::Arc;

use crate::path::{self, Class};
use crate::{File, MANIFEST, Pack};

/// What the names of files for people have in them.
const NOTES: [&str; 9] = ["readme", "licen", "copying", "credits", "notes", "todo", "changelog", "authors", "ofl"];
/// Documents, and the projects from which assets are exported.
const NEVER_READ: &[&str] = &["md", "pdf", "rtf", "html", "blend", "psd", "xcf", "kra", "aseprite", "aup3"];
/// What a generator can read outside `data/` and `assets/`.
const DATA: &[&str] = &["json", "csv", "tsv", "txt", "xml", "yaml", "yml", "ini", "dat", "toml"];

impl File {
    /// Whether its name is like `README` or `LICENSE-MIT.txt`.
    pub fn is_note(&self) -> bool {
        let name = path::file_name(self.path()).to_lowercase();
        NOTES.iter().any(|note| name.contains(note))
    }
}

impl Pack {
    /// The files that the game may read, sorted by path: no tests, notes or Blender scenes.
    pub fn game_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.files.iter().filter(|file| self.is_game_file(file))
    }

    /// Whether one of its files is among the [`game_files`](Self::game_files).
    pub fn is_game_file(&self, file: &File) -> bool {
        let (path, has_generators) = (file.path(), !self.manifest.generators.is_empty());
        if path::is_under(path, "tests") {
            return self.uses_tests;
        }
        if has_generators && path::is_under(path, "data") {
            return true;
        }
        let is_data = has_generators && path::has_extension(path, DATA);
        match Class::of(path) {
            Class::Source if file.has_extension("toml") => {
                path == MANIFEST || path::is_under(path, "content") || is_data
            }
            Class::Other if path::has_extension(path, NEVER_READ) => false,
            Class::Other if path::has_extension(path, &["", "txt"]) && file.is_note() => false,
            Class::Other => path::is_under(path, "assets") || is_data,
            _ => true,
        }
    }
}

/// Whether the rest of a pack may name a file in `tests/`, as a mode that exists only to be tested does.
pub(crate) fn uses_tests(files: &[Arc<File>]) -> bool {
    let is_test = |file: &&Arc<File>| path::is_under(file.path(), "tests");
    let mut sources = files.iter().filter(|file| file.is_source() && !is_test(file));
    files.iter().any(|file| is_test(&file)) && sources.any(|file| file.text().is_ok_and(|text| text.contains("tests/")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hash, ModList, Profile};

    fn pack(manifest: &str, more: &[(&str, &str)]) -> Arc<Pack> {
        let manifest = format!("format = 1\nid = 'm'\nversion = '1'\n{manifest}");
        Pack::from_files([(MANIFEST, &*manifest), ("content/a.toml", "")].iter().chain(more).copied())
    }

    #[test]
    fn the_hash_covers_only_what_the_game_reads() {
        let counts = |manifest, path| pack(manifest, &[(path, "x")]).hash() != pack(manifest, &[]).hash();
        let generators = "generators = ['make.lua']";
        for path in ["README.md", "LICENSE", "tests/a.lua", "selene.toml", "assets/a.blend", "assets/credits.txt"] {
            assert!(!counts("", path), "{path}");
        }
        for path in ["content/b.toml", "a.lua", "icon.png", "assets/license_plate.png", "assets/a.raw", "locale/de.ftl"]
        {
            assert!(counts("", path), "{path}");
        }
        for path in ["stars.json", "data/notes.txt", "data/stars"] {
            assert!(!counts("", path) && counts(generators, path), "{path}");
        }
        assert!(!counts(generators, "README.txt") && counts("icon = 'tests/a.png'", "tests/a.png"));
    }

    #[test]
    fn a_list_with_a_hash_of_every_file_still_matches() {
        let packs = [pack("", &[("README.md", "Hello")])];
        let parts = packs[0].files().iter().flat_map(|file| [file.path().as_bytes().to_vec(), file.hash().0.to_vec()]);
        let differences = |hash: Hash| {
            let list = toml::to_string(&ModList::of(&packs, &Profile::default())).unwrap();
            let list: ModList = toml::from_str(&list.replace(&packs[0].hash().to_string(), &hash.to_string())).unwrap();
            list.to_profile(&packs).1.len()
        };
        assert_eq!([Hash::of_parts(parts), packs[0].hash(), Hash::default()].map(differences), [0, 0, 1]);
    }
}
