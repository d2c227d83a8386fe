//! Everything that runs packs' Lua: the sandbox, trees, modes and rules, and their saved state.
//!
//! At load time, [`compile`] turns a file into a [`Script`], and [`check_behavior`] and [`check_handlers`] run it on
//! trial. In a match, [`Scripts`] keeps a VM for each pack, reads the packs through [`Content`], and reaches the world
//! through [`Host`] and whatever an [`Api`] declares. Only [`Data`] crosses from one VM to another or to the engine.
//!
//! A [`ScriptState`] restored in fresh VMs goes on exactly as the match that it was taken from. So nothing that a
//! script can see, its count of steps included, may depend on addresses, on the collector, on a table's history, or on
//! what a VM happens to have loaded already.

#![allow(clippy::result_large_err, reason = "a diagnostic is returned once for a file or a test, never in a hot path")]

mod api;
mod check;
mod compile;
mod content;
mod copy;
mod data;
mod events;
mod generator;
mod handlers;
mod host;
pub mod limits;
mod runtime;
mod sandbox;
mod spreadsheet;
mod state;
mod tree;

pub use api::{Api, Arguments, Call, FromData, Options};
pub use check::{Checked, Problem, check_behavior, check_handlers};
pub use compile::lexer::{Lexer, Token};
pub use compile::{Script, compile};
pub use content::{Content, Revision, Sources};
pub use data::Data;
pub use events::{Event, EventSource, events};
pub use generator::{GeneratorHost, WriteCall, run_generator};
pub use handlers::ScriptOwner;
pub use host::Host;
pub use runtime::{
    Blackboard, Change, Completion, Costs, Crowd, Decision, FieldView, NodeCost, NodeState, PackCost, PathMap, Reason,
    Traces, WhyNot,
};
pub use runtime::{Expression, Reading, ScriptLine, SharedState, WrittenBy, logging_writes};
pub use runtime::{NodeView, Output, Scripts, Stop, Storage, Suspension, Test, TestStep, TreeView};
pub use sandbox::{EndlessScripts, ReadError, ReadErrorKind};
pub use starloom_behavior::Status;
pub use state::{Difference, ScriptState};

#[cfg(test)]
mod tests;
