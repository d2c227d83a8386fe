//! What collisions need of a model.

use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};

use super::mesh::Mesh;
use super::{ColliderShape, ScaledMesh};

/// A model's triangles, and where its named nodes are.
pub struct CollisionModel {
    triangles: Vec<[Vec3; 3]>,
    /// In the model's frame, in order of name.
    pub nodes: Vec<(String, Affine3A)>,
    /// Each is made when it is first asked for.
    mesh: OnceLock<Option<Arc<Mesh>>>,
    hull: OnceLock<Option<Arc<Mesh>>>,
}

impl CollisionModel {
    /// The most that a collider may have. One more is kept, to show that there are too many.
    pub const MAX_TRIANGLES: usize = 1_000_000;

    /// Triangles that have no area, or are not finite, are left out.
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>, mut nodes: Vec<(String, Affine3A)>) -> Self {
        nodes.sort_by(|one, other| one.0.cmp(&other.0));
        let triangles = triangles.filter(|&[a, b, c]| (b - a).cross(c - a).try_normalize().is_some());
        let triangles = triangles.take(Self::MAX_TRIANGLES + 1).collect();
        Self { triangles, nodes, mesh: OnceLock::new(), hull: OnceLock::new() }
    }

    /// How many triangles it has.
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// How far from its origin it reaches, along any axis.
    pub fn extent(&self) -> f32 {
        self.triangles.iter().flatten().map(|corner| corner.abs().max_element()).fold(0.0, f32::max)
    }

    /// Its triangles or their convex hull at a scale, and the center of that.
    pub(crate) fn shape(&self, is_convex: bool, scale: Vec3) -> (ColliderShape, Vec3) {
        let mesh = match is_convex {
            true => self.hull.get_or_init(|| Mesh::hull(&self.triangles).map(Arc::new)),
            false => self.mesh.get_or_init(|| Mesh::open(&self.triangles).map(Arc::new)),
        };
        let scaled = |mesh: Arc<Mesh>| (mesh.center * scale, ScaledMesh::new(mesh, scale));
        mesh.clone().map(scaled).map(|(center, mesh)| (ColliderShape::Mesh(mesh), center)).unwrap_or_default()
    }
}
