//! The strategy game with 200 working colonies, against real time.

use std::path::Path;

use starloom_loader::Progress;
use starloom_pack::Profile;
use starloom_sim::{Setup, Sim, TICKS_PER_SECOND};

use crate::Outcome;
use crate::mod_list::{ModList, sources};
use crate::report::{self, timed};

const SECONDS: u32 = 120;
const MANIFEST: &str = "format = 1\nid = \"crowded\"\nversion = \"1.0.0\"\n[dependencies]\nfrontier = \"*\"\n";
const CONTENT: &str = "[rule.main]\nscript = \"scripts/rule.lua\"\n";

/// Gives one AI empire 200 more colonies. Each has a port and one step of a chain, so all ship to each other.
const RULE: &str = r#"
local CHAIN = { "iron_ore", "steel", "copper_ore", "wire", "parts", "data" }
local BUILDINGS = { "frontier:port", "frontier:solar_array", "frontier:solar_array", "frontier:habitat", "frontier:habitat" }
return { start = function(game)
  local count = 0
  for _, star in game:stars_near(0, 1000, 400) do
    local recipes = table.create(7, `frontier:{CHAIN[count % #CHAIN + 1]}`)
    local with = { slots = 14, deposits = { iron = 1, copper = 1 }, recipes = recipes, buildings = BUILDINGS }
    if count < 200 and game:call("frontier:main", "grant_colony", "union", { star = star, planet = 1 }, with) then
      count += 1
    end
  end
  assert(count == 200, "there are too few planets")
end }"#;

pub fn run() -> Outcome {
    let list = ModList::write(1)?;
    let files = [("pack.toml", MANIFEST), ("content/a.toml", CONTENT), ("scripts/rule.lua", RULE)];
    list.put_folder("crowded", &files.map(|(path, text)| (path, text.to_owned())).into())?;
    let mut sources = sources(list.path());
    sources
        .named
        .extend(["base", "frontier"].map(|pack| Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs").join(pack)));
    let catalog = starloom_loader::load(&sources, &Profile::default(), &Progress::default()).catalog;
    let mut sim = Sim::new(catalog, Setup::new("frontier:main".into(), 1))?;

    let ((), time) = timed(|| (0..SECONDS * TICKS_PER_SECOND).for_each(|_| sim.step()));
    if let Some((fault, _)) = sim.faults().first() {
        return Err(format!("a script failed: {}", fault.message).into());
    }
    report::ratio("a second with 200 colonies, against real time", time / f64::from(SECONDS), "ms", 1000.0, 0.05);
    Ok(())
}
