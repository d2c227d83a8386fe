//! The four materials: lit surfaces, atmospheres, shields and sprites.
//!
//! Bevy's `StandardMaterial` is several times too slow on a software renderer, and knows nothing of a planet's night.

use bevy::asset::{embedded_asset, embedded_path, load_internal_asset, uuid_handle};
use bevy::mesh::MeshVertexBufferLayoutRef;
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey, MeshPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, FrontFace, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError, TextureFormat,
};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::{ShaderRef, load_shader_library};
use bevy_egui::render::EGUI_SHADER_HANDLE;

use super::lighting::{Lighting, PlanetParams};

type Specialized = Result<(), SpecializedMeshPipelineError>;

/// Takes the place of `pixel_lit.wgsl` at low quality.
const VERTEX_LIT: Handle<Shader> = uuid_handle!("6f0c1d4e-52b7-4a0e-9a53-0d8e7c41b2a9");

/// Has what is transparent drawn after the air of every planet nearby, and still in order of its own depth.
const OVER_AIR: f32 = 1e5;

pub fn plugin(app: &mut App) {
    load_internal_asset!(app, VERTEX_LIT, "shaders/vertex_lit.wgsl", Shader::from_wgsl);
    load_internal_asset!(app, EGUI_SHADER_HANDLE, "shaders/interface.wgsl", Shader::from_wgsl);
    load_shader_library!(app, "shaders/light.wgsl");
    load_shader_library!(app, "shaders/environment.wgsl");
    load_shader_library!(app, "shaders/pbr.wgsl");
    embedded_asset!(app, "shaders/pixel_lit.wgsl");
    embedded_asset!(app, "shaders/atmosphere.wgsl");
    embedded_asset!(app, "shaders/shield.wgsl");
    embedded_asset!(app, "shaders/sprite.wgsl");
    app.add_plugins((
        MaterialPlugin::<LitMaterial>::default(),
        MaterialPlugin::<AtmosphereMaterial>::default(),
        MaterialPlugin::<ShieldMaterial>::default(),
        MaterialPlugin::<SpriteMaterial>::default(),
    ));
}

fn shader(path: std::path::PathBuf) -> ShaderRef {
    bevy::asset::AssetPath::from_path_buf(path).with_source("embedded").into()
}

/// Low quality is the only one with one sample a pixel, so a pipeline's key tells whether it is for that.
fn is_low_quality(key: MeshPipelineKey) -> bool {
    key.msaa_samples() == 1
}

/// Turns on the shader's blocks that are marked with `names`, and those of the quality.
fn define(descriptor: &mut RenderPipelineDescriptor, key: MeshPipelineKey, names: &[&str]) {
    let mut targets = descriptor.fragment.iter().flat_map(|fragment| &fragment.targets).flatten();
    let quality: &[_] = if is_low_quality(key) {
        &[]
    } else if targets.any(|target| target.format == TextureFormat::Rgba16Float) {
        &["MEDIUM_QUALITY", "HIGH_QUALITY"]
    } else {
        &["MEDIUM_QUALITY"]
    };
    for &name in names.iter().chain(quality) {
        descriptor.vertex.shader_defs.push(name.into());
        descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader_defs.push(name.into()));
    }
}

/// What a [`LitMaterial`] covers. Each is a pipeline of its own, which pays for nothing that the others need.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderVariant {
    /// A planet's land and undergrowth.
    Ground,
    /// A planet's trees, rocks and clouds, which dissolve near the camera.
    Scenery,
    /// A planet's land, colored by a map in longitude and latitude.
    Map,
    Water,
    Rings,
    /// An entity made of parts.
    Parts,
    /// Those of its parts that can be seen through.
    Glass,
    /// An entity's glTF model.
    Model {
        is_two_sided: bool,
        /// Whether it is reflected, so that its triangles run clockwise.
        is_mirrored: bool,
    },
}

/// Anything that the sun lights.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(ShaderVariant)]
pub struct LitMaterial {
    #[storage(0, read_only)]
    environment: Handle<ShaderBuffer>,
    #[uniform(1)]
    pub params: MaterialParams,
    #[texture(2)]
    #[sampler(3)]
    pub texture: Option<Handle<Image>>,
    #[texture(4)]
    #[sampler(5)]
    pub glow_texture: Option<Handle<Image>>,
    #[texture(6)]
    #[sampler(7)]
    pub normal_texture: Option<Handle<Image>>,
    #[texture(8)]
    #[sampler(9)]
    pub metallic_roughness_texture: Option<Handle<Image>>,
    #[texture(10)]
    #[sampler(11)]
    pub occlusion_texture: Option<Handle<Image>>,
    pub alpha_mode: AlphaMode,
    variant: ShaderVariant,
}

/// A [`LitMaterial`]'s numbers. Only a model uses any but the first two.
#[derive(ShaderType, Clone, Default)]
pub struct MaterialParams {
    /// The planet that it is a part of, whose center is its mesh's origin. Entities go by the one nearest to the
    /// camera.
    pub globe: PlanetParams,
    /// Multiplies an entity's colors and its opacity.
    pub tint: Vec4,
    pub color: Vec4,
    pub glow: Vec3,
    /// 1 if it takes the team's color.
    pub team: f32,
    /// 0 if it is shown as it is, unlit.
    pub lit: f32,
    pub roughness: f32,
    pub metallic: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// What is less opaque than this is not drawn.
    pub cutoff: f32,
    /// For each texture, in their order above.
    pub uv_transforms: [UvTransform; 5],
}

/// Takes a mesh's two pairs of UVs, as one vector, to a texture's own.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct UvTransform {
    pub u: Vec4,
    pub v: Vec4,
    pub offset: Vec2,
}

impl LitMaterial {
    pub fn new(variant: ShaderVariant, lighting: &Lighting) -> Self {
        let alpha_mode = match variant {
            ShaderVariant::Rings => AlphaMode::Blend,
            ShaderVariant::Glass => AlphaMode::Premultiplied,
            _ => AlphaMode::Opaque,
        };
        let environment = lighting.buffer.clone();
        Self {
            environment,
            params: MaterialParams { tint: Vec4::ONE, ..default() },
            texture: None,
            glow_texture: None,
            normal_texture: None,
            metallic_roughness_texture: None,
            occlusion_texture: None,
            alpha_mode,
            variant,
        }
    }
}

impl From<&LitMaterial> for ShaderVariant {
    fn from(material: &LitMaterial) -> Self {
        material.variant
    }
}

impl Material for LitMaterial {
    fn fragment_shader() -> ShaderRef {
        shader(embedded_path!("shaders/pixel_lit.wgsl"))
    }

    fn prepass_fragment_shader() -> ShaderRef {
        shader(embedded_path!("shaders/pixel_lit.wgsl"))
    }

    fn alpha_mode(&self) -> AlphaMode {
        self.alpha_mode
    }

    /// Rings share their center with their planet's air, and are drawn over it. So is glass.
    fn depth_bias(&self) -> f32 {
        match self.variant {
            ShaderVariant::Rings => 1.0,
            ShaderVariant::Glass => OVER_AIR,
            _ if self.alpha_mode == AlphaMode::Blend => OVER_AIR,
            _ => 0.0,
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Specialized {
        let names: &[_] = match key.bind_group_data {
            ShaderVariant::Ground => &["VERTEX_COLORED"],
            ShaderVariant::Scenery => &["VERTEX_COLORED", "DISSOLVES"],
            ShaderVariant::Map => &["MAP"],
            ShaderVariant::Water => &["WATER"],
            ShaderVariant::Rings => &["RINGS", "CLEAR"],
            ShaderVariant::Parts => &["ENTITY", "VERTEX_COLORED"],
            ShaderVariant::Glass => &["ENTITY", "GLASS", "CLEAR"],
            ShaderVariant::Model { .. } => &["ENTITY", "MODEL"],
        };
        define(descriptor, key.mesh_key, names);
        if key.mesh_key.intersection(MeshPipelineKey::BLEND_RESERVED_BITS) == MeshPipelineKey::BLEND_ALPHA {
            define(descriptor, key.mesh_key, &["BLENDED"]);
        }
        let is_faceted = !matches!(key.bind_group_data, ShaderVariant::Model { .. });
        let is_shadow = descriptor.vertex.shader_defs.contains(&"PREPASS_PIPELINE".into());
        if is_faceted && !is_shadow && is_low_quality(key.mesh_key) {
            descriptor.vertex.shader = VERTEX_LIT;
            descriptor.fragment.iter_mut().for_each(|fragment| fragment.shader = VERTEX_LIT);
        }
        if matches!(key.bind_group_data, ShaderVariant::Rings | ShaderVariant::Model { is_two_sided: true, .. }) {
            descriptor.primitive.cull_mode = None;
        }
        if matches!(key.bind_group_data, ShaderVariant::Model { is_mirrored: true, .. }) {
            descriptor.primitive.front_face = FrontFace::Cw;
        }
        Ok(())
    }
}

/// An atmosphere: a rim from without, and the sky from within.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct AtmosphereMaterial {
    #[storage(0, read_only)]
    pub environment: Handle<ShaderBuffer>,
    #[uniform(1)]
    pub globe: PlanetParams,
}

impl Material for AtmosphereMaterial {
    fn vertex_shader() -> ShaderRef {
        shader(embedded_path!("shaders/atmosphere.wgsl"))
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Specialized {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

/// A bubble of light. Each mesh's tag gives its color and strength.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct ShieldMaterial {
    #[storage(0, read_only)]
    pub environment: Handle<ShaderBuffer>,
}

impl Material for ShieldMaterial {
    fn vertex_shader() -> ShaderRef {
        shader(embedded_path!("shaders/shield.wgsl"))
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn depth_bias(&self) -> f32 {
        OVER_AIR
    }

    fn enable_shadows() -> bool {
        false
    }
}

/// Where a [`SpriteMaterial`] is, from the back to the front.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpriteLayer {
    /// Infinitely far, so that positions are directions. It is over bare space, and so needs no blending.
    Deep,
    /// As far. Daylight all but hides it.
    Stars,
    /// As far, and bright enough to show by day.
    Sky,
    /// A shadow on the ground.
    Shadow,
    /// Among the meshes, and over the air.
    Near,
}

/// Unlit quads. A vertex's color is light that is added, and its alpha is how much of what is behind is taken away.
#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(SpriteLayer)]
pub struct SpriteMaterial {
    #[storage(0, read_only)]
    environment: Handle<ShaderBuffer>,
    #[texture(1)]
    #[sampler(2)]
    texture: Handle<Image>,
    layer: SpriteLayer,
}

impl SpriteMaterial {
    pub fn new(layer: SpriteLayer, texture: Handle<Image>, lighting: &Lighting) -> Self {
        Self { environment: lighting.buffer.clone(), texture, layer }
    }
}

impl From<&SpriteMaterial> for SpriteLayer {
    fn from(sprite: &SpriteMaterial) -> Self {
        sprite.layer
    }
}

impl Material for SpriteMaterial {
    fn vertex_shader() -> ShaderRef {
        shader(embedded_path!("shaders/sprite.wgsl"))
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// Bevy draws what is transparent in order of depth plus this.
    fn depth_bias(&self) -> f32 {
        match self.layer {
            SpriteLayer::Deep => -4e12,
            SpriteLayer::Stars => -3e12,
            SpriteLayer::Sky => -2e12,
            SpriteLayer::Shadow => -1e12,
            SpriteLayer::Near => 1e12,
        }
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Specialized {
        let names: &[_] = match key.bind_group_data {
            SpriteLayer::Deep => &["DISTANT", "DEEP"],
            SpriteLayer::Stars => &["DISTANT", "FAINT"],
            SpriteLayer::Sky => &["DISTANT"],
            SpriteLayer::Shadow | SpriteLayer::Near => &[],
        };
        if key.bind_group_data == SpriteLayer::Deep {
            let targets = descriptor.fragment.iter_mut().flat_map(|fragment| &mut fragment.targets);
            targets.flatten().for_each(|target| target.blend = None);
        }
        define(descriptor, key.mesh_key, names);
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}
