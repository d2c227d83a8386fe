//! The parts of the window that egui has drawn on, as a few rectangles.

use bevy::math::{URect, UVec2, Vec2, uvec2, vec2};
use bevy_egui::egui::epaint::Primitive;
use bevy_egui::egui::{ClippedPrimitive, Rect};

/// The side of the squares that the window is divided into, in pixels.
const TILE: u32 = 32;

/// Rectangles in pixels, which hold every triangle of `jobs` and do not overlap.
pub fn of(jobs: &[ClippedPrimitive], pixels_per_point: f32, window: UVec2) -> Vec<URect> {
    let size = uvec2(window.x.div_ceil(TILE), window.y.div_ceil(TILE));
    let mut tiles = vec![false; size.element_product() as usize];
    let mut mark = |area: Rect| {
        let [low, high] = [area.min, area.max].map(|at| vec2(at.x, at.y) * pixels_per_point / TILE as f32);
        let [low, high] = [low.floor(), high.ceil()].map(|at| at.max(Vec2::ZERO).as_uvec2().min(size));
        for row in (low.y..high.y).filter(|_| area.is_positive()) {
            tiles[(row * size.x + low.x) as usize..(row * size.x + high.x) as usize].fill(true);
        }
    };
    for ClippedPrimitive { clip_rect, primitive } in jobs {
        match primitive {
            Primitive::Callback(callback) => mark(callback.rect.intersect(*clip_rect)),
            Primitive::Mesh(mesh) => {
                let corners =
                    mesh.indices.as_chunks::<3>().0.iter().map(|at| at.map(|at| mesh.vertices[at as usize].pos));
                corners.for_each(|corners| mark(Rect::from_points(&corners).intersect(*clip_rect)));
            }
        }
    }
    let in_pixels = |tiles: URect| URect { min: tiles.min * TILE, max: (tiles.max * TILE).min(window) };
    rectangles(&tiles, size.x).into_iter().map(in_pixels).collect()
}

/// Each run of marked tiles in a row, joined to the same run in the row above.
fn rectangles(tiles: &[bool], width: u32) -> Vec<URect> {
    let mut found: Vec<URect> = Vec::new();
    for (y, row) in (0..).zip(tiles.chunks(width.max(1) as usize)) {
        let mut x = 0;
        for run in row.chunk_by(bool::eq) {
            let area = URect::new(x, y, x + run.len() as u32, y + 1);
            x = area.max.x;
            match found.iter_mut().find(|above| (above.min.x, above.max) == (area.min.x, uvec2(x, y))) {
                _ if !run[0] => {}
                Some(above) => above.max = area.max,
                None => found.push(area),
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Color32, Mesh, pos2};

    use super::*;

    #[test]
    fn covers_what_is_drawn_within_its_clip_and_the_window_and_no_more() {
        let (mut mesh, area) = (Mesh::default(), |[a, b, c, d]: [f32; 4]| Rect::from_min_max(pos2(a, b), pos2(c, d)));
        for drawn in [[5.0, 5.0, 20.0, 40.0], [70.0, -9.0, 500.0, 10.0], [0.0, 60.0, 10.0, 70.0]] {
            mesh.add_colored_rect(area(drawn), Color32::WHITE);
        }
        let job = ClippedPrimitive { clip_rect: area([0.0, 0.0, 999.0, 50.0]), primitive: Primitive::Mesh(mesh) };
        assert_eq!(of(&[job], 2.0, uvec2(200, 200)), [URect::new(0, 0, 64, 96), URect::new(128, 0, 200, 32)]);
    }
}
