//! Behavior trees: how they tick, halt, sleep and survive an edit.
//!
//! A [`Tree`] is a flat, immutable array of nodes that any number of agents share. Each agent has a [`Progress`]
//! through it, two bytes for most nodes, and supplies its conditions and actions as [`Leaves`]; nothing here knows Lua.
//! An [`Edit`] matches the nodes of two versions of a tree, and carries progress from one to the other. A save holds
//! [`SavedNode`]s and the tree's [outline](Tree::outline), so that it can be matched in the same way.
//!
//! No node remembers a child by its position. A sequence resumes at whichever child is running, and a parallel node
//! counts the marks on its children, so inserting or moving a node needs no fixing up.

mod alignment;
mod edit;
mod kind;
mod matching;
mod outline;
mod progress;
mod save;
mod tick;
mod tree;

pub use edit::Edit;
pub use kind::{Amount, Kind, Signature};
pub use progress::{Progress, Status};
pub use save::SavedNode;
pub use tick::Leaves;
pub use tree::{NodeIndex, Tree, TreeBuilder};

#[cfg(test)]
mod tests;
