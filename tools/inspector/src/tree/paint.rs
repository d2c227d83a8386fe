//! How nodes and edges look.

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, pos2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, EDGE, GOLD, GOOD, NIGHT, RAISED, TEXT};
use starloom_pack::printable;
use starloom_script::NodeView;
use starloom_sim::{Change, NodeState};

use super::layout::{GAP, NodeBox};
use crate::selection::Agent;

const TITLE: f32 = 14.0;
const DETAIL: f32 = 10.5;
const PADDING: f32 = 9.0;
const WIDEST: f32 = 190.0;
/// Text that would be smaller than this is left out.
const SMALLEST_TEXT: f32 = 6.0;

/// What is pointed out about a node, besides its state.
#[derive(Clone, Copy)]
pub struct NodeHighlights {
    pub is_selected: bool,
    pub is_hovered: bool,
    /// Whether it is what keeps the selected node from running.
    pub is_cause: bool,
    pub has_breakpoint: bool,
}

/// The color of a state, and the word for it.
pub fn state_style(state: Option<Change>) -> (Color32, &'static str) {
    match state {
        Some(Change::Started) => (ACCENT, "running"),
        Some(Change::Succeeded) => (GOOD, "succeeded"),
        Some(Change::Failed) => (BAD, "failed"),
        Some(Change::Halted) => (Color32::from_rgb(190, 150, 255), "halted"),
        None => (DIM, "not run"),
    }
}

pub fn title(node: &NodeView) -> String {
    node.name.as_deref().map_or_else(|| node.kind.replace('_', " "), |name| printable(parts::brief(name)).into())
}

/// The two lines on a node. One with no name has the two words of its kind.
fn lines(node: &NodeView) -> (String, String) {
    match (&node.name, node.kind.split_once('_')) {
        (Some(_), _) => (title(node), node.kind.replace('_', " ")),
        (None, Some((how, what @ ("selector" | "sequence")))) => (what.into(), how.into()),
        (None, _) => (title(node), String::new()),
    }
}

pub fn width(painter: &Painter, node: &NodeView) -> f32 {
    let (title, detail) = lines(node);
    let measure = |text, size| parts::line(painter, text, size, WIDEST).size().x;
    measure(&title, TITLE).max(measure(&detail, DETAIL)) + 2.0 * PADDING + 2.0
}

/// The middle of the knob that folds a branch.
pub fn knob(placed: &NodeBox) -> Pos2 {
    placed.rect.right_center() + vec2(GAP / 2.0, 0.0)
}

/// A state's color, and how strongly it shows: what the last think did not reach has faded.
fn tint(state: Option<&NodeState>) -> (Color32, f32) {
    let strength = match state.map(|it| (it.state, it.is_fresh)) {
        Some((Some(Change::Started), _)) => 1.0,
        Some((Some(_), true)) => 0.8,
        Some((Some(_), false)) => 0.3,
        Some((None, _)) | None => 0.0,
    };
    (state_style(state.and_then(|it| it.state)).0, strength)
}

pub fn edges(painter: &Painter, agent: &Agent, outline: &[NodeBox], to_screen: TSTransform) {
    // Siblings share a trunk, so the running branch's edges go on top.
    for wanted in [false, true] {
        for placed in outline {
            let is_running = agent.is_running(placed.node);
            if is_running != wanted {
                continue;
            }
            let Some(parent) = placed.parent.map(|at| &outline[at]) else { continue };
            let (start, trunk, end) = (parent.rect.right_center(), knob(parent), placed.rect.left_center());
            let bend = (end.y - start.y).min(6.0);
            let points = [start, trunk, pos2(trunk.x, end.y - bend), pos2(trunk.x + bend, end.y), end];
            let mut points = points.map(|point| to_screen * point).to_vec();
            points.dedup();
            painter
                .add(Shape::line(points, if is_running { Stroke::new(2.2, ACCENT) } else { Stroke::new(1.2, EDGE) }));
        }
    }
}

pub fn node(painter: &Painter, agent: &Agent, placed: &NodeBox, to_screen: TSTransform, marks: NodeHighlights) {
    let (node, state) = (&agent.tree.nodes[placed.node], agent.states.get(placed.node));
    let (rect, zoom, (color, strength)) = (to_screen * placed.rect, to_screen.scaling, tint(state));
    // Conditions are round, so that what asks is told from what acts at any zoom.
    let corner = zoom * if node.kind == "condition" { 14.0 } else { 3.0 };
    let fill = RAISED.lerp_to_gamma(color, 0.3 * strength + 0.1 * f32::from(marks.is_hovered));
    painter.rect(rect, corner, fill, (1.3, EDGE.lerp_to_gamma(color, strength)), StrokeKind::Inside);
    if marks.is_selected || marks.is_cause {
        let ring = if marks.is_selected { Color32::WHITE } else { GOLD };
        painter.rect_stroke(rect.expand(1.5), corner + 1.5, (2.0, ring), StrokeKind::Outside);
    }
    let (title, mut detail) = lines(node);
    if let Some(score) = state.and_then(|it| it.score) {
        detail = format!("score {score:.2}");
    }
    let gizmo_color = if strength > 0.5 || marks.is_selected { TEXT } else { DIM };
    if detail.is_empty() || DETAIL * zoom < SMALLEST_TEXT {
        text(painter, rect.center(), &title, TITLE * zoom, rect.width(), gizmo_color);
    } else {
        text(painter, rect.center() - vec2(0.0, 6.0 * zoom), &title, TITLE * zoom, rect.width(), gizmo_color);
        text(painter, rect.center() + vec2(0.0, 8.5 * zoom), &detail, DETAIL * zoom, rect.width(), DIM);
    }
    if marks.has_breakpoint {
        painter.circle(rect.left_top() + vec2(2.0, 2.0), (5.5 * zoom).max(3.0), BAD, (1.5, NIGHT));
    }
    if placed.descendants > 0 {
        let at = to_screen * knob(placed);
        let size = if placed.is_folded { vec2(GAP - 3.0, 16.0) } else { vec2(11.0, 11.0) };
        let rim = EDGE.lerp_to_gamma(DIM, 0.4);
        painter.rect(Rect::from_center_size(at, size * zoom), 8.0 * zoom, RAISED, (1.0, rim), StrokeKind::Inside);
        if placed.is_folded {
            text(painter, at, &placed.descendants.to_string(), DETAIL * zoom, WIDEST, TEXT);
        } else {
            painter.hline(at.x - 2.5 * zoom..=at.x + 2.5 * zoom, at.y, (1.0, DIM));
        }
    }
}

fn text(painter: &Painter, center: Pos2, text: &str, size: f32, width: f32, color: Color32) {
    // Each size is drawn into the font's texture anew, so there should be few.
    let size = (size * 2.0).floor() / 2.0;
    if size >= SMALLEST_TEXT {
        parts::put(painter, center, Align2::CENTER_CENTER, parts::line(painter, text, size, width), color);
    }
}

/// The states' colors, as far as there is room for them.
pub fn legend(ui: &mut Ui) {
    for (color, word) in
        [Change::Started, Change::Succeeded, Change::Failed, Change::Halted].map(|it| state_style(Some(it)))
    {
        let word = parts::line(ui.painter(), word, 11.0, WIDEST);
        if word.size().x + 13.0 <= ui.available_width() {
            let (rect, _) = ui.allocate_exact_size(word.size() + vec2(13.0, 0.0), Sense::hover());
            ui.painter().circle_filled(rect.left_center() + vec2(6.0, 0.0), 3.5, color);
            parts::put(ui.painter(), rect.right_center(), Align2::RIGHT_CENTER, word, DIM);
        }
    }
}
