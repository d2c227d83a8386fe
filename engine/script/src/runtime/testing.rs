//! A pack's Lua tests, which run in the pack's own VM in a real match, and so see its memory.
//!
//! The match has to exist before the test says which it wants. So a test is first run in none, up to its
//! `t:start`, and then again from its top in the right one. Nothing before `t:start` can reach the game.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Lua, MultiValue, Table, Thread, Value};
use starloom_kinds::{EntityId, Id};
use starloom_pack::{Code, Diagnostic, Pack};

use super::{Change, Scripts, Vm};
use crate::copy::Reader;
use crate::sandbox::{CallLimits, Fault, Prelude, caller, is_lua, prelude, split_file, suggestion};
use crate::{Api, Content, Data, Host};

static TESTING: Prelude = prelude!("testing.luau");

/// One `test(name, function(t) ... end)`, bound to the match whose scripts it came from.
pub struct Test {
    /// What its file calls it.
    pub name: String,
    /// The line that declares it.
    pub line: u32,
    file: Id,
    /// One for its first match, and one for each that `game:finish { next }` leads to.
    bodies: Vec<Function>,
    /// Which of those matches this is, and how many people play in it.
    level: (usize, u8),
    thread: Option<Thread>,
    waiting_at: Option<u32>,
    /// The error that the call at which it waits is to raise.
    refusal: Option<String>,
    /// What that call is to return.
    answer: Option<&'static str>,
}

/// What a test needs next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TestStep {
    /// A match that has just started. If this one is not that, run the test again in one that is.
    Start {
        /// Its mode, which exists.
        mode: Id,
        /// Its seed.
        seed: u64,
        /// How many people play.
        players: u8,
        /// Answers to its lobby, as typed.
        choices: BTreeMap<String, String>,
        /// What its pack has stored in earlier matches.
        storage: BTreeMap<Data, Data>,
    },
    /// Likewise, the match in the save or replay at this path in its pack.
    Load(String),
    /// That a player do something.
    Input {
        /// Who.
        player: u8,
        /// The method of `t` that was called, such as `press`.
        verb: String,
        /// Its arguments after the player.
        arguments: Vec<Data>,
    },
    /// That its match run for this many ticks.
    Run(u64),
    /// Nothing: it has passed.
    Passed,
}

impl Test {
    /// The line of its file at which it is waiting, or else the one that declares it.
    pub fn current_line(&self) -> u32 {
        self.waiting_at.unwrap_or(self.line)
    }

    /// Before it starts, has it run its function for a later match, counted from 0, in which so many people play.
    pub fn skip_to(&mut self, level: usize, players: u8) {
        self.level = (level.min(self.bodies.len() - 1), players);
    }

    /// How many matches it plays, one after another.
    pub fn levels(&self) -> usize {
        self.bodies.len()
    }

    /// Has the call at which it is waiting raise this error.
    pub fn refuse(&mut self, why: String) {
        self.refusal = Some(why);
    }

    /// The files of a pack that may hold tests, as `pack:path`.
    pub fn files(pack: &Pack) -> Vec<Id> {
        let files = pack.files_in("tests").filter(|file| is_lua(file));
        files.map(|file| Id::from(&format!("{}:{}", pack.id(), file.path()))).collect()
    }
}

/// A world in which nothing is or happens.
struct EmptyWorld;

impl Host for EmptyWorld {
    fn tick(&self) -> u64 {
        0
    }

    fn exists(&self, _: EntityId) -> bool {
        false
    }

    fn is_valid(&self, _: EntityId) -> bool {
        false
    }

    fn behavior(&self, _: EntityId) -> Option<(Id, Data)> {
        None
    }

    fn begin_think(&mut self, _: EntityId) -> bool {
        false
    }

    fn stat(&self, _: EntityId, _: &str) -> Data {
        Data::Nil
    }

    fn stats(&self, _: EntityId) -> Data {
        Data::Nil
    }

    fn set_stat(&mut self, _: Id, _: EntityId, _: &str, _: Data) -> Result<(), String> {
        Err("there is no match".into())
    }

    fn emit(&mut self, _: Id, _: String, _: Data) -> Result<(), String> {
        Err("there is no match".into())
    }
}

impl Scripts {
    /// Scripts in which to find tests, and to run one as far as its `t:start`.
    pub fn without_match(content: Arc<dyn Content>) -> Self {
        Self::new(content, &Api::new(), Rc::new(RefCell::new(EmptyWorld)), Id::default(), 0)
    }

    /// Runs a test file's top level, and gives the tests that it declares.
    pub fn tests(&mut self, file: Id) -> Result<Vec<Test>, Diagnostic> {
        let (content, vm) = (self.shared.content(), self.shared.vm(split_file(&file).0.into()));
        let (lua, found) = (&vm.sandbox.lua, Rc::new(RefCell::new(Vec::new())));
        let sink = found.clone();
        let declare = move |lua: &Lua, (name, bodies): (Value, MultiValue)| {
            let bodies = Vec::from_iter(bodies.iter().map_while(|body| body.as_function().cloned()));
            let (Value::String(name), false) = (name, bodies.is_empty()) else {
                return Err(mlua::Error::runtime("`test` takes a name and a function"));
            };
            let (name, (_, line)) = (name.to_string_lossy(), caller(lua)?);
            sink.borrow_mut().push(Test {
                name,
                line,
                file,
                bodies,
                level: (0, 0),
                thread: None,
                waiting_at: None,
                refusal: None,
                answer: None,
            });
            Ok(())
        };
        let declare = vm.engine(|| lua.create_function(declare));
        let usual: Function = vm.engine(|| vm.sandbox.hooks.raw_get("global"));
        let others = usual.clone();
        let global = move |_: &Lua, (key, globals): (Value, Table)| match key.as_string() {
            Some(name) if name == "test" => Ok(Value::Function(declare.clone())),
            _ => others.call((key, globals)),
        };
        vm.engine(|| vm.sandbox.hooks.raw_set("global", lua.create_function(global)?));
        let loaded = vm.sandbox.load_test(&*content, file);
        vm.engine(|| vm.sandbox.hooks.raw_set("global", usual));
        loaded.map(|_| found.take()).map_err(|fault| self.failure(*fault, file, None))
    }

    /// Runs a test until it needs something or ends. An error is its failure.
    pub fn resume_test(&mut self, test: &mut Test) -> Result<TestStep, Diagnostic> {
        let (content, vm) = (self.shared.content(), self.shared.vm(split_file(&test.file).0.into()));
        self.shared.call_bill.open(vm.pack);
        let step = vm.sandbox.meter.run(&vm.sandbox.lua, CallLimits::CALL, || resume(&vm, test));
        let request = step.map_err(|fault| self.failure(*fault, test.file, Some(test.line)))?;
        let Some((verb, asked, number, line, players, choices, first, second)) = request else {
            return Ok(TestStep::Passed);
        };
        test.waiting_at = line;
        match verb.as_str() {
            "load" => Ok(TestStep::Load(asked)),
            "run" => Ok(TestStep::Run(number as u64)),
            "result" => {
                match self.node_result(EntityId(number as u64), &asked) {
                    Ok(result) => test.answer = result,
                    Err(why) => test.refuse(why),
                }
                Ok(TestStep::Run(0))
            }
            "input" => match [first, second].iter().map(|value| Reader::new().read(value)).collect() {
                Ok(arguments) => Ok(TestStep::Input { player: number as u8, verb: asked, arguments }),
                Err(why) => {
                    test.refuse(why);
                    self.resume_test(test)
                }
            },
            _ => {
                if let Some(mode) = content.current_id("mode", &asked).filter(|&mode| content.mode(mode).is_some()) {
                    let (players, choices) = (players.unwrap_or(0), choices.unwrap_or_default());
                    let storage = Reader::new().read(&first).map_err(|why| {
                        self.failure(
                            Fault::new(format!("t:start cannot take this `storage`: {why}")),
                            test.file,
                            Some(test.line),
                        )
                    })?;
                    let storage = storage.as_table().cloned().unwrap_or_default();
                    return Ok(TestStep::Start { mode, seed: number as u64, players, choices, storage });
                }
                let modes = content.ids("mode").into_iter().map(|mode| mode.as_str());
                test.refusal = Some(format!("there is no mode `{asked}`{}", suggestion(&asked, modes)));
                self.resume_test(test)
            }
        }
    }

    /// How the node with this name or path last ended for a traced agent, as a test's `t:result` says it.
    pub fn node_result(&self, entity: EntityId, node: &str) -> Result<Option<&'static str>, String> {
        let node = self.node_called(entity, node)?;
        Ok(self.node_states(entity).get(node).and_then(|it| it.state).map(|change| match change {
            Change::Started => "running",
            Change::Succeeded => "success",
            Change::Failed => "failure",
            Change::Halted => "halted",
        }))
    }

    fn failure(&self, mut fault: Fault, file: Id, line: Option<u32>) -> Diagnostic {
        fault.or_at(&file, line);
        Diagnostic { code: Code::TestFailed, ..fault.diagnostic(&*self.shared.content()) }
    }
}

/// A verb, a name, a number and the line that asks; for a start, the players, the lobby's answers and the storage; and
/// for an input, its arguments.
type Request = (String, String, f64, Option<u32>, Option<u8>, Option<BTreeMap<String, String>>, Value, Value);

/// What the test yields, unless it ends.
fn resume(vm: &Vm, test: &mut Test) -> mlua::Result<Option<Request>> {
    let (thread, argument) = match test.thread.take() {
        Some(thread) => (thread, vm.sandbox.lua.pack_multi((test.refusal.take(), test.answer.take()))?),
        None => {
            let file = test.file;
            let line =
                move |lua: &Lua, ()| Ok(caller(lua).ok().filter(|(from, _)| *from == file).map(|(_, line)| line));
            let line = vm.sandbox.lua.create_function(line)?;
            let (level, players) = test.level;
            let t = vm.sandbox.prelude(&TESTING)?.call((&vm.sandbox.natives, &vm.game, line, level > 0, players))?;
            let arguments = vm.sandbox.lua.pack_multi((Value::Table(t), (level > 0).then_some(&vm.game)))?;
            (vm.sandbox.lua.create_thread(test.bodies[level].clone())?, arguments)
        }
    };
    let yielded: MultiValue = thread.resume(argument)?;
    let request = thread.is_resumable().then(|| vm.sandbox.lua.unpack_multi(yielded)).transpose();
    test.thread = Some(thread);
    request
}
