//! Poses a galaxy in the sky: a photograph of all its light, and over that its first stars one by one.

use std::sync::Arc;

use bevy::prelude::*;
use image::RgbaImage;
use starloom_galaxy::{Generator, Pose};
use starloom_kinds::{Galaxy, Id, Star};

use super::add_dot;
use crate::color::linear;
use crate::flat_mesh::SpriteMesh;
use crate::quality::Quality;

/// The tangent of the angle from the galaxy's center to its rim.
const SIZE: f32 = 0.47;
/// Radians by which its long axis leans from the level.
const LEAN: f32 = 0.38;

/// All that a galaxy's picture depends on.
#[derive(Clone, PartialEq)]
pub struct GalaxySource {
    pub galaxy: Arc<Galaxy>,
    pub classes: Vec<(Id, Arc<Star>)>,
    pub seed: u64,
    pub direction: Vec3,
    pub quality: Quality,
}

pub struct GalaxyPicture {
    /// Where the photograph hangs.
    pub frame: SpriteMesh,
    pub photograph: RgbaImage,
    pub stars: SpriteMesh,
}

impl GalaxySource {
    pub fn render(&self) -> GalaxyPicture {
        let generator = Generator::new(&self.galaxy, self.classes.iter().map(|(id, class)| (*id, &**class)), self.seed);
        let facing = Transform::default().looking_to(self.direction, Vec3::Y).rotation * Quat::from_rotation_z(LEAN);
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| facing * axis * SIZE);
        let (width, count) = if self.quality != Quality::Low { (1280, 9000) } else { (704, 500) };

        let frame = oval(self.direction, right * Pose::SLANTED.field.x, up * Pose::SLANTED.field.y);

        let (mut stars, classless) = (SpriteMesh::default(), Star::default());
        for index in 0..self.galaxy.stars.min(count) {
            let star = generator.star(index);
            let class =
                self.classes.iter().find(|(id, _)| Some(*id) == star.class).map_or(&classless, |(_, class)| class);
            let at = Pose::SLANTED.project(star.place.position / self.galaxy.radius);
            let brightness = (12.0 / (12.0 + index as f32)).powf(0.4) * class.size.min(4.0).sqrt();
            // In the bulge, single stars are lost in the glare.
            let brightness = brightness * (0.25 + 3.0 * star.place.w).min(1.0);
            let direction = self.direction + right * at.x + up * at.y;
            add_dot(&mut stars, direction, 0.0016 + 0.002 * brightness, linear(class.color) * brightness * 2.2);
        }
        GalaxyPicture { frame, photograph: Pose::SLANTED.photograph(&generator, width), stars }
    }
}

/// The photograph in level slices that leave out its black corners.
fn oval(center: Vec3, right: Vec3, up: Vec3) -> SpriteMesh {
    const SLICES: u32 = 16;
    let mut quads = SpriteMesh::default();
    for slice in 0..SLICES {
        let heights = [slice, slice + 1].map(|edge| 1.0 - 2.0 * edge as f32 / SLICES as f32);
        let width = (1.0 - heights[0].abs().min(heights[1].abs()).powi(2)).sqrt();
        let uv = Rect::new(0.5 - width / 2.0, 0.5 - heights[0] / 2.0, 0.5 + width / 2.0, 0.5 - heights[1] / 2.0);
        quads.strip(heights.map(|height| center + up * height), [right * width; 2], uv, [Vec3::ONE.extend(0.0); 2]);
    }
    quads
}
