//! The solid shapes of entities.

use bevy_rapier3d::parry::query::Ray as ParryRay;
use bevy_rapier3d::parry::shape::{Ball, Capsule, Cuboid, Cylinder, Shape, SharedShape};
use bevy_rapier3d::prelude::Collider as ShapeBuilder;
use glam::{Quat, Vec2, Vec3};
use starloom_kinds::{Collider, ColliderShape as ShapeKind};

use super::round::{enter_capsule, enter_cylinder};

/// A convex shape about its own center.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColliderShape {
    /// Everything passes through.
    None,
    Ball {
        radius: f32,
    },
    Capsule {
        radius: f32,
        half_height: f32,
    },
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Box {
        half: Vec3,
    },
}

impl ColliderShape {
    /// A prop's collider at a scale, and its center in the prop's frame. What is round stays so, at its widest.
    pub fn of_collider(definition: &Collider, scale: Vec3) -> (Self, Vec3) {
        let half = Vec3::from(definition.size) / 2.0;
        let (shape, lift) = match definition.shape {
            ShapeKind::None => return (Self::None, Vec3::ZERO),
            ShapeKind::Box => (Self::Box { half: half * scale }, half.y),
            ShapeKind::Sphere => (Self::Ball { radius: half.x * scale.max_element() }, half.x),
            ShapeKind::Cylinder => {
                (Self::Cylinder { radius: half.x * scale.x.max(scale.z), half_height: half.y * scale.y }, half.y)
            }
        };
        (shape, (Vec3::from(definition.offset) + Vec3::Y * lift) * scale)
    }

    /// From its lowest point to its center.
    pub fn half_height(self) -> f32 {
        match self {
            Self::None => 0.0,
            Self::Ball { radius } => radius,
            Self::Capsule { half_height, .. } | Self::Cylinder { half_height, .. } => half_height,
            Self::Box { half } => half.y,
        }
    }

    /// From its upright axis to its side.
    pub fn half_width(self) -> f32 {
        match self {
            Self::None => 0.0,
            Self::Ball { radius } | Self::Capsule { radius, .. } | Self::Cylinder { radius, .. } => radius,
            Self::Box { half } => half.x.max(half.z),
        }
    }

    /// The radius of a ball that holds it.
    pub fn bound(self) -> f32 {
        match self {
            Self::None | Self::Ball { .. } | Self::Capsule { .. } => self.half_height(),
            Self::Cylinder { radius, half_height } => Vec2::new(radius, half_height).length(),
            Self::Box { half } => half.length(),
        }
    }

    /// The radius of a ball that it holds.
    pub fn inner_radius(self) -> f32 {
        match self {
            Self::Box { half } => half.min_element(),
            _ => self.half_height().min(self.half_width()),
        }
    }

    /// The same shape for a rigid body.
    pub fn shared(self) -> Option<SharedShape> {
        let built = match self {
            Self::None => return None,
            Self::Ball { radius } => ShapeBuilder::ball(radius),
            Self::Capsule { radius, half_height } => ShapeBuilder::capsule_y(half_height - radius, radius),
            Self::Cylinder { radius, half_height } => ShapeBuilder::cylinder(half_height, radius),
            Self::Box { half } => ShapeBuilder::cuboid(half.x, half.y, half.z),
        };
        Some(built.raw)
    }

    /// Lends the shape, grown by `margin` all round, without allocating.
    fn with_shape<R>(self, margin: f32, ask: impl FnOnce(&dyn Shape) -> Option<R>) -> Option<R> {
        match self {
            Self::None => None,
            Self::Ball { radius } => ask(&Ball::new(radius + margin)),
            Self::Capsule { radius, half_height } => ask(&Capsule::new_y(half_height - radius, radius + margin)),
            Self::Cylinder { radius, half_height } => ask(&Cylinder::new(half_height + margin, radius + margin)),
            Self::Box { half } => ask(&Cuboid::new(half + margin)),
        }
    }
}

/// A form at a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PosedShape {
    pub shape: ColliderShape,
    pub center: Vec3,
    pub rotation: Quat,
}

impl PosedShape {
    /// How far along a ray of this thickness it is first touched, and which way its surface faces there.
    pub fn cast(&self, origin: Vec3, direction: Vec3, length: f32, thickness: f32) -> Option<(f32, Vec3)> {
        let along = (self.center - origin).dot(direction).clamp(0.0, length);
        let reach = self.shape.bound() + thickness * 2.0;
        if (origin + direction * along).distance_squared(self.center) > reach * reach {
            return None;
        }
        let inverse = self.rotation.inverse();
        let ray = ParryRay::new(inverse * (origin - self.center), inverse * direction);
        let (distance, normal) = match self.shape {
            ColliderShape::Capsule { radius, half_height } => {
                enter_capsule(&ray, radius + thickness, half_height - radius)
            }
            ColliderShape::Cylinder { radius, half_height } => {
                enter_cylinder(&ray, radius + thickness, half_height + thickness)
            }
            shape => shape.with_shape(thickness, |shape| {
                shape.cast_local_ray_and_get_normal(&ray, length, true).map(|hit| (hit.time_of_impact, hit.normal))
            }),
        }?;
        (distance <= length).then(|| (distance, (self.rotation * normal).normalize_or(-direction)))
    }

    /// Whether any of it is nearer than `radius` to `point`.
    pub fn is_within(&self, point: Vec3, radius: f32) -> bool {
        self.nearest(point).is_some_and(|nearest| nearest.distance_squared(point) < radius * radius)
    }

    /// Its point that is nearest to `point`, which is `point` itself from inside.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let local = self.rotation.inverse() * (point - self.center);
        let nearest = self.shape.with_shape(0.0, |shape| Some(shape.project_local_point(local, true).point))?;
        Some(self.center + self.rotation * nearest)
    }
}
