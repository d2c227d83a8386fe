//! A mode's `placed`, at the start and through edits and saves.

use super::*;
use crate::SyncTest;

const DEFINITIONS: &str = "
    [planet.p]
    terrain = { height = 0, sea = 0 }
    [prop.box]
    health = 10
    [character.c]";

fn placing(placed: &str, mode: &str) -> Arc<Catalog> {
    catalog(&format!("{DEFINITIONS}\n[mode.m.placed]\n{placed}"), mode, "")
}

fn placed(sim: &Sim, key: &str) -> Option<EntityView> {
    find(sim, sim.placed().into_iter().find(|(other, _)| other == key)?.1.0)
}

fn distance_along(sim: &Sim, origin: [f32; 3], direction: Vec3) -> Option<f32> {
    sim.raycast(origin.into(), direction, 100.0, None).map(|hit| (hit.distance * 100.0).round() / 100.0)
}

#[test]
fn the_start_finds_them_by_key() {
    let entries = "a = { character = 'c', position = [1, 0, 0], team = 'red' }\nz.planet = 'p'";
    let script = "local a = game:placed('a') print(a.team, a.position.x, game:placed('b'), game:all_placed().z.kind)";
    assert_eq!(run(&mut start(placing(entries, &at_start(script))), 0.0), ["red\t40\tnil\tplanet"]);
}

#[test]
fn what_has_no_rotation_stands_on_a_planet_that_the_script_spawns() {
    let entries = "a = { prop = 'box', position = [1, 0, 0] }\nb = { prop = 'box', position = [39, 0, 0], rotation = [0, 90, 0] }";
    let sim = start(placing(entries, &at_start("game:spawn('planet', 'p')")));
    let (a, b) = (placed(&sim, "a").unwrap(), placed(&sim, "b").unwrap());
    assert!(a.position.abs_diff_eq(Vec3::X * 40.0, 1e-3) && (a.rotation * Vec3::Y).abs_diff_eq(Vec3::X, 1e-3));
    assert!(b.position == Vec3::X * 39.0 && (b.rotation * Vec3::Z).abs_diff_eq(Vec3::X, 1e-3));
}

#[test]
fn an_edit_moves_adds_and_removes_and_leaves_the_rest() {
    let wander = at_start("game:placed('kept'):teleport(v(0, 9, 0))");
    let mut sim = start(placing("kept.character = 'c'\nmoved.prop = 'box'\nremoved.prop = 'box'", &wander));
    let moved = placed(&sim, "moved").unwrap().id;
    let edited =
        "kept = { character = 'c', team = 'red' }\nmoved = { prop = 'box', position = [5, 0, 0] }\nnew.prop = 'box'";
    sim.reload(placing(edited, &wander));
    let keys: Vec<_> = sim.placed().into_iter().map(|(key, _)| key).collect();
    assert_eq!((keys.join(" ").as_str(), find(&sim, 3).is_none()), ("kept moved new", true));
    assert_eq!(placed(&sim, "moved").map(|it| (it.id, it.position.x)), Some((moved, 5.0)));
    assert_eq!(placed(&sim, "kept").map(|it| (it.position.y, it.team)), Some((9.0, Some("red".into()))));
}

#[test]
fn what_was_destroyed_stays_so_through_edits_and_saves() {
    let at = |x: u32| {
        placing(&format!("a = {{ prop = 'box', position = [{x}, 0, 0] }}"), &at_start("game:placed('a'):damage(99)"))
    };
    let mut sim = start(at(0));
    sim.reload(at(1));
    let mut sim = Sim::load(at(2), &sim.save().unwrap().reencoded().unwrap()).unwrap();
    assert!(placed(&sim, "a").is_none());
    sim.reload(placing("a.character = 'c'", ""));
    assert!(placed(&sim, "a").is_some());
}

#[test]
fn a_thing_whose_pack_has_gone_comes_back_as_it_was() {
    let with = placing("a.prop = 'box'", &at_start("game:placed('a'):damage(4)"));
    let mut sim = start(with.clone());
    sim.reload(catalog("", "", ""));
    assert!(find(&sim, 1).is_none());
    sim.reload(with);
    assert_eq!(placed(&sim, "a").map(|it| (it.id.0, it.health[0])), Some((1, 6.0)));
}

#[test]
fn scale_and_offset_shape_the_collider() {
    let content = "[prop.w]\ncollider.offset = [0, 0, 1]\n[mode.m.placed]\nw = { prop = 'w', scale = [8, 3, 2] }";
    let mut sim = start(catalog(content, "", ""));
    let sim = Sim::load(sim.catalog(), &sim.save().unwrap()).unwrap();
    assert_eq!(distance_along(&sim, [10.0, 1.0, 2.0], -Vec3::X), Some(6.0));
    assert_eq!(distance_along(&sim, [0.0, 10.0, 2.0], -Vec3::Y), Some(7.0));
    assert_eq!(distance_along(&sim, [0.0, 1.0, 10.0], -Vec3::Z), Some(7.0));
    assert_eq!(distance_along(&sim, [10.0, 1.0, 0.0], -Vec3::X), None);
}

#[test]
fn a_sync_test_keeps_in_step() {
    let entries = "z.planet = 'p'
        c = { character = 'c', position = [0, 45, 0], rotation = [0, 30, 0] }
        wall = { prop = 'box', position = [0, 40, 0], scale = [4, 2, 4] }";
    let mut sim = start(placing(entries, ""));
    let mut sync_test = SyncTest::of(&mut sim).unwrap();
    for _ in 0..90 {
        sim.step();
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    assert!((placed(&sim, "c").unwrap().position.y - 42.0).abs() < 0.1);
}

#[test]
fn an_entry_gives_its_entity_stats_a_tree_and_params_and_they_follow_edits() {
    let with = |guard: &str| {
        let content = format!(
            "[character.c]\nstats = {{ gold = 1, rank = 2 }}\nbehavior_params = {{ route = 'a', pace = 3 }}
             [prop.post]\nmounts.guard = {{ character = 'c', {guard} }}
             [mode.m.placed]\nguard = {{ character = 'c', position = [9, 0, 0], {guard} }}\npost.prop = 'post'"
        );
        catalog(&content, "", &always("agent.stats.seen = agent.params.route .. agent.params.pace"))
    };
    let mut sim = start(with("stats.gold = 5"));
    for (guard, expected) in [
        ("stats.gold = 5", "5 2 nil nil"),
        ("stats.gold = 6, behavior = 'b', params.route = 'b'", "6 2 t:b b3"),
        ("behavior = 'b', params.pace = 4", "1 2 t:b a4"),
        ("team = 'x'", "1 2 nil a4"),
    ] {
        sim.reload(with(guard));
        verify(&mut sim, 0.5);
        for who in ["e(1)", "e(3)"] {
            let line = format!("`{{{who}.stats.gold}} {{{who}.stats.rank}} {{{who}.behavior}} {{{who}.stats.seen}}`");
            assert_eq!(ask(&mut sim, &line).unwrap().trim_matches('"'), expected, "{guard}");
        }
    }
}

#[test]
fn taking_a_rotation_away_leaves_it_as_a_new_match_has_it() {
    let placed = |more: &str| catalog(&format!("[prop.x]\n[patch.mode.m]\nplaced.a = {{ prop = 'x'{more} }}"), "", "");
    let mut sim = start(placed(", rotation = [0, 60, 0]"));
    sim.reload(placed(""));
    assert_eq!(entity(&sim, 1).rotation, entity(&start(placed("")), 1).rotation);
}
