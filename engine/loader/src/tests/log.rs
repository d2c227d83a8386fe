//! Catalogs that are noted in a log, and loaded again from it.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use starloom_pack::{Error, FileFinder, FileStore, Folders, Hash, Pack, Profile, SettingValue};

use super::assets::png;
use super::{load, load_with, models, packs};
use crate::{Catalog, PackLog, PackLogReader, load_packs};

fn log_of(catalogs: &[Arc<Catalog>]) -> PackLog {
    let mut log = PackLog::default();
    catalogs.iter().for_each(|catalog| log.add(catalog));
    log
}

fn reader(log: Json, installed: &[Arc<Pack>], home: &tempfile::TempDir) -> PackLogReader {
    let store = FileStore::new(&Folders::under(home.path()));
    PackLogReader::new(serde_json::from_value(log).unwrap(), FileFinder::new(installed, store))
}

#[test]
fn edits_removals_settings_and_orders_come_back_with_nothing_installed() {
    let a = "== a\n[weapon.w]\ndamage = { setting = 'power' }\n-- pack.toml\n[settings.power]\ntype = 'number'\ndefault = 3\n";
    let (b, cycle) = ("== b\n[weapon.w]\n-- README.md\nHello\n", "== c: d?\n== d: c?\n");
    let mut chosen = Profile::default();
    chosen.set("a", "power", SettingValue::Number(0.1));
    chosen.set_order(["d", "b", "c", "a"].into_iter());
    let all = packs(&format!("{a}{b}{cycle}"));
    let catalogs = [
        load(&format!("{a}{b}")),
        load(&format!("{a}{b}-- content/more.toml\n[weapon.x]\n")),
        load(a),
        load_packs(&all, &Profile::default()),
        load_packs(&all, &chosen),
    ]
    .map(|loaded| loaded.catalog);
    let home = tempfile::tempdir().unwrap();
    let mut reader = reader(json!(log_of(&catalogs)), &[], &home);
    let dependencies = |catalog: &Catalog| Vec::from_iter(catalog.packs().iter().map(|it| it.dependencies.clone()));
    for recorded in &catalogs {
        let (again, warnings) = reader.load_next().unwrap();
        assert_eq!((again.hash(), dependencies(&again), warnings), (recorded.hash(), dependencies(recorded), vec![]));
        assert!(again.pack("b").and_then(|b| b.pack.file("README.md")).is_none_or(|readme| readme.is_absent()));
    }
    assert!(reader.load_next().is_err());
}

#[test]
fn an_edit_among_many_packs_adds_only_the_edited_file() {
    let others: String = (0..500).map(|number| format!("== p{number}\n[weapon.w]\nrange = {}\n", number + 1)).collect();
    let [first, edited] =
        [1, 2].map(|damage| load(&format!("{others}== p250x\n[weapon.w]\ndamage = {damage}")).catalog);
    let size = |catalogs: &[Arc<Catalog>]| json!(log_of(catalogs)).to_string().len();
    let start = size(std::slice::from_ref(&first));
    for next in [edited, load(&others).catalog] {
        assert!(size(&[first.clone(), next]) - start < 500);
    }
}

#[test]
fn an_asset_comes_from_any_installed_pack_or_the_store_or_is_named_as_missing() {
    let (image, home) = (png(3), tempfile::tempdir().unwrap());
    let log = log_of(&[load_with("== a\n[weapon.w]", &[("0/assets/x.png", &image)]).catalog]);
    let outcome = |installed: &[Arc<Pack>]| {
        let (catalog, warnings) = reader(json!(log), installed, &home).load_next().unwrap();
        assert!(catalog.is_image("a:assets/x.png"));
        assert!(warnings.iter().all(|warning| warning.message.contains("`assets/x.png` of `a` 1.0.0")));
        (catalog.asset("a:assets/x.png").map(|asset| asset.bytes.to_vec()), warnings.len())
    };
    let (found, missing) = ((Some(image.clone()), 0), (None, 1));
    assert_eq!(outcome(&[]), missing);
    assert_eq!(outcome(&[load_with("== b", &[("0/assets/moved.png", &image)]).packs[0].pack.clone()]), found);

    let store = FileStore::new(&Folders::under(home.path()));
    log.store_assets(&store, &home.path().join("a.replay")).unwrap();
    assert_eq!(outcome(&[]), found);
    let name = Hash::of(&image).to_string();
    std::fs::write(home.path().join("cache/files").join(&name[..2]).join(&name), vec![0; image.len()]).unwrap();
    assert_eq!(outcome(&[]), missing);
    log.store_assets(&store, &home.path().join("a.replay")).unwrap();
    assert_eq!(outcome(&[]), found);
}

#[test]
fn a_log_that_was_changed_is_refused_with_the_cause() {
    let (log, home) = (json!(log_of(&[load("== a\n[weapon.w]\n== b: a").catalog])), tempfile::tempdir().unwrap());
    let (source, broken) = (Hash::of(b"[weapon.w]\n").to_string(), b"[weapon.w\n");
    let refused = |change: &dyn Fn(&mut Json, &mut Json), words: &str| {
        let (mut first, mut sources) = (log["changes"][0].clone(), log["sources"].clone());
        change(&mut first, &mut sources);
        let changed = json!({ "changes": [first], "sources": sources });
        let Error { message, diagnostics, .. } = reader(changed, &[], &home).load_next().unwrap_err();
        let said = format!("{message} {diagnostics:?}");
        assert!(said.contains(words), "{said}");
    };
    let file = |size: u64| json!({ "hash": Hash::of(broken), "size": size });
    refused(&|first, _| first["order"]["removed"] = json!(usize::MAX), "load order");
    refused(&|first, _| first["order"]["inserted"] = json!(["a", "a"]), "load order");
    refused(&|first, _| first["order"]["inserted"] = json!(["b", "a"]), "load order");
    refused(&|first, _| first["packs"]["a"]["settings"]["unknown"] = json!(1), "settings");
    refused(&|first, _| first["packs"]["a"]["files"]["../x.png"] = file(1), "outside the pack");
    refused(&|first, _| first["packs"]["a"]["files"]["assets/x.png"] = file(u64::MAX), "the limit");
    refused(&|_, sources| _ = sources.as_object_mut().unwrap().remove(&source), "lacks `content/a.toml` of `a`");
    refused(&|_, sources| sources[&source] = json!(b"[weapon.x]\n"), "does not match its hash");
    let break_source = |first: &mut Json, sources: &mut Json| {
        first["packs"]["a"]["files"]["content/a.toml"] = file(broken.len() as u64);
        sources[Hash::of(broken).to_string()] = json!(broken);
    };
    refused(&break_source, "cannot load `a` and `b`");
}

#[test]
fn what_generators_read_and_the_geometry_of_props_are_held_and_tests_are_not() {
    let fixture =
        "== a\n[prop.p]\nmodel = 'assets/models/m.gltf'\n-- tests/t.lua\nreturn 1\n-- n.json\n7\n-- scripts/make.lua
        return function(data) data:define('weapon', 'w', { damage = data:json('n.json') }) end";
    let (model, buffer, texture) = (models::triangle().to_string(), models::buffer(2), png(9));
    let files: [(&str, &[u8]); 3] = [
        ("0/assets/models/m.gltf", model.as_bytes()),
        ("0/assets/models/m.bin", &buffer),
        ("0/assets/textures/old paint.png", &texture),
    ];
    let (log, home) = (log_of(&[load_with(fixture, &files).catalog]), tempfile::tempdir().unwrap());
    let (catalog, _) = reader(json!(log), &[], &home).load_next().unwrap();
    assert_eq!(catalog.json("weapon", "a:w".into()).unwrap()["damage"], 7);
    assert!(catalog.model("a:assets/models/m.gltf").is_ok());
    let absent = catalog.packs()[0].pack.files().iter().filter(|file| file.is_absent()).map(|file| file.path());
    assert_eq!(Vec::from_iter(absent), ["assets/textures/old paint.png", "tests/t.lua"]);
}
