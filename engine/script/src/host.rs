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

    /// The behavior that should be playing the entity now, and its `behavior_params`. There is none for an entity
    /// that is dead, dormant or played by a person.
    fn behavior(&self, entity: EntityId) -> Option<(Id, Data)>;

    /// Clears the entity's orders because it is about to think. If this returns false, it does not think this time.
    fn begin_think(&mut self, entity: EntityId) -> bool;

    /// One of the entity's stats, or [`Data::Nil`].
    fn stat(&self, entity: EntityId, name: &str) -> Data;

    /// All of the entity's stats, as a table.
    fn stats(&self, entity: EntityId) -> Data;

    /// Sets a stat at the cost of `pack`. [`Data::Nil`] removes it.
    fn set_stat(&mut self, pack: Id, entity: EntityId, name: &str, value: Data) -> Result<(), String>;

    /// Queues a pack's own event, to be given to `before` and then `on` within this tick, like the engine's. An
    /// error, as for an endless chain of events, is raised in the script. `payer` is the pack that asked for it.
    fn emit(&mut self, payer: Id, name: String, event: Data) -> Result<(), String>;

    /// The kind and id of the entity's definition, for as long as it [exists](Self::exists).
    fn definition_of(&self, _: EntityId) -> Option<(&'static str, Id)> {
        None
    }

    /// The pack whose script spawned the entity.
    fn spawner(&self, _: EntityId) -> Option<Id> {
        None
    }

    /// The people whose `joined` events have been sent.
    fn joined_players(&self) -> Vec<u32> {
        Vec::new()
    }

    /// Counts bytes toward what the engine holds for a pack, unless that would pass [`HELD`](crate::limits::HELD).
    fn reserve(&mut self, _pack: Id, _bytes: usize) -> Result<(), String> {
        Ok(())
    }

    /// Gives back what was reserved.
    fn release(&mut self, _pack: Id, _bytes: usize) {}

    /// Says whether the calls that follow only look on, so that what they sense is no agent's.
    fn set_observed(&mut self, _is_observed: bool) {}

    /// Starts to note what scripts spawn, emit and write to stats.
    fn begin_transaction(&mut self) {}

    /// Stops noting, and unless it is to be kept, undoes what was noted.
    fn end_transaction(&mut self, _is_kept: bool) {}
}
