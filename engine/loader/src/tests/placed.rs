//! The fields of a placed entity that do not go together.

use super::*;

#[track_caller]
fn check_entry(entry: &str, expected: &[&str]) {
    check_problems(&load(&format!("== a\n[prop.p]\n[planet.p]\n[mode.m]\nplaced.x = {{ {entry} }}")), expected);
}

#[test]
fn an_entry_names_one_definition() {
    check_entry("prop = 'p', scale = [1, 2, 3], rotation = [0, 9, 0]", &[]);
    check_entry("position = [1, 2, 3]", &["placed-nothing a:4"]);
    check_entry("prop = 'p', planet = 'p'", &["placed-twice a:4 both a prop and a planet"]);
}

#[test]
fn a_field_that_would_do_nothing_gets_a_warning() {
    check_entry("planet = 'p', scale = [1, 2, 3]", &["placed-field a:4 only a prop"]);
    check_entry("planet = 'p', rotation = [1, 2, 3]", &["placed-field a:4 never turned"]);
    check_entry("prop = 'p', params.x = 1, stats.y = 2", &["placed-field a:4 runs a tree"]);
}

#[test]
fn a_vehicle_has_only_so_many_hardpoints() {
    let guns = (0..65).map(|n| format!("g{n}.swivel = 1")).collect::<Vec<_>>().join(", ");
    check_problems(&load(&format!("== a\n[vehicle.v]\nhardpoints = {{ {guns} }}")), &["bad-value a:2 64 hardpoints"]);
}

#[test]
fn mounts_are_checked_as_placed_things_are_and_are_finite() {
    let check = |text: &str, expected| check_problems(&load(&format!("== a\n[planet.p]\n[prop.p]\n{text}")), expected);
    check("[vehicle.v]\nmounts.x.prop = 'p'", &[]);
    check("mounts.x.position = [1, 2, 3]", &["placed-nothing a:3 `mounts.x`"]);
    check("mounts.x.planet = 'p'", &["bad-value a:3 cannot be mounted"]);
    check("mounts.x.prop = 'p'", &["too-many-mounts a:3 hold itself"]);
    let forty = |id: &str| (0..40).map(|n| format!("m{n}.prop = '{id}'")).collect::<Vec<_>>().join(", ");
    let text = format!("mounts = {{ {} }}\n[prop.q]\nmounts = {{ {} }}\n[prop.r]", forty("q"), forty("r"));
    check(&text, &["too-many-mounts a:3 more than 1000"]);
}

#[test]
fn many_warnings_hide_no_error() {
    let idle: String = (0..100).map(|n| format!("placed.a{n}.team = 'red'\n")).collect();
    let fixture = format!("== a\n[prop.p]\n[planet.p]\n[mode.m]\n{idle}placed.z = {{ prop = 'p', planet = 'p' }}");
    assert_eq!(failed(&load(&fixture)), ["a"]);
}

#[test]
fn placed_stars_are_checked() {
    let check = |star: &str, expected| {
        check_problems(
            &load(&format!("== a\n[planet.p]\n[galaxy.g]\nplaced.home = {{}}\nplaced.x = {{ {star} }}")),
            expected,
        );
    };
    check("links = ['home'], planets = ['p']", &[]);
    check("links = ['hom']", &["placed-field a:4 did you mean `home`"]);
    check(&format!("planets = [{}]", "'p',".repeat(17)), &["bad-value a:4 16"]);
}
