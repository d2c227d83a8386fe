//! Ten thousand agents: a whole tick against bare leaf calls, memory, sleepers, and the pause for an edit.

use mlua::{Function, Lua, Table, Value};

use crate::crowd::{self, Crowd, GUARD};
use crate::report::{self, median, timed};
use crate::{Outcome, probe};

const AGENTS: usize = 10_000;
const TICKS: usize = 200;
const SLEEPER: &str = "return bt.wait { seconds = 1000 }";

pub fn run() -> Outcome {
    let (mut sim, mut bare) = (Crowd::new(AGENTS, TICKS).start(GUARD)?, Bare::new()?);
    // Turn about, so that whatever else the machine is doing slows both alike.
    let (mut ticks, mut baselines) = (Vec::new(), Vec::new());
    for _ in 0..TICKS / 10 {
        for _ in 0..10 {
            let (result, time) = timed(|| bare.tick());
            baselines.push(result.map(|()| time)?);
        }
        ticks.extend([(); 10].map(|()| timed(|| sim.step()).1));
    }
    if crowd::totals(&mut sim)? != (bare.total("shots")?, bare.total("t")?) {
        return Err("the baseline did not make the same leaf calls".into());
    }
    let tick = median(&ticks);
    report::ratio("whole tick, 10,000 agents thinking", tick, "ms", median(&baselines), 2.0);
    report::bounded("memory an agent", probe::run("crowd-memory", "")?[0], "KB", 2.0);

    let mut sleepers = Crowd::new(AGENTS, TICKS).start(SLEEPER)?;
    let asleep = median(&[(); TICKS].map(|()| timed(|| sleepers.step()).1));
    report::ratio("whole tick, 10,000 agents asleep", asleep * 1000.0, "µs", tick * 1000.0, 0.05);
    report::bounded("pause for a tree's edit, 1,000 agents on it", edit_pause()?, "ms", 8.0);
    Ok(())
}

/// Each edit renames two actions, so that the agents that are running those are halted.
fn edit_pause() -> Outcome<f64> {
    let mut crowd = Crowd::new(1_000, 0);
    let mut sim = crowd.start(GUARD)?;
    let pause = |number: usize| {
        let reload =
            crowd.load(&GUARD.replace("walk", &format!("walk {number}")).replace("aim", &format!("aim {number}")));
        (0..5).for_each(|_| sim.step());
        reload.is_new.then(|| timed(|| sim.reload(reload.loaded.catalog)).1).ok_or("an edit did not apply")
    };
    Ok(median(&(0..41).map(pause).collect::<Result<Vec<_>, _>>()?))
}

/// What the process grows by for each agent, entity and all, in thousands of bytes.
pub fn memory_probe(_: &str) -> Outcome<Vec<f64>> {
    let catalogs = [1, AGENTS].map(|agents| Crowd::new(agents, TICKS).load(GUARD).loaded.catalog);
    let resident = catalogs.map(|catalog| -> Outcome<f64> {
        let mut sim = crowd::start(catalog)?;
        // The allocator gives back what spawning has freed only after a second, and only while it is in use.
        for _ in 0..100 {
            sim.step();
            drop(std::hint::black_box(vec![0_u8; 1 << 20]));
            std::thread::sleep(std::time::Duration::from_millis(15));
        }
        Ok(probe::status_in_mib("VmRSS:"))
    });
    let [one, all] = resident;
    Ok(vec![(all? - one?) * 1024.0 * 1024.0 / 1000.0 / AGENTS as f64])
}

/// The baseline: the same leaves, called in the same order by plain Rust, on plain tables with no sandbox or budget.
struct Bare {
    /// Each agent, and which of the actions it is running.
    agents: Vec<(Table, Option<usize>)>,
    hurt: Function,
    enemy: Function,
    fire: Function,
    /// The `start` and `tick` of each action that takes time.
    actions: [(Function, Function); 4],
    _lua: Lua,
}

const FLEE: usize = 0;
const AIM: usize = 1;
const WALK: usize = 2;
const REST: usize = 3;

/// Makes the tree's text collect its leaves, and return a boolean for whether an action is still running.
const COLLECTING_BT: &str = "leaves = {}
    local function leaf(name, body) leaves[name] = body end
    local function none() end
    bt = { RUNNING = true, SUCCESS = false, action = leaf, condition = leaf }
    bt.sequence, bt.reactive_sequence, bt.reactive_selector = none, none, none";

impl Bare {
    fn new() -> mlua::Result<Self> {
        let lua = Lua::new();
        lua.load(COLLECTING_BT).exec()?;
        // Lets Luau look `bt.RUNNING` up once, as it does in the game.
        lua.globals().set_safeenv(true);
        lua.load(GUARD).exec()?;
        let leaves: Table = lua.globals().get("leaves")?;
        let action = |name| leaves.get::<Table>(name).and_then(|steps| Ok((steps.get("start")?, steps.get("tick")?)));
        let agent = |n| {
            let memory = lua.create_table_from([("n", n), ("t", 0), ("shots", 0)])?;
            Ok((lua.create_table_from([("memory", memory)])?, None))
        };
        Ok(Self {
            agents: (1..=AGENTS).map(agent).collect::<mlua::Result<_>>()?,
            hurt: leaves.get("hurt")?,
            enemy: leaves.get("enemy")?,
            fire: leaves.get("fire")?,
            actions: [action("flee")?, action("aim")?, action("walk")?, action("rest")?],
            _lua: lua,
        })
    }

    fn tick(&mut self) -> mlua::Result<()> {
        for (agent, running) in &mut self.agents {
            let (agent, was_running) = (&*agent, *running);
            let run = |action: usize| -> mlua::Result<Option<usize>> {
                let (start, tick) = &self.actions[action];
                if was_running != Some(action) {
                    start.call::<()>(agent)?;
                }
                Ok(tick.call::<bool>(agent)?.then_some(action))
            };
            *running = if self.hurt.call(agent)? {
                run(FLEE)?
            } else if self.enemy.call(agent)? {
                let aiming = run(AIM)?;
                if aiming.is_none() {
                    self.fire.call::<Value>(agent)?;
                }
                aiming
            } else if was_running != Some(REST) && run(WALK)?.is_some() {
                Some(WALK)
            } else {
                run(REST)?
            };
        }
        Ok(())
    }

    fn total(&self, field: &str) -> mlua::Result<usize> {
        self.agents.iter().map(|(agent, _)| agent.get::<Table>("memory")?.get::<usize>(field)).sum()
    }
}
