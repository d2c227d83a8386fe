//! What a model is, once it has been read.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

use crate::Alpha;

/// One scene of a glTF file. Each `usize` in it is a place in one of these lists.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The shapes that its nodes draw.
    pub primitives: Vec<Primitive>,
    /// What they are drawn with.
    pub materials: Vec<Material>,
    /// What those take their colors from.
    pub textures: Vec<Texture>,
    /// What they take their normals, metalness, roughness and occlusion from. They can be drawn without these.
    pub data_textures: Vec<Texture>,
    /// Image files, not yet decoded.
    pub images: Vec<Arc<[u8]>>,
    /// Its skeletons.
    pub skins: Vec<Skin>,
    /// Its animations.
    pub clips: Vec<Clip>,
}

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In meters.
    pub translation: Vec3,
    /// Of length 1.
    pub rotation: Quat,
    /// Less than 0 along an axis that is mirrored.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// The same as a matrix.
    pub fn affine(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A place in a model's tree.
#[derive(Clone, Debug)]
pub struct Node {
    /// Empty if it has none.
    pub name: String,
    /// What it hangs from.
    pub parent: Option<usize>,
    /// From its own space to its parent's, at rest.
    pub transform: Transform,
    /// What it draws.
    pub primitives: std::ops::Range<usize>,
    /// Each copy that is drawn of them, in its own space. Most nodes have one.
    pub instances: Vec<Transform>,
    /// Moves those of them that have [`Skinning`].
    pub skin: Option<usize>,
    /// The weight at rest of each morph target, of which each of its primitives has this many or none.
    pub morph_weights: Vec<f32>,
}

/// What a primitive's indices make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// One each.
    Points,
    /// Two each.
    Lines,
    /// Three each, counterclockwise from outside.
    Triangles,
}

impl Topology {
    /// How many indices make one.
    pub fn corners(self) -> usize {
        self as usize + 1
    }
}

/// A shape of one material. Each list of vertices is as long as `positions`, or empty if the shape lacks it.
#[derive(Clone, Debug)]
pub struct Primitive {
    /// How to take `indices`.
    pub topology: Topology,
    /// Never empty.
    pub indices: Vec<u32>,
    /// In its node's space.
    pub positions: Vec<Vec3>,
    /// Of length 1, and never empty.
    pub normals: Vec<Vec3>,
    /// In linear light, with opacity.
    pub colors: Vec<Vec4>,
    /// The first two UV maps that its material's textures name.
    pub uvs: [Vec<Vec2>; 2],
    /// How it follows its node's skin.
    pub skinning: Option<Skinning>,
    /// The shapes that it can blend toward.
    pub morph_targets: Vec<MorphTarget>,
    /// What it is drawn with.
    pub material: usize,
}

/// How a primitive's vertices follow joints.
#[derive(Clone, Debug)]
pub struct Skinning {
    /// The joints of the skin that it uses, of which there are 1 to 256.
    pub joints: Vec<usize>,
    /// For each vertex, four places in `joints`.
    pub indices: Vec<[u16; 4]>,
    /// For each vertex, how much it follows each of them. They add up to 1.
    pub weights: Vec<Vec4>,
}

/// What is added to each vertex at a weight of 1. Both lists are whole.
#[derive(Clone, Debug)]
pub struct MorphTarget {
    /// To its position.
    pub positions: Vec<Vec3>,
    /// To its normal.
    pub normals: Vec<Vec3>,
}

/// A skeleton.
#[derive(Clone, Debug)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(usize, Mat4)>,
}

/// A surface. Its colors are in linear light.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Empty if it has none.
    pub name: String,
    /// With opacity.
    pub color: Vec4,
    /// Multiplies `color`.
    pub color_map: Option<TextureMap>,
    /// The light that it gives off.
    pub emissive: Vec3,
    /// Multiplies `emissive`.
    pub emissive_map: Option<TextureMap>,
    /// From 0, glossy, to 1.
    pub roughness: f32,
    /// From 0 to 1, which is bare metal.
    pub metallic: f32,
    /// Its green multiplies `roughness`, and its blue `metallic`. This and the next two maps are of `data_textures`.
    pub metallic_roughness_map: Option<TextureMap>,
    /// In tangent space, with green up.
    pub normal_map: Option<TextureMap>,
    /// Multiplies the slopes of `normal_map`.
    pub normal_scale: f32,
    /// Its red is how much ambient light gets there.
    pub occlusion_map: Option<TextureMap>,
    /// How far `occlusion_map` counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// What its opacity does.
    pub alpha_mode: AlphaMode,
    /// Whether it is seen from behind too.
    pub is_double_sided: bool,
    /// Whether it shows its color whatever the light.
    pub is_unlit: bool,
}

/// A texture, and how it is laid on a primitive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureMap {
    /// Which one.
    pub texture: usize,
    /// Which of the primitive's `uvs` it goes by.
    pub uv_set: usize,
    /// Takes those to the texture's own.
    pub transform: Affine2,
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// What is less opaque than this is a hole.
    Mask(f32),
    /// It shows what is behind.
    Blend,
}

/// An image, and how it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its file.
    pub image: usize,
    /// Whether the material uses its opacity.
    pub alpha: Alpha,
    /// Across, and down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels show as squares from close by.
    pub is_pixelated: bool,
    /// Whether smaller copies are used from afar, as they are unless its sampler says not.
    pub has_mipmaps: bool,
}

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The same again.
    Repeat,
    /// The same, reflected each time.
    Mirror,
    /// The color of the edge.
    Clamp,
}

/// An animation.
#[derive(Clone, Debug)]
pub struct Clip {
    /// Empty if it has none.
    pub name: String,
    /// Never empty.
    pub channels: Vec<Channel>,
}

/// One property of one node, over time.
#[derive(Clone, Debug)]
pub struct Channel {
    /// What it moves.
    pub node: usize,
    /// What it sets.
    pub property: Property,
    /// Never `CubicSpline` with only one key.
    pub interpolation: Interpolation,
    /// Each key's second. They rise, and there is at least one.
    pub times: Vec<f32>,
    /// Each key's numbers, in a row. A cubic spline has three times as many: a tangent, the value, and a tangent.
    pub values: Vec<f32>,
}

/// What a channel sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion.
    Rotation,
    /// Three numbers.
    Scale,
    /// A number for each of the node's morph weights.
    MorphWeights,
}

/// How a channel goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Interpolation {
    /// At once.
    Step,
    /// Evenly.
    #[default]
    Linear,
    /// Along a curve.
    CubicSpline,
}
