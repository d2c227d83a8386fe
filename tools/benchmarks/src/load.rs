//! A cold start on 500 packs with 50,000 definitions, against only unzipping and parsing them.

use std::io::Read;
use std::path::Path;

use starloom_loader::Progress;
use starloom_pack::Profile;

use crate::mod_list::{ModList, sources};
use crate::report::{self, median, timed};
use crate::{Outcome, probe};

pub const PACKS: usize = 500;
const RUNS: usize = 7;

pub fn run() -> Outcome {
    let list = ModList::write(PACKS)?;
    let baseline = baseline(&list)?;
    let (time, memory) = cold_load(&list, RUNS)?;
    report::figure("baseline: unzip and parse on one thread", baseline, "ms");
    report::ratio("cold load of 500 packs", time, "ms", baseline, 3.0);
    report::bounded("peak memory", memory, "MiB", 150.0);
    let (tenth, _) = cold_load(&ModList::write(PACKS / 10)?, RUNS)?;
    report::ratio("500 packs against 50", time, "ms", tenth, 12.0);
    let (tenfold, _) = cold_load(&ModList::write(PACKS * 10)?, 3)?;
    report::ratio("5,000 packs against 500", tenfold, "ms", time, 12.0);
    Ok(())
}

/// The median time of [`baseline_probe`].
pub fn baseline(list: &ModList) -> Outcome<f64> {
    let times = (0..RUNS).map(|_| Ok(probe::run("unzip-and-parse", list.path())?[0])).collect::<Outcome<Vec<_>>>()?;
    Ok(median(&times))
}

/// The median time and peak memory.
fn cold_load(list: &ModList, runs: usize) -> Outcome<(f64, f64)> {
    let runs = (0..runs).map(|_| probe::run("cold-load", list.path())).collect::<Outcome<Vec<_>>>()?;
    let figure = |index: usize| median(&runs.iter().map(|figures| figures[index]).collect::<Vec<_>>());
    Ok((figure(0), figure(1)))
}

pub fn probe(mods: &str) -> Outcome<Vec<f64>> {
    let (loaded, time) = timed(|| starloom_loader::load(&sources(mods), &Profile::default(), &Progress::default()));
    match loaded.diagnostics.first() {
        Some(problem) => Err(problem.to_string().into()),
        None => Ok(vec![time, probe::peak_memory()]),
    }
}

/// Reads every file, and parses each TOML file into a table that is dropped at once.
pub fn baseline_probe(mods: &str) -> Outcome<Vec<f64>> {
    let (outcome, time) = timed(|| unzip_and_parse(Path::new(mods)));
    outcome.map(|()| vec![time])
}

fn unzip_and_parse(path: &Path) -> Outcome {
    let parse = |name: &str, text: String| -> Outcome {
        if name.ends_with(".toml") {
            std::hint::black_box(text.parse::<toml::Table>()?);
        }
        Ok(())
    };
    if path.is_dir() {
        return path.read_dir()?.try_for_each(|entry| unzip_and_parse(&entry?.path()));
    }
    if path.extension().is_none_or(|extension| extension != "zip") {
        return parse(&path.to_string_lossy(), std::fs::read_to_string(path)?);
    }
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(std::fs::read(path)?))?;
    for index in 0..zip.len() {
        let (mut file, mut text) = (zip.by_index(index)?, String::new());
        file.read_to_string(&mut text)?;
        parse(&String::from_utf8_lossy(file.name_raw()), text)?;
    }
    Ok(())
}
