//! The breakpoints that the designer has set, and what happens when one is hit.

use bevy::prelude::{Local, NonSendMut, Res, ResMut, Resource};
use bevy_egui::egui::{Button, RichText, Ui};
use starloom_client::toolkit::theme::BAD;
use starloom_client::toolkit::{MatchView, parts};
use starloom_host::Host;
use starloom_pack::printable;
use starloom_sim::{Breakpoint, Change, Decision, PathMap};

use crate::frame::{Inspector, Tab, style};
use crate::selection::{self, Agent};
use crate::tree::SelectedNode;
use crate::world::OrbitCamera;

const TRIGGERS: [(Change, &str); 3] =
    [(Change::Started, "start"), (Change::Succeeded, "success"), (Change::Failed, "failure")];

#[derive(Resource, Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    /// Whether the next one is for every agent of the behavior.
    is_for_all: bool,
    /// The decision that last stopped the match.
    pub hit: Option<Decision>,
}

fn concerns(breakpoint: &Breakpoint, agent: &Agent, node: usize) -> bool {
    breakpoint.behavior == agent.tree.behavior
        && breakpoint.node == agent.tree.nodes[node].path.as_str()
        && breakpoint.entity.is_none_or(|entity| entity == agent.id)
}

impl Breakpoints {
    pub fn is_on(&self, agent: &Agent, node: usize) -> bool {
        self.list.iter().any(|it| concerns(it, agent, node))
    }

    /// The switches for one node of one agent.
    pub fn edit(&mut self, ui: &mut Ui, agent: &Agent, node: usize) {
        let is_here = |it: &Breakpoint| concerns(it, agent, node);
        let mut is_for_all = self.list.iter().find(|it| is_here(it)).map_or(self.is_for_all, |it| it.entity.is_none());
        style::section(ui, "Pause on");
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let mut wanted = TRIGGERS.map(|(on, _)| self.list.iter().any(|it| is_here(it) && it.on == on));
            let mut is_changed = false;
            for ((_, word), is_set) in TRIGGERS.iter().zip(&mut wanted) {
                let is_clicked = ui.add(Button::new(*word).selected(*is_set)).clicked();
                (*is_set, is_changed) = (*is_set != is_clicked, is_changed || is_clicked);
            }
            ui.add_space(4.0);
            let scope = ui.checkbox(&mut is_for_all, "all").on_hover_text("For every agent with this behavior");
            if is_changed || scope.changed() {
                self.is_for_all = is_for_all;
                self.list.retain(|it| !is_here(it));
                let (behavior, node) = (agent.tree.behavior, agent.tree.nodes[node].path.as_str().into());
                let (outline, entity) = (agent.tree.outline, if is_for_all { None } else { Some(agent.id) });
                let chosen = TRIGGERS.into_iter().zip(wanted).filter(|(_, is_set)| *is_set);
                self.list.extend(chosen.map(|((on, _), _)| Breakpoint { behavior, outline, node, on, entity }));
            }
        });
    }

    /// A button that lists them all, if there are any.
    pub fn menu(&mut self, ui: &mut Ui, match_view: &MatchView) {
        if self.list.is_empty() {
            return;
        }
        ui.menu_button(RichText::new(format!("⏺ {}", self.list.len())).color(BAD), |ui| {
            style::hint(ui, "Click a breakpoint to remove it.");
            self.list.retain(|it| {
                let who = it.entity.map_or(format!("any {}", it.behavior), |id| selection::name(match_view, id));
                let node = printable(parts::brief(selection::node_name(&it.node)));
                !ui.button(format!("{who}: “{node}” {}", it.on)).clicked()
            });
            if ui.button("Remove all").clicked() {
                self.list.clear();
            }
        });
    }
}

/// Hands the list to the simulation. One for a single agent ends with its match, where the id meant that agent.
pub fn arm(
    mut host: NonSendMut<Host>,
    match_view: Res<MatchView>,
    mut breakpoints: ResMut<Breakpoints>,
    (mut generation, mut paths): (Local<u64>, Local<PathMap>),
) {
    if std::mem::replace(&mut *generation, match_view.generation) != match_view.generation {
        breakpoints.list.retain(|it| it.entity.is_none());
        breakpoints.hit = None;
    }
    if !host.is_backdrop()
        && let Some(sim) = &mut host.sim
    {
        // One stays with its node through an edit. If that has gone, it waits for the edit to be undone.
        for breakpoint in &mut breakpoints.list {
            if let Some(outline) = sim.outline(breakpoint.behavior)
                && let Some(node) = paths.follow(breakpoint.node, breakpoint.outline, outline)
            {
                (breakpoint.outline, breakpoint.node) = (outline, node);
            }
        }
        sim.set_breakpoints(breakpoints.list.clone());
    }
}

/// Opens the inspector at the agent and the node that stopped the match.
pub fn show_hit(
    mut host: NonSendMut<Host>,
    mut breakpoints: ResMut<Breakpoints>,
    (mut inspector, mut focus, mut orbit_camera): (ResMut<Inspector>, ResMut<SelectedNode>, ResMut<OrbitCamera>),
) {
    let hits = std::mem::take(&mut host.clock.hits);
    let Some(hit) = hits.into_iter().min_by_key(|hit| Some(hit.entity) != inspector.selected) else { return };
    if !inspector.is_open || inspector.selected != Some(hit.entity) {
        orbit_camera.follow();
    }
    *inspector = Inspector { is_open: true, tab: Tab::Tree, selected: Some(hit.entity) };
    focus.seek(&hit.node);
    breakpoints.hit = Some(hit);
}
