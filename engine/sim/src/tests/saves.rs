//! Saves, replays and twins.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::{Command, Orders, Replay, Save, ThingKind, Twin};

/// Walkers, a ship, loose crates, scenery, blasts and dice, all in each other's way.
pub fn brawl() -> Arc<Catalog> {
    let content = "
        [planet.p]
        radius = 14
        scatter.trees = { prop = 'tree', count = 30 }
        [prop.tree]
        collider = { shape = 'cylinder', size = [0.8, 3, 0.8] }
        [prop.crate]
        mass = 15
        health = 60
        [weapon.w]
        spread = 6
        blast = 3
        knockback = 400
        projectile = { speed = 25, gravity = 0.5 }
        [vehicle.ship]
        weapons = ['w']
        [character.c]
        behavior = 'b'
        weapons = ['w']
        shield = 10
        steering.method = 'field'";
    let mode = "
        tick = function(game)
            local function place() return v(math.random() - 0.5, 1, math.random() - 0.5) * 17 end
            if game.tick == 1 then
                game:spawn('planet', 'p')
                game:spawn('vehicle', 'ship', { position = place() })
            end
            if game.tick % 15 == 1 then
                local fighter = game:spawn('character', 'c', { team = if math.random() < 0.5 then 'a' else 'b', position = place() })
                if not game:controlled(1) then game:control(1, fighter) end
                game:spawn('prop', 'crate', { position = place() }).stats.tick = game.tick
                game:hud('clock', { text = game.tick })
            end
        end";
    let tree = "bt.action('fight', function(agent)
            local enemy = agent:nearest_enemy()
            agent:fire_at(enemy)
            if enemy then agent:move(agent:steer(agent:course_to(enemy))) end
            if math.random() < 0.02 then agent:jump() end
            agent.memory.enemy = enemy
        end)";
    catalog(content, mode, tree)
}

pub fn any_command(random: &mut Pcg32) -> Command {
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
    let (movement, point) = (vector(), vector() * 15.0);
    match random.random_range(0..10) {
        0 => Command::Interact,
        1 => Command::Spawn { kind: ThingKind::Prop, definition: "t:crate".into(), position: point, team: None },
        _ => {
            let [fire, jump, fire_secondary, grapple] = random.random();
            Command::Orders(Orders { movement, aim: Some(point), fire, jump, fire_secondary, grapple })
        }
    }
}

/// A folder of the test's own, and a file in it.
fn scratch_file() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match");
    (folder, path)
}

#[test]
fn a_run_that_is_restored_again_and_again_equals_its_undisturbed_twin() {
    for seed in 0..3 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut sim = Sim::new(brawl(), Setup { players: 1, ..Setup::new("t:m".into(), seed) }).unwrap();
        let mut twin = Twin::of(&mut sim).unwrap();
        for tick in 0..400 {
            if tick % 7 == 0 {
                let command = any_command(&mut random);
                twin.sim().submit(PLAYER, command.clone());
                sim.submit(PLAYER, command);
            }
            sim.step();
            assert_eq!(twin.follow(&mut sim, &[]).unwrap(), None, "seed {seed}");
        }
        assert_eq!(sim.faults(), []);
        assert!(!sim.tally().kills.is_empty(), "seed {seed}: {:?}", sim.tally());
    }
}

#[test]
fn saving_changes_nothing() {
    let (mut saved, mut undisturbed) = (start(brawl()), start(brawl()));
    for _ in 0..10 {
        saved.save().unwrap();
        assert_eq!(run(&mut saved, 0.3), run(&mut undisturbed, 0.3));
    }
    assert_eq!(saved.hash(), undisturbed.hash());
}

#[test]
fn a_twin_names_state_that_hides_in_a_local() {
    let tree =
        "(function() local n = 0 return bt.action('a', function(agent) n += 1 agent:move(v(n // 30, 0, 0)) end) end)()";
    let mut sim = start(catalog("[character.c]\nbehavior = 'b'", &at_start("game:spawn('character', 'c')"), tree));
    let mut twin = Twin::of(&mut sim).unwrap();
    let found = (0..60).find_map(|_| (sim.step(), twin.follow(&mut sim, &[]).unwrap()).1).unwrap();
    assert_eq!(found.to_string(), "at tick 30, `position` of entity 1");
}

#[test]
fn a_replay_with_commands_ends_as_its_recording_did() {
    let ((_folder, path), mut random) = (scratch_file(), Pcg32::seed_from_u64(5));
    for head_start in [0.0, 1.0] {
        let mut sim = start(brawl());
        run(&mut sim, head_start);
        sim.start_recording().unwrap();
        for _ in 0..30 {
            run(&mut sim, 0.1);
            sim.submit(PLAYER, any_command(&mut random));
        }
        sim.take_recording().unwrap().write(&path).unwrap();

        let (mut again, mut playback) = Replay::read(&path).unwrap().play(brawl()).unwrap();
        while again.tick() < sim.tick() {
            again.step();
            playback.feed(&mut again, None);
        }
        assert_eq!(again.hash(), sim.hash());
    }
}

#[test]
fn under_other_packs_the_physics_is_made_again_from_poses() {
    let world = |more: &str| {
        let spawn =
            "game:spawn('planet', 'p') game:spawn('prop', 'crate', { position = v(0, 60, 0), velocity = v(3, 0, 0) })";
        catalog(&format!("[planet.p]\n[prop.crate]\nmass = 5\n{more}"), &at_start(spawn), "")
    };
    let mut sim = start(world(""));
    run(&mut sim, 0.5);
    let mut loaded = Sim::load(world("[weapon.new]"), &sim.save().unwrap()).unwrap();
    run(&mut sim, 0.5);
    run(&mut loaded, 0.5);
    // Its first tick without a rigid body is summed a little differently.
    assert!(thing(&sim, 2).position.distance(thing(&loaded, 2).position) < 5e-3);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let (_folder, path) = scratch_file();
    start(catalog("", "", "")).save().unwrap().write(&path).unwrap();
    let whole = std::fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        for bytes in [&whole[..at], &changed] {
            std::fs::write(&path, bytes).unwrap();
            let message = Save::read(&path).err().expect("it is refused").message;
            assert!(message.contains("is damaged") || message.contains("is not a Starloom save"), "{message}");
        }
    }
}
