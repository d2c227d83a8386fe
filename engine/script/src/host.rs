//! What scripts need of the world that they run in.

use starloom_kinds::{EntityId, Id};

use crate::Data;

/// The world of a match. It is borrowed only for the length of one of these calls, never while Lua runs.
pub trait Host: 'static {
    /// The tick being run, or the last one between ticks. A match starts at 0.
    fn tick(&self) -> u64;

    /// Whether the entity has been spawned and not yet given to [`Scripts::forget`](crate::Scripts::forget).
    fn exists(&self, entity: EntityId) -> bool;

    /// Whether the entity is neither dead nor dormant.
    fn is_valid(&self, entity: EntityId) -> bool;

    /// The behaviour that should be playing the entity now, and its `behavior_params`. There is none for an entity
    /// that is dead, dormant or played by a person.
    fn mind(&self, entity: EntityId) -> Option<(Id, Data)>;

    /// Clears the entity's orders because it is about to think. If this returns false, it does not think this time.
    fn begin_think(&mut self, entity: EntityId) -> bool;

    /// One of the entity's stats, or [`Data::Nil`].
    fn stat(&self, entity: EntityId, name: &str) -> Data;

    /// All of the entity's stats, as a table.
    fn stats(&self, entity: EntityId) -> Data;

    /// Sets a stat. [`Data::Nil`] removes it.
    fn set_stat(&mut self, entity: EntityId, name: &str, value: Data) -> Result<(), String>;

    /// Queues a pack's own event, to be given to `before` and then `on` within this tick, like the engine's. An
    /// error, as for an endless chain of events, is raised in the script.
    fn emit(&mut self, pack: Id, name: String, event: Data) -> Result<(), String>;
}
