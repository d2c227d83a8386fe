//! The engine's own events. They are listed here, below the simulation that sends them, so that loading a pack can
//! already refuse a handler for an event that does not exist.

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

/// Every event of the engine, in the order of the manual.
pub const EVENTS: &[Event] = &[
    Event {
        name: "damage",
        fields: "entity: Entity, amount: number, attacker: Entity?",
        has_before: true,
        doc: "Something is hurt.",
    },
    Event { name: "died", fields: "entity: Entity, killer: Entity?", has_before: true, doc: "Something has died." },
];

pub(crate) fn find(name: &str) -> Option<&'static Event> {
    EVENTS.iter().find(|event| event.name == name)
}

/// Whether `name` has the form `pack:name`.
pub(crate) fn is_pack_event(name: &str) -> bool {
    name.split_once(':').is_some_and(|(pack, name)| !pack.is_empty() && !name.is_empty())
}
