//! Searches over "needs" edges between numbered packs. None recurses, since a chain may be as long as a mod list.

use petgraph::Direction;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

/// An edge leads from a pack to one that it needs.
#[derive(Clone)]
pub(crate) struct DependencyGraph(DiGraph<(), ()>);

impl DependencyGraph {
    pub fn new(packs: usize) -> Self {
        let mut graph = DiGraph::with_capacity(packs, packs);
        (0..packs).for_each(|_| _ = graph.add_node(()));
        Self(graph)
    }

    pub fn add(&mut self, pack: usize, needed: usize) {
        self.0.add_edge(NodeIndex::new(pack), NodeIndex::new(needed), ());
    }

    pub fn needs(&self, pack: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors(NodeIndex::new(pack)).map(NodeIndex::index)
    }

    pub fn dependents(&self, pack: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors_directed(NodeIndex::new(pack), Direction::Incoming).map(NodeIndex::index)
    }

    pub fn reversed(&self) -> Self {
        let mut graph = self.0.clone();
        graph.reverse();
        Self(graph)
    }

    /// `starts`, and all that they lead to.
    pub fn reachable(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut search = Dfs::empty(&self.0);
        search.stack.extend(starts.into_iter().map(NodeIndex::new));
        search.iter(&self.0).map(NodeIndex::index).collect()
    }

    /// The sets of packs that all reach each other through a cycle, each sorted.
    pub fn cycles(&self) -> Vec<Vec<usize>> {
        let is_cycle = |members: &Vec<NodeIndex>| members.len() > 1 || self.0.contains_edge(members[0], members[0]);
        let cycles = kosaraju_scc(&self.0).into_iter().filter(is_cycle);
        let mut cycles: Vec<Vec<_>> = cycles.map(|it| it.into_iter().map(NodeIndex::index).collect()).collect();
        cycles.iter_mut().for_each(|members| members.sort_unstable());
        cycles.sort();
        cycles
    }

    /// A shortest path, with both of its ends.
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let (_, path) = astar(&self.0, NodeIndex::new(from), |node| node.index() == to, |_| 1_u32, |_| 0)?;
        Some(path.into_iter().map(NodeIndex::index).collect())
    }
}
