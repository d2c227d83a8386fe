//! Mounts, triggers and spawn points.

use super::*;

fn fort(post: &str) -> Arc<Catalog> {
    let content = format!(
        "[prop.wall]\n[character.c]\n[prop.fort]\nhealth = 5
         mounts.a = {{ prop = 'wall', position = [0, 0, 5] }}
         mounts.b = {{ character = 'c', position = [0, 0, 9], team = 'blue' }}\n{post}"
    );
    catalog(&content, &at_start("game:spawn('prop', 'fort', { team = 'red', forward = v(1, 0, 0) })"), "")
}

#[test]
fn mounts_come_with_their_parent_and_the_fixed_ones_go_with_it() {
    let mut sim = start(fort(""));
    assert_eq!([2, 3].map(|id| entity(&sim, id).team.unwrap().as_str()), ["red", "blue"]);
    assert_eq!(ask(&mut sim, "e(1):mounted().b == e(3) and e(2).parent == e(1)").unwrap(), "true");
    ask(&mut sim, "e(1):teleport(vector.create(0, 50, 0))").unwrap();
    assert_near(entity(&sim, 2).position, [5.0, 50.0, 0.0], 1e-3);
    assert_near(entity(&sim, 3).position, [9.0, 0.0, 0.0], 1e-3);
    ask(&mut sim, "e(1):damage(5)").unwrap();
    assert_eq!([1, 2, 3].map(|id| find(&sim, id).is_some()), [false, false, true]);
}

#[test]
fn an_edit_to_mounts_shows_at_once() {
    let mut sim = start(fort(""));
    sim.reload(fort("mounts.c.prop = 'wall'\n[patch.prop.fort]\nmounts.a.position = [0, 3, 0]\nunset = ['mounts.b']"));
    assert_near(entity(&sim, 2).position, [0.0, 3.0, 0.0], 1e-3);
    assert_eq!([3, 4].map(|id| find(&sim, id).is_some()), [false, true]);
}

#[test]
fn a_ship_is_not_hindered_by_its_own_turret() {
    let content = "[vehicle.t]\nhandling = 'turret'
                   [vehicle.v]\nhandling = 'winged'\nleast_speed = 10\nmounts.t = { vehicle = 't', position = [0, 0, 1] }";
    let mut sim = start(catalog(content, &at_start("game:spawn('vehicle', 'v')"), ""));
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 1).position, [0.0, 0.0, 20.0], 0.01);
    assert_near(entity(&sim, 2).position, [0.0, 0.0, 21.0], 0.01);
}

#[test]
fn a_trigger_tells_who_comes_and_goes() {
    let content = "[vehicle.v]\nhandling = 'winged'\nleast_speed = 10\nradius = 1\n[prop.rock]
                   [prop.gate]\ncollider.shape = 'none'\ntrigger = { shape = 'box', size = [8, 8, 4], center = [0, 0, 13] }";
    let mode = at_start(
        "game:spawn('prop', 'gate') game:spawn('vehicle', 'v') game:spawn('prop', 'rock', { position = v(3, 0, 13) })",
    ) + "on = {
            entered = function(game, event) print(`in {math.round(game.time * 10)} {#event.trigger:inside()}`) end,
            exited = function(game, event) print(`out {math.round(game.time * 10)} {event.entity.kind}`) end,
        }";
    assert_eq!(run(&mut start(catalog(content, &mode, "")), 3.0), ["in 10 1", "out 16 vehicle"]);
}

#[test]
fn spawn_points_go_by_area_and_are_never_in_a_wall() {
    let content = "[prop.wall]\ncollider.size = [4, 4, 4]\n[prop.room]\ncollider.shape = 'none'
                   mounts.wall = { prop = 'wall', position = [0, 0, -50] }
                   spawns.pool = [[0, 0, -50], [7, 0, -50]]
                   spawns.floor = [[[0, 0, 0], [3, 0, 0], [0, 0, 2]], [[0, 0, 0], [-1, 0, 0], [0, 0, 2]]]";
    let mode = at_start(
        "local room, right = game:spawn('prop', 'room'), 0
         for _ = 1, 400 do
             local place = room:spawn_point()
             assert(place.z >= 0 and place.z / 2 + math.max(place.x / 3, -place.x) <= 1.001)
             right += if place.x > 0 then 1 else 0
             assert(room:spawn_point({ from = 'pool' }).x == 7)
         end
         print(`{math.abs(right - 300) < 30} {room:spawn_point({ from = 'pool', radius = 9 })}`)",
    );
    assert_eq!(run(&mut start(catalog(content, &mode, "")), 0.0), ["true nil"]);
}
