//! How much one pass can decide.

use starloom_content::Input;

use super::{check_problems, check_values, failed, load, packs};
use crate::blame::Blame;
use crate::pass::LoadPass;

const CORE: &str = "== core\n[weapon.gun]\ndamage = 10\n[weapon.heir]\nextends = \"gun\"\n[mode.m]\n";

fn patchers(target: &str, bodies: &[&str]) -> String {
    let patcher = |(n, body)| format!("== p{n:02}: core\n[patch.{target}]\n{body}\n");
    CORE.to_owned() + &bodies.iter().enumerate().map(patcher).collect::<String>()
}

fn pass(inputs: Vec<Input>) -> LoadPass {
    LoadPass::new(&inputs, Default::default(), &[], &Default::default())
}

/// The first pass blames as many packs as fail in the end, which is `expected`.
#[track_caller]
fn check(fixture: &str, expected: usize) {
    let packs = packs(fixture);
    let input = |(place, pack): (usize, &_)| Input {
        pack: std::sync::Arc::clone(pack),
        dependencies: if place == 0 { Vec::new() } else { vec![0] },
        settings: Default::default(),
        will_fail: false,
    };
    let mut blame = Blame::default();
    assert!(!blame.accepts(&pass(packs.iter().enumerate().map(input).collect()), &[]));
    let blamed: Vec<_> = packs.iter().filter(|pack| blame.is_at_fault(pack)).map(|pack| pack.id()).collect();
    assert_eq!((blamed.len(), blamed), (expected, failed(&load(fixture))));
}

#[test]
fn one_pass_finds_every_pack_that_spoils_a_field() {
    let gun = "weapon.\"core:gun\"";
    check(&patchers(gun, &["add.damage = -50"; 40]), 40);
    check(&patchers(gun, &["add.damage = -3"; 40]), 37);
    check(&patchers(gun, &["final = true\nadd.damage = -50"; 40]), 40);
    check(&patchers(gun, &["add.damage = -50", "add.range = -99", "add.damage = 1"].repeat(10)), 20);
    check(&patchers(gun, &["multiply.damage = 1e10"; 40]), 37);
    check(
        &patchers(
            gun,
            &["add.damage = -50", "add.damage = -50", "add.damage = -7", "add.damage = -7", "add.damage = -3"],
        ),
        3,
    );
    check(&patchers(gun, &["add.damage = -90", "add.damage = -20", "add.damage = -20", "add.damage = 35"]), 1);
    check(&patchers("mode.\"core:m\"", &["multiply.params.nothing = 2"; 40]), 40);
}

#[test]
fn a_pack_that_is_found_later_hears_of_its_warnings_too() {
    let bodies = ["add.damage = -50", "add.damage = -60\n[mode.n]\nplaced.x.team = 'red'"];
    let loaded = load(&patchers("weapon.\"core:gun\"", &bodies));
    check_problems(&loaded, &["invalid-result p00:2 -100", "invalid-result p01:2 -50", "placed-nothing p01:4"]);
}

#[test]
fn the_patch_of_a_pack_that_goes_with_the_culprit_gets_no_other_blamed() {
    let patch = |heading, add| format!("== {heading}\n[patch.weapon.\"core:gun\"]\nadd.damage = {add}\n");
    let loaded = load(&[CORE, &patch("a: core", -50), &patch("b: a", -8), &patch("c: core", -8)].concat());
    assert_eq!(failed(&loaded), ["a", "b"]);
    check_values(&loaded, &[("weapon core:gun damage", "2")]);
}

#[test]
fn a_patch_is_not_at_fault_for_a_child_that_does_not_load() {
    let child = "== x: core ghost\n[weapon.weak]\nextends = \"core:gun\"\nadd.damage = -5";
    let loaded = load(&(patchers("weapon.\"core:gun\"", &["add.damage = -8"]) + child));
    check_problems(&loaded, &["missing-dependency x:6"]);
}

#[test]
fn a_chain_of_broken_integrations_fails_as_it_would_one_by_one() {
    let link = |number: usize, body: &str| format!("== p{number}: p{}?\n{body}\n", number - 1);
    let (own, borrowed) = ("[weapon.w]\noops = 1", "[weapon.w]\nwhen = ['p3']\noops = 1");
    let fixture = [link(1, own), link(2, own), link(3, own), link(4, borrowed), link(5, ""), link(6, own)].concat();
    assert_eq!(failed(&load(&fixture)), ["p1", "p2", "p3", "p6"]);
    // Without p4, p5 would lack its parent. But p4 is sound once p3 has gone.
    let heir = "[weapon.v]\nextends = 'p4:base'";
    let fixture =
        [link(1, own), link(2, own), link(3, own), link(4, &format!("[weapon.base]\n{borrowed}")), link(5, heir)];
    assert_eq!(failed(&load(&fixture.concat())), ["p1", "p2", "p3"]);
}

#[test]
fn two_passes_find_a_whole_chain_of_broken_integrations() {
    let packs = packs(&(1..30).map(|n| format!("== p{n}: p{}?\n[weapon.w]\noops = 1\n", n - 1)).collect::<String>());
    let mut blame = Blame::default();
    let inputs = |first: usize| -> Vec<_> {
        let input = |(place, pack): (usize, &_)| Input {
            pack: std::sync::Arc::clone(pack),
            dependencies: place.checked_sub(1).into_iter().collect(),
            settings: Default::default(),
            will_fail: false,
        };
        packs[first..].iter().enumerate().map(input).collect()
    };
    blame.accepts(&pass(inputs(0)), &[]);
    let mut rest = inputs(1);
    let hidden = blame.hide_suspects(&mut rest);
    blame.accepts(&pass(rest), &hidden);
    assert!(packs.iter().all(|pack| blame.is_at_fault(pack)));
}
