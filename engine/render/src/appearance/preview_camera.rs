//! Draws a preview's triangles on the CPU.
//!
//! Parts pass through each other, so sorting their triangles would not do. For so few pixels, a depth buffer of our own
//! is cheaper than another camera.

use bevy::prelude::*;
use bevy_egui::egui::{Color32, ColorImage};

use super::PreviewTriangle;

/// Toward the light, as the viewer sees it.
const LIGHT: Vec3 = vec3(-0.36, 0.8, 0.48);

/// All that a preview depends on besides its triangles.
#[derive(Clone, Copy, PartialEq)]
pub struct PreviewCamera {
    /// From the definition's axes to the viewer's.
    pub rotation: Quat,
    /// The team's color, in linear light.
    pub team: Vec3,
    /// Along each side of the picture.
    pub pixels: usize,
}

impl PreviewCamera {
    /// The picture, which is clear round the triangles.
    pub fn draw(&self, faces: &[PreviewTriangle]) -> ColorImage {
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
    use std::sync::Arc;

    use bevy::ecs::system::RunSystemOnce;
    use starloom_protocol::ModelKind;

    use super::*;
    use crate::tests::assets::{app_with, model_pack, wait_for};
    use crate::{MatchView, PreviewMeshes};

    fn faces_of(files: &[(&str, Vec<u8>)]) -> Arc<[PreviewTriangle]> {
        let mut app = app_with(files);
        let catalog = app.world().resource::<MatchView>().catalog.clone();
        let ask = move |faces: PreviewMeshes| faces.of(ModelKind::Prop, "t:x".into(), &catalog);
        wait_for(&mut app, |world| world.run_system_once(ask.clone()).unwrap())
    }

    #[test]
    fn a_model_is_drawn_with_its_texture_and_right_side_out_when_mirrored() {
        let faces = faces_of(&model_pack());
        let draw =
            |turn| PreviewCamera { rotation: Quat::from_rotation_y(turn), team: Vec3::ONE, pixels: 32 }.draw(&faces);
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
        let draw =
            |turn| PreviewCamera { rotation: Quat::from_rotation_y(turn), team: Vec3::ONE, pixels: 32 }.draw(&faces);
        let (ahead, behind) = (draw(0.0), draw(std::f32::consts::PI));
        assert!(ahead[(16, 16)].r() > 100 && ahead[(16, 16)].b() == 0);
        assert!(behind[(16, 16)].b() > 100 && behind[(16, 16)].r() == 0);
        assert_eq!(ahead[(0, 0)], Color32::TRANSPARENT);
    }
}
