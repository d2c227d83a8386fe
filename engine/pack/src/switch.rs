//! Switching packs on and off, with their dependencies following.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::graph::DependencyGraph;
use crate::{Pack, Profile, index_by_id};

impl Profile {
    /// Switches on `ids` and all that they require, or switches off `ids` and all that require them. Returns the others
    /// that it changed, sorted.
    pub fn switch(&mut self, ids: &[&str], is_on: bool, packs: &[Arc<Pack>]) -> Vec<String> {
        let by_id = index_by_id(packs);
        let mut set = |id: &str| by_id.get(id).is_some_and(|&index| self.set_enabled(packs[index].manifest(), is_on));
        ids.iter().for_each(|id| _ = set(id));
        let mut others = if is_on { requirements(ids, packs) } else { dependants(ids, packs) };
        others.retain(|id| set(id));
        others
    }
}

/// The ids of the other `packs` that `ids` require, directly or not, sorted.
pub fn requirements(ids: &[&str], packs: &[Arc<Pack>]) -> Vec<String> {
    related(ids, packs, &required_edges(packs))
}

/// The ids of the other `packs` that require one of `ids`, directly or not, sorted.
pub fn dependants(ids: &[&str], packs: &[Arc<Pack>]) -> Vec<String> {
    related(ids, packs, &required_edges(packs).reversed())
}

fn required_edges(packs: &[Arc<Pack>]) -> DependencyGraph {
    let (by_id, mut edges) = (index_by_id(packs), DependencyGraph::new(packs.len()));
    for (number, pack) in packs.iter().enumerate() {
        let required = pack.manifest().dependencies.iter().filter(|needed| !needed.optional);
        required.filter_map(|needed| by_id.get(needed.id.as_str())).for_each(|&other| edges.add(number, other));
    }
    edges
}

fn related(ids: &[&str], packs: &[Arc<Pack>], edges: &DependencyGraph) -> Vec<String> {
    let by_id = index_by_id(packs);
    let starts: BTreeSet<_> = ids.iter().filter_map(|id| by_id.get(id).copied()).collect();
    let others = edges.reachable(starts.clone()).into_iter().filter(|number| !starts.contains(number));
    let mut others: Vec<String> = others.map(|number| packs[number].id().into()).collect();
    others.sort();
    others
}
