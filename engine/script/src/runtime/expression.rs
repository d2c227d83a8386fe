//! A designer's question to a match: an expression that only reads, with its value and who last wrote that.

use std::cell::RefCell;
use std::ffi::c_void;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, Table, Value};
use starloom_behavior::{NodeIndex, Status};
use starloom_kinds::{EntityId, Id};

use super::instances::TreeInstance;
use super::link::refuse;
use super::write_log::{Key, WrittenBy};
use super::{Scripts, Vm};
use crate::compile::{READ, RECEIVER, route_reads};
use crate::copy::{entity_of, scalar};
use crate::sandbox::{Prelude, ReadError, ReadErrorKind, is_sealed, kind_of, prelude, suggestion, whole_id};
use crate::{Data, Lexer, Script, compile, limits};

static READS: Prelude = prelude!("reads.luau");

/// Code that is typed runs as if it were this file of its pack, so that bare ids and `require` mean what they do there.
pub(super) const FILE: &str = ":scripts/console";
/// The bytes that it may have.
const LONGEST: usize = 10_000;
/// The most values, and the most tables within each other, in what an expression gives.
const MAX_VALUES: usize = 20_000;
const DEEPEST: usize = 16;

/// A Luau expression, compiled for any match.
#[derive(Clone, Debug)]
pub struct Expression {
    text: String,
    script: Script,
    /// Whether the fence can wait until one of its reads calls for it.
    is_pure: bool,
    is_path: bool,
    is_lenient: bool,
}

/// What an [`Expression`] gives at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// A function, or a table that it is in, stands as words that say so.
    pub value: Data,
    /// For a path into a table, the latest write to it in the [log](crate::logging_writes).
    pub by: Option<WrittenBy>,
}

/// Compiles typed code, in the scope that [`Scripts::call_typed`] gives it.
pub(super) fn compile_typed(lead: &str, text: &str) -> Result<Script, String> {
    let source = format!("local game, agent, entity, state, locals, score, {READ}, {RECEIVER} = ...; {lead}{text}");
    compile(&source).map_err(|error| error.message)
}

pub(super) fn check_length(text: &str) -> Result<(), String> {
    if text.len() > LONGEST { Err(format!("a line is at most {LONGEST} bytes long")) } else { Ok(()) }
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Expression {
    /// Compiles it, or says what is wrong with it.
    pub fn new(text: &str) -> Result<Self, String> {
        check_length(text)?;
        if text.trim().is_empty() {
            return Err("the expression is empty".into());
        }
        let plain = compile_typed("return ", text).map_err(|why| match compile_typed("", text) {
            Ok(_) => "this is a statement, which would write; give an expression, which only reads".into(),
            Err(_) => why,
        })?;
        let routed =
            route_reads(text).and_then(|it| Some((compile_typed("return ", &it.text).ok()?, it.is_pure, it.is_path)));
        let (script, is_pure, is_path) = routed.unwrap_or((plain, false, false));
        Ok(Self { text: text.to_owned(), script, is_pure, is_path, is_lenient: false })
    }

    /// The same, where a key of nil is nil and no error. That suits a key that has been seen, whose table may come and go.
    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Whether typed code speaks of the selected entity.
    pub fn mentions_agent(text: &str) -> bool {
        Lexer::new(text).any(|token| token.text == "agent")
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a path into a table, and so has a writer.
    pub fn is_path(&self) -> bool {
        self.is_path
    }
}

/// What typed code has read, as far as that was routed.
pub(super) struct Trail {
    /// Each table, and after it the key.
    keys: Table,
    /// What `locals` has given, and for which file.
    locals: Vec<(Table, Id)>,
}

impl Scripts {
    /// What an expression gives now, as `pack`. It changes nothing, and costs the pack nothing.
    pub fn evaluate(&self, pack: Id, agent: Option<EntityId>, expression: &Expression) -> Result<Reading, ReadError> {
        let failed = |message| ReadError { kind: ReadErrorKind::Failed, message };
        self.check_pack(pack).map_err(failed)?;
        let (shared, vm) = (&*self.shared, self.shared.vm(pack));
        let agent = agent.filter(|&agent| shared.host.borrow().exists(agent));
        let read = || {
            let (value, trail) =
                self.call_typed::<Value>(&vm, &expression.script.bytecode, agent, expression.is_lenient)?;
            let mut copier = Copier { left: MAX_VALUES, open: Vec::new(), tables: Vec::new() };
            let value = copier.copy(&value)?;
            let Some(log) = shared.write_log.as_ref().filter(|_| expression.is_path) else {
                return Ok(Reading { value, by: None });
            };
            let keys = trail.keys.sequence_values().collect::<mlua::Result<Vec<Value>>>()?;
            let mut slots = Vec::new();
            for (table, key) in keys.chunks_exact(2).filter_map(|pair| Some((pair[0].as_table()?, &pair[1]))) {
                let file = trail.locals.iter().find(|(view, _)| view == table).map(|(_, file)| file.as_ptr().cast());
                let slot = (file.unwrap_or(table.to_pointer()), Key::of(key));
                log.settle(slot, &table.raw_get(key)?);
                slots.push(slot);
            }
            Ok(Reading { value, by: log.latest(&slots, &copier.tables) })
        };
        // It is asked in every tick, so it gets what a whole pack does.
        let usual = vm.sandbox.meter.step_limit.replace(limits::TICK_BUDGET);
        let reading = if expression.is_pure { shared.observe(&vm, read).0 } else { self.read_only(&vm, read) };
        vm.sandbox.meter.step_limit.set(usual);
        reading.map_err(|mut error| {
            if error.kind == ReadErrorKind::Overran {
                error.message = error.message.replace(&limits::STEPS.to_string(), &limits::TICK_BUDGET.to_string());
            }
            if agent.is_none() && error.message.contains("nil") && Expression::mentions_agent(&expression.text) {
                error.message += "; there is no `agent` here, so write `entity(id)` or `game:placed(key)`";
            }
            error
        })
    }

    /// Says so if the match has no such pack.
    pub fn check_pack(&self, pack: Id) -> Result<(), String> {
        let content = self.shared.content();
        let missing = || format!("there is no pack `{pack}`{}", suggestion(&pack, content.pack_ids()));
        content.pack(&pack).map(drop).ok_or_else(missing)
    }

    /// Runs what [`compile_typed`] has made.
    pub(super) fn call_typed<R: FromLuaMulti>(
        &self,
        vm: &Vm,
        bytecode: &[u8],
        agent: Option<EntityId>,
        is_lenient: bool,
    ) -> mlua::Result<(R, Trail)> {
        let (shared, lua, views) = (&*self.shared, &vm.sandbox.lua, RefCell::new(Vec::new()));
        let (results, keys) = lua.scope(|scope| {
            let raise_fence = scope.create_function(|_, ()| {
                shared.raise_fence(vm.pack);
                Ok(())
            })?;
            let (read, receiver, keys): (Function, Function, Table) =
                vm.routed_reads().call((raise_fence, is_lenient))?;
            let entity = scope.create_function(|_, id: Value| vm.handle(shared, self.living(&id)?))?;
            let state = scope.create_function(|_, (agent, node): (Value, Value)| self.state_of(vm, &agent, &node))?;
            let locals = scope.create_function(|_, file: Value| {
                let (view, file) = locals_of(vm, &file)?;
                views.borrow_mut().push((view.clone(), file));
                Ok(view)
            })?;
            let score = scope.create_function(|_, (agent, node): (Value, Value)| self.score_of(&agent, &node))?;
            let agent = agent.map(|entity| vm.handle(shared, entity)).transpose()?;
            let chunk = lua.load(bytecode).set_name(format!("={}{FILE}", vm.pack)).set_mode(ChunkMode::Binary);
            Ok((chunk.call::<R>((&vm.game, agent, entity, state, locals, score, read, receiver))?, keys))
        })?;
        Ok((results, Trail { keys, locals: views.take() }))
    }

    /// An entity that is in the match, from itself or its id.
    fn living(&self, value: &Value) -> mlua::Result<EntityId> {
        let id = value.as_table().and_then(entity_of).or_else(|| value.as_u64().map(EntityId));
        let id = id.ok_or_else(|| refuse(format!("expected an entity or its id, not {}", kind_of(value))))?;
        let exists = self.shared.host.borrow().exists(id);
        if exists { Ok(id) } else { Err(refuse(format!("there is no entity {id} at this moment"))) }
    }

    /// The node of an agent's tree that has a path, or else the first that has it as a name.
    pub(super) fn node_called(&self, entity: EntityId, asked: &str) -> Result<NodeIndex, String> {
        let instance = self.instances.get(entity).ok_or_else(|| format!("entity {entity} has no tree"))?;
        let tree = &instance.agent.compiled.tree;
        let is_called = |&node: &NodeIndex| tree.name(node) == Some(asked);
        let found = (0..tree.len()).find(|&node| tree.path(node) == asked).or_else(|| (0..tree.len()).find(is_called));
        let names = (0..tree.len()).filter_map(|node| tree.name(node));
        found.ok_or_else(|| format!("entity {entity} has no node `{asked}`{}", suggestion(asked, names)))
    }

    fn node_of(&self, agent: &Value, node: &Value) -> mlua::Result<(EntityId, NodeIndex)> {
        let entity = self.living(agent)?;
        let asked = node.as_string().ok_or_else(|| refuse("expected an agent, and the name or path of a node"))?;
        Ok((entity, self.node_called(entity, &asked.to_string_lossy()).map_err(refuse)?))
    }

    fn state_of(&self, vm: &Vm, agent: &Value, node: &Value) -> mlua::Result<Option<Table>> {
        let (entity, node) = self.node_of(agent, node)?;
        let is_running = |instance: &&TreeInstance| instance.progress.status(node) == Some(Status::Running);
        let Some(instance) = self.instances.get(entity).filter(is_running) else { return Ok(None) };
        // An empty one is not saved, so a match that has been rewound could not repeat a write to it.
        let Some(run) = instance.agent.runs.iter().find(|run| run.node == node && !run.state.is_empty()) else {
            return Ok(Some(vm.params_table(&self.shared, &Data::table())));
        };
        if run.pack != vm.pack {
            return Err(refuse(format!("that node runs as the pack `{}`; ask as that pack", run.pack)));
        }
        self.shared.expose(vm.pack, &run.state);
        if run.state.has_metatable() {
            self.shared.raise_fence(vm.pack);
        }
        Ok(Some(run.state.clone()))
    }

    fn score_of(&self, agent: &Value, node: &Value) -> mlua::Result<Option<f64>> {
        // Scores are no part of the state, so a replay could not repeat a write that depended on one.
        if !self.shared.gate.is_shut.get() {
            return Err(refuse("`score` is only for a line that writes nothing"));
        }
        let (entity, node) = self.node_of(agent, node)?;
        let score = self.node_states(entity).get(node).and_then(|state| state.score);
        Ok(Data::from(score.map(|score| score as f32)).as_number())
    }
}

impl Vm {
    fn routed_reads(&self) -> &Function {
        let make = || {
            self.sandbox.call_free(&self.engine(|| self.sandbox.prelude(&READS)), (&self.sandbox.natives, &self.game))
        };
        self.reads.get_or_init(|| make().expect("the engine's own Lua has no limits"))
    }

    /// The top-level locals that play can change, of a file that has run, as they are now.
    pub(super) fn locals_of(&self, file: Id) -> Option<Table> {
        self.sandbox.call_locals("view", file.as_str())?
    }
}

fn locals_of(vm: &Vm, file: &Value) -> mlua::Result<(Table, Id)> {
    let asked = file.as_string().ok_or_else(|| refuse("`locals` takes the path of a script"))?.to_string_lossy();
    let asked = whole_id(&asked, || vm.pack.as_str());
    Id::from_existing(&asked).and_then(|file| Some((vm.locals_of(file)?, file))).ok_or_else(|| {
        let files = vm.sandbox.loaded_files();
        refuse(format!("`{asked}` has not run as the pack `{}`{}", vm.pack, suggestion(&asked, files)))
    })
}

/// Copies any value out of a VM, and runs no code.
struct Copier {
    left: usize,
    /// The tables that lead to the value being copied.
    open: Vec<*const c_void>,
    /// Every table that it has met.
    tables: Vec<*const c_void>,
}

impl Copier {
    fn copy(&mut self, value: &Value) -> mlua::Result<Data> {
        let size = 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / 64);
        let too_large = || refuse(format!("it gives more than {MAX_VALUES} values; ask for a part of that"));
        self.left = self.left.checked_sub(size).ok_or_else(too_large)?;
        Ok(match value {
            Value::String(text) => text.to_string_lossy().into(),
            Value::Table(table) if let Some(entity) = entity_of(table) => entity.into(),
            Value::Table(table) if !is_sealed(table) => self.copy_table(table)?,
            other => scalar(other).unwrap_or_else(|| format!("({})", kind_of(other)).into()),
        })
    }

    fn copy_table(&mut self, table: &Table) -> mlua::Result<Data> {
        if self.open.contains(&table.to_pointer()) {
            return Ok("(a table that it is in)".into());
        } else if self.open.len() >= DEEPEST {
            return Ok("(a table)".into());
        }
        self.open.push(table.to_pointer());
        self.tables.push(table.to_pointer());
        let mut copy = Data::table();
        table.for_each(|key: Value, value: Value| {
            let (key, value) = (self.copy(&key)?, self.copy(&value)?);
            copy.set(key, value);
            Ok(())
        })?;
        self.open.pop();
        Ok(copy)
    }
}
