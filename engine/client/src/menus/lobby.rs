//! A mode's description, and the questions that it asks before a match.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Align2, Color32, Sense, Ui, vec2};
use starloom_kinds::{Choice, Id, Kind, Mode};
use starloom_loader::Catalog;
use starloom_protocol::{Answer, Offer};

use crate::localization::Localization;
use crate::widgets::parts;
use crate::widgets::pictures::{Pictures, pixels};
use crate::widgets::theme::{GOLD, TEXT};

/// The width of a column of questions, of a label and of an icon in it, and the height of a row.
const WIDTH: f32 = 396.0;
const LABEL: f32 = 160.0;
const ICON: f32 = 26.0;
const ROW: f32 = 28.0;
const GAP: egui::Vec2 = vec2(8.0, 6.0);
const GUTTER: f32 = 24.0;
/// Room that is left for the description, when working out whether the questions fit.
const DESCRIPTION: f32 = 100.0;

pub struct Lobby {
    pub mode: Id,
    questions: Vec<Question>,
}

struct Question {
    key: String,
    choice: Choice,
    offers: Vec<String>,
    answer: Answer,
    is_answered: bool,
    label: String,
}

impl Lobby {
    /// Of the `earlier` answers, as before a reload, it keeps those that are still on offer.
    pub fn new(
        mode: Id,
        offers: &BTreeMap<String, Offer>,
        mut earlier: BTreeMap<String, Answer>,
        catalog: &Catalog,
        locale: &Localization,
    ) -> Self {
        let question = |(key, choice): (&String, &Choice)| {
            let offer = offers.get(key)?;
            let kept = earlier.remove(key).filter(|answer| match answer {
                Answer::Word(word) => offer.words.contains(word),
                Answer::Number(_) => matches!(offer.default, Answer::Number(_)),
            });
            Some(Question {
                key: key.clone(),
                choice: choice.clone(),
                offers: offer.words.clone(),
                is_answered: kept.is_some(),
                answer: kept.unwrap_or_else(|| offer.default.clone()),
                label: locale.of_mode(mode, "choice", key, &choice.name),
            })
        };
        let mut questions: Vec<_> =
            catalog.get::<Mode>(mode).iter().flat_map(|mode| &mode.choices).filter_map(question).collect();
        questions.sort_by_key(|question| question.choice.order);
        Self { mode, questions }
    }

    pub fn answers(&self) -> BTreeMap<String, Answer> {
        self.questions.iter().filter(|it| it.is_answered).map(|it| (it.key.clone(), it.answer.clone())).collect()
    }

    /// Returns whether Play was clicked. The questions take a second column if `room` is too low for one, and wide
    /// enough, and otherwise scroll.
    pub fn draw(&mut self, ui: &mut Ui, room: egui::Vec2, labels: &mut DefinitionLabels) -> bool {
        let (mode, locale) = (self.mode, labels.locale);
        let overflows = self.questions.len() as f32 * (ROW + GAP.y) + DESCRIPTION > room.y;
        let columns = if overflows && room.x >= 2.0 * WIDTH + GUTTER { 2 } else { 1 };
        let rows = self.questions.len().div_ceil(columns).max(1);
        ui.set_width(columns as f32 * (WIDTH + GUTTER) - GUTTER / 2.0);
        parts::heading(ui, &locale.name(Mode::NAME, mode), 24.0, TEXT);
        let scroll = egui::ScrollArea::vertical().id_salt(mode).max_height(room.y).min_scrolled_height(room.y);
        scroll.auto_shrink([false, true]).show(ui, |ui| {
            ui.weak(parts::brief(&locale.description(Mode::NAME, mode)));
            let (_, table) = ui.allocate_space(vec2(WIDTH, rows.min(self.questions.len()) as f32 * (ROW + GAP.y)));
            for (index, question) in self.questions.iter_mut().enumerate() {
                let place = vec2((index / rows) as f32 * (WIDTH + GUTTER), (index % rows) as f32 * (ROW + GAP.y));
                let row = egui::Rect::from_min_size(table.min + place, vec2(WIDTH, ROW));
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                let mut ui = ui.new_child(egui::UiBuilder::new().id_salt(index).max_rect(row).layout(layout));
                question.is_answered |= question.ask(&mut ui, mode, labels);
            }
        });
        ui.add_space(6.0);
        parts::action(ui, &locale.get("play"), GOLD, 46.0).clicked()
    }
}

/// What it takes to name and picture a definition.
pub struct DefinitionLabels<'a, 'w> {
    pub catalog: &'a Catalog,
    pub locale: &'a Localization,
    pub pictures: Pictures<'w>,
}

impl DefinitionLabels<'_, '_> {
    /// Takes room for an icon, and paints the definition's if it has one.
    fn icon(&mut self, ui: &mut Ui, kind: Option<&str>, id: &str) {
        let (_, rect) = ui.allocate_space(vec2(ICON, ICON));
        let pixels = pixels(ui.painter(), rect);
        if let Some(icon) = kind.and_then(|kind| self.pictures.icon(self.catalog, kind, id.into(), pixels)) {
            icon.paint(ui.painter(), rect, Color32::WHITE);
        }
    }

    /// Gives a control the definition's description as its tip.
    fn describe(&self, response: egui::Response, kind: Option<&str>, id: &str) -> egui::Response {
        let (Some(kind), true) = (kind, response.hovered()) else { return response };
        let about = self.locale.description(kind, id.into());
        if about.is_empty() { response } else { response.on_hover_text(parts::brief(&about)) }
    }
}

impl Question {
    /// Returns whether the player changed the answer.
    fn ask(&mut self, ui: &mut Ui, mode: Id, labels: &mut DefinitionLabels) -> bool {
        let (Choice { min, max, step, kind, .. }, locale) = (&self.choice, labels.locale);
        let (kind, width) = (kind.as_deref(), WIDTH - LABEL - ICON - 2.0 * GAP.x);
        (ui.spacing_mut().item_spacing, ui.spacing_mut().slider_width) = (GAP, width - 64.0);
        let (rect, response) = ui.allocate_exact_size(vec2(LABEL, ROW), Sense::hover());
        let label = parts::line(ui.painter(), &self.label, 16.0, if kind.is_some() { LABEL } else { LABEL + ICON });
        if label.elided {
            response.on_hover_text(parts::brief(&self.label));
        }
        parts::put(ui.painter(), rect.left_center(), Align2::LEFT_CENTER, label, TEXT);
        let chosen = match &mut self.answer {
            Answer::Number(number) => {
                ui.add_space(ICON + GAP.x);
                let slider = egui::Slider::new(number, *min..=max.max(*min)).step_by(*step).min_decimals(0);
                let slider = if step.fract() == 0.0 && min.fract() == 0.0 { slider.max_decimals(0) } else { slider };
                return ui.add(slider.clamping(egui::SliderClamping::Edits)).changed();
            }
            Answer::Word(word) => word,
        };
        let name = |word: &str| match kind {
            Some(kind) => locale.name(kind, word.into()),
            None => locale.of_mode(mode, &format!("choice-{}", self.key), word, ""),
        };
        labels.icon(ui, kind, chosen);
        let mut is_changed = false;
        let list = egui::ComboBox::from_id_salt(&self.key).width(width).truncate().selected_text(name(chosen));
        let list = list.show_ui(ui, |ui| {
            egui::ScrollArea::vertical().max_height(300.0).show_rows(ui, ROW, self.offers.len(), |ui, rows| {
                for offer in &self.offers[rows] {
                    ui.horizontal(|ui| {
                        if kind.is_some() {
                            labels.icon(ui, kind, offer);
                        }
                        let option = egui::Button::selectable(chosen == offer, name(offer));
                        let option = ui.add(option.truncate().min_size(vec2(ui.available_width(), ROW)));
                        if labels.describe(option, kind, offer).clicked() {
                            (*chosen, is_changed) = (offer.clone(), true);
                        }
                    });
                }
            });
        });
        labels.describe(list.response, kind, chosen);
        is_changed
    }
}
