//! Fluent.

use super::{check_problems, load, load_with};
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
fn a_bad_message_is_skipped_with_a_warning_at_its_line() {
    let check = |path: &str, text: &[u8], expected| {
        let text = [b"a = fine\n", text, b"\nz = fine"].concat();
        let loaded = load_with("== a\n-- locale/en/b.ftl\nb = English", &[(&format!("0/locale/{path}"), &text)]);
        check_problems(&loaded, expected);
        ["a", "b", "z"].map(|key| loaded.catalog.translate("en-GB", key, &[]).unwrap_or_default())
    };
    let kept = ["fine", "English", "fine"];
    assert_eq!(check("en/a.ftl", b"b: wrong\nc = { $open", &["syntax a:2", "syntax a:3"]), kept);
    assert_eq!(check("en-GB.ftl", &[b"b = ", &[b'{'; 100_000][..]].concat(), &["limit a:2"]), kept);
    assert_eq!(check("en-GB.ftl", b"b = Caf\xe9", &["encoding a:2"]), kept);
    assert_eq!(check("en-GB.ftl", b"b = { NUMBR($n) }", &["unknown-function a:2"]), kept);
    assert_eq!(check("en-GB.ftl", b"b = { count }", &["unknown-message a:2 `count`"]), kept);
    assert_eq!(check("en-GB.ftl", b"z = first", &["duplicate-message a:3 en-GB.ftl:2"]), kept);
    assert_eq!(check("en-GB.ftl", "b\u{a0}= x".as_bytes(), &["syntax a:2 U+00A0"]), kept);
    assert_eq!(check("en-GB.ftl", b"b = {", &["syntax a:2"]), kept);
    assert_eq!(check("en-GB.ftl", b"b = { -brand }", &["unknown-message a:2 `-brand = ...`"]), kept);
    check("english.ftl", b"", &["unknown-language a:0 locale/de.ftl"]);
}

#[test]
fn languages_are_negotiated() {
    let languages = ["en-US", "zh", "zh-Hans", "zh-Hant", "pt-BR", "pt-PT", "de", "de-CH"];
    let file = |language| format!("-- locale/{language}.ftl\nown = {language}\n");
    let catalog = load(&format!("== a\n{}", languages.map(file).concat())).catalog;
    for (wished, expected) in [
        ("fr", "en-US"),
        ("en-GB", "en-US"),
        ("zh-Hans-CN", "zh-Hans"),
        ("pt_PT.UTF-8", "pt-PT"),
        ("pt", "pt-BR"),
        ("de_AT@euro", "de"),
        ("de-CH-u-co-phonebk", "de-CH"),
        ("C", "en-US"),
    ] {
        assert_eq!(catalog.translate(wished, "own", &[]).unwrap(), expected, "{wished}");
    }
    assert_eq!(crate::negotiate("zh-TW", ["zh-Hans", "zh-Hant"]), ["zh-Hant"]);
    assert_eq!(crate::negotiate("zh-TW", ["zh", "zh-Hant"]), ["zh-Hant", "zh"]);
}

#[test]
fn numbers_are_rounded_before_they_are_shown_or_choose_a_plural() {
    let catalog = load(
        "== a\n-- locale/en.ftl\nplain = { $n }\nleft = { $n ->\n [one] one\n *[other] { $n } left\n}
        whole = { NUMBER($n, maximumFractionDigits: 0) }\nfine = { NUMBER($n, minimumFractionDigits: 5) }",
    )
    .catalog;
    for (key, number, expected) in [
        ("plain", f64::from(0.3_f32), "0.3"),
        ("plain", f64::from(100.0 - 99.7_f32), "0.3"),
        ("plain", f64::from(123_456.7_f32), "123456.7"),
        ("plain", 0.1 + 0.2, "0.3"),
        ("plain", 2.0 / 3.0, "0.667"),
        ("plain", -1e-9, "0"),
        ("plain", 4_294_967_296.0, "4294967296"),
        ("left", 0.999_999_9, "one"),
        ("left", 1.5, "1.5 left"),
        ("whole", 2.6, "3"),
        ("fine", 0.000_123, "0.00012"),
    ] {
        assert_eq!(catalog.translate("en", key, &[("n", Argument::Number(number))]).unwrap(), expected);
    }
}

const GAME: &str = "== game: extra?
        [weapon.rifle]\n[weapon.bonus]\nwhen = ['extra']
        [mode.duel]\nteams.blue = {}\nactions.dash = {}\nchoices.level.options = ['easy']
        -- pack.toml\n[settings.gore]\ntype = 'choice'\nchoices = ['some']
        -- locale/en.ftl\ngame-score = Score\n";

#[test]
fn a_key_that_names_nothing_gets_the_nearest() {
    for (typo, meant) in [
        ("weapon-game-rfile", "weapon-game-rifle"),
        ("wepon-game-rifle", "weapon-game-rifle"),
        ("weapon-gmae-rifle", "weapon-game-rifle"),
        ("weapon-rifle", "weapon-game-rifle"),
        ("mode-game-duel-team-bleu", "mode-game-duel-team-blue"),
        ("mode-game-duel-action-dahs", "mode-game-duel-action-dash"),
        ("mode-game-duel-choice-level-esay", "mode-game-duel-choice-level-easy"),
        ("pack-game-setting-goer", "pack-game-setting-gore"),
        ("ui-qiut", "ui-quit"),
        ("game-scroe", "game-score"),
    ] {
        let loaded = load(&format!("{GAME}-- locale/de.ftl\n\n{typo} = x"));
        check_problems(&loaded, &[&format!("unknown-message game:2 did you mean `{meant}`")]);
    }
    let check = |text: &str, expected| check_problems(&load(&format!("{GAME}{text}")), expected);
    check("weapon-game-rifle = x\n  .descripton = x", &["unknown-message game:3 `.description`"]);
    check("-- locale/de.ftl\ngame-long-gone = x", &["unknown-message game:1 translates nothing"]);
    check("== german\n-- locale/de.ftl\ngame-scroe = x", &["unknown-message german:1 `game-score`"]);
}

#[test]
fn keys_that_may_be_right_get_no_warning() {
    let keys = "pack-game pack-game-setting-gore-some mode-game-duel-team-pirates weapon-game-bonus weapon-game-ammo \
        weapon-absent-rifle pack-absent extra-news race-laps ui-key-KeyQ game-quest-1 game-helper";
    let messages: String = keys.split(' ').map(|key| format!("{key} = x\n")).collect();
    let script = "-- scripts/a.lua\nreturn { 'weapon-game-ammo', `game-quest-{1}` }";
    let stranger = "== german\n-- locale/de.ftl\nrace-laps = x";
    let fixture = format!(
        "{GAME}-- locale/de.ftl\n{messages}-term = x\ngame-score = {{ game-helper }} {{ -term }}\n{script}\n{stranger}"
    );
    check_problems(&load(&fixture), &[]);
}

#[test]
fn a_widget_s_key_needs_a_message() {
    let check = |lua: &str, expected| {
        check_problems(
            &load(&format!("== game\n-- locale/en.ftl\ngame-score = x\n-- scripts/a.lua\n\n{lua}")),
            expected,
        );
    };
    check("game:hud('a', { key = 'game-score', args = { key = 'E' } })", &[]);
    check("game:hud('a', { row = { { key = 'game-scroe', text = 'x' } } })", &["unknown-message game:2 `game-score`"]);
    check("game:hud('a', { key = 'title' })", &["unknown-message game:2 `title`"]);
    check("local widget = { key = 'game-victory' }", &["unknown-message game:2"]);
    check("game:hud('a', { key = 'title', text = 'Title' })", &[]);
    check("game:hud('a', { key = 'game-' .. name, row = { line { key = 'x' }, line({ key = 'x' }) } })", &[]);
    check("local steps = { { key = 'machine-gun' }, { key = 'move' } } -- { key = 'game-x' }", &[]);
    check_problems(&load("== vault\n-- scripts/a.lua\nreturn { key = 'vault-door' }"), &[]);
}
