//! All loaded content, as one immutable value.

mod actions;
mod assets;
mod changes;
mod collision;
pub(crate) mod definition;
mod galaxy;
mod lists;
mod memory;
mod scripting;
mod translations;

use std::sync::Arc;

use serde_json::Value as Json;
use starloom_content::{Build, Conflict, Definition, Input, KindView};
use starloom_kinds::{Choice, Id, Kind, ScriptFile};
use starloom_pack::{File, Hash, MANIFEST};

pub use actions::DeclaredAction;
pub use assets::Asset;
pub(crate) use lists::IdLists;
pub(crate) use scripting::settings_json;

use self::actions::AskedKeys;
use self::collision::CollisionModels;
use self::lists::Lists;
use self::translations::TextCache;
use crate::Messages;
use crate::pass::{Assets, Files};

/// Every definition, asset, script and translation of the packs that loaded. A reload makes a new one, in which a
/// definition that has not changed has the same `Arc` as before.
///
/// A `kind` is a name such as `weapon`. A declared kind is `recipe`, or `pack:recipe` where two packs share the name.
/// Every id given, of a pack, a kind or a definition, may be one that it lists under `formerly`.
#[derive(Default)]
pub struct Catalog {
    pub(crate) build: Build,
    pub(crate) files: Files,
    pub(crate) assets: Assets,
    pub(crate) messages: Messages,
    /// The files that generators read, each with the place of its pack.
    pub(crate) data_files: Vec<(usize, Arc<File>)>,
    text_cache: TextCache,
    asked_keys: AskedKeys,
    lists: Lists,
    collision_models: CollisionModels,
    scripted: Vec<(&'static str, Id, ScriptFile)>,
    conflicts: Arc<[Conflict]>,
    hash: Hash,
    scripts_key: u64,
    assets_key: u64,
}

/// A pack that runs.
pub type LoadedPack = Arc<Input>;

impl Catalog {
    pub(crate) fn new(
        build: Build,
        mut files: Files,
        assets: Assets,
        messages: Messages,
        mut conflicts: Vec<Conflict>,
        earlier: Option<&Self>,
    ) -> Self {
        let part =
            |loaded: &LoadedPack| [loaded.pack.hash().as_ref(), format!("{:?}", loaded.settings).as_bytes()].concat();
        let hash = Hash::of_parts(build.inputs().iter().map(part));
        if let Some(earlier) = earlier {
            files.share_with(&earlier.files);
        }
        conflicts.extend_from_slice(&assets.replacements.conflicts);
        let same = earlier.map(|earlier| earlier.conflicts.clone()).filter(|earlier| **earlier == *conflicts);
        let conflicts = same.unwrap_or_else(|| conflicts.into());
        let catalog = Self {
            scripts_key: changes::files_key(&build, File::is_lua),
            assets_key: changes::files_key(&build, |file| {
                file.path() == MANIFEST || !(file.is_lua() || file.has_extension("toml"))
            }),
            lists: Lists::new(&build),
            scripted: lists::find_scripted(&build, earlier),
            build,
            files,
            assets,
            messages,
            data_files: Vec::new(),
            text_cache: Default::default(),
            asked_keys: Default::default(),
            collision_models: Default::default(),
            conflicts,
            hash,
        };
        earlier.into_iter().for_each(|earlier| catalog.decode_edits(earlier));
        catalog
    }

    /// Covers the packs' order, settings and the files that the game reads. Catalogs with one hash play alike.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// Whether it has the same packs as `other`, down to their notes and tests.
    pub fn has_same_files(&self, other: &Self) -> bool {
        let revision = |loaded: &LoadedPack| loaded.pack.revision();
        self.hash == other.hash && self.packs().iter().map(revision).eq(other.packs().iter().map(revision))
    }

    /// The packs, in load order.
    pub fn packs(&self) -> &[LoadedPack] {
        self.build.inputs()
    }

    /// A loaded pack, by its id or a former one.
    pub fn pack(&self, id: &str) -> Option<&LoadedPack> {
        self.build.index_of(id).map(|index| &self.packs()[index])
    }

    /// A definition that is not abstract. The first call for each decodes it.
    pub fn get<K: Kind>(&self, id: Id) -> Option<&Arc<K>> {
        let kind = self.kind(K::NAME)?;
        kind.get(id)?.1.decoded(kind.schema())
    }

    /// Every definition of a kind that is not abstract, by load order and then id. It decodes each, so a long menu is
    /// quicker from [`ids`](Self::ids) and [`name`](Self::name).
    pub fn all<K: Kind>(&self) -> impl Iterator<Item = (Id, &Arc<K>)> {
        let kind = self.kind(K::NAME).into_iter();
        kind.flat_map(|kind| {
            kind.definitions().filter_map(move |(id, definition)| Some((id, definition.decoded(kind.schema())?)))
        })
    }

    /// The names of the kinds: the engine's, and then the declared ones.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.build.kinds().map(KindView::label)
    }

    /// A kind's schema and definitions.
    pub fn kind(&self, kind: &str) -> Option<KindView<'_>> {
        self.build.kind(kind)
    }

    /// Every kind that a name could mean. There are several where packs declare kinds of one name.
    pub fn kinds_called<'a>(&'a self, name: &'a str) -> impl Iterator<Item = KindView<'a>> {
        self.build.kinds_called(name)
    }

    /// The ids of a kind, without the abstract ones, by load order and then id.
    pub fn ids<'a>(&'a self, kind: &str) -> impl Iterator<Item = Id> + use<'a> {
        self.kind(kind).into_iter().flat_map(KindView::definitions).map(|(id, _)| id)
    }

    /// The id that a definition has now.
    pub fn current_id(&self, kind: &str, id: Id) -> Option<Id> {
        self.kind(kind)?.get(id).map(|(id, _)| id)
    }

    fn definition(&self, kind: &str, id: Id) -> Option<&Definition> {
        self.kind(kind)?.get(id).map(|(_, definition)| &**definition)
    }

    /// Whether a definition is kept out of menus and random choices.
    pub fn is_hidden(&self, kind: &str, id: Id) -> bool {
        self.definition(kind, id).is_some_and(Definition::is_hidden)
    }

    /// A definition's tags.
    pub fn tags<'a>(&'a self, kind: &str, id: Id) -> impl Iterator<Item = &'a str> + use<'a> {
        self.definition(kind, id).into_iter().flat_map(Definition::tags)
    }

    /// The definitions that a lobby's choice offers.
    pub fn offered<'a>(&'a self, choice: &'a Choice) -> impl Iterator<Item = Id> {
        let kind = choice.kind.as_deref().unwrap_or_default();
        self.shown(kind).filter(|(_, definition)| has_tags_for(choice, definition)).map(|(id, _)| id)
    }

    /// Whether `id` is among the [`offered`](Self::offered). A former id is not.
    pub fn is_offered(&self, choice: &Choice, id: &str) -> bool {
        let found = || self.kind(choice.kind.as_deref()?)?.get(Id::from_existing(id)?);
        found()
            .is_some_and(|(now, definition)| now == id && !definition.is_hidden() && has_tags_for(choice, definition))
    }

    /// A definition that is not abstract, with its defaults filled in.
    pub fn json(&self, kind: &str, id: Id) -> Option<Json> {
        Some(self.definition(kind, id)?.to_json(self.kind(kind)?.schema()))
    }

    /// The fields on which packs conflict. Two packs that replace one asset are listed under the kind `asset`.
    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }
}

fn has_tags_for(choice: &Choice, definition: &Definition) -> bool {
    let has = |wanted: &String| definition.tags().any(|tag| tag == wanted);
    choice.tag.iter().all(has) && !choice.without_tag.iter().any(has)
}

impl std::fmt::Debug for Catalog {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "Catalog({:?}, {} packs)", self.hash, self.packs().len())
    }
}
