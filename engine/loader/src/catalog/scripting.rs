//! What scripts read of a catalog.

use std::sync::Arc;

use serde_json::{Map, Value as Json};
use starloom_content::Input;
use starloom_kinds::{Behavior, Id, Mode, Rule, ScriptFile};
use starloom_pack::{File, Pack};
use starloom_script::{Content, Revision, Script, Sources};

use crate::Catalog;

pub(crate) fn settings_json(pack: &Input) -> Map<String, Json> {
    pack.settings.iter().map(|(name, value)| (name.clone(), serde_json::json!(value))).collect()
}

impl Sources for Catalog {
    fn pack(&self, id: &str) -> Option<&Pack> {
        self.pack(id).map(|loaded| &*loaded.pack)
    }

    fn depends_on(&self, pack: &str, other: &str) -> bool {
        self.build.depends_on(pack, other)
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
        self.pack(pack).map(|loaded| settings_json(loaded)).unwrap_or_default()
    }

    fn pack_list_key(&self) -> Option<u64> {
        Some(self.build.pack_list_key())
    }

    fn scripts_key(&self) -> Option<u64> {
        Some(self.scripts_key)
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

    fn edited_fields(&self, kind: &str, id: Id, before: &Revision) -> Option<Json> {
        let kind = self.kind(kind)?;
        // An edit to a declared default changes no field of the definition itself.
        if before.schema != kind.schema().fingerprint {
            return None;
        }
        kind.get(id)?.1.edited_json(before.value.downcast_ref()?, kind.schema())
    }

    fn revision(&self, kind: &str, id: Id) -> Option<Revision> {
        let kind = self.kind(kind)?;
        Some(Revision { value: kind.get(id)?.1.clone(), schema: kind.schema().fingerprint })
    }
}
