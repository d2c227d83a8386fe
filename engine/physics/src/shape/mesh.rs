//! Triangle meshes and convex hulls. Each is built once, and scaled only as it is asked, so that a forest shares one.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec3;
use rapier3d::math::Vector;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::partitioning::BvhNode;
use rapier3d::parry::query::{PointQuery, RayCast};
use rapier3d::parry::shape::{SharedShape, TriMesh, TriMeshFlags, Triangle};
use rapier3d::parry::transformation::try_convex_hull;
use starloom_pack::contain;

use super::collider::cast_at;
use super::{ConvexPart, SweptCapsule};
use crate::Ray;
use crate::convert::{self, Convert};

/// The hull of something flat is given this thickness, as a fraction of its width.
const LEAST_THICKNESS: f32 = 2e-3;

pub struct Mesh {
    /// About `center`.
    triangles: Arc<TriMesh>,
    /// The middle of its bounds, in the model.
    pub center: Vec3,
    half: Vec3,
    is_convex: bool,
    /// An edit to a model's looks gives a new mesh that is equal to the old.
    hash: blake3::Hash,
}

impl Mesh {
    /// Triangles that block from both sides.
    pub fn open(triangles: &[[Vec3; 3]]) -> Option<Self> {
        let indices = (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner));
        Self::new(triangles.as_flattened(), indices.collect(), false)
    }

    pub fn hull(triangles: &[[Vec3; 3]]) -> Option<Self> {
        let (center, half) = bounds(triangles.as_flattened())?;
        let points: Vec<Vector> = triangles.iter().flatten().map(|&corner| (corner - center).convert()).collect();
        let (mut corners, mut indices) = convex_hull(&points).unwrap_or_default();
        let volume = |&[a, b, c]: &[u32; 3]| corners[a as usize].dot(corners[b as usize].cross(corners[c as usize]));
        let (width, volume) = (half.max_element(), indices.iter().map(volume).sum::<f32>() / 6.0);
        if volume < 1e-6 * width.powi(3) {
            let [a, b, c] = triangles[0];
            let depth = ((b - a).cross(c - a).normalize() * width * LEAST_THICKNESS).convert();
            let slab: Vec<Vector> = points.iter().flat_map(|&point| [point + depth, point - depth]).collect();
            (corners, indices) = convex_hull(&slab)?;
        }
        Self::new(&corners.into_iter().map(|corner| center + corner.convert()).collect::<Vec<_>>(), indices, true)
    }

    fn new(corners: &[Vec3], indices: Vec<[u32; 3]>, is_convex: bool) -> Option<Self> {
        let (center, half) = bounds(corners)?;
        let mut hasher = blake3::Hasher::new();
        corners.iter().for_each(|corner| _ = hasher.update(corner.to_array().map(f32::to_le_bytes).as_flattened()));
        // Without this, a crate would trip on the seams of a flat floor.
        let flags = if is_convex { TriMeshFlags::empty() } else { TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED };
        let corners = corners.iter().map(|&corner| (corner - center).convert()).collect();
        let triangles = Arc::new(TriMesh::with_flags(corners, indices, flags).ok()?);
        Some(Self { triangles, center, half, is_convex, hash: hasher.finalize() })
    }
}

/// Parry may panic on points that are nearly in a line.
fn convex_hull(points: &[Vector]) -> Option<(Vec<Vector>, Vec<[u32; 3]>)> {
    contain(|| try_convex_hull(points)).ok()?.ok()
}

/// The center and half the size of the box round some points.
fn bounds(points: &[Vec3]) -> Option<(Vec3, Vec3)> {
    let (low, high) = (points.iter().copied().reduce(Vec3::min)?, points.iter().copied().reduce(Vec3::max)?);
    Some((low.midpoint(high), (high - low) / 2.0))
}

pub fn triangle(corners: [Vec3; 3]) -> Triangle {
    Triangle::from(corners.map(Convert::convert))
}

/// A mesh or a hull, stretched along its own axes.
#[derive(Clone)]
pub struct ScaledMesh {
    mesh: Arc<Mesh>,
    scale: Vec3,
}

impl ScaledMesh {
    pub(super) fn new(mesh: Arc<Mesh>, scale: Vec3) -> Self {
        Self { mesh, scale }
    }

    pub(super) fn half_size(&self) -> Vec3 {
        self.mesh.half * self.scale
    }

    pub(super) fn is_convex(&self) -> bool {
        self.mesh.is_convex
    }

    fn corners(&self, index: u32) -> [Vec3; 3] {
        let Triangle { a, b, c } = self.mesh.triangles.triangle(index);
        [a, b, c].map(|corner| corner.convert() * self.scale)
    }

    /// The triangles that may be within `radius` of a point in its own frame.
    pub(super) fn triangles_near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 3]> {
        let bounds = convert::aabb(point / self.scale, radius / self.scale);
        self.mesh.triangles.bvh().leaves(move |node| node.aabb().intersects(&bounds)).map(|index| self.corners(index))
    }

    /// Those that a ray in its own frame may touch.
    pub(super) fn triangles_along(&self, ray: &Ray) -> impl Iterator<Item = [Vec3; 3]> {
        let unscaled = convert::ray(ray.origin / self.scale, ray.direction / self.scale);
        let (margin, length) = (ray.margin() / self.scale.min_element(), ray.length);
        let is_passed = move |node: &BvhNode| node.aabb().loosened(margin).intersects_local_ray(&unscaled, length);
        self.mesh.triangles.bvh().leaves(is_passed).map(|index| self.corners(index))
    }

    pub(super) fn contains(&self, point: Vec3) -> bool {
        let is_in_bounds = point.abs().cmple(self.half_size()).all();
        self.is_convex() && is_in_bounds && self.project(point).is_some_and(|(_, is_inside)| is_inside)
    }

    /// The nearest point of its surface, and whether `point` is inside it.
    pub(super) fn project(&self, point: Vec3) -> Option<(Vec3, bool)> {
        let to_node = |node: &BvhNode, _| {
            point.clamp(node.mins().convert() * self.scale, node.maxs().convert() * self.scale).distance(point)
        };
        let to_triangle = |index, _| {
            let nearest = triangle(self.corners(index)).project_local_point(point.convert(), false).point.convert();
            Some((nearest.distance(point), nearest))
        };
        let (index, (distance, nearest)) = self.mesh.triangles.bvh().find_best(f32::MAX, to_node, to_triangle)?;
        // From inside a hull, the nearest point is straight ahead on a face.
        let [a, b, c] = self.corners(index);
        let depth = (b - a).cross(c - a).normalize_or_zero().dot(nearest - point);
        Some((nearest, self.is_convex() && depth > distance * 0.99))
    }

    /// Where a ray in its own frame first touches it.
    pub(super) fn cast(&self, ray: &Ray) -> Option<(f32, Vec3)> {
        if self.contains(ray.origin) {
            return Some((0.0, Vec3::ZERO));
        }
        let unscaled = convert::ray(ray.origin / self.scale, ray.direction / self.scale);
        let margin = (ray.thickness + 1e-4) / self.scale.min_element();
        let to_node = |node: &BvhNode, best| {
            node.aabb().loosened(margin).cast_local_ray(&unscaled, best, true).unwrap_or(f32::MAX)
        };
        let to_triangle = |index, best: f32| {
            let corners = self.corners(index);
            if ray.thickness == 0.0 {
                return cast_at_triangle(corners, ray);
            }
            let ball = SweptCapsule { bottom: ray.origin, axis: Vec3::ZERO, radius: ray.thickness };
            let part = ConvexPart::Triangle(corners);
            let (time, touch) = part.sweep(&ball, part.separation(&ball), ray.direction * best)?;
            Some((time * best, touch.normal))
        };
        Some(self.mesh.triangles.bvh().find_best(ray.length, to_node, to_triangle)?.1)
    }

    pub(super) fn shared(&self) -> Option<SharedShape> {
        let triangles = &self.mesh.triangles;
        if self.is_convex() {
            let corners: Vec<_> = triangles.vertices().iter().map(|&corner| corner * self.scale.convert()).collect();
            contain(|| SharedShape::convex_hull(&corners)).ok()?
        } else if self.scale == Vec3::ONE {
            Some(SharedShape(triangles.clone()))
        } else {
            Some(SharedShape::new(TriMesh::clone(triangles).scaled(self.scale.convert())))
        }
    }
}

/// Where a thin ray meets either side of a triangle, and the normal of that side.
pub fn cast_at_triangle(corners: [Vec3; 3], ray: &Ray) -> Option<(f32, Vec3)> {
    let (distance, normal) = cast_at(&triangle(corners), ray)?;
    Some((distance, if normal.dot(ray.direction) > 0.0 { -normal } else { normal }))
}

impl PartialEq for ScaledMesh {
    fn eq(&self, other: &Self) -> bool {
        (self.mesh.hash, self.is_convex(), self.scale) == (other.mesh.hash, other.is_convex(), other.scale)
    }
}

impl Hash for ScaledMesh {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.mesh.hash, self.is_convex(), self.scale.to_array().map(f32::to_bits)).hash(state);
    }
}

impl fmt::Debug for ScaledMesh {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "ScaledMesh({} triangles, {})", self.mesh.triangles.num_triangles(), self.scale)
    }
}
