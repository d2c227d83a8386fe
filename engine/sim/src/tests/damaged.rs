//! Saves and replays with bytes changed beneath their checksums, as a stranger's could be. Each must be refused, or
//! play on without a panic. Raise `PROPTEST_CASES` to fuzz them.

use starloom_pack::Code;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_rapier3d::rapier::prelude::PhysicsWorld;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::EntityId;

use super::saves::{any_command, brawl, cbor, from_cbor};
use super::{PLAYER, ROOM, assert_near, at_start, catalog, entity, run, start};
use crate::world::attachments::Attachments;
use crate::world::{Physics, each_mut};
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
    let mut save = sim.save().unwrap();
    save.note_origin(false);
    fuzz(&cbor(&save), |bytes| {
        let Some(mut sim) = from_cbor::<Save>(bytes).and_then(|save| Sim::load(catalog.clone(), &save).ok()) else {
            return false;
        };
        (0..TICKS).for_each(|_| sim.step());
        sim.save().is_ok()
    });
}

#[test]
fn mounts_that_form_a_loop_are_refused() {
    let catalog = catalog("[prop.a]\nmounts.x.prop = 'b'\n[prop.b]", &at_start("game:spawn('prop', 'a')"), "");
    let mut sim = start(catalog.clone());
    each_mut(&mut sim.world_mut(), |Attachments(children): &mut Attachments| {
        children.values_mut().for_each(|child| child.entity = EntityId(1));
    });
    let refusal = Sim::load(catalog, &sim.save().unwrap()).err().unwrap();
    assert_eq!(refusal.message, "the save is damaged: entity 1 cannot be mounted on entity 1");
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
    assert!(matches!(&reports[..], [Report::Fault { diagnostic, .. }] if diagnostic.code == Code::PhysicsReset));
    run(&mut sim, 3.0);
    assert_near(entity(&sim, 2).position, [0.0; 3], 0.1);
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
    fuzz(&cbor(&sim.take_recording().unwrap()), |bytes| {
        let Some(replay) = from_cbor::<Replay>(bytes) else { return false };
        let Ok((mut sim, mut playback)) = replay.play(catalog.clone()) else { return false };
        playback.start_comparing(&mut sim);
        for _ in 0..TICKS {
            sim.step();
            playback.difference(&sim);
            playback.feed(&mut sim, None).unwrap();
        }
        true
    });
}
