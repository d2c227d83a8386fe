//! Colliders from models, the navigation mesh, raycasts and overlaps.

use serde_json::json;

use super::*;

/// The prop `t:level` is a wall at `z`, 20 m wide, with two empties. `t:floor` is under it.
fn level(z: f32, fields: &str, start: &str) -> Arc<Catalog> {
    let corners = [[-10.0, 0.0, z], [10.0, 0.0, z], [10.0, 4.0, z], [-10.0, 4.0, z]];
    let buffer: Vec<u8> =
        [0, 1, 2, 0, 2, 3].into_iter().flat_map(|at| corners[at]).flat_map(f32::to_le_bytes).collect();
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [
            { "mesh": 0 },
            { "name": "post.2", "translation": [1, 0, 0], "children": [2] },
            { "name": "post.1", "translation": [0, 0, 2], "rotation": [0, 1, 0, 0] },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [{ "uri": "level.bin", "byteLength": 72 }],
    });
    let content = format!(
        "[mode.m]\nscript = 'scripts/mode.lua'\n[character.c]\n{ROOM}
         [prop.level]\nmodel = 'assets/level.gltf'\ncollider.shape = 'mesh'\n{fields}"
    );
    let mode = format!("{PRELUDE}return {{ {} }}", at_start(&format!("game:spawn('prop', 'floor') {start}")));
    let loaded = load_fixture(&[
        ("t/content/a.toml", content.into_bytes()),
        ("t/scripts/mode.lua", mode.into_bytes()),
        ("t/assets/level.gltf", model.to_string().into_bytes()),
        ("t/assets/level.bin", buffer),
    ]);
    assert_eq!(loaded.diagnostics, []);
    loaded.catalog
}

#[track_caller]
fn answer(sim: &mut Sim, line: &str) -> Result<String, String> {
    ask(sim, &format!("(function(v) return {line} end)(vector.create)"))
}

#[test]
fn an_edit_to_a_model_moves_its_collider_and_the_paths_round_it() {
    let spawn = "game:spawn('prop', 'level') game:spawn('character', 'c'):move(v(0, 0, 1))";
    let mut sim = start(level(3.0, "", spawn));
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 3).position, [0.0, 0.0, 2.55], 0.01);
    assert_eq!(answer(&mut sim, "#e(3):path_to(v(0, 0, 5)) > 1").unwrap(), "true");
    assert!(!sim.navigation_polygons(Vec3::ZERO, 5.0).is_empty());
    sim.reload(level(3.0, "look_scale = 2", spawn));
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 3).position, [0.0, 0.0, 5.55], 0.01);
    sim.reload(level(9.0, "", spawn));
    assert_eq!(answer(&mut sim, "#e(3):path_to(v(0, 0, 8))").unwrap(), "1");
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 3).position, [0.0, 0.0, 8.55], 0.01);
}

#[test]
fn a_walker_follows_its_path_round_a_wall_alike_after_any_save() {
    let spawn = "game:spawn('prop', 'level') local walker = game:spawn('character', 'c', { position = v(8, 0, 0) })
        walker:move_along(walker:path_to(v(8, 0, 6)))";
    let mut sim = start(level(3.0, "", spawn));
    let mut sync_test = crate::SyncTest::of(&mut sim).unwrap();
    for _ in 0..150 {
        sim.step();
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    assert_near(entity(&sim, 3).position, [8.0, 0.0, 6.0], 0.4);
}

#[test]
fn with_no_way_only_path_to_leads_as_near_as_it_can() {
    let mut sim = start(level(3.0, "look_scale = 11", "game:spawn('prop', 'level') game:spawn('character', 'c')"));
    let line = "(function(path) return game:path(e(3), v(0, 0, 36)), path[#path - 1].z // 1, path[#path].z end)(
        e(3):path_to(v(0, 0, 36)))";
    assert_eq!(answer(&mut sim, &format!("string.format('%* %* %*', {line})")).unwrap(), "\"nil 32 36\"");
    assert!(answer(&mut sim, "game:path(e(3), e(3), { slope = 90 })").unwrap_err().contains("from 0 to 80"));
}

#[test]
fn a_models_nodes_follow_its_prop() {
    let spawn = "game:spawn('prop', 'level', { position = v(0, 5, 0), forward = v(1, 0, 0) })";
    let mut sim = start(level(3.0, "look_scale = 2", spawn));
    let is_at = |node: &str, place: &str| format!("vector.magnitude({node} - v({place})) < 1e-3");
    for line in [
        is_at("e(2):node('post.2')", "0, 5, -2"),
        is_at("e(2):nodes('post')[1]", "4, 5, -2"),
        is_at("e(2):node_transforms('post')[1].forward", "-1, 0, 0"),
        is_at("e(2):node_transforms('post.2')[1].forward", "1, 0, 0"),
        "e(2):node('post') == nil and #e(2):nodes() == 2 and #e(2):nodes('x') == 0".to_owned(),
    ] {
        assert_eq!(answer(&mut sim, &line).unwrap(), "true", "{line}");
    }
    assert!(answer(&mut sim, "e(1):node('post')").unwrap_err().contains("no `model`"));
}

#[test]
fn raycasts_and_overlaps_ignore_and_filter() {
    let spawn = "game:spawn('prop', 'level') game:spawn('character', 'c')
        game:spawn('character', 'c', { position = v(0, 0, 6), team = 'blue' })";
    let mut sim = start(level(3.0, "", spawn));
    let ray = |x: f32, options: &str| format!("game:raycast(v({x}, 1, -2), v(0, 0, 1), 20, {options}).entity");
    let slab = "{ shape = 'box', position = v(0, 1, 3), size = v(7, 1, 1)";
    for line in [
        ray(0.0, "nil") + " == e(3)",
        ray(0.0, "e(3)") + " == e(2)",
        ray(0.0, "{ ignore = { e(3), e(2) } }") + " == e(4)",
        ray(0.0, "{ filter = { team = 'blue' } }") + " == e(4)",
        ray(0.8, "{}") + " == e(2)",
        ray(0.8, "{ radius = 0.5 }") + " == e(3)",
        format!("#game:overlap({slab} }}) == 1"),
        format!("#game:overlap({slab}, forward = v(1, 0, 0) }}, {{ ignore = e(2) }}) == 2"),
        "#game:overlap({ shape = 'sphere', position = v(0, 2, 4.5), radius = 1 }) == 0".to_owned(),
    ] {
        assert_eq!(answer(&mut sim, &line).unwrap(), "true", "{line}");
    }
    let mistake = answer(&mut sim, "game:overlap({ shape = 'sphere', position = v(0, 0, 0), size = v(1, 1, 1) })");
    assert!(mistake.unwrap_err().contains("no option `size`"));
}

/// A match with a floor, in which `send(from, to)` has a new character follow a path, and each end of one is printed.
fn crowd(more: &str) -> Sim {
    let content = format!(
        "{ROOM}\n[character.c]\n[prop.block]\ncollider.size = [1, 1, 1]\n[vehicle.tank]\nradius = 1\nclearance = 1.2"
    );
    let start_with = at_start(&format!(
        "game:spawn('prop', 'floor')
        local function block(position, scale) return game:spawn('prop', 'block', {{ position = position, scale = scale }}) end
        local function send(from, to)
            local walker = game:spawn('character', 'c', {{ position = from }})
            walker:move_along(walker:path_to(to))
            return walker
        end
        {more}"
    ));
    start(catalog(
        &content,
        &format!("{start_with} on = {{ path_ended = function(_, event) print(event.arrived) end }},"),
        "",
    ))
}

#[test]
fn walkers_pass_each_other_and_a_crowd_comes_to_rest_round_its_goal() {
    let mut pair = crowd("send(v(-5, 0, 0), v(5, 0, 0)) send(v(5, 0, 0), v(-5, 0, 0))");
    assert_eq!(verify(&mut pair, 4.0), ["true"; 2]);
    assert_near(entity(&pair, 2).position, [5.0, 0.0, 0.0], 0.8);
    let mut group = crowd("for n = 1, 12 do send(v(n % 4, 0, n // 4), v(0, 0, 9)) end");
    assert_eq!(run(&mut group, 8.0), ["true"; 12]);
    (2..14).for_each(|id| assert_near(entity(&group, id).position, [0.0, 0.0, 9.0], 4.0));
}

#[test]
fn a_crowd_gets_up_a_narrow_stair() {
    let mut sim = crowd(
        "for n = 1, 10 do block(v(0, 0, n * 0.5 - 3.25), v(2, n * 0.3, 0.5)) end
        block(v(0, 0, 6), v(8, 3, 8))
        for n = 1, 12 do send(v(n % 4 - 8, 0, n // 4), v(0, 3, 6)) end",
    );
    assert_eq!(run(&mut sim, 20.0), ["true"; 12]);
    assert!((13..25).all(|id| entity(&sim, id).position.y > 2.9));
}

#[test]
fn a_walker_goes_round_a_new_wall_or_gives_up() {
    let mut sim = crowd("send(v(0, 0, 0), v(0, 0, 9)) block(v(0, 0, 4), v(18, 3, 1))");
    assert_eq!(verify(&mut sim, 7.0), ["true"]);
    let mut sim = crowd("send(v(0, 0, 0), v(0, 0, 9)) block(v(0, 0, 4), v(200, 3, 1))");
    assert_eq!(run(&mut sim, 10.0), ["false"]);
}

#[test]
fn a_vehicle_on_a_floor_is_led_round_a_wall() {
    let mut sim = crowd(
        "block(v(0, 0, 0), v(6, 3, 1)) local tank = game:spawn('vehicle', 'tank', { position = v(0, 1.2, -6) })
        tank:move_along(tank:path_to(v(0, 1.2, 6)), 1)",
    );
    assert_eq!(run(&mut sim, 15.0), ["true"]);
}

#[test]
fn a_character_that_does_not_collide_with_others_passes_through_them() {
    let other = "game:spawn('character', 'c', { position = v(0, 0, 3) })";
    let mut sim = room("collides_with_characters = false", other);
    tell(&mut sim, "e(3):move_to(v(0, 0, -3), 0.2)").unwrap();
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 2).position, [0.0; 3], 0.01);
    assert_near(entity(&sim, 3).position, [0.0, 0.0, -3.0], 0.8);
}

#[test]
fn a_view_has_the_size_that_a_modifier_gives() {
    let (mut sim, mut view) = (room("radius = 0.5\nheight = 2", ""), crate::View::default());
    tell(&mut sim, "e(2):modify('giant', { radius = 2, height = 3 })").unwrap();
    sim.view(&mut view);
    assert_eq!(Vec::from_iter(view.sizes.iter().map(|(_, size)| size.half)), [Vec3::new(1.0, 3.0, 1.0)]);
}
