//! The Past tab: each change of one plot, who has made them, and the line that made the one that is shown.

use bevy::prelude::{Local, NonSend, Res, ResMut};
use bevy_egui::egui::{Align2, Color32, Rect, RichText, ScrollArea, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{ACCENT, BAD, DIM, GOLD, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_host::Host;
use starloom_kinds::Id;
use starloom_pack::printable;
use starloom_script::{ScriptLine, WrittenBy};
use starloom_sim::{Plot, Question, Sim};

use super::chart::Writers;
use super::words::{self, Names};
use super::{Link, Watch, Watches, facts};
use crate::console::choose_pack;
use crate::frame::fields::{self, FieldList};
use crate::frame::{Dock, Inspector, style};
use crate::selection::KnownEntities;
use crate::time::seconds;
use crate::tree::source;

const KEYS: f32 = 200.0;
const SOURCE: f32 = 150.0;
const ROW: f32 = 18.0;
/// The most of the room that the list of writers takes.
const WRITERS_SHARE: f32 = 0.24;

#[derive(Default)]
pub struct Page {
    /// The one writer whose changes to a plot are listed.
    only: Option<(Question, WrittenBy)>,
    /// The row that the list was last scrolled to, and how high the list was.
    scrolled_to: Option<(Question, usize, u32)>,
}

pub fn draw(
    dock: Dock,
    host: NonSend<Host>,
    (match_view, known): (Res<MatchView>, Res<KnownEntities>),
    (mut inspector, mut watches): (ResMut<Inspector>, ResMut<Watches>),
    mut page: Local<Page>,
) {
    let (Some(sim), names) = (&host.sim, Names { known: &known, match_view: &match_view }) else { return };
    let mut list = FieldList { match_view: &match_view, is_unfolded: false, clicked: None };
    dock.show(|ui| {
        let (main, beside) = ui.max_rect().split_left_right_at_x(ui.max_rect().right() - KEYS);
        keys(&mut parts::within(ui, beside), &mut list, &mut watches, sim, &inspector);
        let ui = &mut parts::within(ui, main.with_max_x(main.right() - 12.0));
        let chosen =
            watches.list.iter().find(|it| Some(&it.question) == watches.chosen.as_ref()).or(watches.list.last());
        let Some(watch) = chosen else { return invite(ui) };
        let link = sim.plot(&watch.question).and_then(|plot| page.show(ui, sim, names, watch, plot));
        watches.link = link.or(watches.link.take());
    });
    inspector.selected = list.clicked.or(inspector.selected);
}

/// The keys of the selected entity and of every pack.
fn keys(ui: &mut Ui, list: &mut FieldList, watches: &mut Watches, sim: &Sim, inspector: &Inspector) {
    let packs: Vec<Id> = sim.catalog().packs().iter().map(|it| it.pack.id().into()).collect();
    ui.horizontal(|ui| {
        style::hint(ui, "Type as").on_hover_text("The pack whose memory a typed expression sees");
        choose_pack(ui, "plot as", &mut watches.runs_as, &packs, Some("its own pack"));
    });
    ScrollArea::vertical().id_salt("keys").auto_shrink(false).show(ui, |ui| {
        fields::tighten(ui);
        inspector.selected.into_iter().for_each(|entity| _ = facts::own(ui, list, watches, sim, entity));
        packs.iter().rev().for_each(|&pack| facts::shared(ui, list, watches, sim, pack));
    });
}

fn invite(ui: &mut Ui) {
    ui.heading("Ask the past");
    for line in [
        "Click any key on the right, or beside an agent's tree. Its value is plotted on the timeline, back to the start.",
        "Or type an expression over the timeline, such as `agent.health` or `#game:entities()`.",
        "While the match is paused, each change is listed here with the agent, node and line that made it.",
    ] {
        ui.add_space(4.0);
        style::prose(ui, line, TEXT);
    }
}

impl Page {
    fn show(&mut self, ui: &mut Ui, sim: &Sim, names: Names, watch: &Watch, plot: &Plot) -> Option<Link> {
        let (question, now) = (&watch.question, plot.index_at(sim.tick()));
        ui.horizontal(|ui| {
            style::chip(ui, &question.pack, watch.color).on_hover_text("The pack that it runs as");
            let text = question.expression.text();
            if ui.small_button("Copy").on_hover_text("For the console, or `starloom run --track`").clicked() {
                ui.copy_text(text.to_owned());
            }
            style::code(ui, &printable(text), watch.color);
        });
        if let Some(failure) = &plot.failure {
            ui.colored_label(BAD, printable(failure));
            return None;
        }
        let (value, color) = now.map_or((String::new(), DIM), |now| names.sample(&plot.samples[now]));
        let area = ScrollArea::vertical().id_salt("value").max_height(40.0).min_scrolled_height(0.0);
        area.show(ui, |ui| ui.label(RichText::new(value).size(15.0).color(color)));
        let writers = Writers::of(plot);
        self.only.take_if(|(of, by)| of != question || writers.0.iter().all(|(other, _)| other != by));
        let chosen = self.writers(ui, names, plot, &writers, sim);
        let by = now.and_then(|now| plot.samples[now].by);
        let room = ui.available_rect_before_wrap();
        let (upper, lower) = room
            .split_top_bottom_at_y(room.bottom() - if by.is_some() { SOURCE.min(room.height() * 0.5) } else { 0.0 });
        if let Some(by) = by {
            let ui = &mut parts::within(ui, lower.with_min_y(lower.top() + 6.0));
            let place = |ScriptLine { pack, file, line }| (pack, file, line);
            source::show_with_caller(ui, &sim.catalog(), "Written in", place(by.at), by.called_from.map(place));
        }
        self.changes(&mut parts::within(ui, upper), names, plot, &writers, now).or(chosen)
    }

    /// Choosing a writer lists only its changes, and goes to its last.
    fn writers(&mut self, ui: &mut Ui, names: Names, plot: &Plot, writers: &Writers, sim: &Sim) -> Option<Link> {
        style::section(ui, "Written by");
        if !plot.question.expression.is_path() {
            style::hint(ui, "Only a path into a table has writers, such as `game.memory.alarm`.");
        } else if plot.attributed_to < *sim.span().end() {
            style::hint(ui, "Writers are found in a moment, once the match is paused.");
        } else if writers.0.is_empty() {
            style::hint(ui, "No write to a table has changed it in this time.");
        }
        let (mut link, height) =
            (None, (writers.0.len() as f32 * (ROW + 1.0)).min(ui.available_height() * WRITERS_SHARE));
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
        let mut row = |ui: &mut Ui, at: usize| {
            // The rarest comes first, since that is most often the one at fault.
            let (by, count) = writers.0[writers.0.len() - 1 - at];
            let is_chosen = self.only.as_ref().is_some_and(|only| only.1 == by);
            let response = parts::row(ui, ("writer", at), ROW, is_chosen, Sense::CLICK);
            ui.painter().circle_filled(response.rect.left_center() + vec2(12.0, 0.0), 4.0, writers.color(&by));
            let who = names.writer(&by).unwrap_or_else(|| "a handler".into());
            let cells = [(who, 0.42, TEXT), (words::place(&by), 0.47, DIM), (format!("{count} ×"), 0.11, ACCENT)];
            columns(ui, response.rect.with_min_x(response.rect.left() + 18.0), cells);
            if response.on_hover_text("List only its changes, or all again").clicked() {
                self.only = if is_chosen { None } else { Some((plot.question.clone(), by)) };
                let last = plot.samples.iter().rfind(|sample| !is_chosen && sample.by == Some(by));
                link = Some(Link { tick: last.map(|sample| sample.tick), ..Link::default() });
            }
        };
        let area = ScrollArea::vertical().id_salt("writers").auto_shrink(false).min_scrolled_height(0.0);
        let ui = &mut parts::within(ui, room);
        ui.spacing_mut().item_spacing.y = 1.0;
        area.show_rows(ui, ROW, writers.0.len(), |ui, rows| rows.for_each(|at| row(ui, at)));
        link
    }

    fn changes(
        &mut self,
        ui: &mut Ui,
        names: Names,
        plot: &Plot,
        writers: &Writers,
        now: Option<usize>,
    ) -> Option<Link> {
        style::section(ui, "Changes");
        let is_listed = |&at: &usize| self.only.as_ref().is_none_or(|only| plot.samples[at].by == Some(only.1));
        let listed: Vec<_> = (0..plot.samples.len()).filter(is_listed).collect();
        let mut area = ScrollArea::vertical().id_salt("changes").auto_shrink(false).min_scrolled_height(0.0);
        let (row, mut link) = (listed.partition_point(|&at| Some(at) < now), None);
        let height = ui.available_height() as u32;
        let shown = Some((plot.question.clone(), row, height));
        if std::mem::replace(&mut self.scrolled_to, shown.clone()) != shown {
            area = area.vertical_scroll_offset((row as f32 * (ROW + 1.0) - ui.available_height() / 2.0).max(0.0));
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        area.show_rows(ui, ROW, listed.len(), |ui, rows| {
            for (row, &at) in rows.clone().zip(&listed[rows]) {
                let sample = &plot.samples[at];
                let response = parts::row(ui, ("change", at), ROW, Some(at) == now, Sense::CLICK);
                let (change, color) = names.change(at.checked_sub(1).map(|before| &plot.samples[before]), sample);
                let who =
                    sample.by.map(|by| names.writer(&by).unwrap_or_else(|| words::place(&by))).unwrap_or_default();
                let tint = sample.by.map_or(GOLD, |by| writers.color(&by).lerp_to_gamma(TEXT, 0.3));
                let cells = [(seconds(sample.tick), 0.14, DIM), (change.clone(), 0.48, color), (who, 0.38, tint)];
                columns(ui, response.rect, cells);
                if response.on_hover_text(change).clicked() {
                    link = Some(Link { tick: Some(sample.tick), ..Link::default() });
                    self.scrolled_to = Some((plot.question.clone(), row, height));
                }
            }
        });
        link
    }
}

/// Texts side by side, each with its share of the width and its color.
fn columns(ui: &Ui, rect: Rect, cells: [(String, f32, Color32); 3]) {
    let mut at = rect.left_center() + vec2(6.0, 0.0);
    for (text, share, color) in cells {
        let width = (rect.width() - 8.0) * share;
        parts::put(ui.painter(), at, Align2::LEFT_CENTER, parts::line(ui.painter(), &text, 12.5, width - 6.0), color);
        at.x += width;
    }
}
