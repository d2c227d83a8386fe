//! Switching packs on and off, with their dependencies following.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::graph::{self, Edges};
use crate::{Pack, Profile};

impl Profile {
    /// Switches on `id` and all that it requires. Returns the others that were off, sorted.
    pub fn enable(&mut self, id: &str, packs: &[Arc<Pack>]) -> Vec<String> {
        self.disabled.remove(id);
        requirements(&[id], packs).into_iter().filter(|other| self.disabled.remove(other)).collect()
    }

    /// Switches off `id` and all that require it. Returns the others that were on, sorted.
    pub fn disable(&mut self, id: &str, packs: &[Arc<Pack>]) -> Vec<String> {
        self.disabled.insert(id.into());
        dependants(&[id], packs).into_iter().filter(|other| self.disabled.insert(other.clone())).collect()
    }
}

/// The ids of the other `packs` that `ids` require, directly or not, sorted.
pub fn requirements(ids: &[&str], packs: &[Arc<Pack>]) -> Vec<String> {
    related(ids, packs, |edges| edges)
}

/// The ids of the other `packs` that require one of `ids`, directly or not, sorted.
pub fn dependants(ids: &[&str], packs: &[Arc<Pack>]) -> Vec<String> {
    related(ids, packs, |edges| graph::reversed(&edges))
}

fn related(ids: &[&str], packs: &[Arc<Pack>], direct: fn(Edges) -> Edges) -> Vec<String> {
    let by_id: FxHashMap<_, _> = packs.iter().enumerate().map(|(number, pack)| (pack.id(), number)).collect();
    let needs = |pack: &Arc<Pack>| {
        let required = pack.manifest().dependencies.iter().filter(|needed| !needed.optional);
        required.filter_map(|needed| by_id.get(needed.id.as_str()).copied()).collect()
    };
    let mut starts: Vec<_> = ids.iter().filter_map(|id| by_id.get(id).copied()).collect();
    starts.sort_unstable();
    let found = graph::flood(&direct(packs.iter().map(needs).collect()), starts.clone(), &mut vec![false; packs.len()]);
    let mut others: Vec<String> = found
        .into_iter()
        .filter(|number| starts.binary_search(number).is_err())
        .map(|number| packs[number].id().into())
        .collect();
    others.sort();
    others
}
