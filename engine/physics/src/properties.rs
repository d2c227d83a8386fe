//! The shape and mass that a definition gives a body.

use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::{Character, ColliderShape as ShapeKind, Handling, Id, ModelFile, Prop, Trigger, Vehicle};

use crate::{ColliderShape, CollisionModel, Layer};

/// Where props and their models are looked up.
pub trait Definitions {
    /// The prop with this id.
    fn prop(&self, id: Id) -> Option<&Prop>;
    /// A model's triangles and nodes, unless it cannot be read.
    fn collision_model(&self, file: ModelFile) -> Option<Arc<CollisionModel>>;
}

/// The shape and mass of a body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BodyProperties {
    /// How it collides.
    pub layer: Layer,
    /// About its own center.
    pub shape: ColliderShape,
    /// That center, in the body's frame.
    pub offset: Vec3,
    /// 0 for what no force moves.
    pub mass: f32,
    /// Whether characters pass through it.
    pub is_passable: bool,
}

impl BodyProperties {
    /// A capsule that stands on the origin.
    pub fn of_character(character: &Character) -> Self {
        let half_height = (character.height / 2.0).max(character.radius);
        let shape = ColliderShape::Capsule { radius: character.radius, half_height };
        Self {
            layer: Layer::Character,
            shape,
            offset: Vec3::Y * half_height,
            mass: character.mass,
            is_passable: !character.collides_with_characters,
        }
    }

    /// A ball round the origin. A turret's is fixed.
    pub fn of_vehicle(vehicle: &Vehicle) -> Self {
        let mass = if vehicle.handling == Handling::Turret { 0.0 } else { vehicle.mass };
        Self { layer: Layer::Vehicle, shape: ColliderShape::Ball { radius: vehicle.radius }, mass, ..Self::default() }
    }

    /// The space that a `trigger` watches, at a scale.
    pub fn of_trigger(trigger: &Trigger, scale: Vec3) -> Self {
        let shape = ColliderShape::primitive(trigger.shape.into(), trigger.size.into(), scale);
        Self { shape, offset: Vec3::from(trigger.center) * scale, ..Self::default() }
    }

    /// A prop's `collider` at a scale.
    pub fn of_prop(prop: &Prop, scale: Vec3, definitions: &impl Definitions) -> Self {
        let (kind, size) = (prop.collider.shape, Vec3::from(prop.collider.size));
        let (shape, middle) = match prop.collider_model().and_then(|file| definitions.collision_model(file)) {
            // An open mesh has no inside, and so nothing for a rigid body to be pushed out of.
            Some(model) => model.shape(kind == ShapeKind::Convex || prop.mass > 0.0, scale * prop.look_scale),
            None => {
                let lift = ColliderShape::primitive(kind, size, Vec3::ONE).half_height();
                (ColliderShape::primitive(kind, size, scale), Vec3::Y * lift * scale)
            }
        };
        match shape {
            ColliderShape::None => Self::default(),
            shape => {
                let offset = Vec3::from(prop.collider.offset) * scale + middle;
                Self { layer: Layer::Prop, shape, offset, mass: prop.mass, is_passable: false }
            }
        }
    }
}
