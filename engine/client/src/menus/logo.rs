//! The wordmark: letters of one thread, which runs on to a star.

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use crate::widgets::theme::{ACCENT, GOLD, TEXT};

/// Each letter's strokes, on a grid 4 wide and 6 high.
const LETTERS: [&[&[[u8; 2]]]; 8] = [
    &[&[[4, 0], [1, 0], [0, 1], [0, 2], [1, 3], [3, 3], [4, 4], [4, 5], [3, 6], [0, 6]]],
    &[&[[0, 0], [4, 0]], &[[2, 0], [2, 6]]],
    &[&[[0, 6], [0, 1], [1, 0], [3, 0], [4, 1], [4, 6]], &[[0, 4], [4, 4]]],
    &[&[[0, 6], [0, 0], [3, 0], [4, 1], [4, 3], [3, 4], [0, 4]], &[[2, 4], [4, 6]]],
    &[&[[0, 0], [0, 5], [1, 6], [4, 6]]],
    RING,
    RING,
    &[&[[0, 6], [0, 0], [1, 0], [2, 2], [3, 0], [4, 0], [4, 6]]],
];
const RING: &[&[[u8; 2]]] = &[&[[2, 0], [3, 0], [4, 1], [4, 5], [3, 6], [1, 6], [0, 5], [0, 1], [1, 0], [2, 0]]];
const ADVANCE: f32 = 5.7;
const SIZE: Vec2 = vec2(ADVANCE * 7.0 + 4.0, 9.5);

/// The room that it takes at this width.
pub fn size(width: f32) -> Vec2 {
    SIZE * width / SIZE.x
}

/// Paints it with its thread drawn out to `progress`, from 0 to 1.
pub fn paint(painter: &Painter, corner: Pos2, width: f32, progress: f32) {
    let unit = width / SIZE.x;
    for (index, strokes) in LETTERS.into_iter().enumerate() {
        let point = |&[x, y]: &[u8; 2]| corner + vec2(index as f32 * ADVANCE + f32::from(x), y.into()) * unit;
        let color = if index < 4 { TEXT } else { ACCENT };
        for stroke in strokes {
            painter.add(Shape::line(stroke.iter().map(point).collect(), Stroke::new(unit * 0.55, color)));
        }
    }
    let start = corner + vec2(0.0, 8.2 * unit);
    let tip = start + vec2(width * progress, 0.0);
    painter.line_segment([start, start + vec2(width, 0.0)], Stroke::new(1.0, Color32::from_white_alpha(30)));
    painter.line_segment([start, tip], Stroke::new(1.5, GOLD));
    for long in [Vec2::X, Vec2::Y] {
        let (long, short) = (long * unit * 1.4, long.rot90() * unit * 0.3);
        painter.add(Shape::convex_polygon(vec![tip + long, tip - short, tip - long, tip + short], GOLD, Stroke::NONE));
    }
}
