//! The line that is being typed, with its history and its completions.

use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align2, Area, Frame, Key, Modifiers, Order, Rect, TextEdit, TextStyle, Ui};
use starloom_client::toolkit::theme::{DIM, GOLD, TEXT};
use starloom_pack::printable;
use starloom_script::Completion;

use crate::frame::style;

/// The completions that are listed at once.
const MAX_LISTED: usize = 8;
/// The list is at least so wide.
const LIST_WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Prompt {
    line: String,
    /// In bytes.
    cursor: usize,
    earlier: Vec<String>,
    /// How many lines back the arrow keys have gone.
    recalled: usize,
    /// Of the name before the cursor, while it is being typed.
    completions: Vec<Completion>,
    chosen: usize,
    /// Whether the line was edited in the last frame.
    pub is_changed: bool,
}

impl Prompt {
    /// Returns the line that was entered.
    pub fn show(&mut self, ui: &mut Ui, hint: &str, complete: impl Fn(&str) -> Vec<Completion>) -> Option<String> {
        let id = egui::Id::new(("prompt", hint));
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let [enter, tab, up, down] = [Key::Enter, Key::Tab, Key::ArrowUp, Key::ArrowDown]
            .map(|key| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let edit = TextEdit::singleline(&mut self.line).id(id).font(TextStyle::Monospace).hint_text(hint);
        let mut edit = edit.margin(4.0).return_key(None).lock_focus(true).desired_width(f32::INFINITY).show(ui);
        let letters = edit.state.cursor.char_range().map_or(usize::MAX, |range| range.primary.index.into());
        let cursor = self.line.char_indices().nth(letters).map_or(self.line.len(), |(byte, _)| byte);
        self.is_changed = edit.response.changed();
        if self.is_changed {
            (self.completions, self.chosen) = (complete(&self.line[..cursor]), 0);
        } else if !has_focus || cursor != self.cursor {
            self.completions.clear();
        }
        self.cursor = cursor;
        if tab {
            self.accept();
        } else if up != down {
            self.step(if up { -1 } else { 1 });
        }
        if tab || up || down {
            let letters = self.line[..self.cursor].chars().count();
            edit.state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(letters))));
            edit.state.store(ui, id);
        }
        self.list(ui, edit.response.rect);
        if enter { self.take_line() } else { None }
    }

    /// Has a line that was entered stand in the box again.
    pub fn put_back(&mut self, line: String) {
        (self.cursor, self.line) = (line.len(), line);
    }

    fn accept(&mut self) {
        if let Some(Completion { start, text, .. }) = std::mem::take(&mut self.completions).get(self.chosen) {
            self.line.replace_range(*start..self.cursor, text);
            self.cursor = start + text.len();
        }
    }

    /// Moves down among the completions, or with none among the earlier lines.
    fn step(&mut self, by: isize) {
        if self.completions.is_empty() {
            self.recalled = self.recalled.saturating_add_signed(-by).min(self.earlier.len());
            self.line = self.earlier.get(self.earlier.len() - self.recalled).cloned().unwrap_or_default();
            self.cursor = self.line.len();
        } else {
            self.chosen = (self.chosen as isize + by).rem_euclid(self.completions.len() as isize) as usize;
        }
    }

    fn take_line(&mut self) -> Option<String> {
        if self.line.trim().is_empty() {
            return None;
        }
        let Self { line, mut earlier, .. } = std::mem::take(self);
        earlier.retain(|other| *other != line);
        earlier.push(line.clone());
        self.earlier = earlier;
        Some(line)
    }

    fn list(&self, ui: &Ui, below: Rect) {
        let Some(chosen) = self.completions.get(self.chosen) else { return };
        let area = Area::new("completions".into()).order(Order::Tooltip).interactable(false);
        area.pivot(Align2::LEFT_BOTTOM).fixed_pos(below.left_top()).show(ui, |ui| {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.set_width(below.width().max(LIST_WIDTH) - 16.0);
                (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 16.0);
                if !chosen.doc.is_empty() {
                    style::prose(ui, &chosen.doc, DIM);
                    ui.separator();
                }
                let first = self.chosen / MAX_LISTED * MAX_LISTED;
                for (place, completion) in self.completions.iter().enumerate().skip(first).take(MAX_LISTED) {
                    ui.horizontal(|ui| {
                        style::code(ui, &printable(&completion.name), if place == self.chosen { GOLD } else { TEXT });
                        style::code(ui, &completion.detail, DIM);
                    });
                }
                style::hint(ui, &format!("{} of {}. Tab takes it.", self.chosen + 1, self.completions.len()));
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arrows_choose_a_completion_if_there_is_one_and_else_an_earlier_line() {
        let completion = |text: &str| Completion {
            start: 6,
            text: text.into(),
            name: text.into(),
            detail: "".into(),
            doc: "".into(),
        };
        let completions = vec![completion(".seed"), completion(":spawn(")];
        let mut prompt = Prompt { line: "f(game.s, 1)".into(), cursor: 8, completions, ..Prompt::default() };
        prompt.step(-1);
        prompt.accept();
        assert_eq!(prompt.line.split_at(prompt.cursor), ("f(game:spawn(", ", 1)"));
        let line = prompt.take_line().unwrap();
        prompt.step(-1);
        assert_eq!(prompt.line, line);
    }
}
