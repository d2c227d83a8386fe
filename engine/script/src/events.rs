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
        name: "spawned",
        fields: "entity: Entity, player: number?",
        has_before: false,
        doc: "Something has been spawned. `player` is who asked for it from the palette.",
    },
    Event {
        name: "fired",
        fields: "entity: Entity, weapon: string",
        has_before: false,
        doc: "A weapon has fired a round.",
    },
    Event {
        name: "damage",
        fields: "entity: Entity, amount: number, attacker: Entity?, team: string?, weapon: string?",
        has_before: true,
        doc: "Something is hurt. `before` may change `amount`, or cancel. `team` is the attacker's.",
    },
    Event {
        name: "died",
        fields: "entity: Entity, killer: Entity?, team: string?, weapon: string?",
        has_before: true,
        doc: "Something has died. If `before` cancels, it lives on with 1 health. `team` is the killer's.",
    },
    Event {
        name: "boarded",
        fields: "entity: Entity, vehicle: Entity",
        has_before: false,
        doc: "A character has boarded a vehicle.",
    },
    Event {
        name: "left",
        fields: "entity: Entity, vehicle: Entity",
        has_before: false,
        doc: "A character is out of its vehicle.",
    },
    Event {
        name: "entered",
        fields: "entity: Entity, trigger: Entity",
        has_before: false,
        doc: "A character, vehicle or loose prop has come into the `trigger` of a prop or vehicle.",
    },
    Event {
        name: "exited",
        fields: "entity: Entity, trigger: Entity",
        has_before: false,
        doc: "It is out of that trigger again, and still alive.",
    },
    Event {
        name: "joined",
        fields: "player: number",
        has_before: false,
        doc: "A person has joined the match, after `start`. Give them something to play with `game:control`.",
    },
    Event {
        name: "action",
        fields: "player: number, action: string",
        has_before: false,
        doc: "A player has pressed one of the mode's `actions`.",
    },
    Event {
        name: "click",
        fields: "player: number, button: string",
        has_before: false,
        doc: "A player has clicked the HUD button with this `id`.",
    },
    Event {
        name: "map_click",
        fields: "player: number, spot: Spot?, secondary: boolean",
        has_before: false,
        doc: "A player has clicked on a map: on `spot`, or on nothing. `secondary` is the right button.",
    },
    Event {
        name: "map_shown",
        fields: "player: number, map: string?, star: number?",
        has_before: false,
        doc: "A player now looks at the `galaxy`, at the `system` of `star`, or at no map.",
    },
];

pub(crate) fn find(name: &str) -> Option<&'static Event> {
    EVENTS.iter().find(|event| event.name == name)
}

/// Whether `name` has the form `pack:name`.
pub(crate) fn is_pack_event(name: &str) -> bool {
    name.split_once(':').is_some_and(|(pack, name)| !pack.is_empty() && !name.is_empty())
}
