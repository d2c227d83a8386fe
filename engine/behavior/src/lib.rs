//! Behavior trees: how they tick, halt, sleep and survive an edit.
//!
//! A [`Tree`] is a flat, immutable array of nodes that any number of agents share. Each agent has a [`Progress`]
//! through it, two bytes for most nodes, and supplies its conditions and actions as [`Leaves`]; nothing here knows Lua.
//! An [`Edit`] carries progress from one tree to the next by each node's path, and [`SavedNode`]s do the same through a
//! save.
//!
//! No node remembers a child by its position. A sequence resumes at whichever child is running, and a parallel node
//! counts the marks on its children, so inserting or moving a node needs no fixing up.

mod edit;
mod progress;
mod tick;
mod tree;

pub use edit::{Edit, SavedNode};
pub use progress::{Progress, Status};
pub use tick::Leaves;
pub use tree::{Kind, NodeIndex, Tree, TreeBuilder};

#[cfg(test)]
mod tests;
