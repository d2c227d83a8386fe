//! The tree as a graph that can be panned, zoomed, folded and searched.

use std::collections::HashSet;

use bevy_egui::egui::emath::TSTransform;
use bevy_egui::egui::{Align, Key, Layout, Rect, Response, Sense, TextEdit, Ui, Vec2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::NIGHT;
use starloom_kinds::{EntityId, Id};

use super::SelectedNode;
use super::canvas::{Canvas, LEGIBLE};
use super::layout::{self, NodeBox};
use super::paint::{self, NodeHighlights};
use crate::selection::Agent;
use crate::time::Breakpoints;

/// A tree with more rows than this starts folded.
const MAX_ROWS: usize = 16;
const TOOLBAR: f32 = 26.0;

#[derive(Default)]
pub struct Graph {
    behavior: Option<Id>,
    agent: Option<EntityId>,
    /// Until the designer moves it, the graph fits itself to the room that it has.
    canvas: Option<Canvas>,
    /// The paths of folded nodes.
    folded: HashSet<String>,
    search: String,
}

impl Graph {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        agent: &Agent,
        focus: &mut SelectedNode,
        cause: Option<usize>,
        stops: &Breakpoints,
    ) {
        let nodes = &agent.tree.nodes;
        let depths: Vec<_> = nodes.iter().map(|node| node.depth).collect();
        if self.behavior.replace(agent.tree.behavior) != Some(agent.tree.behavior) {
            let level = layout::folding_depth(&depths, MAX_ROWS);
            self.fold(agent, |node| Some(depths[node]) == level);
        }
        let (rect, tools) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - TOOLBAR);
        // A node that is selected in this frame is sought in the next, when its card has taken some of the room.
        let sought = if std::mem::take(&mut focus.is_sought) { focus.index(agent) } else { None };
        let shows_all = self.toolbar(&mut parts::within(ui, tools.with_min_y(tools.top() + 4.0)), agent, focus);
        for above in sought.into_iter().flat_map(|node| layout::ancestors(&depths, node)) {
            self.folded.remove(&nodes[above].path);
        }
        let painter = ui.painter_at(rect);
        let is_folded = |node: usize| self.folded.contains(&nodes[node].path);
        let outline = layout::lay_out(&depths, is_folded, |node| paint::width(&painter, &nodes[node]));
        let response = ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG);
        if shows_all {
            self.canvas = Some(Canvas::fitting(layout::bounds(&outline), rect.size(), 0.0));
        }
        // A newly selected agent shows what it is doing, unless the designer is asking about one node.
        let is_new = self.agent.replace(agent.id) != Some(agent.id) && focus.index(agent).is_none();
        let running = outline.iter().map(|placed| placed.node).filter(|&node| is_new && agent.is_running(node)).max();
        let to_screen = self.steer(&response, &outline, sought.or(running));
        let hovered = self.point(&response, agent, &outline, to_screen, focus);

        painter.rect_filled(rect, 3.0, NIGHT);
        paint::edges(&painter, agent, &outline, to_screen);
        let selected = focus.index(agent);
        for placed in outline.iter().filter(|placed| rect.expand(40.0).intersects(to_screen * placed.rect)) {
            let marks = NodeHighlights {
                is_selected: selected == Some(placed.node),
                is_hovered: hovered == Some(placed.node),
                is_cause: cause == Some(placed.node),
                has_breakpoint: stops.is_on(agent, placed.node),
            };
            paint::node(&painter, agent, placed, to_screen, marks);
        }
    }

    fn fold(&mut self, agent: &Agent, is_folded: impl Fn(usize) -> bool) {
        let folded = agent.tree.nodes.iter().enumerate().filter(|&(index, _)| is_folded(index));
        (self.folded, self.canvas) = (folded.map(|(_, node)| node.path.clone()).collect(), None);
    }

    /// Returns whether the whole graph should be brought into sight.
    fn toolbar(&mut self, ui: &mut Ui, agent: &Agent, focus: &mut SelectedNode) -> bool {
        let row = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let shows_all = ui.button("Fit").on_hover_text("Show the whole graph").clicked();
            if ui.button("Fold").on_hover_text("Fold every branch that is not running").clicked() {
                self.fold(agent, |node| node > 0 && !agent.is_running(node));
            }
            if ui.button("Unfold").on_hover_text("Unfold every branch").clicked() {
                self.fold(agent, |_| false);
            }
            self.find(ui, agent, focus);
            paint::legend(ui);
            shows_all
        });
        row.inner
    }

    /// Selects the first node that matches as the designer types, and the next on Enter.
    fn find(&mut self, ui: &mut Ui, agent: &Agent, focus: &mut SelectedNode) {
        let edit = TextEdit::singleline(&mut self.search).hint_text("Find a node").char_limit(100).return_key(None);
        let response = ui.add(edit.desired_width(86.0));
        let wants_next = response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if (response.changed() || wants_next) && !self.search.trim().is_empty() {
            let (nodes, search) = (&agent.tree.nodes, self.search.to_lowercase());
            let first = if wants_next { focus.index(agent).map_or(0, |node| node + 1) } else { 0 };
            let mut round = nodes.iter().cycle().skip(first).take(nodes.len());
            if let Some(node) = round.find(|node| parts::matches(&paint::title(node).to_lowercase(), &search)) {
                focus.seek(&node.path);
            }
        }
    }

    /// Pans and zooms, and returns where the outline is on the screen.
    fn steer(&mut self, response: &Response, outline: &[NodeBox], sought: Option<usize>) -> TSTransform {
        let (corner, size, bounds) = (response.rect.min.to_vec2(), response.rect.size(), layout::bounds(outline));
        let before = self.canvas.unwrap_or_else(|| Canvas::fitting(bounds, size, LEGIBLE));
        let mut canvas = before;
        if let Some(pointer) = response.hover_pos() {
            let factor = response.ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 250.0).exp());
            if factor != 1.0 {
                canvas.zoom(factor, pointer - corner);
            }
        }
        canvas.pan(if response.dragged() { response.drag_delta() } else { Vec2::ZERO }, bounds, size);
        if let Some(placed) = outline.iter().find(|placed| Some(placed.node) == sought) {
            canvas.reveal(placed.rect, size);
        }
        if canvas != before {
            self.canvas = Some(canvas);
        }
        TSTransform::from_translation(corner) * canvas.0
    }

    /// Selects, deselects and folds by clicks, and returns the node under the pointer.
    fn point(
        &mut self,
        response: &Response,
        agent: &Agent,
        outline: &[NodeBox],
        to_screen: TSTransform,
        focus: &mut SelectedNode,
    ) -> Option<usize> {
        let pointer = to_screen.inverse() * response.hover_pos()?;
        let knob = |it: &NodeBox| Rect::from_center_size(paint::knob(it), vec2(layout::GAP, 22.0));
        let is_on_knob = |it: &NodeBox| it.descendants > 0 && knob(it).contains(pointer);
        let Some(placed) = outline.iter().find(|it| it.rect.contains(pointer) || is_on_knob(it)) else {
            focus.path.take_if(|_| response.clicked());
            return None;
        };
        let node = &agent.tree.nodes[placed.node];
        if response.clicked() && is_on_knob(placed) {
            if !self.folded.remove(&node.path) {
                self.folded.insert(node.path.clone());
            }
            // What was clicked stays under the pointer.
            self.canvas = Some(Canvas(TSTransform::from_translation(-response.rect.min.to_vec2()) * to_screen));
        } else if response.clicked() {
            focus.seek(&node.path);
        }
        response.clone().on_hover_text_at_pointer(format!("{}\n{}", paint::title(node), super::place(node)));
        Some(placed.node)
    }
}
