//! What a generator read, and whether that has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use starloom_content::{Build, Definition, KindView};
use starloom_kinds::Id;
use starloom_pack::{File, Hash, Pack};

#[derive(Default)]
pub(super) struct Reads {
    /// The generator's own pack.
    pub pack: Id,
    /// The packs, present or not, in which it looked for scripts.
    pub script_packs: BTreeSet<String>,
    pub scripts: FxHashSet<Hash>,
    /// The paths that it asked for as data, as it wrote them.
    pub data_paths: BTreeSet<String>,
    pub has_read_versions: bool,
    /// Each name that it used for a kind, and the whole name that that meant.
    pub kind_names: BTreeMap<String, Option<Id>>,
    pub kinds: FxHashMap<Id, KindReads>,
}

#[derive(Default)]
pub(super) struct KindReads {
    pub has_listed_all: bool,
    pub listed_tags: FxHashSet<String>,
    /// Under their former ids too, where it used those.
    pub ids: FxHashSet<Id>,
    /// Whether it asked for an id that no definition had.
    pub has_missed: bool,
    /// Once it has asked for any, all of [`KindView::former_ids`].
    pub former_ids: Option<Vec<(Id, Id)>>,
}

/// The kind that a generator of `pack` means by `name`: as in its TOML, or else any other pack's.
pub(super) fn kind_for<'a>(view: &'a Build, pack: &str, name: &str) -> Option<KindView<'a>> {
    view.kind_in(pack, name).or_else(|| view.kind(name))
}

impl Reads {
    pub fn data_files<'a>(&'a self, pack: &'a Pack) -> impl Iterator<Item = &'a Arc<File>> {
        self.data_paths
            .iter()
            .filter_map(|path| Some(pack.find(path).ok()?.file))
            .filter(|file| pack.is_game_file(file))
    }

    /// Whether a run that read this of `old` would read the same of `new`.
    pub fn are_same(&self, old: &Build, new: &Build) -> bool {
        self.compare(old, new, KindReads::are_same)
    }

    /// Whether no edit between two builds is to anything of a sort that it read, so that its view need not be built.
    pub fn are_untouched(&self, old: &Build, new: &Build) -> bool {
        self.compare(old, new, |_, old, new| new.is_written_as(old))
    }

    fn compare(&self, old: &Build, new: &Build, is_same: impl Fn(&KindReads, KindView, KindView) -> bool) -> bool {
        let (Some(before), Some(now)) = (old.index_of(&self.pack), new.index_of(&self.pack)) else { return false };
        let (before, now) = (&old.inputs()[before], &new.inputs()[now]);
        let data =
            |pack: &Pack| Vec::from_iter(self.data_files(pack).map(|file| (file.path().to_owned(), file.hash())));
        let means = |name: &str| kind_for(new, &self.pack, name).map(|kind| kind.schema().name);
        before.settings == now.settings
            && before.pack.manifest().generators.len() == now.pack.manifest().generators.len()
            && data(&before.pack) == data(&now.pack)
            && self.script_packs.iter().all(|id| self.scripts_in(old, id) == self.scripts_in(new, id))
            && (!self.has_read_versions || versions(old) == versions(new))
            && self.kind_names.iter().all(|(name, meant)| means(name) == *meant)
            && self
                .kinds
                .iter()
                .all(|(kind, reads)| old.kind(kind).zip(new.kind(kind)).is_some_and(|(a, b)| is_same(reads, a, b)))
    }

    /// All that `require` can learn of a pack: whom it may name, its scripts' names, and the ones that were run.
    fn scripts_in<'a>(&self, view: &'a Build, id: &str) -> Option<(u64, Vec<(&'a str, Option<Hash>)>)> {
        let pack = view.index_of(id)?;
        let scripts = view.inputs()[pack].pack.files().iter().filter(|file| file.is_lua());
        Some((
            view.visibility_key(pack),
            scripts.map(|file| (file.path(), self.scripts.get(&file.hash()).copied())).collect(),
        ))
    }
}

pub(super) fn versions(view: &Build) -> BTreeMap<&str, &starloom_pack::Version> {
    view.inputs().iter().map(|input| (input.pack.id(), input.pack.version())).collect()
}

impl KindReads {
    fn are_same(&self, old: KindView, new: KindView) -> bool {
        let has_got_any = self.has_missed || !self.ids.is_empty();
        if has_got_any && old.schema().fingerprint != new.schema().fingerprint {
            return false;
        }
        let is_same = |id| self.is_same(id, old.finished(id), new.finished(id));
        match new.maybe_changed_in(old) {
            Some(mut changed) => changed.all(is_same),
            None => {
                let listed = old.definitions().chain(new.definitions()).map(|(id, _)| id);
                !self.has_missed
                    && self.former_ids.as_ref().is_none_or(|read| *read == new.former_ids())
                    && self.ids.iter().copied().chain(listed).all(is_same)
            }
        }
    }

    fn is_same(&self, id: Id, old: Option<(Id, &Arc<Definition>)>, new: Option<(Id, &Arc<Definition>)>) -> bool {
        if let Some(((old_id, old), (new_id, new))) = old.zip(new)
            && old_id == new_id
            && (Arc::ptr_eq(old, new) || old.has_same_value(new))
        {
            return true;
        }
        let lists = |found: Option<(Id, &Arc<Definition>)>| {
            let shown = found.filter(|(current, definition)| *current == id && !definition.is_hidden());
            let tags = shown.into_iter().flat_map(|(_, it)| it.tags()).filter(|tag| self.listed_tags.contains(*tag));
            (self.has_listed_all && shown.is_some(), tags.map(str::to_owned).collect::<BTreeSet<_>>())
        };
        (old.is_none() && new.is_none()) || (!self.ids.contains(&id) && lists(old) == lists(new))
    }
}
