//! Wings, turrets, seats and crashes.

use super::*;

#[test]
fn a_winged_ship_goes_where_its_nose_points_and_never_stops() {
    let content = "[vehicle.v]\nhandling = 'winged'\nspeed = 40\nleast_speed = 10\nturn = 45\nbehavior = 'b'";
    let tree = always("if game.time < 3 then agent:move(v(1, 0, 0)) end");
    let mut sim = start(catalog(content, &at_start("game:spawn('vehicle', 'v')"), &tree));
    run(&mut sim, 1.0);
    assert_near(entity(&sim, 1).velocity.normalize(), [0.707, 0.0, 0.707], 0.02);
    run(&mut sim, 1.9);
    assert_near(entity(&sim, 1).velocity, [40.0, 0.0, 0.0], 0.2);
    run(&mut sim, 2.0);
    assert_near(entity(&sim, 1).velocity, [10.0, 0.0, 0.0], 0.2);
}

#[test]
fn a_crash_is_counted_once_and_names_what_was_hit() {
    let content = "[vehicle.v]\nhandling = 'winged'\nleast_speed = 30\ncrash.damage = 5
                   [prop.o]\ncollider = { shape = 'sphere', size = [10, 10, 10], offset = [0, -5, 0] }
                   [planet.o]\nradius = 10";
    for kind in ["prop", "planet"] {
        let mode =
            at_start(&format!("game:spawn('vehicle', 'v') game:spawn('{kind}', 'o', {{ position = v(0, 0, 30) }})"))
                + "on = { damage = function(game, event) print(`{event.attacker.kind} {event.amount}`) end }";
        assert_eq!(run(&mut start(catalog(content, &mode, "")), 3.0), [format!("{kind} 5")]);
    }
}

#[test]
fn a_planet_that_runs_into_a_ship_is_a_crash() {
    let content = "[vehicle.v]\nhandling = 'winged'\nspeed = 5\nleast_speed = 5\ncrash.damage = 5\n[planet.o]\nradius = 10
                   [track.t]\nclosed = false\nspeed = 30\npoints = [{ position = [0, 0, 0] }, { position = [0, 0, 900] }]";
    let mode =
        at_start("game:spawn('vehicle', 'v') game:spawn('planet', 'o', { position = v(0, 0, -30) }):follow('t')")
            + "on = { damage = function(game, event) print(event.attacker.kind) end }";
    assert_eq!(run(&mut start(catalog(content, &mode, "")), 1.0), ["planet"]);
}

#[test]
fn a_moving_planet_hits_a_slow_ship_but_not_one_that_it_carries() {
    let content = "[vehicle.v]\nhandling = 'winged'\nspeed = 1\nleast_speed = 1\ncrash.damage = 5
                   [planet.o]\nradius = 10\nterrain = { height = 0, sea = 0 }
                   [track.t]\nclosed = false\nspeed = 20\npoints = [{ position = [0, 0, 0] }, { position = [0, 0, 900] }]";
    let crashes = |gap: f32| {
        let spawn = format!(
            "game:spawn('planet', 'o'):follow('t') game:spawn('vehicle', 'v', {{ position = v(0, 0, {}) }})",
            10.0 + gap
        );
        let mode = at_start(&spawn) + "on = { damage = function(game, event) print(event.attacker.kind) end }";
        run(&mut start(catalog(content, &mode, "")), 1.0)
    };
    assert_eq!(crashes(12.0), ["planet"]);
    assert!(crashes(1.4).is_empty());
}

#[test]
fn a_turret_follows_its_aim_and_rests_and_its_operator_outlives_it() {
    let content =
        "[vehicle.t]\nhandling = 'turret'\nturn = 180\nradius = 1\nseat = { open = true, position = [0, 0, -2] }
                   [character.c]\nbehavior = 'b'";
    let spawn = "local turret = game:spawn('vehicle', 't')
                 game:spawn('character', 'c', { position = v(2, 0, 0) }):board(turret)
                 turret:push(v(1e6, 0, 0))";
    let tree = always("if game.time < 1 then agent:aim_at(v(9, 0, 0)) agent:move(v(1, 0, 0)) end");
    let mut sim = start(catalog(content, &at_start(spawn), &tree));
    run(&mut sim, 0.9);
    assert_near(entity(&sim, 1).rotation * Vec3::Z, [1.0, 0.0, 0.0], 0.01);
    assert_eq!((entity(&sim, 1).position, entity(&sim, 2).position), (Vec3::ZERO, Vec3::Z * -2.0));
    run(&mut sim, 1.0);
    assert_near(entity(&sim, 1).rotation * Vec3::Z, [0.0, 0.0, 1.0], 0.01);
    ask(&mut sim, "e(1):damage(1e9)").unwrap();
    assert!(find(&sim, 1).is_none());
    assert_eq!((entity(&sim, 2).aboard, entity(&sim, 2).position), (None, Vec3::Z * -2.0));
}
