//! `pack.toml`: who a pack is, and what it needs.

mod fields;
mod parse;
mod reader;
mod setting;

use std::collections::BTreeMap;
use std::sync::Arc;

use semver::{Version, VersionReq};

pub use fields::manifest_schema;
pub use parse::parse_version;
pub(crate) use parse::{Parsed, parse};
pub use setting::{Setting, SettingKind, SettingValue};

use crate::{Diagnostic, File, Span};

/// The manifest's path in every pack.
pub const MANIFEST: &str = "pack.toml";
/// The newest pack format that this build reads.
pub const FORMAT: i64 = 1;

/// A pack's manifest. Where it has errors, this holds whatever could be read.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// The pack's identity. Where no id could be read it is a label such as `mod.zip`, which is no valid id.
    pub id: String,
    /// The ids that it had in earlier versions.
    pub formerly: Vec<String>,
    /// 0.0.0 where it could not be read.
    pub version: Version,
    /// The name shown to players; the id where none is given.
    pub name: String,
    /// Empty where none is given.
    pub description: String,
    /// Who made it.
    pub authors: Vec<String>,
    /// The terms on which others may use it.
    pub license: Option<String>,
    /// Where to find out more.
    pub homepage: Option<String>,
    /// The path of an image in the pack, spelt as the file is.
    pub icon: Option<String>,
    /// Where `icon` is written.
    pub icon_span: Span,
    /// The paths, as written, of the scripts that write definitions.
    pub generators: Vec<String>,
    /// Where `generators` is written.
    pub generators_span: Span,
    /// The packs that load before it, by id.
    pub dependencies: Vec<Dependency>,
    /// The packs that it refuses to load beside, by id. None is `optional`.
    pub incompatible: Vec<Dependency>,
    /// Dependencies' assets that it stands in for.
    pub replace: Vec<Replacement>,
    /// What players can tune, by name.
    pub settings: BTreeMap<String, Setting>,
    /// What the spans point into.
    pub(crate) file: Option<Arc<File>>,
}

/// Another pack, as a manifest names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Dependency {
    /// The other pack's id.
    pub id: String,
    /// The versions meant.
    pub range: VersionReq,
    /// Whether the pack loads without it.
    pub optional: bool,
    /// Where it is written.
    pub span: Span,
}

impl Dependency {
    /// Whether `version` is in the range. As in Cargo, except that `*` also takes a pre-release.
    pub fn accepts(&self, version: &Version) -> bool {
        self.range.comparators.is_empty() || self.range.matches(version)
    }
}

/// Whether `version` lies between the bounds of `range`. A pre-release counts as the release that it leads to, except
/// against a bound that is a pre-release of the same.
pub(crate) fn is_within(range: &VersionReq, version: &Version) -> bool {
    let release = Version::new(version.major, version.minor, version.patch);
    range.comparators.iter().all(|bound| {
        let numbers = (bound.major, bound.minor, bound.patch);
        let is_sibling = !bound.pre.is_empty() && numbers == (release.major, Some(release.minor), Some(release.patch));
        bound.matches(if is_sibling { version } else { &release })
    })
}

/// A line of `[replace]`: `"pack:target" = "with"`. Both paths are as written, for [`Pack::find`](crate::Pack::find).
#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    /// The id of the pack whose asset is replaced.
    pub pack: String,
    /// The asset's path in that pack.
    pub target: String,
    /// The file that takes its place.
    pub with: String,
    /// Where `"pack:target"` is written.
    pub target_span: Span,
    /// Where `with` is written.
    pub with_span: Span,
}

impl Manifest {
    /// Stands in for a manifest that could not be read.
    pub(crate) fn unknown(label: &str) -> Self {
        Self {
            id: label.into(),
            formerly: Vec::new(),
            version: Version::new(0, 0, 0),
            name: label.into(),
            description: String::new(),
            authors: Vec::new(),
            license: None,
            homepage: None,
            icon: None,
            icon_span: 0..0,
            generators: Vec::new(),
            generators_span: 0..0,
            dependencies: Vec::new(),
            incompatible: Vec::new(),
            replace: Vec::new(),
            settings: BTreeMap::new(),
            file: None,
        }
    }

    /// Its id, and then its former ids.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.formerly).map(String::as_str)
    }

    /// Whether `id` is its id, or once was.
    pub fn is_called(&self, id: &str) -> bool {
        self.ids().any(|own| own == id)
    }

    /// Its direct dependency on `other`, under any id that `other` has had.
    pub fn dependency_on(&self, other: &Self) -> Option<&Dependency> {
        other.ids().find_map(|id| self.dependency(id))
    }

    /// The direct dependency with this id, required or optional.
    pub fn dependency(&self, id: &str) -> Option<&Dependency> {
        let found = self.dependencies.binary_search_by(|dependency| dependency.id.as_str().cmp(id));
        found.ok().map(|index| &self.dependencies[index])
    }

    /// All that it says. It is empty where it could not be read.
    pub fn text(&self) -> Arc<str> {
        self.file.as_ref().and_then(|file| file.text().ok()).unwrap_or_default()
    }

    /// The line, counted from 1, on which `span` starts.
    pub fn line(&self, span: &Span) -> u32 {
        self.file.as_ref().map_or(1, |file| file.line(span.start))
    }

    /// Blames this pack for `diagnostic`, at `span` of its manifest.
    pub fn blame(&self, diagnostic: Diagnostic, span: &Span) -> Diagnostic {
        match &self.file {
            Some(file) => file.place(diagnostic.in_pack(&self.id), span.clone()),
            None => diagnostic.in_pack(&self.id).in_file(MANIFEST),
        }
    }
}

/// Whether `id` has the form of a pack's id, `[a-z][a-z0-9_]*`.
pub fn is_valid_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_lowercase())
        && id.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == b'_')
}

/// The valid id nearest to what someone typed: `My Mod` gives `my_mod`.
pub fn suggest_id(typed: &str) -> String {
    let lower = typed.to_lowercase();
    let words: Vec<_> = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id = words.join("_");
    if is_valid_id(&id) { id } else { format!("mod_{id}").trim_end_matches('_').into() }
}
