//! The selected node: its state, why it is not running, and its breakpoints.

use bevy_egui::egui::{Label, RichText, ScrollArea, Ui};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{BAD, GOLD, TEXT};
use starloom_pack::printable;
use starloom_sim::WhyNot;

use super::{SelectedNode, paint};
use crate::frame::style;
use crate::selection::Agent;
use crate::time::{self, Breakpoints};

/// The room that the breakpoints take, under the rest.
const FOOT: f32 = 44.0;

pub struct NodeDetails<'a> {
    pub agent: &'a Agent,
    pub node: usize,
    pub why_not: Option<&'a WhyNot>,
    /// Why its `draw` has failed.
    pub draw_error: Option<&'a str>,
    pub tick: u64,
}

impl NodeDetails<'_> {
    /// Returns the tick that the designer wants to go to.
    pub fn show(&self, ui: &mut Ui, focus: &mut SelectedNode, breakpoints: &mut Breakpoints) -> Option<u64> {
        let (body, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - FOOT);
        breakpoints.edit(&mut parts::within(ui, foot), self.agent, self.node);
        let area = ScrollArea::vertical().id_salt("card").auto_shrink(false).min_scrolled_height(0.0);
        area.show(&mut parts::within(ui, body), |ui| self.story(ui, focus)).inner
    }

    fn story(&self, ui: &mut Ui, focus: &mut SelectedNode) -> Option<u64> {
        let nodes = &self.agent.tree.nodes;
        let (color, state) = paint::state_style(self.agent.states.get(self.node).and_then(|it| it.state));
        ui.horizontal(|ui| {
            style::chip(ui, state, color);
            ui.add(Label::new(RichText::new(paint::title(&nodes[self.node])).size(17.0).color(TEXT)).truncate());
        });
        if let Some(why) = self.draw_error {
            style::prose(ui, &format!("Its `draw` failed: {}", printable(parts::brief(why))), BAD);
        }
        let is_told = |reason: &&String| self.why_not.is_some_and(|why_not| why_not.sentence.contains(*reason));
        if let Some(reason) = nodes[self.node].reason.as_ref().filter(|reason| !is_told(reason)) {
            style::prose(ui, &format!("It last said: {}", printable(reason)), TEXT);
        }
        let Some(why_not) = self.why_not else {
            style::hint(ui, "It is running. Select a node that is not, to learn why not.");
            return None;
        };
        parts::heading(ui, "Why not?", 11.0, GOLD);
        style::prose(ui, &printable(parts::brief(&why_not.sentence)), TEXT);
        let links = ui.horizontal_wrapped(|ui| {
            if let Some(cause) = why_not.culprit.filter(|&cause| cause != self.node).and_then(|cause| nodes.get(cause))
                && ui.button(RichText::new("Show the cause").color(GOLD)).clicked()
            {
                focus.seek(&cause.path);
            }
            let Some(then) = why_not.last_ran.filter(|&then| then < self.tick) else {
                style::hint(
                    ui,
                    if why_not.last_ran.is_some() { "It ran in this tick." } else { "It has not run yet." },
                );
                return None;
            };
            let ago = format!("Last ran {} ago", time::seconds(self.tick.saturating_sub(then)));
            if ui.button(ago).on_hover_text("Rewind to then").clicked() { Some(then) } else { None }
        });
        links.inner
    }
}
