//! Where everything in a model is while no clip plays.

use glam::{Affine3A, Mat4, Vec3};

use super::nodes::MAX_NODES;
use super::{Budget, Model, Result, Transform, require, too_large};

/// The most that a model may draw, counting each copy of a mesh.
const MAX_TRIANGLES: usize = 50_000_000;

/// One copy of a primitive that a model draws.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The node that draws it.
    pub node: usize,
    /// What it draws.
    pub primitive: usize,
    /// Where it is in the node.
    pub instance: Transform,
    /// From the primitive's space to the model's, for each joint that it uses, or else for all of it.
    matrices: Vec<Affine3A>,
}

impl Placement {
    /// Whether it is reflected, so that its triangles run clockwise.
    pub fn is_mirrored(&self) -> bool {
        self.matrices[0].matrix3.determinant() < 0.0
    }
}

impl Model {
    /// From each node's space to the model's.
    pub fn node_transforms(&self) -> Vec<Affine3A> {
        let mut all: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            all.push(node.parent.map_or(Affine3A::IDENTITY, |parent| all[parent]) * node.transform.affine());
        }
        all
    }

    /// All that it draws.
    pub fn placements(&self) -> Vec<Placement> {
        let (transforms, mut all) = (self.node_transforms(), Vec::new());
        for (index, node) in self.nodes.iter().enumerate() {
            for primitive in node.primitives.clone() {
                for &instance in &node.instances {
                    let joint = |&(joint, bind): &(usize, Mat4)| transforms[joint] * Affine3A::from_mat4(bind);
                    let matrices = match (node.skin, &self.primitives[primitive].skinning) {
                        (Some(skin), Some(it)) => {
                            it.joints.iter().map(|&at| joint(&self.skins[skin].joints[at])).collect()
                        }
                        _ => vec![transforms[index] * instance.affine()],
                    };
                    all.push(Placement { node: index, primitive, instance, matrices });
                }
            }
        }
        all
    }

    /// Where a vertex of `placement` is in the model, morphed and skinned.
    pub fn position(&self, placement: &Placement, vertex: u32) -> Vec3 {
        let (primitive, vertex) = (&self.primitives[placement.primitive], vertex as usize);
        let morphs = primitive.morph_targets.iter().zip(&self.nodes[placement.node].morph_weights);
        let position =
            primitive.positions[vertex] + morphs.map(|(it, weight)| it.positions[vertex] * weight).sum::<Vec3>();
        let moved = |matrix: usize| placement.matrices[matrix].transform_point3(position);
        match &primitive.skinning {
            Some(it) => (0..4).map(|at| moved(it.indices[vertex][at].into()) * it.weights[vertex][at]).sum(),
            None => moved(0),
        }
    }

    /// The least and the greatest corner of the box round all that it draws, unless that is nothing.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let placements = self.placements();
        let corners = placements.iter().flat_map(|placement| {
            self.primitives[placement.primitive].indices.iter().map(move |&vertex| self.position(placement, vertex))
        });
        corners.map(|corner| [corner; 2]).reduce(|[least, most], [corner, _]| [least.min(corner), most.max(corner)])
    }
}

/// A few bytes can name a large mesh many times, so what a model draws has limits of its own.
pub(super) fn check(model: &Model, budget: &Budget) -> Result<()> {
    let (mut copies, mut corners) = (0, 0);
    for node in &model.nodes {
        for primitive in &model.primitives[node.primitives.clone()] {
            copies += node.instances.len();
            corners += node.instances.len() * primitive.indices.len();
            if copies > MAX_NODES {
                return Err(too_large(format!("draws over {MAX_NODES} meshes")));
            }
            if corners > 3 * MAX_TRIANGLES {
                return Err(too_large(format!("draws over {MAX_TRIANGLES} triangles")));
            }
            if let (Some(skin), Some(skinning)) = (node.skin, &primitive.skinning) {
                let is_bound = skinning.joints.iter().all(|&joint| joint < model.skins[skin].joints.len());
                require(is_bound, || "a mesh uses a joint that its skin lacks".into())?;
                budget.spend(node.instances.len() * skinning.joints.len(), size_of::<Mat4>())?;
            }
        }
    }
    require(model.node_transforms().iter().all(Affine3A::is_finite), || "a node is at infinity".into())
}
