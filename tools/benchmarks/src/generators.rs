//! Five tiers of 10,000 weapons from a generator, against the same written as TOML.

use std::fmt::Write;
use std::sync::Arc;

use starloom_loader::Session;
use starloom_pack::{Pack, Profile, Scan};

use crate::Outcome;
use crate::report::{self, median, timed};

const PACKS: usize = 100;
const WEAPONS: usize = 100;

const TIERS: &str = r#"return function(data)
    for _, id in data:list("weapon") do
        local weapon = data:get("weapon", id)
        for tier = 2, 5 do
            data:define("weapon", `{data:name(id)}-{tier}`, { extends = id, name = `{weapon.name} {tier}`, multiply = { damage = tier } })
        end
    end
end"#;

pub fn run() -> Outcome {
    let [as_toml, generated] = [tiers_as_toml(), generated_tiers()].map(|tiers| {
        let packs: Vec<_> = (0..PACKS).map(weapons).chain([tiers]).collect();
        Ok::<_, String>([cold_load(&packs)?, unread_edit(&packs)?])
    });
    let (as_toml, generated) = (as_toml?, generated?);
    report::ratio("load of five tiers of 10,000 weapons", generated[0], "ms", as_toml[0], 2.0);
    report::ratio("an edit that the generator did not read", generated[1], "ms", as_toml[1], 1.1);
    Ok(())
}

fn pack(id: &str, manifest: &str, files: impl IntoIterator<Item = (String, String)>) -> Arc<Pack> {
    let manifest = format!("format = 1\nid = \"{id}\"\nversion = \"1\"\n{manifest}");
    Pack::from_files(files.into_iter().chain([("pack.toml".into(), manifest)]))
}

fn weapons(number: usize) -> Arc<Pack> {
    let weapon = |n| format!("[weapon.w{n}]\nname = \"Weapon {n}\"\ndamage = {n}\nrange = 40\nprojectile.speed = 90\n");
    pack(&format!("m{number}"), "", [("content/a.toml".into(), (0..WEAPONS).map(weapon).collect())])
}

fn generated_tiers() -> Arc<Pack> {
    pack("tiers", "generators = [\"scripts/tiers.luau\"]", [("scripts/tiers.luau".into(), TIERS.into())])
}

fn tiers_as_toml() -> Arc<Pack> {
    let file = |pack| {
        let mut text = String::new();
        for (n, tier) in (0..WEAPONS).flat_map(|n| (2..=5).map(move |tier| (n, tier))) {
            let fields = format!("extends = \"m{pack}:w{n}\"\nname = \"Weapon {n} {tier}\"\nmultiply.damage = {tier}");
            _ = writeln!(text, "[weapon.m{pack}-w{n}-{tier}]\n{fields}");
        }
        (format!("content/m{pack}.toml"), text)
    };
    let needs: String = (0..PACKS).map(|pack| format!("m{pack} = \"1\"\n")).collect();
    pack("tiers", &format!("[dependencies]\n{needs}"), (0..PACKS).map(file))
}

/// The milliseconds that `session` takes to load `packs`.
fn load(session: &mut Session, packs: Vec<Arc<Pack>>) -> Result<f64, String> {
    let (reload, time) = timed(|| session.update(&Scan { packs, diagnostics: Vec::new() }, &Profile::default()));
    let is_whole = reload.loaded.catalog.ids("weapon").count() == 5 * PACKS * WEAPONS;
    if is_whole && reload.is_new {
        Ok(time)
    } else {
        Err(format!("the tiers did not load: {:?}", reload.loaded.diagnostics.first()))
    }
}

fn cold_load(packs: &[Arc<Pack>]) -> Result<f64, String> {
    Ok(median(&(0..7).map(|_| load(&mut Session::default(), packs.into())).collect::<Result<Vec<_>, _>>()?))
}

fn unread_edit(packs: &[Arc<Pack>]) -> Result<f64, String> {
    let mut session = Session::default();
    let edit = |health: usize| {
        let edited = pack("edited", "", [("content/a.toml".into(), format!("[character.c]\nhealth = {health}"))]);
        load(&mut session, [packs, &[edited]].concat())
    };
    Ok(median(&(1..=22).map(edit).collect::<Result<Vec<_>, _>>()?[1..]))
}
