//! `game.storage`: the plain data that each pack keeps from match to match. Whoever runs the match keeps the file.

use std::collections::BTreeMap;

use mlua::{Table, Value};
use starloom_kinds::Id;
use starloom_pack::{Code, Diagnostic, Hash};

use super::{Scripts, Shared, Vm};
use crate::copy::{Reader, key_suffix};
use crate::sandbox::try_unlimited;
use crate::{Data, limits};

/// The fields of each pack's `game.storage`.
pub type Storage = BTreeMap<Id, BTreeMap<Data, Data>>;

impl Vm {
    /// Its `game.storage`, which takes what the pack has stored when it is first needed.
    pub(super) fn storage(&self, shared: &Shared) -> Table {
        // Taking it is a change, so a read-only call gets a copy.
        if shared.gate.is_shut.get()
            && let Some(stored) = shared.unread_storage.borrow().get(&self.pack)
        {
            return self.params_table(shared, &Data::Table(stored.clone()));
        }
        let table = self.storage.borrow().clone();
        let stored = shared.unread_storage.borrow_mut().remove(&self.pack);
        for (key, value) in stored.iter().flatten() {
            // Only a forged file has a key that Lua refuses.
            _ = try_unlimited(&self.sandbox.lua, || {
                table.raw_set(self.write(shared, key, false)?, self.write(shared, value, false)?)
            });
        }
        table
    }

    fn read_storage(&self) -> Result<BTreeMap<Data, Data>, String> {
        let data = self.engine(|| Ok(Reader::new().read(&Value::Table(self.storage.borrow().clone()))))?;
        if let Some(path) = entity_in(&data) {
            return Err(format!("`{}` is an entity, which lasts for only one match", path.trim_start_matches('.')));
        } else if data.weight() > limits::STORAGE {
            return Err(format!("it holds more than {} MiB", limits::STORAGE >> 20));
        }
        Ok(if let Data::Table(fields) = data { fields } else { BTreeMap::new() })
    }
}

/// The path to the first entity in some data.
fn entity_in(data: &Data) -> Option<String> {
    if data.as_entity().is_some() {
        return Some(String::new());
    }
    let inside = |(key, value): (&Data, &Data)| entity_in(key).or(entity_in(value)).map(|rest| key_suffix(key) + &rest);
    data.fields().find_map(inside)
}

impl Scripts {
    /// Gives a match that has yet to start what earlier ones have stored.
    pub fn set_storage(&mut self, storage: Storage) {
        let start = postcard::to_stdvec(&(self.mode(), self.shared.seed, &storage)).expect("it is plain data");
        self.origin = Hash::of(&start);
        self.shared.unread_storage.replace(storage);
    }

    /// What tells this match from others. All of its saves have the same.
    pub fn origin(&self) -> Hash {
        self.origin
    }

    /// Each pack's storage as it is now. One that cannot be stored is reported, and left out.
    pub fn storage(&self) -> Storage {
        let mut all = self.shared.unread_storage.borrow().clone();
        for vm in self.shared.vms.borrow().values() {
            match vm.read_storage() {
                Ok(fields) => _ = all.entry(vm.pack).or_insert(fields),
                Err(why) => self.shared.report(
                    Diagnostic::error(Code::StorageNotKept, format!("`game.storage` cannot be kept: {why}"))
                        .with_help("it holds only numbers, strings, booleans, vectors, and tables with no metatable")
                        .in_pack(vm.pack.as_str()),
                ),
            }
        }
        all
    }
}
