//! Runs a generator: a script that reads definitions and writes more while packs are loaded.

use std::cell::{Cell, RefCell};
use std::collections::hash_map::Entry;
use std::sync::Arc;

use mlua::{Function, Lua, LuaString, Scope, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json};
use starloom_kinds::Id;
use starloom_pack::Diagnostic;

use crate::copy::Reader;
use crate::sandbox::{
    CallLimits, Cause, Fault, Sandbox, key_name, kind_of, return_line, seal, split_file, suggestion, try_unlimited,
    whole_id,
};
use crate::{Data, Sources, limits, spreadsheet};

/// The load that a generator reads from and writes to. Each error is raised in the script.
pub trait GeneratorHost: Sources {
    /// The whole name of the kind that the generator writes as `name`.
    fn kind(&self, name: &str) -> Result<Id, String>;

    /// The finished definitions that are not hidden, or those of them with a tag, sorted.
    fn list(&self, kind: Id, tag: Option<&str>) -> Vec<Id>;

    /// The ids that a definition had before, sorted.
    fn former_ids(&self, kind: Id, id: &str) -> Vec<Id>;

    /// The fields of a definition that no layer has written to.
    fn defaults(&self, kind: Id) -> Json;

    /// Calls `visit` with each value that a finished definition has in place of a default, after the keys of the tables that
    /// it is in and its own. Those of one table come together. It is false if there is no such definition.
    fn visit_written(&self, kind: Id, id: &str, visit: &mut dyn FnMut(&[Id], Id, Json)) -> bool;

    /// The text of a file of the generator's pack.
    fn text(&self, path: &str) -> Result<Arc<str>, String>;

    /// The value of each of that pack's settings.
    fn settings(&self) -> Map<String, Json>;

    /// The version of each pack, by id.
    fn versions(&self) -> Map<String, Json>;

    /// Takes a definition or a patch.
    fn write(&self, call: WriteCall) -> Result<(), String>;

    /// Takes what the script prints.
    fn print(&self, text: &str, at: (Id, u32));
}

/// One call of `data:define` or `data:patch`.
pub struct WriteCall {
    /// The kind's whole name.
    pub kind: Id,
    /// A definition's name, or a patch's target.
    pub name: String,
    /// Whether it is a patch.
    pub is_patch: bool,
    /// A table.
    pub fields: Data,
    /// The `pack:path` and the line of the call.
    pub at: (Id, u32),
}

pub(crate) type Method = fn(&Run, &[Value; 3]) -> mlua::Result<Value>;

/// The methods of `data`: name, signature, manual text and body.
#[rustfmt::skip]
pub(crate) const METHODS: &[(&str, &str, &str, Method)] = &[
    ("list", "(kind: string, tag: string?): { string }", "The ids of a kind that are not hidden, sorted.", list),
    ("get", "(kind: string, id: string): any", "A finished definition, read-only; nil if there is none.", get),
    ("formerly", "(kind: string, id: string): { string }",
        "The ids that a definition had before, so that what is made from it can follow a rename.", formerly),
    ("name", "(id: string): string", "An id as a name to define: `guns:rifle` gives `guns-rifle`.", name),
    ("define", "(kind: string, name: string, fields: { [string]: any }?): string",
        "Writes a definition of this pack's, as `[KIND.NAME]` does, and returns its id.", define),
    ("patch", "(kind: string, target: string, fields: { [string]: any }): ()",
        "Writes a patch to an id, a `#tag` or `*`, as `[patch.KIND.TARGET]` does.", patch),
    ("text", "(path: string): string", "The text of one of this pack's files.", text),
    ("json", "(path: string): any", "The value in one of this pack's JSON files.", json),
    ("csv", "(path: string, separator: string?): { { [string]: any } }",
        "The rows of one of this pack's CSV files, each keyed by the headings in the first.", csv),
];

/// The most bytes in a kind's name, an id, a tag or a path.
const LONGEST_NAME: usize = 1024;
const MAX_KEYS: usize = 1024;
/// What a copy of a table of defaults costs.
const TABLE_STEPS: u64 = 10;

/// Runs the generator `pack:path`, which is one of `sharers` in its pack. Where it fails on a syntax error, which its host
/// has met, there is no diagnostic.
pub fn run_generator(host: &dyn GeneratorHost, script: Id, sharers: usize) -> Result<(), Option<Diagnostic>> {
    let sandbox = Sandbox::with_hooks(|lua, hooks| {
        let no_content = "a generator has no `content`; read definitions with `data:get` and `data:list`";
        let no_random = "a generator has no `math.random`, since every load must give the same definitions";
        for (hook, why) in [("random", no_random), ("get", no_content), ("list", no_content), ("resolve", no_content)] {
            hooks.set(hook, lua.create_function(move |_, ()| Err::<(), _>(mlua::Error::runtime(why)))?)?;
        }
        Ok(())
    });
    sandbox.meter.time_limit.set(limits::GENERATOR_TIME);
    let (pack, _) = split_file(script.as_str());
    let run = Run {
        sandbox: &sandbox,
        host,
        pack,
        sharers,
        clone_table: sandbox.stock_function("table", "clone"),
        defaults: Default::default(),
        keys: Default::default(),
        last_kind: Default::default(),
        earned: Default::default(),
        bytes: 0.into(),
    };
    let outcome = sandbox.lua.scope(|scope| Ok(run.call(script, run.install(scope)?)));
    let Err(mut fault) = outcome.expect("a new VM has room for a few functions") else { return Ok(()) };
    if fault.cause == Cause::Uncompiled {
        return Err(None);
    }
    fault.or_at(&script, None);
    let diagnostic = fault.blaming(pack, host);
    Err(Some(if fault.is_endless() {
        let message = "the generator did not finish within its budget of steps and time".into();
        Diagnostic { message, ..diagnostic }
            .with_help("look for an endless loop, or one over all definitions inside another")
    } else {
        diagnostic
    }))
}

pub(crate) struct Run<'a> {
    sandbox: &'a Sandbox,
    host: &'a dyn GeneratorHost,
    pack: &'static str,
    /// How many generators share the limits on steps and output.
    sharers: usize,
    clone_table: Function,
    /// Each kind's, frozen, with the number of its fields. A definition shares the tables that it does not write in.
    defaults: RefCell<FxHashMap<Id, (Table, u64)>>,
    /// The names of fields, as Lua's strings.
    keys: RefCell<FxHashMap<Id, LuaString>>,
    /// The last name that it gave for a kind, and what that means.
    last_kind: RefCell<Option<(Value, Id)>>,
    /// What has added to its budget already: a kind with a tag, or else a path.
    earned: RefCell<FxHashSet<(Option<Id>, Option<String>)>>,
    /// Of all that it has written.
    bytes: Cell<usize>,
}

impl Run<'_> {
    /// Sets the hooks behind its globals, and returns `data`.
    fn install<'s>(&'s self, scope: &'s Scope<'s, '_>) -> mlua::Result<Table> {
        let Sandbox { lua, hooks, .. } = self.sandbox;
        hooks.set("require", scope.create_function(|_, name: Value| self.sandbox.require(self.host, &name))?)?;
        hooks.set("settings", scope.create_function(|_, name: Value| self.setting(&name))?)?;
        hooks.set("packs", scope.create_function(|_, id: Value| self.entry_of(self.host.versions(), &id))?)?;
        let print = |_: &Lua, text: LuaString| self.caller().map(|at| self.host.print(&text.to_string_lossy(), at));
        hooks.set("print", scope.create_function(print)?)?;
        let (data, metatable) = (lua.create_table()?, lua.create_table()?);
        for &(name, _, _, body) in METHODS {
            let method = move |_: &Lua, (this, a, b, c): (Value, Value, Value, Value)| {
                if !this.is_table() {
                    return Err(mlua::Error::runtime(format!("write `data:{name}(...)`, with a colon")));
                }
                self.sandbox.charge(20)?;
                body(self, &[a, b, c])
            };
            data.set(name, scope.create_function(method)?)?;
        }
        let unknown = |_: &Lua, (_, key): (Value, Value)| {
            let (name, names) = (key_name(&key), METHODS.iter().map(|method| method.0));
            Err::<(), _>(mlua::Error::runtime(format!("`data` has no `{name}`{}", suggestion(&name, names))))
        };
        metatable.set("__index", lua.create_function(unknown)?)?;
        seal(&data, &metatable).map(|()| data)
    }

    fn call(&self, script: Id, data: Table) -> Result<(), Box<Fault>> {
        let returned = self.sandbox.load(self.host, script)?;
        let Some(function) = returned.as_function() else {
            let mut fault = Fault::new(format!("a generator returns `function(data)`, and not {}", kind_of(&returned)));
            fault.or_at(&script, return_line(&script, self.host));
            return Err(fault.into());
        };
        self.sandbox.meter.run(&self.sandbox.lua, CallLimits::CALL, || Function::call(function, data))
    }

    /// The innermost call in the generator's own pack, since a dependency's library may be what calls `data`.
    fn caller(&self) -> mlua::Result<(Id, u32)> {
        let place = |level| {
            self.sandbox.lua.inspect_stack(level, |debug| {
                let source = debug.source().source?;
                let file = source.strip_prefix('=').filter(|file| split_file(file).0 == self.pack)?;
                Some((Id::from(file), debug.current_line().unwrap_or(1) as u32))
            })
        };
        let found = (1..).map_while(place).flatten().next();
        found.ok_or_else(|| mlua::Error::runtime("a generator must return a function of its own pack's"))
    }

    fn setting(&self, name: &Value) -> mlua::Result<Value> {
        let (settings, word) = (self.host.settings(), key_name(name));
        if !name.is_nil() && !settings.contains_key(&word) {
            let advice = suggestion(&word, settings.keys());
            return Err(mlua::Error::runtime(format!("`{}` has no setting `{word}`{advice}", self.pack)));
        }
        self.entry_of(settings, name)
    }

    /// One entry, or with no key, all of them.
    fn entry_of(&self, entries: Map<String, Json>, key: &Value) -> mlua::Result<Value> {
        self.sandbox.charge(entries.len() as u64)?;
        let all = Json::Object(entries);
        self.to_lua(if key.is_nil() { &all } else { &all[key_name(key)] }, true)
    }

    fn to_lua(&self, json: &Json, is_frozen: bool) -> mlua::Result<Value> {
        let lua = &self.sandbox.lua;
        self.sandbox.charge(1)?;
        let table = match json {
            Json::Null => return Ok(Value::Nil),
            Json::Bool(on) => return Ok(Value::Boolean(*on)),
            Json::Number(number) => return Ok(Value::Number(number.as_f64().unwrap_or_default())),
            Json::String(text) => return self.string(text),
            Json::Array(items) => {
                let table = lua.create_table_with_capacity(items.len(), 0)?;
                (1..).zip(items).try_for_each(|(index, item)| table.raw_seti(index, self.to_lua(item, is_frozen)?))?;
                table
            }
            Json::Object(fields) => {
                let table = lua.create_table_with_capacity(0, fields.len())?;
                fields.iter().try_for_each(|(key, item)| table.raw_set(key.as_str(), self.to_lua(item, is_frozen)?))?;
                table
            }
        };
        table.set_readonly(is_frozen);
        Ok(Value::Table(table))
    }

    fn string(&self, text: &str) -> mlua::Result<Value> {
        self.sandbox.charge(text.len() as u64 / 256)?;
        self.sandbox.lua.create_string(text).map(Value::String)
    }

    fn kind(&self, name: &Value) -> mlua::Result<Id> {
        if let Some((last, kind)) = &*self.last_kind.borrow()
            && last == name
        {
            return Ok(*kind);
        }
        let kind = self.host.kind(&word(name, "the kind")?).map_err(mlua::Error::runtime)?;
        self.last_kind.replace(Some((name.clone(), kind)));
        Ok(kind)
    }

    /// Under a memory limit, mlua guards each new string and field with a call that costs more than they do. So the
    /// limit is lifted for small work, while there is room to spare.
    fn unguarded<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        let lua = &self.sandbox.lua;
        if lua.used_memory() < limits::MEMORY / 2 { try_unlimited(lua, work) } else { work() }
    }

    fn set_field(&self, table: &Table, key: Id, value: Value) -> mlua::Result<()> {
        let mut keys = self.keys.borrow_mut();
        // Each takes one of mlua's references, and a map may have any number of keys.
        if keys.len() < MAX_KEYS && !keys.contains_key(&key) {
            keys.insert(key, self.sandbox.lua.create_string(key.as_str())?);
        }
        match keys.get(&key) {
            Some(known) => table.raw_set(known, value),
            None => table.raw_set(key.as_str(), value),
        }
    }

    fn copy_of_defaults(&self, kind: Id) -> mlua::Result<Table> {
        let mut known = self.defaults.borrow_mut();
        let (defaults, count) = match known.entry(kind) {
            Entry::Occupied(defaults) => defaults.into_mut(),
            Entry::Vacant(room) => {
                let json = self.host.defaults(kind);
                let table = self.sandbox.lua.unpack(self.to_lua(&json, true)?)?;
                room.insert((table, json.as_object().map_or(0, Map::len) as u64))
            }
        };
        self.sandbox.charge(*count)?;
        self.clone_table.call(&*defaults)
    }

    /// Sets a field of a definition's copy. `open` has the inner copies that lead to the last field that was set.
    fn overwrite(
        &self,
        root: &Table,
        open: &mut Vec<(Id, Table)>,
        path: &[Id],
        key: Id,
        json: &Json,
    ) -> mlua::Result<()> {
        let shared = open.iter().zip(path).take_while(|((open, _), key)| open == *key).count();
        open.drain(shared..).for_each(|(_, table)| table.set_readonly(true));
        for &key in &path[shared..] {
            let outer = open.last().map_or(root, |(_, table)| table);
            self.sandbox.charge(TABLE_STEPS)?;
            let inner: Table = self.clone_table.call(outer.raw_get::<Table>(key.as_str())?)?;
            self.set_field(outer, key, Value::Table(inner.clone()))?;
            open.push((key, inner));
        }
        self.set_field(open.last().map_or(root, |(_, table)| table), key, self.to_lua(json, true)?)
    }

    /// More input must never be what stops a generator, so its budget grows with what it has to go through.
    fn allow_steps(&self, steps: u64) {
        let most = (limits::GENERATOR_STEPS / self.sharers as u64).max(limits::STEPS);
        self.sandbox.meter.step_limit.update(|limit| (limit + steps).min(most));
    }

    fn file_text(&self, path: &Value) -> mlua::Result<Arc<str>> {
        let path = word(path, "the path")?;
        let text = self.host.text(&path).map_err(mlua::Error::runtime)?;
        if self.earned.borrow_mut().insert((None, Some(path))) {
            self.allow_steps(text.len() as u64 * limits::STEPS_PER_BYTE);
        }
        self.sandbox.charge(text.len() as u64 / 16).map(|()| text)
    }

    fn write(&self, kind: Id, name: String, fields: &Value, is_patch: bool) -> mlua::Result<()> {
        let mut reader = Reader::new();
        let fields = match fields {
            Value::Nil if !is_patch => Data::table(),
            Value::Table(_) => reader.read(fields).map_err(mlua::Error::runtime)?,
            other => {
                return Err(mlua::Error::runtime(format!("the fields must be a table, and not {}", kind_of(other))));
            }
        };
        self.sandbox.charge(reader.steps())?;
        self.bytes.update(|bytes| bytes + name.len() + fields.weight() + 128);
        if self.bytes.get() > limits::GENERATED / self.sharers {
            let message =
                format!("the generator has written more than {} MiB", (limits::GENERATED / self.sharers) >> 20);
            return Err(mlua::Error::runtime(message));
        }
        self.host.write(WriteCall { kind, name, is_patch, fields, at: self.caller()? }).map_err(mlua::Error::runtime)
    }
}

fn word(value: &Value, what: &str) -> mlua::Result<String> {
    match value.as_string().map(LuaString::to_str) {
        Some(Ok(text)) if text.len() <= LONGEST_NAME => Ok(text.to_owned()),
        Some(_) => Err(mlua::Error::runtime(format!("{what} must be UTF-8, and at most {LONGEST_NAME} bytes"))),
        None => Err(mlua::Error::runtime(format!("{what} must be a string, and not {}", kind_of(value)))),
    }
}

fn list(run: &Run, [kind, tag, _]: &[Value; 3]) -> mlua::Result<Value> {
    let (kind, tag) = (run.kind(kind)?, if tag.is_nil() { None } else { Some(word(tag, "the tag")?) });
    let ids = run.host.list(kind, tag.as_deref());
    if !ids.is_empty() && run.earned.borrow_mut().insert((Some(kind), tag)) {
        run.allow_steps(ids.len() as u64 * limits::STEPS_PER_DEFINITION);
    }
    run.sandbox.charge(ids.len() as u64)?;
    run.sandbox.lua.create_sequence_from(ids.iter().map(Id::as_str)).map(Value::Table)
}

fn get(run: &Run, [kind, id, _]: &[Value; 3]) -> mlua::Result<Value> {
    let (kind, id) = (run.kind(kind)?, whole_id(&word(id, "the id")?, || run.pack));
    run.unguarded(|| {
        let (table, mut open, mut outcome) = (run.copy_of_defaults(kind)?, Vec::new(), Ok(()));
        let exists = run.host.visit_written(kind, &id, &mut |path, key, json| {
            if outcome.is_ok() {
                outcome = run.overwrite(&table, &mut open, path, key, &json);
            }
        });
        open.iter().map(|(_, inner)| inner).chain([&table]).for_each(|table| table.set_readonly(true));
        outcome.map(|()| if exists { Value::Table(table) } else { Value::Nil })
    })
}

fn formerly(run: &Run, [kind, id, _]: &[Value; 3]) -> mlua::Result<Value> {
    let ids = run.host.former_ids(run.kind(kind)?, &whole_id(&word(id, "the id")?, || run.pack));
    run.sandbox.charge(ids.len() as u64)?;
    run.sandbox.lua.create_sequence_from(ids.iter().map(Id::as_str)).map(Value::Table)
}

fn name(run: &Run, [id, ..]: &[Value; 3]) -> mlua::Result<Value> {
    run.unguarded(|| run.string(&word(id, "the id")?.replace(':', "-")))
}

fn define(run: &Run, [kind, name, fields]: &[Value; 3]) -> mlua::Result<Value> {
    let (kind, name) = (run.kind(kind)?, word(name, "the name or id")?);
    let id = [run.pack, ":", &name].concat();
    run.unguarded(|| run.write(kind, name, fields, false).and_then(|()| run.string(&id)))
}

fn patch(run: &Run, [kind, target, fields]: &[Value; 3]) -> mlua::Result<Value> {
    run.write(run.kind(kind)?, word(target, "the name or id")?, fields, true).map(|()| Value::Nil)
}

fn text(run: &Run, [path, ..]: &[Value; 3]) -> mlua::Result<Value> {
    run.string(&run.file_text(path)?)
}

fn json(run: &Run, [path, ..]: &[Value; 3]) -> mlua::Result<Value> {
    let json = serde_json::from_str(&run.file_text(path)?)
        .map_err(|error| mlua::Error::runtime(format!("`{}` is not valid JSON: {error}", key_name(path))))?;
    run.to_lua(&json, false)
}

fn csv(run: &Run, [path, separator, _]: &[Value; 3]) -> mlua::Result<Value> {
    let separator = if separator.is_nil() { ",".into() } else { word(separator, "the separator")? };
    let &[separator] = separator.as_bytes() else {
        return Err(mlua::Error::runtime("the separator must be one ASCII character, such as \";\" or \"\\t\""));
    };
    let invalid = |why| mlua::Error::runtime(format!("`{}` cannot be read as CSV: {why}", key_name(path)));
    let (text, table) = (run.file_text(path)?, run.sandbox.lua.create_table()?);
    for row in spreadsheet::rows(&text, separator).map_err(invalid)? {
        table.raw_push(run.to_lua(&row.map_err(invalid)?, false)?)?;
    }
    Ok(Value::Table(table))
}
