//! The timeline itself: a ruler, the selected agent's actions, flags, and the playhead that is dragged.

use std::collections::BTreeMap;

use bevy_egui::egui::ecolor::HsvaGamma;
use bevy_egui::egui::{Align2, Color32, Painter, Rect, Response, Shape, Stroke, Ui, pos2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{BAD, DIM, NIGHT, RAISED, TEXT};
use starloom_pack::{Hash, printable};
use starloom_sim::Change;

use super::axis::{TimeAxis, Tracks};
use super::spans::ActionSpan;
use super::{SECOND, seconds};
use crate::selection::{branch_name, node_name};

const RULER: f32 = 17.0;
const MAX_LANES: usize = 3;
/// So many names have colors before those are dealt again.
const MAX_COLORED: usize = 1000;

pub struct Timeline<'a> {
    pub spans: &'a [ActionSpan],
    /// Moments to point out, each with its name and color.
    pub flags: &'a [(u64, &'static str, Color32)],
}

impl Timeline<'_> {
    pub fn show(&self, ui: &mut Ui, rect: Rect, tracks: &mut Tracks) {
        let (axis, head) = (tracks.axis, tracks.axis.x(tracks.playhead));
        tracks.show(ui, rect, |painter, response| {
            for tick in axis.rounds() {
                let label = parts::line(painter, &format!("{} s", tick as f64 / SECOND as f64), 11.0, 60.0);
                parts::put(painter, pos2(axis.x(tick) + 4.0, rect.top() + 2.0), Align2::LEFT_TOP, label, DIM);
            }
            let lanes = rect.with_min_y(rect.top() + RULER).with_max_y(rect.bottom() - 3.0);
            if let Some(text) = bars(painter, response, lanes, axis, self.spans) {
                response.clone().on_hover_text_at_pointer(text);
            }
            painter.rect_filled(lanes.with_min_x(head), 0.0, NIGHT.gamma_multiply(0.5));
            for &(tick, name, color) in self.flags.iter().filter(|flag| axis.shown().contains(&flag.0)) {
                flag(painter, rect, axis.x(tick), name, color);
            }
            let grip = [vec2(-6.0, 0.0), vec2(6.0, 0.0), vec2(0.0, 8.0)].map(|corner| pos2(head, rect.top()) + corner);
            painter.add(Shape::convex_polygon(grip.into(), TEXT, Stroke::NONE));
        });
    }
}

/// Paints an agent's actions, and describes the one that the pointer is on.
pub fn bars(painter: &Painter, track: &Response, rect: Rect, axis: TimeAxis, spans: &[ActionSpan]) -> Option<String> {
    let (count, shown) = (spans.iter().map(|span| span.lane + 1).max().unwrap_or(1).min(MAX_LANES), axis.shown());
    let mut hovered = None;
    for span in spans.iter().filter(|span| span.lane < count && span.to >= *shown.start() && span.from <= *shown.end())
    {
        let (height, left) = (rect.height() / count as f32, axis.x(span.from).max(rect.left()));
        let size = vec2((axis.x(span.to) - left - 1.0).max(2.0), height - 1.0);
        let place = Rect::from_min_size(pos2(left, rect.top() + height * span.lane as f32), size);
        bar(painter, place, span);
        if track.hover_pos().is_some_and(|pointer| place.contains(pointer)) {
            hovered = Some(span);
        }
    }
    hovered.map(describe)
}

/// A name keeps a color of its own, from agent to agent. Each new one's hue is far from those of the last few.
pub fn color_of(painter: &Painter, name: &str) -> Color32 {
    let number = painter.ctx().data_mut(|data| {
        let numbers = data.get_temp_mut_or_default::<BTreeMap<Hash, usize>>("colors of names".into());
        if numbers.len() > MAX_COLORED {
            numbers.clear();
        }
        let next = numbers.len();
        *numbers.entry(Hash::of(name.as_bytes())).or_insert(next)
    });
    HsvaGamma { h: (0.55 + number as f32 * 0.382).fract(), s: 0.58, v: 1.0, a: 1.0 }.into()
}

fn label(span: &ActionSpan) -> String {
    let (branch, name) = (branch_name(&span.node), node_name(&span.node));
    printable(&branch.map_or(name.into(), |branch| format!("{branch} › {name}"))).into()
}

fn describe(span: &ActionSpan) -> String {
    let end = span.end.map_or("still running".into(), |end| end.to_string());
    format!("{}\nfrom {} for {}, {end}", parts::brief(&label(span)), seconds(span.from), seconds(span.to - span.from))
}

fn bar(painter: &Painter, rect: Rect, span: &ActionSpan) {
    let color = color_of(painter, node_name(&span.node));
    painter.rect_filled(rect, 2.0, RAISED.lerp_to_gamma(color, if rect.width() > 3.0 { 0.36 } else { 1.0 }));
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
