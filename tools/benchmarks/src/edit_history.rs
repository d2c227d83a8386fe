//! The memory that history keeps for edits among 500 packs: a slider dragged while paused, and saves under a mark.

use starloom_loader::Session;
use starloom_pack::{Changes, Profile, Scanner};
use starloom_sim::{Setup, Sim};

use crate::load::PACKS;
use crate::mod_list::{ModList, manifest, sources};
use crate::{Outcome, probe, report};

/// A name, how many edits, the ticks between them, and whether each adds a definition.
const CASES: [(&str, usize, usize, bool); 3] = [
    ("a slider dragged for 45 s while paused", 560, 0, false),
    ("300 saves under a mark", 300, 30, false),
    ("300 saves that each add a weapon to the first pack", 300, 30, true),
];

pub fn run() -> Outcome {
    for (case, (name, ..)) in CASES.iter().enumerate() {
        let [grown, counted] = probe::run("edit-history", case.to_string())?[..] else {
            return Err("no figures".into());
        };
        report::bounded(name, grown, "MiB", 160.0);
        report::figure("  as history itself counts it", counted, "MiB");
    }
    Ok(())
}

/// How much the peak memory grew, and what history says that it holds.
pub fn probe(case: &str) -> Outcome<Vec<f64>> {
    let &(_, edits, ticks, adds) = CASES.get(case.parse::<usize>()?).ok_or("there is no such case")?;
    let list = ModList::write(PACKS)?;
    list.put_folder("edited", &vec![("pack.toml", manifest("edited", &[]))])?;
    let (mut scanner, mut session) = (Scanner::new(sources(list.path())), Session::default());
    scanner.scan();
    let mut edit = |number: usize| -> Outcome<_> {
        let added: String = (0..if adds { number } else { 0 }).map(|n| format!("[weapon.w{n}]\n")).collect();
        let content = format!("[mode.m]\n[weapon.gun]\ndamage = {number}\n{added}");
        let paths = [list.put_folder("edited", &vec![("content/a.toml", content)])?].into();
        let scan = scanner.rescan(&Changes { paths, ..Changes::default() });
        Ok(session.update(&scan, &Profile::default()).loaded.catalog)
    };
    // The loader's own cache is not history's.
    (0..3).try_for_each(|number| edit(number).map(drop))?;
    let mut sim = Sim::new(edit(0)?, Setup::new("edited:m".into(), 1))?;
    sim.keep_history();
    sim.set_mark();
    let before = probe::peak_memory();
    for number in 1..=edits {
        sim.reload(edit(number)?);
        (0..ticks).for_each(|_| sim.step());
    }
    Ok(vec![probe::peak_memory() - before, sim.history_bytes() as f64 / f64::from(1 << 20)])
}
