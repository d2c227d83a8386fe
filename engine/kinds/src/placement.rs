//! Entities that a mode sets out before its script starts.

use crate::{Behavior, Character, FreeTable, Id, Kind, Planet, Prop, Ref, Vehicle};

table! {
    /// One entity at its place. Exactly one of `prop`, `character`, `vehicle` and `planet` says what it is.
    Placement {
        /// The prop to place.
        prop: Option<Ref<Prop>> = None,
        /// The character to place.
        character: Option<Ref<Character>> = None,
        /// The vehicle to place.
        vehicle: Option<Ref<Vehicle>> = None,
        /// The planet to place.
        planet: Option<Ref<Planet>> = None,
        /// The foot of a prop or character; the center of a vehicle or planet.
        #[schemars(inner(range(min = -1_000_000_000, max = 1_000_000_000)))]
        position: [f32; 3] = [0.0; 3],
        /// Degrees about x, then y, then z. Without this it stands upright, and is lifted out of the ground.
        rotation: Option<[f32; 3]> = None,
        /// Multiplies a prop's look and collider along its own x, y and z.
        #[schemars(inner(range(min = 0.01, max = 10000)))]
        scale: [f32; 3] = [1.0; 3],
        /// Its side.
        team: Option<String> = None,
        /// Overrides for its definition's `stats`.
        stats: FreeTable = FreeTable::default(),
        /// The tree that plays this character or vehicle, in place of its definition's.
        behavior: Option<Ref<Behavior>> = None,
        /// Overrides for its tree's `params`, over its definition's `behavior_params`.
        params: FreeTable = FreeTable::default(),
        /// Its old keys, which go on working in saves, scripts and patches.
        formerly: Vec<String> = Vec::new(),
    }
}

impl Placement {
    /// The kind and id of each definition that it names. The loader lets no more than one through.
    pub fn definitions(&self) -> impl Iterator<Item = (&'static str, Id)> + use<> {
        fn named<K: Kind>(reference: Option<Ref<K>>) -> Option<(&'static str, Id)> {
            Some((K::NAME, reference?.id))
        }
        [named(self.prop), named(self.character), named(self.vehicle), named(self.planet)].into_iter().flatten()
    }
}
