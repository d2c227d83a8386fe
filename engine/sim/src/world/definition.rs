//! What the four kinds of entity have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{
    Behavior, Character, FreeTable, Handling, Hardpoint, Id, Kind, Mounts, Planet, Poses, Prop, Recharge, Ref,
    Steering, Vehicle, Weapon,
};
use starloom_loader::Catalog;

use super::modifiers::{Modifiers, multiplied};
use super::{BodyProperties, Content, Identity, Trigger};
use crate::EntityKind;

/// An entity's definition, whichever its kind.
#[derive(Clone, Copy)]
pub enum Definition<'a> {
    Character(&'a Character),
    Vehicle(&'a Vehicle),
    Prop(&'a Prop),
    Planet(&'a Arc<Planet>),
}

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

/// Reads a field that characters and vehicles share.
macro_rules! of_agent {
    ($definition:expr, $agent:ident => $value:expr) => {
        match $definition {
            Self::Character($agent) => Some($value),
            Self::Vehicle($agent) => Some($value),
            Self::Prop(_) | Self::Planet(_) => None,
        }
    };
}

impl<'a> Definition<'a> {
    pub fn find(catalog: &'a Catalog, kind: EntityKind, id: Id) -> Option<Self> {
        Some(match kind {
            EntityKind::Character => Self::Character(catalog.get::<Character>(id)?),
            EntityKind::Vehicle => Self::Vehicle(catalog.get::<Vehicle>(id)?),
            EntityKind::Prop => Self::Prop(catalog.get::<Prop>(id)?),
            EntityKind::Planet => Self::Planet(catalog.get::<Planet>(id)?),
        })
    }

    pub fn tags(self) -> &'a [String] {
        match self {
            Self::Character(character) => character.tags(),
            Self::Vehicle(vehicle) => vehicle.tags(),
            Self::Prop(prop) => prop.tags(),
            Self::Planet(planet) => planet.tags(),
        }
    }

    /// 0 for what cannot be hurt.
    pub fn health(self) -> f32 {
        match self {
            Self::Prop(prop) => prop.health,
            Self::Planet(planet) => planet.health,
            _ => of_agent!(self, agent => agent.health),
        }
        .unwrap_or(0.0)
    }

    pub fn shield(self) -> f32 {
        match self {
            Self::Planet(planet) => planet.shield,
            _ => of_agent!(self, agent => agent.shield).unwrap_or(0.0),
        }
    }

    pub fn recharge(self) -> Option<&'a Recharge> {
        match self {
            Self::Planet(planet) => Some(&planet.recharge),
            _ => of_agent!(self, agent => &agent.recharge),
        }
    }

    pub fn speed(self) -> f32 {
        of_agent!(self, agent => agent.speed).unwrap_or(0.0)
    }

    pub fn steering(self) -> Option<&'a Steering> {
        of_agent!(self, agent => &agent.steering)
    }

    pub fn weapons(self, trigger: Trigger) -> &'a [Ref<Weapon>] {
        match (trigger, self) {
            (Trigger::Main, _) => of_agent!(self, agent => agent.weapons.as_slice()).unwrap_or_default(),
            (Trigger::Secondary, Self::Character(character)) => &character.secondaries,
            (Trigger::Secondary, _) => &[],
        }
    }

    pub fn hardpoints(self) -> Option<&'a BTreeMap<String, Hardpoint>> {
        if let Self::Vehicle(vehicle) = self { Some(&vehicle.hardpoints) } else { None }
    }

    pub fn poses(self) -> Option<&'a Poses> {
        match self {
            Self::Prop(prop) => Some(&prop.poses),
            _ => of_agent!(self, agent => &agent.poses),
        }
    }

    pub fn mounts(self) -> Option<&'a Mounts> {
        match self {
            Self::Prop(prop) => Some(&prop.mounts),
            Self::Vehicle(vehicle) => Some(&vehicle.mounts),
            Self::Character(_) | Self::Planet(_) => None,
        }
    }

    pub fn trigger(self) -> Option<&'a starloom_kinds::Trigger> {
        match self {
            Self::Prop(prop) => Some(&prop.trigger),
            Self::Vehicle(vehicle) => Some(&vehicle.trigger),
            Self::Character(_) | Self::Planet(_) => None,
        }
    }

    pub fn track(self) -> Option<Id> {
        if let Self::Prop(prop) = self { prop.track.map(|track| track.id) } else { None }
    }

    pub fn is_turret(self) -> bool {
        matches!(self, Self::Vehicle(vehicle) if vehicle.handling == Handling::Turret)
    }

    pub fn has_open_seat(self) -> bool {
        matches!(self, Self::Vehicle(vehicle) if vehicle.seat.open)
    }

    pub fn behavior(self) -> Option<(Option<Ref<Behavior>>, &'a FreeTable)> {
        of_agent!(self, agent => (agent.behavior, &agent.behavior_params))
    }

    pub fn stats(self) -> Option<&'a FreeTable> {
        match self {
            Self::Prop(prop) => Some(&prop.stats),
            _ => of_agent!(self, agent => &agent.stats),
        }
    }

    pub fn death_effect(self) -> Option<Id> {
        let effect = match self {
            Self::Prop(prop) => prop.death_effect,
            Self::Planet(planet) => planet.death_effect,
            _ => of_agent!(self, agent => agent.death_effect).flatten(),
        };
        effect.map(|effect| effect.id)
    }

    /// Where its shots start, in its own frame.
    pub fn muzzle(self) -> Vec3 {
        match self {
            Self::Character(character) => character.hand.into(),
            Self::Vehicle(vehicle) => vehicle.muzzle.into(),
            Self::Prop(_) | Self::Planet(_) => Vec3::ZERO,
        }
    }

    /// How far its guns turn from its front, in radians, unless they turn all round.
    pub fn gimbal(self) -> Option<f32> {
        if let Self::Vehicle(_) = self { Some(0.35) } else { None }
    }

    /// The height of its origin when it stands on the ground.
    pub fn clearance(self) -> f32 {
        if let Self::Vehicle(vehicle) = self { vehicle.clearance } else { 0.0 }
    }

    /// Only a prop heeds `scale`.
    pub fn body_properties(self, scale: Vec3, catalog: &Catalog) -> BodyProperties {
        match self {
            Self::Character(character) => BodyProperties::of_character(character),
            Self::Vehicle(vehicle) => BodyProperties::of_vehicle(vehicle),
            Self::Prop(prop) => BodyProperties::of_prop(prop, scale, catalog),
            Self::Planet(_) => BodyProperties::default(),
        }
    }
}
