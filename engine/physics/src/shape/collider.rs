//! A shape at a place.

use std::hash::{Hash, Hasher};

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::intersection_test;
use rapier3d::parry::shape::{Ball, Capsule, Cuboid, Cylinder, Shape};

use super::round::{enter_capsule, enter_cylinder};
use super::{ColliderShape, ConvexPart, mesh};
use crate::Ray;
use crate::convert::{self, Convert};

/// A shape at a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    /// About `center`.
    pub shape: ColliderShape,
    /// The middle of the box that holds it.
    pub center: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

/// Of its exact bits, for caches.
impl Hash for Collider {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let places = [self.center, self.shape.half_size()].map(|it| it.to_array().map(f32::to_bits));
        (std::mem::discriminant(&self.shape), places, self.rotation.to_array().map(f32::to_bits)).hash(state);
        if let ColliderShape::Mesh(mesh) = &self.shape {
            mesh.hash(state);
        }
    }
}

impl Collider {
    #[inline]
    fn to_local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.center)
    }

    fn ray_to_local(&self, ray: &Ray) -> Ray {
        Ray { origin: self.to_local(ray.origin), direction: self.rotation.inverse() * ray.direction, ..*ray }
    }

    /// How far along a ray it is first touched, and which way its surface faces there.
    pub fn cast(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        if !ray.passes(self.center, self.shape.bound()) {
            return None;
        }
        let local = self.ray_to_local(ray);
        let (distance, normal) = match &self.shape {
            &ColliderShape::Capsule { radius, half_height } => {
                enter_capsule(&local, radius + ray.thickness, half_height - radius)
            }
            &ColliderShape::Cylinder { radius, half_height } => {
                enter_cylinder(&local, radius + ray.thickness, half_height + ray.thickness)
            }
            ColliderShape::Mesh(mesh) => mesh.cast(&local),
            shape => shape.with_primitive(ray.thickness, |shape| cast_at(shape, &local))?,
        }?;
        (distance <= ray.length).then(|| (distance, (self.rotation * normal).normalize_or(-ray.direction)))
    }

    /// Whether any of it is nearer than `radius` to `point`.
    pub fn is_within(&self, point: Vec3, radius: f32) -> bool {
        self.nearest(point).is_some_and(|nearest| nearest.distance_squared(point) < radius * radius)
    }

    /// Whether `point` is inside it.
    pub fn contains(&self, point: Vec3) -> bool {
        let is_near = point.distance_squared(self.center) <= self.shape.bound().powi(2);
        is_near && self.shape.is_convex() && self.offset_from_surface(point).is_some_and(|(_, is_inside)| is_inside)
    }

    /// Its point that is nearest to `point`, which is `point` itself from inside.
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        let (away, is_inside) = self.offset_from_surface(point)?;
        Some(if is_inside { point } else { point - away })
    }

    /// The way from the nearest point of its surface to `point`, and whether that is inside it.
    pub(super) fn offset_from_surface(&self, point: Vec3) -> Option<(Vec3, bool)> {
        let local = self.to_local(point);
        let (on_surface, is_inside) = match &self.shape {
            ColliderShape::Mesh(mesh) => mesh.project(local),
            // Most of what is asked is of floors and walls, from outside.
            &ColliderShape::Box { half } if local.abs().cmpgt(half).any() => Some((local.clamp(-half, half), false)),
            shape => shape.with_primitive(0.0, |shape| {
                let projection = shape.project_local_point(local.convert(), false);
                (projection.point.convert(), projection.is_inside)
            }),
        }?;
        // Subtracting before turning keeps the direction exact, however wide a floor is.
        Some((self.rotation * (local - on_surface), is_inside))
    }

    /// Whether it touches `other`. Of two meshes, neither is found to.
    pub fn overlaps(&self, other: &Self) -> bool {
        let pose = convert::pose(other.to_local(self.center), other.rotation.inverse() * self.rotation);
        let test = |own: &dyn Shape| {
            let touches = |part: &dyn Shape| {
                intersection_test(&pose, own, &Pose::IDENTITY, part).is_ok_and(|found| found.intersecting)
            };
            match &other.shape {
                ColliderShape::Mesh(mesh) => {
                    let center = other.to_local(self.center);
                    let mut near = mesh.triangles_near(center, self.shape.bound());
                    mesh.contains(center) || near.any(|corners| touches(&mesh::triangle(corners)))
                }
                shape => shape.with_primitive(0.0, touches) == Some(true),
            }
        };
        self.shape.with_primitive(0.0, test) == Some(true)
    }

    /// Calls `visit` with at least those triangles of its surface that a ray may touch, placed relative to `origin`. A
    /// convex shape's run counterclockwise from outside.
    pub fn triangles_along(&self, ray: &Ray, origin: Vec3, mut visit: impl FnMut([Vec3; 3])) {
        const SIDES: u32 = 16;
        let mut place = |corners: [Vec3; 3]| visit(corners.map(|corner| self.center - origin + self.rotation * corner));
        let (corners, indices) = match self.shape {
            ColliderShape::None => return,
            ColliderShape::Mesh(ref mesh) => return mesh.triangles_along(&self.ray_to_local(ray)).for_each(place),
            ColliderShape::Ball { radius } => Ball::new(radius).to_trimesh(SIDES, SIDES / 2),
            ColliderShape::Capsule { radius, half_height } => {
                Capsule::new_y(half_height - radius, radius).to_trimesh(SIDES, SIDES / 2)
            }
            ColliderShape::Cylinder { radius, half_height } => Cylinder::new(half_height, radius).to_trimesh(SIDES),
            ColliderShape::Box { half } => Cuboid::new(half.convert()).to_trimesh(),
        };
        for [a, b, c] in indices.into_iter().map(|triangle| triangle.map(|at| corners[at as usize].convert())) {
            place(if a.dot(b.cross(c)) < 0.0 { [a, c, b] } else { [a, b, c] });
        }
    }

    /// Calls `visit` with each of its convex parts that may be within `radius` of `point`, placed relative to `origin`.
    #[inline]
    pub(crate) fn parts_near(&self, point: Vec3, radius: f32, origin: Vec3, mut visit: impl FnMut(ConvexPart)) {
        let center = self.center - origin;
        match &self.shape {
            ColliderShape::None => {}
            ColliderShape::Mesh(mesh) if !mesh.is_convex() => {
                for corners in mesh.triangles_near(self.to_local(point), radius) {
                    visit(ConvexPart::Triangle(corners.map(|corner| center + self.rotation * corner)));
                }
            }
            _ => visit(ConvexPart::Solid(Self { center, ..self.clone() })),
        }
    }
}

/// Where a ray enters one of parry's shapes.
pub(super) fn cast_at(shape: &dyn Shape, ray: &Ray) -> Option<(f32, Vec3)> {
    let hit = shape.cast_local_ray_and_get_normal(&convert::ray(ray.origin, ray.direction), ray.length, true)?;
    Some((hit.time_of_impact, hit.normal.convert()))
}
