//! What scripts put on the maps.

use std::f32::consts::TAU;

use bevy_egui::egui::emath::Rot2;
use bevy_egui::egui::{Align, Align2, Area, Color32, Id, Painter, Pos2, Shape, Stroke, Vec2, vec2};
use starloom_protocol::{Mark, MarkShape};

use super::paint::{Disc, Labels, MapLayout};
use crate::hud::WidgetPainter;
use crate::localization::Localization;
use crate::widgets::theme::{self, ACCENT, NIGHT};

/// More panels than this would hide the map.
const MAX_PANELS: usize = 24;

/// A mark, on the screen.
pub struct Pin<'a> {
    pub mark: &'a Mark,
    pub at: Disc,
    to: Option<Disc>,
    /// What its shape is drawn round.
    here: Disc,
    color: Color32,
    scale: f32,
}

impl<'a> Pin<'a> {
    /// Nothing, if the mark belongs on another map or on what has gone.
    pub fn new(mark: &'a Mark, layout: &dyn MapLayout, tick: f64) -> Option<Self> {
        let at = layout.has(mark.at).then(|| layout.locate(mark.at))??;
        let to = mark.to.and_then(|to| layout.locate(to));
        let here = to.zip(mark.journey).map_or(at, |(to, journey)| Disc {
            center: at.center.lerp(to.center, progress(journey, tick)),
            radius: 0.0,
        });
        let scale = if mark.scale.is_finite() { mark.scale.clamp(0.1, 8.0) } else { 1.0 };
        Some(Self { mark, at, to, here, color: mark.color.map_or(ACCENT, theme::of_pack), scale })
    }

    fn outline(&self) -> Disc {
        Disc { radius: self.here.radius + 6.0 * self.scale, ..self.here }
    }

    fn is_in_view(&self, painter: &Painter) -> bool {
        painter.clip_rect().expand(self.outline().radius).contains(self.here.center)
    }

    fn paint_lines(&self, painter: &Painter, galaxy_scale: Option<f32>) {
        let range = self.mark.range.zip(galaxy_scale).map(|(range, scale)| range * scale);
        if let Some(radius) = range.filter(|radius| (1.0..1e6).contains(radius)) {
            painter.circle_stroke(self.here.center, radius, Stroke::new(1.2, self.color.gamma_multiply(0.6)));
        }
        let Some(to) = self.to.filter(|to| to.center.distance(self.at.center) > to.radius + self.at.radius) else {
            return;
        };
        let ends = [self.at.center + self.heading() * self.at.radius, to.center - self.heading() * to.radius];
        painter.line_segment(ends, Stroke::new(1.4 * self.scale, self.color.gamma_multiply(0.6)));
    }

    fn heading(&self) -> Vec2 {
        self.to.map(|to| to.center - self.at.center).filter(|way| way.length() > 0.0).map_or(Vec2::UP, Vec2::normalized)
    }

    fn paint_shape(&self, painter: &Painter) {
        let (Disc { center, radius }, stroke) = (self.outline(), Stroke::new(1.6, self.color));
        match self.mark.shape {
            MarkShape::None => {}
            MarkShape::Ring => _ = painter.circle_stroke(center, radius, stroke),
            MarkShape::Dot => _ = painter.circle(center, 4.0 * self.scale, self.color, Stroke::new(1.0, NIGHT)),
            MarkShape::Diamond => {
                let corner = |quarter: u8| center + Vec2::angled(f32::from(quarter) * TAU / 4.0) * radius * 1.35;
                painter.add(Shape::closed_line((0..4).map(corner).collect(), stroke));
            }
            MarkShape::Arrow => {
                let turn = Rot2::from_angle(self.heading().angle());
                let corners = [vec2(8.0, 0.0), vec2(-5.0, 5.0), vec2(-5.0, -5.0)];
                let corners: Vec<Pos2> = corners.iter().map(|&corner| center + turn * corner * self.scale).collect();
                painter.add(Shape::convex_polygon(corners, self.color, Stroke::new(1.0, NIGHT)));
            }
        }
    }
}

/// How much of a journey between two ticks is behind.
fn progress([departs, arrives]: [f64; 2], tick: f64) -> f32 {
    if tick >= arrives { 1.0 } else { ((tick - departs).max(0.0) / (arrives - departs).max(1e-9)) as f32 }
}

/// Lines, then shapes, then words. All share egui's one texture, and so one draw call.
pub fn paint(painter: &Painter, pins: &[Pin], layout: &dyn MapLayout, labels: &mut Labels, locale: &Localization) {
    pins.iter().for_each(|pin| pin.paint_lines(painter, layout.galaxy_scale()));
    let in_view = || pins.iter().filter(|pin| pin.is_in_view(painter));
    in_view().for_each(|pin| pin.paint_shape(painter));
    for (pin, label) in in_view().filter_map(|pin| Some((pin, pin.mark.label.as_ref()?))).take(200) {
        labels.caption(painter, pin.outline(), locale.text(label), pin.color);
    }
}

pub fn pin_panels(painter: &Painter, pins: &[Pin], drawing: &mut WidgetPainter) {
    let panels =
        pins.iter().filter(|pin| pin.is_in_view(painter)).filter_map(|pin| Some((pin, pin.mark.panel.as_ref()?)));
    for (place, (pin, panel)) in panels.take(MAX_PANELS).enumerate() {
        let beside = pin.here.center + vec2(pin.outline().radius + 8.0, 0.0);
        let area = Area::new(Id::new(("pinned", place)));
        drawing.pin(painter.ctx(), area, (Align2::LEFT_CENTER, beside), panel, Align::Min);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_traveler_waits_at_either_end() {
        assert_eq!(
            [0.0, 60.0, 75.0, 120.0, 500.0].map(|tick| progress([60.0, 120.0], tick)),
            [0.0, 0.0, 0.25, 1.0, 1.0]
        );
        assert_eq!([59.0, 60.0].map(|tick| progress([60.0, 60.0], tick)), [0.0, 1.0]);
        assert_eq!([10.0, 40.0].map(|tick| progress([60.0, 30.0], tick)), [0.0, 1.0]);
    }
}
