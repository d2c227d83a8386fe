//! Stretches a picture smoothly over the whole canvas.

use bytemuck::{cast_slice, cast_slice_mut};

use crate::Canvas;

/// Rows of red, green, blue and a byte that is ignored, as they come from a renderer.
pub struct Picture<'a> {
    /// The rows, from the top.
    pub bytes: &'a [u8],
    /// How many pixels of each row count.
    pub width: usize,
    /// How far it is from one row to the next.
    pub bytes_per_row: usize,
}

impl Picture<'_> {
    fn row(&self, row: usize) -> impl Iterator<Item = u32> {
        let pixels = &self.bytes[row * self.bytes_per_row..].as_chunks::<4>().0[..self.width];
        pixels.iter().map(|&pixel| {
            let pixel = u32::from_le_bytes(pixel);
            ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff)
        })
    }
}

impl Canvas<'_> {
    /// Replaces all of the canvas with `picture`. One with no pixels changes nothing.
    pub fn cover(&mut self, picture: &Picture) {
        let height = picture.bytes.len().checked_div(picture.bytes_per_row).unwrap_or(0);
        if height == 0 || !(1..=picture.bytes_per_row / 4).contains(&picture.width) {
            return;
        }
        let lines = self.pixels.chunks_exact_mut(self.width);
        if (picture.width, height) == (self.width, self.height) {
            for (row, line) in lines.enumerate() {
                line.iter_mut().zip(picture.row(row)).for_each(|(pixel, color)| *pixel = color);
            }
            return;
        }

        let columns: Vec<_> = between(picture.width, self.width).collect();
        let mut narrow = Vec::with_capacity(picture.width + 1);
        let mut widen = |row: usize, wide: &mut [u64]| {
            narrow.clear();
            narrow.extend(picture.row(row.min(height - 1)).map(spaced));
            narrow.push(narrow[picture.width - 1]);
            for (pixel, &(left, share)) in wide.iter_mut().zip(&columns) {
                let [left, right] = [narrow[left], narrow[left + 1]];
                *pixel = left * u64::from(256 - share) + right * u64::from(share);
            }
        };
        let (mut upper, mut lower, mut widened) = (vec![0; self.width], vec![0; self.width], None);
        for (line, (row, share)) in lines.zip(between(height, self.height)) {
            if widened != Some(row) {
                match widened {
                    Some(last) if last + 1 == row => std::mem::swap(&mut upper, &mut lower),
                    _ => widen(row, &mut upper),
                }
                widen(row + 1, &mut lower);
                widened = Some(row);
            }
            mix_rows(cast_slice_mut(line), cast_slice(&upper), cast_slice(&lower), share);
        }
    }
}

/// Gives each of a pixel's bytes sixteen bits, so that all can be multiplied at once.
fn spaced(pixel: u32) -> u64 {
    let halves = (u64::from(pixel) | u64::from(pixel) << 16) & 0x0000_ffff_0000_ffff;
    (halves | halves << 8) & 0x00ff_00ff_00ff_00ff
}

/// The rows are in 256ths of a shade. The compiler does eight channels at a time.
fn mix_rows(line: &mut [u8], upper: &[u16], lower: &[u16], share: u16) {
    for (channel, (upper, lower)) in line.iter_mut().zip(upper.iter().zip(lower)) {
        *channel = (((upper >> 8) * (256 - share) + (lower >> 8) * share + 128) >> 8) as u8;
    }
}

/// For each of `to` pixels, the one of `from` before its middle, and how many 256ths of the way to the next it lies.
fn between(from: usize, to: usize) -> impl Iterator<Item = (usize, u16)> {
    (0..to).map(move |pixel| {
        let place = ((2 * pixel + 1) * from * 128 / to).saturating_sub(128);
        (place / 256, (place % 256) as u16)
    })
}
