//! The strip at the top of a tab that edits: where it saves to, undo and redo, and how the last change went.

use bevy_egui::egui::{Align, Button, ComboBox, Key, Label, Layout, RichText, TextEdit, Ui, vec2};
use starloom_client::toolkit::theme::{BAD, DIM, GOLD, GOOD};
use starloom_client::toolkit::{Tone, parts};
use starloom_kinds::Id;
use starloom_pack::printable;

use super::{PackEditor, owner};

impl PackEditor {
    /// Draws the strip for changes to the definition `id`, with room for this many lines about the last one. The room
    /// is always taken, so that nothing moves under the pointer during a drag.
    pub fn header(&mut self, ui: &mut Ui, id: Id, lines: u8) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.history_buttons(ui);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match self.new_pack.take() {
                    Some(typed) => self.name_new_pack(ui, typed),
                    None => self.destinations(ui, id),
                });
            });
        });
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 15.0 * f32::from(lines)));
        let Some((tone, text)) = &self.outcome else { return };
        let color = match tone {
            Tone::Good => GOOD.lerp_to_gamma(DIM, 0.4),
            Tone::Warning => GOLD,
            Tone::Bad => BAD,
        };
        let (mut ui, text) = (parts::within(ui, rect), printable(parts::brief(text)));
        ui.shrink_clip_rect(rect);
        ui.add(Label::new(RichText::new(&*text).small().color(color)).wrap()).on_hover_text(&*text);
    }

    fn history_buttons(&mut self, ui: &mut Ui) {
        let mut button = |name: &str, keys: &str, step: Option<&str>| {
            let help = format!("{} ({keys})", printable(step.unwrap_or_default()));
            ui.add_enabled(step.is_some(), Button::new(name)).on_hover_text(help).clicked()
        };
        if button("Redo", "Ctrl+Y", self.edit_session.next_redo()) {
            self.redo();
        }
        if button("Undo", "Ctrl+Z", self.edit_session.next_undo()) {
            self.undo();
        }
        let help = "Leave that step as it is, and go on to undo the one before it";
        if self.is_undo_stuck && ui.button("Skip").on_hover_text(help).clicked() {
            self.edit_session.skip_undo();
            (self.is_undo_stuck, self.outcome) = (false, None);
        }
    }

    fn destinations(&mut self, ui: &mut Ui, id: Id) {
        let (owner, chosen) = (owner(id), self.destination(id));
        let name =
            |pack: &str| if pack == owner { format!("{pack}'s own files") } else { format!("{pack}, as a patch") };
        let text = chosen.as_deref().map_or(RichText::new("Choose a pack…").color(GOLD), |pack| name(pack).into());
        ui.colored_label(DIM, "Save to");
        let width = ui.available_width().min(260.0);
        ComboBox::from_id_salt("destination").selected_text(text).width(width).truncate().height(320.0).show_ui(
            ui,
            |ui| {
                if ui.selectable_label(false, "A new pack…").clicked() {
                    self.new_pack = Some(String::new());
                }
                let catalog = self.catalog();
                // A patch belongs in a mod: a built-in pack is offered only for its own definitions.
                let mods = catalog.packs().iter().filter(|it| !it.pack.is_built_in() && it.pack.id() != owner);
                for pack in std::iter::once(owner).chain(mods.map(|it| it.pack.id())) {
                    if self.is_editable(pack)
                        && ui.selectable_label(chosen.as_deref() == Some(pack), name(pack)).clicked()
                    {
                        self.prefers_patches = pack != owner;
                        if self.prefers_patches {
                            self.patch_pack = Some(pack.into());
                        }
                        self.outcome = None;
                    }
                }
            },
        );
    }

    fn name_new_pack(&mut self, ui: &mut Ui, mut typed: String) {
        let width = (ui.available_width() - 60.0).min(200.0);
        let edit =
            ui.add(TextEdit::singleline(&mut typed).hint_text("its id: my_mod").char_limit(60).desired_width(width));
        let (is_entered, is_escaped) =
            ui.input(|input| (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape)));
        if ui.memory(|memory| memory.focused().is_none()) && typed.is_empty() {
            edit.request_focus();
        }
        if ui.button("Make").on_hover_text("Esc cancels").clicked() || is_entered {
            match self.edit_session.writable_packs().create(&self.loaded, typed.trim()) {
                Ok(_) => {
                    self.outcome = Some((Tone::Good, format!("Made the pack {} in the mods folder.", typed.trim())));
                    (self.patch_pack, self.prefers_patches) = (Some(typed.trim().into()), true);
                    return;
                }
                Err(error) => self.fail(error),
            }
        }
        self.new_pack = if is_escaped { None } else { Some(typed) };
    }
}
