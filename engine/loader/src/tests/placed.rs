//! The fields of a placed thing that do not go together.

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
}
