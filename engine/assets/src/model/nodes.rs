//! Chooses a model's scene, and reads its tree of nodes and their skins.

use glam::{Mat4, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::accessors::{Source, each};
use super::json::{self, Int, Root};
use super::meshes::{Mesh, Meshes};
use super::{Model, Node, Result, Skin, Transform, damaged, get, place_of, require, too_large};

/// Bevy walks trees by recursion.
const MAX_DEPTH: usize = 256;
/// Each node becomes an entity of everything that wears the model.
pub const MAX_NODES: usize = 100_000;

/// For each node of the file, its place among the model's if it has one.
pub type Places = Vec<Option<usize>>;

/// Fills in a model's nodes and all that they draw.
pub fn read(source: &Source, model: &mut Model) -> Result<Places> {
    let root = source.root;
    let parents = parents(root)?;
    let mut reader =
        Reader { source, model, places: vec![None; root.nodes.len()], meshes: Meshes::default(), skins: Vec::new() };
    let chosen = root.scene.map(|index| get(&root.scenes, index, "scene")).transpose()?;
    match chosen.into_iter().chain(&root.scenes).find(|scene| !scene.nodes.is_empty()) {
        Some(scene) => scene.nodes.iter().try_for_each(|&node| reader.add_tree(node, None, true))?,
        // A file of only meshes shows each where it was modeled.
        None if root.nodes.is_empty() => (0..root.meshes.len()).try_for_each(|mesh| {
            reader.add(&json::Node { mesh: Some(Int(mesh)), ..Default::default() }, None, true).map(drop)
        })?,
        None => {
            let mut roots = (0..parents.len()).filter(|&node| parents[node].is_none());
            roots.try_for_each(|node| reader.add_tree(Int(node), None, true))?
        }
    }
    reader.add_skins(&parents)?;
    Ok(reader.places)
}

/// Each node's parent, once the nodes are known to form trees.
fn parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            get(&root.nodes, child, "node")?;
            require(parents[child.0].replace(parent).is_none(), || format!("node {} has two parents", child.0))?;
        }
    }
    let is_shallow = |node| ancestors(&parents, node).nth(MAX_DEPTH).is_none();
    require((0..parents.len()).all(is_shallow), || format!("its nodes form a cycle, or are over {MAX_DEPTH} deep"))?;
    Ok(parents)
}

/// A node, and each one above it.
fn ancestors(parents: &[Option<usize>], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| parents[node])
}

struct Reader<'a> {
    source: &'a Source<'a>,
    model: &'a mut Model,
    places: Places,
    meshes: Meshes,
    /// The model's nodes that have a skin, and the file's number for it.
    skins: Vec<(usize, Int)>,
}

impl Reader<'_> {
    fn add_tree(&mut self, index: Int, parent: Option<usize>, is_drawn: bool) -> Result<()> {
        let node = get(&self.source.root.nodes, index, "node")?;
        if self.places[index.0].is_some() {
            return Ok(());
        }
        let is_drawn = is_drawn && node.extensions.visibility.visible != Some(false);
        let place = self.add(node, parent, is_drawn)?;
        self.places[index.0] = Some(place);
        node.children.iter().try_for_each(|&child| self.add_tree(child, Some(place), is_drawn))
    }

    fn add(&mut self, node: &json::Node, parent: Option<usize>, is_drawn: bool) -> Result<usize> {
        let place = self.model.nodes.len();
        if place == MAX_NODES {
            return Err(too_large(format!("has over {MAX_NODES} nodes")));
        }
        let (mut mesh, mut morph_weights, mut instances) = (Mesh::default(), Vec::new(), Vec::new());
        if is_drawn && let Some(index) = node.mesh {
            mesh = self.meshes.add(self.source, self.model, index, node.skin.is_some())?;
            let weights = node.weights.as_ref().unwrap_or(&self.source.root.meshes[index.0].weights);
            let weight = |target| weights.get(target).copied().filter(|it: &f32| it.is_finite()).unwrap_or(0.0);
            morph_weights = (0..mesh.morph_targets).map(weight).collect();
            instances = self.instances(node)?;
            self.skins.extend(node.skin.map(|skin| (place, skin)));
        }
        let (scale, rotation, translation) = match &node.matrix {
            Some(matrix) => matrix.to_scale_rotation_translation(),
            None => {
                (node.scale.unwrap_or(Vec3::ONE), Quat::from_vec4(node.rotation.unwrap_or(Vec4::W)), node.translation)
            }
        };
        self.model.nodes.push(Node {
            name: node.name.clone().unwrap_or_default(),
            parent,
            transform: Transform { translation, rotation: unit_rotation(rotation.into()), scale },
            primitives: mesh.primitives,
            instances,
            skin: None,
            morph_weights,
        });
        Ok(place)
    }

    fn instances(&self, node: &json::Node) -> Result<Vec<Transform>> {
        let Some(instancing) = &node.extensions.instancing else { return Ok(vec![Transform::IDENTITY]) };
        let numbers = |name, width| match instancing.attributes.get(name) {
            Some(&index) => self.source.finite_floats(index, width, "instances"),
            None => Ok(Vec::new()),
        };
        let translations = each(&numbers("TRANSLATION", 3)?, Vec3::from_array);
        let rotations = each(&numbers("ROTATION", 4)?, |it| unit_rotation(Vec4::from_array(it)));
        let scales = each(&numbers("SCALE", 3)?, Vec3::from_array);
        let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
        self.source.budget.spend(count, size_of::<Transform>())?;
        let instance = |index| Transform {
            translation: translations.get(index).copied().unwrap_or(Vec3::ZERO),
            rotation: rotations.get(index).copied().unwrap_or(Quat::IDENTITY),
            scale: scales.get(index).copied().unwrap_or(Vec3::ONE),
        };
        Ok((0..count).map(instance).collect())
    }

    fn add_skins(&mut self, parents: &[Option<usize>]) -> Result<()> {
        let (mut places, mut skins) = (FxHashMap::default(), Vec::new());
        for (node, index) in std::mem::take(&mut self.skins) {
            let place = place_of(&mut places, &mut skins, index, || self.skin(index, parents))?;
            self.model.nodes[node].skin = Some(place);
        }
        self.model.skins = skins;
        Ok(())
    }

    fn skin(&mut self, index: Int, parents: &[Option<usize>]) -> Result<Skin> {
        let skin = get(&self.source.root.skins, index, "skin")?;
        self.source.budget.spend(skin.joints.len(), size_of::<(usize, Mat4)>())?;
        let matrices = match skin.inverse_bind_matrices {
            Some(it) => each(&self.source.finite_floats(it, 16, "bind matrices")?, |it| Mat4::from_cols_array(&it)),
            None => vec![Mat4::IDENTITY; skin.joints.len()],
        };
        require(matrices.len() >= skin.joints.len(), || format!("skin {} has fewer matrices than joints", index.0))?;
        let mut joints = Vec::new();
        for (&joint, matrix) in skin.joints.iter().zip(matrices) {
            // Some exporters leave the skeleton out of the scene.
            if get(&self.places, joint, "node")?.is_none() {
                self.add_tree(Int(ancestors(parents, joint.0).last().unwrap_or(joint.0)), None, false)?;
            }
            let node = self.places[joint.0].ok_or_else(|| damaged("a skin has a joint outside its scene"))?;
            joints.push((node, matrix));
        }
        Ok(Skin { joints })
    }
}

/// Quantized rotations are not quite of length 1, and a matrix that scales to nothing has none.
pub fn unit_rotation(rotation: Vec4) -> Quat {
    Quat::from_vec4(rotation.normalize_or(Vec4::W))
}
