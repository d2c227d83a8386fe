//! An entity's memory and params as text, for a designer to read. No script runs, and nothing changes.

use std::ffi::c_void;
use std::fmt;

use mlua::{Table, Value};
use starloom_kinds::{EntityId, Id};

use super::{Scripts, Vm};
use crate::compile::is_name;
use crate::copy::entity_of;
use crate::sandbox::kind_of;

const MAX_FIELDS: usize = 200;
const MAX_VALUES: usize = 2_000;
const DEEPEST: usize = 12;
const LONGEST_TEXT: usize = 200;

/// What scripts keep on one entity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blackboard {
    /// The `params` of its tree.
    pub params: Vec<FieldView>,
    /// The `memory` that each pack has of it, unless that is empty.
    pub memory: Vec<(Id, Vec<FieldView>)>,
    /// The `state` of each running action unless it is empty, with its pack and its node's path.
    pub states: Vec<(Id, String, Vec<FieldView>)>,
}

/// What all of one pack's scripts share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharedState {
    /// Its `game.memory`.
    pub memory: Vec<FieldView>,
    /// By file, the top-level locals that play can change. Functions, and tables of nothing else, are left out.
    pub locals: Vec<(Id, Vec<FieldView>)>,
}

/// A field of a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldView {
    /// Its key.
    pub key: String,
    /// The entity that the key is.
    pub key_entity: Option<EntityId>,
    /// What an expression puts after the table to read it, such as `.name` or `[2]`, if its key can be written.
    pub suffix: Option<String>,
    /// Its value; for a table, how large that is.
    pub value: String,
    /// The entity that the value is.
    pub entity: Option<EntityId>,
    /// A table's fields, with numbered ones first. A large or deep table is cut short.
    pub children: Vec<FieldView>,
}

/// The value on one line, with tables written out.
impl fmt::Display for FieldView {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.children.is_empty() {
            return out.write_str(&self.value);
        }
        for (place, child) in (1..).zip(&self.children) {
            out.write_str(if place == 1 { "{ " } else { ", " })?;
            if !child.key.is_empty() && child.key != format!("[{place}]") {
                write!(out, "{} = ", child.key)?;
            }
            child.fmt(out)?;
        }
        out.write_str(" }")
    }
}

impl Scripts {
    /// An entity's `params`, and each pack's `memory` of it.
    pub fn blackboard(&self, entity: EntityId) -> Blackboard {
        let agent = self.instances.get(entity).map(|instance| &instance.agent);
        let params = agent.and_then(|agent| Some(fields(agent.compiled.vms.first()?, agent.params.tables.first()?)));
        let memory = |vm: &Vm| {
            let memory = vm.handles.raw_get::<Table>(entity.0 as f64).and_then(|handle| handle.raw_get("memory"));
            Some((vm.pack, fields(vm, &memory.ok()?))).filter(|(_, fields)| !fields.is_empty())
        };
        let memory = self.shared.vms.borrow().values().filter_map(|vm| memory(vm)).collect();
        let runs = agent.into_iter().flat_map(|agent| agent.runs.iter().map(move |run| (&agent.compiled, run)));
        let mut states: Vec<_> = runs
            .map(|(compiled, run)| (run.pack, compiled.tree.path(run.node), fields(compiled.vm(run.node), &run.state)))
            .filter(|(.., fields)| !fields.is_empty())
            .collect();
        states.sort_by(|one, other| one.1.cmp(&other.1));
        Blackboard { params: params.unwrap_or_default(), memory, states }
    }

    /// A pack's `game.memory` and top-level locals.
    pub fn shared_state(&self, pack: Id) -> SharedState {
        let Some(vm) = self.shared.vms.borrow().get(&pack).cloned() else { return SharedState::default() };
        let locals = |file| {
            let view = vm.locals_of(file)?;
            let is_data = |field: &FieldView| vm.engine(|| view.raw_get(&*field.key).map(|value| is_data(&value)));
            let fields: Vec<_> = fields(&vm, &view).into_iter().filter(is_data).collect();
            if fields.is_empty() { None } else { Some((file, fields)) }
        };
        let memory = fields(&vm, &vm.engine(|| vm.game.raw_get("memory")));
        SharedState { memory, locals: vm.sandbox.loaded_files().into_iter().filter_map(locals).collect() }
    }
}

fn fields(vm: &Vm, table: &Table) -> Vec<FieldView> {
    show(vm, &Value::Table(table.clone())).children
}

/// Whether it is more than a frozen table or code: a function, a tree node, or a table of those.
fn is_data(value: &Value) -> bool {
    let is_code = |value: &Value| value.is_function() || kind_of(value) == "a tree node";
    let is_module = |table: &Table| {
        let values = || table.pairs::<Value, Value>().flatten().take(MAX_FIELDS);
        values().next().is_some() && values().all(|(_, value)| is_code(&value))
    };
    let is_constant = |table: &Table| {
        let is_fixed = |(_, value): (Value, Value)| value.as_table().is_none_or(Table::is_readonly);
        table.is_readonly() && entity_of(table).is_none() && table.pairs().flatten().take(MAX_FIELDS).all(is_fixed)
    };
    !is_code(value) && !value.as_table().is_some_and(|table| is_module(table) || is_constant(table))
}

fn suffix(key: &Value) -> Option<String> {
    Some(match key {
        Value::String(text) => match &*text.to_str().ok()? {
            text if text.len() > LONGEST_TEXT => return None,
            name if is_name(name) => format!(".{name}"),
            text => format!("[{text:?}]"),
        },
        Value::Boolean(value) => format!("[{value}]"),
        Value::Integer(number) => format!("[{number}]"),
        Value::Number(number) if number.is_finite() => format!("[{number}]"),
        other => format!("[entity({})]", entity_of(other.as_table()?)?),
    })
}

pub(super) fn show(vm: &Vm, value: &Value) -> FieldView {
    vm.engine(|| Ok(ValueFormatter { left: MAX_VALUES, open: Vec::new() }.show(value)))
}

struct ValueFormatter {
    left: usize,
    /// The tables that lead to the value being shown.
    open: Vec<*const c_void>,
}

impl ValueFormatter {
    fn show(&mut self, value: &Value) -> FieldView {
        match value.as_table() {
            Some(table) if kind_of(value).starts_with("a table") => self.show_table(table),
            table => FieldView { value: text(value), entity: table.and_then(entity_of), ..FieldView::default() },
        }
    }

    fn show_table(&mut self, table: &Table) -> FieldView {
        let note = |value: &str| FieldView { value: value.to_owned(), ..FieldView::default() };
        if self.open.contains(&table.to_pointer()) {
            return note("(a table that it is in)");
        }
        let room = if self.open.len() < DEEPEST { self.left.min(MAX_FIELDS) } else { 0 };
        let mut fields: Vec<(Value, Value)> = table.pairs().flatten().take(room + 1).collect();
        let is_cut = fields.drain(room.min(fields.len())..).count() > 0;
        self.left -= fields.len();
        fields.sort_by_cached_key(|(key, _)| (key.as_i64().unwrap_or(i64::MAX), key_text(key)));
        self.open.push(table.to_pointer());
        let field = |(key, value): &(Value, Value)| FieldView {
            key: key_text(key),
            key_entity: key.as_table().and_then(entity_of),
            suffix: suffix(key),
            ..self.show(value)
        };
        let children = fields.iter().map(field).chain(is_cut.then(|| note("…"))).collect();
        self.open.pop();
        let value = match (fields.len(), is_cut) {
            (0, false) => "{}".to_owned(),
            (1, false) => "1 field".to_owned(),
            (count, false) => format!("{count} fields"),
            (count, true) => format!("over {count} fields"),
        };
        FieldView { value, children, ..FieldView::default() }
    }
}

fn key_text(key: &Value) -> String {
    let text = text(key);
    let is_plain =
        |name: &&str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let name = key.is_string().then(|| &text[1..text.len() - 1]).filter(is_plain);
    name.map_or_else(|| format!("[{text}]"), str::to_owned)
}

fn text(value: &Value) -> String {
    match value {
        Value::Boolean(value) => value.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => decimal(*number, 4),
        Value::Vector(vector) => {
            let [x, y, z] = [vector.x(), vector.y(), vector.z()].map(|part| decimal(part.into(), 2));
            format!("({x}, {y}, {z})")
        }
        Value::String(text) => {
            let bytes = text.as_bytes();
            let start = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]);
            format!("\"{}{}\"", start.escape_debug(), if bytes.len() > LONGEST_TEXT { "…" } else { "" })
        }
        _ => {
            value.as_table().and_then(entity_of).map_or_else(|| kind_of(value).to_owned(), |id| format!("entity {id}"))
        }
    }
}

pub(super) fn decimal(number: f64, places: i32) -> String {
    let scale = 10_f64.powi(places);
    match number.abs() {
        size if size >= 1e15 || (places > 2 && size > 0.0 && size < 1.0 / scale) => format!("{number:e}"),
        _ => ((number * scale).round() / scale + 0.0).to_string(),
    }
}
