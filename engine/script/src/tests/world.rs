//! A host with `game:spawn(behavior, params)`, `entity:kill()`, `entity.team` and one order, `entity.busy`.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use starloom_kinds::{EntityId, Id};
use starloom_pack::Diagnostic;

use super::fixture::{Files, Fixture};
use crate::{Api, Data, Host, Output, ScriptState, Scripts};

#[derive(Clone, Default)]
pub struct TestEntity {
    pub behavior: Option<(Id, Data)>,
    pub is_dead: bool,
    pub is_busy: bool,
    pub thinks: u32,
    stats: Data,
}

#[derive(Clone)]
enum Event {
    Sync(EntityId),
    Named(String, Data),
    Gone(EntityId),
}

#[derive(Clone, Default)]
pub struct World {
    tick: u64,
    spawned: u64,
    pub entities: BTreeMap<EntityId, TestEntity>,
    events: VecDeque<Event>,
}

impl World {
    fn entity(&mut self, entity: EntityId) -> Result<&mut TestEntity, String> {
        self.entities.get_mut(&entity).ok_or_else(|| "it is dead".into())
    }
}

impl Host for World {
    fn tick(&self) -> u64 {
        self.tick
    }

    fn exists(&self, entity: EntityId) -> bool {
        self.entities.contains_key(&entity)
    }

    fn is_valid(&self, entity: EntityId) -> bool {
        self.entities.get(&entity).is_some_and(|it| !it.is_dead)
    }

    fn behavior(&self, entity: EntityId) -> Option<(Id, Data)> {
        self.entities.get(&entity).filter(|it| !it.is_dead)?.behavior.clone()
    }

    fn begin_think(&mut self, entity: EntityId) -> bool {
        let Ok(it) = self.entity(entity) else { return false };
        (it.is_busy, it.thinks) = (false, it.thinks + 1);
        !it.is_dead
    }

    fn stat(&self, entity: EntityId, name: &str) -> Data {
        self.stats(entity).get(name).clone()
    }

    fn stats(&self, entity: EntityId) -> Data {
        self.entities.get(&entity).map(|it| it.stats.clone()).unwrap_or_default()
    }

    fn set_stat(&mut self, _: Id, entity: EntityId, name: &str, value: Data) -> Result<(), String> {
        self.entity(entity).map(|it| it.stats.set(name, value))
    }

    fn emit(&mut self, _: Id, name: String, event: Data) -> Result<(), String> {
        self.events.push_back(Event::Named(name, event));
        Ok(())
    }
}

pub fn api() -> Api<World> {
    let mut api = Api::<World>::new();
    api.game_method("spawn", "(behavior: string?, params: any): Entity", "Spawns.", |world, call, arguments| {
        let (behavior, params): (Option<String>, Data) = arguments;
        world.spawned += 1;
        let (entity, behavior) = (EntityId(world.spawned), behavior.map(|id| (Id::from(&call.whole_id(&id)), params)));
        world.entities.insert(entity, TestEntity { behavior, ..TestEntity::default() });
        world.events.push_back(Event::Sync(entity));
        Ok(entity)
    });
    api.entity_method("kill", "(): ()", "Kills.", |world, _, entity, ()| {
        world.entity(entity)?.is_dead = true;
        let died = Event::Named("died".into(), Data::table().with("entity", entity));
        world.events.extend([Event::Sync(entity), died, Event::Gone(entity)]);
        Ok(())
    });
    api.entity_field(
        "team",
        "string",
        "Its team.",
        |world, entity| {
            if world.exists(entity) { Ok("red") } else { Err("dead".into()) }
        },
    );
    let is_busy = |world: &World, entity| world.entities.get(&entity).map(|it| it.is_busy).ok_or("it is dead".into());
    api.entity_property("busy", "boolean", "An order.", is_busy, |world, _, entity, is_busy| {
        world.entity(entity).map(|it| it.is_busy = is_busy)
    });
    api
}

/// A mode that spawns one agent, which `t:tree` plays.
pub const ONE_AGENT: (&str, &str) = ("t/mode", "return { start = function(game) game:spawn('tree') end }");

/// A match of `t:mode`.
pub struct Match {
    pub scripts: Scripts,
    pub world: Rc<RefCell<World>>,
    pub output: Vec<Output>,
    printed: usize,
}

impl Match {
    pub fn new(files: Files) -> Self {
        Self::seeded(files, 1)
    }

    pub fn seeded(files: Files, seed: u64) -> Self {
        let world = Rc::new(RefCell::new(World::default()));
        let scripts = Scripts::new(Fixture::new(files), &api(), world.clone(), "t:mode".into(), seed);
        let mut game = Self::of(scripts, world);
        game.settle(Scripts::start_pending);
        game
    }

    fn of(mut scripts: Scripts, world: Rc<RefCell<World>>) -> Self {
        // A busy machine must not change a test's result.
        scripts.set_time_limit(std::time::Duration::MAX);
        Self { scripts, world, output: Vec::new(), printed: 0 }
    }

    /// This match, saved to bytes and loaded under `files`.
    pub fn restored(&self, files: Files) -> Self {
        let state: ScriptState = postcard::from_bytes(&postcard::to_stdvec(&self.state()).unwrap()).unwrap();
        let world = Rc::new(self.world.as_ref().clone());
        let mut game = Self::of(Scripts::restore(Fixture::new(files), &api(), world.clone(), &state).unwrap(), world);
        game.sync_all();
        game
    }

    pub fn reload(&mut self, files: Files) {
        self.scripts.reload(Fixture::new(files));
        self.sync_all();
    }

    pub fn sync_all(&mut self) {
        let entities: Vec<_> = self.world.borrow().entities.keys().copied().collect();
        self.settle(|scripts| entities.into_iter().for_each(|entity| scripts.sync_tree(entity)));
    }

    pub fn state(&self) -> ScriptState {
        let (state, problems) = self.scripts.snapshot();
        assert_eq!(problems, []);
        state
    }

    fn settle(&mut self, act: impl FnOnce(&mut Scripts)) {
        act(&mut self.scripts);
        let next = || self.world.borrow_mut().events.pop_front();
        while let Some(event) = next() {
            match event {
                Event::Sync(entity) => self.scripts.sync_tree(entity),
                Event::Named(name, event) => {
                    let passed = self.scripts.before(&name, event, None);
                    passed.iter().for_each(|event| self.scripts.on(&name, event, None));
                }
                Event::Gone(entity) => {
                    self.world.borrow_mut().entities.remove(&entity);
                    self.scripts.forget(entity, Data::table().with("team", "red"));
                }
            }
        }
        self.output.extend(self.scripts.take_output());
    }

    /// Runs some ticks, and gives what has been printed since the last time, with `|` after each tick and `!` before
    /// the message of a fault.
    pub fn run(&mut self, ticks: usize) -> String {
        let mut words = self.news();
        for _ in 0..ticks {
            self.world.borrow_mut().tick += 1;
            [Scripts::begin_tick, Scripts::tick_handlers, Scripts::think]
                .into_iter()
                .for_each(|phase| self.settle(phase));
            words.extend(self.news());
            words.push("|".into());
        }
        words.join(" ")
    }

    /// Runs a tick for each `|` in `expected`.
    #[track_caller]
    pub fn expect(&mut self, expected: &str) -> &mut Self {
        assert_eq!(self.run(expected.matches('|').count()), expected);
        self
    }

    fn news(&mut self) -> Vec<String> {
        let from = std::mem::replace(&mut self.printed, self.output.len());
        let word = |output: &Output| match output {
            Output::Log { message, .. } => Some(message.replace('\t', " ")),
            Output::Fault { diagnostic, .. } => Some(format!("!{}", diagnostic.message)),
            _ => None,
        };
        self.output[from..].iter().filter_map(word).collect()
    }

    pub fn faults(&self) -> Vec<&Diagnostic> {
        let faults = self
            .output
            .iter()
            .map(|output| if let Output::Fault { diagnostic, .. } = output { Some(diagnostic) } else { None });
        faults.flatten().collect()
    }
}

/// A match whose `start` is `body`, which begins on line 2.
pub fn starting(body: &str) -> Match {
    Match::new(&[("t/mode", &format!("return {{ start = function(game)\n{body}\nend }}"))])
}

/// Checks what `body` prints as a mode's `start`.
#[track_caller]
pub fn prints(body: &str, expected: &str) {
    assert_eq!(starting(body).run(0), expected, "{body}");
}

/// Checks that `body` fails on its first line, with these words in the message or its help.
#[track_caller]
pub fn fails(body: &str, words: &str) {
    let game = starting(body);
    let report = game.faults().first().map(ToString::to_string).unwrap_or_default();
    assert!(report.starts_with("t: scripts/mode.lua:2: ") && report.contains(words), "{body}: {report:?}");
}
