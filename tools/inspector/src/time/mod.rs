//! The panel along the bottom: pause, step and speed, the mark, breakpoints, and the timeline that rewinds the world.

mod axis;
mod breakpoints;
mod rows;
mod spans;
mod timeline;

use std::ops::RangeInclusive;

use bevy::platform::collections::HashMap;
use bevy::prelude::{App, IntoScheduleConfigs, KeyCode, Local, NonSendMut, Res, ResMut, Update};
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align, Button, Key, RichText, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, GOLD, GOOD};
use starloom_client::toolkit::{Gui, KeyLabels, MatchView, SimulateSet, parts};
use starloom_host::{Clock, Host};
use starloom_kinds::{EntityId, Id};
use starloom_pack::printable;
use starloom_sim::{Change, Resimulation, Sim};

pub use axis::TimeAxis;
use axis::{Tracks, Zoom};
pub use breakpoints::Breakpoints;
use rows::Rows;
pub use rows::height as rows_height;
use spans::ActionSpan;
pub use timeline::color_of;

use crate::console::Prompt;
use crate::frame::{self, Inspector, Layout, Pass, style};
use crate::past::words::Names;
use crate::past::{self, Watches};
use crate::save_test;
use crate::selection::{self, Agent, KnownEntities, SelectedAgent};
use crate::tree::SelectedNode;

pub const SECOND: u64 = starloom_sim::TICKS_PER_SECOND as u64;
const SPEEDS: [(f32, &str); 5] = [(0.1, "0.1"), (0.25, "¼"), (1.0, "1×"), (2.0, "2"), (4.0, "4")];
/// Ticks in a step with Shift held.
const STRIDE: u64 = 15;
const TRANSPORT: f32 = 172.0;
/// The width of the box for an expression.
const PROMPT: f32 = 270.0;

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
    if !inspector.is_open && !is_players && !host.is_awaiting_inspector() {
        host.clock.resume();
    }
}

/// Agents' bars, which are worked out again only when their history may have changed.
#[derive(Default)]
struct Bars {
    at: Option<(u64, RangeInclusive<u64>, u64)>,
    each: HashMap<EntityId, Vec<ActionSpan>>,
}

impl Bars {
    fn of(&mut self, sim: &Sim, match_view: &MatchView, id: EntityId) -> &[ActionSpan] {
        let now = (match_view.generation, sim.span(), sim.tick());
        if self.at.replace(now.clone()) != Some(now) {
            self.each.clear();
        }
        self.each.entry(id).or_insert_with(|| {
            let agent = Agent::read(sim, id);
            let nodes = agent.iter().flat_map(|agent| agent.tree.nodes.iter().zip(&agent.states));
            let actions = nodes.filter(|(node, _)| matches!(node.kind, "action" | "wait" | "wait_for"));
            let running = actions.filter(|(_, it)| it.state == Some(Change::Started));
            let running: Vec<Id> = running.map(|(node, _)| node.path.as_str().into()).collect();
            spans::spans(&sim.decisions(id), &running, sim.span())
        })
    }
}

fn draw(
    (gui, layout, match_view, known): (Res<Gui>, Res<Layout>, Res<MatchView>, Res<KnownEntities>),
    (inspector, selected_agent, focus): (Res<Inspector>, Res<SelectedAgent>, Res<SelectedNode>),
    labels: Res<KeyLabels>,
    mut host: NonSendMut<Host>,
    (mut breakpoints, mut watches): (ResMut<Breakpoints>, ResMut<Watches>),
    mut test_button: Local<save_test::SaveButton>,
    (mut bars, mut zoom, mut prompt): (Local<Bars>, Local<Zoom>, Local<Prompt>),
) {
    let Host { sim: Some(sim), clock, .. } = &mut *host else { return };
    style::pane(&gui, "timeline", layout.timeline, |ui| {
        let (upper, lower) = ui.max_rect().split_top_bottom_at_y(layout.timeline.top() + frame::TIMELINE - 8.0);
        let (left, right) = upper.split_left_right_at_x(upper.left() + TRANSPORT);
        transport(&mut parts::within(ui, left), sim, clock, &labels);
        let axis = zoom.axis(sim.span(), sim.tick(), right.x_range().shrink(6.0));
        let main = &mut parts::within(ui, right);
        main.horizontal(|ui| {
            ui.allocate_ui(vec2(PROMPT, 22.0), |ui| watches.prompt(ui, &mut prompt, sim, inspector.selected));
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                mark_button(ui, sim, &labels);
                test_button.show(ui, || {
                    let selected = selected_agent.agent().and_then(|agent| Some((agent, focus.index(agent)?)));
                    let who = inspector.selected.map(|id| selection::name(&match_view, id)).unwrap_or_default();
                    save_test::save(sim, selected, &who)
                });
                zoom_buttons(ui, &mut zoom, axis, sim.tick());
                breakpoints.menu(ui, &match_view);
                ways_out_of_the_past(ui, sim, clock);
                let ltr = egui::Layout::left_to_right(Align::Center);
                ui.with_layout(ltr, |ui| status(ui, sim, &match_view, clock, &breakpoints, &watches));
            });
        });
        let mut flags = Vec::from_iter(sim.mark().map(|tick| (tick, "mark", GOLD)));
        if let Resimulation::Done(comparison) = sim.resimulation() {
            flags.extend(comparison.difference.as_ref().map(|it| (it.tick, "first difference", GOOD)));
        }
        let mut tracks = Tracks { axis, zoom: &mut zoom, playhead: sim.tick(), destination: None };
        let spans = inspector.selected.map_or(&[][..], |id| bars.of(sim, &match_view, id));
        timeline::Timeline { spans, flags: &flags }.show(main, main.available_rect_before_wrap(), &mut tracks);
        if rows_height(&watches) > 0.0 {
            let (names, across) = (Names { known: &known, match_view: &match_view }, [right.left(), right.right()]);
            let ui = &mut parts::within(ui, lower.with_max_x(lower.right() + 10.0).translate(vec2(0.0, 4.0)));
            Rows { sim, names, tracks: &mut tracks, bars: &mut bars, across, is_still: past::is_still(sim, clock) }
                .show(ui, &mut watches);
        }
        tracks.destination.into_iter().for_each(|tick| clock.go_to(tick));
    });
}

fn mark_button(ui: &mut Ui, sim: &mut Sim, labels: &KeyLabels) {
    let key = labels.name(KeyCode::KeyM);
    let help = format!("Mark this moment ({key}). Each save then replays the match from here under your edit.");
    if ui.button("⚑ Mark").on_hover_text(help).clicked() || frame::pressed(ui, Key::M) {
        sim.set_mark();
    }
}

fn zoom_buttons(ui: &mut Ui, zoom: &mut Zoom, axis: TimeAxis, playhead: u64) {
    for (sign, factor, help) in [("+", 0.4, "Zoom in; so does the wheel"), ("−", 2.5, "Zoom out")] {
        if ui.add_enabled(factor < 1.0 || !zoom.is_whole(), Button::new(sign)).on_hover_text(help).clicked() {
            zoom.scale(axis, playhead, factor);
        }
    }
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

fn status(ui: &mut Ui, sim: &Sim, match_view: &MatchView, clock: &Clock, breakpoints: &Breakpoints, watches: &Watches) {
    let hit = breakpoints.hit.as_ref().filter(|hit| hit.tick == sim.tick());
    let (word, color, text) = if watches.paused_at == Some(sim.tick()) && clock.pace.is_paused {
        ("changed", BAD, "A plotted value has changed in this tick.".into())
    } else if let Some(hit) = hit {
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
        clock.take_over();
    }
    if ui.button("Watch").on_hover_text("See what happened next, and change nothing").clicked() {
        (clock.pace.is_paused, clock.is_watching) = (false, true);
    }
}
