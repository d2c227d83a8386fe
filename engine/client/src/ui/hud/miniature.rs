//! Small pictures of definitions' looks.
//!
//! Parts pass through each other, so sorting their faces would not do. Each picture is drawn here with a depth buffer,
//! which for so few pixels is cheaper than another camera, and again only when it would come out otherwise.

use std::sync::Arc;

use bevy::color::{ColorToComponents, ColorToPacked, LinearRgba, Srgba};
use bevy::prelude::{Quat, ResMut, Resource, Transform, Vec3, vec3};
use bevy_egui::egui::{self, Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, pos2};
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_sim::ThingKind;

use crate::scene::{Face, faces_of, team_color};
use crate::stage::Stage;

/// The line of sight: from behind, to the right and above.
const SIGHT: Vec3 = vec3(0.62, -0.4, 0.68);
/// Toward the light, as the viewer sees it.
const LIGHT: Vec3 = vec3(-0.36, 0.8, 0.48);
/// The most pixels across a picture.
const LARGEST: usize = 320;
/// Radians a second, and how many times a second what turns by itself is drawn again.
const SPIN: f64 = 0.6;
const SPIN_RATE: f64 = 30.0;

/// What a miniature shows.
#[derive(Clone, Copy)]
pub struct Figure {
    pub kind: ThingKind,
    pub id: Id,
    pub team: Option<Id>,
    /// Where its front and its top point. Without them it turns slowly.
    pub attitude: Option<(Vec3, Vec3)>,
    /// Whether to draw four times the pixels that are shown, to smooth its edges.
    pub is_smooth: bool,
}

/// The pictures that were on the screen in the last frame, by widget.
#[derive(Resource, Default)]
pub struct Miniatures(FxHashMap<(egui::Id, ThingKind, Id), Miniature>);

struct Miniature {
    catalog: Arc<Catalog>,
    /// Fitted into the ball of radius 1, with glass last.
    faces: Vec<Face>,
    /// It eases after the script's attitude, which may be set only now and then.
    rotation: Quat,
    picture: Option<(Shot, TextureHandle)>,
    is_seen: bool,
}

/// All that a picture depends on besides its faces.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    /// From the look's axes to the viewer's.
    rotation: Quat,
    team: Vec3,
    pixels: usize,
}

pub fn forget_unseen(mut miniatures: ResMut<Miniatures>) {
    miniatures.0.retain(|_, miniature| std::mem::take(&mut miniature.is_seen));
}

impl Miniatures {
    pub fn paint(&mut self, painter: &Painter, id: egui::Id, rect: Rect, figure: Figure, stage: &Stage, tint: Color32) {
        let wanted = match figure.attitude {
            Some((front, top)) => Transform::IDENTITY.looking_to(-front, top).rotation,
            None => Quat::from_rotation_y(2.6 + ((stage.time * SPIN_RATE).floor() / SPIN_RATE * SPIN) as f32),
        };
        let make = || Miniature {
            catalog: stage.catalog.clone(),
            faces: fitted(faces_of(figure.kind, figure.id, &stage.catalog)),
            rotation: wanted,
            picture: None,
            is_seen: true,
        };
        let miniature = self.0.entry((id, figure.kind, figure.id)).or_insert_with(make);
        if !Arc::ptr_eq(&miniature.catalog, &stage.catalog) {
            *miniature = make();
        }
        let glides = figure.attitude.is_some() && miniature.rotation.angle_between(wanted) > 0.005;
        let share = 1.0 - (-14.0 * stage.delta).exp();
        miniature.rotation = if glides { miniature.rotation.slerp(wanted, share) } else { wanted };
        miniature.is_seen = true;

        let (side, fineness) = (rect.size().min_elem(), if figure.is_smooth { 2.0 } else { 1.0 });
        let shot = Shot {
            rotation: Transform::IDENTITY.looking_to(SIGHT, Vec3::Y).rotation.inverse() * miniature.rotation,
            team: team_color(stage, figure.team).to_linear().to_vec3(),
            pixels: ((fineness * side * painter.pixels_per_point()) as usize).clamp(1, LARGEST),
        };
        let (drawn, texture) = miniature.picture.get_or_insert_with(|| {
            (shot, painter.ctx().load_texture("miniature", shot.draw(&miniature.faces), TextureOptions::LINEAR))
        });
        if std::mem::replace(drawn, shot) != shot {
            texture.set(shot.draw(&miniature.faces), TextureOptions::LINEAR);
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(texture.id(), Rect::from_center_size(rect.center(), egui::Vec2::splat(side)), whole, tint);
    }
}

fn fitted(mut faces: Vec<Face>) -> Vec<Face> {
    let corners = || faces.iter().flat_map(|face| face.corners);
    let middle = corners().fold(Vec3::INFINITY, Vec3::min).midpoint(corners().fold(Vec3::NEG_INFINITY, Vec3::max));
    let radius = corners().map(|corner| corner.distance(middle)).fold(1e-6, f32::max);
    faces.iter_mut().for_each(|face| face.corners = face.corners.map(|corner| (corner - middle) / radius));
    faces.sort_by_key(|face| face.opacity < 1.0);
    faces
}

impl Shot {
    fn draw(&self, faces: &[Face]) -> ColorImage {
        let mut image = ColorImage::filled([self.pixels; 2], Color32::TRANSPARENT);
        let mut depths = vec![f32::MIN; image.pixels.len()];
        let half = self.pixels as f32 / 2.0;
        for face in faces {
            let [a, b, c] = face.corners.map(|corner| self.rotation * corner);
            let Some(normal) = (b - a).cross(c - a).try_normalize().filter(|normal| normal.z > 0.0) else { continue };
            let paint = if face.is_team { face.color * self.team } else { face.color };
            let light = 0.3 + 0.9 * normal.dot(LIGHT).max(0.0) + 0.15 * normal.z + face.glow.min(2.0);
            let [red, green, blue] = Srgba::from(LinearRgba::from_vec3(paint * light)).to_u8_array_no_alpha();
            let color = Color32::from_rgb(red, green, blue).gamma_multiply(face.opacity);
            let on_image = [a, b, c].map(|corner| vec3(half + corner.x * half, half - corner.y * half, corner.z));
            cover(on_image, self.pixels, |index, depth| match depth > depths[index] {
                true if face.opacity < 1.0 => image.pixels[index] = image.pixels[index].blend(color),
                true => (image.pixels[index], depths[index]) = (color, depth),
                false => {}
            });
        }
        image
    }
}

/// Visits each pixel of a square image whose middle is in a triangle, with the triangle's z there.
fn cover(mut corners: [Vec3; 3], side: usize, mut visit: impl FnMut(usize, f32)) {
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    let span = |from: f32, to: f32| (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(side);
    for row in span(top.y, bottom.y) {
        let y = row as f32 + 0.5;
        let along = |from: Vec3, to: Vec3| from.lerp(to, (y - from.y) / (to.y - from.y));
        let (long, short) = (along(top, bottom), if y < middle.y { along(top, middle) } else { along(middle, bottom) });
        let (left, right) = if long.x < short.x { (long, short) } else { (short, long) };
        let slope = (right.z - left.z) / (right.x - left.x);
        for column in span(left.x, right.x) {
            visit(row * side + column, left.z + slope * (column as f32 + 0.5 - left.x));
        }
    }
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;

    use super::*;

    #[test]
    fn a_part_hides_what_is_behind_it_from_either_side() {
        let text = r##"[prop.x]
            parts.front = { position = [0, 0, 1], color = "#ff0000" }
            parts.back = { position = [0, 0, -1], color = "#0000ff" }"##;
        let catalog = load_fixture(&[("t/content/a.toml", text)]).catalog;
        let faces = fitted(faces_of(ThingKind::Prop, "t:x".into(), &catalog));
        let draw = |turn| Shot { rotation: Quat::from_rotation_y(turn), team: Vec3::ONE, pixels: 32 }.draw(&faces);
        let (ahead, behind) = (draw(0.0), draw(std::f32::consts::PI));
        assert!(ahead[(16, 16)].r() > 100 && ahead[(16, 16)].b() == 0);
        assert!(behind[(16, 16)].b() > 100 && behind[(16, 16)].r() == 0);
        assert_eq!(ahead[(0, 0)], Color32::TRANSPARENT);
    }
}
