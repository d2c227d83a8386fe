//! Poses and forces; and that a save holds every mechanism.

use rand::SeedableRng;
use rand_pcg::Pcg32;

use super::saves::any_command;
use super::*;
use crate::{Command, Orders, SyncTest};

#[test]
fn a_pose_lasts_as_long_as_it_is_told_to() {
    let mut sim = room("poses.cheer.ease = 0", "");
    ask(&mut sim, "e(2):pose('cheer', 1)").unwrap();
    run(&mut sim, 0.9);
    assert_eq!(entity(&sim, 2).pose, Some("cheer".into()));
    run(&mut sim, 0.2);
    assert_eq!(entity(&sim, 2).pose, None);
    assert!(ask(&mut sim, "e(2):pose('cher')").unwrap_err().contains("did you mean `cheer`"));
}

#[test]
fn a_walker_moved_by_force_gathers_speed_and_keeps_it_in_the_air() {
    let mut sim = room("force = 800\nspeed = 5", "");
    sim.submit(PLAYER, Command::Orders(Orders { movement: Vec3::X, ..Orders::default() }));
    run(&mut sim, 0.5);
    assert_near(entity(&sim, 2).velocity, [5.0 * (1.0 - (-1.0_f32).exp()), 0.0, 0.0], 0.1);
    sim.submit(PLAYER, Command::Orders(Orders::default()));
    ask(&mut sim, "e(2):push(vector.create(800, 800, 0))").unwrap();
    let thrown = entity(&sim, 2).velocity.x;
    run(&mut sim, 1.0);
    assert!((entity(&sim, 2).velocity.x - thrown).abs() < 0.01);
}

#[test]
fn under_a_side_camera_a_walker_keeps_to_its_plane_and_faces_along_it() {
    let check = |controls: &str, stays: bool| {
        let body =
            "game:spawn('prop', 'floor') game:control(1, game:spawn('character', 'hero', { position = v(0, 0, 1) }))";
        let mut sim =
            start(catalog(&format!("[character.hero]{ROOM}controls = {{ {controls} }}"), &at_start(body), ""));
        ask(&mut sim, "e(2):push(vector.create(0, 0, 400))").unwrap();
        run(&mut sim, 0.5);
        let hero = entity(&sim, 2);
        assert_eq!((hero.position.z == 1.0, (hero.rotation * Vec3::Z).x > 0.999), (stays, stays), "{controls}");
        sim.submit(PLAYER, Command::Orders(Orders { movement: Vec3::NEG_X, ..Orders::default() }));
        sim.step();
        assert_eq!((entity(&sim, 2).rotation * Vec3::Z).x < -0.999, stays);
    };
    check("camera = 'side'", true);
    check("camera = 'side', keep_to_plane = false", false);
    check("camera = 'overhead'", false);
}

/// A match with a little of everything that is saved.
pub fn everything() -> Arc<Catalog> {
    let content = "
        [track.t]
        points = [{ position = [0, 0, 0] }, { position = [9, 2, 0], speed = 4 }, { position = [0, 3, 9] }]
        felt = 0.3
        [weapon.missile]
        knockback = 900
        magazine.rounds = 2
        charge = { seconds = 0.2, hold = 0, damage = 2 }
        projectile = { speed = 9, homing = 200, guidance.thrust = 30 }
        [weapon.well]
        blast = 8
        pull = 6
        projectile = { speed = 9, held = true, bounce = 0.5 }
        [character.c]
        behavior = 'b'
        force = 3000
        topple.speed = 4
        grapple.range = 30
        poses.p.ease = 0
        weapons = ['missile']
        secondaries = ['well', 'missile']
        [vehicle.turret]
        handling = 'turret'
        behavior = 'b'
        weapons = ['missile']
        trigger = { shape = 'sphere', size = [12, 12, 12] }
        [vehicle.ship]
        handling = 'winged'
        least_speed = 4
        speed = 6
        behavior = 'b'
        hardpoints.left = { weapon = 'missile', position = [1, 0, 0] }
        crash = { damage = 1, speed = 0 }
        mounts.gun = { vehicle = 'turret', position = [0, 2, 0] }
        [prop.crate]
        mass = 20
        [prop.lift]
        track = 't'
        collider.size = [5, 1, 5]
        spawns.floor = [[[-2, 1, -2], [2, 1, -2], [0, 1, 2]]]
        mounts.gun = { vehicle = 'turret', position = [0, 4, 0], stats.rank = 1 }
        [planet.moon]
        radius = 4";
    let mode = at_start(
        "game:spawn('prop', 'floor')
         game.memory.lift = game:spawn('prop', 'lift', { team = 'a' })
         game:spawn('vehicle', 'ship', { team = 'b', position = v(0, 9, -9) })
         game:spawn('planet', 'moon', { position = v(0, 30, 0) }):follow('t')",
    ) + "tick = function(game)
            local place = game.tick % 40 == 1 and game.memory.lift:spawn_point()
            if not place then return end
            local fighter = game:spawn('character', 'c', { team = if game.tick % 80 == 1 then 'a' else 'b', position = place })
            game:spawn('prop', 'crate', { position = place + v(0, 3, 0) })
            fighter:modify('level', { health = 2, damage = 0.5, jump = 2, ['weapon.range'] = 2 }, 3)
            game:spawn('prop', 'crate'):attach(fighter, { position = v(0, 2, 0) })
            fighter:pose('p', 1)
            if not game:controlled(1) then game:control(1, fighter) end
        end,
        on = { entered = function(game, event) event.trigger.stats.last = game.tick end }";
    let tree = always(
        "local enemy = agent:nearest_enemy()
         agent:fire_at(enemy)
         if game.tick % 90 < 50 then agent:fire_secondary_at(enemy) end
         if enemy then agent:move_to(enemy) end",
    );
    catalog(&format!("{content}{ROOM}track = 't'"), &mode, &tree)
}

#[test]
fn a_save_holds_every_mechanism() {
    let mut sim = start(everything());
    let (mut sync_test, mut random) = (SyncTest::of(&mut sim).unwrap(), Pcg32::seed_from_u64(1));
    for tick in 0..500 {
        if tick % 11 == 0 {
            let command = any_command(&mut random);
            sync_test.sim().submit(PLAYER, command.clone());
            sim.submit(PLAYER, command);
        }
        sim.step();
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    assert_eq!(sim.faults(), []);
    assert_eq!(sim.totals().damage.len(), 2);
}
