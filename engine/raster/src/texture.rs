//! An image that triangles take their colors from.

use glam::{Vec2, vec2};

/// An image in sRGB that has been multiplied by its opacity. It is read smoothly.
pub struct Texture {
    texels: Vec<[u8; 4]>,
    width: i32,
    height: i32,
    repeats: bool,
}

impl Texture {
    /// Copies rows of red, green, blue and alpha, unless they are not of this size. Beyond its edges a texture either
    /// `repeats`, or goes on in their colors.
    pub fn new(rgba: &[u8], [width, height]: [u16; 2], repeats: bool) -> Option<Self> {
        let texels = rgba.as_chunks().0;
        let fits = !texels.is_empty() && texels.len() == usize::from(width) * usize::from(height);
        fits.then(|| Self { texels: texels.to_vec(), width: width.into(), height: height.into(), repeats })
    }

    /// Turns a fraction of the texture's size into what [`Self::read`] takes: 256ths of a texel, from the first's middle.
    pub(crate) fn place(&self, u: f32, v: f32) -> Vec2 {
        (vec2(u * self.width as f32, v * self.height as f32) - 0.5) * 256.0 + 0.5
    }

    #[inline(always)]
    pub(crate) fn read(&self, x: i32, y: i32) -> [u8; 4] {
        let (left, top, across, down) = (x >> 8, y >> 8, x as u32 & 255, y as u32 & 255);
        let [(left, right), (top, bottom)] = [self.neighbors(left, self.width), self.neighbors(top, self.height)];
        let texel = |x: usize, y: usize| u32::from_le_bytes(self.texels[y * self.width as usize + x]);
        // Text lies texel on pixel.
        if across | down == 0 {
            return texel(left, top).to_le_bytes();
        }
        let row = |y| mix(texel(left, y), texel(right, y), across);
        mix(row(top), row(bottom), down).to_le_bytes()
    }

    /// The row or column `at`, and the next.
    #[inline(always)]
    fn neighbors(&self, at: i32, length: i32) -> (usize, usize) {
        let within = |at: i32| if self.repeats { at.rem_euclid(length) } else { at.clamp(0, length - 1) } as usize;
        if (0..length - 1).contains(&at) { (at as usize, at as usize + 1) } else { (within(at), within(at + 1)) }
    }
}

/// Goes `share` 256ths of the way from one pixel to another, in each of its four bytes.
#[inline]
fn mix(from: u32, to: u32, share: u32) -> u32 {
    const EVERY_OTHER: u32 = 0x00ff_00ff;
    let pair = |from: u32, to: u32| (from & EVERY_OTHER) * (256 - share) + (to & EVERY_OTHER) * share + 0x0080_0080;
    ((pair(from, to) >> 8) & EVERY_OTHER) | (pair(from >> 8, to >> 8) & !EVERY_OTHER)
}
