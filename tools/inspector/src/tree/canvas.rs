//! Which part of the graph is in sight, and how large.

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{Pos2, Rect, Vec2};

const ZOOMS: [f32; 2] = [0.03, 1.6];
/// Names can be read at this zoom.
pub const LEGIBLE: f32 = 0.7;
const MARGIN: f32 = 12.0;

/// Takes the outline's points to those of a canvas whose corner is at zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Canvas(pub TSTransform);

impl Canvas {
    /// Shows all of `bounds`, or its top left if that would take a zoom under `least`.
    pub fn fitting(bounds: Rect, size: Vec2, least: f32) -> Self {
        let room = size - Vec2::splat(2.0 * MARGIN);
        let zoom = (room / bounds.size().max(Vec2::splat(1.0))).min_elem().clamp(least.max(ZOOMS[0]), 1.1);
        let spare = Vec2::X * (room.x - bounds.width() * zoom).max(0.0);
        Self(TSTransform::new(Vec2::splat(MARGIN) + spare / 2.0 - bounds.min.to_vec2() * zoom, zoom))
    }

    /// Zooms, and keeps what is at `anchor` there.
    pub fn zoom(&mut self, factor: f32, anchor: Pos2) {
        let held = self.0.inverse() * anchor;
        self.0.scaling = (self.0.scaling * factor).clamp(ZOOMS[0], ZOOMS[1]);
        self.0.translation += anchor - self.0 * held;
    }

    /// Pans, but never so far that the graph is lost.
    pub fn pan(&mut self, by: Vec2, bounds: Rect, size: Vec2) {
        self.0.translation += by;
        let (shown, kept) = (self.0 * bounds, Vec2::splat(4.0 * MARGIN));
        self.0.translation +=
            (kept - shown.max.to_vec2()).max(Vec2::ZERO) + (size - kept - shown.min.to_vec2()).min(Vec2::ZERO);
    }

    /// Brings `rect` into sight, large enough to read, with the least movement.
    pub fn reveal(&mut self, rect: Rect, size: Vec2) {
        self.zoom((LEGIBLE / self.0.scaling).max(1.0), self.0 * rect.center());
        let shown = (self.0 * rect).expand(MARGIN);
        self.0.translation += (-shown.min.to_vec2()).max(Vec2::ZERO) + (size - shown.max.to_vec2()).min(Vec2::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{pos2, vec2};

    use super::*;

    const SIZE: Vec2 = vec2(500.0, 300.0);
    const SIGHT: Rect = Rect::from_min_max(Pos2::ZERO, pos2(SIZE.x, SIZE.y));
    const TALL: Rect = Rect::from_min_max(Pos2::ZERO, pos2(700.0, 2000.0));

    #[test]
    fn fitting_shows_everything_or_stays_legible() {
        assert!(SIGHT.contains_rect(Canvas::fitting(TALL, SIZE, 0.0).0 * TALL));
        assert_eq!(Canvas::fitting(TALL, SIZE, LEGIBLE).0, TSTransform::new(Vec2::splat(MARGIN), LEGIBLE));
    }

    #[test]
    fn zooming_holds_the_point_under_the_pointer() {
        let (mut canvas, anchor) = (Canvas::fitting(TALL, SIZE, 0.0), pos2(120.0, 80.0));
        let held = canvas.0.inverse() * anchor;
        canvas.zoom(1000.0, anchor);
        assert!((canvas.0 * held).distance(anchor) < 0.01 && canvas.0.scaling == ZOOMS[1]);
    }

    #[test]
    fn the_graph_cannot_be_lost_and_any_node_can_be_found() {
        let node = Rect::from_min_size(pos2(600.0, 1900.0), vec2(100.0, 34.0));
        for fling in [vec2(1e5, 1e5), vec2(-1e5, 1e5), vec2(0.0, -1e5)] {
            let mut canvas = Canvas::fitting(TALL, SIZE, 0.0);
            canvas.pan(fling, TALL, SIZE);
            assert!(SIGHT.intersects(canvas.0 * TALL));
            canvas.reveal(node, SIZE);
            assert!(SIGHT.contains_rect(canvas.0 * node) && canvas.0.scaling >= LEGIBLE - 1e-4);
        }
    }
}
