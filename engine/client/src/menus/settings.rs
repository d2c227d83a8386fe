//! The Settings screen.

use std::ops::RangeInclusive;

use bevy::prelude::{App, DetectChangesMut, Res, ResMut, State};
use bevy_egui::egui::{self, Button, RichText, Ui, vec2};
use starloom_render::Quality;

use super::add_menu;
use crate::input::{Binding, Bindings, Rebinding};
use crate::localization::Localization;
use crate::screen::{Menu, Screen};
use crate::settings::{SCALES, SENSITIVITIES, Settings};
use crate::widgets::theme::GOLD;
use crate::widgets::{Gui, parts};

const INPUT_WIDTH: f32 = 118.0;

pub fn plugin(app: &mut App) {
    add_menu(app, Menu::Settings, draw);
}

fn draw(
    gui: Res<Gui>,
    (locale, bindings, screen): (Res<Localization>, Res<Bindings>, Res<State<Screen>>),
    (mut settings, mut quality): (ResMut<Settings>, ResMut<Quality>),
    (mut rebinding, mut menu): (ResMut<Rebinding>, ResMut<Menu>),
) {
    let mut edited = settings.clone();
    let goes_back = parts::dialog(&gui, &locale, &locale.get("settings"), vec2(1040.0, 660.0), |ui| {
        ui.columns_const(|[left, right]| {
            egui::ScrollArea::vertical().id_salt("general").auto_shrink(false).show(left, |ui| {
                if let Some(chosen) = general(ui, &mut edited, *quality, &locale) {
                    (*quality, edited.quality) = (chosen, Some(chosen));
                }
            });
            egui::ScrollArea::vertical().id_salt("controls").auto_shrink(false).show(right, |ui| {
                controls(ui, &bindings, &mut rebinding, &locale);
                if ui.horizontal(|ui| ui.button(locale.get("reset-controls"))).inner.clicked() {
                    (edited.keys, edited.gamepad) = Default::default();
                }
            });
        });
    });
    settings.set_if_neq(edited);
    if goes_back {
        *menu = menu.back(**screen);
    }
}

/// A titled table of labels and controls.
fn group(ui: &mut Ui, title: String, rows: impl FnOnce(&mut Ui)) {
    parts::section(ui, &title);
    egui::Grid::new(title).num_columns(2).min_col_width(160.0).show(ui, rows);
}

fn labeled<R>(ui: &mut Ui, label: String, control: impl FnOnce(&mut Ui) -> R) -> R {
    ui.label(label);
    let result = ui.horizontal(control).inner;
    ui.end_row();
    result
}

fn percentage(ui: &mut Ui, label: String, value: &mut f32, range: RangeInclusive<f32>) {
    labeled(ui, label, |ui| {
        ui.add(egui::Slider::new(value, range).step_by(0.05).clamping(egui::SliderClamping::Edits).show_value(false));
        ui.weak(format!("{:.0}%", *value * 100.0));
    });
}

/// Returns the quality that was clicked.
fn general(ui: &mut Ui, settings: &mut Settings, quality: Quality, locale: &Localization) -> Option<Quality> {
    let mut clicked = None;
    group(ui, locale.get("display"), |ui| {
        labeled(ui, locale.get("language"), |ui| {
            egui::ComboBox::from_id_salt("language")
                .width(170.0)
                .selected_text(locale.language_name(&locale.language))
                .show_ui(ui, |ui| {
                    for language in locale.languages() {
                        if ui.selectable_label(language == locale.language, locale.language_name(&language)).clicked() {
                            settings.language = Some(language);
                        }
                    }
                });
        });
        labeled(ui, locale.get("quality"), |ui| {
            for (level, name) in [(Quality::Low, "low"), (Quality::Medium, "medium"), (Quality::High, "high")] {
                let button = Button::new(locale.get(&format!("quality-{name}")));
                if ui.add(button.selected(level == quality).min_size(vec2(80.0, 0.0))).clicked() {
                    clicked = Some(level);
                }
            }
        });
        percentage(ui, locale.get("interface-scale"), &mut settings.interface_scale, SCALES);
        labeled(ui, locale.get("fullscreen"), |ui| ui.checkbox(&mut settings.fullscreen, ""));
        labeled(ui, locale.get("show-hints"), |ui| ui.checkbox(&mut settings.hints, ""));
    });
    group(ui, locale.get("sound"), |ui| {
        percentage(ui, locale.get("volume-master"), &mut settings.volumes.master, 0.0..=1.0);
        percentage(ui, locale.get("volume-music"), &mut settings.volumes.music, 0.0..=1.0);
        percentage(ui, locale.get("volume-effects"), &mut settings.volumes.effects, 0.0..=1.0);
    });
    group(ui, locale.get("camera"), |ui| {
        percentage(ui, locale.get("sensitivity"), &mut settings.sensitivity, SENSITIVITIES);
        labeled(ui, locale.get("invert-look"), |ui| ui.checkbox(&mut settings.invert_look, ""));
    });
    clicked
}

fn controls(ui: &mut Ui, bindings: &Bindings, rebinding: &mut Rebinding, locale: &Localization) {
    parts::section(ui, &locale.get("controls"));
    // Where room is short, a long name takes two lines.
    let name_width = (ui.available_width() - 2.0 * (INPUT_WIDTH + 8.0)).max(INPUT_WIDTH);
    egui::Grid::new("bindings").num_columns(3).spacing([8.0, 2.0]).max_col_width(name_width).show(ui, |ui| {
        (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (24.0, 2.0);
        for title in [String::new(), locale.get("keyboard"), locale.get("gamepad")] {
            ui.label(RichText::new(title).small().weak());
        }
        ui.end_row();
        for binding @ Binding { name, key, button, has_lost, .. } in bindings.iter() {
            ui.label(locale.control(binding));
            let inputs = [
                (Rebinding::Key(name.clone()), key.map(|key| locale.key(key))),
                (Rebinding::Button(name.clone()), button.map(|button| locale.button(button))),
            ];
            for ((waiting, input), &has_lost) in inputs.into_iter().zip(has_lost) {
                let text = match input {
                    _ if *rebinding == waiting => RichText::new(locale.get("press-one")).color(GOLD),
                    Some(input) => RichText::new(input),
                    None if has_lost => RichText::new(locale.get("unbound")).color(GOLD),
                    None => RichText::new("–").weak(),
                };
                if ui.add_sized([INPUT_WIDTH, 24.0], Button::new(text.size(14.0))).clicked() {
                    *rebinding = waiting;
                }
            }
            ui.end_row();
        }
    });
}
