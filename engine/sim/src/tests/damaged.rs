//! Saves and replays with bytes changed beneath their checksums, as a stranger's could be. Each must be refused, or play
//! on without a panic. Raise `PROPTEST_CASES` to fuzz them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::saves::{any_command, brawl};
use super::{PLAYER, run, start};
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
    let whole = sim.save().unwrap().to_bytes().unwrap();
    // Rapier's own record comes last, and is spared: Rapier trusts its indices, so only the checksum guards it.
    let (ours, rapiers) = whole.split_at(whole.windows(8).position(|word| word == b" rapier ").unwrap());
    fuzz(ours, |ours| {
        let bytes = [ours, rapiers].concat();
        let Ok(mut sim) = Save::from_bytes(&bytes).and_then(|save| Sim::load(catalog.clone(), &save)) else {
            return false;
        };
        (0..TICKS).for_each(|_| sim.step());
        sim.save().is_ok()
    });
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
