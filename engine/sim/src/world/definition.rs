//! The definition that each entity has now.

use std::sync::Arc;

use bevy::ecs::prelude::*;
use starloom_kinds::{Character, Id, Planet, Prop, Vehicle};
use starloom_loader::{Catalog, Definition};

use super::modifiers::{Modifiers, multiplied};
use super::{Content, Identity};
use crate::EntityKind;

/// The definition that an entity has now, with its modifiers, if the catalog has it. Systems read this, and not the catalog.
#[derive(Component, Clone, Default)]
pub enum CurrentDefinition {
    #[default]
    Absent,
    Character(Arc<Character>),
    Vehicle(Arc<Vehicle>),
    Prop(Arc<Prop>),
    Planet(Arc<Planet>),
}

impl CurrentDefinition {
    pub fn find(catalog: &Catalog, kind: EntityKind, id: Id) -> Self {
        match kind {
            EntityKind::Character => catalog.get(id).cloned().map(Self::Character),
            EntityKind::Vehicle => catalog.get(id).cloned().map(Self::Vehicle),
            EntityKind::Prop => catalog.get(id).cloned().map(Self::Prop),
            EntityKind::Planet => catalog.get(id).cloned().map(Self::Planet),
        }
        .unwrap_or_default()
    }

    /// What it should be for this entity, under the catalog and the modifiers in force.
    pub fn of(world: &World, entity: EntityRef) -> Self {
        let Some(&Identity { kind, definition: id, .. }) = entity.get() else { return Self::Absent };
        let found = Self::find(&world.resource::<Content>().catalog, kind, id);
        let Some(factors) = entity.get().and_then(Modifiers::of_definition) else { return found };
        match found {
            Self::Absent => Self::Absent,
            Self::Character(character) => Self::Character(multiplied(world, id, &*character, factors)),
            Self::Vehicle(vehicle) => Self::Vehicle(multiplied(world, id, &*vehicle, factors)),
            Self::Prop(prop) => Self::Prop(multiplied(world, id, &*prop, factors)),
            Self::Planet(planet) => Self::Planet(multiplied(world, id, &*planet, factors)),
        }
    }

    #[inline]
    pub fn get(&self) -> Option<Definition<'_>> {
        match self {
            Self::Absent => None,
            Self::Character(character) => Some(Definition::Character(character)),
            Self::Vehicle(vehicle) => Some(Definition::Vehicle(vehicle)),
            Self::Prop(prop) => Some(Definition::Prop(prop)),
            Self::Planet(planet) => Some(Definition::Planet(planet)),
        }
    }
}
