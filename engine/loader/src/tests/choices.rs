//! A lobby's choices that offer nothing.

use super::*;

#[test]
fn a_choice_that_cannot_work_gets_a_warning() {
    let check = |choice: &str, expected: &[&str]| {
        let fixture = format!("== a\n[weapon.w]\ntags = ['x']\n[mode.m]\nchoices.c = {{ {choice} }}");
        check_problems(&load(&fixture), expected);
    };
    check("kind = 'weapon', tag = 'x', without_tag = 'y'", &[]);
    check("options = ['a']", &[]);
    check("kind = 'weapon', tag = 'y'", &["empty-choice a:4 no `weapon`"]);
    check("kind = 'weapon', without_tag = 'x'", &["empty-choice a:4"]);
    check("kind = 'wepon'", &["empty-choice a:4 no `wepon`"]);
    check("options = ['a'], without_tag = 'x'", &["choice-field a:4 without a `kind`"]);
}
