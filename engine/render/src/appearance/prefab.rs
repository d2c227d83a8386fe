//! Makes Bevy's meshes, textures and clips of a model, in the background.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::skinning::SkinnedMeshInverseBindposes;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use image::RgbaImage;
use starloom_assets::model::{self, MorphTarget, Placement, Primitive, Texture, Topology, Wrap};
use starloom_assets::{Alpha, AssetError};
use starloom_kinds::Id;

use super::clips::Clips;
use crate::assets::{PackAssets, Usage};
use crate::textures;

/// A model that is ready to be spawned.
#[derive(Asset, TypePath)]
pub struct Prefab {
    pub nodes: Vec<model::Node>,
    /// From each node's space to the model's, at rest.
    pub at_rest: Vec<bevy::math::Affine3A>,
    pub submeshes: Vec<Submesh>,
    pub materials: Vec<model::Material>,
    pub textures: Vec<Handle<Image>>,
    pub data_textures: Vec<Option<Handle<Image>>>,
    pub clips: Option<(Clips, AnimationGraphHandle)>,
}

/// One mesh that a node draws.
pub struct Submesh {
    pub node: usize,
    pub transform: Transform,
    pub mesh: Handle<Mesh>,
    pub material: usize,
    pub is_mirrored: bool,
    pub is_morphed: bool,
    /// The nodes that move its vertices, and their matrices.
    pub skin: Option<(Vec<usize>, Handle<SkinnedMeshInverseBindposes>)>,
}

pub fn load(assets: &PackAssets, file: Id) -> Option<Handle<Prefab>> {
    assets.load(file, Usage::Model, move |catalog, server| Prefab::new(catalog.model(&file)?, server))
}

impl Prefab {
    fn new(model: model::Model, server: &AssetServer) -> Result<Self, AssetError> {
        let textures = model.textures.iter().zip(model.decode_textures(None)?);
        let textures = textures.map(|(it, pixels)| server.add(texture(it, pixels))).collect();
        let data_textures = model.data_textures.iter().zip(model.decode_data_textures());
        let data_textures = data_textures.map(|(it, pixels)| Some(server.add(texture(it, pixels?)))).collect();
        let meshes: Vec<_> = model.primitives.iter().map(|primitive| server.add(mesh(primitive))).collect();
        let submesh = |placement: &Placement| {
            let primitive = &model.primitives[placement.primitive];
            let skin = model.nodes[placement.node].skin.zip(primitive.skinning.as_ref()).map(|(skin, skinning)| {
                let (nodes, matrices): (_, Vec<_>) =
                    skinning.joints.iter().map(|&at| model.skins[skin].joints[at]).unzip();
                (nodes, server.add(SkinnedMeshInverseBindposes::from(matrices)))
            });
            Submesh {
                node: placement.node,
                transform: transform(placement.instance),
                mesh: meshes[placement.primitive].clone(),
                material: primitive.material,
                is_mirrored: placement.is_mirrored(),
                is_morphed: !primitive.morph_targets.is_empty(),
                skin,
            }
        };
        Ok(Self {
            submeshes: model.placements().iter().map(submesh).collect(),
            at_rest: model.node_transforms(),
            clips: Clips::build(&model.clips, server),
            nodes: model.nodes,
            materials: model.materials,
            textures,
            data_textures,
        })
    }
}

pub fn transform(model::Transform { translation, rotation, scale }: model::Transform) -> Transform {
    Transform { translation, rotation, scale }
}

fn texture(texture: &Texture, pixels: RgbaImage) -> Image {
    let mut image =
        if texture.has_mipmaps { textures::mipmapped(pixels, texture.alpha) } else { textures::texture(pixels) };
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
    });
    let mag_filter = if texture.is_pixelated { ImageFilterMode::Nearest } else { ImageFilterMode::Linear };
    let sampler =
        ImageSamplerDescriptor { address_mode_u, address_mode_v, mag_filter, ..ImageSamplerDescriptor::linear() };
    image.sampler = ImageSampler::Descriptor(sampler);
    if texture.alpha != Alpha::Data {
        image.texture_descriptor.format = TextureFormat::Rgba8UnormSrgb;
    }
    image
}

fn mesh(primitive: &Primitive) -> Mesh {
    let topology = match primitive.topology {
        Topology::Points => PrimitiveTopology::PointList,
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::Triangles => PrimitiveTopology::TriangleList,
    };
    let mut mesh = Mesh::new(topology, RenderAssetUsages::RENDER_WORLD);
    mesh.insert_indices(Indices::U32(primitive.indices.clone()));
    let attributes: [(_, VertexAttributeValues); _] = [
        (Mesh::ATTRIBUTE_POSITION, primitive.positions.clone().into()),
        (Mesh::ATTRIBUTE_NORMAL, primitive.normals.clone().into()),
        (Mesh::ATTRIBUTE_COLOR, primitive.colors.clone().into()),
        (Mesh::ATTRIBUTE_UV_0, primitive.uvs[0].clone().into()),
        (Mesh::ATTRIBUTE_UV_1, primitive.uvs[1].clone().into()),
    ];
    for (attribute, values) in attributes.into_iter().filter(|(_, values)| !values.is_empty()) {
        mesh.insert_attribute(attribute, values);
    }
    if let Some(skinning) = &primitive.skinning {
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(skinning.indices.clone()));
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, skinning.weights.clone());
        mesh.generate_skinned_mesh_bounds().expect("it has positions, joints and weights");
    }
    if !primitive.morph_targets.is_empty() {
        let offsets =
            primitive.morph_targets.iter().flat_map(|MorphTarget { positions, normals }| positions.iter().zip(normals));
        mesh.set_morph_targets(
            offsets.map(|(&position, &normal)| MorphAttributes::new(position, normal, Vec3::ZERO)).collect(),
        );
    }
    mesh
}
