//! Paints a galaxy as a long exposure would show it, from where its stars are.
//!
//! Stars are counted onto plates, one for each kind of light, and the plates are blurred. The bulge's old stars are
//! warm, the arms' young ones blue, gas glows pink along the arms' ridges, and dust darkens their inner edges.

use bevy::prelude::*;
use fastnoise_lite::{FastNoiseLite, FractalType};
use image::{Rgba, RgbaImage};
use starloom_galaxy::{Generator, Place, Population};
use starloom_kinds::Galaxy;

use crate::scene::smoothstep;

/// How far the picture reaches each way from its middle, in galaxy radii.
pub const FIELD: Vec2 = vec2(1.08, 0.62);
/// The sine and cosine of the angle at which the disc is seen.
const TILT: Vec2 = vec2(0.52, 0.854);
/// The stars that are counted. A smaller galaxy lends the places that more stars would have, and is dimmed to match.
const SAMPLES: u32 = 200_000;
/// Cells across a plate.
const GRID: UVec2 = uvec2(384, 220);

const OLD: Vec3 = vec3(1.0, 0.6, 0.27);
const YOUNG: Vec3 = vec3(0.26, 0.48, 1.0);
const DISC: Vec3 = vec3(0.36, 0.36, 0.85);
const GAS: Vec3 = vec3(1.0, 0.22, 0.45);
/// Dust stops blue light best, and so reddens what it does not hide.
const DUST: Vec3 = vec3(0.7, 1.0, 1.35);

/// Where a point of the galaxy, in radii from its centre, is in the picture.
pub fn project(point: Vec3) -> Vec2 {
    vec2(point.x, point.z * TILT.x + point.y * TILT.y)
}

/// Four densities for each cell.
#[derive(Clone)]
struct Plate(Vec<Vec4>);

impl Plate {
    fn cell(at: Vec2) -> Vec2 {
        (at / FIELD + 1.0) / 2.0 * (GRID - 1).as_vec2()
    }

    fn add(&mut self, at: Vec2, amount: Vec4) {
        if at.abs().cmplt(FIELD).all() {
            let cell = Self::cell(at).round().as_uvec2();
            self.0[(cell.y * GRID.x + cell.x) as usize] += amount;
        }
    }

    fn get(&self, at: Vec2) -> Vec4 {
        let cell = Self::cell(at).min((GRID - 1).as_vec2() - 0.001);
        let (first, within) = (cell.y as usize * GRID.x as usize + cell.x as usize, cell.fract());
        let row = |first: usize| self.0[first].lerp(self.0[first + 1], within.x);
        row(first).lerp(row(first + GRID.x as usize), within.y)
    }

    /// Spreads each cell over about `reach` cells, with a running average there and back along both axes.
    fn blurred(&self, reach: f32) -> Self {
        let (mut cells, pull) = (self.0.clone(), 1.0 / (1.0 + reach));
        let (width, height) = (GRID.x as usize, GRID.y as usize);
        let lines =
            (0..height).map(|row| (row * width, 1, width)).chain((0..width).map(|column| (column, width, height)));
        for (first, step, length) in lines {
            let mut average = Vec4::ZERO;
            for index in (0..length).chain((0..length).rev()).map(|index| first + index * step) {
                average += (cells[index] - average) * pull;
                cells[index] = average;
            }
        }
        Self(cells)
    }
}

/// What a star adds to the bulge, the disc, the arms and the dust.
fn densities(place: &Place) -> Vec4 {
    match place.population {
        Population::Bulge => Vec4::X,
        Population::Disc => Vec4::Y,
        Population::Arm { stray } => {
            let young = smoothstep(0.08, 0.4, place.w);
            let ridge = 0.7 + 0.8 * (-stray * stray * 2.0).exp();
            let lane = (-(stray - 0.6).powi(2) * 9.0).exp() * smoothstep(0.04, 0.16, place.w);
            vec4((1.0 - young) * 0.6, 0.0, young * ridge, lane)
        }
    }
}

/// A picture `width` pixels wide, to be squared and added to the sky.
pub fn take(generator: &Generator, galaxy: &Galaxy, width: u32) -> RgbaImage {
    // A density of 1 is that of all the stars spread evenly over the picture.
    let weight = GRID.element_product() as f32 / SAMPLES as f32;
    let mut plate = Plate(vec![Vec4::ZERO; GRID.element_product() as usize]);
    for place in (0..SAMPLES).map(|index| generator.place(index)) {
        plate.add(project(place.position / galaxy.radius), densities(&place) * weight);
    }
    let (sharp, soft) = (plate.blurred(0.9).blurred(0.9), plate.blurred(4.0).blurred(4.0));
    let exposure = (galaxy.stars as f32 / 40_000.0).min(1.0).sqrt();
    let mut noise = FastNoiseLite::with_seed(1);
    noise.set_fractal_type(Some(FractalType::FBm));
    noise.set_fractal_octaves(Some(4));
    noise.set_fractal_gain(Some(0.65));
    noise.set_frequency(Some(11.0));

    let winding = (0.7 / galaxy.pitch.to_radians().tan()).min(3.0);
    let size = vec2(width as f32, (width as f32 * FIELD.y / FIELD.x).round());
    RgbaImage::from_fn(width, size.y as u32, |x, y| {
        let at = ((vec2(x as f32, y as f32) + 0.5) / size * 2.0 - 1.0) * FIELD * vec2(1.0, -1.0);
        let vignette = smoothstep(0.97, 0.8, (at / FIELD).length());
        if vignette == 0.0 {
            return Rgba([0, 0, 0, 255]);
        }
        // The noise is wound as the arms are, which draws it out along them.
        let flat = at / vec2(1.0, TILT.x);
        let wound = Vec2::from_angle(-winding * flat.length().max(0.05).ln()).rotate(flat);
        let clumps = [noise.get_noise_2d(flat.x, flat.y), noise.get_noise_2d(wound.x * 0.4 + 7.0, wound.y * 0.4)];
        let light = shade(sharp.get(at), soft.get(at), clumps) * exposure * vignette;
        // Film saturates gently, so the core burns out to white and keeps a warm edge.
        let developed = (1.0 - (-light).exp()).map(f32::sqrt);
        Rgba((developed.extend(1.0) * 255.0).round().as_u8vec4().to_array())
    })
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
    use super::*;

    #[test]
    fn the_bulge_is_warm_the_arms_are_blue_and_the_edge_is_black() {
        let galaxy = Galaxy::default();
        let picture = take(&Generator::new(&galaxy, [], 1), &galaxy, 100);
        let row = picture.height() / 2;
        let warmth = |columns: std::ops::Range<u32>| -> i32 {
            columns.map(|x| picture.get_pixel(x, row)).map(|pixel| i32::from(pixel[0]) - i32::from(pixel[2])).sum()
        };
        assert!(warmth(45..55) > 50 && warmth(65..90) < -200);
        assert!((0..100).all(|x| picture.get_pixel(x, 0).0 == [0, 0, 0, 255]));
    }
}
