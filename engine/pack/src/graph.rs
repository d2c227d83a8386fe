//! Searches over "needs" edges between numbered packs. None recurses, since a chain may be as long as a mod list.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

/// For each node, the nodes that it points to.
pub(crate) type Edges = Vec<Vec<usize>>;

pub(crate) fn reversed(edges: &Edges) -> Edges {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        targets.iter().for_each(|&to| reversed[to].push(from));
    }
    reversed
}

/// Marks whatever can be reached from `starts` without crossing a marked node, and returns what it marked.
pub(crate) fn flood(edges: &Edges, starts: impl IntoIterator<Item = usize>, marked: &mut [bool]) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut marked[node], true) {
            found.push(node);
            pending.extend(&edges[node]);
        }
    }
    found
}

/// The sets of nodes that all reach each other through a cycle, each sorted (Kosaraju's algorithm).
pub(crate) fn knots(edges: &Edges) -> Vec<Vec<usize>> {
    let (mut finished, mut seen) = (Vec::new(), vec![false; edges.len()]);
    let mut pending: Vec<_> = (0..edges.len()).map(|node| (node, false)).collect();
    while let Some((node, is_leaving)) = pending.pop() {
        if is_leaving {
            finished.push(node);
        } else if !std::mem::replace(&mut seen[node], true) {
            pending.push((node, true));
            pending.extend(edges[node].iter().map(|&next| (next, false)));
        }
    }
    let (reversed, mut taken) = (reversed(edges), vec![false; edges.len()]);
    let mut knots: Vec<_> = finished.into_iter().rev().map(|node| flood(&reversed, [node], &mut taken)).collect();
    knots.retain(|knot| knot.len() > 1 || knot.first().is_some_and(|&node| edges[node].contains(&node)));
    knots.iter_mut().for_each(|knot| knot.sort_unstable());
    knots.sort();
    knots
}

/// A shortest way of one or more steps from `from` to `to`, both included.
pub(crate) fn route(edges: &Edges, from: usize, to: usize) -> Option<Vec<usize>> {
    let (mut came_from, mut pending) = (FxHashMap::default(), VecDeque::from([from]));
    while let Some(node) = pending.pop_front() {
        for &next in &edges[node] {
            if next == to {
                let back = std::iter::successors(Some(node), |node| came_from.get(node).copied());
                let mut route: Vec<_> = std::iter::once(to).chain(back).collect();
                route.reverse();
                return Some(route);
            }
            if next != from && !came_from.contains_key(&next) {
                came_from.insert(next, node);
                pending.push_back(next);
            }
        }
    }
    None
}
