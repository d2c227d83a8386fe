//! Saves, replays and sync tests.

use cbor4ii::core::Value;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_pack::{FileFinder, FileStore, Folders};

use super::*;
use crate::{Command, EntityKind, Orders, Replay, Save, Summary, SyncTest};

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
        1 => Command::Spawn { kind: EntityKind::Prop, definition: "t:crate".into(), position: point, team: None },
        _ => {
            let [fire, jump, fire_secondary, grapple] = random.random();
            Command::Orders(Orders { movement, aim: Some(point), fire, jump, fire_secondary, grapple })
        }
    }
}

pub fn cbor(value: &impl serde::Serialize) -> Vec<u8> {
    cbor4ii::serde::to_vec(Vec::new(), value).unwrap()
}

pub fn from_cbor<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    cbor4ii::serde::from_slice(bytes).ok()
}

/// A folder of the test's own, and a file in it.
fn scratch_file() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("match");
    (folder, path)
}

#[test]
fn a_run_that_is_restored_again_and_again_equals_its_undisturbed_sync_test() {
    for seed in 0..3 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut sim = Sim::new(brawl(), Setup { players: 1, ..Setup::new("t:m".into(), seed) }).unwrap();
        let mut sync_test = SyncTest::of(&mut sim).unwrap();
        for tick in 0..400 {
            if tick % 7 == 0 {
                let command = any_command(&mut random);
                sync_test.sim().submit(PLAYER, command.clone());
                sim.submit(PLAYER, command);
            }
            sim.step();
            assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None, "seed {seed}");
        }
        assert_eq!(sim.faults(), []);
        assert!(!sim.totals().kills.is_empty(), "seed {seed}: {:?}", sim.totals());
    }
}

#[test]
fn matches_on_several_threads_and_after_a_reset_go_alike() {
    let (catalog, setup) = (brawl(), |seed| Setup { players: 1, ..Setup::new("t:m".into(), seed) });
    let end = |sim: &mut Sim| (run(sim, 1.5), sim.hash()).1;
    let on_threads = std::thread::scope(|scope| {
        let catalog = &catalog;
        let play = |seed| scope.spawn(move || end(&mut Sim::new(catalog.clone(), setup(seed)).unwrap()));
        [1, 2, 1].map(play).map(|thread| thread.join().unwrap())
    });
    let mut sim = start(catalog);
    sim.keep_history();
    run(&mut sim, 0.5);
    assert!(sim.reset(Setup::new("t:none".into(), 1)).is_err());
    assert_eq!(sim.tick(), 30);
    assert_eq!([1, 2, 1].map(|seed| (sim.reset(setup(seed)).unwrap(), end(&mut sim)).1), on_threads);
    assert_ne!(on_threads[0], on_threads[1]);
    assert_eq!(sim.span(), 0..=90);
}

#[test]
fn a_command_that_makes_no_sense_does_not_spoil_a_replay() {
    let mut sim = start(brawl());
    sim.start_recording().unwrap();
    sim.submit(PLAYER, Command::Orders(Orders { aim: Some(Vec3::NAN), ..Orders::default() }));
    let (mut again, mut playback) = sim.take_recording().unwrap().play(brawl()).unwrap();
    playback.feed(&mut again, None).unwrap();
    assert_eq!(again.hash(), sim.hash());
}

#[test]
fn a_replay_that_goes_on_without_its_mode_is_refused() {
    let mut sim = start(catalog("", "", ""));
    sim.start_recording().unwrap();
    sim.reload(load_fixture(&[("other/content/a.toml", "")]).catalog);
    // No tick runs without the mode, so only a forger's replay ends later.
    sim.world_mut().resource_mut::<crate::world::Match>().tick = 9;
    let (folder, _) = scratch_file();
    let finder = FileFinder::new(&[], FileStore::new(&Folders::under(folder.path())));
    let (mut again, mut playback) = sim.take_recording().unwrap().play_as_recorded(finder).unwrap();
    assert!(playback.feed(&mut again, None).unwrap_err().message.contains("without its mode"));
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
fn a_sync_test_keeps_a_local_and_names_what_a_closure_made_in_play_changes() {
    let first_difference = |tree: &str| {
        let mut sim = start(catalog("[character.c]\nbehavior = 'b'", &at_start("game:spawn('character', 'c')"), tree));
        let mut sync_test = SyncTest::of(&mut sim).unwrap();
        (0..60).find_map(|_| (sim.step(), sync_test.follow(&mut sim, &[]).unwrap()).1).map(|found| found.to_string())
    };
    let local =
        "(function() local n = 0 return bt.action('a', function(agent) n += 1 agent:move(v(n // 30, 0, 0)) end) end)()";
    assert_eq!(first_difference(local), None);
    let closure = "(function() local count return bt.action('a', function(agent)
        local n = 0 count = count or function() n += 1 return n end agent:move(v(count() // 30, 0, 0)) end) end)()";
    assert_eq!(first_difference(closure).unwrap(), "at tick 30, `position` of entity 1");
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
            playback.feed(&mut again, None).unwrap();
        }
        assert_eq!(again.hash(), sim.hash());
    }
}

#[test]
fn a_file_that_the_game_does_not_read_changes_nothing_in_a_loaded_match() {
    let script = at_start(
        "game:spawn('planet', 'p') for x = 1, 5 do game:spawn('prop', 'c', { position = v(x / 3, 45 + x, 0) }) end",
    );
    let with_readme = |text| {
        let content = "[mode.m]\nscript = 'scripts/m.lua'\n[planet.p]\nradius = 40\n[prop.c]\nmass = 5";
        let script = format!("local v = vector.create\nreturn {{ {script} }}");
        load_fixture(&[("t/content/a.toml", content), ("t/scripts/m.lua", &script), ("t/README.md", text)]).catalog
    };
    let mut sim = start(with_readme("one"));
    run(&mut sim, 1.5);
    let mut loaded = Sim::load(with_readme("two"), &sim.save().unwrap()).unwrap();
    [&mut sim, &mut loaded].into_iter().for_each(|sim| _ = run(sim, 1.0));
    assert_eq!(loaded.hash(), sim.hash());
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
    assert!(entity(&sim, 2).position.distance(entity(&loaded, 2).position) < 5e-3);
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

/// Writes `rest` after a header of this version, with the right checksum.
fn forge(path: &std::path::Path, version: u32, rest: &[u8]) {
    let checksum = starloom_pack::Hash::of_parts([&version.to_le_bytes()[..], rest]);
    std::fs::write(path, [&Save::MAGIC[..], &version.to_le_bytes(), &checksum.0, rest].concat()).unwrap();
}

/// Where the signature starts.
const HEADER: usize = 52;

#[test]
fn physics_is_read_only_from_a_file_that_this_installation_wrote() {
    let ((_folder, path), mut sim) = (scratch_file(), start(brawl()));
    run(&mut sim, 1.5);
    sim.save().unwrap().write(&path).unwrap();
    let has_physics = |save: &Save| cbor(save).windows(8).any(|word| word == b" rapier ");
    let ours = Save::read(&path).unwrap();
    let mut rest = std::fs::read(&path).unwrap().split_off(HEADER);
    rest[0] ^= 1;
    forge(&path, 2, &rest);
    let strangers = Save::read(&path).unwrap();
    assert_eq!([&ours, &strangers].map(has_physics), [true, false]);

    let [mut exact, mut rebuilt] = [ours, strangers].map(|save| Sim::load(brawl(), &save).unwrap());
    assert_eq!(entity(&rebuilt, 2).position, entity(&sim, 2).position);
    [&mut sim, &mut exact, &mut rebuilt].into_iter().for_each(|sim| _ = run(sim, 1.0));
    assert_eq!(exact.hash(), sim.hash());
}

#[test]
fn a_summary_is_read_without_the_world() {
    let ((_folder, path), mut sim) = (scratch_file(), start(brawl()));
    run(&mut sim, 0.5);
    sim.save().unwrap().write(&path).unwrap();
    let whole = std::fs::read(&path).unwrap();
    forge(&path, 2, &whole[HEADER..whole.len() - 100]);
    let summary = Summary::read(&path).unwrap();
    assert_eq!((summary.mode.as_str(), summary.tick, summary.packs[0].id.as_str()), ("t:m", 30, "t"));
    assert!(Save::read(&path).is_err());
}

#[test]
fn a_missing_field_takes_its_default_and_an_unknown_component_is_refused() {
    let catalog = catalog("[prop.p]\nhealth = 9", &at_start("game:spawn('prop', 'p')"), "");
    let whole = cbor(&start(catalog.clone()).save().unwrap());
    let with_table = |name: &str, rows: serde_json::Value| {
        let Some(Value::Map(mut save)) = from_cbor(&whole) else { panic!("a save is a map") };
        let Some((_, Value::Map(tables))) = save.iter_mut().find(|(key, _)| *key == Value::Text("world".into())) else {
            panic!("its world is a map")
        };
        tables.push((Value::Text(name.into()), Value::Bytes(cbor(&rows))));
        from_cbor::<Save>(&cbor(&Value::Map(save)))
    };
    let sparse = with_table("health", serde_json::json!([[1, { "last_hurt": 0 }]])).unwrap();
    assert_eq!(entity(&Sim::load(catalog, &sparse).unwrap(), 1).health, [9.0, 9.0]);
    assert!(with_table("jetpack", serde_json::json!([[1, {}]])).is_none());
}

#[test]
fn tables_as_deep_as_a_script_can_make_are_saved() {
    let deep = "local t = {} for _ = 1, 62 do t = { t } end game:spawn('prop', 'p').stats.t = t game:after(9, 'e', t)";
    let mut sim = start(catalog("[prop.p]", &at_start(deep), ""));
    run(&mut sim, 0.1);
    assert_eq!(Sim::load(sim.catalog(), &sim.save().unwrap().reencoded().unwrap()).unwrap().hash(), sim.hash());
}

#[test]
fn a_walk_to_a_point_goes_on_after_a_load() {
    let walk = at_start("game:spawn('prop', 'floor') game:spawn('character', 'c'):move_to(v(10, 0, 0))");
    let mut sim = start(catalog(&format!("[character.c]{ROOM}"), &walk, ""));
    run(&mut sim, 0.2);
    let mut sim = Sim::load(sim.catalog(), &sim.save().unwrap().reencoded().unwrap()).unwrap();
    run(&mut sim, 5.0);
    assert_near(entity(&sim, 2).position, [10.0, 0.0, 0.0], 1.0);
}
