//! Paints a galaxy as a long exposure would show it, from where its stars are.
//!
//! Stars are counted onto plates, one for each kind of light, and the plates are blurred. The bulge's old stars are
//! warm, the arms' young ones blue, gas glows pink along the arms' ridges, and dust darkens their inner edges.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{FloatExt, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use image::RgbaImage;
use rayon::prelude::*;

use crate::{Chart, Generator, Place, Population};

/// Cells across a plate.
const GRID: u32 = 384;
/// Stars counted for each cell. A smaller galaxy lends the places that more stars would have, and is dimmed to match.
const SAMPLES: f32 = 2.4;
/// The stars that a portrait shows one by one.
const SINGLE_STARS: u32 = 20_000;

const OLD: Vec3 = vec3(1.0, 0.6, 0.27);
const YOUNG: Vec3 = vec3(0.26, 0.48, 1.0);
const DISC: Vec3 = vec3(0.36, 0.36, 0.85);
const GAS: Vec3 = vec3(1.0, 0.22, 0.45);
/// Dust stops blue light best, and so reddens what it does not hide.
const DUST: Vec3 = vec3(0.7, 1.0, 1.35);

/// How a galaxy faces the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// How far the picture reaches each way from its middle, in galaxy radii.
    pub field: Vec2,
    /// The sine and cosine of the angle at which the disc is seen.
    tilt: Vec2,
}

impl Pose {
    /// From above, as on a map: x runs right and z up.
    pub const FACE_ON: Self = Self { field: vec2(1.16, 1.16), tilt: vec2(1.0, 0.0) };
    /// At a slant, as in a sky.
    pub const SLANTED: Self = Self { field: vec2(1.08, 0.62), tilt: vec2(0.52, 0.854) };

    /// Where a point of the galaxy, in radii from its center, is in the picture.
    pub fn project(self, point: Vec3) -> Vec2 {
        vec2(point.x, point.z * self.tilt.x + point.y * self.tilt.y)
    }

    /// All the galaxy's light on black, `width` pixels wide. A value is the square root of its brightness.
    pub fn photograph(self, generator: &Generator, width: u32) -> RgbaImage {
        develop(&self.expose(generator, width), self.size(width))
    }

    /// A [`photograph`](Self::photograph) in which the first stars also shine one by one, in their classes' colors.
    pub fn portrait(self, generator: &Generator, width: u32) -> RgbaImage {
        let (mut light, size) = (self.expose(generator, width), self.size(width));
        for index in (0..generator.galaxy.stars.min(SINGLE_STARS)).chain(generator.placed.keys().copied()) {
            let (place, class) = generator.place_and_class(index);
            let class = class.map(|class| &generator.classes[class].1);
            let color = class.map_or(Vec3::ONE, |class| (Vec3::from(class.color.0.map(f32::from)) / 255.0).powf(3.0));
            let power = 4.0
                * (20.0 / (20.0 + Chart::rank(index) as f32)).powf(0.55)
                * class.map_or(1.0, |class| class.size.min(3.0));
            let at = self.project(place.position / generator.galaxy.radius) / self.field * vec2(1.0, -1.0);
            add_star(&mut light, size, (at + 1.0) / 2.0 * size.as_vec2(), color * power);
        }
        develop(&light, size)
    }

    fn size(self, width: u32) -> UVec2 {
        UVec2::new(width, (width as f32 * self.field.y / self.field.x).round() as u32)
    }

    /// The light on each pixel, row after row.
    fn expose(self, generator: &Generator, width: u32) -> Vec<Vec3> {
        let (galaxy, plate) = (&generator.galaxy, Plate::count(generator, self));
        let (sharp, soft) = rayon::join(|| plate.blurred(0.9).blurred(0.9), || plate.blurred(4.0).blurred(4.0));
        let exposure = (galaxy.stars as f32 / 40_000.0).min(1.0).sqrt();
        let mut noise = FastNoiseLite::with_seed(1);
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(4));
        noise.set_fractal_gain(Some(0.65));
        noise.set_frequency(Some(11.0));

        let (winding, size) = ((0.7 / galaxy.pitch.to_radians().tan()).min(3.0), self.size(width));
        let light = |pixel: u32| {
            let pixel = UVec2::new(pixel % width, pixel / width).as_vec2() + 0.5;
            let at = (pixel / size.as_vec2() * 2.0 - 1.0) * vec2(1.0, -1.0);
            let vignette = smoothstep(0.97, 0.8, at.length());
            if vignette == 0.0 {
                return Vec3::ZERO;
            }
            // The noise is wound as the arms are, which draws it out along them.
            let flat = at * self.field / vec2(1.0, self.tilt.x);
            let wound = Vec2::from_angle(-winding * flat.length().max(0.05).ln()).rotate(flat);
            let clumps = [noise.get_noise_2d(flat.x, flat.y), noise.get_noise_2d(wound.x * 0.4 + 7.0, wound.y * 0.4)];
            shade(sharp.get(at), soft.get(at), clumps) * exposure * vignette
        };
        (0..size.element_product()).into_par_iter().map(light).collect()
    }
}

/// Four densities for each cell. A point on it runs from -1 to 1 both ways.
struct Plate {
    cells: Vec<Vec4>,
    size: UVec2,
}

impl Plate {
    /// A density of 1 is that of all the stars spread evenly over the picture.
    fn count(generator: &Generator, pose: Pose) -> Self {
        let size = pose.size(GRID);
        let mut plate = Self { cells: vec![Vec4::ZERO; size.element_product() as usize], size };
        for place in (0..(size.element_product() as f32 * SAMPLES) as u32).map(|index| generator.place(index)) {
            let at = pose.project(place.position / generator.galaxy.radius) / pose.field;
            if at.abs().cmplt(Vec2::ONE).all() {
                let cell = plate.cell(at).round().as_uvec2();
                plate.cells[(cell.y * size.x + cell.x) as usize] += densities(&place, generator.galaxy.bar) / SAMPLES;
            }
        }
        plate
    }

    fn cell(&self, at: Vec2) -> Vec2 {
        (at + 1.0) / 2.0 * (self.size - 1).as_vec2()
    }

    fn get(&self, at: Vec2) -> Vec4 {
        let (cell, width) = (self.cell(at).min((self.size - 1).as_vec2() - 0.001), self.size.x as usize);
        let (first, within) = (cell.y as usize * width + cell.x as usize, cell.fract());
        let row = |first: usize| self.cells[first].lerp(self.cells[first + 1], within.x);
        row(first).lerp(row(first + width), within.y)
    }

    /// Spreads each cell over about `reach` cells, with a running average there and back along both axes.
    fn blurred(&self, reach: f32) -> Self {
        let (mut cells, pull) = (self.cells.clone(), 1.0 / (1.0 + reach));
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let lines =
            (0..height).map(|row| (row * width, 1, width)).chain((0..width).map(|column| (column, width, height)));
        for (first, step, length) in lines {
            let mut average = Vec4::ZERO;
            for index in (0..length).chain((0..length).rev()).map(|index| first + index * step) {
                average += (cells[index] - average) * pull;
                cells[index] = average;
            }
        }
        Self { cells, size: self.size }
    }
}

/// What a star adds to the bulge, the disc, the arms and the dust. A bar is old and clear, as the bulge is.
fn densities(place: &Place, bar: f32) -> Vec4 {
    match place.population {
        Population::Bulge => Vec4::X,
        Population::Disc => Vec4::Y,
        Population::Arm { stray } => {
            let young = smoothstep((bar * 0.7).max(0.08), (bar * 1.2).max(0.4), place.w);
            let ridge = 0.7 + 0.8 * (-stray * stray * 2.0).exp();
            let lane = (-(stray - 0.6).powi(2) * 9.0).exp()
                * smoothstep((bar * 0.8).max(0.04), (bar * 1.2).max(0.16), place.w);
            vec4((1.0 - young) * 0.6, 0.0, young * ridge, lane)
        }
    }
}

/// A point of light with a faint skirt.
fn add_star(light: &mut [Vec3], size: UVec2, center: Vec2, color: Vec3) {
    let (first, last) = ((center - 4.0).as_uvec2(), (center + 5.0).as_uvec2().min(size));
    for (x, y) in (first.y..last.y).flat_map(|y| (first.x..last.x).map(move |x| (x, y))) {
        let squared = center.distance_squared(vec2(x as f32, y as f32) + 0.5);
        light[(y * size.x + x) as usize] += color * ((-1.6 * squared).exp() + 0.03 * (-0.3 * squared).exp());
    }
}

/// Film saturates gently, so the core burns out to white and keeps a warm edge.
fn develop(light: &[Vec3], size: UVec2) -> RgbaImage {
    let mut picture = RgbaImage::new(size.x, size.y);
    picture.par_chunks_mut(4).zip(light).for_each(|(pixel, &light)| {
        let developed = (1.0 - (-light).exp()).map(f32::sqrt);
        pixel.copy_from_slice(&(developed.extend(1.0) * 255.0).round().as_u8vec4().to_array());
    });
    picture
}

/// From 0 at `from` to 1 at `to`, easing in and out.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let fraction = ((value - from) / (to - from)).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

fn shade(sharp: Vec4, soft: Vec4, [clumps, wisps]: [f32; 2]) -> Vec3 {
    let arms = sharp.z.lerp(soft.z, 0.3);
    let young = YOUNG * 0.17 * arms * (1.0 + 0.9 * clumps).max(0.1);
    let gas = GAS * 0.2 * arms.min(5.0) * smoothstep(0.36, 0.62, clumps);
    let old = OLD * (0.15 * soft.x.max(0.0).powf(0.8) + 0.008 * sharp.x);
    // Dust lies in threads, along the lines where the noise crosses zero.
    let threads = smoothstep(0.22, 0.0, wisps.abs());
    let dust = sharp.w.min(1.5) * (0.35 + 0.8 * threads) + 0.3 * threads * (soft.z + soft.y).min(1.5) / 1.5;
    // Part of the bulge is on this side of the dust.
    (young + gas + DISC * 0.14 * soft.y + old * 0.6) * (-DUST * dust).exp() + old * 0.4
}

#[cfg(test)]
mod tests {
    use starloom_kinds::Galaxy;

    use super::*;

    #[test]
    fn the_bulge_is_warm_the_arms_are_blue_and_the_edge_is_black() {
        let picture = Pose::SLANTED.photograph(&Generator::new(&Galaxy::default(), [], 1), 100);
        let row = picture.height() / 2;
        let warmth = |columns: std::ops::Range<u32>| -> i32 {
            columns.map(|x| picture.get_pixel(x, row)).map(|pixel| i32::from(pixel[0]) - i32::from(pixel[2])).sum()
        };
        assert!(warmth(45..55) > 50 && warmth(65..90) < -200);
        assert!((0..100).all(|x| picture.get_pixel(x, 0).0 == [0, 0, 0, 255]));
    }

    #[test]
    fn a_portrait_shows_a_star_where_it_is() {
        let generator = Generator::new(&Galaxy { stars: 1, ..Galaxy::default() }, [], 1);
        let picture = Pose::FACE_ON.portrait(&generator, 116);
        let (x, y, _) = picture.enumerate_pixels().max_by_key(|(.., pixel)| pixel[1]).unwrap();
        let place = generator.place(0).position / 10.0;
        assert!(vec2(x as f32, y as f32).distance(vec2(57.5 + place.x, 57.5 - place.z)) < 1.0);
    }
}
