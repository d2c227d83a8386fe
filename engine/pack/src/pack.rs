//! One version of one pack, as read.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use semver::Version;

use crate::copies::Copies;
use crate::read::CODE_PAGE_HELP;
use crate::{Code, Diagnostic, File, Hash, Manifest, NameIndex, is_valid_id, path};

/// Where a pack was found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The zip or folder. For a built-in zip it is only a name.
    pub path: PathBuf,
    /// The folder inside `path` that holds the manifest; empty where there is no wrapper.
    pub inner: String,
    /// Whether `path` is a zip.
    pub zipped: bool,
    /// How it came to be loaded.
    pub role: Role,
}

/// How a pack came to be loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// It ships with the program.
    BuiltIn,
    /// It is in the mods folder.
    Mod,
    /// It was asked for by path, as in `check PATH`. It is enabled, and wins over other copies of its id.
    Named,
}

impl Origin {
    /// The folder in which the pack can be edited, unless it is a zip.
    pub fn folder(&self) -> Option<PathBuf> {
        (!self.zipped).then(|| self.path.join(&self.inner).components().collect())
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.folder().as_ref().unwrap_or(&self.path).display().fmt(out)
    }
}

/// An immutable pack: its manifest and its files, with wrappers and litter gone and text in one encoding.
///
/// A broken pack is a `Pack` too. Its [`diagnostics`](Self::diagnostics) say what is wrong, and it holds whatever could
/// be read, so that later checks can add their errors to the same report.
#[derive(Debug)]
pub struct Pack {
    pub(crate) manifest: Manifest,
    pub(crate) origin: Origin,
    pub(crate) hash: Hash,
    pub(crate) revision: Hash,
    /// Whether its files in `tests/` count as the game's.
    pub(crate) uses_tests: bool,
    /// Sorted by path.
    pub(crate) files: Vec<Arc<File>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) readable: bool,
    pub(crate) indexes: Indexes,
}

/// Each is made from the files when it is first needed.
#[derive(Debug, Default)]
pub(crate) struct Indexes {
    by_lowercase: OnceLock<FxHashMap<String, usize>>,
    /// By the name without its folder, in lower case.
    by_name: OnceLock<FxHashMap<String, usize>>,
    paths: OnceLock<NameIndex>,
    copies: OnceLock<Copies>,
}

/// Each pack's place in `packs`, by its id and its former ids. A current id wins over a former one, and of two packs
/// with one former id, the first in the alphabet.
pub fn index_by_id<'a>(packs: impl IntoIterator<Item = &'a Arc<Pack>>) -> FxHashMap<&'a str, usize> {
    let packs: Vec<_> = packs.into_iter().zip(0..).collect();
    let mut index: FxHashMap<_, _> = packs.iter().map(|&(pack, place)| (pack.id(), place)).collect();
    let mut renamed: Vec<_> = packs.into_iter().filter(|(pack, _)| !pack.manifest.formerly.is_empty()).collect();
    renamed.sort_by_key(|&(pack, _)| pack.id());
    for (pack, place) in renamed {
        for id in &pack.manifest.formerly {
            index.entry(id).or_insert(place);
        }
    }
    index
}

/// The file that a reference means.
#[derive(Clone, Debug)]
pub struct Found<'a> {
    /// The file.
    pub file: &'a Arc<File>,
    /// The reference has other capitals than the file.
    pub case_differs: bool,
    /// The reference has backslashes.
    pub slash_differs: bool,
}

impl Found<'_> {
    /// The warning due to the author of `reference`, if any, yet to be placed. Unicode form earns none.
    pub fn warning(&self, reference: &str) -> Option<Diagnostic> {
        let how = match (self.case_differs, self.slash_differs) {
            (false, false) => return None,
            (true, false) => "letter case",
            (false, true) => "slash direction",
            (true, true) => "letter case and slash direction",
        };
        let message = format!("`{reference}` differs from the file's name in {how}");
        Some(Diagnostic::warning(Code::FileSpelling, message).with_help(format!("write `{}`", self.file.path())))
    }
}

/// Why a reference means no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotFound {
    /// It is absolute, or climbs out of the pack.
    Outside,
    /// The pack has no such file.
    Missing,
}

impl Pack {
    /// Makes a mod from `(path, contents)` pairs, by the rules that apply to a folder.
    pub fn from_files<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Arc<Self> {
        crate::read::from_memory(
            files.into_iter().map(|(path, bytes)| (path.as_ref().into(), bytes.as_ref().into())).collect(),
        )
    }

    /// Its id; see [`Manifest::id`].
    pub fn id(&self) -> &str {
        &self.manifest.id
    }

    /// Its version.
    pub fn version(&self) -> &Version {
        &self.manifest.version
    }

    /// Its manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Where it was found.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Whether it ships with the program.
    pub fn is_built_in(&self) -> bool {
        self.origin.role == Role::BuiltIn
    }

    /// Covers the path and contents of each of its [`game_files`](Self::game_files). Packs with one hash play alike.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// Covers every file, and any errors met in reading them, and so changes with every edit.
    pub fn revision(&self) -> Hash {
        self.revision
    }

    /// Whether a mod list or a save that has `hash` means this pack. Those of release 0.1 have its revision.
    pub fn has_hash(&self, hash: Hash) -> bool {
        hash == self.hash || hash == self.revision
    }

    /// The problems with its manifest and files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether one of [`diagnostics`](Self::diagnostics) fails it.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// False where there is nothing worth checking further: a damaged zip, a broken limit, no id, a newer format.
    pub fn is_readable(&self) -> bool {
        self.readable
    }

    /// Whether its id is known.
    pub fn is_identified(&self) -> bool {
        is_valid_id(self.id())
    }

    /// Every file, sorted by path.
    pub fn files(&self) -> &[Arc<File>] {
        &self.files
    }

    /// The files at any depth under a top folder such as `"content"`, in whatever case it is spelt, sorted by path.
    /// A copy that some tool left beside its original is not among them.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a Arc<File>> {
        self.files.iter().filter(move |file| path::is_under(file.path(), folder) && !self.copies().has(file))
    }

    /// A warning for each copy that [`files_in`](Self::files_in) leaves out, and for each file that may be one.
    pub fn copy_warnings(&self) -> &[Diagnostic] {
        &self.copies().warnings
    }

    /// The same pack, with other ids under `formerly`.
    pub(crate) fn with_former_ids(&self, formerly: Vec<String>) -> Arc<Self> {
        Arc::new(Self {
            manifest: Manifest { formerly, ..self.manifest.clone() },
            origin: self.origin.clone(),
            files: self.files.clone(),
            diagnostics: self.diagnostics.clone(),
            indexes: Indexes::default(),
            ..*self
        })
    }

    fn copies(&self) -> &Copies {
        self.indexes.copies.get_or_init(|| Copies::of(self))
    }

    /// The place of the first file with each `key`, in lower case.
    fn index_by(&self, key: fn(&str) -> &str) -> FxHashMap<String, usize> {
        self.files.iter().enumerate().rev().map(|(index, file)| (key(file.path()).to_lowercase(), index)).collect()
    }

    /// The file with exactly this path.
    pub fn file(&self, path: &str) -> Option<&Arc<File>> {
        self.files.binary_search_by(|file| file.path().cmp(path)).ok().map(|index| &self.files[index])
    }

    /// The file that a path from the pack's root means, as people write it: in any case, slash or Unicode form, with
    /// `.` and `..`.
    pub fn find(&self, reference: &str) -> Result<Found<'_>, NotFound> {
        let path = path::normalize(reference).ok_or(NotFound::Outside)?;
        let slash_differs = reference.contains('\\');
        if let Some(file) = self.file(&path) {
            return Ok(Found { file, case_differs: false, slash_differs });
        }
        let index = self.indexes.by_lowercase.get_or_init(|| self.index_by(|path| path));
        let index = index.get(&path.to_lowercase()).ok_or(NotFound::Missing)?;
        Ok(Found { file: &self.files[*index], case_differs: true, slash_differs })
    }

    /// Like [`find`](Self::find), for a reference that starts from the folder of the file `from`.
    pub fn find_beside(&self, from: &str, reference: &str) -> Result<Found<'_>, NotFound> {
        if path::is_absolute(reference) {
            return Err(NotFound::Outside);
        }
        self.find(&format!("{}{reference}", path::folder(from)))
    }

    /// The error for a `reference` that [`find`](Self::find) refused, with the nearest file, yet to be placed.
    pub fn not_found(&self, reference: &str, why: NotFound) -> Diagnostic {
        if why == NotFound::Outside {
            return Diagnostic::error(Code::OutsidePack, format!("`{reference}` is outside the pack"))
                .with_help("copy the file into the pack, and write its path from the folder that holds pack.toml");
        }
        let error = Diagnostic::error(Code::MissingFile, format!("`{}` has no file `{reference}`", self.id()));
        if !reference.is_ascii() && self.diagnostics.iter().any(|problem| problem.code == Code::FileNameEncoding) {
            let message = format!("{}, since its file names are in an old code page and not UTF-8", error.message);
            return Diagnostic { message, ..error }.with_help(CODE_PAGE_HELP);
        }
        let by_name = self.indexes.by_name.get_or_init(|| self.index_by(path::file_name));
        let moved = by_name.get(&path::file_name(reference).to_lowercase()).map(|&index| self.files[index].path());
        let paths = || self.indexes.paths.get_or_init(|| NameIndex::new(self.files.iter().map(|file| file.path())));
        match moved.or_else(|| paths().nearest(reference)) {
            Some(meant) => error.with_help(format!("did you mean `{meant}`?")),
            None => error,
        }
    }
}
