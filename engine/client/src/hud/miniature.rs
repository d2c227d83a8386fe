//! Small pictures of definitions' looks.
//!
//! Parts pass through each other, so sorting their faces would not do. Each picture is drawn here with a depth buffer,
//! which for so few pixels is cheaper than another camera, and again only when it would come out otherwise.

use std::sync::Arc;

use bevy::color::{ColorToComponents, LinearRgba, Srgba};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{Quat, ResMut, Resource, Transform, Vec3, Vec4, vec3};
use bevy_egui::egui::{self, Color32, ColorImage, Painter, Rect, TextureHandle, TextureOptions, pos2};
use rustc_hash::FxHashMap;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_sim::EntityKind;

use crate::render::{Face, Faces, team_color};
use crate::view::MatchView;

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
    pub kind: EntityKind,
    pub id: Id,
    pub team: Option<Id>,
    /// Where its front and its top point. Without them it turns slowly.
    pub attitude: Option<(Vec3, Vec3)>,
    /// Whether to draw four times the pixels that are shown, to smooth its edges.
    pub is_smooth: bool,
}

/// The pictures that were on the screen in the last frame, by widget.
#[derive(Resource, Default)]
pub struct MiniatureCache(FxHashMap<(egui::Id, EntityKind, Id), Miniature>);

#[derive(SystemParam)]
pub struct Miniatures<'w> {
    cache: ResMut<'w, MiniatureCache>,
    faces: Faces<'w>,
}

struct Miniature {
    catalog: Arc<Catalog>,
    faces: Arc<[Face]>,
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

pub fn forget_unseen(mut miniatures: ResMut<MiniatureCache>) {
    miniatures.0.retain(|_, miniature| std::mem::take(&mut miniature.is_seen));
}

impl Miniatures<'_> {
    pub fn paint(
        &mut self,
        painter: &Painter,
        id: egui::Id,
        rect: Rect,
        figure: Figure,
        match_view: &MatchView,
        tint: Color32,
    ) {
        let wanted = match figure.attitude {
            Some((front, top)) => Transform::IDENTITY.looking_to(-front, top).rotation,
            None => Quat::from_rotation_y(2.6 + ((match_view.time * SPIN_RATE).floor() / SPIN_RATE * SPIN) as f32),
        };
        let key = (id, figure.kind, figure.id);
        if !self.cache.0.get(&key).is_some_and(|it| Arc::ptr_eq(&it.catalog, &match_view.catalog))
            && let Some(faces) = self.faces.of(figure.kind, figure.id, &match_view.catalog)
        {
            let catalog = match_view.catalog.clone();
            self.cache.0.insert(key, Miniature { catalog, faces, rotation: wanted, picture: None, is_seen: true });
        }
        let Some(miniature) = self.cache.0.get_mut(&key) else { return };
        let glides = figure.attitude.is_some() && miniature.rotation.angle_between(wanted) > 0.005;
        let share = 1.0 - (-14.0 * match_view.delta).exp();
        miniature.rotation = if glides { miniature.rotation.slerp(wanted, share) } else { wanted };
        miniature.is_seen = true;

        let (side, fineness) = (rect.size().min_elem(), if figure.is_smooth { 2.0 } else { 1.0 });
        let shot = Shot {
            rotation: Transform::IDENTITY.looking_to(SIGHT, Vec3::Y).rotation.inverse() * miniature.rotation,
            team: team_color(match_view, figure.team).to_linear().to_vec3(),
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

impl Shot {
    fn draw(&self, faces: &[Face]) -> ColorImage {
        let mut image = ColorImage::filled([self.pixels; 2], Color32::TRANSPARENT);
        let mut depths = vec![f32::MIN; image.pixels.len()];
        let half = self.pixels as f32 / 2.0;
        for face in faces {
            let [a, b, c] = face.corners.map(|corner| self.rotation * corner);
            let Some(normal) = (b - a).cross(c - a).try_normalize().filter(|normal| normal.z > 0.0) else { continue };
            let light = if face.is_unlit { 1.0 } else { 0.3 + 0.9 * normal.dot(LIGHT).max(0.0) + 0.15 * normal.z };
            let team = if face.is_team { self.team } else { Vec3::ONE };
            let srgb = |light: Vec3| Srgba::from(LinearRgba::from_vec3(light * team)).to_vec3();
            let (lit, glow) = match face.pattern {
                Some(_) => (srgb(face.color * light), srgb(face.glow)),
                None => (srgb(face.color * light + face.glow), Vec3::ZERO),
            };
            let lit = lit.extend(face.opacity);
            let plain = premultiplied(lit);
            let [a, b, c] = [a, b, c].map(|corner| vec3(half + corner.x * half, half - corner.y * half, corner.z));
            cover([a, b, c], self.pixels, |index, shares| {
                let depth = shares.dot(vec3(a.z, b.z, c.z));
                if depth > depths[index] {
                    let color = face.pattern.as_ref().map_or(plain, |it| premultiplied(it.at(shares, lit, glow)));
                    if color.is_opaque() {
                        (image.pixels[index], depths[index]) = (color, depth);
                    } else {
                        image.pixels[index] = image.pixels[index].blend(color);
                    }
                }
            });
        }
        image
    }
}

fn premultiplied(color: Vec4) -> Color32 {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    let [red, green, blue, alpha] = (color.with_w(1.0) * color.w * 255.0 + 0.5).to_array().map(|value| value as u8);
    Color32::from_rgba_premultiplied(red, green, blue, alpha)
}

/// Visits each pixel of a square image whose middle is in a triangle, with the share that each corner has there.
fn cover([a, b, c]: [Vec3; 3], side: usize, mut visit: impl FnMut(usize, Vec3)) {
    let mut corners = [(a, Vec3::X), (b, Vec3::Y), (c, Vec3::Z)];
    corners.sort_by(|(a, _), (b, _)| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    let span = |from: f32, to: f32| (from - 0.5).ceil() as usize..((to - 0.5).ceil() as usize).min(side);
    for row in span(top.0.y, bottom.0.y) {
        let y = row as f32 + 0.5;
        let along = |(from, first): (Vec3, Vec3), (to, last): (Vec3, Vec3)| {
            let share = (y - from.y) / (to.y - from.y);
            (from.lerp(to, share).x, first.lerp(last, share))
        };
        let (long, short) =
            (along(top, bottom), if y < middle.0.y { along(top, middle) } else { along(middle, bottom) });
        let ((left, first), (right, last)) = if long.0 < short.0 { (long, short) } else { (short, long) };
        let slope = (last - first) / (right - left);
        for column in span(left, right) {
            visit(row * side + column, first + slope * (column as f32 + 0.5 - left));
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;
    use crate::render::tests::assets::{app_with, model_pack, wait_for};

    fn faces_of(files: &[(&str, Vec<u8>)]) -> Arc<[Face]> {
        let mut app = app_with(files);
        let catalog = app.world().resource::<MatchView>().catalog.clone();
        let ask = move |faces: Faces| faces.of(EntityKind::Prop, "t:x".into(), &catalog);
        wait_for(&mut app, |world| world.run_system_once(ask.clone()).unwrap())
    }

    #[test]
    fn a_model_is_drawn_with_its_texture_and_right_side_out_when_mirrored() {
        let faces = faces_of(&model_pack());
        let draw = |turn| Shot { rotation: Quat::from_rotation_y(turn), team: Vec3::ONE, pixels: 32 }.draw(&faces);
        let [left, right] = [draw(0.0)[(10, 25)], draw(0.0)[(24, 25)]];
        assert!(left.b() > 100 && left.r() == 0 && right.r() > 100 && right.b() == 0, "{left:?} {right:?}");
        assert!(draw(std::f32::consts::PI).pixels.iter().all(|pixel| *pixel == Color32::TRANSPARENT));
    }

    #[test]
    fn a_part_hides_what_is_behind_it_from_either_side() {
        let text = r##"[prop.x]
            parts.front = { position = [0, 0, 1], color = "#ff0000" }
            parts.back = { position = [0, 0, -1], color = "#0000ff" }"##;
        let faces = faces_of(&[("t/content/a.toml", text.into())]);
        let draw = |turn| Shot { rotation: Quat::from_rotation_y(turn), team: Vec3::ONE, pixels: 32 }.draw(&faces);
        let (ahead, behind) = (draw(0.0), draw(std::f32::consts::PI));
        assert!(ahead[(16, 16)].r() > 100 && ahead[(16, 16)].b() == 0);
        assert!(behind[(16, 16)].b() > 100 && behind[(16, 16)].r() == 0);
        assert_eq!(ahead[(0, 0)], Color32::TRANSPARENT);
    }
}
