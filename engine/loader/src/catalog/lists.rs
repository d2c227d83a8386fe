//! The sorted ids of each kind and tag, so that a script's `content.list` costs no more than its answer is long.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use starloom_content::{Build, Definition};
use starloom_kinds::{Character, Id, Kind, Prop, ScriptFile, Vehicle, Weapon};

use crate::Catalog;

/// By the kind's whole name.
#[derive(Default)]
pub(super) struct Lists(FxHashMap<Id, OfKind>);

/// Each is made when it is first asked for.
#[derive(Default)]
struct OfKind {
    all: OnceLock<Vec<Id>>,
    by_tag: OnceLock<FxHashMap<String, Vec<Id>>>,
}

impl Lists {
    pub fn new(build: &Build) -> Self {
        Self(build.kinds().map(|kind| (kind.schema().name, OfKind::default())).collect())
    }

    /// The memory of those that have been made.
    pub fn bytes(&self) -> usize {
        let tagged = self.0.values().filter_map(|kind| kind.by_tag.get()).flat_map(FxHashMap::values);
        self.0.values().filter_map(|kind| kind.all.get()).chain(tagged).map(|ids| size_of_val(ids.as_slice())).sum()
    }
}

impl Catalog {
    /// The definitions of a kind that are neither abstract nor hidden, by load order and then id.
    pub fn shown<'a>(&'a self, kind: &str) -> impl Iterator<Item = (Id, &'a Definition)> + use<'a> {
        let all = self.kind(kind).into_iter().flat_map(|kind| kind.definitions());
        all.map(|(id, definition)| (id, &**definition)).filter(|(_, definition)| !definition.is_hidden())
    }

    /// The ids of those, or of the ones with a tag, sorted.
    pub(crate) fn list(&self, kind: &str, tag: Option<&str>) -> &[Id] {
        let Some(lists) = self.kind(kind).and_then(|kind| self.lists.0.get(&kind.schema().name)) else { return &[] };
        match tag {
            None => lists.all.get_or_init(|| sorted(self.shown(kind).map(|(id, _)| id).collect())),
            Some(tag) => lists.by_tag.get_or_init(|| self.by_tag(kind)).get(tag).map_or(&[], Vec::as_slice),
        }
    }

    /// The characters, vehicles, props and weapons that have a script.
    pub(crate) fn scripted(&self) -> &[(&'static str, Id, ScriptFile)] {
        let of_kind = |kind: &'static str| {
            let all = self.kind(kind).into_iter().flat_map(|kind| kind.definitions());
            all.filter_map(move |(id, definition)| Some((kind, id, ScriptFile(definition.text("script")?.into()))))
        };
        let kinds = [Character::NAME, Vehicle::NAME, Prop::NAME, Weapon::NAME];
        self.scripted.get_or_init(|| kinds.into_iter().flat_map(of_kind).collect())
    }

    fn by_tag(&self, kind: &str) -> FxHashMap<String, Vec<Id>> {
        let mut tagged = FxHashMap::<&str, Vec<Id>>::default();
        for (id, definition) in self.shown(kind) {
            definition.tags().for_each(|tag| tagged.entry(tag).or_default().push(id));
        }
        tagged.into_iter().map(|(tag, ids)| (tag.to_owned(), sorted(ids))).collect()
    }
}

/// A definition may have one tag twice.
fn sorted(mut ids: Vec<Id>) -> Vec<Id> {
    ids.sort();
    ids.dedup();
    ids
}
