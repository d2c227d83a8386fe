//! The panel along the bottom: pause, step and speed, the mark, breakpoints, and the timeline that rewinds the world.

mod breakpoints;
mod spans;
mod timeline;

use std::ops::RangeInclusive;

use bevy::prelude::{App, IntoScheduleConfigs, KeyCode, Local, NonSendMut, Res, ResMut, Update};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Key, RichText, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, GOLD, GOOD};
use starloom_client::toolkit::{Gui, KeyLabels, MatchView, SimulateSet, parts};
use starloom_host::{Clock, Host};
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_sim::{Change, Resimulation, Sim};

pub use breakpoints::Breakpoints;
use spans::ActionSpan;

use crate::frame::{self, Inspector, Layout, Pass, style};
use crate::selection::{self, Agent, SelectedAgent};

pub const SECOND: u64 = starloom_sim::TICKS_PER_SECOND as u64;
const SPEEDS: [(f32, &str); 5] = [(0.1, "0.1"), (0.25, "¼"), (1.0, "1×"), (2.0, "2"), (4.0, "4")];
/// Ticks in a step with Shift held.
const STRIDE: u64 = 15;
const TRANSPORT: f32 = 172.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Breakpoints>()
        .add_systems(Update, (breakpoints::arm, run_on).in_set(SimulateSet::Prepare))
        .add_systems(Update, breakpoints::show_hit.after(SimulateSet::Advance))
        .add_systems(EguiPrimaryContextPass, draw.in_set(Pass::Tab));
}

/// A number of ticks as a time.
pub fn seconds(ticks: u64) -> String {
    format!("{:.2} s", ticks as f64 / SECOND as f64)
}

/// Once the inspector is shut, the match goes on from the moment shown, at its own pace. After that, the clock of a
/// mode with `speeds` is the player's until the match ends.
fn run_on(
    inspector: Res<Inspector>,
    match_view: Res<MatchView>,
    mut host: NonSendMut<Host>,
    mut last: Local<(bool, u64)>,
) {
    let now = (inspector.is_open, match_view.generation);
    let is_players =
        std::mem::replace(&mut *last, now) == now && match_view.mode().is_some_and(|it| !it.speeds.is_empty());
    if !inspector.is_open && !is_players {
        host.clock.resume();
    }
}

/// The selected agent's bars, which are worked out again only when its history may have changed.
#[derive(Default)]
struct Bars {
    of: Option<(u64, EntityId, RangeInclusive<u64>, u64)>,
    spans: Vec<ActionSpan>,
}

impl Bars {
    fn of(
        &mut self,
        sim: &Sim,
        match_view: &MatchView,
        selected: Option<EntityId>,
        agent: Option<&Agent>,
    ) -> &[ActionSpan] {
        let Some(id) = selected else { return &[] };
        let key = (match_view.generation, id, sim.span(), sim.tick());
        if self.of.replace(key.clone()) != Some(key) {
            let nodes = agent.into_iter().flat_map(|agent| agent.tree.nodes.iter().zip(&agent.states));
            let actions = nodes.filter(|(node, _)| matches!(node.kind, "action" | "wait" | "wait_for"));
            let running = actions.filter(|(_, it)| it.state == Some(Change::Started));
            let running: Vec<Id> = running.map(|(node, _)| node.path.as_str().into()).collect();
            self.spans = spans::spans(&sim.decisions(id), &running, sim.span());
        }
        &self.spans
    }
}

fn draw(
    (gui, layout, match_view): (Res<Gui>, Res<Layout>, Res<MatchView>),
    (inspector, selected_agent, labels): (Res<Inspector>, Res<SelectedAgent>, Res<KeyLabels>),
    mut host: NonSendMut<Host>,
    mut breakpoints: ResMut<Breakpoints>,
    mut bars: Local<Bars>,
) {
    let Host { sim: Some(sim), clock, .. } = &mut *host else { return };
    style::pane(&gui, "timeline", layout.timeline, |ui| {
        let (left, right) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + TRANSPORT);
        transport(&mut parts::within(ui, left), sim, clock, &labels);
        let ui = &mut parts::within(ui, right);
        ui.horizontal(|ui| {
            status(ui, sim, &match_view, clock, &breakpoints);
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                let key = labels.name(KeyCode::KeyM);
                let help =
                    format!("Mark this moment ({key}). Each save then replays the match from here under your edit.");
                if ui.button("⚑ Mark").on_hover_text(help).clicked() || frame::pressed(ui, Key::M) {
                    sim.set_mark();
                }
                breakpoints.menu(ui, &match_view);
                ways_out_of_the_past(ui, sim, clock);
            });
        });
        let mut flags = Vec::from_iter(sim.mark().map(|tick| (tick, "mark", GOLD)));
        if let Resimulation::Done(comparison) = sim.resimulation() {
            flags.extend(comparison.difference.as_ref().map(|it| (it.tick, "first difference", GOOD)));
        }
        let spans = bars.of(sim, &match_view, inspector.selected, selected_agent.agent());
        if let Some(tick) = (timeline::Timeline { span: sim.span(), tick: sim.tick(), spans, flags: &flags }).show(ui) {
            clock.go_to(tick);
        }
    });
}

fn transport(ui: &mut Ui, sim: &Sim, clock: &mut Clock, labels: &KeyLabels) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let stride = if ui.input(|input| input.modifiers.shift) { STRIDE } else { 1 };
    ui.horizontal(|ui| {
        let mut press = |sign: &str, width, help: &str| {
            ui.add_sized(vec2(width, 30.0), Button::new(RichText::new(sign).size(16.0))).on_hover_text(help).clicked()
        };
        let help = |way, key| format!("One tick {way} ({}); with Shift, a quarter of a second", labels.name(key));
        let back = press("⏮", 44.0, &help("back", KeyCode::Comma));
        let toggle = press(if clock.pace.is_paused { "▶" } else { "⏸" }, 68.0, "Pause, or play on from here (Space)");
        let forth = press("⏭", 44.0, &help("on", KeyCode::Period));
        if back || frame::pressed(ui, Key::Comma) {
            clock.go_to(sim.tick().saturating_sub(stride));
        }
        if toggle || frame::pressed(ui, Key::Space) {
            clock.pace.is_paused ^= true;
        }
        if forth || frame::pressed(ui, Key::Period) {
            clock.step(stride);
        }
    });
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        for (speed, name) in SPEEDS {
            let button = Button::new(RichText::new(name).size(13.0)).selected(clock.pace.speed == speed);
            if ui.add_sized(vec2(30.0, 22.0), button).on_hover_text("Speed").clicked() {
                clock.pace.speed = speed;
            }
        }
    });
    style::code(ui, &format!("{}  tick {}", seconds(sim.tick()), sim.tick()), DIM);
}

fn status(ui: &mut Ui, sim: &Sim, match_view: &MatchView, clock: &Clock, breakpoints: &Breakpoints) {
    let hit = breakpoints.hit.as_ref().filter(|hit| hit.tick == sim.tick());
    let (word, color, text) = if let Some(hit) = hit {
        let (who, node) = (selection::name(match_view, hit.entity), selection::node_name(&hit.node));
        ("breakpoint", BAD, format!("{who}: “{}” {}", printable(parts::brief(node)), hit.change))
    } else if sim.is_in_past() {
        let word = if clock.pace.is_paused { "rewound" } else { "watching" };
        (word, GOLD, format!("{} ago", seconds(sim.span().end().saturating_sub(sim.tick()))))
    } else if let Some(outcome) = sim.outcome() {
        let result = outcome.winner.map_or("A draw".into(), |winner| format!("Won by {}", printable(&winner)));
        ("over", DIM, format!("{result}. Drag the timeline to go back."))
    } else {
        let (word, color) = if clock.pace.is_paused { ("paused", ACCENT) } else { ("live", GOOD) };
        (word, color, "Drag the timeline to rewind the world.".into())
    };
    style::chip(ui, word, color);
    ui.add(egui::Label::new(RichText::new(text).size(13.0).color(DIM)).truncate());
}

fn ways_out_of_the_past(ui: &mut Ui, sim: &Sim, clock: &mut Clock) {
    if !sim.is_in_past() {
        return;
    }
    if ui.button("Back to now").clicked() {
        clock.go_to(*sim.span().end());
    }
    if ui.button("Play on from here").on_hover_text("Forget what came after, and go on with today's packs").clicked() {
        (clock.pace.is_paused, clock.is_watching) = (false, false);
    }
    if ui.button("Watch").on_hover_text("See what happened next, and change nothing").clicked() {
        (clock.pace.is_paused, clock.is_watching) = (false, true);
    }
}
