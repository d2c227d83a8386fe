//! Saves and replays with bytes changed beneath their checksums, as a stranger's could be. Each must be refused, or play
//! on without a panic. Raise `PROPTEST_CASES` to fuzz them. A long run can hang on a loop in Rapier's contact graph, which
//! is not checked.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_rapier3d::rapier::prelude::PhysicsWorld;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::saves::{any_command, brawl};
use super::{PLAYER, ROOM, assert_near, at_start, catalog, run, start, thing};
use crate::world::Physics;
use crate::{Replay, Report, Save, Sim};

const TICKS: u32 = 10;

/// Gives `play` many copies of `whole`, each with a few bytes changed. It says whether it could open the copy.
fn fuzz(whole: &[u8], play: impl Fn(&[u8]) -> bool) {
    assert!(play(whole), "the undamaged one was refused");
    let cases: u64 = std::env::var("PROPTEST_CASES").map_or(256, |cases| cases.parse().unwrap());
    for case in 0..cases {
        let (mut random, mut bytes) = (Pcg32::seed_from_u64(case), whole.to_vec());
        for _ in 0..random.random_range(1..4_u8) {
            let at = random.random_range(0..bytes.len());
            let choices: [u8; 5] = [0, 0x7f, 0xff, bytes[at] ^ 1, random.random()];
            bytes[at] = choices[random.random_range(0..choices.len())];
        }
        assert!(catch_unwind(AssertUnwindSafe(|| play(&bytes))).is_ok(), "case {case} panicked");
    }
}

#[test]
fn a_damaged_save_is_refused_or_plays_on() {
    let catalog = brawl();
    let mut sim = start(catalog.clone());
    run(&mut sim, 1.5);
    let whole = sim.save().unwrap().to_bytes().unwrap();
    let play = |bytes: &[u8]| {
        let Ok(mut sim) = Save::from_bytes(bytes).and_then(|save| Sim::load(catalog.clone(), &save)) else {
            return false;
        };
        (0..TICKS).for_each(|_| sim.step());
        sim.save().is_ok()
    };
    // Rapier's own record comes last. It is the larger part, and would take most of the damage.
    let (ours, rapiers) = whole.split_at(whole.windows(8).position(|word| word == b" rapier ").unwrap());
    fuzz(ours, |ours| play(&[ours, rapiers].concat()));
    fuzz(rapiers, |rapiers| play(&[ours, rapiers].concat()));
}

#[test]
fn a_loop_in_the_tree_of_bounds_is_found_before_it_is_followed() {
    let mut sim = start(brawl());
    run(&mut sim, 1.5);
    let tree = postcard::to_stdvec(sim.world().resource::<Physics>().world.query_pipeline().bvh).unwrap();
    let whole = postcard::to_stdvec(&sim.world().resource::<Physics>().world).unwrap();
    let from = whole.windows(tree.len()).position(|bytes| bytes == tree).unwrap();
    // One of these bytes is the index of a node's children, and 0 is that of the root.
    let mut failures = (from..from + tree.len()).filter_map(|at| {
        let mut bytes = whole.clone();
        bytes[at] = 0;
        Physics::from(postcard::from_bytes::<PhysicsWorld>(&bytes).ok()?).take_failure()
    });
    assert!(failures.any(|why| why == "its tree of bounds has a loop"));
}

#[test]
fn physics_that_fails_is_reported_once_and_made_again() {
    let content = format!("{ROOM}\n[prop.crate]\nmass = 15");
    let drop = "game:spawn('prop', 'floor') game:spawn('prop', 'crate', { position = v(0, 3, 0) })";
    let catalog = catalog(&content, &at_start(drop), "");
    let mut sim = start(catalog.clone());
    run(&mut sim, 0.2);
    sim.world_mut().resource_mut::<Physics>().world.colliders = Default::default();

    let mut sim = Sim::load(catalog, &sim.save().unwrap()).unwrap();
    (0..TICKS).for_each(|_| sim.step());
    let reports = sim.take_reports();
    assert!(matches!(&reports[..], [Report::Fault { diagnostic, .. }] if diagnostic.code == "physics-reset"));
    run(&mut sim, 3.0);
    assert_near(thing(&sim, 2).position, [0.0; 3], 0.1);
}

#[test]
fn a_damaged_replay_is_refused_or_plays_on() {
    let (catalog, mut random) = (brawl(), Pcg32::seed_from_u64(1));
    let mut sim = start(catalog.clone());
    sim.start_recording().unwrap();
    for _ in 0..TICKS {
        sim.step();
        sim.submit(PLAYER, any_command(&mut random));
    }
    fuzz(&postcard::to_stdvec(&sim.take_recording().unwrap()).unwrap(), |bytes| {
        let Ok(replay) = postcard::from_bytes::<Replay>(bytes) else { return false };
        let Ok((mut sim, mut playback)) = replay.play(catalog.clone()) else { return false };
        playback.start_comparing(&mut sim);
        for _ in 0..TICKS {
            sim.step();
            playback.difference(&sim);
            playback.feed(&mut sim, None);
        }
        true
    });
}
