//! Above the list of packs: profiles, removed packs, and the folder.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, Align, Button, Layout, Ui};
use starloom_pack::{Profile, Status};

use super::ModsContext;
use super::jobs::Job;
use crate::launch::Launch;
use crate::packs::Packs;

#[derive(Default)]
pub struct Toolbar {
    profiles: Vec<String>,
    removed: BTreeSet<String>,
    /// The name that is being typed for a new profile.
    naming: Option<String>,
}

impl Toolbar {
    pub fn refresh(&mut self, packs: &Packs, launch: &Launch) {
        self.profiles = packs.profiles.names();
        self.removed = launch.library.removed().into_iter().map(|removed| removed.id).collect();
    }

    pub fn draw(&mut self, ui: &mut Ui, current: &str, mods: &mut ModsContext) {
        ui.horizontal(|ui| {
            ui.weak(mods.locale.get("profile"));
            if self.naming.is_some() {
                self.name(ui, mods)
            } else {
                self.choose(ui, current, mods)
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button(mods.locale.get("open-folder")).clicked() {
                    mods.jobs.extend([Job::OpenFolder]);
                }
                if !self.removed.is_empty() {
                    egui::ComboBox::from_id_salt("removed").selected_text(mods.locale.get("restore")).show_ui(
                        ui,
                        |ui| {
                            let clicked = self.removed.iter().filter(|id| ui.selectable_label(false, *id).clicked());
                            mods.jobs.extend(clicked.cloned().map(Job::Restore));
                        },
                    );
                }
                let running = mods.loaded.packs.iter().filter(|pack| pack.status == Status::Loaded).count();
                let counts = [("loaded", running.into()), ("count", mods.loaded.packs.len().into())];
                ui.add(
                    egui::Label::new(egui::RichText::new(mods.locale.with("packs-loaded", &counts)).weak()).truncate(),
                );
            });
        });
    }

    fn choose(&mut self, ui: &mut Ui, current: &str, mods: &mut ModsContext) {
        let locale = mods.locale;
        egui::ComboBox::from_id_salt("profile").width(170.0).truncate().selected_text(current).show_ui(ui, |ui| {
            let clicked = self.profiles.iter().filter(|name| ui.selectable_label(*name == current, *name).clicked());
            mods.jobs.extend(clicked.cloned().map(Job::UseProfile));
        });
        if ui.button(locale.get("new-profile")).clicked() {
            self.naming = Some(String::new());
        }
        if ui.button(locale.get("export")).clicked() {
            mods.jobs.extend([Job::Export]);
        }
        ui.add_enabled_ui(current != Profile::DEFAULT, |ui| {
            ui.menu_button(locale.get("delete"), |ui| {
                if ui.button(locale.get("delete-really")).clicked() {
                    mods.jobs.extend([Job::DeleteProfile]);
                }
            });
        });
    }

    fn name(&mut self, ui: &mut Ui, mods: &mut ModsContext) {
        let Some(name) = &mut self.naming else { return };
        let edit = egui::TextEdit::singleline(name).hint_text(mods.locale.get("profile-name")).char_limit(60);
        let edit = ui.add(edit.desired_width(170.0).margin(5));
        let is_entered = edit.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if name.is_empty() {
            edit.request_focus();
        }
        if ui.add_enabled(!name.is_empty(), Button::new(mods.locale.get("create"))).clicked()
            || (is_entered && !name.is_empty())
        {
            mods.jobs.extend(self.naming.take().map(|name| Job::NewProfile(name.trim().into())));
        } else if ui.button(mods.locale.get("cancel")).clicked() {
            self.naming = None;
        }
    }
}
