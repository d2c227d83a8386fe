//! A mode's description, and the questions that it asks before a match.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, Ui};
use starloom_kinds::{Choice, Id, Kind, Mode};
use starloom_loader::Catalog;
use starloom_sim::{Answer, default_answer, offers};

use super::parts;
use super::theme::{GOLD, TEXT};
use crate::words::Words;

const WIDTH: f32 = 370.0;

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
    pub fn new(mode: Id, catalog: &Catalog, words: &Words) -> Self {
        let question = |(key, choice): (&String, &Choice)| Question {
            key: key.clone(),
            choice: choice.clone(),
            offers: offers(catalog, choice),
            answer: default_answer(catalog, choice),
            is_answered: false,
            label: words.of_mode(mode, "choice", key, &choice.name),
        };
        let mut questions: Vec<_> =
            catalog.get::<Mode>(mode).iter().flat_map(|mode| &mode.choices).map(question).collect();
        questions.sort_by_key(|question| question.choice.order);
        Self { mode, questions }
    }

    /// After a reload, with those of the player's answers that are still on offer.
    pub fn refreshed(self, catalog: &Catalog, words: &Words) -> Self {
        let (mut answers, mut lobby) = (self.answers(), Self::new(self.mode, catalog, words));
        for question in &mut lobby.questions {
            let is_on_offer = |answer: &Answer| match answer {
                Answer::Word(word) => question.offers.contains(word),
                Answer::Number(_) => matches!(question.answer, Answer::Number(_)),
            };
            if let Some(answer) = answers.remove(&question.key).filter(is_on_offer) {
                (question.answer, question.is_answered) = (answer, true);
            }
        }
        lobby
    }

    pub fn answers(&self) -> BTreeMap<String, Answer> {
        self.questions.iter().filter(|it| it.is_answered).map(|it| (it.key.clone(), it.answer.clone())).collect()
    }

    /// Returns whether Play was clicked.
    pub fn draw(&mut self, ui: &mut Ui, height: f32, words: &Words) -> bool {
        ui.set_width(WIDTH);
        parts::heading(ui, &words.name(Mode::NAME, self.mode), 24.0, TEXT);
        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        scroll.auto_shrink([false, true]).show(ui, |ui| {
            ui.weak(parts::brief(&words.description(Mode::NAME, self.mode)));
            egui::Grid::new(self.mode).num_columns(2).min_col_width(120.0).show(ui, |ui| {
                ui.spacing_mut().slider_width = 150.0;
                for question in &mut self.questions {
                    ui.label(parts::brief(&question.label));
                    question.is_answered |= question.ask(ui, self.mode, words);
                    ui.end_row();
                }
            });
        });
        ui.add_space(6.0);
        parts::action(ui, &words.get("play"), GOLD, 46.0).clicked()
    }
}

impl Question {
    /// Returns whether the player changed the answer.
    fn ask(&mut self, ui: &mut Ui, mode: Id, words: &Words) -> bool {
        let Choice { min, max, step, kind, .. } = &self.choice;
        let chosen = match &mut self.answer {
            Answer::Number(number) => {
                let slider = egui::Slider::new(number, *min..=max.max(*min)).step_by(*step).min_decimals(0);
                let slider = if step.fract() == 0.0 && min.fract() == 0.0 { slider.max_decimals(0) } else { slider };
                return ui.add(slider.clamping(egui::SliderClamping::Edits)).changed();
            }
            Answer::Word(word) => word,
        };
        let name = |word: &str| match kind {
            Some(kind) => words.name(kind, word.into()),
            None => words.of_mode(mode, &format!("choice-{}", self.key), word, ""),
        };
        let mut is_changed = false;
        egui::ComboBox::from_id_salt(&self.key).width(215.0).truncate().selected_text(name(chosen)).show_ui(ui, |ui| {
            let row = ui.spacing().interact_size.y;
            egui::ScrollArea::vertical().max_height(300.0).show_rows(ui, row, self.offers.len(), |ui, rows| {
                for offer in &self.offers[rows] {
                    is_changed |= ui.selectable_value(chosen, offer.clone(), name(offer)).changed();
                }
            });
        });
        is_changed
    }
}
