//! What the four kinds of entity have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::{
    Behavior, Character, EntityKind, FreeTable, Handling, Hardpoint, Id, Kind, Mounts, Planet, Poses, Prop, Recharge,
    Ref, Steering, Trigger, Vehicle, Weapon,
};
use starloom_physics::{BodyProperties, ColliderShape};

use crate::Catalog;

/// An entity's definition, whichever its kind.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each is the kind of that name")]
pub enum Definition<'a> {
    Character(&'a Character),
    Vehicle(&'a Vehicle),
    Prop(&'a Prop),
    Planet(&'a Arc<Planet>),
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

#[expect(missing_docs, reason = "each is the field of that name, in the kinds that have it")]
impl<'a> Definition<'a> {
    #[inline]
    pub fn find(catalog: &'a Catalog, kind: EntityKind, id: Id) -> Option<Self> {
        Some(match kind {
            EntityKind::Character => Self::Character(catalog.get::<Character>(id)?),
            EntityKind::Vehicle => Self::Vehicle(catalog.get::<Vehicle>(id)?),
            EntityKind::Prop => Self::Prop(catalog.get::<Prop>(id)?),
            EntityKind::Planet => Self::Planet(catalog.get::<Planet>(id)?),
        })
    }

    #[inline]
    pub fn tags(self) -> &'a [String] {
        match self {
            Self::Character(character) => character.tags(),
            Self::Vehicle(vehicle) => vehicle.tags(),
            Self::Prop(prop) => prop.tags(),
            Self::Planet(planet) => planet.tags(),
        }
    }

    /// 0 for what cannot be hurt.
    #[inline]
    pub fn health(self) -> f32 {
        match self {
            Self::Prop(prop) => prop.health,
            Self::Planet(planet) => planet.health,
            _ => of_agent!(self, agent => agent.health),
        }
        .unwrap_or(0.0)
    }

    #[inline]
    pub fn shield(self) -> f32 {
        match self {
            Self::Planet(planet) => planet.shield,
            _ => of_agent!(self, agent => agent.shield).unwrap_or(0.0),
        }
    }

    #[inline]
    pub fn recharge(self) -> Option<&'a Recharge> {
        match self {
            Self::Planet(planet) => Some(&planet.recharge),
            _ => of_agent!(self, agent => &agent.recharge),
        }
    }

    #[inline]
    pub fn speed(self) -> f32 {
        of_agent!(self, agent => agent.speed).unwrap_or(0.0)
    }

    #[inline]
    pub fn steering(self) -> Option<&'a Steering> {
        of_agent!(self, agent => &agent.steering)
    }

    #[inline]
    pub fn weapons(self, is_secondary: bool) -> &'a [Ref<Weapon>] {
        match (is_secondary, self) {
            (false, _) => of_agent!(self, agent => agent.weapons.as_slice()).unwrap_or_default(),
            (true, Self::Character(character)) => &character.secondaries,
            (true, _) => &[],
        }
    }

    #[inline]
    pub fn hardpoints(self) -> Option<&'a BTreeMap<String, Hardpoint>> {
        if let Self::Vehicle(vehicle) = self { Some(&vehicle.hardpoints) } else { None }
    }

    #[inline]
    pub fn poses(self) -> Option<&'a Poses> {
        match self {
            Self::Prop(prop) => Some(&prop.poses),
            _ => of_agent!(self, agent => &agent.poses),
        }
    }

    #[inline]
    pub fn mounts(self) -> Option<&'a Mounts> {
        match self {
            Self::Prop(prop) => Some(&prop.mounts),
            Self::Vehicle(vehicle) => Some(&vehicle.mounts),
            Self::Character(_) | Self::Planet(_) => None,
        }
    }

    #[inline]
    pub fn trigger(self) -> Option<&'a Trigger> {
        match self {
            Self::Prop(prop) => Some(&prop.trigger),
            Self::Vehicle(vehicle) => Some(&vehicle.trigger),
            Self::Character(_) | Self::Planet(_) => None,
        }
    }

    #[inline]
    pub fn track(self) -> Option<Id> {
        if let Self::Prop(prop) = self { prop.track.map(|track| track.id) } else { None }
    }

    #[inline]
    pub fn is_turret(self) -> bool {
        matches!(self, Self::Vehicle(vehicle) if vehicle.handling == Handling::Turret)
    }

    #[inline]
    pub fn has_open_seat(self) -> bool {
        matches!(self, Self::Vehicle(vehicle) if vehicle.seat.open)
    }

    #[inline]
    pub fn behavior(self) -> Option<(Option<Ref<Behavior>>, &'a FreeTable)> {
        of_agent!(self, agent => (agent.behavior, &agent.behavior_params))
    }

    #[inline]
    pub fn stats(self) -> Option<&'a FreeTable> {
        match self {
            Self::Prop(prop) => Some(&prop.stats),
            _ => of_agent!(self, agent => &agent.stats),
        }
    }

    #[inline]
    pub fn death_effect(self) -> Option<Id> {
        let effect = match self {
            Self::Prop(prop) => prop.death_effect,
            Self::Planet(planet) => planet.death_effect,
            _ => of_agent!(self, agent => agent.death_effect).flatten(),
        };
        effect.map(|effect| effect.id)
    }

    /// Where its shots start, in its own frame.
    #[inline]
    pub fn muzzle(self) -> Vec3 {
        match self {
            Self::Character(character) => character.hand.into(),
            Self::Vehicle(vehicle) => vehicle.muzzle.into(),
            Self::Prop(_) | Self::Planet(_) => Vec3::ZERO,
        }
    }

    /// How far its guns turn from its front, in radians, unless they turn all round.
    #[inline]
    pub fn gimbal(self) -> Option<f32> {
        if let Self::Vehicle(_) = self { Some(0.35) } else { None }
    }

    /// The height of its origin when it stands on the ground.
    #[inline]
    pub fn clearance(self) -> f32 {
        if let Self::Vehicle(vehicle) = self { vehicle.clearance } else { 0.0 }
    }

    /// Only a prop heeds `scale`.
    #[inline]
    pub fn body_properties(self, scale: Vec3, catalog: &Catalog) -> BodyProperties {
        match self {
            Self::Character(character) => BodyProperties::of_character(character),
            Self::Vehicle(vehicle) => BodyProperties::of_vehicle(vehicle),
            Self::Prop(prop) => BodyProperties::of_prop(prop, scale, catalog),
            Self::Planet(_) => BodyProperties::default(),
        }
    }

    /// What a pointer meets: its body, or the trigger of a prop that has no collider.
    pub fn picked_body(self, scale: Vec3, catalog: &Catalog) -> BodyProperties {
        match (self, self.body_properties(scale, catalog)) {
            (Self::Prop(prop), body) if body.shape == ColliderShape::None => {
                BodyProperties::of_trigger(&prop.trigger, scale)
            }
            (_, body) => body,
        }
    }
}
