//! The definitions that a VM has been given by `content.get`. Each stays one table, which takes the edits to it.

use mlua::Value;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;

use super::{Shared, Vm};
use crate::copy::writing_steps;
use crate::{Call, Data, Revision};

/// How many definitions a VM keeps at hand. Others stay only while a script holds them.
const MAX_KEPT: usize = 1024;

/// The pack of the file that asked, and the kind and id as it wrote them.
type Question = (&'static str, String, String);

/// A definition's table, and the steps that it costs, whether it was at hand or not.
type Answer = (Value, u64);

#[derive(Default)]
pub(super) struct Definitions {
    /// Trees ask for the same few definitions on every tick.
    asked: FxHashMap<Question, Answer>,
    /// By kind and id.
    written: FxHashMap<(String, Id), Written>,
    /// Whether `written` is known to have every definition that a script holds. One may also come from a save.
    has_all_held: bool,
}

struct Written {
    table: Value,
    revision: Option<Revision>,
    /// Not known after an edit, until it is next asked for.
    steps: Option<u64>,
}

impl Definitions {
    pub fn answer(&self, question: &Question) -> Option<Answer> {
        self.asked.get(question).cloned()
    }

    pub fn look_up(&mut self, call: &Call, question: Question, kind: String, id: Id) -> mlua::Result<Answer> {
        if self.asked.len().max(self.written.len()) >= MAX_KEPT {
            *self = Self::default();
        }
        let key = (kind, id);
        let answer = match self.written.get_mut(&key) {
            Some(Written { table, steps, .. }) => {
                let count = || writing_steps(&Data::from(call.shared.content().json(&key.0, id).as_ref()));
                (table.clone(), *steps.get_or_insert_with(count))
            }
            None => self.write(call.shared, call.vm, key, &id)?,
        };
        self.asked.insert(question, answer.clone());
        Ok(answer)
    }

    /// Writes what an edit has changed into the tables that scripts hold. One whose definition has gone stays as it was.
    pub fn follow_edits(&mut self, shared: &Shared, vm: &Vm) {
        let content = shared.content();
        self.asked.clear();
        self.written.retain(|(kind, id), written| {
            let is_current = content.revision(kind, *id) == written.revision
                || written.take_edited_fields(shared, vm, kind, *id).is_some();
            self.has_all_held &= is_current && content.current_id(kind, id) == Some(*id);
            is_current
        });
        if std::mem::replace(&mut self.has_all_held, true) {
            return;
        }
        let held: Vec<[String; 2]> = vm.sandbox.call_locals("list_definitions", ()).unwrap_or_default();
        for [kind, former] in held {
            let Some(id) = content.current_id(&kind, &former) else {
                self.has_all_held = false;
                continue;
            };
            let key = (kind, id);
            if id != former.as_str() || !self.written.contains_key(&key) {
                vm.engine(|| self.write(shared, vm, key, &former));
            }
        }
    }

    fn write(&mut self, shared: &Shared, vm: &Vm, (kind, id): (String, Id), former: &str) -> mlua::Result<Answer> {
        let content = shared.content();
        let data = Data::from(content.json(&kind, id).as_ref());
        let fresh = vm.write(shared, &data, true)?;
        let table = vm.sandbox.call_locals("update_definition", (kind.as_str(), id.as_str(), former, fresh, false));
        let (revision, table, steps) = (content.revision(&kind, id), table.unwrap_or(Value::Nil), writing_steps(&data));
        self.written.insert((kind, id), Written { table: table.clone(), revision, steps: Some(steps) });
        Ok((table, steps))
    }
}

impl Written {
    /// Most edits change a number or two. `None` where the whole definition has to be written again.
    fn take_edited_fields(&mut self, shared: &Shared, vm: &Vm, kind: &str, id: Id) -> Option<()> {
        let content = shared.content();
        let fields = Data::from(Some(&content.edited_fields(kind, id, self.revision.as_ref()?)?));
        if fields.fields().next().is_some() {
            let fresh = vm.engine(|| vm.write(shared, &fields, true));
            vm.sandbox.call_locals::<Value>("update_definition", (kind, id.as_str(), id.as_str(), fresh, true))?;
        }
        (self.revision, self.steps) = (content.revision(kind, id), None);
        Some(())
    }
}
