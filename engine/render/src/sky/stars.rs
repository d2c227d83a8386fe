//! The sun, and the stars that are near enough to be all round.

use bevy::prelude::*;
use image::RgbaImage;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::Star;

use super::add_dot;
use crate::color::linear;
use crate::flat_mesh::SpriteMesh;
use crate::quality::Quality;
use crate::{random_direction, smoothstep, textures};

pub const WARM: Vec3 = vec3(1.0, 0.72, 0.5);
pub const COOL: Vec3 = vec3(0.55, 0.72, 1.0);
/// The sun's glare reaches this many radians for a star of size 1.
const GLARE: f32 = 0.26;

/// Low quality has the first of the same stars, and no nebulae, which are dear because they are large.
pub fn field(quality: Quality) -> SpriteMesh {
    let (stars, nebulae) = if quality != Quality::Low { (6000, 36) } else { (1200, 0) };
    let (mut quads, mut random) = (SpriteMesh::default(), Pcg32::seed_from_u64(1));
    for index in 0..stars {
        let direction = random_direction(&mut random, Vec3::Y, 180.0);
        let brightness = (30.0 / (30.0 + index as f32)).powf(0.55);
        let color = WARM.lerp(COOL, random.random::<f32>().sqrt());
        add_dot(&mut quads, direction, 0.0022 + 0.003 * brightness, color * brightness * 3.5);
    }
    for _ in 0..nebulae {
        let direction = random_direction(&mut random, Vec3::Y, 180.0);
        let color = vec3(0.016, 0.003, 0.026).lerp(vec3(0.001, 0.012, 0.03), random.random());
        add_dot(&mut quads, direction, random.random_range(0.3..0.7), color);
    }
    quads
}

pub fn sun(direction: Vec3, class: &Star) -> SpriteMesh {
    let mut quads = SpriteMesh::default();
    add_dot(&mut quads, direction, (GLARE * class.size.sqrt()).min(1.5), linear(class.color) * 5.0);
    quads
}

/// A disc in its glare. The glare is in the color channels, which the shader squares, so that faint light has fine steps.
pub fn sun_picture() -> RgbaImage {
    let light = |distance: f32| {
        smoothstep(0.14, 0.12, distance).max(0.012 / (distance + 0.08).powf(1.7) * (1.0 - distance).powi(2))
    };
    let mut picture = textures::dot(256, |distance| light(distance).sqrt());
    picture.pixels_mut().for_each(|pixel| pixel.0 = [pixel[3], pixel[3], pixel[3], 255]);
    picture
}
