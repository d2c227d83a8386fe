//! Words the error for a missing id. A build may have thousands, so none searches all the ids or all the files.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use starloom_pack::{Code, Diagnostic, NameIndex, listed};
use ustr::Ustr;

use super::CompileContext;
use crate::names::Name;

/// Indexes that are made at the first mistake that needs them.
pub(crate) struct Hints {
    /// For each kind, the definitions by their id without its pack.
    by_name: Vec<OnceLock<FxHashMap<&'static str, Vec<Name>>>>,
    packs: Vec<OnceLock<PackHints>>,
}

struct PackHints {
    /// Its documents that have a syntax error.
    partial: Vec<usize>,
    has_damaged_file: bool,
    /// For each kind, its definitions: to search, and as a list in words.
    kinds: Vec<OnceLock<(NameIndex, String)>>,
}

impl Hints {
    pub fn new(kinds: usize, packs: usize) -> Self {
        Self { by_name: blanks(kinds), packs: blanks(packs) }
    }
}

fn blanks<T>(count: usize) -> Vec<OnceLock<T>> {
    std::iter::repeat_with(OnceLock::new).take(count).collect()
}

fn without_pack(name: &Name) -> &'static str {
    name.id.as_str().rsplit(':').next().unwrap_or_default()
}

impl<'a> CompileContext<'a> {
    fn pack_hints(self, pack: usize) -> &'a PackHints {
        self.hints.packs[pack].get_or_init(|| {
            let until =
                |end| self.documents.partition_point(|(pack, document)| *pack < end && !document.source.is_lua());
            PackHints {
                partial: (until(pack)..until(pack + 1)).filter(|&index| self.documents[index].1.is_partial).collect(),
                has_damaged_file: self.scopes.inputs[pack].pack.files_in("content").any(|file| file.is_damaged()),
                kinds: blanks(self.names.kinds.len()),
            }
        })
    }

    /// Whether a syntax error, or a file that could not be read, may be why `pack` seems to have no `name`.
    pub(super) fn may_hide(self, pack: usize, name: &str) -> bool {
        let hints = self.pack_hints(pack);
        hints.has_damaged_file || hints.partial.iter().any(|&index| self.documents[index].1.may_hide(name))
    }

    /// The error for `pack`, which asks the pack `owner` for a `name` that it lacks.
    pub(super) fn missing_definition(self, pack: usize, kind: usize, owner: usize, name: &str) -> Diagnostic {
        let (names, owner_id) = (&self.names.kinds[kind], self.scopes.ids[owner]);
        let by_name = self.hints.by_name[kind].get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            names.all.iter().for_each(|name| by_name.entry(without_pack(name)).or_default().push(*name));
            by_name
        });
        let namesakes = by_name.get(name).map_or(&[][..], Vec::as_slice);
        let (own, own_in_words) = self.pack_hints(owner).kinds[kind].get_or_init(|| {
            let own = || names.of_pack(owner).map(without_pack);
            (NameIndex::new(own()), listed(own()))
        });
        let id = format!("{owner_id}:{name}");
        let other_kind =
            || Ustr::from_existing(&id).and_then(|id| self.names.kinds.iter().find(|kind| kind.get(id).is_some()));
        let help = if let Some(found) = namesakes.iter().find(|found| self.scopes.sees(pack, found.pack as usize)) {
            format!("did you mean `{}`? An id with no pack means the pack that writes it", found.id)
        } else if let Some(near) = own.nearest(name) {
            let prefix = if owner == pack { String::new() } else { format!("{owner_id}:") };
            format!("did you mean `{prefix}{near}`?")
        } else if let Some(kind) = other_kind() {
            format!("that id is of the kind `{}`", kind.name)
        } else if let Some(found) = namesakes.first() {
            format!("to use `{}`, write it so, and add its pack under [dependencies] in pack.toml", found.id)
        } else {
            format!("of this kind, `{owner_id}` has {own_in_words}")
        };
        Diagnostic::error(Code::MissingReference, format!("there is no {} `{id}`", names.name)).with_help(help)
    }
}
