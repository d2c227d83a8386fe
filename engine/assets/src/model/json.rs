//! The parts of glTF's JSON that are used, under its own names. Nothing here has been checked.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3, Vec4};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::Interpolation;

/// An index, a count or a code, which glTF allows to be written as `3.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "serde_json::Number")]
pub struct Int(pub usize);

impl TryFrom<serde_json::Number> for Int {
    type Error = &'static str;

    fn try_from(number: serde_json::Number) -> Result<Self, Self::Error> {
        let number = number.as_f64().unwrap_or(f64::NAN);
        let whole = number as u32;
        if f64::from(whole) == number { Ok(Self(whole as usize)) } else { Err("expected a whole number, 0 or more") }
    }
}

pub type Attributes = BTreeMap<String, Int>;

/// glTF has no null, but some exporters write it for each field that they have no value for.
fn or_default<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(field: D) -> Result<T, D::Error> {
    Option::deserialize(field).map(Option::unwrap_or_default)
}

/// What a model can be drawn without. If it is malformed, it is left out.
pub struct Lenient<T>(pub Option<T>);

impl<T> Default for Lenient<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'a, T: DeserializeOwned> Deserialize<'a> for Lenient<T> {
    fn deserialize<D: Deserializer<'a>>(field: D) -> Result<Self, D::Error> {
        serde_json::Value::deserialize(field).map(|value| Self(T::deserialize(value).ok()))
    }
}

/// Declares objects whose fields are in camel case, and may each be left out or null.
macro_rules! objects {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name {
            $($(#[$attribute])* #[serde(deserialize_with = "or_default")] pub $field: $type),*
        }
    )*};
}

objects! {
    Root {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<Int>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        animations: Vec<Animation>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
    }
    // What is read of a file that is no `Root`, to learn whether it is of another version.
    Header { asset: Asset }
    Asset { version: serde_json::Value }

    Scene { nodes: Vec<Int> }
    Node {
        name: Option<String>,
        children: Vec<Int>,
        matrix: Option<Box<Mat4>>,
        translation: Vec3,
        rotation: Option<Vec4>,
        scale: Option<Vec3>,
        mesh: Option<Int>,
        skin: Option<Int>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions {
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")] visibility: Visibility,
    }
    Instancing { attributes: Attributes }
    Visibility { visible: Option<bool> }
    Skin { joints: Vec<Int>, inverse_bind_matrices: Option<Int> }

    Mesh { primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<Int>,
        material: Option<Int>,
        mode: Option<Int>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: Int, attributes: Attributes }

    Animation { name: Option<String>, channels: Vec<Channel>, samplers: Vec<Keys> }
    Channel { sampler: Int, target: Target }
    Target { node: Option<Int>, path: String }
    Keys { input: Int, output: Int, interpolation: Interpolation }

    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: Vec3,
        emissive_texture: Option<Box<TextureUse>>,
        normal_texture: Lenient<Box<TextureUse>>,
        occlusion_texture: Lenient<Box<TextureUse>>,
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<Vec4>,
        base_color_texture: Option<Box<TextureUse>>,
        metallic_factor: Lenient<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Lenient<Box<TextureUse>>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular_glossiness: Option<Box<SpecularGlossiness>>,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive_strength: EmissiveStrength,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<Unlit>,
    }
    SpecularGlossiness {
        diffuse_factor: Option<Vec4>,
        diffuse_texture: Option<Box<TextureUse>>,
        glossiness_factor: Option<f32>,
    }
    EmissiveStrength { emissive_strength: Option<f32> }
    Transmission { transmission_factor: f32, transmission_texture: Option<Box<TextureUse>> }
    Unlit {}
    // Only a normal map has a `scale`, and only an occlusion map a `strength`.
    TextureUse { index: Int, tex_coord: Int, scale: Lenient<f32>, strength: Lenient<f32>, extensions: TextureUseExtensions }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: Vec2, rotation: f32, scale: Option<Vec2>, tex_coord: Option<Int> }

    Texture { source: Option<Int>, sampler: Option<Int>, extensions: TextureExtensions }
    TextureExtensions {
        #[serde(rename = "EXT_texture_webp")] webp: OtherSource,
        #[serde(rename = "KHR_texture_basisu")] ktx: OtherSource,
        #[serde(rename = "EXT_texture_avif")] avif: OtherSource,
        #[serde(rename = "MSFT_texture_dds")] dds: OtherSource,
    }
    OtherSource { source: Option<Int> }
    Sampler { mag_filter: Int, min_filter: Int, wrap_s: Int, wrap_t: Int }
    Image { uri: Option<String>, buffer_view: Option<Int> }

    Accessor {
        buffer_view: Option<Int>,
        byte_offset: Int,
        component_type: Int,
        normalized: bool,
        count: Int,
        r#type: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse { count: Int, indices: SparseList, values: SparseList }
    SparseList { buffer_view: Int, byte_offset: Int, component_type: Int }
    BufferView {
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        extensions: MeshoptExtensions,
    }
    Buffer { uri: Option<String>, byte_length: Int, extensions: MeshoptExtensions }
    MeshoptExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Box<Meshopt>>,
    }
    // A buffer has only `fallback`, and a view has the rest.
    Meshopt {
        fallback: bool,
        buffer: Int,
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        count: Int,
        mode: String,
        filter: Option<String>,
    }
}

impl Buffer {
    /// Whether it is only for readers that lack meshopt.
    pub fn is_fallback(&self) -> bool {
        self.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback)
    }
}
