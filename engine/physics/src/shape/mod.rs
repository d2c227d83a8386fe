//! Solid shapes, and what can be asked of one.

mod collider;
mod mesh;
mod model;
mod round;
mod sweep;

use std::sync::Arc;

pub use collider::Collider;
use glam::{Vec2, Vec3};
pub use mesh::ScaledMesh;
pub use model::CollisionModel;
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, Cylinder, Shape, SharedShape};
use starloom_kinds::ColliderShape as ShapeKind;
pub(crate) use sweep::{ConvexPart, Separation, SweptCapsule};

use crate::convert::Convert;

/// A shape about its own center.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the sizes are what they are called")]
pub enum ColliderShape {
    /// Everything passes through.
    #[default]
    None,
    Ball {
        radius: f32,
    },
    /// Upright. Its height includes its ends.
    Capsule {
        radius: f32,
        half_height: f32,
    },
    /// Upright.
    Cylinder {
        radius: f32,
        half_height: f32,
    },
    Box {
        half: Vec3,
    },
    /// Triangles, or their convex hull.
    Mesh(ScaledMesh),
}

impl ColliderShape {
    /// A shape of this width, height and length, at a scale. What is round stays so, at its widest. One that needs a model
    /// is none.
    pub fn primitive(kind: ShapeKind, size: Vec3, scale: Vec3) -> Self {
        let half = size / 2.0;
        let (radius, half_height) = (half.x * scale.x.max(scale.z), half.y * scale.y);
        match kind {
            ShapeKind::None | ShapeKind::Mesh | ShapeKind::Convex => Self::None,
            ShapeKind::Box => Self::Box { half: half * scale },
            ShapeKind::Sphere => Self::Ball { radius: half.x * scale.max_element() },
            ShapeKind::Cylinder => Self::Cylinder { radius, half_height },
            ShapeKind::Capsule => Self::Capsule { radius, half_height: half_height.max(radius) },
        }
    }

    /// Half the size of the box that holds it.
    #[inline]
    pub fn half_size(&self) -> Vec3 {
        match *self {
            Self::None => Vec3::ZERO,
            Self::Ball { radius } => Vec3::splat(radius),
            Self::Capsule { radius, half_height } | Self::Cylinder { radius, half_height } => {
                Vec3::new(radius, half_height, radius)
            }
            Self::Box { half } => half,
            Self::Mesh(ref mesh) => mesh.half_size(),
        }
    }

    /// The same sort of shape with another [`half_size`](Self::half_size). A mesh keeps its own.
    #[must_use]
    pub fn resized(self, half: Vec3) -> Self {
        let (radius, half_height) = (half.x, half.y);
        match self {
            Self::Ball { .. } => Self::Ball { radius },
            Self::Capsule { .. } => Self::Capsule { radius, half_height },
            Self::Cylinder { .. } => Self::Cylinder { radius, half_height },
            Self::Box { .. } => Self::Box { half },
            Self::None | Self::Mesh(_) => self,
        }
    }

    /// From its lowest point to its center.
    #[inline]
    pub fn half_height(&self) -> f32 {
        self.half_size().y
    }

    /// From its upright axis to its side.
    #[inline]
    pub fn half_width(&self) -> f32 {
        let half = self.half_size();
        half.x.max(half.z)
    }

    /// The radius of a ball that holds it.
    #[inline]
    pub fn bound(&self) -> f32 {
        match *self {
            Self::Ball { radius: bound } | Self::Capsule { half_height: bound, .. } => bound,
            Self::Cylinder { radius, half_height } => Vec2::new(radius, half_height).length(),
            _ => self.half_size().length(),
        }
    }

    /// Whether it has an inside, as all have but a mesh of triangles.
    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Mesh(mesh) if !mesh.is_convex())
    }

    /// Half its least thickness.
    #[inline]
    pub(crate) fn inner_radius(&self) -> f32 {
        self.half_size().min_element()
    }

    /// The same shape for a rigid body.
    pub(crate) fn shared(&self) -> Option<SharedShape> {
        match self {
            Self::Mesh(mesh) => mesh.shared(),
            _ => self.with_primitive(0.0, |shape| SharedShape(Arc::from(shape.clone_dyn()))),
        }
    }

    /// Lends a shape that is no mesh, grown by `margin` all round, without allocating.
    #[inline]
    fn with_primitive<R>(&self, margin: f32, ask: impl FnOnce(&dyn Shape) -> R) -> Option<R> {
        Some(match *self {
            Self::None | Self::Mesh(_) => return None,
            Self::Ball { radius } => ask(&Ball::new(radius + margin)),
            Self::Capsule { radius, half_height } => ask(&Capsule::new_y(half_height - radius, radius + margin)),
            Self::Cylinder { radius, half_height } => ask(&Cylinder::new(half_height + margin, radius + margin)),
            Self::Box { half } => ask(&Cuboid::new((half + margin).convert())),
        })
    }
}
