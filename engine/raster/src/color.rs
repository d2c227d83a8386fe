//! Blends sRGB colors in linear light, by tables.

use std::sync::LazyLock;

use epaint::ecolor::{gamma_u8_from_linear_f32, linear_f32_from_gamma_u8};

/// White. Twelve bits are the fewest that tell all of sRGB's dark shades apart.
const WHITE: u32 = 4095;

/// Where light changes slowly, it is worked out for one pixel in so many.
pub const STRIDE: usize = 4;

/// Red, green and blue in linear light from 0 to [`WHITE`], already multiplied by the opacity, which is from 0 to 256.
#[derive(Clone, Copy, PartialEq)]
pub struct LinearColor([u32; 4]);

impl LinearColor {
    pub const NONE: Self = Self([0; 4]);

    pub fn is_opaque(self) -> bool {
        self.0[3] == 256
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        let color = |channel: usize| (self.0[channel] * (other.0[channel] + 1)) >> 12;
        Self([color(0), color(1), color(2), (self.0[3] * other.0[3]) >> 8])
    }

    /// The lights of [`STRIDE`] pixels, which go evenly from this one toward `next`.
    #[inline]
    pub fn toward(self, next: Self) -> impl Iterator<Item = Self> {
        // Sixteen bits a channel are enough, so one addition steps all four.
        let packed = |Self(channels)| channels.iter().rfold(0, |packed, &channel| packed << 16 | u64::from(channel));
        let (first, step) = (packed(self) * STRIDE as u64, packed(next).wrapping_sub(packed(self)));
        (0..STRIDE as u64).map(move |pixel| {
            let sum = first.wrapping_add(step.wrapping_mul(pixel));
            Self([0, 16, 32, 48].map(|shift| u32::from((sum >> shift) as u16) / STRIDE as u32))
        })
    }
}

pub struct SrgbTables {
    linear: [u16; 256],
    /// Twice as long as white needs, so that a sum of two lights can be looked up as it is.
    srgb: [u8; 2 * (WHITE as usize + 1)],
}

pub static TABLES: LazyLock<SrgbTables> = LazyLock::new(|| SrgbTables {
    linear: std::array::from_fn(|shade| (linear_f32_from_gamma_u8(shade as u8) * WHITE as f32).round() as u16),
    srgb: std::array::from_fn(|light| gamma_u8_from_linear_f32(light as f32 / WHITE as f32)),
});

impl SrgbTables {
    /// The light of red, green, blue and alpha as egui has them.
    #[inline]
    pub fn light(&self, [red, green, blue, alpha]: [u8; 4]) -> LinearColor {
        let linear = |shade: u8| u32::from(self.linear[usize::from(shade)]);
        LinearColor([linear(red), linear(green), linear(blue), u32::from(alpha) + u32::from(alpha >> 7)])
    }

    /// A canvas's pixel with `light` laid over it.
    #[inline]
    pub fn over(&self, LinearColor(light): LinearColor, pixel: u32) -> u32 {
        let channel = |light_of_channel: u32, shift: u32| {
            let beneath = u32::from(self.linear[usize::from((pixel >> shift) as u8)]);
            let sum = light_of_channel + ((beneath * (256 - light[3]) + 128) >> 8);
            u32::from(self.srgb[sum as usize % self.srgb.len()]) << shift
        };
        channel(light[0], 16) | channel(light[1], 8) | channel(light[2], 0)
    }
}

/// What one light makes of each shade of red, green and blue, for a fill that is large enough to repay working it out.
pub struct BlendTable([[u32; 256]; 3]);

impl BlendTable {
    pub fn new(tables: &SrgbTables, light: LinearColor) -> Self {
        let grays: [u32; 256] = std::array::from_fn(|shade| tables.over(light, shade as u32 * 0x01_0101));
        Self([0xff_0000, 0xff00, 0xff].map(|channel| grays.map(|gray| gray & channel)))
    }

    #[inline]
    pub fn over(&self, pixel: u32) -> u32 {
        let [_, red, green, blue] = pixel.to_be_bytes().map(usize::from);
        self.0[0][red] | self.0[1][green] | self.0[2][blue]
    }
}
