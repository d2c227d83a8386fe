//! What the world knows of one entity.

use glam::{Quat, Vec3};
use starloom_kinds::{EntityId, Id};

use crate::{BodyProperties, Collider, ColliderShape};

/// A collision layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layer {
    /// Moved by the character controller. Nobody can stand on one.
    Character,
    /// Turns only by its controls, and is moved by no character or prop.
    Vehicle,
    /// Fixed, or with a mass it tumbles.
    #[default]
    Prop,
}

/// A character, vehicle or prop, as searches and collisions see it.
#[derive(Clone, Debug)]
pub struct CollisionObject {
    /// Whose it is.
    pub id: EntityId,
    /// How it collides.
    pub layer: Layer,
    /// Its side, for searches.
    pub team: Option<Id>,
    /// Whether rays hit it, but nothing bumps into it.
    pub is_ghost: bool,
    /// Whether it is a character that passes through other characters.
    pub is_passable: bool,
    /// Whether it is loose by nature, and fixed only while something carries it.
    pub is_held: bool,
    /// 0 for what no force moves.
    pub mass: f32,
    /// The collider's center, in the body's frame.
    pub offset: Vec3,
    /// Its shape, in the world.
    pub collider: Collider,
}

impl CollisionObject {
    /// A solid body on no side.
    #[inline]
    pub fn new(id: EntityId, properties: &BodyProperties, position: Vec3, rotation: Quat) -> Self {
        let &BodyProperties { layer, offset, mass, is_passable, .. } = properties;
        let collider = Collider { shape: properties.shape.clone(), center: position + rotation * offset, rotation };
        Self { id, layer, team: None, is_ghost: false, is_held: false, is_passable, mass, offset, collider }
    }

    /// Whether no force moves it. A track or a script still may.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.mass == 0.0
    }

    /// Whether it is a prop that no force moves: a wall, a floor, a platform.
    #[inline]
    pub fn is_fixed_prop(&self) -> bool {
        self.layer == Layer::Prop && self.is_fixed()
    }

    /// Its collider, if that is solid and no force moves it. A ball's is not turned, so a turret's is always the same.
    #[inline]
    pub(crate) fn fixed_collider(&self) -> Option<Collider> {
        if !(self.is_fixed() && self.is_solid()) {
            return None;
        }
        let is_ball = matches!(self.collider.shape, ColliderShape::Ball { .. });
        Some(Collider {
            rotation: if is_ball { Quat::IDENTITY } else { self.collider.rotation },
            ..self.collider.clone()
        })
    }

    /// Whether one rigid body would do for both.
    pub(crate) fn has_body_of(&self, other: &Self) -> bool {
        let body = |it: &Self| (it.layer, it.is_ghost, it.mass, it.offset);
        body(self) == body(other) && self.collider.shape == other.collider.shape
    }

    /// Whether it is on a side, and not on `team`.
    #[inline]
    pub fn is_enemy_of(&self, team: Option<Id>) -> bool {
        self.team.is_some() && self.team != team
    }

    /// Whether anything can bump into it.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !self.is_ghost && !matches!(self.collider.shape, ColliderShape::None)
    }

    /// Whether it and `other` are characters that pass through each other.
    #[inline]
    pub fn passes_through(&self, other: &Self) -> bool {
        (self.is_passable || other.is_passable) && self.layer == other.layer
    }

    /// Whether the entity `id` would bump into it.
    #[inline]
    pub fn obstructs(&self, id: EntityId) -> bool {
        self.id != id && self.is_solid()
    }
}
