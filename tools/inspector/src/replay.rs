//! The Replay tab: what the last save changed about the seconds since the mark.

use bevy::prelude::{App, IntoScheduleConfigs, Local, NonSend, NonSendMut, Res, ResMut, Update};
use bevy_egui::egui::{Color32, Grid, ProgressBar, RichText, ScrollArea, Ui};
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, EDGE, GOLD, GOOD, NIGHT};
use starloom_client::toolkit::{Frame, MatchView, Notices, parts};
use starloom_host::Host;
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_sim::{Change, Comparison, Difference, Resimulation, Sim};

use crate::frame::{self, Dock, Inspector, Tab, style};
use crate::outcome;
use crate::selection::{self, KnownEntities};
use crate::time::seconds;
use crate::tree::{self, SelectedNode};
use crate::world::{AFTER, BEFORE, Ghosts, OrbitCamera};

/// The rest of the strays are counted.
const MAX_LISTED: usize = 8;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, come_forward.after(Frame::Simulate));
    frame::add_tab(app, Tab::Replay, draw);
}

/// What the designer asked for.
enum ReplayRequest {
    Mark,
    ClearMark,
    Again,
    /// To see the replay from the mark.
    Watch,
    /// To see the tree at the first difference, in the replay.
    Examine,
    Select(EntityId),
    Console,
}

/// Shows a replay as it begins, unless the edit is being made in another tab.
fn come_forward(host: NonSend<Host>, mut inspector: ResMut<Inspector>, mut seen: Local<Option<Resimulation>>) {
    let now = host.sim.as_ref().map(Sim::resimulation);
    let is_news = match (&*seen, &now) {
        (Some(Resimulation::Running { .. }), _) | (_, None | Some(Resimulation::None)) => false,
        (Some(Resimulation::Done(before)), Some(Resimulation::Done(done))) => !std::sync::Arc::ptr_eq(before, done),
        (Some(Resimulation::Failed(_)), Some(Resimulation::Failed(_))) => false,
        _ => true,
    };
    if is_news && inspector.tab == Tab::Tree {
        inspector.tab = Tab::Replay;
    }
    *seen = now;
}

fn draw(
    dock: Dock,
    mut host: NonSendMut<Host>,
    (match_view, known, ghosts): (Res<MatchView>, Res<KnownEntities>, Res<Ghosts>),
    mut notices: ResMut<Notices>,
    (mut inspector, mut focus, mut orbit_camera): (ResMut<Inspector>, ResMut<SelectedNode>, ResMut<OrbitCamera>),
) {
    let Host { sim: Some(sim), clock, .. } = &mut *host else { return };
    let mut page = Page { match_view: &match_view, known: &known, ghosts: &ghosts, request: None };
    dock.show(|ui| ScrollArea::vertical().auto_shrink(false).show(ui, |ui| page.show(ui, sim)));
    let mut select = |id| {
        if inspector.selected.replace(id) != Some(id) || !orbit_camera.is_following {
            orbit_camera.follow();
        }
    };
    match (page.request, sim.resimulation()) {
        (Some(ReplayRequest::Mark), _) => sim.set_mark(),
        (Some(ReplayRequest::ClearMark), _) => sim.clear_mark(),
        (Some(ReplayRequest::Again), _) => sim.replay_again(),
        (Some(ReplayRequest::Console), _) => inspector.tab = Tab::Console,
        (Some(ReplayRequest::Select(id)), _) => select(id),
        (Some(request @ (ReplayRequest::Watch | ReplayRequest::Examine)), Resimulation::Done(comparison)) => {
            if let Err(error) = sim.watch_resimulation() {
                return notices.fail(error.message);
            }
            let difference = comparison.difference.as_ref();
            difference.inspect(|it| select(it.entity)).inspect(|it| focus.seek(&it.node));
            if let (ReplayRequest::Examine, Some(difference)) = (request, difference) {
                clock.go_to(difference.tick);
                inspector.tab = Tab::Tree;
            } else {
                clock.go_to(comparison.from);
                (clock.pace.is_paused, clock.is_watching) = (false, true);
            }
        }
        _ => {}
    }
}

struct Page<'a> {
    match_view: &'a MatchView,
    known: &'a KnownEntities,
    ghosts: &'a Ghosts,
    request: Option<ReplayRequest>,
}

impl Page<'_> {
    fn offer(&mut self, is_clicked: bool, request: ReplayRequest) {
        if is_clicked {
            self.request = Some(request);
        }
    }

    fn show(&mut self, ui: &mut Ui, sim: &Sim) {
        ui.heading("Replay against the edit");
        let Some(mark) = sim.mark() else { return self.invite(ui) };
        ui.horizontal_wrapped(|ui| {
            style::chip(ui, &format!("marked at {}", seconds(mark)), GOLD);
            self.offer(ui.button("Mark here").clicked(), ReplayRequest::Mark);
            self.offer(ui.button("Clear").clicked(), ReplayRequest::ClearMark);
            self.offer(ui.button("Replay now").clicked(), ReplayRequest::Again);
        });
        ui.add_space(6.0);
        match sim.resimulation() {
            Resimulation::None => {
                ui.label("Now edit any file of any pack, and save.");
                let length = seconds(sim.span().end().saturating_sub(mark));
                style::hint(ui, &format!("The {length} since the mark will be played again under your edit."));
            }
            Resimulation::Running { done, total } => {
                let bar = ProgressBar::new(done as f32 / total.max(1) as f32).corner_radius(2);
                ui.add(bar.text(format!("Replaying {}", seconds(total))));
            }
            Resimulation::Failed(cause) => _ = ui.colored_label(BAD, printable(parts::brief(&cause))),
            Resimulation::Done(comparison) => self.result(ui, &comparison),
        }
    }

    fn invite(&mut self, ui: &mut Ui) {
        for (number, step) in (1..).zip([
            "Drag the timeline to just before the moment that went wrong, and mark it.",
            "Edit a tree or a definition, and save.",
            "The same seconds are played again, with the same player commands. You get the first decision that \
             differs, and the old paths as ghosts.",
        ]) {
            ui.add_space(4.0);
            ui.horizontal_top(|ui| {
                style::chip(ui, &number.to_string(), ACCENT);
                ui.add(bevy_egui::egui::Label::new(step).wrap());
            });
        }
        ui.add_space(10.0);
        self.offer(parts::action(ui, "Mark this moment", GOLD, 34.0).clicked(), ReplayRequest::Mark);
    }

    fn result(&mut self, ui: &mut Ui, comparison: &Comparison) {
        parts::panel(ui, NIGHT, EDGE, 12, |ui| {
            ui.set_width(ui.available_width());
            if let Some(difference) = &comparison.difference {
                self.difference(ui, difference, comparison.from);
            } else {
                parts::heading(ui, "No decision differs", 11.0, ACCENT);
                let length = seconds(comparison.to.saturating_sub(comparison.from));
                ui.label(format!("In the {length} since the mark, every agent decides as it did before."));
            }
        });
        ui.add_space(4.0);
        self.offer(parts::action(ui, "Watch the replay", GOLD, 34.0).clicked(), ReplayRequest::Watch);
        if comparison.difference.is_some() {
            self.offer(
                parts::action(ui, "See that decision in the tree", ACCENT, 30.0).clicked(),
                ReplayRequest::Examine,
            );
        }
        style::hint(ui, "The replay then becomes the match, and the old run stays as ghosts.");
        outcome::show(ui, comparison);
        if !comparison.printed.is_empty() {
            let help = format!("{} lines, each marked (replay)", comparison.printed.len());
            self.offer(ui.button("See what it printed").on_hover_text(help).clicked(), ReplayRequest::Console);
        }
        if !comparison.faults.is_empty() {
            style::section(ui, "Faults in the replay");
            comparison.faults.iter().take(MAX_LISTED).for_each(|fault| parts::problem(ui, fault));
        }
        self.paths(ui);
    }

    fn difference(&self, ui: &mut Ui, difference: &Difference, mark: u64) {
        parts::heading(ui, "First decision that differs", 11.0, GOOD);
        let node = printable(parts::brief(selection::node_name(&difference.node)));
        ui.label(RichText::new(format!("{} · {node}", self.known.name(self.match_view, difference.entity))).size(19.0));
        style::code(ui, &printable(parts::brief(&difference.node)), DIM);
        Grid::new("difference").min_col_width(56.0).show(ui, |ui| {
            ui.colored_label(DIM, "when");
            let since = seconds(difference.tick.saturating_sub(mark));
            ui.label(format!("tick {}, {since} after the mark", difference.tick));
            ui.end_row();
            decided(ui, "before", BEFORE, difference.before);
            decided(ui, "after", AFTER, difference.after);
        });
    }

    fn paths(&mut self, ui: &mut Ui) {
        style::section(ui, "Paths that differ");
        let changed_agents = &self.ghosts.changed_agents;
        if changed_agents.is_empty() {
            style::hint(ui, "Everyone goes the same way as before.");
            return;
        }
        ui.horizontal(|ui| {
            ui.colored_label(BEFORE, "··· before");
            ui.colored_label(AFTER, "— after");
        });
        for &(id, gap) in changed_agents.iter().take(MAX_LISTED) {
            ui.horizontal(|ui| {
                self.offer(ui.button(self.known.name(self.match_view, id)).clicked(), ReplayRequest::Select(id));
                style::hint(ui, &format!("up to {gap:.1} m from where it was"));
            });
        }
        if changed_agents.len() > MAX_LISTED {
            style::hint(ui, &format!("and {} more", changed_agents.len() - MAX_LISTED));
        }
    }
}

fn decided(ui: &mut Ui, when: &str, color: Color32, change: Option<Change>) {
    ui.colored_label(color, when);
    style::chip(ui, &change.map_or("nothing happened".into(), |it| it.to_string()), tree::state_style(change).0);
    ui.end_row();
}
