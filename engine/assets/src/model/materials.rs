//! Materials and their textures.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::accessors::Source;
use super::json::{self, Int, Root, TextureUse};
use super::{AlphaMode, Material, Model, Result, Texture, Wrap, damaged, get, place_of};
use crate::Alpha;

/// How much of its opacity a surface loses that lets all light through. Glass still has to be seen.
const CLEAREST: f32 = 0.7;
/// Far past white, and within what a frame's half floats hold.
const MAX_EMISSIVE: f32 = 1e4;

const NEAREST: Int = Int(9728);
const LINEAR: Int = Int(9729);
const CLAMP_TO_EDGE: Int = Int(33_071);
const MIRRORED_REPEAT: Int = Int(33_648);

impl json::Material {
    pub fn color_texture(&self) -> Option<&TextureUse> {
        match &self.extensions.specular_glossiness {
            Some(specular) => specular.diffuse_texture.as_deref(),
            None => self.pbr_metallic_roughness.base_color_texture.as_deref(),
        }
    }
}

impl TextureUse {
    /// The attribute that holds its UV map, and what is done to that.
    pub fn uvs(&self) -> (String, Affine2) {
        let it = &self.extensions.transform;
        // It turns counterclockwise as seen with v pointing down.
        let transform = Affine2::from_scale_angle_translation(it.scale.unwrap_or(Vec2::ONE), -it.rotation, it.offset);
        (format!("TEXCOORD_{}", it.tex_coord.unwrap_or(self.tex_coord).0), transform)
    }
}

/// The images that any mesh is drawn with.
pub fn used_images(root: &Root) -> Result<Vec<&json::Image>> {
    let mut images = BTreeSet::new();
    for index in root.meshes.iter().flat_map(|mesh| &mesh.primitives).filter_map(|primitive| primitive.material) {
        let material = get(&root.materials, index, "material")?;
        for used in [material.color_texture(), material.emissive_texture.as_deref()].into_iter().flatten() {
            images.extend(image_of(get(&root.textures, used.index, "texture")?)?);
        }
    }
    images.into_iter().map(|index| get(&root.images, index, "image")).collect()
}

fn image_of(texture: &json::Texture) -> Result<Option<Int>> {
    let others = &texture.extensions;
    let refuse =
        |format, help| Err(damaged(format!("its textures are {format}, which cannot be decoded")).with_help(help));
    match texture.source.or(others.webp.source) {
        None if others.ktx.source.is_some() => refuse(
            "KTX2 (Basis Universal)",
            "install KTX-Software, and convert it with `npx @gltf-transform/cli ktxdecompress OLD NEW.glb`",
        ),
        None if others.avif.source.is_some() => {
            refuse("AVIF", "convert it with `npx @gltf-transform/cli png OLD NEW.glb --formats avif`")
        }
        None if others.dds.source.is_some() => refuse("DDS", "export it again with PNG, JPEG or WebP textures"),
        image => Ok(image),
    }
}

/// Adds each material, texture and image to a model when it is first used.
#[derive(Default)]
pub struct Materials {
    materials: FxHashMap<(Option<Int>, bool), usize>,
    textures: FxHashMap<Texture, usize>,
    images: FxHashMap<Int, Option<usize>>,
}

impl Materials {
    /// The place of a material or the default one, or of an unlit copy of it.
    pub fn add(&mut self, source: &Source, model: &mut Model, index: Option<Int>, is_unlit: bool) -> Result<usize> {
        if let Some(&place) = self.materials.get(&(index, is_unlit)) {
            return Ok(place);
        }
        let default = json::Material::default();
        let material = index.map_or(Ok(&default), |index| get(&source.root.materials, index, "material"))?;
        let material = self.read(source, model, material)?;
        let material = Material { is_unlit: material.is_unlit || is_unlit, ..material };
        place_of(&mut self.materials, &mut model.materials, (index, is_unlit), || Ok(material))
    }

    fn read(&mut self, source: &Source, model: &mut Model, it: &json::Material) -> Result<Material> {
        let (color, roughness) = match &it.extensions.specular_glossiness {
            Some(specular) => (specular.diffuse_factor, 1.0 - specular.glossiness_factor.unwrap_or(1.0)),
            None => {
                let metallic = &it.pbr_metallic_roughness;
                (metallic.base_color_factor, metallic.roughness_factor.unwrap_or(1.0))
            }
        };
        // Where a texture says which parts are clear, the rest must not become so.
        let transmission = match it.extensions.transmission {
            json::Transmission { transmission_texture: None, transmission_factor } => {
                transmission_factor.clamp(0.0, 1.0)
            }
            _ => 0.0,
        };
        let stated = match it.alpha_mode.as_deref() {
            Some("MASK") => AlphaMode::Mask(it.alpha_cutoff.unwrap_or(0.5).clamp(0.0, 2.0)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };
        let mut color = color.unwrap_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::splat(MAX_EMISSIVE));
        color.w = if stated == AlphaMode::Opaque { 1.0 } else { color.w.min(1.0) } * (1.0 - CLEAREST * transmission);
        let alpha = if stated == AlphaMode::Opaque { Alpha::Ignored } else { Alpha::Straight };
        let strength = it.extensions.emissive_strength.emissive_strength.unwrap_or(1.0).clamp(0.0, MAX_EMISSIVE);
        let bounded = |light: Vec3| light.clamp(Vec3::ZERO, Vec3::splat(MAX_EMISSIVE));
        Ok(Material {
            name: it.name.clone().unwrap_or_default(),
            color,
            color_texture: self.texture(source, model, it.color_texture(), alpha)?,
            emissive: bounded(bounded(it.emissive_factor) * strength),
            emissive_texture: self.texture(source, model, it.emissive_texture.as_deref(), Alpha::Ignored)?,
            roughness: roughness.clamp(0.0, 1.0),
            alpha_mode: if transmission > 0.0 { AlphaMode::Blend } else { stated },
            is_double_sided: it.double_sided,
            is_unlit: it.extensions.unlit.is_some(),
        })
    }

    fn texture(
        &mut self,
        source: &Source,
        model: &mut Model,
        used: Option<&TextureUse>,
        alpha: Alpha,
    ) -> Result<Option<usize>> {
        let Some(used) = used else { return Ok(None) };
        let texture = get(&source.root.textures, used.index, "texture")?;
        let Some(index) = image_of(texture)? else { return Ok(None) };
        let Some(image) = self.image(source, model, index)? else { return Ok(None) };
        let default = json::Sampler::default();
        let sampler = texture.sampler.map_or(Ok(&default), |index| get(&source.root.samplers, index, "sampler"))?;
        let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let has_mipmaps = !matches!(sampler.min_filter, NEAREST | LINEAR);
        let texture = Texture { image, alpha, wrap, is_pixelated: sampler.mag_filter == NEAREST, has_mipmaps };
        place_of(&mut self.textures, &mut model.textures, texture, || Ok(texture)).map(Some)
    }

    fn image(&mut self, source: &Source, model: &mut Model, index: Int) -> Result<Option<usize>> {
        if let Some(&place) = self.images.get(&index) {
            return Ok(place);
        }
        let bytes = match get(&source.root.images, index, "image")? {
            json::Image { uri: Some(uri), .. } => source.file(uri)?,
            json::Image { buffer_view: Some(view), .. } => {
                let bytes = source.view(*view)?;
                source.budget.spend(bytes.len(), 1)?;
                Some(Arc::from(bytes))
            }
            _ => return Err(damaged(format!("image {} has no data", index.0))),
        };
        let place = bytes.is_some().then_some(model.images.len());
        model.images.extend(bytes);
        self.images.insert(index, place);
        Ok(place)
    }
}
