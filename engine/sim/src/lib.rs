//! The deterministic simulation of a match: bodies, gravity, combat, the script API, reloads and saves.
//!
//! A [`Sim`] is a plain value that owns a Bevy world of its own and the packs' script runtime. [`Command`]s go in
//! between ticks, and [`View`]s, [`Cue`]s and [`Report`]s come out. The same build, packs, seed and commands give the
//! same state, which a [`Save`] captures whole, a [`Replay`] makes again, and a [`SyncTest`] checks.
//!
//! Inside, `world` holds the core features and `mechanisms` the optional ones. Each tells the `registry` of its
//! components, systems and Lua methods, and `space` answers where entities are. None of them calls a script: they queue
//! events, which `dispatch` hands to the scripts between phases. `save` writes what the registry lists.
//! `history` keeps the recent past, for a designer to rewind, question and play again.

mod api;
mod billing;
mod dispatch;
mod history;
mod lobby;
mod mechanisms;
mod occurrences;
mod registry;
mod save;
mod sense_log;
mod sim;
mod space;
mod sync_test;
#[cfg(test)]
mod tests;
mod totals;
mod world;

pub use api::{ScriptHost, api};
pub use history::{
    AgentDrawing, Breakpoint, Comparison, Difference, HISTORY_BYTES, HISTORY_SECONDS, Inquiry, MARK_SECONDS, Plot,
    Question, Resimulation, RunResult, Sample, Track,
};
pub use lobby::{choose, default_answer, offers};
pub use occurrences::{Occurrence, OccurrenceKind};
pub use save::{PackStamp, Replay, ReplayPlayer, Save, StorageFile, Summary, keep_save_key_in};
pub use sense_log::{FeelerRay, Senses, SightCheck};
pub use sim::Sim;
pub use starloom_physics::{Hit, Scenery, Surface};
pub use starloom_protocol::*;
pub use starloom_script::Storage;
pub use starloom_script::{
    Blackboard, Change, Costs, Decision, Expression, FieldView, NodeCost, NodeState, NodeView, PackCost, PathMap,
    Reason, SharedState, TreeView, WhyNot,
};
pub use sync_test::{Divergence, SyncTest};
pub use totals::MatchTotals;
pub use world::modifiers::ModifierView;
pub use world::placed::Placing;

/// Nothing may be put further from the origin than this, in meters.
const EDGE_OF_SPACE: f32 = 1e9;

fn is_in_reach(point: glam::Vec3) -> bool {
    point.is_finite() && point.abs().max_element() <= EDGE_OF_SPACE
}
