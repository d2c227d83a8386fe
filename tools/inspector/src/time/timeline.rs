//! The timeline itself: a ruler, the selected agent's actions, flags, and the playhead that is dragged.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, Color32, CursorIcon, Painter, Rangef, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{BAD, DIM, EDGE, NIGHT, RAISED, TEXT};
use starloom_pack::{Hash, printable};
use starloom_sim::Change;

use super::spans::ActionSpan;
use super::{SECOND, seconds};
use crate::selection::{branch_name, node_name};

const RULER: f32 = 17.0;
const MAX_LANES: usize = 3;
const COLORS: [[u8; 3]; 7] = [
    [92, 214, 255],
    [110, 140, 255],
    [180, 130, 255],
    [255, 130, 200],
    [255, 170, 90],
    [70, 220, 190],
    [160, 230, 110],
];

/// Takes ticks to places across the screen, and back.
#[derive(Clone, Copy)]
struct TimeAxis {
    first: u64,
    last: u64,
    across: Rangef,
}

impl TimeAxis {
    fn new(span: &RangeInclusive<u64>, across: Rangef) -> Self {
        Self { first: *span.start(), last: *span.end(), across }
    }

    /// A young match does not stretch to fill the track.
    fn points_a_tick(self) -> f32 {
        self.across.span() / (self.last - self.first).max(5 * SECOND) as f32
    }

    fn x(self, tick: u64) -> f32 {
        self.across.min + tick.saturating_sub(self.first) as f32 * self.points_a_tick()
    }

    fn tick(self, x: f32) -> u64 {
        self.first.saturating_add(((x - self.across.min) / self.points_a_tick()).round() as u64).min(self.last)
    }

    /// The ticks that the ruler numbers.
    fn rounds(self) -> impl Iterator<Item = u64> {
        let has_room = |step: &u64| *step as f32 * self.points_a_tick() >= 56.0;
        let step = [1, 2, 5, 10, 30].map(|seconds| seconds * SECOND).into_iter().find(has_room).unwrap_or(60 * SECOND);
        (self.first.next_multiple_of(step)..=self.last).step_by(step as usize)
    }
}

pub struct Timeline<'a> {
    pub span: RangeInclusive<u64>,
    pub tick: u64,
    pub spans: &'a [ActionSpan],
    /// Moments to point out, each with its name and color.
    pub flags: &'a [(u64, &'static str, Color32)],
}

impl Timeline<'_> {
    /// Returns the tick that the playhead is being dragged to.
    pub fn show(&self, ui: &mut Ui) -> Option<u64> {
        let rect = ui.available_rect_before_wrap();
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
        let (painter, scale) = (ui.painter_at(rect), TimeAxis::new(&self.span, rect.x_range().shrink(6.0)));
        painter.rect_filled(rect, 3.0, NIGHT);
        for tick in scale.rounds() {
            painter.vline(scale.x(tick), rect.y_range(), (1.0, EDGE.gamma_multiply(0.7)));
            let label = parts::line(&painter, &format!("{} s", tick / SECOND), 11.0, 60.0);
            parts::put(&painter, pos2(scale.x(tick) + 4.0, rect.top() + 2.0), Align2::LEFT_TOP, label, DIM);
        }
        let lanes = rect.with_min_y(rect.top() + RULER).with_max_y(rect.bottom() - 3.0);
        let count = self.spans.iter().map(|span| span.lane + 1).max().unwrap_or(1).min(MAX_LANES);
        for span in self.spans.iter().filter(|span| span.lane < count) {
            let (height, left) = (lanes.height() / count as f32, scale.x(span.from));
            let size = vec2((scale.x(span.to) - left - 1.0).max(2.0), height - 1.0);
            let place = Rect::from_min_size(pos2(left, lanes.top() + height * span.lane as f32), size);
            bar(&painter, place, span);
            if response.hover_pos().is_some_and(|pointer| place.contains(pointer)) {
                response.clone().on_hover_text_at_pointer(describe(span));
            }
        }
        let head = scale.x(self.tick);
        painter.rect_filled(lanes.with_min_x(head), 0.0, NIGHT.gamma_multiply(0.5));
        for &(tick, name, color) in self.flags.iter().filter(|flag| self.span.contains(&flag.0)) {
            flag(&painter, rect, scale.x(tick), name, color);
        }
        painter.vline(head, rect.y_range(), (2.0, TEXT));
        let grip = [vec2(-6.0, 0.0), vec2(6.0, 0.0), vec2(0.0, 8.0)].map(|corner| pos2(head, rect.top()) + corner);
        painter.add(Shape::convex_polygon(grip.into(), TEXT, Stroke::NONE));
        response.interact_pointer_pos().map(|pointer| scale.tick(pointer.x))
    }
}

fn label(span: &ActionSpan) -> String {
    let (branch, name) = (branch_name(&span.node), node_name(&span.node));
    printable(&branch.map_or(name.into(), |branch| format!("{branch} › {name}"))).into()
}

fn describe(span: &ActionSpan) -> String {
    let end = span.end.map_or("still running".into(), |end| end.to_string());
    format!("{}\nfrom {} for {}, {end}", parts::brief(&label(span)), seconds(span.from), seconds(span.to - span.from))
}

/// Each action keeps a color of its own, from agent to agent and from run to run.
fn bar(painter: &Painter, rect: Rect, span: &ActionSpan) {
    let [red, green, blue] = COLORS[usize::from(Hash::of(node_name(&span.node).as_bytes()).0[0]) % COLORS.len()];
    let color = Color32::from_rgb(red, green, blue);
    painter.rect_filled(rect, 2.0, RAISED.lerp_to_gamma(color, if rect.width() > 3.0 { 0.3 } else { 1.0 }));
    painter.rect_filled(rect.with_max_y(rect.top() + 2.0), 1.0, color);
    if span.end == Some(Change::Failed) {
        painter.rect_filled(rect.with_min_x(rect.right() - 2.0), 0.0, BAD);
    }
    if rect.width() > 24.0 {
        let fit =
            |text: &str| parts::line(painter, text, (rect.height() - 2.0).clamp(8.0, 13.0).floor(), rect.width() - 8.0);
        let text = Some(fit(&label(span))).filter(|whole| !whole.elided);
        let text = text.unwrap_or_else(|| fit(&printable(node_name(&span.node))));
        parts::put(painter, rect.left_center() + vec2(5.0, 1.0), Align2::LEFT_CENTER, text, TEXT);
    }
}

fn flag(painter: &Painter, track: Rect, x: f32, name: &str, color: Color32) {
    let name = parts::line(painter, name, 11.0, 200.0);
    let size = vec2(name.size().x + 14.0, RULER - 2.0);
    let cloth = Rect::from_min_size(pos2(if x + size.x > track.right() { x - size.x } else { x }, track.top()), size);
    painter.vline(x, track.y_range(), (1.5, color));
    painter.rect_filled(cloth, 2.0, color);
    parts::put(painter, cloth.center(), Align2::CENTER_CENTER, name, NIGHT);
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACROSS: Rangef = Rangef { min: 200.0, max: 1100.0 };

    #[test]
    fn every_tick_has_a_place_and_a_drag_stays_in_the_span() {
        for span in [0..=0, 0..=90, 5000..=6800, 1 << 40..=(1 << 40) + 18_000] {
            let scale = TimeAxis::new(&span, ACROSS);
            assert!(span.clone().all(|tick| scale.tick(scale.x(tick)) == tick));
            assert_eq!(scale.tick(-1e9)..=scale.tick(1e9), span);
        }
    }

    #[test]
    fn the_ruler_counts_round_seconds_with_room_between() {
        let check = |span, expected: &[u64]| {
            assert_eq!(TimeAxis::new(&span, ACROSS).rounds().map(|tick| tick / SECOND).collect::<Vec<_>>(), expected);
        };
        check(0..=200, &[0, 1, 2, 3]);
        check(100..=3700, &[5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60]);
    }
}
