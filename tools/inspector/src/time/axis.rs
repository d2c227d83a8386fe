//! Which ticks the timeline shows, and what dragging and the wheel do on any of its tracks.

use std::ops::RangeInclusive;

use bevy_egui::egui::{CursorIcon, Painter, PointerButton, Rangef, Rect, Response, Sense, Ui};
use starloom_client::toolkit::theme::{EDGE, NIGHT, TEXT};

use super::SECOND;

/// A young match does not stretch to fill the track.
const SHORTEST_WHOLE: u64 = 5 * SECOND;
/// The fewest ticks that zooming shows.
const CLOSEST: f64 = 30.0;
/// How far off a track a tick is put at most, in points.
const OVERHANG: f32 = 20.0;

/// Takes ticks to places across the screen, and back.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    span: (u64, u64),
    /// The tick at the left edge, and how many are in view.
    window: (f64, f64),
    across: Rangef,
}

impl TimeAxis {
    pub fn start(self) -> u64 {
        self.span.0
    }

    pub fn end(self) -> u64 {
        self.span.1
    }

    fn points_a_tick(self) -> f64 {
        f64::from(self.across.span()) / self.window.1
    }

    pub fn x(self, tick: u64) -> f32 {
        let x = self.across.min + ((tick.max(self.start()) as f64 - self.window.0) * self.points_a_tick()) as f32;
        self.across.expand(OVERHANG).clamp(x)
    }

    pub fn tick(self, x: f32) -> u64 {
        let tick = self.window.0 + f64::from(x - self.across.min) / self.points_a_tick();
        (tick.round() as u64).clamp(self.start(), self.end())
    }

    pub fn shown(self) -> RangeInclusive<u64> {
        self.tick(self.across.min - OVERHANG)..=self.tick(self.across.max + OVERHANG)
    }

    /// The ticks that the ruler numbers.
    pub fn rounds(self) -> impl Iterator<Item = u64> {
        let has_room = |step: &u64| *step as f64 * self.points_a_tick() >= 56.0;
        let steps = [6, 30].into_iter().filter(|_| self.window.1 < SHORTEST_WHOLE as f64);
        let step = steps.chain([1, 2, 5, 10, 30].map(|seconds| seconds * SECOND)).find(has_room).unwrap_or(60 * SECOND);
        (self.shown().start().next_multiple_of(step)..=*self.shown().end()).step_by(step as usize)
    }
}

/// The part of the timeline that is in view.
#[derive(Default)]
pub struct Zoom {
    /// As that of a [`TimeAxis`]. With none, all is in view.
    window: Option<(f64, f64)>,
    playhead: u64,
}

impl Zoom {
    /// It follows a playhead that moves out of view.
    pub fn axis(&mut self, span: RangeInclusive<u64>, playhead: u64, across: Rangef) -> TimeAxis {
        let (start, end) = span.into_inner();
        let (whole, has_moved) =
            ((end - start).max(SHORTEST_WHOLE) as f64, std::mem::replace(&mut self.playhead, playhead) != playhead);
        self.window = self.window.filter(|window| window.1 < whole).map(|(first, length)| {
            let first = if has_moved { first.clamp(playhead as f64 - length, playhead as f64) } else { first };
            (first.clamp(start as f64, start as f64 + whole - length), length)
        });
        TimeAxis { span: (start, end), window: self.window.unwrap_or((start as f64, whole)), across }
    }

    /// Shows `factor` times as much, and keeps `tick` where it is.
    pub fn scale(&mut self, axis: TimeAxis, tick: u64, factor: f64) {
        let ((first, length), tick) = (axis.window, tick as f64);
        let scaled = (length * factor).max(CLOSEST);
        self.window = Some((tick - (tick - first) * scaled / length, scaled));
    }

    pub fn is_whole(&self) -> bool {
        self.window.is_none()
    }
}

/// What the tracks of one frame share.
pub struct Tracks<'a> {
    pub axis: TimeAxis,
    pub zoom: &'a mut Zoom,
    pub playhead: u64,
    /// The tick that the playhead is being dragged to.
    pub destination: Option<u64>,
}

impl Tracks<'_> {
    /// A track with its grid, what `contents` paints on it, and the playhead.
    pub fn show(&mut self, ui: &mut Ui, rect: Rect, contents: impl FnOnce(&Painter, &Response)) -> Response {
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
        let (painter, axis) = (ui.painter_at(rect), self.axis);
        painter.rect_filled(rect, 3.0, NIGHT);
        axis.rounds().for_each(|tick| _ = painter.vline(axis.x(tick), rect.y_range(), (1.0, EDGE.gamma_multiply(0.7))));
        contents(&painter, &response);
        painter.vline(axis.x(self.playhead), rect.y_range(), (2.0, TEXT));
        if let Some(pointer) = response.hover_pos() {
            // It is taken, so that the rows do not scroll too.
            let wheel = ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
            if wheel != 0.0 {
                self.zoom.scale(axis, axis.tick(pointer.x), f64::from(-wheel / 150.0).exp());
            }
        }
        let is_sliding = response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle);
        if let Some((first, _)) = self.zoom.window.as_mut().filter(|_| is_sliding) {
            *first -= f64::from(response.drag_delta().x) / axis.points_a_tick();
        }
        if response.clicked() || ui.input(|input| input.pointer.primary_down()) {
            self.destination = response.interact_pointer_pos().map(|pointer| axis.tick(pointer.x)).or(self.destination);
        }
        response
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACROSS: Rangef = Rangef { min: 200.0, max: 1100.0 };

    #[test]
    fn every_tick_has_a_place_and_a_drag_stays_in_the_span() {
        for span in [0..=0, 0..=90, 5000..=6800, 1 << 40..=(1 << 40) + 18_000] {
            let scale = Zoom::default().axis(span.clone(), 0, ACROSS);
            assert!(span.clone().all(|tick| scale.tick(scale.x(tick)) == tick));
            assert_eq!(scale.tick(-1e9)..=scale.tick(1e9), span);
        }
    }

    #[test]
    fn the_ruler_counts_round_seconds_with_room_between() {
        let check = |span, expected: &[u64]| {
            let rounds = Zoom::default().axis(span, 0, ACROSS).rounds();
            assert_eq!(rounds.map(|tick| tick / SECOND).collect::<Vec<_>>(), expected);
        };
        check(0..=200, &[0, 1, 2, 3]);
        check(100..=3700, &[5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60]);
    }

    #[test]
    fn zooming_keeps_a_tick_in_its_place_and_the_playhead_in_view() {
        let mut zoom = Zoom::default();
        let whole = zoom.axis(0..=1800, 600, ACROSS);
        zoom.scale(whole, 600, 0.1);
        let close = zoom.axis(0..=1800, 600, ACROSS);
        assert_eq!((close.x(600), close.tick(ACROSS.min), close.tick(ACROSS.max)), (whole.x(600), 540, 720));
        let moved = zoom.axis(0..=1800, 1000, ACROSS);
        assert_eq!(moved.tick(ACROSS.max), 1000);
        zoom.scale(moved, 1000, 20.0);
        assert_eq!((zoom.axis(0..=1800, 1000, ACROSS).shown(), zoom.is_whole()), (0..=1800, true));
    }
}
