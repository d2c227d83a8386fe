//! Fills a window's pixels on the CPU: a picture is stretched over them, and egui's triangles are painted on top.
//!
//! A software Vulkan driver runs a general shader for every pixel, and takes several times as long over the same work.
//! As on a graphics card, colors are blended in linear light (`color`), and triangles that share an edge share no pixel
//! (`triangle`). Unlike there, a texture is smoothed in sRGB, which is quicker and leaves its edges a little darker.

mod color;
mod paint;
mod stretch;
#[cfg(test)]
mod tests;
mod texture;
mod triangle;

pub use stretch::Picture;
pub use texture::Texture;

/// Rows of pixels, from the top, each `0x00RRGGBB` in sRGB.
pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    width: usize,
    height: usize,
    /// Which row of the window is its first.
    top: usize,
}

impl<'a> Canvas<'a> {
    /// A canvas of as many whole rows as there are in `pixels`, unless that is none.
    pub fn new(pixels: &'a mut [u32], width: usize) -> Option<Self> {
        let height = pixels.len().checked_div(width).filter(|&height| height > 0)?;
        Some(Self { pixels: &mut pixels[..width * height], width, height, top: 0 })
    }

    /// At most `count` strips that can be painted on a thread each, with the same result as the whole.
    pub fn strips(&mut self, count: usize) -> impl Iterator<Item = Canvas<'_>> {
        let (width, height) = (self.width, self.height.div_ceil(count.max(1)));
        let tops = (self.top..).step_by(height);
        let strips = self.pixels.chunks_mut(width * height).zip(tops);
        strips.map(move |(pixels, top)| Canvas { height: pixels.len() / width, pixels, width, top })
    }
}
