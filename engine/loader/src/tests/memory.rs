//! What two catalogs share.

use starloom_pack::{Profile, Scan};

use super::{load_with, packs};
use crate::Session;

#[test]
fn an_edit_among_many_packs_costs_what_it_changed() {
    let weapons: String = (0..100).map(|number| format!("[weapon.w{number}]\n")).collect();
    let pack = |number| format!("== p{number}\n{weapons}-- locale/de.ftl\nweapon-p{number}-w0 = Waffe\n");
    let others = packs(&(0..100).map(pack).collect::<String>());
    let mut session = Session::default();
    let [before, after] = [1, 2].map(|damage| {
        let edited = packs(&format!("== edited\n[weapon.w]\ndamage = {damage}"));
        let scan = Scan { packs: [others.clone(), edited].concat(), diagnostics: Vec::new() };
        session.update(&scan, &Profile::default()).loaded.catalog
    });
    let (apart, whole) = (before.unshared_bytes(&after), before.unshared_bytes(&Default::default()));
    assert!(apart < 30_000 && whole > 1_000_000, "{apart} of {whole}");
}

/// Or saving a large Blender scene would cost the match its history.
#[test]
fn a_file_that_is_not_in_memory_costs_nothing() {
    let catalog = load_with("== a", &[("0/art/scene.blend", &vec![0; 17 << 20])]).catalog;
    assert!(catalog.unshared_bytes(&Default::default()) < 100_000);
}

#[test]
fn an_edit_to_a_script_is_told_from_one_that_changes_definitions() {
    let mut session = Session::default();
    let mut catalog = |damage, script, generated| {
        let fixture = format!(
            "== a\n[weapon.w]\ndamage = {damage}\n-- scripts/a.lua\nreturn {script}\n-- scripts/make.lua
            return function(data) data:patch('weapon', 'w', {{ range = {generated} }}) end"
        );
        session.update(&Scan { packs: packs(&fixture), diagnostics: Vec::new() }, &Profile::default()).loaded.catalog
    };
    let all = [catalog(1, 1, 1), catalog(1, 2, 1), catalog(2, 2, 1), catalog(2, 2, 2)];
    let edited = all.windows(2).map(|it| it[1].kinds_edited_since(&it[0]).unwrap());
    assert_eq!(Vec::from_iter(edited), [vec![], vec!["weapon"], vec!["weapon"]]);
}
