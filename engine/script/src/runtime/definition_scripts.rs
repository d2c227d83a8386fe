//! The scripts of characters, vehicles, props and weapons, which hear only the events about one of their own.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use starloom_kinds::{Id, Kind, Weapon};

use super::Shared;
use super::programs::{BoundScript, Listeners};
use crate::Data;
use crate::handlers::ScriptOwner;

/// The fields of an event that say which entities it is about. An attacker or a killer is only its cause.
const SUBJECTS: [&str; 3] = ["entity", "trigger", "vehicle"];

#[derive(Default)]
pub(super) struct DefinitionScripts {
    by_file: FxHashMap<Id, Listeners>,
    /// The file of each definition, by kind and id.
    files: FxHashMap<(&'static str, Id), Id>,
    /// The events that any of them handles.
    before: FxHashSet<String>,
    on: FxHashSet<String>,
}

impl DefinitionScripts {
    pub fn load(shared: &Shared) -> Self {
        let (content, mut all) = (shared.content(), Self::default());
        for &(kind, id, file) in content.scripted() {
            all.files.insert((kind, id), file.0);
            all.by_file.entry(file.0).or_insert_with(|| {
                let mut listeners = Listeners::default();
                if let Some(script) = BoundScript::new(shared, file.0) {
                    listeners.add(&*content, &script, &script.handlers(shared, ScriptOwner::EntityOrWeapon).0);
                }
                all.before.extend(listeners.before.keys().cloned());
                all.on.extend(listeners.on.keys().cloned());
                listeners
            });
        }
        all
    }

    pub fn has_before(&self, name: &str) -> bool {
        self.before.contains(name)
    }

    pub fn has_on(&self, name: &str) -> bool {
        self.on.contains(name)
    }

    /// The scripts that an event is for, each once: its weapon's, and then its entities'.
    pub fn hearing(&self, shared: &Shared, name: &str, event: &Data) -> SmallVec<[&Listeners; 2]> {
        if !self.has_before(name) && !self.has_on(name) {
            return SmallVec::new();
        }
        let host = shared.host.borrow();
        let weapon = event.get("weapon").as_str().and_then(Id::from_existing).map(|id| (Weapon::NAME, id));
        let entities = SUBJECTS.into_iter().filter_map(|field| host.definition_of(event.get(field).as_entity()?));
        let mut files = SmallVec::<[Id; 4]>::new();
        for file in weapon.into_iter().chain(entities).filter_map(|definition| self.files.get(&definition)) {
            if !files.contains(file) {
                files.push(*file);
            }
        }
        files.iter().map(|file| &self.by_file[file]).collect()
    }
}
