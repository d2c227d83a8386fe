//! Fluent.

use super::{check_problems, load};
use crate::Argument;

const FIXTURE: &str = r#"== a
        [weapon.rifle]
        name = "Rifle"
        description = "Shoots."
        [weapon.nameless]
        -- locale/en.ftl
        kills = { $n ->
            [one] One kill
           *[other] { $n } kills
        } for { $who }
        wide = { NUMBER(1, minimumFractionDigits: 99999999999) }
        -- locale/de.ftl
        weapon-a-rifle = Flinte
        == stranger
        -- locale/de.ftl
        weapon-a-rifle = Gewehr
            .description = Schießt.
        -- locale/pt_br.ftl
        weapon-a-rifle = Fuzil"#;

#[test]
fn any_pack_translates_any_other_and_the_toml_is_the_fallback() {
    let loaded = load(FIXTURE);
    check_problems(&loaded, &[]);
    let (catalog, rifle) = (&loaded.catalog, "a:rifle".into());
    assert_eq!(catalog.languages().collect::<Vec<_>>(), ["de", "en", "pt-BR"]);
    assert_eq!(
        ["de", "de-AT", "pt-BR", "fr"].map(|language| catalog.name("weapon", rifle, language)),
        ["Gewehr", "Gewehr", "Fuzil", "Rifle"]
    );
    assert_eq!(["de", "pt-BR"].map(|language| catalog.description("weapon", rifle, language)), ["Schießt.", "Shoots."]);
    assert_eq!(catalog.name("weapon", "a:nameless".into(), "de"), "nameless");
}

#[test]
fn a_message_takes_arguments_and_falls_back_to_english() {
    let catalog = load(FIXTURE).catalog;
    let kills =
        |n| catalog.translate("de", "kills", &[("n", Argument::Number(n)), ("who", Argument::Text("red".into()))]);
    assert_eq!([1.0, 3.0].map(|n| kills(n).unwrap()), ["One kill for red", "3 kills for red"]);
    assert_eq!(catalog.translate("en", "wide", &[]).unwrap(), "1.000000000000000");
    assert_eq!(catalog.translate("de", "unknown", &[]), None);
}

#[test]
fn a_broken_file_is_an_error_with_its_line() {
    let check =
        |path: &str, text: &str, expected| check_problems(&load(&format!("== a\n-- locale/{path}\n{text}")), expected);
    check("de.ftl", "a = fine\nb: wrong\nc = { $open\nd = fine", &["syntax a:2", "syntax a:3"]);
    check("de.ftl", &format!("a = fine\nb = {}", "{".repeat(100_000)), &["limit a:2"]);
    check("deutsch.ftl", "a = fine", &["unknown-language a:0 locale/de.ftl"]);
}
