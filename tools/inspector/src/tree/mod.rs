//! The Tree tab: an agent's tree as a graph, with the selected node under it and the agent's facts beside it.

mod agent_list;
mod blackboard;
mod canvas;
mod graph;
mod layout;
mod node_details;
mod paint;
pub mod source;

use bevy::prelude::{App, Local, NonSendMut, Res, ResMut, Resource};
use bevy_egui::egui::{Rect, RichText, Ui};
use starloom_client::toolkit::theme::{self, DIM, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_host::Host;
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_script::{NodeView, PathMap};

pub use paint::state_style;

use crate::frame::{self, Dock, Inspector, Tab, style};
use crate::past::Watches;
use crate::selection::{Agent, KnownEntities, SelectedAgent};
use crate::time::Breakpoints;
use crate::world::{NodeDrawings, OrbitCamera};

const BLACKBOARD: f32 = 196.0;
const CARD: f32 = 190.0;
const GUIDE: f32 = 40.0;
const GAP: f32 = 10.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<SelectedNode>();
    frame::add_tab(app, Tab::Tree, draw);
}

/// The selected node. It stays selected through an edit, and from agent to agent.
#[derive(Resource, Default)]
pub struct SelectedNode {
    path: Option<String>,
    /// The behavior and the outline of the tree in which the path was last shown.
    tree: Option<(Id, Id)>,
    /// Whether the graph has yet to bring it into sight.
    is_sought: bool,
}

impl SelectedNode {
    /// Selects a node, and has the graph show it.
    pub fn seek(&mut self, path: &str) {
        *self = Self { path: Some(path.into()), tree: None, is_sought: true };
    }

    /// Takes the path that its node has in the agent's version of the tree.
    fn follow(&mut self, agent: &Agent) {
        let (behavior, outline) = (agent.tree.behavior, agent.tree.outline);
        if let Some((_, old)) = self.tree.replace((behavior, outline)).filter(|&(old, _)| old == behavior) {
            let follow = |path: String| PathMap::default().follow(Id::from(&path), old, outline);
            self.path = self.path.take().and_then(follow).map(|path| path.to_string());
        }
    }

    pub fn index(&self, agent: &Agent) -> Option<usize> {
        let path = self.path.as_ref()?;
        agent.tree.nodes.iter().position(|node| node.path == *path)
    }
}

/// The pack, file and line that declare a node.
fn place(node: &NodeView) -> String {
    format!("{}  {}:{}", node.pack, printable(node.file), node.line)
}

fn draw(
    dock: Dock,
    (mut host, drawings): (NonSendMut<Host>, Res<NodeDrawings>),
    (match_view, known, selected_agent): (Res<MatchView>, Res<KnownEntities>, Res<SelectedAgent>),
    (mut inspector, mut orbit_camera): (ResMut<Inspector>, ResMut<OrbitCamera>),
    (mut focus, mut breakpoints, mut watches): (ResMut<SelectedNode>, ResMut<Breakpoints>, ResMut<Watches>),
    (mut graph, mut agent_list): (Local<graph::Graph>, Local<agent_list::AgentList>),
) {
    let Host { sim: Some(sim), clock, .. } = &mut *host else { return };
    let picked = dock.show(|ui| {
        let is_toggled =
            ui.horizontal(|ui| header(ui, &match_view, &known, inspector.selected, selected_agent.agent())).inner;
        agent_list.is_open ^= is_toggled;
        let (Some(agent), false) = (selected_agent.agent(), agent_list.is_open) else {
            return agent_list.show(ui, sim, &match_view, &mut watches, is_toggled);
        };
        focus.follow(agent);
        let selected = focus.index(agent);
        let foot = if selected.is_some() { CARD } else { GUIDE };
        let [canvas, beside, card, text] = divide(ui.available_rect_before_wrap(), foot);
        let why_not = selected.and_then(|node| sim.why_not(agent.id, node));
        let cause = why_not.as_ref().and_then(|why_not| why_not.culprit);
        graph.show(&mut parts::within(ui, canvas), agent, &mut focus, cause, &breakpoints);
        if let Some(node) = selected {
            let draw_error = drawings.errors.iter().find(|(other, _)| *other == node).map(|(_, why)| why.as_str());
            let about =
                node_details::NodeDetails { agent, node, why_not: why_not.as_ref(), draw_error, tick: sim.tick() };
            if let Some(tick) = about.show(&mut parts::within(ui, card), &mut focus, &mut breakpoints) {
                clock.go_to(tick);
            }
            source::show(&mut parts::within(ui, text), &sim.catalog(), &agent.tree.nodes[node]);
        } else {
            guide(&mut parts::within(ui, card.union(text)));
        }
        blackboard::show(&mut parts::within(ui, beside), sim, &match_view, agent, &mut watches)
    });
    if picked.is_some() {
        (inspector.selected, agent_list.is_open) = (picked, false);
        orbit_camera.follow();
    }
}

/// The places of the graph, the facts, the card and the source.
fn divide(room: Rect, foot: f32) -> [Rect; 4] {
    let (upper, lower) = room.split_top_bottom_at_y(room.bottom() - foot.min(room.height() * 0.45));
    let (graph, facts) = upper.with_max_y(upper.bottom() - GAP).split_left_right_at_x(room.right() - BLACKBOARD);
    let (card, source) = lower.split_left_right_at_fraction(0.39);
    [graph.with_max_x(graph.right() - GAP), facts, card.with_max_x(card.right() - GAP), source]
}

/// Returns whether the list of agents was asked for, or put away.
fn header(
    ui: &mut Ui,
    match_view: &MatchView,
    known: &KnownEntities,
    selected: Option<EntityId>,
    agent: Option<&Agent>,
) -> bool {
    let is_clicked = ui.button("☰ Agents").clicked() && agent.is_some();
    let entity = selected.and_then(|id| match_view.current.entity(id));
    if let Some(id) = selected {
        ui.label(RichText::new(known.name(match_view, id)).size(17.0));
    }
    if let Some(team) = entity.and_then(|entity| entity.team) {
        style::chip(ui, &printable(&team), theme::of_team(match_view, Some(team)));
    }
    match (agent, selected, entity) {
        (Some(agent), ..) => {
            style::code(ui, &agent.tree.behavior, DIM);
            if agent.tree.asleep {
                style::chip(ui, "asleep", DIM).on_hover_text("It is waiting, and costs nothing meanwhile");
            }
        }
        (None, None, _) => _ = style::hint(ui, "Click an agent in the world, or pick one here."),
        (None, Some(_), None) => _ = style::hint(ui, "is not alive at this moment. Drag the timeline to find it."),
        (None, Some(_), Some(_)) => _ = style::hint(ui, "has no tree."),
    }
    is_clicked
}

fn guide(ui: &mut Ui) {
    style::prose(ui, "Click a node for its source, its breakpoints, and `why it is not running`.", TEXT);
    style::hint(ui, "Drag to pan, turn the wheel to zoom, and click a knob to fold its branch.");
}
