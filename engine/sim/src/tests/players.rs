//! What players can do, and what they are refused.

use super::*;
use crate::{Argument, CameraShot, Command, Cue, Orders, Pointer, WidgetKind, WidgetValue, WorldTarget};

const FORM: &str =
    "{ column = { { input = 'name', max_length = 3 }, { slider = 'size', step = 0.1 }, { toggle = 'on' },
    { toggle = 'locked', disabled = true }, { button = 'a', draggable = true }, { button = 'b' } } }";

/// A match whose script prints these fields of these events, and starts with `body`.
fn printing(content: &str, body: &str, events: &[(&str, &str)]) -> Sim {
    let handler = |(event, fields): &(&str, &str)| format!("{event} = function(game, e) print({fields}) end,");
    start(catalog(
        content,
        &format!("{} on = {{ {} }}", at_start(body), events.iter().map(handler).collect::<String>()),
        "",
    ))
}

fn reloaded(sim: &mut Sim) -> Sim {
    Sim::load(sim.catalog(), &sim.save().unwrap().reencoded().unwrap()).unwrap()
}

fn change(id: &str, value: WidgetValue) -> Command {
    Command::Change { id: id.into(), value }
}

fn typed(text: &str) -> Command {
    change("name", WidgetValue::Text(text.into()))
}

#[test]
fn a_value_lasts_through_a_save_and_a_redraw_until_the_script_gives_one() {
    let mut sim = printing("", &format!("game:hud('form', {FORM}, 1)"), &[("changed", "e.id, e.value")]);
    for command in [typed("Zoë"), change("size", WidgetValue::Number(0.93)), change("on", WidgetValue::Flag(true))] {
        sim.submit(PLAYER, command);
    }
    assert_eq!(run(&mut sim, 0.0), ["name\tZoë", "size\t0.9", "on\ttrue"]);
    let mut sim = reloaded(&mut sim);
    let name = |sim: &Sim| sim.hud(PLAYER).find("name").unwrap().value();
    ask(&mut sim, &format!("game:hud('form', {FORM}, 1)")).unwrap();
    assert_eq!(name(&sim), Some(WidgetValue::Text("Zoë".into())));
    assert_eq!(ask(&mut sim, "game:shown('form', 1)[2].value").unwrap(), "0.9");
    ask(&mut sim, "game:hud('form', { input = 'name', value = '' }, 1)").unwrap();
    assert_eq!(name(&sim), Some(WidgetValue::Text(String::new())));
}

#[test]
fn a_player_is_refused_what_they_could_not_have_done() {
    let mut sim = printing("", &format!("game:hud('form', {FORM}, 1)"), &[]);
    let drag = |from: &str, to: &str| Command::Drag { from: from.into(), to: Some(to.into()) };
    let refused = [
        (typed("four"), "cannot hold"),
        (typed("\u{1b}"), "cannot hold"),
        (change("size", WidgetValue::Number(f64::NAN)), "cannot hold"),
        (change("on", WidgetValue::Number(1.0)), "cannot hold"),
        (change("locked", WidgetValue::Flag(true)), "disabled"),
        (Command::Click("on".into()), "not a button"),
        (Command::Click("c".into()), "not shown"),
        (drag("b", "a"), "not `draggable`"),
        (drag("a", "c"), "not shown"),
        (Command::Action("dash".into()), "no action"),
        (Command::WorldSelect(Vec::new()), "`controls.pointer` is off"),
        (Command::Orders(Orders { movement: Vec3::NAN, ..Orders::default() }), "out of reach"),
    ];
    for (command, why) in refused {
        assert!(sim.check(PLAYER, &command).is_err_and(|error| error.message.contains(why)), "{command:?}");
    }
    assert_eq!((sim.check(PLAYER, &drag("a", "b")), sim.check(PLAYER, &typed("abc"))), (Ok(()), Ok(())));
    assert!(sim.check(PlayerId(2), &typed("abc")).is_err(), "it is shown only to player 1");
    for (widget, why) in
        [("slider = 's', min = 2", "cannot run from"), ("input = 'i', max_length = 1e4", "from 1 to 1000")]
    {
        assert!(ask(&mut sim, &format!("game:hud('x', {{ {widget} }})")).unwrap_err().contains(why));
    }
}

#[test]
fn an_action_of_a_rule_is_held_through_a_save_and_released_once() {
    let content = "[rule.r]\nactions.dash = {}\n[mode.other]\n[rule.elsewhere]\nmodes = ['other']\nactions.fly = {}";
    let mut sim = printing(content, "", &[("action_released", "e.player, e.action, game:held(1, 'dash')")]);
    sim.submit(PLAYER, Command::Action("dash".into()));
    let mut sim = reloaded(&mut sim);
    assert_eq!(
        (ask(&mut sim, "game:held(1, 'dash')").unwrap(), sim.player(PLAYER).held),
        ("true".into(), vec!["dash".into()])
    );
    (0..2).for_each(|_| sim.submit(PLAYER, Command::Release("dash".into())));
    assert_eq!(run(&mut sim, 0.0), ["1\tdash\tfalse"]);
    assert!(ask(&mut sim, "game:held(1, 'fly')").unwrap_err().contains("no action `fly`"));
}

#[test]
fn the_pointer_names_only_the_living() {
    let events = [("world_click", "e.position.x, e.entity ~= nil, e.secondary"), ("world_select", "#e.entities")];
    let mut sim = printing("[prop.p]\n[patch.mode.m]\ncontrols.pointer = true", "game:spawn('prop', 'p')", &events);
    for id in [1, 9] {
        sim.submit(
            PLAYER,
            Command::WorldClick { at: Pointer { position: Vec3::X, entity: Some(EntityId(id)) }, secondary: true },
        );
    }
    sim.submit(PLAYER, Command::WorldSelect([1, 9, 1].map(EntityId).into()));
    assert_eq!(run(&mut sim, 0.0), ["1\ttrue\ttrue", "1\tfalse\ttrue", "1"]);
    assert_eq!(ask(&mut reloaded(&mut sim), "game:pointer(1).position.x").unwrap(), "1");
    sim.submit(PLAYER, Command::Point(None));
    assert_eq!(ask(&mut sim, "game:pointer(1) == nil").unwrap(), "true");
    assert!(sim.player(PLAYER).can_select);
}

#[test]
fn scripts_hear_the_pointer_move_between_ticks_and_can_let_it_through_an_entity() {
    let (content, events) = (
        "[prop.p]\n[patch.mode.m]\ncontrols.pointer = true",
        [("pointer_moved", "e.entity ~= nil, e.position ~= nil")],
    );
    let mut sim = printing(content, "game:spawn('prop', 'p')", &events);
    let on_prop = Some(Pointer { position: Vec3::X, entity: Some(EntityId(1)) });
    [on_prop, on_prop, None].into_iter().for_each(|pointer| sim.submit(PLAYER, Command::Point(pointer)));
    assert_eq!((run(&mut sim, 0.0), sim.tick()), (vec!["true\ttrue".to_owned(), "false\tfalse".into()], 0));
    assert!(entity(&sim, 1).is_pickable);
    ask(&mut sim, "(function() e(1).pickable = false end)()").unwrap();
    assert!(!entity(&reloaded(&mut sim), 1).is_pickable);
}

#[test]
fn a_button_holds_widgets_and_a_model_can_be_a_weapon() {
    let card = "{ button = 'buy', children = { { model = { kind = 'weapon', id = 'w' } }, { text = '9 gold' } } }";
    let mut sim = printing("[weapon.w]", &format!("game:hud('card', {card})"), &[]);
    assert_eq!(ask(&mut reloaded(&mut sim), "game:shown('card')[2].text").unwrap(), r#""9 gold""#);
    assert!(ask(&mut sim, "game:hud('x', { button = 'b', row = {} })").unwrap_err().contains("button's `children`"));
}

#[test]
fn a_control_that_is_off_is_the_scripts_and_an_edit_lets_go_of_it() {
    let body = "game:spawn('prop', 'floor') game:control(1, game:spawn('character', 'hero'))";
    let packs = |controls: &str| catalog(&format!("[character.hero]{ROOM}{controls}"), &at_start(body), "");
    let (mut sim, left) = (start(packs("")), Command::Orders(Orders { movement: -Vec3::X, ..Orders::default() }));
    sim.submit(PLAYER, left.clone());
    assert_eq!(entity(&sim, 2).effort, 1.0);
    sim.reload(packs("controls.move = false"));
    sim.submit(PLAYER, left.clone());
    assert_eq!(entity(&sim, 2).effort, 0.0);
    ask(&mut sim, "e(2):move_to(vector.create(6, 0, 0), 0.2)").unwrap();
    for _ in 0..30 {
        sim.submit(PLAYER, left.clone());
        run(&mut sim, 0.1);
    }
    assert_near(entity(&sim, 2).position, [6.0, 0.0, 0.0], 1.0);
}

#[test]
fn a_text_can_be_looked_up() {
    let mut sim =
        printing("[prop.key]", "game:hud('tip', { text = { kind = 'prop', id = 'key', field = 'description' } })", &[]);
    let (_, widget) = sim.hud(PLAYER).widgets.pop_first().unwrap();
    let WidgetKind::Text(label) = &widget.kind else { panic!("{widget:?}") };
    assert_eq!(label.text.lookup.as_deref(), Some(&Argument::Description { kind: "prop".into(), id: "t:key".into() }));
    assert_eq!(ask(&mut sim, "game:shown('tip')[1].text").unwrap(), r#""t:key""#);
    let refusal = ask(&mut sim, "game:hud('tip', { text = { kind = 'prop', id = 'key', field = 'mass' } })");
    assert!(refusal.unwrap_err().contains("`name` or `description`"));
}

#[test]
fn widgets_over_the_dead_give_their_keys_back() {
    let body = "for n = 1, 300 do local it = game:spawn('prop', 'p') game:hud(`{n}`, { over = it }) it:remove() end";
    let mut sim = printing("[prop.p]", body, &[]);
    assert_eq!((run(&mut sim, 0.0).len(), sim.hud(PLAYER).widgets.len()), (0, 300 - 256));
}

#[test]
fn a_player_reloads_unless_the_mode_says_not() {
    for (controls, reloads) in [("", true), ("[patch.mode.m]\ncontrols.reload = false", false)] {
        let content = format!("[weapon.w]\nmagazine.rounds = 6\n[character.hero]\nweapons = ['w']\n{controls}");
        let mut sim =
            printing(&content, "local hero = game:spawn('character', 'hero') game:control(1, hero) hero.ammo = 2", &[]);
        sim.submit(PLAYER, Command::Reload);
        assert_eq!(entity(&sim, 1).reloading.is_some(), reloads);
    }
}

#[test]
fn what_a_pack_has_done_to_the_picture_lapses_while_it_is_absent() {
    let rule = "return { start = function(game)
        local it = game:entities()[1]
        it.tint, it.visible, it.pickable = '#ff0000', false, false
        it:animate('wave')
        game:camera(1, { fov = 20 })
    end }";
    let own = [("t/content/a.toml", "[prop.p]\n[mode.m]\nplaced.p.prop = 'p'")];
    let extra = [("u/content/a.toml", "[rule.r]\nscript = 'scripts/r.lua'"), ("u/scripts/r.lua", rule)];
    let [without, with] =
        [&own[..], &[&own[..], &extra].concat()].map(|files| starloom_loader::load_fixture(files).catalog);
    let mut sim = start(with.clone());
    for (catalog, is_present) in [(without, false), (with, true)] {
        sim.reload(catalog);
        let (prop, mut view) = (entity(&sim, 1), crate::View::default());
        sim.view(&mut view);
        let has_shot = sim.player(PLAYER).camera.is_some();
        assert_eq!(
            [prop.tint.is_some(), !prop.is_visible, !prop.is_pickable, !view.animations.is_empty(), has_shot],
            [is_present; 5]
        );
    }
}

#[test]
fn drawings_on_the_dead_give_their_keys_back() {
    let mut sim = printing("[prop.p]", "", &[]);
    for batch in 0..5 {
        let body = format!(
            "local it = game:spawn('prop', 'p') for n = 1, 1000 do game:draw(`{batch} {{n}}`, {{ ring = 1, position = it }}) end"
        );
        ask(&mut sim, &format!("(function() {body} it:remove() end)()")).unwrap();
    }
    assert_eq!(sim.player(PLAYER).drawings.len(), 1000);
}

#[test]
fn a_shot_is_saved_and_outlasts_a_shake() {
    let mut sim = printing(
        "",
        "game:camera(1, { position = v(1, 0, 0), fov = 30 }) game:camera(1, { shake = 1, seconds = 1 })",
        &[],
    );
    assert_eq!(sim.take_cues(), [Cue::Shake { player: PLAYER, strength: 1.0 }]);
    let shot = CameraShot { position: Some(WorldTarget::Point(Vec3::X)), fov: Some(30.0), ..CameraShot::default() };
    assert_eq!(reloaded(&mut sim).player(PLAYER).camera, Some(shot));
    assert!(ask(&mut sim, "game:camera(1, { fov = 0 })").unwrap_err().contains("`fov` is from 1 to 170"));
    ask(&mut sim, "game:camera(1, nil)").unwrap();
    assert_eq!(sim.player(PLAYER).camera, None);
}
