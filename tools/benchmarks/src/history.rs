//! What the inspector's history costs with 130 of base's soldiers: on the tick, in memory, to rewind and to replay.

use std::path::Path;
use std::sync::Arc;

use starloom_loader::{Catalog, Session};
use starloom_pack::{Profile, Scanner};
use starloom_sim::{HISTORY_SECONDS, Resimulation, Setup, Sim, TICKS_PER_SECOND};

use crate::mod_list::{ModList, sources};
use crate::report::{self, median, percentile, timed};
use crate::{Outcome, probe};

const SECOND: u64 = TICKS_PER_SECOND as u64;
pub const PLAYED: u64 = (HISTORY_SECONDS + 10) * SECOND;
const MANIFEST: &str = "format = 1\nid = \"crowd\"\nversion = \"1.0.0\"\n[dependencies]\nbase = \"*\"\n";
const MODES: &str = "
    [mode.fighting]
    script = 'scripts/mode.lua'
    params.teams = 2
    [mode.walking]
    script = 'scripts/mode.lua'
    params.teams = 1
    [patch.behavior.'base:soldier']
    add.params.sight = ";
/// Keeps 130 soldiers alive, all over the sandbox's planet.
pub const MODE: &str = "return {
    start = function(game)
        game.memory.home, game.memory.soldiers = game:spawn('planet', 'base:meadow'), {}
    end,
    tick = function(game)
        if game.tick % 30 ~= 1 then return end
        local soldiers = game.memory.soldiers
        for index = 1, 130 do
            if not (soldiers[index] and soldiers[index].valid) then
                local direction = vector.create(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
                local team, position = `team {index % game.params.teams}`, game.memory.home:surface(direction)
                soldiers[index] = game:spawn('character', 'base:trooper', { team = team, position = position })
            end
        end
    end,
}";

pub fn run() -> Outcome {
    for mode in ["fighting", "walking"] {
        let (mut plain, mut kept) = (start(mode)?, start(mode)?);
        kept.keep_history();
        let (mut without, mut with) = (0.0, 0.0);
        // In turns, so that a machine that is busy for a while slows both alike.
        for _ in 0..PLAYED / SECOND {
            without += timed(|| play(&mut plain, SECOND)).1 / PLAYED as f64;
            with += timed(|| play(&mut kept, SECOND)).1 / PLAYED as f64;
        }
        if plain.hash() != kept.hash() || !kept.faults().is_empty() {
            return Err(format!("the two matches differ, or a script failed: {:?}", kept.faults()).into());
        }
        report::ratio(&format!("{mode}: mean tick with history"), with * 1000.0, "µs", without * 1000.0, 1.15);
        let peak = |keeps: &str| probe::run("history-memory", format!("{mode}{keeps}")).map(|figures| figures[0]);
        report::bounded(
            &format!("{mode}: memory that history adds"),
            (peak("+")? - peak("")?) * 1.048_576,
            "MB",
            100.0,
        );
        rewind(mode, &mut kept)?;
        replay(mode, &mut kept)?;
    }
    Ok(())
}

/// The peak memory of a match. A `+` after the mode keeps its history.
pub fn memory_probe(argument: &str) -> Outcome<Vec<f64>> {
    let mut sim = start(argument.trim_end_matches('+'))?;
    if argument.ends_with('+') {
        sim.keep_history();
    }
    play(&mut sim, PLAYED);
    Ok(vec![probe::peak_memory()])
}

fn rewind(mode: &str, sim: &mut Sim) -> Outcome {
    let mut times = Vec::new();
    for tick in sim.span().rev().step_by(37).skip(1) {
        let (result, time) = timed(|| sim.seek(tick));
        times.push(result.map(|()| time)?);
    }
    report::figure(&format!("{mode}: rewinding, median"), median(&times), "ms");
    report::figure(&format!("{mode}: rewinding, slowest"), percentile(&times, 1.0), "ms");
    Ok(())
}

fn replay(mode: &str, sim: &mut Sim) -> Outcome {
    // One tick before a snapshot, so that the way to the mark is the longest.
    sim.seek(PLAYED - 10 * SECOND - 1)?;
    sim.set_mark();
    sim.seek(PLAYED)?;
    let edited = catalog(-6)?;
    let (pause, (resimulation, time)) = (timed(|| sim.reload(edited)).1, timed(|| sim.wait_for_resimulation()));
    let Resimulation::Done(_) = resimulation else {
        return Err(format!("the replay did not end: {resimulation:?}").into());
    };
    report::figure(&format!("{mode}: the main thread's pause for the edit"), pause, "ms");
    report::ratio(&format!("{mode}: replaying 10 s, against real time"), pause + time, "ms", 10_000.0, 0.1);
    Ok(())
}

fn catalog(added_sight: i32) -> Outcome<Arc<Catalog>> {
    catalog_of(&format!("{MODES}{added_sight}"), &[("scripts/mode.lua", MODE)])
}

/// `base`, and a pack `crowd` with this content and these scripts.
pub fn catalog_of(content: &str, scripts: &[(&'static str, &str)]) -> Outcome<Arc<Catalog>> {
    let list = ModList::write(1)?;
    let files = [&[("pack.toml", MANIFEST), ("content/a.toml", content)], scripts].concat();
    let files: Vec<_> = files.into_iter().map(|(path, text)| (path, text.to_owned())).collect();
    list.put_folder("crowd", &files)?;
    let mut sources = sources(list.path());
    sources.named.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs/base"));
    let loaded = Session::default().update(&Scanner::new(sources).scan(), &Profile::default()).loaded;
    loaded.errors().next().map_or(Ok(loaded.catalog.clone()), |error| Err(error.to_string().into()))
}

pub fn start(mode: &str) -> Outcome<Sim> {
    Ok(Sim::new(catalog(0)?, Setup::new(format!("crowd:{mode}").as_str().into(), 1))?)
}

pub fn play(sim: &mut Sim, ticks: u64) {
    for _ in 0..ticks {
        sim.step();
        sim.take_cues();
    }
}
