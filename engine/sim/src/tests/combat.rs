//! Weapons, damage and death.

use super::*;

/// A red shooter (1) with this weapon fires at a blue target (2) 10 m away, beside which stands a third character (3).
fn duel(weapon: &str, third_team: &str, handlers: &str) -> Sim {
    let content =
        format!("[character.shooter]\nbehavior = 'b'\nweapons = ['w']\n[character.target]\n[weapon.w]\n{weapon}");
    let spawn = format!(
        "game:spawn('character', 'shooter', {{ team = 'red' }})
         game:spawn('character', 'target', {{ team = 'blue', position = v(0, 0, 10) }})
         game:spawn('character', 'target', {{ team = '{third_team}', position = v(2.5, 0, 10.5) }})"
    );
    let tree = "bt.action('shoot', function(agent) agent:fire_at(agent:nearest_enemy(10.2)) return bt.RUNNING end)";
    start(catalog(&content, &(at_start(&spawn) + handlers), tree))
}

#[track_caller]
fn check(weapon: &str, seconds: f32, healths: [f32; 2]) {
    let mut sim = duel(weapon, "blue", "");
    run(&mut sim, seconds);
    assert_eq!([2, 3].map(|id| entity(&sim, id).health[0].round()), healths, "{weapon}");
}

#[test]
fn each_field_of_a_weapon_tells() {
    check("", 0.4, [90.0, 100.0]);
    check("cooldown = 0.25", 0.95, [60.0, 100.0]);
    check("range = 8", 1.0, [100.0, 100.0]);
    check("projectile.speed = 5", 1.5, [100.0, 100.0]);
    check("pellets = 3", 0.4, [70.0, 100.0]);
    check("cooldown = 5\nburst = { count = 4, interval = 0.1 }", 1.0, [60.0, 100.0]);
    check("blast = 5\ndamage = 50", 0.4, [50.0, 73.0]);
    check("spread = 180", 0.4, [100.0, 100.0]);
    check("spread = 30\nprojectile = { speed = 20, homing = 720 }\ncooldown = 9", 1.0, [90.0, 100.0]);
}

#[test]
fn recoil_and_knockback_push_opposite_ways() {
    let mut sim = duel("recoil = 800\nknockback = 800\ncooldown = 9", "blue", "");
    run(&mut sim, 1.0);
    assert!(entity(&sim, 1).position.z < -0.5 && entity(&sim, 2).position.z > 10.5);
    assert_eq!(entity(&sim, 2).velocity, Vec3::ZERO);
}

#[test]
fn friends_are_hurt_only_where_the_mode_says() {
    for (friendly_fire, is_hurt) in [(false, false), (true, true)] {
        let mut sim = duel(&format!("blast = 5\n[patch.mode.m]\nfriendly_fire = {friendly_fire}"), "red", "");
        run(&mut sim, 0.4);
        assert_eq!(entity(&sim, 3).health[0] < 100.0, is_hurt);
    }
}

#[test]
fn a_shield_takes_damage_first_and_comes_back() {
    let mut sim = duel(
        "damage = 30\ncooldown = 99\n[patch.character.target]\nshield = 20\nrecharge = { delay = 1, rate = 10 }",
        "blue",
        "",
    );
    run(&mut sim, 1.0);
    assert_eq!((entity(&sim, 2).shield[0], entity(&sim, 2).health[0]), (0.0, 90.0));
    run(&mut sim, 2.2);
    assert_eq!((entity(&sim, 2).shield[0], entity(&sim, 2).health[0]), (20.0, 90.0));
}

#[test]
fn the_dead_are_announced_and_stay_readable() {
    let handlers = "on = { died = function(game, event)
            game.memory.dead = event.entity
            print(event.entity.id, event.entity.valid, event.killer.id, event.team, event.weapon)
        end },
        tick = function(game)
            local dead = game.memory.dead
            if game.tick == 60 then print(dead.id, dead.team, dead.position.z, dead.valid, #game:entities()) end
        end";
    assert_eq!(
        run(&mut duel("damage = 100", "blue", handlers), 1.0),
        ["2\tfalse\t1\tred\tt:w", "2\tblue\t10\tfalse\t2"]
    );
}

#[test]
fn a_handler_can_change_damage_and_cancel_death() {
    let mut halved = duel("", "blue", "before = { damage = function(_, event) event.amount /= 2 end }");
    let mut spared = duel("damage = 500", "blue", "before = { died = function(_, event) event.cancel = true end }");
    for (sim, health) in [(&mut halved, 95.0), (&mut spared, 1.0)] {
        run(sim, 0.4);
        assert_eq!(entity(sim, 2).health[0], health);
    }
}

#[test]
fn cover_stops_shots_and_sight() {
    let script = "local a = game:spawn('character', 'c')
        local b = game:spawn('character', 'c', { position = v(0, 0, 10) })
        print(a:can_see(b), a:can_see(b, { range = 5 }), a:can_see(b, { angle = 90 }), b:can_see(a, { angle = 90 }))
        local wall = game:spawn('prop', 'wall', { position = v(0, 0, 5) })
        local hit = game:raycast(a.center, a.forward, 50, a)
        print(a:can_see(b), a:can_see(wall), hit.entity == wall, hit.distance, hit.normal.z)";
    let mut sim = start(catalog("[character.c]\n[prop.wall]\ncollider.size = [4, 3, 1]", &at_start(script), ""));
    assert_eq!(run(&mut sim, 0.0), ["true\tfalse\ttrue\tfalse", "false\ttrue\ttrue\t4.5\t-1"]);
}

#[test]
fn a_pilot_dies_with_the_ship() {
    let script = "local pilot, ship = game:spawn('character', 'c', { team = 'red' }), game:spawn('vehicle', 'ship')
        print(pilot:board(ship), ship.team)
        ship:damage(1000)";
    let handlers = at_start(script) + "on = { died = function(_, event) print(event.entity.kind) end }";
    assert_eq!(
        run(&mut start(catalog("[character.c]\n[vehicle.ship]", &handlers, "")), 0.1),
        ["true\tred", "character", "vehicle"]
    );
}

#[test]
fn the_nearest_enemy_comes_and_goes_with_its_team() {
    let mut sim = room("", "game:spawn('character', 'c', { position = v(5, 0, 0), team = 'red' })");
    for (change, has_enemy) in [("e(2).team = 'red'", false), ("e(3).team = 'blue'", true), ("e(3):remove()", false)] {
        tell(&mut sim, change).unwrap();
        assert_eq!(ask(&mut sim, "e(2):nearest_enemy() ~= nil").unwrap(), has_enemy.to_string(), "{change}");
    }
}
