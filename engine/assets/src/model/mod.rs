//! glTF 2.0, read into plain data that is safe to draw: every index is in range, and every number is finite.
//!
//! Whatever is not drawn is not read, so it cannot fail a model: other scenes, cameras, lights, normal maps, and
//! extensions that are unknown here.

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
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// As the model has it, with its escapes.
    pub uri: String,
    /// Whether it is an image, and not a buffer.
    pub is_texture: bool,
}

/// The other files that a model needs: its buffers, and then its textures.
pub fn model_links(bytes: &[u8]) -> Result<Vec<Link>> {
    guarded(|| {
        let (root, _) = container::parse(bytes)?;
        let buffers = root.buffers.iter().filter(|buffer| !buffer.is_fallback()).map(|buffer| (&buffer.uri, false));
        let images = materials::used_images(&root)?.into_iter().map(|image| (&image.uri, true));
        let uris = buffers.chain(images).filter_map(|(uri, is_texture)| Some((uri.as_ref()?, is_texture)));
        let files = uris.filter(|(uri, _)| !container::is_embedded(uri));
        Ok(files.map(|(uri, is_texture)| Link { uri: uri.clone(), is_texture }).collect())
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
    /// Decodes each of its images, and keeps none.
    pub fn check_images(&self) -> Result<()> {
        let in_model =
            |error: AssetError| AssetError { message: format!("in a texture of this model: {error}"), ..error };
        let pixels = |bytes: &Arc<[u8]>| Ok(u64::from(image_size(bytes).map_err(in_model)?.element_product()));
        if self.images.iter().map(pixels).sum::<Result<u64>>()? > MAX_PIXELS {
            let message = format!("this model's textures add up to over {MAX_PIXELS} pixels");
            return Err(AssetError::limit(message, "scale them down"));
        }
        self.images.iter().try_for_each(|bytes| check_image(bytes).map(drop).map_err(in_model))
    }

    /// The pixels of each of its [`textures`](Self::textures), at most `side` a side, and fewer if there are many.
    pub fn decode_textures(&self, side: Option<u32>) -> Result<Vec<RgbaImage>> {
        let sizes = self.textures.iter().map(|it| image_size(&self.images[it.image])).collect::<Result<Vec<_>>>()?;
        let pixels = |side| sizes.iter().map(|&size| u64::from(fit(size, side).element_product())).sum::<u64>();
        let mut side = side.unwrap_or(TEXTURE_SIDE);
        while side > 1 && pixels(side) > TEXTURE_PIXELS {
            side /= 2;
        }
        self.textures.iter().map(|it| read_image(&self.images[it.image], it.alpha, |size| fit(size, side))).collect()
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
