//! The table of handlers that a script returns.

use std::collections::BTreeMap;

use mlua::{Function, Table, Value};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

use crate::sandbox::{Cause, Fault, Sandbox, advice, key_name, kind_of, return_line, split_file};
use crate::{Sources, events};

#[derive(Default)]
pub(crate) struct Handlers {
    pub start: Option<Function>,
    pub tick: Option<Function>,
    pub migrate: Option<Function>,
    pub reloaded: Option<Function>,
    pub before: BTreeMap<String, Function>,
    pub on: BTreeMap<String, Function>,
    pub exports: BTreeMap<String, Function>,
}

/// What a script belongs to, which decides the handlers that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptOwner {
    /// It has all of them.
    ModeOrRule,
    /// It only hears events.
    EntityOrWeapon,
}

impl ScriptOwner {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::ModeOrRule => &["start", "tick", "migrate", "reloaded", "before", "on", "exports"],
            Self::EntityOrWeapon => &["before", "on"],
        }
    }
}

const MAX_FIELDS: usize = 1_000;

/// What is wrong, and the function that it is wrong about.
type Mistakes = Vec<(String, Option<Function>)>;

impl Handlers {
    /// Runs a script, and gives those of its handlers that are sound, with an error for each of the others.
    pub fn load(sandbox: &Sandbox, sources: &dyn Sources, script: Id, owner: ScriptOwner) -> (Self, Vec<Diagnostic>) {
        let (mut handlers, mut mistakes, mut faults) = (Self::default(), Mistakes::new(), Vec::new());
        match sandbox.load(sources, script) {
            Ok(Value::Table(table)) if !table.has_metatable() => handlers.read(&table, owner, &mut mistakes),
            Ok(other) => {
                let message = format!("the script must return a table of handlers, not {}", kind_of(&other));
                mistakes.push((message, None));
            }
            Err(fault) if fault.cause == Cause::Uncompiled => {}
            Err(fault) => faults.push(*fault),
        }
        for (message, function) in mistakes {
            let here =
                function.map(|function| function.info()).filter(|info| info.source == Some(format!("={script}")));
            let line = here.and_then(|info| info.line_defined).map(|line| line as u32);
            let mut fault = Fault::new(message);
            fault.or_at(&script, line.or_else(|| return_line(&script, sources)));
            faults.push(fault);
        }
        faults.iter_mut().for_each(|fault| fault.or_at(&script, None));
        (handlers, faults.iter().map(|fault| fault.blaming(split_file(&script).0, sources)).collect())
    }

    fn read(&mut self, table: &Table, owner: ScriptOwner, mistakes: &mut Mistakes) {
        for (key, value) in fields(table, mistakes) {
            let keys = owner.keys();
            match key.as_str() {
                "start" | "tick" | "migrate" | "reloaded" | "exports" if !keys.contains(&key.as_str()) => {
                    let advice = "use `on.spawned`, and a timer whose event has an `entity`";
                    let message = format!("only a mode or rule has `{key}`; {advice}");
                    mistakes.push((message, value.as_function().cloned()));
                }
                "start" => self.start = function(&key, value, mistakes),
                "tick" => self.tick = function(&key, value, mistakes),
                "migrate" => self.migrate = function(&key, value, mistakes),
                "reloaded" => self.reloaded = function(&key, value, mistakes),
                "before" => self.before = group(&key, &value, mistakes),
                "on" => self.on = group(&key, &value, mistakes),
                "exports" => self.exports = group(&key, &value, mistakes),
                _ => {
                    let advice = match events::find(&key) {
                        Some(_) => format!("; did you mean `on = {{ {key} = ... }}`?"),
                        None => advice(&key, keys, &format!("there are `{}`", keys.join("`, `"))),
                    };
                    mistakes.push((format!("there is no handler `{key}`{advice}"), value.as_function().cloned()));
                }
            }
        }
    }
}

fn fields(table: &Table, mistakes: &mut Mistakes) -> BTreeMap<String, Value> {
    let name = |key: &Value| key.as_string().map_or_else(|| key_name(key), mlua::LuaString::to_string_lossy);
    let fields = table.pairs::<Value, Value>().map_while(Result::ok).take(MAX_FIELDS + 1);
    let fields: Vec<_> = fields.map(|(key, value)| (name(&key), value)).collect();
    if fields.len() > MAX_FIELDS {
        mistakes.push((format!("a table of handlers has more than {MAX_FIELDS} entries"), None));
        return BTreeMap::new();
    }
    fields.into_iter().collect()
}

fn function(name: &str, value: Value, mistakes: &mut Mistakes) -> Option<Function> {
    if !value.is_function() {
        mistakes.push((format!("`{name}` must be a function, not {}", kind_of(&value)), None));
    }
    value.as_function().cloned()
}

fn group(group: &str, value: &Value, mistakes: &mut Mistakes) -> BTreeMap<String, Function> {
    let Some(table) = value.as_table() else {
        let message = format!("`{group}` must be a table of functions, not {}", kind_of(value));
        mistakes.push((message, value.as_function().cloned()));
        return BTreeMap::new();
    };
    let fields = fields(table, mistakes);
    let member = |(name, value): (String, Value)| {
        let function = function(&format!("{group}.{name}"), value, mistakes)?;
        match refusal(group, &name) {
            Some(message) => mistakes.push((message, Some(function))),
            None => return Some((name, function)),
        }
        None
    };
    fields.into_iter().filter_map(member).collect()
}

fn refusal(group: &str, name: &str) -> Option<String> {
    match events::find(name) {
        _ if group == "exports" || events::is_pack_event(name) => None,
        Some(event) if event.has_before || group == "on" => None,
        Some(_) => Some(format!("`{name}` cannot be changed or canceled; did you mean `on.{name}`?")),
        None => {
            let own = format!("a pack's own is written `[\"pack:{name}\"]`");
            let advice = advice(name, events().iter().map(|event| event.name), &own);
            Some(format!("there is no event `{name}`{advice}"))
        }
    }
}
