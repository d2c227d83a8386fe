//! The world's functions, as scripts meet them.

use super::*;
use crate::{Anchor, Answer, Command, Outcome, WidgetKind};

const DEFINITIONS: &str = "[character.guard]\ntags = ['calm']\nstats.rank = 1\n[prop.rock]\n[planet.p]";

#[track_caller]
fn check(script: &str, expected: &str) {
    assert_eq!(run(&mut start(catalog(DEFINITIONS, &at_start(script), "")), 0.0).join("\n"), expected);
}

#[track_caller]
fn check_fault(handlers: &str, expected: &str) {
    let mut sim = start(catalog(DEFINITIONS, handlers, ""));
    sim.step();
    let faults = sim.faults();
    assert!(
        matches!(&faults[..], [(fault, _)] if fault.message.contains(expected) && fault.line == Some(1)),
        "{faults:?}"
    );
}

#[test]
fn searches_filter_and_sort() {
    let script = "local red = game:spawn('character', 'guard', { team = 'red' })
        game:spawn('character', 'guard', { team = 'blue', position = v(9, 0, 0) })
        game:spawn('prop', 'rock', { team = 'blue', position = v(2, 0, 0) })
        game:spawn('character', 'guard', { position = v(5, 0, 0) })
        local function ids(list) local text = '' for _, found in list do text ..= found.id end return text end
        print(ids(red:nearby(20)), ids(red:nearby(6)), ids(red:nearby(20, { enemy_of = 'red' })), ids(game:near(v(9, 0, 0), 20, { tag = 'calm' })))
        print(ids(game:entities { team = 'blue' }), ids(game:entities { definition = 'rock' }), red:nearest_enemy().id, red:nearest_enemy(8))";
    check(script, "342\t34\t32\t241\n23\t3\t2\tnil");
}

#[test]
fn stats_start_from_the_definition() {
    check(
        "local g = game:spawn('character', 'guard') print(g.stats.rank) g.stats.rank += 1 print(g.stats.rank) g.stats.rank = nil print(g.stats.rank)",
        "1\n2\nnil",
    );
}

#[test]
fn mistakes_are_named_with_their_line() {
    let check = |script: &str, expected| check_fault(&at_start(script), expected);
    check("game:spawn('character', 'gaurd')", "no character `t:gaurd`");
    check("game:spawn('weapon', 'guard')", "no kind of entity");
    check("game:spawn('character', 'guard', { postion = v(0, 0, 0) })", "no option `postion`");
    check("game:spawn('character', 'guard', { position = v(1e20, 0, 0) })", "from the origin");
    check("game:spawn('character', 'guard'):damage(-1)", "negative");
    check("game:control(2, nil)", "no player 2");
    check("game:control(1, game:spawn('prop', 'rock'))", "not a prop");
    check("game:hud('a', { bar = 1, button = 'b' })", "cannot be both");
    check("game:hud('a', { color = 'red' })", "no color");
    check("local g = game:spawn('character', 'guard') g:remove() g:push(v(1, 0, 0))", "dead or dormant");
}

#[test]
fn an_endless_chain_of_events_is_cut_at_the_line_that_feeds_it() {
    let spawn = at_start("game:spawn('character', 'guard'):damage(0)");
    check_fault(
        &(spawn.clone() + "on = { damage = function(_, event) event.entity:damage(0) end }"),
        "events keep causing events",
    );
    check_fault(
        &(spawn + "on = { spawned = function(game) for _ = 1, 2 do game:spawn('prop', 'rock'):remove() end end }"),
        "events keep",
    );
}

#[test]
fn no_push_overflows_a_position() {
    let script =
        "game:spawn('planet', 'p') for _ = 1, 3 do game:spawn('character', 'guard'):push(v(3e38, 3e38, -3e38)) end";
    let mut sim = start(catalog(DEFINITIONS, &at_start(script), ""));
    run(&mut sim, 1.0);
    assert!((2..=4).all(|id| entity(&sim, id).position.is_finite()));
}

#[test]
fn a_button_is_shown_and_its_click_comes_back() {
    let handlers = "on = {
        joined = function(game, event) game:hud('menu', { anchor = 'left', button = 'quit', text = 'Quit' }, event.player) end,
        click = function(game, event) game:finish { winner = event.button } end }";
    let mut sim = start(catalog("", handlers, ""));
    let (_, widget) = sim.hud(PLAYER).widgets.pop_first().unwrap();
    let (WidgetKind::Button(button), Anchor::Left) = (&widget.kind, widget.anchor) else { panic!("{widget:?}") };
    assert!(sim.hud(PlayerId(2)).widgets.is_empty());
    sim.submit(PLAYER, Command::Click(button.id.0.clone()));
    assert_eq!(sim.outcome(), Some(Outcome { winner: Some("quit".into()), next: None }));
}

#[test]
fn lobby_answers_fall_back_to_what_is_on_offer() {
    let lobby = "[character.a]\n[character.b]\n[patch.mode.m.choices]\nhero.kind = 'character'\nsize = { number = 3, max = 5 }\npace = { options = ['slow', 'fast'], selected = 'fast' }";
    let catalog = catalog(lobby, &at_start("print(game.choices.hero, game.choices.size, game.choices.pace)"), "");
    let check = |choices: &[(&str, Answer)], expected: &str| {
        let choices = choices.iter().map(|(key, answer)| (key.to_string(), answer.clone())).collect();
        let mut sim = Sim::new(catalog.clone(), Setup { choices, ..Setup::new("t:m".into(), 0) }).unwrap();
        assert_eq!(run(&mut sim, 0.0), [expected]);
    };
    check(&[], "t:a\t3\tfast");
    check(
        &[("hero", Answer::Word("t:b".into())), ("size", Answer::Number(9.0)), ("pace", Answer::Word("gone".into()))],
        "t:b\t5\tfast",
    );
}

#[test]
fn a_choice_offers_by_tag() {
    let content = "[character]\na.tags = ['x']\nb.tags = ['x', 'y']\nc = {}\nd.hidden = true\ne.abstract = true";
    let catalog = catalog(content, "", "");
    let offers = |tag: Option<&str>, without_tag: Option<&str>| {
        let (kind, tag, without_tag) = (Some("character".into()), tag.map(Into::into), without_tag.map(Into::into));
        let choice = starloom_kinds::Choice { kind, tag, without_tag, ..Default::default() };
        let offers = crate::lobby::offers(&catalog, &choice);
        for id in ["t:a", "t:b", "t:c", "t:d", "t:e", "t:none"] {
            assert_eq!(catalog.is_offered(&choice, id), offers.contains(&id.into()), "{id}");
        }
        offers
    };
    assert_eq!(offers(Some("x"), None), ["t:a", "t:b"]);
    assert_eq!(offers(None, Some("y")), ["t:a", "t:c"]);
    assert_eq!(offers(Some("x"), Some("y")), ["t:a"]);
}

#[test]
fn a_widget_names_a_definition_of_the_kind_that_its_pack_sees() {
    let content = "[kind.ore.fields]\n[ore.iron]\n[mode.m]\nscript = 'scripts/m.lua'";
    let script =
        "return { start = function(game) game:hud('h', { args = { a = { kind = 'ore', id = 'iron' } } }) end }";
    let files = [("t/content/a.toml", content), ("t/scripts/m.lua", script), ("u/content/a.toml", "[kind.ore.fields]")];
    let mut sim = start(load_fixture(&files).catalog);
    run(&mut sim, 0.0);
    assert_eq!(sim.hud(PLAYER).widgets.len(), 1);
}

#[test]
fn a_prop_is_spawned_at_any_scale_and_attitude() {
    let mut sim = start(catalog("[prop.p]\n[character.c]", "", ""));
    ask(&mut sim, "game:spawn('prop', 'p', { scale = 3, forward = vector.one, up = vector.create(0, -1, 0) })")
        .unwrap();
    let prop = entity(&sim, 1);
    assert_eq!(prop.scale, Vec3::splat(3.0));
    assert_near(prop.rotation * Vec3::Z, Vec3::ONE.normalize().into(), 1e-4);
    assert!((prop.rotation * Vec3::Y).y < -0.8);
    assert_eq!(ask(&mut sim, "e(1).radius"), Ok("1.5".into()));
    let refusals = [
        ("'prop', 'p', { scale = 0 }", "`scale` is from 0.01 to 10000"),
        ("'character', 'c', { scale = 2 }", "only a prop has a `scale`"),
        ("'prop', 'p', { up = vector.zero }", "`up` cannot be zero"),
    ];
    for (arguments, why) in refusals {
        assert!(ask(&mut sim, &format!("game:spawn({arguments})")).unwrap_err().contains(why), "{arguments}");
    }
}

#[test]
fn a_script_reads_back_its_hud_and_the_result() {
    let script = "
        game:hud('k', { panel = { { key = 'lap', text = 'Lap', args = { lap = 2 } }, { row = { { bar = 0.5, text = 'fuel' } } } } }, 1)
        local lines = game:shown('k', 1)
        print(#lines, lines[1].key, lines[1].args.lap, lines[2].text, lines[2].bar, game:shown('k'), game.result)
        game:finish { winner = 'red' }
        print(game.result.winner)";
    assert_eq!(run(&mut start(catalog("", &at_start(script), "")), 0.0), ["2\tlap\t2\tfuel\t0.5\tnil\tnil", "red"]);
}

#[test]
fn what_scripts_count_is_totalled_under_a_bounded_number_of_names() {
    let script = "game:count('a') for i = 1, 300 do game:count(tostring(i)) end game:count('a', 2.5)";
    let sim = start(catalog("", &at_start(script), ""));
    assert_eq!((sim.totals().counts["a"], sim.totals().counts.len()), (3.5, 256));
}

#[test]
fn a_long_list_fits_in_the_hud_and_no_key_or_id_is_interned() {
    let mode = at_start(
        "local rows = {} for n = 1, 2000 do rows[n] = { { text = `row {n}` }, { button = `never interned {n}`, disabled = n == 2 } } end
        game:hud('never interned', { grid = rows })",
    );
    let mut sim = start(catalog("", &mode, ""));
    run(&mut sim, 0.1);
    let (_, list) = sim.hud(PLAYER).widgets.pop_first().unwrap();
    let buttons = [1, 2, 2001].map(|n| list.find(&format!("never interned {n}")).map(|kind| !kind.is_disabled()));
    assert_eq!(buttons, [Some(true), Some(false), None]);
    for name in ["never interned", "never interned 1", "t:never interned"] {
        assert_eq!(starloom_kinds::Id::from_existing(name), None);
    }
    let refusal = ask(&mut sim, "game:hud('x', { column = table.create(5e4, {}) })").unwrap_err();
    assert!(refusal.contains("may show 50000 widgets, and this has 50001"), "{refusal}");
}

#[test]
fn a_galaxy_too_large_to_search_is_refused_at_once() {
    let mut sim = start(catalog("[galaxy.g]\nstars = 100_000_000\n[patch.mode.m]\ngalaxy = 'g'", "", ""));
    assert!(ask(&mut sim, "game:stars_near(0, 1)").unwrap_err().contains("up to 10000000 stars"));
    assert_eq!(ask(&mut sim, "game:star(99999999).index").unwrap(), "99999999");
}
