//! Saves and replays with bytes changed beneath their checksums, as a stranger's could be. Each must be refused, or
//! play on without a panic. Raise `PROPTEST_CASES` to fuzz them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::EntityId;

use super::saves::{any_command, brawl, cbor, from_cbor};
use super::{PLAYER, at_start, catalog, run, start};
use crate::world::attachments::Attachments;
use crate::world::each_mut;
use crate::{Replay, Save, Sim};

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
