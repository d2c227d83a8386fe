//! What both maps paint with: glows that add their light, and labels that keep clear of each other.

use bevy::math::Vec3;
use bevy_egui::egui::{
    Align2, Color32, ColorImage, Context, Mesh, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions, Vec2,
    pos2, vec2,
};
use image::RgbaImage;
use starloom_kinds::{Color, Id, Star};
use starloom_loader::Catalog;
use starloom_protocol::MapLocation;
use starloom_render::textures;

use crate::widgets::parts;

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
/// The nearest that the pointer need come to something small, in points.
pub const PICK_REACH: f32 = 14.0;
const MAX_LABELS: usize = 240;
const LABEL_SIZE: f32 = 13.0;

/// Where something is on the screen.
#[derive(Clone, Copy)]
pub struct Disc {
    pub center: Pos2,
    pub radius: f32,
}

/// One of the maps, as it is in this frame.
pub trait MapLayout {
    /// Where a location is, if it exists.
    fn locate(&self, location: MapLocation) -> Option<Disc>;
    /// Whether a mark at `location` belongs on this map.
    fn has(&self, location: MapLocation) -> bool;
    /// Points to one of the galaxy's units, where those apply.
    fn galaxy_scale(&self) -> Option<f32>;
    fn pick(&self, point: Pos2) -> Option<MapLocation>;
    fn name(&self, location: MapLocation) -> Option<String>;
    /// What to name if there is room, the most important first.
    fn named(&self) -> Vec<MapLocation>;
}

/// Red, green and blue from 0 to 1, as they are written.
pub fn channels(color: Color) -> Vec3 {
    Vec3::from(color.0.map(f32::from)) / 255.0
}

/// A color that covers `opacity` of what is behind it. With none, it only adds its light.
pub fn ink(color: Vec3, opacity: f32) -> Color32 {
    let [red, green, blue, alpha] = (color.extend(opacity) * 255.0).to_array().map(|channel| channel as u8);
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// A class's color, deepened because a small light looks paler than it is, and its width beside others.
pub fn star_look(catalog: &Catalog, class: Option<Id>) -> (Vec3, f32) {
    let look = |star: &Star| (channels(star.color).powf(1.6), star.size.clamp(0.2, 6.0).sqrt());
    class.and_then(|class| catalog.get::<Star>(class)).map_or_else(|| look(&Star::default()), |star| look(star))
}

/// A picture that adds its light to what is behind it.
pub fn light(picture: &RgbaImage) -> ColorImage {
    let pixels = picture.pixels().map(|pixel| Color32::from_rgb_additive(pixel[0], pixel[1], pixel[2]));
    ColorImage::new([picture.width() as usize, picture.height() as usize], pixels.collect())
}

/// The texture of [`Glows`].
pub fn glow_texture(context: &Context) -> TextureHandle {
    let dot = textures::dot(96, textures::soft);
    let pixels = dot.pixels().map(|pixel| Color32::from_rgb_additive(pixel[3], pixel[3], pixel[3]));
    context.load_texture("glow", ColorImage::new([96; 2], pixels.collect()), TextureOptions::LINEAR)
}

/// Any number of soft lights, in one draw call.
pub struct Glows(pub Mesh);

impl Glows {
    pub fn new(texture: TextureId) -> Self {
        Self(Mesh::with_texture(texture))
    }

    pub fn add(&mut self, center: Pos2, radius: f32, color: Vec3) {
        self.0.add_rect_with_uv(Rect::from_center_size(center, Vec2::splat(2.0 * radius)), WHOLE, ink(color, 0.0));
    }
}

/// Joins a mesh's vertices, which came in rows of `width`, into a grid.
pub fn weave(mesh: &mut Mesh, width: u32) {
    let corners = (mesh.vertices.len() as u32).saturating_sub(width);
    for corner in (0..corners).filter(|corner| corner % width != width - 1) {
        mesh.add_triangle(corner, corner + 1, corner + width);
        mesh.add_triangle(corner + 1, corner + width + 1, corner + width);
    }
}

/// The words on a map. The first to ask for a place keeps it.
#[derive(Default)]
pub struct Labels(Vec<(Rect, String)>);

impl Labels {
    /// Writes below a disc, unless a label there says it already.
    pub fn name(&mut self, painter: &Painter, disc: Disc, text: String, color: Color32) {
        let near = disc.radius + 3.0 * LABEL_SIZE;
        if !self.0.iter().any(|(rect, said)| *said == text && rect.distance_to_pos(disc.center) < near) {
            let below = disc.center + vec2(0.0, disc.radius + 5.0);
            self.put(painter, [below], Align2::CENTER_TOP, text, color);
        }
    }

    /// Writes above a disc, over any labels that are there.
    pub fn caption(&mut self, painter: &Painter, disc: Disc, text: String, color: Color32) {
        let places = [0.0, 1.0, 2.0].map(|line| disc.center - vec2(0.0, disc.radius + 3.0 + line * LABEL_SIZE * 1.35));
        self.put(painter, places, Align2::CENTER_BOTTOM, text, color);
    }

    fn put<const N: usize>(
        &mut self,
        painter: &Painter,
        places: [Pos2; N],
        align: Align2,
        text: String,
        color: Color32,
    ) {
        if self.0.len() >= MAX_LABELS || !painter.clip_rect().expand(60.0).contains(places[0]) {
            return;
        }
        let line = parts::line(painter, &text, LABEL_SIZE, 260.0);
        let is_free = |rect: &Rect| self.0.iter().all(|(taken, _)| !taken.intersects(*rect));
        if let Some(rect) = places.map(|place| align.anchor_size(place, line.size())).into_iter().find(is_free) {
            parts::shadowed(painter, rect.min, Align2::LEFT_TOP, line, color);
            self.0.push((rect.expand2(vec2(3.0, 0.0)), text));
        }
    }
}
