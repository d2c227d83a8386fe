//! The Console tab: the log, and a line of Lua run as a chosen pack.

mod log;
mod prompt;

use std::sync::{Arc, Weak};

use bevy::prelude::{App, IntoScheduleConfigs, Local, MessageReader, NonSend, NonSendMut, Res, ResMut, Update};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{ComboBox, FontId, Label, ScrollArea, TextFormat, Ui};
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, GOLD, GOOD, NIGHT, TEXT};
use starloom_client::toolkit::{Frame, MatchView, ScriptReport, parts};
use starloom_host::Host;
use starloom_kinds::Id;
use starloom_sim::{Comparison, Report, Resimulation, Sim};

use log::{Line, LineKind, Log};
pub use prompt::Prompt;

use crate::frame::{self, Dock, Inspector, Tab, style};
use crate::selection;

/// The room under the log.
const PROMPT: f32 = 52.0;
/// So many of the latest lines are laid out. A search reaches the rest.
const MAX_SHOWN: usize = 300;

pub fn plugin(app: &mut App) {
    app.init_resource::<Log>().add_systems(Update, listen.after(Frame::Simulate));
    frame::add_tab(app, Tab::Console, draw);
}

fn listen(
    mut reports: MessageReader<ScriptReport>,
    match_view: Res<MatchView>,
    mut log: ResMut<Log>,
    host: NonSend<Host>,
    (mut generation, mut replayed): (Local<u64>, Local<Weak<Comparison>>),
) {
    if std::mem::replace(&mut *generation, match_view.generation) != match_view.generation {
        *log = Log::default();
    }
    reports.read().for_each(|ScriptReport(report)| log.report(report));
    if let Some(Resimulation::Done(comparison)) = host.sim.as_ref().map(Sim::resimulation)
        && !std::mem::replace(&mut *replayed, Arc::downgrade(&comparison)).ptr_eq(&replayed)
    {
        for report in &comparison.printed {
            if let Report::Log { tick, pack, message } = report {
                log.write(*tick, *pack, LineKind::Replay, &format!("(replay) {message}"));
            }
        }
    }
}

#[derive(Default)]
struct Console {
    /// The only pack whose lines are shown.
    only: Option<Id>,
    search: String,
    /// The pack that lines run as; by default, the mode's.
    runs_as: Option<Id>,
    prompt: Prompt,
}

fn draw(
    dock: Dock,
    mut host: NonSendMut<Host>,
    (match_view, inspector): (Res<MatchView>, Res<Inspector>),
    mut log: ResMut<Log>,
    mut console: Local<Console>,
) {
    let Some(sim) = &mut host.sim else { return };
    let packs: Vec<Id> = match_view.catalog.packs().iter().map(|it| it.pack.id().into()).collect();
    let own = Some(selection::mode_pack(sim));
    console.runs_as = console.runs_as.filter(|pack| packs.contains(pack)).or(own);
    let agent = inspector.selected.filter(|&id| match_view.current.entity(id).is_some());
    dock.show(|ui| {
        ui.horizontal(|ui| {
            choose_pack(ui, "only", &mut console.only, &packs, Some("All packs"));
            if ui.button("Clear").clicked() {
                *log = Log::default();
            }
            style::search(ui, &mut console.search, "Search the log");
        });
        let room = ui.available_rect_before_wrap();
        let (well, foot) = room.split_top_bottom_at_y(room.bottom() - PROMPT);
        ui.painter().rect_filled(well, 3.0, NIGHT);
        lines(&mut parts::within(ui, well.shrink(6.0)), &log.find(console.only, &console.search));
        let ui = &mut parts::within(ui, foot.with_min_y(foot.top() + 6.0));
        let Console { runs_as, prompt, .. } = &mut *console;
        let entered = ui.horizontal(|ui| {
            ui.label("Run as");
            choose_pack(ui, "as", runs_as, &packs, None);
            prompt.show(ui, "agent.health", |text| {
                runs_as.map(|pack| sim.complete(pack, agent, text)).unwrap_or_default()
            })
        });
        if let Some((line, pack)) = entered.inner.zip(console.runs_as) {
            log.write(sim.tick(), pack, LineKind::Input, &format!("> {line}"));
            let result = sim.console(pack, agent, &line);
            // What it printed belongs before its answer.
            sim.take_reports().iter().for_each(|report| log.report(report));
            let kind = if result.is_ok() { LineKind::Output } else { LineKind::Fault };
            log.write(sim.tick(), pack, kind, &result.unwrap_or_else(|error| error));
            console.only = console.only.filter(|&only| only == pack);
            console.search.clear();
        }
        let agent = agent.map_or("nil until something is selected".into(), |id| selection::name(&match_view, id));
        style::prose(ui, &format!("`game` is the match, and `agent` is {agent}."), DIM);
    });
}

pub fn choose_pack(ui: &mut Ui, id: &str, chosen: &mut Option<Id>, packs: &[Id], none: Option<&str>) {
    let name = chosen.map(|pack| pack.as_str()).or(none).unwrap_or_default();
    ComboBox::from_id_salt(id).selected_text(name).width(110.0).truncate().show_ui(ui, |ui| {
        if let Some(none) = none {
            ui.selectable_value(chosen, None, none);
        }
        for &pack in packs {
            ui.selectable_value(chosen, Some(pack), pack.as_str());
        }
    });
}

fn lines(ui: &mut Ui, lines: &[&Line]) {
    if lines.is_empty() {
        style::hint(ui, "What scripts print shows here, with their faults.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let (hidden, shown) = lines.split_at(lines.len().saturating_sub(MAX_SHOWN));
    ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        if !hidden.is_empty() {
            style::hint(ui, &format!("{} earlier lines. Search to find them.", hidden.len()));
        }
        for line in shown {
            let color = match line.kind {
                LineKind::Print => TEXT,
                LineKind::Replay => ACCENT,
                LineKind::Fault => BAD,
                LineKind::Input => GOLD,
                LineKind::Output => GOOD,
            };
            let mut job = LayoutJob::default();
            let time = format!("{:>8} ", crate::time::seconds(line.tick));
            for (text, color) in [(&time, DIM), (&format!("{} ", line.pack), ACCENT), (&line.text, color)] {
                job.append(text, 0.0, TextFormat::simple(FontId::monospace(12.0), color));
            }
            ui.add(Label::new(job).wrap().selectable(true));
        }
    });
}
