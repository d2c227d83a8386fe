//! The rows under the timeline: one for each plot, one for packs' events, and a lane for each pinned agent.

use std::cmp::Reverse;
use std::collections::HashMap;

use bevy_egui::egui::{Align2, Button, Color32, Label, Painter, Rect, Response, RichText, Sense, Shape, Stroke, Ui};
use bevy_egui::egui::{ScrollArea, pos2, vec2};
use starloom_client::toolkit::parts;
use starloom_client::toolkit::theme::{self, BAD, DIM, GOLD, NIGHT, TEXT};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_script::Data;
use starloom_sim::{Occurrence, OccurrenceKind, Plot, Sim};

use super::axis::{TimeAxis, Tracks};
use super::{Bars, seconds, timeline};
use crate::frame::{Tab, style};
use crate::past::chart::Chart;
use crate::past::words::{self, Names};
use crate::past::{Link, Watch, Watches};

const PLOT: f32 = 55.0;
const CAPTION: f32 = 19.0;
const LANE: f32 = 26.0;
const EVENTS: f32 = 16.0;
const GAP: f32 = 3.0;
/// The most marks that are told of when the pointer is over several.
const MAX_TOLD: usize = 6;

/// How much room they need.
pub fn height(watches: &Watches) -> f32 {
    let events = if watches.pinned.is_empty() { 0.0 } else { EVENTS + GAP };
    watches.list.len() as f32 * (PLOT + GAP) + watches.pinned.len() as f32 * (LANE + GAP) + events
}

pub struct Rows<'a, 'b> {
    pub sim: &'a Sim,
    pub names: Names<'a>,
    pub tracks: &'a mut Tracks<'b>,
    pub bars: &'a mut Bars,
    /// Where the headers end and the tracks begin, and where those end.
    pub across: [f32; 2],
    pub is_still: bool,
}

impl Rows<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui, watches: &mut Watches) {
        ui.spacing_mut().item_spacing.y = GAP;
        ScrollArea::vertical().id_salt("rows").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let Watches { list, chosen, pinned, link, has_grown, .. } = watches;
            list.retain_mut(|watch| {
                let (mut header, track) = self.row(ui, PLOT);
                let (stays, followed) = self.plot(&mut header, track, watch);
                if followed.is_some() {
                    (*chosen, *link) = (Some(watch.question.clone()), followed);
                }
                stays
            });
            if std::mem::take(has_grown) {
                ui.scroll_to_cursor(None);
            }
            if !pinned.is_empty() {
                let (header, track) = self.row(ui, EVENTS);
                self.events(header, track);
            }
            pinned.retain(|&agent| {
                let (header, track) = self.row(ui, LANE);
                self.lane(header, track, agent, link)
            });
        });
    }

    /// The header of the next row, and the place of its track.
    fn row(&self, ui: &mut Ui, height: f32) -> (Ui, Rect) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let mut header = parts::within(ui, rect.with_max_x(self.across[0] - 8.0));
        let spacing = header.spacing_mut();
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size.y) =
            (vec2(3.0, 2.0), vec2(5.0, 1.0), 17.0);
        (header, rect.with_min_x(self.across[0]).with_max_x(self.across[1]))
    }

    /// Returns whether it stays, and the link that was clicked in it.
    fn plot(&mut self, ui: &mut Ui, rect: Rect, watch: &mut Watch) -> (bool, Option<Link>) {
        let (names, tick, plot) = (self.names, self.sim.tick(), self.sim.plot(&watch.question));
        let (title, text) = (watch.title(names.known, names.match_view), watch.question.expression.text());
        let (named, stays) = name(ui, &title, watch.color, &format!("{}\nClick to list its changes.", printable(text)));
        let mut link = named.then(|| Link { tab: Some(Tab::Past), ..Link::default() });
        let ticks = || plot.into_iter().flat_map(|plot| plot.samples.iter().skip(1).map(|sample| sample.tick));
        ui.horizontal(|ui| {
            let steps =
                [("⏴", "previous", ticks().rfind(|&at| at < tick)), ("⏵", "next", ticks().find(|&at| at > tick))];
            for (sign, which, to) in steps {
                if ui
                    .add_enabled(to.is_some(), small(sign))
                    .on_hover_text(format!("Go to the {which} change"))
                    .clicked()
                {
                    link = Some(Link { tick: to, ..Link::default() });
                }
            }
            let pause = ui.add(small("Pause on change").selected(watch.pauses));
            watch.pauses ^= pause.on_hover_text("Even while the inspector is closed").clicked();
        });
        let Some(plot) = plot else { return (stays, link) };
        let (caption, rect) = rect.split_top_bottom_at_y(rect.top() + CAPTION);
        let mut line = parts::within(ui, caption);
        let followed = line.horizontal(|ui| self.caption(ui, watch, plot)).inner;
        let chart = Chart { plot, axis: self.tracks.axis, color: watch.color, names };
        let response = self.tracks.show(&mut parts::within(ui, rect), rect, |painter, _| chart.paint(painter, rect));
        let pointer = response.hover_pos().or(response.interact_pointer_pos());
        let near = pointer.and_then(|pointer| chart.change_near(pointer.x));
        if let Some(at) = near.or_else(|| plot.index_at(chart.axis.tick(pointer?.x))) {
            let sample = &plot.samples[at];
            if response.clicked() {
                self.tracks.destination = near.map(|_| sample.tick).or(self.tracks.destination);
                link = Some(Link::default());
            }
            let by =
                sample.by.map(|by| format!("\nby {} {}", names.writer(&by).unwrap_or_default(), words::place(&by)));
            let (change, _) = names.change(at.checked_sub(1).map(|before| &plot.samples[before]), sample);
            response.on_hover_text_at_pointer(format!("{}: {change}{}", seconds(sample.tick), by.unwrap_or_default()));
        }
        (stays, followed.or(link))
    }

    /// The value at the moment shown, and who wrote it; or the error.
    fn caption(&self, ui: &mut Ui, watch: &mut Watch, plot: &Plot) -> Option<Link> {
        ui.spacing_mut().item_spacing.x = 7.0;
        let words = |ui: &mut Ui, text: String, color| {
            ui.add(Label::new(RichText::new(text).size(13.0).color(color)).truncate())
        };
        if let Some(failure) = &plot.failure {
            words(ui, printable(failure).into(), BAD);
            return None;
        }
        let sample = &plot.samples[plot.index_at(self.sim.tick())?];
        let (value, color) = self.names.sample(sample);
        ui.scope(|ui| {
            ui.set_max_width(ui.available_width() * if sample.by.is_some() { 0.55 } else { 0.85 });
            words(ui, value, color)
        });
        if let (&Ok(Data::Vector(vector)), Some(_)) = (&sample.value, watch.about) {
            let is_arrow = watch.draws_arrow(vector);
            let switch = ui.add(small(if is_arrow { "as an arrow" } else { "as a point" }));
            if switch.on_hover_text("How it is drawn in the world").clicked() {
                watch.is_arrow = Some(!is_arrow);
            }
        }
        let is_change = sample.tick > plot.from.max(*self.sim.span().start());
        if is_change {
            words(ui, format!("since {}{}", seconds(sample.tick), if sample.by.is_some() { ", by" } else { "" }), DIM);
        }
        if sample.by.is_none() && is_change && sample.tick > plot.attributed_to && plot.question.expression.is_path() {
            words(
                ui,
                if self.is_still { "· finding who wrote it…" } else { "· pause to see who wrote it" }.into(),
                DIM,
            );
        }
        self.names.links(ui, sample.tick, &sample.by?)
    }

    fn events(&mut self, mut ui: Ui, rect: Rect) {
        style::hint(&mut ui, "Packs' events");
        let events: Vec<_> = self.sim.occurrences().filter(|it| matches!(it.kind, OccurrenceKind::Event(_))).collect();
        let (names, axis) = (self.names, self.tracks.axis);
        self.tracks.show(&mut ui, rect, |painter, response| _ = marks(painter, response, axis, names, &events));
    }

    /// Returns whether it stays.
    fn lane(&mut self, mut ui: Ui, rect: Rect, agent: EntityId, link: &mut Option<Link>) -> bool {
        let (names, axis) = (self.names, self.tracks.axis);
        let color = names
            .match_view
            .current
            .entity(agent)
            .map_or(DIM, |it| theme::of_team(names.match_view, it.team).lerp_to_gamma(TEXT, 0.4));
        ui.add_space(4.0);
        let (named, stays) = name(&mut ui, &names.entity(agent), color, "Select it");
        if named {
            *link = Some(Link { entity: Some(agent), ..Link::default() });
        }
        let own: Vec<_> = self.sim.occurrences().filter(|it| it.entity == Some(agent)).collect();
        let spans = self.bars.of(self.sim, names.match_view, agent);
        self.tracks.show(&mut ui, rect, |painter, response| {
            let hovered = timeline::bars(painter, response, rect.shrink2(vec2(0.0, 1.0)), axis, spans);
            if !marks(painter, response, axis, names, &own) {
                hovered.into_iter().for_each(|text| _ = response.clone().on_hover_text_at_pointer(text));
            }
        });
        stays
    }
}

fn small(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).size(12.0))
}

/// A row's name, and the cross that removes the row. Returns whether the name was clicked, and whether the row stays.
fn name(ui: &mut Ui, title: &str, color: Color32, help: &str) -> (bool, bool) {
    let line = ui.horizontal(|ui| {
        let stays = !ui.add(small("×").frame_when_inactive(false)).on_hover_text("Remove this row").clicked();
        let label = Label::new(RichText::new(title).size(13.0).color(color)).truncate().show_tooltip_when_elided(false);
        (ui.add(label.selectable(false).sense(Sense::CLICK)).on_hover_text(format!("{title}\n{help}")).clicked(), stays)
    });
    line.inner
}

/// A red wedge for damage, a cross for a death, and a diamond for an event. Returns whether the pointer is on any.
fn marks(painter: &Painter, track: &Response, axis: TimeAxis, names: Names, all: &[&Occurrence]) -> bool {
    let (rect, shown, mut told, mut last) = (track.rect, axis.shown(), Vec::new(), None);
    for occurrence in rarest_last(all.iter().copied().filter(|it| shown.contains(&it.tick)).collect()) {
        let at = pos2(axis.x(occurrence.tick), rect.bottom() - 7.0);
        if track.hover_pos().is_some_and(|pointer| (pointer.x - at.x).abs() <= 4.0) {
            told.push(occurrence);
        }
        // A flood would paint the same mark over and over.
        let place = Some((at.x as i32 / 2, std::mem::discriminant(&occurrence.kind), event_name(occurrence)));
        if std::mem::replace(&mut last, place) == place {
            continue;
        }
        let shape = |corners: &[[f32; 2]], color| {
            Shape::convex_polygon(
                corners.iter().map(|&[x, y]| at + vec2(x, y)).collect(),
                color,
                Stroke::new(1.0, NIGHT),
            )
        };
        match &occurrence.kind {
            OccurrenceKind::Damage(_) => _ = painter.add(shape(&[[0.0, -2.0], [4.5, 7.0], [-4.5, 7.0]], BAD)),
            OccurrenceKind::Event(name) => {
                let color = super::color_of(painter, name).lerp_to_gamma(GOLD, 0.2);
                // On a lane it keeps to the top edge, clear of the actions' names.
                let top = if rect.height() > EVENTS { rect.top() - at.y } else { -4.5 };
                painter
                    .add(shape(&[[0.0, 0.0], [3.5, 3.5], [0.0, 7.0], [-3.5, 3.5]].map(|[x, y]| [x, y + top]), color));
            }
            OccurrenceKind::Death => {
                let center = pos2(at.x, rect.center().y);
                painter.circle_filled(center, 8.0, BAD);
                parts::bold(painter, center, Align2::CENTER_CENTER, parts::line(painter, "×", 15.0, 20.0), TEXT);
            }
        }
    }
    if !told.is_empty() {
        let lines: Vec<_> = told.iter().rev().take(MAX_TOLD).map(|it| describe(names, it)).collect();
        track.clone().on_hover_text_at_pointer(lines.join("\n"));
    }
    !told.is_empty()
}

fn event_name(occurrence: &Occurrence) -> Option<&str> {
    if let OccurrenceKind::Event(name) = &occurrence.kind { Some(name) } else { None }
}

/// The order to paint in, so that no flood hides the rest: events from the commonest on, then damage, then deaths.
fn rarest_last(mut all: Vec<&Occurrence>) -> Vec<&Occurrence> {
    let mut counts = HashMap::<_, usize>::new();
    all.iter().filter_map(|it| event_name(it)).for_each(|name| *counts.entry(name).or_default() += 1);
    all.sort_by_cached_key(|&it| {
        (Reverse(event_name(it).map(|name| (counts[name], name))), it.kind == OccurrenceKind::Death)
    });
    all
}

fn describe(names: Names, Occurrence { tick, kind, entity, by }: &Occurrence) -> String {
    let named =
        |word: &str, id: &Option<EntityId>| id.map(|id| format!(" {word} {}", names.entity(id))).unwrap_or_default();
    let what = match kind {
        OccurrenceKind::Damage(amount) => format!("{amount:.1} damage{}", named("from", by)),
        OccurrenceKind::Death => format!("killed{}", named("by", by)),
        OccurrenceKind::Event(name) => format!("{}{}", printable(name), named("for", entity)),
    };
    format!("{}: {what}", seconds(*tick))
}
