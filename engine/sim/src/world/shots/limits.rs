//! Bounds what shots can cost, so that a weapon with no cooldown cannot stall a match. Any pack may have patched a
//! weapon, so none is blamed: the weapons that have the most shots in flight lose their oldest.

use bevy::ecs::prelude::*;
use rustc_hash::FxHashMap;
use starloom_kinds::Id;

use crate::world::{Shots, Workload};

/// The shots that may be in flight in a match.
pub const MAX_SHOTS: usize = 10_000;

/// The entities that one weapon's shots may hit in a tick.
pub const MAX_HITS: usize = 10_000;

pub fn drop_excess(mut shots: ResMut<Shots>, mut workload: ResMut<Workload>) {
    if shots.flying.len() <= MAX_SHOTS {
        return;
    }
    let mut counts = FxHashMap::<Id, usize>::default();
    shots.flying.iter().for_each(|shot| *counts.entry(shot.weapon).or_default() += 1);
    let share = fair_share(counts.values().copied().collect(), MAX_SHOTS);
    workload.limited_weapons.extend(counts.iter().filter(|(_, count)| **count > share).map(|(&weapon, _)| weapon));
    shots
        .flying
        .retain(|shot| counts.get_mut(&shot.weapon).is_some_and(|left| std::mem::replace(left, *left - 1) <= share));
}

/// The most that any one may keep, for all the counts to fit in `room`.
fn fair_share(mut counts: Vec<usize>, mut room: usize) -> usize {
    counts.sort_unstable();
    for (place, &count) in counts.iter().enumerate() {
        let share = room / (counts.len() - place);
        if count > share {
            return share;
        }
        room -= count;
    }
    usize::MAX
}
