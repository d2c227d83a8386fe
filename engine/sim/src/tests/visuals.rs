//! Tints, clips, attached effects and drawings, as the views show them.

use starloom_protocol::{ClipEnd, ClipId, Shape, ShapeKind, WorldTarget};

use super::*;
use crate::View;

const CONTENT: &str = "
    [character.c]
    model = 'assets/m.gltf'
    [prop.door]
    model = 'assets/m.gltf'
    [prop.secret]
    visible = false
    [planet.p]
    [effect.fire]
    [mode.m]
    script = 'scripts/mode.lua'";

const MODEL: &str = r#"{"asset":{"version":"2.0"},"animations":[{"name":"Open"}]}"#;

/// A character, a door, an invisible prop and a planet, for two players.
fn scene() -> Sim {
    let script = "return { start = function(game)
        for place, it in { { 'character', 'c' }, { 'prop', 'door' }, { 'prop', 'secret' }, { 'planet', 'p' } } do
            game:spawn(it[1], it[2], { position = vector.create(place * 500, 0, 0) })
        end
    end }";
    let loaded =
        load_fixture(&[("t/content/a.toml", CONTENT), ("t/scripts/mode.lua", script), ("t/assets/m.gltf", MODEL)]);
    assert_eq!(loaded.errors().count(), 0, "{:?}", loaded.diagnostics);
    Sim::new(loaded.catalog, Setup { players: 2, ..Setup::new("t:m".into(), 1) }).unwrap()
}

fn reloaded(sim: &mut Sim) -> Sim {
    Sim::load(sim.catalog(), &sim.save().unwrap()).unwrap()
}

fn view_after_load(sim: &mut Sim) -> View {
    let mut view = View::default();
    reloaded(sim).view(&mut view);
    view
}

fn shapes(sim: &Sim, player: u8) -> Vec<Shape> {
    sim.player(PlayerId(player)).drawings.iter().flat_map(|drawing| drawing.shapes.clone()).collect()
}

#[test]
fn a_tint_and_visibility_are_read_back_shown_and_saved() {
    let mut sim = scene();
    assert_eq!(ask(&mut sim, "e(1).visible and not e(3).visible and not e(1).tint").unwrap(), "true");
    tell(&mut sim, "e(1).tint = '#FF8000' e(1).visible = false e(3).visible = true").unwrap();
    let mut sim = reloaded(&mut sim);
    assert_eq!(ask(&mut sim, "e(1).tint == '#ff8000'").unwrap(), "true");
    let shown = [1, 2, 3].map(|id| (entity(&sim, id).tint.map(|tint| tint.0), entity(&sim, id).is_visible));
    assert_eq!(shown, [(Some([255, 128, 0]), false), (None, true), (None, true)]);
}

#[test]
fn a_clip_restarts_unless_it_is_looping() {
    let mut sim = scene();
    let mut play = |id: u64, arguments: &str| {
        run(&mut sim, 1.0);
        tell(&mut sim, &format!("e({id}):animate({arguments})")).unwrap();
        view_after_load(&mut sim).animation(EntityId(id)).map(|it| (it.clip, it.end, it.played))
    };
    let open = ClipId::of("OPEN");
    assert_eq!(play(1, "'open'"), Some((open, ClipEnd::Return, 0.0)));
    assert_eq!(play(1, "'open', { hold = true }"), Some((open, ClipEnd::Hold, 0.0)));
    assert_eq!(play(2, "'open'"), Some((open, ClipEnd::Hold, 0.0)));
    assert_eq!(play(2, "'open', { loop = true, speed = 2 }"), Some((open, ClipEnd::Loop, 0.0)));
    assert_eq!(play(2, "'Open', { loop = true }"), Some((open, ClipEnd::Loop, 2.0)));
    assert_eq!(play(2, "nil"), None);
}

#[test]
fn a_clip_that_the_model_lacks_is_a_warning() {
    let mut sim = scene();
    tell(&mut sim, "e(2):animate('Opne')").unwrap();
    let reports = format!("{:?}", sim.take_reports());
    assert!(reports.contains("has no clip `Opne`") && reports.contains("`Open`"), "{reports}");
}

#[test]
fn an_effect_stays_under_its_key_until_it_or_its_entity_goes() {
    let mut sim = scene();
    let mut effects = |code: &str| {
        tell(&mut sim, code).unwrap();
        view_after_load(&mut sim).effects.iter().map(|(entity, _)| entity.0).collect::<Vec<_>>()
    };
    assert_eq!(effects("e(2):effect('a', 'fire') e(1):effect('a', 'fire') e(1):effect('b', 'fire')"), [1, 1, 2]);
    assert_eq!(effects("e(1):effect('a', 'fire') e(1):effect('b', nil)"), [1, 2]);
    assert_eq!(effects("e(2):remove()"), [1]);
}

#[test]
fn a_player_s_own_drawing_hides_the_shared_one_and_is_saved() {
    let mut sim = scene();
    tell(&mut sim, "game:draw('a', { { ring = 2, position = e(1) }, { line = { e(1), v(1, 2, 3) } } })").unwrap();
    tell(&mut sim, "game:draw('a', { ghost = { kind = 'prop', id = 'door' }, position = v(0, 0, 0) }, 2)").unwrap();
    let mut sim = reloaded(&mut sim);
    let [ring, line] = &shapes(&sim, 1)[..] else { panic!("two shapes were drawn") };
    assert_eq!((ring.at, line.at), (WorldTarget::Entity(EntityId(1)), ring.at));
    assert_eq!(line.kind, ShapeKind::Line { through: vec![WorldTarget::Point(Vec3::new(1.0, 2.0, 3.0))], width: 0.08 });
    assert!(matches!(shapes(&sim, 2)[..], [Shape { kind: ShapeKind::Ghost { .. }, .. }]));
    tell(&mut sim, "game:draw('a', nil)").unwrap();
    assert_eq!([1, 2].map(|player| shapes(&sim, player).len()), [0, 1]);
}

#[test]
fn drawings_that_have_run_out_of_time_make_room_for_more() {
    let mut sim = scene();
    let fill = |sim: &mut Sim, batch: u32| {
        let label = "{ label = n, position = v(0, 0, 0), seconds = 1 }";
        tell(sim, &format!("for n = 1, 256 do game:draw(`{batch} {{n}}`, {label}) end"))
    };
    (0..16).for_each(|batch| _ = fill(&mut sim, batch).unwrap());
    assert!(fill(&mut sim, 16).unwrap_err().contains("4096 drawings"));
    (0..120).for_each(|_| sim.step());
    assert_eq!(shapes(&sim, 1), []);
    fill(&mut sim, 16).unwrap();
    assert_eq!(shapes(&sim, 1).len(), 256);
}

#[test]
fn each_mistake_says_what_is_wrong() {
    for (code, expected) in [
        ("e(1).tint = 'red'", "`red` is no color"),
        ("e(4).visible = false", "a planet"),
        ("e(1):animate('open', { lop = true })", "did you mean `loop`"),
        ("e(1):effect('a', 'fira')", "did you mean `t:fire`"),
        ("for n = 1, 17 do e(1):effect(tostring(n), 'fire') end", "16 effects"),
        ("game:draw('a', 5)", "must be a list"),
        ("game:draw('a', { color = '#ffffff' })", "needs one of"),
        ("game:draw('a', { ring = 1, label = 'x' })", "both a `ring` and a `label`"),
        ("game:draw('a', { ring = 1 })", "needs a `position`"),
        ("game:draw('a', { ring = -1, position = e(1) })", "`ring` must be from 0"),
        ("game:draw('a', { label = 'x', position = e(1), fill = 1 })", "no option `fill`"),
        ("game:draw('a', { line = {} })", "needs places"),
        ("game:draw('a', { decal = 'assets/no.png', position = e(1) })", "no PNG"),
        ("game:draw('a', { ghost = { kind = 'planet', id = 'p' }, position = e(1) })", "a ghost is of"),
        ("game:draw('a', nil, 3)", "no player 3"),
    ] {
        let error = tell(&mut scene(), code).unwrap_err();
        assert!(error.contains(expected), "{code}: {error}");
    }
}
