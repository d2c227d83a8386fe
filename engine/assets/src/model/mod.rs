//! glTF 2.0, read into plain data that is safe to draw: every index is in range, and every number is finite.
//!
//! Whatever is not drawn is not read, so it cannot fail a model: other scenes, cameras, lights, and extensions that
//! are unknown here. A normal, metallic-roughness or occlusion map that cannot be read is left out.

mod accessors;
mod clips;
mod container;
mod data;
mod draco;
mod json;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod rest_pose;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;

use self::accessors::Source;
pub use self::data::*;
use self::json::Int;
pub use self::rest_pose::Placement;
use crate::{AssetError, check_image, fit, guarded, image_size, read_image};

type Result<T> = std::result::Result<T, AssetError>;

/// The most bytes that a model's meshes, clips and image files may unpack to.
const MAX_BYTES: usize = 1 << 30;
/// The most pixels that the images inside a model may add up to.
const MAX_PIXELS: u64 = 1 << 30;
/// A texture is kept at most this many pixels a side, and all of a model's at most this many pixels.
const TEXTURE_SIDE: u32 = 4096;
const TEXTURE_PIXELS: u64 = 4 * 4096 * 4096;

/// A file that a model names.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Link {
    /// As the model has it, with its escapes.
    pub uri: String,
    /// Whether it is an image, and not a buffer.
    pub is_texture: bool,
    /// Whether the model can be drawn without it.
    pub is_optional: bool,
}

/// What a model's JSON alone tells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// The other files that it names: its buffers, and then its textures.
    pub links: Vec<Link>,
    /// The names of its clips.
    pub clips: Vec<String>,
}

/// Reads no mesh and no other file.
pub fn model_outline(bytes: &[u8]) -> Result<Outline> {
    guarded(|| {
        let (root, _) = container::parse(bytes)?;
        let buffers = root.buffers.iter().filter(|buffer| !buffer.is_fallback()).map(|it| (&it.uri, false, false));
        let images = materials::used_images(&root)?.into_iter().map(|(it, is_optional)| (&it.uri, true, is_optional));
        let links = buffers.chain(images).filter_map(|(uri, is_texture, is_optional)| {
            let uri = uri.as_ref().filter(|uri| !container::is_embedded(uri))?.clone();
            Some(Link { uri, is_texture, is_optional })
        });
        let clips = root.animations.iter().filter_map(|animation| animation.name.clone());
        Ok(Outline { links: links.collect(), clips: clips.collect() })
    })
}

/// Reads a `.gltf` or `.glb`. `open` gives the file of each [`Link`]; a texture that it does not give is left out.
pub fn read_model(bytes: &[u8], open: impl Fn(&str) -> Option<Arc<[u8]>>) -> Result<Model> {
    guarded(|| {
        let (root, binary) = container::parse(bytes)?;
        let source = Source::new(&root, binary, &open)?;
        let mut model = Model::default();
        let places = nodes::read(&source, &mut model)?;
        model.clips = clips::read(&source, &places, &model.nodes)?;
        rest_pose::check(&model, &source.budget)?;
        Ok(model)
    })
}

impl Model {
    /// Decodes each image that it cannot be drawn without, and keeps none.
    pub fn check_images(&self) -> Result<()> {
        let in_model =
            |error: AssetError| AssetError { message: format!("in a texture of this model: {error}"), ..error };
        let images: BTreeSet<_> = self.textures.iter().map(|texture| texture.image).collect();
        let pixels = |&at: &usize| Ok(u64::from(image_size(&self.images[at]).map_err(in_model)?.element_product()));
        if images.iter().map(pixels).sum::<Result<u64>>()? > MAX_PIXELS {
            let message = format!("this model's textures add up to over {MAX_PIXELS} pixels");
            return Err(AssetError::limit(message, "scale them down"));
        }
        images.into_iter().try_for_each(|at| check_image(&self.images[at]).map(drop).map_err(in_model))
    }

    /// The pixels of each of its [`textures`](Self::textures), at most `side` a side, and fewer if there are many.
    pub fn decode_textures(&self, side: Option<u32>) -> Result<Vec<RgbaImage>> {
        self.decode(&self.textures, side.unwrap_or(TEXTURE_SIDE)).collect()
    }

    /// Likewise of each of its [`data_textures`](Self::data_textures) that can be decoded, within the limit on pixels.
    pub fn decode_data_textures(&self) -> Vec<Option<RgbaImage>> {
        let sizes = self.data_textures.iter().filter_map(|it| image_size(&self.images[it.image]).ok());
        if sizes.map(|size| u64::from(size.element_product())).sum::<u64>() > MAX_PIXELS {
            return vec![None; self.data_textures.len()];
        }
        self.decode(&self.data_textures, TEXTURE_SIDE).map(Result::ok).collect()
    }

    fn decode(&self, textures: &[Texture], mut side: u32) -> impl Iterator<Item = Result<RgbaImage>> {
        let sizes: Vec<_> = textures.iter().filter_map(|it| image_size(&self.images[it.image]).ok()).collect();
        let pixels = |side| sizes.iter().map(|&size| u64::from(fit(size, side).element_product())).sum::<u64>();
        while side > 1 && pixels(side) > TEXTURE_PIXELS {
            side /= 2;
        }
        textures.iter().map(move |it| read_image(&self.images[it.image], it.alpha, |size| fit(size, side)))
    }
}

/// How many more bytes a model may unpack to. Each is spent before it is allocated.
struct Budget(Cell<usize>);

impl Budget {
    fn new() -> Self {
        Self(MAX_BYTES.into())
    }

    fn left(&self) -> usize {
        self.0.get()
    }

    fn spend(&self, count: usize, size: usize) -> Result<()> {
        let left = self.left().checked_sub(count.saturating_mul(size));
        left.map(|left| self.0.set(left)).ok_or_else(Self::exceeded)
    }

    fn exceeded() -> AssetError {
        too_large(format!("unpacks to over {}", starloom_pack::limits::describe(MAX_BYTES as u64)))
    }
}

/// Makes an item of `list` once for each key, and gives its place.
fn place_of<K: std::hash::Hash + Eq, T>(
    places: &mut FxHashMap<K, usize>,
    list: &mut Vec<T>,
    key: K,
    make: impl FnOnce() -> Result<T>,
) -> Result<usize> {
    if let Some(&place) = places.get(&key) {
        return Ok(place);
    }
    list.push(make()?);
    places.insert(key, list.len() - 1);
    Ok(list.len() - 1)
}

fn damaged(why: impl Display) -> AssetError {
    AssetError::damaged("model", why)
}

fn too_large(how: impl Display) -> AssetError {
    AssetError::limit(format!("this model {how}"), "simplify it, or split it into several")
}

fn require(holds: bool, why: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(why())) }
}

fn get<'a, T>(list: &'a [T], Int(index): Int, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| damaged(format!("it names {what} {index}, which is not there")))
}
