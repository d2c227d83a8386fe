//! Rows of keys and values, with tables that unfold and entities that are links.

use bevy_egui::egui::{Align2, CollapsingHeader, Color32, Response, RichText, Sense, Ui, vec2};
use starloom_client::toolkit::theme::{DIM, GOLD, TEXT};
use starloom_client::toolkit::{MatchView, parts};
use starloom_kinds::EntityId;
use starloom_pack::printable;
use starloom_script::FieldView;

use super::style;
use crate::selection;

/// Sets rows close together.
pub fn tighten(ui: &mut Ui) {
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.interact_size.y, spacing.indent) = (1.0, 16.0, 12.0);
}

pub struct FieldList<'a> {
    pub match_view: &'a MatchView,
    /// Whether tables start unfolded.
    pub is_unfolded: bool,
    pub clicked: Option<EntityId>,
}

impl FieldList<'_> {
    pub fn table(&mut self, ui: &mut Ui, title: &str, entries: &[FieldView]) {
        ui.add_space(4.0);
        style::section(ui, title);
        if entries.is_empty() {
            row(ui, "empty", "", DIM);
        }
        ui.push_id(title, |ui| self.entries(ui, entries));
    }

    fn entries(&mut self, ui: &mut Ui, entries: &[FieldView]) {
        for entry in entries {
            let key = printable(&entry.key);
            if !entry.children.is_empty() {
                let header = CollapsingHeader::new(RichText::new(key).size(12.5).color(DIM)).id_salt(&entry.key);
                header.default_open(self.is_unfolded).show(ui, |ui| self.entries(ui, &entry.children));
            } else if let Some(entity) = entry.entity.filter(|&entity| self.match_view.current.entity(entity).is_some())
            {
                if row(ui, &key, &selection::name(self.match_view, entity), GOLD).clicked() {
                    self.clicked = Some(entity);
                }
            } else {
                row(ui, &key, &printable(&entry.value), TEXT);
            }
        }
    }
}

/// A key on the left and its value on the right. Hovering shows what had to be cut.
pub fn row(ui: &mut Ui, key: &str, value: &str, color: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::CLICK);
    let painter = ui.painter();
    let left = parts::line(painter, key, 12.5, rect.width() * 0.6);
    let right = parts::line(painter, value, 12.5, rect.width() - left.size().x - 8.0);
    let is_cut = left.elided || right.elided;
    parts::put(painter, rect.left_center(), Align2::LEFT_CENTER, left, DIM);
    parts::put(painter, rect.right_center(), Align2::RIGHT_CENTER, right, color);
    if is_cut { response.on_hover_text(format!("{key} = {}", parts::brief(value))) } else { response }
}
