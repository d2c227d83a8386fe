//! Agents that cross a level of 100 rooms, 200 m wide, and a door that opens and shuts.

use starloom_loader::load_fixture;
use starloom_sim::{Report, Setup, Sim, TICKS_PER_SECOND};

use crate::Outcome;
use crate::games::play;
use crate::report::{self, median, timed};

const CONTENT: &str = r#"
[mode.main]
script = "scripts/mode.lua"
gravity = "uniform"
[prop.floor]
collider = { size = [200, 1, 200], offset = [0, -1, 0] }
[prop.wall]
collider.size = [17, 3, 0.5]
[prop.door]
collider.size = [4, 3, 0.5]
[character.walker]
"#;

/// The walls leave gaps at the corners. Each agent asks for a path once a second, to the far side of the level.
const MODE: &str = r#"local v = vector.create
return {
  start = function(game)
    game:spawn("prop", "floor")
    for line = -80, 80, 20 do
      for room = -90, 90, 20 do
        local along = room + (if (line * 7 + room * 13) % 30 == 0 then 1.5 else -1.5)
        game:spawn("prop", "wall", { position = v(along, 0, line) })
        game:spawn("prop", "wall", { position = v(line, 0, along), forward = v(1, 0, 0) })
      end
    end
    game.memory.agents = {}
    for n = 1, 200 do
      local position = v(n * 0.9 - 90.5, 0, if n % 2 == 0 then 95 else -95)
      table.insert(game.memory.agents, { entity = game:spawn("character", "walker", { position = position }), goal = -position })
    end
  end,
  tick = function(game)
    for n = game.tick % 60 + 1, 200, 60 do
      local agent = game.memory.agents[n]
      local path = game:path(agent.entity.position, agent.goal)
      if path then agent.entity:move_along(path) else print("no way") end
    end
  end,
}"#;

/// Shuts or opens a door between two rooms, and says whether a path still goes straight through where it stands.
const TOGGLE: &str = "(function(memory)
  if memory.door then memory.door:remove() end
  memory.door = if memory.door then nil else game:spawn('prop', 'door', { position = vector.create(18.5, 0, 0) })
  return #assert(game:path(vector.create(18.5, 0, -4), vector.create(18.5, 0, 4))) == 1
end)(game.memory)";

fn start() -> Outcome<Sim> {
    let catalog = load_fixture(&[("level/content/a.toml", CONTENT), ("level/scripts/mode.lua", MODE)]).catalog;
    Ok(Sim::new(catalog, Setup::new("level:main".into(), 1))?)
}

pub fn run() -> Outcome {
    let second = u64::from(TICKS_PER_SECOND);
    let mut sim = start()?;
    let first: Vec<f64> = (0..second).map(|_| timed(|| sim.step()).1).collect();
    if sim.take_reports().iter().any(|report| matches!(report, Report::Log { .. })) {
        return Err("an agent found no way across the level".into());
    }
    report::figure("the first second, in which the mesh is built", first.iter().sum(), "ms");
    report::figure("its slowest tick", first.into_iter().fold(0.0, f64::max), "ms");
    report::bounded("a tick of 200 walkers, each asking once a second", play(&mut sim, 10 * second)?, "ms", 1.0);

    let (catalog, save) = (sim.catalog(), sim.save()?);
    let mut loaded = Sim::load(catalog, &save)?;
    let slowest = (0..second).map(|_| timed(|| loaded.step()).1).fold(0.0, f64::max);
    report::figure("the slowest tick in the first second after a load", slowest, "ms");

    let (mut times, mut late) = (Vec::new(), 0);
    for round in 0..20 {
        let (is_open, time) = timed(|| sim.with_scripts(|scripts| scripts.console("level".into(), None, TOGGLE)));
        late += u8::from((is_open? == "true") != (round % 2 == 1));
        times.push(time);
    }
    report::figure("a door's change and the next path through it", median(&times), "ms");
    report::bounded("changes that paths missed in the same tick, of 20", late.into(), "", 0.0);
    Ok(())
}
