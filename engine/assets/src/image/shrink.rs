//! Shrinks an image as its rows arrive. Each new pixel is the average of the area that it covers, in linear light.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use image::RgbaImage;

use super::Alpha;

/// Enough steps of linear light that every sRGB value comes back as it was.
const STEPS: usize = 8192;
/// A clear pixel's color still counts this much, so that a clear area does not turn black and darken its edges.
const CLEAR_WEIGHT: f32 = 1e-4;

static TO_LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|value| match value as f32 / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    })
});

static FRACTIONS: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|value| value as f32 / 255.0));

static TO_SRGB: LazyLock<[u8; STEPS + 1]> = LazyLock::new(|| {
    let borders: Vec<_> = TO_LINEAR.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    std::array::from_fn(|step| borders.partition_point(|&border| border < step as f32 / STEPS as f32) as u8)
});

pub struct Shrinker {
    from: UVec2,
    to: UVec2,
    alpha: Alpha,
    rows_added: u32,
    /// For each column of the source, the sum so far of the rows that make the next new row.
    sums: Vec<Vec4>,
    pixels: Vec<u8>,
}

impl Shrinker {
    pub fn new(from: UVec2, to: UVec2, alpha: Alpha) -> Self {
        let to = to.clamp(UVec2::ONE, from);
        let pixels = Vec::with_capacity(to.element_product() as usize * 4);
        Self { from, to, alpha, rows_added: 0, sums: vec![Vec4::ZERO; from.x as usize], pixels }
    }

    /// Takes the next row of gray, gray and alpha, RGB or RGBA.
    pub fn add_row(&mut self, row: &[u8]) {
        match row.len() / self.sums.len() {
            1 => self.add(row.iter().map(|&gray| [gray, gray, gray, u8::MAX])),
            2 => self.add(row.as_chunks().0.iter().map(|&[gray, alpha]| [gray, gray, gray, alpha])),
            3 => self.add(row.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX])),
            _ => self.add(row.as_chunks().0.iter().copied()),
        }
    }

    pub fn finish(mut self) -> RgbaImage {
        // The first frame of an animated PNG may be shorter than its header says.
        self.pixels.resize(self.to.element_product() as usize * 4, 0);
        RgbaImage::from_raw(self.to.x, self.to.y, self.pixels).expect("it has just been given this length")
    }

    fn add(&mut self, row: impl Iterator<Item = [u8; 4]> + Clone) {
        let (inside, beyond) = overlap(self.rows_added, self.from.y, self.to.y);
        self.rows_added += 1;
        self.accumulate(row.clone(), inside);
        if let Some(beyond) = beyond {
            self.finish_row();
            if beyond > 0.0 {
                self.accumulate(row, beyond);
            }
        }
    }

    fn accumulate(&mut self, row: impl Iterator<Item = [u8; 4]>, share: f32) {
        let (per_alpha, least) = match self.alpha {
            Alpha::Ignored | Alpha::Data => (0.0, share),
            Alpha::Straight => (share / 255.0, share * CLEAR_WEIGHT),
            Alpha::Premultiplied => (share / 255.0, 0.0),
        };
        let to_linear = if self.alpha == Alpha::Data { &*FRACTIONS } else { &*TO_LINEAR };
        for (sum, [red, green, blue, alpha]) in self.sums.iter_mut().zip(row) {
            let color = Vec4::new(to_linear[red as usize], to_linear[green as usize], to_linear[blue as usize], 1.0);
            *sum += color * (f32::from(alpha) * per_alpha + least);
        }
    }

    fn finish_row(&mut self) {
        let (to_srgb, mut pixel) = (&*TO_SRGB, Vec4::ZERO);
        for (column, sum) in self.sums.iter_mut().enumerate() {
            let (sum, (inside, beyond)) = (std::mem::take(sum), overlap(column as u32, self.from.x, self.to.x));
            pixel += sum * inside;
            if let Some(beyond) = beyond {
                let color = if self.alpha == Alpha::Straight { pixel / pixel.w } else { pixel };
                let steps = color * STEPS as f32 + 0.5;
                let srgb = |step: f32| match self.alpha {
                    Alpha::Data => (step * (255.0 / STEPS as f32) + 0.5) as u8,
                    _ => to_srgb[(step as usize).min(STEPS)],
                };
                self.pixels.extend([srgb(steps.x), srgb(steps.y), srgb(steps.z), (pixel.w * 255.0 + 0.5) as u8]);
                pixel = sum * beyond;
            }
        }
    }
}

/// The share that pixel `index` of `from` has in the pixel of `to` where it starts, and in the next if it ends that one.
fn overlap(index: u32, from: u32, to: u32) -> (f32, Option<f32>) {
    let room = from - index * to % from;
    (room.min(to) as f32 / from as f32, to.checked_sub(room).map(|beyond| beyond as f32 / from as f32))
}
