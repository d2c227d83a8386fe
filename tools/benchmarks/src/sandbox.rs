//! The sandbox among 500 other packs: its tick, a snapshot, and the main thread's pause for a definition's edit.

use std::path::Path;

use starloom_loader::Session;
use starloom_pack::{Changes, Profile, Scanner};
use starloom_sim::{Setup, Sim, TICKS_PER_SECOND};

use crate::Outcome;
use crate::load::PACKS;
use crate::mod_list::{ModList, sources};
use crate::report::{self, median, percentile, timed};

const EDITS: usize = 41;
const MANIFEST: &str = "format = 1\nid = \"edit\"\nversion = \"1.0.0\"\n[dependencies]\nbase = \"*\"\n";

pub fn run() -> Outcome {
    let list = ModList::write(PACKS)?;
    list.put_folder("edit", &vec![("pack.toml", MANIFEST.to_owned())])?;
    let mut sources = sources(list.path());
    sources.named.push(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../packs/base"));
    let (mut scanner, mut session, profile) = (Scanner::new(sources), Session::default(), Profile::default());
    let catalog = session.update(&scanner.scan(), &profile).loaded.catalog;
    let mut sim = Sim::new(catalog, Setup::new("base:sandbox".into(), 1))?;

    let ticks: Vec<f64> = (0..60 * TICKS_PER_SECOND).map(|_| timed(|| sim.step()).1).collect();
    let real_time = 1000.0 / f64::from(TICKS_PER_SECOND);
    report::ratio(
        "mean tick, against real time",
        ticks.iter().sum::<f64>() / ticks.len() as f64,
        "ms",
        real_time,
        0.05,
    );
    report::figure("tick, 99th percentile", percentile(&ticks, 0.99), "ms");
    report::figure("snapshot", median(&[(); EDITS].map(|()| timed(|| sim.save()).1)), "ms");

    let edits = [
        ("pause: a weapon's damage", "[patch.weapon.\"base:rifle\"]\nadd.damage"),
        ("pause: every soldier's health", "[patch.character.\"#sandbox\"]\nadd.health"),
        ("pause: the planet underfoot", "[patch.planet.\"base:meadow\"]\nadd.radius"),
    ];
    for (name, field) in edits {
        let mut pause = |number: usize| -> Outcome<f64> {
            let path = list.put_folder("edit", &vec![("content/a.toml", format!("{field} = 0.{number}1\n"))])?;
            let reload =
                session.update(&scanner.rescan(&Changes { paths: [path].into(), ..Changes::default() }), &profile);
            if !reload.is_new {
                return Err("an edit did not apply".into());
            }
            sim.step();
            Ok(timed(|| sim.reload(reload.loaded.catalog)).1)
        };
        report::bounded(name, median(&(0..EDITS).map(&mut pause).collect::<Outcome<Vec<_>>>()?), "ms", 2.0);
    }
    Ok(())
}
