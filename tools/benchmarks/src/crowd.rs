//! A crowd of agents that stand apart in empty space, each on a 12-node tree with Lua leaves.

use std::sync::Arc;

use starloom_loader::{Catalog, Reload, Session};
use starloom_pack::{Pack, Profile, Scan};
use starloom_sim::{Report, Setup, Sim};

use crate::Outcome;

const MANIFEST: &str = "format = 1\nid = \"crowd\"\nversion = \"1.0.0\"\n";

const CONTENT: &str = r#"
[mode.main]
script = "scripts/mode.lua"
[behavior.guard]
script = "scripts/guard.lua"
[character.guard]
behavior = "guard"
"#;

/// On the tick `REPORT` it prints the shots fired, and the sum of the thinks that each agent has counted.
const MODE: &str = r#"return {
  start = function(game)
    for n = 1, AGENTS do
      local position = vector.create(n % 100, 0, n // 100) * 5
      local memory = game:spawn("character", "guard", { team = "red", position = position }).memory
      memory.n, memory.t, memory.shots = n, 0, 0
    end
  end,
  tick = function(game)
    if game.tick == REPORT then
      local shots, thinks = 0, 0
      for _, guard in game:entities() do
        shots += guard.memory.shots
        thinks += guard.memory.t
      end
      print(shots, thinks)
    end
  end,
}"#;

/// The tree. The baseline runs this same text with a `bt` of its own.
pub const GUARD: &str = r#"local function busy(name, ticks)
  return bt.action(name, {
    start = function(agent) agent.memory.left = ticks end,
    tick = function(agent)
      local memory = agent.memory
      memory.left -= 1
      return if memory.left > 0 then bt.RUNNING else bt.SUCCESS
    end,
  })
end

return bt.reactive_selector {
  bt.reactive_sequence {
    bt.condition("hurt", function(agent)
      local memory = agent.memory
      memory.t += 1
      return (memory.t + memory.n) % 200 < 10
    end),
    busy("flee", 5),
  },
  bt.reactive_sequence {
    bt.condition("enemy", function(agent) return (agent.memory.t + 7 * agent.memory.n) % 100 < 30 end),
    bt.sequence { busy("aim", 3), bt.action("fire", function(agent) agent.memory.shots += 1 end) },
  },
  bt.sequence { busy("walk", 20), busy("rest", 10) },
}"#;

/// The pack, held in memory and loaded as a running game loads its edits.
pub struct Crowd {
    mode: String,
    session: Session,
}

impl Crowd {
    /// A crowd whose mode reports after `ticks`.
    pub fn new(agents: usize, ticks: usize) -> Self {
        let mode = MODE.replace("AGENTS", &agents.to_string()).replace("REPORT", &(ticks + 1).to_string());
        Self { mode, session: Session::default() }
    }

    pub fn load(&mut self, tree: &str) -> Reload {
        let files = [
            ("pack.toml", MANIFEST),
            ("content/a.toml", CONTENT),
            ("scripts/mode.lua", &self.mode),
            ("scripts/guard.lua", tree),
        ];
        self.session
            .update(&Scan { packs: vec![Pack::from_files(files)], diagnostics: Vec::new() }, &Profile::default())
    }

    pub fn start(&mut self, tree: &str) -> Outcome<Sim> {
        start(self.load(tree).loaded.catalog)
    }
}

pub fn start(catalog: Arc<Catalog>) -> Outcome<Sim> {
    Ok(Sim::new(catalog, Setup::new("crowd:main".into(), 1))?)
}

/// Runs the tick on which the mode reports, and gives its shots and thinks.
pub fn totals(sim: &mut Sim) -> Outcome<(usize, usize)> {
    sim.take_reports();
    sim.step();
    let reports = sim.take_reports();
    let Some(Report::Log { message, .. }) = reports.first() else {
        return Err(format!("no report: {reports:?}").into());
    };
    let (shots, thinks) = message.split_once('\t').ok_or("the report is not two numbers")?;
    Ok((shots.parse()?, thinks.parse()?))
}
