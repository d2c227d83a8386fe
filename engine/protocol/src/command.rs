//! Everything that reaches a match from outside.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{EntityId, Id};

use crate::{EntityKind, Map, MapLocation, WidgetValue};

/// The most entities that a player can select at once.
pub const MAX_SELECTED: usize = 1000;

/// A person in a match. Players count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayerId(pub u8);

/// How a match begins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The `mode`.
    pub mode: Id,
    /// The start of every random stream.
    pub seed: u64,
    /// How many people play. With none, the AI has every seat.
    pub players: u8,
    /// Answers to the mode's lobby. A choice that is missing, or no longer on offer, takes its default.
    pub choices: BTreeMap<String, Answer>,
}

impl Setup {
    /// A match of AI players with the lobby's defaults.
    pub fn new(mode: Id, seed: u64) -> Self {
        Self { mode, seed, players: 0, choices: BTreeMap::new() }
    }
}

/// An answer in the lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// One of the options, or a whole id.
    Word(String),
    /// A number.
    Number(f64),
}

/// The controls of a character or vehicle. A keyboard and a behavior tree give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orders {
    /// Where to go, in world space, at a fraction of top speed given by its length. A walker keeps to the ground.
    /// A vehicle with no movement slows, and inside a planet's zone sinks gently until it has landed.
    pub movement: Vec3,
    /// The point to aim at and turn toward. Without one, it faces the way that it moves.
    pub aim: Option<Vec3>,
    /// Whether the trigger is held.
    pub fire: bool,
    /// Whether to jump when on the ground.
    pub jump: bool,
    /// Whether the second trigger is held.
    pub fire_secondary: bool,
    /// Whether the grappling hook is out.
    pub grapple: bool,
}

/// What a player's pointer is on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    /// The point in the world.
    pub position: Vec3,
    /// The character, vehicle or prop that is there.
    pub entity: Option<EntityId>,
}

/// Something that a player does. It takes effect between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Sets the controls of what they play, or of the vehicle that it is in, until their next orders.
    Orders(Orders),
    /// Takes the weapon at this place in the definition's list, counting from 0.
    SelectWeapon(u32),
    /// Moves this many places along the list of weapons, round its ends.
    CycleWeapon(i32),
    /// Reloads the weapons in hand.
    Reload,
    /// Boards the vehicle in reach, or leaves the one that they have landed, or else selects their next secondary.
    Interact,
    /// Presses one of the `actions` of the mode or of a rule, and holds it.
    Action(Id),
    /// Lets go of it.
    Release(Id),
    /// Moves the pointer over the world, or with `None` off it.
    Point(Option<Pointer>),
    /// Clicks in the world.
    WorldClick {
        /// On what.
        at: Pointer,
        /// Whether it was the right button.
        secondary: bool,
    },
    /// Drags a box round these entities.
    WorldSelect(Vec<EntityId>),
    /// Clicks the HUD button with this id.
    Click(String),
    /// Drags one HUD button, and lets it go.
    Drag {
        /// Its id.
        from: String,
        /// The id of the button that it was dropped on. Without one it was dropped on the world.
        to: Option<String>,
    },
    /// Changes an input, a slider or a toggle of the HUD.
    Change {
        /// Its id.
        id: String,
        /// What they have put in it.
        value: WidgetValue,
    },
    /// Clicks on a map.
    MapClick {
        /// What is under the pointer, if anything.
        #[serde(alias = "spot")]
        location: Option<MapLocation>,
        /// Whether it was the right button.
        secondary: bool,
    },
    /// Tells which map they now look at, if any.
    MapShown(Option<Map>),
    /// From the palette: spawns a definition. What lands below a planet's ground is set on it.
    Spawn {
        /// The definition's kind.
        kind: EntityKind,
        /// Its id.
        definition: Id,
        /// Where.
        position: Vec3,
        /// On which side.
        team: Option<Id>,
    },
    /// From the palette: puts a `weapon` in their hand.
    Equip(Id),
}
