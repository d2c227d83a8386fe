//! What scripts read of the loaded packs. The loader implements these traits.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value as Json;
use starloom_kinds::{Behavior, Id, Mode, Rule, ScriptFile};
use starloom_pack::{File, Pack};

use crate::Script;

/// What running a script's top level and joining trees needs. A load in progress can give this much.
pub trait Sources {
    /// A loaded pack.
    fn pack(&self, id: &str) -> Option<&Pack>;

    /// Whether `other` is a loaded dependency of `pack`, direct or indirect.
    fn depends_on(&self, pack: &str, other: &str) -> bool;

    /// What [`compile`](crate::compile) made of a Lua file of a loaded pack, unless it failed.
    fn script(&self, file: &File) -> Option<Script>;

    /// The id that a definition has now: `id` itself, or the one that lists it under `formerly`.
    fn current_id(&self, kind: &str, id: &str) -> Option<Id>;

    /// A finished behavior.
    fn behavior(&self, id: Id) -> Option<Arc<Behavior>>;
}

/// All that a running match's scripts read.
pub trait Content: Sources {
    /// The ids of the loaded packs, in load order.
    fn pack_ids(&self) -> Vec<&str>;

    /// A number that changes when [`pack_ids`](Self::pack_ids) does, if there is a quick way to one.
    fn pack_list_key(&self) -> Option<u64> {
        None
    }

    /// Likewise for what a `require` finds: the packs, their dependencies and their Lua files.
    fn scripts_key(&self) -> Option<u64> {
        None
    }

    /// The value of each of a pack's settings.
    fn settings(&self, pack: &str) -> serde_json::Map<String, Json>;

    /// A finished mode.
    fn mode(&self, id: Id) -> Option<Arc<Mode>>;

    /// A finished rule.
    fn rule(&self, id: Id) -> Option<Arc<Rule>>;

    /// The characters, vehicles, props and weapons that have a script, by kind and id.
    fn scripted(&self) -> &[(&'static str, Id, ScriptFile)];

    /// The name that the other methods take for the kind that `pack` writes as `name`, if there is such a kind.
    fn kind(&self, name: &str, pack: &str) -> Option<String>;

    /// The definitions of a kind, in any order, without the abstract ones.
    fn ids(&self, kind: &str) -> Vec<Id>;

    /// The ones that are not hidden, or those of them with a tag, sorted. Scripts pay only for the answer's length.
    fn list(&self, kind: &str, tag: Option<&str>) -> Vec<Id>;

    /// A finished definition of any kind, with its defaults filled in.
    fn json(&self, kind: &str, id: Id) -> Option<Json>;

    /// What tells cheaply whether that definition is the same in other content.
    fn revision(&self, kind: &str, id: Id) -> Option<Revision>;

    /// The top-level fields of that definition that differ from an earlier revision's, if that can be told cheaply.
    fn edited_fields(&self, _kind: &str, _id: Id, _before: &Revision) -> Option<Json> {
        None
    }
}

/// One version of a definition. Two are equal if they share their value and their kind's defaults.
pub struct Revision {
    /// The definition, as its catalog holds it.
    pub value: Arc<dyn Any>,
    /// The fingerprint of its kind's fields and defaults.
    pub schema: u64,
}

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value) && self.schema == other.schema
    }
}
