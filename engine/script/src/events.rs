//! The engine's own events.
//!
//! The simulation declares each beside the feature that sends it. Loading a pack must already refuse a handler for an
//! event that does not exist, and the loader lies below the simulation, so the list comes here when the two are linked.

use std::sync::LazyLock;

/// An event that modes and rules can handle and trees can wait for.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// Its key in `before` and `on`.
    pub name: &'static str,
    /// Its fields, as the inside of a Luau table type. The field `entity` says whose `wait_for` it wakes.
    pub fields: &'static str,
    /// Whether `before` handlers get to change or cancel it.
    pub has_before: bool,
    /// When it happens.
    pub doc: &'static str,
}

/// Gives [`events`] those of a host's [`Api`](crate::Api). Register it with `inventory::submit!`.
pub struct EventSource(pub fn() -> Vec<Event>);

inventory::collect!(EventSource);

/// Every event of the engine, in the order of the manual.
pub fn events() -> &'static [Event] {
    static EVENTS: LazyLock<Vec<Event>> =
        LazyLock::new(|| inventory::iter::<EventSource>().flat_map(|source| source.0()).collect());
    &EVENTS
}

pub(crate) fn find(name: &str) -> Option<&'static Event> {
    events().iter().find(|event| event.name == name)
}

/// Whether `name` has the form `pack:name`.
pub(crate) fn is_pack_event(name: &str) -> bool {
    name.split_once(':').is_some_and(|(pack, name)| !pack.is_empty() && !name.is_empty())
}
