//! Packs without a loader. A file's name makes the definition: `t/mode` is `scripts/mode.lua` and the mode `t:mode`,
//! `t/rule` likewise, `t/lib/x` is only a file, and any other is a behavior. `t/x.json` holds more fields of `t:x`.
//! Packs load in the order written, and depend on all the earlier ones unless they are named `stranger`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use starloom_kinds::{Behavior, Id, Mode, Rule, ScriptFile};
use starloom_pack::{File, Pack};

use crate::{Content, Revision, Script, Sources, compile};

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub struct Fixture {
    packs: Vec<Arc<Pack>>,
    definitions: BTreeMap<(&'static str, Id), Json>,
}

impl Fixture {
    pub fn new(files: Files) -> Arc<Self> {
        let mut packs: Vec<(&str, BTreeMap<String, String>)> = Vec::new();
        let mut definitions = BTreeMap::new();
        for &(path, text) in files {
            let (pack, name) = path.split_once('/').unwrap();
            let manifest =
                |version| ("pack.toml".to_owned(), format!("format = 1\nid = '{pack}'\nversion = '{version}'"));
            if packs.iter().all(|(known, _)| *known != pack) {
                packs.push((pack, [manifest("1.0.0")].into()));
            }
            let pack_files = &mut packs.iter_mut().find(|(known, _)| *known == pack).unwrap().1;
            let stem = name.trim_end_matches(".json");
            let kind = ["mode", "rule"].into_iter().find(|kind| stem.starts_with(kind)).unwrap_or("behavior");
            let fields = match name {
                "version" => {
                    pack_files.extend([manifest(text)]);
                    continue;
                }
                _ if name != stem => serde_json::from_str(text).unwrap(),
                _ => {
                    pack_files.insert(format!("scripts/{name}.lua"), text.to_owned());
                    json!({ "script": format!("{pack}:scripts/{name}.lua") })
                }
            };
            if !name.contains('/') {
                let definition = definitions.entry((kind, Id::from(&format!("{pack}:{stem}")))).or_insert(json!({}));
                definition.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
            }
        }
        Arc::new(Self { packs: packs.into_iter().map(|(_, files)| Pack::from_files(files)).collect(), definitions })
    }

    fn typed<K: DeserializeOwned>(&self, kind: &str, id: Id) -> Option<Arc<K>> {
        let mut json = self.json(kind, id)?;
        json.as_object_mut().unwrap().retain(|key, _| key != "formerly");
        Some(Arc::new(serde_json::from_value(json).unwrap()))
    }
}

impl Sources for Fixture {
    fn pack(&self, id: &str) -> Option<&Pack> {
        self.packs.iter().find(|pack| pack.id() == id).map(|pack| &**pack)
    }

    fn depends_on(&self, pack: &str, other: &str) -> bool {
        pack != "stranger" && self.pack_ids().into_iter().take_while(|&id| id != pack).any(|id| id == other)
    }

    fn script(&self, file: &File) -> Option<Script> {
        compile(&file.text().unwrap()).ok()
    }

    fn current_id(&self, kind: &str, id: &str) -> Option<Id> {
        let is_it = |known: &Id| *known == id || self.json(kind, *known).unwrap()["formerly"] == id;
        self.ids(kind).into_iter().find(is_it)
    }

    fn behavior(&self, id: Id) -> Option<Arc<Behavior>> {
        self.typed("behavior", id)
    }
}

impl Content for Fixture {
    fn pack_ids(&self) -> Vec<&str> {
        self.packs.iter().map(|pack| pack.id()).collect()
    }

    fn settings(&self, pack: &str) -> serde_json::Map<String, Json> {
        [("owner".to_owned(), pack.into())].into_iter().collect()
    }

    fn mode(&self, id: Id) -> Option<Arc<Mode>> {
        self.typed("mode", id)
    }

    fn rule(&self, id: Id) -> Option<Arc<Rule>> {
        self.typed("rule", id)
    }

    fn scripted(&self) -> &[(&'static str, Id, ScriptFile)] {
        &[]
    }

    fn kind(&self, name: &str, _: &str) -> Option<String> {
        ["mode", "rule", "behavior"].contains(&name).then(|| name.to_owned())
    }

    fn ids(&self, kind: &str) -> Vec<Id> {
        self.definitions.keys().filter(|(of, _)| *of == kind).map(|&(_, id)| id).collect()
    }

    fn list(&self, kind: &str, tag: Option<&str>) -> Vec<Id> {
        let has = |id, tag| self.json(kind, id).is_some_and(|json| json["tags"] == json!([tag]));
        let mut ids = self.ids(kind);
        ids.retain(|&id| !id.ends_with("hidden") && tag.is_none_or(|tag| has(id, tag)));
        ids.sort();
        ids
    }

    fn json(&self, kind: &str, id: Id) -> Option<Json> {
        self.definitions.iter().find(|(key, _)| **key == (kind, id)).map(|(_, json)| json.clone())
    }

    fn revision(&self, kind: &str, id: Id) -> Option<Revision> {
        Some(Revision { value: Arc::new(self.json(kind, id)?), schema: Default::default() })
    }
}
