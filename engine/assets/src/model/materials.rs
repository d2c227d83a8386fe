//! Materials and their textures.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::accessors::Source;
use super::json::{self, Int, Root, TextureUse};
use super::{AlphaMode, Material, Model, Result, Texture, TextureMap, Wrap, damaged, get, place_of};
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
    /// Its base color's, and its emission's.
    fn color_textures(&self) -> [Option<&TextureUse>; 2] {
        let base = match &self.extensions.specular_glossiness {
            Some(specular) => &specular.diffuse_texture,
            None => &self.pbr_metallic_roughness.base_color_texture,
        };
        [base, &self.emissive_texture].map(Option::as_deref)
    }

    /// Its normal, metallic-roughness and occlusion maps.
    fn data_textures(&self) -> [Option<&TextureUse>; 3] {
        let metallic = match self.extensions.specular_glossiness {
            Some(_) => None,
            None => self.pbr_metallic_roughness.metallic_roughness_texture.0.as_deref(),
        };
        [self.normal_texture.0.as_deref(), metallic, self.occlusion_texture.0.as_deref()]
    }

    /// The first two UV maps that its textures name, each with whether it can be drawn without.
    pub fn uv_maps(&self) -> Vec<(Int, bool)> {
        let colors = self.color_textures().into_iter().flatten().map(|used| (used.uv_map(), false));
        let mut maps: Vec<(Int, bool)> = Vec::new();
        for map in colors.chain(self.data_textures().into_iter().flatten().map(|used| (used.uv_map(), true))) {
            if maps.len() < 2 && maps.iter().all(|other| other.0 != map.0) {
                maps.push(map);
            }
        }
        maps
    }
}

impl TextureUse {
    fn uv_map(&self) -> Int {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }

    fn transform(&self) -> Affine2 {
        let it = &self.extensions.transform;
        // It turns counterclockwise as seen with v pointing down.
        let transform = Affine2::from_scale_angle_translation(it.scale.unwrap_or(Vec2::ONE), -it.rotation, it.offset);
        if transform.is_finite() { transform } else { Affine2::IDENTITY }
    }
}

/// The images that any mesh is drawn with, each with whether it can be drawn without.
pub fn used_images(root: &Root) -> Result<Vec<(&json::Image, bool)>> {
    let image = |used: &TextureUse| -> Result<_> {
        let index = image_of(get(&root.textures, used.index, "texture")?)?;
        index.map(|index| Ok((index, get(&root.images, index, "image")?))).transpose()
    };
    let mut images = BTreeMap::new();
    for index in root.meshes.iter().flat_map(|mesh| &mesh.primitives).filter_map(|primitive| primitive.material) {
        let material = get(&root.materials, index, "material")?;
        for used in material.color_textures().into_iter().flatten() {
            images.extend(image(used)?.map(|(index, image)| (index, (image, false))));
        }
        for (index, image) in material.data_textures().into_iter().filter_map(|used| image(used?).ok()?) {
            images.entry(index).or_insert((image, true));
        }
    }
    Ok(images.into_values().collect())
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
        // glTF's default is metal, but Blender shows a mesh that has no material as plain gray.
        let metallic = if index.is_some() { material.metallic } else { 0.0 };
        let material = Material { is_unlit: material.is_unlit || is_unlit, metallic, ..material };
        place_of(&mut self.materials, &mut model.materials, (index, is_unlit), || Ok(material))
    }

    fn read(&mut self, source: &Source, model: &mut Model, it: &json::Material) -> Result<Material> {
        let (color, metallic, roughness) = match &it.extensions.specular_glossiness {
            Some(specular) => (specular.diffuse_factor, 0.0, 1.0 - specular.glossiness_factor.unwrap_or(1.0)),
            None => {
                let pbr = &it.pbr_metallic_roughness;
                (pbr.base_color_factor, pbr.metallic_factor.0.unwrap_or(1.0), pbr.roughness_factor.unwrap_or(1.0))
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
        let ([base, emissive], data @ [normal, _, occlusion]) = (it.color_textures(), it.data_textures());
        let mut map = |used: Option<&TextureUse>, alpha| -> Result<_> {
            let Some(used) = used else { return Ok(None) };
            let Some(uv_set) = it.uv_maps().iter().position(|(map, _)| *map == used.uv_map()) else { return Ok(None) };
            let texture = self.texture(source, model, used, alpha)?;
            Ok(texture.map(|texture| TextureMap { texture, uv_set, transform: used.transform() }))
        };
        let (color_map, emissive_map) = (map(base, alpha)?, map(emissive, Alpha::Ignored)?);
        let [normal_map, metallic_roughness_map, occlusion_map] = data.map(|used| map(used, Alpha::Data).ok()?);
        Ok(Material {
            name: it.name.clone().unwrap_or_default(),
            color,
            color_map,
            emissive: bounded(bounded(it.emissive_factor) * strength),
            emissive_map,
            roughness: roughness.clamp(0.0, 1.0),
            metallic: metallic.clamp(0.0, 1.0),
            metallic_roughness_map,
            normal_map,
            normal_scale: normal.and_then(|used| used.scale.0).unwrap_or(1.0).clamp(-100.0, 100.0),
            occlusion_map,
            occlusion_strength: occlusion.and_then(|used| used.strength.0).unwrap_or(1.0).clamp(0.0, 1.0),
            alpha_mode: if transmission > 0.0 { AlphaMode::Blend } else { stated },
            is_double_sided: it.double_sided,
            is_unlit: it.extensions.unlit.is_some(),
        })
    }

    fn texture(
        &mut self,
        source: &Source,
        model: &mut Model,
        used: &TextureUse,
        alpha: Alpha,
    ) -> Result<Option<usize>> {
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
        let list = if alpha == Alpha::Data { &mut model.data_textures } else { &mut model.textures };
        place_of(&mut self.textures, list, texture, || Ok(texture)).map(Some)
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
        let place = bytes.as_ref().map(|_| model.images.len());
        model.images.extend(bytes);
        self.images.insert(index, place);
        Ok(place)
    }
}
