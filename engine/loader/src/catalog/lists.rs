//! The sorted ids of each kind and tag, so that a script's `content.list` costs no more than its answer is long.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use starloom_content::{Build, Definition};
use starloom_kinds::{Character, Id, Kind, Prop, ScriptFile, Vehicle, Weapon};

use crate::Catalog;

/// By the kind's whole name.
#[derive(Default)]
pub(super) struct Lists(FxHashMap<Id, IdLists>);

/// Those of one kind. Each is made when it is first asked for.
#[derive(Default)]
pub(crate) struct IdLists {
    all: OnceLock<Vec<Id>>,
    by_tag: OnceLock<FxHashMap<String, Vec<Id>>>,
}

impl Lists {
    pub fn new(build: &Build) -> Self {
        Self(build.kinds().map(|kind| (kind.schema().name, IdLists::default())).collect())
    }

    /// The memory of those that have been made.
    pub fn bytes(&self) -> usize {
        let tagged = self.0.values().filter_map(|kind| kind.by_tag.get()).flat_map(FxHashMap::values);
        self.0.values().filter_map(|kind| kind.all.get()).chain(tagged).map(|ids| size_of_val(ids.as_slice())).sum()
    }
}

impl IdLists {
    /// The ids of `definitions`, or of the ones with a tag, sorted.
    pub fn get<'d, I: Iterator<Item = (Id, &'d Definition)>>(
        &self,
        tag: Option<&str>,
        definitions: impl Fn() -> I,
    ) -> &[Id] {
        let by_tag = || {
            let mut tagged = FxHashMap::<&str, Vec<Id>>::default();
            definitions().for_each(|(id, it)| it.tags().for_each(|tag| tagged.entry(tag).or_default().push(id)));
            tagged.into_iter().map(|(tag, ids)| (tag.to_owned(), sorted(ids))).collect()
        };
        match tag {
            None => self.all.get_or_init(|| sorted(definitions().map(|(id, _)| id).collect())),
            Some(tag) => self.by_tag.get_or_init(by_tag).get(tag).map_or(&[], Vec::as_slice),
        }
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
        lists.get(tag, || self.shown(kind))
    }

    /// The characters, vehicles, props and weapons that have a script.
    pub(crate) fn scripted(&self) -> &[(&'static str, Id, ScriptFile)] {
        &self.scripted
    }
}

/// For [`Catalog::scripted`]. It goes through a kind only if an edit may have changed that kind's part of the list.
pub(super) fn find_scripted(build: &Build, earlier: Option<&Catalog>) -> Vec<(&'static str, Id, ScriptFile)> {
    let field = Id::from("script");
    let mut scripted = Vec::new();
    for name in [Character::NAME, Vehicle::NAME, Prop::NAME, Weapon::NAME] {
        let Some(kind) = build.kind(name).filter(|kind| kind.may_name_scripts()) else { continue };
        let is_same = |old| {
            let edited = kind.edited_since(old);
            edited.is_some_and(|mut all| all.all(|(_, now, was)| now.text_at(field) == was.text_at(field)))
        };
        match earlier.filter(|earlier| earlier.kind(name).is_some_and(is_same)) {
            Some(earlier) => scripted.extend(earlier.scripted.iter().filter(|entry| entry.0 == name)),
            None => scripted.extend(
                kind.definitions().filter_map(|(id, it)| Some((name, id, ScriptFile(it.text_at(field)?.into())))),
            ),
        }
    }
    scripted
}

/// A definition may have one tag twice.
fn sorted(mut ids: Vec<Id>) -> Vec<Id> {
    ids.sort();
    ids.dedup();
    ids
}
