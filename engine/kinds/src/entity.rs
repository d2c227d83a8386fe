//! The kinds that are spawned.

use serde::{Deserialize, Serialize};

/// The kinds of definition that can be spawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EntityKind {
    /// A `character`.
    Character,
    /// A `vehicle`.
    Vehicle,
    /// A `prop`.
    Prop,
    /// A `planet`.
    Planet,
}

impl EntityKind {
    /// Every kind that can be spawned.
    pub const ALL: [Self; 4] = [Self::Character, Self::Vehicle, Self::Prop, Self::Planet];

    /// The word that packs write.
    pub fn name(self) -> &'static str {
        match self {
            Self::Character => "character",
            Self::Vehicle => "vehicle",
            Self::Prop => "prop",
            Self::Planet => "planet",
        }
    }

    /// The kind that packs write as `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}
