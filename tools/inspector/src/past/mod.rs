//! Asking the past: the expressions that are plotted on the timeline, and the agents that have lanes there.
//!
//! The simulation finds the answers. `chart` draws a plot, `tab` lists its changes and their writers, `world` draws its
//! vectors, and `facts` lists the keys that a click plots.

pub mod chart;
pub mod facts;
mod tab;
pub mod words;
mod world;

use bevy::prelude::{App, IntoScheduleConfigs, Local, NonSendMut, Res, ResMut, Resource, Update};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{Align2, Color32, Ui};
use starloom_client::toolkit::theme::BAD;
use starloom_client::toolkit::{MatchView, SimulateSet};
use starloom_host::{Clock, Host};
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_sim::{Expression, Inquiry, Question, Sim};

use crate::console::Prompt;
use crate::frame::{self, Inspector, Pass, Tab, style};
use crate::selection::{self, KnownEntities};
use crate::tree::SelectedNode;
use crate::world::OrbitCamera;

/// Each plot has a color of its own, and there are no more plots than colors.
const COLORS: [Color32; 8] = [
    Color32::from_rgb(92, 214, 255),
    Color32::from_rgb(255, 170, 90),
    Color32::from_rgb(160, 230, 110),
    Color32::from_rgb(255, 130, 200),
    Color32::from_rgb(180, 150, 255),
    Color32::from_rgb(70, 220, 190),
    Color32::from_rgb(240, 230, 120),
    Color32::from_rgb(130, 160, 255),
];
pub const MAX_PINS: usize = 16;

pub fn plugin(app: &mut App) {
    app.init_resource::<Watches>()
        .add_systems(Update, inquire.in_set(SimulateSet::Prepare))
        .add_systems(Update, (show_change, follow_link).chain().after(SimulateSet::Advance))
        .add_systems(EguiPrimaryContextPass, world::draw.in_set(Pass::Tab));
    frame::add_tab(app, Tab::Past, tab::draw);
}

/// An expression that is plotted.
pub struct Watch {
    pub question: Question,
    /// Shorter than the expression, for one that a click has made.
    name: String,
    /// The entity whose value it is.
    pub about: Option<EntityId>,
    pub color: Color32,
    pub pauses: bool,
    /// Whether a vector is drawn from that entity, and not as a point, once the designer has said.
    pub is_arrow: Option<bool>,
}

impl Watch {
    pub fn title(&self, known: &KnownEntities, match_view: &MatchView) -> String {
        let name = printable(&self.name);
        self.about.map_or_else(|| name.to_string(), |id| format!("{name} · {}", known.name(match_view, id)))
    }
}

/// Where a link leads. What it leaves out stays as it is.
#[derive(Default)]
pub struct Link {
    pub tick: Option<u64>,
    pub entity: Option<EntityId>,
    pub node: Option<Id>,
    pub tab: Option<Tab>,
}

#[derive(Resource, Default)]
pub struct Watches {
    pub list: Vec<Watch>,
    /// The one that the Past tab shows.
    pub chosen: Option<Question>,
    /// The agents that have lanes.
    pub pinned: Vec<EntityId>,
    /// The link that has just been clicked.
    pub link: Option<Link>,
    /// Whether a plot has been added that has yet to be scrolled into view.
    pub has_grown: bool,
    /// The tick at which a change has paused the match.
    pub paused_at: Option<u64>,
    /// The pack that typed expressions run as, unless that is the selected agent's or the mode's.
    runs_as: Option<Id>,
    /// Why what was last typed is no expression.
    mistake: Option<String>,
}

impl Watches {
    pub fn find(&self, pack: Id, text: &str) -> Option<&Watch> {
        self.list.iter().find(|watch| watch.question.pack == pack && watch.question.expression.text() == text)
    }

    /// Plots an expression. With no room left, the oldest goes.
    fn add(&mut self, question: Question, name: &str, about: Option<EntityId>) {
        self.chosen = Some(question.clone());
        if self.list.iter().any(|watch| watch.question == question) {
            return;
        } else if self.list.len() == COLORS.len() {
            self.list.remove(0);
        }
        self.has_grown = true;
        let is_free = |color: &Color32| self.list.iter().all(|watch| watch.color != *color);
        let color = COLORS.into_iter().find(is_free).unwrap_or(COLORS[0]);
        self.list.push(Watch { question, name: name.to_owned(), about, color, pauses: false, is_arrow: None });
    }

    /// Plots the key that was clicked, or stops that.
    pub fn toggle(&mut self, pack: Id, text: &str, name: &str, about: Option<EntityId>) {
        let Ok(expression) = Expression::new(text).map(Expression::lenient) else { return };
        let question = Question { pack, agent: None, expression };
        if self.list.extract_if(.., |watch| watch.question == question).count() == 0 {
            self.add(question, name, about);
        }
    }

    pub fn toggle_pin(&mut self, agent: EntityId) {
        if self.pinned.extract_if(.., |pinned| *pinned == agent).count() == 0 {
            self.pinned.drain(..(self.pinned.len() + 1).saturating_sub(MAX_PINS));
            self.pinned.push(agent);
        }
    }

    /// The pack that a typed expression runs as.
    fn pack(&self, sim: &Sim, text: &str, agent: Option<EntityId>) -> Id {
        let of_agent =
            agent.filter(|_| Expression::mentions_agent(text)).and_then(|agent| selection::pack_of(sim, agent));
        self.runs_as.or(of_agent).unwrap_or_else(|| selection::mode_pack(sim))
    }

    /// A box to type an expression in.
    pub fn prompt(&mut self, ui: &mut Ui, prompt: &mut Prompt, sim: &Sim, selected: Option<EntityId>) {
        let complete = |text: &str| sim.complete(self.pack(sim, text, selected), selected, text);
        let entered = prompt.show(ui, "Plot an expression", complete);
        if prompt.is_changed || ui.input(|input| input.pointer.any_click()) {
            self.mistake = None;
        }
        if let Some(mistake) = &self.mistake {
            style::callout(ui, Align2::LEFT_BOTTOM, ui.min_rect().left_top(), &printable(mistake), BAD);
        }
        let Some(text) = entered else { return };
        let (pack, agent) = (self.pack(sim, &text, selected), selected.filter(|_| Expression::mentions_agent(&text)));
        match Expression::new(text.trim()) {
            Ok(expression) => {
                self.add(Question { pack, agent, expression }, text.trim(), agent);
                ui.memory_mut(|memory| memory.stop_text_input());
            }
            Err(why) => {
                self.mistake = Some(why);
                prompt.put_back(text);
            }
        }
    }
}

/// Whether the timeline has stopped growing, so that its writers can be found.
pub fn is_still(sim: &Sim, clock: &Clock) -> bool {
    clock.pace.is_paused || sim.is_in_past() || sim.outcome().is_some()
}

/// Tells the simulation what is asked. It stays asked in another match of the same mode, as after F6.
fn inquire(
    mut host: NonSendMut<Host>,
    (inspector, match_view): (Res<Inspector>, Res<MatchView>),
    mut watches: ResMut<Watches>,
    mut mode: Local<Option<Id>>,
) {
    if std::mem::replace(&mut *mode, match_view.mode) != match_view.mode {
        *watches = Watches::default();
    }
    let Host { sim: Some(sim), clock, .. } = &mut *host else { return };
    let questions = |only_pausing: bool| {
        watches.list.iter().filter(|it| it.pauses || !only_pausing).map(|it| it.question.clone()).collect()
    };
    let is_still = is_still(sim, clock);
    sim.inquire(&Inquiry {
        questions: questions(!inspector.is_open),
        pausing: questions(true),
        wants_writers: inspector.is_open && is_still,
        wants_occurrences: inspector.is_open && !watches.pinned.is_empty(),
    });
}

/// Opens the inspector at the change that has paused the match.
fn show_change(mut host: NonSendMut<Host>, mut inspector: ResMut<Inspector>, mut watches: ResMut<Watches>) {
    let Some(question) = host.clock.changed.take() else { return };
    (watches.chosen, watches.paused_at) = (Some(question), host.sim.as_ref().map(Sim::tick));
    (inspector.is_open, inspector.tab) = (true, Tab::Past);
}

fn follow_link(
    mut host: NonSendMut<Host>,
    mut watches: ResMut<Watches>,
    (mut inspector, mut focus, mut orbit_camera): (ResMut<Inspector>, ResMut<SelectedNode>, ResMut<OrbitCamera>),
) {
    let Some(Link { tick, entity, node, tab }) = watches.link.take() else { return };
    tick.into_iter().for_each(|tick| host.clock.go_to(tick));
    node.into_iter().for_each(|node| focus.seek(&node));
    inspector.tab = tab.unwrap_or(inspector.tab);
    if entity.is_some() {
        inspector.selected = entity;
        orbit_camera.follow();
    }
}
