//! Flat shapes with smooth edges, on a square that runs from 0 to 100 each way with y down.

use std::f32::consts::TAU;

use glam::{Vec2, Vec4, vec2};
use image::{Rgba, RgbaImage};

const SIDE: u32 = 128;
/// Samples along each side of a pixel.
const SAMPLES: u32 = 4;

#[derive(Clone, Default)]
pub struct Canvas {
    polygons: Vec<(u32, Vec<Vec2>)>,
}

impl Canvas {
    /// Adds a polygon of the color `0xrrggbb` over all so far.
    pub fn fill(mut self, color: u32, corners: &[[i32; 2]]) -> Self {
        self.polygons.push((color, corners.iter().map(|&[x, y]| vec2(x as f32, y as f32)).collect()));
        self
    }

    pub fn rectangle(self, color: u32, [left, top, right, bottom]: [i32; 4]) -> Self {
        self.fill(color, &[[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    /// Adds a polygon and its reflection in the upright center line.
    pub fn pair(self, color: u32, corners: &[[i32; 2]]) -> Self {
        let reflected: Vec<_> = corners.iter().map(|&[x, y]| [100 - x, y]).collect();
        self.fill(color, corners).fill(color, &reflected)
    }

    /// Adds a regular polygon.
    pub fn disc(mut self, color: u32, [x, y]: [i32; 2], radius: f32, sides: u32) -> Self {
        let corner = |index| vec2(x as f32, y as f32) + Vec2::from_angle(index as f32 * TAU / sides as f32) * radius;
        self.polygons.push((color, (0..sides).map(corner).collect()));
        self
    }

    /// Adds a line along `curve`, a function of a number from 0 to 1.
    pub fn stroke(mut self, color: u32, width: f32, curve: impl Fn(f32) -> Vec2) -> Self {
        const PIECES: u8 = 48;
        let edges = |index: u8| {
            let along = f32::from(index) / f32::from(PIECES);
            let across = (curve(along + 0.001) - curve(along - 0.001)).normalize().perp() * width / 2.0;
            (curve(along) - across, curve(along) + across)
        };
        for ((left, right), (next_left, next_right)) in (0..PIECES).map(|index| (edges(index), edges(index + 1))) {
            self.polygons.push((color, vec![left, right, next_right, next_left]));
        }
        self
    }

    pub fn render(&self) -> RgbaImage {
        RgbaImage::from_fn(SIDE, SIDE, |x, y| {
            let samples = (0..SAMPLES * SAMPLES).filter_map(|index| {
                let within = (vec2((index % SAMPLES) as f32, (index / SAMPLES) as f32) + 0.5) / SAMPLES as f32;
                self.color_at((vec2(x as f32, y as f32) + within) * 100.0 / SIDE as f32)
            });
            let sum: Vec4 = samples.map(|color| channels(color).extend(255.0)).sum();
            let color = sum.truncate() * 255.0 / sum.w.max(1.0);
            Rgba(color.extend(sum.w / (SAMPLES * SAMPLES) as f32).to_array().map(|channel| channel.round() as u8))
        })
    }

    fn color_at(&self, point: Vec2) -> Option<u32> {
        self.polygons.iter().rev().find(|(_, corners)| contains(corners, point)).map(|(color, _)| *color)
    }
}

/// The red, green and blue of `0xrrggbb`, from 0 to 255.
pub fn channels(color: u32) -> glam::Vec3 {
    let [_, red, green, blue] = color.to_be_bytes();
    glam::vec3(red.into(), green.into(), blue.into())
}

fn contains(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossings = edges.filter(|(from, to)| {
        (from.y > point.y) != (to.y > point.y) && point.x < from.lerp(**to, (point.y - from.y) / (to.y - from.y)).x
    });
    crossings.count() % 2 == 1
}
