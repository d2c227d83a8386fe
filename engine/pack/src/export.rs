//! Which of a folder's files go into its zip.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::path::{self, Class};
use crate::syntax::{Item, Table};
use crate::{AssetClass, AssetFormat, File, MANIFEST, Pack, parse_toml, parse_version, read};

/// A pack as it is handed to others.
#[derive(Clone, Debug)]
pub struct Export {
    /// The pack, with only the files that go along.
    pub pack: Arc<Pack>,
    /// Those of its files that the game does not read, such as a README.
    pub other_files: Vec<String>,
    /// The files that were left out because Git ignores them.
    pub ignored: Vec<String>,
    /// The files that Git ignores, but that go along because the game reads them.
    pub ignored_but_read: Vec<String>,
}

impl Export {
    /// Leaves out what Git ignores and the game does not read, the pack's earlier zips, and the file `output`.
    pub fn of(pack: &Arc<Pack>, output: Option<&Path>) -> Self {
        let mut export =
            Self { pack: pack.clone(), other_files: Vec::new(), ignored: Vec::new(), ignored_but_read: Vec::new() };
        let folder = pack.origin().folder().and_then(|folder| folder.canonicalize().ok());
        let inside = |file: &Path| path::from_disk(file.canonicalize().ok()?.strip_prefix(folder.as_ref()?).ok()?);
        let (read, visible, output) = (read_by_game(pack), folder.as_deref().map(not_ignored), output.and_then(inside));
        // A link goes by the file that it leads to, since that is what the zip would hold.
        let is_ignored = |path: &str| match (&folder, &visible) {
            (Some(folder), Some(visible)) => {
                let target = inside(&folder.join(path));
                !visible.contains(target.as_deref().unwrap_or(path))
                    || (folder.join(path).is_symlink() && !visible.contains(path))
            }
            _ => false,
        };
        let mut left_out = BTreeSet::new();
        for path in pack.files().iter().map(|file| file.path()) {
            match (read.contains(path), is_ignored(path)) {
                (true, true) => export.ignored_but_read.push(path.into()),
                (true, false) => {}
                _ if is_earlier_zip(pack, path) || output.as_deref() == Some(path) => _ = left_out.insert(path),
                (false, true) => {
                    export.ignored.push(path.into());
                    left_out.insert(path);
                }
                (false, false) => export.other_files.push(path.into()),
            }
        }
        if !left_out.is_empty() {
            export.pack = read::retaining(pack, |path| !left_out.contains(path));
        }
        export
    }
}

fn is_earlier_zip(pack: &Pack, path: &str) -> bool {
    let Some((id, version)) = path.strip_suffix(".zip").and_then(|stem| stem.split_once('-')) else { return false };
    pack.manifest().is_called(id) && parse_version(version).is_some()
}

/// The paths in `folder` that are neither hidden nor ignored by Git.
fn not_ignored(folder: &Path) -> BTreeSet<String> {
    // Inside a repository, a `.gitignore` above its root does not count. Outside one, each does.
    let is_in_repository = folder.ancestors().any(|folder| folder.join(".git").exists());
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.ignore(false)
        .require_git(is_in_repository)
        .filter_entry(|entry| !path::is_litter(&entry.file_name().to_string_lossy()));
    walk.build().flatten().filter_map(|entry| path::from_disk(entry.path().strip_prefix(folder).ok()?)).collect()
}

/// The files that the game reads for where they lie, and those that they name in turn.
fn read_by_game(pack: &Pack) -> BTreeSet<&str> {
    let mut pending: Vec<_> = pack.files().iter().filter(|file| is_read_in_place(file)).collect();
    let mut read: BTreeSet<_> = pending.iter().map(|file| file.path()).collect();
    while read.len() < pack.files().len()
        && let Some(file) = pending.pop()
    {
        pending.extend(named_by(pack, file).into_iter().filter(|named| read.insert(named.path())));
    }
    read
}

fn is_read_in_place(file: &File) -> bool {
    let is_in = |folder| path::is_under(file.path(), folder);
    file.path() == MANIFEST
        || (is_in("content") && file.has_extension("toml"))
        || ((is_in("scripts") || is_in("tests")) && file.is_lua())
        || (is_in("locale") && (file.has_extension("ftl") || file.named_format() == AssetFormat::Font))
        || (is_in("assets") && is_asset(file.path()))
}

fn is_asset(path: &str) -> bool {
    matches!(Class::of(path), Class::Asset | Class::TextAsset)
}

/// A script can make up a path as it runs, so this goes by the strings that a file holds.
fn named_by<'a>(pack: &'a Pack, file: &File) -> Vec<&'a Arc<File>> {
    let from_root = |reference: &str| {
        let own = reference.split_once(':').filter(|(id, _)| pack.manifest().is_called(id));
        Some(pack.find(own.map_or(reference, |(_, path)| path)).ok()?.file)
    };
    let beside = |reference: &str| Some(pack.find_beside(file.path(), reference).ok()?.file);
    let mut named = Vec::new();
    if file.has_extension("toml") {
        let text = file.text().unwrap_or_default();
        for_each_string(&parse_toml(&text).0, &mut |string| named.extend(from_root(string)));
    } else if file.is_lua() {
        let text = file.text().unwrap_or_default();
        for string in text.split('"').chain(text.split('\'')).filter(|string| !string.contains('\n')) {
            let module = string.strip_prefix("@self/").unwrap_or(string);
            let modules = ["", ".lua", ".luau", "/init.lua", "/init.luau"].map(|end| beside(&format!("{module}{end}")));
            named.extend(modules.into_iter().flatten().filter(|file| file.is_lua()));
            named.extend(from_root(string).filter(|file| pack.is_game_file(file)));
        }
    } else if AssetClass::Model.fits_name(file.path()) {
        let bytes = file.bytes().unwrap_or_default();
        let strings = || bytes.split(|&byte| byte == b'"');
        for (_, uri) in strings().zip(strings().skip(2)).filter(|(key, _)| key == b"uri") {
            named.extend(beside(&percent_decode_str(&String::from_utf8_lossy(uri)).decode_utf8_lossy()));
        }
    }
    named
}

fn for_each_string(table: &Table, visit: &mut impl FnMut(&str)) {
    let mut pending: Vec<&Item> = table.iter().map(|(_, item)| item).collect();
    while let Some(value) = pending.pop().map(Item::get_ref) {
        value.as_str().into_iter().for_each(&mut *visit);
        pending.extend(value.as_list().into_iter().flatten());
        pending.extend(value.as_table().into_iter().flat_map(Table::iter).map(|(_, item)| item));
    }
}
