//! What scripts read of a catalog.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use starloom_kinds::{Behavior, Id, Mode, Rule, ScriptFile};
use starloom_pack::{File, Pack, SettingValue};
use starloom_script::{Content, Revision, Script, Sources};

use crate::Catalog;

impl Sources for Catalog {
    fn pack(&self, id: &str) -> Option<&Pack> {
        self.pack(id).map(|loaded| &*loaded.pack)
    }

    fn depends_on(&self, pack: &str, other: &str) -> bool {
        let is_seen = |pack| {
            self.build.index_of(other).is_some_and(|other| other != pack)
                && matches!(self.build.dependency(pack, other), Ok(Some(_)))
        };
        self.build.index_of(pack).is_some_and(is_seen)
    }

    fn script(&self, file: &File) -> Option<Script> {
        self.files.script(file).cloned()
    }

    fn current_id(&self, kind: &str, id: &str) -> Option<Id> {
        self.current_id(kind, Id::from_existing(id)?)
    }

    fn behavior(&self, id: Id) -> Option<Arc<Behavior>> {
        self.get(id).cloned()
    }
}

impl Content for Catalog {
    fn pack_ids(&self) -> Vec<&str> {
        self.packs().iter().map(|loaded| loaded.pack.id()).collect()
    }

    fn settings(&self, pack: &str) -> Map<String, Json> {
        let json = |value: &SettingValue| serde_json::to_value(value).unwrap_or_default();
        self.pack(pack)
            .into_iter()
            .flat_map(|loaded| &loaded.settings)
            .map(|(name, value)| (name.clone(), json(value)))
            .collect()
    }

    fn mode(&self, id: Id) -> Option<Arc<Mode>> {
        self.get(id).cloned()
    }

    fn rule(&self, id: Id) -> Option<Arc<Rule>> {
        self.get(id).cloned()
    }

    fn scripted(&self) -> &[(&'static str, Id, ScriptFile)] {
        self.scripted()
    }

    fn kind(&self, name: &str, pack: &str) -> Option<String> {
        self.build.kind_in(pack, name).map(|kind| kind.schema().name.to_string())
    }

    fn ids(&self, kind: &str) -> Vec<Id> {
        self.ids(kind).collect()
    }

    fn list(&self, kind: &str, tag: Option<&str>) -> Vec<Id> {
        self.list(kind, tag).to_vec()
    }

    fn json(&self, kind: &str, id: Id) -> Option<Json> {
        self.json(kind, id)
    }

    fn revision(&self, kind: &str, id: Id) -> Option<Revision> {
        Some(Revision(self.kind(kind)?.get(id)?.1.clone()))
    }
}
