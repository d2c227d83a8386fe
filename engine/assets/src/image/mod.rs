//! PNG, JPEG and WebP, decoded straight to the size that is wanted.

mod decoder;
mod shrink;
#[cfg(test)]
pub(crate) mod tests;

use glam::UVec2;
use image::RgbaImage;

use self::decoder::Decoder;
use self::shrink::Shrinker;
use crate::{AssetError, guarded};

/// What becomes of an image's opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// Every pixel is made opaque, and keeps its color.
    Ignored,
    /// It is kept beside the color, as files have it.
    Straight,
    /// The color is multiplied by it, in linear light, as egui and sprites take it.
    Premultiplied,
    /// Every pixel is made opaque, and the rest is no color but numbers, such as a normal. They are averaged as they are.
    Data,
}

/// An image's width and height, from its header alone.
pub fn image_size(bytes: &[u8]) -> Result<UVec2, AssetError> {
    guarded(|| Ok(Decoder::new(bytes)?.size))
}

/// Decodes all of an image and keeps none of it. Gives its size.
pub fn check_image(bytes: &[u8]) -> Result<UVec2, AssetError> {
    guarded(|| {
        let decoder = Decoder::new(bytes)?;
        let size = decoder.size;
        decoder.rows(None).map(|()| size)
    })
}

/// Decodes an image to 8-bit sRGB. `resize` is given its size, and chooses the most that is kept of it.
pub fn read_image(bytes: &[u8], alpha: Alpha, resize: impl FnOnce(UVec2) -> UVec2) -> Result<RgbaImage, AssetError> {
    guarded(|| {
        let decoder = Decoder::new(bytes)?;
        let mut shrinker = Shrinker::new(decoder.size, resize(decoder.size), alpha);
        decoder.rows(Some(&mut |row| shrinker.add_row(row)))?;
        Ok(shrinker.finish())
    })
}

/// The size that fits a square of `side` pixels and keeps the proportions. A smaller one stays as it is.
pub fn fit(size: UVec2, side: u32) -> UVec2 {
    let scale = (f64::from(side) / f64::from(size.max_element())).min(1.0);
    (size.as_dvec2() * scale).round().as_uvec2().max(UVec2::ONE)
}

/// An image that is not premultiplied, and after it each half of the last, down to one pixel.
pub fn mipmaps(image: RgbaImage, alpha: Alpha) -> impl Iterator<Item = RgbaImage> {
    std::iter::successors(Some(image), move |level| {
        let size = UVec2::from(level.dimensions());
        (size != UVec2::ONE).then(|| {
            let mut shrinker = Shrinker::new(size, size / 2, alpha);
            level.chunks(size.x as usize * 4).for_each(|row| shrinker.add_row(row));
            shrinker.finish()
        })
    })
}
