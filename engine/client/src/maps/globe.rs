//! Paints a planet with its air and rings, and a sun.

use std::f32::consts::{PI, TAU};

use bevy::math::Vec3;
use bevy_egui::egui::emath::Rot2;
use bevy_egui::egui::epaint::Vertex;
use bevy_egui::egui::{Color32, Mesh, Painter, TextureId, Vec2, pos2, vec2};
use starloom_kinds::Planet;

use super::paint::{Disc, channels, ink, weave};

const SPOKES: u32 = 48;
/// From the inner edge of the rings to the outer: how far across, and how solid.
const RING_BANDS: [(f32, f32); 8] =
    [(0.0, 0.0), (0.06, 0.5), (0.3, 0.85), (0.6, 0.7), (0.67, 0.1), (0.74, 0.65), (0.94, 0.45), (1.0, 0.0)];

pub struct Globe<'a> {
    pub planet: &'a Planet,
    pub disc: Disc,
    /// Its map, once that is made.
    pub planet_texture: Option<TextureId>,
    /// How far it has spun, in whole turns.
    pub turn: f32,
    pub sunward: Vec2,
}

impl Globe<'_> {
    pub fn paint(&self, painter: &Painter) {
        self.rings(painter, PI);
        painter.add(self.ball());
        self.air(painter);
        self.rings(painter, 0.0);
    }

    /// The near half, in lines of longitude and latitude.
    fn ball(&self) -> Mesh {
        let steps: u32 = if self.disc.radius > 30.0 { 24 } else { 12 };
        // The light leans toward the viewer, so that more than half is day.
        let sun = Vec3::new(self.sunward.x, self.sunward.y, 0.55).normalize();
        let night = 0.16 + 0.4 * self.planet.colors.sea_glow.min(1.0);
        let tint = if self.planet_texture.is_some() { Vec3::ONE } else { channels(self.planet.colors.land) };
        let mut mesh = Mesh::with_texture(self.planet_texture.unwrap_or_default());
        for corner in 0..(steps + 1).pow(2) {
            let [across, down] = [corner % (steps + 1), corner / (steps + 1)].map(|step| step as f32 / steps as f32);
            let (longitude, colatitude) = (Vec2::angled(across * PI), Vec2::angled(down * PI));
            let normal = Vec3::new(-longitude.x * colatitude.y, -colatitude.x, longitude.y * colatitude.y);
            let day = (normal.dot(sun) * 1.1 + 0.1).clamp(0.0, 1.0).powf(0.7);
            mesh.vertices.push(Vertex {
                pos: self.disc.center + vec2(normal.x, normal.y) * self.disc.radius,
                uv: self
                    .planet_texture
                    .map_or(pos2(0.0, 0.0), |_| pos2(across / 2.0 - self.turn, down.clamp(0.02, 0.98))),
                color: ink(tint * (night + (1.0 - night) * day), 1.0),
            });
        }
        weave(&mut mesh, steps + 1);
        mesh
    }

    fn air(&self, painter: &Painter) {
        let (air, Disc { radius, .. }) = (&self.planet.atmosphere, self.disc);
        if air.depth > 0.0 {
            let depth = (air.depth.min(1.0) * radius).max(2.0);
            let layers = [(radius * 0.7, 0.0), (radius, 0.8), (radius + depth * 0.3, 0.36), (radius + depth, 0.0)];
            painter.add(annulus(self.disc, &layers, |outward, density| {
                ink(channels(air.color) * density * (0.62 + 0.38 * outward.dot(self.sunward)), 0.0)
            }));
        }
    }

    /// The half of the rings that starts at this angle.
    fn rings(&self, painter: &Painter, start: f32) {
        let rings = &self.planet.rings;
        if rings.width <= 0.0 {
            return;
        }
        let (mut mesh, tilt) = (Mesh::default(), Rot2::from_angle(-rings.tilt.to_radians()));
        for (across, opacity) in RING_BANDS {
            let radius = self.disc.radius * (rings.inner + rings.width * across).min(4.0);
            for spoke in 0..=SPOKES / 2 {
                let outward = tilt * (Vec2::angled(start + spoke as f32 / SPOKES as f32 * TAU) * vec2(1.0, 0.3));
                let light = 0.8 + 0.2 * outward.dot(self.sunward);
                let color = ink(channels(rings.color) * light * opacity.sqrt(), opacity);
                mesh.colored_vertex(self.disc.center + outward * radius, color);
            }
        }
        weave(&mut mesh, SPOKES / 2 + 1);
        painter.add(mesh);
    }
}

/// White hot in the middle, and its own color at the limb.
pub fn sun(painter: &Painter, disc: Disc, color: Vec3) {
    let layers = [(0.0, 0.92), (disc.radius * 0.65, 0.75), (disc.radius, 0.25), (disc.radius * 1.12 + 1.0, 0.0)];
    let shade = |_, heat: f32| if heat > 0.0 { ink(color.lerp(Vec3::ONE, heat), 1.0) } else { Color32::TRANSPARENT };
    painter.add(annulus(disc, &layers, shade));
}

/// Circles about a disc's center, each with a radius and a number that `shade` turns into a color.
fn annulus(disc: Disc, layers: &[(f32, f32)], shade: impl Fn(Vec2, f32) -> Color32) -> Mesh {
    let mut mesh = Mesh::default();
    for &(radius, amount) in layers {
        for outward in (0..=SPOKES).map(|spoke| Vec2::angled(spoke as f32 / SPOKES as f32 * TAU)) {
            mesh.colored_vertex(disc.center + outward * radius, shade(outward, amount));
        }
    }
    weave(&mut mesh, SPOKES + 1);
    mesh
}
